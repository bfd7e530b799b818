"""The circuit of McCulloch-Pitts units, their boundaries in the square or cube of inputs, and the truth table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Canvas, Changes, Panel, Stage, _, num, pairs, series, sub, unit
from nndgui.engine.arrays import replaced
from nndgui.engine.dynamics.binary_energy import binary_states
from nndgui.engine.supervised.threshold_logic import Units

LIT, RADIUS, ROW_HEIGHT = "good", 19, 26
_PLACES = (((0, -36), (14, 34)), ((26, -40), (30, 44)))
"""By layer, where a unit's threshold and its sum stand, seen from its middle."""
_CROWDED_PLACES = ((52, -13), (60, 10))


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
    title = _("A unit gives 1 if its sum reaches its threshold $θ$")
    canvas, pitch = stage.canvas("circuit", title, width, height), min(height / count, 200)
    sources, crowded = _column(66, height, min(height / inputs, 200), inputs), pitch < 100
    for j, (at, on) in enumerate(zip(sources, p.tolist(), strict=True)):
        text, flipped = f"$p{sub(j + 1)} = {on}$", {"p": replaced(p, j, 1 - on)}
        if stage.on_paper:
            canvas.text(at, text, side="left")
        canvas.button(f"input {j + 1}", at - (30, 0), text, flipped, color=LIT if on else "muted", on=bool(on))
    canvas.prompt(sources[0] + (-40, 0), _("Click an input"), side="above")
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
    canvas.arrow(output, end, color=LIT if fires else "faint", width=3 if fires else 1.5)
    canvas.text(end, f"$a = {fires}$", color="ink", size=1.1, side="above left", gap=10, bold=True)
    for m, (layer, places) in enumerate(zip(layers, (nodes, output[None]), strict=False)):
        _units(canvas, m, layer, places, ticked, crowded and not m)


def _column(x: float, height: float, pitch: float, count: int) -> Array:
    return pairs(x, height / 2 + pitch * ((count - 1) / 2 - np.arange(count)))


def _wire(canvas: Canvas, layer: Gates, index: tuple[int, int], unit_name: str, way: Sequence[Array]) -> None:
    """From a source, through its weight, to a unit. It ends in an arrow, or if it inhibits, in a circle."""

    def changed(value: float) -> Changes:
        return layer.change(replaced(layer.w, index, round(2 * value) / 2), layer.theta)

    (source, bend, node), weight = way, float(layer.w[index])
    color = "bad" if weight < 0 else LIT
    if not (weight and layer.inputs[index[1]]):
        color = "faint"
    gap = canvas.offset((0, 0), RADIUS + 5 * (weight < 0), 0)[0]
    end, width = node - gap * unit(node - bend), 1.3 if color == "faint" else 2.6
    canvas.line([source, bend, *([] if weight > 0 else [end])], color=color, width=width, dash="" if weight else "dot")
    if weight > 0:
        canvas.arrow(bend, end, color=color, width=min(width, 2))
    elif weight:
        canvas.dots(end, color="bad", size=10, hollow=True)
    canvas.number(
        f"weight {index[1] + 1} of {unit_name}", bend, weight, changed, color="bad" if weight < 0 else "ink", reach=12
    )


def _units(canvas: Canvas, m: int, layer: Gates, nodes: Array, ticked: bool, crowded: bool) -> None:
    def changed(i: int, value: float) -> Changes:
        return layer.change(layer.w, replaced(layer.theta, i, round(2 * value) / 2))

    for i, (node, total, vetoed, a, theta) in enumerate(zip(nodes, *layer.units, layer.theta.tolist(), strict=True)):
        color = "ink" if m else series(i)
        canvas.badge(node, str(a), size=2 * RADIUS, color=color, fill=LIT if a else "paper")
        name, text = "threshold of " + ("the output" if m else f"unit {i + 1}"), f"$θ = {num(theta, 3)}$"
        below, above = _CROWDED_PLACES if crowded else _PLACES[m]
        canvas.number(name, node + below, theta, partial(changed, i), color=color, text=text, reach=12)
        state = _("sum {total}, blocked") if vetoed else _("sum {total}")
        if ticked:
            text = state.format(total=num(total, digits=3))
            canvas.text(node + above, text, color="bad" if vetoed else "muted", size=0.85 if crowded else 0.95)


