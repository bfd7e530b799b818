"""Flat, rounded forms of Qt's basic widgets. They paint themselves: a style sheet doubles a page's set-up time."""

from __future__ import annotations

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QScrollBar,
    QSizePolicy,
    QStyle,
    QStyleOptionSlider,
    QToolButton,
    QWidget,
)

from .icons import icon
from .strokes import pen
from .theme import theme

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def paint_frame(painter: QPainter, widget: QWidget, fill: str, outline: str) -> None:
    look = theme()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(outline, look.dark, 1.0, 1.0) if outline else Qt.PenStyle.NoPen)
    painter.setBrush(look.color(fill) if fill and widget.isEnabled() else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), look.px(5), look.px(5))


def _outline(widget: QWidget) -> str:
    return "accent" if widget.isEnabled() and (widget.hasFocus() or widget.underMouse()) else "edge"


def _paint_button(button: QAbstractButton) -> None:
    look, down, rect = theme(), button.isChecked(), button.rect()
    bare = bool(button.property("flat"))
    with QPainter(button) as painter:
        if down:
            paint_frame(painter, button, "accent", "ink" if button.hasFocus() else "accent")
        elif not bare or _outline(button) == "accent":
            paint_frame(painter, button, "grid" if button.isDown() or bare else "field", _outline(button))
        if not button.icon().isNull():
            side = button.iconSize().width()
            left = look.px(4) if button.text() else (rect.width() - side) // 2
            mode = QIcon.Mode.Normal if button.isEnabled() else QIcon.Mode.Disabled
            state = QIcon.State.On if down else QIcon.State.Off
            place = QRect(left, (rect.height() - side) // 2, side, side)
            button.icon().paint(painter, place, Qt.AlignmentFlag.AlignCenter, mode, state)
            rect.setLeft(left + side + look.px(4))
        painter.setPen(look.color("faint" if not button.isEnabled() else "paper" if down else "ink"))
        align = Qt.AlignmentFlag.AlignCenter if button.icon().isNull() else _LEFT
        painter.drawText(rect, align | Qt.TextFlag.TextHideMnemonic, button.text())


def _button_size(button: QAbstractButton) -> QSize:
    metrics, look = button.fontMetrics(), theme()
    width = metrics.horizontalAdvance(button.text()) + look.px(16) if button.text() else 0
    side = 0 if button.icon().isNull() else button.iconSize().width() + look.px(8)
    return QSize(max(width + side, look.px(26)), max(metrics.height() + look.px(9), side))


class Button(QPushButton):
    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return _button_size(self)

    def minimumSizeHint(self) -> QSize:
        return _button_size(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint_button(self)


class Tool(QToolButton):
    def sizeHint(self) -> QSize:
        return _button_size(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint_button(self)


class Check(QCheckBox):
    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + theme().px(30), metrics.height() + theme().px(7))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(40), self.sizeHint().height())

    def hitButton(self, pos: QPoint) -> bool:
        return self.rect().contains(pos)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, side = theme(), theme().px(16)
        square, on = QRect(1, (self.height() - side) // 2, side, side), self.isChecked()
        color = "faint" if not self.isEnabled() else "ink" if self.hasFocus() else "accent" if on else "muted"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(color, look.dark, 1.0, 2.0 if self.hasFocus() else 1.0))
            painter.setBrush(look.color("field" if not on else "accent" if self.isEnabled() else "faint"))
            painter.drawRoundedRect(QRectF(square).adjusted(0.5, 0.5, -0.5, -0.5), side / 5, side / 5)
            if on:
                icon("done", look.dark, "paper").paint(painter, square.adjusted(2, 2, -2, -2))
            painter.setPen(look.color("ink" if self.isEnabled() else "faint"))
            room = self.rect().adjusted(side + look.px(7), 0, 0, 0)
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, _LEFT, text)


class Entry(QLineEdit):
    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.wrong = False
        self.setAccessibleName(name)
        self.setFrame(False)
        self.setTextMargins(3, 2, 3, 2)
        self.setAcceptDrops(False)
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
        self.setPalette(palette)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_frame(painter, self, "field", "bad" if self.wrong else "accent" if self.hasFocus() else "edge")
        super().paintEvent(event)


class Menu(QComboBox):
    """A drop-down list that is as narrow as its place, and that the wheel does not turn."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(24)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(60), self.fontMetrics().height() + theme().px(9))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, picture = theme(), self.itemIcon(self.currentIndex())
        side, room = look.px(14), self.rect().adjusted(look.px(7), 0, -look.px(20), 0)
        with QPainter(self) as painter:
            paint_frame(painter, self, "field", _outline(self))
            icon("down", look.dark, "muted").paint(painter, room.right() + 2, 0, side, self.height())
            if not picture.isNull():
                picture.paint(painter, room.left(), 0, look.px(17), self.height())
                room.setLeft(room.left() + look.px(22))
            text = self.currentText() if self.currentIndex() >= 0 else self.placeholderText()
            painter.setPen(look.color("faint" if not self.isEnabled() else "ink"))
            painter.drawText(
                room, _LEFT, self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ScrollBar(QScrollBar):
    def sizeHint(self) -> QSize:
        return QSize(theme().px(9), theme().px(9))

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        thumb = self.style().subControlRect(
            QStyle.ComplexControl.CC_ScrollBar, option, QStyle.SubControl.SC_ScrollBarSlider, self
        )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Base))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme().color("muted" if self.underMouse() else "faint"))
            if self.maximum():
                painter.drawRoundedRect(thumb.adjusted(2, 0, -2, 0), 2.5, 2.5)
