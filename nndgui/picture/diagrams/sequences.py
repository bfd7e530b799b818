"""Sequences over time: stem plots stacked on one time axis with a cursor."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.changes import ASK, STEP, Changes
from nndgui.picture.axes import Axis, ticks
from nndgui.picture.editing import edit_values
from nndgui.picture.grips import BACKGROUND
from nndgui.picture.marks import Boxes, Mark, Rounded, Text
from nndgui.picture.plot import Plot
from nndgui.picture.sketch import FONT, Side, packed, pairs
from nndgui.picture.stage import AxisLike, Stage

from .delays import brief

Change = Callable[[Array], Changes | None]
FAINT = 0.3
"""The opacity of values that have not been reached."""
BAR_OPACITY = 0.7
LANE, CELL = 0.84, 0.88
"""The height and width of a cell in a lane. Its neighbours are 1 apart."""
LEAST_PITCH_FOR_NUMBERS, LEAST_PITCH_FOR_WORDS = 20, 34
TRACK = 8
"""The room between the time axis and its numbers, in which the cursor's handle runs clear of all values."""


class Clock(NamedTuple):
    """`length` time points from t = `first`, of which `done` have been reached."""

    length: int
    done: int
    first: int = 0
    margin: float = 0.5
    skipped: int = 0
    """Time points at the start that take no step."""

    @property
    def times(self) -> Array:
        return np.arange(self.first, self.first + self.length)

    @property
    def now(self) -> int:
        return self.first + self.done - 1

    @property
    def ends(self) -> tuple[float, float]:
        return self.first - self.margin, self.first + self.length - 1 + self.margin

    def window(self, most: int) -> Clock:
        """At most so many of the time points, which end just after the cursor."""
        count = min(self.length, max(most, 1))
        skipped = min(max(self.done - count + (count > 2), 0), self.length - count)
        return Clock(count, self.done - skipped, self.first + skipped)

    def seek(self, point: Array) -> Changes:
        return {STEP: max(min(round(point[0]) - self.first + 1, self.length) - self.skipped, 0)}


