"""The quadratic on which a search runs, edited in the same plot as the path."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import VIEW, Array, Changes, Moment, Plot, Stage, _, action, num, sub
from nndgui.engine.algebra.quadratic import Eigensystem
from nndgui.engine.arrays import replaced

from ..families.function import low_ground
from ..families.quadratic import EIGEN_COLORS, QuadraticForm
from ..families.window import Window
from ._search import Route, SearchSettings, draw_surface

CATCH = 0.015
"""The share of a drag's reach within which an eigenvalue clings to 0."""


class Bowl(QuadraticForm):
    """A quadratic that knows where its demo's search starts."""

    @property
    def start(self) -> Array:
        return SearchSettings.of(self.demo).x0

    def window(self, home: Window) -> Window:
        """`home`, moved and widened to show the start and the stationary point."""
        return home.following(self.quadratic.centre, self.start)

    @action(_("Center"), enabled=lambda bowl: bowl.quadratic.stationary is not None)
    def centre(self, at: Moment[Any]) -> Changes:
        """Bring the stationary point and the start into view."""
        centre = self.quadratic.centre
        reach = max(1.2 * float(np.abs(self.start - centre).max()), 1.0)
        return {VIEW: {"contours": Window.around(centre, reach)}}

    def draw(self, plot: Plot, *, share: float, labelled: bool) -> None:
        """The eigenvectors, and each eigenvalue as a number to drag or type."""
        values, vectors = self.quadratic.eigen
        toward_start = vectors @ (self.start - self.quadratic.centre) > 1e-9
        clear_of_path = np.where(toward_start[:, None], -vectors, vectors)
        self.draw_eigenvectors(plot, Eigensystem(values, clear_of_path), share=share, labelled=labelled)
        reach = 2 * float(np.abs(values).max()) or 2.0
        hand = plot.stage.hand

        def bent(i: int, value: float) -> Changes:
            """A dragged number catches at 0; a typed one is taken as it is."""
            caught = hand.frozen and abs(value) < CATCH * reach
            return self.rebuilt(replaced(values, i, 0.0 if caught else value), vectors)

        for i, (value, color) in enumerate(zip(values.tolist(), EIGEN_COLORS, strict=True)):
            place = plot.offset((plot.left, plot.bottom), 42, 42 - 26 * i)
            text = f"$λ{sub(i + 1)} = {num(value, digits=3)}$"
            plot.number(f"eigenvalue {i + 1}", place, value, partial(bent, i), color=color, text=text, reach=reach)

    def draw_surface(self, stage: Stage, k: int, routes: Sequence[Route], home: Window) -> None:
        window = SearchSettings.of(self.demo).floor(stage, home)
        draw_surface(stage, k, routes, self.quadratic, window, low_ground(self.quadratic, window))
