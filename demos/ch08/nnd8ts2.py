"""Taylor series of two variables.

Near any point a surface looks like a plane, and more closely like a bowl, dome or saddle set by its Hessian.

Do: Drag x* or x in either contour plot, or click a marked point to put x* exactly on it. Drag a surface to turn both.
Book: pp. 8-5, 8-9, 8-24, 8-29
Topics: Taylor series, gradient, Hessian, tangent plane, quadratic approximation, saddle point, minima
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.taylor import Expansion
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.notation import num, sub, tup
from nndgui.model.parameters import Choice, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.grips import HANDLE
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet

from ._function import FUNCTIONS, LANDMARKS, SHAPES, FunctionDemo, derivative_lines, draw_gradient
from ._quadratic import EIGEN_COLORS, multiplied_out

CLOSE = 0.5


class TaylorSeriesOfTwoVariables(FunctionDemo[None]):
    x0 = Numbers([0.8, -0.4], "expansion point x*", -2, 2, shape=[2], symbol="x")
    order = Choice(2, "order", [0, 1, 2])
    x = Numbers([0, 0], "compare at x", -2, 2, shape=[2])
    overlay = Switch(False, "Overlay", place="stage", help="Lay the approximation on the surface of F.")

    first = ("x0", "order", "function")
    presets = {
        "Local minimum (P8.2)": {"x0": LANDMARKS["local minimum"], "x": [-1.1, 0.2]},
        "Saddle (P8.5)": {"x0": LANDMARKS["saddle"], "x": [0.5, 0.5]},
        "Global minimum (P8.2)": {"x0": LANDMARKS["global minimum"]},
        "Tangent plane": {"order": 1},
        "P9.6": {"function": FUNCTIONS["P9.6"], "x0": [1, 1]},
    }
    challenges = (
        Challenge("Find a point where F curves like a saddle.", lambda d, r: r["kind"] == "saddle", {"x0": [1, 1]}),
        Challenge(
            "Find a point where the tangent plane is level.",
            lambda d, r: norm(r["gradient"]) < 0.1,
            {"x0": LANDMARKS["local minimum"]},
        ),
    )

    @derived
    def local(self) -> Expansion:
        return Expansion(self.formula, self.x0)

    @derived
    def approximation(self) -> Function:
        return partial(self.local.approximation, order=self.order)

    @derived
    def difference(self) -> Function:
        function, approximation = self.formula, self.approximation
        return lambda x: function(x) - approximation(x)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        local = self.local
        return {
            "f": local.f,
            "gradient": local.g,
            "hessian": local.a,
            "eigenvalues": local.eigen and local.eigen.values,
            "kind": local.eigen and local.eigen.kind,
            "d": local.d,
            "c": local.c,
            "stationary": local.stationary,
            "approximation": float(self.approximation(self.x)),
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if not (eigen := self.local.eigen):
            return Verdict("$F$ or a derivative is undefined at $𝐱^*$, so there is no series here.", "bad")
        shape = ("a level plane", "the tangent plane", SHAPES[eigen.kind])[self.order]
        name, values = f"F{sub(self.order)}", (self.formula.value(self.x), self.approximation(self.x))
        return Verdict(
            f"${name}$ is \\bold{{{shape}}}. At $𝐱$, $F = {num(values[0])}$ and ${name} = {num(values[1])}$."
        )

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if stage.is_wide(2):
            stage.layout("function approximation surface", "function approximation model", widths=(1, 1, 0.75))
        else:
            stage.layout("function approximation", "surface model", heights=(1.2, 1))
        local, name, axes = self.local, f"$F{sub(self.order)}$", (("$x₁$", -2, 2), ("$x₂$", -2, 2))
        left = stage.plot("function", "The function $F$", *axes, equal=True, link="contours")
        levels = left.contours(self.formula, self.levels)
        self.draw_close(left)
        self.draw_landmarks(left)
        right = stage.plot("approximation", f"Its approximation {name}", *axes, equal=True, link="contours")
        right.contours(self.approximation, levels, cells=32, pin=True)
        self.draw_close(right)
        if not self.order:
            right.note(f"{name} $= {num(local.f)}$ everywhere", "ink", "above")
        self.draw_eigenvectors(right)
        for plot in (left, right):
            draw_gradient(plot, local)
            self.draw_handles(plot)

        floor = ("$x₁$", left.left, left.right), ("$x₂$", left.bottom, left.top)
        surface, model = (
            stage.space(cell, "", *floor, (label, *self.heights(left)), link="surfaces")
            for cell, label in (("surface", "$F$"), ("model", name))
        )
        surface.surface(self.formula, cells=26)
        model.surface(Sheet(self.approximation, "violet", 0.6) if self.overlay else self.approximation, cells=14)
        if self.overlay:  # painted last, since the facets of two surfaces that touch would speckle each other
            surface.surface(Sheet(self.approximation, "violet", 0.3), cells=14)
        for space, function in ((surface, self.formula), (model, self.approximation)):
            space.dots(space.inside([*self.x0, local.f]), "second", 11)
            space.dots(space.inside([*self.x, function(self.x)]), "teal", 9, shape="square")

    def draw_close(self, plot: Plot) -> None:
        """Tint where the approximation is good."""
        plot.contours(self.difference, (-CLOSE, CLOSE), width=0, fill=("", "paint_yellow"), alpha=0.4, cells=40)
        plot.key(f"within {CLOSE}", "paint_yellow", alpha=0.5)

    def draw_eigenvectors(self, plot: Plot) -> None:
        eigen, centre = self.local.eigen, self.local.stationary
        if eigen and self.order == 2:
            for value, z, color in zip(*eigen, EIGEN_COLORS, strict=True):
                ends = self.x0 + np.outer((1, -1), z) * 0.2 * (plot.top - plot.bottom)
                plot.line(ends, color, 1.8)
                plot.label(ends[ends[:, 1].argmin()], f"$λ = {num(value, 3)}$", color, side="below", gap=3)
            if centre is not None:
                plot.dots(centre, "ink", 13, shape="star")
                plot.pointer_to(centre, "ink")

    def draw_handles(self, plot: Plot) -> None:
        def expand(x: Array) -> dict[str, Array]:
            return {"x0": x}

        plot.background(f"place x* in {plot.name}", place=expand)
        if plot.name == "function" and (marked := list(self.landmarks.values())):
            plot.handles("marked point", marked, lambda _, x: expand(x), None, click=lambda i, _: expand(marked[i]))
            plot.grips[-1].rank = HANDLE
        plot.handle(f"x in {plot.name}", self.x, lambda x: {"x": x}, "teal", label="$𝐱$", shape="square", size=11)
        plot.handle(f"x* in {plot.name}", self.x0, expand, "second", label="$𝐱^*$")

    def working(self, at: Moment[None]) -> list[str]:
        local, order = self.local, self.order
        lines = [f"# At x* = {tup(self.x0, 3)}", *derivative_lines(local)]
        if local.defined:
            a = local.a * (order == 2)
            d = local.g * (order > 0) - a @ self.x0
            polynomial = multiplied_out(a, d, float(self.approximation(np.zeros(2))))
            series = " + ".join(("F", "𝐠ᵀΔ𝐱", "½Δ𝐱ᵀ𝐀Δ𝐱")[: order + 1])
            lines += [f"$F{sub(order)} = {series} = {polynomial}$"]
        if order == 2 and local.stationary is not None:
            lines += [f"★ $𝐱^* − 𝐀^{{−1}}𝐠 = {tup(local.stationary)}$"]
        return lines
