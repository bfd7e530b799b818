"""Lays out the markup of `nndgui.model.notation`. Parts are cached, so a changing number costs little but itself."""

from __future__ import annotations

from functools import lru_cache

from nndgui.model.markup.parser import SPECIAL, UNESCAPE, parse

from .boundaries import UNSPACED, with_boundaries
from .boxes import ASCENT, DESCENT, Box, Placed, Style, font, glyphs, in_a_row, joined
from .breaks import lines_of
from .formulas import boxes_of

__all__ = ["Box", "font", "layout", "measure"]

LEADING = 0.12


@lru_cache(1024)
def layout(text: str, size: float, bold: bool = False, wrap: float = 0.0) -> Box:
    """Markup as a box whose first baseline is at y = 0. Mathematics that must wrap does so between its terms."""
    if not SPECIAL.search(text):
        plain = glyphs(text.translate(UNESCAPE), size, bold)
        if plain.width <= wrap or wrap <= 0:
            return plain
    nodes = parse(text)
    if wrap > 0 and UNSPACED.search(text):
        nodes = with_boundaries(nodes)
    boxes = boxes_of(nodes, Style(size, bold))
    parts: list[Placed] = []
    y = 0.0
    for indent, start, stop in lines_of(nodes, boxes, wrap, size):
        line = in_a_row(boxes[start:stop], ASCENT * size, DESCENT * size)
        y += line.ascent + LEADING * size if parts else 0
        parts.append((indent, y, line))
        y += line.descent
    return parts[0][2] if len(parts) == 1 else joined(parts, max(x + line.width for x, _, line in parts))


@lru_cache(1024)
def measure(text: str, size: float, bold: bool, wrap: float) -> tuple[float, float]:
    box = layout(text, size, bold, wrap)
    return box.width, box.ascent + box.descent
