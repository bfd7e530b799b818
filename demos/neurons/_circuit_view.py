"""The circuit of McCulloch-Pitts units, and their boundaries in the square or cube of inputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced, unit
from nndgui.engine.energy import binary_states
from nndgui.engine.threshold_logic import Units
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub
from nndgui.picture import Axis, Canvas, Panel, Stage, series
from nndgui.picture.sketch import pairs

LIT, RADIUS = "good", 19


class Gates(NamedTuple):
    """A layer as it is drawn. `change` gets its new weights and thresholds."""

    w: Array
    theta: Array
    inputs: Array
    units: Units
    change: Callable[[Array, Array], Changes]


def draw_circuit(stage: Stage, p: Array, layers: Sequence[Gates], ticked: bool) -> None:
    (count, inputs), (wide, high) = layers[0].w.shape, stage.room("circuit")
    width = (490 if count > 4 else 420) if len(layers) == 2 else 330
    height = max(width * high / max(wide, 1), (23 * inputs + 2) * count, 50 * count, 200)
    canvas, pitch = stage.canvas("circuit", "", width, height), min(height / count, 200)
    sources, crowded = _column(66, height, min(height / inputs, 200), inputs), pitch < 100
    for j, (at, on) in enumerate(zip(sources, p.tolist(), strict=True)):
        text, flipped = f"$p{sub(j + 1)} = {on}$", {"p": replaced(p, j, 1 - on)}
        canvas.button(f"input {j + 1}", at - (30, 0), text, flipped, LIT if on else "muted", bool(on))
    nodes = _column(215, height, pitch, count)
    ports = _column(-72, 0, min(pitch / inputs, 23 if crowded else 56), inputs)
    for i, j in np.ndindex(count, inputs):
        _wire(canvas, layers[0], (i, j), f"unit {i + 1}", [sources[j], nodes[i] + ports[j], nodes[i]])
    output = nodes[0]
    if len(layers) == 2:
        output = np.array([width - 84, height / 2])
        for j, node in enumerate(nodes):
            _wire(canvas, layers[1], (0, j), "the output", [node, node + (118 if crowded else 62, 0), output])
    fires, end = layers[-1].units.a[0], (width - 3, output[1])
    canvas.arrow(output, end, LIT if fires else "faint", 3 if fires else 1.5)
    canvas.text(end, f"$a = {fires}$", "ink", 1.1, "above left", gap=10, bold=True)
    for m, (layer, places) in enumerate(zip(layers, (nodes, output[None]), strict=False)):
        _units(canvas, m, layer, places, ticked, crowded and not m)


def _column(x: float, height: float, pitch: float, count: int) -> Array:
    return pairs(x, height / 2 + pitch * ((count - 1) / 2 - np.arange(count)))


def _wire(canvas: Canvas, layer: Gates, index: tuple[int, int], unit_name: str, way: Sequence[Array]) -> None:
    """From a source, through its weight, to a unit. It ends in an arrow, or if it inhibits, in a circle."""

    def changed(value: float) -> Changes:
        return layer.change(replaced(layer.w, index, round(2 * value) / 2), layer.theta)

    (source, bend, node), weight = way, float(layer.w[index])
    color = "faint" if not layer.inputs[index[1]] or not weight else "bad" if weight < 0 else LIT
    gap = canvas.offset((0, 0), RADIUS + 5 * (weight < 0), 0)[0]
    end, width = node - gap * unit(node - bend), 1.3 if color == "faint" else 2.6
    canvas.line([source, bend, *([] if weight > 0 else [end])], color, width, dash="" if weight else "dot")
    if weight > 0:
        canvas.arrow(bend, end, color, min(width, 2))
    elif weight:
        canvas.dots(end, "bad", 10, hollow=True)
    canvas.number(
        f"weight {index[1] + 1} of {unit_name}", bend, weight, changed, "bad" if weight < 0 else "ink", reach=12
    )


def _units(canvas: Canvas, m: int, layer: Gates, nodes: Array, ticked: bool, crowded: bool) -> None:
    def changed(i: int, value: float) -> Changes:
        return layer.change(layer.w, replaced(layer.theta, i, round(2 * value) / 2))

    for i, (node, total, vetoed, a, theta) in enumerate(zip(nodes, *layer.units, layer.theta.tolist(), strict=True)):
        color = "ink" if m else series(i)
        canvas.badge(node, str(a), 2 * RADIUS, color, LIT if a else "paper")
        name, text = "threshold of " + ("the output" if m else f"unit {i + 1}"), f"$θ = {num(theta, 3)}$"
        below, above = ((26, -40), (30, 44)) if m else ((52, -13), (60, 10)) if crowded else ((0, -36), (14, 34))
        canvas.number(name, node + below, theta, partial(changed, i), color, text=text, reach=12)
        said = f"sum {num(total, 3)}" + (", veto" if vetoed else "")
        canvas.text(
            node + above,
            said if ticked else "at rest",
            "bad" if vetoed and ticked else "muted",
            0.85 if crowded else 0.95,
        )


def draw_inputs(stage: Stage, layer: Gates, outputs: Array, p: Array) -> None:
    """Corners that make the circuit fire are filled. Each unit's boundary is where its sum equals its threshold."""
    inputs = layer.w.shape[1]
    axes = [Axis(f"$p{sub(j + 1)}$", -0.3, 1.3, ticks={0: "0", 1: "1"}) for j in range(3)]
    corners = binary_states(inputs)
    shown = np.pad(corners, ((0, 0), (0, inputs == 1)))
    space: Panel
    if inputs == 3:
        space = box = stage.space("inputs", "", axes[0], axes[1], axes[2], height=1.0)
        for i, (w, theta) in enumerate(zip(layer.w, layer.theta, strict=True)):
            box.plane(w, -theta, series(i), 0.14)
    else:
        space = plot = stage.plot(
            "inputs", "", axes[0], axes[1] if inputs == 2 else Axis("", -1, 1, ticks={}), equal=True
        )
        for i, (w, theta) in enumerate(zip(np.pad(layer.w, ((0, 0), (0, 2 - inputs))), layer.theta, strict=True)):
            plot.halfplane(w, -theta, series(i), 0.12)
            plot.boundary(w, -theta, series(i), 2.6, pin=True)
    first, second = np.nonzero(np.triu(np.abs(corners[:, None] - corners).sum(axis=2) == 1))
    space.segments(shown[first], shown[second], "muted", 1.2)
    space.dots(shown[outputs == 1], LIT, 17, name="fires")
    space.dots(shown[outputs == 0], "muted", 17, hollow=True, name="silent")
    space.dots(shown[(corners == p).all(axis=1)], "ink", 29, shape="ring")
    space.handles("corner", shown, None, None, click=lambda row, _: {"p": corners[row]})
