"""The plane of two inputs: its range, examples of two classes in it, and the gestures that edit them."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Changes, DisplayState, Plot, _, edit_points, ngettext, num
from nndgui.engine.arrays import replaced

Classes = tuple[int, int]
NEW_CLASS = DisplayState("class", 1)
"""Which of the two classes a click adds."""
CLASS_COLORS = ("negative", "positive")


def check_limits(limits: Array) -> None:
    if not limits[1] - limits[0] >= 1e-3:
        raise ValueError(_("limits: the second number must be at least 0.001 above the first"))


def check_targets(points: Array, targets: Array) -> None:
    count = len(points)
    if len(targets) != count:
        message = ngettext(
            "targets: needs {count} number, one for each point",
            "targets: needs {count} numbers, one for each point",
            count,
        )
        raise ValueError(message.format(count=count))


def draw_examples(plot: Plot, points: Array, targets: Array, classes: Classes, *, size: float = 13) -> None:
    for target, color, shape in zip(classes, CLASS_COLORS, ("square", "circle"), strict=True):
        plot.dots(points[targets == target], color=color, size=size, shape=shape)


def edit_examples(
    plot: Plot, name: str, points: Array, targets: Array, classes: Classes, *, keep_one: bool = False, snap: float = 0.0
) -> None:
    """Drag, relabel and remove examples. A click adds one of the class that the buttons in the corner choose."""
    rows = np.column_stack([points, targets])
    chosen = 1 if NEW_CLASS.of(plot.stage.display) else 0

    def change(new: Array) -> Changes:
        if keep_one and not len(new):
            raise ValueError(_("There must be at least one example."))
        return {"points": new[:, :2], "targets": new[:, 2]}

    def relabel(q: int, _point: Array) -> Changes:
        other_class = sum(classes) - rows[q, 2]
        return change(replaced(rows, (q, 2), other_class))

    edit_points(plot, name, rows, change, new=(classes[chosen],), double=relabel, snap=snap)
    for i, (target, color, mark) in enumerate(zip(classes, CLASS_COLORS, "■●", strict=True)):
        at = plot.offset((plot.left, plot.top), 26 + 48 * i, -14)
        plot.button(f"{name} class {target}", at, f"{mark} {num(target)}", {NEW_CLASS: i}, color=color, on=i == chosen)
