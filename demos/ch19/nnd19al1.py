"""ART1 layer 1.

With the right biases layer 1 computes input AND expectation, and it passes the input unchanged while layer 2 is silent.

Do: Click cells of the input and the expectations. Click a column's head to make it the winner, and again to silence
layer 2. Drag the point out of the AND wedge.
Book: p. 19-9
Also: nnd16al1
Topics: adaptive resonance, ART1, expectation, gain control, two-thirds rule, AND
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.art import hardlim_plus
from nndgui.engine.grossberg import Shunting
from nndgui.model.demo import Challenge, Changes, Verdict
from nndgui.model.notation import col, count, frac, num, sub
from nndgui.model.parameters import Numbers, OptionalInteger
from nndgui.picture import Stage, span
from nndgui.picture.pixels import pixel_grid

from ..ch18._flow import B_MINUS, B_PLUS, Now, draw_levels, now, roomy
from ..ch18._layer import colors_of, draw_responses
from ._parts import BINARY, Part, cell_row, draw_architecture, resizer


class Art1Layer1(Part):
    b_plus = B_PLUS.but()
    b_minus = B_MINUS.but(1.5)
    p = Numbers([0, 1], "input p", 0, 1, shape=[(2, 8)], **BINARY)
    w21 = Numbers(
        [[1, 1], [0, 1]],
        "expectations W²:¹",
        0,
        1,
        shape=[(2, 8), (1, 4)],
        symbol="w",
        help="An expectation in each column.",
        **BINARY,
    )
    winner = OptionalInteger(1, "active neuron", 0, 3, place="none", help="Its index, or none while layer 2 is silent.")

    chance = {"p": (0, 1), "w21": (0, 1), "b_plus": (0.5, 3), "b_minus": (0.5, 5)}
    presets = {
        "Figure 19.3": {},
        "P19.1": {
            "epsilon": 0.01,
            "b_plus": 2,
            "b_minus": 3,
            "w21": [[0, 1], [1, 1]],
            "p": [1, 1],
            "winner": 0,
            "duration": 0.02,
        },
        "Layer 2 silent": {"winner": None},
        "OR by mistake": {"b_minus": 0.5},
    }
    challenges = (
        Challenge(
            "Turn on a neuron whose input is 0.",
            lambda d, r: (r["a"] > d.p).any(),
            {"b_minus": 0.5},
        ),
        Challenge(
            "Keep a neuron off although its input and its expectation are both 1.",
            lambda d, r: r["t"] > 0 and d.winner is not None and (r["a"] < d.wanted).any(),
            {"b_minus": 3},
        ),
    )

    def check(self) -> None:
        if len(self.w21) != len(self.p):
            raise ValueError(f"w21: needs {len(self.p)} rows, one for each element of p")
        if self.winner is not None and self.winner >= self.w21.shape[1]:
            raise ValueError(
                f"winner: must be below {self.w21.shape[1]}, as w21 has {count(self.w21.shape[1], 'column')}"
            )

    def follow(self, changes: dict[str, Any]) -> Changes:
        p, w21 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("p", "w21"))
        size = len(w21 if "w21" in changes else p)
        winner = None if self.winner is None else min(self.winner, w21.shape[1] - 1)
        return {"winner": winner} | changes | {"p": padded(p, size), "w21": padded(w21, size)}

    @property
    def wanted(self) -> Array:
        return self.p if self.winner is None else self.p * self.w21[:, self.winner]

    @property
    def layer(self) -> Shunting:
        """Eq. (19.2): the gain control inhibits every neuron while layer 2 is active."""
        excitation, inhibition = (self.p, 0) if self.winner is None else (self.p + self.w21[:, self.winner], 1)
        return Shunting(excitation, inhibition, self.b_plus, self.b_minus, self.epsilon)

    def solution(self, t: Array) -> list[Array]:
        return [self.layer.response(t)]

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        ok = self.b_plus < self.b_minus < 2 * self.b_plus
        return {"t": t, "n": n, "steady": self.layer.steady, "a": hardlim_plus(n), "biases_ok": ok}

    def verdict(self, at: Now) -> Verdict:
        if not self.b_plus:
            return Verdict("With $b⁺ = 0$ no neuron can turn on.", "bad")
        if self.winner is None:
            return Verdict("Layer 2 is silent, so there is no gain control and the input passes unchanged.")
        if self.b_minus < self.b_plus:
            return Verdict("With $b⁻ < b⁺$ one signal is enough to turn a neuron on: this is OR, not AND.", "bad")
        if self.b_minus >= 2 * self.b_plus:
            return Verdict("With $b⁻ ≥ 2b⁺$ even input and expectation together cannot turn a neuron on.", "bad")
        if self.b_minus == self.b_plus:
            return Verdict(
                "On the edge: a neuron with only one signal stays at exactly 0, which counts as off.", "warn"
            )
        return Verdict(
            "With $b⁺ < b⁻ < 2b⁺$ a neuron turns on only if both its input and its expectation are 1.", "good"
        )

    def draw(self, stage: Stage, at: Now) -> None:
        steady = self.layer.steady
        stage.layout("cells response response", "cells biases architecture", widths=(1.1, 1, 1.15))
        self.draw_cells(stage, hardlim_plus(now(at)[1]), at.k > 0)
        plot = self.time_plot(stage, "response", "", "$n¹$", roomy(1.05 * steady, least=(-0.2, 0.2)))
        plot.hline(0, "ink", 1.4, dash="")
        draw_levels(plot, steady, colors_of(len(steady)), "steady")
        draw_responses(plot, at, "n¹")

        top = span([self.b_plus, self.b_minus], least=(0, 5))[1]
        plot = stage.plot("biases", "", ("$b⁺$", 0, top), ("$b⁻$", 0, top))
        for name, corners, spot, color in (
            ("OR", [(1, 0), (1, 1)], (0.7, 0.27), "warn"),
            ("AND", [(1, 1), (0.5, 1)], (0.6, 0.83), "good"),
            ("always off", [(0.5, 1), (0, 1)], (0.19, 0.85), "muted"),
        ):
            plot.polygon(top * np.array([(0, 0), *corners]), color, 0.16)
            plot.text(top * np.array(spot), name, color, 0.95, bold=True, wrap=56)
        plot.handle("biases", (self.b_plus, self.b_minus), place_biases, snap=top / 100)
        plot.background("place the biases", place=place_biases, snap=top / 100)
        draw_architecture(stage, "Layer 1")

    def draw_cells(self, stage: Stage, a: Array, started: bool) -> None:
        p, w21, winner = self.p, self.w21, self.winner
        (size, neurons), x = w21.shape, 86
        side, cell = min(36, 168 / size), min(36, 152 / size)
        width, left, bottom = x + 12 + max(side * size, 36 * neurons), x, 266
        top = bottom + cell * size
        canvas = stage.canvas("cells", "", width, top + 60)
        canvas.text((width / 2, top + 50), "Layer 2: click a neuron", "muted", 0.92)
        canvas.text((left, (top + bottom) / 2), "$𝐖^{2:1}$", size=1.1, side="left", gap=12)
        corners = (left, bottom), (left + 36 * neurons, top)
        pixel_grid(canvas, "expectations", w21, *corners, lambda new: {"w21": new}, (0, 1), digits=1)
        for j in range(neurons):
            head = (left + 36 * j + 18, top + 22)
            canvas.button(f"neuron {j + 1}", head, str(j + 1), {"winner": None if j == winner else j}, on=j == winner)
            if j == winner:
                canvas.box((head[0] - 18, bottom), (head[0] + 18, top), outline="accent", width=3.5, radius=1)
        fewer, more = {"w21": w21[:, :-1]}, {"w21": np.column_stack([w21, np.ones(size)])}
        resizer(canvas, "neuron", (left - 40, top + 22), fewer if neurons > 1 else None, more if neurons < 4 else None)
        canvas.line([(5, 252), (width - 5, 252)], "edge", 1.0)
        cell_row(canvas, "input", "input $𝐩$", p, (x, 226), side, lambda new: {"p": new})
        expected = 0 * p if winner is None else w21[:, winner]
        cell_row(canvas, "", "silent" if winner is None else f"$𝐰^{{2:1}}{sub(winner + 1)}$", expected, (x, 184), side)
        cell_row(canvas, "", "output $𝐚¹$", a, (x, 126), side)
        cell_row(canvas, "", "should be" if winner is None else "true AND", self.wanted, (x, 66), side)
        for i, color in enumerate(colors_of(size)):
            middle = x + (i + 0.5) * side
            canvas.text((middle, 154), str(i + 1), color, 0.85, bold=True)
            if started:
                canvas.text((middle, 96), *(("=", "good") if a[i] == self.wanted[i] else ("≠", "bad")), 1.2, bold=True)
        shorter, longer = {"p": p[:-1]}, {"p": [*p, 1]}
        canvas.text((x, 22), "length", "muted", 0.9, "left", gap=7)
        resizer(canvas, "element", (x + 28, 22), shorter if size > 2 else None, longer if size < 8 else None)

    def working(self, at: Now) -> list[str]:
        layer = self.layer
        formula = frac("b⁺E − b⁻I", "1 + E + I")
        signals = "𝐩" if self.winner is None else f"𝐩 + 𝐰^{{2:1}}{sub(self.winner + 1)}"
        return [
            "$ε\\dot{n} = −n + (b⁺\u00a0−\u00a0n)E −\u00a0(n\u00a0+\u00a0b⁻)I$",
            f"$E = {signals} = {col(layer.excitation, most=4)}$,  $I = {layer.inhibition}$",
            f"$𝐧¹(∞) = {formula} = {col(layer.steady, most=4)}$",
            f"AND needs ${num(self.b_plus)} < b⁻ < {num(2 * self.b_plus)}$.",
        ]


def place_biases(point: Array) -> Changes:
    return {"b_plus": max(point[0], 0), "b_minus": max(point[1], 0)}
