"""Constant error carousel.

Only a linear loop with weight exactly 1 carries a value forward, and its gradient backward, without fading or
exploding.

Do: Move lw through 1 to pass from vanishing to exploding. Drag the inputs, or type them in the table. Try tansig, and
the logarithmic axis.
Book: sequel, pp. 12-12 to 12-15
Topics: vanishing gradient, exploding gradient, CEC, unrolled network, recurrent neuron
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.linear_filter import delayed
from nndgui.engine.memory_cells import carried, loop_factors, recur
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.notation import count, frac, num, par
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.delays import FEEDBACK, INPUT, OUTPUT, Tap, delay_diagram
from nndgui.picture.sequences import Row, Strip, stack, time_table

from ..ch14._timed import LONGEST, Tick, latest, products
from ._cells import WithGradients

SECOND, BACK = "green", "purple"


class ConstantErrorCarousel(WithGradients):
    lw = Number(1, "feedback weight lw", -1.5, 1.5, catch=(1,))
    iw = Number(1, "input weight iw", -2, 2)
    transfer = Choice("purelin", "transfer function f", ("purelin", "tansig"))
    compare_lw = Number(0.5, "second neuron's lw", -1.5, 1.5, help="An otherwise identical neuron runs alongside.")
    p = Numbers([1] + [0] * 9, "input sequence p", -3, 3, shape=[(1, LONGEST)], sliders=False, group="More")

    first = ("lw", "transfer", "compare_lw", "iw")
    presets = {
        "Hold against fade (Fig. 12.12)": {},
        "Counter": {"p": [1] * 10},
        "Exploding": {"lw": 1.2, "p": [1] + [0] * 29},
        "Squashing forgets too (Fig. 12.13)": {"transfer": "tansig", "p": [1] + [0] * 29},
    }
    challenges = (
        Challenge("Make a gradient exceed 10.", lambda d, r: np.abs(r["gradient"]).max(initial=0) > 10, {"lw": 1.4}),
        Challenge(
            "With lw at 1 or more, make the gradient at t = 0 fall below 0.01.",
            lambda d, r: d.lw >= 1 and len(r["gradient"]) and abs(r["gradient"][0]) < 0.01,
            {"transfer": "tansig", "lw": 1.5},
        ),
    )

    @derived
    def a(self) -> Array:
        return recur(self.iw * self.p, self.lw, self.transfer)

    @derived
    def compare_a(self) -> Array:
        return recur(self.iw * self.p, self.compare_lw, self.transfer)

    @property
    def output(self) -> Array:
        return self.a

    def gradient(self, a: Array, lw: float, done: int) -> Array:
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
            return Verdict("Step forward: the value goes around the loop, and its gradient comes back the same way.")
        first, back = self.gradient(self.a, self.lw, at.k)[0], f"{count(at.k - 1, 'step')} back"
        if abs(abs(first) - 1) < 1e-9:
            return Verdict(f"Constant: {back} the gradient still has size 1. Nothing fades or explodes.", "good")
        if not abs(first) < 1:
            return Verdict(f"Exploding: {back} the gradient has grown to {num(first, 3)}.", "bad")
        return Verdict(f"Vanishing: {back} the gradient has shrunk to {num(first, 3)}.", "warn")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        if stage.is_wide():
            rows = "diagram unrolled", "diagram p", "table a", "table gradient"
            stage.layout(*rows, widths=(1, 1.9), heights=(0.9, 0.85, 0.9, 1.2))
        else:
            stage.layout(
                "diagram table",
                *(f"{name} {name}" for name in ("unrolled", "p", "a", "gradient")),
                widths=(1, 1.3),
                heights=(1.25, 0.9, 0.85, 0.9, 1.2),
            )
        clock, before = self.clock(at), delayed(self.a)
        direct = Tap("p(t)", latest(self.p, at), "iw", self.iw, lambda w: {"iw": w})
        loop = Tap("a(t−1)", before[max(at.k - 1, 0)], "lw", self.lw, lambda w: {"lw": w})
        delay_diagram(stage, "diagram", [direct], [loop], latest(self.a, at), self.transfer)
        table = [Row("$p(t)$", self.p, INPUT, lambda p: {"p": p}), Row("$a(t−1)$", before, FEEDBACK)]
        time_table(stage, "table", clock, [*table, Row("$a(t)$", self.a, OUTPUT)], 3)

        found = self.results(at)
        axes = {
            "p": Axis("$p$", *span(self.p, least=(-1.3, 1.3))),
            "a": Axis("$a$", *span(self.a, self.compare_a, least=(-0.2, 1.2))),
            "gradient": self.gradient_scale("$∂a(T)/∂a(t)$", found["gradient"], found["compare_gradient"], np.ones(1)),
        }
        p, a, gradient = stack(stage, clock, axes)
        p.sequence(self.p, INPUT, hollow=True, given=True)
        p.edit("input", self.p, lambda p: {"p": p}, (-np.inf, np.inf), 0.1)
        p.key(f"$lw = {num(self.lw, 3)}$", OUTPUT, "circle")
        p.key(f"second neuron, $lw = {num(self.compare_lw, 3)}$", SECOND, "square")
        a.sequence(self.a, OUTPUT, pin=True)
        a.sequence(self.compare_a, SECOND, shape="square", shift=0.2)
        self.draw_gradient(gradient, found["gradient"], OUTPUT)
        self.draw_gradient(gradient, found["compare_gradient"], SECOND, shape="square", shift=0.2)
        self.draw_unrolled(stage, at, found["gradient"])

    def draw_unrolled(self, stage: Stage, at: Moment[Tick], gradient: Array) -> None:
        """A window of times that ends at the cursor, if all will not fit."""
        clock = self.clock(at).window(int(stage.room("unrolled")[0] / 56))
        plot = Strip(stage, "unrolled", "", clock, Axis("unrolled", -1.05, 1, ticks={}), timed=False, cursor=False)
        plot.background("time in unrolled", click=self.clock(at).seek)
        factors, edge = loop_factors(self.a, self.lw, self.transfer), 16 / plot.pitch
        largest = np.abs(gradient[clock.first :]).max(initial=1.0)
        for t in clock.times.tolist():
            color = OUTPUT if t < at.k else "muted"
            if t:
                plot.arrow((t - 1 + edge, 0.42), (t - edge, 0.42), color, 1.2)
            if clock.first < t < at.k:
                width = 0.6 + 5.4 * np.nan_to_num(abs(gradient[t - 1]) / largest)
                plot.arrow((t - 0.1, -0.3), (t - 0.9, -0.3), BACK, width)
                plot.text((t - 0.5, -0.76), f"×{num(factors[t], 2)}", BACK, 0.85)
            plot.badge((t, 0.42), f"$a({t})$", 32, color)

    def working(self, at: Moment[Tick]) -> list[str]:
        lines, t = ["$a(t) = f(iw·p(t) + lw·a(t−1))$"], at.k - 1
        if at.k:
            terms = products(np.array([self.iw, self.lw]), np.array([self.p[t], delayed(self.a)[t]]))
            lines += [f"$a({t}) = f({terms}) = {num(self.a[t])}$"]
        if t > 0:
            slopes = "" if self.transfer == "purelin" else f"·{num(self.gradient(self.a, 1.0, at.k)[0], 3)}"
            value = f"{par(self.lw, 3)}^{{{t}}}{slopes} = {num(self.gradient(self.a, self.lw, at.k)[0])}"
            lines += [f"${frac(f'∂a({t})', '∂a(0)')} = Π lw·f′(n(u)) = {value}$"]
        return lines
