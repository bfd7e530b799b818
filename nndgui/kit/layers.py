"""Repainting only what has changed. Each panel keeps a pixmap of its marks up to the first that differs."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPixmap

from nndgui.picture.marks import Boxes, Clip, Image, Mark, Markers, Rect, Rounded, Stroke, Text
from nndgui.picture.stage import Layer

from .painting import Painting
from .theme import qcolor
from .typeset import measure

_MOST_MEASURED = 48
"""Where more marks than this have changed, finding their bounds costs more than repainting the panel."""


def _bounds(mark: Mark) -> tuple[float, float, float, float] | None:
    """Left, top, right and bottom of all that a mark can touch."""
    if isinstance(mark, Text):
        w, h = measure(mark.text, mark.size, mark.bold, mark.wrap)[:: -1 if mark.upright else 1]
        return (
            mark.x - 0.4 * mark.size,
            mark.y - 0.4 * mark.size,
            mark.x + w + 0.4 * mark.size,
            mark.y + h + 0.4 * mark.size,
        )
    if isinstance(mark, Rounded | Image | Clip):
        x, y, w, h = mark.rect.grown(mark.width if isinstance(mark, Rounded) else 0)
        return x, y, x + w, y + h
    if not mark[0]:
        return None
    if isinstance(mark, Boxes):
        rows = np.frombuffer(mark.xywh).reshape(-1, 4)
        (left, top), (right, bottom) = rows[:, :2].min(axis=0), (rows[:, :2] + rows[:, 2:]).max(axis=0)
    elif len(mark.xy) <= 96 and math.isfinite(sum(xy := _numbers(mark.xy))):
        left, top, right, bottom = min(xy[::2]), min(xy[1::2]), max(xy[::2]), max(xy[1::2])
    else:
        x_y = np.frombuffer(mark.xy).reshape(-1, 2).T
        left, top, right, bottom = (float(reduce(row)) for reduce in (np.fmin.reduce, np.fmax.reduce) for row in x_y)
    pad = mark.width if isinstance(mark, Stroke) else 0.7 * mark.size + 4 if isinstance(mark, Markers) else 0
    return None if math.isnan(left) or math.isnan(top) else (left - pad, top - pad, right + pad, bottom + pad)


def _differ(a: Mark, b: Mark) -> bool:
    return type(a) is not type(b) or a != b


def _numbers(data: bytes) -> tuple[float, ...]:
    return struct.unpack(f"{len(data) // 8}d", data)


def _covering(marks: Iterable[Mark], cell: Rect) -> QRect:
    boxes = []
    for box in filter(None, map(_bounds, marks)):
        if (box[2] - box[0]) * (box[3] - box[1]) > 0.5 * cell.w * cell.h:
            return QRect(*map(int, cell))
        boxes.append(box)
    if not boxes:
        return QRect()
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top = (math.floor(min(max(min(edges) - 2, lo), 1e6)) for edges, lo in ((lefts, cell.x), (tops, cell.y)))
    right, bottom = (
        math.ceil(max(min(max(e) + 2, hi), -1e6)) for e, hi in ((rights, cell.right), (bottoms, cell.bottom))
    )
    return QRect(left, top, max(right - left, 0), max(bottom - top, 0))


class CachedLayer:
    def __init__(self, layer: Layer) -> None:
        self.cell = layer.cell
        self.marks: list[Mark] = layer.marks
        self._pixmap: QPixmap | None = None
        self._held = 0
        """How many marks the pixmap shows."""
        self._steady = [0]
        """How many marks stayed the same in each of the latest changes."""

    def replace(self, marks: list[Mark]) -> QRect:
        """Take the marks of a new frame. Returns the part of the panel that looks different."""
        old, self.marks = self.marks, marks
        changed = [k for k, (a, b) in enumerate(zip(old, marks, strict=False)) if a is not b and _differ(a, b)]
        if not changed and len(old) == len(marks):
            return QRect()
        alike = changed[0] if changed else min(len(old), len(marks))
        self._steady = [*self._steady[-2:], alike] if self._held else [alike]
        if alike < self._held:
            self._held = 0
        if len(old) == len(marks):
            differing = [one for k in changed for one in (old[k], marks[k])]
        else:
            differing = old[alike:] + marks[alike:]
        return QRect(*map(int, self.cell)) if len(differing) > _MOST_MEASURED else _covering(differing, self.cell)

    def paint(self, painter: QPainter, dark: bool, exposed: QRect) -> None:
        cell, ratio, steady = self.cell, painter.device().devicePixelRatioF(), min(self._steady)
        # The pixmap starts on a whole device pixel, so that it is copied and not resampled.
        corner = QPointF(math.floor(cell.x * ratio) / ratio, math.floor(cell.y * ratio) / ratio)
        if self._pixmap is not None and self._pixmap.devicePixelRatio() != ratio:
            self._pixmap, self._held = None, 0
        if steady > self._held:
            if self._pixmap is None:
                self._pixmap = QPixmap(math.ceil(cell.w * ratio) + 1, math.ceil(cell.h * ratio) + 1)
                self._pixmap.setDevicePixelRatio(ratio)
            if not self._held:
                self._pixmap.fill(qcolor("window", dark))
            with QPainter(self._pixmap) as onto_pixmap:
                onto_pixmap.translate(-corner)
                Painting(onto_pixmap, dark, fine=ratio >= 2).paint(cell, self.marks, self._held, steady)
            self._held = steady
        if self._held and self._pixmap is not None:
            painter.drawPixmap(corner, self._pixmap)
        else:
            painter.fillRect(QRectF(*cell), qcolor("window", dark))
        seen = Rect(exposed.x(), exposed.y(), exposed.width(), exposed.height())
        Painting(painter, dark, exposed=seen, fine=ratio >= 2).paint(cell, self.marks, self._held)
