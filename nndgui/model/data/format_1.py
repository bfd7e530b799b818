"""The columns that version 0.1.0 chose by itself, written out so that a slide saved by it keeps its numbers."""

from __future__ import annotations

import re
from typing import Any

from .column import Column
from .parameters import Columns
from .table import Table

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){{1,2}}|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})([ t]\d\d?:\d\d.*)?|\d\d?:\d\d(:[\d.]+)?",
    re.IGNORECASE,
)
_WORKBENCH = ("fit", "classify", "cluster", "predict")
_CLOCKS = ("year", "time", "date", "t")
_MOST_CATEGORIES = 50


def _is_usable(column: Column) -> bool:
    """Whether it was neither empty nor dates."""
    dates = bool(column.labels) and all(map(_DATE.fullmatch, (column.labels or ())[:200]))
    return column.gaps < len(column.values) and not dates


def written_out(demo: str, values: dict[str, Any], tables: dict[int, Table]) -> dict[str, Any]:
    """A slide's values with all that version 0.1.0 left unsaid. `tables` keeps those that several slides share."""
    rows = values.get("table")
    if demo not in _WORKBENCH or not (isinstance(rows, list) or values.get("apply_to")):
        return values
    literal = {"mend": False} | ({"row_order": "table"} if demo == "predict" else {})
    if not isinstance(rows, list):
        return literal | values
    try:
        if id(rows) not in tables:
            tables[id(rows)] = Table.of_rows(rows)
        return literal | values | _chosen_columns(demo, tables[id(rows)], values)
    except ValueError:  # it is reported when the slide is opened
        return values


def _chosen_columns(demo: str, table: Table, values: dict[str, Any]) -> dict[str, Any]:

    def named(parameter: str) -> list[str]:
        return [table[name].name for name in Columns([], parameter).clean(values.get(parameter))]

    inputs, categorical = named("input_columns"), named("categorical")
    free = [column for column in table.columns.values() if column.name not in inputs and _is_usable(column)]
    if demo == "cluster":
        last = table[table.names[-1]]
        category = last.name in categorical or not last.numeric
        labels = last in free and category and len(last.labels or ()) <= _MOST_CATEGORIES
        targets = named("label_column") or ([last.name] if labels else [])
        chosen: dict[str, Any] = {"label_column": next(iter(targets), None)}
    else:
        if demo == "fit":
            free = [c for c in free if c.name not in categorical and (c.numeric or c.mostly_numbers)]
        targets = named("target_columns") or [column.name for column in free[-1:]]
        chosen = {"target_columns": targets}
    if values.get("input_columns") is None:
        others = [c for c in table.columns.values() if c.name not in targets and _is_usable(c)]
        many = [c for c in others if (c.name in categorical or c.labels) and len(c.categories()[0]) > _MOST_CATEGORIES]
        clocks = _CLOCKS if demo == "predict" else ()
        chosen["input_columns"] = [c.name for c in others if c not in many and c.name.lower() not in clocks]
    return chosen
