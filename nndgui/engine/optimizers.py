"""The optimisers of chapters 9 and 12.

Each is a generator that starts with the initial point and goes on for ever, unless the method itself gives up and
returns the reason. `until` adds the stopping rules. Every record begins with x, F(x) and the gradient g.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from .arrays import DIVERGED, Array
from .line_search import Search, golden_section

MOST_MU = 1e10


class Objective(Protocol):
    def value(self, x: Array) -> float:
        """F(x)."""

    def evaluate(self, x: Array) -> tuple[float, Array]:
        """F(x) and its gradient."""


class SumOfSquares(Objective, Protocol):
    """F = scale · eᵀe."""

    scale: float

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        """JᵀJ and Jᵀe, with J = ∂e/∂x."""


class SumOverExamples(Objective, Protocol):
    def example_gradient(self, x: Array, q: int) -> Array:
        """The gradient of example q's squared error."""


class Iterate(Protocol):
    @property
    def x(self) -> Array: ...
    @property
    def f(self) -> float: ...
    @property
    def g(self) -> Array: ...


class Point(NamedTuple):
    x: Array
    f: float
    g: Array


T = TypeVar("T", bound=Iterate)


def until(
    method: Iterator[T], max_steps: int, *, tolerance: float = 1e-8, goal: float = -math.inf
) -> Generator[T, None, str]:
    """Run `method` until it has `diverged`, `converged` (‖g‖ < tolerance or F ≤ goal), given up or hit `max_steps`.

    A point that is not finite is dropped, so a diverged run ends on its last finite one.
    """
    k = 0
    while True:
        try:
            step = next(method)
        except StopIteration as end:
            return end.value
        size, slope = step.x.dot(step.x), step.g.dot(step.g)
        if k and not math.isfinite(step.f + size + slope):
            return "diverged"
        yield step
        if not (size <= DIVERGED**2 and math.isfinite(step.f + slope)):
            return "diverged"
        if slope < tolerance * tolerance or step.f <= goal:
            return "converged"
        if k >= max_steps:
            return "max_steps"
        k += 1


def steepest_descent(objective: Objective, x: Array, alpha: float) -> Iterator[Point]:
    """Eq. (9.10): move against the gradient."""
    while True:
        f, g = objective.evaluate(x)
        yield Point(x, f, g)
        x = x - alpha * g


def incremental(objective: SumOverExamples, x: Array, alpha: float, passes: Iterable[Iterable[int]]) -> Iterator[Point]:
    """Eqs. (11.46), (11.47): update after every example. Each item of `passes` lists the examples of one step."""
    for examples in passes:
        yield Point(x, *objective.evaluate(x))
        for q in examples:
            x = x - alpha * objective.example_gradient(x, q)


def momentum_step(dx: Array, g: Array, alpha: float, gamma: float) -> Array:
    """Eq. (12.9). Most libraries leave out the factor (1 − γ); the book keeps it."""
    return gamma * dx - ((1 - gamma) * alpha) * g


def momentum(objective: Objective, x: Array, alpha: float, gamma: float) -> Iterator[Point]:
    """Steepest descent through a low-pass filter."""
    dx = np.zeros_like(x)
    while True:
        f, g = objective.evaluate(x)
        yield Point(x, f, g)
        dx = momentum_step(dx, g, alpha, gamma)
        x = x + dx


class Trial(NamedTuple):
    """`rule` is 1 (rejected), 2 (F fell) or 3 (F rose a little), and 0 at the start. α and γ are for the next trial."""

    x: Array
    f: float
    g: Array
    trial: Array
    f_trial: float
    rule: int
    alpha: float
    gamma: float


def variable_rate(
    objective: Objective, x: Array, alpha: float, gamma: float, eta: float = 1.05, rho: float = 0.7, zeta: float = 0.04
) -> Iterator[Trial]:
    """The three rules of p. 12-12. One step is one trial, accepted or not."""
    f, g = objective.evaluate(x)
    step, dx = Trial(x, f, g, x, f, 0, alpha, gamma), np.zeros_like(x)
    while True:
        yield step
        move = momentum_step(dx, step.g, step.alpha, step.gamma)
        trial = step.x + move
        f, g = objective.evaluate(trial)
        if not f <= step.f + zeta * abs(step.f):
            step = Trial(step.x, step.f, step.g, trial, f, 1, step.alpha * rho, 0.0)
        else:
            fell, dx = f < step.f, move
            step = Trial(trial, f, g, trial, f, 2 if fell else 3, step.alpha * eta if fell else step.alpha, gamma)


