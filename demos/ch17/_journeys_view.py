"""How the centers of a one-input network move along the p axis during a run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Moment, Plot, Stage, Trace, _, history, ngettext, num, series
from nndgui.picture.sketch import Side

LONG_RUN = 40
"""Steps, beyond which the first ones get most of the room."""


def draw_journeys(stage: Stage, at: Moment[Any], name: str, trails: Array, inputs: Axis) -> None:
    """`trails` has a row for each step and a column for each center."""
    traces = [Trace(trail, color=series(i)) for i, trail in enumerate(trails.T)]
    is_long = at.count > LONG_RUN and not at.asking
    title = _("How the centers move")
    history(stage, at, name, title, traces, label="$w¹$", limits=(inputs.lo, inputs.hi), log_steps=is_long)


def mark_lost_centers(plot: Plot, centers: Array, height: float, colors: Sequence[str]) -> None:
    """Say at each side of the plot which centers lie beyond it."""
    edges: list[tuple[float, Array, Side]] = [
        (plot.left, centers < plot.left, "above right"),
        (plot.right, centers > plot.right, "above left"),
    ]
    for edge, beyond, side in edges:
        if lost := np.flatnonzero(beyond).tolist():
            said = ngettext("{count} center is outside, at {p}", "{count} centers are outside, one at {p}", len(lost))
            text = said.format(count=len(lost), p=num(centers[lost[0]], digits=2))
            plot.label((edge, height), text, color=colors[lost[0]], side=side, gap=12)
