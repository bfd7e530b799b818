"""ART1 layer 2.

Faster-than-linear feedback turns a small lead into a single winner.

Do: Click the cells of a¹, drag or type the weights, and drag the two limits. Press play to watch the loser's
lamp go out.
Book: p. 19-13
Also: nnd16al2
Topics: adaptive resonance, ART1, competition, winner-take-all, feedback
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded, replaced
from nndgui.engine.art import hardlim_plus
from nndgui.engine.grossberg import Competition, feedback
from nndgui.model.demo import Challenge, Changes, Verdict, action
from nndgui.model.notation import col, num, sub
from nndgui.model.parameters import Number, Numbers
from nndgui.picture import Stage, span

from ..ch18._flow import B_MINUS, B_PLUS, Now, draw_field, draw_levels, draw_limits, draw_path, moment_of, now, states
from ..ch18._layer import COMPETITION, bar_plot, colors_of, draw_responses, input_levels
from ._parts import BINARY, Part, cell_row, draw_architecture, lamp


class Art1Layer2(Part):
    gain = Number(10, "gain of f", 0, 20)
    b_plus = B_PLUS.but(hi=3)
    b_minus = B_MINUS.but(1, hi=3)
    a1 = Numbers([1, 0], "output of layer 1, a¹", 0, 1, shape=[(2, 8)], symbol="a", **BINARY)
    w12 = Numbers(
        [[0.5, 0.5], [1, 0]],
        "prototypes W¹:²",
        0,
        1,
        shape=[(2, 6), (2, 8)],
        symbol="w",
        help="A prototype in each row.",
    )

    chance = {"w12": (0, 1), "b_plus": (0.5, 3), "b_minus": (0.5, 3)}
    presets = {
        "Figure 19.5": {},
        "Larger biases (P19.2)": {"b_plus": 2, "b_minus": 2},
        "A tie": {"a1": [1, 1]},
        "Too little gain": {"gain": 1},
    }
    challenges = (
        Challenge("Make neuron 1 the only winner.", lambda d, r: r["a"][0] == 1 == r["a"].sum(), {"a1": [0, 1]}),
        Challenge(
            "With unequal inputs, keep two lamps lit to the end.",
            lambda d, r: r["status"] == "finished" and r["a"].sum() > 1 and np.ptp(r["inputs"]) > 0.1,
            {"gain": 1},
        ),
    )

    def check(self) -> None:
        if len(self.a1) != self.w12.shape[1]:
            raise ValueError(f"a1: needs {self.w12.shape[1]} numbers, one for each column of w12")

    def follow(self, changes: dict[str, Any]) -> Changes:
        a1, w12 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("a1", "w12"))
        size = w12.shape[1] if "w12" in changes else len(a1)
        return changes | {"a1": padded(a1, size), "w12": padded(w12.T, size).T}

    @action("Add neuron", enabled=lambda demo: len(demo.w12) < 6)
    def add_neuron(self, at: Now) -> Changes:
        """One more row of prototypes, the mean of the others."""
        return {"w12": np.vstack([self.w12, self.w12.mean(axis=0).round(2)])}

    @action("Remove neuron", enabled=lambda demo: len(demo.w12) > 2)
    def remove_neuron(self, at: Now) -> Changes:
        """Drop the last prototype."""
        return {"w12": self.w12[:-1]}

    @property
    def layer(self) -> Competition:
        return Competition(feedback("faster", self.gain), self.b_plus, self.b_minus, self.epsilon)

    def start(self) -> Array:
        return np.zeros(len(self.w12))

    def solution(self, t: Array) -> Any:
        return self.layer.response(t, self.w12 @ self.a1, self.start())

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        return {"t": t, "n": n, "a": hardlim_plus(n), "inputs": self.w12 @ self.a1}

    def verdict(self, at: Now) -> Verdict:
        on, u = np.flatnonzero(hardlim_plus(now(at)[1])), (self.w12 @ self.a1).round(12)
        if not u.any():
            return Verdict("No prototype gets any input, so no neuron turns on.")
        if not len(on):
            return Verdict(f"{moment_of(at)} no neuron is on.")
        if len(on) == 1:
            return Verdict(
                f"{moment_of(at)} there is one winner: neuron {on[0] + 1}, which has the largest input.", "good"
            )
        if (u[on] == u.max()).all():
            return Verdict(f"A tie: {len(on)} neurons have the same input, and the equations cannot choose.", "warn")
        if not self.b_minus:
            return Verdict(f"{len(on)} neurons are on: with $b⁻ = 0$ no loser can go below zero.", "warn")
        if at.status == "running":
            return Verdict(f"{moment_of(at)} {len(on)} neurons are still on, and inhibit each other.")
        return Verdict(f"No single winner: {len(on)} neurons are still on. It needs more gain or more time.", "warn")

    def draw(self, stage: Stage, at: Now) -> None:
        u, n = self.w12 @ self.a1, now(at)[1]
        if len(self.a1) > 4 and not stage.is_wide():  # long prototypes need the whole width
            rows = "response plane", "response architecture", "neurons neurons"
            stage.layout(*rows, widths=(1.8, 1), heights=(1.7 if len(u) == 2 else 1, 1.1, 0.5 + 0.17 * len(u)))
        else:
            stage.layout(
                "response response plane", "neurons neurons architecture", widths=(1, 0.55, 1.1), heights=(1.55, 1)
            )
        room = 0.1 * (self.b_plus + self.b_minus)
        limits = span([-self.b_minus - room, self.b_plus + room], least=(-0.2, 0.2), pad=0)
        levels, name = input_levels(u, limits[1])
        plot = self.time_plot(stage, "response", "", "$n²$", span(levels, least=limits))
        draw_limits(plot, self.b_plus, self.b_minus)
        plot.hline(0, "ink", 1.4, dash="")
        draw_levels(plot, levels, colors_of(len(u)), name)
        draw_responses(plot, at, "n²")
        if len(u) == 2:
            plot = stage.plot("plane", "", ("$n²₁$", *limits), ("$n²₂$", *limits), square=True)
            plot.boxes(
                [(0, 0), (0, 0)], [(plot.right, plot.bottom), (plot.left, plot.top)], "good", 0.1, name="one winner"
            )
            rate = self.layer.rate(u.tolist(), (1, 1))
            draw_field(plot, lambda points: np.array([rate(point) for point in points.tolist()]), 26)
            draw_path(plot, at, states(at))
        else:
            bar_plot(stage, "plane", "$𝐧²$ now", n, limits)
        self.draw_neurons(stage, u, hardlim_plus(n))
        draw_architecture(stage, "Layer 2")

    def draw_neurons(self, stage: Stage, u: Array, a: Array) -> None:
        neurons, size = self.w12.shape
        height, step = 66 + 29 * neurons, 46
        canvas = stage.canvas("neurons", "", right := 250 + step * size, height)
        left, top = 62, height - 20
        cell_row(canvas, "a1", "$𝐚¹$", self.a1, (left, top), 30, lambda new: {"a1": new}, step)
        canvas.text((right - 120, top), "input $u$", "muted")
        canvas.text((right - 36, top), "$𝐚²$", "muted")
        for i, color in enumerate(colors_of(neurons)):
            y = top - 42 - 29 * i
            canvas.text((left, y), f"$_{{{i + 1}}}𝐰$", color, 1.15, side="left", gap=7)
            for j, weight in enumerate(self.w12[i]):
                spot, change = (left + (j + 0.5) * step, y), partial(self.with_weight, i, j)
                canvas.number(
                    f"w{sub(i + 1, j + 1)}",
                    spot,
                    weight,
                    change,
                    color if self.a1[j] else "muted",
                    text=num(weight, 2),
                    reach=1.5,
                    size=0.88,
                )
            canvas.arrow((right - 180, y), (right - 54, y), color, 1.5)
            canvas.text((right - 120, y), num(u[i], 3), color, plate=True)
            lamp(canvas, (right - 36, y), a[i], color, 22, str(a[i]))

    def with_weight(self, i: int, j: int, weight: float) -> Changes:
        return {"w12": replaced(self.w12, (i, j), max(weight, 0))}

    def working(self, at: Now) -> list[str]:
        return [
            COMPETITION,
            f"$f(n) = {'' if self.gain == 1 else num(self.gain)}n²$ for $n ≥ 0$, else 0",
            f"$𝐮 = 𝐖^{{1:2}}𝐚¹ = {col(self.w12 @ self.a1)}$",
            f"$𝐧² = {col(now(at)[1])}$",
        ]
