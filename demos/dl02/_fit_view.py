"""The picture of a deep and a shallow network fitting one surface."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array, norm, unit
from nndgui.model.notation import num, tint
from nndgui.model.run import Moment
from nndgui.picture import Axis, Canvas, Plot, Stage, series
from nndgui.picture.contours import grid
from nndgui.picture.history import Trace, history
from nndgui.picture.plot import Function

from ._radial import draw_links

if TYPE_CHECKING:
    from .dl2fa import DeepAgainstShallow, Step

NAMES, COLORS = ("deep", "shallow"), ("green", "purple")
GRID = grid(np.linspace(-2, 2, 21), np.linspace(2, -2, 21)).reshape(-1, 2)
"""The training inputs, with the top row first."""
AXES = ("$p₁$", -2, 2), ("$p₂$", -2, 2)


def draw(demo: DeepAgainstShallow, stage: Stage, at: Moment[Step]) -> None:
    step, networks = at.step, (demo.deep, demo.shallow)
    titles = [
        f"{tint(color, name.title())} {'-'.join(map(str, network.sizes))}, {network.count} parameters"
        for name, color, network in zip(NAMES, COLORS, networks, strict=True)
    ]
    if demo.view == "neurons":
        stage.layout("deep shallow", widths=(1.35, 1))
        for i in range(2):
            _neurons(demo, stage, step, i, titles[i])
        return
    if demo.view == "errors" and stage.is_wide():
        stage.layout(
            "target deep deep_parts deep_error",
            "progress shallow shallow_parts shallow_error",
            widths=(1, 1.1, 0.85, 1.15),
        )
    elif demo.view == "errors":
        rows = "progress deep_parts shallow_parts", "progress deep_error shallow_error"
        stage.layout("target deep shallow", *rows, widths=(0.85, 1, 1), heights=(2.15, 1, 2.15))
    else:
        stage.layout("target deep shallow", "map cut cut", widths=(0.85, 1, 1), heights=(1, 1.15))
    functions: list[Function] = [demo.target, *(partial(demo.response, step, i) for i in range(2))]
    keys = [demo.frequency, *((network, fit.x.tobytes()) for network, fit in zip(networks, step, strict=True))]
    bare = [Axis(*axis, ticks={}) for axis in AXES]
    for name, title, function, key in zip(("target", *NAMES), ("Target", *titles), functions, keys, strict=True):
        box = stage.space(name, title, bare[0], bare[1], ("", -1.1, 1.1), height=0.8, link="surfaces")
        box.surface(function, cells=16, key=key)
        box.dots(box.inside((*demo.p, function(demo.p).item())), "ink", 8)
    if demo.view == "errors":
        traces = [Trace(at.series(f"{name}.rmse"), color, name) for name, color in zip(NAMES, COLORS, strict=True)]
        history(stage, at, "progress", "RMS error", traces, log=True)
        for i, network in enumerate(networks):
            *_, hidden, last = network.forward(step[i].x, GRID)
            _parts(stage, i, hidden.a)
            _error(demo, stage, step, i, demo.target(GRID) - last.a[:, 0])
    else:
        _cut(demo, stage, functions)


def _thumbnail(canvas: Canvas, a: Array, at: Array, half: float, color: str) -> None:
    """One neuron's output over the plane, in shades from its least to its greatest."""
    canvas.image(a.reshape(21, 21), at - half, at + half, "terrain", (a.min(), a.max()), smooth=True)
    canvas.box(at - half, at + half, outline=color, width=2, radius=0)


