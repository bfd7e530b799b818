"""Fonts, and the boxes of glyphs and lines from which text is put together."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication

_SERIF = {"win32": "Cambria", "darwin": "Charter"}.get(sys.platform, "serif")
"""Its digits must all stand on the baseline, which Georgia's do not."""
ASCENT, DESCENT = 0.94, 0.26
AXIS = 0.32
"""How far above the baseline a minus sign or fraction bar lies. Like all such lengths it is a share of the size."""

Face = tuple[int, bool, bool, bool]
"""Pixel size, bold, italic, serif."""
Points = tuple[tuple[float, float], ...]


class Run(NamedTuple):
    x: float
    y: float
    text: str
    face: Face
    color: str


class Rule(NamedTuple):
    """A fraction bar, bracket, root or accent."""

    points: Points
    width: float
    color: str


class Box(NamedTuple):
    """Its parts are placed from the left end of the baseline."""

    width: float
    ascent: float
    descent: float
    runs: tuple[Run, ...] = ()
    rules: tuple[Rule, ...] = ()
    simple: bool = False
    """It is one run and nothing more, so that a neighbour in the same face can be painted with it."""


Placed = tuple[float, float, Box]
EMPTY = Box(0.0, 0.0, 0.0)


class Style(NamedTuple):
    size: float
    bold: bool
    script: bool = False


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
def glyphs(text: str, size: float, bold: bool, italic: bool = False, serif: bool = False, color: str = "") -> Box:
    face = (round(size), bold, italic, serif)
    width = _metrics(face).horizontalAdvance(text) + (0.04 * size if italic else 0)
    return Box(width, ASCENT * size, DESCENT * size, (Run(0, 0, text, face, color),), (), not italic)


def pen_width(size: float) -> float:
    return max(size / 14, 1.0)


def _moved(rule: Rule, x: float, y: float) -> Rule:
    return Rule(tuple([(u + x, v + y) for u, v in rule.points]), rule.width, rule.color)


def joined(parts: Sequence[Placed], width: float, rules: Sequence[Rule] = ()) -> Box:
    """Boxes placed at (x, y) as one."""
    return Box(
        width,
        max([box.ascent - y for _, y, box in parts], default=0.0),
        max([box.descent + y for _, y, box in parts], default=0.0),
        tuple([Run(r[0] + x, r[1] + y, r[2], r[3], r[4]) for x, y, box in parts for r in box.runs]),
        (*[_moved(rule, x, y) for x, y, box in parts for rule in box.rules], *rules),
    )


def in_a_row(boxes: Sequence[Box], ascent: float = 0.0, descent: float = 0.0) -> Box:
    """Boxes side by side. Neighbours in one face become one run, since painting costs by the run."""
    runs: list[Run] = []
    rules: list[Rule] = []
    x, start, text, look = 0.0, 0.0, "", None
    for width, above, below, own_runs, own_rules, simple in boxes:
        if simple and own_runs[0][3:] == look:
            text += own_runs[0][2]
        else:
            if look:
                runs.append(Run(start, 0, text, *look))
            if simple:
                start, text, look = x, own_runs[0][2], own_runs[0][3:]
            else:
                look = None
                runs += [Run(r[0] + x, r[1], r[2], r[3], r[4]) for r in own_runs]
                if own_rules:
                    rules += [_moved(rule, x, 0) for rule in own_rules]
        x += width
        if above > ascent:
            ascent = above
        if below > descent:
            descent = below
    if look:
        runs.append(Run(start, 0, text, *look))
    return Box(x, ascent, descent, tuple(runs), tuple(rules))
