"""A surface whose facets are cut along its folds, so that these are sharp at any angle."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Space, Stage
from nndgui.engine.transfer import TRANSFERS
from nndgui.picture.marks import Quads
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet

JUMP = 1e-5
"""Between a fold on either side of a jump stands its wall."""
FLAT_CELLS, CURVED_CELLS = 6, 16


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
        self, stage: Stage, name: str, title: str, axes: tuple[Axis, Axis, Axis], w: Array, b: Array, transfer: str
    ) -> None:
        super().__init__(stage, name, title, axes, 0.8, "", (-32, 26))
        corners = (-JUMP, JUMP) if transfer in ("hardlim", "hardlims") else TRANSFERS[transfer].corners
        self.folds = [(row, bias - n) for row, bias in zip(w, b, strict=True) for n in corners]

    def sheet(self, function: Function, key: Hashable) -> None:
        """The parts above and below zero have one colour each, so that every flat face is evenly lit.

        Between its folds a surface is flat, so a coarse grid is enough. One without folds is curved.
        """
        self.function = function
        far, near = ("paint_orange", "amount:200") if self.toward[2] >= 0 else ("amount:200", "paint_orange")
        start = len(self.marks)
        self.surface(Sheet(function, far), cells=FLAT_CELLS if self.folds else CURVED_CELLS, key=key, cut=0.0)
        if len(self.marks) > start and isinstance(before_the_plane := self.marks[-1], Quads):
            self.marks[-1] = before_the_plane._replace(sheets=((near, 1.0),))

    def _facets(self, xy: Array, z: Any) -> Array:
        def ground() -> Array:
            quads = np.stack([xy[:-1, :-1], xy[:-1, 1:], xy[1:, 1:], xy[1:, :-1]], axis=2).reshape(-1, 4, 2)
            for w, b in self.folds:
                quads = cut(quads, w, b)
            return quads

        folds = tuple((*w, b) for w, b in self.folds)
        quads = self.stage.keep(("folded ground", xy.tobytes(), folds), ground)
        heights = np.clip(self.function(quads), self.lo[2], self.hi[2])
        return self.boxed(np.dstack([quads, heights]))