def _parts(stage: Stage, i: int, outputs: Array) -> None:
    """What the output neuron has to work with."""
    name, size = f"{NAMES[i]}_parts", outputs.shape[1]
    width, height = (max(side, 20) for side in stage.room(name))
    canvas = stage.canvas(name, ("It can add up rings", "It adds up only ridges")[i], width, height)
    columns = max(range(size, 0, -1), key=lambda n: min(width / n, height / math.ceil(size / n)))
    rows = math.ceil(size / columns)
    pitch = min(width / columns, height / rows)
    for j, a in enumerate(outputs.T):
        place = np.array([j % columns - (columns - 1) / 2, (rows - 1) / 2 - j // columns])
        _thumbnail(canvas, a, pitch * place + (width / 2, height / 2), 0.45 * pitch, series(j + 1))


def _error(demo: DeepAgainstShallow, stage: Stage, step: Step, i: int, errors: Array) -> None:
    """The common scale ends at twice the larger RMS error, or a few corners would take up all of it."""
    worst = float(np.abs(errors).max())
    reach = float(f"{max(2 * max(fit.rmse for fit in step) if demo.same_scale else worst, 1e-9):.1g}")
    title = f"Its error, at worst {num(worst, 2)}"
    plot = stage.plot(f"{NAMES[i]}_error", title, *AXES, square=True, bar=("signed", -reach, reach))
    plot.image(errors.reshape(21, 21), (-2.1, -2.1), (2.1, 2.1), limits=(-reach, reach), smooth=True)
    _probe(demo, plot, f"probe on the {NAMES[i]} error")


def _cut(demo: DeepAgainstShallow, stage: Stage, functions: list[Function]) -> None:
    plot = stage.plot("map", "Target", *AXES, square=True)
    plot.field(demo.target, key=demo.frequency)
    _probe(demo, plot, "probe")
    way = _direction(demo)
    end = 2 / np.abs(way).max()
    plot = stage.plot("cut", "Along the probe's line", ("position on the line", -end, end), ("$a$", -1.3, 1.3))
    along = plot.across(161)
    for function, color, name in zip(functions, ("faint", *COLORS), ("target", *NAMES), strict=True):
        plot.curve(along, function(along[:, None] * way), color, 5 if name == "target" else 2, name=name, pin=True)
        plot.dots((norm(demo.p), function(demo.p).item()), color, 9)
    plot.vline(norm(demo.p), "muted")


def _direction(demo: DeepAgainstShallow) -> Array:
    return unit(demo.p) if norm(demo.p) else np.array([1.0, 0.0])


def _probe(demo: DeepAgainstShallow, plot: Plot, name: str) -> None:
    plot.straight((0, 0), _direction(demo), "muted", 1.2, dash="dash")
    plot.background(f"place the {name}", place=lambda p: {"p": p})
    plot.handle(name, demo.p, lambda p: {"p": p}, "ink", size=12)


def _short(value: float) -> str:
    return num(value if abs(value) >= 1 else round(value, 2), 3)


def _neurons(demo: DeepAgainstShallow, stage: Stage, step: Step, i: int, title: str) -> None:
    """The network, with each neuron's output over the plane in its place.

    Weights and biases are written where there is room, and pointing at a neuron lists its own.
    """
    layers = (demo.deep, demo.shallow)[i].forward(step[i].x, GRID)
    width, height = (max(side, 100) for side in stage.room(NAMES[i]))
    canvas = stage.canvas(NAMES[i], title, width, height)
    most = min((width - 34) / len(layers) - 48, 110) if width > 250 else 24
    xs = np.linspace(16 - most / 2, width - most / 2 - 3, len(layers) + 1).tolist()
    columns = draw_links(canvas, [layer.w for layer in layers], [16, *xs[1:]], most + 34)
    for node, symbol in zip(columns[0], ("$p₁$", "$p₂$"), strict=True):
        canvas.badge(node, symbol, 28)
    for m, (layer, nodes) in enumerate(zip(layers, columns[1:], strict=True), 1):
        pitch, name = height / len(nodes), f"{NAMES[i]} layer {m} neuron"
        half = min(most, pitch - 32 if pitch > 64 else 0.88 * pitch) / 2
        for j, (node, a, w, b) in enumerate(zip(nodes, layer.a.T, layer.w, layer.b, strict=True)):
            color = "ink" if layer is layers[-1] else series(j + 1)
            _thumbnail(canvas, a, node, half, color)
            if pitch > 64:
                canvas.text(node - (0, half + 9), f"$b = {_short(b)}$", color, 0.85, plate=True)
            rises = np.linspace(7.5, -7.5, len(w)) * (len(w) - 1)
            for rise, weight in zip(rises, w, strict=True) if 15 * len(w) < min(pitch, most + 34) else ():
                canvas.text(node + (-half, rise), _short(weight), color, 0.85, "left", plate=True, fit=42)
            if stage.hovered(name) == j:
                listed = ", ".join(num(weight, 3) for weight in w)
                canvas.note(f"weights {listed}; bias {num(b, 3)}", color, "below" if node[1] > height / 2 else "above")
        canvas.grip_areas(name, nodes - half, nodes + half)
