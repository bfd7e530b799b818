"""The pyqtgraph items of a plot. Each shows one of its panel's marks, or those of an axis."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject

from nndgui.engine.arrays import Array
from nndgui.kit.theme import theme
from nndgui.picture.marks import AxisStart, Image, Mark, Markers, Rect, Stroke

from .painting import Painting, color_table
from .strokes import segments_and_pen

if TYPE_CHECKING:
    from .plot_box import PlotBox

    _Item = QGraphicsObject
else:
    _Item = object

_VISIBILITY = QGraphicsItem.GraphicsItemChange.ItemVisibleHasChanged
_CHANGES_OF_LOOK = {
    QGraphicsItem.GraphicsItemChange.ItemSceneHasChanged,
    QGraphicsItem.GraphicsItemChange.ItemOpacityHasChanged,
}


class Part(_Item):
    """What all items of a plot share. Their layer has them draw, which costs less than a call from Qt for each."""

    def __init__(self, box: PlotBox, **options: Any) -> None:
        self.box = box
        self.mark: Any = None
        super().__init__(**options)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)

    def show_mark(self, mark: Any) -> None:
        raise NotImplementedError

    def draw(self, painting: Painting, marks: list[Mark]) -> None:
        """Paint these of its marks. The painter measures in the stage's pixels, and is clipped as they are."""
        painting.paint_marks(marks)

    def draw_as_altered(self, painting: Painting, marks: list[Mark]) -> None:
        """The same, where a script may have hidden, removed or faded the item."""
        if self.scene() and self.isVisible():
            painting.painter.save()
            painting.painter.setOpacity(self.effectiveOpacity())
            self.draw(painting, marks)
            painting.painter.restore()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        """An exporter that visits every item has had this one from its layer."""

    def update(self, *region: Any) -> None:
        self.box.item_changed()

    def itemChange(self, change: QGraphicsItem.GraphicsItemChange, value: Any) -> Any:
        # Qt also reports every new item as shown, a turn later.
        if change in _CHANGES_OF_LOOK or (change is _VISIBILITY and (self.box.altered or not value)):
            self.box.item_changed()
        return value


class Axis(Part, pg.AxisItem):  # type: ignore[misc]
    """The grid lines, numbers and title of an axis. They are typeset and placed by the picture, as in an export."""

    mark: AxisStart | None

    def __init__(self, box: PlotBox, side: str) -> None:
        self._bounds = QRectF()
        super().__init__(box, orientation=side)
        self.setParentItem(box)
        self.linkToView(box)

    def place(self, area: Rect, cell: Rect) -> None:
        """Fill the margin between the drawing area and the edge of the cell."""
        if self.orientation == "bottom":
            margin = QRectF(0, area.h, area.w, max(cell.bottom - area.bottom, 0))
            self.setHeight(margin.height())
        else:
            margin = QRectF(cell.x - area.x, 0, max(area.x - cell.x, 0), area.h)
            self.setWidth(margin.width())
        self.setGeometry(margin)
        self._bounds = QRectF(*cell).translated(-area.x - margin.x(), -area.y - margin.y())

    def show_mark(self, mark: AxisStart) -> None:
        self.mark = mark
        self.setLabel(mark.label)
        self.setLogMode(mark.log)
        self.setTicks([list(mark.ticks)])

    def boundingRect(self) -> QRectF:
        return self._bounds

    # The title is one of the marks. Setting pyqtgraph's own as HTML would take most of the time of making an axis.

    def setLabel(self, text: str | None = None, *units: Any, **style: Any) -> None:
        self.labelText = text or ""

    def showLabel(self, show: bool = True) -> None:
        self.label.hide()

    def labelString(self) -> str:
        return ""

    def updateAutoSIPrefix(self) -> None:
        """The picture takes out a common power of ten itself."""


class DataPart(Part):
    """An item that shows one mark, in data coordinates."""

    def informViewBoundsChanged(self) -> None:
        """The picture sets the range, so the box need not hear of new data."""


class _Points(DataPart):
    """Its bounds are the whole view. Finding the true ones would cost seven times as much as taking the data."""

    def boundingRect(self) -> QRectF:
        return self.box.area_in_data

    def prepareGeometryChange(self) -> None:
        """New data leave those bounds as they are."""

    def dataBounds(self, ax: int, frac: float = 1.0, orthoRange: Any = None) -> tuple[float | None, float | None]:
        values = self.getData()[ax]  # type: ignore[attr-defined]
        values = values[np.isfinite(values)]
        return (float(values.min()), float(values.max())) if len(values) else (None, None)


