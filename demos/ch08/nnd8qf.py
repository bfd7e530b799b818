"""Quadratic function.

The Hessian's eigenvalues decide the shape of a quadratic, and its eigenvectors the axes. The vector d moves it, and
c lifts it.

Do: Slide an eigenvalue through zero, and the bowl becomes a valley and then a saddle. Drag the stationary point or an
eigenvector, and drag the surface to turn it.
Book: p. 8-19
Topics: performance surface, Hessian, eigenvalues, eigenvectors, saddle, minimum, contour
Order: 4
"""

import math
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import VIEW, Challenge, Changes, Tone, Verdict, action
from nndgui.model.notation import col, frac, mat, num, sub, tup
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid

from ._quadratic import EIGEN_COLORS, QuadraticDemo

KINDS: dict[str, tuple[str, Tone]] = {
    "strong minimum": ("Both eigenvalues are positive: a bowl with a \\bold{strong minimum}", "good"),
    "strong maximum": ("Both eigenvalues are negative: a dome with a \\bold{strong maximum}", "plain"),
    "saddle": ("The eigenvalues differ in sign: a \\bold{saddle}", "warn"),
    "weak minimum": ("One eigenvalue is zero: a level valley, with a \\bold{weak minimum} on the line", "plain"),
    "weak maximum": ("One eigenvalue is zero: a level ridge, with a \\bold{weak maximum} on the line", "plain"),
    "no stationary point": ("An eigenvalue is zero and $𝐝$ tilts that direction: \\bold{no stationary point}", "warn"),
    "flat": ("$𝐀$ and $𝐝$ are zero, so the function is \\bold{flat}", "plain"),
}
CENTRED = {"d": [0, 0], "c": 0}


def steady(values: Array, lo: float, hi: float) -> tuple[float, float]:
    """An axis that grows from lo…hi in a few large steps, so that it mostly holds still while a slider moves."""
    low, high = float(values.min()), float(values.max())
    step = nice(max(high, hi, -low) / 3)
    return lo if low >= lo else step * math.floor(low / step), hi if high <= hi else step * math.ceil(high / step)


