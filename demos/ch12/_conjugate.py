"""The settings that the line search and conjugate gradient demos share."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.line_search import Search, golden_section
from nndgui.model.parameters import Choice, Integer, Number, Switch

from ..ch09._search import RULES
from ._surface import EitherSurface

S = TypeVar("S")
FORMULAS = RULES | {"none": "none: β = 0"}
OF_SEARCH = ("epsilon", "tolerance", "max_distance", "normalize")


class LineSearching(EitherSurface[S]):
    formula = Choice("fletcher_reeves", "formula for β", FORMULAS)
    reset = Integer(2, "restart after", 1, 20, limits=(1, 1000), help="So many searches, then −g again.")
    epsilon = Number(0.32, "first distance ε", 0.01, 2, positive=True, help="Then 2ε, 4ε, … until F stops falling.")
    tolerance = Number(0.0015, "tolerance", 1e-6, 1, log=True, positive=True, help="On the interval's length.")
    max_distance = Number(26, "longest distance", 1, 100, positive=True, group="More")
    normalize = Switch(True, "scale directions to length 1", group="More")

    def search(self, function: Any, x: Array, f: float, p: Array, interval: Any = None) -> Search:
        return golden_section(function, x, f, p, interval=interval, **{name: self.read(name) for name in OF_SEARCH})

    def along(self, x: Array, u: Array, distances: Array) -> Array:
        """φ(λ) = F(x + λu)."""
        points = x + distances[:, None] * u
        return self.errors.values(*points.T) if self.on_network else self.quadratic(points)


def reach(search: Search) -> Array:
    """Distances for a graph of φ that holds all of a search."""
    return np.linspace(0, 1.08 * search.brackets[0].b, 109)
