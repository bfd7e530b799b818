"""NumPy arrays handed to Qt whole. Making a Qt object for each row would cost more than painting it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPixmap, QPolygonF
from shiboken6 import Shiboken

from nndgui.engine.arrays import Array
from nndgui.picture.marks import POINT


def _memory_of(points: QPolygonF) -> memoryview:
    pointer: Any = Shiboken.VoidPtr(points.data(), POINT.size * points.size(), True)  # type: ignore[call-arg, arg-type]
    return memoryview(pointer)


def polygon(xy: Array) -> QPolygonF:
    made = QPolygonF()
    if len(xy):
        made.resize(len(xy))
        np.frombuffer(_memory_of(made)).reshape(-1, 2)[:] = xy
    return made


def quadrilaterals(xy: bytes) -> Iterator[QPolygonF]:
    """Every four points in turn. The one polygon is written over each time."""
    quad = polygon(np.zeros((4, 2)))
    memory = _memory_of(quad)
    size = len(memory)
    for start in range(0, len(xy), size):
        memory[:] = xy[start : start + size]
        yield quad


class _Records:
    """Memory that NumPy sees as rows and Qt as a C array, which PySide takes by its first element."""

    def __init__(self, kind: type, fields: int) -> None:
        self._kind, self._memory = kind, np.empty((0, fields))
        self.first: Any = None

    def rows(self, count: int) -> Array:
        if count > len(self._memory):
            self._memory = np.empty((2 * count, self._memory.shape[1]))
            self.first = Shiboken.wrapInstance(self._memory.ctypes.data, self._kind)
        return self._memory[:count]


_LINES = _Records(QLineF, 4)
_RECTS = _Records(QRectF, 4)
_FRAGMENTS = _Records(QPainter.PixmapFragment, 10)


def draw_lines(painter: QPainter, rows: Array) -> None:
    """Each row is (x₀, y₀, x₁, y₁)."""
    if len(rows):
        _LINES.rows(len(rows))[:] = rows
        painter.drawLines(_LINES.first, len(rows))


def draw_rects(painter: QPainter, rows: Array) -> None:
    """Each row is (x, y, width, height)."""
    if len(rows):
        _RECTS.rows(len(rows))[:] = rows
        painter.drawRects(_RECTS.first, len(rows))


def draw_stamps(painter: QPainter, centres: Array, stamp: QPixmap) -> None:
    """Paint a copy of the pixmap about each row (x, y)."""
    if len(centres):
        scale, rotation, opacity = 1 / stamp.devicePixelRatio(), 0, 1
        rows = _FRAGMENTS.rows(len(centres))
        rows[:, :2] = centres
        rows[:, 2:] = (0, 0, stamp.width(), stamp.height(), scale, scale, rotation, opacity)
        painter.drawPixmapFragments(_FRAGMENTS.first, len(rows), stamp)