class QuadraticFunction(QuadraticDemo[None]):
    hessian = QuadraticDemo.hessian.but([[1.5, -0.7], [-0.7, 1]], lo=-5, hi=5, sliders=True, group="")
    d = QuadraticDemo.d.but([0.25, 0.25], group="")
    c = QuadraticDemo.c.but(1, group="")

    presets = {
        "Circular hollow (Figure 8.6)": CENTRED | {"hessian": [[2, 0], [0, 2]]},
        "Elliptical hollow (Figure 8.7)": CENTRED | {"hessian": [[2, 1], [1, 2]]},
        "Saddle (Figure 8.8)": CENTRED | {"hessian": [[-0.5, -1.5], [-1.5, -0.5]]},
        "Stationary valley (Figure 8.9)": CENTRED | {"hessian": [[1, -1], [-1, 1]]},
        "Falling valley (P8.7)": {"hessian": [[1, 1], [1, 1]], "d": [1, -1], "c": 0, "@camera": {"surface": [20, 24]}},
    }
    challenges = (
        Challenge(
            "Make a saddle whose Hessian has only positive entries.",
            lambda d, r: r["kind"] == "saddle" and (d.hessian > 0).all(),
            {"hessian": [[1, 2], [2, 1]]},
        ),
        Challenge(
            "Make a function with no stationary point.",
            lambda d, r: r["kind"] == "no stationary point",
            {"hessian": [[1, 0], [0, 0]]},
        ),
    )

    @action("Center", enabled=lambda demo: demo.quadratic.stationary is not None)
    def centre(self, at: Moment[None]) -> Changes:
        """Bring the stationary point into the middle of the view."""
        return {VIEW: {"contours": np.add.outer(self.quadratic.centre, (-2, 2)).ravel().tolist()}}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        quadratic, x = self.quadratic, self.quadratic.stationary
        return {
            "eigenvalues": quadratic.eigen.values,
            "eigenvectors": quadratic.eigen.vectors,
            "kind": quadratic.kind,
            "stationary": x,
            "f": None if x is None else quadratic.value(x),
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        (text, tone), x = KINDS[self.quadratic.kind], self.quadratic.stationary
        where = "" if x is None or self.quadratic.kind == "flat" else " through" if "weak" in text else " at"
        return Verdict(f"{text}{where and f'{where} ${tup(x, 3)}$'}.", tone)

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if stage.is_wide():
            stage.layout(
                "contours surface eigenvalues", "contours surface slices", widths=(1.3, 1.15, 1), heights=(1, 1.4)
            )
        else:
            stage.layout("contours surface", "eigenvalues slices", heights=(2.2, 1))
        plot = stage.plot("contours", f"$F = {self.polynomial}$", ("$x₁$", -2, 2), ("$x₂$", -2, 2), square=True)
        plot.contours(self.quadratic, 10, cells=48)
        self.draw_eigenvectors(plot)
        self.draw_surface(stage, plot)
        self.draw_eigenvalues(stage)

        quadratic, t = self.quadratic, np.linspace(-2, 2, 25)
        slices = quadratic(self.along_eigenvectors(t))
        plot = stage.plot(
            "slices", "Slices along the eigenvectors", ("distance", -2, 2), ("$F$", *steady(slices, -2, 5))
        )
        for i, (heights, color) in enumerate(zip(slices, EIGEN_COLORS, strict=True)):
            plot.curve(t, heights, color, 3, dash="dash" if i else "", name=f"$𝐳{sub(i + 1)}$", pin=True)

    def along_eigenvectors(self, distances: Array) -> Array:
        """For each eigenvector, the points at these distances from the center."""
        return self.quadratic.centre + distances[:, None] * self.quadratic.eigen.vectors[:, None]

    def draw_surface(self, stage: Stage, plot: Plot) -> None:
        quadratic = self.quadratic
        heights = quadratic(grid(np.linspace(plot.left, plot.right, 5), np.linspace(plot.bottom, plot.top, 5)))
        axes = (
            ("$x₁$", plot.left, plot.right),
            ("$x₂$", plot.bottom, plot.top),
            ("$F$", *steady(heights, 0, 5)),
        )
        box = stage.space("surface", "Surface", *axes, height=0.85, camera=(-18, 28))
        box.surface(quadratic, cells=14)
        x = self.along_eigenvectors(np.linspace(-0.75, 0.75, 49) * (plot.right - plot.left))
        for curve, color in zip(np.dstack([x, quadratic(x)]), EIGEN_COLORS, strict=True):
            box.line(box.inside(curve), color, 2)
        if (x0 := quadratic.stationary) is not None:
            box.dots(box.inside((*x0, quadratic.value(x0))), "ink", 10)

    def draw_eigenvalues(self, stage: Stage) -> None:
        values, vectors = self.quadratic.eigen
        rows = Axis("", -0.6, 1.6, ticks={1: "$λ₁$", 0: "$λ₂$"})
        plot = stage.plot("eigenvalues", "Eigenvalues", ("curvature", *steady(values, -5, 5)), rows)
        catch = 0.015 * (plot.right - plot.left)

        def slid(i: int, q: Any) -> Changes:
            return self.rebuilt(replaced(values, i, 0.0 if abs(q[0]) < catch else round(q[0], 2)), vectors)

        plot.bars([1, 0], values, EIGEN_COLORS, 0.2, sideways=True)
        plot.handles("eigenvalue", np.column_stack([values, (1, 0)]), slid, EIGEN_COLORS, axis="x", key_step=0.25)
        for value, y, color in zip(values, (1, 0), EIGEN_COLORS, strict=True):
            plot.label((value, y), num(value, 3), color, side="right" if value >= 0 else "left", gap=12)

    def working(self, at: Moment[None]) -> list[str]:
        quadratic = self.quadratic
        lines = [f"$F = {frac(1, 2)}𝐱ᵀ{mat(quadratic.a, 3)}𝐱 + 𝐝ᵀ𝐱 + c$"]
        lines.append("# Eigenvalues and eigenvectors")
        for i, (value, z) in enumerate(zip(*quadratic.eigen, strict=True)):
            lines.append(f"$λ{sub(i + 1)} = {num(value)}$,   $𝐳{sub(i + 1)} = {col(z)}$")
        if (x := quadratic.stationary) is not None:
            inverse = "⁺" if quadratic.eigen.kind == "singular" else "⁻¹"
            lines += ["# Stationary point", f"$𝐱^* = −𝐀{inverse}𝐝 = {col(x)}$", f"$F(𝐱^*) = {num(quadratic.value(x))}$"]
        return lines
