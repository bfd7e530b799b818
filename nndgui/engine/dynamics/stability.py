"""Systems da/dt = g(a) with a Lyapunov function V (chapter 20). Arrays of states have a as last axis."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.algebra.formula import Formula
from nndgui.engine.arrays import Array

from .integrator import Tolerance, Vector, solve

ESCAPE = 1000.0
"""A typed system has diverged once its state is beyond this."""
NEWTON_STEPS = 120
"""Enough for a root of the seventh order, to which Newton's method converges slowly."""


class Pendulum(NamedTuple):
    mass: float
    length: float
    gravity: float
    damping: float

    @property
    def barrier(self) -> float:
        """2mgl, the energy of standing upside down."""
        return 2 * self.mass * self.gravity * self.length

    def g(self, a: Array) -> Array:
        pull, drag = self.gravity / self.length, self.damping / (self.mass * self.length)
        return np.stack([a[..., 1], -pull * np.sin(a[..., 0]) - drag * a[..., 1]], axis=-1)

    def kinetic(self, a: Array) -> Array:
        return 0.5 * self.mass * (self.length * a[..., 1]) ** 2

    def v(self, a: Array) -> Array:
        return self.kinetic(a) + self.barrier * np.sin(a[..., 0] / 2) ** 2

    def dv_dt(self, a: Array) -> Array:
        return -self.damping * self.length * a[..., 1] ** 2

    def z_limit(self, level: float) -> float | None:
        """The largest angle in the part of {V < level} around the origin, if that part is bounded."""
        return 2 * math.asin(math.sqrt(max(level, 0) / self.barrier)) if level < self.barrier else None

    def contour(self, level: float, left: float, right: float) -> Array:
        """Outlines of {V < level}, parted by NaN, over at least the angles from `left` to `right`."""
        centers = 2 * np.pi * np.arange(round(left / (2 * np.pi)), round(right / (2 * np.pi)) + 1)
        limit = self.z_limit(level)
        x = np.pi * np.linspace(-1, 1, 25) if limit is None else limit * np.sin(np.linspace(-np.pi / 2, np.pi / 2, 21))
        y = np.sqrt(np.maximum(level - self.barrier * np.sin(x / 2) ** 2, 0) * 2 / self.mass) / self.length
        if limit is None:
            x, y, centers = (centers[:, None] + x).ravel(), np.tile(y, len(centers)), np.zeros(1)
        x, y = np.concatenate([x, x[::-1], [np.nan]]), np.concatenate([y, -y[::-1], [np.nan]])
        return np.column_stack([(centers[:, None] + x).ravel(), np.tile(y, len(centers))])

    def path(self, a0: Array, t: Array) -> Iterator[Array]:
        pull, drag, sin = self.gravity / self.length, self.damping / (self.mass * self.length), math.sin

        def rate(a: Vector) -> Vector:
            return a[1], -pull * sin(a[0]) - drag * a[1]

        # An error in the energy shifts the phase for as long as the swinging lasts, and most of all near the top.
        radians = (math.sqrt(pull) + 1) * min(t[-1], 2 / drag if drag else math.inf)
        gentle = self.v(a0) < 0.97 * self.barrier
        error = max((3e-4 if gentle else 2e-5) / (10 + radians) ** 2, 1e-12)
        return solve(rate, a0.tolist(), t, Tolerance(error, 1e-15))


class Typed(NamedTuple):
    """A system of one or two states, with a formula for the rate of each."""

    rates: tuple[Formula, ...]
    v: Formula

    def g(self, a: Array) -> Array:
        return np.stack([rate(a) for rate in self.rates], axis=-1)

    def dv_dt(self, a: Array) -> Array:
        """∇Vᵀg, taken as 0 where its terms cancel to within rounding."""
        terms = self.v.gradient(a) * self.g(a)
        total = terms.sum(axis=-1)
        return np.where(np.abs(total) < 1e-12 * np.abs(terms).sum(axis=-1), 0.0, total)

    def path(self, a0: Array, t: Array) -> Iterator[Array]:
        rates = [rate.at for rate in self.rates]
        error = 1e-6 / (10 + min(t[-1], 1000)) ** 2
        return solve(lambda a: [g(*a) for g in rates], a0.tolist(), t, Tolerance(error, error), ESCAPE)

    def equilibria(self, reach: float) -> tuple[Array, Array]:
        """The zeros of g that Newton's method finds in the plane within ±reach, and the fastest growth at each."""
        g1, g2 = self.rates
        line = np.linspace(-reach, reach, 7) + 0.013
        x, y = (axis.ravel() for axis in np.meshgrid(line, line))
        for _ in range(NEWTON_STEPS):
            (f, a, b), (g, c, d) = g1.first_order(x, y), g2.first_order(x, y)
            dx, dy = (d * f - b * g) / (a * d - b * c), (a * g - c * f) / (a * d - b * c)
            moving = np.isfinite(dx + dy) & (np.abs(dx) + np.abs(dy) > 1e-9)
            if not moving.any():
                break
            x, y = np.where(moving, x - dx, x), np.where(moving, y - dy, y)
        points = np.column_stack([x, y])
        found = points[(np.abs(self.g(points)).max(axis=1) < 1e-9) & (np.abs(points).max(axis=1) <= 2 * reach)]
        found = found[np.unique(found.round(3) + 0.0, axis=0, return_index=True)[1]]
        jacobians = np.nan_to_num(np.stack([g1.gradient(found), g2.gradient(found)], axis=1))
        return found, np.linalg.eigvals(jacobians).real.max(axis=1)
