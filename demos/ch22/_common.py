"""Names, colours and small helpers that the workbench's pictures share."""

from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Choice, DisplayState, Panel, Stage, _, literal, span
from nndgui.model.changes import Display

SETS = ("training", "validation", "test", "all")
"""Their names in files. `SET_LABELS` are for the screen."""
ALL = 3
"""Stands for the rows of all three sets together."""
SET_LABELS = (_("training"), _("validation"), _("test"), _("all"))
SET_COLORS = ("blue", "green", "orange", "ink")
SET_SHAPES = ("circle", "triangle", "square")
SUBSET = Choice("test", _("rows to analyze"), dict(zip(("train", *SETS[1:]), SET_LABELS, strict=True)))
SELECTED = "purple"
DATA = "More: data"
NETWORK = "More: network"
TRAINING = "More: training"
STOPPING = "More: stopping"
FRESH_START = {"start_weights": None, "start_biases": None}
"""The edit that drops given start weights."""

ROWS: DisplayState[list[int]] = DisplayState("rows", [])
"""The selected rows of the table."""
COLUMN: DisplayState[int | None] = DisplayState("column", None)
PAGE = DisplayState("page", 0)
"""Which of many inputs have a plot."""
TARGET = DisplayState("target", 0)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%".replace(".0%", "%") if share == share else "–"


def short(text: Any, most: int = 22) -> str:
    """A user's text, safe to show and cut to a length."""
    text = str(text)
    return literal(text if len(text) <= most else text[: most - 1 - most // 3] + "…" + text[len(text) - most // 3 :])


def thinned(values: Array, most: int = 500) -> Array:
    """At most so many rows, evenly spread, for drawing."""
    return values[:: max(-(-len(values) // most), 1)]


def place(display: Display, state: DisplayState[Any], count: int) -> int:
    """Which of `count` pages or items the display state has chosen."""
    value = state.of(display)
    return value % max(count, 1) if isinstance(value, int) else 0


def chosen_target(display: Display, count: int) -> int:
    return place(display, TARGET, count)


def selection(stage: Stage, length: int) -> Array:
    """The selected rows of the table, which every picture shows alike."""
    rows = ROWS.of(stage.display) or ()

    def read() -> tuple[Any, Array]:
        numbers = np.array([row for row in rows if type(row) is int and 0 <= row < length], dtype=int)
        return rows, numbers  # keeping the list keeps its id from passing to another

    return stage.keep(("selection", id(rows), length), read)[1]


def select(rows: Array) -> dict[str, Any]:
    return {ROWS: np.ravel(rows).tolist() or None}


def ring(panel: Panel, xy: Array, rows: Array, length: int) -> None:
    """Mark those of the points whose table `rows` are selected."""
    if len(chosen := selection(panel.stage, length)):
        mask = np.zeros(length, dtype=bool)
        mask[chosen] = True
        panel.dots(thinned(xy[mask[rows]], 300), color=SELECTED, size=12, shape="ring")


def pickable(panel: Panel, name: str, xy: Array, rows: Array) -> None:
    """A click on a point selects its row."""
    panel.handles(name, xy, None, color=None, click=lambda i, _point: select(rows[i]))


def plane_axes(xy: Array) -> tuple[Axis, Axis]:
    """Axes for rows on the first two principal components."""
    across = Axis(_("first principal component"), *span(xy[:, 0]), ticks={})
    return across, Axis(_("second component"), *span(xy[:, 1]), ticks={})


def corner(panel: Panel, across: float, down: float) -> Array:
    """The point so many nominal pixels from the top right of the panel's card, where its heading has room."""
    return panel.locate(panel.cell.right - across * panel.scale, panel.cell.y + down * panel.scale)
