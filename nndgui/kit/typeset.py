"""Lays out the markup of `nndgui.model.notation`. Words are cached, so a changing number costs only itself."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication

from nndgui.model.notation import ESCAPES

_SERIF = {"win32": "Cambria", "darwin": "Georgia"}.get(sys.platform, "serif")
_SUP = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴷᴸᴹᴺᴾᴿⱽ"
_SUB = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ"
_BOLD = "\U0001d400-\U0001d433\U0001d6a8-\U0001d6e1\U0001d7ce-\U0001d7d7"
_SPECIAL = re.compile(f"[$\\\\\n{_SUP}{_SUB}{_BOLD}]")
_COMMON = f"(?P<sup>[{_SUP}]+)|(?P<sub>[{_SUB}]+(?:,[{_SUB}]+)*)|(?P<bold>[{_BOLD}])|(?P<command>\\\\[a-z]+(?=\\{{))"
_PROSE = re.compile(f"{_COMMON}|(?P<run>[^$\\\\{_SUP}{_SUB}{_BOLD}]+|.)", re.DOTALL)
_MATHS = re.compile(
    f"{_COMMON}|(?P<script>[_^])|(?P<name>[A-Za-z]{{3,}}|ln|if|or|at|of|so|is|to)|(?P<symbol>[A-Za-zα-ωϑ])"
    f"|(?P<run>[^$\\\\_^A-Za-zα-ωϑ{_SUP}{_SUB}{_BOLD}]+|.)",
    re.DOTALL,
)
_OPENS = re.compile(r"\\|[_^]\{")
_UNESCAPE = str.maketrans({stand_in: character for character, stand_in in ESCAPES.items()})
ASCENT, DESCENT = 0.94, 0.26

Face = tuple[int, bool, bool, bool]
"""Pixel size, bold, italic, serif."""


class Run(NamedTuple):
    x: float
    y: float
    text: str
    face: Face
    color: str


class Rule(NamedTuple):
    """A fraction bar, bracket, root or accent."""

    points: tuple[tuple[float, float], ...]
    width: float
    color: str


class Box(NamedTuple):
    """Its parts are placed from the left end of the baseline."""

    width: float
    ascent: float
    descent: float
    runs: tuple[Run, ...] = ()
    rules: tuple[Rule, ...] = ()


class Style(NamedTuple):
    size: float
    bold: bool
    maths: bool = False
    color: str = ""


@lru_cache(256)
def font(face: Face) -> QFont:
    size, bold, italic, serif = face
    made = QFont(_SERIF if serif else QGuiApplication.font().family())
    made.setPixelSize(max(size, 1))
    made.setBold(bold)
    made.setItalic(italic)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # widths then hold at any resolution
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@lru_cache(256)
def _metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(font(face))


@lru_cache(2048)
def _glyphs(text: str, style: Style, italic: bool = False, serif: bool = False) -> Box:
    text, face = text.translate(_UNESCAPE), (round(style.size), style.bold, italic, serif)
    width = _metrics(face).horizontalAdvance(text) + (0.04 * style.size if italic else 0)
    return Box(width, ASCENT * style.size, DESCENT * style.size, (Run(0, 0, text, face, style.color),))


def _joined(parts: Sequence[tuple[float, float, Box]], width: float, rules: Sequence[Rule] = ()) -> Box:
    """Boxes placed at (x, y) as one."""
    return Box(
        width,
        max((box.ascent - y for _, y, box in parts), default=0.0),
        max((box.descent + y for _, y, box in parts), default=0.0),
        tuple(Run(r[0] + x, r[1] + y, r[2], r[3], r[4]) for x, y, box in parts for r in box.runs),
        tuple(
            Rule(tuple((u + x, v + y) for u, v in rule.points), *rule[1:]) for x, y, box in parts for rule in box.rules
        )
        + tuple(rules),
    )


def _group(text: str, start: int) -> tuple[str, int]:
    """The argument at `start`, which is one character or a braced group, and where it ends."""
    if text[start : start + 1] != "{":
        return text[start : start + 1], start + 1
    depth = 0
    for end in range(start, len(text)):
        depth += (text[end] == "{") - (text[end] == "}")
        if not depth:
            return text[start + 1 : end], end + 1
    return text[start + 1 :], len(text)


def _command(name: str, text: str, at: int, style: Style) -> tuple[Box, int]:
    first, at = _group(text, at)
    s, pen = style.size, max(style.size / 14, 1.0)
    if name == "color":
        second, at = _group(text, at)
        return _row(second, style._replace(color=first)), at
    if name in ("text", "bold"):
        return _row(first, style._replace(maths=False) if name == "text" else style._replace(bold=True)), at
    if name == "mat":
        return _matrix(first, style), at
    if name == "frac":
        second, at = _group(text, at)
        top, bottom = (_row(part, style._replace(size=0.92 * s)) for part in (first, second))
        width, bar = max(top.width, bottom.width) + 0.4 * s, -0.32 * s
        parts = [((width - top.width) / 2, bar - top.descent - 1, top)]
        parts += [((width - bottom.width) / 2, bar + bottom.ascent + 1, bottom)]
        return _joined(parts, width, [Rule(((0.1 * s, bar), (width - 0.1 * s, bar)), pen, style.color)]), at
    box = _row(first, style)
    if name == "sqrt":
        roof, end = -box.ascent, box.width + 0.7 * s
        hook = (
            (0.05 * s, -0.3 * s),
            (0.17 * s, -0.38 * s),
            (0.33 * s, box.descent - 0.12 * s),
            (0.55 * s, roof),
            (end, roof),
        )
        return _joined([(0.62 * s, 0, box)], end, [Rule(hook, pen, style.color)]), at
    x, y = box.width / 2 + 0.06 * s, -(0.7 if first[:1] in "aceimnopqrsuvwxyzα𝐚𝐩𝐰𝐱𝐯𝐦" else 0.92) * s
    accent = {
        "hat": ((x - 0.18 * s, y), (x, y - 0.16 * s), (x + 0.18 * s, y)),
        "bar": ((x - box.width * 0.4, y), (x + box.width * 0.4, y)),
        "dot": ((x - 0.02 * s, y - 0.12 * s), (x + 0.02 * s, y - 0.12 * s)),
    }[name]
    return _joined([(0, 0, box)], box.width, [Rule(accent, pen * (2 if name == "dot" else 1), style.color)]), at


def _matrix(body: str, style: Style) -> Box:
    s = style.size
    cells = [[_row(cell, style) for cell in line.split("&")] for line in body.split(";")]
    widths = [max(line[j].width for line in cells if j < len(line)) for j in range(max(map(len, cells)))]
    top = -0.32 * s - 0.6 * s * len(cells)
    bottom, width = top + 1.2 * s * len(cells), sum(widths) + 0.75 * s * (len(widths) - 1) + 0.9 * s
    parts = [
        (0.45 * s + sum(widths[: j + 1]) + 0.75 * s * j - cell.width, top + (1.2 * i + ASCENT) * s, cell)
        for i, line in enumerate(cells)
        for j, cell in enumerate(line)
    ]
    sides = ((0.15 * s, 0.4 * s), (width - 0.15 * s, width - 0.4 * s))
    brackets = [Rule(((b, top), (a, top), (a, bottom), (b, bottom)), max(s / 14, 1.0), style.color) for a, b in sides]
    return _joined(parts, width, brackets)


@lru_cache(2048)
def _row(text: str, style: Style) -> Box:
    """Markup on one line."""
    parts: list[tuple[float, float, Box]] = []
    x, at = 0.0, 0
    stack: tuple[str, float] | None = None  # a script that the opposite one may share its column with
    while at < len(text):
        if text[at] == "$":
            style, at = style._replace(maths=not style.maths), at + 1
            continue
        token = (_MATHS if style.maths else _PROSE).match(text, at)
        assert token
        kind, word, at = token.lastgroup, token[0], token.end()
        if kind in ("sup", "sub", "script"):
            if kind == "script":
                kind = "sup" if word == "^" else "sub"
                word, at = _group(text, at)
            small = style._replace(size=0.72 * style.size)
            box = _row(unicodedata.normalize("NFKC", word) if token.lastgroup != "script" else word, small)
            left = stack[1] if stack and stack[0] != kind else x
            parts.append((left, (-0.38 if kind == "sup" else 0.2) * style.size, box._replace(ascent=0.6 * style.size)))
            stack, x = (kind, left) if left == x else None, max(x, left + box.width)
            continue
        if kind == "command":
            box, at = _command(word[1:], text, at, style)
        elif kind == "bold":
            box = _glyphs(unicodedata.normalize("NFKC", word), style._replace(bold=True), False, True)
        else:
            box = _glyphs(word.replace("-", "−") if style.maths else word, style, kind == "symbol", kind == "symbol")
        parts.append((x, 0, box))
        stack, x = None, x + box.width
    return parts[0][2] if len(parts) == 1 and not parts[0][1] else _joined(parts, x)


def _words(line: str) -> Iterator[tuple[str, bool]]:
    """The pieces between spaces that are outside all braces, and whether each starts within mathematics."""
    word, maths = "", False
    for piece in line.split(" "):
        word += piece
        if word.count("{") > word.count("}") and _OPENS.search(word):
            word += " "
            continue
        yield word, maths
        word, maths = "", maths ^ (word.count("$") % 2 == 1)
    if word:
        yield word, maths


@lru_cache(1024)
def layout(text: str, size: float, bold: bool = False, wrap: float = 0.0) -> Box:
    """Markup as a box whose first baseline is at y = 0. Mathematics that must wrap does so before an equals sign."""
    style = Style(size, bold)
    if not _SPECIAL.search(text) and ((box := _glyphs(text, style)).width <= wrap or wrap <= 0):
        return box
    space = _glyphs(" ", style).width
    rows: list[list[tuple[float, Box]]] = []
    for line in text.split("\n"):
        words = [(word, maths, _row(word, Style(size, bold, maths))) for word, maths in _words(line)]
        rows.append([])
        x = 0.0
        for index, (word, maths, box) in enumerate(words):
            need = box.width
            opens = not maths and word.startswith("$")
            if (maths and word == "=" and x > wrap / 3) or opens:  # keep a short formula, or one side of it, together
                for later, still_maths, following in words[index + 1 :]:
                    if not still_maths or (later == "=" and not opens):
                        break
                    need += space + following.width
                need = box.width if opens and need > wrap / 1.6 else need
            after_sign = len(rows[-1]) == 1 and words[index - 1][0] == "="  # which must not stand alone
            if 0 < wrap < x + need and rows[-1] and not after_sign:
                rows.append([])
                x = size if maths else 0.0
            rows[-1].append((x, box))
            x += box.width + space
    parts: list[tuple[float, float, Box]] = []
    y = 0.0
    for number, row in enumerate(rows):
        y += max(ASCENT * size, *(box.ascent for _, box in row)) + 0.12 * size if number else 0
        parts += [(x, y, box) for x, box in row]
        y += max(DESCENT * size, *(box.descent for _, box in row))
    return _joined(parts, max(x + box.width for x, _, box in parts))


def measure(text: str, size: float, bold: bool, wrap: float) -> tuple[float, float]:
    box = layout(text, size, bold, wrap)
    return box.width, box.ascent + box.descent
