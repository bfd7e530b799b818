"""Dates as people write them, and the order in time of a table's rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from nndgui.engine.arrays import Array

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"({'|'.join(MONTHS)})(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?"
_YEAR = r"[12]\d{3}"
_DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.](\d\d){1,2}",
    rf"(\d\d?\.?[ /-]?)?{_MONTH}[ /-]?\d{{2,4}}",
    rf"{_MONTH} \d\d?,? \d{{4}}",
    rf"{_YEAR}[ -]{_MONTH}([ -]\d\d?)?",
    rf"{_YEAR}([-/]|[ -]?[qmw])\d\d?",
    rf"(\d\d?[-/]|q\d[ /-]?){_YEAR}",
    rf"{_YEAR}年\d\d?月(\d\d?日)?",
)
DATE = re.compile(rf"({'|'.join(_DAYS)})(,?[ t]\d\d?:\d\d.*)?|\d\d?:\d\d(:[\d.]+)?", re.IGNORECASE)
_TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?")
_CENTURY_TURNS = 69
"""As in POSIX, a year of two digits from this one up lies in the 1900s."""


def _moment(text: str, day_first: bool) -> tuple[float, ...] | None:
    """Year, month, day and second, or None if the text cannot be read in this order."""
    text, second = text.lower(), 0.0
    if time := _TIME.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
        text, second = text[: time.start()], 3600 * hour + 60 * int(time[2]) + float(time[3] or 0)
    if not (fields := re.findall(r"\d+", text)):
        return 0, 0, 0, second
    year_first = len(fields[0]) == 4
    year, rest = int(fields.pop(0 if year_first else -1)), [int(field) for field in fields]
    if year < 100:
        year += 1900 if year >= _CENTURY_TURNS else 2000
    if named := re.search("|".join(MONTHS), text):
        rest.insert(0, MONTHS.index(named[0]) + 1)
    elif day_first and not year_first:
        rest.reverse()
    month, day = (*rest, 0, 0)[:2]
    return None if day and month > 12 else (year, month, day, second)


def ranks_in_time(dates: Sequence[str]) -> list[Array]:
    """Each date's place among them. There are two answers if 01/02/2024 can be read either way, and it matters."""
    found: list[Array] = []
    for day_first in (True, False):
        moments = [_moment(date, day_first) for date in dates]
        if None not in moments:
            ranks = np.unique(np.array(moments, dtype=float), axis=0, return_inverse=True)[1].ravel()
            found += [] if found and np.array_equal(ranks, found[0]) else [ranks]
        if found and all(date[:4].isdigit() for date in dates):
            break
    return found