def conjugate_beta(formula: str, g: Array, g_old: Array, p_old: Array) -> float:
    """Eqs. (9.61) to (9.63); `none` is steepest descent. A quotient that does not exist is 0."""
    if formula == "none":
        return 0.0
    top = g @ g if formula == "fletcher_reeves" else (g - g_old) @ g
    bottom = (g - g_old) @ p_old if formula == "hestenes_stiefel" else g_old @ g_old
    beta = float(top) / float(bottom) if bottom else 0.0
    return beta if math.isfinite(beta) else 0.0


class Leg(NamedTuple):
    """After a line search (None at the start): where it led, and β and the direction p for the next one."""

    x: Array
    f: float
    g: Array
    search: Search | None
    beta: float
    p: Array


LineSearch = Callable[[Callable[[Array], float], Array, float, Array], Search]


def conjugate_gradient(
    objective: Objective,
    x: Array,
    formula: str = "polak_ribiere",
    reset: int | None = None,
    search: LineSearch = golden_section,
    first_direction: Array | None = None,
) -> Generator[Leg, None, str]:
    """pp. 12-14 to 12-19. It restarts from −g after `reset` searches (default: one per variable), or if stuck."""
    f, g = objective.evaluate(x)
    leg, since_restart = Leg(x, f, g, None, 0.0, -g if first_direction is None else first_direction), 0
    while True:
        yield leg
        found = search(objective.value, leg.x, leg.f, leg.p)
        if not found.distance and np.array_equal(leg.p, -leg.g):
            return "stalled"
        x = leg.x + found.distance * found.u
        f, g = objective.evaluate(x)
        since_restart += 1
        beta = conjugate_beta(formula, g, leg.g, leg.p)
        if since_restart >= (reset or len(x)) or not (found.distance and beta) or (beta * leg.p - g) @ g >= 0:
            beta, since_restart = 0.0, 0
        leg = Leg(x, f, g, found, beta, beta * leg.p - g)


def marquardt_step(jtj: Array, jte: Array, mu: float) -> Array:
    """Eq. (12.32): Δx = −(JᵀJ + μI)⁻¹Jᵀe, of least norm where that matrix is singular."""
    h = jtj.copy()
    h.flat[:: len(h) + 1] += mu
    try:
        return -np.linalg.solve(h, jte)
    except np.linalg.LinAlgError:
        return -np.linalg.lstsq(np.nan_to_num(h), np.nan_to_num(jte))[0]


class Damped(NamedTuple):
    """`mu` is for the next trial. `rejected` holds (μ, point tried) for each failure on the way to this point."""

    x: Array
    f: float
    g: Array
    mu: float
    rejected: tuple[tuple[float, Array], ...]


def marquardt_update(
    value: Callable[[Array], float], at: Damped, jtj: Array, jte: Array, factor: float, least_mu: float = 1e-12
) -> Damped | None:
    """Raise μ until a step lowers F, then lower it. None above `MOST_MU`. The new record still has the old gradient."""
    mu, rejected = at.mu, []
    while not (f := value(x := at.x + marquardt_step(jtj, jte, mu))) < at.f:
        rejected.append((mu, x))
        if (mu := max(mu * factor, least_mu)) > MOST_MU:
            return None
    return Damped(x, f, at.g, max(mu / factor, least_mu), tuple(rejected))


def levenberg_marquardt(
    objective: SumOfSquares, x: Array, mu: float = 0.01, factor: float = 10.0, least_mu: float = 1e-12
) -> Generator[Damped, None, str]:
    """p. 12-25. One step is one accepted update."""
    step: Damped | None = Damped(x, objective.value(x), x, mu, ())
    while step:
        jtj, jte = objective.normal_equations(step.x)
        yield step._replace(g=2 * objective.scale * jte)
        step = marquardt_update(objective.value, step, jtj, jte, factor, least_mu)
    return "stalled"
