"""Names, colours and small helpers that the workbench's pictures share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import literal
from nndgui.model.parameters import Choice
from nndgui.picture import Axis, Panel, Stage, span

SETS = ("training", "validation", "test", "all")
BRIEF_SETS = ("train", "val.", "test")
SET_COLORS = ("blue", "green", "orange", "ink")
SET_SHAPES = ("circle", "triangle", "square")
SUBSET = Choice(
    "test", "rows analyzed", {"train": "training", "validation": "validation", "test": "test", "all": "all"}
)
SELECTED = "purple"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%".replace(".0%", "%") if share == share else "–"


def short(text: Any, most: int = 22) -> str:
    """A user's text, safe to show and cut to a length."""
    text = str(text)
    return literal(text if len(text) <= most else text[: most - 1 - most // 3] + "…" + text[len(text) - most // 3 :])


def thinned(values: Array, most: int = 500) -> Array:
    """At most so many rows, evenly spread, for drawing."""
    return values[:: max(-(-len(values) // most), 1)]


def place(display: Mapping[str, Any], name: str, count: int) -> int:
    """Which of `count` pages or items the display state has chosen."""
    value = display.get(name, 0)
    return value % max(count, 1) if isinstance(value, int) else 0


def chosen_target(display: Mapping[str, Any], count: int) -> int:
    return place(display, "target", count)


def selection(stage: Stage, length: int) -> Array:
    """The selected rows of the table, which every picture shows alike."""
    rows = stage.display.get("rows") or ()

    def read() -> tuple[Any, Array]:
        numbers = np.array([row for row in rows if type(row) is int and 0 <= row < length], dtype=int)
        return rows, numbers  # keeping the list keeps its id from passing to another

    return stage.keep(("selection", id(rows), length), read)[1]


def select(rows: Array) -> dict[str, Any]:
    return {"@rows": np.ravel(rows).tolist() or None}


def ring(panel: Panel, xy: Array, rows: Array, length: int) -> None:
    """Mark those of the points whose table `rows` are selected."""
    if len(chosen := selection(panel.stage, length)):
        mask = np.zeros(length, dtype=bool)
        mask[chosen] = True
        panel.dots(thinned(xy[mask[rows]], 300), SELECTED, 12, shape="ring")


def pickable(panel: Panel, name: str, xy: Array, rows: Array) -> None:
    """A click on a point selects its row."""
    panel.handles(name, xy, None, None, click=lambda i, _: select(rows[i]))


def plane_axes(xy: Array) -> tuple[Axis, Axis]:
    """For rows on the first two principal components."""
    return Axis("component 1", *span(xy[:, 0]), ticks={}), Axis("component 2", *span(xy[:, 1]), ticks={})


def corner(panel: Panel, across: float, down: float) -> Array:
    """The point so many nominal pixels from the top right of the panel's card, where its heading has room."""
    return panel.locate(panel.cell.right - across * panel.scale, panel.cell.y + down * panel.scale)
