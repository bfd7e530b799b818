"""Markup as plain text."""

from __future__ import annotations

import re
from functools import lru_cache

from .parser import SPECIAL, UNESCAPE, Kind, Node, Row, parse

_RAISED = str.maketrans("0123456789−T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "dot": "\u0307", "ddot": "\u0308", "tilde": "\u0303", "vec": "\u20d7"}


@lru_cache(1024)
def spoken(markup: str) -> str:
    """Markup as plain text, for a screen reader, a tool tip or a terminal."""
    markup = markup.removeprefix("# ")
    return _said(parse(markup)) if SPECIAL.search(markup) else markup.translate(UNESCAPE)


def _said(row: Row) -> str:
    return "".join(map(_word, row))


def _as_one(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|.", text) else f"({text})"


def _word(node: Node) -> str:
    if not node.parts or (node.text and node.kind in (Kind.SUP, Kind.SUB)):
        return node.text
    parts = [_said(part) for part in node.parts] if node.kind != Kind.MATRIX else []
    match node.kind:
        case Kind.SUP:
            return parts[0].translate(_RAISED) if re.fullmatch(r"−?\d+|T", parts[0]) else "^" + _as_one(parts[0])
        case Kind.SUB:
            return parts[0].translate(_LOWERED) if re.fullmatch(r"[\d,]+", parts[0]) else "_" + _as_one(parts[0])
        case Kind.FRACTION:
            return "/".join(map(_as_one, parts))
        case Kind.ROOT:
            return "√" + _as_one(parts[0])
        case Kind.ACCENT:
            return parts[0] + _ACCENTS[node.text]
        case Kind.LINE:
            return ", ".join(parts)
        case _:
            return (node.text[0] + "; ".join(map(_word, node.parts[0])) + node.text[1]).strip()
