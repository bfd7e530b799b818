"""A dialog that edits a list of numbers, a matrix, or a data set with its targets, as a table."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QTableView, QWidget

from nndgui.engine.arrays import Array, padded
from nndgui.kit.data.dialog import choose_table, open_table
from nndgui.kit.host import Host
from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import Flow, box, button, label, ok_or_cancel
from nndgui.language import _
from nndgui.model.data.mending import matrix_of
from nndgui.model.data.reading import read_text
from nndgui.model.data.table import Table
from nndgui.model.demo import Demo
from nndgui.model.matrix_text import is_matrix_text, read_matrix
from nndgui.model.numbers import parse_number, sub, typed
from nndgui.model.parameters import Numbers

Index = QModelIndex | QPersistentModelIndex


def read_numbers(text: str) -> Array:
    """Pasted rows of numbers, with or without a header, or a matrix as MATLAB or Python writes it."""
    if "[" in text and text.rstrip().rstrip(";.'’′^Tᵀ").endswith("]"):
        return read_matrix(text)
    return matrix_of(read_text(text).table)


class Cells(QAbstractTableModel):
    """The parameter's columns, then those of the parameters beside it."""

    def __init__(self, table: ArrayTable) -> None:
        super().__init__(table)
        self.table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.cells)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.table.cells.shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.table.headings()[section]
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = 0) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return typed(self.table.cells[index.row(), index.column()], 10)
        return None

    def setData(self, index: Index, value: Any, role: int = 2) -> bool:
        try:
            if is_matrix_text(str(value)):
                self.table.take(read_matrix(str(value)))
            elif value != self.data(index):
                self.table.cells[index.row(), index.column()] = parse_number(str(value))
        except ValueError as error:
            self.table.message.setText(_("Row {row}: {error}").format(row=index.row() + 1, error=error))
            return False
        self.table.message.setText("")
        return True


class ArrayTable(QDialog):
    def __init__(self, demo: Demo[Any], parameter: Numbers, host: Host, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(parameter.label[:1].upper() + parameter.label[1:])
        self.host, value = host, demo.values[parameter.name]
        self.parts: list[Any] = [parameter, *(demo.parameters[name] for name in parameter.beside)]
        values = [np.asarray(demo.values[part.name], dtype=float) for part in self.parts]
        self.shapes = [array.shape[1:] for array in values]
        self.cells = np.hstack(
            [padded(array, len(value)).reshape(len(value), w) for array, w in zip(values, self.widths, strict=True)]
        )
        self.model, self.view, self.message = Cells(self), QTableView(), label("", "bad", wrap=True)
        self.view.setModel(self.model)
        self.view.setAccessibleName(parameter.label)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.horizontalHeader().setMinimumSectionSize(theme().px(46))
        tools = [button(_("Add row"), self.add_row), button(_("Remove row"), self.remove_row)]
        if value.ndim == 2 and parameter.shape[1][0] != parameter.shape[1][1]:
            tools += [
                button(_("Add column"), lambda: self.widen(1)),
                button(_("Remove column"), lambda: self.widen(-1)),
            ]
        tools += [button(_("Clear"), lambda: self.replace(self.cells[:0])), button(_("Paste"), self.paste)]
        tools += [button(_("Load…"), lambda: choose_table(self, self.load), _("Read the numbers from a table's file"))]
        ok = ok_or_cancel(self, self.apply)
        QShortcut(QKeySequence.StandardKey.Paste, self.view, self.paste)
        box(True, Flow(tools), self.view, self.message, ok, margins=(10, 10, 10, 10), on=self)
        self.resize(theme().px(480), theme().px(440))

    @property
    def widths(self) -> list[int]:
        return [int(np.prod(shape)) for shape in self.shapes]

    def headings(self) -> list[str]:
        names: list[str] = []
        for part, width in zip(self.parts, self.widths, strict=True):
            symbol = getattr(part, "symbol", "") or part.label.split()[-1]
            own = getattr(part, "names", ())
            names += own if len(own) == width else [symbol + (sub(j + 1) if width > 1 else "") for j in range(width)]
        return names

    def replace(self, cells: Array) -> None:
        self.model.beginResetModel()
        self.cells = cells
        self.model.endResetModel()
        self.message.setText("")

    def add_row(self) -> None:
        self.replace(np.vstack([self.cells, self.cells[-1:]]) if len(self.cells) else padded(self.cells, 1))
        self.view.setCurrentIndex(self.model.index(len(self.cells) - 1, 0))

    def remove_row(self) -> None:
        if len(self.cells):
            rows = {index.row() for index in self.view.selectionModel().selectedIndexes()} or {-1}
            self.replace(np.delete(self.cells, list(rows), axis=0))

    def widen(self, by: int) -> None:
        width, (least, most) = self.widths[0], self.parts[0].shape[1]
        if least <= width + by <= most:
            self.shapes[0] = (width + by,)
            self.replace(np.insert(self.cells, width, 0.0, axis=1) if by > 0 else np.delete(self.cells, width - 1, 1))

    def paste(self) -> None:
        try:
            self.take(read_numbers(QApplication.clipboard().text()))
        except ValueError as error:
            self.message.setText(_("Cannot paste: {error}").format(error=error))

    def load(self, path: Path) -> None:
        def take(table: Table) -> str:
            try:
                self.take(matrix_of(table))
            except ValueError as error:
                return str(error)
            return ""

        open_table(self, path, take, target=None)

    def take(self, rows: Array) -> None:
        """Replace all cells by rows from elsewhere."""
        first, others = self.parts[0], self.widths[1:]
        if not rows.size:
            self.replace(self.cells[:0])
            return
        if len(first.shape) == 1 and not others and len(rows) == 1:
            rows = rows.T
        while len(others) > 1 and rows.shape[1] < self.widths[0] + sum(others):  # later columns may be left out
            rows = np.hstack([rows, np.zeros((len(rows), 1))])
        width = rows.shape[1] - sum(others)
        if len(first.shape) == 2 and first.shape[1][0] <= width <= first.shape[1][1]:
            self.shapes[0] = (width,)
        elif width != self.widths[0]:
            raise ValueError(
                _("the columns must be {names}, but there are {count}").format(
                    names=", ".join(self.headings()), count=rows.shape[1]
                )
            )
        self.replace(rows)

    def apply(self) -> None:
        columns = np.split(self.cells, np.cumsum(self.widths)[:-1], axis=1)
        parts = zip(self.parts, columns, self.shapes, strict=True)
        changes = {part.name: cells.reshape(len(cells), *shape) for part, cells, shape in parts}
        if message := self.host.edit(changes, quiet=True):
            self.message.setText(message)
        else:
            self.accept()
