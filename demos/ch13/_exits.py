"""Marks for a curve that leaves its plot, as that of an overfitted network does."""

import numpy as np

from nndgui.demo import Array, Plot, _, num, pairs

INSET = 7
"""Nominal pixels from the edge to the middle of an arrowhead."""


def mark_exits(plot: Plot, x: Array, y: Array, color: str) -> None:
    """Put an arrowhead wherever a curve leaves at the top or the bottom, and say how far it goes at most."""
    for edge, way, shape in ((plot.top, 1, "triangle"), (plot.bottom, -1, "down")):
        beyond = way * y > way * edge
        if not beyond.any():
            continue
        farthest = np.nanargmax(way * y)
        edge_x, edge_y = plot.px((x[farthest], edge))[0]
        stretches = np.flatnonzero(np.diff(beyond, prepend=False, append=False)).reshape(-1, 2)
        spots = []
        for first, after in stretches.tolist():
            cut = [plot.px(pairs(x[k - 1 : k + 1], y[k - 1 : k + 1])) for k in (first, after) if 0 < k < len(y)]
            crossings = [x0 + (x1 - x0) * (edge_y - y0) / (y1 - y0) for (x0, y0), (x1, y1) in cut]
            middle = sum(crossings) / len(crossings) if crossings else edge_x
            spots.append(plot.locate(middle, edge_y + INSET * way * plot.scale))
            if first <= farthest < after:
                reach = _("reaches {value}").format(value=num(y[farthest], digits=2))
                plot.label(spots[-1], reach, color=color, side="left", gap=15)
        plot.dots(spots, color=color, size=11, shape=shape)
