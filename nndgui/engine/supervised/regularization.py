"""The weight penalty, the effective number of parameters, and Bayesian regularization (chapter 13)."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import Array, norm
from nndgui.engine.network import SquaredError
from nndgui.engine.optimization.optimizers import Damped, Iterate, SumOfSquares, marquardt_update, until
from nndgui.engine.status import Status

FLOOR = 1e-12
"""The least E_D and E_W that α and β are estimated from."""
FLAT_ENOUGH = 1e-5
"""A gradient below this, times F if that is above 1, promises a fall in F that rounding can hide."""

T = TypeVar("T", bound=Iterate)


def until_settled(method: Iterator[T], max_steps: int) -> Generator[T, None, StrEnum]:
    """Run a method like `until`, but count it as converged if it stalls where the gradient has all but vanished.

    At a minimum where F is not 0, rounding decides whether the gradient gets below the tolerance before it stalls.
    """
    run = until(method, max_steps)
    step = next(run)
    while True:
        yield step
        try:
            step = next(run)
        except StopIteration as end:
            is_flat = norm(step.g) < FLAT_ENOUGH * max(step.f, 1.0)
            return Status.CONVERGED if end.value == Status.STALLED and is_flat else end.value


class Penalized:
    """Eq. (13.4): F = βE_D + αE_W, with E_D = eᵀe and E_W = xᵀx, times the scale of `errors`. For any optimiser."""

    def __init__(self, errors: SumOfSquares, alpha: float, beta: float = 1.0) -> None:
        self.errors, self.alpha, self.beta, self.scale = errors, alpha, beta, errors.scale

    def value(self, x: Array) -> float:
        return self.beta * self.errors.value(x) + self.scale * self.alpha * float(x @ x)

    def evaluate(self, x: Array) -> tuple[float, Array]:
        f, g = self.errors.evaluate(x)
        weight = self.scale * self.alpha
        return self.beta * f + weight * float(x @ x), self.beta * g + 2 * weight * x

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        return self.penalize(x, *self.errors.normal_equations(x))

    def penalize(self, x: Array, jtj: Array, jte: Array) -> tuple[Array, Array]:
        """βJᵀJ + αI and βJᵀe + αx: the penalty steers the step as well as judging it."""
        h = self.beta * jtj
        h.flat[:: len(h) + 1] += self.alpha
        return h, self.beta * jte + self.alpha * x


class Smoothed:
    """F = E_D + ρ‖Dx‖², where each row of D gives a derivative of the model at one input (E13.1 iii and iv)."""

    def __init__(self, errors: SumOfSquares, rho: float, d: Array) -> None:
        self.errors, self.penalty, self.scale = errors, rho * d.T @ d, errors.scale

    def value(self, x: Array) -> float:
        return self.errors.value(x) + self.scale * float(x @ self.penalty @ x)

    def evaluate(self, x: Array) -> tuple[float, Array]:
        return self.value(x), self.errors.evaluate(x)[1] + 2 * self.scale * self.penalty @ x

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        jtj, jte = self.errors.normal_equations(x)
        return jtj + self.penalty, jte + self.penalty @ x


def power_derivatives(p: Array, powers: Array, times: int) -> Array:
    """A row for each p, with a column for each power of it, differentiated so many times."""
    factors = np.prod(powers - np.arange(times)[:, None], axis=0)
    return factors * p[:, None] ** np.maximum(powers - times, 0)


def smoothed_parameters(g: Array, rho: float, d: Array) -> float:
    """γ = tr(G(GᵀG + ρDᵀD)⁺Gᵀ), which for D = I is `effective_parameters`."""
    inverse = np.linalg.pinv(np.vstack([g, np.sqrt(rho) * d]))
    return float(np.trace(g @ inverse[:, : len(g)]))


def curvatures(j: Array) -> Array:
    """The eigenvalues of JᵀJ that are not zero, as many as the rank of J."""
    if not j.size or not np.isfinite(j).all():
        return np.zeros(0)
    s = np.linalg.svdvals(j)
    return s[s > s[0] * max(j.shape) * np.finfo(float).eps] ** 2


def effective_parameters(eigenvalues: Array, rho: float) -> float:
    """γ = Σ λ/(λ + ρ) over the eigenvalues of JᵀJ, which is n − ρ·tr(JᵀJ + ρI)⁻¹."""
    used = eigenvalues[eigenvalues > 0]
    return float((used / (used + rho)).sum())


def shrinkage(quadratic: Quadratic, rho: Any) -> Array:
    """λ/(λ + 2ρ) for each eigenvalue of the Hessian: the share of the way to the minimum that a penalty allows."""
    values = quadratic.eigen.values
    return np.where(values > 0, values, 0.0) / (np.where(values > 0, values, 1.0) + 2 * np.asarray(rho)[..., None])


def regularized_minimum(quadratic: Quadratic, x0: Array, rho: Any) -> Array:
    """The minimum of F(x) + ρ‖x − x₀‖², a row for each ρ. At ρ = 0 it is the minimum of F that is nearest x₀."""
    z = quadratic.eigen.vectors
    return x0 + (shrinkage(quadratic, rho) * (z @ (quadratic.centre - x0))) @ z


class Evidence(NamedTuple):
    """The weights with the α and β estimated there; F and its gradient use those."""

    x: Array
    f: float
    g: Array
    mu: float
    error: float
    gamma: float
    alpha: float
    beta: float
    test: float = np.nan
    """The error on other data, for a caller who measures it."""

    @property
    def noise(self) -> float:
        """The standard deviation of the noise that β stands for."""
        return (2 * self.beta) ** -0.5


def bayesian_regularization(
    errors: SquaredError, x: Array, mu: float, factor: float, least_mu: float = 1e-12
) -> Generator[Evidence, None, StrEnum]:
    """p. 13-17: one Levenberg-Marquardt update, then γ, α and β afresh by Eq. (13.23).

    β is 1 while γ ≥ N, where the book's formula would make it negative.
    """
    network, count, rho = errors.network, errors.t.size, None
    while True:
        layers = network.forward(x, errors.p)
        j, e = network.jacobian(layers), (errors.t - layers[-1].a).ravel()
        error, size = float(e @ e), float(x @ x)
        gamma = float(len(x)) if rho is None else effective_parameters(curvatures(j), rho)
        alpha = gamma / (2 * max(size, FLOOR))
        beta = (count - gamma) / (2 * max(error, FLOOR)) if count > gamma else 1.0
        objective, rho = Penalized(errors, alpha, beta), alpha / beta
        h, half = objective.penalize(x, j.T @ j, -(e @ j))
        f = errors.scale * (beta * error + alpha * size)
        yield Evidence(x, f, 2 * errors.scale * half, mu, error, gamma, alpha, beta)
        if not (step := marquardt_update(objective.value, Damped(x, f, half, mu, ()), h, half, factor, least_mu)):
            return Status.STALLED
        x, mu = step.x, step.mu
