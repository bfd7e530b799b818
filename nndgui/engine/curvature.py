"""The methods of chapter 9 that use the Hessian: Newton's, and exact line searches on a quadratic."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import NamedTuple

from .arrays import Array
from .formula import Formula
from .optimizers import Point, T, conjugate_beta, until
from .quadratic import Quadratic
from .taylor import Expansion


def until_it_fails(method: Iterator[T], max_steps: int, tolerance: float) -> Generator[T, None, str]:
    """As `until`, but a method that cannot go on from its last step says so rather than `max_steps`."""
    status = yield from until(method, max_steps, tolerance=tolerance)
    try:
        if status == "max_steps":
            next(method)
    except StopIteration as end:
        return end.value
    return status


def newton(function: Formula, x: Array | None) -> Generator[Point, None, str]:
    """Eq. (9.43): jump to the stationary point of the local quadratic."""
    while x is not None:
        local = Expansion(function, x)
        yield Point(x, local.f, local.g)
        x = local.stationary
    return "singular"


class Line(NamedTuple):
    """A point and the search from it: the direction p = −g + βp_old, and α, which is None if F has no minimum there."""

    x: Array
    f: float
    g: Array
    beta: float
    p: Array
    alpha: float | None


def exact_descent(quadratic: Quadratic, x: Array, formula: str = "none") -> Generator[Line, None, str]:
    """Eq. (9.31) along −g, or with a `formula` for β along the conjugate directions of Eq. (9.60)."""
    f, g = quadratic.evaluate(x)
    beta, p = 0.0, -g
    while (bend := p.dot(quadratic.a.dot(p))) > 1e-12 * p.dot(p):
        alpha = float(-g.dot(p) / bend)
        yield Line(x, f, g, beta, p, alpha)
        x, g_old = x + alpha * p, g
        f, g = quadratic.evaluate(x)
        beta = conjugate_beta(formula, g, g_old, p)
        p = beta * p - g
    yield Line(x, f, g, beta, p, None)
    return "unbounded"
