"""The left of the window: the contents, or the lesson's slides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets import box, button, tool

from .contents import Contents
from .slide_list import SlideList

if TYPE_CHECKING:
    from .window import Window

ROOMY = 1250
"""In a narrower window the sidebar makes way for the demo, until it is asked for."""


class Sidebar(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self.wanted: bool | None = None
        """What the user has asked for; None leaves it to the window's width."""
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFixedWidth(theme().px(236))
        self.contents = Contents()
        self.contents.chosen.connect(window.open_demo)
        self._slides: SlideList | None = None
        self.tabs = [button("Demos", lambda: self.show_lesson(False)), button("Lesson", lambda: self.show_lesson(True))]
        for tab in self.tabs:
            tab.setCheckable(True)
        self.tabs[0].setChecked(True)
        row = box(False, tool("home", "Home", window.go_home), *self.tabs, gap=3, margins=(6, 8, 6, 2))
        self._column = box(True, row, self.contents, on=self)

    @property
    def slides(self) -> SlideList:
        if not self._slides:
            self._slides = SlideList(self.main)
            self._slides.hide()
            self._column.addWidget(self._slides)
        return self._slides

    @property
    def on_lesson(self) -> bool:
        return self.tabs[1].isChecked()

    def show_lesson(self, lesson: bool) -> None:
        self.tabs[0].setChecked(not lesson)
        self.tabs[1].setChecked(lesson)
        self.contents.setHidden(lesson)
        if lesson or self._slides:
            self.slides.setHidden(not lesson)
        self.refresh()

    def refresh(self) -> None:
        window = self.main
        self.contents.mark(window.session.demo.card.id if window.page and window.session else "")
        if self._slides:
            self._slides.refresh()
        self.fit()

    def fit(self) -> None:
        window = self.main
        by_itself = window.width() >= theme().px(ROOMY) or not window.page
        self.setHidden(bool(window.presenter) or not (by_itself if self.wanted is None else self.wanted))

    def toggle(self) -> None:
        self.wanted = self.isHidden()
        self.fit()

    def search(self) -> None:
        self.wanted = True
        self.show_lesson(False)
        self.contents.search.setFocus()
        self.contents.search.selectAll()
