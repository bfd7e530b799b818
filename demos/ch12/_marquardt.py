"""The steps that every μ would take from one start, on the whole surface and in a close-up."""

from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm, unit
from nndgui.engine.error_surface import marquardt_curve
from nndgui.engine.optimizers import marquardt_step
from nndgui.model.demo import Changes, derived
from nndgui.model.notation import num
from nndgui.model.parameters import Number, Switch
from nndgui.picture import Axis, Plot, Stage

from ._surface import NetworkSurface
from ._surface_view import start_handle

MUS = np.logspace(-9, 3, 241)
ON_SLIDER = slice(60, None)
"""The part of `MUS` from 10⁻⁶ up."""


class Linear(NamedTuple):
    """The errors at the start as a linear function of the step: e + JΔx."""

    e: Array
    j: Array
    f: float
    jtj: Array
    jte: Array
    gauss_newton: Array


class Marquardt(NetworkSurface[None]):
    mu = Number(0.01, "damping μ", 1e-6, 1e3, log=True, help="0 gives the Gauss-Newton step.")
    show_model = Switch(False, "Model", place="stage", help="The elliptical contours of ‖e + JΔx‖².")

    @derived
    def linear(self) -> Linear:
        e, j = self.errors.linearised(self.x0)
        return Linear(e, j, self.errors.value(self.x0), j.T @ j, e @ j, -np.linalg.lstsq(j, e)[0])

    @derived
    def curve(self) -> Array:
        """Rows of x + Δx(μ) and F there, for `MUS`."""
        x = self.x0 + marquardt_curve(self.linear.jtj, self.linear.jte, MUS)
        return np.column_stack([x, self.errors.values(*x.T)])

    @derived
    def dx(self) -> Array:
        return marquardt_step(self.linear.jtj, self.linear.jte, self.mu) if self.mu else self.linear.gauss_newton

    @property
    def moves(self) -> bool:
        return 1e-8 < norm(self.dx) < np.inf

    def draw_curve(self, plot: Plot, origin: Array, unit_length: float, name: str) -> None:
        """The steps for all μ and the chosen one, on a plot that measures from `origin` in units of that length."""
        x0, (_, _, f, jtj, jte, gauss_newton) = self.x0, self.linear
        points, falls, whole = (self.curve[:, :2] - origin) / unit_length, self.curve[:, 2] < f, name == "step"
        if self.show_model:

            def model(u: Array) -> Array:
                dx = origin + unit_length * u - x0
                return f + np.einsum("...i,...i", dx @ jtj + 2 * jte, dx)

            fall = jte @ gauss_newton if whole else (self.dx @ jtj + 2 * jte) @ self.dx
            levels = f + fall * np.array([0.97, 0.85, 0.6, 0.3, 0, -1] if whole else [1.5, 1, 0.5, 0, -0.5])
            plot.contours(model, levels, "gold", fill="", key=(self.errors, x0.tobytes(), unit_length, whole))
            plot.key("model" * whole, "gold", "")
        for chosen, color, text in ((falls, "good", "$F$ falls"), (~falls, "bad", "$F$ rises")):
            joined = chosen | np.append(False, chosen[:-1])
            plot.line(np.where(joined[:, None], points, np.nan), color, 2.4, name=text * whole, pin=whole)
        start, tip = (x0 - origin) / unit_length, (x0 + self.dx - origin) / unit_length
        plot.arrow(start, tip, "accent", 3.4 if whole else 4.5)

        def chosen_by(point: Array) -> Changes:
            """The nearest step, or in the close-up, where all are equally long, the nearest direction."""
            ways = points[ON_SLIDER]
            apart = np.hypot(*(ways - point).T) if whole else -(ways @ point) / np.hypot(*ways.T)
            return {"mu": float(f"{MUS[ON_SLIDER][np.argmin(apart)]:.2g}")}

        plot.handle(name, tip, chosen_by, shape="diamond", size=12, label=f"$μ = {num(self.mu, 3)}$")

    def draw_steps(self, plot: Plot) -> None:
        x0, (*_, jte, gauss_newton) = self.x0, self.linear
        downhill = x0 - unit(jte) * 0.4 * (plot.top - plot.bottom)
        plot.arrow(x0, downhill, "ink", 1.6, dash="dash")
        plot.arrow(x0, x0 + gauss_newton, "purple", 1.8, name="Gauss-Newton" * self.moves)
        self.draw_curve(plot, np.zeros(2), 1.0, "step")
        start_handle(plot, self)

    def draw_close_up(self, stage: Stage) -> None:
        """The surface around the start, scaled so that the step has length 1 and only its direction changes."""
        x0, length = self.x0, norm(self.dx)
        downhill, bold = -unit(self.linear.jte), unit(self.linear.gauss_newton)
        middle = np.nan_to_num(0.32 * (downhill + bold))
        axes = (Axis("", centre - 0.95, centre + 0.95, ticks={}) for centre in middle)
        plot = stage.plot("near", f"Close-up: the step is {num(length, 3)} long", *axes, equal=True)
        if not self.moves:
            plot.note("There is no step to show.")
            return
        plot.contours(lambda u: self.errors(x0 + length * u), 9, cells=32, key=(self.errors, x0.tobytes(), length))
        turn = np.linspace(0, 1, 25)[:, None]
        arc = (1 - turn) * downhill + turn * bold
        plot.polygon([(0, 0), *arc / np.hypot(*arc.T)[:, None]], "paint_yellow", 0.22)
        plot.arrow((0, 0), downhill, "ink", 2, dash="dash", label="steepest\ndescent")
        plot.arrow((0, 0), bold, "purple", 2, label="Gauss-Newton")
        self.draw_curve(plot, x0, length, "direction of the step")
        plot.dots((0, 0), "second", 12)
        plot.label((0, 0), "$𝐱₀$", "second", 1.0, "below left")
