"""The inside of the window: the side list, the slide's strip, and under it the gallery or a page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from nndgui.kit.widgets.parts import box

from .sidebar import Sidebar
from .slide_strip import SlideStrip

if TYPE_CHECKING:
    from .window import Window


class Frame(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self.sidebar = Sidebar(window)
        self.strip: SlideStrip | None = None
        """Made for the first slide."""
        self.content: QWidget | None = None
        self._old_content: QWidget | None = None
        self._column = box(True, gap=0)
        self._row = box(False, self.sidebar, self._column, gap=0, on=self)
        self._row.setStretch(1, 1)

    def fill(self, content: QWidget) -> None:
        self.content = content
        self._column.addWidget(content, 1)

    def show_content(self) -> None:
        """Left to Qt's queue, the window would be painted empty, then before its layout has settled, and then again."""
        assert self.content
        self.content.show()
        if self.isVisible():
            for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateLater):
                QApplication.sendPostedEvents(None, kind)

    def clear(self) -> None:
        if self.content:
            if focused := self.content.focusWidget():
                focused.clearFocus()  # or hiding it would put the whole window in tab order, to find the next one
            self.content.hide()
            self._column.removeWidget(self.content)
            self.drop_old_content()
            self._old_content = self.content
        self.content = None

    def refresh_strip(self) -> None:
        if self.main.slide and not self.strip:
            self.strip = SlideStrip(self.main)
            self._column.insertWidget(0, self.strip)
        if self.strip:
            self.strip.refresh()

    def drop_old_content(self) -> None:
        if self._old_content:
            self._old_content.move(0, -self._old_content.height())  # Qt repaints its place, although it is hidden
            self._old_content.deleteLater()
        self._old_content = None

    def paintEvent(self, event: QPaintEvent) -> None:
        """Deleting a page takes milliseconds, for which the next one should not wait."""
        self.drop_old_content()

    def follow_theme(self) -> None:
        """The side list and the strip outlast pages, but not a change of theme or scale."""
        if not self.sidebar.outdated:
            return
        old_sidebar, old_strip = self.sidebar, self.strip
        self.sidebar, self.strip = old_sidebar.successor(), None
        self._row.replaceWidget(old_sidebar, self.sidebar)
        self.sidebar.show_lesson(old_sidebar.on_lesson)
        for widget in filter(None, (old_sidebar, old_strip)):
            widget.hide()
            widget.deleteLater()
