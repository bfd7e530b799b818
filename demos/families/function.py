"""A typed function of two variables as a parameter, and its contours. Chapters 8 and 9 share this."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Component, Plot, Stage, Text, _, norm, span
from nndgui.engine.algebra.formula import Formula, formula
from nndgui.engine.algebra.stationary import stationary_points
from nndgui.engine.algebra.taylor import Expansion
from nndgui.picture.contours import Levels
from nndgui.picture.plot import Function
from nndgui.picture.sketch import Side

from .window import Window

TWO_MINIMA = "(x2-x1)^4 + 8*x1*x2 - x1 + x2 + 3"
ELLIPTIC_BOWL = "x1^2 + 2*x2^2"
FUNCTIONS = {
    _("Two minima"): TWO_MINIMA,
    _("Eq. (8.14)"): ELLIPTIC_BOWL,
    _("Weak minimum"): "(x1^2 - 1.5*x1*x2 + 2*x2^2)*x1^2",
    "P8.3": "(2+x1)^2 + 5*(1-x1-x2^2)^2",
    "E8.5": "(x1+x2)^4 - 12*x1*x2 + x1 + x2 + 1",
    "P9.4": "exp(x1^2 - x1 + 2*x2^2 + 4)",
    "P9.6": "x1^3 + x1*x2 - x1^2*x2^2",
}
FORMULA_HELP = _("Use numbers, pi, + − * / ^, parentheses, and sin, cos, exp, log, sqrt, tanh.")


class Landmark(NamedTuple):
    """A stationary point that is known in advance, and how it is marked."""

    x: Array
    label: str
    shape: str
    side: Side


# The gradient of `TWO_MINIMA` vanishes where x₂ = −x₁ and 32x₁³ − 8x₁ − 1 = 0 (P8.5).
_LOCAL, _SADDLE, _GLOBAL = np.outer(np.sort(np.roots([32, 0, -8, -1]).real), (1, -1))
LANDMARKS = {
    "local minimum": Landmark(_LOCAL, _("local minimum"), "diamond", "left"),
    "saddle": Landmark(_SADDLE, _("saddle point"), "cross", "below left"),
    "global minimum": Landmark(_GLOBAL, _("global minimum"), "diamond", "below"),
}
KINDS = {
    "minimum": _("minimum"),
    "maximum": _("maximum"),
    "saddle": _("saddle point"),
    "singular": _("flat place"),
}


def kind_of(point: Expansion) -> str:
    """What the Hessian says of a stationary point, as a key of `KINDS`."""
    return point.eigen.kind if point.eigen else "singular"


class TypedFunction(Component):
    """F(x₁, x₂) as a formula that the user types."""

    function = Text(
        TWO_MINIMA, "F(x1, x2)", check=lambda text: formula(text, "x1", "x2"), examples=FUNCTIONS, help=FORMULA_HELP
    )

    @property
    def formula(self) -> Formula:
        return formula(self.function, "x1", "x2")

    @property
    def landmarks(self) -> dict[str, Landmark]:
        return LANDMARKS if self.function.replace(" ", "") == TWO_MINIMA.replace(" ", "") else {}

    @property
    def marked(self) -> list[Landmark]:
        """The stationary points, unless there are too many to mark."""
        if self.landmarks:
            return list(self.landmarks.values())
        points, has_more = stationary_points(self.formula)
        kinds = [] if has_more else [(point.x, kind_of(point)) for point in points]
        return [Landmark(x, KINDS[kind], "cross" if kind == "saddle" else "diamond", "below") for x, kind in kinds]

    def window(self, home: Window, *points: Array) -> Window:
        """`home`, moved and widened to show the points and the stationary points."""
        marked = [landmark.x for landmark in self.marked]
        if self.landmarks or not marked:
            return home.holding(*points)
        return home.following(marked[0], *points).holding_near(marked)

    @property
    def levels(self) -> Levels:
        return (1.01, 2, 3, 4, 6, 8, 10) if self.landmarks else 12

    def heights(self, stage: Stage, window: Window) -> tuple[float, float]:
        """The range of F that a surface over this window shows."""
        if self.landmarks:
            return 0, 12
        return stage.keep((self.formula, window), lambda: low_ground(self.formula, window))

    def draw_landmarks(self, plot: Plot, *, asking: bool = False) -> None:
        """While `asking`, only those that the book gives are drawn, since to find the others is part of a problem."""
        for landmark in self.landmarks.values() if asking else self.marked:
            plot.dots(landmark.x, color="ink", size=10, shape=landmark.shape)
            plot.label(landmark.x, landmark.label, color="ink", side=landmark.side, gap=10)


def low_ground(function: Function, window: Window) -> tuple[float, float]:
    """A range of heights over a window that is cut off where steep walls would flatten the rest."""
    values = function(window.points(21))
    values = np.sort(values[np.isfinite(values)])
    if not values.size:
        return 0, 1
    lowest, third = values[0], values[len(values) // 3]
    return span(lowest, min(values[-1], lowest + 4 * (third - lowest)), pad=0)


def is_sloping(local: Expansion) -> bool:
    return local.defined and norm(local.g) > 1e-9
