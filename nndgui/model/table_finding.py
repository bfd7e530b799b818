"""Finding a table among the rows of a file: its header, and the titles, units and totals around it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from .cells import Packed, is_missing, is_number, packed, readings, tidy, unpacked
from .numbers import count, quoted
from .table import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Column, Table, check_size

MARGIN = 40
"""So many rows of titles and notes may surround a table."""
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale?|totaal|average|mean):?", re.IGNORECASE)
_MEASURED = re.compile(r"([-+−]?[\d.,]*\d)( ?)([^\W\d_][^\s\d]{0,7}|°[CF]?)")

Line = tuple[int, list[Any]]
"""A row's number in the file, and its cells."""


class Reading(NamedTuple):
    """A table, with a sentence for each thing that was decided in reading it."""

    table: Table
    notes: list[str]
    headed: bool
    sheets: Sequence[str] = ()
    sheet: str = ""
    rivals: Sequence[str] = ()
    """Other sheets that could as well have been meant."""


def _filled(cells: Iterable[Any]) -> list[int]:
    return [j for j, cell in enumerate(cells) if not isinstance(cell, str) or cell.strip()]


def locate(source: Iterable[Line], header: bool | None) -> Reading:
    """Find the table among titles, empty rows and totals."""
    lines: list[tuple[int, Packed]] = []
    cells = 0
    for number, row in source:
        if row and (_filled(row[:1]) or _filled(row)):
            lines.append((number, packed(row)))
            cells += len(row)
            if len(lines) > MOST_ROWS + MARGIN or len(row) > MOST_COLUMNS + 1 or cells > 1.1 * MOST_CELLS:
                check_size(len(lines) - 1, _filled(row)[-1] + 1)
    if not lines:
        raise ValueError("there is no table in it")
    top, start = _find_header([(number, unpacked(row)) for number, row in lines[: 2 * MARGIN]])
    if header is not None and header != (top is not None):
        top, start = (start, start + 1) if header else (None, top or 0)
    first = start if top is None else top
    notes = [f"{count(first, 'row')} above the table left out."] if first else []
    if top is not None and start > top + 1:
        notes.append(f"Row {lines[top + 1][0]} is taken for units and left out.")
    body = lines[start:]
    while len(body) > 1 and len(lines) - start - len(body) < MARGIN and (what := _footer(body)):
        notes.append(f"Row {body.pop()[0]} is taken for {what} and left out.")

    def rows() -> Iterator[list[Any]]:
        return (unpacked(row) for _, row in body)

    names = unpacked(lines[first][1])
    named = _filled(names)
    empty = set(range(len(names))) - set(named)
    for row in rows() if empty else ():
        empty -= {j for j in empty if _filled(row[j : j + 1])}
    used = [j for j in range(len(names)) if j not in empty]
    for (number, _), row in zip(body, rows(), strict=True):
        if len(row) <= used[-1] or (len(row) > len(names) and _filled(row[len(names) :])):
            first_row = "the first row" if top is None else "the header"
            raise ValueError(f"row {number} has {count(len(row), 'cell')}, but {first_row} has {used[-1] + 1}")
    if top is None:
        notes.append("There is no header, so the columns are numbered.")
    elif named[0] > used[0] and [str(row[used[0]]) for row in islice(rows(), 3)] in (["0", "1", "2"], ["1", "2", "3"]):
        notes.append("The first column only numbers the rows and is left out.")
        used = used[1:]
    check_size(len(body), len(used))
    kept = (row if len(row) == len(used) else [row[j] for j in used] for row in rows())

    def place(row: int) -> str:
        return f"row {body[row][0]}"

    table = Table.gathered([None if top is None else names[j] for j in used], kept, place)
    columns = [_mended(_without_unit(column, notes, place), notes) for column in table.columns.values()]
    return Reading(Table(columns), notes, top is not None)


