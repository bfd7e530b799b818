"""Bases and linear transformations (chapters 5 and 6). Sets of vectors are rows."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, unit

from .quadratic import oriented


class Orthogonalized(NamedTuple):
    """yₖ = vₖ + Σᵢ coefficients[k, i]·vᵢ. A vector that depends on the earlier ones has vₖ = 0."""

    v: Array
    coefficients: Array

    @property
    def projections(self) -> Array:
        return self.coefficients @ self.v


def gram_schmidt(y: Array) -> Orthogonalized:
    """Eq. (5.20)."""
    v, coefficients = np.array(y, dtype=float), np.zeros((len(y), len(y)))
    for k in range(len(y)):
        for i in [*range(k)] * 2:  # the second pass takes out what rounding has left
            if v[i].any():
                share = v[i] @ v[k] / (v[i] @ v[i])
                coefficients[k, i] += share
                v[k] -= share * v[i]
        if norm(v[k]) <= 1e-9 * norm(y[k]):
            v[k] = 0.0
    return Orthogonalized(v, coefficients)


def reciprocal_basis(basis: Array) -> Array | None:
    """The rows of B⁻¹, where B has the basis as columns. None if the vectors are dependent."""
    independent = abs(np.linalg.det(np.array([unit(v) for v in basis]))) > 1e-9
    return np.linalg.inv(basis.T) + 0.0 if independent else None


def direction(theta: float) -> Array:
    """The unit vector at so many degrees from the first axis."""
    angle = math.radians(theta % 360)
    return np.array([math.cos(angle), math.sin(angle)])


def angle_of(u: Array) -> float:
    """In degrees, from 0 up to 360."""
    return math.degrees(math.atan2(u[1], u[0])) % 360


def angle_between(u: Array, v: Array) -> float:
    """In degrees, from 0 to 180, for vectors that are not zero."""
    u, v = unit(u), unit(v)
    return math.degrees(2 * math.atan2(norm(u - v), norm(u + v)))


def turn(u: Array, image: Array) -> float:
    """Degrees between the lines of u and its image, from 0 to 90. Zero lies on every line."""
    angle = angle_between(u, image) if norm(u) > 0 and norm(image) > 1e-12 * norm(u) else 0.0
    return min(angle, 180 - angle)


class Spectrum(NamedTuple):
    """Real eigenvalues in ascending order and their unit eigenvectors, or else a complex pair (real, imaginary)."""

    values: Array
    vectors: Array
    pair: tuple[float, float] | None = None

    @property
    def distinct(self) -> bool:
        return not self.pair and bool(self.values[0] != self.values[1])


def spectrum(matrix: Array) -> Spectrum:
    """Of any 2×2 matrix: λ = m ± √D with m = trace/2 and D = m² − det. A shear has one eigenvector only."""
    (a, b), (c, d) = matrix.tolist()
    m, size, discriminant = (a + d) / 2, norm(matrix.ravel()), (a - d) * (a - d) / 4 + b * c
    if abs(discriminant) <= 1e-12 * size * size:
        discriminant = 0.0
    if discriminant < 0:
        return Spectrum(np.empty(0), np.empty((0, 2)), (m, math.sqrt(-discriminant)))
    values = m + math.sqrt(discriminant) * np.array([-1.0, 1.0])
    # Az = λz says that z is at right angles to the rows of A − λI.
    rows = [max(matrix - value * np.eye(2), key=norm) for value in values[: 2 if discriminant else 1]]
    if norm(rows[0]) <= 1e-9 * size:
        return Spectrum(values, np.eye(2))
    return Spectrum(values, oriented(np.array([unit(perpendicular(row)) for row in rows])))
