"""Steepest descent: the learning rate.

A learning rate that is safe on the plateau is too large in the narrow valley, where the steps overshoot.

Do: Change the learning rate, and watch the path. Drag the start.
Book: p. 12-8
Topics: SDBP, backpropagation, learning rate, stability, oscillation, batching, incremental training, gradient descent
Order: 2
"""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    VIEW,
    Array,
    Axis,
    Challenge,
    Figure,
    Moment,
    Needs,
    Number,
    Plot,
    Stage,
    Switch,
    _,
    answer,
    col,
    frac,
    ngettext,
    num,
    pairs,
    span,
    sub,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.optimization.optimizers import Iterate, incremental, steepest_descent
from nndgui.engine.supervised.error_surface import ErrorSurface

from ..families.search import descent_lines
from ._descent import Descent
from ._surface import BY_HAND
from ._surface_view import MAIN, name_plateau, name_regions, start_handle

MOST_LIMITS = 320
"""Along a longer run, the stability limit is found at so many steps, evenly spaced."""
MOST_MARKERS = 2000
"""Later steps are drawn as lines alone."""
MOST_ARROWS = 4
"""So many of the latest steps that have raised the error are drawn as arrows."""
ROSE = "purple"
"""The color of a step that raises the error."""
SINGLE_NEURON: dict[str, Any] = {"w1": [[0.4]], "b1": [0.15], "w2": [1], "b2": 0, "transfer2": "purelin"}


