"""A map that colors each start by where its search ends."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Plot, Stage, _, norm, tup
from nndgui.engine.algebra.taylor import Expansion
from nndgui.engine.optimization.basins import Fate, Sweep, destinations, gather
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid

from ..families.function import TypedFunction
from ..families.window import Window

MAP_SIDES = (30, 180)
"""A rough map comes first, so that there is something to see at once."""
BATCH = 5400
MAP_STEPS = 1000
"""A start that needs more steps than this counts as not converging, which keeps the map to seconds."""
NEAR_LANDMARK = 0.15
KNOWN_COLORS = {"global minimum": "blue", "local minimum": "green", "saddle": "paint_yellow"}
OTHER_COLORS = ("blue", "green", "paint_yellow", "purple", "teal")
KINDS = {
    "minimum": _("minimum {x}"),
    "maximum": _("maximum {x}"),
    "saddle": _("saddle point {x}"),
    "singular": _("flat place {x}"),
}


class Entry(NamedTuple):
    name: str
    color: str


FAILURES = {
    Fate.DIVERGED: Entry(_("diverges"), "bad"),
    Fate.UNSETTLED: Entry(_("does not converge"), "muted"),
    Fate.SINGULAR: Entry(_("singular Hessian"), "brown"),
}


class BasinMap(NamedTuple):
    """`cells` holds indices into `legend`."""

    cells: Array
    legend: list[Entry]


def kind_of_place(typed: TypedFunction, x: Array) -> str:
    """The key of the landmark that a search has converged to, or else the kind of the Hessian there."""
    for key, landmark in typed.landmarks.items():
        if norm(x - landmark.x) < NEAR_LANDMARK:
            return key
    eigen = Expansion(typed.formula, x).eigen
    return eigen.kind if eigen else "singular"


def basin_maps(
    typed: TypedFunction, sweep: Sweep, window: Window, max_steps: int, tolerance: float
) -> Iterator[BasinMap | None]:
    """Ever finer maps, with pauses."""
    left, right, bottom, top = window
    for side in MAP_SIDES:
        shares = (np.arange(side) + 0.5) / side
        starts = grid(left + shares * (right - left), top + shares * (bottom - top)).reshape(-1, 2)
        parts = []
        for first in range(0, len(starts), BATCH):
            batch = starts[first : first + BATCH]
            parts.append((yield from destinations(sweep, batch, min(max_steps, MAP_STEPS), tolerance)))
        fates, ends = map(np.concatenate, zip(*parts, strict=True))
        yield colored(typed, fates.reshape(side, side), ends[fates == Fate.CONVERGED], tolerance)


def colored(typed: TypedFunction, fates: Array, ends: Array, tolerance: float) -> BasinMap:
    """The map of these fates, where `ends` are the points that the converging searches reached."""
    places, labels = gather(ends, max(0.03, tolerance), len(OTHER_COLORS))
    lowest_first = sorted(range(len(places)), key=lambda i: (round(typed.formula.value(places[i]), 3), *places[i]))
    found = np.zeros(len(ends))
    legend: list[Entry] = []
    for i in lowest_first:
        found[labels == i] = len(legend)
        kind = kind_of_place(typed, places[i])
        if kind in typed.landmarks:
            legend.append(Entry(typed.landmarks[kind].label, KNOWN_COLORS[kind]))
        else:
            name = KINDS[kind].format(x=tup(np.round(places[i], 2), digits=3))
            legend.append(Entry(name, OTHER_COLORS[len(legend)]))
    if (labels < 0).any():
        found[labels < 0] = len(legend)
        legend.append(Entry(_("another point"), "olive"))
    cells = np.zeros(fates.shape)
    cells[fates == Fate.CONVERGED] = found
    for fate, entry in FAILURES.items():
        if (fates == fate).any():
            cells[fates == fate] = len(legend)
            legend.append(entry)
    return BasinMap(cells, legend)


def mapped_area(plot: Plot) -> Window:
    """The view, widened to round numbers so that a small change of size does not start the map afresh."""
    step = nice(min(plot.right - plot.left, plot.top - plot.bottom) / 30)
    outward = np.array([-1, 1, -1, 1])
    return Window(*(outward * np.ceil(outward * np.array(plot.view) / step + 0.1) * step).tolist())


def draw_basins(stage: Stage, plot: Plot, window: Window, basins: BasinMap | None) -> None:
    """The legend has a strip of its own: a heading that grew with it would resize the very view that is mapped."""
    width, columns = 540, 3
    strip = stage.canvas("legend", "", width, 44, stretch=True)
    if not basins:
        strip.text((0, 22), _("Every start is being tried…"), color="muted", side="right")
        return
    colors = [entry.color for entry in basins.legend]
    plot.image(basins.cells, (window.left, window.bottom), (window.right, window.top), colors=colors, alpha=0.38)
    columns = max(columns, (len(colors) + 1) // 2)
    room = width / columns
    for i, (name, color) in enumerate(basins.legend):
        row, column = divmod(i, columns)
        x, y = column * room, 33 - 22 * row
        strip.box((x, y - 7), (x + 18, y + 7), fill=color, alpha=0.45, radius=3)
        strip.text((x + 21, y), name, side="right", fit=room - 30)
