"""Linear least squares, with or without a penalty, and orthogonal least squares (chapter 17)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array


def least_squares(u: Array, t: Array, rho: Any = 0.0) -> Array:
    """The x that minimizes ‖t − Ux‖² + Σρx², of least norm if many do. t may have a column for each of several fits.

    It solves (UᵀU + ρI)x = Uᵀt without forming UᵀU, which would square the condition number.
    """
    if np.any(rho):
        n = u.shape[1]
        u, t = np.vstack([u, np.sqrt(rho) * np.eye(n)]), np.concatenate([t, np.zeros((n, *t.shape[1:]))])
    return np.linalg.lstsq(u, t)[0]


def with_ones(a: Array) -> Array:
    """The inputs of a linear neuron with a last column for its bias."""
    return np.column_stack([a, np.ones(len(a))])


def polynomial_fit(p: Array, t: Array, degree: int) -> Array:
    """The coefficients of 1, p, p², … with the least squared error: G⁺t."""
    g = np.vander(p, degree + 1, increasing=True)
    if len(np.unique(p)) <= degree:
        return least_squares(g, t)
    sizes = np.maximum(np.abs(g).max(axis=0), 1e-100)  # scaling keeps a unique answer, and small columns with it
    return least_squares(g / sizes, t) / sizes


class Selection(NamedTuple):
    """The columns chosen so far with their error reductions, and h and o of every column for the next choice."""

    selected: tuple[int, ...]
    reductions: tuple[float, ...]
    h: Array
    o: Array
    winner: int | None


def orthogonal_least_squares(u: Array, t: Array) -> Iterator[Selection]:
    """pp. 17-21 to 17-23: choose U's columns one by one, until all that are left depend on the chosen ones."""
    m, rest, total, least = u, t, float(t @ t) or 1.0, 1e-10 * np.square(u).sum(axis=0)
    selected: tuple[int, ...] = ()
    reductions: tuple[float, ...] = ()
    while True:
        sizes = np.square(m).sum(axis=0)
        usable = sizes > least
        usable[list(selected)] = False
        h = np.divide(rest @ m, sizes, out=np.zeros(len(sizes)), where=usable)
        o = (h * np.sqrt(sizes)) ** 2 / total
        i = int(np.argmax(usable & (o >= o.max() - 1e-9))) if usable.any() else None
        yield Selection(selected, reductions, h, o, i)
        if i is None:
            return
        selected, reductions = (*selected, i), (*reductions, float(o[i]))
        m, rest = m - np.outer(m[:, i], m[:, i] @ m / sizes[i]), rest - h[i] * m[:, i]
