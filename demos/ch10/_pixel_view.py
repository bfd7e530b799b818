"""A linear classifier's patterns and weights as pixel grids, and the meter that shows its output."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Moment, Stage, _, num, series, tint
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.lms import Update
from nndgui.picture.diagrams.pixels import as_picture, fitted_grid, pixel_grid

from ._adaline import Adaline

NEURON_WIDTH = 44
"""The room for one neuron's target under a pattern."""
HUB, RADIUS = np.array([140, 30]), 104
"""Of the meter's dial."""


def is_picture(demo: Adaline) -> bool:
    """Whether the patterns can be shown as square grids."""
    return demo.size > 1 and math.isqrt(demo.size) ** 2 == demo.size


def _picture(vector: Array) -> Array:
    return as_picture(vector, math.isqrt(len(vector)))


def _digits(demo: Adaline) -> int:
    """Pixels need numbers only if they are not all ±1."""
    return 0 if (np.abs(demo.points) == 1).all() and (np.abs(demo.test) == 1).all() else 2


def _reading(demo: Adaline, a: float) -> str:
    """An output, with no digits below a thousandth of the largest target."""
    largest = np.abs(demo.wanted).max() or 1.0
    return num(round(float(a), 3 - math.ceil(math.log10(largest))), digits=3)


def _canvas(stage: Stage, name: str, title: str, least_width: float = 100) -> Canvas:
    return stage.full_canvas(name, title, least_width, 100)


def _filling(canvas: Canvas, picture: Array, largest: float = np.inf) -> Array:
    """Two corners of a grid that fills the canvas."""
    centre = (canvas.width / 2, canvas.height / 2)
    return fitted_grid(picture.shape, centre, (canvas.width - 4, canvas.height - 4), largest)


