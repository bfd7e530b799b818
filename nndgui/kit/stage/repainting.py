"""Repainting only what has changed. Each panel keeps a pixmap of its marks up to the first that differs."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPixmap, QRegion, QTransform
from PySide6.QtWidgets import QGraphicsObject

from nndgui.kit.theme import qcolor, theme
from nndgui.kit.typeset import measure
from nndgui.picture.marks import AxisStart, Boxes, Clip, Image, Mark, Markers, Rect, Rounded, Stroke, Text

from .painting import Painting

if TYPE_CHECKING:
    from .items import Part
    from .plot_box import PlotBox

Edges = tuple[float, float, float, float]
_MOST_MEASURED = 24
"""Where more marks than this have changed, finding their bounds costs more than repainting all that they are cut to."""
_MOST_BYTES_MEASURED = 16 * 100
"""The same holds for a mark of more than a hundred points."""
_FRINGE = 2
"""Pixels that smoothing and rounding may add around a mark."""


def _bounds(mark: Mark, clip: Rect) -> Edges | None:
    """Left, top, right and bottom of all that a mark can touch. Where finding them would not pay, those of `clip`."""
    if isinstance(mark, Text):
        w, h = measure(mark.text, mark.size, mark.bold, mark.wrap)[:: -1 if mark.upright else 1]
        pad = 0.4 * mark.size
        return mark.x - pad, mark.y - pad, mark.x + w + pad, mark.y + h + pad
    if isinstance(mark, Rounded | Image):
        return _edges(mark.rect.grown(mark.width if isinstance(mark, Rounded) else 0))
    if isinstance(mark, AxisStart) or not mark[0]:
        return None
    if isinstance(mark, Clip | Boxes) or len(mark.xy) > _MOST_BYTES_MEASURED:
        return _edges(clip)
    numbers = memoryview(mark.xy).cast("d").tolist()
    if not math.isfinite(sum(numbers)):
        return _edges(clip)
    x, y = numbers[::2], numbers[1::2]
    pad = mark.width if isinstance(mark, Stroke) else 0.7 * mark.size + 4 if isinstance(mark, Markers) else 0
    return min(x) - pad, min(y) - pad, max(x) + pad, max(y) + pad


def _edges(rect: Rect) -> Edges:
    x, y, w, h = rect
    return x, y, x + w, y + h


def _covering(old: list[Mark], new: list[Mark], changed: list[int], cell: Rect) -> QRect:
    """The pixels of a cell that can differ between two lists of marks, which are alike but for the `changed` places."""
    whole = QRect(*map(int, cell))
    if len(old) != len(new):
        return whole
    clips = [k for k, mark in enumerate(new) if type(mark) is Clip]
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for k in changed:
        if type(old[k]) is Clip or type(new[k]) is Clip:
            return whole
        before = bisect(clips, k)
        clip = cast(Clip, new[clips[before - 1]]).rect if before else cell
        x0, y0, x1, y1 = _edges(clip)
        for mark in (old[k], new[k]):
            if left <= x0 and top <= y0 and right >= x1 and bottom >= y1:
                break
            if box := _edges(clip) if len(changed) > _MOST_MEASURED else _bounds(mark, clip):
                left, top = min(left, max(x0, box[0])), min(top, max(y0, box[1]))
                right, bottom = max(right, min(x1, box[2])), max(bottom, min(y1, box[3]))
    if left > right + 2 * _FRINGE or top > bottom + 2 * _FRINGE:
        return QRect()
    width, height = right - left + 2 * _FRINGE, bottom - top + 2 * _FRINGE
    return QRectF(left - _FRINGE, top - _FRINGE, width, height).toAlignedRect().intersected(whole)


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
        self._pixmap: QPixmap | None = None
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

    def replace(self, marks: list[Mark]) -> QRect:
        """Take the marks of a new frame, unless they equal the last. Returns the part that looks different."""
        old = self.marks
        both = enumerate(zip(old, marks, strict=False))
        changed = [k for k, (a, b) in both if a is not b and (type(a) is not type(b) or a != b)]
        if not changed and len(old) == len(marks):
            return QRect()
        self.marks = marks
        alike = changed[0] if changed else min(len(old), len(marks))
        self._steady = [*self._steady[-2:], alike] if self._held else [alike]
        if alike < self._held:
            self._held = 0
        return _covering(old, marks, changed, self.cell)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        """Without a `widget`, a script is rendering the scene, perhaps enlarged or as vectors."""
        whole = self._bounds.toAlignedRect()
        seen = self._exposed().intersected(whole).boundingRect() if widget else whole
        if seen.isEmpty():
            self._copied = len(self.marks)
            return
        dark, ratio = theme().dark, painter.device().devicePixelRatioF()
        self._to_device = painter.worldTransform()
        self._painting = Painting(painter, dark, exposed=Rect(*seen.getRect()), fine=ratio >= 2)  # type: ignore[misc]
        painter.setClipRect(seen)  # within a single rectangle Qt copies a pixmap directly, and not span by span
        try:
            self._copied = self._copy_steady(painter, ratio) if widget and not (self.box and self.box.altered) else 0
            if not self._copied:
                painter.fillRect(self._bounds, qcolor("window", dark))
            if self._copied < self._own:
                self._painting.paint(self.cell, self.marks, self._copied, self._own)
        except Exception as error:  # one that left a paint event could crash PySide
            self._failed(error)

    def paint_part(self, part: Part, painter: QPainter) -> None:
        """Paint what the pixmap does not show of an item. Qt has painted the layer just before."""
        if part.stop <= self._copied or not self._painting:
            return
        painter.setWorldTransform(self._to_device)
        self._painting.painter = painter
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
        corner = QPointF(math.floor(cell.x * ratio) / ratio, math.floor(cell.y * ratio) / ratio)
        if self._pixmap is not None and self._pixmap.devicePixelRatio() != ratio:
            self._pixmap, self._held = None, 0
        if steady > self._held:
            if self._pixmap is None:
                self._pixmap = QPixmap(math.ceil(cell.w * ratio) + 1, math.ceil(cell.h * ratio) + 1)
                self._pixmap.setDevicePixelRatio(ratio)
            if not self._held:
                self._pixmap.fill(qcolor("window", theme().dark))
            with QPainter(self._pixmap) as onto_pixmap:
                onto_pixmap.translate(-corner)
                self._paint_between(Painting(onto_pixmap, theme().dark, fine=ratio >= 2), self._held, steady)
            self._held = steady
        if self._held and self._pixmap is not None:
            painter.drawPixmap(corner, self._pixmap)
        return self._held

    def _paint_between(self, painting: Painting, start: int, stop: int) -> None:
        if start < self._own:
            painting.paint(self.cell, self.marks, start, min(stop, self._own))
        for part in self.box.parts if self.box else ():
            if part.start < stop and part.stop > start:
                part.draw(painting, max(part.start, start), min(part.stop, stop))
