"""The widget that shows a stage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from pyqtgraph import ViewBox
from PySide6.QtCore import QEvent, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView, QWidget

from nndgui.model.numbers import num, parse_number, typed
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.grips import BACKGROUND, Grip

from .fields import Field
from .gestures import Gestures, Held
from .host import Host
from .layers import CachedLayer
from .theme import theme
from .typeset import measure

E = TypeVar("E")
REST_MS = 250
"""A picture that has not changed for so long is at rest."""


class PictureScene(QGraphicsScene):
    """The picture is the scene's background. Its items are a ViewBox per plot, through which scripts reach the axes."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.layers: dict[str, CachedLayer] = {}
        self.exposed: QRegion | None = None
        self.failed: Any = None

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        bare = QRegion(QRectF(rect).toAlignedRect()) if self.exposed is None else self.exposed
        parts = ((layer, bare.intersected(QRect(*map(int, layer.cell)))) for layer in self.layers.values())
        touched = [(layer, part.boundingRect()) for layer, part in parts if not part.isEmpty()]
        for layer, _ in touched:
            bare = bare.subtracted(QRegion(*map(int, layer.cell)))
        if not bare.isEmpty():
            painter.setClipRegion(bare)
            painter.fillRect(bare.boundingRect(), theme().color("window"))
            painter.setClipping(False)
        try:
            for layer, exposed in touched:
                layer.paint(painter, theme().dark, exposed)
        except Exception as error:
            self.layers = {}
            self.failed(error)


def _guarded(handler: Callable[[StageView, E], None]) -> Callable[[StageView, E], None]:
    """An exception that leaves an event handler can crash PySide, so it becomes the demo's fault page instead."""

    @wraps(handler)
    def guarded(view: StageView, event: E) -> None:
        try:
            with np.errstate(all="ignore"):
                handler(view, event)
        except Exception as error:
            view.failed.emit(error)

    return guarded


