"""What a presenter draws over the picture: pen strokes, and a highlight around the pointer."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nndgui.kit.painting import Painting
from nndgui.kit.strokes import pen
from nndgui.kit.theme import theme
from nndgui.picture.marks import Mark, Markers, Rect, Stroke


class Overlay(QWidget):
    """It takes the mouse only while the pen is in hand."""

    def __init__(self, picture: QWidget) -> None:
        super().__init__(picture)
        self.strokes: list[list[tuple[float, float]]] = []
        """As shares of the width and height."""
        self.highlight = False
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.take_pen(False)
        self.resize(picture.size())
        picture.installEventFilter(self)

    @property
    def pen_in_hand(self) -> bool:
        return not self.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def take_pen(self, taken: bool) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not taken)

    def erase(self) -> None:
        self.strokes = []
        self.update()

    def _point_at(self, where: QPointF | None) -> None:
        reach = theme().px(34)
        for place in (self._pointer, where) if self.highlight else ():
            if place is not None:
                self.update(QRect(round(place.x()) - reach, round(place.y()) - reach, 2 * reach, 2 * reach))
        self._pointer = where

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._point_at(event.position())
        elif event.type() == QEvent.Type.Leave:
            self._point_at(None)
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.strokes.append([])
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.buttons() and self.strokes:
            self.strokes[-1].append((event.position().x() / self.width(), event.position().y() / self.height()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme()
        marks: list[Mark] = []
        for stroke in self.strokes:
            xy = np.reshape(stroke, (-1, 2)) * (self.width(), self.height())
            marks += [
                Stroke(xy.tobytes(), "bad", 1.0, look.px(3.5)),
                Markers(xy[:1].tobytes(), "circle", look.px(4), "bad"),
            ]
        with QPainter(self) as painter:
            Painting(painter, look.dark).paint(Rect(0, 0, self.width(), self.height()), marks)
            if self.highlight and self._pointer is not None:
                painter.setPen(pen("paint_orange", look.dark, 0.9, 2.0))
                painter.setBrush(look.color("paint_yellow", 0.35))
                painter.drawEllipse(self._pointer, look.px(30), look.px(30))
