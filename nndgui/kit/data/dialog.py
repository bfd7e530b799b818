"""A preview of how a file or pasted text was read, in which the table can be corrected before it is used."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QTableView, QWidget

from nndgui.kit.theme import qcolor, theme
from nndgui.kit.widgets.flat import Check
from nndgui.kit.widgets.parts import Menu, box, button, label
from nndgui.language import _, ngettext, sentences
from nndgui.model.data.choosing import last_usable
from nndgui.model.data.column import Column, stray_text
from nndgui.model.data.finding import Reading
from nndgui.model.data.mending import mended
from nndgui.model.data.reading import read_file, read_text
from nndgui.model.data.table import SUFFIXES, Table
from nndgui.model.data.workbook import SheetError

Index = QModelIndex | QPersistentModelIndex
Take = Callable[[Any], str]
"""Gets a `Table`, and returns an empty string or why it cannot be used."""
Read = Callable[[str | None, bool | None, bool], Reading]
"""Reads a sheet, with or without a header and what is hidden. None leaves the first two to be found out."""
Aim = Callable[[Table], str] | None
"""Names the column that is offered as the target. None is for a table that has no target."""
MOST_NOTES = 8


def in_background(owner: QWidget, work: Callable[[], Any], done: Callable[[Future[Any]], object]) -> QTimer:
    """Do slow work in a thread. `done` is called in the window's own, unless the returned timer is stopped first."""
    pool = ThreadPoolExecutor(1, "nndgui table")
    future, timer = pool.submit(work), QTimer(owner, interval=15)
    pool.shutdown(wait=False)

    def collect() -> None:
        if future.done():
            timer.stop()
            done(future)

    timer.timeout.connect(collect)
    timer.start()
    return timer


def choose_table(parent: QWidget, chosen: Callable[[Path], object]) -> QFileDialog:
    patterns = " ".join("*" + ending for ending in SUFFIXES)
    dialog = QFileDialog(parent, _("Open a table"), "", _("Tables") + f" ({patterns});;" + _("All files") + " (*)")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
    return dialog


def open_table(
    parent: QWidget, path: Path, take: Take | None, *, target: Aim = last_usable, second: Take | None = None
) -> None:
    """Preview a file without blocking. With `target`, a column can be chosen, which then comes last in the table.

    `second` offers another use for the table: to be answered by the network that is on screen. It may be the only one.
    """
    main, apply = take or second, _("Apply the network to it")
    assert main
    dialog = TableDialog(parent, path.name, partial(read_file, path), main, target if take else None)
    if not take:
        dialog.use.setText(apply)
    elif second:
        answer = dialog.buttons.addButton(apply, QDialogButtonBox.ButtonRole.ActionRole)
        answer.clicked.connect(lambda: dialog.hand_over(second, ""))
    dialog.open()


def paste_table(parent: QWidget, text: str, take: Take, *, target: Aim = last_usable) -> None:
    TableDialog(parent, _("Pasted table"), lambda _unused, header, __: read_text(text, header), take, target).open()


def edit_table(parent: QWidget, table: Table, take: Take) -> None:
    dialog = TableDialog(parent, _("Edit the table"), lambda *_unused: Reading(table, True), take, None)
    dialog.header.hide()
    dialog.open()


