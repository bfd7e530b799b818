"""Bayesian estimation of one number x from measurements tᵢ = x + Gaussian noise (Problem P13.2).

Q measurements enter only through their mean and its variance σ²/Q.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

_AROUND = np.geomspace(1e-5, 12, 150)


def log_normal(x: Any, mean: float, variance: float) -> Array:
    return -((x - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance) / 2


class Prior(NamedTuple):
    """`gaussian` with this mean and variance, `laplace` ½exp(−|x − mean|), or `exponential` exp(−x) for x ≥ 0."""

    kind: str
    mean: float
    variance: float

    @property
    def peak(self) -> float:
        return 0.0 if self.kind == "exponential" else self.mean

    def log_density(self, x: Any) -> Array:
        if self.kind == "gaussian":
            return log_normal(x, self.mean, self.variance)
        return np.where(x >= 0, -x, -np.inf) if self.kind == "exponential" else -np.abs(x - self.mean) - np.log(2)

    def most_probable(self, x_ml: Any, spread: Any) -> Array:
        """The peak of the posterior, given the mean of the measurements and σ²/Q."""
        if self.kind == "gaussian":
            return (self.variance * x_ml + spread * self.mean) / (self.variance + spread)
        if self.kind == "exponential":
            return np.maximum(x_ml - spread, 0.0)
        return x_ml - np.clip(x_ml - self.mean, -spread, spread)

    def posterior(self, x: Array, x_ml: float, spread: float) -> Array:
        """Likelihood × prior with unit area. They are multiplied as logarithms, which cannot underflow."""
        peak = float(self.most_probable(x_ml, spread))

        def relative(x: Array) -> Array:
            log_likelihood = -(x - peak) * (x + peak - 2 * x_ml) / (2 * spread)
            return np.exp(log_likelihood + self.log_density(x) - self.log_density(peak))

        # No posterior is wider than its likelihood, and the grid crowds toward the peak for those that are narrower.
        grid = peak + np.sqrt(spread) * np.concatenate([-_AROUND[::-1], [0.0], _AROUND])
        grid = np.union1d(grid, np.clip(self.peak + np.array([-1e-12, 0]), grid[0], grid[-1]))  # a corner or jump
        return relative(x) / np.trapezoid(relative(grid), grid)
