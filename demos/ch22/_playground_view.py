"""The playground's picture: its network, and the map on which points are drawn."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Changes, DisplayState, Figure, Moment, Plot, Stage, _, num, pairs, series, stream
from nndgui.engine.arrays import replaced
from nndgui.engine.workbench.simulated import plane_points
from nndgui.engine.workbench.training import Epoch
from nndgui.picture import ramp, shape_of
from nndgui.picture.sketch import points_at, travelled

from . import _thumbnail_view
from ._common import SET_LABELS, corner, place
from ._plane import DATASETS, FEATURES, PEN_VALUES, SURFACES, Plane
from ._thumbnail_view import REACH, Neuron
from ._train_view import draw_progress

PEN = DisplayState("pen", 0)


def _shade(plane: Plane, plot: Plot, at: Moment[Epoch], neuron: Neuron | None) -> None:
    key: Any = (at.step.x.tobytes(), plane.features, plane.training.network.sizes, plane.training.transfer, neuron)

    def outputs(xy: Array) -> Array:
        def compute() -> Array:
            p = xy.reshape(-1, 2)
            if neuron is None:
                return plane.training.respond(at.step.x, plane.featured(p)).mean(axis=0)
            if not neuron.layer:
                return list(FEATURES.values())[neuron.number][1](*p.T)
            return plane.training.network.forward(at.step.state.x, plane.featured(p))[neuron.layer - 1].a[
                :, neuron.number
            ]

        return np.nan_to_num(plot.stage.keep(("map", key, plot.view, plot.area), compute)).reshape(*xy.shape[:2], -1)

    def lead(c: int) -> Callable[[Array], Array]:
        """By how much class c's output exceeds all others, or the single output itself."""
        return lambda xy: (a := outputs(xy))[..., c] - (np.delete(a, c, axis=2).max(axis=2) if a.shape[2] > 1 else 0)

    classes = 1 if neuron else plane.training.network.sizes[-1]
    cells = 64 if at.step.x.size < 2000 else 32
    smooth = plane.shading == "probability" or neuron is not None
    if classes <= 2 and smooth:
        plot.field(lead(0), colors="soft", limits=(-1, 1), cells=cells, key=(key, 0))
    for c in range(classes) if classes > 2 or not smooth else ():
        for level in (0.0, 0.5, 0.9) if smooth else (0.0,):
            fill = (series(1) if classes == 1 else "", series(c))
            plot.contours(
                lead(c), levels=[level], width=0, fill=fill, alpha=0.11 if smooth else 0.25, cells=cells, key=(key, c)
            )
    for c in () if plane.regressing and smooth and not neuron else range(max(classes - 1, 1)):
        plot.contours(lead(c), levels=[0.0], color="ink", width=1.5, fill="", alpha=0.8, cells=cells, key=(key, c))


def _draw_axes(plot: Plot) -> None:
    """Inside the map, which so takes the whole panel."""
    for value, text in ((-1.0, "−1"), (0.0, "0"), (1.0, "1")):
        plot.text((value, plot.bottom), text, color="ink", size=0.85, side="above", gap=1)
        if value >= 0:  # in the corner, one number serves both axes
            plot.text((plot.left, value), text, color="ink", size=0.85, side="right")
    plot.text((0.5, plot.bottom), "$p₁$", color="ink", size=1.0, side="above", gap=2)
    plot.text((plot.left, 0.5), "$p₂$", color="ink", size=1.0, side="right")


def _draw_scores(plane: Plane, stage: Stage, at: Moment[Epoch]) -> None:
    """The errors against the step, with each set's present score in the legend."""
    scores = plane.scores(plane.training.seen(at))
    texts = [(f"{s:.3f}" if s < 10 else num(s, digits=1)) if plane.regressing else f"{s:.0%}" for s in scores]
    texts = [text if s == s else "" for text, s in zip(texts, scores, strict=True)]
    draw_progress(stage, at, names=[f"{name} {text}" for name, text in zip(SET_LABELS, texts, strict=False)])


def _draw_points(plane: Plane, plot: Plot) -> None:
    p, classes, values = plane.cloud
    held = plane.training.problem.sets > 0
    size = 9 if len(p) <= 100 else 8 if len(p) < 400 else 5.5
    for hollow in (False, True) if plane.show_held_out else (False,):
        part = held == hollow
        if plane.regressing and part.any():
            colors = [ramp("signed", 0.5 + round(4 * value) / 8) for value in values[part].tolist()]
            plot.dots(p[part], color="muted" if hollow else "faint", size=size + (3 if hollow else 1.2))
            plot.dots(p[part], color=colors, size=size)
        for c in () if plane.regressing else np.unique(classes):
            plot.dots(p[part & (classes == c)], color=series(c), size=size, shape=shape_of(c), hollow=hollow)


