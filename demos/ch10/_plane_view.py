"""A linear classifier as plots and tables: its boundaries, its error, its patterns and its initial weights."""

from __future__ import annotations

from functools import partial

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    Moment,
    Stack,
    Stage,
    Trace,
    _,
    extent,
    history,
    network_diagram,
    num,
    series,
    sub,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.lms import Update
from nndgui.picture import shape_of

from ._adaline import NEURONS, Adaline, Finding
from ._error_surface import draw_error_surface

TEST_COLOR = "purple"
LEAST_ERROR, MOST_ERROR = 1e-5, 1e5
"""The ends of the error's axis."""


def draw_plane(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    points = demo.points
    lo, hi = extent(1.1 * points, least=3)
    title = _("LMS moves the boundary between the classes") if demo.max_steps else _("The patterns and their targets")
    shades_optimum = demo.finding(at) is not None and demo.shows(at, Finding.OPTIMUM)
    if shades_optimum:
        title = _("The optimal boundary is where the output is 0")
    plot = stage.plot("plane", title, ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
    best = demo.statistics.optimum
    for i, (w, b) in enumerate(zip(at.step.w[:, :2], demo.biases(at.step.w), strict=True)):
        if shades_optimum:
            plot.halfplane(best[i, :2], demo.biases(best)[i], color="muted", alpha=0.12, name="$a > 0$")
        elif w.any():
            plot.halfplane(w, b, color=series(i), alpha=0.1)
        plot.boundary(w, b, color=series(i), width=3, name="LMS", pin=True)
        if demo.shows(at, Finding.OPTIMUM):
            plot.boundary(best[i, :2], demo.biases(best)[i], color="ink", dash="dash", name=_("least error"))
    if (marked := demo.marked_pattern(at)) is not None:
        plot.dots(points[marked], color="accent", size=30, alpha=0.25)
    for kind, target in enumerate(np.unique(demo.wanted, axis=0)):
        members = points[(demo.wanted == target).all(axis=1)]
        name = f"$t = {num(target[0])}$" if len(target) == 1 else ""
        plot.dots(members, color="ink", size=14, shape=shape_of(kind), hollow=kind % 2 == 0, name=name)
    for q, point in enumerate(points):
        plot.label(point, f"$𝐩{sub(q + 1)}$", size=1.1, gap=11)

    def removed(q: int, _point: Array) -> Changes | None:
        return demo.without(q) if len(points) > 1 else None

    plot.handles("point", points, lambda q, p: {"points": replaced(points, q, p)}, color=None, snap=0.1, remove=removed)
    plot.prompt(points[0], _("Drag a pattern"))
    plot.background("place the test input", click=lambda p: {"p": p}, snap=0.1)
    if len(demo.p) == 2 and not (points == demo.p).all(axis=1).any():
        plot.handle(
            "test input", demo.p, lambda p: {"p": p}, color=TEST_COLOR, label=_("test"), shape="diamond", snap=0.1
        )


def draw_surface(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    weights = at.series("w")[:, 0]
    reach = extent(1.3 * demo.surface.centre, weights[0], least=2)[1]
    title = _("The mean square error is least at the optimal weights") if demo.analyze else ""
    contours, minimum = (not demo.analyze or demo.shows(at, one) for one in (Finding.CONTOURS, Finding.OPTIMUM))
    plot = draw_error_surface(
        stage, demo.surface, weights, at.k, reach, title=title, contours=contours, minimum=minimum
    )
    if demo.analyze and contours:
        for vector in demo.surface.eigen.vectors:
            plot.straight(demo.surface.centre, vector, color="green", width=1.6, dash="dash", name=_("eigenvectors"))


def draw_network(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    w = at.step.w
    if demo.biased:
        layer = Stack(w[:, : demo.size], demo.biases(w), "purelin")
        network_diagram(stage, "network", _("The network with its present weights"), [layer])
    else:  # only the outline has no bias; equal weights make all of its wires visible
        layer = Stack(np.ones_like(w), demo.biases(w), "purelin", equation="$a = purelin(𝐖𝐩)$")
        names = ([f"$p{sub(j + 1)}$" for j in range(demo.size)], ["$a$"] * len(w))
        network_diagram(stage, "network", _("The network has no bias"), [layer], compact=True, names=names)


def draw_errors(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    def at_every_step() -> Array:
        errors = at.series("w") @ demo.inputs(demo.patterns).T - demo.wanted.T
        return np.maximum((errors**2).sum(axis=(1, 2)), LEAST_ERROR)

    trace = Trace(stage.keep((at.run, at.count), at_every_step))
    title = _("The sum squared error of all patterns")
    history(stage, at, "sse", title, [trace], log=True, limits=(LEAST_ERROR, MOST_ERROR))


def draw_table(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    """A row for each pattern, and a last one for the test input, which has the target of the nearest pattern.

    Clicking an output tests that pattern. The rows that a signal gives cannot be edited, and have no test input.
    """
    total, neurons = demo.wanted.shape
    size = demo.size
    has_test = not demo.predicts and (len(demo.p) or not demo.analyze)
    indices = [sub(i + 1) if neurons > 1 else "" for i in range(neurons)]
    inputs = np.vstack([demo.patterns, demo.test])
    targets = np.vstack([demo.wanted, demo.wanted[demo.nearest]])
    rows = np.hstack([inputs, targets, demo.outputs(at.step.w, inputs)])

    def typed(j: int, q: int, value: float) -> Changes:
        if j >= size:
            return demo.retargeted(j - size, q if q < total else demo.nearest, value)
        if q < total:
            return {"points": replaced(demo.points, (q, j), value)}
        return {"p": replaced(demo.test, j, value)}

    def cells(q: int) -> list[str | float]:
        label = str(q + 1) if q < total else _("test")
        if at.asking and q == demo.marked_pattern(at):  # its output is the next question
            return [label, *rows[q, :-neurons], *["?"] * neurons]
        return [label, *rows[q]]

    stage.table(
        "table",
        _("Each output $a$ should reach its target $t$"),
        ["", *(f"$p{sub(j + 1)}$" for j in range(size)), *(f"${symbol}{i}$" for symbol in "ta" for i in indices)],
        total + 1 if has_test else total,
        cells,
        current=demo.marked_pattern(at),
        click=lambda q: {"p": demo.points[q]} if q < total and not demo.predicts else None,
        edit={} if demo.predicts else {j + 1: partial(typed, j) for j in range(size + neurons)},
        colors=lambda q: "ink" if q < total else TEST_COLOR,
        shares=[1] * (1 + size + neurons) + [1.7] * neurons,
        digits=3,
    )


def draw_start(demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
    """The initial weights to type in, and buttons that change the number of neurons."""
    start = demo.start
    neurons = len(start)
    names = [f"$w{sub(j + 1)}$" for j in range(demo.size)]
    if demo.biased:
        names.append("$b$")

    def typed(i: int, j: int, value: float) -> Changes:
        return demo.started(replaced(start, (i, j), value))

    page = stage.table(
        "start",
        _("Initial weights"),
        ["", *(_("neuron {i}").format(i=i + 1) for i in range(neurons))],
        len(names),
        lambda j: [names[j], *start[:, j]],
        edit={i + 1: partial(typed, i) for i in range(neurons)},
        shares=[1] + [2] * neurons,
    )
    corner = (page.area.right, page.area.y)
    if neurons < NEURONS and not demo.predicts:
        page.button("add a neuron", page.offset(corner, -62, 14), _("+ neuron"), demo.with_neurons(neurons + 1))
    if neurons > 1:
        page.button("remove a neuron", page.offset(corner, -12, 14), "−", demo.with_neurons(neurons - 1))
