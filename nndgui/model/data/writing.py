"""Saving rows as CSV that a spreadsheet opens as it was meant."""

from __future__ import annotations

import codecs
import csv
import math
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from nndgui.model.atomic import replacing

from .cells import Cell, is_missing
from .column import Column
from .table import Table

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+(e[+-]?\d+)?)?")
_SIGNED_NUMBER = re.compile(r"[+-][\d.,]*([eE][+-]?\d+)?%?")


def for_scripts(table: Table, used: Collection[str]) -> list[list[Any]]:
    """The header and the rows. Plain numbers and the numbers that were `used` are numbers; the rest is as written."""

    def cells(column: Column) -> list[Cell]:
        written = column.as_written()
        plain = (_PLAIN_NUMBER.fullmatch(cell) or is_missing(cell) for cell in written if isinstance(cell, str))
        return column.cells() if column.numeric and (column.name in used or all(plain)) else written

    return [list(table.names), *map(list, zip(*map(cells, table.columns.values()), strict=True))]


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, int | float):
        return None if isinstance(value, float) and not math.isfinite(value) else value
    text = str(value)
    if _SIGNED_NUMBER.fullmatch(text):
        return text
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r")) else text


def write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    """UTF-8 with the byte-order mark that Excel needs. None and numbers that are not finite are empty cells."""
    with replacing(path) as file:
        csv.writer(codecs.getwriter("utf-8-sig")(file, "replace")).writerows(map(_cell, row) for row in rows)
