"""Adaptive weights.

Gated (instar) learning changes a row of weights only while its neuron is active, so it remembers; plain Hebb learning
forgets between turns.

Do: Drag the two patterns and the starting rows in the plane. Drag the edge of the first band to change the length
of a turn.
Book: p. 18-24
Also: nnd15aw
Topics: instar, Hebb rule, gated learning, long-term memory, decay
Order: 5
"""

import math
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.grossberg import adaptive_weights
from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import mat, num, sub
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.picture import Plot, Stage, span
from nndgui.picture.sketch import Dash, pairs

from ._flow import POSITIVE, Flow, Now, bends, draw_cursor, draw_curves, now, states

ROWS = ("blue", "orange")
COLORS = [color for color in ROWS for _ in range(2)]
DASHES: list[Dash] = ["", "dash", "", "dash"]
NAMES = [f"$w{sub(i, j)}$" for i in (1, 2) for j in (1, 2)]
MOST_BANDS = 400


class AdaptiveWeights(Flow):
    rule = Choice("instar", "learning law", {"instar": "Instar", "hebb": "Hebb"}, place="stage")
    learning_rate = Number(4, "learning rate α", 0, 10)
    period = Number(0.2, "length of a turn", 0.05, 1, **POSITIVE)
    decay = Number(1, "Hebb decay γ", 0, 2, catch=[1], help="For the Hebb rule only. The book's is 1.")
    points = Numbers([[0.9, 0.45], [0.45, 0.9]], "the two patterns n¹", 0, 1, shape=[2, 2], limits=(-1e9, None))
    w = Numbers([[0, 0], [0, 0]], "initial weights W", 0, 1, shape=[2, 2], limits=(-1e9, None), group="More")
    duration = Flow.duration.but(2)

    chance = {"points": (0, 1)}
    presets = {
        "Figure 18.20": {"duration": 3},
        "As the text says": {"learning_rate": 1, "duration": 10},
        "Hebb with decay (Eq. 18.24)": {"rule": "hebb"},
        "Exercise E18.9": {"points": [[0.8, 0.2], [0.5, 0.5]], "learning_rate": 1, "duration": 10},
    }
    challenges = (
        Challenge(
            "Learn both patterns to within 0.001 by t = 2.",
            lambda d, r: r["t"] <= 2 and np.abs(r["w"] - d.points).max() < 0.001 < np.abs(d.w - d.points).max(),
            {"learning_rate": 8},
        ),
        Challenge(
            "Make the Hebb weights grow past 2.",
            lambda d, r: d.rule == "hebb" and r["w"].max() > 2 > d.w.max(),
            {"rule": "hebb", "decay": 0},
        ),
    )

    def weights(self, t: Array, hebb: bool) -> Array:
        return adaptive_weights(t, self.points, self.w, self.period, self.learning_rate, self.decay if hebb else None)

    def solution(self, t: Array) -> list[Array]:
        return [self.weights(t, self.rule == "hebb")]

    def results(self, at: Now) -> dict[str, Any]:
        return dict(zip(("t", "w"), now(at), strict=True))

    def active(self, at: Now) -> int:
        """Whose turn it has been up to the cursor."""
        return max(math.ceil(now(at)[0] / self.period - 1e-9) - 1, 0) % 2

    def verdict(self, at: Now) -> Verdict:
        i, gap = self.active(at), np.abs(now(at)[1] - self.points).max()
        if not self.learning_rate:
            return Verdict("With $α = 0$ nothing is learned.", "warn")
        if self.rule == "hebb" and not self.decay:
            return Verdict("Without decay, Hebb learning only ever adds: the weights grow without bound.", "bad")
        if self.rule == "hebb":
            return Verdict(
                f"Row {i + 1} learns while row {2 - i} forgets, so neither comes to rest on its pattern.", "warn"
            )
        if gap < 0.02:
            return Verdict(f"Each row has learned its own pattern, to within {num(gap, 2)}.", "good")
        return Verdict(f"Pattern {i + 1} is on: row {i + 1} moves toward it, and row {2 - i} keeps what it has.")

    def draw(self, stage: Stage, at: Now) -> None:
        w, other = states(at), self.weights(at.step.t[: at.count], self.rule != "hebb")
        rival = "Hebb" if self.rule == "instar" else "instar"
        stage.layout("weights plane", "weights network", widths=(1.45, 1), heights=(1.9, 1))
        lo, hi = span(w, self.points, least=(0, 1))
        plot = self.time_plot(stage, "weights", "", "$w$", (lo, hi + 0.08 * (hi - lo)))
        self.draw_bands(plot)
        for value, color in zip(self.points.ravel(), COLORS, strict=True):
            plot.hline(value, color, 1.0, dash="dot")
        draw_curves(plot, at, other.reshape(-1, 4), COLORS, (), DASHES, faint=True)
        draw_curves(plot, at, w.reshape(-1, 4), COLORS, NAMES, DASHES)
        plot.key(rival, "muted", "", 0.4)
        plot.key("pattern on", ROWS[0], "fill", 0.08)
        draw_cursor(plot, at, w[at.k].ravel(), COLORS)

        self.draw_network(stage, at)

        room = (lo - 0.06 * (hi - lo), hi + 0.06 * (hi - lo))
        plot = stage.plot("plane", "The rows of $𝐖$", ("$w_{i,1}$", *room), ("$w_{i,2}$", *room), equal=True)
        for i, color in enumerate(ROWS):
            plot.line(other[bends(other[:, i], hi - lo), i], color, 1.3, alpha=0.4)
            plot.line(w[bends(w[:, i], hi - lo), i], color, 2.4, pin=True)
            plot.label(self.points[i], f"pattern {i + 1}", color, gap=14)
        plot.dots(other[at.k], ROWS, 10, hollow=True, alpha=0.6)
        plot.dots(w[at.k], ROWS, 12)
        plot.dots(self.points[self.active(at)], ROWS[self.active(at)], 34, alpha=0.2)
        plot.key(self.rule.replace("hebb", "Hebb"), "muted", "circle")
        plot.key(rival, "muted", "circle", 0.6, True)
        plot.handles("start", self.w, lambda i, q: {"w": replaced(self.w, i, q)}, ROWS, size=13)
        plot.handles(
            "pattern", self.points, lambda i, q: {"points": replaced(self.points, i, q)}, ROWS, shape="diamond"
        )

    def draw_network(self, stage: Stage, at: Now) -> None:
        """The pattern that is on, the neuron that answers it, and the weights between them."""
        canvas, w, on = stage.canvas("network", "", 280, 150), now(at)[1], self.active(at)
        heights = (100, 30)
        for (i, j), weight in np.ndenumerate(w):
            start, end = np.array([42, heights[j]]), np.array([238, heights[i]])
            canvas.line([start, end], ROWS[i], 1 + 4 * min(abs(weight), 1), alpha=1 if i == on else 0.3)
        for (i, j), weight in np.ndenumerate(w):
            spot = (140, heights[i]) if i == j else (190, 0.75 * heights[i] + 0.25 * heights[j])
            canvas.box(np.add(spot, (-21, -8)), np.add(spot, (21, 8)), "paper")
            canvas.text(spot, num(round(weight, 3), 3), ROWS[i], 0.9, fit=42)
        for i, y in enumerate(heights):
            canvas.badge((36, y), num(self.points[on, i], 2), 42, round=False)
            canvas.badge((244, y), str(int(i == on)), 38, ROWS[i], ROWS[i] if i == on else "paper")
        canvas.text((36, 136), "$𝐧¹$")
        canvas.text((244, 136), "$𝐧²$")

    def draw_bands(self, plot: Plot) -> None:
        period, turns = self.period, max(math.ceil(self.duration / self.period - 1e-9), 1)
        if turns <= MOST_BANDS:
            starts = np.arange(turns) * period
            for i, color in enumerate(ROWS):
                plot.boxes(pairs(starts[i::2], plot.bottom), pairs(starts[i::2] + period, plot.top), color, 0.08)
            for turn in range(turns if plot.area.w / turns > 11 * plot.scale else 0):
                plot.text(((turn + 0.5) * period, plot.top), str(turn % 2 + 1), ROWS[turn % 2], 0.85, "below")
        plot.probe("period", period, lambda t: {"period": max(t, self.duration / 200)})

    def working(self, at: Now) -> list[str]:
        law = "αn²_i(n¹_j − w_{i,j})" if self.rule == "instar" else "α(n²_in¹_j − γw_{i,j})"
        i = self.active(at)
        return [
            f"$\\dot{{w}}_{{i,j}} = {law}$",
            f"$𝐧¹ = {mat(self.points[i, :, None])}$   $𝐧² = {mat(np.eye(2)[i, :, None])}$",
            f"$𝐖({num(now(at)[0])}) = {mat(now(at)[1])}$",
        ]