class StageView(QGraphicsView):
    failed = Signal(Exception)

    def __init__(self, host: Host, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.host = host
        self.zoom = 1.0
        """Multiplies the theme's scale factor."""
        self.paint_seconds = 0.0
        """How long the last repaint took."""
        self.boxes: dict[str, Any] = {}
        self._placed: dict[str, Any] = {}
        self._scene = PictureScene(self)
        self._scene.failed = self.failed.emit
        self._editor: Field | None = None
        self._size = 0, 0, 0.0
        self._resting = QTimer(self, singleShot=True, interval=REST_MS)
        self._resting.timeout.connect(self.rest)
        self.setScene(self._scene)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setMinimumSize(320, 240)
        self.setAcceptDrops(False)
        self.setAccessibleName("Picture")
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.clear()

    @property
    def layers(self) -> dict[str, CachedLayer]:
        """What is on screen, by panel."""
        return self._scene.layers

    def clear(self) -> None:
        """Forget the last demo, or the last theme."""
        self.stage = Stage(measure)
        self.gestures = Gestures(self.stage, self.host, self._type_in)
        self._scene.layers = {}
        self._resting.stop()
        self._close_editor()
        self.viewport().update()

    def show_moment(self, at: Moment[Any]) -> None:
        viewport, scene = self.viewport(), self._scene
        size = viewport.width(), viewport.height(), self.zoom * theme().zoom
        self.stage.at_rest |= size != self._size
        layers, self._size = self.stage.compose(at, *size), size
        if [(n, layer.cell) for n, layer in layers.items()] != [(n, layer.cell) for n, layer in scene.layers.items()]:
            scene.layers = {name: CachedLayer(layer) for name, layer in layers.items()}
            viewport.update()
        else:
            for cached, layer in zip(scene.layers.values(), layers.values(), strict=True):
                viewport.update(cached.replace(layer.marks))
        self._place_boxes()
        if not self.stage.at_rest and any(panel.labels for panel in self.stage.shown):
            self._resting.start()
        self.stage.at_rest = False

    def rest(self) -> None:
        """Draw the picture once more, with its labels at their best places."""
        if self.gestures.press:
            self._resting.start()
            return
        self._resting.stop()
        self.stage.at_rest = True
        self.host.redraw()

    def _place_boxes(self) -> None:
        plots = {panel.name: panel for panel in self.stage.shown if isinstance(panel, Plot)}
        for name in self.boxes.keys() - plots.keys():
            self._scene.removeItem(box := self.boxes.pop(name))
            box.deleteLater()
            del self._placed[name]
        for name, plot in plots.items():
            if self._placed.get(name) == (plot.area, plot.view):
                continue
            if name not in self.boxes:
                self.boxes[name] = box = ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0.0)
                box.unregister()  # pyqtgraph's list of all boxes is for linking, and warns about them at exit
                box.setObjectName(name)
                box.setFlag(box.GraphicsItemFlag.ItemHasNoContents)
                box.sigRangeChanged.connect(self._zoomed_by_script)
                self._scene.addItem(box)
            box, (left, right, bottom, top), (x, y, w, h) = self.boxes[name], plot.view, plot.area
            box.blockSignals(True)
            box.setGeometry(QRectF(x, y, w, h))
            box.invertY(bottom > top)
            box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
            box.blockSignals(False)
            self._placed[name] = (plot.area, plot.view)

    def _zoomed_by_script(self, box: Any, ranges: Any) -> None:
        if isinstance(plot := self.stage.panels.get(box.objectName()), Plot):
            self.host.edit(plot.zoom_to((*ranges[0], *ranges[1])))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._scene.exposed, started = event.region(), perf_counter()
        super().paintEvent(event)
        self._scene.exposed, self.paint_seconds = None, perf_counter() - started

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scene.setSceneRect(self.viewport().rect())
        self._close_editor()
        self.host.redraw()

    # Mouse

    @_guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        self.gestures.down(event.position().x(), event.position().y(), event.button())

    @_guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        if self.gestures.press:
            self.gestures.move(x, y, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif (cursor := _cursor(self.gestures.hover((x, y)))) != self.viewport().cursor().shape():
            self.viewport().setCursor(cursor)

    @_guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self.gestures.up(event.position().x(), event.position().y())

    @_guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gestures.double(event.position().x(), event.position().y())
        else:
            self.mousePressEvent(event)

    @_guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        self.gestures.wheel(event.position().x(), event.position().y(), event.angleDelta().y() / 120)

    @_guarded
    def leaveEvent(self, event: QEvent) -> None:
        if not self.gestures.press:
            self.gestures.hover(None)

    # Keyboard

    @_guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        used = self.gestures.escape() if event.key() == Qt.Key.Key_Escape else self.gestures.key(event.key(), shift)
        event.setAccepted(used)
        if used:
            self._announce()

    def focusNextPrevChild(self, next: bool) -> bool:
        if self.hasFocus() and self.gestures.tab(next):
            self._announce()
            return True
        return super().focusNextPrevChild(next)

    @_guarded
    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.stage.hand.selected and not self._editor and not self.gestures.press:
            self.gestures.escape()

    def _announce(self) -> None:
        """Tell screen readers which grip is selected and where it is."""
        said = ""
        if held := self.gestures.selected:
            grip, index = held
            numbers = [grip.values[index]] if grip.number else grip.anchors[index] if grip.move else []
            said = ", ".join([grip.title(index), *map(num, numbers)])
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, said))
        self.setAccessibleDescription(said)

    # Typing in place

    def _type_in(self, grip: Grip, index: int) -> None:
        def accept(text: str) -> str:
            assert grip.number
            return self.host.edit(partial(grip.number, index, parse_number(text)), quiet=True)

        self._close_editor()
        self._editor = editor = Field(grip.title(index), accept, self.viewport())
        editor.setFont(theme().font(self.stage.scale / theme().zoom))
        editor.show_text("" if grip.values[index] is None else typed(grip.values[index]))
        left, top, right, bottom = grip.px[index].tolist()
        width, height = max(right - left, 70 * self.stage.scale), editor.sizeHint().height()
        x = min(max((left + right - width) / 2, 0), self.viewport().width() - width)
        editor.setGeometry(round(x), round((top + bottom - height) / 2), round(width), height)
        editor.refused.connect(editor.explain)
        editor.done.connect(self._close_editor)
        editor.show()
        editor.selectAll()
        editor.setFocus()

    def _close_editor(self) -> None:
        editor, self._editor = self._editor, None
        if editor:
            editor.setModified(False)
            if editor.hasFocus():
                self.setFocus()
            editor.hide()
            editor.deleteLater()


def _cursor(held: Held | None) -> Qt.CursorShape:
    shape, grip = Qt.CursorShape, held[0] if held else None
    if not grip or (grip.pans and not grip.click):
        return shape.ArrowCursor
    if grip.rank == BACKGROUND or grip.stroke:
        return shape.CrossCursor
    if grip.draggable:
        return (
            shape.SizeHorCursor
            if grip.rate or grip.axis == "x"
            else shape.SizeVerCursor
            if grip.axis
            else shape.OpenHandCursor
        )
    return shape.IBeamCursor if grip.number else shape.PointingHandCursor if grip.click else shape.ArrowCursor
