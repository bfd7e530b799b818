"""The weights of an instar as bars beside the measurements of the orange."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Axis, Changes, Moment, Plot, Stage, _, extent, num, pairs
from nndgui.engine.arrays import replaced
from nndgui.engine.unsupervised.associative import Association
from nndgui.picture.sketch import Side

from ._belt import SENSES, shown_weights
from ._plots import against_q
from ._sequence import NAMES, ROW_HEIGHT

FRUIT_PANEL = ROW_HEIGHT + 70
"""In nominal pixels: the row of fruit, with its title and its axis."""
BAR = 0.38
NAMED_FROM = 0.35
"""A bar of the first pair holds its name if it reaches this share of the axis."""


def draw_copy(stage: Stage, at: Moment[Association], goal: Array) -> Plot:
    """Each weight beside the measurement that it approaches. The plot that is returned is for the row of fruit."""
    _width, height = stage.room("weights")
    stage.layout("weights", "fruit", heights=(max(height - FRUIT_PANEL, FRUIT_PANEL), FRUIT_PANEL))
    start, w = at.steps[0].w, shown_weights(at)
    lo, hi = extent(at.series("w").round(9), goal)
    places = np.arange(len(goal))
    x = Axis("", -0.5, len(goal) - 0.5, ticks={})
    plot = stage.plot("weights", _("The weights become a copy of the orange"), x, ("", 1.3 * lo, 1.3 * hi))
    plot.offer(pairs(places - BAR / 2, w), "accent")
    room_for_name = 0.85 * BAR * plot.area.w / plot.scale / len(goal)
    for values, centers, color, name in (
        (w, places - BAR / 2, "accent", _("instar")),
        (goal, places + BAR / 2, "second", NAMES["orange"]),
    ):
        plot.bars(centers, values, color=color, width=0.94 * BAR, name=name)
        if abs(values[0]) > NAMED_FROM * hi:
            plot.text((centers[0], values[0] / 2), name, color="paper", size=1.1, bold=True, fit=room_for_name)
        for center, value in zip(centers.tolist(), values.tolist(), strict=True):
            text = num(value, digits=3)
            plot.text((center, value), text, color=color, size=1.3, side="below" if value < 0 else "above", bold=True)
    for j, sense in enumerate(SENSES):
        side: Side = "above" if goal[j] < 0 else "below"
        is_taken = (w[j] < 0) != (goal[j] < 0)  # the weight's bar or number is then on the same side
        place, room = (j + BAR / 2, room_for_name) if is_taken else (j, 0.0)
        plot.text((place, 0), sense, size=1.3, side=side, gap=10, bold=True, plate=True, fit=room)

    def moved(j: int, to: Array) -> Changes:
        return {"w": replaced(start, j, round(min(max(to[1], lo), hi), 2))}

    knobs = pairs(places - BAR / 2, start)
    plot.handles("initial weight", knobs, moved, size=13, axis="y", key_step=0.05 * hi)
    return against_q(stage, at, "fruit", _("The fruit at each step"), Axis("", 0, 1, ticks={}), margins=(0, 1))
