"""A typed function of two variables as a parameter, and its contours. Chapters 8 and 9 share this."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, norm, unit
from nndgui.engine.formula import Formula, formula
from nndgui.engine.taylor import Expansion
from nndgui.model.demo import Demo
from nndgui.model.notation import col, mat, num
from nndgui.model.parameters import Text
from nndgui.picture import Plot, span
from nndgui.picture.contours import Levels, grid
from nndgui.picture.plot import Function

S = TypeVar("S")

TWO_MINIMA = "(x2-x1)^4 + 8*x1*x2 - x1 + x2 + 3"
FUNCTIONS = {
    "Two minima": TWO_MINIMA,
    "Eq. (8.14)": "x1^2 + 2*x2^2",
    "Weak minimum": "(x1^2 - 1.5*x1*x2 + 2*x2^2)*x1^2",
    "P8.3": "(2+x1)^2 + 5*(1-x1-x2^2)^2",
    "E8.5": "(x1+x2)^4 - 12*x1*x2 + x1 + x2 + 1",
    "P9.4": "exp(x1^2 - x1 + 2*x2^2 + 4)",
    "P9.6": "x1^3 + x1*x2 - x1^2*x2^2",
}
FORMULA_HELP = "Use numbers, pi, + − * / ^, parentheses, and sin, cos, exp, log, sqrt, tanh."

# Its gradient vanishes where x₂ = −x₁ and 32x₁³ − 8x₁ − 1 = 0 (P8.5).
_ROOTS = np.sort(np.roots([32, 0, -8, -1]).real)
LANDMARKS = dict(zip(("local minimum", "saddle", "global minimum"), np.outer(_ROOTS, (1, -1)), strict=True))
"""The stationary points of `TWO_MINIMA`."""
SHAPES = {"minimum": "a bowl", "maximum": "a dome", "saddle": "a saddle", "singular": "flat in some direction"}


class FunctionDemo(Demo[S]):
    function = Text(
        TWO_MINIMA, "F(x1, x2)", check=lambda text: formula(text, "x1", "x2"), examples=FUNCTIONS, help=FORMULA_HELP
    )

    @property
    def formula(self) -> Formula:
        return formula(self.function, "x1", "x2")

    @property
    def landmarks(self) -> dict[str, Array]:
        return LANDMARKS if self.function.replace(" ", "") == TWO_MINIMA.replace(" ", "") else {}

    @property
    def levels(self) -> Levels:
        return (1.01, 2, 3, 4, 6, 8, 10) if self.landmarks else 12

    def heights(self, plot: Plot) -> tuple[float, float]:
        """The range of F that a surface over this plot shows."""
        return (
            (0, 12)
            if self.landmarks
            else plot.stage.keep((self.formula, plot.view), lambda: low_ground(self.formula, plot))
        )

    def draw_landmarks(self, plot: Plot) -> None:
        sides: Any = ("above left", "below left", "below right")
        for (name, x), side in zip(self.landmarks.items(), sides, strict=False):
            plot.dots(x, "ink", 9, shape="cross" if name == "saddle" else "diamond")
            plot.label(x, name.replace("minimum", "min"), "ink", 0.85, side, gap=6)


def low_ground(function: Function, plot: Plot) -> tuple[float, float]:
    """A range of heights over a plot that is cut off where steep walls would flatten the rest."""
    values = function(grid(np.linspace(plot.left, plot.right, 21), np.linspace(plot.bottom, plot.top, 21)))
    values = np.sort(values[np.isfinite(values)])
    if not values.size:
        return 0, 1
    return span(values[0], min(values[-1], values[0] + 4 * (values[len(values) // 3] - values[0])), pad=0)


def draw_gradient(plot: Plot, local: Expansion, share: float = 0.2) -> None:
    """The gradient's arrow, shortened to a share of the plot if it is longer."""
    length = min(norm(local.g), share * (plot.top - plot.bottom))
    if local.defined and norm(local.g) > 1e-9:
        plot.offer([local.x, tip := local.x + length * unit(local.g)], "rose")
        plot.arrow(local.x, tip, "rose", 2.2, label="$∇F$")


def derivative_lines(local: Expansion) -> list[str]:
    """F, g and A at a point, with A's eigenvalues and kind."""
    if not local.eigen:
        return ["$F$ or one of its derivatives is undefined here."]
    return [
        f"$F = {num(local.f)}$,  $𝐠 = {col(local.g, 3)}$",
        f"$𝐀 = {mat(local.a, 3)}$",
        f"$λ₁ = {num(local.eigen.values[0], 3)}$, $λ₂ = {num(local.eigen.values[1], 3)}$: {local.eigen.kind}",
    ]
