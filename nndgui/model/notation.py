r"""Helpers that write numbers and formulas in the markup that the picture and the working panel typeset.

Text is plain, and mathematics stands between dollar signs. Unicode sub- and superscripts (w¹₁,₂, Aᵀ) and bold letters
(𝐰, 𝐖) work in both. In mathematics there are also `x_k`, `x_{k+1}`, `e^{−n}`, `\frac{a}{b}`, `\sqrt{a}`, `\hat{a}`,
`\bar{a}`, `\dot{a}`, `\mat{1&2;3&4}` and `\text{upright words}`. One or two letters in a row are italic symbols;
three or more are an upright name. Spaces stay as typed, and lines wrap at them. A line that starts with `# ` is a
heading in the working panel.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

from .numbers import count, fraction, num, sub, sup

__all__ = ["col", "count", "frac", "fraction", "literal", "mat", "num", "par", "row", "signed", "sub", "sup", "terms"]
__all__ += ["spoken", "tint", "tup"]

ESCAPES = {"$": "\ue000", "\\": "\ue001", "{": "\ue002", "}": "\ue003"}
"""Private characters that stand for markup characters until they are painted."""
_ESCAPE = str.maketrans(ESCAPES)


def literal(text: Any) -> str:
    """A user's text, made safe to show: it is painted exactly as typed."""
    return str(text).translate(_ESCAPE)


def spoken(markup: str) -> str:
    """Markup as plain text, for a screen reader."""
    text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", markup)
    text = re.sub(r"\\color\{[^}]*\}|\\[a-z]+|[${}]|^# ", "", text).replace("&", ", ")
    return unicodedata.normalize("NFKC", text.translate({ord(new): old for old, new in ESCAPES.items()}))


def tint(color: str, text: str) -> str:
    """Text or mathematics in a named colour."""
    return f"\\color{{{color}}}{{{text}}}"


def frac(top: Any, bottom: Any) -> str:
    return f"\\frac{{{top}}}{{{bottom}}}"


def par(value: Any, digits: int = 4) -> str:
    """A factor: in brackets if it is negative."""
    text = num(value, digits)
    return f"({text})" if text.startswith("−") or "×" in text else text


def signed(value: float, digits: int = 4) -> str:
    """The next term of a sum: `+ 2` or `− 2`."""
    text = num(value, digits)
    return f"− {text[1:]}" if text.startswith("−") else f"+ {text}"


def terms(pairs: Iterable[tuple[float, str]], digits: int = 4) -> str:
    """A sum of (coefficient, symbol) as one would write it: `2p₁ − p₂ + 3`."""
    parts = [(signed(c, digits), symbol) for c, symbol in pairs if num(c) != "0"]
    text = " ".join((c[:2] if c[2:] == "1" and symbol else c) + symbol for c, symbol in parts)
    return "0" if not text else text[2:] if text[0] == "+" else "−" + text[2:]


def tup(values: Any, digits: int = 4) -> str:
    """A vector on one line, as plain text: `[1, −0.5]`."""
    return "–" if values is None else "[" + ", ".join(num(value, digits) for value in np.ravel(values)) + "]"


def mat(values: Any, digits: int = 4, most: int = 6) -> str:
    """A bracketed matrix for use between dollar signs. Beyond `most` rows or columns it is cut with dots."""
    rows = np.atleast_2d(values)
    cells = [[num(v, digits) for v in line[: most + 1].tolist()] for line in rows[: most + 1]]
    if rows.shape[1] > most:
        cells = [[*line[: most - 1], "⋯"] for line in cells]
    if len(rows) > most:
        cells = [*cells[: most - 1], ["⋮"] * len(cells[0])]
    return "\\mat{" + ";".join("&".join(line) for line in cells) + "}"


def col(values: Any, digits: int = 4, most: int = 6) -> str:
    return mat(np.reshape(values, (-1, 1)), digits, most)


def row(values: Any, digits: int = 4, most: int = 6) -> str:
    return mat(np.reshape(values, (1, -1)), digits, most)
