"""One-input neuron.

The weight stretches or mirrors the transfer function, and the bias slides it along the input axis.

Do: Drag the orange point, the marker at −b/w or the handle on the dashed line. Drag a number in the diagram sideways,
or click it and type.
Book: p. 2-5
Topics: neuron model, weight, bias, transfer function, activation
Order: 1
"""

from typing import Any

from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import frac, num, par, signed
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._neuron import Neuron


class OneInputNeuron(Neuron):
    w = Number(2, "weight w", -3, 3)
    b = Number(-2, "bias b", -3, 3)
    p = Number(1.5, "input p", -4, 4)

    first = ("w", "b", "transfer")
    presets = {
        "Log-sigmoid neuron (like Figure 2.4)": {},
        "P2.2": {"w": 2.3, "b": -3, "p": 2},
        "Threshold at 3 (E2.2)": {"w": 1, "b": -3, "p": 3, "transfer": "hardlims"},
        "E2.5 iv": {"w": 2, "b": 3, "p": -1.5, "transfer": "satlins"},
        "E2.5 v": {"w": -2, "b": -1, "p": -1.5, "transfer": "poslin"},
    }
    challenges = (
        Challenge("Make the curve fall from left to right.", lambda d, r: d.w < 0, {"w": -1}),
        Challenge(
            "Put the middle of the curve at p = −2.",
            lambda d, r: r["crossing"] is not None and abs(r["crossing"] + 2) < 0.05,
            {"w": 1, "b": 2},
        ),
    )

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"n": self.n, "a": self.a, "crossing": -self.b / self.w if self.w else None}

    def verdict(self, at: Moment[None]) -> Verdict:
        if not self.w:
            return Verdict(f"With $w = 0$ the input has no effect: the output is always {num(self.a, 3)}.", "warn")
        way = "rises" if self.w > 0 else "is mirrored: it falls"
        return Verdict(f"The curve {way} with $p$, and the net input is zero at $p = {num(-self.b / self.w, 3)}$.")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        w, b = self.w, self.b
        stage.layout("neuron neuron", "transfer response", heights=(1, 2.4))
        self.draw_neuron(stage)
        self.draw_transfer(stage)

        plot = stage.plot("response", f"$a = {self.transfer}(wp + b)$", ("$p$", -4, 4), self.a_axis)
        plot.straight((0, b), (1, w), "faint", 1.5, dash="dash", name="$n = wp + b$")
        self.draw_response(plot, w, b)
        self.draw_operating_point(plot, self.p, self.a)
        plot.handle("operating point", (self.p, self.a), lambda q: {"p": q[0]}, "second", axis="x")
        if w:
            plot.handle(
                "crossing", (-b / w, 0), lambda q: {"b": round(-w * q[0], 6)}, shape="triangle", size=13, axis="x"
            )
            text = f"$−b/w = {num(-b / w, 3)}$"
            if not plot.pointer_to((-b / w, 0), "accent", text):
                plot.label((-b / w, 0), text, "accent", side="below right" if w > 0 else "below left", gap=10)
        # The tilting handle sits on the part of the line that is in view, as far from the pivot (0, b) as it can be.
        ends = [(level - b) / w for level in (0.8 * plot.bottom, 0.8 * plot.top)] if w else [3.0]
        x = max((min(max(end, -3.4), 3.4) for end in ends), key=abs)
        plot.handle(
            "tilt", (x, w * x + b), lambda q: {"w": round((q[1] - b) / q[0], 2)} if q[0] else None, "muted", size=13
        )

    def working(self, at: Moment[None]) -> list[str]:
        lines = [f"$n = wp + b = {num(self.w)}·{par(self.p)} {signed(self.b)} = {num(self.n)}$", self.output_line()]
        return [*lines, f"$n = 0$ at $p = −{frac('b', 'w')} = {num(-self.b / self.w)}$"] if self.w else lines
