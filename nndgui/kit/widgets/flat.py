"""Qt's basic widgets, drawn by its Fusion style, with the sizes and the few habits that a crowded page needs."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QScrollBar,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStyleOptionSlider,
    QStyleOptionToolButton,
    QToolButton,
    QWidget,
)

from nndgui.kit.stage.strokes import pen
from nndgui.kit.theme import theme
from nndgui.kit.touch import touch


def _line_height(widget: QWidget) -> int:
    return widget.fontMetrics().height() + theme().px(9)


def _chosen(palette: QPalette) -> QPalette:
    """The colours of a button that is switched on. Fusion only darkens it, which does not show on a projector."""
    chosen = QPalette(palette)
    chosen.setColor(QPalette.ColorRole.Button, theme().color("accent"))
    chosen.setColor(QPalette.ColorRole.ButtonText, theme().color("paper"))
    return chosen


def _outline_in_the_dark(widget: QWidget, color: str) -> None:
    """Fusion outlines in a darker shade of the window's colour, which cannot be seen in the dark theme."""
    if theme().dark:
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Window, theme().color(color))
        palette.setColor(QPalette.ColorRole.Base, theme().color("field"))
        widget.setPalette(palette)


class Button(QPushButton):
    """A button that is only as wide as its text."""

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().horizontalAdvance(self.text()) + theme().px(16) if self.text() else 0
        picture = 0 if self.icon().isNull() else self.iconSize().width() + theme().px(8)
        return QSize(max(text + picture, theme().px(26)), max(_line_height(self), picture))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        if self.isChecked():
            option.palette = _chosen(self.palette())


class Tool(QToolButton):
    def initStyleOption(self, option: QStyleOptionToolButton) -> None:
        super().initStyleOption(option)
        if self.isChecked():
            option.palette = _chosen(self.palette())


class Check(QCheckBox):
    """A check box that grows with the type, and whose text does not widen its column."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        _outline_in_the_dark(self, "muted")
        if theme().zoom != 1:
            side = theme().px(14)
            self.setStyleSheet(f"QCheckBox::indicator {{ width: {side}px; height: {side}px; }}")

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(40), self.sizeHint().height())


class Entry(QLineEdit):
    """A named line of text, with a red outline while it is `wrong`."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.wrong = False
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        _outline_in_the_dark(self, "faint")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.wrong:
            with QPainter(self) as painter:
                painter.setPen(pen("bad", theme().dark, 1.0, 2.0))
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))


class Menu(QComboBox):
    """A drop-down list that is as narrow as its place, and that the wheel does not turn."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(24)
        self.setIconSize(QSize(theme().px(17), theme().px(17)))

    def sizeHint(self) -> QSize:
        return QSize(theme().px(60), _line_height(self))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()
        touch().watch(self.view().window().windowHandle())  # a pop-up never has the focus

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ScrollBar(QScrollBar):
    """A thin bar that is blank while all is in view. Side panels always keep its room, so that text wraps alike."""

    def __init__(self) -> None:
        super().__init__()
        self._size = QSize(theme().px(9), theme().px(9))

    def sizeHint(self) -> QSize:
        return self._size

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
