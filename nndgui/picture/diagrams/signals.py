"""Sampled signals as traces on strips that share a time axis."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import STEP
from nndgui.model.numbers import num
from nndgui.picture.axes import Axis
from nndgui.picture.plot import Plot
from nndgui.picture.sketch import pairs
from nndgui.picture.stage import Stage

MARGIN = 1.08
"""A strip shows this much more than its reach."""
CROWDED, DISTINCT, SPARSE = 4, 0.5, 0.08
"""Samples per pixel: above the first only extremes are drawn, below the second a bold line, below the third dots."""


class Recording(NamedTuple):
    """`length` samples, `rate` to a unit of time, within ±`reach`. Step k has reached the first k."""

    length: int
    done: int
    reach: float
    rate: float = 1.0

    def strip(self, stage: Stage, name: str, title: str = "", time_label: str = "", *, seeks: bool = True) -> Plot:
        """Only a strip with a `time_label` shows the time. All zoom together, and a drag moves the timeline."""
        x = Axis(time_label, 0, self.length / self.rate, whole=self.rate == 1, ticks=None if time_label else {})
        marks = {value: num(value, 2) for value in (-self.reach, 0, self.reach)}
        plot = stage.plot(name, title, x, Axis("", -MARGIN * self.reach, MARGIN * self.reach, ticks=marks), link="time")
        if seeks:
            plot.background(f"time in {name}", place=lambda p: {STEP: max(round(p[0] * self.rate) + 1, 0)})
        if 0 < self.done < self.length:
            plot.vline((self.done - 1) / self.rate, color="faint", width=1.0, dash="")
        return plot

    def trace(self, plot: Plot, values: Array, *, color: str, width: float = 1.0, **style: Any) -> None:
        """A signal from its first sample on. Where samples are closer than pixels, each column's extremes stand in."""
        first = int(min(max(plot.left * self.rate - 1, 0), len(values)))
        values = values[first : max(int(plot.right * self.rate) + 2, 0)]
        times = (first + np.arange(len(values))) / self.rate
        crowd = (plot.right - plot.left) * self.rate / plot.area.w
        if crowd > CROWDED and len(values):
            starts = np.arange(0, len(values), int(crowd))
            extremes = np.column_stack([pick.reduceat(values, starts) for pick in (np.minimum, np.maximum)])
            times, values = np.repeat(times[starts], 2), extremes.ravel()
        plot.curve(times, values, color=color, width=width if crowd < DISTINCT else 1 / plot.scale, **style)
        if crowd < DISTINCT:  # a signal that has left the strip is marked at the edge
            for sign, shape in ((1, "triangle"), (-1, "down")):
                if len(beyond := times[sign * values > MARGIN * self.reach]):
                    plot.dots(pairs(beyond, sign * self.reach), color=color, size=6, shape=shape, alpha=0.6)
        if crowd < SPARSE:
            plot.dots(pairs(times, values), color=color, size=6, alpha=style.get("alpha", 1.0))
