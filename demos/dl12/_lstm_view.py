"""An LSTM cell at one time, with its three gates as valves."""

from __future__ import annotations

from typing import NamedTuple

from nndgui.demo import Canvas, Stage, _
from nndgui.engine.dynamics.linear_filter import delayed
from nndgui.engine.dynamics.memory_cells import Lstm
from nndgui.picture.diagrams.blocks import wire
from nndgui.picture.diagrams.delays import (
    ADMITTED,
    FEEDBACK,
    INPUT,
    OUTPUT,
    gate_state,
    held_box,
    valve,
)
from nndgui.picture.diagrams.neuron import sum_box, transfer_box

CELL, RELEASED = "purple", "green"
MAIN, LOOP, VALUES, LAYERS, BUS = 346, 222, 142, 92, 40
"""The heights of the rows: the way from input to output, the loop, the gates' values, their layers, their inputs."""
CANDIDATE_X, SUM_X, CELL_X, SQUASH_X, OUTPUT_X = 32, 172, 296, 352, 470


class Gate(NamedTuple):
    symbol: str
    name: str
    color: str
    x: float
    y: float


GATES = (
    Gate("i", _("input gate"), ADMITTED, 98, MAIN),
    Gate("f", _("feedback gate"), FEEDBACK, 232, LOOP),
    Gate("o", _("output gate"), RELEASED, 404, MAIN),
)


def draw_cell(stage: Stage, cell: Lstm, done: int, channels: list[str]) -> None:
    """The signals are those of the last of `done` times. The `channels` name the input that works each layer."""
    canvas = stage.canvas("diagram", _("Three gates guard the memory cell"), 504, 426)
    canvas.backdrop("wiring", lambda: _draw_wiring(canvas))
    for x, color, channel in zip(
        (CANDIDATE_X, *(gate.x for gate in GATES)), (INPUT, *(gate.color for gate in GATES)), channels, strict=False
    ):
        canvas.text((x, BUS + 23), channel, color=color, size=1.15, side="right", gap=7, bold=True, fit=56)
    t = max(done - 1, 0)
    g, i, f, o, c, a = (float(values[t]) if done else None for values in cell)
    for gate, opening in zip(GATES, (i, f, o), strict=True):
        valve(canvas, (gate.x, gate.y), opening, gate.color)
        held_box(canvas, (gate.x, VALUES), opening, color=gate.color, delay=False)
        canvas.text((gate.x, gate.y + 38), gate_state(opening), color=gate.color, size=1.15)
    held_box(canvas, (CANDIDATE_X, MAIN), g, color=INPUT, delay=False)
    held_box(canvas, (CELL_X, MAIN), c, color=CELL, delay=False)
    held_box(canvas, (OUTPUT_X, MAIN), a, color=OUTPUT, delay=False)
    held_box(canvas, (CELL_X, LOOP), delayed(cell.c)[t], color=CELL, width=64)
    held_box(canvas, (OUTPUT_X, BUS), delayed(cell.a)[t], color=OUTPUT, width=64)


def _draw_wiring(canvas: Canvas) -> None:
    canvas.box((SUM_X - 22, LOOP - 36), (CELL_X + 34, MAIN + 72), fill=CELL, alpha=0.09, radius=10)
    canvas.text(((SUM_X + CELL_X) / 2 + 6, MAIN + 57), _("memory cell"), color=CELL, size=1.2, bold=True)
    wire(canvas, [(CANDIDATE_X, BUS), (CANDIDATE_X, MAIN - 12)], color=INPUT)
    wire(canvas, [(CANDIDATE_X, MAIN), (SUM_X - 16, MAIN)], color=INPUT, width=2.4)
    wire(canvas, [(SUM_X, MAIN), (CELL_X - 28, MAIN)], color=CELL, width=2.4)
    wire(canvas, [(CELL_X, MAIN), (CELL_X, LOOP + 12)], color=CELL, width=2.4)
    wire(canvas, [(CELL_X, LOOP), (SUM_X, LOOP), (SUM_X, MAIN - 16)], color=CELL, width=2.4)
    canvas.line([(CELL_X, MAIN), (SQUASH_X, MAIN)], color=CELL, width=2.4)
    wire(canvas, [(SQUASH_X, MAIN), (OUTPUT_X - 28, MAIN)], color=OUTPUT, width=2.4)
    wire(canvas, [(OUTPUT_X + 20, MAIN), (OUTPUT_X + 20, BUS + 12)], color=OUTPUT, width=1.2)
    canvas.line([(CANDIDATE_X, BUS), (OUTPUT_X, BUS)], color=INPUT, width=1.6)
    canvas.text((CANDIDATE_X, BUS - 20), _("These four layers read $𝐩(t)$ and $a(t−1)$"), size=1.1, side="right", gap=0)
    for gate in GATES:
        wire(canvas, [(gate.x, BUS), (gate.x, LAYERS - 16)], color=INPUT)
        canvas.line([(gate.x, LAYERS), (gate.x, gate.y)], color=gate.color, width=1.8, dash="dot")
        transfer_box(canvas, (gate.x, LAYERS), "logsig", size=32, color=gate.color)
        canvas.text((gate.x, gate.y + 57), gate.name, color=gate.color, size=1.1, bold=True, fit=116)
        canvas.text((gate.x + 33, VALUES), f"${gate.symbol}$", color=gate.color, size=1.2, side="right")
    transfer_box(canvas, (CANDIDATE_X, LAYERS), "tansig", size=32)
    transfer_box(canvas, (SQUASH_X, MAIN), "tansig", size=30)
    sum_box(canvas, (SUM_X, MAIN), size=32, color=CELL)
    for x, symbol, color in ((CANDIDATE_X, "g", INPUT), (CELL_X, "c", CELL), (OUTPUT_X, "a", OUTPUT)):
        canvas.text((x, MAIN + 25), f"${symbol}(t)$", color=color, size=1.15)
