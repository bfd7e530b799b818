"""Repainting only what has changed: each panel keeps a pixmap of its marks up to the first that differs."""

from __future__ import annotations

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap

from nndgui.picture.marks import Mark
from nndgui.picture.stage import Layer

from .painting import Painting
from .theme import qcolor


class CachedLayer:
    def __init__(self, layer: Layer) -> None:
        self.cell = layer.cell
        self.marks: list[Mark] = layer.marks
        self._pixmap: QPixmap | None = None
        self._held = 0
        """How many marks the pixmap shows."""
        self._steady = [0]
        """How many marks stayed the same in each of the latest changes."""

    def replace(self, marks: list[Mark]) -> bool:
        """Take the marks of a new frame, and tell whether they differ."""
        alike = 0
        for old, new in zip(self.marks, marks, strict=False):
            if old is not new and old != new:
                break
            alike += 1
        if alike == len(marks) == len(self.marks):
            return False
        self.marks, self._steady = marks, [*self._steady[-2:], alike] if self._held else [alike]
        if alike < self._held:
            self._held = 0
        return True

    def paint(self, painter: QPainter, dark: bool) -> None:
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
                Painting(onto_pixmap, dark).paint(cell, self.marks, self._held, steady)
            self._held = steady
        if self._held and self._pixmap is not None:
            painter.drawPixmap(corner, self._pixmap)
        else:
            painter.fillRect(QRectF(*cell), qcolor("window", dark))
        Painting(painter, dark).paint(cell, self.marks, self._held)
