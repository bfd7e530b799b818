"""The settings that the line search and conjugate gradient demos share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.demo import Array, Choice, Component, Integer, Number, _
from nndgui.engine.optimization.line_search import SearchRecord, golden_section

from ..families.search import RULES

FORMULAS = RULES | {"none": _("none: β = 0")}
SEARCH = "More: the line search"


class LineSearching(Component):
    """How the directions are chosen, and how far the search goes along each."""

    formula = Choice("fletcher_reeves", _("formula for $β$"), FORMULAS, group=SEARCH)
    reset = Integer(
        2,
        _("steps before a restart"),
        1,
        20,
        limits=(1, 1000),
        group=SEARCH,
        help=_("After this many line searches, the direction is −g again."),
    )
    epsilon = Number(
        0.32,
        _("first distance $ε$"),
        0.01,
        2,
        positive=True,
        group=SEARCH,
        help=_("The search tries ε, 2ε, 4ε and so on, until F stops falling."),
    )
    tolerance = Number(
        0.0015,
        _("tolerance"),
        1e-6,
        1,
        log=True,
        positive=True,
        group=SEARCH,
        help=_("A line search ends when its interval is shorter than this."),
    )
    max_distance = Number(26, _("longest distance"), 1, 100, positive=True, group=SEARCH)
    normalize = Choice(
        "auto",
        _("scale directions to length 1"),
        {"auto": _("on the network only"), True: _("yes"), False: _("no")},
        group=SEARCH,
        help=_("The book's problems use a direction as it is. On the network's plateaus that is too short."),
    )

    @property
    def normalizes(self) -> bool:
        return bool(self.read("surface") == "network" if self.normalize == "auto" else self.normalize)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "epsilon": self.epsilon,
            "tolerance": self.tolerance,
            "max_distance": self.max_distance,
            "normalize": self.normalizes,
        }

    def search(
        self, function: Callable[[Array], float], x: Array, f: float, p: Array, interval: Any = None
    ) -> SearchRecord:
        return golden_section(function, x, f, p, interval=interval, **self.settings)


def reach(search: SearchRecord) -> Array:
    """Distances for a graph of F along the line that holds all of a search."""
    return np.linspace(0, 1.08 * search.brackets[0].b, 109)
