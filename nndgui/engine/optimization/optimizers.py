"""The optimisers of chapters 9 and 12.

Each is a generator that starts with the initial point and goes on for ever, unless the method itself gives up and
returns the reason. `until` adds the stopping rules. Every record begins with x, F(x) and the gradient g.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from enum import IntEnum, StrEnum
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from nndgui.engine.arrays import DIVERGED, Array, norm
from nndgui.engine.status import Status

from .line_search import SearchRecord, golden_section

MOST_MU = 1e10
AT_REST = 1e-6
"""A method whose next move is shorter than this has stopped moving."""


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


class Moving(NamedTuple):
    """A point of a method that can move on where the gradient is zero. `dx` is its next move."""

    x: Array
    f: float
    g: Array
    dx: Array


T = TypeVar("T", bound=Iterate)


def at_rest(step: Iterate) -> bool:
    """Whether a method stays where the gradient is zero. Momentum and single examples can carry it on."""
    return not isinstance(step, Moving | Trial) or norm(step.dx) < AT_REST


def until(
    method: Iterator[T], max_steps: int, *, tolerance: float = 1e-8, goal: float = -math.inf
) -> Generator[T, None, StrEnum]:
    """Run `method` until it has `diverged`, `converged`, given up or hit `max_steps`.

    It has converged if F ≤ goal, or if it is at rest with ‖g‖ < tolerance.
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
            return Status.DIVERGED
        yield step
        if not (size <= DIVERGED**2 and math.isfinite(step.f + slope)):
            return Status.DIVERGED
        if (slope < tolerance * tolerance and at_rest(step)) or step.f <= goal:
            return Status.CONVERGED
        if k >= max_steps:
            return Status.MAX_STEPS
        k += 1


def steepest_descent(objective: Objective, x: Array, alpha: float) -> Iterator[Point]:
    """Eq. (9.10): move against the gradient."""
    while True:
        f, g = objective.evaluate(x)
        yield Point(x, f, g)
        x = x - alpha * g


def incremental(
    objective: SumOverExamples, x: Array, alpha: float, passes: Iterable[Iterable[int]]
) -> Iterator[Moving]:
    """Eqs. (11.46), (11.47): update after every example. Each item of `passes` lists the examples of one step."""
    for examples in passes:
        start = x
        for q in examples:
            x = x - alpha * objective.example_gradient(x, q)
        yield Moving(start, *objective.evaluate(start), x - start)


def momentum_step(dx: Array, g: Array, alpha: float, gamma: float) -> Array:
    """Eq. (12.9). Most libraries leave out the factor (1 − γ); the book keeps it."""
    return gamma * dx - ((1 - gamma) * alpha) * g


def momentum(objective: Objective, x: Array, alpha: float, gamma: float) -> Iterator[Moving]:
    """Steepest descent through a low-pass filter."""
    dx = np.zeros_like(x)
    while True:
        f, g = objective.evaluate(x)
        dx = momentum_step(dx, g, alpha, gamma)
        yield Moving(x, f, g, dx)
        x = x + dx


class Rule(IntEnum):
    """What became of a trial, numbered as on p. 12-12."""

    START = 0
    REJECTED = 1
    FELL = 2
    ROSE = 3
    """F rose so little that the trial is accepted."""


class Trial(NamedTuple):
    """A point, and the trial that was judged last. α, γ and the move `dx` are those of the next trial."""

    x: Array
    f: float
    g: Array
    trial: Array
    f_trial: float
    rule: Rule
    alpha: float
    gamma: float
    dx: Array


def variable_rate(
    objective: Objective, x: Array, alpha: float, gamma: float, eta: float = 1.05, rho: float = 0.7, zeta: float = 0.04
) -> Iterator[Trial]:
    """The three rules of p. 12-12. One step is one trial, accepted or not."""
    f, g = objective.evaluate(x)
    step = Trial(x, f, g, x, f, Rule.START, alpha, gamma, momentum_step(np.zeros_like(x), g, alpha, gamma))
    while True:
        yield step
        trial = step.x + step.dx
        f, g = objective.evaluate(trial)
        if not f <= step.f + zeta * abs(step.f):
            alpha *= rho
            step = Trial(step.x, step.f, step.g, trial, f, Rule.REJECTED, alpha, 0.0, -alpha * step.g)
        else:
            rule = Rule.FELL if f < step.f else Rule.ROSE
            if rule == Rule.FELL:
                alpha *= eta
            step = Trial(trial, f, g, trial, f, rule, alpha, gamma, momentum_step(step.dx, g, alpha, gamma))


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
    search: SearchRecord | None
    beta: float
    p: Array


LineSearch = Callable[[Callable[[Array], float], Array, float, Array], SearchRecord]


def conjugate_gradient(
    objective: Objective,
    x: Array,
    formula: str = "polak_ribiere",
    reset: int | None = None,
    search: LineSearch = golden_section,
    first_direction: Array | None = None,
) -> Generator[Leg, None, StrEnum]:
    """pp. 12-14 to 12-19. It restarts from −g after `reset` searches (default: one per variable), or if stuck."""
    f, g = objective.evaluate(x)
    leg, since_restart = Leg(x, f, g, None, 0.0, -g if first_direction is None else first_direction), 0
    while True:
        yield leg
        found = search(objective.value, leg.x, leg.f, leg.p)
        if not found.distance and np.array_equal(leg.p, -leg.g):
            return Status.STALLED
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
) -> Generator[Damped, None, StrEnum]:
    """p. 12-25. One step is one accepted update."""
    step: Damped | None = Damped(x, objective.value(x), x, mu, ())
    while step:
        jtj, jte = objective.normal_equations(step.x)
        yield step._replace(g=2 * objective.scale * jte)
        step = marquardt_update(objective.value, step, jtj, jte, factor, least_mu)
    return Status.STALLED
