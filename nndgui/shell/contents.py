"""The list of demos by chapter, with its search box."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QTreeWidget, QTreeWidgetItem, QWidget

from nndgui.kit.flat import Entry, ScrollBar
from nndgui.kit.theme import theme
from nndgui.kit.widgets import box, label
from nndgui.model.registry import Chapter, cards

_ID = Qt.ItemDataRole.UserRole


class Contents(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.search = Entry("Search the demos")
        self.search.setPlaceholderText("Search title, topic or code")
        self.search.setMinimumHeight(theme().px(28))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_first)
        self.nothing = label("No demo matches.", "muted")
        self.nothing.hide()
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.setVerticalScrollBar(ScrollBar())
        self.tree.setIndentation(theme().px(14))
        self.tree.setUniformRowHeights(True)
        self.tree.setAccessibleName("Demos by chapter")
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.itemClicked.connect(self._open)
        self.items: dict[str, QTreeWidgetItem] = {}
        self._chapters: dict[Chapter, QTreeWidgetItem] = {}
        self._parts: dict[str, QTreeWidgetItem] = {}
        self._current = ""
        for card in cards().values():
            chapter = card.chapter
            if chapter.part not in self._parts:
                self._parts[chapter.part] = part = QTreeWidgetItem(self.tree, [chapter.part.upper()])
                part.setSizeHint(0, QSize(0, theme().px(25)))  # the first row sets the height of all
                part.setFlags(Qt.ItemFlag.NoItemFlags)
                part.setFont(0, theme().font(0.8, bold=True))
                part.setForeground(0, theme().color("muted"))
            if chapter not in self._chapters:
                self._chapters[chapter] = QTreeWidgetItem(self.tree, [chapter.heading])
            self.items[card.id] = item = QTreeWidgetItem(self._chapters[chapter], [card.title])
            item.setData(0, _ID, card.id)
            item.setToolTip(0, f"{card.title} ({card.id})")
        box(True, self.search, self.nothing, self.tree, margins=(8, 0, 6, 4), on=self)

    def mark(self, demo: str) -> None:
        """Show which demo is open."""
        self._current = demo
        if demo in self.items:
            self.tree.setCurrentItem(self.items[demo])
        else:
            self.tree.clearSelection()

    def _filter(self, query: str) -> None:
        found = [card for card in cards().values() if card.matches(query)]
        for card in cards().values():
            self.items[card.id].setHidden(card not in found)
        for chapter, item in self._chapters.items():
            item.setHidden(all(card.chapter != chapter for card in found))
            item.setExpanded(bool(query.strip()))
        for part, item in self._parts.items():
            item.setHidden(all(card.chapter.part != part for card in found))
        self.nothing.setHidden(bool(found))
        if not query.strip():
            self.tree.setCurrentItem(self.tree.invisibleRootItem())
            self.mark(self._current)

    def _open_first(self) -> None:
        """Open the demo whose code or title was typed, or else the first that matches."""
        query = self.search.text().strip().lower()
        found = [card for card in cards().values() if query and card.matches(query)]
        if found:
            self.chosen.emit(min(found, key=lambda c: (query not in (c.id, *c.also), query not in c.title.lower())).id)

    def _open(self, item: QTreeWidgetItem) -> None:
        if demo := item.data(0, _ID):
            self.chosen.emit(demo)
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
