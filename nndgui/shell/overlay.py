"""What lies over the picture while presenting: the pen, and a highlight around the pointer."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nndgui.kit.stage.strokes import pen
from nndgui.kit.stage.view import StageView
from nndgui.kit.theme import theme
from nndgui.model.changes import INK, MOST_STROKES
from nndgui.picture.ink import PEN_COLORS, ink_point


class Overlay(QWidget):
    """It takes the mouse only while the pen is in hand. A stroke is an edit, so it can be undone."""

    def __init__(self, view: StageView) -> None:
        super().__init__(view.viewport())
        self._view = view
        self.color = PEN_COLORS[0]
        self.highlight = False
        self._pointer: QPointF | None = None
        self._writing_on: str | None = None
        """The panel of the stroke that is being drawn."""
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.take_pen(False)
        self.resize(view.viewport().size())
        view.viewport().installEventFilter(self)

    @property
    def pen_in_hand(self) -> bool:
        return not self.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def take_pen(self, taken: bool) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not taken)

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

    def _write(self, x: float, y: float) -> None:
        """Go on to a pixel. In another panel, a new stroke begins."""
        panel = self._view.gestures.panel_at(x, y)
        goes_on = panel is not None and panel.name == self._writing_on
        self._writing_on = panel.name if panel else None
        if not panel:
            return
        strokes = list(INK.of(self._view.stage.display))
        earlier = strokes.pop()["points"] if goes_on and strokes else []
        stroke = {"panel": panel.name, "color": self.color, "points": [*earlier, ink_point(panel, x, y)]}
        self._view.host.edit({INK: [*strokes, stroke][-MOST_STROKES:]})

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._writing_on = None
        self._view.host.begin()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.buttons():
            self._write(event.position().x(), event.position().y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._view.host.commit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.highlight and self._pointer is not None:
            look = theme()
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(pen("paint_orange", look.dark, 0.9, 2.0))
                painter.setBrush(look.color("paint_yellow", 0.35))
                painter.drawEllipse(self._pointer, look.px(30), look.px(30))
