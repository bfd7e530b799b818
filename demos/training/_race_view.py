"""The picture of the race of optimizers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, replaced
from nndgui.engine.landscapes import Valley
from nndgui.engine.race import METHODS, Lap, frozen
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, shape_of, span
from nndgui.picture.history import Trace, history
from nndgui.picture.sketch import pairs

if TYPE_CHECKING:
    from .optimizers import Optimizers

NAMES = ("Descent", "Momentum", "AdaGrad", "RMSprop", "AdaDelta", "Adam")
COLORS = ("muted", "orange", "green", "purple", "gold", "blue")
RULES = ("−αg", "γΔx − (1 − γ)αg", *["−αg/(\\sqrt{s} + ε)"] * 2, "αd", "−α\\hat{m}/(\\sqrt{\\hat{s}} + ε)")
GOAL = 0.001
RIM = 2.0
"""The valley's handles lie on the contour at this height."""
MINIMA = {"valley": [(0, 0)], "saddle": [(0, 1), (0, -1)], "banana": [(1, 1)]}


def draw(demo: Optimizers, stage: Stage, at: Moment[Lap]) -> None:
    stage.layout("map map order", "errors detail detail", widths=(1.25, 0.6, 0.8), heights=(1.65, 1))
    shown = [i for i, method in enumerate(METHODS) if method in demo.shown]
    if (lit := stage.hovered("method")) in shown:
        shown = [lit]
    errors = at.series("f")
    _map(demo, stage, at, shown, errors)
    _order(demo, stage, at, errors[at.k])

    traces = [Trace(errors[:, i], COLORS[i]) for i in shown]
    top = span(errors[0], least=(1, 10), log=True)[1]
    history(stage, at, "errors", "", traces, "$F$", log=True, limits=(1e-7, 10 * top)).hline(GOAL)
    factor = at.series("factor")
    if demo.detail == "factor":
        history(stage, at, "detail", "", [Trace(factor, "ink")], "factor on the rates", limits=(0, 1.05))
    else:
        j = int(demo.detail == "x2")
        rates = at.series("gain")[..., j] * factor[:, None] * demo.learning_rates
        most = span(rates, least=(1, 10), log=True)[1]
        traces, label = [Trace(rates[:, i], COLORS[i]) for i in shown], f"effective rate of $x{'₁₂'[j]}$"
        history(stage, at, "detail", "", traces, label, log=True, limits=(1e-3, min(most, 1e4)))


def _map(demo: Optimizers, stage: Stage, at: Moment[Lap], shown: list[int], errors: Array) -> None:
    f, paths, tips = demo.landscape, at.series("x")[: at.k + 1], at.glide("x")
    if demo.show_surface:
        top = span(1.5 * errors[0], least=(0, 4))[1]
        box = stage.space("map", "", ("$x₁$", -3, 3), ("$x₂$", -2, 2), ("$F$", 0, top))
        box.surface(f)
        for i in shown:
            way = box.inside(np.column_stack([paths[:, i], errors[: at.k + 1, i]]))
            box.line(way, COLORS[i], pin=True)
            box.dots(way[-1], COLORS[i], 11, shape=shape_of(i))
        return
    rises = at.series("x")[..., 1]
    y = span(rises[:, ~frozen(at.last.x)].clip(-3, 3), least=(-1.7, 1.7), pad=0)
    plot = stage.plot("map", "", ("$x₁$", -3, 3), ("$x₂$", *y), equal=True)
    plot.contours(f, 10, "edge")
    plot.dots(MINIMA[demo.surface], "ink", 16, shape="plus")
    plot.background("place the start", place=lambda x: {"x0": x})
    for i in shown:
        plot.line(np.vstack([paths[:-1, i], tips[i]]), COLORS[i], 1 if demo.noise else 2, pin=True)
    for i in shown:
        plot.dots(tips[i], COLORS[i], 11, shape=shape_of(i))
        plot.pointer_to(tips[i], COLORS[i], NAMES[i] + " diverged" * bool(frozen(tips[i])))
    if isinstance(f, Valley):
        _valley_handles(plot, f)
    plot.handle("start", demo.x0, lambda x: {"x0": x}, "ink", label="$𝐱₀$")


def _valley_handles(plot: Plot, valley: Valley) -> None:
    values, vectors = valley.eigen
    if values[0] <= 0:
        return

    def reshaped(i: int, x: Array) -> Changes | None:
        if norm(x) < 0.1:
            return None
        z = np.array([x, perpendicular(x)])[:: 1 - 2 * i] / norm(x)
        return {"hessian": np.round(z.T * replaced(values, i, 2 * RIM / (x @ x)) @ z, 3)}

    tips = vectors * np.sqrt(2 * RIM / values)[:, None]
    plot.segments((0, 0), tips, "muted", dash="dot")
    plot.handles("axis of the valley", tips, reshaped, "muted", shape="diamond", size=11)


def _order(demo: Optimizers, stage: Stage, at: Moment[Lap], errors: Array) -> None:
    arrivals, lost = demo.arrivals(at), frozen(at.step.x)
    order = sorted(range(6), key=lambda i: (lost[i], np.inf if arrivals[i] is None else arrivals[i], errors[i]))
    canvas = stage.canvas("order", f"First to $F < {GOAL}$", 205, 216, stretch=True)
    heights = 205 - 36 * np.argsort(order)
    for i, y in enumerate(heights):
        color = COLORS[i] if METHODS[i] in demo.shown else "muted"
        state = (
            "diverged" if lost[i] else f"$F = {num(errors[i], 2)}$" if arrivals[i] is None else f"step {arrivals[i]}"
        )
        if METHODS[i] not in demo.shown:
            canvas.line([(35, y), (116, y)], "muted", 1.5)
        canvas.text((6, y), "" if arrivals[i] is None else str(order.index(i) + 1), "muted")
        canvas.dots((24, y), color, 12, shape=shape_of(i))
        canvas.text((35, y), NAMES[i], color, 1, "right", bold=True)
        canvas.text((35, y - 14), f"${RULES[i]}$", "muted", 0.92, "right")
        canvas.text((203, y), state, "bad" if lost[i] else "muted" if arrivals[i] is None else "ink", 1, "left", fit=80)

    def toggle(i: int, _: Array) -> Changes:
        return {"shown": [method for method in METHODS if (method in demo.shown) != (method == METHODS[i])]}

    canvas.grip_areas("method", pairs(0, heights - 25), pairs(205, heights + 11), click=toggle, labels=NAMES)
