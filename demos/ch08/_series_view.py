"""A function of one variable with its Taylor polynomials, their errors and how far each holds, on one x axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.formula import Formula
from nndgui.engine.taylor import partial_sums
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub
from nndgui.picture import Axis, Stage, series, span
from nndgui.picture.axes import ticks
from nndgui.picture.sketch import Dash, pairs

GOOD = 0.1
"""An error below this counts as a good approximation."""
DASHES: tuple[Dash, ...] = ("dot", "dashdot", "dash", "dot", "", "dashdot", "dash")
WIDTHS = (2.4, 2.4, 2.4, 3.6, 2.4, 3.6, 3.6)
"""No two orders have both the same dash and the same width."""


def order_color(n: int) -> str:
    return series((2, 4, 1, 3, 0, 6, 7)[n])


def fitted_range(function: Formula) -> tuple[float, float]:
    """A range for F over −6…6 that leaves out the peaks beside poles."""
    values = function.at(np.linspace(-6, 6, 240))
    values = values[np.isfinite(values)]
    if not values.size or np.abs(values).max() <= 1.001:
        return -2, 2
    low, high = np.percentile(values, (5, 95))
    return span(np.clip(values, 2 * low - high, 2 * high - low), pad=0.15)


def graph(function: Formula, x: Array, height: float) -> Array:
    """Points of the curve, broken across each pole: a jump whose middle does not lie between its ends."""
    y, middle = function.at(x), function.at((x[1:] + x[:-1]) / 2)
    poles = (np.abs(np.diff(y)) > height / 4) & ~((middle - y[1:]) * (middle - y[:-1]) <= 0)
    return np.insert(pairs(x, y), np.flatnonzero(poles) + 1, np.nan, axis=0)


class SeriesView:
    def __init__(
        self, stage: Stage, title: str, function: Formula, coefficients: Array, x0: float, orders: Sequence[int]
    ) -> None:
        self.stage, self.function, self.coefficients, self.x0, self.orders = stage, function, coefficients, x0, orders
        heights = stage.keep(function, lambda: fitted_range(function))
        self.plot = stage.plot("curves", title, ("", -6, 6), ("$F$", *heights))
        self.x = self.plot.across(361)
        self.sums = partial_sums(coefficients, self.x - x0)

    def draw_curves(self, with_function: bool) -> None:
        plot, low, high = self.plot, self.plot.bottom, self.plot.top
        if with_function:
            plot.line(graph(self.function, self.x, high - low), "ink", 5.5, alpha=0.7, pin=True)
        alike: dict[int, list[int]] = {}
        for n in self.orders:
            degree = max([0, *np.flatnonzero(~(np.abs(self.coefficients[: n + 1]) < 1e-9))])
            alike.setdefault(degree, []).append(n)
        for i, orders in enumerate(alike.values()):
            n = orders[-1]
            y = self.sums[:, n]
            plot.curve(self.x, y, order_color(n), WIDTHS[n], dash=DASHES[n], pin=n == self.orders[-1])
            seen = np.flatnonzero(np.abs(y - (low + high) / 2)[12:-12] < 0.42 * (high - low)) + 12
            for k in seen[-1:] if i % 2 else seen[:1]:
                text = " = ".join(f"F{sub(order)}" for order in orders)
                plot.label(
                    (self.x[k], y[k]),
                    f"${text}$",
                    order_color(n),
                    1.25,
                    "above right" if i % 2 else "above left",
                    gap=9,
                )

    def draw_errors(self, probe: float, f: float, sums: Array) -> None:
        left, right, x, orders = self.plot.left, self.plot.right, self.x, self.orders
        errors = np.abs(self.sums - self.function.at(x)[:, None])
        marks = {1e-6: "10⁻⁶", 1e-3: "10⁻³", GOOD: "0.1", 10: "10"}
        title = f"At $x = {num(probe, 3)}$, $F = {num(f)}$"
        plot = self.stage.plot(
            "error", title, Axis("", left, right, ticks={}), Axis("error", 5e-7, 10, True, ticks=marks)
        )
        plot.hline(GOOD)
        rows: dict[float, str] = {-i: f"$F{sub(n)}$" for i, n in enumerate(orders)}
        across = Axis("$x$", left, right, ticks=dict(ticks(left, right, 8, False, False)))
        bars = self.stage.plot(
            "reach",
            f"Where the error stays under {GOOD}",
            across,
            Axis(" ", 0.3 - max(len(orders), 1), 0.7, ticks=rows or {0: ""}),
        )
        for i, n in enumerate(orders):
            plot.curve(
                x,
                np.clip(errors[:, n], 1e-6, 100),
                order_color(n),
                0.75 * WIDTHS[n],
                dash=DASHES[n],
                name=f"$F{sub(n)} = {num(sums[n])}$",
            )
            off = x[~(errors[:, n] < GOOD)]
            if left <= self.x0 <= right and np.isfinite(self.coefficients[: n + 1]).all():
                ends = off[off <= self.x0].max(initial=left), off[off >= self.x0].min(initial=right)
                bars.boxes((ends[0], -i - 0.32), (ends[1], -i + 0.32), order_color(n), 0.8)
        for panel in (plot, bars):
            panel.vline(self.x0, "ink", 1, dash="")
            panel.vline(probe, "muted")
            panel.background(f"compare in {panel.name}", place=lambda p: {"x": p[0]})

    def draw_probe(self, x: float, f: float, sums: Array) -> None:
        self.plot.probe("comparison", x, lambda value: {"x": value}, label="$x$")
        self.plot.dots((x, f), "ink", 11, hollow=True)
        self.plot.dots(pairs(x, sums[list(self.orders)]), [order_color(n) for n in self.orders], 8)

    def draw_handle(self, placed: Callable[[Array, float], Changes]) -> None:
        plot = self.plot
        y = np.clip(np.nan_to_num(self.coefficients[0]), plot.bottom, plot.top)
        reach = (plot.right - plot.left) / 140  # less than an arrow key's step, so that the keys get away again
        plot.handle(
            "expansion point", (self.x0, y), lambda p: placed(p, reach), "ink", label="$x^*$", axis="x", size=17
        )
