"""The seven layers of an LSTM cell, with the gates as valves."""

from __future__ import annotations

from nndgui.engine.arrays import Array
from nndgui.engine.memory_cells import Lstm
from nndgui.engine.transfer import tansig
from nndgui.model.notation import sup, tup
from nndgui.picture import Stage
from nndgui.picture.blocks import wire
from nndgui.picture.delays import INPUT, OUTPUT, entry, held_box, valve, weight_chip
from nndgui.picture.neuron import transfer_box

COLORS = ("gold", "teal", "second", "green")
"""Of the candidate and the input, feedback and output gates."""
CELL = "purple"
MAIN, LOOP, GATES, BUS = 128, 84, 42, 10
"""The heights of the four rows."""


def draw_cell(stage: Stage, cell: Lstm, p: Array, b: Array, done: int) -> None:
    canvas = stage.canvas("diagram", "", 740, 158)
    g, i, f, o, c, a = (float(values[done - 1]) if done else None for values in cell)
    c_before, a_before = (values[done - 2] if done > 1 else 0.0 for values in (cell.c, cell.a))
    canvas.box((256, LOOP - 16), (456, 157), CELL, 0.09, radius=10)
    canvas.text((296, 149), "carousel", CELL, 0.88)

    canvas.line([(8, BUS), (560, BUS)], INPUT, 1.5)
    canvas.text((6, BUS + 13), "$𝐩(t)$", INPUT, 0.9, "right", gap=0)
    if done:
        canvas.text((6, BUS + 32), tup(p[done - 1], 2), INPUT, 0.85, "right", gap=0, fit=76)
    wire(canvas, [(706, MAIN), (706, BUS), (672, BUS)], color=OUTPUT)
    wire(canvas, [(616, BUS), (562, BUS)], color=OUTPUT)
    wire(canvas, [(104, GATES), (104, MAIN), (266, MAIN)], color=COLORS[0])
    wire(canvas, [(280, MAIN), (384, MAIN)], color=CELL, width=2.2)
    wire(canvas, [(412, MAIN), (470, MAIN)], color=CELL)
    wire(canvas, [(490, MAIN), (676, MAIN)], color=OUTPUT)
    wire(canvas, [(412, MAIN), (412, LOOP), (280, LOOP), (280, MAIN - 14)], color=CELL, width=2.2)

    places = (104, MAIN), (214, MAIN), (330, LOOP), (610, MAIN)
    for k, (name, value, (x, y), color) in enumerate(zip("gifo", (g, i, f, o), places, COLORS, strict=True)):
        left = x - 50 if k else x
        canvas.line([(left, BUS), (left, GATES), (x, GATES)], INPUT, 1.2)
        if k:
            canvas.line([(x, GATES), (x, y)], color, 1.5, dash="dot")
            valve(canvas, (x, y), value, color)
            weight_chip(canvas, f"b_{name}", (left - 4, GATES + 25), b[k], entry("b", b, k), reach=20)
        transfer_box(canvas, (left, GATES), "logsig" if k else "tansig", 26, color)
        held_box(canvas, (x, GATES if k else LOOP), value, color, delay=False)
        at = ((x - 31, LOOP), (x + 3, LOOP + 12), (x + 31, GATES), (x + 31, GATES))[k]
        canvas.text(at, f"$a{sup(k + 1)} = {name}$", color, 0.9, "right" if k else "left", gap=1)
    canvas.badge((280, MAIN), "Σ", 26, CELL)
    held_box(canvas, (412, LOOP), c_before, CELL)
    held_box(canvas, (644, BUS + 3), a_before, OUTPUT)
    transfer_box(canvas, (484, MAIN), "tansig", 26)
    for x, name, value, color in (
        (412, "a⁵ = c", c, CELL),
        (548, "a⁶", None if c is None else float(tansig(c)), OUTPUT),
        (706, "a⁷ = a", a, OUTPUT),
    ):
        held_box(canvas, (x, MAIN), value, color, delay=False)
        canvas.text((x, MAIN + 21), f"${name}$", color, 0.9)
