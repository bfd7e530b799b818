"""Weights against the presentation q."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.associative import Association
from nndgui.model.demo import STEP
from nndgui.model.notation import sub
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, shape_of
from nndgui.picture.sketch import pairs

ELEMENT_COLORS = ("blue", "purple", "gold")


def against_q(stage: Stage, at: Moment[Association], name: str, title: str, y: Any, label: str = "$q$") -> Plot:
    """A plot over the whole run, with room for markers at both ends. A click or drag goes to that step."""
    last = max(at.count - 1, 1)
    plot = stage.plot(name, title, Axis(label, -0.04 * last, 1.04 * last, whole=True), y, link=name)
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
    """Three weights on their way to a fruit's measurements. Each is thinner than the last, so none hides another."""
    w = at.series("w")
    plot = against_q(stage, at, "weights", "", ("", *extent(w, goal, least=1.55)))
    plot.label((plot.right / 2, goal[0]), fruit, "muted", 0.88, "above" if goal[0] > 0 else "below", gap=8)
    for j, color in enumerate(ELEMENT_COLORS):
        plot.hline(goal[j], color, 1.2)
    for j, color in enumerate(ELEMENT_COLORS):
        reached = draw_weight(plot, at, w[:, j], color, (6.0, 3.6, 1.4)[j])
        size = (15, 10, 7)[j] * (1 if at.count < 25 else 0.5)
        plot.dots(reached, color, size, shape=shape_of(j), hollow=j == 2, name=f"$w{sub(j + 1)}$")
    last = max(at.count - 1, 1)
    spots = pairs(np.array([-0.02, 0.025, 0.07]) * last, w[0])  # side by side, so that equal ones can be told apart
    plot.handles(
        "initial weight",
        spots,
        lambda j, p: {"w": replaced(w[0], j, round(p[1], 2))},
        ELEMENT_COLORS,
        size=12,
        axis="y",
    )
