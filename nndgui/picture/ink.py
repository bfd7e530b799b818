"""What a presenter has drawn. A stroke is kept in its panel's own coordinates, and so stays on what it points at."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.model.changes import INK

from .canvas import Canvas
from .marks import Markers, Stroke
from .plot import Plot

if TYPE_CHECKING:
    from .panel import Panel

PEN_COLORS = ("bad", "accent", "green", "ink")
PEN_WIDTH = 3.0


def ink_point(panel: Panel, x: float, y: float) -> list[float]:
    """A pixel as a stroke keeps it. In a table or a 3-D box, that is a share of the panel's cell."""
    if isinstance(panel, Plot | Canvas):
        return panel.locate(x, y).tolist()
    return [(x - panel.cell.x) / panel.cell.w, (y - panel.cell.y) / panel.cell.h]


def _pixels(panel: Panel, points: Any) -> bytes:
    if isinstance(panel, Plot | Canvas):
        return panel.px(points).tobytes()
    return (np.reshape(points, (-1, 2)) * (panel.cell.w, panel.cell.h) + (panel.cell.x, panel.cell.y)).tobytes()


def draw_ink(panel: Panel) -> None:
    width = PEN_WIDTH * panel.stage.scale
    for stroke in INK.of(panel.stage.display):
        if stroke["panel"] == panel.name:
            color = stroke["color"] if stroke["color"] in PEN_COLORS else PEN_COLORS[0]
            panel.over.append(Stroke(_pixels(panel, stroke["points"]), color, 1.0, width))
            panel.over.append(Markers(_pixels(panel, stroke["points"][:1]), "circle", 1.2 * width, color))
