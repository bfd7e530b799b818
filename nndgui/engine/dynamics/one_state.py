"""A system da/dt = g(a) with one state and a Lyapunov function V (P20.5). Arrays of states have a last axis of 1."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .stability import ESCAPE, NEWTON_STEPS, Typed

_APART = 1e-4
"""Roots that are closer than this count as one."""


def _roots(with_slope: Callable[[Array], Any], reach: float) -> Array:
    """The zeros within ±reach, in ascending order, of a function that also gives its slope."""
    a = np.linspace(-reach, reach, 401)
    with np.errstate(all="ignore"):
        for _ in range(NEWTON_STEPS):
            value, slope = with_slope(a)
            step = np.where(value == 0, 0.0, value / slope)
            a = a - step
            if not (np.abs(step[np.abs(a) <= reach]) > 1e-12).any():
                break
        is_root = (np.abs(step) < _APART) & (np.abs(value) < 1e-9 * (1 + np.nan_to_num(np.abs(slope), posinf=0)))
    found = np.sort(a[is_root & (np.abs(a) <= reach)])
    groups = np.split(found, np.flatnonzero(np.diff(found) > _APART) + 1)
    return np.array([round(float(np.median(group)), 9) + 0.0 for group in groups if len(group)])


def equilibria(system: Typed, reach: float) -> tuple[Array, Array]:
    """The zeros of g, and for each −1 if it attracts from both sides, 1 if it repels on a side, and otherwise 0."""
    (g,) = system.rates
    points = _roots(g.first_order, reach)
    side = min(np.diff(points).min(initial=np.inf) / 2, 0.01)
    left, right = g.at(points - side), g.at(points + side)
    return points, np.select([(left > 0) & (right < 0), (left < 0) | (right > 0)], [-1, 1], 0)


def stationary_points(system: Typed, reach: float) -> Array:
    """The zeros of dV/da."""
    return _roots(lambda a: system.v.second_order(a)[1:], reach)


class Region(NamedTuple):
    """The interval G of LaSalle's corollary: the part of {V < η} that holds the start. An end may be infinite."""

    left: float
    right: float
    v_rises: bool
    """Whether dV/dt is above 0 somewhere in it."""

    @property
    def is_bounded(self) -> bool:
        return bool(np.isfinite([self.left, self.right]).all())

    def within(self, points: Array) -> Array:
        """Those of the points that lie in its closure."""
        return points[(points >= self.left - _APART) & (points <= self.right + _APART)]


def region(system: Typed, level: float, start: float, stationary: Array) -> Region | None:
    """G, or None if V at the start is not below the level. V may reach the level only at a `stationary` point."""
    if not system.v.at(start) < level:
        return None
    distances = np.geomspace(1e-6, ESCAPE, 2000)

    def end(direction: int) -> float:
        ahead = direction * (stationary - start)
        line = start + direction * np.sort(np.concatenate([[0], distances, ahead[ahead > 0]]))
        for _ in range(4):
            outside = ~(system.v.at(line) < level - 1e-14 * abs(level))
            if not outside.any():
                return direction * np.inf
            first = int(outside.argmax())
            if line[first] in stationary and np.isclose(system.v.at(line[first]), level, rtol=1e-12, atol=1e-14):
                return float(line[first])
            line = np.linspace(line[max(first - 1, 0)], line[first], 200)
        return round(float(line[-1]), 9) + 0.0

    left, right = end(-1), end(1)
    inside = np.linspace(max(left, start - ESCAPE), min(right, start + ESCAPE), 2001)[1:-1]
    return Region(left, right, bool((system.dv_dt(inside[:, None]) > 1e-20).any()))
