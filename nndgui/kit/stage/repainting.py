"""Repainting only what has changed. Each panel keeps a pixmap of its marks up to the first that differs."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap, QRegion, QTransform
from PySide6.QtWidgets import QGraphicsObject

from nndgui.kit.theme import theme
from nndgui.picture.marks import Mark, Rect

from .bounds import differing
from .painting import Painting

if TYPE_CHECKING:
    from .items import Part
    from .plot_box import PlotBox


class CachedLayer(QGraphicsObject):
    """A panel on screen. Of a plot it paints only the card, and the items of its `box` follow.

    Items that have stood still paint into the pixmap, and then have nothing to do until they change.
    """

    def __init__(self, cell: Rect, exposed: Callable[[], QRegion], failed: Callable[[Exception], None]) -> None:
        """`exposed` gives the part of the stage that is being repainted."""
        super().__init__()
        self.cell, self._exposed, self._failed = cell, exposed, failed
        self.marks: list[Mark] = []
        self.box: PlotBox | None = None
        self._bounds = QRectF(*cell)
        self._pixels = self._bounds.toAlignedRect()
        self._pixmap: QPixmap | None = None
        self._corner = QPointF()
        self._held = 0
        """How many marks the pixmap shows."""
        self._steady = [0]
        """How many marks stayed the same in each of the latest changes."""
        self._copied = 0
        """How many marks the present repaint has taken from the pixmap."""
        self._to_device = QTransform()
        self._painting: Painting | None = None

    def boundingRect(self) -> QRectF:
        return self._bounds

    def replace(self, marks: list[Mark]) -> QRegion:
        """Take the marks of a new frame, unless they equal the last. Returns the part that looks different."""
        old = self.marks
        both = enumerate(zip(old, marks, strict=False))
        changed = [k for k, (a, b) in both if a is not b and (type(a) is not type(b) or a != b)]
        if not changed and len(old) == len(marks):
            return QRegion()
        self.marks = marks
        alike = changed[0] if changed else min(len(old), len(marks))
        self._steady = [*self._steady[-2:], alike] if self._held else [alike]
        if alike < self._held:
            self._held = 0
        return differing(old, marks, changed, self.cell)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        """Without a `widget`, a script is rendering the scene, perhaps enlarged or as vectors."""
        seen = self._exposed() & self._pixels if widget else QRegion(self._pixels)
        if seen.isEmpty():
            self._copied = len(self.marks)
            return
        self._to_device, ratio = painter.worldTransform(), painter.device().devicePixelRatioF()
        exposed = seen if seen.rectCount() > 1 or seen.boundingRect() != self._pixels else None
        painter.setClipRect(self._pixels)  # within a single rectangle Qt copies a pixmap directly, and not span by span
        try:
            is_cached = widget and not (self.box and self.box.altered)
            self._copied = self._copy_steady(painter, ratio) if is_cached else 0
            if not self._copied:
                painter.fillRect(self._bounds, theme().color("window"))
            # Only now are edges smoothed. The ground must cover whole pixels, since nothing lies under it.
            self._painting = painting = Painting(painter, theme().dark, exposed=exposed, fine=ratio >= 2)
            if self._copied < self._own:
                painting.paint_between(self.cell, self.marks, self._copied, self._own)
        except Exception as error:  # one that left a paint event could crash PySide
            self._failed(error)

    def paint_part(self, part: Part, painter: QPainter) -> None:
        """Paint what the pixmap does not show of an item. Qt has painted the layer just before."""
        if part.stop <= self._copied or not self._painting:
            return
        painter.setWorldTransform(self._to_device)
        self._painting.go_on_with(painter)
        try:
            part.draw(self._painting, max(part.start, self._copied), part.stop)
        except Exception as error:
            self._failed(error)

    @property
    def _own(self) -> int:
        """How many marks belong to no item."""
        return self.box.parts[0].start if self.box and self.box.parts else len(self.marks)

    def _copy_steady(self, painter: QPainter, ratio: float) -> int:
        """Bring the pixmap up to date and paint it. Returns how many marks it shows."""
        cell, steady = self.cell, min(self._steady)
        # The pixmap starts on a whole device pixel, so that it is copied and not resampled.
        on_device = painter.deviceTransform().map(QPointF(cell.x, cell.y))
        corner = QPointF(cell.x - on_device.x() % 1 / ratio, cell.y - on_device.y() % 1 / ratio)
        if self._pixmap is not None and (self._pixmap.devicePixelRatio(), self._corner) != (ratio, corner):
            self._pixmap, self._held = None, 0
        self._corner = corner
        if steady > self._held:
            if self._pixmap is None:
                self._pixmap = QPixmap(math.ceil(cell.w * ratio) + 1, math.ceil(cell.h * ratio) + 1)
                self._pixmap.setDevicePixelRatio(ratio)
            if not self._held:
                self._pixmap.fill(theme().color("window"))
            with QPainter(self._pixmap) as onto_pixmap:
                onto_pixmap.translate(-corner)
                self._paint_between(Painting(onto_pixmap, theme().dark, fine=ratio >= 2), self._held, steady)
            self._held = steady
        if self._held and self._pixmap is not None:
            painter.drawPixmap(corner, self._pixmap)
        return self._held

    def _paint_between(self, painting: Painting, start: int, stop: int) -> None:
        if start < self._own:
            painting.paint_between(self.cell, self.marks, start, min(stop, self._own))
        for part in self.box.parts if self.box else ():
            if part.start < stop and part.stop > start:
                part.draw(painting, max(part.start, start), min(part.stop, stop))
