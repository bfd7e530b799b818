"""A function of one variable with its Taylor polynomials, their errors, and how far each of them stays good."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Plot, Stage, _, extent, num, pairs, series, span, sub
from nndgui.engine.algebra.formula import Formula
from nndgui.engine.algebra.stationary import StationaryPoints
from nndgui.engine.algebra.taylor import Expansion, partial_sums
from nndgui.picture.axes import ticks
from nndgui.picture.sketch import Dash, Side

from ..families.function import KINDS, kind_of
from ..families.window import Window

GOOD = 0.1
"""An error below this counts as a good approximation."""
REACH = 6
"""The plots show x from −REACH to REACH, unless the stationary points call for another range."""
SAMPLES = 361
STATIONARY = "accent"
DASHES: tuple[Dash, ...] = ("dot", "dashdot", "dash", "dot", "", "dashdot", "dash")
WIDTHS = (2.8, 2.8, 2.8, 4.0, 2.8, 4.0, 4.0)
"""No two orders have both the same dash and the same width."""
COLORS = tuple(map(series, (2, 4, 1, 3, 0, 6, 7)))


def fitted_window(function: Formula, found: StationaryPoints) -> Window:
    """A view of the function's hills and valleys, if it has a few."""
    x = [float(point.x[0]) for point in found.points]
    heights = [point.f for point in found.points]
    if found.has_more or len(x) < 2:
        middle = round(x[0]) if len(x) == 1 and abs(x[0]) >= REACH else 0
        return Window(middle - REACH, middle + REACH, *fitted_range(function, middle))
    headroom = max(heights) + np.ptp(heights) / 3
    return Window(*span(x, pad=0.5), *span(heights, headroom, pad=0.25))


def fitted_range(function: Formula, middle: float) -> tuple[float, float]:
    """A range for F that leaves out the peaks beside poles."""
    values = function.at(middle + np.linspace(-REACH, REACH, 240))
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


