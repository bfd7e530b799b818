"""What the hand can take hold of. A gesture calls a demo's function, which answers with changes to parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import Changes

if TYPE_CHECKING:
    from .panel import Panel

Reaction = Callable[[Array], Changes | None]
"""Gets a point in the panel's coordinates. None leaves things as they are."""
Reactions = Callable[[int, Array], Changes | None]
"""The same for one of several things, by its index."""

REACH = 14
"""Pixels within which a point or line is grabbed."""
HANDLE, CHIP, POINT, LINE, AREA, BACKGROUND = range(6)
"""Where grips overlap, the lower rank wins."""


@dataclass
class Grip:
    """One or several like things. `px` has a row for each: (x, y) of a point, or two ends or corners otherwise."""

    name: str
    label: str | Sequence[str]
    panel: Panel
    kind: Literal["point", "line", "area"]
    px: Array
    anchors: Array
    """Where each is, in the panel's coordinates."""
    rank: int
    move: Reactions | None = None
    shift: Reactions | None = None
    """In place of `move` while Shift is held."""
    slide: Reactions | None = None
    """Gets the way from the press to the pointer."""
    stroke: Reactions | None = None
    """Gets all points of the drag so far, the press included."""
    click: Reactions | None = None
    release: Reactions | None = None
    """The end of a drag."""
    double: Reactions | None = None
    right: Reactions | None = None
    remove: Reactions | None = None
    """Right click, the Delete key, or a drag off the plot."""
    number: Callable[[int, float], Changes | None] | None = None
    """Gets the new value of a number that is typed or dragged sideways."""
    values: Sequence[float] = ()
    rate: float = 0.0
    """Change of a number per pixel of drag; 0 if it can only be typed."""
    snap: float = 0.0
    key_step: float = 0.0
    axis: Literal["", "x", "y"] = ""
    places: bool = False
    """Whether the press itself already moves it."""
    columns: int = 0
    """The width of a grid of cells, through which the arrow keys walk."""

    @property
    def draggable(self) -> bool:
        return bool(self.move or self.slide or self.stroke or self.rate)

    @property
    def pans(self) -> bool:
        """Whether this is empty space, where a drag moves the view."""
        return self.rank == BACKGROUND and not self.draggable

    def title(self, index: int) -> str:
        """The name that a screen reader speaks."""
        if not isinstance(self.label, str):
            return self.label[index]
        return f"{self.label} {index + 1}" if len(self.px) > 1 else self.label

    def hit(self, x: float, y: float) -> tuple[float, int] | None:
        """(distance, index) of the nearest one under the pointer."""
        if not len(self.px):
            return None
        pointer, a, b = np.array([x, y]), self.px[:, :2], self.px[:, -2:]
        if self.kind == "area":
            inside = ((pointer >= np.minimum(a, b)) & (pointer <= np.maximum(a, b))).all(axis=1)
            return (0.0, int(inside.argmax())) if inside.any() else None
        along = np.einsum("ij,ij->i", pointer - a, b - a) / np.maximum(np.einsum("ij,ij->i", b - a, b - a), 1e-9)
        distance = np.nan_to_num(np.hypot(*(a + np.clip(along, 0, 1)[:, None] * (b - a) - pointer).T), nan=np.inf)
        index = len(distance) - 1 - int(distance[::-1].argmin())  # of two in one place, the one on top
        return (float(distance[index]), index) if distance[index] <= REACH * max(self.panel.scale, 1) else None


def single(reaction: Reaction | None) -> Reactions | None:
    return None if reaction is None else lambda _, point: reaction(point)
