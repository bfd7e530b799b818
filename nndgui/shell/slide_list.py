"""The side list of a lesson's slides, where they are renamed, annotated, reordered and removed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QPlainTextEdit, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.flat import Entry, ScrollBar
from nndgui.kit.widgets.parts import box, label, tool
from nndgui.language import N_, _
from nndgui.model.clicker import Clicker
from nndgui.model.lesson import Lesson, Slide

from .clicker_fields import ClickerFields
from .slide_pictures import PictureAbove, SlidePictures

if TYPE_CHECKING:
    from .window import Window

PLAIN = N_("{number}.  {title}")
EDITED = N_("{number}.  {title}  (not updated)")
BAD = N_("{number}.  {title}  (cannot open)")


def _show_in(editor: QPlainTextEdit, text: str) -> None:
    if text != editor.toPlainText():
        with QSignalBlocker(editor):
            editor.setPlainText(text)
        if editor.hasFocus():
            editor.moveCursor(QTextCursor.MoveOperation.End)


class SlideList(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self._session = window.session
        self._listed: object = None
        self._bad: object = None
        """The key of a slide that is selected although it cannot be shown."""
        self._typed: Slide | None = None
        self.name = label(bold=True, wrap=True)
        self.empty = label(
            _("Set a demo up as you want to show it, then press + to add it as a slide."), "muted", wrap=True
        )
        self.list = QListWidget()
        self.list.setAccessibleName(_("Slides"))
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
        self.title = Entry(_("Title of the slide"))
        self.title.setPlaceholderText(_("Title"))
        self.title.textEdited.connect(lambda text: self._annotate("title", text))
        self.notes = QPlainTextEdit()
        self.notes.setAccessibleName(_("Notes of the slide"))
        self.notes.setPlaceholderText(_("Notes, which only you see"))
        self.notes.setTabChangesFocus(True)
        self.notes.setVerticalScrollBar(ScrollBar())
        self.notes.textChanged.connect(lambda: self._annotate("notes", self.notes.toPlainText()))
        self.notes.setUndoRedoEnabled(False)
        self.points = QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False)
        self.points.setAccessibleName(_("Points of the slide"))
        self.points.setPlaceholderText(_("A point on each line. Mathematics goes between dollar signs."))
        self.points.textChanged.connect(lambda: self._annotate("text", self.points.toPlainText()))
        self.clicker = ClickerFields(self._set_clicker)
        self.pictures = SlidePictures(self._slides_in_view, window.is_at_rest, self)
        self.pictures.drawn.connect(self._show_pictures)
        self.list.setIconSize(self.pictures.size)
        self.list.setItemDelegate(PictureAbove(self.list))
        self.list.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.list.verticalScrollBar().valueChanged.connect(self.pictures.wake)
        for editor in (self.title, self.points, self.notes):
            editor.installEventFilter(self)
        self.tools = {
            "add": tool("plus", _("Add the demo as it stands"), window.editor.add),
            "text": tool("text", _("Add a text slide"), window.editor.add_text),
            "up": tool("up", _("Move the slide up"), lambda: self._move(-1)),
            "down": tool("down", _("Move the slide down"), lambda: self._move(1)),
            "remove": tool("minus", _("Remove the slide"), self._remove),
        }
        row = box(False, *self.tools.values(), None, gap=2)
        editors = (self.title, self.points, self.notes, self.clicker)
        column = box(True, self.name, row, self.empty, self.list, *editors, margins=(8, 0, 6, 8), on=self)
        for part, stretch in ((self.list, 7), (self.points, 3), (self.notes, 2)):
            column.setStretchFactor(part, stretch)
        self.refresh()

    @property
    def lesson(self) -> Lesson:
        return self.main.documents.lesson

    @property
    def current(self) -> Slide | None:
        row = self.list.currentRow()
        return self.lesson.slides[row] if 0 <= row < len(self.lesson.slides) else None

    def refresh(self) -> None:
        """Show the lesson. The slide on screen is selected, unless a bad one has been chosen to see its fault."""
        lesson, edited = self.lesson, self.main.desk.edited_slides()
        if self.main.session is not self._session:
            self._session, self._bad = self.main.session, None
        shown = lesson.find(self._bad) or self.main.slide
        self.name.setText(lesson.name)
        self.empty.setHidden(bool(lesson.slides))
        with QSignalBlocker(self.list):
            if self._listed != (lesson.slides, edited):
                self._listed = (lesson.slides, edited)
                self._fill(edited)
            self.list.setCurrentRow(lesson.index(shown) if shown else -1)
        self._show_texts()

    def _fill(self, edited: list[Slide]) -> None:
        slides = self.lesson.slides
        while self.list.count() > len(slides):
            self.list.takeItem(len(slides))
        self.list.addItems([""] * (len(slides) - self.list.count()))
        for index, slide in enumerate(slides):
            caption = BAD if slide.problem else EDITED if slide in edited else PLAIN
            item = self.list.item(index)
            item.setText(_(caption).format(number=index + 1, title=" ".join(slide.title[:200].split())))
            item.setForeground(theme().color("bad" if slide.problem else "ink"))
        self._show_pictures()
        if self.isVisible():
            self.pictures.wake()

    def _show_pictures(self) -> None:
        for index, slide in enumerate(self.lesson.slides[: self.list.count()]):
            self.list.item(index).setData(Qt.ItemDataRole.DecorationRole, self.pictures.of(slide))

    def _slides_in_view(self) -> Iterator[Slide]:
        for index, slide in enumerate(self.lesson.slides[: self.list.count()] if self.isVisible() else ()):
            if self.list.visualItemRect(self.list.item(index)).intersects(self.list.viewport().rect()):
                yield slide

    def showEvent(self, event: QShowEvent) -> None:
        self.pictures.wake()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pictures.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self.pictures.wake()

    def _show_texts(self) -> None:
        slide, row = self.current, self.list.currentRow()
        title, notes = (slide.text("title"), slide.problem or slide.notes) if slide else ("", "")
        if slide is None or slide is not self._typed:  # setting a text would move the cursor of one who types
            if title != self.title.text():
                self.title.setText(title)
                self.title.setCursorPosition(0)
            _show_in(self.notes, notes)
            _show_in(self.points, slide.text("text") if slide else "")
            self._typed = None
        self.title.setPlaceholderText(slide.title if slide else _("Title"))
        for editor in (self.title, self.notes):
            editor.setEnabled(bool(slide and not slide.problem))
        self.points.setHidden(not (slide and slide.is_text))
        self.clicker.show_slide(slide)
        last = len(self.lesson.slides) - 1
        able = {"add": self.main.page is not None, "up": row > 0, "down": 0 <= row < last, "remove": row >= 0}
        for name, enabled in able.items():
            self.tools[name].setEnabled(enabled)

    def _chosen(self) -> None:
        slide = self.current
        self._bad = slide.key if slide and slide.problem else None
        if slide and not slide.problem and slide is not self.main.slide:
            self.main.open_slide(slide, focus=False)
        self._show_texts()

    def rename(self) -> None:
        self.title.setFocus()
        self.title.selectAll()

    def _annotate(self, name: str, text: str) -> None:
        if (slide := self.current) and text != slide.text(name):
            try:
                self._typed = self.main.desk.annotate(slide, name, text)
            except ValueError as error:  # the text stays in its field, to be shortened
                self.main.notice.say(str(error))
            else:
                self.main.refresh()

    def _set_clicker(self, clicker: Clicker) -> None:
        if (slide := self.current) and clicker != slide.clicker:
            self.lesson.put(slide.with_clicker(clicker))
            self.main.refresh()

    def _move(self, by: int) -> None:
        row = self.list.currentRow()
        self.lesson.move(row, row + by)
        self.main.refresh()

    def _dragged(self, _parent: QModelIndex, row: int, _end: int, _to: QModelIndex, before: int) -> None:
        self.lesson.move(row, before - (before > row))
        self.main.refresh()

    def _remove(self) -> None:
        if slide := self.current:
            self.main.editor.remove(slide)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The title and the notes leave undo to the window, where it takes its turn with all other changes."""
        keys = QKeySequence.StandardKey
        return isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A Mac's delete key sends Backspace."""
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.list.hasFocus():
            self._remove()
        else:
            event.ignore()
