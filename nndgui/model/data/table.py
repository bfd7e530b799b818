"""A table of named columns as an immutable value, and the limits on its size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _, ngettext
from nndgui.model.numbers import nearest, quoted

from .cells import (
    HUGE,
    Cell,
    Packed,
    packed,
    text_of,
    tidy,
    unpacked,
)
from .column import Column, stray_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".mat", *WORKBOOKS)
"""What the file dialogs list. A file with any other ending is read as text."""
MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_BYTES = 200_000, 500, 5_000_000, 50_000_000
AT_ONCE = 1000
"""So many rows at a time are held as separate cells."""


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is too large; `rows` leaves out the header."""
    for size, most, problem in (
        (rows, MOST_ROWS, _("the table has more than {most:,} rows, which is the limit")),
        (columns, MOST_COLUMNS, _("the table has more than {most:,} columns, which is the limit")),
        (rows * columns, MOST_CELLS, _("the table has more than {most:,} cells, which is the limit")),
    ):
        if size > most:
            raise ValueError(problem.format(most=most))


def uneven_row(count: int, *, has_header: bool) -> str:
    """The template of the message about a row of this many cells."""
    if has_header:
        return ngettext(
            "row {row} has {count} cell, but the header has {wanted}",
            "row {row} has {count} cells, but the header has {wanted}",
            count,
        )
    return ngettext(
        "row {row} has {count} cell, but the first row has {wanted}",
        "row {row} has {count} cells, but the first row has {wanted}",
        count,
    )


class Table:
    """Columns of equal length. `tolist()` gives the rows, header first, from which `of_rows` makes an equal table."""

    def __init__(self, columns: Iterable[Column], target: str = "", notes: Sequence[str] = ()) -> None:
        """The `target` that was picked in the preview and the `notes` on how it was read are no part of its value."""
        self.target, self.notes = target, tuple(notes)
        self.columns = {column.name: column for column in columns}
        self.names = list(self.columns)
        self.length = len(self.columns[self.names[0]].values)
        for column in self.columns.values():
            column.values.flags.writeable = False

    @classmethod
    def of_numbers(cls, names: Sequence[str], values: Array) -> Table:
        return cls(Column(name, column.copy()) for name, column in zip(names, values.T, strict=True))

    @classmethod
    def of_rows(cls, rows: Sequence[Any]) -> Table:
        """From a header and rows of cells."""
        rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in rows[: MOST_ROWS + 2]]
        if not rows or not all(isinstance(row, list | tuple) for row in rows) or not rows[0]:
            raise ValueError(_("a table is a list of rows, the names of the columns first"))
        check_size(len(rows) - 1, len(rows[0]))
        for i, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ValueError(
                    uneven_row(len(row), has_header=True).format(row=i, count=len(row), wanted=len(rows[0]))
                )
        return cls.gathered(rows[0], iter(rows[1:]), _row)

    @classmethod
    def gathered(cls, header: Sequence[Any], rows: Iterator[Sequence[Any]], place: Callable[[int], int]) -> Table:
        """From rows as long as the header. In messages, `place` gives the number of a data row from its index."""
        names, parts = _names(header), [list[Packed]() for __ in header]
        while batch := list(islice(rows, AT_ONCE)):
            for part, column in zip(parts, zip(*batch, strict=True), strict=True):
                part.append(packed(list(column)))
        if not parts[0]:
            raise ValueError(_("the table has a header but no rows of data"))
        cells = (_simple(list(chain(*map(unpacked, parts.pop(0)))), name, place) for name in names)
        table = cls(_settled(map(Column.of_cells, names, cells), place))
        if sum(map(_text_size, table.columns.values())) > MOST_BYTES:
            raise ValueError(
                _("the table holds more than {most} MB of text, which is the limit").format(most=MOST_BYTES // 10**6)
            )
        return table

    def __getitem__(self, name: str) -> Column:
        """A column by its name, in any letter case."""
        found = [self.columns[name]] if name in self.columns else []
        found = found or [column for column in self.columns.values() if column.name.lower() == tidy(name).lower()]
        if len(found) != 1:
            raise ValueError(
                _("the table has no column {name}; {nearest}").format(
                    name=quoted(name), nearest=nearest(name, self.names)
                )
            )
        return found[0]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table) or (self.names, self.length) != (other.names, other.length):
            return False
        return all(
            a is b or (np.array_equal(a.values, b.values, equal_nan=True) and a.to_save() == b.to_save())
            for a, b in zip(self.columns.values(), other.columns.values(), strict=True)
        )

    def __hash__(self) -> int:
        return hash((*self.names, self.length))

    def __repr__(self) -> str:
        return ngettext("a table of {count} row", "a table of {count} rows", self.length).format(count=self.length)

    def rows(self) -> list[list[Any]]:
        """The rows below the header, as they were read."""
        return list(self._rows(Column.cells))

    def _rows(self, cells: Callable[[Column, slice], list[Cell]]) -> Iterator[list[Any]]:
        for start in range(0, self.length, AT_ONCE):
            columns = [cells(column, slice(start, start + AT_ONCE)) for column in self.columns.values()]
            yield from map(list, zip(*columns, strict=True))

    def tolist(self) -> list[list[Any]]:
        return [list(self.names), *self._rows(Column.to_save)]

    def lines(self) -> Iterator[list[Any]]:
        """The header and then the rows as they were written."""
        return chain([list(self.names)], self._rows(Column.as_written))

    def numbers(self) -> Array:
        """All cells as a matrix. Text or a gap is a ValueError."""
        for column in self.columns.values():
            if not column.numeric:
                raise ValueError(_("{stray}, where a number is needed").format(stray=stray_text(column)))
            if column.gaps:
                row = np.isnan(column.values).argmax() + 1
                raise ValueError(
                    _("row {row} of column {name} has no number").format(row=row, name=quoted(column.name))
                )
        return np.column_stack([column.values for column in self.columns.values()])

    def shares(self) -> list[str]:
        """If the last column holds fractions: it and those before it with which it sums to 1, or none."""
        total, last = np.zeros(self.length), self[self.names[-1]]
        names = [name for name, column in self.columns.items() if column.numeric]
        for taken, name in enumerate(reversed(names), 1) if (last.values % 1 > 0).any() else ():
            total += self[name].values
            if taken > 1 and np.isfinite(total).any() and not (np.abs(total - 1) > 0.02).any():
                return names[-taken:]
        return []

    def part(self, rows: Any) -> Table:
        """Some rows, in which each column keeps its type."""
        return Table((column.part(rows) for column in self.columns.values()), notes=self.notes)

    def head(self, rows: int, start: int = 0) -> Table:
        """So many rows, from `start` on."""
        return self.part(slice(start, start + rows))

    def only(self, names: Collection[str]) -> Table:
        return Table((column for name, column in self.columns.items() if name in names), notes=self.notes)

    def select(self, rows: Array) -> Table:
        """These rows only, read afresh: a column whose last piece of text goes with the others becomes numeric."""
        if not len(rows):
            raise ValueError(_("the table must keep at least one row"))
        given = (column.source or column for column in self.columns.values())
        return Table(_settled(Column.of_cells(c.name, c.as_written(rows), c.mark) for c in given), notes=self.notes)

    def edited(self, row: int, cells: dict[str, Any]) -> Table:
        """With some cells of a row replaced. The row after the last is a new one."""
        check_size(max(self.length, row + 1), len(self.names))

        def edit(column: Column) -> Column:
            given, new = column.source or column, _simple([cells.get(column.name)], column.name, _row)[0]
            if row < self.length and column.name not in cells:
                return given
            if column.unit and isinstance(new, int | float):
                new = f"{str(new).replace('.', column.mark or '.')} {column.unit}"
            old = given.as_written()
            return Column.of_cells(column.name, [*old[:row], new, *old[row + 1 :]], given.mark)

        return Table(_settled(map(edit, self.columns.values())), notes=self.notes)

    def joined(self, columns: Iterable[Column]) -> Table:
        """With more columns on the right, renamed where their names are taken."""
        joined = dict(self.columns)
        for column in columns:
            name = column.name
            while name in joined:
                name += "_new"
            joined[name] = replace(column, name=name)
        return Table(joined.values())


