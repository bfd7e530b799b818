"""The pictures of pretraining: how well three networks do, their data, and their first layers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Canvas, Stage, _, num, pairs
from nndgui.engine.deep.pretraining import SHAPES
from nndgui.picture.sketch import Side


class Learner(NamedTuple):
    name: str
    description: str
    color: str


LEARNERS = (
    Learner(_("No pretraining"), _("All weights start at random values."), "gold"),
    Learner(_("Pretrained, then frozen"), _("Only layer 2 learns from the labels."), "teal"),
    Learner(_("Pretrained, then fine-tuned"), _("Layer 1 also changes a little."), "purple"),
)
CLASSES = "ABC"
SIDE = 8
"""Pixels along an image."""
LEAST_FULL_BAR = 0.2
"""The error that fills the width, unless one is larger."""
TILE, TILE_PITCH, ROW_HEIGHT = 62, 68, 110
LEFTS = TILE_PITCH * np.arange(6.0) + (TILE_PITCH - TILE) / 2
"""Where the images of a row begin."""


class ImageRow(NamedTuple):
    """Six images with pixels from 0 to 1."""

    caption: str
    images: Array


def draw_scores(stage: Stage, errors: Array | None) -> None:
    """A long bar for each network. `errors` is None while pretraining goes on."""
    width, pitch, bar = 500, 150, 62
    canvas = stage.canvas(
        "scores", _("New images that each network gets wrong"), width, pitch * len(LEARNERS), stretch=True
    )
    for i, (name, description, color) in enumerate(LEARNERS):
        top = canvas.height - pitch * i - 68
        canvas.text((4, top + 42), name, color=color, size=1.6, side="right", gap=0, bold=True, fit=width - 8)
        canvas.text((4, top + 16), description, color="muted", size=1.15, side="right", gap=0, fit=width - 8)
        middle = top - bar / 2
        if errors is None:
            canvas.text((width / 2, middle), _("not trained yet"), color="muted", size=1.3)
            continue
        share = float(errors[i] / max(errors.max(), LEAST_FULL_BAR))
        end = 4 + (width - 8) * share
        canvas.box((4, top), (end, top - bar), fill=color)
        is_long = share > 0.5
        ink = "paper" if is_long else color
        side: Side = "left" if is_long else "right"
        text = _("{share} wrong").format(share=f"{errors[i]:.0%}")
        canvas.text((end, middle), text, color=ink, size=2.2, side=side, gap=12, bold=True)


def _draw_row(canvas: Canvas, row: ImageRow, top: float) -> None:
    canvas.text((LEFTS[0], top + 13), row.caption, size=1.15, side="right", gap=0, fit=canvas.width - 6)
    for left, image in zip(LEFTS, row.images, strict=True):
        corner, opposite = (left, top), (left + TILE, top - TILE)
        canvas.image(image.reshape(SIDE, SIDE), corner, opposite, colors="shade", limits=(0, 1))
        canvas.box(corner, opposite, outline="faint", width=1, radius=0)


def draw_data(stage: Stage, labeled: ImageRow, source: ImageRow) -> None:
    """The clean shapes with their classes, and under them rows of noisy images. A click puts one on the pad."""
    letters = 26
    rows = (ImageRow(_("Six shapes in three classes"), (SHAPES + 1) / 2), labeled, source)
    title = _("The task: find the class of a noisy image")
    canvas = stage.canvas("data", title, 6 * TILE_PITCH, ROW_HEIGHT * len(rows) + letters)
    tops = canvas.height - 28 - ROW_HEIGHT * np.arange(len(rows))
    tops[1:] -= letters
    for top, row in zip(tops, rows, strict=True):
        _draw_row(canvas, row, top)
    for q, left in enumerate(LEFTS):
        canvas.text((left + TILE / 2, tops[0] - TILE - 14), CLASSES[q % len(CLASSES)], size=1.4, bold=True)
    pixels = 2 * labeled.images.reshape(6, SIDE, SIDE) - 1
    corners = pairs(LEFTS, tops[1] - TILE), pairs(LEFTS + TILE, tops[1])
    canvas.grip_areas("example", *corners, click=lambda q, point: {"p": pixels[q]})


def draw_found(stage: Stage, source: ImageRow, found: ImageRow) -> None:
    """Some of the pretraining images, above what the network makes of them."""
    canvas = stage.canvas("found", _("Pretraining looks for the shapes in the noise"), 6 * TILE_PITCH, 2 * ROW_HEIGHT)
    _draw_row(canvas, source, canvas.height - 28)
    _draw_row(canvas, found, canvas.height - 28 - ROW_HEIGHT)


def draw_learners(stage: Stage, first_layers: Array, outputs: Array, trainable: Sequence[int]) -> None:
    """For each network, its first layer's weights as images, and its outputs for the drawing."""
    pitch = 84
    canvas = stage.canvas(
        "learners", _("The weights of layer 1, and the class of the drawing"), 530, pitch * len(LEARNERS)
    )
    for i, (name, _description, color) in enumerate(LEARNERS):
        top = canvas.height - pitch * i
        canvas.text((2, top - 10), name, color=color, size=1.05, side="right", bold=True, fit=220)
        trained = _("weights trained: {n}").format(n=trainable[i])
        canvas.text((361, top - 10), trained, color="muted", size=0.88, side="left", fit=135)
        canvas.box((3, top - 21), (361, top - 79), outline=color)
        _draw_weights(canvas, first_layers[i], middle=np.array([182, top - 50]))
        _draw_outputs(canvas, outputs[i], top - 27 - 23 * np.arange(len(CLASSES)), color)


