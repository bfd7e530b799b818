"""The quadratic on which a search runs, edited in the same plot as the path."""

from __future__ import annotations

from functools import partial
from typing import TypeVar

from nndgui.engine.arrays import replaced
from nndgui.model.demo import VIEW, Changes, action
from nndgui.model.notation import num, sub
from nndgui.model.run import Moment
from nndgui.picture import Plot

from ..ch08._quadratic import EIGEN_COLORS, QuadraticDemo
from ._search import Searches

S = TypeVar("S")
CATCH = 0.015
"""The share of a drag's reach within which an eigenvalue clings to 0."""


class Bowl(Searches[S], QuadraticDemo[S]):
    @action("Center", enabled=lambda demo: demo.quadratic.stationary is not None)
    def centre(self, at: Moment[S]) -> Changes:
        """Bring the stationary point and the start into view."""
        x1, x2 = self.quadratic.centre.tolist()
        reach = max(1.2 * float(abs(self.x0 - (x1, x2)).max()), 1.0)
        return {VIEW: {"contours": [x1 - reach, x1 + reach, x2 - reach, x2 + reach]}}

    def draw_bowl(self, plot: Plot) -> None:
        """The eigenvectors, and each eigenvalue as a number to drag or type."""
        values, vectors = self.quadratic.eigen
        self.draw_eigenvectors(plot, away=self.x0)

        reach, hand = 2 * float(abs(values).max()) or 2.0, plot.stage.hand

        def bent(i: int, value: float) -> Changes:
            """A dragged number catches at 0; a typed one is taken as it is."""
            caught = hand.frozen and abs(value) < CATCH * reach
            return self.rebuilt(replaced(values, i, 0.0 if caught else value), vectors)

        for i, (value, color) in enumerate(zip(values.tolist(), EIGEN_COLORS, strict=True)):
            at, text = plot.offset((plot.left, plot.bottom), 42, 38 - 23 * i), f"$λ{sub(i + 1)} = {num(value, 3)}$"
            plot.number(f"eigenvalue {i + 1}", at, value, partial(bent, i), color, text=text, reach=reach, size=0.88)
