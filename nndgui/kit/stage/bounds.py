"""Which pixels a mark can touch, and so which pixels a new frame changes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QRegion

from nndgui.kit.typeset import measure
from nndgui.picture.marks import POINT, Clip, Fill, Image, Mark, Markers, Quads, Rect, Rounded, Stroke, Text

from .markers import marker_reach

_MOST_MEASURED = 48
"""Where more marks than this have come or gone, their bounds cost more than repainting all that they are cut to."""
_MOST_BYTES_MEASURED = 40 * POINT.size
"""The same holds for a mark of more than forty points."""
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
        pad = (
            mark.width if isinstance(mark, Stroke) else marker_reach(mark.size) + 1 if isinstance(mark, Markers) else 0
        )
    if not abs(left) + abs(top) + w + h < _FARTHEST:
        return None
    pad += _FRINGE
    return QRect(math.floor(left - pad), math.floor(top - pad), int(w + 2 * pad) + 2, int(h + 2 * pad) + 2)


class Section(NamedTuple):
    """Marks that are cut to one rectangle, and the place of the first among all of their panel."""

    clip: Rect
    start: int
    marks: list[Mark]


def sections_of(marks: list[Mark], cell: Rect) -> list[Section]:
    sections, clip, start = [], cell, 0
    for k, mark in enumerate(marks):
        if type(mark) is Clip:
            sections.append(Section(clip, start, marks[start:k]))
            clip, start = mark.rect, k + 1
    return [*sections, Section(clip, start, marks[start:])]


def differing(old: list[Section], new: list[Section], cell: Rect) -> QRegion:
    """The pixels of a cell that can differ between two frames."""
    if len(old) != len(new):
        return QRegion(pixels_of(cell))
    region = QRegion()
    for before, after in zip(old, new, strict=True):
        if before.clip != after.clip:
            return QRegion(pixels_of(cell))
        if changed := _changed(before.marks, after.marks):
            touched, clip = _touched(changed), pixels_of(after.clip)
            region += clip if touched is None else touched.intersected(clip)
    return region


def is_long(mark: Mark) -> bool:
    """Whether a mark takes many times as long to paint within several rectangles as within one."""
    if type(mark) is Stroke and mark.pairs:
        return len(mark.xy) > _MOST_BYTES_OF_SEGMENTS
    return isinstance(mark, (Stroke, Fill, Quads)) and len(mark.xy) > _MOST_BYTES_MEASURED


def _unlike(old: Iterable[Mark], new: Iterable[Mark]) -> Iterator[int]:
    """The places at which two lists differ. Types come first, since a tuple beside a NumPy number gives an array."""
    both = enumerate(zip(old, new, strict=False))
    return (k for k, (a, b) in both if a is not b and (type(a) is not type(b) or a != b))


def count_alike(old: list[Mark], new: list[Mark]) -> int:
    """How many marks at their start two lists share."""
    return next(_unlike(old, new), min(len(old), len(new)))


def _changed(old: list[Mark], new: list[Mark]) -> list[Mark]:
    """The marks of both lists that the other does not have in their place."""
    if len(old) == len(new):
        return [mark for k in _unlike(old, new) for mark in (old[k], new[k])]
    start = count_alike(old, new)
    end = count_alike(old[start:][::-1], new[start:][::-1])
    return old[start : len(old) - end] + new[start : len(new) - end]


def _touched(marks: list[Mark]) -> QRegion | None:
    """The same as `bounds`, for several marks."""
    if len(marks) > _MOST_MEASURED:
        return None
    region = QRegion()
    for mark in marks:
        if (found := bounds(mark)) is None:
            return None
        region += found
    return region
