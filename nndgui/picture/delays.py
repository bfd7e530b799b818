"""Delays and gates in diagrams, and the neuron between tapped delay lines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced, unit
from nndgui.model.demo import Changes
from nndgui.model.numbers import num

from .canvas import Canvas
from .colors import sign_color
from .flat import Flat
from .neuron import transfer_box
from .stage import Stage

Change = Callable[[float], Changes | None]
INPUT, OUTPUT, FEEDBACK = "ink", "accent", "second"


class Tap(NamedTuple):
    """A signal and what it holds now, and the weight and gate on its way to the sum."""

    signal: str
    held: float | None
    symbol: str
    weight: float
    change: Change | None = None
    gate: float | None = None


def entry(name: str, values: Array, index: Any) -> Change:
    """The change that sets one element of an array parameter."""
    return lambda value: {name: replaced(values, index, value)}


def earlier(signal: str, delay: int) -> str:
    return f"{signal}(t−{delay})" if delay else f"{signal}(t)"


def brief(value: float, places: int = 3) -> str:
    """A number for a small box: no more decimal places than these, however small it is."""
    if not abs(value) < 10:
        return num(value, places)
    return "≈0" if abs(value) > 1e-13 and not round(value, places) else num(round(value, places), places + 1)


def held_box(canvas: Canvas, at: Any, value: float | None, color: str = "ink", *, delay: bool = True) -> None:
    """A box, 56 by 24, with the number that a signal has now. A delay's box has a D on it."""
    x, y = at
    canvas.box((x - 28, y - 12), (x + 28, y + 12), "paper", outline=color, radius=3 if delay else 12)
    if delay:
        canvas.box((x - 28, y - 12), (x - 14, y + 12), color, radius=3)
        canvas.text((x - 21, y), "D", "paper", 0.85, bold=True)
    if value is not None:
        canvas.text((x + 7 * delay, y), brief(value), color, 0.92, fit=39 if delay else 50)


def valve(canvas: Canvas, at: Any, opening: float | None, color: str = "green", *, upright: bool = False) -> None:
    """A gate across a wire: two leaves that have drawn back by the share `opening`."""
    centre, order = np.asarray(at, dtype=float), slice(None, None, -1 if upright else 1)
    gap = 11 * min(max(opening or 0.0, 0.0), 1.0)

    def corners(a: tuple[float, float], b: tuple[float, float]) -> tuple[Array, Array]:
        return centre + a[order], centre + b[order]

    canvas.box(*corners((-8, -14), (8, 14)), "paper", outline=color, radius=3)
    canvas.box(*corners((-8, -gap), (8, gap)), color, 0.25, radius=0)
    for side in (-1, 1):
        canvas.box(*corners((-4, side * gap), (4, side * 14)), "ink", radius=0)


def weight_chip(
    canvas: Flat, symbol: str, at: Any, weight: float, change: Change | None, *, named: bool = True, reach: float = 4
) -> None:
    """A weight on its wire, to drag sideways or type over."""
    text, color = (
        f"${symbol} = {num(weight, 3)}$" if named else num(weight, 3),
        sign_color(weight) if weight else "muted",
    )
    if change:
        canvas.number(symbol, at, weight, change, color, text=text, reach=reach, size=0.9)
    else:
        canvas.text(at, text, color, 0.9, plate=True)


def delay_diagram(
    stage: Stage,
    name: str,
    inputs: Sequence[Tap],
    feedback: Sequence[Tap],
    a: float | None,
    transfer: str = "purelin",
    *,
    output: str = "a(t)",
    margin: float = 0.0,
) -> Canvas:
    """The input line runs in from the left and the feedback line from the right; each tap drops to the sum.

    A `margin` stays free on both sides.
    """
    taps = [*inputs, *feedback[::-1]]
    gated, extra = any(tap.gate is not None for tap in taps), 2 * margin + (60 if feedback else 100)
    pitch = min(max((stage.room(name)[0] - extra) / max(len(taps), 2), 66), 150)
    canvas = stage.canvas(name, "", pitch * max(len(taps), 2) + extra, 146 if gated else 116)
    xs = margin + 4 + pitch * (np.arange(len(taps)) + 0.5)
    top, low = canvas.height - 28, 42.0 if len(taps) <= 3 else 30.0
    first, end = len(inputs), canvas.width - margin - 4
    node = np.array([(xs[0] + xs[-1]) / 2 if feedback else min(xs[-1], end - 135), 15])
    if feedback:
        node[0] = min(node[0], end - (190 if transfer != "purelin" else 140))
    out = (end - (62 if feedback else 36), 15)

    ways = [np.array([(x, top), (x, low), node + 14 * unit(np.array([x, low]) - node)]) for x in xs]
    for way in ways:
        canvas.line(way, "faint", 1.5)
    for k in range(first - 1):
        canvas.arrow((xs[k], top), (xs[k + 1] - 28, top), INPUT, 1.4)
    if feedback:
        canvas.line([out, (end - 16, 15), (end - 16, top)], FEEDBACK, 1.6)
        for start, stop in zip([*xs[first + 1 :], end - 16], xs[first:], strict=True):
            canvas.arrow((start, top), (stop + 28, top), FEEDBACK, 1.4)
    canvas.arrow(node, (out[0] - 28, 15), OUTPUT, 1.6)
    canvas.badge(node, "Σ", 28)
    if transfer != "purelin":
        transfer_box(canvas, node + np.array([46, 0]), transfer, 28)
    canvas.text((out[0] + 6, 36), f"${output}$", OUTPUT, 0.9)
    for x, tap in zip(xs, taps, strict=True):
        canvas.text((x, top + 21), f"${tap.signal}$", "muted", 0.9)

    for k, (x, tap) in enumerate(zip(xs, taps, strict=True)):
        held_box(canvas, (x, top), tap.held, INPUT if k < first else FEEDBACK, delay=k > 0)
        weight_chip(canvas, tap.symbol, (x, top - 28), tap.weight, tap.change, named=pitch >= 104)
        if tap.gate is not None:
            valve(canvas, (x, top - 55), tap.gate, upright=True)
            canvas.text((x - 17, top - 55), num(tap.gate, 2), "green", 0.9, "left")
        if tap.held is not None:
            product = tap.held * tap.weight * (1 if tap.gate is None else tap.gate)
            canvas.text((x, 39), brief(product), "ink", 0.88, plate=True, fit=pitch - 8)
    held_box(canvas, out, a, OUTPUT, delay=False)
    return canvas
