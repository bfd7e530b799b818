"""Quadratic functions and the eigensystems that decide their shape (chapters 6 and 8)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm


class Eigensystem(NamedTuple):
    """Ascending eigenvalues, and unit eigenvectors as rows, each with its first nonzero entry positive."""

    values: Array
    vectors: Array

    @property
    def kind(self) -> str:
        """`singular`, `minimum`, `maximum` or `saddle`."""
        if not self.values.all():
            return "singular"
        return "minimum" if self.values[0] > 0 else "maximum" if self.values[-1] < 0 else "saddle"

    @property
    def max_stable_rate(self) -> float | None:
        """Eq. (9.25): steepest descent is stable for α < 2/λmax."""
        return 2 / float(self.values[-1]) if self.values[-1] > 0 else None


def oriented(vectors: Array) -> Array:
    """Rows signed so that the first entry that is not zero is positive."""
    first = np.argmax(np.abs(vectors) > 1e-12, axis=1)
    return vectors * np.where(vectors[np.arange(len(vectors)), first] < 0, -1.0, 1.0)[:, None] + 0.0


def eigensystem(a: Array) -> Eigensystem:
    """Of a symmetric matrix. An eigenvalue within 10⁻⁹ × max(1, largest |λ|) of zero is exactly zero."""
    values, vectors = np.linalg.eigh(a)
    values[np.abs(values) <= 1e-9 * max(1.0, np.abs(values).max())] = 0.0
    return Eigensystem(values, oriented(vectors.T))


class Quadratic:
    """Eq. (8.35): F(x) = ½xᵀAx + dᵀx + c. Call it on an array whose last axis is x to get many values at once."""

    def __init__(self, a: Array, d: Array, c: float = 0.0) -> None:
        self.a, self.d, self.c = (a + a.T) / 2, d, c
        self.eigen = eigensystem(self.a)

    def __call__(self, x: Array) -> Array:
        return np.einsum("...i,...i", x @ self.a / 2 + self.d, x) + self.c

    def value(self, x: Array) -> float:
        return self.evaluate(x)[0]

    def evaluate(self, x: Array) -> tuple[float, Array]:
        g = self.a.dot(x) + self.d
        return float((g + self.d).dot(x)) / 2 + self.c, g

    def hessian(self, x: Array) -> Array:
        return self.a

    @property
    def centre(self) -> Array:
        """−A⁺d: the stationary point nearest the origin, if there is one."""
        values, vectors = self.eigen
        along = np.divide(vectors @ self.d, values, out=np.zeros(len(values)), where=values != 0)
        return -(along @ vectors) + 0.0

    @property
    def stationary(self) -> Array | None:
        x = self.centre
        singular = self.eigen.kind == "singular"
        return None if singular and norm(self.a @ x + self.d) > 1e-9 * max(1.0, norm(self.d)) else x

    @property
    def kind(self) -> str:
        """The seven cases of p. 8-19."""
        if self.eigen.kind != "singular":
            return "saddle" if self.eigen.kind == "saddle" else f"strong {self.eigen.kind}"
        if self.stationary is None:
            return "no stationary point"
        total = self.eigen.values.sum()
        return "flat" if total == 0 else "weak minimum" if total > 0 else "weak maximum"