def _find_header(lines: Sequence[Line]) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data."""
    rows = [row for _, row in lines]
    sample = rows[len(rows) // 2 :]
    width = Counter(map(len, sample)).most_common(1)[0][0]
    columns = [[row[j] for row in sample if j < len(row) and not is_missing(row[j])] for j in range(width)]
    numeric = [j for j, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)]
    filled = [len(_filled(row)) for row in rows]

    def holds_data(i: int) -> bool:
        cells = [rows[i][j] for j in numeric if j < len(rows[i]) and not is_missing(rows[i][j])]
        return bool(cells) and all(map(is_number, cells)) and 2 * filled[i] > max(filled[:i], default=max(filled))

    start = next((i for i in range(min(len(rows), MARGIN)) if holds_data(i)), None)
    if start is None:
        top = next(i for i, n in enumerate(filled) if n >= max(filled) - (max(filled) > 3))
        return (None, top) if all(map(is_number, rows[top])) else (top, top + 1)
    full = [i for i in range(start) if filled[i] == max(filled[:start]) and 2 * filled[i] > filled[start]]
    if not full:
        return (start, start + 1) if _numbers_as_names(rows[start:], numeric) else (None, start)
    # Of equally full rows, details of an export stand apart from the table, and group names repeat.
    full = [i for i in full if len(set(map(str, rows[i]))) >= filled[i]] or full
    top = next((i for i in full if lines[full[-1]][0] - lines[i][0] == full[-1] - i < 2), full[-1])
    units = [rows[top + 1][j] for j in numeric if j < len(rows[top + 1]) and not is_missing(rows[top + 1][j])]
    labels = [j for j in _filled(rows[top + 1]) if j < width and rows[top + 1][j] in columns[j]]
    skip = start == top + 2 and units and not labels and not any(re.search(r"(^|\s)\d", str(u)) for u in units)
    return top, top + 1 + bool(skip)


def _numbers_as_names(rows: Sequence[list[Any]], numeric: Sequence[int]) -> bool:
    """Whether a first row of numbers is a header after all: 0, 1, 2, …, or one that ends in a name of its own."""
    first, rest = rows[0], [row for row in rows[1:] if len(row) == len(rows[0])]
    values = [readings(str(first[j])).get(".", np.nan) for j in numeric if j < len(first)]
    if len(rest) < 8 or len(values) < 3 or not (np.diff(values) > 0).all():
        return False
    texts = [[row[j] for row in rest] for j in range(len(first)) if j not in numeric]
    if any(2 * len(set(cells)) < len(cells) and not set(first) & set(cells) for cells in texts):
        return True
    return values == list(range(len(values))) and all(
        "." in str(row[numeric[0]]).removesuffix(".0") for row in rest[:3]
    )


def _footer(body: Sequence[tuple[int, Packed]]) -> str:
    """What the last row is, if it is not data."""
    number, before = body[-1][0], body[-2][0]
    first, above, row = (unpacked(body[i][1]) for i in (0, -2, -1))
    filled = _filled(row)
    label, j = row[filled[0]], filled[0]
    if not isinstance(label, str) or is_number(label) or is_missing(label):
        return ""
    others = (unpacked(other)[j : j + 1] for _, other in body[:-1])
    if _TOTAL.fullmatch(tidy(label)) and len(row) > 1 and [label] not in others:
        return "totals"
    apart = number > before + 1 or len(_filled(above)) == 1 or (" " in label and is_number(first[0]))
    return "a note" if filled == [0] and len(_filled(first)) > 1 and apart else ""


def _without_unit(column: Column, notes: list[str], place: Callable[[int], str]) -> Column:
    """Numbers that all carry one unit, as in `48 mm`. A few codes such as `1a` and `2a` stay text."""
    labels = column.labels or ()
    if not labels or not (first := _MEASURED.fullmatch(labels[0])) or not (first[2] or len(labels) > 4):
        return column
    bare = [label.removesuffix(first[3]) for label in labels]
    if not all(label.endswith(first[3]) and is_number(rest) for label, rest in zip(labels, bare, strict=True)):
        return column
    notes.append(f"In column {quoted(column.name)}, the unit {quoted(first[3])} is left off the numbers.")
    cells = Column(column.name, column.values, tuple(bare)).cells()
    return Table.gathered([column.name], ([cell] for cell in cells), place)[column.name]


def _mended(column: Column, notes: list[str]) -> Column:
    """Join the spellings of a word that differ only in case, width or a final full stop. `Aa` and `AA` stay apart."""
    if column.numeric and column.name.lower() == "date" and ((column.values > 2e4) & (column.values < 7e4)).all():
        notes.append(f"Column {quoted(column.name)} holds a spreadsheet's day numbers, which are read as dates.")
        days = np.datetime64("1899-12-30") + column.values.astype(int)
        return Column.of_text(column.name, days.astype(str).tolist())
    if column.labels is None or not 1 < len(column.labels) <= 200:
        return column
    uses = np.bincount(column.values[~np.isnan(column.values)].astype(int))
    usual: dict[str, str] = {}
    spelling = {}
    for i in sorted(range(len(uses)), key=lambda i: (-uses[i], column.labels and not column.labels[i].islower())):
        label = column.labels[i]
        key = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        word = key in ("yes", "no") or (len(key) > 3 and len(set(key)) > 2)
        if word and usual.setdefault(key, label) != label:
            spelling[label] = usual[key]
            notes.append(f"In column {quoted(column.name)}, {quoted(label)} is read as {quoted(usual[key])}.")
    return Column.of_text(column.name, [spelling.get(str(c), c) for c in column.cells()]) if spelling else column
