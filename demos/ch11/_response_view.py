"""What a layered network does with all inputs: its responses for one input, and its decision regions for two."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from nndgui.demo import Array, Axis, Plot, Stage, _, series, span, sub, sup, unit
from nndgui.engine.arrays import perpendicular
from nndgui.engine.network import Layer, Network, pack
from nndgui.engine.transfer import ON_BOUNDARY

from ._calculation import Phase, Sheet, Task

Forward = Callable[[Array], list[Layer]]
"""The layers for rows of inputs."""
REGION_CELLS = 160
NO_REGION = -1


def _present_weights(network: Network, sheet: Sheet) -> Array:
    """The vector x with the layers that have been updated so far."""
    before, after = network.unpack(sheet.iteration.x), network.unpack(sheet.iteration.x_after)
    layers = [after[m] if Phase(Task.UPDATE, m) in sheet.done else before[m] for m in range(len(before))]
    return pack(*(part for layer in layers for part in layer))


def draw_update(
    stage: Stage,
    network: Network,
    sheet: Sheet,
    limits: Array,
    target: Callable[[Array], Array] | None,
    *,
    asking: bool,
) -> Plot:
    """The response before and after the update, with the example's error and the `target` function."""
    it = sheet.iteration
    low, high = span(it.p, least=tuple(limits))
    inputs = np.linspace(low, high, 201)
    up = ("", *span(it.t, it.layers[-1].a, least=(-0.5, 2.5)))
    plot = stage.plot("response", _("The output should reach the target"), ("$p$", low, high), up)
    if target:
        plot.curve(inputs, target(inputs), color="ink", width=1.5)
    updated = any(phase.task == Task.UPDATE for phase in sheet.done)
    if not asking or Phase(Task.FORWARD, len(it.layers) - 1) in sheet.done:
        before = network.output(it.x, inputs[:, None])[:, 0]
        output = (it.p[0], it.layers[-1].a[0, 0])
        plot.curve(inputs, before, color="accent", width=2.6, pin=not updated)
        plot.line([(it.p[0], it.t[0]), output], color="second", width=3)
        plot.label(output, _("output"), color="accent", side="below right", gap=3)
    if updated:
        after = network.output(_present_weights(network, sheet), inputs[:, None])[:, 0]
        plot.curve(inputs, after, color="green", width=2.6, pin=True)
        plot.label((low, after[0]), _("after the update"), color="green", gap=3)
    return plot


def draw_signals(stage: Stage, forward: Forward, across: Axis, p: Array, known: int) -> None:
    """A plot for each layer, with every neuron's net input and output. Only the first `known` layers have curves."""
    inputs = np.linspace(*across.limits, 241)
    layers = forward(inputs[:, None])
    at_p = forward(p[None])
    names = [f"layer{m + 1}" for m in range(len(layers))]
    stage.layout(" ".join(names))
    for m, layer in enumerate(layers):
        title = _("Layer {m}: the dashed $n$ becomes the solid $a$").format(m=m + 1)
        low, high = span(1.05 * layer.a, least=(-1.2, 1.2))
        margin = (high - low) / 2  # the net inputs may be far larger than the outputs
        shown = np.clip(layer.n, low - margin, high + margin)
        plot = stage.plot(names[m], title, across, ("", *span(shown, least=(low, high))))
        plot.vline(p[0], color="muted", label="$p$")
        if m >= known:
            continue
        for i, (n, a) in enumerate(zip(layer.n.T, layer.a.T, strict=True)):
            color = "accent" if layer.a.shape[1] == 1 else series(i + 2)
            index = sup(m + 1) + sub(i + 1)
            plot.curve(inputs, n, color=color, width=2, dash="dash", name=f"$n{index}$")
            plot.curve(inputs, a, color=color, width=3.5, name=f"$a{index}$", pin=True)
            plot.dots((p[0], at_p[m].a[0, i]), color=color, size=11)


def _first_on(forward: Forward, m: int, points: Array) -> Array:
    """At each point, the first neuron of layer m whose net input is at least 0."""
    strips = np.array_split(points.reshape(-1, 2), 20)  # small arrays stay in the processor's cache
    on = np.vstack([forward(strip)[m].n >= -ON_BOUNDARY for strip in strips])
    return np.where(on.any(axis=1), on.argmax(axis=1), NO_REGION).reshape(points.shape[:-1])


def shade_regions(plot: Plot, forward: Forward, m: int, neurons: int, key: Hashable) -> None:
    """Shade where the neurons of layer m have a net input of at least 0. The work is kept while `key` is the same."""
    colors = ["accent"] if neurons == 1 else [series(i + 2) for i in range(neurons)]
    plot.field(partial(_first_on, forward, m), colors=colors, alpha=0.3, cells=REGION_CELLS, key=(key, m))
    for i, color in enumerate(colors):
        plot.key(f"$n{sup(m + 1)}{sub(i + 1) if neurons > 1 else ''} ≥ 0$", color, alpha=0.3)


def draw_boundaries(plot: Plot, first: Layer) -> None:
    """The line of each neuron of the first layer, with its number on the side where its net input is positive."""
    middle = np.array([plot.left + plot.right, plot.bottom + plot.top]) / 2
    height = plot.top - plot.bottom
    for i, (w, b) in enumerate(zip(first.w, first.b, strict=True)):
        if w @ w > 0:
            plot.boundary(w, b, color="muted", width=1.4, dash="dash")
            foot = middle - (w @ middle + b) * w / (w @ w) + 0.36 * height * perpendicular(unit(w))
            tip = foot + 0.04 * height * unit(w)
            plot.line([foot, tip], color="muted", width=2)
            plot.label(tip, str(i + 1), color="ink", side="center")


def draw_targets(plot: Plot, points: Array, inside: Array, wrong: Array) -> None:
    """Examples whose target is positive are filled, and the `wrong` ones have a ring."""
    size = 11 if len(points) <= 50 else 7
    plot.dots(points[inside], color="ink", size=size, name="$t > 0$")
    plot.dots(points[~inside], color="muted", size=size, hollow=True, name="$t ≤ 0$")
    if wrong.any():
        plot.dots(points[wrong], color="bad", size=2 * size, shape="ring", name=_("wrong output"))
