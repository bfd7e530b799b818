"""Taylor series and directional derivatives (chapter 8)."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array

from .formula import Formula
from .quadratic import Eigensystem, eigensystem


def partial_sums(coefficients: Array, delta: Any) -> Array:
    """Eq. (8.1) cut off after each term: F₀, F₁, … along the last axis, at the distances x − x*."""
    return np.cumsum(coefficients * np.power.outer(delta, np.arange(len(coefficients))), axis=-1)


class Expansion:
    """A function's value f, gradient g and Hessian A at the point x."""

    def __init__(self, function: Formula, x: Array) -> None:
        values, n = np.array(function.second_order(*x.tolist())), len(x)
        self.x, self.f, self.g, self.a = x, float(values[0]), values[1 : n + 1], values[n + 1 :].reshape(n, n)
        self.defined = bool(np.isfinite(values).all())

    @cached_property
    def eigen(self) -> Eigensystem | None:
        return eigensystem(self.a) if self.defined else None

    @property
    def stationary(self) -> Array | None:
        """x − A⁻¹g, where the second-order approximation is level. None if A is singular."""
        if not self.eigen or self.eigen.kind == "singular":
            return None
        values, vectors = self.eigen
        return self.x - (vectors @ self.g / values) @ vectors

    @property
    def d(self) -> Array:
        """The linear term of the second-order approximation, multiplied out."""
        return self.g - self.a @ self.x

    @property
    def c(self) -> float:
        return float(self.f - self.g @ self.x + self.x @ self.a @ self.x / 2)

    def approximation(self, x: Array, order: int = 2) -> Array:
        """Eq. (8.9), at an array whose last axis is x."""
        delta = x - self.x
        slope = self.g + delta @ self.a / 2 if order == 2 else self.g if order else np.zeros(len(self.g))
        return self.f + np.einsum("...i,...i", slope, delta)

    def slope(self, p: Array) -> Any:
        """Eq. (8.12), along p or along each row of p."""
        return p @ self.g / np.linalg.norm(p, axis=-1)

    def curvature(self, p: Array) -> Any:
        """Eq. (8.13)."""
        return np.sum(p @ self.a * p, axis=-1) / np.sum(p * p, axis=-1)
