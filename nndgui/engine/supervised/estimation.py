"""Densities that are given by formulas, and their peaks: the estimates of P13.1 and E13.5 to E13.10."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.algebra.formula import LONGEST, Formula
from nndgui.engine.arrays import Array
from nndgui.language import _

LogDensity = Callable[[Array], Array]
COMPARISONS = {
    "<=": operator.le,
    "≤": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    "≥": operator.ge,
    ">": operator.gt,
}
CLAUSE_END = re.compile(r"(?:,\s*)?\b(?:for|if|and)\b|;|,\s", re.IGNORECASE)
COMPARISON = re.compile("|".join(COMPARISONS))
ZOOMS = 8
"""Each makes the interval around a peak ten times narrower."""
DIGITS = 6
"""Of a peak's place, counted from the width of the grid. Rounding hides the rest where the peak is smooth."""


class Condition(NamedTuple):
    left: Formula
    holds: Callable[[Any, Any], Any]
    right: Formula


class Density(NamedTuple):
    """A formula where all of its conditions hold, and 0 elsewhere."""

    formula: Formula
    conditions: tuple[Condition, ...]

    def log(self, *values: Array) -> Array:
        """It is −∞ also where the formula is negative or has no value."""
        height = self.formula.at(*values)
        inside = np.isfinite(height) & (height > 0)
        for left, holds, right in self.conditions:
            inside &= holds(left.at(*values), right.at(*values))
        return np.log(height, out=np.full(height.shape, -np.inf), where=inside)

    def log_likelihood(self, measurements: Array, x: Array) -> Array:
        """Of independent measurements, for a density f(t | x)."""
        return self.log(measurements[:, None], x).sum(axis=0)


def pieces(text: str, separator: re.Pattern[str]) -> list[str]:
    """The parts between separators. Spaces keep each at its place, so that a mistake is named where it was typed."""
    cuts = [0, *(place for match in separator.finditer(text) for place in match.span()), len(text)]
    return [" " * start + text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


@lru_cache(maxsize=8)
def density(text: str, *variables: str) -> Density:
    """Read a formula that conditions may follow, as in `1/x for 0 <= t <= x`. A mistake is a ValueError."""
    if len(text) > LONGEST:
        raise ValueError(_("a density may have {most} characters at most").format(most=LONGEST))
    height, *clauses = pieces(text, CLAUSE_END)
    conditions = []
    for clause in clauses:
        sides = pieces(clause, COMPARISON)
        if len(sides) < 2 or not all(side.strip() for side in sides):
            raise ValueError(_("a condition must be a comparison, such as 0 <= x <= 1"))
        neighbors = pairwise(Formula(side, variables) for side in sides)
        for sign, (left, right) in zip(COMPARISON.findall(clause), neighbors, strict=True):
            conditions.append(Condition(left, COMPARISONS[sign], right))
    return Density(Formula(height, variables), tuple(conditions))


class NoPeak(Enum):
    """Why a density gives no estimate."""

    ZERO = auto()
    FLAT = auto()
    BEYOND = auto()


def peak(log_density: LogDensity, grid: Array) -> float | NoPeak:
    """Where a density is highest, between the ends of an ascending grid. The peak may be a corner or a jump."""
    heights = log_density(grid)
    if heights.max() == -np.inf:
        return NoPeak.ZERO
    width = grid[-1] - grid[0]
    highest = grid[heights >= heights.max() - 1e-12]
    if np.ptp(highest) > 2 * np.diff(grid).max():
        return NoPeak.FLAT
    if log_density(grid[[0, -1]] + np.array([-1e-6, 1e-6]) * width).max() > heights.max():
        return NoPeak.BEYOND
    x = grid
    for _zoom in range(ZOOMS):
        best = int(np.argmax(heights))
        x = np.union1d(np.linspace(x[max(best - 1, 0)], x[min(best + 1, len(x) - 1)], 20), x[best])
        heights = log_density(x)
    return round(float(x[np.argmax(heights)]), DIGITS - int(np.floor(np.log10(width)))) + 0.0


def with_unit_area(heights: Array, grid: Array) -> Array:
    """The density with these logarithms on a grid, scaled so that its area there is 1, unless it is 0 everywhere."""
    if heights.max() == -np.inf:
        return np.zeros(len(grid))
    relative = np.exp(heights - heights.max())
    return relative / np.trapezoid(relative, grid)
