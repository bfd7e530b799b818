"""The signals of a dynamic network, stacked on one time axis."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.dynamic import Simulation
from nndgui.model.demo import Changes
from nndgui.picture import Axis, Stage, series, span
from nndgui.picture.editing import edit_values
from nndgui.picture.modular import bold, signal_color
from nndgui.picture.sequences import Clock, stack

from ._modular import Modular

CROWDED = 800
"""More values than this in one strip are joined by lines, as their marks would run together."""


def draw_signals(stage: Stage, demo: Modular[Any], run: Simulation, clock: Clock, last: int, names: list[str]) -> None:
    """Inputs that can be redrawn, and up to time `last` each layer's a as stems and its n as a thin line."""
    times = clock.times
    ready = np.where((times >= clock.skipped) & (times <= last), 1.0, np.nan)[:, None]
    shown = {
        name: (run.signals[name] * ready, run.n[name] * ready) if name in run.n else (run.signals[name],)
        for name in names
    }
    axes = {name: Axis(f"${bold(name)}$", *span(*values, least=(-1.2, 1.2))) for name, values in shown.items()}
    plots = stack(stage, clock, axes)
    plots[0].key("net input $𝐧$", "faint", "")
    plots[0].key("signal", "muted", "circle")
    for plot, (name, (values, *nets)) in zip(plots, shown.items(), strict=True):
        size = values.shape[1]
        for i, column in enumerate(values.T):
            color, shift = series(i) if size > 1 else signal_color(name), 0.5 * (i + 0.5) / size - 0.25
            for n in nets:
                plot.curve(times + shift, np.clip(n[:, i], -1e15, 1e15), color, 1, alpha=0.5)
            if nets and values.size > CROWDED:
                plot.curve(times[: clock.done], column[: clock.done], color, 1, pin=True)
            else:
                plot.sequence(column, color, shift=shift, given=not nets, stems=values.size < 200, pin=bool(nets))
            if not nets:
                change = partial(_redrawn, demo, int(name[1:]) - 1, i)
                edit_values(plot, f"{name} element {i + 1}", times + shift, column, change, snap=0.05, sweep=size == 1)


def _redrawn(demo: Modular[Any], k: int, element: int, values: Array) -> Changes:
    tables = demo.tables
    return demo.with_inputs(tables.with_input(k, replaced(tables.inputs[k], (slice(None), element), values)).inputs)