class Cells(QAbstractTableModel):
    def __init__(self, dialog: TableDialog) -> None:
        super().__init__(dialog)
        self.say = dialog.message.setText
        self.table: Table | None = None
        self.meant: Table | None = None
        """The same table as a demo will read it."""
        self.target = ""

    def aim(self, name: str) -> None:
        self.target = name
        if self.table:
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def show(self, table: Table | None, meant: Table | None = None) -> None:
        self.beginResetModel()
        self.table, self.meant = table, meant or (table and mended(table))
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.table.length if self.table else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.names) if self.table else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if self.meant and role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            column = self.meant[self.meant.names[section]]
            kind = _("numbers") if column.numeric else _("dates") if column.dates else _("text")
            if column.gaps:
                kind = ngettext("{kind}, {gaps} gap", "{kind}, {gaps} gaps", column.gaps).format(
                    kind=kind, gaps=column.gaps
                )
            return f"{column.name[:40]}\n{kind}"
        return section + 1 if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if self.table and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            cell = self.table[self.table.names[index.column()]].as_written([index.row()])[0]
            return "" if cell is None else str(cell)
        if self.meant and role == Qt.ItemDataRole.BackgroundRole:
            return self._tint(self.meant[self.meant.names[index.column()]], index.row())
        return None

    def _tint(self, column: Column, row: int) -> QColor | None:
        if np.isnan(column.values[row]):
            return qcolor("paint_yellow", theme().dark, 0.25)
        return qcolor("accent", theme().dark, 0.14) if column.name == self.target else None

    def setData(self, index: Index, value: Any, role: int = 2) -> bool:
        try:
            if self.table and value != self.data(index):
                self.table = self.table.edited(index.row(), {self.table.names[index.column()]: str(value)})
                self.meant = mended(self.table)
                self.headerDataChanged.emit(Qt.Orientation.Horizontal, index.column(), index.column())
        except ValueError as error:
            self.say(str(error))
            return False
        self.say("")
        return True


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, read: Read, take: Take, target: Aim) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._read, self._take, self._aimed = read, take, target
        self._waiting = QTimer(self)
        self.summary, self.message = label("", "muted", wrap=True), label("", "bad", wrap=True)
        self.sheet, self.target, self.header = (
            Menu(_("Sheet")),
            Menu(_("target column")),
            Check(_("First row holds names")),
        )
        self.hidden = Check(_("Include hidden rows and columns"))
        self.model, self.view = Cells(self), QTableView()
        self.view.setModel(self.model)
        self.view.setAccessibleName(_("cells"))
        self.view.setCornerWidget(QWidget())
        self.view.horizontalHeader().setResizeContentsPrecision(30)
        self.view.horizontalHeader().setMaximumSectionSize(theme().px(260))
        self.view.verticalHeader().setDefaultSectionSize(theme().px(24))
        if target:
            self.target.setToolTip(_("The column to learn. A click on a column's name chooses it too."))
            self.target.currentTextChanged.connect(self.model.aim)
            self.view.horizontalHeader().sectionClicked.connect(self.target.setCurrentIndex)
            self.view.horizontalHeader().sectionClicked.connect(self.view.clearSelection)
        self._sheets, choice = QWidget(), QWidget()
        box(False, label(_("Sheet")), self.sheet, on=self._sheets)
        box(False, label(_("Target column")), self.target, on=choice)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = self.buttons.addButton(_("Use this table"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.apply)
        self.buttons.rejected.connect(self.reject)
        self.sheet.activated.connect(lambda: self.load(self.sheet.currentText(), None))
        self.header.clicked.connect(lambda on: self.load(self.sheet.currentText() or None, on))
        self.hidden.clicked.connect(lambda: self.load(self.sheet.currentText() or None, None))
        top = box(False, choice, self._sheets, self.header, self.hidden, gap=16)
        tools = {_("Add row"): self.add_row, _("Remove rows"): self.remove_rows, _("Remove column"): self.remove_column}
        bottom = box(False, *(button(text, act) for text, act in tools.items()), self.buttons)
        box(True, top, self.summary, self.view, self.message, bottom, margins=(10, 10, 10, 10), on=self)
        self._sheets.hide()
        self.hidden.hide()
        choice.setHidden(not target)
        self.resize(theme().px(920), theme().px(560))
        self.load(None, None)

    def load(self, sheet: str | None, header: bool | None) -> None:
        self.model.show(None)
        self.use.setEnabled(False)
        self.summary.setText(_("Reading…"))
        self.message.setText("")
        self._waiting.stop()
        read = partial(self._read, sheet, header, self.hidden.isChecked())

        def work() -> tuple[Reading, Table]:
            reading = read()
            return reading, mended(reading.table)

        self._waiting = in_background(self, work, self._collect)

    def _collect(self, reading: Future[tuple[Reading, Table]]) -> None:
        try:
            self._show(*reading.result())
        except ValueError as error:
            self.summary.setText("")
            self.message.setText(str(error))
            if isinstance(error, SheetError):
                self._list_sheets(error.sheets, error.sheet)

    def _list_sheets(self, sheets: Any, chosen: str) -> None:
        if not self.sheet.count():
            self.sheet.addItems(list(sheets))
            self.sheet.setCurrentText(chosen)
        self._sheets.setHidden(self.sheet.count() < 2)

    def _show(self, reading: Reading, meant: Table) -> None:
        table = reading.table
        self._list_sheets(reading.sheets, reading.sheet)
        self.header.setChecked(reading.headed)
        self.hidden.setVisible(reading.hidden)
        self.target.clear()
        self.target.addItems(table.names)
        if self._aimed:
            self.target.setCurrentText(self._aimed(meant))
        strays = [
            _("Not read as numbers: {stray}.").format(stray=stray_text(c))
            for c in meant.columns.values()
            if c.mostly_numbers
        ]
        size = _("Rows: {rows:,}. Columns: {columns}.").format(rows=table.length, columns=len(table.names))
        more = [_("The Data stage will list the rest.")] if len(meant.notes) > MOST_NOTES else []
        self.summary.setText(sentences(size, reading.layout, *meant.notes[:MOST_NOTES], *more))
        self.message.setText(sentences(*strays[:3]))
        self.model.show(table, meant)
        if len(table.names) <= 60:  # measuring more would hold up the window
            self.view.resizeColumnsToContents()
        self.use.setEnabled(True)
        self.use.setFocus()

    def _change(self, edit: Callable[[Table], Table]) -> None:
        try:
            self.model.show(self.model.table and edit(self.model.table))
        except ValueError as error:
            self.message.setText(str(error))

    def add_row(self) -> None:
        self._change(lambda table: table.edited(table.length, {}))
        self.view.setCurrentIndex(self.model.index(self.model.rowCount() - 1, 0))

    def remove_rows(self) -> None:
        kept = np.ones(self.model.rowCount(), dtype=bool)
        selection = self.view.selectionModel().selection()
        for i in range(selection.size()):
            kept[selection.at(i).top() : selection.at(i).bottom() + 1] = False
        self._change(lambda table: table.select(np.flatnonzero(kept)))

    def remove_column(self) -> None:
        table, j = self.model.table, self.view.currentIndex().column()
        if not table or j < 0 or len(table.names) < 2:
            self.message.setText(_("Click a cell of the column to remove. The table must keep one column."))
            return
        self.model.show(table.only(table.names[:j] + table.names[j + 1 :]))
        self.target.removeItem(j)
        self.message.setText("")

    def apply(self) -> None:
        self.hand_over(self._take, self.target.currentText() if self._aimed else "")

    def hand_over(self, take: Take, last: str) -> None:
        if table := self.model.table:
            columns = sorted(table.columns.values(), key=lambda column: column.name == last)
            if message := take(Table(columns, last, table.notes)):
                self.message.setText(message)
            else:
                self.accept()
