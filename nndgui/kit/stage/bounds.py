"""Which pixels a mark can touch, and so which pixels a new frame changes."""

from __future__ import annotations

import math
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QRegion

from nndgui.kit.typeset import measure
from nndgui.picture.marks import POINT, AxisStart, Clip, Fill, Image, Mark, Markers, Rect, Rounded, Stroke, Text

from .markers import marker_reach

_MOST_MEASURED = 24
"""Where more marks than this have changed, finding their bounds costs more than repainting all that they are cut to."""
_MOST_BYTES_MEASURED = 40 * POINT.size
"""The same holds for a mark of more than forty points."""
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
        pad = (
            mark.width if isinstance(mark, Stroke) else marker_reach(mark.size) + 1 if isinstance(mark, Markers) else 0
        )
    if not abs(left) + abs(top) + w + h < _FARTHEST:
        return None
    pad += _FRINGE
    return QRect(math.floor(left - pad), math.floor(top - pad), int(w + 2 * pad) + 2, int(h + 2 * pad) + 2)


def differing(old: list[Mark], new: list[Mark], changed: list[int], cell: Rect) -> QRegion:
    """The pixels of a cell that can differ between two lists of marks, which are alike but for the `changed` places."""
    whole = pixels_of(cell)
    if len(old) != len(new):
        return QRegion(whole)
    clips = [(k, mark.rect) for k, mark in enumerate(new) if type(mark) is Clip]
    region, clip, is_filled = QRegion(), whole, False
    for k in changed:
        if type(old[k]) in (Clip, AxisStart) or type(new[k]) is Clip:
            return QRegion(whole)
        while clips and clips[0][0] < k:
            clip, is_filled = pixels_of(clips.pop(0)[1]), False
        for mark in () if is_filled else (old[k], new[k]):
            found = bounds(mark) if len(changed) <= _MOST_MEASURED else None
            is_filled = is_filled or found is None
            region += clip if found is None else found & clip
    return region
