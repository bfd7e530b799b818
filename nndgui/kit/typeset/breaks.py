"""Chooses where lines break: between words, then between the sides of an equation, then between its terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate, pairwise

from nndgui.model.markup.parser import Kind, Row

from .boxes import Box
from .strokes import bracket_pairs

Line = tuple[float, int, int]
"""Its indent, and the indices of its first node and of the one after its last."""
_ENDS_NO_TERM = (Kind.RELATION, Kind.SIGN, Kind.PRODUCT, Kind.COMMA, Kind.OPEN, Kind.OPERATOR)


class Break(IntEnum):
    """From the best place to the worst. A worse one is used only in a piece that has no better one."""

    WORD = 0
    CLAUSE = 1
    SIDE = 2
    TERM = 3
    INNER_TERM = 4
    """This and the next are a last resort, for a term that is longer than a whole line."""
    FACTOR = 5


def lines_of(nodes: Row, boxes: Sequence[Box], wrap: float, indent: float) -> Iterator[Line]:
    ends = [index for index, node in enumerate(nodes) if node.kind == Kind.NEWLINE]
    for before, stop in pairwise([-1, *ends, len(nodes)]):
        start = before + 1
        if wrap <= 0 or sum([box.width for box in boxes[start:stop]]) <= wrap:
            yield 0.0, start, stop
        else:
            for x, first, last in _wrapped(nodes[start:stop], boxes[start:stop], wrap, indent):
                yield x, start + first, start + last


def _breaks(nodes: Row) -> dict[int, Break]:
    """The nodes that may start a line."""
    steps = [0] * (len(nodes) + 1)
    for opening, closing in bracket_pairs(nodes):
        steps[opening + 1] += 1
        steps[closing + 1] -= 1
    found: dict[int, Break] = {}
    last = None
    for index, (node, depth) in enumerate(zip(nodes, accumulate(steps), strict=False)):
        if node.kind == Kind.SPACE:
            continue
        if last is None:
            last = node
            continue
        gap = nodes[index - 1] if nodes[index - 1].kind == Kind.SPACE else None
        if gap and not gap.look.maths:
            found[index] = Break.INNER_TERM if depth else Break.WORD
        elif last.kind == Kind.COMMA and gap:
            found[index] = Break.INNER_TERM if depth else Break.CLAUSE
        elif last.kind in _ENDS_NO_TERM:
            pass
        elif node.kind == Kind.RELATION:
            found[index] = Break.INNER_TERM if depth else Break.SIDE
        elif node.kind == Kind.SIGN:
            found[index] = Break.INNER_TERM if depth else Break.TERM
        elif gap or node.kind == Kind.PRODUCT or (node.kind == Kind.MATRIX and last.kind == Kind.MATRIX):
            found[index] = Break.FACTOR
        last = node
    return found


def _wrapped(nodes: Row, boxes: Sequence[Box], wrap: float, indent: float) -> Iterator[Line]:
    """Pieces go on the line whole while they fit. One that does not is moved down, or else cut at its best breaks."""
    breaks, xs = _breaks(nodes), list(accumulate((box.width for box in boxes), initial=0.0))

    def trimmed(stop: int) -> int:
        while stop and nodes[stop - 1].kind == Kind.SPACE:
            stop -= 1
        return stop

    margin, first = 0.0, 0
    pieces = [(0, len(nodes))]
    while pieces:
        start, stop = pieces.pop()
        end = xs[trimmed(stop)]
        if margin + end - xs[first] <= wrap:
            continue
        next_margin = 0.0 if breaks.get(start, Break.WORD) == Break.WORD else indent
        fits_below = start > first and next_margin + end - xs[start] <= wrap
        inside = [index for index in range(start + 1, stop) if index in breaks]
        best = min((breaks[index] for index in inside), default=None)
        nearly_empty = margin + xs[start] - xs[first] < wrap / 3
        new_side = breaks.get(start) == Break.SIDE and start > first and not nearly_empty
        if best is not None and not new_side and (not fits_below or (nearly_empty and best <= Break.TERM)):
            cuts = [index for index in inside if breaks[index] == best]
            if best > Break.TERM:  # in even halves, so that no scrap is left on a line of its own
                middle = (xs[start] + end) / 2
                cuts = [min(cuts, key=lambda index: abs(xs[index] - middle))]
            pieces += reversed(list(pairwise([start, *cuts, stop])))
        elif start > first:
            yield margin, first, trimmed(start)
            margin, first = next_margin, start
            pieces.append((start, stop))
    yield margin, first, max(trimmed(len(nodes)), first)
