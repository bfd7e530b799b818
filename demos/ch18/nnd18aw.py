"""Adaptive weights.

With instar learning, a row of weights changes only while its neuron is on. With Hebb learning, it decays in between.

Do: Drag the vertical line to change how long each neuron is on. Drag the horizontal line to change the pattern.
Book: p. 18-24
Also: nnd15aw
Topics: instar, Hebb rule, gated learning, long-term memory, decay
Order: 5
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Number,
    Numbers,
    Plot,
    Stage,
    Verdict,
    _,
    answer,
    col,
    mat,
    num,
    pairs,
    span,
    sub,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.dynamics.grossberg import adaptive_weights
from nndgui.model.changes import FIGURES
from nndgui.picture.sketch import Dash

from ..families.flow import POSITIVE, Flow, Now, bends, draw_cursor, draw_curves, now, states

ROWS = ("blue", "orange")
COLORS = ["blue", "blue", "orange", "orange"]
DASHES: list[Dash] = ["", "dash", "", "dash"]
NAMES = [f"$w{sub(i, j)}$" for i in (1, 2) for j in (1, 2)]
LAW_COLORS = [ROWS[0], "purple"]
MOST_BANDS = 400
BAND_ALPHA = 0.1
LEARNED = 0.02
"""A row that is this close to its pattern has learned it."""


class AdaptiveWeights(Flow):
    rule = Choice("instar", _("learning law"), {"instar": _("Instar"), "hebb": _("Hebb")}, place="stage")
    learning_rate = Number(4, _("learning rate $α$"), 0, 10)
    period = Number(0.2, _("time that a neuron is on"), 0.05, 1, **POSITIVE)
    decay = Number(1, _("Hebb decay $γ$"), 0, 2, catch=[1], help=_("Only the Hebb rule uses it. In the book it is 1."))
    points = Numbers([[0.9, 0.45], [0.45, 0.9]], _("the two patterns $𝐧¹$"), 0, 1, shape=[2, 2], limits=(-1e9, None))
    w = Numbers([[0, 0], [0, 0]], _("initial weights $𝐖$"), 0, 1, shape=[2, 2], limits=(-1e9, None), group="More")
    duration = Flow.duration.but(2)

    first = ("learning_rate", "period", "decay")
    chance = {"points": (0, 1)}
    presets = {
        "Figure 18.20": {"duration": 3, FIGURES: ["weights", "plane"]},
        "As the text says": {"learning_rate": 1, "duration": 10},
        "Hebb with decay (Eq. 18.24)": {"rule": "hebb"},
        "Exercise E18.9": {"points": [[0.8, 0.2], [0.5, 0.5]], "learning_rate": 1, "duration": 10},
    }
    challenges = (
        Challenge(
            _("Learn both patterns to within 0.001 by t = 2."),
            lambda d, r: r["t"] <= 2 and np.abs(r["w"] - d.points).max() < 0.001 < np.abs(d.w - d.points).max(),
            {"learning_rate": 8},
        ),
        Challenge(
            _("Make the Hebb weights grow past 2."),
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
        """The index of the neuron whose turn it has been up to the cursor."""
        return max(math.ceil(now(at)[0] / self.period - 1e-9) - 1, 0) % 2

    def verdict(self, at: Now) -> Verdict:
        rows = {"on": self.active(at) + 1, "off": 2 - self.active(at)}
        gap = np.abs(now(at)[1] - self.points).max()
        if not self.learning_rate:
            return Verdict(_("With $α = 0$ nothing is learned."), "warn")
        if self.rule == "hebb" and not self.decay:
            return Verdict(
                _("Without decay, Hebb learning only adds to the weights, so they grow without limit."), "bad"
            )
        if self.rule == "hebb":
            return Verdict(
                _("Row {on} learns while row {off} forgets, so the rows do not settle.").format(**rows), "warn"
            )
        if gap < LEARNED:
            text = _("With instar learning, each row has learned its own pattern. The largest error is {gap}.")
            return Verdict(text.format(gap=num(gap, digits=2)), "good")
        return Verdict(_("Row {on} moves toward pattern {on}, and row {off} does not change.").format(**rows))

    def draw(self, stage: Stage, at: Now) -> None:
        stage.show(
            Figure("laws", _("Both learning laws"), self.draw_laws),
            more=[
                Figure("weights", _("All weights"), self.draw_weights),
                Figure("plane", _("Rows and patterns"), self.draw_plane),
                Figure("network", _("Network"), self.draw_network),
            ],
        )

    def draw_laws(self, stage: Stage, at: Now) -> None:
        """The first weight under each law. The law that is not chosen is dashed."""
        t = at.step.t[: at.count]
        w = np.column_stack([self.weights(t, hebb)[:, 0, 0] for hebb in (False, True)])
        if self.decay:
            title = _("While its neuron is off, an instar weight stays constant and a Hebb weight decays")
        else:
            title = _("Without decay, a Hebb weight only grows")
        plot = self.weights_plot(stage, "laws", title, NAMES[0], w, ROWS[:1])
        plot.key(_("neuron 1 is on"), ROWS[0], alpha=BAND_ALPHA)

        def move_pattern(value: float) -> Changes:
            return {"points": replaced(self.points, (0, 0), value)}

        plot.level("pattern value", self.points[0, 0], move_pattern, color="ink", label=_("value in pattern 1"))
        plot.probe("period", self.period, lambda t: {"period": max(t, self.duration / 200)})
        plot.prompt(plot.offset((self.period, plot.bottom), 0, 12), _("Drag this line"), side="right")
        dashes: list[Dash] = ["dash", ""] if self.rule == "hebb" else ["", "dash"]
        draw_curves(plot, at, w, LAW_COLORS, names=[_("instar"), _("Hebb")], dashes=dashes, named_at=0.75)
        draw_cursor(plot, at, w[at.k], LAW_COLORS)

    def draw_weights(self, stage: Stage, at: Now) -> None:
        w = states(at).reshape(-1, 4)
        title = _("All weights under the Hebb rule") if self.rule == "hebb" else _("All weights under the instar rule")
        plot = self.weights_plot(stage, "weights", title, "$w$", w, ROWS)
        for value in np.unique(self.points):
            plot.hline(value, color="muted", width=1.2, dash="dot")
        draw_curves(plot, at, w, COLORS, dashes=DASHES)
        for name, color, dash in zip(NAMES, COLORS, DASHES, strict=True):
            plot.key(name, color, style=dash)
        draw_cursor(plot, at, w[at.k], COLORS)

    def weights_plot(self, stage: Stage, name: str, title: str, label: str, w: Array, bands: tuple[str, ...]) -> Plot:
        """Axes for the weights. The turns of the first neurons are shaded, in the colours `bands`."""
        lo, hi = span(w, self.points, least=(0, 1))
        plot = self.time_plot(stage, name, title, label, (lo, hi))
        plot.backdrop((self.period, self.duration), lambda: self.draw_bands(plot, bands))
        return plot

    def draw_bands(self, plot: Plot, colors: tuple[str, ...]) -> None:
        period = self.period
        turns = max(math.ceil(self.duration / period - 1e-9), 1)
        if turns > MOST_BANDS:
            return
        for i, color in enumerate(colors):
            starts = np.arange(i, turns, 2) * period
            plot.boxes(pairs(starts, plot.bottom), pairs(starts + period, plot.top), color=color, alpha=BAND_ALPHA)

    def draw_plane(self, stage: Stage, at: Now) -> None:
        w = states(at)
        lo, hi = span(w, self.points, least=(0, 1))
        room = (lo - 0.08 * (hi - lo), hi + 0.12 * (hi - lo))
        title = _("Each row moves toward its pattern")
        plot = stage.plot("plane", title, ("$w_{i,1}$", *room), ("$w_{i,2}$", *room), square=True)
        for i, color in enumerate(ROWS):
            plot.line(w[bends(w[:, i], hi - lo), i], color=color, width=3.2, pin=True)
            plot.label(
                self.points[i], _("pattern {number}").format(number=i + 1), color=color, size=1.1, side="above", gap=14
            )
        plot.dots(w[at.k], color=ROWS, size=13)

        def move_start(i: int, point: Array) -> Changes:
            return {"w": replaced(self.w, i, point)}

        def move_pattern(i: int, point: Array) -> Changes:
            return {"points": replaced(self.points, i, point)}

        plot.handles("start", self.w, move_start, color=ROWS, size=13)
        plot.handles("pattern", self.points, move_pattern, color=ROWS, shape="diamond", size=18)
        plot.prompt(self.points[1], _("Drag a pattern"), side="right")

    def draw_network(self, stage: Stage, at: Now) -> None:
        """The pattern that is on, the neuron that answers it, and the weights between them."""
        canvas = stage.canvas("network", _("Only one neuron is on at a time"), 280, 150)
        w, on = now(at)[1], self.active(at)
        heights = (100, 30)
        for (i, j), weight in np.ndenumerate(w):
            ends = [(42, heights[j]), (238, heights[i])]
            canvas.line(ends, color=ROWS[i], width=1 + 4 * min(abs(weight), 1), alpha=1 if i == on else 0.3)
        for (i, j), weight in np.ndenumerate(w):
            spot = (140, heights[i]) if i == j else (190, 0.75 * heights[i] + 0.25 * heights[j])
            canvas.box(np.add(spot, (-21, -8)), np.add(spot, (21, 8)), fill="paper")
            canvas.text(spot, num(round(weight, 3), digits=3), color=ROWS[i], size=0.9, fit=42)
        for i, y in enumerate(heights):
            canvas.badge((36, y), num(self.points[on, i], digits=2), size=42, round=False)
            canvas.badge(
                (244, y), "1" if i == on else "0", size=38, color=ROWS[i], fill=ROWS[i] if i == on else "paper"
            )
        canvas.text((36, 136), "$𝐧¹$")
        canvas.text((244, 136), "$𝐧²$")

    def working(self, at: Now) -> list[str]:
        t, w = now(at)
        law = "αn²_i(n¹_j − w_{i,j})" if self.rule == "instar" else "α(n²_in¹_j − γw_{i,j})"
        on = self.active(at)
        return [
            Featured(rf"$\dot{{w}}_{{i,j}} = {law}$"),
            f"$𝐧¹ = {col(self.points[on])}$   $𝐧² = {col(np.eye(2)[on])}$",
            Featured(f"$𝐖({num(t)}) = {answer(mat(w))}$"),
        ]
