"""The self-organising map of chapter 26, on a square or hexagonal grid, and its errors (pp. 22-23, 22-24)."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.unsupervised.competitive import TIE, winner
from nndgui.engine.unsupervised.feature_map import grid_places


class Grid(NamedTuple):
    """Where each neuron sits, the distance D between every two, and the pairs that are neighbours."""

    places: Array
    apart: Array
    links: Array

    @classmethod
    def of(cls, rows: int, columns: int, hexagonal: bool) -> Grid:
        r, c = grid_places(rows, columns).T
        places = np.column_stack([c + r % 2 / 2, r * 3**0.5 / 2] if hexagonal else [c, r]).astype(float)
        apart = np.hypot(*(places[:, None] - places).T)
        return cls(places, apart, np.argwhere(np.triu(np.abs(apart - 1) <= TIE)))

    def neighborhood(self, d: float, gaussian: bool) -> Array:
        """h(i, j) at the radius d, by distance on the map."""
        return np.exp(-(self.apart**2) / (2 * d * d)) if gaussian and d > 1e-6 else 1.0 * (self.apart <= d + TIE)

    def link_lengths(self, w: Array) -> Array:
        return np.linalg.norm(w[self.links[:, 0]] - w[self.links[:, 1]], axis=1)

    def u_matrix(self, w: Array) -> Array:
        """Each neuron's mean weight distance to its neighbours."""
        ends = self.links.ravel()
        return np.bincount(ends, np.repeat(self.link_lengths(w), 2)) / np.bincount(ends)


def two_nearest(w: Array, p: Array) -> tuple[Array, Array, Array]:
    """For each row its winner, the runner-up, and the squared distance to every neuron."""
    middle = w.mean(axis=0)  # measured from here, the expanded square loses no digits to a far origin
    w = w - middle
    p = p - middle
    squares = (p * p).sum(axis=1, keepdims=True) + ((w * w).sum(axis=1) - 2 * p @ w.T)
    n = squares / -(float(np.abs(w).max()) ** 2 * 1e-3 + 1e-12)
    first = winner(n)
    n[np.arange(len(p)), first] = -np.inf
    return first, winner(n), np.maximum(squares, 0.0)


def blocks(w: Array, p: Array) -> Iterator[slice]:
    size = max(80_000 // max(w.shape), 16)
    return (slice(i, i + size) for i in range(0, len(p), size))


def winners(w: Array, p: Array) -> Array:
    return np.concatenate([two_nearest(w, p[rows])[0] for rows in blocks(w, p)])


class Survey(NamedTuple):
    winners: Array
    quantization_error: float
    topographic_error: float
    distortion: float


def survey(grid: Grid, w: Array, p: Array, h: Array) -> Generator[None, None, Survey]:
    """The two errors and the distortion of Eq. (22.14), with a pause after each block of rows."""
    won = np.empty(len(p), dtype=int)
    distance = 0.0
    torn = 0
    distortion = 0.0
    for rows in blocks(w, p):
        first, second, squares = two_nearest(w, p[rows])
        won[rows] = first
        distance += float(np.linalg.norm(p[rows] - w[first], axis=1).sum())
        torn += int(np.count_nonzero(grid.apart[first, second] > 1 + TIE))
        distortion += float(np.vdot(h[first], squares))
        yield None
    return Survey(won, distance / len(p), torn / len(p), distortion)


def batch_update(w: Array, p: Array, won: Array, h: Array) -> Array:
    """Each neuron moves to the mean of the rows won in its neighbourhood, if there are any."""
    sums = np.column_stack([np.bincount(won, column, len(w)) for column in p.T])
    total = (h @ np.bincount(won, minlength=len(w)))[:, None]
    return np.where(total > 0, h @ sums / np.where(total > 0, total, 1.0), w)


def incremental_update(w: Array, p: Array, h: Array, alpha: float) -> Generator[None, None, Array]:
    """The Kohonen rule for each row in turn, with pauses."""
    w = w.copy()
    rates = alpha * h[:, :, None]
    for q, row in enumerate(p):
        way = row - w
        w += rates[np.einsum("ij,ij->i", way, way).argmin()] * way
        if q % 32 == 0:
            yield None
    return w
