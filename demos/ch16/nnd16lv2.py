"""LVQ2.

Under LVQ1 a prototype can be stranded behind the wrong class; LVQ2 pulls it across.

Do: Play, and compare the two rules. In the left plane, drag the knobs where the prototypes start. Click to add;
double-click to relabel; right-click to remove.
Book: p. 16-21
Also: nnd14lv2
Topics: learning vector quantization, prototypes, dead neuron, supervised competitive learning
Order: 6
"""

from collections.abc import Iterator

from nndgui.engine.competitive import Lesson
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment, Run
from nndgui.picture import Stage
from nndgui.picture.history import Trace

from ._lvq import BOOK_EXAMPLE, Quantizer

AT_ONCE = 60
"""The other rule is run along with the picture if it has no more steps than this, and otherwise in the background."""


class Lvq2(Quantizer):
    rule = Quantizer.rule.but("lvq2")
    w1 = Quantizer.w1.but([[2, 2.5], [-2.5, 0.5], [2.5, -2], [-2, -2]])
    ghosts = Switch(True, "Other rule", place="stage", help="Show the other rule beside this one, and as ghosts in it.")

    presets = {
        "Stranded": {},
        "Stranded under LVQ1": {"rule": "lvq1"},
        "Easy start": {"w1": Quantizer.w1.default},
        "Book example": BOOK_EXAMPLE,
    }
    challenges = (
        Challenge(
            "Switch to LVQ1, and move the starts until it too gets every point right.",
            lambda d, r: d.rule == "lvq1" and len(d.points) and not r["errors"],
            {"rule": "lvq1", "w1": Quantizer.w1.default},
        ),
        Challenge("Why can pushing alone never take a prototype across the other class?"),
    )

    @property
    def other_rule(self) -> str:
        return "lvq1" if self.rule == "lvq2" else "lvq2"

    def other_run(self) -> Iterator[Run[Lesson] | None]:
        """The other rule on the same presentations."""
        names = "w1", "w2", "points", "targets", "learning_rate", "order", "max_steps", "seed"
        run = Run(Lvq2({name: self.read(name) for name in names} | {"rule": self.other_rule}))
        while run.status is None:
            run.reach(len(run.steps) + 10)
            yield None
        yield run

    @derived
    def short_other_run(self) -> Run[Lesson] | None:
        return list(self.other_run())[-1]

    def rival(self, at: Moment[Lesson]) -> Moment[Lesson] | None:
        """The same moment under the other rule, once that is computed."""
        run = self.short_other_run if len(self.schedule) <= AT_ONCE else at.later(self.other_run)
        return None if run is None else Moment(run, at.k, at.phase if at.k < len(run.steps) else 1.0)

    def score(self, errors: int) -> str:
        return f"{errors} of {len(self.points)} wrong" if errors else f"all {len(self.points)} right"

    def verdict(self, at: Moment[Lesson]) -> Verdict:
        alone, rival = super().verdict(at), self.rival(at)
        if at.status == "running" or alone.tone == "bad" or not at.k or not rival:
            return alone
        own = f"\\bold{{{self.rule.upper()} gets {self.score(at.step.errors)}.}}"
        other = f"{self.other_rule.upper()} gets {self.score(rival.step.errors)}"
        return Verdict(f"{own} From the same start and the same presentations, {other}.", alone.tone)

    def draw(self, stage: Stage, at: Moment[Lesson]) -> None:
        rival = self.rival(at)
        traces = [Trace(rival.series("errors"), "purple", self.other_rule.upper(), "dash")] if rival else []
        if not (self.ghosts and len(self.points)):
            self.draw_alone(stage, at, traces)
            return
        if stage.is_wide():
            stage.layout("plane rival errors", "plane rival probe", widths=(1.6, 1.6, 1))
        else:
            stage.layout("plane rival", "probe errors", heights=(2.35, 1))
        reach = self.reach(at, rival or at)
        plot = self.draw_plane(stage, "plane", f"{self.rule.upper()}: {self.score(at.step.errors)}", at, reach)
        if rival:
            other = self.other_rule.upper()
            plot.dots(rival.glide("w"), self.colors, 21, shape="plus", alpha=0.35)
            plot.key(other, "muted", "plus", 0.45)
            self.draw_plane(stage, "rival", f"{other}: {self.score(rival.step.errors)}", rival, reach)
        else:
            stage.canvas("rival", self.other_rule.upper(), 300, 300).note("Computing…")
        self.draw_hands_on(stage, at, plot, traces)
