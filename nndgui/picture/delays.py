"""Delays and gates in diagrams, and the neuron between tapped delay lines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import Changes
from nndgui.model.numbers import num

from .canvas import Canvas
from .colors import sign_color
from .flat import Flat
from .neuron import transfer_box
from .sketch import pairs
from .stage import Stage

Change = Callable[[float], Changes | None]
INPUT, OUTPUT, FEEDBACK, ADMITTED = "ink", "accent", "second", "teal"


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
    rounded = round(float(value), places)
    return "≈0" if abs(value) > 1e-13 and not rounded else num(rounded, places + 1)


def held_box(canvas: Canvas, at: Any, value: float | None, color: str = "ink", *, delay: bool = True) -> None:
    """A box, 56 by 24, with the number that a signal has now. A delay's box has a D on it."""
    x, y = at
    canvas.box((x - 28, y - 12), (x + 28, y + 12), "paper", outline=color, radius=3 if delay else 12)
    if delay:
        canvas.box((x - 28, y - 12), (x - 14, y + 12), color, radius=3)
        canvas.text((x - 21, y), "D", "paper", 0.85, bold=True)
    _held_number(canvas, at, value, color, delay)


def _held_number(canvas: Canvas, at: Any, value: float | None, color: str, delay: bool) -> None:
    x, y = at
    if value is not None:
        canvas.text((x + 7 * delay, y), brief(value), color, 0.92, fit=39 if delay else 50)


def valve(canvas: Canvas, at: Any, opening: float | None, color: str, *, upright: bool = False) -> None:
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
    taps, first = [*inputs, *feedback[::-1]], len(inputs)
    gated, wide = any(tap.gate is not None for tap in taps), len(taps) > 2 or not feedback
    extra = 2 * margin + (108 if wide else 60 if transfer == "purelin" else 80)
    pitch = min(max((stage.room(name)[0] - extra) / max(len(taps), 2), 66), 150)
    canvas = stage.canvas(name, "", pitch * max(len(taps), 2) + extra, 146 if gated else 116)
    xs = [margin + 4 + pitch * (k + 0.5) for k in range(len(taps))]
    top, end = canvas.height - 28, canvas.width - margin - 4
    out, colors = (end - (58 if feedback else 36), 13.0), [INPUT] * first + [FEEDBACK] * len(feedback)

    def wiring() -> None:
        if wide:
            canvas.segments(pairs(xs, top), pairs(xs, 20), "faint", 1.5)
            canvas.arrow((xs[-1], 13), (out[0] - 28, 13), OUTPUT, 1.6)
            canvas.box((xs[0] - 14, 2), (xs[-1] + 14, 24), "paper", outline="ink", radius=11)
            canvas.text(((xs[0] + xs[-1]) / 2, 13), "Σ", size=1.08)
        else:
            node = min(sum(xs) / 2, end - (140 if transfer == "purelin" else 190))
            for x in xs:
                over_the_box = [(node + 26, 30)] * (x > node + 26 and transfer != "purelin")
                canvas.line([(x, top), (x, 30 if over_the_box else 34), *over_the_box, (node, 13)], "faint", 1.5)
            canvas.arrow((node, 13), (out[0] - 28, 13), OUTPUT, 1.6)
            canvas.badge((node, 13), "Σ", 24)
            if transfer != "purelin":
                transfer_box(canvas, (node + 50, 13), transfer, 23)
        for start, stop in pairwise(xs[:first]):
            canvas.arrow((start, top), (stop - 28, top), INPUT, 1.4)
        if feedback:
            canvas.line([out, (end - 12, 13), (end - 12, top)], FEEDBACK, 1.6)
            for stop, start in pairwise([*xs[first:], end - 12]):
                canvas.arrow((start, top), (stop + 28, top), FEEDBACK, 1.4)
        canvas.text((out[0] + 6, 35), f"${output}$", OUTPUT, 0.9)
        held_box(canvas, out, None, OUTPUT, delay=False)
        for k, (x, tap) in enumerate(zip(xs, taps, strict=True)):
            canvas.text((x, top + 21), f"${tap.signal}$", "muted", 0.9)
            held_box(canvas, (x, top), None, colors[k], delay=k > 0)
            canvas.box((x - 3, 32), (x + 3, 47), "paper", radius=0)  # a gap in the wire, for the product

    canvas.backdrop((first, transfer, output, margin, *(tap.signal for tap in taps)), wiring)
    for k, (x, tap) in enumerate(zip(xs, taps, strict=True)):
        _held_number(canvas, (x, top), tap.held, colors[k], k > 0)
    for k, (x, tap) in enumerate(zip(xs, taps, strict=True)):
        weight_chip(canvas, tap.symbol, (x, top - 28), tap.weight, tap.change, named=pitch >= 104)
        if tap.gate is not None:
            color = ADMITTED if k < first else FEEDBACK
            valve(canvas, (x, top - 55), tap.gate, color, upright=True)
            canvas.text((x - 17, top - 55), num(tap.gate, 2), color, 0.9, "left")
        product = (tap.held or 0.0) * tap.weight * (1 if tap.gate is None else tap.gate)
        canvas.text((x, 39), brief(product), "ink", 0.88, fit=pitch - 8)
    _held_number(canvas, out, a, OUTPUT, False)
    return canvas
