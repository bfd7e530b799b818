"""The input plane of a perceptron, with its examples and boundaries, and the table of examples."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    DisplayState,
    Panel,
    Plot,
    Space,
    Stage,
    _,
    hardlim,
    norm,
    num,
    pairs,
    sub,
    terms,
    tint,
    tup,
    unit,
)
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.supervised.perceptron import foot
from nndgui.picture.contours import grid
from nndgui.picture.listing import Edit
from nndgui.picture.marks import Markers

from ._examples import Examples, Neurons, coded, targets_of
from ._grips import COLORS, BoundaryGrips

CLASS_TO_ADD = DisplayState("class", 1)
MOST_LABELED = 30
TEST_COLOR = "teal"
POINT_SIZE, SMALL_POINT_SIZE = 17, 10


def marker(kind: int) -> dict[str, Any]:
    """The book's four marks: filled for first target 1, square for second target 1."""
    first, second = targets_of(kind)
    return {"shape": "square" if second else "circle", "hollow": not first}


def input_plane(stage: Stage, title: str, neurons: Neurons, reach: float) -> Plot:
    """The panel `plane`, shaded where an output is 1."""
    plot = stage.plot("plane", title, ("$p₁$", -reach, reach), ("$p₂$", -reach, reach), equal=True)
    for w, b, color in zip(neurons.w, neurons.b, COLORS, strict=False):
        plot.halfplane(w, b + 1e-9, color=color)
    return plot


def draw_boundaries(plot: Plot, neurons: Neurons, transfer: str, *, numbers: bool = False) -> None:
    """Each neuron's line and weight vector. The vector's `numbers` are always written if it is too long to be seen."""
    corners = pairs([plot.left, plot.right], [[plot.bottom], [plot.top]])
    for i, (w, b, color) in enumerate(zip(neurons.w, neurons.b, COLORS, strict=False)):
        name = f"{neurons.subscript(i)}𝐰"
        if not norm(w):
            text = _("With ${w} = 0$ there is no line, and every output is {a}.")
            plot.note(text.format(w=name, a=num(coded(hardlim(b), transfer))), color=color, side="below")
            continue
        plot.boundary(w, b, color=color, width=3, pin=True)
        if 0 < np.count_nonzero(corners @ w + b >= 0) < len(corners):
            nearest, along = foot(w, b, np.zeros(2)), unit(w)
            plot.line([(0, 0), nearest], color=color, width=1.2, dash="dot")
            plot.right_angle(nearest, along, perpendicular(along), color=color)
        else:
            plot.pointer_to(foot(w, b, corners.mean(axis=0)), color=color, label=_("the boundary is outside the plot"))
        if numbers or not plot.area.holds(*plot.px(w)[0]):
            name = f"{name} = {tup(w, digits=3)}"
        plot.arrow((0, 0), w, color=color, width=4, label=f"${name}$")


def draw_points(panel: Panel, examples: Examples, wrong: Array | None, snap: float) -> None:
    """The examples, to be dragged. Those that are `wrong` get a red ring."""
    points, classes = examples.points.reshape(-1, panel.dimensions), examples.classes
    few = len(points) <= MOST_LABELED
    size = POINT_SIZE if few else SMALL_POINT_SIZE
    for kind in range(2 * examples.neurons):
        panel.dots(points[classes == kind], color="ink", size=size, **marker(kind))
    if wrong is not None:
        panel.dots(points[wrong], color="bad", size=1.8 * size, shape="ring")
        corners = panel.px(points[wrong]) + np.array([0.7, -0.7]) * size * panel.scale
        panel.marks.append(Markers(corners.tobytes(), "sign cross", 0.8 * size * panel.scale, "bad"))
    for q, p in enumerate(points if few else ()):
        panel.label(p, f"$𝐩{sub(q + 1)}$", size=1.15, side="above left" if p.any() else "below left", gap=size)
    panel.handles(
        "point",
        points,
        examples.moved,
        color=None,
        snap=snap,
        key_step=snap or 0.05,
        double=lambda q, _where: examples.relabeled(q),
        remove=lambda q, _where: examples.removed(q),
    )


def output_label(a: Array) -> str:
    return f"$a = {num(a[0])}$" if len(a) == 1 else f"$𝐚 = {tup(a)}$"


def draw_test_inputs(panel: Panel, inputs: Array, outputs: Array | None, snap: float) -> None:
    """Inputs without a target, to be dragged. Each is labeled with its output, unless that is asked for."""
    if not len(inputs):
        return
    panel.dots(inputs, color=TEST_COLOR, size=POINT_SIZE, shape="triangle", name=_("test input"))
    for q, p in enumerate(inputs):
        text = "$a = ?$" if outputs is None else output_label(outputs[q])
        panel.label(p, text, color=TEST_COLOR, size=1.1, side="below right", gap=12)
    panel.handles(
        "test input",
        inputs,
        lambda q, p: {"test_inputs": replaced(inputs, q, p)},
        color=None,
        snap=snap,
        key_step=snap or 0.05,
        remove=lambda q, _where: {"test_inputs": np.delete(inputs, q, axis=0)},
    )


def name_regions(plot: Plot, examples: Examples, neurons: Neurons) -> None:
    """Write the outputs in the middle of each region that the boundaries make."""
    across, up = np.linspace(plot.left, plot.right, 25), np.linspace(plot.bottom, plot.top, 25)
    points = grid(across, up).reshape(-1, 2)
    outputs = examples.outputs(neurons.net_inputs(points))
    for a in np.unique(outputs, axis=0):
        middle = points[(outputs == a).all(axis=1)].mean(axis=0)
        plot.label(middle, output_label(a), color="muted", size=1.3, side="above")


