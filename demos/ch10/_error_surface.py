"""The contours of the mean square error over two weights, with the path that LMS takes."""

from __future__ import annotations

from nndgui.engine.arrays import Array, diverged
from nndgui.engine.quadratic import Quadratic
from nndgui.picture import Stage
from nndgui.picture.history import path

from ..ch08._quadratic import EIGEN_COLORS
from ..ch09._search import until_gone


def draw_error_surface(
    stage: Stage, surface: Quadratic, weights: Array, k: int, reach: float, exact: Array | None = None
) -> None:
    """`weights` has a row per step, and the first can be dragged. `exact` is the path of steepest descent."""
    plot = stage.plot("surface", "", ("$w₁$", -reach, reach), ("$w₂$", -reach, reach), equal=True)
    plot.contours(surface, 9, cells=48)
    if surface.eigen.values.any():
        for z, color in zip(surface.eigen.vectors, EIGEN_COLORS, strict=True):
            plot.arrow(surface.centre, surface.centre + 0.22 * (plot.top - plot.bottom) * z, color, 1.8)
    if exact is not None:
        plot.line(exact, "ink", 1.5, dash="dash", name="steepest descent")
    path(plot, until_gone(plot, weights) if diverged(weights[-1]) else weights, k, name="LMS", dots=False)
    plot.dots(surface.centre, "ink", 12, shape="star")
    plot.label(surface.centre, "$𝐰^*$", size=1.05, side="above left", gap=10)
    plot.background("place the initial weights", click=lambda w: {"w": w})
    plot.handle("initial weights", weights[0], lambda w: {"w": w}, "second", label="$𝐰(0)$")
