"""The circuit of McCulloch-Pitts units, and their boundaries in the square or cube of inputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced, unit
from nndgui.engine.threshold_logic import Units, truth_rows
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub
from nndgui.picture import Canvas, Panel, Stage, series
from nndgui.picture.sketch import pairs

LIT, WIDTH, RADIUS = "good", 450, 19


class Gates(NamedTuple):
    """A layer as it is drawn. `change` gets its new weights and thresholds."""

    w: Array
    theta: Array
    inputs: Array
    units: Units
    change: Callable[[Array, Array], Changes]


def draw_circuit(stage: Stage, p: Array, layers: Sequence[Gates], ticked: bool) -> None:
    count, inputs = layers[0].w.shape
    pitch = 104 if count <= 3 else 52
    height = max(pitch * count, 70 * inputs, 230)
    canvas = stage.canvas("circuit", "", WIDTH + 60 * (count > 3), height)
    sources = pairs(40, height / 2 + min(height / inputs, 104) * ((inputs - 1) / 2 - np.arange(inputs)))
    for j, (at, on) in enumerate(zip(sources, p.tolist(), strict=True)):
        text, flipped = f"$p{sub(j + 1)} = {on}$", {"p": replaced(p, j, 1 - on)}
        canvas.button(f"input {j + 1}", at, text, flipped, LIT if on else "muted", bool(on))
    for m, layer in enumerate(layers):
        x = canvas.width * ((0.47, 0.82)[m] if len(layers) == 2 else 0.62)
        nodes = pairs(x, height / 2 + pitch * ((len(layer.w) - 1) / 2 - np.arange(len(layer.w))))
        _wires(canvas, m, layer, sources + (0 if m else 27, 0), nodes, crowded=count > 3)
        if m:
            _units(canvas, 0, layers[0], sources, ticked, count > 3)
        if m == len(layers) - 1:
            color = LIT if layer.units.a[0] else "faint"
            canvas.arrow(nodes[0], end := (canvas.width - 4, nodes[0, 1]), color, 3 if layer.units.a[0] else 1.5)
            canvas.text(end, f"$a = {layer.units.a[0]}$", "ink", 1.1, "above left", gap=12, bold=True)
            _units(canvas, m, layer, nodes, ticked, count > 3 and not m)
        sources = nodes


def _wires(canvas: Canvas, m: int, layer: Gates, sources: Array, nodes: Array, crowded: bool) -> None:
    """In a crowded circuit, a unit's weights stand in a row in front of it."""

    def changed(index: tuple[int, ...], value: float) -> Changes:
        return layer.change(replaced(layer.w, index, round(2 * value) / 2), layer.theta)

    for (i, j), weight in np.ndenumerate(layer.w):
        color = "faint" if not layer.inputs[j] or not weight else "bad" if weight < 0 else LIT
        way = unit(nodes[i] - sources[j])
        end, width = nodes[i] - way * (RADIUS + 5 * (weight < 0)), 1.3 if color == "faint" else 3
        if weight > 0:
            canvas.arrow(sources[j], end, color, width * 0.8)
        else:
            canvas.line([sources[j], end], color, width, dash="" if weight else "dot")
            canvas.dots(end if weight else [], "bad", 10, hollow=True)
        at = sources[j] + (0.4 if m else 0.68) * (nodes[i] - sources[j])
        at = nodes[i] - (22 + 30 * (len(sources) - j), 0) if crowded and not m else at
        name, ink = f"weight {j + 1} of " + (f"unit {i + 1}" if not m else "the output"), "bad" if weight < 0 else "ink"
        canvas.number(name, at, weight, partial(changed, (i, j)), ink, reach=12)


def _units(canvas: Canvas, m: int, layer: Gates, nodes: Array, ticked: bool, crowded: bool) -> None:
    def changed(i: int, value: float) -> Changes:
        return layer.change(layer.w, replaced(layer.theta, i, round(2 * value) / 2))

    for i, (node, total, vetoed, a, theta) in enumerate(zip(nodes, *layer.units, layer.theta.tolist(), strict=True)):
        color = "ink" if m else series(i)
        canvas.badge(node, str(a), 2 * RADIUS, color, LIT if a else "paper")
        name, text = "threshold of " + ("the output" if m else f"unit {i + 1}"), f"$θ = {num(theta, 3)}$"
        below, above = ((48, -11), (48, 12)) if crowded else ((0, -34), (0, 31))
        canvas.number(name, node + below, theta, partial(changed, i), color, text=text, reach=12)
        said = f"sum {num(total, 3)}" + (", veto" if vetoed else "")
        canvas.text(node + above, said if ticked else "at rest", "bad" if vetoed and ticked else "muted", plate=True)


def draw_inputs(stage: Stage, layer: Gates, outputs: Array, p: Array) -> None:
    """Corners that make the circuit fire are filled. Each unit's boundary is where its sum equals its threshold."""
    inputs = layer.w.shape[1]
    axes = [(f"$p{sub(j + 1)}$" if j < inputs else "", -0.5, 1.5) for j in range(3)]
    corners = truth_rows(inputs)
    shown = np.pad(corners, ((0, 0), (0, inputs == 1)))
    space: Panel
    if inputs == 3:
        space = box = stage.space("inputs", "", axes[0], axes[1], axes[2], height=1.0)
        for i, (w, theta) in enumerate(zip(layer.w, layer.theta, strict=True)):
            box.plane(w, -theta, series(i), 0.14)
    else:
        space = plot = stage.plot("inputs", "", axes[0], axes[1], equal=True)
        for i, (w, theta) in enumerate(zip(np.pad(layer.w, ((0, 0), (0, 2 - inputs))), layer.theta, strict=True)):
            plot.halfplane(w, -theta, series(i), 0.12)
            plot.boundary(w, -theta, series(i), 2, pin=True)
    first, second = np.nonzero(np.triu(np.abs(corners[:, None] - corners).sum(axis=2) == 1))
    space.segments(shown[first], shown[second], "muted", 1.2)
    space.dots(shown[outputs == 1], LIT, 14, name="fires")
    space.dots(shown[outputs == 0], "muted", 14, hollow=True, name="silent")
    space.dots(shown[(corners == p).all(axis=1)], "ink", 26, shape="ring")
    space.handles("corner", shown, None, None, click=lambda row, _: {"p": corners[row]})
