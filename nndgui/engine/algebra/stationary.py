"""Finds the points at which the gradient of a typed function is zero (chapter 8)."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm

from .formula import Formula
from .taylor import Expansion

REACH = 10
"""The starts lie within this distance of zero in each variable, most of them near zero."""
STARTS_PER_AXIS = {1: 400, 2: 16}
NEWTON_STEPS = 60
SETTLED = 1e-5
"""A start has arrived once its step is shorter than this. Rounding allows no less where the Hessian is singular."""
SAME_POINT = 1e-3
MOST_POINTS = 9


class StationaryPoints(NamedTuple):
    """The points that were found, with the nearest to the origin first."""

    points: tuple[Expansion, ...]
    has_more: bool
    """Whether there were too many to keep, as for a periodic function or along a valley."""


@lru_cache(maxsize=32)
def stationary_points(function: Formula) -> StationaryPoints:
    """Solve Eq. (8.27) by Newton's method from many starts. A point that no start leads to is missed."""
    count = len(function.variables)
    axis = np.sinh(np.linspace(-1, 1, STARTS_PER_AXIS[count]) * np.arcsinh(REACH))
    points: list[Expansion] = []
    with np.errstate(all="ignore"):
        ends = _arrivals(function, np.array(list(product(axis, repeat=count))))
        ends = np.array(sorted(ends.tolist(), key=lambda x: (round(norm(np.array(x)), 4), x)))
        while len(ends) and len(points) <= MOST_POINTS:
            same = np.abs(ends - ends[0]).max(axis=1) < SAME_POINT
            points.append(_rounded_if_exact(function, ends[same]))
            ends = ends[~same]
        has_more = len(points) > MOST_POINTS or any(_is_on_a_level_line(function, point) for point in points)
    return StationaryPoints(tuple(points[:MOST_POINTS]), has_more)


def _is_on_a_level_line(function: Formula, point: Expansion) -> bool:
    """Whether the gradient stays zero along a direction that has no curvature."""
    if not point.eigen:
        return False
    flat = point.eigen.vectors[point.eigen.values == 0]
    return any(not function.gradient(point.x + np.outer((-0.3, 0.7), z)).any() for z in flat)


def _arrivals(function: Formula, x: Array) -> Array:
    """Where Newton's method comes to rest from these rows. Starts that never do are left out."""
    count = x.shape[1]
    for _step in range(NEWTON_STEPS):
        values = np.stack(function.second_order(*x.T), axis=-1)
        g, a = values[:, 1 : count + 1], values[:, count + 1 :].reshape(-1, count, count)
        size = np.abs(a).max(axis=(1, 2))
        # The tiny shift lets a start reach the floor of a valley, where the Hessian has no inverse.
        shifted = a / size[:, None, None] + 1e-13 * np.eye(count)
        usable = np.isfinite(values).all(axis=1) & (np.abs(np.linalg.det(shifted)) > 0)
        move = np.linalg.solve(shifted[usable], (g / size[:, None])[usable, :, None])[..., 0]
        x = x[usable] - move
        if not (np.abs(move) > 1e-14).any():
            break
    f, *slopes = function.first_order(*x.T)
    is_level = np.abs(slopes).max(axis=0) < SETTLED * np.maximum(np.abs(f), 1)  # steps are short beside a pole too
    return x[is_level & (np.abs(move).max(axis=1) < SETTLED)]


def _rounded_if_exact(function: Formula, copies: Array) -> Expansion:
    """The best copy of a point, or its round neighbor if that is as good. Then a zero curvature comes out as zero."""
    best = copies[np.abs(function.gradient(copies)).max(axis=1).argmin()]
    found, rounded = Expansion(function, best), Expansion(function, np.round(best, 3) + 0.0)
    return rounded if rounded.defined and norm(rounded.g) <= max(norm(found.g), 1e-14) else found
