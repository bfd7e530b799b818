"""Reads a vector or matrix that is typed as in MATLAB, or printed by Python. The text is only parsed, never run."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _
from nndgui.language.full_width import narrowed

from .numbers import parse_number, quoted

LONGEST = 1_000_000
_ASSIGNMENT = re.compile(r"[A-Za-z]\w*\s*=\s*")
_TRANSPOSE = re.compile(r"(?<=\])\s*(?:\.?['’′]|\^?T|ᵀ)")
_COMMA_IN_DIGITS = re.compile(r"\d,\d")


class TypedList(list[Any]):
    """A list from the command line. `[1, 2]` is JSON there, but it is also MATLAB's matrix of one row."""


def is_matrix_text(text: str) -> bool:
    """Whether a text is meant as a whole vector or matrix, and not as one number."""
    return any(sign in narrowed(text).strip() for sign in "[;\n\t")


def read_matrix(text: str) -> Array:
    """The rows of `[1 2; -1 0]`, `[1, 1/2]'` or `[[1, 2], [3, 4]]`. A mistake is a ValueError that names it."""
    if len(text) > LONGEST:
        raise ValueError(_("a typed matrix may have {most} characters at most").format(most=LONGEST))
    body = narrowed(text).strip().removesuffix(";").rstrip()
    if assignment := _ASSIGNMENT.match(body):
        body = body[assignment.end() :]
    transposed = bool(_TRANSPOSE.fullmatch(body, body.rfind("]") + 1))
    if transposed:
        body = body[: body.rfind("]") + 1]
    bracketed = body.startswith("[") and body.endswith("]")
    rows = [_entries(line, bracketed=bracketed) for line in _lines(body[1:-1] if bracketed else body)]
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            message = _("the rows differ in length: row 1 has {first}, and row {number} has {length}")
            raise ValueError(message.format(first=len(rows[0]), number=number, length=len(row)))
    matrix = np.array(rows, dtype=float) if rows else np.zeros((0, 0))
    return matrix.T if transposed else matrix


def _lines(body: str) -> list[str]:
    """The text of each row. Three dots continue a row on the next line, and each row may have brackets of its own."""
    body = re.sub(r"\.\.\.[ \t]*\r?\n", " ", body).strip()
    if body.startswith("[") and body.endswith("]"):
        lines = re.split(r"\]\s*(?:[,;]\s*)?\[", body[1:-1])
    else:
        lines = re.split(r"[;\r\n]", body)
    if any("[" in line or "]" in line for line in lines):
        raise ValueError(_("its brackets do not match; type it as in [1 2; -1 0]"))
    return [line for line in lines if line.strip()]


def _entries(line: str, *, bracketed: bool) -> list[float]:
    line = " ".join(line.split()).replace(" /", "/").replace("/ ", "/")
    groups = [group.split() for group in line.removesuffix(",").split(",")]
    has_spaces = any(len(group) > 1 for group in groups)
    if _COMMA_IN_DIGITS.search(line) and (has_spaces or not bracketed or re.search(r"\d,0\d", line)):
        message = _("a comma in {row} could be a decimal comma; use a decimal point, and spaces between the numbers")
        raise ValueError(message.format(row=quoted(line)))
    if not all(groups):
        raise ValueError(_("a number is missing beside a comma in {row}").format(row=quoted(line)))
    words = [word for group in groups for word in group]
    if {"+", "-", "−", "–"} & set(words):
        raise ValueError(
            _("a sign stands alone in {row}; write it directly before its number").format(row=quoted(line))
        )
    return [parse_number(word) for word in words]
