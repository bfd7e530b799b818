"""Which pixels a mark can touch."""

from __future__ import annotations

import math
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF

from nndgui.kit.typeset import measure
from nndgui.picture.marks import POINT, Fill, Image, Mark, Markers, Quads, Rect, Rounded, Stroke, Text

from .markers import marker_reach

_MOST_BYTES_MEASURED = 40 * POINT.size
"""The bounds of a mark of more points cost more than repainting all that it is cut to."""
_MOST_BYTES_OF_SEGMENTS = 8 * POINT.size
"""More than four separate segments are mostly a grid, whose lines cross the whole plot."""
_FRINGE = 2
"""Pixels that smoothing and rounding may add around a mark."""
_OVERHANG = 0.4
"""How far a glyph or a plate may reach beyond the box of its text, as a share of the size."""
_FARTHEST = 1e6
"""A mark that reaches further is not measured, since Qt's whole numbers could overflow."""
_OF_POINTS = (Stroke, Markers, Fill)


@lru_cache(256)
def pixels_of(rect: Rect) -> QRect:
    return QRectF(*rect).toRect()


def bounds(mark: Mark) -> QRect | None:
    """All that a mark can touch, or None where finding that would not pay."""
    if type(mark) is Text or type(mark) is Rounded:
        return _measured(mark)
    if isinstance(mark, _OF_POINTS):
        return _measured(mark) if len(mark.xy) <= _MOST_BYTES_MEASURED else None
    return pixels_of(mark.rect.grown(_FRINGE)) if type(mark) is Image else None


@lru_cache(1024, typed=True)
def _measured(mark: Text | Rounded | Stroke | Markers | Fill) -> QRect | None:
    if isinstance(mark, Text):
        left, top, pad = mark.x, mark.y, _OVERHANG * mark.size
        w, h = measure(mark.text, mark.size, mark.bold, mark.wrap)[:: -1 if mark.upright else 1]
    elif isinstance(mark, Rounded):
        (left, top, w, h), pad = mark.rect, mark.width
    else:
        numbers = memoryview(mark.xy).cast("d").tolist()
        if not numbers:
            return QRect()
        if math.isnan(sum(numbers)):
            return None
        x, y = numbers[::2], numbers[1::2]
        left, top = min(x), min(y)
        w, h = max(x) - left, max(y) - top
        pad = mark.width if isinstance(mark, Stroke) else 0
        if isinstance(mark, Markers):
            pad = marker_reach(mark.size) + 1
    if not abs(left) + abs(top) + w + h < _FARTHEST:
        return None
    pad += _FRINGE
    return QRect(math.floor(left - pad), math.floor(top - pad), int(w + 2 * pad) + 2, int(h + 2 * pad) + 2)


def is_long(mark: Mark) -> bool:
    """Whether a mark takes many times as long to paint within several rectangles as within one."""
    if type(mark) is Stroke and mark.pairs:
        return len(mark.xy) > _MOST_BYTES_OF_SEGMENTS
    return isinstance(mark, (Stroke, Fill, Quads)) and len(mark.xy) > _MOST_BYTES_MEASURED
