"""Steepest descent: the learning rate.

No single learning rate suits the whole surface: one that crosses the plateau quickly is unstable in the valley.

Do: Sweep the learning rate and watch the whole path change. Drag the start. Switch batching off.
Book: p. 12-8
Topics: SDBP, backpropagation, learning rate, stability, oscillation, batching, incremental training, gradient descent
Order: 2
"""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.error_surface import ErrorSurface
from nndgui.engine.optimizers import Point, incremental, steepest_descent
from nndgui.model.demo import STEP, VIEW, Adjust, Challenge
from nndgui.model.notation import col, count, frac, num, sub
from nndgui.model.parameters import Number, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.sketch import pairs

from ._descent import Descent
from ._surface import EitherSurface
from ._surface_view import draw_network_views, lay_out, start_handle

MOST_LIMITS = 320
"""Along a longer run, the stability limit is found at so many steps, evenly spaced."""
MOST_MARKERS = 2000
"""Of each kind. Later steps are drawn as lines alone."""


class SteepestDescentLearningRate(Descent[Point], EitherSurface[Point]):
    learning_rate = Number(7, "learning rate α", 0, 15)
    batch = Switch(True, "batch: all examples in each update")
    show_examples = Switch(False, "each example's direction", help="Thin arrows at x, and their mean in bold.")

    first = ("learning_rate", "batch", "show_examples", "x0", "max_steps")
    presets = {
        "Figure 12.8: too large": {"max_steps": 152},
        "Safe but slow": {"learning_rate": 1.75, "max_steps": 1000},
        "P12.1: a single neuron": {"w1": [[0.4]], "b1": [0.15], "w2": [1], "b2": 0, "transfer2": "purelin"}
        | {"pair": ["w1_1", "b1_1"], "x0": [0.4, 0.15], "points": [[-3], [2]], "targets": [0.5, 1]}
        | {"learning_rate": 1, "show_examples": True, STEP: 0, VIEW: {"contours": (-1, 2, -0.5, 2.5)}},
    }
    challenges = (
        Challenge(
            "Find a learning rate that ends with F below 0.001. Allow more steps if you need them.",
            lambda d, r: d.on_network and r["f"] < 0.001,
            {"learning_rate": 1.75, "max_steps": 1000},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Point]:
        if self.batch or not isinstance(objective, ErrorSurface):
            return steepest_descent(objective, x0, self.learning_rate)
        return incremental(objective, x0, self.learning_rate, cycle([q] for q in range(len(objective.p))))

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | dict.fromkeys(("batch", "show_examples"), Adjust(enabled=self.on_network))

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        rows = (lambda: self.errors.example_gradients(at.step.x)) if self.on_network else None
        return super().results(at) | {"example_gradients": rows}

    def limits(self, x: Array, g: Array) -> Array:
        """2/λmax at each row of x, and NaN where the surface does not curve upward."""
        if not self.on_network:
            return np.full(len(x), self.quadratic.eigen.max_stable_rate or np.nan)
        curvature = self.errors.largest_curvature(x, g)
        return np.where(curvature > 0, 2 / curvature, np.nan)

    def remark(self, at: Moment[Point]) -> str:
        if not self.learning_rate:
            return "With α = 0 it stays put."
        rises = int((np.diff(at.series("f")[: at.k + 1]) > 0).sum())
        return f"$F$ rose in {count(rises, 'step')}." if rises else ""

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        lay_out(stage, self, "error", "limit", "limit")
        tracks, f = self.tracks(at), at.series("f")
        plot = self.surface_plot(stage, at, tracks)
        x, travelled = self.route(plot, at)
        up = np.diff(f[: len(travelled)]) > 0
        plot.offer(x, "second")
        if at.k < at.count - 1:
            plot.line(x, "second", 1.0, alpha=0.3)
        rose, fell = np.flatnonzero(up), np.flatnonzero(~up)
        plot.segments(x[rose], x[rose + 1], "bad", 1.0 if len(rose) > 20 else 2.0, name="$F$ rose")
        plot.segments(x[fell], x[fell + 1], "accent", 1.0, name="$F$ fell")
        marked = rose[:MOST_MARKERS] + 1
        plot.dots(x[fell[:MOST_MARKERS] + 1], "accent", 4.5)
        plot.dots(x[marked], "bad", 5.5, shape="triangle")
        plot.dots(at.glide("x"), "second", 11)
        if self.show_examples and self.on_network:
            self.draw_examples(plot, at.glide("x"))
        start_handle(plot, self)
        draw_network_views(stage, self, at.glide("x"))
        self.draw_error(stage, at, tracks).dots(pairs(marked + 1, f[marked]), "bad", 5, shape="triangle")
        self.draw_limit(stage, at)

    def draw_examples(self, plot: Plot, x: Array) -> None:
        """Figure P12.2, to one scale on which the longest arrow spans a third of the plot."""
        ways = -self.errors.example_gradients(x)
        ways *= (plot.top - plot.bottom) / 3 / (np.hypot(*ways.T).max() or 1.0)
        plot.arrows(x, x + ways, "purple", 1.3)
        plot.arrow(x, x + ways.mean(axis=0), "ink", 3.2, label="mean")

    def draw_limit(self, stage: Stage, at: Moment[Point]) -> None:
        def sampled() -> Array:
            k = np.arange(0, at.count, at.count // MOST_LIMITS + 1)
            return pairs(k, self.limits(at.series("x")[k], at.series("g")[k]))

        limits, alpha = stage.keep(("limits", at.run, at.count), sampled), self.learning_rate
        lo, hi = span(limits[:, 1], 0.7 * alpha, 1.4 * alpha, log=True)
        y = Axis("", lo, min(hi, max(lo * 1e4, 10 * alpha)), True)
        x = Axis("iteration", 0, max(at.count - 1, 1) if at.outcome != "running" else self.max_steps, whole=True)
        plot = stage.plot("limit", "Stable while $α < 2/λ_{max}$", x, y)
        plot.background("step in limit", place=lambda point: {STEP: max(round(point[0]), 0)})
        plot.boxes((plot.left, plot.bottom), (plot.right, max(alpha, plot.bottom)), "bad", 0.1)
        plot.line(limits, "good", 1.0 if at.count > 40 else 2.0, alpha=0.6)
        plot.dots(limits, "good", 4, name="$2/λ_{max}$")
        plot.dots(limits[limits[:, 1] < alpha], "bad", 5)
        plot.vline(at.k, dash="")
        plot.level("learning rate", alpha, lambda rate: {"learning_rate": rate}, "second")
        plot.label(plot.offset((plot.left, alpha), 22, 0), f"$α = {num(alpha)}$", "second", side="below right")

    def working(self, at: Moment[Point]) -> list[str]:
        (x, _, g), k, alpha = at.step, sub(at.k), self.learning_rate
        limit, used = self.limits(x[None], g[None])[0], f"𝐠{k}"
        if self.on_network and not self.batch:
            q = at.k % len(self.errors.p)
            g, used = self.errors.example_gradient(x, q), f"∇e²{sub(q + 1)}"
        stable = f"Stable here for $α < {frac(2, 'λ_{max}')} = {num(limit)}$"
        return [
            stable if limit > 0 else "No upward curvature here, so no limit on α",
            *super().working(at),
            f"$𝐱{k} − {num(alpha)}{used} = {col(x - alpha * g)}$",
        ]
