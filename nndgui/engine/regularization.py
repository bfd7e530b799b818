"""The weight penalty, the effective number of parameters, and Bayesian regularization (chapter 13)."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .network import SquaredError
from .optimizers import Damped, SumOfSquares, marquardt_update
from .quadratic import Quadratic

FLOOR = 1e-12
"""The least E_D and E_W that α and β are estimated from."""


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
) -> Generator[Evidence, None, str]:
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
            return "stalled"
        x, mu = step.x, step.mu
