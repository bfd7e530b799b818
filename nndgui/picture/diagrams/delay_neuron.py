"""A neuron between tapped delay lines, laid out like Figures 14.2 and 14.4: signals flow from left to right."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nndgui.picture.canvas import Canvas
from nndgui.picture.stage import Stage

from .blocks import wire
from .delays import (
    ADMITTED,
    FEEDBACK,
    INPUT,
    OUTPUT,
    Change,
    brief,
    delay_block,
    earlier,
    gate_state,
    held_box,
    valve,
    weight_chip,
)
from .neuron import sum_box, transfer_box

LINE_X, WEIGHT_X, GATE_X = 124, 190, 272
"""Where the delay lines, the weights and the gates stand."""
TAIL = 176
"""The width from the ends of the taps to the end of the output arrow."""
CLOSEST, WIDEST = 46, 72
"""The distance between two taps."""
HEAD, FOOT, LOOP = 26, 54, 40
"""The room above the first tap, below the last one, and for the feedback's way back."""


class Tap(NamedTuple):
    """A signal and what it holds now, and the weight and gate on its way to the sum."""

    signal: str
    held: float | None
    symbol: str
    weight: float
    change: Change
    gate: float | None = None
    gate_name: str = ""


class Plan(NamedTuple):
    """The heights of the taps of both lines, each from the least delay to the greatest, and where the taps end."""

    inputs: tuple[float, ...]
    feedback: tuple[float, ...]
    bend: float

    @property
    def middle(self) -> float:
        return (self.inputs[0] + min(self.inputs + self.feedback)) / 2

    @property
    def output(self) -> tuple[float, float]:
        return self.bend + TAIL - 34, self.middle


def filter_equation(inputs: int, feedback: int) -> str:
    """The equation of a linear neuron with so many taps on each line. Dots stand for the middle of a long sum."""
    terms = [f"iw({delay}){earlier('p', delay)}" for delay in range(inputs)]
    terms += [f"lw({delay}){earlier('a', delay)}" for delay in range(1, feedback + 1)]
    return "a(t) = " + " + ".join(terms if len(terms) <= 3 else [terms[0], "⋯", terms[-1]])


def delay_diagram(
    stage: Stage,
    name: str,
    title: str,
    inputs: Sequence[Tap],
    feedback: Sequence[Tap],
    a: float | None,
    *,
    equation: str,
    transfer: str = "purelin",
) -> Canvas:
    """The input runs down its delays, the output comes back and runs up its own, and all taps meet in the sum."""
    taps = [*inputs, *feedback]
    gated = any(tap.gate is not None for tap in taps)
    bend = GATE_X + 112 if gated else WEIGHT_X + 54
    foot = FOOT + LOOP if feedback else FOOT
    gaps = max(len(taps) - 1, 1)
    room_width, room_height = stage.room(name)
    free = room_height * (bend + TAIL) / max(room_width, 1) - HEAD - foot
    pitch = round(min(max(free / gaps, 58 if gated else CLOSEST), WIDEST))
    canvas = stage.canvas(name, title, bend + TAIL, HEAD + gaps * pitch + foot)
    plan = Plan(
        inputs=tuple(canvas.height - HEAD - k * pitch for k in range(len(inputs))),
        feedback=tuple(foot + k * pitch for k in range(len(feedback))),
        bend=bend,
    )
    canvas.backdrop((plan, transfer, equation), lambda: _draw_wiring(canvas, plan, transfer, equation))
    for tap, y in zip(inputs, plan.inputs, strict=True):
        _draw_tap(canvas, tap, y, INPUT, ADMITTED)
    for tap, y in zip(feedback, plan.feedback, strict=True):
        _draw_tap(canvas, tap, y, FEEDBACK, FEEDBACK)
    held_box(canvas, plan.output, a, color=OUTPUT, delay=False)
    return canvas


def _draw_wiring(canvas: Canvas, plan: Plan, transfer: str, equation: str) -> None:
    middle, (output_x, _output_y) = plan.middle, plan.output
    sum_x, transfer_x = plan.bend + 36, plan.bend + 80
    for heights, color in ((plan.inputs, INPUT), (plan.feedback, FEEDBACK)):
        for y in heights:
            canvas.line([(LINE_X, y), (plan.bend, y), (sum_x - 16, middle)], color=color, width=1.6)
            canvas.dots((LINE_X, y), color=color, size=7)
        for start, end in pairwise(heights):
            _draw_delay(canvas, start, end, color)
    if plan.feedback:
        back = plan.feedback[0] - LOOP - 8
        canvas.line([plan.output, (output_x, back), (LINE_X, back)], color=FEEDBACK, width=1.6)
        _draw_delay(canvas, back, plan.feedback[0], FEEDBACK)
    wire(canvas, [(sum_x, middle), (output_x - 28, middle)], color=OUTPUT)
    sum_box(canvas, (sum_x, middle), size=32)
    transfer_box(canvas, (transfer_x, middle), transfer, size=32)
    canvas.text((output_x, middle + 25), "$a(t)$", color=OUTPUT, size=1.1)
    left, right = 4, canvas.width - 4
    canvas.line(
        [(left, 35), (left + 2, 29), (left + 8, 26), (right - 8, 26), (right - 2, 29), (right, 35)],
        color="muted",
        width=1.3,
    )
    canvas.text(((left + right) / 2, 11), f"${equation}$", fit=right - left)


def _draw_delay(canvas: Canvas, start: float, end: float, color: str) -> None:
    """A delay on the upright wire between two heights, with an arrow into the next tap."""
    toward = float(np.sign(end - start))
    canvas.arrow((LINE_X, start), (LINE_X, end - 2 * toward), color=color, width=1.3)
    delay_block(canvas, (LINE_X, (start + end) / 2 - 4 * toward), color)


def _draw_tap(canvas: Canvas, tap: Tap, y: float, color: str, gate_color: str) -> None:
    signal = tap.signal if tap.held is None else f"{tap.signal} = {brief(tap.held)}"
    canvas.text((LINE_X - 10, y), f"${signal}$", color=color, size=1.1, side="left", fit=LINE_X - 14)
    weight_chip(canvas, tap.symbol, (WEIGHT_X, y), tap.weight, tap.change, color=color)
    if tap.gate is not None:
        valve(canvas, (GATE_X, y), tap.gate, gate_color)
        canvas.text((GATE_X + 14, y + 12), tap.gate_name, color=gate_color, side="right", fit=96)
        canvas.text((GATE_X + 14, y - 12), gate_state(tap.gate), color=gate_color, size=1.1, side="right", bold=True)
