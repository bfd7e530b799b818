"""Constant error carousel.

Only a linear loop with a weight of exactly 1 keeps a value, and its gradient, from fading or growing over time.

Do: Move the feedback weight below 1 and above 1. Then choose tansig, which forgets even with a weight of 1.
Book: sequel, pp. 12-12 to 12-15
Topics: vanishing gradient, exploding gradient, CEC, unrolled network, recurrent neuron
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Challenge,
    Choice,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Verdict,
    _,
    answer,
    derived,
    frac,
    ngettext,
    num,
    par,
    span,
)
from nndgui.engine.dynamics.linear_filter import delayed
from nndgui.engine.dynamics.memory_cells import carried, loop_factors, recur
from nndgui.picture.diagrams.delay_neuron import Tap, delay_diagram
from nndgui.picture.diagrams.delays import FEEDBACK, INPUT, OUTPUT
from nndgui.picture.diagrams.sequences import Strip
from nndgui.picture.diagrams.time_columns import Row, time_table

from ..families.timed import LONGEST, LengthButtons, Tick, Timed, is_narrow, latest, products, step_heading
from ._gradient_axis import GradientAxis, draw_gradient

RIVAL, BACK = "purple", "teal"
UNROLLED_PITCH = 56


class ConstantErrorCarousel(Timed):
    lw = Number(1, _("feedback weight $lw$"), -1.5, 1.5, catch=(1,))
    iw = Number(1, _("input weight $iw$"), -2, 2)
    transfer = Choice("purelin", _("transfer function $f$"), ("purelin", "tansig"))
    compare_lw = Number(
        0.5, _("$lw$ of the second neuron"), -1.5, 1.5, help=_("The second neuron differs only in this weight.")
    )
    p = Numbers([1] + [0] * 9, _("input sequence $p$"), -3, 3, shape=[(1, LONGEST)], sliders=False, group="More")
    gradient_axis = GradientAxis.gradient_axis.but(place="stage", group="")
    axis = GradientAxis()
    buttons = LengthButtons()

    first = ("lw", "transfer", "compare_lw")
    presets = {
        "Hold against fade (Fig. 12.12)": {},
        "Counter": {"p": [1] * 10},
        "Exploding": {"lw": 1.2, "p": [1] + [0] * 29},
        "Squashing forgets too (Fig. 12.13)": {"transfer": "tansig", "p": [1] + [0] * 29},
    }
    challenges = (
        Challenge(
            _("Make a gradient larger than 10."), lambda d, r: np.abs(r["gradient"]).max(initial=0) > 10, {"lw": 1.4}
        ),
        Challenge(
            _("With a feedback weight of 1 or more, make the gradient at t = 0 smaller than 0.01."),
            lambda d, r: d.lw >= 1 and len(r["gradient"]) and abs(r["gradient"][0]) < 0.01,
            {"transfer": "tansig", "lw": 1.5},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.p)

    @derived
    def a(self) -> Array:
        return recur(self.iw * self.p, self.lw, self.transfer)

    @derived
    def compare_a(self) -> Array:
        return recur(self.iw * self.p, self.compare_lw, self.transfer)

    def gradient(self, a: Array, lw: float, done: int) -> Array:
        """How the latest of `done` outputs depends on each of them."""
        return carried(loop_factors(a[:done], lw, self.transfer))

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {
            "a": self.a[: at.k],
            "gradient": self.gradient(self.a, self.lw, at.k),
            "compare_a": self.compare_a[: at.k],
            "compare_gradient": self.gradient(self.compare_a, self.compare_lw, at.k),
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.k < 2:
            return Verdict(_("The value has not gone around the loop yet."), hint=_("Step forward."))
        loops = at.k - 1
        first = self.gradient(self.a, self.lw, at.k)[0]
        values = {"lw": num(self.lw, digits=3), "loops": loops, "gradient": num(first, digits=3)}
        if abs(abs(first) - 1) < 1e-9:
            text = ngettext(
                "With $lw = {lw}$ nothing fades: the gradient is still {gradient} after {loops} step back in time.",
                "With $lw = {lw}$ nothing fades: the gradient is still {gradient} after {loops} steps back in time.",
                loops,
            )
            return Verdict(text.format(**values), "good")
        if abs(first) < 1:
            text = ngettext(
                "With $lw = {lw}$ the gradient vanishes: it is only {gradient} after {loops} step back in time.",
                "With $lw = {lw}$ the gradient vanishes: it is only {gradient} after {loops} steps back in time.",
                loops,
            )
            return Verdict(text.format(**values), "warn")
        text = ngettext(
            "With $lw = {lw}$ the gradient explodes: it is {gradient} after {loops} step back in time.",
            "With $lw = {lw}$ the gradient explodes: it is {gradient} after {loops} steps back in time.",
            loops,
        )
        return Verdict(text.format(**values), "bad")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("signals", _("Value and gradient"), self.draw_signals),
            Figure("diagram", _("Network"), self.draw_diagram, weight=1.3),
            Figure("p", _("Input"), self.draw_input),
            more=[
                Figure("unrolled", _("Unrolled network"), self.draw_unrolled),
                Figure("table", _("Table"), self.draw_table),
            ],
            below=is_narrow(stage),
        )

    def draw_signals(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout("a", "gradient")
        clock = self.clock(at)
        y = Axis(_("output $a(t)$"), *span(self.a, self.compare_a, least=(-0.15, 1.3), pad=0.15))
        forward = Strip(stage, "a", _("Forward in time: how much of the value is kept"), clock, y)
        forward.trace(self.compare_a, RIVAL, shape="square")
        forward.trace(self.a, OUTPUT, pin=True)
        self.name_neurons(forward, self.a[: at.k], self.compare_a[: at.k])

        own, rival = self.gradient(self.a, self.lw, at.k), self.gradient(self.compare_a, self.compare_lw, at.k)
        y = self.axis.holding(f"$∂a({max(at.k - 1, 0)})/∂a(t)$", own, rival, np.ones(1))
        backward = Strip(stage, "gradient", _("Backward in time: how much of the gradient arrives"), clock, y)
        draw_gradient(backward, rival, RIVAL, shape="square")
        draw_gradient(backward, own, OUTPUT)
        self.name_neurons(backward, own, rival)

    def name_neurons(self, plot: Strip, own: Array, rival: Array) -> None:
        """Each neuron's feedback weight, on its curve."""
        if not len(own):
            return
        for values, lw, color, place in ((own, self.lw, OUTPUT, 0.25), (rival, self.compare_lw, RIVAL, 0.6)):
            t = int(place * len(values))
            y = abs(values[t]) if plot.y.log else values[t]
            plot.label((t, y), f"$lw = {num(lw, digits=3)}$", color=color, size=1.25, side="above", gap=10, bold=True)

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        direct = Tap("p(t)", latest(self.p, at), "iw", self.iw, lambda w: {"iw": w})
        loop = Tap("a(t−1)", delayed(self.a)[max(at.k - 1, 0)], "lw", self.lw, lambda w: {"lw": w})
        title = _("The value goes around this loop")
        equation = f"a(t) = {self.transfer}(iw·p(t) + lw·a(t−1))"
        a = latest(self.a, at)
        delay_diagram(stage, "diagram", title, [direct], [loop], a, equation=equation, transfer=self.transfer)

    def draw_input(self, stage: Stage, at: Moment[Tick]) -> None:
        y = Axis(_("input $p(t)$"), *span(self.p, least=(-1.3, 1.3)))
        plot = Strip(stage, "p", _("Both neurons get this input"), self.clock(at), y)
        plot.sequence(self.p, INPUT, hollow=True, given=True)
        plot.edit("input", self.p, lambda p: {"p": p}, (-np.inf, np.inf), 0.1)
        plot.prompt((0, self.p[0]), _("Drag an input"), side="right")

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        rows = [
            Row("$p(t)$", self.p, INPUT, lambda p: {"p": p}),
            Row("$a(t−1)$", delayed(self.a), FEEDBACK),
            Row("$a(t)$", self.a, OUTPUT),
        ]
        time_table(stage, "table", _("The signals at each time"), self.clock(at), rows, places=3)

    def draw_unrolled(self, stage: Stage, at: Moment[Tick]) -> None:
        """A window of times that ends at the cursor, if all will not fit."""
        clock = self.clock(at).window(int(stage.room("unrolled")[0] / UNROLLED_PITCH))
        title = _("Each step back multiplies the gradient")
        plot = Strip(
            stage, "unrolled", title, clock, Axis("", -1.05, 1, ticks={}), timed=False, cursor=False, indent=10
        )
        plot.background("time in unrolled", click=self.clock(at).seek)
        gradient = self.gradient(self.a, self.lw, at.k)
        factors = loop_factors(self.a, self.lw, self.transfer)
        edge = 16 / plot.pitch
        largest = np.abs(gradient[clock.first :]).max(initial=1.0)
        for t in clock.times.tolist():
            color = OUTPUT if t < at.k else "muted"
            if t:
                plot.arrow((t - 1 + edge, 0.42), (t - edge, 0.42), color=color, width=1.2)
            if clock.first < t < at.k:
                width = 0.6 + 5.4 * np.nan_to_num(abs(gradient[t - 1]) / largest)
                plot.arrow((t - 0.1, -0.3), (t - 0.9, -0.3), color=BACK, width=width)
                plot.text((t - 0.5, -0.3), f"×{num(factors[t], digits=2)}", color=BACK, side="below", gap=12)
            plot.badge((t, 0.42), f"$a({t})$", size=32, color=color)

    def working(self, at: Moment[Tick]) -> list[str]:
        rule = Featured("$a(t) = f(iw·p(t) + lw·a(t−1))$")
        if not at.k:
            return [rule, _("The delay holds 0 at the start.")]
        t = at.k - 1
        terms = products((self.iw, self.lw), (self.p[t], delayed(self.a)[t]))
        lines = [step_heading(at), rule, Featured(f"$a({t}) = f({terms}) = {answer(num(self.a[t]))}$")]
        if not t:
            return lines
        factors = f"{par(self.lw, 3)}^{{{t}}}"
        if self.transfer != "purelin":
            factors += "·" + answer(num(self.gradient(self.a, 1.0, at.k)[0], digits=3))
        derivative = frac(f"∂a({t})", "∂a(0)")
        return [
            *lines,
            f"${derivative} = \\prod_{{u=1}}^{{{t}}} lw·f′(n(u))$",
            Featured(f"${derivative} = {factors} = {answer(num(self.gradient(self.a, self.lw, at.k)[0]))}$"),
        ]
