"""The Hopfield network in continuous time (chapter 21). Arrays of outputs have a as their last axis."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .integrator import MOST_STEPS, Rate, Tolerance, Vector, solve
from .laps import circle

EDGE = 0.999
"""At finite gain a start is kept this far inside the cube, whose border lies at n = ±∞."""
_QUARTER = math.pi / 2
_MANY_TURNS = 300
"""Radians of circling beyond which a path is followed lap by lap."""


class Hopfield(NamedTuple):
    """ε dn/dt = −n + Wa + b, with a = (2/π) arctan(γπn/2). It is solved for x = γπn/2, so no gain magnifies errors.

    A `gain` of infinity is the high-gain limit, and at 0 the output is 0 whatever n may be.
    """

    w: Array
    b: Array
    gain: float

    @property
    def low(self) -> float:
        """The lower limit of an output. The upper limit is 1."""
        return -1.0

    def output(self, n: Array) -> Array:
        return np.sign(n) if self.gain == math.inf else np.arctan(self.gain * _QUARTER * n) / _QUARTER

    def net_input(self, a: Array) -> Array:
        """The inverse of `output`, at a finite gain."""
        return np.tan(_QUARTER * a) / (self.gain * _QUARTER)

    def start(self, a0: Array) -> Array:
        edge = 1.0 if self.gain == math.inf else EDGE if self.gain else 0.0
        return np.clip(a0, -edge, edge) + 0.0

    def v(self, a: Array) -> Array:
        """The Lyapunov function."""
        return self.integral(a) - ((0.5 * a @ self.w + self.b) * a).sum(axis=-1)

    def integral(self, a: Array) -> Array:
        """The term of V that a high gain removes."""
        if self.gain in (0, math.inf):
            return np.zeros(a.shape[:-1])
        return -np.log(np.cos(_QUARTER * a)).sum(axis=-1) / (self.gain * _QUARTER**2)

    def path(self, a0: Array, t: Array, epsilon: float) -> Iterator[Array]:
        """Blocks of a(t)."""
        a0, t = self.start(a0), t / epsilon
        if not self.gain:
            yield np.zeros((len(t), len(a0)))
        elif self.gain == math.inf:
            yield from (np.clip(a, -1, 1) for a in self._descend(a0, t))
        else:
            error = max(1e-7 / (1 + self.gain * np.abs(self.w - self.w.T).max() * t[-1]), 1e-13)  # it may circle
            x0, rate = np.tan(_QUARTER * a0).tolist(), self._rate()
            if any(rate(x0)) and (focus := self._focus(t[-1])):
                blocks = circle(self._rate_around(focus), np.subtract(x0, focus).tolist(), t, error)
                yield from (np.arctan(x + focus) / _QUARTER for x in blocks)
            else:
                least = 1e-10 * (len(a0) > 2)
                tolerance = Tolerance(max(error / 10, least), max(error, least), self._patience)
                yield from (np.arctan(x) / _QUARTER for x in solve(rate, x0, t, tolerance))

    @property
    def _patience(self) -> int:
        """Only two neurons can be followed lap by lap, so a few more than two are allowed more steps instead."""
        return 3 * MOST_STEPS if 2 < len(self.b) <= 6 else MOST_STEPS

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

    def _descend(self, a0: Array, t: Array) -> Iterator[Array]:
        """Steepest descent inside the cube: an element at ±1 stays there while its rate points outward."""
        w, b = self.w, self.b
        if len(b) == 2 and w[0, 1] * w[1, 0] < 0 and np.linalg.det(w) * t[-1] ** 2 > _MANY_TURNS**2:
            focus = np.linalg.solve(w, -b)
            if np.abs(focus).max() < 1:
                return (y + focus for y in circle(self._descent_around(focus), (a0 - focus).tolist(), t, 1e-11))

        def rate(y: Vector) -> Vector:
            a = np.array([1.0 if v > 1 else -1.0 if v < -1 else v for v in y])
            slopes = ((w * a).sum(axis=1) + b).tolist()
            return [0.0 if abs(v) >= 1 and v * slope > 0 else slope for v, slope in zip(y, slopes, strict=True)]

        error = 2e-7 if (w == w.T).all() else 1e-9  # errors add up on a cycle
        return solve(rate, a0.tolist(), t, Tolerance(error, 0, self._patience))

    def stable_corners(self) -> Array:
        """The corners at which the high-gain network pushes every output outward, in ascending order."""
        corners = np.array(list(product((-1.0, 1.0), repeat=len(self.b))))
        return corners[((corners @ self.w.T + self.b) * corners > 1e-9).all(axis=1)]

    def settled(self, starts: Array) -> Generator[None, None, Array]:
        """About where each row of starts ends. None is a pause."""
        a = starts
        for later in islice(self._drift(starts, 0.1), 50, 2000, 50):
            if np.abs(later - a).max() < 1e-3:
                break
            a = later
            yield None
        return a

    # Two neurons

    def minima(self) -> Array:
        """The stable end points, rounded to 0.001 and sorted."""
        points = self._resting_faces() if self.gain == math.inf else self._stable_roots()
        return np.array(sorted({(round(a1, 3) + 0.0, round(a2, 3) + 0.0) for a1, a2 in points})).reshape(-1, 2)

    def level_edges(self) -> Array:
        """At high gain, the two ends of each stretch of an edge along which V has one and the same minimum."""
        found = []
        for fixed, side in product((0, 1), (-1.0, 1.0)) if self.gain == math.inf else ():
            edge = np.full((2001, 2), side)
            edge[:, 1 - fixed] = np.linspace(-1, 1, len(edge))
            rates = edge @ self.w.T + self.b
            held = edge[side * rates[:, fixed] > -1e-12]
            if len(held) > 1 and np.abs(rates[:, 1 - fixed]).max() < 1e-12 < (side * rates[:, fixed]).max():
                found.append(held[[0, -1]].round(3) + 0.0)
        return np.array(found).reshape(-1, 2, 2)

    def falls_from(self, a: Array) -> bool:
        """Whether V curves downward in some direction at a, as on a saddle or a top."""
        hessian = np.diag(1 / (self.gain * np.cos(_QUARTER * np.clip(a, -EDGE, EDGE)) ** 2)) - self.w
        return bool(np.linalg.eigvalsh(hessian)[0] < -1e-9)

    def _stable_roots(self) -> Iterator[Vector]:
        for determinant, trace, x in self._roots():
            if determinant > 0 > trace:
                yield math.atan(x[0]) / _QUARTER, math.atan(x[1]) / _QUARTER

    def _roots(self, close: float = 1e-6) -> Iterator[tuple[float, float, Vector]]:
        """The Jacobian's determinant and trace at equilibria x, from starts at rest, at the knee or saturated."""
        rate, ((w11, w12), (w21, w22)) = self._rate(), (self.gain * self.w).tolist()
        for x1, x2 in product((-1e9, -1.5, 0.0, 1.5, 1e9), repeat=2):
            for _ in range(60):  # Newton's method
                s1, s2 = 1 / (1 + x1 * x1), 1 / (1 + x2 * x2)
                a, b, c, d = w11 * s1 - 1, w12 * s2, w21 * s1, w22 * s2 - 1
                (f, g), determinant = rate((x1, x2)), a * d - b * c
                if not determinant:
                    break
                d1, d2 = (d * f - b * g) / determinant, (a * g - c * f) / determinant
                if abs(d1) * s1 + abs(d2) * s2 < close and abs(f) + abs(g) < 1e-4 * (1 + abs(x1) + abs(x2)):
                    yield determinant, a + d, (x1 - d1, x2 - d2)
                    break
                # A full step through the middle of an arctangent overshoots, so stop there first.
                x1 = 0.0 if abs(x1) > 0.5 and x1 * (x1 - d1) < 0 else x1 - d1
                x2 = 0.0 if abs(x2) > 0.5 and x2 * (x2 - d2) < 0 else x2 - d2

    def _focus(self, end: float) -> Vector | None:
        """An equilibrium that two neurons may circle very many times before the end."""
        if len(self.b) > 2 or self.w[0, 1] * self.w[1, 0] >= 0:
            return None
        determinant, _, x = max(self._roots(1e-10), default=(0.0, 0.0, None))
        return x if determinant * end * end > _MANY_TURNS**2 else None

    def _rate_around(self, focus: Vector) -> Rate:
        """The rate of x − focus, with arctangents subtracted so that the smallest circles keep all their digits."""
        (c1, c2), ((w11, w12), (w21, w22)), atan2 = focus, (self.gain * self.w).tolist(), math.atan2

        def rate(y: Vector) -> Vector:
            y1, y2 = y
            a1, a2 = atan2(y1, 1 + c1 * (c1 + y1)), atan2(y2, 1 + c2 * (c2 + y2))
            return w11 * a1 + w12 * a2 - y1, w21 * a1 + w22 * a2 - y2

        return rate

    def _descent_around(self, focus: Array) -> Rate:
        """The rate of a − focus at high gain."""
        ((w11, w12), (w21, w22)), (low1, low2), (high1, high2) = (x.tolist() for x in (self.w, -1 - focus, 1 - focus))

        def rate(y: Vector) -> Vector:
            y1, y2 = min(max(y[0], low1), high1), min(max(y[1], low2), high2)
            g1, g2 = w11 * y1 + w12 * y2, w21 * y1 + w22 * y2
            return g1 * (y1 != (high1 if g1 > 0 else low1)), g2 * (y2 != (high2 if g2 > 0 else low2))

        return rate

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
