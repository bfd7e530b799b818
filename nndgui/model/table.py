"""A table of named columns as an immutable value, and the limits on its size."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array

from .cells import (
    DATE,
    HUGE,
    Ambiguous,
    Cell,
    Packed,
    is_number,
    numbers,
    order,
    packed,
    text_of,
    tidy,
    unpacked,
    whole,
)
from .numbers import count, nearest, quoted

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_BYTES = 200_000, 500, 5_000_000, 50_000_000
AT_ONCE = 1000
"""So many rows at a time are held as separate cells."""


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is too large; `rows` leaves out the header."""
    for size, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if size > most:
            raise ValueError(f"the table has more than {most:,} {what}, which is the limit")


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or for a column of text each row's index into the sorted `labels`. NaN is a missing cell."""

    name: str
    values: Array
    labels: tuple[str, ...] | None = None

    @classmethod
    def of_text(cls, name: str, cells: Sequence[Any]) -> Column:
        texts = {key: text_of(key[1]) for key in {(type(cell), cell) for cell in cells}}
        labels = sorted({text for text in texts.values() if text is not None}, key=order)
        codes = {label: i for i, label in enumerate(labels)}
        values = np.array([codes.get(texts[type(cell), cell] or "") for cell in cells], dtype=float)
        return cls(name, values, tuple(labels))

    @property
    def numeric(self) -> bool:
        return self.labels is None

    @cached_property
    def gaps(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def dates(self) -> bool:
        return bool(self.labels) and all(map(DATE.fullmatch, (self.labels or ())[:200]))

    @cached_property
    def mostly_numbers(self) -> bool:
        """Whether this column of text looks like numbers with a slip among them."""
        labels = self.labels or ()
        sample = labels[:: max(len(labels) // 40, 1)]
        return len(labels) >= 4 and sum(map(is_number, sample)) >= 0.7 * len(sample)

    def cells(self, rows: Any = slice(None)) -> list[Cell]:
        values, labels = self.values[rows].tolist(), self.labels
        if labels is None:
            return [whole(value) if math.isfinite(value) else None for value in values]
        return [labels[int(value)] if value == value else None for value in values]

    def categories(self) -> tuple[list[Any], Array]:
        """The distinct values in order, and each row's index among them, −1 where it is missing."""
        known, codes = ~np.isnan(self.values), np.full(len(self.values), -1)
        if self.labels is not None:
            codes[known] = self.values[known]
            return list(self.labels), codes
        distinct, codes[known] = np.unique(self.values[known], return_inverse=True)
        return [whole(value) for value in distinct.tolist()], codes


def stray_text(column: Column) -> str:
    """Where a column that should be numeric is not."""
    words = [i for i, label in enumerate(column.labels or ()) if not is_number(label)]
    row = int(np.isin(column.values, words).argmax())
    return f"row {row + 1} of column {quoted(column.name)} holds the text {quoted(column.cells([row])[0])}"


class Table:
    """Columns of equal length. `tolist()` gives the rows, header first, from which `of_rows` makes an equal table."""

    def __init__(self, columns: Iterable[Column], target: str = "") -> None:
        """`target` is the column that was picked in the preview. It is no part of the table's value."""
        self.target = target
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
            raise ValueError("a table is a list of rows, the names of the columns first")
        check_size(len(rows) - 1, len(rows[0]))
        for i, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ValueError(f"row {i} has {count(len(row), 'cell')}, but the header has {len(rows[0])}")
        return cls.gathered(rows[0], iter(rows[1:]), lambda row: f"row {row + 1}")

    @classmethod
    def gathered(cls, header: Sequence[Any], rows: Iterator[Sequence[Any]], place: Callable[[int], str]) -> Table:
        """From rows as long as the header. In messages, `place` names a data row by its index."""
        names, parts = _names(header), [list[Packed]() for _ in header]
        while batch := list(islice(rows, AT_ONCE)):
            for part, column in zip(parts, zip(*batch, strict=True), strict=True):
                part.append(packed(list(column)))
        if not parts[0]:
            raise ValueError("the table has a header but no rows of data")
        cells = [packed(_simple(list(chain(*map(unpacked, parts.pop(0)))), name, place)) for name in names]
        table = cls(_columns(names, cells, place))
        if sum(map(_text_size, table.columns.values())) > MOST_BYTES:
            raise ValueError(f"the table holds more than {MOST_BYTES // 10**6} MB of text, which is the limit")
        return table

    def __getitem__(self, name: str) -> Column:
        """A column by its name, in any letter case."""
        found = [self.columns[name]] if name in self.columns else []
        found = found or [column for column in self.columns.values() if column.name.lower() == tidy(name).lower()]
        if len(found) != 1:
            raise ValueError(f"the table has no column {quoted(name)}; {nearest(name, self.names)}")
        return found[0]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table) or (self.names, self.length) != (other.names, other.length):
            return False
        return all(
            a is b or (a.labels == b.labels and np.array_equal(a.values, b.values, equal_nan=True))
            for a, b in zip(self.columns.values(), other.columns.values(), strict=True)
        )

    def __hash__(self) -> int:
        return hash((*self.names, self.length))

    def __repr__(self) -> str:
        return f"a table of {count(self.length, 'row')}"

    def rows(self, which: Any = slice(None)) -> list[list[Any]]:
        return [list(row) for row in zip(*(column.cells(which) for column in self.columns.values()), strict=True)]

    def tolist(self) -> list[list[Any]]:
        return list(self.lines())

    def lines(self) -> Iterator[list[Any]]:
        """The header and then the rows, made as they are needed."""
        yield list(self.names)
        for start in range(0, self.length, AT_ONCE):
            yield from self.rows(slice(start, start + AT_ONCE))

    def numbers(self) -> Array:
        """All cells as a matrix. Text or a gap is a ValueError."""
        for column in self.columns.values():
            if not column.numeric:
                raise ValueError(f"{stray_text(column)}, where a number is needed")
            if column.gaps:
                row = np.isnan(column.values).argmax() + 1
                raise ValueError(f"row {row} of column {quoted(column.name)} has no number")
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

    def head(self, rows: int, start: int = 0) -> Table:
        """So many rows, from `start` on."""
        return Table(Column(c.name, c.values[start : start + rows], c.labels) for c in self.columns.values())

    def select(self, rows: Array) -> Table:
        """These rows only. A column whose last piece of text goes with them becomes numeric."""
        if not len(rows):
            raise ValueError("the table must keep at least one row")
        return Table(
            Column(c.name, c.values[rows]) if c.numeric else _columns([c.name], [c.cells(rows)], str)[0]
            for c in self.columns.values()
        )

    def edited(self, row: int, cells: dict[str, Any]) -> Table:
        """With some cells of a row replaced. The row after the last is a new one."""
        check_size(max(self.length, row + 1), len(self.names))

        def edit(column: Column) -> Column:
            if row < self.length and column.name not in cells:
                return column
            new = _columns([column.name], [[cells.get(column.name)]], lambda _: f"row {row + 1}")[0]
            if column.numeric and new.numeric:
                return Column(column.name, np.concatenate([column.values[:row], new.values, column.values[row + 1 :]]))
            old = column.cells()
            return _columns([column.name], [[*old[:row], *new.cells(), *old[row + 1 :]]], str)[0]

        return Table(map(edit, self.columns.values()))

    def joined(self, columns: Iterable[Column]) -> Table:
        """With more columns on the right, renamed where their names are taken."""
        joined = dict(self.columns)
        for column in columns:
            name = column.name
            while name in joined:
                name += "_new"
            joined[name] = Column(name, column.values, column.labels)
        return Table(joined.values())


def _text_size(column: Column) -> int:
    if not column.labels:
        return 0
    sizes = np.array([len(label.encode()) for label in column.labels])
    return int(sizes[column.values[~np.isnan(column.values)].astype(int)].sum())


def _names(header: Sequence[Any]) -> list[str]:
    texts = [tidy(cell) if isinstance(cell, str) else text_of(cell) for cell in _simple(list(header), "", str)]
    names = [text or f"column {j + 1}" for j, text in enumerate(texts)]
    for name, times in Counter(names).items():
        if times > 1:
            first, second = [j + 1 for j, other in enumerate(names) if other == name][:2]
            raise ValueError(f"duplicate header: columns {first} and {second} are both named {quoted(name)}")
    return names


def _simple(cells: list[Any], name: str, place: Callable[[int], str]) -> list[Any]:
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
            where = f"{place(i)} of column {quoted(name)}" if name else "the header"
            raise ValueError(f"{where} holds {quoted(cell)}, which is neither a number nor text")
        simple.append(np.inf if isinstance(cell, int) and abs(cell) > HUGE else cell)
    return simple


def _columns(names: Sequence[str], cells: Sequence[Packed], place: Callable[[int], str]) -> list[Column]:
    """A number such as 1,234 or 1.234 is read with the decimal mark that the rest of the table uses."""
    found: dict[int, tuple[Array, str] | None] = {}
    for j, column in enumerate(cells):
        try:
            found[j] = numbers(unpacked(column))
        except Ambiguous:
            continue
    marks = {read[1] for read in found.values() if read and read[1]}
    firsts = (cell for column in cells for cell in unpacked(column)[:50])
    if not marks and any(type(cell) is float and not cell.is_integer() for cell in firsts):
        marks = {"."}
    mark = marks.pop() if len(marks) == 1 else ""
    columns = []
    for j, (name, column) in enumerate(zip(names, map(unpacked, cells), strict=True)):
        unclear, read = j not in found, found.pop(j, None)
        if unclear or (mark == "," and read and not read[1]):
            try:
                read = numbers(column, mark)
            except Ambiguous as error:
                where = f"{place(column.index(error.args[0]))} of column {quoted(name)}"
                raise ValueError(f"{where}: {error.args[1]}; write it without a comma") from None
        if read and (huge := np.abs(read[0]) > HUGE).any():
            row = int(huge.argmax())
            raise ValueError(f"{place(row)} of column {quoted(name)}: {quoted(column[row])} is too large a number")
        columns.append(Column(name, read[0] + 0.0) if read else Column.of_text(name, column))
    return columns
