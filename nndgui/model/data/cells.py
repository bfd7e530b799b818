"""Reading a column of cells as people write them: as numbers if all of them are, and otherwise as text."""

from __future__ import annotations

import marshal
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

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
_MARK_OF_CURRENCY = {re.compile("[$£¥]"): ".", re.compile(r"\..*€|€.*\."): ","}
"""The decimal mark by which $1,234 and 1.234 € are read."""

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


class Numerals(NamedTuple):
    """A column of numbers, with NaN for a gap, and the decimal mark with which it was read."""

    values: Array
    mark: str = ""
    """Empty if nothing shows it."""
    open: bool = False
    """Whether it has cells such as 1,234 or 1.234, and no cell that proves the mark."""


class Ambiguous(ValueError):
    """Its argument is a cell such as 1,234, in a column that does not show which mark is the decimal one."""


def _plain_numbers(cells: Sequence[Any]) -> Numerals | None:
    """The usual column, all at once: numbers, or bare numerals that leave no doubt about their decimal mark."""
    kinds = set(map(type, cells))
    if kinds <= {int, float, type(None)}:
        values = np.array(cells, dtype=float)
        return Numerals(values, "." if (np.isfinite(values) & (values != np.floor(values))).any() else "")
    text = "\n".join(cell if isinstance(cell, str) else "" if cell is None else str(cell) for cell in cells)
    marks = "".join(mark for mark in ".," if mark in text)
    if "_" in text or len(marks) > 1 or (marks and not _TELLING.search(text)) or (marks == "," and float in kinds):
        return None
    try:
        values = np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], dtype=float)
    except ValueError:
        return None
    return Numerals(values, marks) if len(values) == len(cells) else None


def _mark_by_size(doubtful: dict[str, dict[str, float]], others: Sequence[float]) -> str:
    """The decimal mark under which 1.410 is a thousand and more, if only then it is of a size with the others."""
    sizes = [abs(value) for value in others if value and math.isfinite(value)]
    if not sizes or max(sizes) >= 1000:
        return ""
    smallest = min(doubtful.values(), key=lambda ways: abs(ways["."] * ways[","]))
    decimal, grouped = sorted(smallest, key=lambda mark: abs(smallest[mark]))
    return grouped if float(np.median(sizes)) ** 2 > abs(smallest[decimal] * smallest[grouped]) else ""


def numbers(cells: Sequence[Any], mark: str = "") -> Numerals | None:
    """The cells as numbers, or None if any is other text.

    What the column leaves open is settled by `mark`, then by the sizes of its numbers. Last, a point is a decimal one.
    """
    if quick := _plain_numbers(cells):
        return quick
    found: dict[str, dict[str, float]] = {}
    for cell in cells:
        if isinstance(cell, bool):
            return None
        if isinstance(cell, str) and cell not in found:
            found[cell] = readings(cell)
            if not found[cell] and not is_missing(cell) and cell.strip() not in _DASHES:
                return None
    typed = [cell for cell in cells if isinstance(cell, int | float) and cell == cell]
    if not typed and not any(found.values()) and any(cell.strip() in _DASHES for cell in found):
        return None
    doubtful = {text: ways for text, ways in found.items() if len(set(ways.values())) > 1}
    values = {text: next(iter(ways.values()), math.nan) for text, ways in found.items() if text not in doubtful}
    proved = {next(iter(ways)) for ways in found.values() if len(ways) == 1}
    if not proved and not mark:
        by_currency = {its for currency, its in _MARK_OF_CURRENCY.items() if any(map(currency.search, doubtful))}
        proved = {"."} if any(cell % 1 for cell in typed) else by_currency
    own = proved.pop() if len(proved) == 1 else ""
    mark = own or (mark or _mark_by_size(doubtful, [*typed, *values.values()]) if doubtful else "")
    for text, ways in doubtful.items():
        if not mark and "," in text:
            raise Ambiguous(text)
        values[text] = ways[mark or "."]
    return Numerals(np.array([values.get(cell, cell) for cell in cells], dtype=float), mark, bool(doubtful) and not own)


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