def draw_inequalities(stage: Stage, examples: Examples, neurons: Neurons, *, asking: bool) -> None:
    """For each point and neuron, the condition on the weights and the bias. Those that do not hold are red."""
    met = examples.outputs(neurons.net_inputs(examples.points)) == examples.targets
    lines = []
    for (q, i), t in np.ndenumerate(examples.targets[:MOST_LABELED]):
        indices = [(j,) if examples.neurons == 1 else (i + 1, j) for j in (1, 2)]
        weights = [f"w{sub(*index)}" for index in indices]
        net_input = terms([*zip(examples.points[q], weights, strict=True), (1, f"b{neurons.subscript(i)}")], digits=3)
        condition = tint("ink" if met[q, i] else "bad", f"${net_input} {'≥' if t > 0 else '<'} 0$")
        lines.append(f"$𝐩{sub(q + 1)}$:  {'?' if asking else condition}")
    stage.lines("inequalities", _("Each point gives an inequality"), lines, size=1.35)


def draw_palette(panel: Panel, examples: Examples, snap: float) -> None:
    """The class that a click adds. Its dots can also be dragged into the picture."""
    count = 2 * examples.neurons
    chosen = CLASS_TO_ADD.of(panel.stage.display) % count

    def spot(across: float, down: float) -> Array:
        return panel.locate(panel.area.x + across * panel.scale, panel.area.y + down * panel.scale)

    pitch = 50 if examples.neurons == 2 and examples.transfer == "hardlims" else 34  # “−1, −1” is wide
    corner, opposite = spot(8, 7), spot(54 + pitch * count, 55)
    spots = [spot(49 + pitch * (kind + 0.5), 24) for kind in range(count)]

    def added(kind: int, p: Array) -> Changes | None:
        if panel.rect(corner, opposite).holds(*panel.px(p)[0]):  # it would be hidden
            return None
        return examples.added(np.clip(p, panel.lo, panel.hi) if isinstance(panel, Space) else p, kind)

    panel.box(corner, opposite, fill="paper", alpha=0.92, outline="edge", width=1, radius=8)
    panel.text(spot(29, 45), "$t$", color="muted", size=0.85)
    if not panel.stage.on_paper:  # there it is only a legend
        panel.text(spot(29, 24), _("add"), color="muted", size=0.92, fit=40)
        panel.dots(spots[chosen], color="accent", size=29, alpha=0.3)
    for kind, place in enumerate(spots):
        targets = ", ".join(map(num, coded(targets_of(kind)[: examples.neurons], examples.transfer)))
        panel.dots(place, color="ink", size=15, **marker(kind))
        panel.text(place, targets, color="muted", size=0.85, side="below", gap=14)
    other = chosen ^ 1  # the class with the other first target
    panel.handles("class to add", spots, added, color=None, snap=snap, click=lambda kind, _where: {CLASS_TO_ADD: kind})
    panel.background("add a point", click=partial(added, chosen), right=partial(added, other), snap=snap)


def draw_grips(
    plot: Plot, examples: Examples, start: Neurons, snap: float, *, bias: bool = True, faded: bool = False
) -> None:
    """The handles of the starting boundaries. A point that lies on one is drawn again, so that its class shows."""
    for i, (w, b) in enumerate(zip(start.w, start.b, strict=True)):
        grips = BoundaryGrips(plot, i, w, float(b), snap)
        for q in np.flatnonzero(grips.add(examples.points, bias=bias, faded=faded)):
            xy, look = plot.px(examples.points[q]).tobytes(), marker(examples.classes[q])
            plot.over.append(Markers(xy, look["shape"], POINT_SIZE * plot.scale, "ink", 1.0, look["hollow"]))


def draw_table(stage: Stage, examples: Examples, neurons: Neurons, *, asking: bool, reorder: bool = False) -> None:
    """A row with p, t, n and a for each point. With `reorder`, typing over a point's number moves it in the order."""
    count, size = neurons.w.shape
    n, wrong = neurons.net_inputs(examples.points), examples.wrong(neurons)
    inputs = [f"$p{sub(j + 1)}$" for j in range(size)]
    signals = [f"${symbol}{neurons.subscript(i)}$" for symbol in "tna" for i in range(count)]
    edit: dict[int, Edit] = {0: examples.with_number} if reorder else {}
    edit |= {1 + j: partial(examples.with_element, j) for j in range(size)}
    edit |= {1 + size + i: partial(examples.with_target, i) for i in range(count)}

    def cells(q: int) -> list[Any]:
        results = ["?"] * (2 * count) if asking else [*n[q].tolist(), *examples.outputs(n[q]).tolist()]
        return [q + 1, *examples.points[q].tolist(), *examples.targets[q].tolist(), *results]

    stage.table(
        "points",
        _("A point is right if $a$ equals $t$"),
        ["$q$", *inputs, *signals],
        len(n),
        cells,
        current=stage.lit("point"),
        edit=edit,
        colors=lambda q: "bad" if wrong[q] and not asking else "ink",
        shares=[1.7, *[3] * size, *[2.1] * count, *[3] * count, *[2.1] * count],
        digits=3,
    )
