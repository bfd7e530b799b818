"""The parity network's diagram, and its hidden state in the unit square."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, perpendicular, unit
from nndgui.model.demo import Demo
from nndgui.model.notation import sub
from nndgui.picture import Axis, Stage
from nndgui.picture.delays import INPUT, OUTPUT, entry, held_box, weight_chip
from nndgui.picture.neuron import transfer_box

HIDDEN = ("teal", "purple")
BITS = ("muted", "second")
CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])


def draw_network(
    stage: Stage, demo: Demo[Any], hidden: Array, p: float | None, a2: float | None, roles: tuple[str, str]
) -> None:
    """`hidden` holds the states so far, from the zeros before the first bit."""
    canvas = stage.canvas("diagram", "", 450, 250)
    values = demo.values
    delays, source = np.array([(48, 195), (48, 55)]), np.array([48, 125])
    sums, outputs, last = np.array([(196, 180), (196, 70)]), np.array([(292, 180), (292, 70)]), np.array([352, 125])

    def chip(name: str, index: Any, symbol: str, at: Any) -> None:
        weights = np.asarray(values[name])
        weight_chip(canvas, symbol, at, float(weights[index]), entry(name, weights, index), named=False, reach=6)

    for i, (color, outward) in enumerate(zip(HIDDEN, (1, -1), strict=True)):
        (x, y), rim = outputs[i], 125 + 116 * outward
        canvas.line([(x, y), (x, rim), (6, rim), (6, delays[i, 1])], color, 1.5)
        canvas.arrow((6, delays[i, 1]), delays[i] - (28, 0), color, 1.5)
        canvas.segments([*delays + np.array([28, 0]), source + np.array([28, 0])], sums[i], "faint", 1.5)
        canvas.line([sums[i] + (0, 36 * outward), sums[i], outputs[i], last], "faint", 1.5)
    canvas.line([last + np.array([0, -55]), last, (424, 125), (424, 170)], "faint", 1.5)
    for i, (color, outward) in enumerate(zip(HIDDEN, (1, -1), strict=True)):
        held_box(canvas, delays[i], hidden[max(len(hidden) - 2, 0), i], color)
        canvas.text(delays[i] + (0, 23 * outward), f"$a¹{sub(i + 1)}(t−1)$", color, 0.9)
        canvas.badge(sums[i], "Σ", 28)
        transfer_box(canvas, sums[i] + (40, 0), values["transfer"], 28, color)
        canvas.text(sums[i] + (40, -25 * outward), roles[i], color, bold=True)
        held_box(canvas, outputs[i], None if p is None else hidden[-1, i], color, delay=False)
        for j, start in enumerate(delays + np.array([28, 0])):
            chip("lw", (i, j), f"lw{sub(i + 1, j + 1)}", start + (0.5 if i == j else 0.24) * (sums[i] - start))
        chip("iw", i, f"iw{sub(i + 1)}", (156, 125 + 36 * outward))
        chip("b1", i, f"b¹{sub(i + 1)}", sums[i] + (0, 36 * outward))
        chip("w2", i, f"w²{sub(i + 1)}", (outputs[i] + last) / 2)
    chip("b2", (), "b²", last + np.array([0, -55]))
    held_box(canvas, source, p, INPUT, delay=False)
    canvas.text(source + np.array([-8, 22]), "$p(t)$", "muted", 0.9)
    canvas.badge(last, "Σ", 28)
    transfer_box(canvas, last + np.array([40, 0]), values["transfer"], 28)
    held_box(canvas, (418, 172), a2, OUTPUT, delay=False)
    canvas.text((418, 195), "$a²(t)$", OUTPUT, 0.9)


def draw_states(stage: Stage, w2: Array, b2: float, hidden: Array, transitions: Array | None) -> None:
    """The path so far, and with `transitions`, where each bit leads from each corner."""
    x, y = (Axis(f"$a¹{sub(k)}$", -0.36, 1.36, whole=True) for k in (1, 2))
    plot = stage.plot("states", "State", x, y, equal=True)
    plot.halfplane(w2, b2, OUTPUT, name="odd")
    plot.boundary(w2, b2, OUTPUT, 1.5)
    for bit, ends in enumerate(() if transitions is None else transitions):
        plot.key(f"$p = {bit}$", BITS[bit], "")
        for start, end in zip(CORNERS, ends, strict=True):
            alpha = 1.0 if (hidden == start).all(axis=1).any() else 0.3
            if (start == end).all():
                centre = start + (start - 0.5) * (0.27 + 0.05 * bit)
                turn = np.linspace(0, 2 * np.pi, 33)
                loop = centre + (0.13 + 0.04 * bit) * np.column_stack([np.cos(turn), np.sin(turn)])
                plot.line(loop, BITS[bit], 1.8, alpha=alpha)
            else:
                along = unit(end - start)
                aside = (0.05 + 0.04 * bit) * perpendicular(along)
                plot.arrow(start + 0.14 * along + aside, end - 0.14 * along + aside, BITS[bit], 1.8, alpha=alpha)
    plot.line(hidden, OUTPUT, 4 if transitions is not None else 1.5, alpha=0.3, pin=True)
    plot.dots(CORNERS, "muted", 13, hollow=True)
    plot.dots(hidden, OUTPUT, 5)
    plot.dots(hidden[-1], OUTPUT, 15)
