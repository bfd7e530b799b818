"""Contour lines for drawings that have no axes of their own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator

from nndgui.demo import Array
from nndgui.picture.sketch import LINE_BREAK


def level_lines(points: Array, values: Array, levels: Sequence[float]) -> Array:
    """Where the `values` on a grid of `points` reach any of the levels, as rows of points that are broken by NaN."""
    generator: Any = contour_generator(points[..., 0], points[..., 1], values, line_type="ChunkCombinedNan")
    lines = [line for ((line,),) in generator.multi_lines(levels) if line is not None]
    return np.vstack([LINE_BREAK, *(np.vstack([line, LINE_BREAK]) for line in lines)])
