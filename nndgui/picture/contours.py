"""Contour lines and the bands between them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from nndgui.engine.arrays import Array

from .colors import ramp
from .marks import Fill, Mark, Stroke

Levels = int | Sequence[float] | Array
_OPTIONS: dict[str, Any] = {
    "corner_mask": True,
    "line_type": LineType.ChunkCombinedNan,
    "fill_type": FillType.ChunkCombinedOffset,
    "quad_as_tri": False,
    "z_interp": ZInterp.Linear,
}


def grid(x: Array, y: Array) -> Array:
    """All points (x, y), with a row of them for each y."""
    points = np.empty((len(y), len(x), 2))
    points[..., 0], points[..., 1] = x, y[:, None]
    return points


def low_levels(values: Array, count: int) -> Array:
    """Levels that part the view into rings of about equal width around its low ground, however steep the rest is."""
    finite = np.sort(values[np.isfinite(values)], axis=None)
    if not finite.size or finite[-1] - finite[0] <= 1e-12 * np.abs(finite[[0, -1]]).max():
        return np.empty(0)
    shares = ((np.arange(count) + 0.8) / (count + 0.3)) ** 1.8
    return np.unique(finite[(shares * (finite.size - 1)).astype(int)])


def contour_marks(
    x: Array,
    y: Array,
    values: Array,
    levels: Levels,
    color: str,
    width: float,
    fill: str | tuple[str, ...],
    alpha: float,
    dash: str,
) -> tuple[list[Mark], Array]:
    """Marks for `values` on the pixel grid x, y, and the levels used. Where a value is NaN there is a gap."""
    values = np.clip(values, -1e200, 1e200)
    found = low_levels(values, levels) if isinstance(levels, int) else np.unique(np.asarray(levels, dtype=float))
    found = found[np.abs(found) < 1e200]
    # contourpy's friendlier `contour_generator` goes through masked arrays, which doubles the cost of a small grid.
    gaps, xs, ys = np.isnan(values), np.empty(values.shape), np.empty(values.shape)
    xs[:], ys[:] = x, y[:, None]
    generator: Any = SerialContourGenerator(xs, ys, values, gaps if gaps.any() else None, **_OPTIONS)  # type: ignore[arg-type]
    marks: list[Mark] = []
    if fill:
        colors = [ramp(fill, k / max(len(found), 1)) for k in range(len(found) + 1)] if isinstance(fill, str) else fill
        for band, ((points,), (ends,)) in zip(colors, generator.multi_filled([-2e200, *found, 2e200]), strict=False):
            if band and points is not None:
                rings = points if len(ends) == 2 else np.insert(points, ends[1:-1].astype(int), np.nan, axis=0)
                marks.append(Fill(rings.tobytes(), band, alpha, False))
    if width and len(found):
        gap = np.full(2, np.nan).tobytes()
        lines = [points.tobytes() for ((points,),) in generator.multi_lines(found) if points is not None]
        marks.append(Stroke(gap.join(lines), color, 1.0, 1.0 if width < 1.5 else width, dash))
    return marks, found
