"""Self-organizing feature maps (chapter 16): neurons on a grid that learn together with their neighbors."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from nndgui.engine.arrays import Array

from .competitive import TIE
from .kmeans import quantize

CHECKPOINT = 20
"""A training keeps the weights of every so many steps, and replays the others."""


def grid_places(rows: int, columns: int) -> Array:
    """The (row, column) of each neuron, numbered row by row. A chain is a grid of one row."""
    return np.indices((rows, columns)).reshape(2, -1).T


def grid_distances(rows: int, columns: int) -> Array:
    """How far apart every two neurons are."""
    row, column = grid_places(rows, columns).T
    return np.hypot(row[:, None] - row, column[:, None] - column)


def grid_links(rows: int, columns: int) -> Array:
    """The pairs of neurons that are 1 apart."""
    index = np.arange(rows * columns).reshape(rows, columns)
    return np.column_stack([np.append(index[:, :-1], index[:-1]), np.append(index[:, 1:], index[1:])])


def annealed(start: float, floor: float, decay: float, steps: int) -> Array:
    """x(0) … x(steps) of x ← x∞ + (x − x∞)·decay, where x∞ is the smaller of `floor` and x(0)."""
    floor = min(floor, start)
    return floor + (start - floor) * decay ** np.arange(steps + 1)


def quantization_error(w: Array, points: Array) -> float:
    """The mean distance from an input to its nearest prototype."""
    return float(quantize(points, w)[1].mean())


def crossings(xy: Array, links: Array) -> Array:
    """The pairs of links that cross in the plane. Touching is not crossing, so links that share a neuron never do."""
    a, b = links.T
    (x, y), (dx, dy) = xy.T, (xy[b] - xy[a]).T
    area = dx[:, None] * (y - y[a, None]) - dy[:, None] * (x - x[a, None])
    side = ((area > 1e-14).view(np.int8) - (area < -1e-14).view(np.int8)).T.copy()
    straddles = side[a] * side[b] < 0
    pairs = np.column_stack(np.divmod(np.flatnonzero(straddles & straddles.T), max(len(links), 1)))
    return pairs[pairs[:, 0] < pairs[:, 1]]


@dataclass(eq=False)
class MapTraining:
    """One run of Eq. (16.21), from which the weights after any step can be had.

    Step k + 1 presents `points[order[k]]`. The winner learns at `rates[k]`, and every other neuron that is at most
    `radii[k]` from it at `share` of that.
    """

    start: Array
    points: Array
    order: Array
    apart: Array
    rates: Array
    radii: Array
    share: float = 1.0
    kind: str = "distance"
    _checkpoints: list[Array] = field(default_factory=list, init=False)

    def neighborhood(self, i: int, k: int) -> Array:
        """Nᵢ(d), Eq. (16.22), with the radius that holds after k steps."""
        return np.flatnonzero(self.apart[i] <= self.radii[k] + TIE)

    def weights(self, k: int) -> Array:
        """W after k steps."""
        kept = self._checkpoints = self._checkpoints or [self.start]
        while (done := (len(kept) - 1) * CHECKPOINT) + CHECKPOINT <= k:
            kept.append(self._learn(kept[-1], slice(done, done + CHECKPOINT)))
        return self._learn(kept[k // CHECKPOINT], slice(k - k % CHECKPOINT, k))

    def _learn(self, w: Array, steps: slice) -> Array:
        """The winner and the Kohonen rule of `competitive`, in place and on columns, which is four times as fast."""
        w, inner, apart, share = w.T.copy(), self.kind == "inner", self.apart, self.share
        ones, inputs = np.ones(len(w)), self.points[self.order[steps]][:, :, None]
        for p, alpha, d in zip(inputs, self.rates[steps].tolist(), (self.radii[steps] + TIE).tolist(), strict=True):
            way = p - w
            lag = -p[:, 0].dot(w) if inner else np.sqrt(ones.dot(way * way))
            i = (lag <= lag[lag.argmin()] + TIE).argmax()
            rate = (apart[i] <= d) * (alpha * share)
            rate[i] = alpha
            way *= rate
            w += way
        return w.T
