"""The part of a plane that a plot shows, for other figures that must show the same part whether or not it is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import VIEW, Array, Axis, Stage, span
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid

MARGIN = 0.1
"""The share of a distance that stays free beyond a point which a window follows."""
BEHIND = 0.3
"""The same on the far side of the center, where its contours and eigenvectors need room."""
FARTHEST = 3
"""A window widens for a step that ends within so many times its own size."""


class Window(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, centre: Array | tuple[float, float], reach: float) -> Window:
        x, y = map(float, centre)
        return cls(x - reach, x + reach, y - reach, y + reach)

    def holding(self, *points: Array) -> Window:
        """This window, widened where a point lies outside it."""
        x, y = np.vstack(points).T
        return Window(*span(x, least=(self.left, self.right)), *span(y, least=(self.bottom, self.top)))

    @property
    def middle(self) -> Array:
        return np.array([self.left + self.right, self.bottom + self.top]) / 2

    @property
    def size(self) -> Array:
        return np.array([self.right - self.left, self.top - self.bottom])

    def following(self, centre: Array, *points: Array) -> Window:
        """This window, moved to `centre` unless that is well inside, and widened to show the way from the points."""
        window = self
        if (np.abs(centre - self.middle) > (0.5 - MARGIN) * self.size).any():
            step = nice(float(self.size.min()) / 8)
            across, up = (np.round((centre - self.middle) / step) * step).tolist()
            window = Window(self.left + across, self.right + across, self.bottom + up, self.top + up)
        beyond = [point + MARGIN * (point - centre) for point in points]
        behind = [centre - BEHIND * (point - centre) for point in points]
        return window.holding(centre, *beyond, *behind)

    def holding_near(self, points: Sequence[Array] | Array) -> Window:
        """This window, widened for those of the points that would not make all else tiny."""
        near = [point for point in points if (np.abs(point - self.middle) <= FARTHEST * self.size).all()]
        return self.holding(self.middle, *near)

    def held(self, stage: Stage) -> Window:
        """This window, or during a drag the one from before it, so that plots beside the dragged one hold still."""
        latest = stage.keep("held window", lambda: [self])
        if not stage.hand.frozen:
            latest[0] = self
        return latest[0]

    def as_zoomed(self, stage: Stage, link: str) -> Window:
        """The user's zoom of the plots with this link, or else this window."""
        return Window(*VIEW.of(stage.display).get(link, self))

    def axes(self, across: str = "$x₁$", up: str = "$x₂$") -> tuple[Axis, Axis]:
        return Axis(across, self.left, self.right), Axis(up, self.bottom, self.top)

    def points(self, count: int) -> Array:
        """A grid of count × count points that covers it."""
        return grid(np.linspace(self.left, self.right, count), np.linspace(self.bottom, self.top, count))
