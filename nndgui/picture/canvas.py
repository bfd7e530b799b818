"""A panel without axes, for diagrams and artwork."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .flat import Flat

if TYPE_CHECKING:
    from .stage import Stage


class Canvas(Flat):
    """(0, 0) is at the bottom left and (`width`, `height`) at the top right, in nominal pixels.

    The drawing is scaled as a whole, type included, so what does not overlap at one size overlaps at none.
    """

    def __init__(self, stage: Stage, name: str, title: str, width: float, height: float, stretch: bool) -> None:
        super().__init__(stage, name, title)
        self.width, self.height = width, height
        across, up = self.area.w / width, self.area.h / height
        fit = min(across, up)
        self.scale = min(fit, 1.45 * stage.scale)
        across, up = (min(across, 2.2 * fit), min(up, 1.6 * fit)) if stretch else (fit, fit)
        w, h = self.area.w / across / 2, self.area.h / up / 2
        self.look_at((width / 2 - w, width / 2 + w, height / 2 - h, height / 2 + h))
