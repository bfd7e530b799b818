"""Where a search in the plane ends, for many starts at once."""

from __future__ import annotations

from collections.abc import Callable, Generator
from enum import IntEnum

import numpy as np

from nndgui.engine.algebra.formula import Formula
from nndgui.engine.arrays import DIVERGED, Array


class Fate(IntEnum):
    """How the search from one start ends. It is a number, so that an array can hold it."""

    CONVERGED = 0
    DIVERGED = 1
    UNSETTLED = 2
    SINGULAR = 3


Sweep = Callable[[Array, Array], tuple[Array, Array, Array, Array, Array | bool]]
"""From arrays of x₁ and x₂ to F, ‖g‖², the next x₁ and x₂, and where there is no next point."""


def descent_sweep(function: Formula, alpha: float) -> Sweep:
    """Eq. (9.10)."""

    def sweep(x1: Array, x2: Array) -> tuple[Array, Array, Array, Array, bool]:
        f, g1, g2 = function.first_order(x1, x2)
        return f, g1 * g1 + g2 * g2, x1 - alpha * g1, x2 - alpha * g2, False

    return sweep


def newton_sweep(function: Formula) -> Sweep:
    """Eq. (9.43), with the 2×2 inverse written out."""

    def sweep(x1: Array, x2: Array) -> tuple[Array, Array, Array, Array, Array]:
        f, g1, g2, a, b, _, d = function.second_order(x1, x2)
        det, largest = a * d - b * b, np.abs(a + d) / 2 + np.hypot((a - d) / 2, b)
        singular = ~(np.abs(det) > 1e-9 * largest * np.maximum(largest, 1))
        det = np.where(singular, np.nan, det)
        return f, g1 * g1 + g2 * g2, x1 - (d * g1 - b * g2) / det, x2 - (a * g2 - b * g1) / det, singular

    return sweep


def destinations(
    sweep: Sweep, starts: Array, max_steps: int, tolerance: float
) -> Generator[None, None, tuple[Array, Array]]:
    """Run every row of `starts` under the rules of `until`, pausing after each step. Returns outcomes and ends."""
    outcomes, ends = np.full(len(starts), Fate.UNSETTLED), np.array(starts, dtype=float)
    going, (x1, x2) = np.arange(len(starts)), ends.T
    for _ in range(max_steps + 1):
        f, slope, next1, next2, stuck = sweep(x1, x2)
        lost = ~((x1 * x1 + x2 * x2 <= DIVERGED**2) & np.isfinite(f + slope))
        arrived = slope < tolerance**2
        if (ended := lost | arrived | stuck).any():
            fates = np.where(lost, Fate.DIVERGED, np.where(arrived, Fate.CONVERGED, Fate.SINGULAR))
            outcomes[going[ended]] = fates[ended]
            ends[going[ended]] = np.column_stack([x1[ended], x2[ended]])
            going, next1, next2 = going[~ended], next1[~ended], next2[~ended]
        if not len(going):
            break
        x1, x2 = next1, next2
        yield None
    return outcomes, ends


def gather(points: Array, radius: float, most: int) -> tuple[list[Array], Array]:
    """The places where most points pile up, and for each point the index of its place, or −1."""
    places: list[Array] = []
    labels, cells = np.full(len(points), -1), np.round(points / radius) @ (1, 1j)
    while len(places) < most and (free := labels < 0).any():
        found, counts = np.unique(cells[free], return_counts=True)
        place = np.median(points[free & (cells == found[counts.argmax()])], axis=0)
        labels[free & (np.abs(points - place).max(axis=1) <= 1.5 * radius)] = len(places)
        places.append(place)
    return places, labels
