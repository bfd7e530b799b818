"""What the two demos of chapter 5 share: the move between plane and space, and exact fractions."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, Demo, Moment, Panel, Plot, Space, _, action, unit
from nndgui.model.notation import fraction

COLORS = ("accent", "second", "green")


class VectorSpace(Demo[None]):
    @property
    def dimensions(self) -> int:
        raise NotImplementedError

    def resized(self, dimensions: int) -> Changes:
        raise NotImplementedError

    @action(_("2 dimensions"), enabled=lambda demo: demo.dimensions == 3)
    def to_plane(self, at: Moment[None]) -> Changes:
        """Drop the third vector and every third entry."""
        return self.resized(2)

    @action(_("3 dimensions"), enabled=lambda demo: demo.dimensions == 2)
    def to_space(self, at: Moment[None]) -> Changes:
        """Add a third dimension, and a vector that points into it."""
        return self.resized(3)


def lifted(vectors: Array, dimensions: int) -> Array:
    """As many vectors as dimensions: the first two as they are, and in space a third above them."""
    return vectors[:2, :2] if dimensions == 2 else np.vstack([np.pad(vectors[:2], ((0, 0), (0, 1))), (1, 1, 2)])


def exact(value: float) -> str:
    """`2/3` if that is exact, and otherwise the decimal."""
    return fraction(value).split(" = ")[-1]


def exact_matrix(values: Any) -> str:
    """A matrix, or a vector as a column, with fractions where they are exact."""
    rows = np.reshape(values, (len(values), -1)).tolist()
    return "\\mat{" + ";".join("&".join(map(exact, row)) for row in rows) + "}"


def draw_span(panel: Panel, vectors: Array, color: str) -> None:
    """The line or plane that orthogonal vectors span; those that are zero do not count."""
    ways = [unit(v) for v in vectors if v.any()]
    if len(ways) == 1 and isinstance(panel, Plot):
        panel.straight((0, 0), ways[0], color=color, width=1.3, alpha=0.6)
    elif len(ways) == 1 and isinstance(panel, Space):
        line = np.outer(np.linspace(-2, 2, 201) * np.ptp(panel.view), ways[0])
        panel.line(panel.inside(line), color=color, width=1.3, alpha=0.6)
    elif len(ways) == 2 and isinstance(panel, Space):
        panel.plane(np.cross(ways[0], ways[1]), 0.0, color=color, alpha=0.1)
