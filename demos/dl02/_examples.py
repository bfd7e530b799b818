"""The plane of two inputs: its range, examples of two classes in it, and the gestures that edit them."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import Changes
from nndgui.model.notation import count, num
from nndgui.picture import Plot
from nndgui.picture.editing import edit_points

Classes = tuple[int, int]


def check_limits(limits: Array) -> None:
    if not limits[1] - limits[0] >= 1e-3:
        raise ValueError("limits: the second must be at least 0.001 above the first")


def check_targets(points: Array, targets: Array) -> None:
    if len(targets) != len(points):
        raise ValueError(f"targets: needs {count(len(points), 'number')}, one for each point")


def draw_examples(plot: Plot, points: Array, targets: Array, classes: Classes, size: float = 11) -> None:
    for target, color, shape in zip(classes, ("negative", "positive"), ("square", "circle"), strict=True):
        plot.dots(points[targets == target], color, size, shape=shape)


def edit_examples(
    plot: Plot, name: str, points: Array, targets: Array, classes: Classes, *, least: int = 0, snap: float = 0.0
) -> None:
    """Drag, relabel and remove examples. A click adds one of the class that the buttons in the corner choose."""
    rows, chosen = np.column_stack([points, targets]), int(bool(plot.stage.display.get("class", 1)))

    def change(new: Array) -> Changes:
        if len(new) < least:
            raise ValueError(f"there must be at least {count(least, 'example')}")
        return {"points": new[:, :2], "targets": new[:, 2]}

    def relabel(q: int, _: Any) -> Changes:
        return change(replaced(rows, (q, 2), sum(classes) - rows[q, 2]))

    edit_points(plot, name, rows, change, new=(classes[chosen],), double=relabel, snap=snap)
    for i, (color, mark) in enumerate((("negative", "■"), ("positive", "●"))):
        at = plot.offset((plot.left, plot.top), 26 + 48 * i, -14)
        plot.button(f"{name} class {classes[i]}", at, f"{mark} {num(classes[i])}", {"@class": i}, color, i == chosen)
