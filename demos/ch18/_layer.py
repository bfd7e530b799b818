"""Pictures of a layer of neurons: a colour, a curve and a bar for each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import num, sub
from nndgui.picture import Axis, Plot, Stage, series
from nndgui.picture.axes import nice
from nndgui.picture.sketch import Dash

from ._flow import Now, draw_cursor, draw_curves, states

COMPETITION = "$ε\\dot{n}_i = −n_i + (b⁺~−~n_i)(f(n_i)~+~u_i) −~(n_i~+~b⁻)Σ_{k≠i}f(n_k)$".replace("~", "\u00a0")
MOST_NAMED = 4
"""Beyond so many neurons the legend leaves them out; their bars show the colours."""


def colors_of(neurons: int) -> list[str]:
    return [series(i) for i in range(neurons)]


def draw_responses(plot: Plot, at: Now, symbol: str = "n", *, total: bool = False) -> None:
    """Each neuron against t, with the cursor."""
    y = states(at)
    colors = colors_of(y.shape[1])
    names = [f"${symbol}{sub(i + 1)}$" for i in range(len(colors))] if len(colors) <= MOST_NAMED else []
    if total:
        draw_curves(plot, at, y.sum(axis=1, keepdims=True), ["ink"], ["total"], faint=True)
    # A curve that would hide an earlier one is dashed.
    traces = [trace.tobytes() for trace in y[::50].T] if names else []
    dashes: list[Dash] = ["dash" if trace in traces[:i] else "" for i, trace in enumerate(traces)]
    draw_curves(plot, at, y, colors, names, dashes, pin=len(colors) <= 6)
    draw_cursor(plot, at, y[at.k], colors)


def input_levels(u: Array, top: float) -> tuple[Array, str]:
    """The inputs as lines for the time plot, and their name. Those that would squash the responses are scaled down."""
    factor = nice(u.max() / top) if u.max() > 2 * top else 1.0
    return u / factor, "inputs $u$" + f" ÷ {num(factor)}" * (factor > 1)


def bar_plot(
    stage: Stage, name: str, title: str, values: Array, limits: tuple[float, float], color: str | Sequence[str] = ""
) -> Plot:
    """A bar for each neuron, at 1, 2, …"""
    size = len(values)
    ticks = {float(i): str(i) for i in range(1, size + 1, 1 if stage.room(name)[0] > 40 + 20 * size else 3)}
    plot = stage.plot(name, title, Axis("", 0.4, size + 0.6, ticks=ticks), ("", *limits))
    plot.bars(np.arange(size) + 1, values, color or colors_of(size))
    return plot
