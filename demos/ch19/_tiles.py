"""ART1's flat patterns, folded into small grids."""

import math
from typing import Any

import numpy as np

from nndgui.demo import Array, Canvas

LEARNED = 0.9
"""The phase of a step at which its outcome is written down."""
INKS = ("paper", "ink")


class Tiles:
    """The patterns, the order in which they are presented, and the shape of their grids."""

    def __init__(self, points: Array, order: Array, columns: int) -> None:
        self.points, self.order = points, order
        self.columns = min(columns, points.shape[1])
        self.rows = math.ceil(points.shape[1] / self.columns)
        self.shape = np.array([self.columns, self.rows]) / max(self.columns, self.rows)
        """The width and height of a grid whose longer side is 1."""

    def grid(self, cells: Array) -> Array:
        """A flat pattern in rows, with NaN where the last row is short."""
        return np.append(cells, np.full(-len(cells) % self.columns, np.nan)).reshape(self.rows, self.columns)

    def draw(
        self, canvas: Canvas, cells: Array, middle: Any, side: float, *, frame: str = "", alpha: float = 1.0
    ) -> None:
        half = self.shape * side / 2
        if frame:
            canvas.box(middle - half - 4, middle + half + 4, fill=frame, alpha=0.25, outline=frame, width=2.2)
        canvas.cells(self.grid(cells), middle - half, middle + half, colors=INKS, alpha=alpha)
