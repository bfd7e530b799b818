"""A plot as a pyqtgraph ViewBox, whose items follow the plot's marks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsScene

from nndgui.engine.arrays import Array
from nndgui.picture.marks import AxisStart, Clip, Image, Mark, Markers, Rect, Stroke
from nndgui.picture.plot import Plot, View

from .items import Axis, Curve, HeatMap, Part, Scatter

Stretch = tuple[int, int, Part]
"""An item, after the start and stop of the marks that it shows."""
_DICTATED = {"targetRange", "viewRange", "xInverted", "yInverted", "logMode"}
"""What the picture sets of a ViewBox's state."""
_MOST_SPARES = 8
_spares: list[PlotBox] = []
"""Boxes that have left a page. Making a box and its items anew would add a sixth to the time of opening one."""
_Flag = QGraphicsItem.GraphicsItemFlag


class PlotBox(pg.ViewBox):  # type: ignore[misc]
    """The picture dictates its rectangle and range. What a script adds lies over the picture, cut to the rectangle."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0.0)
        self.unregister()  # pyqtgraph's list of all boxes is for linking, and warns about them at exit
        self.disableAutoRange()
        self.setFlag(_Flag.ItemHasNoContents)
        self.setFlag(_Flag.ItemClipsChildrenToShape, False)  # axes, title and handles reach beyond it
        self.borderRect.hide()
        self.zoomed: Callable[[str, View], None] | None = None
        """Is told when a script sets the range."""
        self.scripted = False
        """Whether a script may hold it, so that it must outlive the page."""
        self.arranging = False
        """Whether it is following the picture just now. Any other change comes from a script."""
        self.altered = False
        """Whether a script has changed one of the plot's own items, so that no copy of their pixels can be trusted."""
        self.cell = self.area = Rect(0, 0, 1, 1)
        self.area_in_data = QRectF()
        self.marks: Sequence[Mark] = ()
        self.parts: list[Stretch] = []
        """The plot's own items, from back to front."""
        self._idle: dict[type, list[Part]] = defaultdict(list)
        """Items that have left the plot, by kind. They serve again, which is quicker than making new ones."""
        self._view: View | None = None
        self._origin = self._gain = (1.0, 1.0)
        self._overlay: QGraphicsRectItem | None = None
        with self._arranging():
            self._axes = {side: Axis(self, side) for side in ("bottom", "left")}
        self._as_made = self._settings()
        self.sigRangeChanged.connect(self._range_changed)

    # For scripts

    def addItem(self, item: QGraphicsItem, ignoreBounds: bool = False) -> None:
        super().addItem(item, ignoreBounds)
        if isinstance(item, Part):
            return
        if self._overlay is None:
            self._overlay = QGraphicsRectItem(self.area_in_data, self.childGroup)
            self._overlay.setPen(Qt.PenStyle.NoPen)
            self._overlay.setFlag(_Flag.ItemClipsChildrenToShape)
        item.setParentItem(self._overlay)
        self.scripted = True

    def clear(self) -> None:
        """Remove what scripts have added."""
        for item in self._overlay.childItems() if self._overlay else ():
            self.removeItem(item)

    def _settings(self) -> str:
        """What only a script would change."""
        state = {key: value for key, value in self.getState(copy=False).items() if key not in _DICTATED}
        return repr((state, self.isVisible(), len(self.childItems())))

    def _range_changed(self) -> None:
        if self.arranging or not self.zoomed:
            return
        (left, right), (low, high) = self.viewRange()
        self.scripted = True
        self._view = None  # the picture may answer with another range, or with its old one
        self.zoomed(self.objectName(), (left, right, high, low) if self.yInverted() else (left, right, low, high))

    # For items

    def item_changed(self) -> None:
        """The layer knows which pixels a new frame changes, so only a script's change repaints the whole plot."""
        if not self.arranging:
            self.altered = True
            if scene := self.scene():
                scene.update(QRectF(*self.cell))

    def to_pixels(self, x: Array, y: Array) -> Array:
        """Rows of places on the stage. A QTransform would lose digits in a deep zoom."""
        xy = np.empty((len(x), 2))
        xy[:, 0] = (x - self._origin[0]) * self._gain[0] + self.area.x
        xy[:, 1] = (y - self._origin[1]) * self._gain[1] + self.area.y
        return xy

    def to_data(self, rect: Rect) -> QRectF:
        """A rectangle of the stage in data coordinates. Its height is negative where y points up."""
        (left, top), (across, down) = self._origin, self._gain
        x, y = left + (rect.x - self.area.x) / across, top + (rect.y - self.area.y) / down
        return QRectF(x, y, rect.w / across, rect.h / down)

    # For the layer

    def enter(self, scene: QGraphicsScene, zoomed: Callable[[str, View], None]) -> None:
        self.zoomed = zoomed
        with self._arranging():
            scene.addItem(self)

    def show_plot(self, plot: Plot, marks: Sequence[Mark]) -> None:
        left, right, bottom, top = plot.view
        moved = self._place(plot.cell, plot.area, (left, right, bottom, top))
        if moved or marks is not self.marks:
            with self._arranging():
                self._show_marks(marks, moved)

    def _place(self, cell: Rect, area: Rect, view: View) -> bool:
        """Returns whether anything has moved."""
        if (cell, area, view) == (self.cell, self.area, self._view):
            return False
        resized = (cell, area) != (self.cell, self.area)
        self.cell, self.area, self._view = cell, area, view
        left, right, bottom, top = view
        self._origin, self._gain = (left, top), (area.w / (right - left), area.h / (bottom - top))
        self.area_in_data = self.to_data(area).normalized()
        with self._arranging():
            if resized:
                self.setGeometry(QRectF(*area))
                for axis in self._axes.values():
                    axis.place(area, cell)
            self.invertX(left > right)
            self.invertY(bottom > top)
            self.setRange(xRange=(left, right), yRange=(bottom, top), padding=0, disableAutoRange=self.scripted)
            self.updateMatrix()
        if self._overlay:
            self._overlay.setRect(self.to_data(area.grown(-0.01)).normalized())  # rounding must not add a pixel
        return True

    def _show_marks(self, marks: Sequence[Mark], moved: bool) -> None:
        """Give each axis, curve, set of markers and heat map an item."""
        self.marks = marks
        unused: dict[type, list[Part]] = {Curve: [], Scatter: [], HeatMap: [], Axis: []}
        for _start, _stop, part in reversed(self.parts):
            unused[type(part)].append(part)
        self.parts = []
        for kind, start, stop in _stretches(marks, self.area):
            mark, is_due = marks[start], moved
            if type(mark) is AxisStart:
                part = self._axes[mark.side]
            elif unused[kind]:
                part = unused[kind].pop()
            else:
                part, is_due = self._adopted(self._free_part(kind)), True
            if is_due or (part.mark is not mark and part.mark != mark):
                part.show_mark(mark)
                if kind is not Axis and self.altered and part.scene() is None:
                    self._adopted(part)  # what a script has removed is no longer what it shows
            self.parts.append((start, stop, part))
        for part in (*unused[Curve], *unused[Scatter], *unused[HeatMap]):
            self._retire(part)

    def leave(self) -> None:
        """Leave the scene. A box that no script has touched is kept for the next plot, of whatever demo."""
        self.scripted |= self.altered or self._settings() != self._as_made
        self.zoomed = self._view = None
        self.marks = ()
        with self._arranging():
            if scene := self.scene():
                scene.removeItem(self)
        self.forgetViewWidget()
        for axis in self._axes.values():
            axis.forgetViewWidget()
        if not self.scripted and len(_spares) < _MOST_SPARES:
            _spares.append(self)
        elif not self.scripted:
            self.deleteLater()

    def _free_part(self, kind: type[Part]) -> Part:
        return self._idle[kind].pop() if self._idle[kind] and not (self.scripted or self.altered) else kind(self)

    def _adopted(self, part: Part) -> Part:
        part.setParentItem(self.childGroup)
        self.addedItems.append(part)
        return part

    def _retire(self, part: Part) -> None:
        if part.scene() is self.scene():
            self.removeItem(part)
            if not (self.scripted or self.altered):
                self._idle[type(part)].append(part)

    @contextmanager
    def _arranging(self) -> Iterator[None]:
        self.arranging = True
        try:
            yield
        finally:
            self.arranging = False


def free_box(name: str) -> PlotBox:
    box = _spares.pop() if _spares else PlotBox()
    box.setObjectName(name)
    return box


def _stretches(marks: Sequence[Mark], area: Rect) -> Iterator[tuple[type[Part], int, int]]:
    """The kind of each item, and the start and stop of its marks."""
    inside = False
    for index, mark in enumerate(marks):
        if type(mark) is Clip:
            inside = mark.rect == area
        elif type(mark) is AxisStart:
            yield Axis, index, index + 1 + mark.length
        elif inside and type(mark) is Stroke and mark.data is not None:
            yield Curve, index, index + 1
        elif inside and type(mark) is Markers and mark.data is not None:
            yield Scatter, index, index + 1
        elif inside and type(mark) is Image:
            yield HeatMap, index, index + 1
