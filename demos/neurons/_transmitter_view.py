"""One time step of the flexible transmitter neuron: its wiring, its complex product and its memory curve."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Canvas, Plot, Stage, _, num, pairs
from nndgui.engine.dynamics.memory_cells import fixed_points, loop_factors
from nndgui.engine.transfer import TRANSFERS
from nndgui.picture.diagrams.blocks import block, wire
from nndgui.picture.diagrams.delays import FEEDBACK, INPUT, OUTPUT, held_box, weight_chip
from nndgui.picture.diagrams.neuron import transfer_box

MIX = "purple"
UPPER, LOWER, LOOP = 132, 56, 14
"""The heights of the way from stimulus to answer, of the memory's way, and of its way back."""
LEFT, WEIGHTS, MIXER, TRANSFER, RIGHT = 48, 126, 202, 264, 330


class Signals(NamedTuple):
    """The stimulus, the old memory, the answer and the new memory. Before the first step there is only `old`."""

    p: float | None
    old: float
    s: float | None
    r: float | None


def draw_neuron(stage: Stage, now: Signals, w: float, v: float, transfer: str) -> None:
    canvas = stage.canvas("neuron", _("The neuron mixes the stimulus with its memory"), 384, 172)
    canvas.backdrop(transfer, lambda: _draw_wiring(canvas, transfer))
    held_box(canvas, (LEFT, UPPER), now.p, color=INPUT, delay=False)
    held_box(canvas, (LEFT, LOWER), now.old, color=FEEDBACK)
    held_box(canvas, (RIGHT, UPPER), now.s, color=OUTPUT, delay=False)
    held_box(canvas, (RIGHT, LOWER), now.r, color=FEEDBACK, delay=False)
    weight_chip(canvas, "w", (WEIGHTS - 6, UPPER), w, lambda new: {"w": new}, color=INPUT, reach=6)
    weight_chip(canvas, "v", (WEIGHTS - 6, LOWER), v, lambda new: {"v": new}, color=FEEDBACK, reach=6)


def _draw_wiring(canvas: Canvas, transfer: str) -> None:
    wire(canvas, [(RIGHT, LOWER), (RIGHT, LOOP), (LEFT, LOOP), (LEFT, LOWER - 12)], color=FEEDBACK)
    for y, before, after, source, result in (
        (UPPER, INPUT, OUTPUT, _("stimulus $p$"), _("answer $s$")),
        (LOWER, FEEDBACK, FEEDBACK, _("old memory"), _("memory $r$")),
    ):
        wire(canvas, [(LEFT, y), (MIXER - 28, y)], color=before)
        wire(canvas, [(MIXER, y), (RIGHT - 28, y)], color=after)
        transfer_box(canvas, (TRANSFER, y), transfer, size=30, color=after)
        canvas.text((LEFT, y + 25), source, color=before, size=1.05, fit=94)
        canvas.text((RIGHT, y + 25), result, color=after, size=1.05, fit=94)
    middle = (UPPER + LOWER) / 2
    block(canvas, (MIXER, middle), "", size=(56, UPPER - LOWER + 36), color=MIX)
    canvas.text((MIXER, middle + 12), _("mix"), color=MIX, size=1.1, bold=True, fit=50)
    canvas.text((MIXER, middle - 10), "$c + id$", color=MIX, fit=50)


def draw_product(stage: Stage, before: complex, mix: Array, reach: tuple[float, float]) -> None:
    """The input as a complex number, turned and stretched by the mix. Its two parts go on to s and r."""
    axes = (_("real part, for $s$"), *reach), (_("imaginary part, for $r$"), *reach)
    plot = stage.plot("detail", _("The mix turns and stretches the input"), *axes, equal=True)
    after = before * complex(*mix)
    plot.circle((0, 0), 1, dash="dot")
    plot.line([(0, 0), mix], color=MIX, width=1.4, dash="dash")
    for end, color in (((after.real, 0), OUTPUT), ((0, after.imag), FEEDBACK)):
        plot.line([(0, 0), end], color=color, width=7, alpha=0.45)
        plot.line([end, (after.real, after.imag)], color=color, width=1.2, dash="dot")
    plot.arrow((0, 0), (before.real, before.imag), color=INPUT, name=_("input $w·p + i·v·r$"))
    plot.arrow((0, 0), (after.real, after.imag), color=MIX, width=3, name=_("after the mix"))
    plot.handle("mix", mix, lambda z: {"mix": z}, color=MIX, label="$c + id$", snap=0.05)


def draw_memory_curve(
    stage: Stage, now: Signals, drive: float, pole: float, transfer: str, reach: tuple[float, float]
) -> None:
    """The new memory against the old, at rest and under the present stimulus."""
    axes = (_("old memory"), *reach), (_("new memory"), *reach)
    plot = stage.plot("detail", _("The memory rests where a curve meets the diagonal"), *axes, equal=True)
    plot.straight((0, 0), (1, 1), color="faint", width=1.2, dash="dash")
    _draw_curve(plot, 0.0, pole, transfer, "muted", "$p = 0$")
    if drive:
        _draw_curve(plot, drive, pole, transfer, FEEDBACK, f"$p = {num(now.p, digits=2)}$")
    if now.r is not None:
        plot.dots((now.old, now.r), color=FEEDBACK, size=11, shape="diamond")
        plot.label((now.old, now.r), _("now"), color=FEEDBACK, side="above left")


def _draw_curve(plot: Plot, drive: float, pole: float, transfer: str, color: str, name: str) -> None:
    """One curve, with the points at which the memory stays as it is."""
    r = plot.across(81)
    plot.curve(r, TRANSFERS[transfer].f(drive + pole * r), color=color, width=2.6, name=name, pin=True)
    fixed = fixed_points(drive, pole, transfer)
    stable = np.abs(loop_factors(fixed, pole, transfer)) < 1
    points = pairs(fixed, fixed)
    if stable.any():
        plot.dots(points[stable], color="ink", size=11, name=_("stable"))
    if not stable.all():
        plot.dots(points[~stable], color="ink", size=11, hollow=True, name=_("unstable"))
