"""Makes a box of each node of the markup. Lengths are shares of the size of the type."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import accumulate

from nndgui.model.markup.parser import Kind, Node, Row
from nndgui.picture.colors import is_color

from .boxes import ASCENT, AXIS, DESCENT, EMPTY, Box, Placed, Rule, Style, glyphs, in_a_row, joined, pen_width
from .strokes import accented, bracket, bracket_pairs, root

SCRIPT_SIZE, FRACTION_SIZE, OPERATOR_SIZE = 0.72, 0.92, 1.36
RAISED, LOWERED = 0.38, 0.2
RAISED_IN_PAIR, LOWERED_IN_PAIR = 0.45, 0.29
"""A superscript over a subscript keeps further from the baseline, so that the two do not touch."""
TALL = 1.65
"""Brackets grow round whatever is higher than this, which a letter with both scripts is not."""
COLUMN_GAP = 0.75
_PADS = {"·": 0.2, "×": 0.1}
RELATION_PAD = 0.25
_SCRIPTS = (Kind.SUP, Kind.SUB)
_SPACED = (Kind.RELATION, Kind.PRODUCT)
_AMONG_NEIGHBORS = frozenset(_SCRIPTS + _SPACED)
_MAYBE_TALL = frozenset({Kind.FRACTION, Kind.MATRIX, Kind.OPERATOR, Kind.ROOT, Kind.ACCENT})
_LATEX_COLORS = {"red": "bad", "black": "ink", "gray": "muted"}
_NUMBER = re.compile(r"[\d.]*\d")


@lru_cache(256)
def _color(name: str) -> str:
    """A colour that does not exist is left out."""
    return name if is_color(name) else _LATEX_COLORS.get(name, "")


@lru_cache(2048)
def _row(nodes: Row, style: Style) -> Box:
    return in_a_row(boxes_of(nodes, style))


def boxes_of(nodes: Row, style: Style) -> list[Box]:
    """A box for each node. Of nodes that are set together, such as two scripts, the first has it all."""
    boxes = [_alone(node, style) for node in nodes]
    kinds = [node.kind for node in nodes]
    if not _MAYBE_TALL.isdisjoint(kinds):
        _set_operators(nodes, boxes, style)
        _grow_brackets(nodes, boxes, style)
    for index in [index for index, kind in enumerate(kinds) if kind in _AMONG_NEIGHBORS]:
        if kinds[index] in _SPACED:
            boxes[index] = _spaced(nodes, index, style)
        elif boxes[index] is not EMPTY:
            scripts = _scripts_at(nodes, index)
            base = boxes[index - 1] if index else EMPTY
            over = max(base.ascent - ASCENT * style.size, 0) if base.ascent > 1.1 * style.size else 0
            under = max(base.descent - DESCENT * style.size, 0) if over else 0
            boxes[index : index + len(scripts)] = [_scripts(scripts, style, over, under), EMPTY][: len(scripts)]
    return boxes


def _text(node: Node, text: str, size: float, bold: bool) -> Box:
    return glyphs(text, size, bold or node.look.bold, node.italic, node.look.serif, _color(node.look.color))


@lru_cache(4096)
def _alone(node: Node, style: Style) -> Box:
    """The box of a node, as far as its neighbours do not matter."""
    size, color = style.size, _color(node.look.color)
    match node.kind:
        case Kind.NEWLINE:
            return EMPTY
        case Kind.SUP | Kind.SUB:
            return Box(0.0, 0.0, 0.0)  # not EMPTY itself, which marks a script that has been set
        case Kind.FRACTION:
            return _fraction(node, style)
        case Kind.ROOT:
            return root(_row(node.parts[0], style), size, color)
        case Kind.ACCENT:
            return accented(_row(node.parts[0], style), node.text, size, color)
        case Kind.MATRIX:
            return _matrix(node, style)
        case _:
            return _text(node, node.text, size, style.bold)


def _is_number(nodes: Row, index: int, way: int) -> bool:
    """Whether a number, perhaps negative and in parentheses, is the next thing from `index` in the direction `way`."""
    near = nodes[index + 1 : index + 6] if way > 0 else nodes[max(index - 5, 0) : index][::-1]
    texts = [node.text for node in near if node.kind not in (Kind.SPACE, Kind.SIGN)]
    if texts[:1] in (["("], [")"]) and "," not in texts:
        texts = texts[1:2] if {"(", ")"} & set(texts[2:]) else []
    return bool(texts and _NUMBER.match(texts[0].lstrip("(−")))


def _spaced(nodes: Row, index: int, style: Style) -> Box:
    """A relation or product, with room on each side where no space was typed.

    Beside a number "·" becomes "×", which cannot be taken for a decimal point. Between vectors it stays a dot.
    """
    node = nodes[index]
    before = nodes[index - 1].kind if index else Kind.OPEN
    after = nodes[index + 1].kind if index + 1 < len(nodes) else Kind.CLOSE
    text = node.text
    if text == "·" and (_is_number(nodes, index, 1) or _is_number(nodes, index, -1)):
        text = "×"
    if style.script or before == Kind.OPEN or after == Kind.CLOSE:
        return _padded(node, text, style, False, False)
    return _padded(node, text, style, before != Kind.SPACE, after != Kind.SPACE)


@lru_cache(512)
def _padded(node: Node, text: str, style: Style, before: bool, after: bool) -> Box:
    text = text.replace("⋅", "·")
    box = _text(node, text, style.size, style.bold or text == "·")
    pad = _PADS.get(text, RELATION_PAD) * style.size
    return joined([(pad * before, 0, box)], box.width + pad * (before + after)) if before or after else box


def _scripts_at(nodes: Row, index: int) -> Row:
    """The script at `index`, with the opposite one if that follows it."""
    found = nodes[index : index + 2]
    if not found or found[0].kind not in _SCRIPTS:
        return ()
    return found if found[-1].kind in _SCRIPTS and found[-1].kind != found[0].kind else found[:1]


def _small(script: Node, style: Style) -> Box:
    """Without the room above and below that a line of its own would have."""
    size = SCRIPT_SIZE * style.size
    box = _row(script.parts[0], Style(size, style.bold, True))
    return box._replace(ascent=max(box.ascent - 0.19 * size, 0), descent=max(box.descent - 0.1 * size, 0))


@lru_cache(1024)
def _scripts(scripts: Row, style: Style, over: float, under: float) -> Box:
    """`over` and `under` say how far what they belong to reaches beyond a letter."""
    size, paired = style.size, len(scripts) == 2
    parts: list[Placed] = []
    for script in scripts:
        box = _small(script, style)
        if script.kind == Kind.SUP:
            hangs = paired and any(set(run.text) & set("gjpqy,()") for run in box.runs)
            rise = (RAISED_IN_PAIR + 0.08 * hangs if paired else RAISED) * size
            parts.append((0, -max(rise, box.descent + 0.1 * size) - over, box))
        else:
            drop = (LOWERED_IN_PAIR if paired else LOWERED) * size
            parts.append((0, max(drop, box.ascent - (0.27 if paired else 0.5) * size) + under, box))
    return joined(parts, max(box.width for _, _, box in parts) + 0.02 * size)


def _set_operators(nodes: Row, boxes: list[Box], style: Style) -> None:
    """Σ and Π are large, with their limits above and below. One that stands alone is just a letter."""
    for index, node in enumerate(nodes):
        if node.kind == Kind.OPERATOR and len(nodes) > 1 and not style.script:
            limits = _scripts_at(nodes, index + 1)
            boxes[index : index + 1 + len(limits)] = [_operator(node, limits, style), *[EMPTY] * len(limits)]


@lru_cache(256)
def _operator(node: Node, limits: Row, style: Style) -> Box:
    size = style.size
    sign = _text(node, node.text, (OPERATOR_SIZE + 0.14 * bool(limits)) * size, style.bold)
    drop = 0.2 * size
    parts: list[Placed] = [(0, drop, sign._replace(ascent=ASCENT * size + drop, descent=DESCENT * size - drop))]
    for limit in limits:
        box = _small(limit, style)
        parts.append((0, -1.0 * size - box.descent if limit.kind == Kind.SUP else 0.36 * size + box.ascent, box))
    width = max(box.width for _, _, box in parts)
    return joined([((width - box.width) / 2, y, box) for _, y, box in parts], width + 0.12 * size)


def _grow_brackets(nodes: Row, boxes: list[Box], style: Style) -> None:
    closing = dict(bracket_pairs(nodes))
    size, reaches = style.size, [(-1, 0.0, 0.0)]
    """For each bracket that is open: its index, and the ascent and descent of the tall things in it so far."""
    for index, box in enumerate(boxes):
        if index in closing:
            reaches.append((index, 0.0, 0.0))
        elif closing.get(reaches[-1][0]) == index:
            start, ascent, descent = reaches.pop()
            for end in (start, index) if ascent else ():
                grown = bracket(nodes[end].text, ascent, descent, size, _color(nodes[end].look.color))
                boxes[end] = box = boxes[end] if grown is EMPTY else grown
        if box.ascent + box.descent > TALL * size:
            start, ascent, descent = reaches[-1]
            reaches[-1] = start, max(ascent, box.ascent), max(descent, box.descent)


def _fraction(node: Node, style: Style) -> Box:
    size = style.size
    top, bottom = (_row(part, style._replace(size=FRACTION_SIZE * size)) for part in node.parts)
    width, bar = max(top.width, bottom.width) + 0.4 * size, -AXIS * size
    parts = [
        ((width - top.width) / 2, bar - top.descent - 1, top),
        ((width - bottom.width) / 2, bar + bottom.ascent + 1, bottom),
    ]
    line = Rule(((0.1 * size, bar), (width - 0.1 * size, bar)), pen_width(size), _color(node.look.color))
    return joined(parts, width, [line])


def _matrix(node: Node, style: Style) -> Box:
    size, (opening, closing, alignment) = style.size, tuple(node.text)
    lines = [[_row(cell, style) for cell in line.parts] for line in node.parts[0]]
    widths = [0.0] * max(map(len, lines))
    for line in lines:
        widths[: len(line)] = [max(width, cell.width) for width, cell in zip(widths, line, strict=False)]
    ascents = [max(ASCENT * size, *[cell.ascent for cell in line]) for line in lines]
    descents = [max(DESCENT * size, *[cell.descent for cell in line]) for line in lines]
    height = sum(ascents) + sum(descents)
    reach = (height / 2 + AXIS * size, height / 2 - AXIS * size, size, _color(node.look.color))
    left, right = bracket(opening, *reach), bracket(closing, *reach)
    xs = list(accumulate((width + COLUMN_GAP * size for width in widths), initial=left.width))
    end, y, share = xs[-1] - COLUMN_GAP * size, -reach[0], "<^>".index(alignment) / 2
    parts: list[Placed] = [(0, 0, left), (end, 0, right)]
    for line, ascent, descent in zip(lines, ascents, descents, strict=True):
        parts += [(xs[j] + share * (widths[j] - cell.width), y + ascent, cell) for j, cell in enumerate(line)]
        y += ascent + descent
    return joined(parts, end + right.width)
