"""The base of all demos of chapter 12: a start on a surface, and the contours of that surface."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TypeVar

from nndgui.demo import Changes, Demo, Moment, Plot, Stage

from ..families.window import Window
from ._surface import NetworkSurface
from ._surface_view import contour_plot

S = TypeVar("S")


class OnSurface(Demo[S]):
    ground: NetworkSurface

    def implied(self, given: Collection[str]) -> Changes:
        return {**super().implied(given), **self.ground.start_at_weights(given)}

    def refined(self) -> Iterator[object]:
        """The surface is drawn coarsely until this side computation is ready, one frame after it has changed."""
        yield self.ground.objective

    def contour_plot(self, stage: Stage, at: Moment[S], title: str, window: Window) -> Plot:
        return contour_plot(stage, self.ground, title, window, fine=at.side_result(self.refined) is not None)
