"""One-input neuron.

The weight $w$ makes the neuron's curve steeper or mirrors it, and the bias $b$ moves it left or right.

Do: Drag the triangle to move the curve. Drag a number in the diagram sideways, or click it and type.
Book: p. 2-5
Topics: neuron model, weight, bias, transfer function, activation
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Number,
    Plot,
    Stage,
    Verdict,
    _,
    answer,
    frac,
    num,
    par,
    signed,
)
from nndgui.picture.diagrams.neuron import response

from ._neuron import Neuron, draw_reading

REACH = 4
"""The plot shows inputs from −REACH to REACH."""


class OneInputNeuron(Neuron):
    w = Number(2, _("weight $w$"), -3, 3)
    b = Number(-2, _("bias $b$"), -3, 3)
    p = Number(1.5, _("input $p$"), -REACH, REACH)

    first = ("w", "b", "transfer")
    presets = {
        "Log-sigmoid neuron (like Figure 2.4)": {},
        "P2.2": {"w": 2.3, "b": -3, "p": 2},
        "Threshold at 3 (E2.2)": {"w": 1, "b": -3, "p": 3, "transfer": "hardlims"},
        "E2.5 iv": {"w": 2, "b": 3, "p": -1.5, "transfer": "satlins"},
        "E2.5 v": {"w": -2, "b": -1, "p": -1.5, "transfer": "poslin"},
    }
    challenges = (
        Challenge(_("Make the curve fall from left to right."), lambda d, r: d.w < 0, {"w": -1}),
        Challenge(
            _("Put the middle of the curve at p = −2."),
            lambda d, r: r["crossing"] is not None and abs(r["crossing"] + 2) < 0.05,
            {"w": 1, "b": 2},
        ),
    )

    @property
    def crossing(self) -> float | None:
        """The input at which the net input is zero."""
        return -self.b / self.w if self.w else None

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"n": self.n, "a": self.a, "crossing": self.crossing}

    def verdict(self, at: Moment[None]) -> Verdict:
        if not self.w:
            text = _("With $w = 0$ the input has no effect. The output is always {a}.")
            return Verdict(text.format(a=num(self.a, digits=3)), "warn")
        if self.w > 0:
            text = _("The curve rises because $w$ is positive. The net input $n$ is 0 at $p = {p}$.")
        else:
            text = _("The curve falls because $w$ is negative. The net input $n$ is 0 at $p = {p}$.")
        return Verdict(text.format(p=num(self.crossing, digits=3)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        neuron, transfer = self.helpers()
        stage.show(Figure("response", _("Output against input"), self.draw_curve), neuron, transfer, share=0.57)

    def draw_curve(self, stage: Stage, at: Moment[None]) -> None:
        title = _("$w$ sets the slope, and $b$ moves the curve")
        plot = stage.plot("response", title, (_("input $p$"), -REACH, REACH), self.a_axis)
        plain = response(self.transfer, plot.left, plot.right)
        plot.line(plain, color="muted", width=2, dash="dash")
        plot.label((-1.5, float(self.f(-1.5))), "$w = 1,  b = 0$", color="muted", size=1.1, side="above left")
        plot.straight((0, self.b), (1, self.w), color="muted", width=1.3, dash="dot", name="$n = wp + b$")
        self.draw_response(plot, self.w, self.b)
        values = f"$w = {num(self.w, digits=3)},  b = {num(self.b, digits=3)}$"
        plot.label((3.2, float(self.f(3.2 * self.w + self.b))), values, color="accent", size=1.2, side="above")
        self.add_tilt_handle(plot)
        if at.asking:
            return
        draw_reading(plot, self.p, self.a, f"$p = {num(self.p, digits=3)},  a = {num(self.a, digits=3)}$")
        plot.handle("operating point", (self.p, self.a), lambda to: {"p": to[0]}, color="ink", axis="x")
        if self.crossing is not None:
            self.add_crossing_handle(plot, (self.crossing, 0))

    def add_crossing_handle(self, plot: Plot, place: tuple[float, float]) -> None:
        def moved(to: Array) -> Changes:
            return {"b": round(-self.w * to[0], 6)}

        plot.handle("crossing", place, moved, shape="triangle", size=17, axis="x")
        text = f"$−b/w = {num(place[0], digits=3)}$"
        if not plot.pointer_to(place, color="accent", label=text):
            plot.label(place, text, color="accent", size=1.1, side="above right", gap=12)
        plot.prompt(place, _("Drag to move the curve"))

    def add_tilt_handle(self, plot: Plot) -> None:
        """It sits on the part of the line n = wp + b that is in view, as far from the pivot (0, b) as it can be."""
        w, b, farthest = self.w, self.b, 0.85 * REACH

        def tilted(to: Array) -> Changes | None:
            return {"w": round((to[1] - b) / to[0], 2)} if to[0] else None

        margin = 0.06 * (plot.top - plot.bottom)
        levels = np.array([plot.bottom + margin, plot.top - margin])
        ends = np.clip((levels - b) / w, -farthest, farthest).tolist() if w else [farthest]
        x = max(ends, key=abs)
        plot.handle("tilt", (x, w * x + b), tilted, color="muted", size=13)

    def working(self, at: Moment[None]) -> list[str]:
        net_input = f"$n = wp + b = {num(self.w)}·{par(self.p)} {signed(self.b)} = {answer(num(self.n))}$"
        lines: list[str] = [Featured(net_input), Featured(self.output_line())]
        if self.crossing is not None:
            lines.append("# " + _("The input at which $n = 0$"))
            lines.append(f"$p = −{frac('b', 'w')} = {answer(num(self.crossing))}$")
        return lines
