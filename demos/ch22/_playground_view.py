"""The playground's picture: its network, and the map on which points are drawn."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.simulated import plane_points
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, ramp, series, shape_of
from nndgui.picture.sketch import pairs, points_at, travelled

from ._common import BRIEF_SETS, corner, place
from ._thumbnail_view import FEATURES, REACH, Neuron, draw_network
from ._train_view import draw_progress

if TYPE_CHECKING:
    from .playground import Playground

SURFACES = ("plane", "gaussians")
DATASETS = ("circle", "xor", "spiral", "moons", "blobs", *SURFACES, "drawn")
PEN_VALUES = np.array([1.0, -1.0, 0.5, -0.5])
"""What a drawn point of each class stands for in regression."""


def _shade(demo: Playground, plot: Plot, at: Moment[Epoch], neuron: Neuron | None) -> None:
    key: Any = (at.step.x.tobytes(), demo.features, demo.network.sizes, demo.transfer, neuron)

    def outputs(xy: Array) -> Array:
        def compute() -> Array:
            p = xy.reshape(-1, 2)
            if neuron is None:
                return demo.respond(at.step.x, demo.featured(p)).mean(axis=0)
            if not neuron[0]:
                return list(FEATURES.values())[neuron[1]][1](*p.T)
            return demo.network.forward(at.step.state.x, demo.featured(p))[neuron[0] - 1].a[:, neuron[1]]

        return np.nan_to_num(plot.stage.keep(("map", key, plot.view, plot.area), compute)).reshape(*xy.shape[:2], -1)

    def lead(c: int) -> Callable[[Array], Array]:
        """By how much class c's output exceeds all others, or the single output itself."""
        return lambda xy: (a := outputs(xy))[..., c] - (np.delete(a, c, axis=2).max(axis=2) if a.shape[2] > 1 else 0)

    classes, cells = 1 if neuron else demo.network.sizes[-1], 64 if at.step.x.size < 2000 else 32
    smooth = demo.shading == "probability" or neuron is not None
    if classes <= 2 and smooth:
        plot.field(lead(0), "soft", (-1, 1), cells=cells, key=(key, 0))
    for c in range(classes) if classes > 2 or not smooth else ():
        for level in (0.0, 0.5, 0.9) if smooth else (0.0,):
            fill = (series(1) if classes == 1 else "", series(c))
            plot.contours(
                lead(c), [level], width=0, fill=fill, alpha=0.11 if smooth else 0.25, cells=cells, key=(key, c)
            )
    for c in () if demo.regressing and smooth and not neuron else range(max(classes - 1, 1)):
        plot.contours(lead(c), [0.0], "ink", 1.5, fill="", alpha=0.8, cells=cells, key=(key, c))


def _draw_axes(plot: Plot) -> None:
    """Inside the map, which so takes the whole panel."""
    for value, text in ((-1.0, "−1"), (0.0, "0"), (1.0, "1")):
        plot.text((value, plot.bottom), text, "ink", 0.85, "above", gap=1)
        plot.text((plot.left, value), text, "ink", 0.85, "right")
    plot.text((plot.right, plot.bottom), "$p₁$", "ink", 1.0, "above left", gap=2)
    plot.text((plot.left, plot.top), "$p₂$", "ink", 1.0, "below right", gap=2)


def _draw_scores(demo: Playground, stage: Stage, at: Moment[Epoch]) -> None:
    """The errors against the step, with each set's present score in the legend."""
    scores = demo.scores(demo.seen(at))
    texts = [(f"{s:.3f}" if s < 10 else num(s, 1)) if demo.regressing else f"{s:.0%}" for s in scores]
    texts = [text if s == s else "" for text, s in zip(texts, scores, strict=True)]
    draw_progress(stage, at, names=[f"{name} {text}" for name, text in zip(BRIEF_SETS, texts, strict=False)])


def _draw_points(demo: Playground, plot: Plot) -> None:
    (p, classes, values), held = demo.cloud, demo.problem.sets > 0
    size = 8 if len(p) <= 100 else 7 if len(p) < 400 else 5.5
    for hollow in (False, True) if demo.show_held_out else (False,):
        part = held == hollow
        if demo.regressing and part.any():
            colors = [ramp("signed", 0.5 + round(4 * value) / 8) for value in values[part].tolist()]
            plot.dots(p[part], "muted" if hollow else "faint", size + (3 if hollow else 1.2))
            plot.dots(p[part], colors, size)
        for c in () if demo.regressing else np.unique(classes):
            plot.dots(p[part & (classes == c)], series(c), size, shape=shape_of(c), hollow=hollow)


