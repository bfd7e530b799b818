"""A column of a table: its cells as they were written, and the numbers or categories that they are read as."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _
from nndgui.model.numbers import quoted

from .cells import Ambiguous, Cell, is_number, numbers, order, readings, text_of, tidy, whole
from .dates import DATE

_DOUBTFUL = re.compile(r"\d(,|\.\d\d0(?!\d)|\.\d{3}[^\d\n])")
"""A cell that is saved as text and could be read with either decimal mark."""


def _texts(cells: Sequence[Any]) -> Array | None:
    kinds = set(map(type, cells))
    if str not in kinds:
        return None
    texts = cells if kinds == {str} else [cell if isinstance(cell, str) else "" for cell in cells]
    try:
        return np.array(texts, dtype=np.dtypes.StringDType())
    except UnicodeError:  # half a surrogate pair
        return _texts([tidy(text) for text in texts])


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or for a column of text each row's index into the sorted `labels`. NaN is a missing cell."""

    name: str
    values: Array
    labels: tuple[str, ...] | None = None
    written: Array | None = None
    """Each cell's text as it was written. It is empty where a number or nothing was given."""
    mark: str = ""
    """The decimal mark with which it was read, if anything shows it."""
    open: bool = False
    """Whether its own cells do not prove that mark, though some depend on it."""
    borrowed: bool = False
    """Whether the mark came from outside the column."""
    unit: str = ""
    gap_code: float = math.nan
    """The number that was taken for a gap."""
    source: Column | None = None
    """The column that this one was mended from."""

    @classmethod
    def of_text(cls, name: str, texts: Sequence[str | None]) -> Column:
        labels = sorted({text for text in texts if text}, key=order)
        codes = {label: i for i, label in enumerate(labels)}
        return cls(name, np.array([codes.get(text or "") for text in texts], dtype=float), tuple(labels))

    @classmethod
    def of_cells(cls, name: str, cells: Sequence[Any], mark: str = "") -> Column:
        """Numbers if all cells are, and otherwise text. `mark` is the decimal one, unless the cells prove another."""
        written = _texts(cells)
        try:
            read = numbers(cells, mark)
        except Ambiguous:
            read, is_open = None, True
        else:
            is_open = bool(read and read.open)
        if read:
            return cls(name, read.values + 0.0, None, written, read.mark, is_open, is_open and bool(mark))
        texts = {key: text_of(key[1]) for key in {(type(cell), cell) for cell in cells}}
        return replace(cls.of_text(name, [texts[type(cell), cell] for cell in cells]), written=written, open=is_open)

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
        labels = () if self.source and self.source.numeric else self.labels or ()  # codes are no slip
        sample = labels[:: max(len(labels) // 40, 1)]
        return (self.open and not self.numeric) or (
            len(labels) >= 4 and sum(map(is_number, sample)) >= 0.7 * len(sample)
        )

    def cells(self, rows: Any = slice(None)) -> list[Cell]:
        values, labels = self.values[rows].tolist(), self.labels
        if labels is None:
            return [whole(value) if math.isfinite(value) else None for value in values]
        return [labels[int(value)] if value == value else None for value in values]

    def as_written(self, rows: Any = slice(None)) -> list[Cell]:
        if self.source or self.written is None:
            return self.source.as_written(rows) if self.source else self.cells(rows)
        return [text or cell for text, cell in zip(self.written[rows].tolist(), self.cells(rows), strict=True)]

    def to_save(self, rows: Any = slice(None)) -> list[Cell]:
        """Cells that make this column again in any table: numbers where they tell all, or else text."""
        if self.source or self.borrowed:
            return self.source.to_save(rows) if self.source else self.cells(rows)
        if not self.numeric or self.open or self.mark == "," or self.written is None:
            return self.as_written(rows)
        cells, texts = self.cells(rows), self.written[rows].tolist()
        for i, printed in enumerate(map(repr, cells)):
            if texts[i] != printed and texts[i] not in ("", printed + self._idle_ending):
                cells[i] = texts[i]
        return cells

    @cached_property
    def _idle_ending(self) -> str:
        """2.0 tells no more than 2, unless it is what shows how 1.410 or 1,410 in its column is read."""
        texts = () if self.written is None else self.written.tolist()
        return "" if _DOUBTFUL.search("\n".join(texts)) else ".0"

    def part(self, rows: Any) -> Column:
        """Some rows, which keep the column's type."""
        written = None if self.written is None else self.written[rows]
        return replace(self, values=self.values[rows], written=written, source=self.source and self.source.part(rows))

    def lengthened(self, gaps: int) -> Column:
        """With so many empty cells added at the end."""
        written = None if self.written is None else np.append(self.written, np.full(gaps, "", self.written.dtype))
        values = np.append(self.values, np.full(gaps, np.nan))
        return replace(self, values=values, written=written, source=self.source and self.source.lengthened(gaps))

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
    for row, cell in enumerate(column.as_written() if column.open else ()):
        if isinstance(cell, str) and "," in cell and len(ways := sorted(set(readings(cell).values()))) > 1:
            where = _("row {row} of column {name}").format(row=row + 1, name=quoted(column.name))
            return _("{where} holds {cell}, which could be {one} or {other}").format(
                where=where, cell=quoted(cell), one=whole(ways[0]), other=whole(ways[1])
            )
    words = [i for i, label in enumerate(column.labels or ()) if not is_number(label)]
    row = int(np.isin(column.values, words).argmax())
    return _("row {row} of column {name} holds the text {value}").format(
        row=row + 1, name=quoted(column.name), value=quoted(column.cells([row])[0])
    )