class Strip(Plot):
    """A plot against time. Empty space moves the cursor, unless it draws a sequence."""

    def __init__(
        self,
        stage: Stage,
        name: str,
        title: str,
        clock: Clock,
        y: AxisLike,
        *,
        above: bool = False,
        below: bool = False,
        timed: bool = True,
        cursor: bool = True,
        indent: float = 60,
    ) -> None:
        """It shares one card with a strip `above` or `below`. The lowest carries the time axis, if it is `timed`.

        The drawing starts at `indent`, whatever the labels, so that strips line up.
        """
        self.clock = clock
        self.timed = timed and not below
        s = stage.scale
        width, height = stage.room(name)
        y = Axis(*y)
        marked = dict(ticks(*clock.ends, width / 42, False, True)) if self.timed else {}
        if y.ticks is None and not y.log and height < 60:
            y = y._replace(ticks=dict(ticks(*y.limits, 3.3, False, False)))
        super().__init__(stage, name, title, Axis("", *clock.ends, ticks=marked), y, False, False, "", None)
        self.joins = (above, below)
        self._join_neighbours(indent)
        self.look_at(self.view)  # type: ignore[arg-type]
        self.under = stage.keep(("strip", self.area, self.view, *marked, y[:-1], repr(y.ticks), s), self._time_axes)
        self.pitch = self.area.w / abs(self.right - self.left) / s
        """Nominal pixels from one time point to the next."""
        self.size = max(min(0.6 * self.pitch, 8.5), min(0.4 * self.pitch, 13.0), 3.0)
        """Of the marks, which are as large as the room between them allows."""
        self.asking = ASK.of(stage.display)
        self.cursor = cursor
        if cursor and clock.done:
            self.shade(clock.now, clock.now, "accent", 0.11)
        if cursor and self.asking and clock.done < clock.length:
            self._mark_next()

    def _join_neighbours(self, indent: float) -> None:
        """Close the gaps to the strips above and below, and start the drawing at the `indent` that they share."""
        above, below = self.joins
        gap = self.stage.gap
        upper_half, lower_half = gap // 2, gap - gap // 2
        self.cell = self.cell.inset(0, -upper_half if above else 0, 0, -lower_half if below else 0)
        left = self.cell.x + round(indent * self.scale) - self.area.x
        top = -round(6 * self.scale) if above and not self.header else 0
        bottom = round(6 * self.scale) if self.timed else 0
        if below:
            bottom = -round(4 * self.scale)
        self.area = self.area.inset(left, top, 0, bottom)

    def _mark_next(self) -> None:
        edges = self.clock.now + np.array([0.5, 1.5])
        self.segments(pairs(edges, self.bottom), pairs(edges, self.top), color="accent", width=1.5, dash="dash")
        if self.timed:
            self.text((self.clock.now + 1, self.bottom), "?", color="accent", size=1.3, side="above", bold=True)

    def _axes(self) -> list[Mark]:
        return []  # a plot asks for them before the strip has moved its edges

    def _time_axes(self) -> list[Mark]:
        s, foot = self.scale, self.area.bottom
        marks = super()._axes()
        if self.timed:
            marks.append(Text(self.area.x - 38 * s, foot + 2 * s, "$t$", FONT * s))
        return [m._replace(y=m.y + TRACK * s) if isinstance(m, Text) and m.y > foot else m for m in marks]

    def shade(self, first: float, last: float, color: str, alpha: float, name: str = "") -> None:
        """A band over the times from `first` to `last`."""
        left, _, across, _, x, y = self._map
        band = packed(x + (first - 0.5 - left) * across, y, (last - first + 1) * across, self.area.h)
        self.marks.append(Boxes(band, color, alpha))
        self.key(name, color, style="fill", alpha=alpha)

    def parts_in_view(self, count: int, *, given: bool = False) -> list[tuple[slice, float]]:
        """The stretches of a sequence to draw, each with its opacity. What is to come is faint, or hidden by Ask."""
        done = count if given else self.clock.done
        reached = (slice(done), 1.0)
        return [reached] if self.asking or done >= count else [(slice(done, None), FAINT), reached]

    def sequence(
        self,
        values: Array,
        color: str = "accent",
        *,
        shape: str = "circle",
        hollow: bool = False,
        stems: bool = True,
        base: float = 0.0,
        shift: float = 0.0,
        alpha: float = 1.0,
        size: float = 1.0,
        given: bool = False,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """Marks that are faint beyond the cursor, unless the values are `given`. Arrows stand for any out of view."""
        if self.asking and not given:
            values = values[: self.clock.done]
        points = tops = pairs(np.arange(len(values)) + self.clock.first + shift, values)
        if pin:
            self.offer(points, color)
        low, high = sorted((self.bottom, self.top))
        if len(values) and not low <= values.min() <= values.max() <= high:
            for beyond, edge, inward, arrow in ((values < low, low, 5, "down"), (values > high, high, -5, "triangle")):
                y = self.offset((self.left, edge), 0, inward)[1]
                self.dots(pairs(points[beyond, 0], y), color=color, size=8, shape=arrow, alpha=0.6)
            tops = pairs(points[:, 0], np.clip(values, low, high))
            points = np.where(tops == points, points, np.nan)
        for part, opacity in self.parts_in_view(len(values), given=given):
            if not len(points[part]):
                continue
            if stems:
                feet = pairs(tops[part, 0], base)
                self.segments(feet, tops[part], color=color, width=min(self.size / 4, 2.6), alpha=opacity * alpha)
            self.dots(
                points[part], color=color, size=size * self.size, shape=shape, hollow=hollow, alpha=opacity * alpha
            )
        self.key(name, color, style=shape, alpha=alpha, hollow=hollow)

    def trace(self, values: Array, color: str, *, shape: str = "circle", name: str = "", pin: bool = False) -> None:
        """A sequence whose marks are joined by a line, so that its shape can be seen from afar."""
        points = pairs(np.arange(len(values)) + self.clock.first, np.clip(values, -1e15, 1e15))
        if not self.asking and self.clock.done < len(values):
            self.line(points[max(self.clock.done - 1, 0) :], color=color, width=2, alpha=FAINT)
        self.line(points[: self.clock.done], color=color, width=2.4)
        self.sequence(values, color, shape=shape, stems=False, size=0.85, name=name, pin=pin)

    def call_out(self, value: float, text: str, color: str, *, side: Side = "above right") -> None:
        """Large text beside the value at the cursor, or at the edge if that is out of view."""
        height = min(max(value, self.bottom), self.top)
        self.label((self.clock.now, height), text, color=color, size=1.15, side=side, gap=12, bold=True)

    def parts(self, parts: Sequence[tuple[Array, str, str]]) -> None:
        """(values, colour, name) of the terms of a sum, as bars stacked up and down from zero."""
        times = self.clock.times
        width = min(0.66, 30 / self.pitch)
        above = below = np.zeros(len(times))
        for values, color, name in parts:
            base = np.where(values >= 0, above, below)
            for part, opacity in self.parts_in_view(len(times)):
                ends = (base + values)[part]
                self.bars(times[part], ends, color=color, width=width, base=base[part], alpha=BAR_OPACITY * opacity)
            above = above + np.maximum(values, 0)
            below = below + np.minimum(values, 0)
            self.key(name, color, style="fill", alpha=BAR_OPACITY)

    def lane(self, index: int, values: Array, color: str, *, given: bool = False, words: Sequence[str] = ()) -> None:
        """Values from 0 to 1 as a row of cells that are filled so far, in a strip whose axis comes from `lanes`.

        Where there is room, each cell shows its number, or else its own word.
        """
        times, floor = self.clock.times, -index - LANE / 2
        self.boxes(pairs(times - CELL / 2, floor), pairs(times + CELL / 2, floor + LANE), color="faint", alpha=0.16)
        levels = floor + LANE * np.clip(values, 0, 1)
        for part, opacity in self.parts_in_view(len(times), given=given):
            self.bars(times[part], levels[part], color=color, width=CELL, base=floor, alpha=opacity)
        if self.pitch < (LEAST_PITCH_FOR_WORDS if words else LEAST_PITCH_FOR_NUMBERS):
            return
        lane_height = self.area.h / abs(self.top - self.bottom) / self.scale
        size = 1.3 if lane_height > 36 else 1.0
        for k, value in enumerate(values[: len(times) if given else self.clock.done].tolist()):
            text = words[k] if words else brief(value, 2)
            ink = "paper" if value > 0.7 else "ink"
            self.text((int(times[k]), -index), text, color=ink, size=size, bold=value > 0.7, fit=CELL * self.pitch - 2)

    def edit(
        self,
        name: str,
        values: Array,
        change: Change,
        limits: tuple[float, float],
        snap: float = 0.05,
        sweep: bool = True,
    ) -> None:
        """Drag one value, or sweep across several."""
        edit_values(self, name, self.clock.times, values, change, limits=limits, snap=snap, sweep=sweep)

    def flip(self, name: str, index: int, values: Array, change: Change, *, partly: bool = False) -> None:
        """A click in this lane turns a 0 into a 1 and back. With `partly`, a drag up or down sets what lies between."""

        def flipped(k: int, _point: Array) -> Changes | None:
            return change(replaced(values, k, values[k] < 0.5))

        def slid(k: int, way: Array) -> Changes | None:
            return change(replaced(values, k, np.clip(round(20 * (values[k] + way[1] / 2)) / 20, 0, 1)))

        corners = pairs(self.clock.times - 0.5, -index - 0.5)
        opposite = pairs(self.clock.times + 0.5, -index + 0.5)
        self.grip_areas(name, corners, opposite, click=flipped, slide=slid if partly else None, axis="y")

    def finish(self) -> list[Mark]:
        if not any(grip.rank == BACKGROUND for grip in self.grips):
            self.background(f"time in {self.name}", place=self.clock.seek)
        if self.timed and self.cursor:
            left, _, _, down, _, _ = self._map
            foot = self.view[2] + 6 * self.scale / down
            at = max(self.clock.now, left), 10**foot if self.y.log else foot
            area, self.area = self.area, self.cell  # a handle shows only inside the area
            self.handle(f"cursor of {self.name}", at, self.clock.seek, shape="triangle", size=9, axis="x", key_step=1)
            self.area = area
        card, *marks = super().finish()
        assert isinstance(card, Rounded)
        above, below = (-20 * self.scale * joined for joined in self.joins)
        return [card._replace(rect=card.rect.inset(0, above, 0, below)) if above or below else card, *marks]


def stack(stage: Stage, clock: Clock, title: str, rows: Mapping[str, AxisLike], *, indent: float = 60) -> list[Strip]:
    """Strips under one title, in cells that the layout has put one above the other, by name."""
    last = len(rows) - 1
    return [
        Strip(stage, name, "" if k else title, clock, y, above=k > 0, below=k < last, indent=indent)
        for k, (name, y) in enumerate(rows.items())
    ]


def lanes(names: Sequence[str]) -> Axis:
    """The axis of a strip that holds several signals between 0 and 1, from the top down."""
    return Axis("", 0.5 - len(names), 0.5, ticks={-k: name for k, name in enumerate(names)})
