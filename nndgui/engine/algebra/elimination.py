"""Gauss-Jordan elimination as it is done by hand, and what follows from it. Entries may be complex."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

CANCELLED = 1e-11
"""A sum that is this small beside its terms is zero but for rounding. The test does not depend on the scale."""
NOISE = 1e-13
SMALLEST_PIVOT = 0.01
"""Of the largest entry of its column. By hand one takes the first entry that is not zero, which can lose digits."""


def as_fraction(value: float, largest_denominator: int = 1000) -> Fraction | None:
    """The simple fraction that a number is, but for rounding."""
    if not abs(value) < 1e9:
        return None
    near = Fraction(value).limit_denominator(largest_denominator)
    allowed = min(CANCELLED * abs(value), 1e-5 / near.denominator**2)
    return near if abs(near - value) <= allowed else None


def difference(a: Array, b: Array) -> Array:
    """a − b, with exact zeros where they cancel."""
    return np.where(abs(a - b) <= CANCELLED * abs(a), 0, a - b)


def product(a: Array, b: Array) -> Array:
    """The matrix product, with exact zeros where its terms cancel."""
    total = a @ b
    return np.where(abs(total) <= CANCELLED * (abs(a) @ abs(b)), 0, total)


def denoised(matrix: Array) -> Array:
    """With zeros for the real and imaginary parts that are only rounding beside the largest entry of their row."""
    noise = NOISE * abs(matrix).max(axis=1, keepdims=True, initial=0)
    real, imaginary = (np.where(abs(part) <= noise, 0, part) for part in (matrix.real, matrix.imag))
    return real + 1j * imaginary if np.iscomplexobj(matrix) else real


class Pivot(NamedTuple):
    """To clear a column, row `source` moves up to `row`, is divided by `value`, and is taken from the others."""

    row: int
    column: int
    source: int
    value: complex
    after: Array


def eliminate(matrix: Array, columns: int | None = None) -> list[Pivot]:
    """The steps to the reduced row echelon form, with pivots in the first `columns`. Their number is the rank."""
    pivots: list[Pivot] = []
    for column in range(matrix.shape[1] if columns is None else columns):
        row = len(pivots)
        sizes = abs(matrix[row:, column])
        if not sizes.any():
            continue
        source = row + int(np.argmax(sizes > SMALLEST_PIVOT * sizes.max()))
        swapped = matrix.copy()
        swapped[[row, source]] = matrix[[source, row]]
        value = swapped[row, column]
        leading = swapped[row] / value
        matrix = difference(swapped, np.outer(swapped[:, column], leading))
        matrix[row] = leading
        pivots.append(Pivot(row, column, source, value, matrix))
    return pivots


def _echelon(matrix: Array) -> tuple[list[int], Array]:
    """The columns that have a pivot, and the rows of `reduced`."""
    pivots = eliminate(matrix)
    rows = pivots[-1].after[: len(pivots)] if pivots else matrix[:0]
    return [pivot.column for pivot in pivots], rows


def reduced(matrix: Array) -> Array:
    """The rows of the reduced row echelon form that are not zero."""
    return _echelon(matrix)[1]


def determinant(matrix: Array) -> float:
    pivots = eliminate(matrix)
    if len(pivots) < len(matrix):
        return 0.0
    return float(np.prod([one.value if one.source == one.row else -one.value for one in pivots]).real)


def solve(matrix: Array, right: Array) -> Array | None:
    """The one X with matrix·X = right. It is None if the columns are dependent, or if there is no solution."""
    width = matrix.shape[1]
    pivots = eliminate(np.hstack([matrix, right]), width)
    if len(pivots) < width or pivots[-1].after[width:].any():
        return None
    return pivots[-1].after[:width, width:]


def inverse(matrix: Array) -> Array | None:
    return solve(matrix, np.eye(len(matrix)))


def null_space(matrix: Array) -> Array:
    """Rows z with matrix·z = 0: one for each column without a pivot, which has a 1 in that place."""
    bound, rows = _echelon(matrix)
    free = [column for column in range(matrix.shape[1]) if column not in bound]
    vectors = np.eye(matrix.shape[1], dtype=matrix.dtype)[free]
    vectors[:, bound] = -rows[:, free].T
    return vectors


def rank_factors(matrix: Array) -> tuple[Array, Array]:
    """C and F with matrix = CF, where C holds independent columns of the matrix and F has independent rows."""
    bound, rows = _echelon(matrix)
    return matrix[:, bound], rows


def pseudoinverse(matrix: Array) -> Array:
    """F⁺C⁺, so that it agrees with the rank that elimination finds."""
    columns, rows = rank_factors(matrix)
    return product(_left_inverse(rows.T).T, _left_inverse(columns))


def _left_inverse(matrix: Array) -> Array:
    """The pseudoinverse of independent columns, with exact zeros in place of rounding noise."""
    square = inverse(matrix) if matrix.size and len(matrix) == matrix.shape[1] else None
    if square is not None:
        return square
    return denoised(np.linalg.pinv(matrix, rtol=0))
