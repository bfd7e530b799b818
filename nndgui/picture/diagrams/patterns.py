"""A flat pattern of any length, folded into a grid to paint."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import Changes
from nndgui.picture.canvas import Canvas
from nndgui.picture.sketch import pairs

from .pixels import pixel_grid

Change = Callable[[Array], Changes | None]


def pattern_grid(
    canvas: Canvas,
    name: str,
    values: Array,
    columns: int,
    middle: Any,
    side: float,
    *,
    change: Change | None = None,
    levels: tuple[float, ...] = (-1.0, 1.0),
) -> Array:
    """A `pixel_grid` that fits in a square. `change` gets the new flat pattern. Returns the middle of each cell."""
    size, spare = len(values), -len(values) % columns
    rows = (size + spare) // columns
    cell = side / max(rows, columns)
    half = cell * np.array([columns, rows]) / 2
    low, high = middle - half, middle + half
    cells = np.append(values, [min(levels)] * spare).reshape(rows, columns)
    pixel_grid(
        canvas,
        name,
        cells,
        low,
        high,
        change=(lambda new: change(new.ravel()[:size])) if change else None,
        levels=levels,
    )
    if spare:
        canvas.boxes((high[0] - spare * cell + 1, low[1] + cell - 1), (high[0] + 2, low[1] - 2), color="paper")
    row, column = np.divmod(np.arange(size), columns)
    return pairs(low[0] + (column + 0.5) * cell, high[1] - (row + 0.5) * cell)
