"""The steps that every μ would take from one start, on the whole surface and in a close-up."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Changes,
    Component,
    Number,
    Plot,
    Stage,
    Switch,
    _,
    derived,
    norm,
    num,
    pairs,
    span,
    unit,
)
from nndgui.engine.optimization.optimizers import marquardt_step
from nndgui.engine.supervised.error_surface import ErrorSurface, marquardt_curve

from ..families.window import Window
from ._surface import NetworkSurface
from ._surface_view import MAIN

LEAST_MU, MOST_MU = 1e-6, 1e3
"""The range of the slider."""
MUS = np.logspace(-9, 3, 241)
ON_SLIDER = MUS > 0.99 * LEAST_MU
FACTOR = 10
"""The steps for μ divided and multiplied by this are drawn too."""
FRAMED_SHARE = 0.025
"""The plot holds the step whose μ is this share of the largest eigenvalue of JᵀJ."""
REACHES = (0.5, 10.0)
"""The least and the most that the plot shows of that step."""
STEP_COLOR, GAUSS_NEWTON, DESCENT = "accent", "purple", "ink"


def with_crossings(points: Array, level: float) -> Array:
    """The points of a curve, and one more wherever it passes through this level."""
    x, excess = points[:, 0], points[:, 1] - level
    before = np.flatnonzero(excess[:-1] * excess[1:] < 0)
    share = excess[before] / (excess[before] - excess[before + 1])
    crossings = pairs(x[before] + share * (x[before + 1] - x[before]), level)
    return np.insert(points, before + 1, crossings, axis=0)


class Linear(NamedTuple):
    """The errors at the start as a linear function of the step: e + JΔx."""

    e: Array
    j: Array
    f: float
    jtj: Array
    jte: Array
    gauss_newton: Array

    def change(self, dx: Array) -> Array:
        """How much ‖e + JΔx‖² differs from F, for an array whose last axis is Δx."""
        return np.einsum("...i,...i", dx @ self.jtj + 2 * self.jte, dx)


class Damping(Component):
    """μ, and the step that it gives from the start of the demo's `NetworkSurface`."""

    mu = Number(0.01, _("damping $μ$"), LEAST_MU, MOST_MU, log=True, help=_("0 gives the Gauss-Newton step."))
    show_model = Switch(False, _("Model"), place="stage", help=_("Show the elliptical contours of ‖e + JΔx‖²."))

    @property
    def x0(self) -> Array:
        return NetworkSurface.of(self.demo).x0

    @property
    def errors(self) -> ErrorSurface:
        return NetworkSurface.of(self.demo).errors

    @derived
    def linear(self) -> Linear:
        errors, x0 = self.errors, self.x0
        e, j = errors.linearised(x0)
        return Linear(e, j, errors.value(x0), j.T @ j, e @ j, -np.linalg.lstsq(j, e)[0])

    @derived
    def curve(self) -> tuple[Array, Array]:
        """Rows of Δx for `MUS`, and F after each of those steps."""
        dx = marquardt_curve(self.linear.jtj, self.linear.jte, MUS)
        return dx, self.errors.values(*(self.x0 + dx).T)

    @derived
    def dx(self) -> Array:
        return marquardt_step(self.linear.jtj, self.linear.jte, self.mu) if self.mu else self.linear.gauss_newton

    @derived
    def f_new(self) -> float:
        return self.errors.value(self.x0 + self.dx)

    @property
    def moves(self) -> bool:
        return 1e-8 < norm(self.dx) < np.inf

    @derived
    def window(self) -> Window:
        """The surroundings of the start, which hold still while μ changes."""
        largest = np.linalg.eigvalsh(np.nan_to_num(self.linear.jtj))[-1]
        step = np.nan_to_num(self.curve[0][np.argmin(np.abs(MUS - FRAMED_SHARE * largest))])
        reach = float(np.clip(norm(step), *REACHES))
        return Window.around(self.x0 + 0.4 * reach * np.nan_to_num(unit(step)), 0.7 * reach)

    def nearest_mu(self, distances: Array) -> Changes:
        """The μ of the slider's range that has the least of these distances, which are given for all `MUS`."""
        return {"mu": float(f"{MUS[ON_SLIDER][np.argmin(distances[ON_SLIDER])]:.2g}")}

    def draw_steps(self, plot: Plot) -> None:
        """On the contours: the step between its two extremes, and where each μ leads."""
        x0, linear = self.x0, self.linear
        steps = self.curve[0]
        if self.show_model:
            levels = linear.change(linear.gauss_newton) * np.array([0.97, 0.85, 0.6, 0.3, 0, -1])
            plot.contours(lambda x: linear.change(x - x0), levels=levels, color="gold", fill="", key=self.key(1.0))
            plot.key(_("model"), color="gold", style="")
        downhill = x0 - unit(linear.jte) * 0.5 * min(plot.right - plot.left, plot.top - plot.bottom)
        plot.line([x0, downhill], color=DESCENT, width=2.4, dash="dash")
        plot.label(downhill, _("direction of\nsteepest descent"), color=DESCENT, size=1.15, side="above", bold=True)
        self.draw_gauss_newton(plot)
        plot.line(x0 + steps, color=STEP_COLOR, width=2, dash="dot", name=_("path of the tip"), pin=True)
        if self.mu:
            others = self.mu * np.array([1 / FACTOR, FACTOR])
            for mu, dx in zip(others, marquardt_curve(linear.jtj, linear.jte, others), strict=True):
                if min(norm(dx), norm(dx - self.dx)) < 0.1 * (plot.top - plot.bottom):  # it would hide behind the step
                    continue
                plot.arrow(x0, x0 + dx, color=STEP_COLOR, width=3)
                plot.label(x0 + dx, f"$μ = {num(mu, digits=3)}$", color=STEP_COLOR, size=1.3, side="right", gap=10)
        tip = x0 + self.dx
        plot.arrow(x0, tip, color=STEP_COLOR, width=5)
        plot.label(tip, f"$μ = {num(self.mu, digits=3)}$", color=STEP_COLOR, size=1.3, side="above", gap=14)
        plot.prompt(tip, _("Drag the tip"), side="below right")
        plot.handle(
            "step", x0 + self.dx, lambda x: self.nearest_mu(np.hypot(*(x0 + steps - x).T)), shape="diamond", size=12
        )

    def draw_gauss_newton(self, plot: Plot) -> None:
        """A step that ends out of view is drawn without its head."""
        x0, dx = self.x0, self.linear.gauss_newton
        text = _("Gauss-Newton ($μ = 0$)")
        if plot.area.holds(*plot.pixel(x0 + dx)):
            plot.arrow(x0, x0 + dx, color=GAUSS_NEWTON, width=3)
        else:
            plot.line([x0, x0 + dx], color=GAUSS_NEWTON, width=3)
            text = _("Gauss-Newton ($μ = 0$)\nends outside the plot")
        spot = x0 + unit(dx) * min(norm(dx), 0.55 * (plot.top - plot.bottom))
        plot.label(spot, text, color=GAUSS_NEWTON, size=1.15, side="below left", gap=10, bold=True)

    def key(self, length: float) -> tuple[object, ...]:
        """All that contours around the start depend on, in units of this length."""
        return self.errors, self.x0.tobytes(), length

    def draw_close_up(self, stage: Stage) -> None:
        """The surface around the start, scaled so that the step has length 1 and only its direction changes."""
        x0, errors, linear = self.x0, self.errors, self.linear
        length = norm(self.dx)
        downhill, undamped = -unit(linear.jte), unit(linear.gauss_newton)
        middle = np.nan_to_num(0.3 * (downhill + undamped))
        axes = (Axis("", centre - 0.85, centre + 0.85, ticks={}) for centre in middle)
        plot = stage.plot("near", _("The same directions, all with length 1"), *axes, equal=True)
        if not self.moves:
            plot.note(_("There is no step to show."))
            return
        plot.contours(lambda u: errors(x0 + length * u), levels=9, cells=32, key=self.key(length))
        if self.show_model:
            levels = linear.change(self.dx) * np.array([1.5, 1, 0.5, 0, -0.5])
            key = ("model", self.key(length))
            plot.contours(lambda u: linear.change(length * u), levels=levels, color="gold", fill="", key=key)
        turn = np.linspace(0, 1, 25)[:, None]
        arc = (1 - turn) * downhill + turn * undamped
        plot.polygon([(0, 0), *arc / np.hypot(*arc.T)[:, None]], color="paint_yellow", alpha=0.22)
        plot.arrow((0, 0), downhill, color=DESCENT, width=2.6, dash="dash")
        plot.arrow((0, 0), undamped, color=GAUSS_NEWTON, width=2.6)
        plot.label(downhill, _("steepest descent\n(large $μ$)"), color=DESCENT, size=1.1, side="below", gap=14)
        plot.label(undamped, _("Gauss-Newton ($μ = 0$)"), color=GAUSS_NEWTON, size=1.1, side="above")
        tip, steps = self.dx / length, self.curve[0]
        ways = steps / np.hypot(*steps.T)[:, None]
        plot.arrow((0, 0), tip, color=STEP_COLOR, width=5)
        plot.handle("direction of the step", tip, lambda u: self.nearest_mu(-(ways @ u)), shape="diamond", size=14)
        plot.label(tip, f"$μ = {num(self.mu, digits=3)}$", color=STEP_COLOR, size=1.2, side="above right", gap=12)
        plot.dots((0, 0), color=MAIN, size=14)
        plot.label((0, 0), "$𝐱₀$", color=MAIN, size=1.15, side="below left")

    def draw_errors(self, stage: Stage) -> None:
        """F after the step, against μ."""
        f, mus, after = self.linear.f, MUS[ON_SLIDER], self.curve[1][ON_SLIDER]
        top = span(np.minimum(after, 2 * f), min(self.f_new, 4 * f), 1.3 * f, 0, pad=0.04)[1]
        plot = stage.plot(
            "mu",
            _("The error falls once $μ$ is large enough"),
            Axis("$μ$", LEAST_MU, MOST_MU, log=True),
            ("$F$", 0, top),
        )
        plot.hline(f, color="muted", label=_("before the step"))
        points = with_crossings(pairs(mus, after), f)
        plot.offer(points, "bad")
        heights = points[:, 1:]
        plot.line(np.where(heights >= f, points, np.nan), color="bad", width=3.4, name=_("higher than before"))
        plot.line(np.where(heights <= f, points, np.nan), color="good", width=3.4, name=_("lower than before"))
        mu = min(max(self.mu, LEAST_MU), MOST_MU)
        plot.probe("μ", mu, lambda mu: {"mu": mu}, color=STEP_COLOR)
        shape = "circle" if self.f_new <= top else "triangle"
        plot.dots((mu, min(self.f_new, top)), color=STEP_COLOR, size=15, shape=shape)
        plot.background("choose μ", place=lambda point: {"mu": point[0]})
