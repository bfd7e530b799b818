"""What a table's columns are good for: which are no inputs, which holds the labels, and which tells the time."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import N_, _
from nndgui.model.numbers import quoted

from .column import Column
from .dates import ranks_in_time
from .preparation import MOST_CATEGORIES
from .table import Table

CLOCKS = ("year", "time", "date", "t")
"""A column of one of these names is never an automatic input of a series."""
_TIMES = (*CLOCKS, "month", "week", "day", "hour", "period", "timestamp", "jahr", "datum", "年", "年份", "日期", "时间")
_AMOUNTS = (*_TIMES, "x", "x1", "p", "p1", "age")
"""These may count 1, 2, 3 and still be measurements."""
_ID = re.compile(r"(?i:(.*[ _.-])?id([ _.-].*)?|.*(编号|序号|学号))|.*[a-z]I[dD]")
_NUMBERING = re.compile(
    r"(.*[ _.-])?(no|nr|num|number|code|key)\.?|#|index|idx|row|rownames|obs|unnamed: 0", re.IGNORECASE
)
_FEWEST = 8
"""In fewer rows, values may well be all different, or count upward, by chance."""
COUNTS = N_("it only numbers the rows")


def _numbers_rows(column: Column, table: Table) -> bool:
    """Whether whole numbers name the rows. It shows by the column's name, or by how a first column counts."""
    values = column.values[~np.isnan(column.values)]
    if len(values) < 3 or (values % 1).any():
        return False
    different = len(np.unique(values))
    if _ID.fullmatch(column.name):
        may_be_classes = column.name == table.names[-1]
        return different > min(MOST_CATEGORIES if may_be_classes else _FEWEST, len(values) / 2)
    if _NUMBERING.fullmatch(column.name):
        return different > 0.9 * len(values)
    if column.name != table.names[0] or column.name.lower() in _AMOUNTS or different < len(values):
        return False
    unnamed = column.name == "column 1"
    if unnamed and table.names[1:2] != ["column 2"]:
        return True
    steps = np.diff(values)
    thinned_out = unnamed and (steps > 0).all() and np.median(steps) == 1
    return len(values) >= _FEWEST and bool(np.ptp(values) == len(values) - 1 or thinned_out)


def unusable(column: Column, table: Table) -> str:
    """Why a column of a table is neither an input nor the target unless it is asked for."""
    filled, different = len(column.values) - column.gaps, len(column.labels or ())
    if not filled:
        return _("it is empty")
    if column.numeric:
        return _(COUNTS) if _numbers_rows(column, table) else ""
    if column.dates:
        return _("it holds dates")
    if not column.open and (different > MOST_CATEGORIES or (filled >= _FEWEST and different > 0.8 * filled)):
        return _("it has {different} different values, like an id").format(different=different)
    return ""


def last_usable(table: Table) -> str:
    usable = [name for name, column in table.columns.items() if not unusable(column, table) or column.mostly_numbers]
    return (usable or table.names)[-1]


def label_column(table: Table, taken: Collection[str] = ()) -> str:
    """The last usable column if it can hold classes, or else the last that does, words before numbers."""
    free = [c for c in table.columns.values() if c.name not in taken and not c.dates and c.gaps < table.length]
    if not free:
        raise ValueError(_("no column is left to be the target"))

    def holds_classes(column: Column) -> bool:
        return not column.numeric or len(column.categories()[0]) <= min(MOST_CATEGORIES, max(table.length // 2, 2))

    usable = [column for column in free if not unusable(column, table)] or free
    if holds_classes(usable[-1]):
        return usable[-1].name
    words = [column for column in usable if not column.numeric]
    return (words or [column for column in usable if holds_classes(column)] or usable)[-1].name


def _tells_time(column: Column) -> bool:
    """Whether numbers are named like a time. Under a name such as `month`, they must also run one way."""
    if not column.numeric or not set(re.split(r"[\W_]+", column.name.lower())) & set(_TIMES):
        return False
    steps = np.diff(column.values[~np.isnan(column.values)])
    return column.name.lower() in CLOCKS or bool((steps >= 0).all() != (steps <= 0).all())


def time_column(table: Table, taken: Collection[str] = ()) -> str:
    """The first column of dates, or else the first of numbers that tell the time. It is empty if there is none."""
    free = [column for column in table.columns.values() if column.name not in taken and column.gaps < table.length]
    dates = [column.name for column in free if column.dates]
    return next(iter(dates or [column.name for column in free if _tells_time(column)]), "")


def _is_cyclic(column: Column) -> bool:
    """Whether a column holds times of the day, which start again each midnight."""
    return bool(column.labels) and ":" in (column.labels or ("",))[0][:3]


def in_time_order(table: Table, name: str) -> Table:
    """The rows from the earliest on, by the column of this name. The notes tell if they were not."""
    column = table[name]
    dated = np.flatnonzero(~np.isnan(column.values))
    times: list[Array] = [column.values[dated]]
    if not column.numeric:
        times = [ranks[times[0].astype(int)] for ranks in ranks_in_time(column.labels or ())] if column.dates else []
    if not times or any((np.diff(one) >= 0).all() for one in times):
        return table
    rows = np.arange(table.length)
    if any((np.diff(one) <= 0).all() for one in times):
        rows, note = rows[::-1], _("By {name}, the newest row came first, so the rows are turned around.")
    elif column.numeric or _is_cyclic(column):
        return table
    elif len(times) == 1 and len(np.unique(times[0])) == table.length:
        rows, note = np.argsort(times[0]), _("The rows are sorted by {name}.")
    else:
        note = _("The rows are not in the order of {name}. They are used as they come.")
    return Table(table.part(rows).columns.values(), notes=[*table.notes, note.format(name=quoted(name))])
