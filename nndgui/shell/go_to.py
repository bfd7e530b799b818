"""The list from which a presenter jumps to a slide, or to a demo outside the lesson."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem

from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import box
from nndgui.language import _
from nndgui.model.search import search

if TYPE_CHECKING:
    from .window import Window


class GoTo(QDialog):
    def __init__(self, window: Window, query: str = "") -> None:
        super().__init__(window)
        self.main = window
        self.setWindowTitle(_("Go to"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(query, placeholderText=_("A slide's number or title, or a demo"))
        self.search.setAccessibleName(_("Go to"))
        self.search.textChanged.connect(self._fill)
        self.list = QListWidget()
        self.list.setAccessibleName(_("Slides and demos"))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.itemClicked.connect(self._go)
        self.search.returnPressed.connect(lambda: self._go(self.list.currentItem()))
        box(True, self.search, self.list, margins=(10, 10, 10, 10), on=self)
        self.resize(theme().px(480), theme().px(420))
        self._fill(query)

    def _fill(self, query: str) -> None:
        window, words = self.main, query.strip().lower()
        self.list.clear()
        self._ways = []
        for number, slide in enumerate(window.desk.lesson.good_slides, start=1):
            if words == str(number) or (not words.isdecimal() and words in slide.title.lower()):
                self.list.addItem(f"{number}.  {' '.join(slide.title[:200].split())}")
                self._ways.append(partial(window.open_slide, slide))
        for hit in search(query) if words or not self._ways else ():
            self.list.addItem(_("Demo: {title} ({id})").format(title=hit.label, id=hit.card.id))
            self._ways.append(partial(window.open_hit, hit))
        self.list.setCurrentRow(0)

    def _go(self, item: QListWidgetItem | None) -> None:
        if item:
            way = self._ways[self.list.row(item)]
            self.accept()
            way()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