def draw_patterns(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    total, neurons = demo.wanted.shape
    title = _("The training patterns, each with its target $t$ and its output $a$")
    canvas = _canvas(stage, "patterns", title, total * max(76, NEURON_WIDTH * neurons))
    pitch = min(canvas.width / total, 160)
    outputs = demo.outputs(at.step.w, demo.points)
    marked = demo.marked_pattern(at)
    reach = 2 * np.abs(demo.wanted).max() or 2
    t_is, a_is = ("t = ", "a = ") if neurons == 1 else ("", "")

    def repainted(q: int, picture: Array) -> Changes:
        return {"points": replaced(demo.points, q, picture.ravel("F"))}

    for q, pattern in enumerate(demo.points):
        x = canvas.width / 2 + pitch * (q + 0.5 - total / 2)
        if q == marked:
            canvas.box((x - pitch / 2 + 2, 0), (x + pitch / 2 - 2, canvas.height), fill="accent", alpha=0.13, radius=8)
        picture = _picture(pattern)
        low, high = fitted_grid(picture.shape, (x, canvas.height / 2 + 12), (pitch - 14, canvas.height - 76))
        pixel_grid(canvas, f"pattern {q + 1}", picture, low, high, change=partial(repainted, q), digits=_digits(demo))
        canvas.button(f"test pattern {q + 1}", (x - 13, high[1] + 13), _("test"), {"p": pattern}, color="muted")
        if total > 1:
            canvas.button(f"remove pattern {q + 1}", (x + 20, high[1] + 13), "×", demo.without(q), color="muted")
        for i, (t, a) in enumerate(zip(demo.wanted[q], outputs[q], strict=True)):
            middle = x + NEURON_WIDTH * (i - (neurons - 1) / 2)
            change = partial(demo.retargeted, i, q)
            text = f"${t_is}{num(t, digits=3)}$"
            canvas.number(
                f"target {q + 1},{i + 1}", (middle, low[1] - 14), t, change, color="green", text=text, reach=reach
            )
            text = f"${a_is}{_reading(demo, a)}$"
            canvas.text((middle, low[1] - 37), text, color=series(i), size=1.15, fit=pitch / neurons - 4)


def draw_weights(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    picture = at.step.w[:, : demo.size]
    if is_picture(demo):
        picture = np.hstack([_picture(w) for w in picture])
    title = _("Each input has a weight")
    if demo.biased:
        biases = ", ".join(num(b, digits=3) for b in demo.biases(at.step.w))
        title = _("The weights, with $b = {biases}$").format(biases=biases)
    canvas = _canvas(stage, "weights", title)
    typical = np.abs(demo.wanted).max() / demo.size
    reach = max(np.abs(demo.theory["w_opt"]).max(), np.abs(picture).max(), typical) or 1.0
    shown = np.where(np.abs(picture) < 1e-4 * reach, 0.0, picture)
    low, high = _filling(canvas, picture, largest=80)
    canvas.cells(shown, low, high, colors="signed", limits=(-reach, reach), digits=2)


def draw_reading(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    """The meter and, where it is a picture, the test input."""
    preview = None
    if is_picture(demo):
        stage.layout("test meter", widths=(1, 1.5))
        preview = _draw_test(demo, stage)
    _draw_meter(demo, stage, at.step.w, preview)


def _draw_test(demo: Adaline, stage: Stage) -> Array | None:
    """Returns the test input as it would be if the pixel under the pointer were flipped."""
    canvas = _canvas(stage, "test", _("The test input $𝐩$"))
    picture = _picture(demo.test)
    low, high = _filling(canvas, picture)
    cell = pixel_grid(canvas, "p", picture, low, high, change=lambda new: {"p": new.ravel("F")}, digits=_digits(demo))
    canvas.prompt(low + (high - low) * (0.75, 0.2), _("Click a pixel"), side="right")
    if not cell:
        return None
    return replaced(picture, cell, -1 if picture[cell] > 0 else 1).ravel("F")


def _draw_meter(demo: Adaline, stage: Stage, w: Array, preview: Array | None) -> None:
    canvas = stage.canvas("meter", _("The needle shows the output for the test input"), 280, 165)
    targets = np.unique(demo.wanted)
    largest = float(np.abs(targets).max())
    reach = 90 if 10 < largest <= 90 or not largest else 1.5 * largest

    def dial(values: Any, radius: float) -> Array:
        angles = np.clip(np.nan_to_num(np.atleast_1d(values) / reach), -1.03, 1.03) * np.pi / 2
        return HUB + radius * np.column_stack([np.sin(angles), np.cos(angles)])

    canvas.polygon(dial(np.linspace(-reach, reach, 49), RADIUS), color="grid", alpha=0.7, outline="faint")
    ticks = np.linspace(-reach, reach, 19)
    canvas.segments(dial(ticks, RADIUS - 7), dial(ticks, RADIUS), color="muted")
    canvas.segments(dial(targets, RADIUS - 18), dial(targets, RADIUS), color="green", width=4)
    for value in targets:
        canvas.label(dial(value, RADIUS + 16), num(value, digits=3), color="green", size=1.0, side="center")
    for value in (-reach, reach):
        canvas.text(dial(value, RADIUS), num(value, digits=3), color="muted", side="below", fit=60)
    readings = demo.outputs(w, demo.test[None])[0]
    text = "$a = " + ", ".join(_reading(demo, a) for a in readings) + "$"
    if preview is not None:
        previewed = demo.outputs(w, preview[None])[0]
        canvas.segments(HUB, dial(previewed, RADIUS - 12), color="muted", width=2, dash="dash")
        text += tint("muted", " → " + ", ".join(_reading(demo, a) for a in previewed))
    for i, a in enumerate(readings):
        canvas.arrow(HUB, dial(a, RADIUS - 10)[0], color=series(i), width=3.5)
    canvas.dots(HUB, color="ink", size=13)
    canvas.text((HUB[0], 11), text, size=1.25, fit=170)
