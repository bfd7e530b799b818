"""Interval location and golden section search (pp. 12-15 to 12-18)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from nndgui.engine.arrays import Array, unit

TAU = 0.382
"""1 − τ, rounded as the book prints it."""


class Bracket(NamedTuple):
    """The interval [a, b] with its inner points c < d and the function there."""

    a: float
    b: float
    c: float
    d: float
    f_c: float
    f_d: float


class SearchRecord(NamedTuple):
    """All that one search along `u` did: the (λ, F) probes that located the minimum, each bracket, and the move."""

    u: Array
    probes: tuple[tuple[float, float], ...]
    brackets: tuple[Bracket, ...]
    distance: float

    @property
    def evaluations(self) -> int:
        return len(self.probes) + len(self.brackets) + 1


def golden_section(
    function: Callable[[Array], float],
    x: Array,
    f: float,
    p: Array,
    *,
    epsilon: float = 0.01,
    tolerance: float = 1e-4,
    max_distance: float = 26.0,
    normalize: bool = True,
    interval: tuple[float, float] | None = None,
) -> SearchRecord:
    """Minimise F(x + λu) over λ ≥ 0, given F(x) = f. The move is to the lowest point evaluated, λ = 0 included."""
    u = unit(p) if normalize else p
    seen = [(0.0, f)]

    def phi(distance: float) -> float:
        value = function(x + distance * u)
        seen.append((distance, value if math.isfinite(value) else math.inf))
        return seen[-1][1]

    if interval is None:
        distance = epsilon
        while phi(distance) < seen[-2][1] and distance < max_distance:
            distance *= 2
        interval = (seen[-3][0] if len(seen) > 2 else 0.0, distance)
    probes = tuple(seen[1:])

    a, b = interval
    c, d = a + TAU * (b - a), b - TAU * (b - a)
    brackets = [Bracket(a, b, c, d, phi(c), phi(d))]
    while b - a >= tolerance and a < c < d < b:
        f_c, f_d = brackets[-1][4:]
        if f_c < f_d:
            b, d, f_d = d, c, f_c
            f_c = phi(c := a + TAU * (b - a))
        else:
            a, c, f_c = c, d, f_d
            f_d = phi(d := b - TAU * (b - a))
        if c > d:  # because 0.382 is rounded, the kept point drifts, and in a long search it passes the new one
            c, d, f_c, f_d = d, c, f_d, f_c
        brackets.append(Bracket(a, b, c, d, f_c, f_d))
    return SearchRecord(u, probes, tuple(brackets), min(seen, key=lambda pair: pair[1])[0])
