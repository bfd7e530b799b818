"""A layer of shunting neurons: a colour, a curve, a bar and a solved equation for each."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Axis, Plot, Stage, _, answer, num, series, sub, terms
from nndgui.engine.dynamics.grossberg import Shunting
from nndgui.picture.axes import nice
from nndgui.picture.sketch import Dash

from .flow import Now, asked_once, draw_cursor, draw_curves, states

COMPETITION = r"$ε\dot{n}_i = −n_i + (b⁺ − n_i)(f(n_i) + u_i) − (n_i + b⁻)\sum_{k≠i}f(n_k)$"
MOST_PINNED = 6
MOST_NAMED = 4
"""Beyond so many neurons their curves have no names, and their bars show the colours."""


def colors_of(neurons: int) -> list[str]:
    return [series(i) for i in range(neurons)]


def settling(start: float, steady: float, speed: float) -> str:
    """The formula in t of a response that goes from `start` to `steady` exponentially."""
    decay = f"e^{{{terms([(-speed, 't')])}}}"
    if start == 0:
        return terms([(steady, f"(1 − {decay})")])
    return terms([(steady, ""), (start - steady, decay)])


def solved_equations(at: Now, layer: Shunting, start: float = 0.0) -> list[str]:
    """Each neuron's equation with its numbers put in, and then its solution. A large layer gets no lines."""
    steady_values, speeds = np.broadcast_arrays(np.atleast_1d(layer.steady), 1 / layer.time_constant)
    if len(speeds) > MOST_NAMED:
        return []
    equations, solutions = [], []
    for i, (steady, speed) in enumerate(zip(steady_values, speeds, strict=True)):
        index = sub(i + 1) if len(speeds) > 1 else ""
        rate = terms([(-speed, f"n{index}"), (speed * steady, "")])
        equations.append(rf"$\dot{{n}}{index} = {asked_once(at, rate)}$")
        solutions.append(f"$n{index}(t) = {answer(settling(start, steady, speed))}$")
    return equations + solutions


def draw_responses(plot: Plot, at: Now) -> None:
    """Each neuron against t, with the cursor."""
    y = states(at)
    colors = colors_of(y.shape[1])
    names: list[str] = []
    dashes: list[Dash] = []
    if len(colors) <= MOST_NAMED:
        names = [_("neuron {number}").format(number=i + 1) for i in range(len(colors))]
        # A curve that would hide an earlier one is dashed.
        samples = [sample.tobytes() for sample in y[::50].T]
        dashes = ["dash" if sample in samples[:i] else "" for i, sample in enumerate(samples)]
    draw_curves(plot, at, y, colors, names=names, dashes=dashes, pin=len(colors) <= MOST_PINNED)
    draw_cursor(plot, at, y[at.k], colors)


def input_levels(u: Array, top: float) -> tuple[Array, str]:
    """The inputs as lines for the time plot, and their name. Those that would squash the responses are scaled down."""
    if u.max() <= 2 * top:
        return u, _("inputs $u$")
    factor = nice(u.max() / top)
    return u / factor, _("inputs $u$ ÷ {factor}").format(factor=num(factor))


def bar_plot(
    stage: Stage, name: str, title: str, values: Array, limits: tuple[float, float], *, color: str = "", label: str = ""
) -> Plot:
    """A bar for each neuron, at 1, 2, …"""
    size = len(values)
    stride = 1 if stage.room(name)[0] > 40 + 20 * size else 3
    ticks = {float(i): str(i) for i in range(1, size + 1, stride)}
    plot = stage.plot(name, title, Axis(label or _("neuron"), 0.4, size + 0.6, ticks=ticks), ("", *limits))
    plot.bars(np.arange(size) + 1, values, color=color or colors_of(size))
    return plot
