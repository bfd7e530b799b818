"""Sequences over time: stem plots stacked on one time axis with a cursor, and the table of the same numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import STEP, Changes

from .axes import Axis, ticks
from .delays import brief
from .editing import edit_values
from .grips import BACKGROUND, CHIP
from .marks import Boxes, Mark, Rect, Rounded, Text
from .plot import Plot
from .sketch import FONT, beside, packed, pairs
from .stage import AxisLike, Stage

Change = Callable[[Array], Changes | None]
FAINT = 0.28
"""The opacity of values that have not been reached."""
LANE = 0.72
"""The height of a 1 in a lane, whose neighbours are 1 apart."""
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
        self.clock, self.timed, s = clock, timed and not below, stage.scale
        (width, height), y = stage.room(name), Axis(*y)
        marked = dict(ticks(*clock.ends, width / 42, False, True)) if self.timed else {}
        if y.ticks is None and not y.log and height < 60:
            y = y._replace(ticks=dict(ticks(*y.limits, 3.3, False, False)))
        super().__init__(stage, name, title, Axis("", *clock.ends, ticks=marked), y, False, False, "", None)
        self.joins, gap = (above, below), round(8 * s)
        if above or below:
            self.cell = self.cell.inset(0, -(gap // 2) * above, 0, -(gap - gap // 2) * below)
        left, up = self.cell.x + round(indent * s) - self.area.x, round(6 * s) * (above and not self.header)
        self.area = self.area.inset(left, -up, 0, round(6 * s) * self.timed - round(4 * s) * below)
        self.look_at(self.view)  # type: ignore[arg-type]
        self.under = stage.keep(("strip", self.area, self.view, *marked, y[:-1], repr(y.ticks), s), self._time_axes)
        self.pitch = self.area.w / abs(self.right - self.left) / s
        """Nominal pixels from one time point to the next."""
        self.size = min(max(0.6 * self.pitch, 3.0), 8.5)
        self.cursor = cursor
        if cursor and clock.done:
            self.shade(clock.now, clock.now, "accent", 0.11)

    def _axes(self) -> list[Mark]:
        return []  # a plot asks for them before the strip has moved its edges

    def _time_axes(self) -> list[Mark]:
        s, foot = self.scale, self.area.bottom
        marks = super()._axes() + [Text(self.area.x - 38 * s, foot + 2 * s, "$t$", FONT * s)] * self.timed
        return [m._replace(y=m.y + TRACK * s) if isinstance(m, Text) and m.y > foot else m for m in marks]

    def shade(self, first: float, last: float, color: str, alpha: float, name: str = "") -> None:
        """A band over the times from `first` to `last`."""
        left, _, across, _, x, y = self._map
        band = packed(x + (first - 0.5 - left) * across, y, (last - first + 1) * across, self.area.h)
        self.marks.append(Boxes(band, color, alpha))
        self.key(name, color, "fill", alpha)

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
        start = self.clock.first + shift
        points = tops = pairs(np.arange(len(values)) + start, values)
        if pin:
            self.offer(points, color)
        low, high = sorted((self.bottom, self.top))
        if len(values) and not low <= values.min() <= values.max() <= high:
            for beyond, edge, inward, arrow in ((values < low, low, 5, "down"), (values > high, high, -5, "triangle")):
                y = self.offset((self.left, edge), 0, inward)[1]
                self.dots(pairs(points[beyond, 0], y), color, 8, shape=arrow, alpha=0.6)
            tops = pairs(points[:, 0], np.clip(values, low, high))
            points = np.where(tops == points, points, np.nan)
        done = len(values) if given else self.clock.done
        for part, opacity in ((slice(done, None), FAINT * alpha), (slice(done), alpha)):
            if len(shown := points[part]):
                if stems:
                    self.segments(pairs(tops[part, 0], base), tops[part], color, min(self.size / 4, 2.0), alpha=opacity)
                self.dots(shown, color, size * self.size, shape=shape, hollow=hollow, alpha=opacity)
        self.key(name, color, shape, alpha, hollow)

    def parts(self, parts: Sequence[tuple[Array, str, str]]) -> None:
        """(values, colour, name) of the terms of a sum, as bars stacked up and down from zero."""
        times, done, width = self.clock.times, self.clock.done, min(0.6, 16 / self.pitch)
        above = below = np.zeros(len(times))
        for values, color, name in parts:
            base = np.where(values >= 0, above, below)
            for part, alpha in ((slice(done, None), 0.16), (slice(done), 0.6)):
                self.bars(times[part], (base + values)[part], color, width, base=base[part], alpha=alpha)
            above, below = above + np.maximum(values, 0), below + np.minimum(values, 0)
            self.key(name, color, "fill", 0.6)

    def lane(self, index: int, values: Array, color: str, *, given: bool = False) -> None:
        """Values from 0 to 1 in one lane of a strip whose axis comes from `lanes`."""
        times, done, width = self.clock.times, len(values) if given else self.clock.done, min(0.7, 26 / self.pitch)
        for part, alpha in ((slice(done, None), FAINT), (slice(done), 1.0)):
            feet = pairs(times[part] - width / 2, -index), pairs(times[part] + width / 2, -index)
            self.bars(times[part], LANE * values[part] - index, color, width, base=-index, alpha=0.75 * alpha)
            self.segments(*feet, color, 1.5, alpha=alpha)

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

    def flip(self, name: str, index: int, bits: Array, change: Change) -> None:
        """A click in this lane turns a 0 into a 1, and anything else into a 0."""
        times = self.clock.times
        corners = pairs(times - 0.5, -index - 0.15), pairs(times + 0.5, -index + 0.85)
        self.grip_areas(name, *corners, click=lambda t, _: change(replaced(bits, t, not bits[t])))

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


def stack(stage: Stage, clock: Clock, rows: Mapping[str, AxisLike]) -> list[Strip]:
    """Strips in cells that the layout has put one above the other, by name."""
    return [
        Strip(stage, name, "", clock, y, above=k > 0, below=k < len(rows) - 1)
        for k, (name, y) in enumerate(rows.items())
    ]


def lanes(names: Sequence[str]) -> Axis:
    """The axis of a strip that holds several signals between 0 and 1, from the top down."""
    return Axis("", 0.8 - len(names), 0.9, ticks={LANE / 2 - k: name for k, name in enumerate(names)})


class Row(NamedTuple):
    label: str
    values: Array
    color: str = "ink"
    change: Change | None = None
    """Makes the row typeable. Such a row is given, so it is never blank."""


def time_table(stage: Stage, name: str, clock: Clock, rows: Sequence[Row], places: int = 4) -> None:
    """A column per time, filled in as far as the cursor. If not all columns fit, those around the cursor show."""
    window = clock.window(int((stage.room(name)[0] - 60) / _column_width(rows, places)))
    count, first = window.length, window.first - clock.first
    rows = [Row("$t$", clock.times, "muted"), *rows]
    y = Axis("", 0.5 - len(rows), 0.5, ticks={})
    table = Strip(stage, name, "", window, y, timed=False)
    table.background(f"time in {name}", click=clock.seek)
    area, s = table.area, table.scale
    table.under = []
    size, width = min(0.92 * FONT * s, 0.86 * area.h / len(rows)), area.w / count

    def write(marks: list[Mark], cell: Rect, text: str, color: str) -> None:
        mark = stage.fitted(Text(0, 0, text, size, color), cell.w - 3, least=0)
        rect = beside(cell.x + cell.w / 2, cell.y + cell.h / 2, *stage.size_of(mark), "center", 0)
        marks.append(Text(rect.x, rect.y, *mark[2:]))

    table.line([(table.left, -0.5), (table.right, -0.5)], "edge", 1)
    for i, row in enumerate(rows):
        line = Rect(table.cell.x + 3, area.y + i * area.h / len(rows), area.x - table.cell.x, area.h / len(rows))
        write(table.under, line, row.label, row.color)
        values = row.values[first : first + count if row.change or not i else min(first + count, clock.done)].tolist()
        for j, value in enumerate(values):
            write(table.marks, line._replace(x=area.x + j * width, w=width), brief(value, places), row.color)
        if row.change:
            times, label = window.times, row.label.replace("$", "")
            table.grip_areas(f"{label} in {name}", pairs(times - 0.5, -i - 0.5), pairs(times + 0.5, 0.5 - i))
            grip = table.grips[-1]
            grip.rank, grip.values, grip.columns = CHIP, values, count
            grip.number = _typed(row.values, first, row.change)


def _column_width(rows: Sequence[Row], places: int) -> float:
    """Short whole numbers need less room than fractions, and a minus sign more."""
    values = np.concatenate([row.values for row in rows])
    if (values == np.round(values)).all() and np.abs(values).max() < 100:
        return 27
    return 20 + 8 * places + 6 * bool((values < 0).any())


def _typed(values: Array, first: int, change: Change) -> Callable[[int, float], Changes | None]:
    return lambda j, value: change(replaced(values, first + j, value))
