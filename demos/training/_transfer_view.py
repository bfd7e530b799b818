"""The picture of pretraining: three learners, their data, and how well they do."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import pack
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Canvas, Stage
from nndgui.picture.flat import CIRCLE
from nndgui.picture.history import Trace, history
from nndgui.picture.pixels import pixel_grid
from nndgui.picture.sketch import pairs

if TYPE_CHECKING:
    from .pretraining import Pretraining, Step

NAMES = ("From scratch", "Frozen", "Fine-tuned")
COLORS = ("orange", "blue", "green")
CLASSES = "ABC"


def draw(demo: Pretraining, stage: Stage, at: Moment[Step]) -> None:
    if stage.is_wide(1.55):
        stage.layout("learners learners accuracy", "pad data accuracy", widths=(0.85, 1.2, 1.15), heights=(1.5, 1))
    else:
        stage.layout("pad learners learners", "data data accuracy", widths=(1, 0.62, 2.1), heights=(1.2, 1))
    pad = stage.canvas("pad", "Draw an image", 160, 160)
    pixel_grid(pad, "pixel", demo.p, (1, 1), (159, 159), lambda p: {"p": p})
    _learners(demo, stage, at.step)
    _data(demo, stage, at.step)
    if demo.sweep:
        _sweep(demo, stage, at.later(demo.label_sweep))
        return
    traces = [Trace(100 * values, color) for values, color in zip(at.series("test").T, COLORS, strict=True)]
    plot = history(stage, at, "accuracy", "Test accuracy", traces, "%", limits=(0, 102))
    if demo.pretrain_steps:
        errors = at.series("features.error")[: min(at.k, demo.pretrain_steps) + 1]
        plot.boxes((0, 0), (demo.pretrain_steps, 102), "faint", 0.15)
        plot.curve(np.arange(len(errors)), 100 * errors / errors[0], "muted", 1.5, name="pretraining error")
        plot.label((0, 0), "pretraining", "muted")
    plot.hline(100 / 3, label="guessing")


def _learners(demo: Pretraining, stage: Stage, step: Step) -> None:
    canvas = stage.canvas("learners", "First-layer weights, and the class of the drawing", 530, 252)
    first = step.features.x
    pretrained = pack(first, demo.fresh[len(first) :])
    x = np.array([demo.fresh, pretrained, pretrained]) if step.x is None else step.x
    outputs = demo.network.output(x, demo.p.reshape(1, 64))[:, 0]
    columns = max(demo.hidden if demo.hidden <= 12 else math.ceil(demo.hidden / 2), 7)
    pitch = min(352 / columns, 50 if demo.hidden <= 12 else 26)
    rows = math.ceil(demo.hidden / columns)
    for i, (w, a, color) in enumerate(zip(demo.network.unpack(x)[0][0], outputs, COLORS, strict=True)):
        top = 252 - 84 * i
        end = canvas.text((2, top - 10), NAMES[i], color, 1.05, "right", bold=True)
        left = canvas.locate(end.right, end.y)[0]
        canvas.text((left + 6, top - 10), f"{demo.trainable[i]} trainable", "muted", 0.88, "right")
        if step.x is not None:
            canvas.text((338, top - 10), f"{step.test[i]:.0%} right in test", color, 1.1, "left", bold=True)
        canvas.box((3, top - 21), (361, top - 79), color, 0.14, outline=color)
        corner = (182 - pitch * columns / 2, top - 50 + pitch * rows / 2)
        reach = max(float(np.abs(w).max()), 0.1)
        canvas.image(
            mosaic(w, columns), corner, (corner[0] + pitch * columns, corner[1] - pitch * rows), limits=(-reach, reach)
        )
        if i == 1:
            _padlock(canvas, np.array([350, top - 13]), color)
        heights = top - 27 - 23 * np.arange(3)
        canvas.segments((361, top - 50), pairs(386, heights), color, 1.4)
        canvas.boxes(pairs(410, heights - 6), pairs(484, heights + 6), "grid")
        canvas.boxes(pairs(410, heights - 6), pairs(410 + 74 * a, heights + 6), color)
        for c, y in enumerate(heights):
            best = bool(c == a.argmax())
            canvas.badge((394, y), CLASSES[c], 21, color, color if best else "paper")
            canvas.text((488, y), num(round(a[c], 2)), "ink" if best else "muted", 0.92, "right")


def mosaic(images: Array, columns: int) -> Array:
    """Rows of 64 pixels as one matrix of 8×8 tiles, parted by NaN."""
    rows = math.ceil(len(images) / columns)
    tiles = np.full((rows * columns, 10, 10), np.nan)
    tiles[: len(images), 1:9, 1:9] = images.reshape(-1, 8, 8)
    return tiles.reshape(rows, columns, 10, 10).swapaxes(1, 2).reshape(10 * rows, 10 * columns)


def _padlock(canvas: Canvas, at: Array, color: str) -> None:
    canvas.line(np.vstack([at + (4.5, 0), at + (0, 5) + 4.5 * CIRCLE[:49], at - (4.5, 0)]), color, 2)
    canvas.box(at + (-8, 3), at + (8, -10), color, radius=2)
    canvas.dots(at - (0, 3.5), "paper", 4)


def _data(demo: Pretraining, stage: Stage, step: Step) -> None:
    canvas = stage.canvas("data", "", 290, 214)
    lefts, named = 3 + 48.0 * np.arange(6), demo.method == "supervised"
    rows = (
        (f"{6 * demo.labeled} labeled, in classes A B C A B C", (demo.examples.p[:6] + 1) / 2, 194),
        (f"{demo.samples} for pretraining", (demo.source_images[:6] + 1) / 2, 122),
        ("The shapes that it sees in them" if named else "Their reconstructions", step.features.echo, 50),
    )
    for title, pictures, top in rows:
        canvas.text((0, top + 10), title, "muted", 0.92, "right")
        for left, picture in zip(lefts, pictures, strict=True):
            if len(picture) == 64:
                canvas.image(picture.reshape(8, 8), (left, top), (left + 44, top - 44), "shade", (0, 1))
            else:
                canvas.text((left + 22, top - 22), str(picture.argmax() + 1), size=1.5)
            canvas.box((left, top), (left + 44, top - 44), outline="faint", width=1, radius=0)
    examples = demo.examples.p[:6].reshape(6, 8, 8)
    canvas.grip_areas("example", pairs(lefts, 150), pairs(lefts + 44, 194), click=lambda q, _: {"p": examples[q]})


def _sweep(demo: Pretraining, stage: Stage, rows: Array | None) -> None:
    x = Axis("labeled images per shape", 0.9, 110, log=True)
    plot = stage.plot("accuracy", "Test accuracy after training", x, ("%", 30, 102))
    rows = np.empty((0, 4)) if rows is None else rows
    for i, color in enumerate(COLORS):
        plot.curve(rows[:, 0], 100 * rows[:, i + 1], color, pin=True)
        plot.dots(pairs(rows[:, 0], 100 * rows[:, i + 1]), color, 6)
    plot.probe("labels", demo.labeled, lambda size: {"labeled": min(max(round(size), 1), 100)})
