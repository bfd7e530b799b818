"""Finding a table among the rows of a file: its header, and the titles, units and totals around it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.language import _, ngettext

from .cells import Packed, is_missing, is_number, packed, readings, tidy, unpacked
from .dates import DATE
from .table import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Table, check_size, uneven_row

MARGIN = 40
"""So many rows of titles and notes may surround a table."""
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale?|totaal|average|mean|合计|总计|平均):?", re.IGNORECASE)

Line = tuple[int, list[Any]]
"""A row's number in the file, and its cells."""


class Reading(NamedTuple):
    """A table, whose notes tell what was left out, and what else the preview says about its file."""

    table: Table
    headed: bool
    layout: str = ""
    hidden: bool = False
    """Whether the sheet has hidden rows or columns."""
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
        raise ValueError(_("there is no table in it"))
    top, start = _find_header([(number, unpacked(row)) for number, row in lines[: 2 * MARGIN]])
    if header is not None and header != (top is not None):
        top, start = (start, start + 1) if header else (None, top or 0)
    first = start if top is None else top
    above = ngettext("{count} row above the table left out.", "{count} rows above the table left out.", first)
    notes = [above.format(count=first)] if first else []
    if top is not None and start > top + 1:
        notes.append(_("Row {number} is taken for units and left out.").format(number=lines[top + 1][0]))
    body = lines[start:]
    while len(body) > 1 and len(lines) - start - len(body) < MARGIN and (note := _footer(body)):
        notes.append(note.format(number=body.pop()[0]))
    if top is not None and header is None and not any(map(is_number, unpacked(lines[top][1]))):
        repeats = [number for number, row in body if row == lines[top][1]]
        notes += [_("Row {number} repeats the header and is left out.").format(number=number) for number in repeats[:3]]
        body = [line for line in body if line[1] != lines[top][1]]

    def rows() -> Iterator[list[Any]]:
        return (unpacked(row) for __, row in body)

    names = unpacked(lines[first][1])
    is_short = top is not None and all(len(row) == len(names) + 1 and _filled(row[-1:]) for row in rows())
    if is_short and body and len({row[0] for row in rows()}) == len(body):
        names = ["", *names]
        notes.append(_("The header is one cell short, so the first column is taken for the rows' names."))
    empty = set(range(len(names))) - set(_filled(names))
    for row in rows() if empty else ():
        empty -= {j for j in empty if _filled(row[j : j + 1])}
    used = [j for j in range(len(names)) if j not in empty]
    for (number, __), row in zip(body, rows(), strict=True):
        if len(row) <= used[-1] or (len(row) > len(names) and _filled(row[len(names) :])):
            problem = uneven_row(len(row), has_header=top is not None)
            raise ValueError(problem.format(row=number, count=len(row), wanted=used[-1] + 1))
    if top is None:
        notes.append(_("There is no header, so the columns are numbered."))
    check_size(len(body), len(used))
    kept = (row if len(row) == len(used) else [row[j] for j in used] for row in rows())
    table = Table.gathered([None if top is None else names[j] for j in used], kept, lambda row: body[row][0])
    return Reading(Table(table.columns.values(), notes=notes), top is not None)


