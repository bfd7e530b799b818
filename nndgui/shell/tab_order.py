"""Tab goes column by column and from the top down, however late a control was made."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nndgui.kit.theme import theme

if TYPE_CHECKING:
    from .window import Window

LEFT, MIDDLE, RIGHT = range(3)


def put_in_tab_order(window: Window) -> None:
    def place(widget: QWidget) -> tuple[int, int, int]:
        column = MIDDLE
        if window.sidebar.isAncestorOf(widget):
            column = LEFT
        elif window.page and window.page.side.isAncestorOf(widget):
            column = RIGHT
        centre = widget.mapTo(window, widget.rect().center())
        return column, centre.y() // theme().px(10), centre.x()

    def is_stop(widget: QWidget) -> bool:
        takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and not widget.focusProxy()
        return takes_tab and widget.isVisible() and widget.window() is window

    for first, second in pairwise(sorted(filter(is_stop, window.findChildren(QWidget)), key=place)):
        QWidget.setTabOrder(first, second)
