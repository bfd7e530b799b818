"""The nine training methods of the workbench, behind one interface. Each yields None where it can pause."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.optimization.adaptive_rates import Adam
from nndgui.engine.optimization.line_search import SearchRecord, golden_section
from nndgui.engine.optimization.optimizers import (
    MOST_MU,
    Damped,
    Rule,
    conjugate_gradient,
    marquardt_update,
    momentum_step,
    variable_rate,
)
from nndgui.engine.supervised.regularization import FLOOR

from .gauss_newton import effective_count, outweighs_rounding
from .kalman import extended_kalman
from .losses import Loss
from .noise import noise_bound
from .scaled_cg import scaled_conjugate_gradient

SECOND_ORDER = ("lm", "br", "ekf")
"""These need squared errors, and keep a matrix with a row and a column for each weight."""
BATCHED = ("sdbp", "mobp", "adam")
COSTLY = 1e8
"""The products in JᵀJ above which single precision is worth trying."""
WARM_UP_RATE = 0.05
WARM_UP_BATCHES = 100
BOUNDED_STEPS = 30
"""So long the errors of `br` may still be mostly what the network has not yet learned."""
SHORT = 1000
"""With more rows than this, the errors outweigh the penalty from the start."""


class Method(NamedTuple):
    name: str
    alpha: float = 0.03
    gamma: float = 0.9
    batch: int = 0
    mu: float = 0.01
    process_noise: float = 1e-4
    fourfold: bool = False
    """Whether `scg` raises λ fourfold instead of by Møller's rule."""
    warm_up: int = 0
    """Epochs of Adam before the method itself begins."""
    bound_noise: bool = False
    """Whether `br` keeps its first estimates of the noise below what the table can hold."""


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
    if method.warm_up:
        return _warmed_up(method, loss, x, rng)
    if method.name in BATCHED:
        return _descent(method, loss, x, rng)
    if method.name == "vlbp":
        trials = variable_rate(loss, x, method.alpha, method.gamma)
        return (Move(s.x, s.f, s.g, s.rule != Rule.REJECTED, s.alpha) for s in trials)
    if method.name == "scg":
        tries = scaled_conjugate_gradient(loss, x, fourfold=method.fourfold)
        return (Move(s.x, s.f, s.g, s.kept, s.damping) for s in tries)
    if method.name == "ekf":
        return (s and Move(*s) for s in extended_kalman(loss, x, method.process_noise, rng))
    return _conjugate(loss, x) if method.name == "cg" else _marquardt(method, loss, x)


def _warmed_up(method: Method, loss: Loss, x: Array, rng: np.random.Generator) -> Iterator[Move | None]:
    """Adam on batches, at a rate that falls evenly to zero, and then the method itself.

    On a long table Adam comes near a minimum much sooner than a method that reads every row for each move, but it
    never gets as close.
    """
    rough = loss.in_single_precision()
    adam = Adam()
    parts = np.array_split(rng.permutation(len(loss.t)), min(WARM_UP_BATCHES, max(len(loss.t), 1)))
    batches = [rough.on(rows) for rows in parts]
    updates = method.warm_up * len(batches)
    for _ in range(method.warm_up):
        yield Move(x, *rough.evaluate(x))
        for i in rng.permutation(len(batches)):
            rate = WARM_UP_RATE * (1 - adam.k / updates)
            adam = adam.after(batches[i].gradient(x))
            x = x - rate * adam.direction
            yield None
    yield from moves(method._replace(warm_up=0), loss, x, rng)


def _descent(method: Method, loss: Loss, x: Array, rng: np.random.Generator) -> Iterator[Move | None]:
    """Steepest descent, momentum or Adam, on all rows at once or on batches that are drawn afresh each epoch."""
    adam = Adam()
    dx = np.zeros_like(x)
    size = method.batch if 0 < method.batch < len(loss.t) else 0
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

    def search(function: Callable[[Array], float], x: Array, f: float, p: Array) -> SearchRecord:
        """Each search starts at the scale of the last one, so that it stays exact as the steps shrink."""
        nonlocal reach
        found = golden_section(function, x, f, p, epsilon=reach, tolerance=reach / 100, max_distance=1e6)
        reach = max(found.distance / 2 or reach / 100, 1e-14)
        return found

    while True:
        for leg in conjugate_gradient(loss, x, search=search):
            yield Move(x := leg.x, leg.f, leg.g, bool(leg.search and leg.search.distance))


def _marquardt(method: Method, loss: Loss, x: Array) -> Iterator[Move | None]:
    """Levenberg-Marquardt on Σe² + ρ‖x‖². Bayesian regularisation estimates ρ = α/β after each move.

    Eq. (13.23) takes all errors for noise, which holds only near a minimum. On a short table, the errors of the first
    steps can give a ρ that shrinks the weights, which raises ρ again, until the network is a plane or a constant.
    """
    bayesian = method.name == "br"
    mu = method.mu
    rho = 0.01 * bayesian
    gamma = math.nan
    scale = loss.scale
    moved = 0
    tried = math.nan

    def penalised(x: Array) -> float:
        nonlocal tried
        tried = loss.value(x)
        return tried / scale + rho * float(x.dot(x))

    f, g = loss.evaluate(x)
    yield Move(x, f, g + 2 * scale * rho * x, True, mu, gamma, rho)
    most_noise = math.inf
    if bayesian and method.bound_noise and len(loss.t) <= SHORT:
        most_noise = yield from noise_bound(loss.p, loss.t)
    single = costly = loss.t.size * len(x) ** 2 > COSTLY and loss.t.size > 10 * len(x) and loss.moderate
    while True:
        jtj, jte = yield from loss.normal_equations(x, single=single)
        if costly:
            rough = single
            single = outweighs_rounding(jtj, rho if bayesian else mu)
            if rough and not single:
                jtj, jte = yield from loss.normal_equations(x)
        if moved and bayesian and np.isfinite(jtj).all():
            gamma = effective_count(jtj, rho)
            freedom = max(loss.count - gamma, 1)
            noise = min(f / scale, freedom * most_noise) if moved <= BOUNDED_STEPS else f / scale
            rho = max(gamma * noise / max(freedom * float(x @ x), FLOOR), FLOOR)
            yield None
        jtj.flat[:: len(x) + 1] += rho
        jte += rho * x
        if moved:
            yield Move(x, f, g := 2 * scale * jte, True, mu, gamma, rho)
        step = marquardt_update(penalised, Damped(x, f / scale + rho * float(x @ x), g, mu, ()), jtj, jte, 10.0)
        while not step:
            yield Move(x, f, g, False, 10 * MOST_MU, gamma, rho, stuck=True)
        x = step.x
        f = tried
        mu = step.mu
        moved += 1
