"""Which marks of a panel a new frame changes, and so which pixels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtGui import QRegion

from nndgui.picture.marks import Clip, Mark, Rect

from .bounds import bounds, pixels_of

_MOST_MEASURED = 48
"""Where more marks than this have come or gone, their bounds cost more than repainting all that they are cut to."""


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