def _row(index: int) -> int:
    return index + 1


def _text_size(column: Column) -> int:
    if not column.labels:
        return 0
    sizes = np.array([len(label.encode()) for label in column.labels])
    return int(sizes[column.values[~np.isnan(column.values)].astype(int)].sum())


def _names(header: Sequence[Any]) -> list[str]:
    texts = [tidy(cell) if isinstance(cell, str) else text_of(cell) for cell in _simple(list(header), "", _row)]
    names = [text or f"column {j + 1}" for j, text in enumerate(texts)]
    for name, times in Counter(names).items():
        if times > 1:
            first, second = [j + 1 for j, other in enumerate(names) if other == name][:2]
            raise ValueError(
                _("duplicate header: columns {first} and {second} are both named {name}").format(
                    first=first, second=second, name=quoted(name)
                )
            )
    return names


def _simple(cells: list[Any], name: str, place: Callable[[int], int]) -> list[Any]:
    """Cells as Python's own numbers and text."""
    kinds = set(map(type, cells))
    if kinds <= {float, str, bool, type(None)}:
        return cells
    simple = []
    for i, cell in enumerate(cells):
        cell = cell.item() if isinstance(cell, np.generic) else cell
        if hasattr(cell, "isoformat"):
            cell = cell.isoformat().replace("T", " ").removesuffix(" 00:00:00")
        if not isinstance(cell, int | float | str | None):
            where = _("row {row} of column {name}").format(row=place(i), name=quoted(name)) if name else _("the header")
            raise ValueError(
                _("{where} holds {cell}, which is neither a number nor text").format(where=where, cell=quoted(cell))
            )
        if isinstance(cell, int) and abs(cell) >= 10**15:  # a float would lose its last digits
            cell = np.inf if abs(cell) > HUGE else str(cell)
        simple.append(cell)
    return simple


def _settled(given: Iterable[Column], place: Callable[[int], int] = _row) -> list[Column]:
    """A number such as 1,234 or 1.234 is read with the decimal mark that the rest of the table uses."""
    columns = list(given)
    marks = {column.mark for column in columns if column.mark and not column.open}
    if len(marks) == 1:
        columns = [Column.of_cells(c.name, c.as_written(), *marks) if c.open and not c.borrowed else c for c in columns]
    for column in columns:
        if (huge := np.abs(column.values) > HUGE).any():
            raise ValueError(
                _("row {row} of column {name} holds too large a number").format(
                    row=place(int(huge.argmax())), name=quoted(column.name)
                )
            )
    return columns
