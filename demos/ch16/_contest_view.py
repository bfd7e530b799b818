"""A competitive layer among its inputs: who wins where, the paths of the prototypes, and the move of one step."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from nndgui.demo import Array, Moment, Plot, _, series, unit
from nndgui.engine.arrays import perpendicular
from nndgui.engine.unsupervised.competitive import Contest, net_inputs, winner
from nndgui.picture import shape_of

from ..families.input_space import Room
from ._presenting import symbol
from ._room import mark_winners, spots

LONG_TRAIL = 60
"""A trail of more moves is drawn as a hairline, which is quicker."""
MANY_INPUTS = 40
"""More inputs are drawn smaller, and on a line they get a histogram."""
BINS = 20


def draw_contest(room: Room, at: Moment[Contest], inputs: Array, kind: str, dead: Collection[int]) -> None:
    """The inner product compares directions, so its prototypes are arrows. For the distance they are points."""
    w = at.glide("w")
    elements, many = w.shape[1], len(inputs) > MANY_INPUTS
    as_arrows = kind == "inner" and elements > 1
    colors = [series(i) for i in range(len(w))]
    if isinstance(room, Plot) and as_arrows:
        room.circle((0, 0), 1)
    mark_winners(room, w, kind, colors)
    if isinstance(room, Plot) and elements == 1 and many:
        _draw_histogram(room, inputs)
    clusters = winner(net_inputs(w, inputs, kind))
    for i, color in enumerate(colors):
        _draw_trail(room, at, i)
        room.dots(spots(room, inputs[clusters == i]), color=color, size=8 if many else 14, shape=shape_of(i))
    for i, spot in enumerate(spots(room, w)):
        name = f"${symbol(i)}$"
        text = _("{name} is dead").format(name=name) if i in dead else name
        if as_arrows:
            room.arrow(np.zeros(elements), spot, color=colors[i], width=4)
        else:
            room.dots(spot, color=colors[i], size=26, shape="diamond", hollow=True)
        if isinstance(room, Plot) and as_arrows:
            aside = (0.12 if i in dead else 0.05) * (room.top - room.bottom) * perpendicular(unit(spot))
            room.label(0.6 * spot + aside, text, color=colors[i], size=1.4, side="center")
        else:
            room.label(spot, text, color=colors[i], size=1.25, side="below right", gap=16)
    _draw_move(room, at, inputs)


def _draw_histogram(plot: Plot, inputs: Array) -> None:
    counts, edges = np.histogram(inputs, BINS)
    width = edges[1] - edges[0]
    name = _("how many inputs lie here")
    plot.bars(edges[:-1] + width / 2, counts / counts.max(), color="muted", width=0.9 * width, alpha=0.3, name=name)


def _draw_trail(room: Room, at: Moment[Contest], i: int) -> None:
    """The places of prototype i, bold so far and faint after this step."""
    places, color = spots(room, at.series("w")[:, i]), series(i)
    moves = np.flatnonzero(at.series("winner") == i)
    past = np.vstack([places[0], places[moves[moves < at.k]], spots(room, at.glide("w")[i])])
    future = np.vstack([places[at.k], places[moves[moves > at.k]]])
    room.line(future, color=color, width=1.6 if len(future) < LONG_TRAIL else 1 / room.scale, alpha=0.35)
    room.line(past, color=color, width=2 if len(past) < LONG_TRAIL else 1 / room.scale, alpha=0.7, pin=True)
    room.dots(past[-30:-1], color=color, size=5, alpha=0.7)


def _draw_move(room: Room, at: Moment[Contest], inputs: Array) -> None:
    q, i = at.step.q, at.step.winner
    if q is None or i is None:
        return
    p, old, new = spots(room, np.array([inputs[q], at.previous.w[i], at.glide("w")[i]]))
    room.line([old, p], width=1.6, dash="dash")
    room.arrow(old, new, width=4)
    if not at.asking:
        room.dots(p, size=28, shape="ring")
        room.label(p, _("input $𝐩$"), size=1.2, side="below left", gap=18)
