"""The widget that shows a stage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QWidget

from nndgui.kit.host import Host
from nndgui.kit.theme import theme
from nndgui.kit.touch import is_by_hand
from nndgui.kit.typeset import measure
from nndgui.kit.widgets.fields import Field
from nndgui.language import _
from nndgui.model.numbers import num, parse_number, typed
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.grips import BACKGROUND, Grip
from nndgui.picture.marks import Mark, Rect
from nndgui.picture.plot import View

from .gestures import Gestures, Held
from .plot_box import PlotBox, free_box
from .repainting import Backdrop, CachedLayer
from .trackpad import NOTCH, slide_of, zoom_of

E = TypeVar("E")
REST_MS = 250
"""A picture that has not changed for so long is at rest."""
_LOWEST = -1e4
"""The z value of the backdrop. What a script adds starts at 0."""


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


class StageView(pg.GraphicsView):  # type: ignore[misc]
    failed = Signal(Exception)
    painted = Signal()

    def __init__(self, host: Host, parent: QWidget | None = None) -> None:
        super().__init__(parent, useOpenGL=False, background=None)
        self.host = host
        self.zoom = 1.0
        """Multiplies the theme's scale factor."""
        self.paint_seconds = 0.0
        """How long the last repaint took."""
        self.boxes: dict[str, PlotBox] = {}
        """The box of each plot on screen, and of any other that a script may hold."""
        self._backdrop = Backdrop(self.failed.emit)
        self._backdrop.setZValue(_LOWEST)
        self.scene().addItem(self._backdrop)
        self._editor: Field | None = None
        self._size = 0, 0, 0.0
        self._resting = QTimer(self, singleShot=True, interval=REST_MS)
        self._resting.timeout.connect(self.rest)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setMinimumSize(320, 240)
        self.setAcceptDrops(False)
        self.setAccessibleName(_("Picture"))
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.clear()

    @property
    def layers(self) -> dict[str, CachedLayer]:
        """What is on screen, by panel."""
        return self._backdrop.layers

    @property
    def plots(self) -> dict[str, PlotBox]:
        """The box of each plot on screen, for a script to keep."""
        shown = {name: layer.box for name, layer in self.layers.items() if layer.box}
        for box in shown.values():
            box.scripted = True
        return shown

    def clear(self) -> None:
        """Forget the last demo, or the last theme."""
        self.stage = Stage(measure)
        self.gestures = Gestures(self.stage, self.host, self._type_in)
        self._lay_out({})
        self._resting.stop()
        self._close_editor()
        self.viewport().update()

    def show_moment(self, at: Moment[Any]) -> None:
        viewport = self.viewport()
        size = viewport.width(), viewport.height(), self.zoom * theme().zoom
        self.stage.at_rest |= size != self._size
        layers, self._size = self.stage.compose(at, *size), size
        cells = {name: layer.cell for name, layer in layers.items()}
        if list(cells.items()) != [(name, layer.cell) for name, layer in self.layers.items()]:
            self._lay_out(cells)
            viewport.update()
        for name, layer in layers.items():
            viewport.update(self._show_marks(name, layer.marks))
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

    def _lay_out(self, cells: dict[str, Rect]) -> None:
        """Make an empty layer for each cell. A plot that stays keeps its box."""
        old = self.layers
        self._backdrop.lay_out(cells)
        for name, layer in old.items():
            if layer.box and name in cells:
                self.layers[name].box = layer.box
            elif layer.box:
                self._detach(name, layer)

    def _detach(self, name: str, layer: CachedLayer) -> None:
        box, layer.box = self.boxes[name], None
        box.leave()
        if not box.scripted:
            del self.boxes[name]

    def _show_marks(self, name: str, marks: list[Mark]) -> QRegion:
        """Returns the part of the panel that looks different."""
        layer, panel = self.layers[name], self.stage.panels.get(name)
        changed = layer.replace(marks)
        if not isinstance(panel, Plot):
            if layer.box:
                self._detach(name, layer)
            return changed
        if not layer.box:
            if name not in self.boxes:
                self.boxes[name] = free_box(name)
            layer.box = self.boxes[name]
            layer.box.enter(self.scene(), self._zoomed_by_script)
        layer.box.show_plot(panel, layer.marks)
        return changed

    def _zoomed_by_script(self, name: str, view: View) -> None:
        if isinstance(plot := self.stage.panels.get(name), Plot):
            self.host.edit(plot.zoom_to(view))
            self.host.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._backdrop.exposed, started = event.region(), perf_counter()
        with np.errstate(all="ignore"):
            super().paintEvent(event)
        self._backdrop.exposed, self.paint_seconds = None, perf_counter() - started
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event is None:  # pyqtgraph's constructor calls it so
            return
        self.scene().setSceneRect(self.viewport().rect())
        self._backdrop.cover(self.viewport().rect())
        self._close_editor()
        self.host.redraw()

    # Mouse, finger, pen and trackpad

    @_guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        self.gestures.down(event.position().x(), event.position().y(), event.button(), is_by_hand(event))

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
            self.gestures.double(event.position().x(), event.position().y(), is_by_hand(event))
        else:
            self.mousePressEvent(event)

    @_guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        x, y = event.position().x(), event.position().y()
        if (slide := slide_of(event)) is None:
            self.gestures.wheel(x, y, event.angleDelta().y() / NOTCH)
        elif slide.isNull():
            return
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.gestures.glide(x, y, factor=zoom_of(slide))
        else:
            self.gestures.glide(x, y, slide.x(), slide.y())

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return super().event(event)
        self._two_fingers(event)
        event.accept()
        return True

    @_guarded
    def _two_fingers(self, event: QNativeGestureEvent) -> None:
        kind, place = event.gestureType(), self.viewport().mapFromGlobal(event.globalPosition())
        if kind == Qt.NativeGestureType.BeginNativeGesture:
            self.gestures.two_fingers_down()
        elif kind == Qt.NativeGestureType.ZoomNativeGesture:
            self.gestures.glide(place.x(), place.y(), factor=1 + event.value())
        elif kind == Qt.NativeGestureType.PanNativeGesture:
            self.gestures.glide(place.x(), place.y(), event.delta().x(), event.delta().y())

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
