"""The picture of one line search: F along the line with the shrinking interval, and a table."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nndgui.demo import STEP, Array, Axis, Plot, Stage, _, num, pairs, span
from nndgui.picture.sketch import Side

from ._conjugate import reach
from ._line_search import Look
from ._surface_view import MAIN

LOCATE, REDUCE, NEXT_CUT = "accent", "purple", "gold"
MARGIN, NAME_MARGIN = 0.08, 0.2
"""Of an interval that is enlarged: on its right, and on its left, where the bars are named."""
MOST_PROBE_LABELS = 5
ROOM_BELOW, ROOM_ABOVE = 1.1, 0.8
"""For the bars and the letters, as multiples of the range of F over the interval."""
FIRST_BAR, BAR_SPACING = 14, 24
"""In pixels above the bottom of the graph."""


def draw_marks(plot: Plot, probes: Array, inner: Array, ends: Array, *, alpha: float = 1.0, size: float = 1.0) -> None:
    """As in Figure 12.15, on the contours or on the graph of F."""
    plot.dots(ends, color=REDUCE, size=19 * size, shape="ring", alpha=alpha)
    plot.dots(probes, color=LOCATE, size=9 * size, hollow=True, alpha=alpha)
    plot.dots(inner, color=REDUCE, size=6 * size, alpha=alpha)


def multiple(probe: int) -> str:
    """ε, 2ε, 4ε, … for probe 0, 1, 2, …, as mathematics."""
    return f"{num(2.0**probe) if probe else ''}ε"


def draw_graph(stage: Stage, look: Look, along: Callable[[Array], Array], *, foretell: bool) -> Plot:
    """F against the distance. With `foretell`, the part that the next step discards is marked too."""
    distances = reach(look.search)
    title = _("The interval shrinks around the lowest point on the line")
    is_reducing = bool(look.brackets) and not look.moved
    if is_reducing:
        a, b = look.brackets[look.framed][:2]
        first, last = a - NAME_MARGIN * (b - a), b + MARGIN * (b - a)
        if look.framed:
            factor = distances[-1] / (last - first or 1.0)
            title = _("The interval, enlarged {factor} times").format(factor=num(factor, digits=2))
        distances = np.linspace(first, last, len(distances))
    values = along(distances)
    lo, hi = span(values, pad=0.2)
    if is_reducing:
        inside = along(np.linspace(*look.brackets[-1][:2], 9))
        depth = float(np.ptp(inside))
        lo, hi = span(inside.min() - ROOM_BELOW * depth, inside.max() + ROOM_ABOVE * depth, pad=0)
    left = distances[0] - 0.03 * (distances[-1] - distances[0])
    up = Axis(_("error $F$"), lo, hi, ticks={lo: ""} if look.framed else None)
    plot = stage.plot("line", title, (_("distance along the line"), left, distances[-1]), up)
    ends = np.array(() if look.moved else look.interval or ())
    if len(ends):
        corners, opposite = pairs([plot.left, ends[1]], plot.bottom), pairs([ends[0], plot.right], plot.top)
        plot.boxes(corners, opposite, color="faint", alpha=0.25)
        name_zone(plot, (plot.left, ends[0]), _("discarded"), "muted")
    if foretell and (cut := look.next_cut):
        plot.boxes((cut[0], plot.bottom), (cut[1], plot.top), color="paint_yellow", alpha=0.3)
        name_zone(plot, cut, _("to be\ndiscarded"), NEXT_CUT)
    plot.curve(distances, values, color="ink", width=3, pin=True)
    if is_reducing:
        draw_bars(plot, look)
        draw_comparison(plot, look)
    else:
        draw_marks(plot, look.probes, look.inner, pairs(ends, along(ends)), size=1.4)
    if look.moved:
        found = (look.search.distance, look.now.f)
        plot.dots(found, color=MAIN, size=16)
        plot.label(found, _("lowest point"), color=MAIN, size=1.15, side="below", gap=12)
    else:
        name_points(plot, look, ends)
    return plot


def bar_height(plot: Plot, row: int) -> float:
    return float(plot.offset((plot.left, plot.bottom), 0, FIRST_BAR + row * BAR_SPACING)[1])


def draw_bars(plot: Plot, look: Look) -> None:
    """A bar for each interval in view, with the latest on top."""
    for row, bracket in enumerate(look.brackets[look.framed :]):
        ends = pairs(bracket[:2], bar_height(plot, row))
        plot.line(ends, color=REDUCE, width=9, alpha=1.0 if bracket is look.brackets[-1] else 0.45)
        text = _("interval {number}").format(number=look.framed + row + 1)
        plot.text(ends[0], text, color=REDUCE, side="left", gap=12)


def draw_comparison(plot: Plot, look: Look) -> None:
    """The two inner points, with F at each."""
    inner = look.inner[-2:]
    plot.dots(inner, color=REDUCE, size=16)
    sides: tuple[Side, Side] = ("below left", "below right")
    for point, side in zip(inner, sides, strict=True):
        plot.label(point, num(point[1], digits=look.digits), color=REDUCE, size=1.2, side=side, gap=10, bold=True)


def name_zone(plot: Plot, zone: tuple[float, float], text: str, color: str) -> None:
    """Write in a stretch of the line, if it is wide enough."""
    if zone[1] - zone[0] > 0.1 * (plot.right - plot.left):
        plot.label(plot.offset((sum(zone) / 2, plot.top), 0, -40), text, color=color, size=1.2, side="below", gap=0)


def name_points(plot: Plot, look: Look, ends: Array) -> None:
    """The letters a, b, c and d, and before those the multiples of ε."""
    crowded = len(ends) > 0 and ends[1] - ends[0] < 0.25 * (plot.right - plot.left)
    for name, distance in zip("abcd", look.brackets[-1] if look.brackets else ends, strict=False):
        top = plot.offset((distance, plot.top), 0, -26)
        plot.line([(distance, plot.bottom), top], color=REDUCE, width=1.4, dash="dot")
        side: Side = "above left" if name in "ac" else "above right"
        plot.text(top, f"${name}$", color=REDUCE, size=1.45, side=side if crowded else "above", gap=1)
    if not look.brackets:
        for i in range(look.probed)[-MOST_PROBE_LABELS:]:
            plot.label(look.probes[i], f"${multiple(i)}$", color=LOCATE, size=1.15, gap=9)


def draw_table(stage: Stage, look: Look, k: int) -> None:
    """First the probes, and then the successive intervals."""
    brackets, probes = look.brackets, look.probes
    if not brackets:
        stage.table(
            "table",
            _("The distance doubles until $F$ rises"),
            ["", _("distance"), "$F$"],
            look.probed + 1,
            lambda i: [f"${multiple(i - 1)}$", *probes[i - 1]] if i else [_("start"), 0, look.start.f],
            current=look.probed,
        )
        return

    def row(i: int) -> list[float]:
        one = brackets[i]
        return [one.a, one.c, one.d, one.b, one.f_c, one.f_d]

    first = k - look.reduced + (0 if look.moved else 1)
    stage.table(
        "table",
        _("The intervals so far"),
        ["$a$", "$c$", "$d$", "$b$", "$F(c)$", "$F(d)$"],
        len(brackets),
        row,
        current=len(brackets) - 1,
        click=lambda i: {STEP: first + i},
        digits=5 if look.reduced > 8 else 4,
    )
