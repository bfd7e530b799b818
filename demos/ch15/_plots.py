"""Weights against the presentation q."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.associative import Association
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num, sub
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent
from nndgui.picture.sketch import pairs

ELEMENT_COLORS = ("blue", "purple", "gold")
LANE = 1.45
"""Half the height of a weight's lane, as a multiple of the largest weight."""


def against_q(
    stage: Stage, at: Moment[Association], name: str, title: str, y: Any, label: str = "$q$", lead: float = 10
) -> Plot:
    """A plot over the whole run, which starts `lead` nominal pixels in. A click or drag goes to that step."""
    last = max(at.count - 1, 1)
    before = lead / max(stage.room(name)[0] - 60 - lead, 60)
    plot = stage.plot(name, title, Axis(label, -before * last, 1.04 * last, whole=True), y, link=name)
    plot.background(f"step in {name}", place=lambda p: {STEP: max(round(p[0]), 0)})
    return plot


def draw_weight(plot: Plot, at: Moment[Association], w: Array, color: str, width: float = 2.0) -> Array:
    """The whole run faintly, and firmly up to the current step. Returns the points that have been reached."""
    xy = pairs(np.arange(len(w)), w)
    plot.offer(xy, color)
    if at.k < len(w) - 1 or at.phase < 1:
        plot.line(xy, color, 1.4, alpha=0.3)
    tip = xy[at.k] + (xy[max(at.k - 1, 0)] - xy[at.k]) * (1 - at.phase)
    plot.line(np.vstack([xy[: at.k], tip]), color, width)
    return xy[: at.k + (at.phase >= 1)]


def draw_firing(plot: Plot, at: Moment[Association], reached: Array, color: str = "accent") -> None:
    """A marker per step, filled if the neuron fired."""
    fired, size = at.series("a")[: len(reached)], 9 if at.count < 70 else 5
    plot.dots(reached[fired == 0], color, size, hollow=True, name="silent")
    plot.dots(reached[fired == 1], color, size, name="fired")


def draw_elements(stage: Stage, at: Moment[Association], goal: Array, fruit: str) -> None:
    """Three weights on their way to a fruit's measurements, each in a lane of its own so that none hides another."""
    w = at.series("w")
    reach = extent(w.round(9), goal)[1]
    zeros, half = -2 * LANE * reach * np.arange(3), LANE * reach
    ticks = {zero + side: num(side, 2) for zero in zeros.tolist() for side in (-reach, reach)}
    ticks |= {zero: f"$w{sub(j + 1)}$" for j, zero in enumerate(zeros.tolist())}
    plot = against_q(stage, at, "weights", "Weights", Axis("", zeros[-1] - half, half, ticks=ticks), lead=12)
    plot.key(fruit, "muted", "dash")
    for j, (zero, color) in enumerate(zip(zeros, ELEMENT_COLORS, strict=True)):
        plot.boxes((plot.left, zero - reach), (plot.right, zero + reach), color, 0.07)
        plot.hline(zero + goal[j], color, 1.4)
    for j, (zero, color) in enumerate(zip(zeros, ELEMENT_COLORS, strict=True)):
        plot.dots(draw_weight(plot, at, zero + w[:, j], color, 2.5), color, 8 if at.count < 25 else 4)

    def planted(j: int, to: Array) -> Changes:
        return {"w": replaced(w[0], j, round(min(max(to[1] - zeros[j], -reach), reach), 2))}

    spots = pairs(0, zeros + w[0])
    plot.handles("initial weight", spots, planted, ELEMENT_COLORS, size=13, axis="y", key_step=0.05 * reach)
