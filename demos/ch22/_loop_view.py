"""Drawings of a predictor: its loop with the switch, and the magnet that it models."""

from functools import partial

import numpy as np

from nndgui.demo import Figure, Moment, Stage, _, ngettext, num, pairs, span
from nndgui.engine.workbench.training import Epoch
from nndgui.picture.diagrams.blocks import block, wire
from nndgui.picture.flat import CIRCLE

from ._forecast import Forecaster
from ._train_view import draw_weights

LOOP_COLORS = {"open": "teal", "closed": "rose"}
FIELD = np.multiply.outer((0.4, 0.7, 1.0), CIRCLE[2:47:4])
"""Three lines of the coil's field."""


def draw_magnet(forecaster: Forecaster, stage: Stage, row: int, predicted: float) -> None:
    canvas = stage.canvas("magnet", _("The magnet in row {row}").format(row=row + 1), 90, 280)
    top = span(forecaster.narx.series)[1]
    strength = float(np.clip(abs(forecaster.sheet["current"].values[row]) / 4, 0, 1))
    arcs = FIELD * (20, 60 * strength)  # the coil's field grows with the current
    for x, y, color, name in (
        (22, forecaster.narx.series[row], "paint_steel", _("real")),
        (68, predicted, LOOP_COLORS[forecaster.loop], _("model")),
    ):
        height = 48 + 205 * float(np.clip(np.nan_to_num(y / top), 0, 1))
        canvas.line([(x, 40), (x, 275)], color="edge", width=3)
        canvas.segments(arcs[:, :-1] + (x, 40), arcs[:, 1:] + (x, 40), color="paint_orange", width=1.4, alpha=0.7)
        canvas.box((x - 19, 18), (x + 19, 40), fill="paint_brown")
        canvas.box((x - 19, 18), (x + 19, 40), fill="paint_orange", alpha=strength)
        canvas.segments(
            pairs(x - 19, [23, 29, 35]), pairs(x + 19, [23, 29, 35]), color="paint_black", width=1, alpha=0.4
        )
        canvas.box((x - 18, height - 7), (x + 18, height + 7), fill=color, radius=3)
        canvas.text((x, height + 7), num(y, digits=3), color="ink", size=1.0, side="above", plate=True, fit=42)
        canvas.text((x, 7), name, color="ink", size=1.0)


def _delays(n: int) -> str:
    return ngettext("{n} delay", "{n} delays", n).format(n=n)


def _draw_loop(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    closed = forecaster.loop == "closed"
    driven = forecaster.narx.driven
    if closed:
        title = _("Closed loop (parallel): the network gets its own predictions")
    else:
        title = _("Open loop (series-parallel): the network gets the measured values")
    canvas = stage.canvas("loop", title, 640, 170)
    color = LOOP_COLORS[forecaster.loop]
    if driven:
        wire(canvas, [(40, 135), (215, 135)], "$u(t)$")
        wire(canvas, [(325, 135), (390, 135)])
        block(canvas, (270, 135), _delays(forecaster.narx.input_delays), size=(110, 36))
    wire(canvas, [(500, 108), (620, 108)], "$\\hat{y}(t)$")
    if forecaster.narx.feedback_delays:
        canvas.line([(40, 95), (130, 95)], color="faint" if closed else color, width=1.6)
        canvas.text((75, 95), _("measured $y(t)$"), color="muted" if closed else color, size=0.92, side="above")
        canvas.line(
            [(540, 108), (540, 18), (100, 18), (100, 59), (130, 59)], color=color if closed else "faint", width=1.6
        )
        canvas.line([(130, 59 if closed else 95), (175, 77)], color=color, width=3)
        canvas.dots([(130, 95), (130, 59), (175, 77), (540, 108)], color="ink", size=7)
        wire(canvas, [(175, 77), (215, 77)])
        wire(canvas, [(325, 77), (390, 77)])
        block(canvas, (270, 77), _delays(forecaster.narx.feedback_delays), size=(110, 36))
        canvas.prompt((150, 62), _("Click the switch"))
        canvas.grip_areas(
            "loop switch", (118, 50), (186, 104), click=lambda *_click: {"loop": "open" if closed else "closed"}
        )
    block(
        canvas,
        (445, 108),
        _("{shape} network").format(shape="-".join(map(str, forecaster.training.network.sizes))),
        size=(110, 100),
        lit=True,
    )


def draw_network(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    names = forecaster.input_headings, [forecaster.demo.shown(name) for name in forecaster.roles.targets]
    loop = Figure("loop", _("Loop"), partial(_draw_loop, forecaster))
    weights = Figure("network", _("Weights"), partial(draw_weights, forecaster.training, names=names))
    stage.show(loop, weights, share=0.5, below=True)
