"""LVQ2.

When a prototype of the wrong class wins, LVQ1 only pushes it away. LVQ2 also pulls the nearest one of the right class.

Do: Press play, and compare the two rules. In the left plot, drag the start of a prototype.
Book: p. 16-21
Also: nnd14lv2
Topics: learning vector quantization, prototypes, dead neuron, supervised competitive learning
Order: 6
"""

from collections.abc import Iterator

from nndgui.demo import END, STEP, Challenge, Moment, Plot, Stage, Status, Switch, Trace, Verdict, _, derived
from nndgui.engine.unsupervised.competitive import LvqStep
from nndgui.model.run import Run

from ._lvq import BOOK_EXAMPLE, Quantizer
from ._lvq_view import draw_classes, plane

AT_ONCE = 60
"""The other rule is run along with the picture if it has no more steps than this, and otherwise in the background."""
TITLES = {"lvq1": _("LVQ1 moves only the winner"), "lvq2": _("LVQ2 can also pull a second prototype")}
COLORS = {"lvq1": "rose", "lvq2": "ink"}
SHARED = ("w1", "w2", "points", "targets", "learning_rate", "order", "max_steps", "shuffle", "seed")
"""The parameters that both runs read."""


class Lvq2(Quantizer):
    rule = Quantizer.rule.but("lvq2")
    w1 = Quantizer.w1.but([[2, 2.5], [-2.5, 0.5], [2.5, -2], [-2, -2]])
    ghosts = Switch(True, _("Other rule"), place="stage", help=_("Show the other rule beside this one."))

    opens_at = 4
    presets = {
        "Stranded": {STEP: END},
        "Stranded under LVQ1": {"rule": "lvq1", STEP: END},
        "Easy start": {"w1": Quantizer.w1.default, STEP: END},
        "Book example": BOOK_EXAMPLE,
    }
    challenges = (
        Challenge(
            _("Choose LVQ1, and move the starts until it also classifies all inputs correctly."),
            lambda d, r: d.rule == "lvq1" and len(d.points) and not r["errors"],
            {"rule": "lvq1", "w1": Quantizer.w1.default},
        ),
        Challenge(_("Why can LVQ1 not move a prototype past the inputs of another class?")),
    )

    @property
    def other_rule(self) -> str:
        return "lvq1" if self.rule == "lvq2" else "lvq2"

    def other_run(self) -> Iterator[Run[LvqStep] | None]:
        """The other rule on the same presentations."""
        run = Run(Lvq2({name: self.read(name) for name in SHARED} | {"rule": self.other_rule}))
        while run.status is None:
            run.reach(len(run.steps) + 10)
            yield None
        yield run

    @derived
    def short_other_run(self) -> Run[LvqStep] | None:
        *_pauses, run = self.other_run()
        return run

    def rival(self, at: Moment[LvqStep]) -> Moment[LvqStep] | None:
        """The same moment under the other rule, once that is computed."""
        run = self.short_other_run if len(self.schedule) <= AT_ONCE else at.side_result(self.other_run)
        if run is None:
            return None
        phase = at.phase if at.k < len(run.steps) else 1.0
        return Moment(run, at.k, phase, at.display, horizon=at.k if at.asking else END)

    def verdict(self, at: Moment[LvqStep]) -> Verdict:
        alone, rival = super().verdict(at), self.rival(at)
        if at.status == Status.RUNNING or alone.tone == "bad" or not at.k or not rival:
            return alone
        said = _(
            "\\bold{{{rule} classifies {right} of {total} inputs correctly.}} With {other}, the number is {others}."
        )
        total = len(self.points)
        own = {"rule": self.rule.upper(), "right": total - at.step.errors, "total": total}
        return Verdict(said.format(other=self.other_rule.upper(), others=total - rival.step.errors, **own), alone.tone)

    def draw(self, stage: Stage, at: Moment[LvqStep]) -> None:
        if self.ghosts and len(self.points):
            main, errors, probe = self.figures()
            stage.show(main, more=[errors, probe])
        else:
            super().draw(stage, at)

    def draw_regions(self, stage: Stage, at: Moment[LvqStep]) -> None:
        if not (self.ghosts and len(self.points)):
            super().draw_regions(stage, at)
            return
        stage.layout("plane rival")
        rival = self.rival(at)
        frame = self.frame(at, rival or at)
        self.draw_own_run(plane(stage, "plane", TITLES[self.rule], frame), at, focused=True)
        plot = plane(stage, "rival", TITLES[self.other_rule], frame)
        if rival:
            draw_classes(plot, rival, self.classes, self.inputs, self.targets, focused=True)
        else:
            plot.note(_("Computing…"))

    def error_traces(self, at: Moment[LvqStep]) -> list[Trace]:
        traces = [Trace(at.series("errors"), COLORS[self.rule], self.rule.upper())]
        if rival := self.rival(at):
            traces.insert(0, Trace(rival.series("errors"), COLORS[self.other_rule], self.other_rule.upper()))
        return traces

    def draw_errors(self, stage: Stage, at: Moment[LvqStep]) -> Plot:
        plot = super().draw_errors(stage, at)
        traces = self.error_traces(at)
        ends_apart = abs(traces[0].values[-1] - traces[-1].values[-1]) > len(self.points) / 3
        for trace in traces:
            plot.curve(range(len(trace.values)), trace.values, color=trace.color, width=2.4, alpha=0.6)
            if ends_apart and plot.area.h > 200 * plot.scale:
                end = len(trace.values) - 1, trace.values[-1]
                plot.label(end, trace.name, color=trace.color, size=1.15, side="above left", bold=True)
        return plot
