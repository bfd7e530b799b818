"""The pictures of clustering for a radial basis network: on the line for one input, and in the plane for two."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Changes, DisplayState, Plot, Stage, _, edit_points, pairs, series, span
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.radial_basis import HALF_HEIGHT, Radial
from nndgui.engine.unsupervised.kmeans import nearest_centre
from nndgui.picture import ramp
from nndgui.picture.panel import Constraint
from nndgui.picture.plot import Function
from nndgui.picture.sketch import points_at, travelled

from ..families.samples import Examples
from ._response_view import colors_of, draw_hills, hills_axis, input_axis

CENTER = DisplayState("center", 0)
"""The index of the center whose bias is worked out."""
BADGE = 22
"""Nominal pixels across the number of a center."""
BRUSH = 12
"""Nominal pixels between painted points."""
WIDE_GAP = 0.2
"""Of the width of a plot."""
INPUTS_ROW, STARTS_ROW, LOWEST = -0.13, -0.42, -0.54
"""Heights below the hills."""


class Clusters(NamedTuple):
    """The data and the network at one step."""

    data: Examples
    net: Radial
    trails: Array
    """The centers at each step so far."""
    nearest: Array
    """The index of each point's nearest center."""
    selected: int
    neighbors: Array
    """The indices of the points that set the width of the selected center."""

    @property
    def across(self) -> Axis:
        return input_axis(self.data, self.trails[0])

    @property
    def point_colors(self) -> list[str]:
        return [series(i) for i in self.nearest]

    def snug_axis(self, r: int) -> Axis:
        """An axis just beyond input r of the points and the starting centers."""
        values = np.append(self.data.p[:, r], self.trails[0, :, r])
        room = 0.03 * float(np.ptp(values)) + 0.01
        return Axis(("$p₁$", "$p₂$")[r], round(float(values.min()) - room, 2), round(float(values.max()) + room, 2))


def draw_line(stage: Stage, clusters: Clusters) -> None:
    """The hills over the inputs, and an arrow from where each center started."""
    net, colors = clusters.net, colors_of(clusters.net)
    plot = stage.plot("hills", _("Each hill moves to a cluster of inputs"), clusters.across, hills_axis(LOWEST))
    draw_hills(plot, net, width=2.6)
    peaks, starts = pairs(net.w1[:, 0], 1), pairs(clusters.trails[0, :, 0], STARTS_ROW)
    for start, center, color in zip(starts, net.w1[:, 0], colors, strict=True):
        plot.line([(center, INPUTS_ROW), (center, 1)], color=color, width=1.4, dash="dot")
        plot.arrow(start, (center, INPUTS_ROW - 0.06), color=color, width=2)
    inputs = pairs(clusters.data.p[:, 0], INPUTS_ROW)
    _draw_neighbors(plot, clusters, inputs)
    plot.dots(inputs, color=clusters.point_colors, size=10)
    plot.key(_("inputs"), "ink", style="circle")
    _draw_centers(plot, clusters, _stacked(plot, peaks))
    _draw_starts(plot, clusters, starts)


def shade_gap(plot: Plot, inputs: Array) -> None:
    """Shade the widest stretch between two inputs, if it is so wide that the fit there is only a guess."""
    ordered = np.sort(inputs)
    gaps = np.diff(ordered)
    if gaps.max(initial=0) > WIDE_GAP * (plot.right - plot.left):
        left, right = ordered[gaps.argmax() :][:2]
        plot.boxes((left, plot.bottom), (right, plot.top), color="faint", alpha=0.18)
        plot.text(((left + right) / 2, plot.top), _("no inputs here"), color="muted", side="below", gap=5)


def draw_plane(stage: Stage, clusters: Clusters) -> Plot:
    """The region of each center, with the trail from its start. The caller adds the points."""
    net, colors = clusters.net, colors_of(clusters.net)
    title = _("Each center moves to a cluster of inputs")
    plot = stage.plot("plane", title, clusters.snug_axis(0), clusters.snug_axis(1), equal=True)
    plot.field(lambda p: nearest_centre(p, net.w1), colors=colors, alpha=0.13, cells=130, key=net.w1.tobytes())
    for trail, color in zip(clusters.trails.swapaxes(0, 1), colors, strict=True):
        plot.line(trail, color=color, width=1.8)
    i = clusters.selected
    plot.circle(net.w1[i], HALF_HEIGHT / net.b1[i], color=colors[i], dash="dash", name=_("half height"))
    _draw_neighbors(plot, clusters, clusters.data.p)
    _draw_centers(plot, clusters, net.w1)
    _draw_starts(plot, clusters, clusters.trails[0])
    return plot


