"""What a feedforward network carries: arrows on the diagram, and bars for the inputs and for one layer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Canvas, Plot, Stage, _, edit_values, num, pairs, span, sup
from nndgui.picture.diagrams.delays import brief
from nndgui.picture.diagrams.modular import Plan
from nndgui.picture.sketch import Side

FORWARD, BACKWARD = "accent", "second"
PATHS = ("teal", "purple", "gold", "olive")
"""The colors of the ways along which gradients come back to one layer."""
LINE_HEIGHT = 25
"""Nominal pixels for a bar's number or a vector's label."""
LONG_WIRE = 120
"""A straight piece that is longer gets an arrowhead in its middle."""
PLUS, FORK = 28, 84
"""The size of the sign at which the ways back meet, and the room that is made for it."""
GAP = 1.2
"""Between two vectors of bars, in bars."""


class Vector(NamedTuple):
    label: str
    values: Array
    color: str = ""
    """That of the way along which it came, if it has its own."""


def draw_flow(canvas: Canvas, way: Array, color: str) -> None:
    """A bold arrow along a wire that brings a layer a signal or a gradient."""
    canvas.line(way[:-1], color=color, width=4.5)
    canvas.arrow(way[-2], way[-1], color=color, width=4.5)
    lengths = np.linalg.norm(np.diff(way, axis=0), axis=1)
    if lengths[k := int(np.argmax(lengths))] > LONG_WIRE:
        canvas.arrow(way[k], (way[k] + way[k + 1]) / 2, color=color, width=4.5)


def widened(plan: Plan, forks: Sequence[str]) -> Plan:
    """The plan with room for a plus sign after each layer in `forks`. Wires to a lane leave from that place."""
    edges = np.unique([plan.ports[name][0] for name in forks])

    def moved(points: Array) -> Array:
        return points + FORK * np.searchsorted(edges, points[..., :1] - 1) * np.array([1, 0])

    ports = {name: moved(port) for name, port in plan.ports.items()}
    wires = {pair: moved(way) for pair, way in plan.wires.items()}
    for (source, _to), way in wires.items():
        if source in forks and way[2, 1] > way[0, 1]:
            way[1:3, 0] = way[0, 0] + FORK / 2
    return Plan(
        size=(plan.size[0] + FORK * len(edges), plan.size[1]),
        frames={name: (moved(low), moved(high)) for name, (low, high) in plan.frames.items()},
        ports=ports,
        blocks={pair: moved(block) for pair, block in plan.blocks.items()},
        wires=wires,
    )


def joining(wire: Array) -> Array:
    """The way back along a wire of a widened plan, as far as the rim of the plus sign."""
    plus, way = wire[0] + (FORK / 2, 0), np.flipud(wire)
    if wire[2, 1] > wire[0, 1]:
        return np.vstack([way[:-2], plus + np.array([0, PLUS / 2])])
    return np.vstack([way[:-1], plus + np.array([PLUS / 2, 0])])


def draw_meeting(canvas: Canvas, port: Array) -> None:
    """The plus sign at which the ways back meet, and the arrow that takes their sum to the port."""
    plus = port + np.array([FORK / 2, 0])
    canvas.arrow(plus, port + np.array([5, 0]), color=BACKWARD, width=4.5)
    canvas.dots(plus, color=BACKWARD, size=PLUS)
    canvas.text(plus, "+", color="paper", size=1.6, bold=True)


def digits_that_add_up(parts: Sequence[Array]) -> int:
    """The number of digits at which the parts, as they are written, add up to their sum as it is written."""

    def adds_up(digits: int) -> bool:
        written = np.array([[float(f"{value:.{digits}g}") for value in row] for row in (*parts, np.sum(parts, axis=0))])
        return np.allclose(written[:-1].sum(axis=0), written[-1], atol=0)

    return next(filter(adds_up, (3, 2, 4)), 3)


def _bars(
    stage: Stage, name: str, title: str, vectors: Sequence[Vector], least: float, *, headed: bool = False
) -> tuple[Plot, list[Array]]:
    """A plot with room for the vectors side by side, and where the bars of each stand.

    If they are `headed`, there is room above them for their labels, and the axis numbers their elements.
    """
    sizes = [len(vector.values) for vector in vectors]
    ends = np.cumsum(np.add(sizes, GAP))
    places = [end - size + np.arange(size) for end, size in zip(ends, sizes, strict=True)]
    ticks = {xs.mean(): vector.label for xs, vector in zip(places, vectors, strict=True)}
    if headed:
        ticks = {x: str(i) for xs in places for i, x in enumerate(xs, 1)}
    lo, hi = span(0, *(vector.values for vector in vectors), pad=0)
    lo, hi = min(lo, 0), max(hi, least)
    limits = stage.spaced(name, lo, hi, above=LINE_HEIGHT * (2 if headed else 1), below=LINE_HEIGHT)
    across = Axis(_("element of the vector") if headed else "", 0, ends[-1] + GAP - 1, ticks=ticks)
    return stage.plot(name, title, across, Axis("", *limits, ticks={0.0: "0"})), places


def _draw_vector(plot: Plot, xs: Array, values: Array, color: str, alpha: float, digits: int = 0) -> None:
    plot.bars(xs, values, color=color, width=0.85, alpha=alpha)
    pitch = plot.area.w / plot.scale / abs(plot.right - plot.left)
    if pitch < 20:
        return
    for x, value in zip(xs, values, strict=True):
        side: Side = "below" if value < 0 else "above"
        text = num(value, digits) if digits else brief(value, 2)
        plot.text((x, value), text, color=color, size=1.4, side=side, gap=4, fit=pitch + 4)


def draw_inputs(stage: Stage, inputs: list[Array]) -> None:
    vectors = [Vector(f"$𝐩{sup(k)}$", p) for k, p in enumerate(inputs, 1)]
    plot, places = _bars(stage, "inputs", _("The inputs"), vectors, 1)
    xs, values = np.concatenate(places), np.concatenate(inputs)
    cuts = np.cumsum([len(p) for p in inputs])[:-1]
    _draw_vector(plot, xs, values, "muted", 0.6)
    edit_values(
        plot, "input", xs, values, lambda new: {"inputs": np.split(new, cuts)}, snap=0.05, sweep=False, color="ink"
    )


def draw_sum(
    stage: Stage, title: str, parts: Sequence[Vector], sign: str, results: Sequence[Vector], color: str, digits: int = 0
) -> None:
    """Bars that read like an equation: the `parts` joined by a sign, "=" their result, and "→" what follows from it."""
    vectors = [*parts, *results]
    plot, places = _bars(stage, "values", title, vectors, 1e-3, headed=True)
    for i, (xs, vector) in enumerate(zip(places, vectors, strict=True)):
        _draw_vector(plot, xs, vector.values, vector.color or color, 0.65 if i < len(parts) else 0.9, digits)
        room = (len(xs) + GAP) * plot.area.w / plot.scale / abs(plot.right - plot.left) - 4
        top = xs.mean(), plot.top
        plot.text(top, vector.label, color=vector.color or color, size=1.3, side="below", gap=2, bold=True, fit=room)
        if i and sign:
            before = sign if i < len(parts) else "=" if i == len(parts) else "→"
            middle = pairs(xs[0] - (GAP + 1) / 2, 0)
            plot.text(middle, before, size=2.2, bold=True, plate=True)
