"""Fingers and pens, in every window.

Qt or the system makes mouse events of them. Where a drag should scroll, or a long press show a tip, the press is kept
back here until it is clear what it means. Two fingers become the gesture events that a trackpad sends.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QContextMenuEvent,
    QEventPoint,
    QGuiApplication,
    QHelpEvent,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QTouchEvent,
    QWindow,
)
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QLineEdit,
    QScrollBar,
    QScroller,
    QScrollerProperties,
    QWidget,
)
from shiboken6 import isValid

ANY_DRAG_SCROLLS = "any drag scrolls"
"""A property for a list that a mouse may drag too. Many a smart board calls itself a mouse."""

_Device, _Gesture, _Input = QInputDevice.DeviceType, Qt.NativeGestureType, QScroller.Input
_STILL = QPointF()
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


def is_by_hand(event: QMouseEvent) -> bool:
    """Whether a finger or a pen made this event. They wobble, and have no right button to rely on."""
    return event.deviceType() in (_Device.TouchScreen, _Device.Stylus, _Device.Airbrush)


def _lineage(widget: QWidget | None) -> list[QWidget]:
    """A widget and its parents, up to its window."""
    if widget is None:
        return []
    return [widget] if widget.isWindow() else [widget, *_lineage(widget.parentWidget())]


def _widget_at(window: QWindow, place: QPointF) -> QWidget | None:
    top = next((one for one in QApplication.topLevelWidgets() if one.windowHandle() is window), None)
    return top and top.childAt(place.toPoint())


def _can_scroll(area: QAbstractScrollArea, across: bool) -> bool:
    bar = area.horizontalScrollBar() if across else area.verticalScrollBar()
    return bar.maximum() > bar.minimum()


def _scrolling_area(widget: QWidget) -> QAbstractScrollArea | None:
    areas = (one for one in _lineage(widget) if isinstance(one, QAbstractScrollArea))
    return next((area for area in areas if _can_scroll(area, True) or _can_scroll(area, False)), None)


def _scroller(area: QAbstractScrollArea) -> QScroller:
    scroller, metric = QScroller.scroller(area.viewport()), QScrollerProperties.ScrollMetric
    properties = scroller.scrollerProperties()
    properties.setScrollMetric(metric.DragStartDistance, 0.0)
    for overshoot in (metric.HorizontalOvershootPolicy, metric.VerticalOvershootPolicy):
        properties.setScrollMetric(overshoot, QScrollerProperties.OvershootPolicy.OvershootAlwaysOff)
    scroller.setScrollerProperties(properties)
    return scroller


def _scroll(area: QAbstractScrollArea, what: QScroller.Input, way: QPointF, time: int) -> None:
    """The scroller is told that the press was in a corner, since it refuses one on a slider. Some bars count lines."""
    viewport = area.viewport()
    x = way.x() * area.horizontalScrollBar().pageStep() / max(viewport.width(), 1)
    y = way.y() * area.verticalScrollBar().pageStep() / max(viewport.height(), 1)
    _scroller(area).handleInput(what, QPointF(x, y), time)


@dataclass
class _KeptPress:
    window: QWindow
    widget: QWidget
    area: QAbstractScrollArea | None
    event: QMouseEvent
    scrolls: bool = False
    spent: bool = False
    """Whether it has shown a tip or stopped a list that was gliding. It is then no tap."""


@dataclass
class _Pinch:
    widget: QWidget
    centre: QPointF
    span: float

    def send(self, cause: QTouchEvent, kind: Qt.NativeGestureType, value: float = 0.0, way: QPointF = _STILL) -> None:
        place, in_window = self.widget.mapFromGlobal(self.centre), self.widget.window().mapFromGlobal(self.centre)
        gesture = QNativeGestureEvent(kind, cause.pointingDevice(), 2, place, in_window, self.centre, value, way)
        QApplication.sendEvent(self.widget, gesture)


class Touch(QObject):
    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self._kept: _KeptPress | None = None
        self._pinch: _Pinch | None = None
        self._passing = False
        self._long_press = QTimer(self, singleShot=True)
        self._long_press.timeout.connect(self._hold)
        if isinstance(app := QApplication.instance(), QGuiApplication):
            app.focusWindowChanged.connect(self.watch)

    def watch(self, window: QWindow | None) -> None:
        """Each window is watched from when it first has the focus."""
        if window:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and isinstance(watched, QWindow) and not self._passing:
            return self._press(watched, event) if event.type() in _PRESSES else self._follow(event)
        if isinstance(event, QTouchEvent) and isinstance(watched, QWindow):
            self._two_fingers(watched, event)
        return False

    # One finger, or a pen

    def _press(self, window: QWindow, event: QMouseEvent) -> bool:
        """Whether the press is kept back."""
        self._kept = None
        widget = _widget_at(window, event.position())
        if event.button() != Qt.MouseButton.LeftButton or not widget or isinstance(widget, QScrollBar):
            return False
        if (popup := QApplication.activePopupWidget()) and popup is not widget.window():
            return False
        area = _scrolling_area(widget)
        has_more = isinstance(widget, QLineEdit) or any(one.toolTip() for one in _lineage(widget))
        if not ((area or has_more) if is_by_hand(event) else (area and area.property(ANY_DRAG_SCROLLS))):
            return False
        self._kept = _KeptPress(window, widget, area, event.clone())
        if area and _scroller(area).state() == QScroller.State.Scrolling:
            _scroller(area).stop()
            self._kept.spent = True
        self._long_press.start(QGuiApplication.styleHints().mousePressAndHoldInterval())
        return True

    def _follow(self, event: QMouseEvent) -> bool:
        """Whether a move or a release is used up here."""
        kept, released = self._kept, event.type() == QEvent.Type.MouseButtonRelease
        if not kept or not isValid(kept.widget):
            return False
        if released:
            self._kept = None
        way = event.globalPosition() - kept.event.globalPosition()
        if kept.scrolls and kept.area:
            _scroll(kept.area, _Input.InputRelease if released else _Input.InputMove, way, event.timestamp())
            return True
        if released and kept.spent:
            return True
        if not released and math.hypot(way.x(), way.y()) <= QApplication.startDragDistance():
            return True
        if not released and kept.area and _can_scroll(kept.area, across=abs(way.x()) > abs(way.y())):
            kept.scrolls = True
            _scroll(kept.area, _Input.InputPress, _STILL, kept.event.timestamp())
            return self._follow(event)
        self._pass_on(kept)
        return False

    def _pass_on(self, kept: _KeptPress) -> None:
        self._kept, self._passing = None, True
        QApplication.sendEvent(kept.window, kept.event)
        self._passing = False

    def _hold(self) -> None:
        """A long press opens a field's menu, or shows a tip, or else takes hold as a mouse does."""
        kept = self._kept
        if not kept or kept.scrolls or not isValid(kept.widget):
            return
        on_screen = kept.event.globalPosition().toPoint()
        place = kept.widget.mapFromGlobal(on_screen)
        if isinstance(kept.widget, QLineEdit):
            self._kept = None
            QApplication.sendEvent(kept.widget, QContextMenuEvent(QContextMenuEvent.Reason.Other, place, on_screen))
            return
        tip = QHelpEvent(QEvent.Type.ToolTip, place, on_screen)
        if QApplication.sendEvent(kept.widget, tip) and tip.isAccepted():
            kept.spent = True
        else:
            self._pass_on(kept)

    # Two fingers

    def _two_fingers(self, window: QWindow, event: QTouchEvent) -> None:
        fingers = [point for point in event.points() if point.state() != QEventPoint.State.Released]
        if event.deviceType() != _Device.TouchScreen or len(fingers) != 2:
            self._pinch = None
            return
        first, second = (finger.globalPosition() for finger in fingers)
        centre, span = (first + second) / 2, max(QLineF(first, second).length(), 1.0)
        if (before := self._pinch) and isValid(before.widget):
            self._pinch = _Pinch(before.widget, centre, span)
            before.send(event, _Gesture.PanNativeGesture, way=centre - before.centre)
            self._pinch.send(event, _Gesture.ZoomNativeGesture, value=span / before.span - 1)
        elif widget := _widget_at(window, window.mapFromGlobal(centre)):
            self._pinch = _Pinch(widget, centre, span)
            self._pinch.send(event, _Gesture.BeginNativeGesture)


@cache
def touch() -> Touch:
    return Touch()
