"""Marquardt step.

One number, μ, bends the step from the bold Gauss-Newton jump to a short, safe move down the gradient.

Do: Drag the arrow's tip along the curve, or the cursor in the second plot, to set μ. Drag the start.
Book: p. 12-19
Topics: Levenberg-Marquardt, Gauss-Newton, Jacobian, damping, trust region
Order: 7
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm, unit
from nndgui.engine.error_surface import marquardt_curve
from nndgui.engine.optimizers import marquardt_step
from nndgui.model.demo import VIEW, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, mat, num
from nndgui.model.parameters import Number, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.sketch import pairs

from ._surface import SYMBOLS, NetworkSurface
from ._surface_view import clear_side, contour_plot, draw_network_views, lay_out, start_handle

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


class MarquardtStep(NetworkSurface[None]):
    mu = Number(0.01, "damping μ", 1e-6, 1e3, log=True, help="0 gives the Gauss-Newton step.")
    show_model = Switch(False, "Model", place="stage", help="The elliptical contours of ‖e + JΔx‖².")
    show_jacobian = Switch(False, "Jacobian", place="stage", help="A row for each example, for all parameters.")

    first = ("mu", "x0")
    presets = {
        "Figure 12.17": {"mu": 0.001},
        "Nearly steepest descent": {"mu": 1},
        "P12.5": {"w1": [[1]], "b1": [0], "w2": [2], "b2": 1, "transfer1": "square", "transfer2": "purelin"}
        | {"x0": [1, 2], "points": [[1], [2]], "targets": [1, 2], "show_jacobian": True}
        | {VIEW: {"contours": (-2, 3, -2, 3)}},
    }
    challenges = (
        Challenge("Find a μ whose step makes the error worse.", lambda d, r: r["f_new"] > r["f"], {"mu": 0.001}),
        Challenge("Take step after step until F is below 0.001.", lambda d, r: r["f"] < 0.001, {"x0": [10, 1.001]}),
    )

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

    @derived
    def f_new(self) -> float:
        return self.errors.value(self.x0 + self.dx)

    @derived
    def full_jacobian(self) -> Array:
        network = self.errors.network
        return -network.jacobian(network.forward(self.errors.full(self.x0), self.errors.p[:, None]))

    @action("Take this step")
    def take_step(self, at: Moment[None]) -> Changes:
        """Move the start to the arrow's tip."""
        return {"x0": self.x0 + self.dx}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        e, j, f, _, jte, gauss_newton = self.linear
        here = {"f": f, "gradient": 2 * jte, "errors": e, "jacobian": j, "full_jacobian": lambda: self.full_jacobian}
        return here | {"dx": self.dx, "dx_gauss_newton": gauss_newton, "f_new": self.f_new, "accepted": self.accepted}

    @property
    def accepted(self) -> bool:
        return self.f_new < self.linear.f

    def verdict(self, at: Moment[None]) -> Verdict:
        change = f"from {num(self.linear.f)} to {num(self.f_new)}"
        if norm(self.dx) < 1e-8:
            return Verdict("There is next to no step to take: the gradient here is tiny beside μ.")
        if self.accepted:
            return Verdict(f"\\bold{{Accepted:}} this step lowers $F$ {change}. Next time μ may be smaller.", "good")
        return Verdict(f"\\bold{{Rejected:}} this step takes $F$ {change}. Raise μ and try again.", "bad")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if self.show_jacobian:
            stage.layout("contours mu", "table table", widths=(2.2, 1.55), heights=(2, 1))
        else:
            lay_out(stage, self, "mu", "mu", "numbers")
        self.draw_steps(contour_plot(stage, self, at))
        self.draw_mu(stage)
        if self.show_jacobian:
            j, (e, *_), p = self.full_jacobian, self.linear, self.errors.p
            columns = ["$p$", "$e$", *(f"$∂e/∂{SYMBOLS[name]}$" for name in self.names)]
            stage.table("table", "", columns, len(j), lambda q: [p[q], e[q], *j[q]], digits=3)
            return
        draw_network_views(stage, self, self.x0, self.x0 + self.dx, "after the step")
        numbers = [
            f"$𝐉ᵀ𝐉 = {mat(self.linear.jtj, 3)}$",
            f"$𝐉ᵀ𝐞 = {col(self.linear.jte, 3)}$",
            f"$Δ𝐱 = {col(self.dx, 3)}$",
        ]
        stage.lines("numbers", "", numbers, 1.25)

    def draw_steps(self, plot: Plot) -> None:
        x0, (_, _, f, jtj, jte, gauss_newton) = self.x0, self.linear
        points, falls = self.curve[:, :2], self.curve[:, 2] < f
        if self.show_model:

            def model(x: Array) -> Array:
                return f + np.einsum("...i,...i", (x - x0) @ jtj + 2 * jte, x - x0)

            levels = f + (jte @ gauss_newton) * np.array([0.97, 0.85, 0.6, 0.3, 0, -1, -3])
            plot.contours(model, levels, "purple", fill="", key=(self.errors, x0.tobytes()))
            plot.key("model", "purple", "")
        downhill = x0 - unit(jte) * 0.4 * (plot.top - plot.bottom)
        plot.arrow(x0, downhill, "muted", 1.6, dash="dash", name="steepest descent")
        plot.arrow(x0, x0 + gauss_newton, "purple", 1.8, name="Gauss-Newton")
        for chosen, color, name in ((falls, "good", "$F$ falls"), (~falls, "bad", "$F$ rises")):
            joined = chosen | np.append(False, chosen[:-1])
            plot.line(np.where(joined[:, None], points, np.nan), color, 2.2, name=name, pin=True)
        plot.arrow(x0, x0 + self.dx, "accent", 3.4)

        def along(x: Array) -> Changes:
            return {"mu": float(f"{MUS[ON_SLIDER][np.argmin(np.hypot(*(points[ON_SLIDER] - x).T))]:.2g}")}

        tip = x0 + self.dx
        plot.handle("step", tip, along, shape="diamond", size=11)
        side = clear_side(plot, tip, [x0, downhill, x0 + gauss_newton], room=60)
        plot.label(tip, f"$μ = {num(self.mu, 3)}$", "accent", 1.0, side, gap=12)
        start_handle(plot, self, [tip, downhill, x0 + gauss_newton])

    def draw_mu(self, stage: Stage) -> None:
        f, after = self.linear.f, self.curve[ON_SLIDER, 2]
        top = span(np.minimum(after, 4 * f), f, 0, pad=0.04)[1]
        plot = stage.plot("mu", "$F(𝐱 + Δ𝐱)$", Axis("$μ$", 1e-6, 1e3, True), ("", 0, top))
        plot.hline(f, "muted", label="$F(𝐱)$")
        plot.line(pairs(MUS[ON_SLIDER], after), "bad", 2.2, pin=True)
        plot.line(pairs(MUS[ON_SLIDER], np.where(after < f, after, np.nan)), "good", 2.6)
        mu = min(max(self.mu, 1e-6), 1e3)
        plot.probe("μ", mu, lambda mu: {"mu": mu}, "accent")
        plot.dots((mu, self.f_new), "accent", 10)
        plot.background("choose μ", place=lambda point: {"mu": point[0]})

    def working(self, at: Moment[None]) -> list[str]:
        _, _, f, jtj, jte, gauss_newton = self.linear
        return [
            "$Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{−1}𝐉ᵀ𝐞$",
            f"$𝐉ᵀ𝐉 + μ𝐈 = {mat(jtj + self.mu * np.eye(2), 3)}$",
            f"$𝐉ᵀ𝐞 = {col(jte)}$",
            f"$Δ𝐱 = {col(self.dx)}$",
            f"$F$: ${num(f)} → {num(self.f_new)}$",
            f"Gauss-Newton: $−𝐉^+𝐞 = {col(gauss_newton)}$",
        ]
