"""Eigenvalues and eigenvectors of any small real matrix (chapter 6), with repeated eigenvalues found exactly.

Rounding splits an eigenvalue that is repeated m times by about the m-th root of the precision, so the repeated
factors of the characteristic polynomial are found in fractions.
"""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from nndgui.engine.arrays import Array

from .elimination import CANCELLED, as_fraction, denoised, difference, null_space, reduced

LARGEST_WHOLE_ENTRY = 100


class Eigenspace(NamedTuple):
    value: complex
    multiplicity: int
    vectors: Array
    """Rows. A defective matrix has fewer than the multiplicity."""


def characteristic_polynomial(matrix: Array) -> Array:
    """The coefficients of |λI − A| as fractions, from the constant up, by the method of Faddeev and LeVerrier."""
    exact = np.array([[as_fraction(entry) or Fraction(str(entry)) for entry in row] for row in matrix.tolist()])
    denominator = math.lcm(*(entry.denominator for entry in exact.flat))
    whole = np.array([[int(entry * denominator) for entry in row] for row in exact], dtype=object)
    identity = np.eye(len(matrix), dtype=object)
    coefficients, partial = [Fraction(1)], identity
    for k in range(1, len(matrix) + 1):
        partial = whole @ partial
        coefficient = -partial.trace() // k
        partial = partial + coefficient * identity
        coefficients.insert(0, Fraction(coefficient, denominator**k))
    return np.array(coefficients)


def _common_factor(p: Array, q: Array) -> Array:
    """Euclid's algorithm."""
    while q.any():
        p, q = q / q[-1], polynomial.polydiv(p, q)[1]
    return p


def _factors_by_multiplicity(p: Array) -> list[Array]:
    """The polynomials whose roots are the simple roots of p, its double roots, and so on."""
    at_least: list[Array] = []
    while len(p) > 1:
        repeated = _common_factor(p, polynomial.polyder(p))
        at_least.append(polynomial.polydiv(p, repeated)[0])
        p = repeated
    return [polynomial.polydiv(outer, inner)[0] for outer, inner in pairwise([*at_least, p])]


def _polished(root: complex, factor: Array) -> complex:
    """The root after one step of Newton's method, if that is small, and without a real part that is only rounding."""
    if not root.imag:
        x = Fraction(root.real)
        slope = polynomial.polyval(x, polynomial.polyder(factor))
        change = float(polynomial.polyval(x, factor) / slope) if slope else 0.0
        return root - change if abs(change) < 1e-6 * abs(root) else root
    real, imaginary = (part if abs(part) > CANCELLED * abs(root) else 0.0 for part in (root.real, root.imag))
    return complex(real, imaginary)


def eigenvalues(matrix: Array) -> dict[complex, int]:
    """Each eigenvalue with its multiplicity, by ascending real part. Of a pair, a + bj comes before a − bj."""
    factors = _factors_by_multiplicity(characteristic_polynomial(matrix))
    found: dict[complex, int] = {}
    for multiplicity, factor in enumerate(factors, start=1):
        roots = np.linalg.eigvals(matrix) if len(factors) == 1 else np.roots(factor[::-1].astype(float))
        if factor[0] == 0:
            roots[abs(roots).argmin()] = 0
        for root in roots.tolist():
            value = _polished(complex(root), factor)
            value = next((known for known in found if abs(known - value) <= CANCELLED * abs(value)), value)
            found[value] = found.get(value, 0) + multiplicity
    return {value: found[value] for value in sorted(found, key=lambda z: (float(f"{z.real:.10g}"), -z.imag))}


def shifted(matrix: Array, value: complex) -> Array:
    """A − λI."""
    return difference(matrix, (value if value.imag else value.real) * np.eye(len(matrix)))


def in_whole_numbers(vector: Array) -> Array:
    """The smallest multiple of a vector that has small whole entries, or else the vector itself."""
    parts = [as_fraction(part) for part in (*vector.real, *vector.imag)]
    scale = math.lcm(*(part.denominator for part in parts if part is not None))
    return np.round(scale * vector) if None not in parts and scale <= LARGEST_WHOLE_ENTRY else vector


def eigenspaces(matrix: Array) -> list[Eigenspace]:
    """Eq. (6.48) for each eigenvalue. A vector has whole entries if it can, and otherwise a leading 1."""
    spaces = []
    for value, multiplicity in eigenvalues(matrix).items():
        singular = shifted(matrix, value)
        vectors = null_space(singular)
        if not 1 <= len(vectors) <= multiplicity:  # rounding has misled the elimination
            _left, sizes, right = np.linalg.svd(singular)
            count = np.clip((sizes <= CANCELLED * sizes[0]).sum(), 1, multiplicity)
            vectors = right[-count:].conj()
            vectors[abs(vectors) < CANCELLED] = 0
        spaces.append(
            Eigenspace(value, multiplicity, np.array([in_whole_numbers(z) for z in denoised(reduced(vectors))]))
        )
    return spaces
