"""Sampled signals as traces on strips that share a time axis."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.demo import STEP
from nndgui.model.numbers import num

from .axes import Axis
from .plot import Plot
from .sketch import pairs
from .stage import Stage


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
        plot = stage.plot(name, title, x, Axis("", -1.08 * self.reach, 1.08 * self.reach, ticks=marks), link="time")
        if seeks:
            plot.background(f"time in {name}", place=lambda p: {STEP: max(round(p[0] * self.rate) + 1, 0)})
        if 0 < self.done < self.length:
            plot.vline((self.done - 1) / self.rate, "faint", 1.0, dash="")
        return plot

    def trace(self, plot: Plot, values: Array, color: str, width: float = 1.0, **style: Any) -> None:
        """A signal from its first sample on. Where samples are closer than pixels, each column's extremes stand in."""
        first = int(min(max(plot.left * self.rate - 1, 0), len(values)))
        values = values[first : max(int(plot.right * self.rate) + 2, 0)]
        times, crowd = (first + np.arange(len(values))) / self.rate, (plot.right - plot.left) * self.rate / plot.area.w
        if crowd > 4 and len(values):
            starts = np.arange(0, len(values), int(crowd))
            extremes = np.column_stack([pick.reduceat(values, starts) for pick in (np.minimum, np.maximum)])
            times, values = np.repeat(times[starts], 2), extremes.ravel()
        plot.curve(times, values, color, width if crowd < 0.5 else 1 / plot.scale, **style)
        if crowd < 0.5:  # a signal that has left the strip is marked at the edge
            for sign, shape in ((1, "triangle"), (-1, "down")):
                if len(beyond := times[sign * values > 1.08 * self.reach]):
                    plot.dots(pairs(beyond, sign * self.reach), color, 6, shape=shape, alpha=0.6)
        if crowd < 0.08:
            plot.dots(pairs(times, values), color, 6, alpha=style.get("alpha", 1.0))