def _find_header(lines: Sequence[Line]) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data."""
    rows = [row for __, row in lines]
    sample = rows[len(rows) // 2 :]
    width = Counter(map(len, sample)).most_common(1)[0][0]
    columns = [[row[j] for row in sample if j < len(row) and not is_missing(row[j])] for j in range(width)]
    numeric = [j for j, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)]
    filled = [len(_filled(row)) for row in rows]

    def holds_data(i: int) -> bool:
        cells = [rows[i][j] for j in numeric if j < len(rows[i]) and not is_missing(rows[i][j])]
        if not cells:  # a row of gaps is data unless it has words of its own
            return bool(numeric) and len(rows[i]) == width and (_recurs(rows[i:]) or all(map(is_missing, rows[i])))
        return all(map(is_number, cells)) and 2 * filled[i] > max(filled[:i], default=max(filled))

    start = next((i for i in range(min(len(rows), MARGIN)) if holds_data(i)), None)
    if start is None:
        top = next(i for i, n in enumerate(filled) if n >= max(filled) - (max(filled) > 3))
        return (None, top) if all(map(is_number, rows[top])) or _recurs(rows[top:]) else (top, top + 1)
    full = [i for i in range(start) if filled[i] == max(filled[:start]) and 2 * filled[i] > filled[start]]
    if not full:
        while start and len(rows[start - 1]) == width and any(is_number(rows[start - 1][j]) for j in numeric):
            start -= 1  # a row that is mostly gaps
        return (start, start + 1) if _numbers_as_names(rows[start:], numeric) else (None, start)
    # Of equally full rows, details of an export stand apart from the table, and group names repeat.
    full = [i for i in full if len(set(map(str, rows[i]))) >= filled[i]] or full
    top = next((i for i in full if lines[full[-1]][0] - lines[i][0] == full[-1] - i < 2), full[-1])
    units = [rows[top + 1][j] for j in numeric if j < len(rows[top + 1]) and not is_missing(rows[top + 1][j])]
    labels = [j for j in _filled(rows[top + 1]) if j < width and rows[top + 1][j] in columns[j]]
    skip = start == top + 2 and units and not labels and not any(re.search(r"(^|\s)\d", str(u)) for u in units)
    return top, top + 1 + bool(skip)


def _recurs(rows: Sequence[list[Any]]) -> bool:
    """Whether the words of the first row come again further down their columns, as names of columns do not."""
    below, again = [row for row in rows[1:] if row != rows[0]] or rows[1:], []
    for j in (j for j, cell in enumerate(rows[0]) if not is_missing(cell)):
        cells = [row[j] for row in below if j < len(row)]
        if len(set(cells)) < len(cells):
            again.append(rows[0][j] in cells)
    return sum(again) >= 2 or again == [True]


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


def _shape(cell: Any) -> str:
    """What `week 3` and `week 41` have in common, or any two names."""
    return re.sub(r"[^\W\d]+([ '-][^\W\d]+)*", "a", re.sub(r"\d+", "0", str(cell).strip()))


def _sums_up(row: list[Any], above: Sequence[list[Any]]) -> bool:
    """Whether a row has the mean of some column above it, or a number as large as a sum would be."""
    for j in (j for j, cell in enumerate(row) if is_number(cell)):
        cells = [other[j] for other in (*above, row) if j < len(other) and is_number(other[j])]
        *values, last = (next(iter(readings(str(cell)).values()), np.nan) for cell in cells)
        if values and (last > max(values) or np.isclose(last, [np.mean(values), sum(values)], rtol=0.01).any()):
            return True
    return False


def _footer(body: Sequence[tuple[int, Packed]]) -> str:
    """The template of the note on the last row, if it cannot be data."""
    row = unpacked(body[-1][1])
    j, *others = _filled(row)
    label = row[j]
    if not isinstance(label, str) or is_number(label) or is_missing(label) or DATE.fullmatch(label.strip()):
        return ""
    sample = [cells for __, other in body[:-1][:MARGIN] if len(_filled(cells := unpacked(other))) > 1]
    alike = _shape(label) in {_shape(other[j]) for other in sample if j < len(other)}
    if sample and _TOTAL.fullmatch(tidy(label)):
        above = [unpacked(other) for __, other in body[:-1]]
        is_data = alike and (any(other[j : j + 1] == [label] for other in above) or not _sums_up(row, above))
        return "" if is_data else _("Row {number} is taken for totals and left out.")
    wordier = all(len(label.split()) > len(str(other[0]).split()) + 1 for other in sample)
    is_note = sample and not others and j == 0 and (not alike or wordier or len(row) == 1)
    return _("Row {number} is taken for a note and left out.") if is_note else ""