def _draw_weights(canvas: Canvas, w: Array, middle: Array) -> None:
    neurons = len(w)
    is_one_row = neurons <= 12
    columns = max(neurons if is_one_row else math.ceil(neurons / 2), 7)
    pitch = min(352 / columns, 50 if is_one_row else 26)
    half = pitch * np.array([columns, math.ceil(neurons / columns)]) / 2
    reach = max(float(np.abs(w).max()), 0.1)
    canvas.image(mosaic(w, columns), middle - half, middle + half, limits=(-reach, reach))


def _draw_outputs(canvas: Canvas, a: Array, heights: Array, color: str) -> None:
    canvas.segments((361, heights[1]), pairs(386, heights), color=color, width=1.4)
    canvas.boxes(pairs(410, heights - 6), pairs(484, heights + 6), color="grid")
    canvas.boxes(pairs(410, heights - 6), pairs(410 + 74 * a, heights + 6), color=color)
    for c, y in enumerate(heights):
        wins = c == a.argmax()
        canvas.badge((394, y), text=CLASSES[c], size=21, color=color, fill=color if wins else "paper")
        canvas.text((488, y), num(round(a[c], 2)), color="ink" if wins else "muted", size=0.92, side="right")


def mosaic(images: Array, columns: int) -> Array:
    """Rows of 64 pixels as one matrix of 8×8 tiles, separated by NaN."""
    rows, framed = math.ceil(len(images) / columns), SIDE + 2
    tiles = np.full((rows * columns, framed, framed), np.nan)
    tiles[: len(images), 1:-1, 1:-1] = images.reshape(-1, SIDE, SIDE)
    return tiles.reshape(rows, columns, framed, framed).swapaxes(1, 2).reshape(framed * rows, framed * columns)


def draw_sweep(stage: Stage, rows: Array | None, labeled: int) -> None:
    """`rows` hold a number of labels and the three test accuracies after training."""
    across = Axis(_("labeled images per shape"), 0.9, 110, log=True)
    plot = stage.plot("accuracy", _("With many labels, pretraining matters less"), across, (_("% correct"), 30, 102))
    rows = np.empty((0, 4)) if rows is None else rows
    for i, learner in enumerate(LEARNERS):
        points = pairs(rows[:, 0], 100 * rows[:, i + 1])
        plot.line(points, color=learner.color, width=2.6, pin=True)
        plot.dots(points, color=learner.color, size=7)
    plot.probe("labels", labeled, lambda size: {"labeled": min(max(round(size), 1), 100)})
