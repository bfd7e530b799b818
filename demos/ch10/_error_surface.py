"""The contours of the mean square error over two weights, with the path that LMS takes."""

from __future__ import annotations

from nndgui.demo import Array, Plot, Stage, _, diverged, path
from nndgui.engine.algebra.quadratic import Quadratic

from ..families.search import until_gone


def draw_error_surface(
    stage: Stage,
    surface: Quadratic,
    weights: Array,
    k: int,
    reach: float,
    exact: Array | None = None,
    *,
    middle: tuple[float, float] = (0, 0),
    title: str = "",
    contours: bool = True,
    minimum: bool = True,
) -> Plot:
    """`weights` has a row per step, and the first can be dragged. `exact` is the path of steepest descent."""
    title = title or _("The weights move toward the least error")
    across = ("$w₁$", middle[0] - reach, middle[0] + reach)
    up = ("$w₂$", middle[1] - reach, middle[1] + reach)
    plot = stage.plot("surface", title, across, up, equal=True)
    if contours:
        plot.contours(surface, levels=9, cells=48)
    if exact is not None:
        plot.line(exact, color="green", width=5, alpha=0.6, name=_("steepest descent"))
    shown = until_gone(plot, weights) if diverged(weights[-1]) else weights
    path(plot, shown, k, color="accent", name="LMS" if k else "", dots=False)
    if minimum:
        plot.dots(surface.centre, color="ink", size=18, shape="star")
        plot.label(surface.centre, _("minimum $𝐰^*$"), size=1.05, side="below", gap=16)
    plot.background("place the initial weights", click=lambda w: {"w": w})
    plot.handle("initial weights", weights[0], lambda w: {"w": w}, label="$𝐰(0)$")
    return plot
