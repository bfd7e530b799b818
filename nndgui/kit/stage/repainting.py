"""Repainting only what has changed. Each panel keeps a pixmap of its marks up to the first that differs."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QGraphicsObject

from nndgui.kit.theme import theme
from nndgui.picture.marks import Mark, Rect

from .bounds import is_long
from .differences import Section, count_alike, differing, sections_of
from .painting import Painting

if TYPE_CHECKING:
    from .plot_box import PlotBox


class Backdrop(QGraphicsObject):
    """The one item of the scene that Qt paints, apart from a script's. It paints the panels, and they their items."""

    def __init__(self, failed: Callable[[Exception], None]) -> None:
        super().__init__()
        self._failed = failed
        self.layers: dict[str, CachedLayer] = {}
        self.exposed: QRegion | None = None
        """The part that the view is repainting. None while a script renders the scene, perhaps as vectors."""
        self._bounds = QRectF()
        self._covered = QRegion()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def cover(self, stage: QRect) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(stage)

    def lay_out(self, cells: dict[str, Rect]) -> None:
        """Make an empty layer for each cell."""
        self.layers = {name: CachedLayer(cell) for name, cell in cells.items()}
        self._covered = QRegion()
        for cell in cells.values():
            self._covered += QRect(*map(int, cell))

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        in_view = self.exposed is not None
        exposed = QRegion(self._bounds.toRect()) if self.exposed is None else self.exposed
        try:
            painting = Painting(painter, theme().dark, on_screen=True)
            if not (gaps := exposed.subtracted(self._covered)).isEmpty():
                painter.setClipRegion(gaps)
                painting.lay_ground(gaps.boundingRect())
            for layer in self.layers.values():
                layer.paint(painting, exposed, may_copy=in_view)
        except Exception as error:  # one that left a paint event could crash PySide
            self._failed(error)


class CachedLayer:
    """A panel on screen. Marks that have stood still go into its pixmap, and are not painted again until they change.

    In a plot, the items of its `box` paint the marks that they stand for.
    """

    def __init__(self, cell: Rect) -> None:
        self.cell = cell
        self.marks: list[Mark] = []
        self.box: PlotBox | None = None
        self._sections: list[Section] = []
        self._pixels = QRectF(*cell).toAlignedRect()
        self._whole = QRegion(self._pixels)
        self._pixmap: QPixmap | None = None
        self._corner = QPointF()
        self._held = 0
        """How many marks the pixmap shows."""
        self._steady = [0]
        """How many marks stayed the same in each of the latest changes."""

    def replace(self, marks: list[Mark]) -> QRegion:
        """Take the marks of a new frame, unless they equal the last. Returns the part that looks different."""
        alike = count_alike(self.marks, marks)
        if alike == len(self.marks) == len(marks):
            return QRegion()
        self.marks = marks
        self._steady = [*self._steady[-2:], alike] if self._held else [alike]
        if alike < self._held:
            self._held = 0
        before, self._sections = self._sections, sections_of(marks, self.cell)
        region = differing(before, self._sections, self.cell)
        if region.rectCount() > 1 and any(map(is_long, marks[min(self._steady) :])):
            return QRegion(region.boundingRect())
        return region

    def paint(self, painting: Painting, exposed: QRegion, may_copy: bool) -> None:
        seen = exposed.intersected(self._pixels)
        if seen.isEmpty():
            return
        painting.exposed = None if seen == self._whole else seen
        painting.clip_to(self.cell)  # within a single rectangle Qt copies a pixmap directly, and not span by span
        is_trusted = may_copy and not (self.box and self.box.altered)
        copied = self._copy_steady(painting) if is_trusted else 0
        if not copied:
            painting.lay_ground(self._pixels)
        if copied < len(self.marks):
            self._paint_between(painting, copied, len(self.marks))

    def _copy_steady(self, painting: Painting) -> int:
        """Bring the pixmap up to date and paint it. Returns how many marks it shows."""
        cell, steady, ratio = self.cell, min(self._steady), painting.ratio
        # The pixmap starts on a whole device pixel, so that it is copied and not resampled.
        on_device = painting.painter.deviceTransform().map(QPointF(cell.x, cell.y))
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
                self._paint_between(Painting(onto_pixmap, painting.dark, on_screen=True), self._held, steady)
            self._held = steady
        if self._held and self._pixmap is not None:
            painting.painter.drawPixmap(corner, self._pixmap)
        return self._held

    def _paint_between(self, painting: Painting, start: int, stop: int) -> None:
        marks = self.marks
        is_altered = self.box and self.box.altered
        painting.clip_to(next(section.clip for section in reversed(self._sections) if section.start <= start))
        for first, last, part in self.box.parts if self.box else ():
            if first < stop and last > start:
                if start < first:
                    painting.paint_marks(marks[start:first])
                if is_altered:
                    part.draw_as_altered(painting, marks[first:last])
                elif painting.shows(marks[first]):
                    part.draw(painting, marks[max(first, start) : min(last, stop)])
                start = last
        painting.paint_marks(marks[start:stop])
