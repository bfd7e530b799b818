"""A surface whose facets are cut along its folds, so that these are sharp at any angle."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import TRANSFERS
from nndgui.picture import Axis, Stage
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet, Space

JUMP = 1e-5
"""Between a fold on either side of a jump stands its wall."""


def cut(quads: Array, w: Array, b: float) -> Array:
    """Convex quadrilaterals that cover the same ground, of which none crosses the line wᵀp + b = 0."""
    n = quads @ w + b
    crossed = (n.min(axis=1) < -1e-9) & (n.max(axis=1) > 1e-9)
    halves = np.dstack([quads[crossed], n[crossed]])[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)
    halves = halves[(halves[:, 1] != halves[:, 2]).any(axis=1)]  # a triangle has its last corner twice
    # The corner that is alone on its side of the line comes first.
    sides = halves[..., 2] * np.where((halves[..., 2] > 0).sum(axis=1, keepdims=True) > 1, 1, -1)
    corners = np.take_along_axis(halves, sides.argsort(axis=1)[..., None], axis=1)
    tip, feet = corners[:, :1], corners[:, 1:]
    fall = tip[..., 2:] - feet[..., 2:]
    ends = tip + np.clip(tip[..., 2:] / np.where(fall, fall, np.inf), 0, 1) * (feet - tip)
    tips, rests = np.hstack([tip, ends, ends[:, 1:]]), np.hstack([feet, ends[:, ::-1]])
    return np.concatenate([quads[~crossed], tips[(ends != tip).any(axis=(1, 2)), :, :2], rests[..., :2]])


class Folded(Space):
    """A box with one surface, which bends where a row of `w` and `b` gives a net input at a corner of `transfer`."""

    def __init__(
        self, stage: Stage, name: str, axes: tuple[Axis, Axis, Axis], w: Array, b: Array, transfer: str
    ) -> None:
        super().__init__(stage, name, "", axes, 0.8, "", (-32, 26))
        corners = (-JUMP, JUMP) if transfer in ("hardlim", "hardlims") else TRANSFERS[transfer].corners
        self.folds = [(row, bias - n) for row, bias in zip(w, b, strict=True) for n in corners]

    def sheet(self, function: Function, cells: int, key: Hashable) -> None:
        """Many folds make many facets of their own, so the grid is then coarser."""
        self.function = function
        self.surface(Sheet(function, "signed"), cells=cells // 2 if len(self.folds) > 8 else cells, key=key)

    def _facets(self, xy: Array, z: Any) -> Array:
        quads = np.stack([xy[:-1, :-1], xy[:-1, 1:], xy[1:, 1:], xy[1:, :-1]], axis=2).reshape(-1, 4, 2)
        for w, b in self.folds:
            quads = cut(quads, w, b)
        return self.boxed(np.dstack([quads, np.clip(self.function(quads), self.lo[2], self.hi[2])]))
