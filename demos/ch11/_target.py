"""Drawing a target function by hand: strokes, knots and ready-made shapes."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Changes, Plot, _, edit_points, pgettext
from nndgui.picture.editing import stroked

from ._training import Training

_BUMP = np.linspace(-0.8, 0.8, 13)
SHAPES = {
    "sine": np.empty((0, 2)),
    "step": np.array([[-0.05, 0], [0.05, 2]]),
    "square": np.array([[-1.05, 0], [-0.95, 2], [-0.05, 2], [0.05, 0], [0.95, 0], [1.05, 2]]),
    "triangle": np.array([[-2, 0], [-1, 2], [0, 0], [1, 2], [2, 0]]),
    "bump": np.column_stack([_BUMP, 1 + np.cos(np.pi / 0.8 * _BUMP)]).round(3),
}
SHAPE_LABELS = {
    "sine": _("sine"),
    "step": pgettext("signal", "step"),
    "square": pgettext("signal", "square"),
    "triangle": _("triangle"),
    "bump": _("bump"),
}
SPACING = 0.1
"""Of the knots that a stroke leaves."""


def as_knots(demo: Training) -> Array:
    """The target's own knots, or twelve for each period of the sine."""
    if len(demo.curve):
        return demo.knots
    p = np.linspace(-2, 2, min(max(round(6 * demo.difficulty), 8), 120) + 1)
    return np.column_stack([p, demo.g(p)]).round(4)


def written(knots: Array) -> Changes:
    return {"curve": knots[np.argsort(knots[:, 0], kind="stable")]}


def after_stroke(knots: Array, stroke: Array) -> Array:
    """The stroke replaces the knots over the span that it covers. A click is a stroke of one point."""
    lo, hi = np.clip([stroke[:, 0].min(), stroke[:, 0].max()], -2, 2)
    p = np.unique(np.linspace(lo, hi, int(np.ceil((hi - lo) / SPACING)) + 1).round(4))
    t = stroked(p, np.zeros(len(p)), stroke)
    kept = (knots[:, 0] < lo - SPACING / 4) | (knots[:, 0] > hi + SPACING / 4)
    return np.vstack([knots[kept], np.column_stack([p, t]).round(4)])


def edit_target(plot: Plot, demo: Training) -> None:
    """A user's own data stand in for the target. A stroke or a shape replaces them, but a stray click does not."""
    knots = as_knots(demo)
    own = len(demo.points) > 0

    def drawn(stroke: Array) -> Changes | None:
        return None if own and not np.ptp(stroke[:, 0]) else written(after_stroke(knots, stroke))

    plot.background("draw the target", stroke=drawn)
    if not own:
        edit_points(plot, "knot", knots, written, new=None)
        if len(demo.curve):
            plot.dots(knots, color="second", size=8, shape="diamond", hollow=True)
    middle = ((plot.left + plot.right) / 2, plot.bottom)
    for number, (name, shape) in enumerate(SHAPES.items()):
        at = plot.offset(middle, 68 * (number - 2), 17)
        plot.button(
            f"{name} target",
            at,
            SHAPE_LABELS[name],
            {"curve": shape},
            color="muted",
            on=not own and np.array_equal(shape, demo.curve),
        )