def draw_inputs(stage: Stage, layer: Gates, outputs: Array | None, p: Array) -> None:
    """Each unit's boundary is where its sum equals its threshold. Corners whose `outputs` are 1 are filled."""
    title = _("Each unit makes one boundary")
    inputs = layer.w.shape[1]
    axes = [Axis(f"$p{sub(j + 1)}$", -0.3, 1.3, ticks={0: "0", 1: "1"}) for j in range(3)]
    corners = binary_states(inputs)
    shown = np.pad(corners, ((0, 0), (0, inputs == 1)))
    space: Panel
    if inputs == 3:
        space = box = stage.space("inputs", title, axes[0], axes[1], axes[2], height=1.0)
        for i, (w, theta) in enumerate(zip(layer.w, layer.theta, strict=True)):
            box.plane(w, -theta, color=series(i), alpha=0.14)
    else:
        space = plot = stage.plot(
            "inputs", title, axes[0], axes[1] if inputs == 2 else Axis("", -1, 1, ticks={}), equal=True
        )
        for i, (w, theta) in enumerate(zip(np.pad(layer.w, ((0, 0), (0, 2 - inputs))), layer.theta, strict=True)):
            plot.halfplane(w, -theta, color=series(i), alpha=0.12)
            plot.boundary(w, -theta, color=series(i), width=2.6, pin=True)
    first, second = np.nonzero(np.triu(np.abs(corners[:, None] - corners).sum(axis=2) == 1))
    space.segments(shown[first], shown[second], color="muted", width=1.2)
    if outputs is None:
        space.dots(shown, color="faint", size=12)
    else:
        space.dots(shown[outputs == 1], color=LIT, size=17, name="$a = 1$")
        space.dots(shown[outputs == 0], color="muted", size=17, hollow=True, name="$a = 0$")
    space.dots(shown[(corners == p).all(axis=1)], color="ink", size=29, shape="ring")
    space.handles("corner", shown, None, color=None, click=lambda row, _where: {"p": corners[row]})


def draw_truth_table(stage: Stage, rows: Array, goal: Array, outputs: Array | None, p: Array, goal_name: str) -> None:
    """Each input with the circuit's output, if that may be told, and the goal. The row of the input `p` is tinted."""
    inputs, top = rows.shape[1], ROW_HEIGHT * len(rows)
    width = 32 * inputs + 130
    canvas = stage.canvas("table", _("The output $a$ should equal the goal"), width, top + ROW_HEIGHT)
    input_xs = 18 + 32 * np.arange(inputs)
    output_x, goal_x, mark_x = width - 104, width - 58, width - 16
    headings = [*(f"$p{sub(j + 1)}$" for j in range(inputs)), "$a$", goal_name]
    half = ROW_HEIGHT / 2
    for x, heading in zip([*input_xs, output_x, goal_x], headings, strict=True):
        canvas.text((x, top + half), heading, color="muted", bold=True, fit=60)
    ys = top - half - ROW_HEIGHT * np.arange(len(rows))
    for r, y in enumerate(ys):
        if np.array_equal(rows[r], p):
            canvas.box((0, y - half), (width, y + half), fill="paint_yellow", alpha=0.25)
        for x, value in zip(input_xs, rows[r], strict=True):
            canvas.text((x, y), str(value))
        canvas.text((output_x, y), "?" if outputs is None else str(outputs[r]), bold=True)
        flipped = {"goal": replaced(goal, r, 1 - goal[r])}
        if stage.on_paper:
            canvas.text((goal_x, y), str(goal[r]))
        canvas.button(f"goal of row {r + 1}", (goal_x, y), f" {goal[r]} ", flipped, color=LIT, on=bool(goal[r]))
        if outputs is not None:
            color, shape = ("good", "tick") if outputs[r] == goal[r] else ("bad", "cross")
            canvas.dots((mark_x, y), color=color, size=11, shape=shape)
    canvas.grip_areas("row", pairs(0, ys - half), pairs(width - 84, ys + half), click=lambda r, _where: {"p": rows[r]})
