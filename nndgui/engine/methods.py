"""The nine training methods of the workbench, behind one interface. Each yields None where it can pause."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .adaptive import Adam
from .arrays import Array
from .gauss_newton import effective_count, outweighs_rounding
from .kalman import extended_kalman
from .line_search import Search, golden_section
from .losses import Loss
from .optimizers import MOST_MU, Damped, conjugate_gradient, marquardt_update, momentum_step, variable_rate
from .regularization import FLOOR
from .scaled_cg import scaled_conjugate_gradient

SECOND_ORDER = ("lm", "br", "ekf")
"""These need squared errors, and keep a matrix with a row and a column for each weight."""
BATCHED = ("sdbp", "mobp", "adam")
COSTLY = 1e8
"""The products in JᵀJ above which single precision is worth trying."""


class Method(NamedTuple):
    name: str
    alpha: float = 0.03
    gamma: float = 0.9
    batch: int = 0
    mu: float = 0.01
    process_noise: float = 1e-4


class Move(NamedTuple):
    """Where a step has led. `setting` is the method's own α, λ or μ."""

    x: Array
    f: float
    g: Array
    kept: bool = True
    setting: float = math.nan
    gamma: float = math.nan
    rho: float = math.nan
    stuck: bool = False
    """Whether no μ gives a lower F."""


def moves(method: Method, loss: Loss, x: Array, rng: np.random.Generator) -> Iterator[Move | None]:
    """The start, and then one move per iteration or epoch, for ever."""
    if method.name in BATCHED:
        return _descent(method, loss, x, rng)
    if method.name == "vlbp":
        trials = variable_rate(loss, x, method.alpha, method.gamma)
        return (Move(s.x, s.f, s.g, s.rule != 1, s.alpha) for s in trials)
    if method.name == "scg":
        return (Move(s.x, s.f, s.g, s.kept, s.damping) for s in scaled_conjugate_gradient(loss, x))
    if method.name == "ekf":
        return (s and Move(*s) for s in extended_kalman(loss, x, method.process_noise, rng))
    return _conjugate(loss, x) if method.name == "cg" else _marquardt(loss, x, method.mu, method.name == "br")


def _descent(method: Method, loss: Loss, x: Array, rng: np.random.Generator) -> Iterator[Move | None]:
    """Steepest descent, momentum or Adam, on all rows at once or on batches that are drawn afresh each epoch."""
    adam, dx, size = Adam(), np.zeros_like(x), method.batch if 0 < method.batch < len(loss.t) else 0
    gamma = method.gamma if method.name == "mobp" else 0.0
    while True:
        f, g = loss.evaluate(x)
        yield Move(x, f, g)
        for rows in np.split(rng.permutation(len(loss.t)), range(size, len(loss.t), size)) if size else [None]:
            if rows is not None:
                g = loss.on(rows).gradient(x)
                yield None
            if method.name == "adam":
                adam = adam.after(g)
                x = x - method.alpha * adam.direction
            else:
                x = x + (dx := momentum_step(dx, g, method.alpha, gamma))


def _conjugate(loss: Loss, x: Array) -> Iterator[Move]:
    reach = 0.01

    def search(function: Callable[[Array], float], x: Array, f: float, p: Array) -> Search:
        """Each search starts at the scale of the last one, so that it stays exact as the steps shrink."""
        nonlocal reach
        found = golden_section(function, x, f, p, epsilon=reach, tolerance=reach / 100, max_distance=1e6)
        reach = max(found.distance / 2 or reach / 100, 1e-14)
        return found

    while True:
        for leg in conjugate_gradient(loss, x, search=search):
            yield Move(x := leg.x, leg.f, leg.g, bool(leg.search and leg.search.distance))


def _marquardt(loss: Loss, x: Array, mu: float, bayesian: bool) -> Iterator[Move | None]:
    """Levenberg-Marquardt on Σe² + ρ‖x‖². Bayesian regularisation estimates ρ = α/β after each move."""
    rho, gamma, scale, moved = 0.01 * bayesian, math.nan, loss.scale, False
    tried = math.nan

    def penalised(x: Array) -> float:
        nonlocal tried
        tried = loss.value(x)
        return tried / scale + rho * float(x.dot(x))

    f, g = loss.evaluate(x)
    yield Move(x, f, g + 2 * scale * rho * x, True, mu, gamma, rho)
    single = costly = loss.t.size * len(x) ** 2 > COSTLY and loss.t.size > 10 * len(x) and loss.moderate
    while True:
        jtj, jte = yield from loss.normal_equations(x, single=single)
        if costly:
            rough, single = single, outweighs_rounding(jtj, rho if bayesian else mu)
            if rough and not single:
                jtj, jte = yield from loss.normal_equations(x)
        if moved and bayesian and np.isfinite(jtj).all():
            gamma = effective_count(jtj, rho)
            rho = max(gamma * (f / scale) / max(max(loss.count - gamma, 1) * float(x @ x), FLOOR), FLOOR)
            yield None
        jtj.flat[:: len(x) + 1] += rho
        jte += rho * x
        if moved:
            yield Move(x, f, g := 2 * scale * jte, True, mu, gamma, rho)
        step = marquardt_update(penalised, Damped(x, f / scale + rho * float(x @ x), g, mu, ()), jtj, jte, 10.0)
        while not step:
            yield Move(x, f, g, False, 10 * MOST_MU, gamma, rho, stuck=True)
        x, f, mu, moved = step.x, tried, step.mu, True