def _drawable(plane: Plane, plot: Plot, pen: int) -> None:
    points = plane.points
    targets = plane.targets

    def add(new: Array) -> Changes:
        return {"points": np.vstack([points, new]), "targets": np.append(targets, [pen] * len(new))}

    def keep(kept: Array) -> Changes:
        return {"points": points[kept], "targets": targets[kept]}

    def spray(stroke: Array) -> Changes:
        along = travelled(stroke)
        stops = np.arange(0, along[-1] + 0.1, 0.04)
        scatter = stream(plane.training.splitting.seed, "spray", len(points)).normal(0, 0.06, (len(stops), 2))
        return add((points_at(stops, along, stroke) + scatter).round(3))

    def erase(stroke: Array) -> Changes:
        return keep(np.linalg.norm(points[:, None] - stroke, axis=2).min(axis=1) > 0.12)

    if plane.tool == "add":
        plot.handles(
            "drawn point",
            points,
            lambda q, to: {"points": replaced(points, q, to)},
            color=None,
            remove=lambda q, _point: keep(np.arange(len(points)) != q),
        )
        plot.background("add a point", click=lambda p: add(p[None]))
    else:
        plot.background(f"{plane.tool} points", stroke=spray if plane.tool == "spray" else erase)
        if (pointer := plot.pointer) is not None:
            plot.circle(pointer, 0.12, color=series(pen) if plane.tool == "spray" else "ink", dash="dash")


@cache
def _sample(name: str) -> tuple[Array, Array]:
    """A few points of a data set, for its picture."""
    return plane_points(name, 260 if name in SURFACES else 90, 0.0, stream(0, "data"))


def _draw_datasets(plane: Plane, stage: Stage) -> None:
    """A picture of each data set, which a click chooses."""
    names = list(DATASETS)
    cell = stage.cell("datasets")
    width, height = (max(length / stage.scale - 14, 20) for length in (cell.w, cell.h))
    canvas = stage.canvas("datasets", "", width, height)
    places = (np.arange(len(DATASETS)) + 0.5) / len(DATASETS)
    centers = pairs(width / 2, height * places[::-1])
    half = min(width, height / len(DATASETS) - 4) / 2 - 1
    canvas.boxes(centers - half, centers + half, color="grid", alpha=0.5)
    samples = [_sample(name) for name in names[:-1]]
    xy = np.vstack([center + p * (half - 3) for center, (p, _values) in zip(centers, samples, strict=False)])
    values = np.concatenate([values for _p, values in samples])
    for c, part in enumerate((values > 0.15, values < -0.15)):
        canvas.dots(xy[part], color=series(c), size=max(half / 9, 2))
    canvas.text(centers[-1], _("draw"), color="ink", size=0.8, fit=2 * half - 3)
    chosen = centers[names.index(plane.dataset)]
    canvas.box(chosen - half, chosen + half, outline="accent", width=2)
    canvas.grip_areas(
        "data set",
        centers - half,
        centers + half,
        click=lambda i, _point: {"dataset": names[i]},
        labels=list(DATASETS.values()),
    )


def _draw_pens(plane: Plane, plot: Plot, pen: int) -> None:
    """Buttons in the map's heading, which choose the class or the value of new points."""
    texts = ("+1", "−1", "+½", "−½") if plane.regressing else (_("pen 1"), "2", "3", "4")
    from_right = (134, 96, 60, 22) if plane.regressing else (104, 66, 41, 16)
    for c, (text, across) in enumerate(zip(texts, from_right, strict=True)):
        color = series(c % 2 if plane.regressing else c)
        plot.button(f"pen {c + 1}", corner(plot, across + 6, 16), text, {PEN: c}, color=color, on=c == pen)


def _draw_map(plane: Plane, stage: Stage, at: Moment[Epoch]) -> None:
    """The network's output, or that of the neuron under the pointer."""
    neuron = _thumbnail_view.pointed_neuron(plane, stage)
    if not neuron:
        title = _("The network's output")
    elif neuron.layer:
        title = _("Layer {layer}, neuron {i}").format(layer=neuron.layer, i=neuron.number + 1)
    else:
        title = _("Feature {name}").format(name=list(FEATURES.values())[neuron.number][0])
    axis = Axis("", -REACH, REACH, ticks={})
    plot = stage.plot("map", title, axis, axis, square=True)
    _shade(plane, plot, at, neuron)
    _draw_axes(plot)
    _draw_points(plane, plot)
    pen = place(stage.display, PEN, len(PEN_VALUES))
    _drawable(plane, plot, pen)
    plot.handle("probe", plane.p, lambda p: {"p": p}, color="ink", shape="diamond", size=13)
    if not neuron:
        _draw_pens(plane, plot, pen)
    if not len(plane.cloud[0]):
        plot.prompt((-1, 0.7), _("Click here to draw points"))


def _draw_network(plane: Plane, stage: Stage, at: Moment[Epoch]) -> None:
    stage.layout("datasets network", widths=(0.13, 1))
    _draw_datasets(plane, stage)
    _thumbnail_view.draw_network(plane, stage, at)


def draw(plane: Plane, stage: Stage, at: Moment[Epoch]) -> None:
    stage.show(
        Figure("network", _("Network"), partial(_draw_network, plane)),
        Figure("map", _("Output"), partial(_draw_map, plane), weight=2.6),
        more=[Figure("progress", _("Progress"), partial(_draw_scores, plane), weight=2.0)],
        share=0.58,
    )
