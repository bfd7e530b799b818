"""One tick of the flexible transmitter neuron: its wiring, its complex product and its memory curve."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.memory_cells import fixed_points, loop_factors
from nndgui.engine.transfer import TRANSFERS
from nndgui.model.notation import num
from nndgui.picture import Stage
from nndgui.picture.blocks import block, wire
from nndgui.picture.delays import FEEDBACK, INPUT, OUTPUT, held_box, weight_chip
from nndgui.picture.neuron import transfer_box
from nndgui.picture.sketch import pairs

MIX = "purple"


class Signals(NamedTuple):
    """The stimulus, the old memory, the answer and the new memory. Before the first tick there is only `old`."""

    p: float | None
    old: float
    s: float | None
    r: float | None


def draw_neuron(stage: Stage, now: Signals, w: float, v: float, transfer: str) -> None:
    canvas = stage.canvas("neuron", "", 290, 180)
    wire(canvas, [(30, 142), (118, 142)], color=INPUT)
    wire(canvas, [(258, 84), (258, 50), (32, 50), (32, 72)], color=FEEDBACK)
    wire(canvas, [(30, 84), (118, 84)], color=FEEDBACK)
    for y, value, color, name in ((142, now.s, OUTPUT, "$s_t$"), (84, now.r, FEEDBACK, "$r_t$")):
        wire(canvas, [(166, y), (230, y)], color=color)
        transfer_box(canvas, (196, y), transfer, 26, color)
        held_box(canvas, (258, y), value, color, delay=False)
        canvas.text((258, y + 22), name, color)
    block(canvas, (144, 113), "", (52, 92), MIX)
    canvas.text((144, 126), "×", MIX, 1.3)
    canvas.text((144, 104), "$c + id$", MIX, fit=47)
    held_box(canvas, (32, 142), now.p, INPUT, delay=False)
    held_box(canvas, (32, 84), now.old, FEEDBACK)
    canvas.text((20, 164), "$p_t$")
    canvas.text((20, 106), "$r_{t−1}$", FEEDBACK)
    weight_chip(canvas, "w", (80, 165), w, lambda new: {"w": new}, reach=6)
    weight_chip(canvas, "v", (80, 110), v, lambda new: {"v": new}, reach=6)
    level = np.clip(np.nan_to_num(now.old if now.r is None else now.r), -1, 1)
    canvas.box((80, 18), (270, 34), "grid", outline="edge", width=1)
    canvas.box((175, 18), (175 + 95 * level, 34), FEEDBACK, radius=2)
    canvas.text((74, 26), "memory", FEEDBACK, 0.9, "left")
    for mark in (-1, 0, 1):
        canvas.text((175 + 95 * mark, 9), num(mark), "muted", 0.85)


def draw_product(stage: Stage, before: complex, mix: Array, reach: tuple[float, float]) -> None:
    """The input as a complex number, turned and stretched by the mix. Its two parts go on to s and r."""
    axes = ("real part, for $s$", *reach), ("imaginary part, for $r$", *reach)
    plot = stage.plot("detail", "The input, turned and stretched", *axes, equal=True)
    after = before * complex(*mix)
    plot.circle((0, 0), 1, dash="dot")
    plot.line([(0, 0), mix], MIX, 1.4, dash="dash")
    if abs(after) > 0.1 * reach[1]:
        arc = 0.6 * min(abs(before), abs(after)) * np.exp(1j * np.linspace(0, np.angle(complex(*mix)), 17))
        arc *= before / abs(before)
        plot.polygon([(0, 0), *pairs(arc.real, arc.imag)], MIX, 0.2)
    for end, color in (((after.real, 0), OUTPUT), ((0, after.imag), FEEDBACK)):
        plot.line([(0, 0), end], color, 7, alpha=0.45)
        plot.line([end, (after.real, after.imag)], color, 1.2, dash="dot")
    plot.arrow((0, 0), (before.real, before.imag), INPUT, 2.5, name="$w·p + i·v·r$")
    plot.arrow((0, 0), (after.real, after.imag), MIX, 3, name="times $c + id$")
    plot.handle("mix", mix, lambda z: {"mix": z}, MIX, label="$c + id$", snap=0.05)


def draw_memory_curve(
    stage: Stage, now: Signals, drive: float, pole: float, transfer: str, reach: tuple[float, float]
) -> None:
    """The new memory against the old, at rest and under this tick's stimulus, with the points that stay put."""
    plot = stage.plot("detail", "New memory from old", ("$r_{t−1}$", *reach), ("$r_t$", *reach), equal=True)
    r = plot.across(81)
    plot.line(pairs(r[[0, -1]], r[[0, -1]]), "faint", 1.2, dash="dash")
    curves = [(0.0, "muted", "$p = 0$"), (drive, FEEDBACK, f"$p = {num(now.p or 0, 2)}$")]
    for push, color, name in curves[not drive :]:
        plot.curve(r, TRANSFERS[transfer].f(push + pole * r), color, 2.6, name=name, pin=color == FEEDBACK)
        fixed = fixed_points(push, pole, transfer)
        stable = np.abs(loop_factors(fixed, pole, transfer)) < 1
        plot.dots(pairs(fixed, fixed)[stable], "ink", 11, name="stable")
        plot.dots(pairs(fixed, fixed)[~stable], "ink", 11, hollow=True, name="" if stable.all() else "unstable")
    if now.r is not None:
        plot.line([(now.old, now.old), (now.old, now.r), (now.r, now.r)], FEEDBACK, 1.4)
        plot.dots((now.old, now.r), FEEDBACK, 11, shape="diamond")
        plot.label((now.old, now.r), "now", FEEDBACK, side="above left")
