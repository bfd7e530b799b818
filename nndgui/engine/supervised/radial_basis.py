"""The radial basis network of chapter 17, and the ways to set its first layer. Inputs and centres are rows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from nndgui.engine.algebra.least_squares import least_squares, orthogonal_least_squares, with_ones
from nndgui.engine.arrays import Array
from nndgui.engine.network import pack
from nndgui.engine.transfer import TRANSFERS
from nndgui.engine.unsupervised.competitive import kohonen
from nndgui.engine.unsupervised.feature_map import grid_distances
from nndgui.engine.unsupervised.kmeans import squared_distances

HALF_HEIGHT = float(np.sqrt(np.log(2)))
"""A hill is at half its height this far from its centre, divided by its bias."""


def hills(p: Array, w1: Array, b1: Array | float) -> Array:
    """a¹ᵢ = exp(−(‖p − ᵢw‖b¹ᵢ)²), with a column per neuron."""
    return np.exp(squared_distances(p, w1) * -np.square(b1))


class Radial(NamedTuple):
    w1: Array
    b1: Array
    w2: Array
    b2: float
    transfer: str = "radbas"

    def distances(self, p: Array) -> Array:
        return np.sqrt(squared_distances(p, self.w1))

    def a1(self, p: Array) -> Array:
        if self.transfer == "radbas":
            return hills(p, self.w1, self.b1)
        return TRANSFERS[self.transfer].f(self.distances(p) * self.b1)

    def a2(self, p: Array) -> Array:
        return self.a1(p) @ self.w2 + self.b2

    def sse(self, p: Array, t: Array) -> float:
        e = t - self.a2(p)
        return float(e @ e)

    @property
    def weights(self) -> dict[str, Array | float]:
        return {"w1": self.w1, "b1": self.b1, "w2": self.w2, "b2": self.b2}

    @property
    def x(self) -> Array:
        return pack(*self[:4])


def unpacked(x: Array) -> Radial:
    """The one-input network of x = [w¹, b¹, w², b²]."""
    w1, b1, w2 = x[:-1].reshape(3, -1)
    return Radial(w1[:, None], b1, w2, float(x[-1]))


def largest_gap(centres: Array) -> float:
    """d_max, between neighbours on a line. Centres that all coincide get the width of the book's plots."""
    largest = float(np.diff(np.sort(centres[:, 0])).max(initial=0))
    return largest if largest > 1e-12 else 4.0


def lowe_bias(centres: Array) -> float:
    """Eq. (17.9)."""
    return math.sqrt(len(centres)) / largest_gap(centres)


def solved(
    w1: Array,
    b1: Array | float,
    p: Array,
    t: Array,
    rho: float = 0.0,
    output_bias: bool = True,
    transfer: str = "radbas",
) -> Radial:
    """The network with this first layer and the second that least squares gives it."""
    s = len(w1)
    untrained = Radial(w1, np.zeros(s) + b1, np.zeros(s), 0.0, transfer)
    a1 = untrained.a1(p)
    x = least_squares(with_ones(a1) if output_bias else a1, t, rho)
    return untrained._replace(w2=x[:s], b2=float(x[s]) if output_bias else 0.0)


def chosen_centres(p: Array, t: Array, bias: float, count: int) -> Array:
    """The first hills that orthogonal least squares picks. If too few are usable, other inputs make up the number."""
    *_, last = islice(orthogonal_least_squares(with_ones(hills(p, p, bias)), t), count + 2)
    order = dict.fromkeys(q for q in (*last.selected, *range(len(p))) if q < len(p))
    return p[np.resize(list(order), count)]


def kohonen_passes(points: Array, w1: Array, alpha: float) -> Iterator[Array]:
    """The centres at the start and after each pass of the Kohonen rule through the points in order."""
    while True:
        yield w1
        for p in points:
            way = w1 - p
            w1 = kohonen(w1, int(np.vecdot(way, way).argmin()), p, alpha)


def map_passes(points: Array, w1: Array, alpha: float) -> Iterator[Array]:
    """The same for a feature map on the most nearly square grid. In the first pass the winner's neighbours move too."""
    rows = max(k for k in range(1, math.isqrt(len(w1)) + 1) if not len(w1) % k)
    moving = grid_distances(rows, len(w1) // rows) <= 1
    yield w1
    for p in points:
        way = p - w1
        w1 = w1 + alpha * way * moving[np.vecdot(way, way).argmin(), :, None]
    yield from kohonen_passes(points, w1, alpha)


def neighbourhoods(points: Array, w1: Array, count: int) -> tuple[Array, Array]:
    """For each centre, a row with the indices of its `count` nearest inputs, and dist of Eq. (17.79)."""
    squares = squared_distances(w1, points)
    nearest = np.argsort(squares, axis=1, kind="stable")[:, :count]
    return nearest, np.maximum(np.sqrt(np.take_along_axis(squares, nearest, 1).sum(axis=1)) / nearest.shape[1], 1e-6)


class RadialError:
    """F(x) = Σ(t − a²)² of a one-input network: an objective for any optimiser."""

    scale = 1.0

    def __init__(self, p: Array, t: Array) -> None:
        self.p, self.t = p, t

    def value(self, x: Array) -> float:
        return unpacked(x).sse(self.p, self.t)

    def linearized(self, x: Array) -> tuple[Array, Array]:
        """e and ∂a²/∂x. Unlike Eq. (17.84), these forms hold where an input lies on a centre."""
        w1, b1, w2, b2, _ = net = unpacked(x)
        d, a1 = self.p - w1.T, net.a1(self.p)
        shared = 2 * w2 * b1 * d * a1
        return self.t - a1 @ w2 - b2, with_ones(np.hstack([shared * b1, -shared * d, a1]))

    def evaluate(self, x: Array) -> tuple[float, Array]:
        e, j = self.linearized(x)
        return float(e @ e), -2 * (e @ j)

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        e, j = self.linearized(x)
        return j.T @ j, -(e @ j)
