"""The methods of chapter 9 that use the Hessian: Newton's, and exact line searches on a quadratic."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from enum import StrEnum
from typing import NamedTuple

from nndgui.engine.algebra.formula import Formula
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.algebra.taylor import Expansion
from nndgui.engine.arrays import Array
from nndgui.engine.status import Status

from .optimizers import Point, T, conjugate_beta, until

LEAST_CURVATURE = 1e-12


class LineStatus(StrEnum):
    UNBOUNDED = "unbounded"
    """F has no minimum along the line that is to be searched."""


def until_it_fails(method: Iterator[T], max_steps: int, tolerance: float) -> Generator[T, None, StrEnum]:
    """As `until`, but a method that cannot go on from its last step says so rather than `max_steps`."""
    status = yield from until(method, max_steps, tolerance=tolerance)
    try:
        if status == Status.MAX_STEPS:
            next(method)
    except StopIteration as end:
        return end.value
    return status


def newton(function: Formula, x: Array | None) -> Generator[Point, None, StrEnum]:
    """Eq. (9.43): jump to the stationary point of the local quadratic."""
    while x is not None:
        local = Expansion(function, x)
        yield Point(x, local.f, local.g)
        x = local.stationary
    return Status.SINGULAR


class Line(NamedTuple):
    """A point and the search from it: the direction p = −g + βp_old, and α, which is None if F has no minimum there."""

    x: Array
    f: float
    g: Array
    beta: float
    p: Array
    alpha: float | None

    def bend(self, quadratic: Quadratic) -> float:
        """pᵀAp, the second derivative of F along the line. What is only rounding counts as zero."""
        bend = float(self.p @ quadratic.a @ self.p)
        return bend if abs(bend) > LEAST_CURVATURE * (self.p @ self.p) else 0.0


def exact_descent(
    quadratic: Quadratic, x: Array, formula: str = "none", first_direction: Array | None = None
) -> Generator[Line, None, StrEnum]:
    """Eq. (9.31) along −g, or with a `formula` for β along the conjugate directions of Eq. (9.60)."""
    f, g = quadratic.evaluate(x)
    beta, p = 0.0, -g if first_direction is None else first_direction
    while (bend := p.dot(quadratic.a.dot(p))) > LEAST_CURVATURE * p.dot(p):
        alpha = float(-g.dot(p) / bend)
        yield Line(x, f, g, beta, p, alpha)
        x, g_old = x + alpha * p, g
        f, g = quadratic.evaluate(x)
        beta = conjugate_beta(formula, g, g_old, p)
        p = beta * p - g
    yield Line(x, f, g, beta, p, None)
    return LineStatus.UNBOUNDED
