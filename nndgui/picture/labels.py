"""Finding each label the place beside its point where it covers least."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array

from .clipping import clip_segments
from .marks import Fill, Mark, Markers, Rect, Rounded, Stroke, Text
from .sketch import SIDES, Side, beside

if TYPE_CHECKING:
    from .panel import Panel

Place = tuple[Side, float]
"""The side of the point, and the distance from it."""
_CELL = 3
"""Pixels a side of the cells in which ink is counted."""
_AROUND = [side for side in SIDES if side != "center"]
_MOST_SAMPLES = 20_000
_HIDDEN_TEXT = 4
"""A pixel of text or of a handle that a label hides counts as much as so many pixels of a line."""
_PALE = {"faint", "grid", "edge", "paper"}


class Ink:
    """How many pixels the lines, markers and arrowheads among some marks cover in any rectangle."""

    def __init__(self, marks: list[Mark], area: Rect) -> None:
        self.area = area
        rows, columns = int(area.h // _CELL) + 1, int(area.w // _CELL) + 1
        self._cells: Array = np.zeros((0, 0))
        if spots := [spot for mark in marks for spot in _spots(mark, area)]:
            xy = np.concatenate([xy for xy, _ in spots])
            weights = np.concatenate([np.broadcast_to(weight, len(xy)) for xy, weight in spots])
            inside = area.mask(xy)
            x, y = ((xy[inside] - (area.x, area.y)) // _CELL).astype(int).T
            self._cells = np.bincount(y * columns + x, weights[inside], rows * columns).reshape(rows, columns)

    def under(self, rect: Rect) -> float:
        x, y, w, h = rect.x - self.area.x, rect.y - self.area.y, rect.w, rect.h
        left, right, top, bottom = (max(round(edge / _CELL), 0) for edge in (x, x + w, y, y + h))
        return float(np.add.reduce(self._cells[top:bottom, left:right], axis=None))


def _spots(mark: Mark, area: Rect) -> Iterator[tuple[Array, Array | float]]:
    """Points on a mark, and the area of ink that each stands for."""
    if not isinstance(mark, Stroke | Markers | Fill) or mark.color in _PALE or not mark.xy:
        return
    xy = np.frombuffer(mark.xy).reshape(-1, 2)
    if isinstance(mark, Markers):
        corners = 0.25 * mark.size * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
        yield (xy[:, None] + corners).reshape(-1, 2), mark.alpha * mark.size**2 / 2
    elif isinstance(mark, Stroke):
        a, b = clip_segments(*((xy[::2], xy[1::2]) if mark.pairs else (xy[:-1], xy[1:])), area)
        lengths = np.hypot(*(b - a).T)
        counts = (lengths // max(_CELL, lengths.sum() / _MOST_SAMPLES)).astype(int) + 1
        of = np.repeat(np.arange(len(a)), counts)
        along = (np.arange(len(of)) - (counts.cumsum() - counts)[of] + 0.5) / counts[of]
        yield a[of] + along[:, None] * (b - a)[of], (mark.alpha**2 * mark.width * lengths / counts)[of]
    elif len(xy) <= 4 and (size := float(np.ptp(xy, axis=0).max())) < 60:
        yield (xy + xy.mean(axis=0)) / 2, mark.alpha * size**2 / 6


def placed_labels(panel: Panel, taken: list[Rect]) -> list[Mark]:
    """A label keeps clear of `taken` and of earlier labels, and in a picture at rest of the panel's shapes too.

    In a moving picture it starts from where it last rested, which costs less and keeps it from hopping about.
    """
    stage, room, ink = panel.stage, panel.area.grown(-2), None
    if stage.at_rest:
        ink = Ink(panel.marks, panel.area)
        texts = [m for m in panel.under + panel.marks if type(m) is Text and not m.upright]
        taken = taken + [Rect(m.x, m.y, *stage.size_of(m)) for m in texts]
        taken += [m.rect for m in panel.marks if type(m) is Rounded and max(m.rect[2:]) < 50 * panel.scale]
    placed: list[Mark] = []
    for number, (x, y, mark, wanted, gap) in enumerate(panel.labels):
        w, h = stage.size_of(mark)
        distances = (gap, gap + h, gap + 2 * h) if ink else (gap, gap + h)
        near = [other for other in taken if other.reaches(x, y, w + 3 * h + gap)]
        key = (panel.name, number, wanted, gap, mark.color)
        first = (wanted, gap) if ink else stage.label_places.get(key, (wanted, gap))
        rightmost, lowest = room.right - w, room.bottom - h
        best, least = (room, first), math.inf
        for side, far in chain([first], ((side, far) for far in distances for side in _AROUND)):
            rect = beside(x, y, w, h, side, far)
            moved = 0.0
            if not (room.x <= rect.x <= rightmost and room.y <= rect.y <= lowest):
                left, top = max(min(rect.x, rightmost), room.x), max(min(rect.y, lowest), room.y)
                moved, rect = abs(left - rect.x) + abs(top - rect.y), Rect(left, top, w, h)
            cost = _HIDDEN_TEXT * sum(map(rect.overlap, near)) + 2 * moved
            cost += (ink.under(rect) if ink else 0) + (0 if (side, far) == first else 2 * (far - gap) + 8)
            if cost < least:
                best, least = (rect, (side, far)), cost
            if least <= 8 or wanted == "center":
                break
        if ink:
            stage.label_places[key] = best[1]
        taken.append(best[0])
        placed.append(Text(best[0].x, best[0].y, *mark[2:]))
    return placed
