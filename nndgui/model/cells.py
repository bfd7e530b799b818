"""Reading a column of cells as people write them: as numbers if all of them are, and otherwise as text."""

from __future__ import annotations

import marshal
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array

from .numbers import quoted

Cell = float | str | None
HUGE = 1e100
"""Beyond this, the squares in a variance could overflow."""
MISSING = {"", "na", "nan", "?", "n/a", "#n/a", "null", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
_DASHES = {"-", "–", "—", "--", "."}
"""Missing among numbers, though they may be categories among text."""

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_SIGNS = str.maketrans("−–‐’", "---'")
_DRESSED = re.compile(r"(\()?([+-]?) ?[$€£¥]? ?([+-]?)(.*?) ?[$€£¥]? ?(%?)(-?)(?(1)\))", re.DOTALL)
_FORMS = {
    mark: re.compile(rf"(([1-9]\d{{0,2}}([{group} ']\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?", re.ASCII)
    for mark, group in (".,", ",.")
}
_TELLING = re.compile(r"^(?![+-]?[1-9]\d{0,2}[.,]\d{3}$).*[.,]", re.MULTILINE)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){{1,2}}|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})([ t]\d\d?:\d\d.*)?|\d\d?:\d\d(:[\d.]+)?",
    re.IGNORECASE,
)


Packed = str | bytes | list[Any]


def packed(cells: list[Any]) -> Packed:
    """Plain cells in one block of memory, a fraction of what they take as objects. Others stay as they are."""
    kinds = set(map(type, cells))
    if kinds == {str} and (text := "\0".join(cells)).count("\0") == len(cells) - 1:
        return text
    return marshal.dumps(cells, 2) if kinds <= {str, float, int, bool, type(None)} else cells


def unpacked(cells: Packed) -> list[Any]:
    if isinstance(cells, str):
        return cells.split("\0")
    return marshal.loads(cells) if isinstance(cells, bytes) else cells


def tidy(text: str) -> str:
    """Text on one line, without stray spaces or control characters, its accents composed."""
    return unicodedata.normalize("NFC", " ".join(_CONTROL.sub("", text).split()))


def whole(value: float) -> float:
    """An int where the number is one, so that it is shown and saved without a point."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def readings(text: str) -> dict[str, float]:
    """The value of a text for each decimal mark that makes it a number: `1,234` has two, `1,5` one, `abc` none."""
    plain = unicodedata.normalize("NFKC", tidy(text)).translate(_SIGNS).lower()
    if not (parts := _DRESSED.fullmatch(plain)):
        return {}
    bracket, sign, inner_sign, body, percent, trailing = parts.groups()
    factor = -1 if bracket or "-" in sign + inner_sign + trailing else 1
    if body in ("inf", "infinity", "∞"):
        return dict.fromkeys(_FORMS, factor * math.inf)
    return {
        mark: factor * float(re.sub(rf"[^\de+\-{mark}]", "", body).replace(",", ".")) / (100 if percent else 1)
        for mark, form in _FORMS.items()
        if form.fullmatch(body)
    }


def is_missing(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and tidy(cell).lower() in MISSING)


def is_number(cell: Any) -> bool:
    return bool(readings(cell)) if isinstance(cell, str) else not isinstance(cell, bool) and not is_missing(cell)


class Ambiguous(ValueError):
    """A number such as 1,234 in a column that does not show which mark is the decimal one."""


def _plain_numbers(cells: Sequence[Any], mark: str) -> tuple[Array, str] | None:
    """The usual column, all at once: numbers, or bare numerals with one kind of decimal mark."""
    kinds = set(map(type, cells))
    if kinds <= {int, float, type(None)}:
        return np.array(cells, dtype=float), ""
    if kinds != {str}:
        return None
    text = "\n".join(cells)
    marks = [one for one in ".," if one in text]
    if "_" in text or len(marks) > 1 or (marks and marks[0] != mark and not _TELLING.search(text)):
        return None
    try:
        values = np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], dtype=float)
    except ValueError:
        return None
    return (values, marks[0] if marks and _TELLING.search(text) else "") if len(values) == len(cells) else None


def numbers(cells: Sequence[Any], mark: str = "") -> tuple[Array, str] | None:
    """The cells as numbers, NaN where missing, and the decimal mark that they prove; None if any is other text.

    `mark` settles what the column itself leaves open. Without it a lone point is the decimal point.
    """
    if quick := _plain_numbers(cells, mark or "."):
        return quick
    found: dict[str, dict[str, float]] = {}
    for cell in cells:
        if isinstance(cell, bool):
            return None
        if isinstance(cell, str) and cell not in found:
            found[cell] = readings(cell)
            if not found[cell] and not is_missing(cell) and cell.strip() not in _DASHES:
                return None
    if not any(found.values()) and any(cell.strip() in _DASHES for cell in found) and not any(map(is_number, cells)):
        return None
    proved = {next(iter(ways)) for ways in found.values() if len(ways) == 1}
    own = proved.pop() if len(proved) == 1 else ""
    values: dict[Any, float] = {}
    for text, ways in found.items():
        if len(set(ways.values())) > 1 and not (own or mark) and "," in text:
            raise Ambiguous(text, f"{quoted(text)} could be {ways[',']:g} or {whole(ways['.'])}")
        values[text] = ways.get(own or mark or ".", next(iter(ways.values()), math.nan))
    return np.array([values.get(cell, cell) for cell in cells], dtype=float), own


def text_of(cell: Any) -> str | None:
    """A cell of a column of categories."""
    if is_missing(cell):
        return None
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return tidy(cell) if isinstance(cell, str) else str(whole(float(cell)))


def order(label: str) -> tuple[float, str]:
    """Numbers by value, then text."""
    ways = readings(label) if label[0] in "+-.0123456789" else {}
    return next(iter(ways.values()), math.inf), label
