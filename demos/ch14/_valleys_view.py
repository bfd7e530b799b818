"""The error of a recurrent neuron over its two weights: a map with the false valleys marked, and a cut through it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Plot, Stage, _, num, pairs, span, sub
from nndgui.engine.dynamics.memory_cells import SequenceError
from nndgui.engine.optimization.optimizers import Point
from nndgui.picture.contours import grid
from nndgui.picture.plot import Function

REACH = 2
"""The map shows weights up to this size."""
CELLS = 121
"""Along each side of the map. The valleys are narrower than this, so their floors are found on a finer grid."""
SHADES = (-2, 0.2)
"""The logarithms of the mean error at the two ends of the color ramp."""
PATH, VALLEY, CUT = "ink", "purple", "accent"
AXES = (_("input weight $iw$"), -REACH, REACH), (_("feedback weight $lw$"), -REACH, REACH)
LEAST_ARROW = 0.08


class Landscape(NamedTuple):
    mean_error: Function
    log_error: Function


def survey(mean_error: Function) -> Landscape:
    return Landscape(mean_error, lambda x: np.log10(mean_error(x) + 1e-9))


def valley_floors(error: Function) -> Array:
    """The points of a grid with |lw| > 1 that lie lower than both their neighbours along one of the axes."""
    half = np.linspace(1, REACH, 101)
    floors = []
    for lw in (half, -half):
        points = grid(np.linspace(-REACH, REACH, 201), lw)
        f = error(points)
        inner = f[1:-1, 1:-1]
        lowest_across = inner < np.minimum(f[1:-1, :-2], f[1:-1, 2:])
        lowest_upward = inner < np.minimum(f[:-2, 1:-1], f[2:, 1:-1])
        floors.append(points[1:-1, 1:-1][lowest_across | lowest_upward])
    return np.vstack(floors)


def draw_map(stage: Stage, landscape: Landscape) -> Plot:
    plot = stage.plot("contours", _("The error seen from above"), *AXES)
    plot.field(landscape.log_error, colors="depth", limits=SHADES, cells=CELLS)
    floors = stage.keep(("valleys", landscape), lambda: valley_floors(landscape.mean_error))
    plot.dots(floors, color=VALLEY, size=2.4, alpha=0.4)
    plot.key(_("floor of a false valley"), VALLEY, style="")
    for edge in (-1, 1):
        plot.hline(edge, color=VALLEY, width=1.5)
    return plot


def _is_level(start: Point) -> bool:
    """A cut is upright, unless the point lies beside a valley that only a level line would cross."""
    return bool(abs(start.x[1]) > 1 and abs(start.g[0]) > abs(start.g[1]))


def mark_cut(plot: Plot, start: Point) -> None:
    """Where the cut lies on the map."""
    iw, lw = start.x.tolist()
    ends = [(-REACH, lw), (REACH, lw)] if _is_level(start) else [(iw, -REACH), (iw, REACH)]
    plot.line(ends, color=CUT, width=2.6, name=_("the cut"))


def _name_valleys(plot: Plot, along: Array, f: Array, *, is_level: bool) -> None:
    """Mark each dip of the cut in the rough region, and name the deepest on each side."""
    is_dip = np.pad(f[1:-1] < np.minimum(f[:-2], f[2:]), 1) & (is_level | (np.abs(along) > 1))
    plot.dots(pairs(along[is_dip], f[is_dip]), color=VALLEY, size=12)
    for dips in (is_dip & (along < 0), is_dip & (along > 0)):
        if dips.any():
            k = np.flatnonzero(dips)[f[dips].argmin()]
            plot.label((along[k], f[k]), _("false valley"), color=VALLEY, size=1.3, side="below", gap=10, bold=True)


def draw_cut(stage: Stage, error: SequenceError, start: Point, end: Array, k: int, *, thrown: bool) -> None:
    """The error along a line through the point from which step k began, and how far along it that step went."""
    iw, lw = start.x.tolist()
    is_level = _is_level(start)
    moving = 0 if is_level else 1
    along = np.linspace(-REACH, REACH, 401)
    line = pairs(along, lw) if is_level else pairs(iw, along)
    f = stage.keep(("cut", error, line[0].tobytes()), lambda: error.mean_surface(line) * len(error.p))
    highest = 6 * float(np.median(f[np.abs(along) < 1]))  # a linear neuron's error explodes beyond ±1
    fixed = f"$lw = {num(lw, digits=2)}$" if is_level else f"$iw = {num(iw, digits=2)}$"
    title = _("A cut at {place} shows the valleys").format(place=fixed)
    plot = stage.plot("cut", title, AXES[moving], (_("error $F$"), *span(np.fmin(f, highest))))
    rough = [(-REACH, REACH)] if is_level else [(-REACH, -1), (1, REACH)]
    for left, right in rough:
        plot.boxes((left, plot.bottom), (right, plot.top), color=VALLEY, alpha=0.1)
    plot.curve(along, f, color=CUT, width=3.5)
    _name_valleys(plot, along, f, is_level=is_level)
    before, after = (start.x[moving], start.f), (end[moving], start.f)
    if abs(after[0] - before[0]) > LEAST_ARROW:
        plot.arrow(before, after, color=PATH, width=5.5)
        text = _("thrown") if thrown else _("step {k}").format(k=k)
        plot.label(after, text, color=PATH, size=1.4, side="above", gap=14, bold=True)
    plot.dots(before, color=PATH, size=16)
    plot.label(before, f"$𝐱{sub(max(k - 1, 0))}$", color=PATH, size=1.2, side="left", gap=10)
