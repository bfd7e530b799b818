"""Figures: the parts of a demo's picture, which of them are shown, and where."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from nndgui.model.changes import ENLARGED, FIGURES, Display
from nndgui.model.run import Moment

from .marks import Rect

if TYPE_CHECKING:
    from .stage import Stage

MOST_HELPERS = 2
LEAST_SHARE = 0.5
"""Of the stage, for the main figure."""
MOST_IN_A_LINE = 3


class Figure(NamedTuple):
    """One panel, or a few that are read together. It is drawn only while it is shown."""

    name: str
    """What a slide saves. A figure of one panel has that panel's name."""
    label: str
    """A few words for the menu of figures."""
    draw: Callable[[Stage, Moment[Any]], object]
    weight: float = 1.0
    """Its room, compared with that of the other helpers."""
    has_equation: bool = False
    """Whether it writes out the step's equation, so that a presenter needs no panel for that."""


def chosen_figures(offered: Sequence[Figure], usual: Sequence[Figure], display: Display) -> list[Figure]:
    """The figure that is enlarged, or else those that the user has chosen, or else the `usual` ones."""
    enlarged = [figure for figure in offered if figure.name == ENLARGED.of(display)]
    chosen = [figure for figure in offered if figure.name in FIGURES.of(display)]
    return enlarged or chosen or list(usual)


def divided(room: Rect, weights: Sequence[float], gap: int, *, sideways: bool) -> list[Rect]:
    """Cells of whole pixels that fill `room`, from left to right or from top to bottom."""
    start, length = (room.x, room.w) if sideways else (room.y, room.h)
    edges = [round(start + sum(weights[:k]) / sum(weights) * (length + gap)) for k in range(len(weights) + 1)]
    spans = [(edges[k], max(edges[k + 1] - gap - edges[k], 1)) for k in range(len(weights))]
    if sideways:
        return [Rect(x, room.y, width, room.h) for x, width in spans]
    return [Rect(room.x, y, room.w, height) for y, height in spans]


def arranged(room: Rect, helpers: Sequence[Figure], share: float, gap: int, *, below: bool) -> list[Rect]:
    """The room of the main figure, and then that of each helper: in columns beside it, or in rows `below` it."""
    if not helpers:
        return [room]
    lines = math.ceil(len(helpers) / MOST_IN_A_LINE)
    if lines > 1:
        share, below = LEAST_SHARE / math.sqrt(lines), False
    main, rest = divided(room, (share, 1 - share), gap, sideways=not below)
    rooms = [main]
    for k, line in enumerate(divided(rest, [1.0] * lines, gap, sideways=not below)):
        members = helpers[k * len(helpers) // lines : (k + 1) * len(helpers) // lines]
        rooms += divided(line, [figure.weight for figure in members], gap, sideways=below)
    return rooms
