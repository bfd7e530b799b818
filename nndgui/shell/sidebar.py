"""The left of the window: the contents, or the lesson's slides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QPushButton, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import box, button, tool
from nndgui.language import _, language

if TYPE_CHECKING:
    from .contents import Contents
    from .slide_list import SlideList
    from .window import Window

ROOMY = 1600
"""In a narrower window the sidebar makes way for the demo, until it is asked for."""


class Sidebar(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self.wanted: bool | None = None
        """What the user has asked for; None leaves it to the window's width."""
        self._look = (theme().dark, theme().zoom, language())
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFixedWidth(theme().px(236))
        self._contents: Contents | None = None
        self._slides: SlideList | None = None
        self.on_lesson = False
        self._tabs: list[QPushButton] = []
        self._column = box(True, on=self)

    @property
    def contents(self) -> Contents:
        """Made when it is first needed, since a demo opens without it."""
        if not self._contents:
            from .contents import Contents

            self._contents = Contents()
            self._contents.chosen.connect(self.main.open_hit)
            self._column.addWidget(self._contents)
            self._contents.setHidden(self.on_lesson)
            self._mark_the_demo()
        return self._contents

    def _mark_the_demo(self) -> None:
        window = self.main
        if self._contents:
            self._contents.mark(window.session.demo.card.id if window.page and window.session else "")

    @property
    def slides(self) -> SlideList:
        if not self._slides:
            from .slide_list import SlideList

            self._slides = SlideList(self.main)
            self._slides.hide()
            self._column.addWidget(self._slides)
        return self._slides

    @property
    def outdated(self) -> bool:
        """Whether it was made for another theme, scale or language."""
        return self._look != (theme().dark, theme().zoom, language())

    def successor(self) -> Sidebar:
        """A side list like this one, in the present theme and scale."""
        new = Sidebar(self.main)
        new.wanted = self.wanted
        return new

    def _show_tabs(self) -> None:
        """Like the lists, they are made when they are first seen."""
        if not self._tabs:
            self._tabs = [
                button(_("Demos"), lambda: self.show_lesson(False)),
                button(_("Lesson"), lambda: self.show_lesson(True)),
            ]
            for tab in self._tabs:
                tab.setCheckable(True)
            home = tool("home", _("Home"), self.main.go_home)
            self._column.insertLayout(0, box(False, home, *self._tabs, gap=3, margins=(6, 8, 6, 2)))
        for tab, is_on in zip(self._tabs, (not self.on_lesson, self.on_lesson), strict=True):
            tab.setChecked(is_on)

    def show_lesson(self, lesson: bool) -> None:
        self.on_lesson = lesson
        if self._contents:
            self._contents.setHidden(lesson)
        if lesson or self._slides:
            self.slides.setHidden(not lesson)
        self.refresh()

    def refresh(self) -> None:
        self._mark_the_demo()
        self.refresh_slides()
        self.fit()

    def refresh_slides(self) -> None:
        if self._slides and self.on_lesson:
            self._slides.refresh()

    def fit(self) -> None:
        window = self.main
        by_itself = window.width() >= theme().px(ROOMY) or not window.page
        shown = not window.presenter and (by_itself if self.wanted is None else self.wanted)
        if shown:
            self._show_tabs()
            if not self.on_lesson:
                self.contents.show()
        self.setHidden(not shown)

    def toggle(self) -> None:
        self.wanted = self.isHidden()
        self.fit()

    def search(self) -> None:
        self.wanted = True
        self.show_lesson(False)
        self.contents.search.setFocus()
        self.contents.search.selectAll()
