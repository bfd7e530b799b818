"""The pictures of clustering for a radial basis network: on the line for one input, and in the plane for two."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.kmeans import nearest_centre
from nndgui.engine.radial import HALF_HEIGHT, Radial
from nndgui.model.demo import Changes
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, ramp, series
from nndgui.picture.editing import edit_points
from nndgui.picture.flat import CIRCLE
from nndgui.picture.history import Trace, history
from nndgui.picture.panel import Constraint
from nndgui.picture.sketch import pairs

from ..ch13._data import Sampled
from ._response_view import colors_of, draw_response, response_plot, strip_plot

BRUSH = 12
"""Pixels between painted points."""


def snug(values: Array) -> tuple[float, float]:
    """A range just beyond the values, in hundredths."""
    room = 0.03 * float(np.ptp(values)) + 0.01
    return round(float(values.min()) - room, 2), round(float(values.max()) + room, 2)


class ClusterView(NamedTuple):
    demo: Sampled[Any]
    stage: Stage
    at: Moment[Any]
    net: Radial
    selected: int
    neighbors: Array

    def draw_line(self) -> None:
        stage, at, net, data = self.stage, self.at, self.net, self.demo.data
        stage.layout("response response", "hills hills", "trails sse", heights=(2.7, 0.95, 1.7))
        trails = at.series("net.w1")[:, :, 0]
        plot = response_plot(stage, data, trails[0])
        strip = strip_plot(stage, plot)
        self.demo.draw_truth(plot)
        draw_response(plot, net, strip=strip)
        self.draw_points(plot)
        self.draw_centers(strip, pairs(trails[0], 0), pairs(net.w1[:, 0], 1))
        traces = [Trace(trail, color) for trail, color in zip(trails.T, colors_of(net), strict=True)]
        history(stage, at, "trails", "Centers", traces, "$p$", least=(-2, 2), step_label="pass")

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
        self.draw_centers(plot, trails[0], net.w1)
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
            pixels = plot.px(stroke)
            way = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
            stops = np.arange(0, way[-1] + 1, BRUSH * plot.scale)
            new = pairs(*(np.interp(stops, way, axis) for axis in stroke.T)).round(3)
            new = new[plot.area.mask(plot.px(new))]
            return demo.edited(
                np.vstack([rows, new if rows.shape[1] == 2 else np.column_stack([new, demo.truth(new)])])
            )

        plot.dots(rows[self.neighbors, :2], series(self.selected), 15, alpha=0.25, name="neighbors")
        plot.dots(rows[:, :2], [series(i) for i in nearest_centre(demo.data.p, self.net.w1)], 6.5)
        edit_points(plot, "point", rows, demo.edited, new=None)
        plot.background("paint points", stroke=painted)

    def draw_centers(self, plot: Plot, starts: Array, now: Array) -> None:
        net, colors, inputs = self.net, colors_of(self.net), self.net.w1.shape[1]
        start = self.at.run.steps[0].net.w1

        def select(i: int, _: Array) -> Changes:
            return {"@center": i}

        def moved(i: int, to: Array) -> Changes:
            return {"w1": replaced(start, i, to[:inputs]), "@center": i}

        plot.dots(now[self.selected], colors[self.selected], 21, shape="ring")
        plot.dots(now, colors, 12, shape="diamond")
        for i in np.setdiff1d(np.arange(len(now)), nearest_centre(self.demo.data.p, net.w1)):
            plot.dots(now[i], "bad", 15, shape="cross")
            plot.label(now[i], "wins nothing", "bad", side="right", gap=12)
        plot.handles("center", now, None, None, click=select)
        axis: Constraint = "x" if inputs == 1 else ""
        plot.handles("start", starts, moved, colors, shape="triangle", size=10, axis=axis, click=select)
