"""The pictures of clustering for a radial basis network: on the line for one input, and in the plane for two."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.kmeans import nearest_centre
from nndgui.engine.radial import HALF_HEIGHT, Radial
from nndgui.model.demo import Changes
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, ramp, series, span
from nndgui.picture.editing import edit_points
from nndgui.picture.flat import CIRCLE
from nndgui.picture.panel import Constraint
from nndgui.picture.sketch import pairs, points_at, travelled

from ..ch13._data import Sampled
from ._response_view import colors_of, draw_journeys, draw_response, journey_plot, response_plot, strip_plot

BRUSH = 12
"""Pixels between painted points."""


def snug(values: Array) -> tuple[float, float]:
    """A range just beyond the values, in hundredths."""
    room = 0.03 * float(np.ptp(values)) + 0.01
    return round(float(values.min()) - room, 2), round(float(values.max()) + room, 2)


def select(i: int, _: Array) -> Changes:
    return {"@center": i}


class ClusterView(NamedTuple):
    demo: Sampled[Any]
    stage: Stage
    at: Moment[Any]
    net: Radial
    selected: int
    neighbors: Array
    clusters: Array
    """The index of each point's nearest center."""

    def draw_line(self) -> None:
        stage, at, net, data = self.stage, self.at, self.net, self.demo.data
        stage.layout("response sse", "hills shares", "trails shares", widths=(2.6, 1), heights=(3.1, 1.1, 1.6))
        trails, colors = at.series("net.w1")[:, :, 0], colors_of(net)
        plot = response_plot(stage, data, trails[0])
        strip, below = strip_plot(stage, plot), journey_plot(stage, at, "trails", plot, "pass", "Centers")
        order = np.argsort(net.w1[:, 0], kind="stable")
        edges = [plot.left, *(net.w1[order[1:], 0] + net.w1[order[:-1], 0]) / 2, plot.right]
        for i, left, right in zip(order, edges, edges[1:], strict=False):
            plot.boxes((left, plot.bottom), (right, plot.top), colors[i], 0.09)
            inputs = data.p[self.clusters == i, 0]
            below.segments(pairs(inputs, below.bottom), pairs(inputs, below.top), colors[i], alpha=0.22)
        below.key("inputs", "faint", "")
        below.key("starts: drag them", "ink", "triangle")
        self.demo.draw_truth(plot)
        draw_response(plot, net, strip, tinted=strip)
        self.draw_points(plot)
        draw_journeys(below, at, trails, colors)
        self.draw_centers(strip, pairs(net.w1[:, 0], 1))
        self.draw_starts(below, pairs(trails[0], below.y.log))
        self.draw_shares(order)

    def draw_shares(self, order: Array) -> None:
        """Where the error is: a bar for each cluster, from left to right."""
        (p, t), places, colors = self.demo.data, np.arange(len(order)), colors_of(self.net)
        errors = np.bincount(self.clusters, (t - self.net.a2(p)) ** 2, len(order))[order]
        across = Axis("clusters", -0.6, len(order) - 0.4, ticks={})
        plot = self.stage.plot("shares", "Where the error is", across, ("", *span(errors, least=(0, 1e-3))))
        plot.bars(places, errors, [colors[i] for i in order], 0.8)
        corners = pairs(places - 0.5, plot.bottom), pairs(places + 0.5, plot.top)
        plot.grip_areas("cluster", *corners, click=lambda place, _: {"@center": int(order[place])})

    def draw_plane(self) -> None:
        stage, at, net, data = self.stage, self.at, self.net, self.demo.data
        stage.layout("plane plane target", "plane plane output", "sse sse output", heights=(3.1, 1.2, 1.9))
        trails, colors, key = at.series("net.w1"), colors_of(net), net.x.tobytes()
        across, up = (snug(np.append(data.p[:, r], trails[0, :, r])) for r in range(2))
        plot = stage.plot("plane", "", ("$p₁$", *across), ("$p₂$", *up), equal=True)
        plot.field(lambda p: nearest_centre(p, net.w1), colors, alpha=0.13, cells=130, key=("cells", key))
        for trail, bias, color in zip(trails[: at.k + 1].swapaxes(0, 1), net.b1, colors, strict=True):
            plot.line(trail[-1] + HALF_HEIGHT / bias * CIRCLE[::2], color, 1, alpha=0.45)
            plot.line(trail, color, 1.8)
        self.draw_points(plot)
        self.draw_centers(plot, net.w1)
        self.draw_starts(plot, trails[0])
        for name, title, function, same in (
            ("target", "Target", self.demo.truth, "target"),
            ("output", "Output", net.a2, key),
        ):
            heat = stage.plot(name, title, Axis("", *across, ticks={}), Axis("", *up, ticks={}), square=True)
            size = max(float(np.abs(data.t).max()), 1.0)
            if name == "output" or self.demo.show_truth:
                heat.field(function, "signed", (-size, size), cells=36, key=same)
            else:
                heat.dots(data.p, [ramp("signed", (t / size + 1) / 2) for t in data.t.round(1)], 8)

    def draw_points(self, plot: Plot) -> None:
        """The data in the colors of their nearest centers. A drag through empty space paints more."""
        demo, rows = self.demo, self.demo.data.rows

        def painted(stroke: Array) -> Changes | None:
            way = travelled(plot.px(stroke))
            stops = np.arange(0, way[-1] + 1, BRUSH * plot.scale)
            new = points_at(stops, way, stroke).round(3)
            new = new[plot.area.mask(plot.px(new))]
            return demo.edited(
                np.vstack([rows, new if rows.shape[1] == 2 else np.column_stack([new, demo.truth(new)])])
            )

        size = 8.5 if len(rows) <= 100 else 6.5
        plot.dots(
            rows[self.neighbors, :2],
            series(self.selected),
            size + 9,
            alpha=0.25,
            name=f"neighbors of center {self.selected + 1}",
        )
        plot.dots(rows[:, :2], [series(i) for i in self.clusters], size)
        edit_points(plot, "point", rows, demo.edited, new=None)
        plot.background("paint points", stroke=painted)

    def draw_centers(self, plot: Plot, now: Array) -> None:
        colors = colors_of(self.net)
        plot.dots(now[self.selected], colors[self.selected], 21, shape="ring")
        plot.dots(now, colors, 13, shape="diamond")
        for i in np.setdiff1d(np.arange(len(now)), self.clusters):
            plot.dots(now[i], "bad", 15, shape="cross")
            plot.label(now[i], "wins nothing", "bad", side="right", gap=12)
        plot.handles("center", now, None, None, click=select)

    def draw_starts(self, plot: Plot, starts: Array) -> None:
        w1 = self.at.run.steps[0].net.w1

        def moved(i: int, to: Array) -> Changes:
            return {"w1": replaced(w1, i, to[: w1.shape[1]]), "@center": i}

        axis: Constraint = "x" if w1.shape[1] == 1 else ""
        plot.handles("start", starts, moved, colors_of(self.net), shape="triangle", size=13, axis=axis, click=select)