class SteepestDescentLearningRate(Descent[Iterate]):
    learning_rate = Number(7, _("learning rate $α$"), 0, 15)
    batch = Switch(True, _("use all examples in each step"))
    show_examples = Switch(
        False,
        _("show each example's direction"),
        group="More",
        help=_("A thin arrow shows the direction for each example, and a thick arrow shows their mean."),
    )
    max_steps = Descent.max_steps.but(200)  # later, the chaotic path depends on the processor's rounding

    first = ("learning_rate", "batch", "x0")
    opens_at = 152
    close_up = True
    needs = (Needs("batch show_examples", "surface", "network"),)
    presets = {
        "Figure 12.8: too large": {"max_steps": 152, STEP: END},
        "Safe but slow": {"learning_rate": 1.75, "max_steps": 1000, STEP: END},
        "P12.1: a single neuron": SINGLE_NEURON
        | {"pair": ["w1_1", "b1_1"], "x0": [0.4, 0.15], "points": [[-3], [2]], "targets": [0.5, 1]}
        | {"learning_rate": 1, "show_examples": True, STEP: 0, VIEW: {"contours": (-1, 2, -0.5, 2.5)}},
    }
    challenges = (
        Challenge(
            _("Find a learning rate that brings the error below 0.001. You may allow more steps."),
            lambda d, r: d.ground.on_network and r["f"] < 0.001,
            {"learning_rate": 1.75, "max_steps": 1000},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Iterate]:
        if self.batch or not isinstance(objective, ErrorSurface):
            return steepest_descent(objective, x0, self.learning_rate)
        return incremental(objective, x0, self.learning_rate, cycle([q] for q in range(len(objective.p))))

    def results(self, at: Moment[Iterate]) -> dict[str, Any]:
        rows = (lambda: self.ground.errors.example_gradients(at.step.x)) if self.ground.on_network else None
        return super().results(at) | {"example_gradients": rows}

    def limits(self, x: Array, g: Array) -> Array:
        """2/λmax at each row of x, and NaN where the surface does not curve upward."""
        objective = self.ground.objective
        if isinstance(objective, Quadratic):
            return np.full(len(x), objective.eigen.max_stable_rate or np.nan)
        curvature = objective.largest_curvature(x, g)
        return np.where(curvature > 0, 2 / curvature, np.nan)

    def rises(self, at: Moment[Iterate]) -> Array:
        """The steps so far that have raised the error."""
        return np.flatnonzero(np.diff(at.series("f")[: at.k + 1]) > 0) + 1

    def remark(self, at: Moment[Iterate]) -> str:
        if not self.learning_rate:
            return _("With $α = 0$ the point does not move.")
        rises = len(self.rises(at))
        if not rises:
            return _("No step has raised the error.") if at.k else ""
        if self.batch or not self.ground.on_network:
            text = ngettext(
                "The rate is too large: {count} step has raised the error.",
                "The rate is too large: {count} steps have raised the error.",
                rises,
            )
        else:
            text = ngettext("{count} step has raised the error.", "{count} steps have raised the error.", rises)
        return text.format(count=rises)

    def draw(self, stage: Stage, at: Moment[Iterate]) -> None:
        stage.show(
            Figure("contours", _("Path"), self.draw_contours),
            Figure("error", _("Error"), self.draw_error),
            more=[Figure("limit", _("Stability limit"), self.draw_limit), *self.network_figures(at)],
            share=0.6,
        )

    def draw_contours(self, stage: Stage, at: Moment[Iterate]) -> None:
        plot = self.surface_plot(stage, at, _("A step that is too long jumps across the valley"))
        name_regions(plot, self.ground)
        x, travelled = self.route(plot, at)
        plot.offer(x, MAIN)
        plot.line(travelled, color=MAIN, width=2.6)
        plot.dots(travelled[:MOST_MARKERS], color=MAIN, size=5)
        plot.dots(travelled[-1], color=MAIN, size=12)
        rises = self.rises(at)
        for k in rises[rises < len(travelled)][-MOST_ARROWS:]:
            plot.arrow(travelled[k - 1], travelled[k], color=ROSE, width=3.6, name=_("the error rose"))
        self.name_rise(plot, at, travelled[-1])
        plot.pointer_to(travelled, color=MAIN)
        if self.show_examples and self.ground.on_network and not at.asking:
            self.draw_examples(plot, at.glide("x"))
        start_handle(plot, self.ground)

    def name_rise(self, plot: Plot, at: Moment[Iterate], place: Array) -> None:
        if at.step.f > at.previous.f and not at.asking:
            text = _("The error rises\nfrom {old} to {new}.")
            text = text.format(old=num(at.previous.f, digits=3), new=num(at.step.f, digits=3))
            plot.label(place, text, color=ROSE, size=1.15, side="above left", gap=12, bold=True)

    def draw_examples(self, plot: Plot, x: Array) -> None:
        """Figure P12.2, to one scale on which the longest arrow spans a third of the plot."""
        ways = -self.ground.errors.example_gradients(x)
        ways *= (plot.top - plot.bottom) / 3 / (np.hypot(*ways.T).max() or 1.0)
        plot.arrows(x, x + ways, color="green", width=1.6)
        plot.key(_("one example"), color="green", style="")
        plot.arrow(x, x + ways.mean(axis=0), color="ink", width=3.2, label=_("mean"))

    def draw_error(self, stage: Stage, at: Moment[Iterate]) -> None:
        how = self.error_plot(_("Where the rate is unstable, the error oscillates"))._replace(log_steps=False)
        plot = self.draw_errors(stage, at, how)
        rises = self.rises(at)[:MOST_MARKERS]
        f = at.series("f")
        plot.segments(pairs(rises - 1, f[rises - 1]), pairs(rises, f[rises]), color=ROSE, width=3.6)
        name_plateau(plot, at, self.ground)
        self.name_rise(plot, at, np.array([at.k, at.step.f]))

    def draw_limit(self, stage: Stage, at: Moment[Iterate]) -> None:
        def sampled() -> Array:
            k = np.arange(0, at.count, at.count // MOST_LIMITS + 1)
            return pairs(k, self.limits(at.series("x")[k], at.series("g")[k]))

        limits, alpha = stage.keep(("limits", at.run, at.count), sampled), self.learning_rate
        lo, hi = span(limits[:, 1], 0.7 * alpha, 1.4 * alpha, log=True)
        up = Axis("", lo, min(hi, max(lo * 1e4, 10 * alpha)), log=True)
        across = Axis(_("step"), 0, max(self.max_steps, 1), whole=True)
        plot = stage.plot("limit", _("A step is stable while $α$ is below the limit"), across, up)
        plot.background("step in limit", place=lambda point: {STEP: max(round(point[0]), 0)})
        plot.dots(limits, color="ink", size=4, name=_("limit {formula}").format(formula="$2/λ_{max}$"))
        plot.dots(limits[limits[:, 1] < alpha], color=ROSE, size=6)
        plot.vline(at.k, dash="")
        plot.level("learning rate", alpha, lambda rate: {"learning_rate": rate}, color=MAIN)
        plot.label(plot.offset((plot.left, alpha), 22, 0), f"$α = {num(alpha)}$", color=MAIN, side="below right")

    def example_lines(self, x: Array) -> list[str]:
        """Problem P12.1: the direction that each example asks for, and their mean."""
        errors = self.ground.errors
        ways = -errors.example_gradients(x)
        outputs = errors.outputs(x[0], x[1], errors.p)
        lines = [f"$e = t − a$,  $−∇e² = 2e{frac('∂a', '∂𝐱')}$"]
        for q, (p, t, a, way) in enumerate(zip(errors.p, errors.t, outputs, ways, strict=True)):
            lines += [
                f"$p{sub(q + 1)} = {num(p)}$:  $a = {answer(num(a))}$,  $e = {answer(num(t - a))}$",
                f"$−∇e²{sub(q + 1)} = {answer(col(way))}$",
            ]
        mean = _("Their mean is ${mean}$, and their sum is $−𝐠$.")
        return [*lines, mean.format(mean=answer(col(ways.mean(axis=0))))]

    def working(self, at: Moment[Iterate]) -> list[str]:
        x, g = at.previous.x, at.previous.g
        by_hand = self.show_examples and self.ground.on_network and len(self.ground.errors.p) <= BY_HAND
        limit = self.limits(x[None], g[None])[0]
        symbol = ""
        if at.k and self.ground.on_network and not self.batch:
            q = (at.k - 1) % len(self.ground.errors.p)
            g, symbol = self.ground.errors.example_gradient(x, q), f"∇e²{sub(q + 1)}"
        lines = descent_lines(at.k, x, g, self.learning_rate, at.step.x, gradient=symbol)
        if by_hand:
            # While the directions are asked for, the update would give their sum away.
            return [*self.example_lines(x), *(lines[:1] if at.asking else lines)]
        if not limit > 0:
            return [*lines, _("The surface does not curve upward here, so $α$ has no limit.")]
        condition = f"$α < {frac(2, 'λ_{max}')} = {num(limit)}$"
        return [*lines, _("The curvature here allows {condition}.").format(condition=condition)]
