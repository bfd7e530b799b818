"""Markup in widgets. A widget's own text is always the plain form, which is what a screen reader says."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QStyle, QStyleOptionButton, QStyleOptionComboBox, QWidget

from nndgui.kit.stage.lettering import paint_text
from nndgui.kit.theme import theme
from nndgui.kit.typeset import measure
from nndgui.model.markup.parser import SPECIAL
from nndgui.model.notation import spoken
from nndgui.picture.marks import Text

from .flat import Button, Check, Menu
from .parts import button


def typeset_part(markup: str) -> str:
    """The markup, or nothing if Qt can paint it as it stands."""
    return markup if SPECIAL.search(markup) else ""


def markup_size(widget: QWidget, markup: str, wrap: float = 0.0) -> QSize:
    width, height = measure(markup, widget.fontInfo().pixelSize(), False, wrap)
    return QSize(math.ceil(width), math.ceil(height))


def paint_markup(painter: QPainter, widget: QWidget, room: QRect, markup: str, color: str, wrap: float = 0.0) -> None:
    """From the left of `room`, halfway down it, and smaller if it is too wide."""
    size: float = widget.fontInfo().pixelSize()
    size *= min(1, max(room.width(), 1) / max(markup_size(widget, markup, wrap).width(), 1))
    height = measure(markup, int(size), False, wrap)[1]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    mark = Text(room.x(), room.y() + (room.height() - height) / 2, markup, int(size), color, False, wrap)
    paint_text(painter, mark, theme().dark)


class Caption(QLabel):
    """A label that may hold mathematics."""

    def __init__(self, markup: str, color: str = "ink", *, wrap: bool = False) -> None:
        super().__init__()
        self._markup, self._color = typeset_part(markup), color
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(spoken(markup))
        self.setWordWrap(wrap)

    def set_markup(self, markup: str) -> None:
        self._markup = typeset_part(markup)
        self.setText(spoken(markup))

    def setText(self, text: str) -> None:
        """Other text than its own is shown as typed."""
        self._markup = self._markup if text == spoken(self._markup) else ""
        super().setText(text)

    def sizeHint(self) -> QSize:
        return markup_size(self, self._markup) if self._markup else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() if self._markup and not self.wordWrap() else super().minimumSizeHint()

    def heightForWidth(self, width: int) -> int:
        return markup_size(self, self._markup, width).height() if self._markup else super().heightForWidth(width)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._markup:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            color, wrap = self._color if self.isEnabled() else "faint", self.width() if self.wordWrap() else 0
            paint_markup(painter, self, self.rect(), self._markup, color, wrap)


def _paint_over(widget: QWidget, room: QRect, markup: str, color: str = "ink") -> None:
    """In the place of a text that the style was not given."""
    with QPainter(widget) as painter:
        paint_markup(painter, widget, room, markup, color if widget.isEnabled() else "faint")


def _widened(hint: QSize, widget: QWidget, markup: str) -> QSize:
    """A size that was worked out for the plain form, with room for the typeset one."""
    more = markup_size(widget, markup).width() - widget.fontMetrics().horizontalAdvance(spoken(markup))
    return hint + QSize(max(more, 0), 0)


class TypesetButton(Button):
    def __init__(self, markup: str) -> None:
        super().__init__(spoken(markup).replace("&", "&&"))
        self._markup = markup
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        option.text = ""

    def sizeHint(self) -> QSize:
        return _widened(super().sizeHint(), self, self._markup)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        margin = max((self.width() - markup_size(self, self._markup).width()) // 2, 0)
        _paint_over(self, self.rect().adjusted(margin, 0, 0, 0), self._markup, "paper" if self.isChecked() else "ink")


def typeset_button(markup: str, clicked: Callable[[], object], tip: str = "") -> QPushButton:
    if not typeset_part(markup):
        return button(markup, clicked, spoken(tip))
    made = TypesetButton(markup)
    made.setToolTip(spoken(tip))
    made.clicked.connect(lambda: clicked())
    return made


class TypesetCheck(Check):
    def __init__(self, markup: str) -> None:
        super().__init__(spoken(markup))
        self._markup = markup

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        option.text = " " * 2 * len(option.text)  # about as wide, since the text is part of what can be clicked

    def sizeHint(self) -> QSize:
        return _widened(super().sizeHint(), self, self._markup)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        option = QStyleOptionButton()
        self.initStyleOption(option)
        room = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxContents, option, self)
        _paint_over(self, room, self._markup)


class TypesetMenu(Menu):
    """The chosen item is typeset. The open list is plain."""

    def __init__(self, name: str, items: Iterable[str]) -> None:
        super().__init__(name)
        self._items = list(items)
        self.addItems([spoken(markup) for markup in self._items])

    def _chosen_markup(self) -> str:
        return typeset_part(self._items[self.currentIndex()]) if self.currentIndex() >= 0 else ""

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        if self._chosen_markup():
            option.currentText = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if markup := self._chosen_markup():
            _paint_over(self, self.rect().adjusted(theme().px(5), 0, -theme().px(20), 0), markup)
