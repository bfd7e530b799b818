"""The normal equations of layer 2: their numbers as lines of a calculation, and the error that they minimize."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Stage, _, answer, col, mat, norm, num, span, tup

NOISE = 1e-12
MOST_WEIGHTS_BY_HAND = 3
MOST_POINTS_BY_HAND = 6


def is_small(u: Array) -> bool:
    """Whether a student would solve the equations of this matrix U by hand."""
    return len(u) <= MOST_POINTS_BY_HAND and u.shape[1] <= MOST_WEIGHTS_BY_HAND


def without_noise(values: Any, size: float) -> Any:
    """What is only rounding beside numbers of this `size` becomes 0, which a student finds by hand."""
    return np.where(np.abs(values) < NOISE * size, 0.0, values)[()]


def error_line(t: Array, outputs: Array) -> str:
    sse = np.square(without_noise(t - outputs, norm(t))).sum()
    return _("The sum of squared errors is {sse}.").format(sse=f"${answer(num(sse))}$")


def product_lines(u: Array, t: Array) -> list[str]:
    return [f"$𝐔ᵀ𝐔 = {answer(mat(u.T @ u))}$", f"$𝐔ᵀ𝐭 = {answer(col(t @ u))}$"]


def draw_error_contours(stage: Stage, u: Array, t: Array, rho: float, x: Array, *, hidden: bool) -> None:
    """F of Eq. (17.25) over two weights, whose solution is `x`."""
    hessian, slope = u.T @ u + rho * np.eye(2), t @ u

    def error(points: Array) -> Array:
        return t @ t - 2 * points @ slope + np.vecdot(points @ hessian, points)

    limits = span(2 * x, -2 * x, least=(-0.5, 0.5))
    title = _("The error is a quadratic function of the weights")
    plot = stage.plot("contours", title, ("$x₁$", *limits), ("$x₂$", *limits), equal=True)
    if hidden:
        plot.note(_("The contours appear when Ask is off."))
        return
    plot.contours(error, key=(hessian.tobytes(), slope.tobytes(), float(t @ t)))
    plot.dots(x, color="ink", size=12)
    said = _("$F$ = {error} at {x}").format(error=num(float(error(x)), digits=3), x=tup(x, digits=3))
    plot.label(x, said, color="ink", size=1.1, side="above", gap=10)