class Curve(_Points, pg.PlotCurveItem):  # type: ignore[misc]
    setData: Any
    xData: Array | None
    yData: Array | None

    def __init__(self, box: PlotBox) -> None:
        self._segments = np.empty((0, 4))
        self._pen: QPen | None = None
        super().__init__(box, pen=None, antialias=True, skipFiniteCheck=True)
        self.setSegmentedLineMode("on")

    def show_mark(self, mark: Stroke) -> None:
        self.mark = mark
        x, y = _columns(mark)
        self.setData(x=x, y=y, connect="pairs" if mark.pairs else "finite")

    def updateData(self, *data: Any, **options: Any) -> None:
        super().updateData(*data, **options)
        if not (stroke := self.mark):
            return
        if not self.box.arranging:  # the data are a script's, so the mark does not have their pixels
            xy = self.box.to_pixels(*self.getData()).tobytes()
            stroke = stroke._replace(xy=xy, pairs=str(self.opts["connect"]) == "pairs")
        self._segments, pen = segments_and_pen(stroke, self.box.area, theme().dark)
        if pen is not self._pen and "pen" not in options:
            self._pen = pen
            self.setPen(pen)

    def draw(self, painting: Painting, marks: list[Mark]) -> None:
        """While it paints, pyqtgraph is given the segments in view: it would lose dashes and stall on far points."""
        if self.xData is None:
            return
        whole = self.xData, self.yData, self.opts["connect"]
        self.xData, self.yData = self._segments.reshape(-1, 2).T
        self.opts["connect"] = "pairs"
        try:
            pg.PlotCurveItem.paint(self, painting.painter, None, None)
        finally:
            self.xData, self.yData, self.opts["connect"] = whole


class Scatter(_Points, pg.ScatterPlotItem):  # type: ignore[misc]
    """It stamps the markers that legends and exports have, which pyqtgraph's one pen and brush cannot make."""

    setData: Any

    def __init__(self, box: PlotBox) -> None:
        self._spots_are_due = False
        super().__init__(box)

    def show_mark(self, mark: Markers) -> None:
        self.mark, self._spots_are_due = mark, True

    @property
    def data(self) -> Any:
        """pyqtgraph's table of spots. Filling it takes longer than painting them, so that waits until it is read."""
        if self._spots_are_due:
            self._spots_are_due = False
            self.setData(*_columns(self.mark))
        return self._spots

    @data.setter
    def data(self, spots: Any) -> None:
        self._spots, self._spots_are_due = spots, False

    def getData(self) -> tuple[Array, Array]:
        return _columns(self.mark) if self._spots_are_due else super().getData()

    def updateSpots(self, dataSet: Any = None) -> None:
        """All spots look alike, so none needs a symbol of its own."""

    def draw(self, painting: Painting, marks: list[Mark]) -> None:
        markers = self.mark
        if not self._spots_are_due:  # a script may have changed them
            markers = markers._replace(xy=self.box.to_pixels(*self.getData()).tobytes())
        painting.markers(markers)


class HeatMap(DataPart, pg.ImageItem):  # type: ignore[misc]
    def __init__(self, box: PlotBox) -> None:
        super().__init__(box, axisOrder="row-major")

    def show_mark(self, mark: Image) -> None:
        self.mark = mark
        cells = np.frombuffer(mark.cells, np.uint8).reshape(-1, mark.columns)
        self.setImage(cells, autoLevels=False, lut=_lookup_table(mark.colors, theme().dark, mark.alpha))
        self.setRect(self.box.to_data(mark.rect))

    def render(self) -> None:
        super().render()
        form = QImage.Format.Format_ARGB32_Premultiplied  # Qt scales no other as fast
        self.qimage: QImage | None = self.qimage and self.qimage.convertToFormat(form)

    def draw(self, painting: Painting, marks: list[Mark]) -> None:
        painter = painting.painter
        painter.save()
        painter.setWorldTransform(self.sceneTransform(), True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.mark.smooth)
        pg.ImageItem.paint(self, painter)
        painter.restore()


def _columns(mark: Stroke | Markers) -> tuple[Array, Array]:
    xy = np.frombuffer(mark.data or b"")
    return xy[::2], xy[1::2]


@lru_cache(64)
def _lookup_table(colors: str | tuple[str, ...], dark: bool, alpha: float) -> Array:
    """Red, green, blue and opacity for each byte of an image."""
    return (color_table(colors, dark) * (1, 1, 1, alpha)).round().astype(np.uint8)