class SeriesView(NamedTuple):
    """The series about `x0`, cut off at the ascending `orders`, and compared with the function at `probe`."""

    function: Formula
    coefficients: Array
    x0: float
    orders: Sequence[int]
    probe: float
    window: Window

    def sums(self, x: Array | float) -> Array:
        return partial_sums(self.coefficients, x - self.x0)

    def draw_curves(self, stage: Stage, *, with_function: bool) -> Plot:
        title = _("Each approximation follows $F$ near $x^*$, and then leaves it")
        if not self.orders:
            title = _("The function $F$")
        plot = stage.plot("curves", title, *self.window.held(stage).axes("", "$F$"))
        x = plot.across(SAMPLES)
        if with_function:
            plot.line(graph(self.function, x, plot.top - plot.bottom), color="ink", width=6, alpha=0.7, pin=True)
            plot.key("$F$", color="ink", style="")
        sums = self.sums(x)
        for i, orders in enumerate(self.equal_orders()):
            n = orders[-1]
            plot.curve(x, sums[:, n], color=COLORS[n], width=WIDTHS[n], dash=DASHES[n], pin=n == self.orders[-1])
            name = " = ".join(f"F{sub(order)}" for order in orders)
            label_curve(plot, pairs(x, sums[:, n]), f"${name}$", COLORS[n], at_right=i % 2 == 1)
        plot.probe("comparison", self.probe, lambda value: {"x": value}, label="$x$")
        plot.dots((self.probe, float(self.function.at(self.probe))), color="ink", size=12, hollow=True)
        compared = self.sums(self.probe)[list(self.orders)]
        plot.dots(pairs(self.probe, compared), color=[COLORS[n] for n in self.orders], size=9)
        return plot

    def equal_orders(self) -> list[list[int]]:
        """The orders in groups that have the same polynomial, because the coefficients between them are zero."""
        by_degree: dict[int, list[int]] = {}
        for n in self.orders:
            is_zero = np.abs(self.coefficients[: n + 1]) < 1e-9
            by_degree.setdefault(int(np.flatnonzero(~is_zero).max(initial=0)), []).append(n)
        return list(by_degree.values())

    def across(self, stage: Stage) -> Array:
        """The x that the curves' plot shows."""
        window = self.window.held(stage).as_zoomed(stage, "curves")
        return np.linspace(window.left, window.right, SAMPLES)

    def draw_slope(self, stage: Stage, points: Sequence[Expansion]) -> None:
        x = self.across(stage)
        slopes = self.function.first_order(x)[1]
        sizes = np.abs(slopes[np.isfinite(slopes)])
        up = ("$F′$", *extent(2 * np.median(sizes) if sizes.size else 1, least=1e-9))
        plot = stage.plot("slope", _("The derivative is zero at each stationary point"), fixed_axis(x), up)
        plot.curve(x, np.where(np.abs(slopes) < 10 * plot.top, slopes, np.nan), color="ink", width=2.8)
        if points:
            plot.dots([(point.x[0], 0) for point in points], color=STATIONARY, size=13, shape="diamond")

    def errors(self, stage: Stage) -> tuple[Array, Array]:
        """The x that the curves' plot shows, and a column of errors for each order."""
        x = self.across(stage)
        return x, np.abs(self.sums(x) - self.function.at(x)[:, None])

    def draw_errors(self, stage: Stage) -> None:
        x, errors = self.errors(stage)
        up = Axis(_("error"), 5e-7, 10, log=True, ticks={1e-6: "10⁻⁶", 1e-3: "10⁻³", GOOD: num(GOOD), 10: "10"})
        plot = stage.plot("error", _("The error grows with the distance from $x^*$"), fixed_axis(x), up)
        plot.hline(GOOD)
        for n in self.orders:
            error = np.clip(errors[:, n], 1e-6, 100)
            plot.curve(x, error, color=COLORS[n], width=0.75 * WIDTHS[n], dash=DASHES[n], name=f"$F{sub(n)}$")
        self.mark_points(plot)

    def draw_reach(self, stage: Stage) -> None:
        x, errors = self.errors(stage)
        rows: dict[float, str] = {-i: f"$F{sub(n)}$" for i, n in enumerate(self.orders)}
        up = Axis(" ", 0.3 - max(len(rows), 1), 0.7, ticks=rows or {0: ""})  # the blank label aligns it with the curves
        title = _("The range in which the error stays below {limit}").format(limit=num(GOOD))
        plot = stage.plot("reach", title, fixed_axis(x), up)
        for i, n in enumerate(self.orders):
            if x[0] <= self.x0 <= x[-1] and np.isfinite(self.coefficients[: n + 1]).all():
                bad = x[~(errors[:, n] < GOOD)]
                start = bad[bad <= self.x0].max(initial=x[0])
                end = bad[bad >= self.x0].min(initial=x[-1])
                plot.boxes((start, -i - 0.32), (end, -i + 0.32), color=COLORS[n], alpha=0.8)
        self.mark_points(plot)

    def mark_points(self, plot: Plot) -> None:
        plot.vline(self.x0, color="ink", width=1, dash="")
        plot.vline(self.probe, color="muted")
        plot.background(f"compare in {plot.name}", place=lambda point: {"x": point[0]})


def draw_stationary(plot: Plot, points: Sequence[Expansion], *, named: bool) -> None:
    for point in points:
        place, kind = (point.x[0], point.f), kind_of(point)
        plot.dots(place, color=STATIONARY, size=15, shape="diamond")
        if named:
            plot.label(place, KINDS[kind], color=STATIONARY, side="above" if kind == "maximum" else "below", gap=14)


def fixed_axis(x: Array) -> Axis:
    """An axis with ticks of its own, which therefore follows the curves' plot and has no zoom itself."""
    left, right = float(x[0]), float(x[-1])
    return Axis("$x$", left, right, ticks=dict(ticks(left, right, 8, False, False)))


def label_curve(plot: Plot, points: Array, text: str, color: str, *, at_right: bool) -> None:
    """Name a curve at the first or last of its points that are well inside the plot."""
    margin = len(points) // 30
    inner = points[margin:-margin]
    seen = inner[np.abs(inner[:, 1] - (plot.bottom + plot.top) / 2) < 0.42 * (plot.top - plot.bottom)]
    if len(seen):
        side: Side = "above right" if at_right else "above left"
        plot.label(seen[-1] if at_right else seen[0], text, color=color, size=1.35, side=side, gap=9)
