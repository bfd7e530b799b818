"""The step's equation, which a presenter's picture gains, and the room that the other figures leave it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from nndgui.model.asking import equation
from nndgui.model.run import Moment

from .figures import LEAST_SHARE, Figure, arranged
from .listing import height_of_lines
from .marks import Rect

if TYPE_CHECKING:
    from .stage import Stage

EQUATION = "equation of the step"
"""The name of its figure and its panel."""
SHARE = 0.18
"""Of the stage, where it has no helper to stand with."""
WEIGHT = 0.45
"""Its room, compared with that of the smallest helper."""
LARGEST_TYPE = 1.25
LEGIBLE_TYPE = 0.96
"""The room grows until the lines fit at this size."""
BETWEEN_LINES = " " * 10
GAINS = (1.0, 1.25, 1.55, 1.9, 2.3, 2.8)
"""The steps by which it grows."""
GAIN_WITH_ASK = 1.9
"""The last answer then stands above the question."""


class Equation:
    """Its room never shrinks while the layout stays, or the other figures would jump from step to step."""

    def __init__(self) -> None:
        self._layout: Hashable = None
        self._gain = GAINS[0]

    def placed(
        self, stage: Stage, at: Moment[Any], whole: Rect, helpers: Sequence[Figure], share: float, *, below: bool
    ) -> tuple[Figure, list[Rect]]:
        """Its figure, and the rooms of the main figure, the helpers and itself."""
        lines = equation(at)

        def figure(shown: Sequence[str], weight: float = 1.0) -> Figure:
            return Figure(EQUATION, "", lambda *_: stage.lines(EQUATION, "", shown, size=LARGEST_TYPE), weight)

        layout = (whole, stage.scale, at.asking, *stage.shown_figures)
        if layout != self._layout:
            self._layout = layout
            self._gain = GAIN_WITH_ASK if at.asking else GAINS[0]
        if not helpers:
            share, below = 1.0, True
        for gain in GAINS[GAINS.index(self._gain) :]:
            self._gain = gain
            weight = gain * WEIGHT * min((one.weight for one in helpers), default=1)
            main_share = max(min(share, 1 - gain * SHARE), LEAST_SHARE) if below else share
            rooms = arranged(whole, [*helpers, figure(lines, weight)], main_share, stage.gap, below=below)
            shown = _side_by_side(stage, lines, rooms[-1].w)
            if height_of_lines(stage, shown, LEGIBLE_TYPE, rooms[-1].w) <= rooms[-1].h:
                break
        return figure(shown), rooms


def _side_by_side(stage: Stage, lines: Sequence[str], width: float) -> Sequence[str]:
    """The lines as a single one if a panel of this width holds that, which leaves more height to the picture."""
    row = [BETWEEN_LINES.join(lines)]
    height = partial(height_of_lines, stage, row, LARGEST_TYPE)
    is_unbroken = height(width) == height(math.inf)
    return row if is_unbroken and not any(line.startswith("# ") for line in lines) else lines
