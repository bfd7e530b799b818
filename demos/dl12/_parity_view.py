"""The parity network's diagram, and its hidden state in the unit square."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Canvas, Plot, Stage, _, sub, unit
from nndgui.engine.arrays import perpendicular
from nndgui.picture.diagrams.blocks import wire
from nndgui.picture.diagrams.delays import INPUT, OUTPUT, entry, held_box, weight_chip
from nndgui.picture.diagrams.neuron import sum_box, transfer_box

HIDDEN = ("teal", "purple")
BITS = ("muted", "second")
CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])

MIDDLE = 125
OUTWARD = (1, -1)
"""The first hidden neuron lies above the middle, and the second below it."""
SOURCE_X, SUM_X, HIDDEN_X, LAST_SUM_X, OUTPUT_X = 130, 350, 470, 580, 700
SOURCE_EDGE = SOURCE_X + 28
NEURON_RISE, DELAY_RISE, BIAS_RISE, LOOP_RISE = 52, 76, 92, 118
"""How far these lie from the middle."""


class ParityDiagram:
    """Two hidden neurons, each fed by the input and by both delays, and one output neuron."""

    def __init__(self, stage: Stage, weights: Mapping[str, Any], transfer: str, roles: Sequence[str]) -> None:
        self.weights, self.transfer, self.roles = weights, transfer, roles
        title = _("The two delays D remember the last state of the hidden neurons")
        self.canvas: Canvas = stage.canvas("diagram", title, 740, 2 * MIDDLE)
        self.sums = [np.array([SUM_X, MIDDLE + NEURON_RISE * side]) for side in OUTWARD]
        self.delays = [np.array([SOURCE_EDGE, MIDDLE + DELAY_RISE * side]) for side in OUTWARD]
        """Where the wires leave the delays."""

    def draw(self, before: Array, hidden: Array | None, p: float | None, a2: float | None) -> None:
        canvas = self.canvas
        canvas.backdrop((self.transfer, *self.roles), self.draw_wiring)
        source, last = np.array([SOURCE_EDGE, MIDDLE]), np.array([LAST_SUM_X, MIDDLE])
        for i, (color, side, target) in enumerate(zip(HIDDEN, OUTWARD, self.sums, strict=True)):
            held_box(canvas, (SOURCE_X, self.delays[i][1]), before[i], color=color)
            output = np.array([HIDDEN_X, target[1]])
            held_box(canvas, output, None if hidden is None else hidden[i], color=color, delay=False)
            for j, start in enumerate(self.delays):
                share = 0.5 if i == j else 0.17
                self.chip("lw", (i, j), f"lw{sub(i + 1, j + 1)}", start + share * (target - start), HIDDEN[j])
            self.chip("iw", i, f"iw{sub(i + 1)}", source + 0.62 * (target - source))
            self.chip("b1", i, f"b¹{sub(i + 1)}", (SUM_X, MIDDLE + BIAS_RISE * side))
            self.chip("w2", i, f"w²{sub(i + 1)}", output + 0.55 * (last - output), color)
        self.chip("b2", (), "b²", (LAST_SUM_X, MIDDLE - 50))
        held_box(canvas, (SOURCE_X, MIDDLE), p, color=INPUT, delay=False)
        held_box(canvas, (OUTPUT_X, MIDDLE), a2, color=OUTPUT, delay=False)

    def chip(self, name: str, index: Any, symbol: str, at: Any, color: str = "ink") -> None:
        values = np.asarray(self.weights[name])
        change = entry(name, values, index)
        weight_chip(self.canvas, symbol, at, float(values[index]), change, color=color, named=False, reach=6)

    def draw_wiring(self) -> None:
        canvas = self.canvas
        for i, (color, side, (_x, y)) in enumerate(zip(HIDDEN, OUTWARD, self.sums, strict=True)):
            rim, delay_y = MIDDLE + LOOP_RISE * side, self.delays[i][1]
            wire(
                canvas, [(HIDDEN_X, y), (HIDDEN_X, rim), (SOURCE_X, rim), (SOURCE_X, delay_y + 12 * side)], color=color
            )
            canvas.segments(self.delays[i], self.sums, color=color, width=1.4)
            canvas.line([(SOURCE_EDGE, MIDDLE), (SUM_X, y), (SUM_X, MIDDLE + BIAS_RISE * side)], color=INPUT, width=1.4)
            canvas.line([(SUM_X, y), (HIDDEN_X, y), (LAST_SUM_X, MIDDLE)], color=color, width=1.6)
            canvas.text((SOURCE_X - 34, delay_y), f"$a¹{sub(i + 1)}(t−1)$", color=color, size=1.15, side="left")
        for color, side, role, (x, y) in zip(HIDDEN, OUTWARD, self.roles, self.sums, strict=True):
            sum_box(canvas, (x, y), size=32, color=color)
            transfer_box(canvas, (x + 52, y), self.transfer, size=32, color=color)
            canvas.text((x + 52, y - 29 * side), role, color=color, size=1.2, bold=True)
        wire(canvas, [(LAST_SUM_X, MIDDLE - 50), (LAST_SUM_X, MIDDLE), (OUTPUT_X - 28, MIDDLE)], color=OUTPUT)
        sum_box(canvas, (LAST_SUM_X, MIDDLE), size=32)
        transfer_box(canvas, (LAST_SUM_X + 48, MIDDLE), self.transfer, size=32)
        canvas.text((SOURCE_X - 34, MIDDLE), _("bit $p(t)$"), size=1.15, side="left")
        canvas.text((OUTPUT_X, MIDDLE + 26), "$a²(t)$", color=OUTPUT, size=1.15)
        canvas.text((OUTPUT_X, MIDDLE - 26), _("1 means odd"), color=OUTPUT, fit=78)


def draw_states(stage: Stage, w2: Array, b2: float, hidden: Array, transitions: Array | None) -> None:
    """The path so far, and with `transitions`, where each bit leads from each corner."""
    x, y = (Axis(f"$a¹{sub(k)}$", -0.36, 1.36, whole=True) for k in (1, 2))
    plot = stage.plot("states", _("Each bit moves the hidden state"), x, y, equal=True)
    plot.halfplane(w2, b2, color=OUTPUT, name=_("odd"))
    plot.boundary(w2, b2, color=OUTPUT, width=1.5)
    if transitions is None:
        plot.line(hidden, color=OUTPUT, width=1.5, alpha=0.4, pin=True)
    else:
        for start, *ends in zip(CORNERS, *transitions, strict=True):
            if (hidden == start).all(axis=1).any():
                for bit, end in enumerate(ends):
                    _draw_transition(plot, start, end, bit)
    plot.dots(CORNERS, color="muted", size=13, hollow=True)
    plot.dots(hidden, color=OUTPUT, size=5)
    plot.dots(hidden[-1], color=OUTPUT, size=15)


def _draw_transition(plot: Plot, start: Array, end: Array, bit: int) -> None:
    name = f"$p = {bit}$"
    if (start == end).all():
        centre = start + (start - 0.5) * (0.27 + 0.05 * bit)
        plot.circle(centre, 0.13 + 0.04 * bit, color=BITS[bit], width=2.2, name=name)
        return
    along = unit(end - start)
    aside = (0.05 + 0.04 * bit) * perpendicular(along)
    plot.arrow(start + 0.14 * along + aside, end - 0.14 * along + aside, color=BITS[bit], width=2.2, name=name)
