r"""Helpers that write numbers and formulas in the markup that the picture and the working panel typeset.

Text is plain, and mathematics stands between dollar signs. Unicode sub- and superscripts (w¹₁,₂, Aᵀ) and bold letters
(𝐰, 𝐖) work in both, as do `\bold{…}` and `\color{name}{…}`. Mathematics is written as in LaTeX: `x_{k+1}`, `A^T`,
`\frac{a}{b}`, `\sqrt{a}`, `\hat{a}`, `\sum_{i=1}^{n}`, `\mathbf{w}`, `\text{words}`, `\begin{bmatrix}…\end{bmatrix}`
and the symbols in `markup/latex.py`. These things differ from LaTeX:

- One or two letters in a row are italic symbols, and three or more are an upright name, such as logsig.
- Spaces stay as typed. Brackets grow by themselves, and `\mat{1&2;3&4}` is short for a matrix.
- "·" is set as "×" beside a number, so that it cannot be taken for a decimal point. `\cdot` is always a dot.
- Nothing is an error: an unknown command is set as its name, and a dollar sign without a partner as itself.

A line that starts with `# ` is a heading in the working panel.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from .markup.parser import ESCAPES
from .markup.speech import spoken
from .numbers import fraction, num, sub, sup

__all__ = ["col", "frac", "fraction", "literal", "mat", "num", "par", "row", "signed", "sub", "sup", "terms"]
__all__ += ["Featured", "answer", "spoken", "tint", "tup", "unanswered"]

_ESCAPE = str.maketrans(ESCAPES)
_TYPED_MATHEMATICS = re.compile(r"((?<!\\)\$(?!\s)[^$]+(?<![\s\\])\$(?!\d))")
_BRACES = re.compile(r"\\.|[{}]")


def literal(text: Any) -> str:
    """A user's text, made safe to show: it is painted exactly as typed."""
    return str(text).translate(_ESCAPE)


def typed_markup(text: str) -> str:
    r"""A user's text, in which only `$…$` is mathematics. As in Pandoc, `$5 and $10` is not, and `\$` is a dollar."""
    parts = _TYPED_MATHEMATICS.split(text)
    parts[::2] = [literal(words.replace("\\$", "$")) for words in parts[::2]]
    return "".join(parts)


def typed_points(text: str) -> list[str]:
    """Each line of a user's text as markup, without the dash or star that may begin it. `$$…$$` is read as `$…$`."""
    lines = (re.sub(r"^[-*•]\s+", "", line.strip()) for line in text.splitlines())
    return [typed_markup(re.sub(r"\$\$\s*([^$]*[^$\s])\s*\$\$", r"$\1$", line)) for line in lines if line]


def tint(color: str, text: str) -> str:
    """Text or mathematics in a named colour."""
    return f"\\color{{{color}}}{{{text}}}"


def answer(text: Any) -> str:
    """The result of a calculation. It is set just like `text`, until `unanswered` hides it."""
    return f"\\answer{{{text}}}"


_ANSWER = "\\answer"


def _answers(markup: str) -> Iterator[tuple[int, int, str]]:
    """Where each `answer` starts and ends, and what it holds."""
    end = 0
    while (start := markup.find(_ANSWER + "{", end)) >= 0:
        end = _group_end(markup, start + len(_ANSWER))
        text = markup[start + len(_ANSWER) + 1 : end].removesuffix("}")
        yield start, end, text


def answers(markup: str) -> list[str]:
    return [text for _start, _end, text in _answers(markup)]


def unanswered(markup: str, solved: Collection[str] = ()) -> str:
    """The markup with a question mark in place of each `answer`, except those that are `solved`."""
    kept, at = [], 0
    for start, end, text in _answers(markup):
        kept += [markup[at:start], tint("good", text) if text in solved else "?"]
        at = end
    return "".join([*kept, markup[at:]])


class Featured(str):
    """A line of the working that presenter mode shows too."""


def _group_end(text: str, start: int) -> int:
    """The index after the brace that closes the one at `start`."""
    depth = 0
    for token in _BRACES.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return len(text)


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
