"""Small widgets and layouts that the controls and the shell share."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from nndgui.kit.stage.lettering import paint_text
from nndgui.kit.theme import theme
from nndgui.kit.typeset import measure
from nndgui.model.notation import spoken
from nndgui.picture.listing import line_mark
from nndgui.picture.marks import Text
from nndgui.picture.sketch import FONT

from .flat import Button, Menu, ScrollBar, Tool
from .icons import icon

__all__ = ["Flow", "Lines", "Menu", "box", "button", "label", "ok_or_cancel", "scrolling", "tool"]

_ROLES = {"ink": QPalette.ColorRole.WindowText, "muted": QPalette.ColorRole.PlaceholderText}
_ROLES["bad"] = QPalette.ColorRole.BrightText


def label(text: str = "", color: str = "ink", size: float = 1.0, *, bold: bool = False, wrap: bool = False) -> QLabel:
    """A label that shows its text as typed, never as HTML."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setForegroundRole(_ROLES[color])
    if size != 1 or bold:
        made.setFont(theme().font(size, bold))
    return made


def button(text: str, clicked: Callable[[], object], tip: str = "") -> QPushButton:
    made = Button(text.replace("&", "&&"))
    made.setToolTip(tip)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the space bar still plays after a click
    made.clicked.connect(lambda: clicked())
    return made


def tool(picture: str, name: str, clicked: Callable[[], object], *, flat: bool = True) -> QToolButton:
    """A button with an icon."""
    made = Tool()
    made.setIcon(icon(picture, theme().dark))
    made.setIconSize(QSize(theme().px(18), theme().px(18)))
    made.setAutoRaise(flat)
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.clicked.connect(lambda: clicked())
    return made


def ok_or_cancel(dialog: QDialog, accept: Callable[[], object]) -> QDialogButtonBox:
    made = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    made.accepted.connect(accept)
    made.rejected.connect(dialog.reject)
    return made


def box(
    vertical: bool,
    *items: QWidget | QLayout | None,
    gap: int = 6,
    margins: Sequence[int] = (0, 0, 0, 0),
    on: QWidget | None = None,
) -> QBoxLayout:
    """A row or column; None is stretch."""
    direction = QBoxLayout.Direction.TopToBottom if vertical else QBoxLayout.Direction.LeftToRight
    made = QBoxLayout(direction, on)
    px = theme().px
    made.setContentsMargins(*map(px, margins))
    made.setSpacing(px(gap))
    for item in items:
        if item is None:
            made.addStretch(1)
        elif isinstance(item, QLayout):
            made.addLayout(item)
        else:
            made.addWidget(item)
    return made


def scrolling(content: QWidget, parent: QWidget | None = None) -> QScrollArea:
    area = QScrollArea(parent)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setVerticalScrollBar(ScrollBar())
    # A bar that came and went would change how the text wraps, and with that whether a bar is needed, without end.
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    area.setWidget(content)
    return area


class Flow(QWidget):
    """Widgets in a row that wraps."""

    def __init__(self, widgets: Sequence[QWidget]) -> None:
        super().__init__()
        self.widgets = list(widgets)
        for widget in self.widgets:
            widget.setParent(self)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _places(self, width: int) -> list[QRect]:
        gap, places = theme().px(5), []
        sizes = [widget.sizeHint() for widget in self.widgets]
        x, y, height = 0, 0, max((size.height() for size in sizes), default=0)
        for size in sizes:
            if x and x + size.width() > width:
                x, y = 0, y + height + gap
            places.append(QRect(x, y, min(size.width(), width), height))
            x += size.width() + gap
        return places

    def heightForWidth(self, width: int) -> int:
        return self._places(width)[-1].bottom() + 1 if self.widgets else 0

    def sizeHint(self) -> QSize:
        return QSize(theme().px(60), self.heightForWidth(max(self.width(), theme().px(260))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for widget, place in zip(self.widgets, self._places(self.width()), strict=True):
            widget.setGeometry(place)


class Lines(QWidget):
    """Typeset lines. Only those that change are painted again."""

    def __init__(self, size: float = 1.04) -> None:
        super().__init__()
        self.lines: Sequence[str] = ()
        self._size, self._width = size, 0
        self._placed: list[tuple[Text, int]] = []

    def show_lines(self, lines: Sequence[str]) -> None:
        self.lines, size, width = lines, round(self._size * FONT * theme().zoom), self.width() - 4
        self._width = self.width()
        if QAccessible.isActive():
            self.setAccessibleDescription(". ".join(map(spoken, lines)))
        before, self._placed, y = self._placed, [], 2
        for line in lines:
            mark = line_mark(line, size, width)
            wide, high = measure(mark.text, mark.size, mark.bold, mark.wrap)
            if wide > width > 0:
                mark = mark._replace(size=max(int(mark.size * width / wide), 5))
                high = measure(mark.text, mark.size, mark.bold, mark.wrap)[1]
            self._placed.append((mark._replace(x=1, y=y), round(high + 0.45 * size)))
            y += self._placed[-1][1]
        for mark, high in set(before) ^ set(self._placed):
            self.update(0, round(mark.y) - 3, self.width(), high + 3)
        if y != self.minimumHeight():
            self.setMinimumHeight(y)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() != self._width:
            self.show_lines(self.lines)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark, high in self._placed:
                if event.rect().top() < mark.y + high and mark.y - 3 <= event.rect().bottom():
                    paint_text(painter, mark, theme().dark)
