"""The signals of a dynamic network, stacked on one time axis."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.dynamic import Simulation
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.picture import Axis, Stage, extent, series, span
from nndgui.picture.editing import edit_values
from nndgui.picture.modular import bold, signal_color
from nndgui.picture.sequences import FAINT, Clock, Strip

from ._modular import Modular

CROWDED = 400
"""With more values than this in one strip, their marks would run together."""
HALVES = {1.5: "$𝐧$", 0.5: "$𝐚$"}


def draw_signals(stage: Stage, demo: Modular[Any], run: Simulation, clock: Clock, last: int, names: list[str]) -> None:
    """Inputs that can be redrawn, and each layer's n and a up to time `last`.

    Only the cursor and a veil over later times move with the step, so the rest is not painted again.
    """
    ready = np.where((clock.times >= clock.skipped) & (clock.times <= last), 1.0, np.nan)[:, None]
    for k, name in enumerate(names):
        shown = [run.signals[name] * ready, run.n[name] * ready] if name in run.n else [run.signals[name]]
        colored = name in run.n and shown[0].shape[1] > 2 and shown[0].size > CROWDED
        label = f"${bold(name)}$"
        y = Axis(label, 0, 2, ticks=HALVES) if colored else Axis(label, *span(*shown, least=(-1.2, 1.2)))
        plot = Strip(stage, name, "", clock, y, above=k > 0, below=k < len(names) - 1, cursor=False)
        if not k:
            plot.key("net input $𝐧$", "faint", "")
            plot.key("signal", "muted", "circle")
        if colored:
            _colors(plot, *shown)
        else:
            _marks(plot, demo, *shown)
        if name in run.n:
            plot.shade(clock.now + 1, clock.length, "paper", 1 - FAINT)
        if clock.done:
            plot.shade(clock.now, clock.now, "accent", 0.11)
        plot.cursor = True


def _colors(plot: Strip, a: Array, n: Array) -> None:
    """A row of colors for each neuron."""
    left, right = plot.clock.ends
    for values, bottom in ((a, 0), (n, 1.04)):
        reach = extent(values)[1]
        plot.image(values.T, (left, bottom), (right, bottom + 0.96), limits=(-reach, reach))
        plot.label((plot.left, bottom + 0.48), f"±{num(reach)}", "ink", 0.85, "right", gap=3)


def _marks(plot: Strip, demo: Modular[Any], values: Array, n: Array | None = None) -> None:
    """Stems for the signal, and a thin line for a layer's n."""
    name, size, layer = plot.name, values.shape[1], n is not None
    for i, column in enumerate(values.T):
        color, shift = series(i) if size > 1 else signal_color(name), 0.5 * (i + 0.5) / size - 0.25
        times = plot.clock.times + shift
        if n is None:
            change = partial(_redrawn, demo, int(name[1:]) - 1, i)
            edit_values(plot, f"{name} element {i + 1}", times, column, change, snap=0.05, sweep=size == 1)
        else:
            plot.curve(times, np.clip(n[:, i], -1e15, 1e15), color, 1, alpha=0.5)
        if layer and values.size > CROWDED:
            plot.curve(times, column, color, 1, pin=True)
        else:
            plot.sequence(column, color, shift=shift, given=True, stems=values.size < 200, pin=layer)


def _redrawn(demo: Modular[Any], k: int, element: int, values: Array) -> Changes:
    tables = demo.tables
    return demo.with_inputs(tables.with_input(k, replaced(tables.inputs[k], (slice(None), element), values)).inputs)
