"""The signs that are drawn as lines, because they fit what they enclose: brackets, roots and accents."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from nndgui.model.markup.parser import Kind, Node

from .boxes import EMPTY, Box, Points, Rule, joined, pen_width

_HEIGHTS = (0, 0.06, 0.16, 0.31, 0.5, 0.69, 0.84, 0.94, 1)
_OUTLINES: dict[str, tuple[Points, ...]] = {
    "(": (tuple((abs(2 * y - 1) ** 2.4, y) for y in _HEIGHTS),),
    "[": (((1, 0), (0, 0), (0, 1), (1, 1)),),
    "{": (((1.1, 0), (0.5, 0.07), (0.5, 0.43), (-0.1, 0.5), (0.5, 0.57), (0.5, 0.93), (1.1, 1)),),
    "⟨": (((1, 0), (0, 0.5), (1, 1)),),
    "⌊": (((0, 0), (0, 1), (1, 1)),),
    "⌈": (((1, 0), (0, 0), (0, 1)),),
    "|": (((0.5, 0), (0.5, 1)),),
    "‖": (((0.1, 0), (0.1, 1)), ((0.9, 0), (0.9, 1))),
}
"""Opening brackets within a unit square, from the top."""
_OPENING_OF = dict(zip(")]}⟩⌋⌉", "([{⟨⌊⌈", strict=True))
_SHORT_LETTERS = frozenset("acegmnopqrsuvwxyzαγεημνπρστω")
_ACCENTS: dict[str, tuple[Points, ...]] = {
    "hat": (((-0.18, 0), (0, -0.16), (0.18, 0)),),
    "tilde": (((-0.22, -0.02), (-0.1, -0.13), (0.1, -0.02), (0.22, -0.13)),),
    "vec": (((-0.25, -0.08), (0.25, -0.08)), ((0.12, -0.2), (0.25, -0.08), (0.12, 0.04))),
    "dot": (((-0.02, -0.12), (0.02, -0.12)),),
    "ddot": (((-0.14, -0.12), (-0.12, -0.12)), ((0.12, -0.12), (0.14, -0.12))),
}
"""From the middle of a letter's top."""


def bracket_pairs(nodes: Sequence[Node]) -> list[tuple[int, int]]:
    """The indices of the brackets that belong together, inner ones first. A lone bar, as in P(a|b), is in no pair."""
    pairs: list[tuple[int, int]] = []
    waiting: list[int] = []
    for index, node in enumerate(nodes):
        if not Kind.OPEN <= node.kind <= Kind.BAR:
            continue
        if node.kind == Kind.CLOSE:
            while waiting and nodes[waiting[-1]].kind == Kind.BAR:
                waiting.pop()
            closes = bool(waiting)
        else:
            closes = node.kind == Kind.BAR and bool(waiting) and nodes[waiting[-1]][:2] == node[:2]
        if closes:
            pairs.append((waiting.pop(), index))
        elif node.kind != Kind.CLOSE:
            waiting.append(index)
    return pairs


@lru_cache(256)
def bracket(sign: str, ascent: float, descent: float, size: float, color: str) -> Box:
    """A bracket of any height. A sign that is no bracket gives an empty box."""
    if not (outlines := _OUTLINES.get(_OPENING_OF.get(sign, sign))):
        return EMPTY
    back, reach = (0.3 * size, -0.25 * size) if sign in _OPENING_OF else (0.15 * size, 0.25 * size)
    lines = (tuple((back + u * reach, v * (ascent + descent) - ascent) for u, v in line) for line in outlines)
    return Box(0.45 * size, ascent, descent, (), tuple(Rule(line, pen_width(size), color) for line in lines))


def root(box: Box, size: float, color: str) -> Box:
    roof, end = -max(box.ascent, 0.9 * size), box.width + 0.7 * size
    foot = (0.33 * size, box.descent - 0.12 * size)
    hook = ((0.05 * size, -0.3 * size), (0.17 * size, -0.38 * size), foot, (0.55 * size, roof), (end, roof))
    return joined([(0.62 * size, 0, box)], end, [Rule(hook, pen_width(size), color)])._replace(ascent=-roof)


def accented(box: Box, accent: str, size: float, color: str) -> Box:
    short = all(set(run.text) <= _SHORT_LETTERS for run in box.runs if not run.y)
    x, y = box.width / 2 + 0.06 * size, -0.7 * size if short else 0.02 * size - box.ascent
    if accent == "bar":
        lines: tuple[Points, ...] = (((x - 0.42 * box.width, y), (x + 0.42 * box.width, y)),)
    else:
        lines = tuple(tuple((x + u * size, y + v * size) for u, v in line) for line in _ACCENTS[accent])
    width = pen_width(size) * (2 if accent.endswith("dot") else 1)
    return joined([(0, 0, box)], box.width, [Rule(line, width, color) for line in lines])
