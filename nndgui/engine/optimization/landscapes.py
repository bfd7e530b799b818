"""Error surfaces of two weights on which to compare ways of searching.

Each takes an array whose last axis is x, for many points at once.
"""

from __future__ import annotations

from typing import NamedTuple, Protocol

import numpy as np

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import Array


class Landscape(Protocol):
    def __call__(self, x: Array) -> Array: ...
    def gradient(self, x: Array) -> Array: ...


class Valley(Quadratic):
    """F = ½xᵀAx."""

    def __init__(self, a: Array) -> None:
        super().__init__(a, np.zeros(len(a)))

    def gradient(self, x: Array) -> Array:
        return x @ self.a


class Saddle:
    """F = x₁²/2 + (x₂² − 1)²/4: a saddle at the origin between minima at (0, ±1)."""

    def __call__(self, x: Array) -> Array:
        return x[..., 0] ** 2 / 2 + (x[..., 1] ** 2 - 1) ** 2 / 4

    def gradient(self, x: Array) -> Array:
        g = np.array(x, dtype=float)
        g[..., 1] *= x[..., 1] ** 2 - 1
        return g


class Banana:
    """F = (1 − x₁)²/10 + (x₂ − x₁²)²: a curved valley that ends at (1, 1)."""

    def __call__(self, x: Array) -> Array:
        return (1 - x[..., 0]) ** 2 / 10 + (x[..., 1] - x[..., 0] ** 2) ** 2

    def gradient(self, x: Array) -> Array:
        g = np.empty(x.shape)
        g[..., 1] = 2 * (x[..., 1] - x[..., 0] ** 2)
        g[..., 0] = (x[..., 0] - 1) / 5 - 2 * x[..., 0] * g[..., 1]
        return g


class Ripples(NamedTuple):
    """F = Σ[0.1xᵢ² + ripple·(1 − cos 3xᵢ)]."""

    ripple: float

    def __call__(self, x: Array) -> Array:
        parts = 0.1 * x * x + self.ripple * (1 - np.cos(3 * x))
        return parts[..., 0] + parts[..., 1]

    def gradient(self, x: Array) -> Array:
        return 0.2 * x + 3 * self.ripple * np.sin(3 * x)


class SineNeuron:
    """The mean squared error of a = sin(x₁p + x₂) against t = sin(2p + 1)."""

    p = np.linspace(-2, 2, 21)
    t = np.sin(2 * p + 1)
    inputs = np.array([p, np.ones_like(p)])

    def __call__(self, x: Array) -> Array:
        e = self.t - np.sin(x @ self.inputs)
        return np.einsum("...q,...q", e, e) / len(self.p)

    def gradient(self, x: Array) -> Array:
        n = x @ self.inputs
        return -2 * ((self.t - np.sin(n)) * np.cos(n)) @ self.inputs.T / len(self.p)