def _drawable(demo: Playground, plot: Plot, pen: int) -> None:
    points, targets = demo.points, demo.targets

    def add(new: Array) -> Changes:
        return {"points": np.vstack([points, new]), "targets": np.append(targets, [pen] * len(new))}

    def keep(kept: Array) -> Changes:
        return {"points": points[kept], "targets": targets[kept]}

    def spray(stroke: Array) -> Changes:
        along = travelled(stroke)
        stops = np.arange(0, along[-1] + 0.1, 0.04)
        scatter = stream(demo.seed, "spray", len(points)).normal(0, 0.06, (len(stops), 2))
        return add((points_at(stops, along, stroke) + scatter).round(3))

    def erase(stroke: Array) -> Changes:
        return keep(np.linalg.norm(points[:, None] - stroke, axis=2).min(axis=1) > 0.12)

    if demo.tool == "add":
        plot.handles(
            "drawn point", points, lambda q, to: {"points": replaced(points, q, to)}, None,
            remove=lambda q, _: keep(np.arange(len(points)) != q),
        )  # fmt: skip
        plot.background("add a point", click=lambda p: add(p[None]))
    else:
        plot.background(f"{demo.tool} points", stroke=spray if demo.tool == "spray" else erase)
        if (pointer := plot.pointer) is not None:
            plot.circle(pointer, 0.12, series(pen) if demo.tool == "spray" else "ink", dash="dash")


@cache
def _sample(name: str) -> tuple[Array, Array]:
    """A few points of a data set, for its picture."""
    return plane_points(name, 260 if name in SURFACES else 90, 0.0, stream(0, "data"))


def _draw_datasets(demo: Playground, stage: Stage, upright: bool) -> None:
    """A picture of each data set, which a click chooses."""
    cell = stage.cell("datasets")
    width, height = (max(length / stage.scale - 14, 20) for length in (cell.w, cell.h))
    canvas, places = stage.canvas("datasets", "", width, height), (np.arange(len(DATASETS)) + 0.5) / len(DATASETS)
    centers = pairs(width / 2, height * places[::-1]) if upright else pairs(width * places, height / 2)
    half = min(min(width, height), max(width, height) / len(DATASETS) - 4) / 2 - 1
    canvas.boxes(centers - half, centers + half, "grid", 0.5)
    samples = [_sample(name) for name in DATASETS[:-1]]
    xy = np.vstack([center + p * (half - 3) for center, (p, _) in zip(centers, samples, strict=False)])
    values = np.concatenate([values for _, values in samples])
    for c, part in enumerate((values > 0.15, values < -0.15)):
        canvas.dots(xy[part], series(c), max(half / 9, 2))
    canvas.text(centers[-1], "draw", "ink", 0.8, fit=2 * half - 3)
    chosen = centers[DATASETS.index(demo.dataset)]
    canvas.box(chosen - half, chosen + half, outline="accent", width=2)
    canvas.grip_areas(
        "data set", centers - half, centers + half, click=lambda i, _: {"dataset": DATASETS[i]}, labels=list(DATASETS)
    )


def draw(demo: Playground, stage: Stage, at: Moment[Epoch]) -> None:
    whole = stage.cell("datasets")
    if upright := whole.w > 1.5 * whole.h:
        stage.layout("datasets network map", "datasets network progress", widths=(0.19, 1.2, 1), heights=(2.8, 1))
    else:
        stage.layout("network datasets", "network map", "network progress", widths=(1.2, 1), heights=(0.42, 2.75, 1))
    _draw_datasets(demo, stage, upright)
    neuron = draw_network(demo, stage, at)
    title = "Output" if not neuron else f"Layer {neuron[0]}, neuron {neuron[1] + 1}" if neuron[0] else "Feature"
    plot = stage.plot("map", title, *[Axis("", -REACH, REACH, ticks={})] * 2, square=True)
    _shade(demo, plot, at, neuron)
    _draw_axes(plot)
    _draw_points(demo, plot)
    pen = place(stage.display, "pen", 4)
    _drawable(demo, plot, pen)
    plot.handle("probe", demo.p, lambda p: {"p": p}, "ink", shape="diamond", size=13)
    for c in () if neuron else range(4):
        text = ("+1", "−1", "+½", "−½")[c] if demo.regressing else f"{'pen ' * (c == 0)}{c + 1}"
        across = (
            (plot.cell.right - plot.area.right) / plot.scale
            + 12
            + ((116, 78, 42, 4) if demo.regressing else (88, 50, 25, 0))[c]
        )
        plot.button(
            f"pen {c + 1}",
            corner(plot, across, 16),
            text,
            {"@pen": c},
            series(c % 2 if demo.regressing else c),
            on=c == pen,
        )
    if not len(demo.cloud[0]):
        plot.note("Click here to draw points", "ink", "above")
    _draw_scores(demo, stage, at)
