"""The Hopfield network in continuous time (chapter 21). Arrays of outputs have a as their last axis."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .integrator import Rate, Tolerance, Vector, solve

EDGE = 0.999
"""At finite gain a start is kept this far inside the cube, whose border lies at n = ±∞."""
_QUARTER = math.pi / 2


class Hopfield(NamedTuple):
    """ε dn/dt = −n + Wa + b, with a = (2/π) arctan(γπn/2). It is solved for x = γπn/2, so no gain magnifies errors.

    A `gain` of infinity is the high-gain limit, and at 0 the output is 0 whatever n may be.
    """

    w: Array
    b: Array
    gain: float

    def output(self, n: Array) -> Array:
        return np.sign(n) if self.gain == math.inf else np.arctan(self.gain * _QUARTER * n) / _QUARTER

    def start(self, a0: Array) -> Array:
        edge = 1.0 if self.gain == math.inf else EDGE if self.gain else 0.0
        return np.clip(a0, -edge, edge) + 0.0

    def v(self, a: Array) -> Array:
        """The Lyapunov function."""
        quadratic = -((0.5 * a @ self.w + self.b) * a).sum(axis=-1)
        if self.gain in (0, math.inf):
            return quadratic
        return quadratic - np.log(np.cos(_QUARTER * a)).sum(axis=-1) / (self.gain * _QUARTER**2)

    def path(self, a0: Array, t: Array, epsilon: float) -> Iterator[Array]:
        """Blocks of a(t)."""
        a0, t = self.start(a0), t / epsilon
        if not self.gain:
            yield np.zeros((len(t), len(a0)))
        elif self.gain == math.inf:
            yield from (np.clip(a, -1, 1) for a in solve(self._descent(), a0.tolist(), t, Tolerance(2e-7, 0)))
        else:
            error = max(1e-7 / (1 + self.gain * np.abs(self.w - self.w.T).max() * t[-1]), 1e-12)  # it may circle
            blocks = solve(self._rate(), np.tan(_QUARTER * a0).tolist(), t, Tolerance(error / 10, error))
            yield from (np.arctan(x) / _QUARTER for x in blocks)

    def _rate(self) -> Rate:
        w, b, atan = self.gain * self.w, self.gain * _QUARTER * self.b, math.atan
        if len(b) > 2:
            return lambda x: ((w * np.arctan(x)).sum(axis=1) + b - x).tolist()
        (w11, w12), (w21, w22) = w.tolist()
        b1, b2 = b.tolist()

        def rate(x: Vector) -> Vector:
            a1, a2 = atan(x[0]), atan(x[1])
            return w11 * a1 + w12 * a2 + b1 - x[0], w21 * a1 + w22 * a2 + b2 - x[1]

        return rate

    def _descent(self) -> Rate:
        """Steepest descent inside the cube: an element at ±1 stays there while its rate points outward."""
        w, b = self.w, self.b

        def rate(y: Vector) -> Vector:
            a = np.array([1.0 if v > 1 else -1.0 if v < -1 else v for v in y])
            slopes = ((w * a).sum(axis=1) + b).tolist()
            return [0.0 if abs(v) >= 1 and v * slope > 0 else slope for v, slope in zip(y, slopes, strict=True)]

        return rate

    # Two neurons

    def minima(self) -> Array:
        """The stable end points, rounded to 0.001 and sorted."""
        points = self._resting_faces() if self.gain == math.inf else self._stable_roots()
        return np.array(sorted({(round(a1, 3) + 0.0, round(a2, 3) + 0.0) for a1, a2 in points})).reshape(-1, 2)

    def _stable_roots(self) -> Iterator[Vector]:
        """Newton's method, with each neuron starting at rest, at its knee or saturated."""
        rate, ((w11, w12), (w21, w22)) = self._rate(), (self.gain * self.w).tolist()
        for x1, x2 in product((-1e9, -1.5, 0.0, 1.5, 1e9), repeat=2):
            for _ in range(60):
                s1, s2 = 1 / (1 + x1 * x1), 1 / (1 + x2 * x2)
                a, b, c, d = w11 * s1 - 1, w12 * s2, w21 * s1, w22 * s2 - 1
                (f, g), determinant = rate((x1, x2)), a * d - b * c
                if not determinant:
                    break
                d1, d2 = (d * f - b * g) / determinant, (a * g - c * f) / determinant
                if abs(d1) * s1 + abs(d2) * s2 < 1e-6 and abs(f) + abs(g) < 1e-4 * (1 + abs(x1) + abs(x2)):
                    if determinant > 0 > a + d:
                        yield math.atan(x1 - d1) / _QUARTER, math.atan(x2 - d2) / _QUARTER
                    break
                # A full step through the middle of an arctangent overshoots, so stop there first.
                x1, x2 = (0.0 if abs(x) > 0.5 and x * (x - step) < 0 else x - step for x, step in ((x1, d1), (x2, d2)))

    def _resting_faces(self) -> Iterator[Vector]:
        """On each corner, edge and the inside: where the free elements are at a stable rest and the others push out."""
        for face in product((-1.0, 0.0, 1.0), repeat=2):
            a = np.array(face)
            free = a == 0
            if free.any():
                inner = self.w[free][:, free]
                if np.trace(inner) >= 0 or np.linalg.det(-inner) <= 1e-12:
                    continue
                a[free] = np.linalg.solve(inner, -(self.w @ a + self.b)[free])
            if np.abs(a).max() <= 1 + 1e-12 and ((self.w @ a + self.b) * a > 1e-12)[~free].all():
                yield a.tolist()

    def basins(self, minima: Array, cells: int = 72) -> Array:
        """For each cell of the square, top row first, the index of the minimum that it leads to."""
        line = (np.arange(cells) + 0.5) / cells * 2 - 1
        starts = np.column_stack([np.tile(line, cells), np.repeat(-line, cells)])
        ends = next(islice(self._drift(starts, 0.3), 40, None))
        return np.abs(ends.T - minima[..., None]).sum(axis=1).argmin(axis=0).reshape(cells, cells)

    def _drift(self, a: Array, stride: float) -> Iterator[Array]:
        """Rows of outputs as they roughly follow the flow, each on its own clock, in steps of about `stride`."""
        high, w, b = self.gain == math.inf, self.w.astype(np.float32), self.b.astype(np.float32)[:, None]
        x = (a if high else np.tan(_QUARTER * self.start(a))).T.astype(np.float32, order="C")
        while high:
            slope = w @ x + b
            slope[(np.abs(x) >= 1) & (x * slope > 0)] = 0
            x = np.clip(x + slope * stride / np.maximum(2 * np.abs(slope).max(axis=0), np.abs(w).max() + 1e-9), -1, 1)
            yield x.T
        w, b = self.gain * w, self.gain * _QUARTER * b
        own, coupling = np.diag(w)[:, None], abs(w[0, 1] * w[1, 0]) ** 0.5
        angle = np.arctan(x)
        while True:
            slope, size = w @ angle + b - x, np.sqrt(1 + x * x)
            pace = np.maximum((np.abs(slope) / size).max(axis=0), 0.5 + coupling / (size[0] * size[1]))
            x = x + slope / (pace / stride - np.minimum(own, 0) / (size * size))
            angle = np.arctan(x)
            yield angle.T / _QUARTER