def draw_heat_maps(stage: Stage, clusters: Clusters, truth: Function | None) -> None:
    """The target above the output. Without the `truth`, only the targets of the points are known."""
    stage.layout("target", "output")
    (p, t), net = clusters.data, clusters.net
    across, up = (clusters.snug_axis(r)._replace(label="", ticks={}) for r in range(2))
    size = max(float(np.abs(t).max()), 1.0)
    target = stage.plot("target", _("The target"), across, up, square=True, bar=("shade", -size, size))
    if truth:
        target.field(truth, colors="shade", limits=(-size, size), cells=36, key="target")
    else:
        target.dots(p, color=[ramp("shade", (value / size + 1) / 2) for value in t.round(1)], size=8)
    output = stage.plot("output", _("The network's output"), across, up, square=True, bar=("shade", -size, size))
    output.field(net.a2, colors="shade", limits=(-size, size), cells=36, key=net.x.tobytes())


def draw_shares(stage: Stage, clusters: Clusters) -> None:
    """A bar for the error in each cluster, from left to right."""
    (p, t), net = clusters.data, clusters.net
    order = np.argsort(net.w1[:, 0], kind="stable")
    places = np.arange(len(order))
    errors = np.bincount(clusters.nearest, (t - net.a2(p)) ** 2, len(order))[order]
    across = Axis(_("clusters, from left to right"), -0.6, len(order) - 0.4, ticks={})
    plot = stage.plot("shares", _("The error in each cluster"), across, ("", *span(errors, least=(0, 1e-3))))
    plot.bars(places, errors, color=[series(i) for i in order], width=0.8)
    corners = pairs(places - 0.5, plot.bottom), pairs(places + 0.5, plot.top)
    plot.grip_areas("cluster", *corners, click=lambda place, point: {CENTER: int(order[place])})


def paint_points(plot: Plot, clusters: Clusters, truth: Function, change: Callable[[Array], Changes | None]) -> None:
    """The data in the colors of their nearest centers. A drag through empty space paints more."""
    rows = clusters.data.rows

    def painted(stroke: Array) -> Changes | None:
        way = travelled(plot.px(stroke))
        new = points_at(np.arange(0, way[-1] + 1, BRUSH * plot.scale), way, stroke).round(3)
        new = new[plot.area.mask(plot.px(new))]
        if rows.shape[1] > 2:  # the plane has no axis for the target
            new = np.column_stack([new, truth(new)])
        return change(np.vstack([rows, new]))

    plot.dots(rows[:, :2], color=clusters.point_colors, size=9 if len(rows) <= 100 else 6.5)
    edit_points(plot, "point", rows, change, new=None)
    plot.background("paint points", stroke=painted)


def _select(i: int, point: Array) -> Changes:
    return {CENTER: i}


def _draw_neighbors(plot: Plot, clusters: Clusters, points: Array) -> None:
    """They are shown once the user has chosen a center."""
    if CENTER.name in plot.stage.display:
        name = _("neighbors of center {number}").format(number=clusters.selected + 1)
        plot.dots(points[clusters.neighbors], color=series(clusters.selected), size=20, alpha=0.25, name=name)


def _stacked(plot: Plot, peaks: Array) -> Array:
    """Where the hills' numbers stand. One that would hide another moves down its own line, as far as the hill goes."""
    width, height = np.abs(plot.offset((0, 0), BADGE, BADGE))
    places = peaks.copy()
    for i, place in enumerate(places):
        while place[1] > height and (np.abs(places[:i] - place) < (width, 0.9 * height)).all(axis=1).any():
            place[1] -= height
    return places


def _draw_centers(plot: Plot, clusters: Clusters, places: Array) -> None:
    for i, (place, color) in enumerate(zip(places, colors_of(clusters.net), strict=True)):
        plot.badge(place, text=str(i + 1), size=BADGE, color=color, fill=color)
    for i in np.setdiff1d(np.arange(len(places)), clusters.nearest):
        plot.label(places[i], _("no inputs"), color="bad", side="right", gap=14)
    plot.handles("center", places, None, color=None, click=_select)


def _draw_starts(plot: Plot, clusters: Clusters, places: Array) -> None:
    w1 = clusters.trails[0]

    def moved(i: int, to: Array) -> Changes:
        return {"w1": replaced(w1, i, to[: w1.shape[1]]), CENTER: i}

    axis: Constraint = "x" if w1.shape[1] == 1 else ""
    plot.handles(
        "start", places, moved, color=colors_of(clusters.net), shape="triangle", size=15, axis=axis, click=_select
    )
    plot.key(_("where a center started"), "ink", style="triangle")
    plot.prompt(places[np.argmin(np.abs(w1[:, 0]))], _("Drag a start"), side="left")
