"""The side list of a lesson's slides, where they are renamed, annotated, reordered and removed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from nndgui.kit.flat import Entry, ScrollBar
from nndgui.kit.theme import theme
from nndgui.kit.widgets import box, label, tool
from nndgui.model.lesson import Lesson, Slide

if TYPE_CHECKING:
    from .window import Window


class SlideList(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self.name = label(bold=True, wrap=True)
        self.empty = label(
            "Set a demo up as you want to show it, then press + to add it as a slide.", "muted", wrap=True
        )
        self.list = QListWidget()
        self.list.setAccessibleName("Slides")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setVerticalScrollBar(ScrollBar())
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.currentRowChanged.connect(self._chosen)
        self.list.itemClicked.connect(self._chosen)
        self.list.itemDoubleClicked.connect(self.rename)
        self.list.model().rowsMoved.connect(self._dragged)
        self.title = Entry("Title of the slide")
        self.title.setPlaceholderText("Title")
        self.title.textEdited.connect(self._annotate)
        self.notes = QPlainTextEdit()
        self.notes.setAccessibleName("Notes of the slide")
        self.notes.setPlaceholderText("Notes")
        self.notes.setTabChangesFocus(True)
        self.notes.setVerticalScrollBar(ScrollBar())
        self.notes.textChanged.connect(self._annotate)
        self.tools = {
            "add": tool("plus", "Add the demo as it stands", window.add_slide),
            "up": tool("up", "Move the slide up", lambda: self._move(-1)),
            "down": tool("down", "Move the slide down", lambda: self._move(1)),
            "remove": tool("minus", "Remove the slide", self._remove),
            "back": tool("reset", "Bring back the slide last removed", self._bring_back),
        }
        row = box(False, *self.tools.values(), None, gap=2)
        column = box(True, self.name, row, self.empty, self.list, self.title, self.notes, margins=(8, 0, 6, 8), on=self)
        column.setStretch(3, 3)
        column.setStretch(5, 2)
        self.refresh()

    @property
    def lesson(self) -> Lesson:
        return self.main.documents.lesson

    @property
    def current(self) -> Slide | None:
        row = self.list.currentRow()
        return self.lesson.slides[row] if 0 <= row < len(self.lesson.slides) else None

    def _caption(self, index: int) -> str:
        slide = self.lesson.slides[index]
        return f"{index + 1}.  {' '.join(slide.title[:200].split())}" + ("  (cannot open)" if slide.problem else "")

    def refresh(self, chosen: Slide | None = None) -> None:
        """Show the lesson, with the window's slide selected, or another that is to get its title and notes."""
        slides, shown = self.lesson.slides, chosen or self.main.slide
        self.name.setText(self.lesson.name)
        self.empty.setHidden(bool(slides))
        self.list.blockSignals(True)
        if [self.list.item(k).text() for k in range(self.list.count())] != list(map(self._caption, range(len(slides)))):
            self.list.clear()
            for index, slide in enumerate(slides):
                item = QListWidgetItem(self._caption(index), self.list)
                item.setForeground(theme().color("bad" if slide.problem else "ink"))
        self.list.setCurrentRow(slides.index(shown) if shown in slides else -1)
        self.list.blockSignals(False)
        self._show_texts()

    def _show_texts(self) -> None:
        slide, row = self.current, self.list.currentRow()
        self.notes.blockSignals(True)
        self.title.setText(slide.title if slide else "")
        self.title.setCursorPosition(0)
        self.notes.setPlainText(slide.problem or slide.notes if slide else "")
        self.notes.blockSignals(False)
        for editor in (self.title, self.notes):
            editor.setEnabled(bool(slide and not slide.problem))
        last = len(self.lesson.slides) - 1
        able = {"up": row > 0, "down": 0 <= row < last, "remove": row >= 0, "back": self.lesson.can_bring_back}
        for name, enabled in (able | {"add": self.main.page is not None}).items():
            self.tools[name].setEnabled(enabled)

    def _chosen(self) -> None:
        slide = self.current
        if slide and not slide.problem and slide is not self.main.slide:
            self.main.open_slide(slide, focus=False)
        self._show_texts()

    def rename(self) -> None:
        self.title.setFocus()
        self.title.selectAll()

    def _annotate(self) -> None:
        if slide := self.current:
            typed = {"title": self.title.text()} if self.sender() is self.title else {"notes": self.notes.toPlainText()}
            self.lesson.annotate(slide, **typed)
            self.list.currentItem().setText(self._caption(self.list.currentRow()))
            self.main.documents.changed()

    def _rearranged(self, slide: Slide | None) -> None:
        self.refresh()
        if slide in self.lesson.slides:
            self.list.setCurrentRow(self.lesson.slides.index(slide))
        self.main.documents.changed()

    def _move(self, by: int) -> None:
        slide, row = self.current, self.list.currentRow()
        self.lesson.move(row, row + by)
        self._rearranged(slide)

    def _dragged(self, _parent: QModelIndex, row: int, _end: int, _to: QModelIndex, before: int) -> None:
        self.lesson.move(row, before - (before > row))
        for index in range(self.list.count()):
            self.list.item(index).setText(self._caption(index))
        self._show_texts()
        self.main.documents.changed()

    def _remove(self) -> None:
        if slide := self.current:
            row = self.list.currentRow()
            self.lesson.remove(row)
            if slide is self.main.slide:
                self.main.leave_slide()
            self._rearranged(next(iter(self.lesson.slides[row:] or self.lesson.slides[-1:]), None))

    def _bring_back(self) -> None:
        self._rearranged(self.lesson.bring_back())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and self.list.hasFocus():
            self._remove()
        else:
            event.ignore()
