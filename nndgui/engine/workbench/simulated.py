"""Simulated data: look-alikes of the case studies of chapters 23 to 27, and point sets in the plane."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import softmax

DRAWS = 50
"""The trajectories behind each row of `reactions`."""


def sensor(rng: np.random.Generator) -> Array:
    """Rows (v₁, v₂, y): a ball at y shades two solar cells."""
    y = np.linspace(0, 3, 67)[:, None]
    lit = np.clip((np.abs(y - (1, 2)) - 0.2) / 1.2, 0, 1)
    return np.hstack([np.sin(1.2 * lit) * (5.5, 7) + rng.normal(0, 0.02, lit.shape), y])


def sine(rng: np.random.Generator) -> Array:
    x = np.linspace(-2, 2, 60)
    return np.column_stack([x, np.sin(np.pi * x) + rng.normal(0, 0.2, 60)])


def reactions(rng: np.random.Generator) -> Array:
    """Five inputs, of which the last does not matter, and the shares of three outcomes."""
    x = rng.uniform(-1, 1, (2000, 5))
    n = np.column_stack([-2.5 * x[:, 0] - x[:, 1] ** 2, 1.5 * x[:, 1] + x[:, 2] * x[:, 3], np.zeros(2000)])
    return np.hstack([x, rng.multinomial(DRAWS, softmax(n)) / DRAWS])


def colors(rng: np.random.Generator) -> Array:
    return rng.random((500, 3))


class Maglev:
    """Eq. (27.1), ÿ = −g + (α/M)i|i|/y − (β/M)ẏ, in steps of about a millisecond, simulated only as far as is asked."""

    def __init__(self, interval: float, levels: Array, rng: np.random.Generator, most_rows: int) -> None:
        changes = most_rows // 2  # a level lasts several rows on average
        held = np.maximum(np.round(rng.uniform(0.05, 1, changes) / interval), 1).astype(int)
        drawn = levels[0] + (levels[1] - levels[0]) * rng.random(changes)
        self._current = drawn.take(held.cumsum().searchsorted(np.arange(most_rows), "right"), mode="clip")
        self._steps = max(round(interval * 1000), 1)
        self._dt = interval / self._steps
        self._position = [1.0]
        self._dy = 0.0

    def rows(self, count: int) -> Array:
        """(current, position), where a row's current has not yet acted."""
        dt = self._dt
        position = self._position
        inner = range(self._steps)
        current = self._current[len(position) - 1 : count]
        y = position[-1]
        dy = self._dy
        fall = 9.8 * dt**2
        kept = 1 - 12 / 3 * dt
        for lift in (15 / 3 * dt**2 * current * np.abs(current)).tolist():
            for _ in inner:
                dy = kept * dy + lift / y - fall
                y += dy
                if y < 0.1:
                    y = 0.1
                    dy = 0.0
            position.append(y)
        self._dy = dy
        return np.column_stack([self._current[:count], position[:count]])


_BUMPS = np.array(
    [(-0.65, 0.45, 1), (0, 0.45, -1), (0.65, 0.45, 1), (-0.65, -0.45, -1), (0, -0.45, 1), (0.65, -0.45, -1)]
)


def plane_points(kind: str, count: int, noise: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Points and their values, which are 1 for class 0 and −1 for class 1, or anything between for a surface."""
    c = np.arange(count) % 2
    u = rng.random(count)
    anywhere = rng.uniform(-1, 1, (count, 2))
    s = 1.0 - 2 * c

    def polar(radius: Array, angle: Array) -> Array:
        return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

    if kind == "circle":
        p = polar(np.where(c, 0.65 + 0.3 * u, 0.45 * u), np.pi * anywhere[:, 0])
    elif kind == "xor":
        p = np.copysign(0.05 + 0.95 * np.abs(anywhere), anywhere)
        s = np.sign(p[:, 0] * p[:, 1])
    elif kind == "spiral":
        p = polar(0.1 + 0.85 * u, 3 * np.pi * u + np.pi * c)
    elif kind == "moons":
        p = s[:, None] * (polar(np.full(count, 0.6), np.pi * u) - (0.3, 0.15))
    elif kind == "blobs":
        p = 0.4 * s[:, None] + rng.normal(0, 0.15, (count, 2))
    elif kind == "plane":
        p = anywhere
        s = anywhere.mean(axis=1)
    else:
        p = anywhere
        s = np.exp(-np.square(anywhere[:, None] - _BUMPS[:, :2]).sum(axis=2) / 0.1) @ _BUMPS[:, 2]
    return p + rng.normal(0, noise, (count, 2)), s
