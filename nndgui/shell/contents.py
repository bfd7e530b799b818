"""The list of demos by chapter, with its search box."""

from __future__ import annotations

import html

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QTreeWidget, QTreeWidgetItem, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.flat import Entry, ScrollBar
from nndgui.kit.widgets.parts import box, label
from nndgui.language import _
from nndgui.model.registry import Chapter, all_cards
from nndgui.model.search import Hit, search


class Contents(QWidget):
    chosen = Signal(object)
    """A `Hit`."""
    searched = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = Entry(_("Search the demos"))
        self.search.setPlaceholderText(_("Topic, code, problem or figure"))
        self.search.setMinimumHeight(theme().px(28))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_first)
        self.nothing = label(_("Nothing matches."), "muted")
        self.nothing.hide()
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.setVerticalScrollBar(ScrollBar())
        self.tree.setIndentation(theme().px(14))
        self.tree.setUniformRowHeights(True)
        self.tree.setAccessibleName(_("Demos by chapter"))
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.itemClicked.connect(self._open)
        self._current = ""
        self.hits: list[Hit] | None = None
        """What the search has found, or None while nothing is typed."""
        self.fill()
        box(True, self.search, self.nothing, self.tree, margins=(8, 0, 6, 4), on=self)

    def fill(self) -> None:
        """List the demos that there are now."""
        self.tree.clear()
        self.items: dict[str, QTreeWidgetItem] = {}
        self._chapters: dict[Chapter, QTreeWidgetItem] = {}
        self._parts: dict[str, QTreeWidgetItem] = {}
        self._targets: dict[QTreeWidgetItem, Hit] = {}
        self._numbered: list[QTreeWidgetItem] = []
        self._cards = list(all_cards().values())
        for card in self._cards:
            chapter = card.chapter
            if chapter.part not in self._parts:
                self._parts[chapter.part] = part = QTreeWidgetItem(self.tree, [_(chapter.part).upper()])
                part.setSizeHint(0, QSize(0, theme().px(25)))  # the first row sets the height of all
                part.setFlags(Qt.ItemFlag.NoItemFlags)
                part.setFont(0, theme().font(0.8, bold=True))
                part.setForeground(0, theme().color("muted"))
            if chapter not in self._chapters:
                self._chapters[chapter] = QTreeWidgetItem(self.tree, [chapter.heading])
            self.items[card.id] = item = QTreeWidgetItem(self._chapters[chapter], [card.title])
            self._targets[item] = Hit(card)
            item.setToolTip(0, f"<nobr>{html.escape(card.title)} ({card.id})</nobr>")
        if query := self.search.text():
            self._filter(query)
        self.mark(self._current)

    def mark(self, demo: str) -> None:
        """Show which demo is open."""
        self._current = demo
        if demo in self.items:
            self.tree.setCurrentItem(self.items[demo])
        else:
            self.tree.clearSelection()

    def _filter(self, query: str) -> None:
        self.hits = search(query) if query.strip() else None
        hits = [Hit(card) for card in self._cards] if self.hits is None else self.hits
        self._list_numbered([hit for hit in hits if hit.problem or hit.preset])
        found = [hit.card for hit in hits if not (hit.problem or hit.preset)]
        for card in self._cards:
            self.items[card.id].setHidden(card not in found)
        for chapter, item in self._chapters.items():
            item.setHidden(all(card.chapter != chapter for card in found))
            item.setExpanded(bool(query.strip()))
        for part, item in self._parts.items():
            item.setHidden(all(card.chapter.part != part for card in found))
        self.nothing.setHidden(bool(hits))
        self.searched.emit()
        if not query.strip():
            self.tree.setCurrentItem(self.tree.invisibleRootItem())
            self.mark(self._current)

    def _list_numbered(self, hits: list[Hit]) -> None:
        """Problems and figures stand on their own, above the chapters."""
        for item in self._numbered:
            del self._targets[item]
            self.tree.takeTopLevelItem(0)
        self._numbered = [QTreeWidgetItem([hit.label]) for hit in hits]
        self._targets |= dict(zip(self._numbered, hits, strict=True))
        self.tree.insertTopLevelItems(0, self._numbered)

    def _open_first(self) -> None:
        if self.hits:
            self.chosen.emit(self.hits[0])

    def _open(self, item: QTreeWidgetItem) -> None:
        if item in self._targets:
            self.chosen.emit(self._targets[item])
        else:
            item.setExpanded(not item.isExpanded())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.tree.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.tree.hasFocus() and item:
            self._open(item)
        elif event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self.tree.setFocus()
        elif event.key() == Qt.Key.Key_Escape and self.search.text():
            self.search.clear()
        else:
            event.ignore()
