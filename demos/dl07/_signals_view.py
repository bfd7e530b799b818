"""The signals of a dynamic network, stacked on one time axis."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Changes, Stage, _, edit_values, extent, num, series, span
from nndgui.engine.arrays import replaced
from nndgui.engine.dynamics.layered_delays import Simulation
from nndgui.picture.diagrams.modular import bold, signal_color
from nndgui.picture.diagrams.sequences import FAINT, Clock, Strip
from nndgui.picture.sketch import Side

from ._modular import Modular

CROWDED = 400
"""With more values than this in one strip, their marks would run together."""
HEADROOM = 0.3
"""Added above a single output for its numbers, as a share of its axis."""
HALVES = {1.5: "$𝐧$", 0.5: "$𝐚$"}


def draw_signals(
    stage: Stage,
    demo: Modular[Any],
    run: Simulation,
    clock: Clock,
    last: int,
    names: list[str],
    twin: int | None,
    *,
    with_net_inputs: bool,
) -> None:
    """Inputs that can be redrawn, and each layer's output up to time `last`. The `twin` time had the present input.

    Only the cursor, the rings and a veil over later times move with the step, so the rest is not painted again.
    """
    ready = np.where((clock.times >= clock.skipped) & (clock.times <= last), 1.0, np.nan)[:, None]
    for k, name in enumerate(names):
        is_layer = name in run.n
        values = run.signals[name] * ready if is_layer else run.signals[name]
        n = run.n[name] * ready if is_layer else None
        colored = is_layer and values.shape[1] > 2 and values.size > CROWDED
        label = f"${bold(name)}$"
        if colored:
            y = Axis(label, 0, 2, ticks=HALVES)
        else:
            y = Axis(label, *span(values, n if is_layer and with_net_inputs else 0, least=(0, 0.5), pad=0.3))
        if name == run.network.order[-1] and values.shape[1] == 1:
            y = y._replace(hi=y.hi + HEADROOM * (y.hi - y.lo))
        title = _("The ringed values are in the blocks D now")
        if twin is not None:
            title = _("The same input gives two different outputs")
        plot = Strip(stage, name, "" if k else title, clock, y, above=k > 0, below=k < len(names) - 1, cursor=False)
        if with_net_inputs and not k:
            plot.key(_("net input $𝐧$"), "faint", style="")
        if colored and n is not None:
            _colors(plot, values, n)
        else:
            _marks(plot, demo, values, n if with_net_inputs else None)
        if twin is not None and not with_net_inputs:
            plot.shade(0, clock.now if is_layer else clock.length, "paper", 0.45)
        if is_layer:
            plot.shade(clock.now + 1, clock.length, "paper", 1 - FAINT)
        if clock.done:
            plot.shade(clock.now, clock.now, "accent", 0.11)
        if twin is None and clock.now >= clock.skipped and not colored:
            _rings(plot, run, clock.now)
        if twin is not None:
            _compare(plot, run, twin)
        plot.cursor = True


def _shift(element: int, size: int) -> float:
    """The elements of a vector stand side by side around their time."""
    return 0.5 * (element + 0.5) / size - 0.25


def _rings(plot: Strip, run: Simulation, now: int) -> None:
    delays = {link.delay for link in run.network.links if link.source == plot.name and 0 < link.delay <= now}
    for delay in sorted(delays):
        stored = run.signals[plot.name][now - delay]
        points = [(now - delay + _shift(i, len(stored)), value) for i, value in enumerate(stored)]
        plot.dots(points, color=signal_color(plot.name), size=21, shape="ring")


def _compare(plot: Strip, run: Simulation, twin: int) -> None:
    """Point out the two times with the same input, and write the network's input and output at each."""
    plot.shade(twin, twin, "accent", 0.11)
    values, color = run.signals[plot.name], signal_color(plot.name)
    is_output = plot.name == run.network.order[-1]
    if values.shape[1] > 1 or (plot.name in run.n and not is_output):
        return
    template = _("output {value}") if is_output else _("input {value}")
    sides: tuple[Side, Side] = ("below left", "below right") if is_output else ("above left", "above right")
    for t, side in zip((twin, plot.clock.now), sides, strict=True):
        value = values[t, 0]
        plot.segments([(t, 0)], [(t, value)], color=color, width=5)
        plot.dots((t, value), color=color, size=18)
        text = template.format(value=num(value, 3))
        spot = t, plot.top if is_output else max(value, 0)
        plot.label(spot, text, color=color, size=1.0 if plot.stage.presenting else 1.5, side=side, gap=3, bold=True)


def _colors(plot: Strip, a: Array, n: Array) -> None:
    """A row of colors for each neuron."""
    left, right = plot.clock.ends
    for values, bottom in ((a, 0), (n, 1.04)):
        reach = extent(values)[1]
        plot.image(values.T, (left, bottom), (right, bottom + 0.96), limits=(-reach, reach))
        plot.label((plot.left, bottom + 0.48), f"±{num(reach)}", color="ink", size=0.85, side="right", gap=3)


def _marks(plot: Strip, demo: Modular[Any], values: Array, n: Array | None) -> None:
    """Stems for the signal, and a thin line for a layer's n."""
    name, size = plot.name, values.shape[1]
    is_layer = name in demo.network.layers
    for i, column in enumerate(values.T):
        color = series(i) if size > 1 else signal_color(name)
        times = plot.clock.times + _shift(i, size)
        if not is_layer:
            change = partial(_redrawn, demo, int(name[1:]) - 1, i)
            edit_values(plot, f"{name} element {i + 1}", times, column, change, snap=0.05, sweep=size == 1)
        if n is not None:
            plot.curve(times, np.clip(n[:, i], -1e15, 1e15), color=color, width=1, alpha=0.5)
        if is_layer and values.size > CROWDED:
            plot.curve(times, column, color=color, width=1, pin=True)
        else:
            plot.sequence(column, color=color, shift=_shift(i, size), given=True, stems=values.size < 200, pin=is_layer)


def _redrawn(demo: Modular[Any], k: int, element: int, values: Array) -> Changes:
    blueprint = demo.blueprint
    return demo.with_inputs(
        blueprint.with_input(k, replaced(blueprint.inputs[k], (slice(None), element), values)).inputs
    )
