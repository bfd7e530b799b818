"""A panel with axes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular
from nndgui.language import _
from nndgui.model.changes import VIEW, Changes
from nndgui.model.numbers import sup

from .axes import Axis, Tick, common_power, nice, placed_ticks
from .clipping import clip_to_side
from .colors import legible
from .contours import Levels, contour_marks, grid
from .flat import Flat, image_mark
from .grips import BACKGROUND
from .marks import AxisStart, Image, Mark, Point, Rect, Stroke, Text
from .sketch import FONT, Dash, Side, beside, packed, pairs

if TYPE_CHECKING:
    from .stage import Stage

Function = Callable[[Array], Array]
"""Maps an array whose last axis is (x, y) to the values there."""
View = tuple[float, float, float, float]


class Plot(Flat):
    def __init__(
        self,
        stage: Stage,
        name: str,
        title: str,
        x: Axis,
        y: Axis,
        equal: bool,
        square: bool,
        link: str,
        bar: Axis | None,
    ) -> None:
        super().__init__(stage, name, title)
        self.x, self.y, self.equal, self.link, self._bar = x, y, equal or square, link or name, bar
        self._is_linear = not (x.log or y.log)
        zoom = VIEW.of(stage.display).get(self.link)
        self.zoomed = bool(zoom)
        wanted = tuple(map(float, stage.hand.frozen.get(name) or zoom or stage.steadied(name, x, y)))
        axes = (wanted, _look(x), _look(y), equal, square, bar and (bar.limits, _look(bar)))
        look = ("frame", name, self.cell, self.area, self.scale, axes)
        self.area, view, self._power, self.under = stage.keep(look, lambda: self._framed(wanted, square))
        self.look_at(view)
        self.left, self.right = (_unscaled(x, limit) for limit in view[:2])
        self.bottom, self.top = (_unscaled(y, limit) for limit in view[2:])

    def _framed(self, wanted: tuple[float, ...], square: bool) -> tuple[Rect, View, int, list[Mark]]:
        """The drawing area, the view that fills it, the power of ten taken out of y, and the marks of the axes."""
        s, x, y = self.scale, self.x, self.y
        left: float = (0 if y.ticks == {} else 35) + (15 if y.label else 0)
        if y.ticks:
            widest = max(self.stage.size_of(Text(0, 0, text, 0.85 * FONT * s))[0] for text in y.ticks.values())
            left += max(min(widest, self.area.w / 3) / s - 29, 0)
        below = (0 if x.ticks == {} else 15) + (14 if x.label else 0)
        area = self.area.inset(left * s, 2 * s, (54 if self._bar else 7) * s, below * s)
        x0, x1, y0, y1 = wanted
        if square:
            gain = min(area.w / abs(x1 - x0), area.h / abs(y1 - y0))
            w, h = gain * abs(x1 - x0), gain * abs(y1 - y0)
            area = Rect(area.x + (area.w - w) / 2, area.y + (area.h - h) / 2, w, h)
        self.area = area = Rect(round(area.x), round(area.y), max(round(area.w), 1), max(round(area.h), 1))
        # How much too wide the area is. A view that already fits stays the same to the last bit, and so stays cached.
        excess = area.w / area.h * abs((y1 - y0) / (x1 - x0))
        if self.equal and abs(excess - 1) > 1e-9:
            more_x, more_y = max(excess - 1, 0) * (x1 - x0) / 2, max(1 / excess - 1, 0) * (y1 - y0) / 2
            x0, x1, y0, y1 = x0 - more_x, x1 + more_x, y0 - more_y, y1 + more_y
        self.view = view = (x0, x1, y0, y1)
        self._power = common_power(y, y0, y1)
        return area, view, self._power, self._axes()

    @property
    def projection(self) -> Hashable:
        return self.area, self.view, self.x.log, self.y.log

    def px(self, points: Any) -> Array:
        return self._pixels(self._scaled(points))

    def pixel(self, point: Any) -> Point:
        return Flat.pixel(self, point if self._is_linear else self._scaled(point))

    def _scaled(self, points: Any) -> Array:
        """Rows of points as they are laid out, which on a log axis is by their logarithms."""
        rows = self.rows(points)
        return rows if self._is_linear else pairs(self.x.scaled(rows[:, 0]), self.y.scaled(rows[:, 1]))

    def traced(self, points: Any) -> tuple[bytes, bytes]:
        rows = self._scaled(points)
        return self._pixels(rows).tobytes(), rows.tobytes()

    def locate(self, x: float, y: float, near: Array | None = None) -> Array:
        point = super().locate(x, y)
        return point if self._is_linear else np.array([_unscaled(self.x, point[0]), _unscaled(self.y, point[1])])

    def snapped(self, point: Array, snap: float) -> Array:
        """Without a grid, a point keeps only the digits that a pixel can tell apart."""
        if snap:
            return super().snapped(point, snap)
        pixel = np.abs(self.locate(*(self.px(point)[0] + 1)) - point)
        digits = [-int(np.floor(np.log10(size / 2))) if 1e-200 < size < 1e200 else 12 for size in pixel]
        return np.array([round(float(value), places) for value, places in zip(point, digits, strict=True)]) + 0.0

    def zoom_to(self, view: View | None) -> Changes:
        return {VIEW: {self.link: view and [float(limit) for limit in view]}}

    def _zoomed(self, factor: float, fixed: Array, shift: Array) -> Changes | None:
        """The view scaled about a point and shifted. An axis with ticks of its own stays as it is."""
        free = np.array([[self.x.ticks is None], [self.y.ticks is None]]) | self.equal
        old = np.reshape(self.view, (2, 2))
        new = np.where(free, (old - fixed[:, None]) * factor + (fixed + shift)[:, None], old)
        size, reach = np.abs(new[:, 1] - new[:, 0]), np.abs(new).max(axis=1)
        sane = (size > 1e-9 * reach).all() and (reach < np.where((self.x.log, self.y.log), 290, 1e15)).all()
        return self.zoom_to(tuple(new.ravel())) if sane and free.any() else None

    def pan(self, across: float, down: float) -> Changes | None:
        return self._zoomed(1.0, np.zeros(2), -np.array([across, down]) / self._gain)

    def pinch(self, factor: float, x: float, y: float, across: float, down: float) -> Changes | None:
        shift = -np.array([across, down]) / (self._gain * factor)
        return self._zoomed(1 / factor, super().locate(x, y), shift) if self.area.holds(x, y) else None

    def wheel(self, notches: float, x: float, y: float) -> Changes | None:
        return self._zoomed(0.85**notches, super().locate(x, y), np.zeros(2)) if self.area.holds(x, y) else None

    def _axes(self) -> list[Mark]:
        s, area, (x0, x1, y0, y1) = self.scale, self.area, self.view
        across, up = area.w / (58 * s), area.h / (30 * s)
        if self.equal:
            step = nice(abs(x1 - x0) / max(area.w / (44 * s), 2)) * (1 - 1e-6)
            across, up = abs(x1 - x0) / step, abs(y1 - y0) / step
        # Each axis is kept by itself, since often only one of them moves.
        keep, place = self.stage.keep, (self.cell, area, s)
        bottom, x_zero = keep(("bottom", place, x0, x1, across, _look(self.x)), lambda: self._bottom_axis(across))
        left, y_zero = keep(("left", place, y0, y1, up, _look(self.y)), lambda: self._left_axis(up))
        zero_lines = Stroke(packed(*x_zero, *y_zero), "faint", pairs=True)
        marks = [*bottom, *left, zero_lines]
        if bar := self._bar:
            marks += keep(("bar", place, bar.limits, up, _look(bar)), lambda: self._color_bar(bar, up / 1.5))
        return marks

    def _bottom_axis(self, most: float) -> tuple[list[Mark], list[float]]:
        """Its marks, and the ends of its zero line, which goes over the grid lines of both axes."""
        s, area = self.scale, self.area
        found = placed_ticks(self.x, self.view[0], self.view[1], most)
        grid: list[float] = []
        zero: list[float] = []
        texts = []
        for tick in found:
            x = round(area.x + tick.share * area.w) - 0.5
            if x > area.x:
                (zero if tick.text == "0" else grid).extend((x, area.y, x, area.bottom))
            number = self._number(tick.text, area.w / max(len(found) - 1, 1) - 2)
            texts.append(self._written(number, x, area.bottom, "below", gap=3))
        if self.x.label:
            label = self.stage.fitted(Text(0, 0, self.x.label, FONT * s), area.w)
            y = area.bottom + (9 if self.x.ticks == {} else 25) * s
            texts.append(self._written(label, area.x + area.w / 2, y, "center"))
        left, right = area.x - 1, area.right + 1
        frame = [end for y in (area.y - 0.5, area.bottom + 0.5) for end in (left, y, right, y)]
        return _axis_marks("bottom", self.x, found, grid, frame, texts), zero

    def _left_axis(self, most: float) -> tuple[list[Mark], list[float]]:
        s, area = self.scale, self.area
        found = placed_ticks(self.y, self.view[2], self.view[3], most, unit=10.0**self._power)
        grid: list[float] = []
        zero: list[float] = []
        texts = []
        room = area.x - self.cell.x - (22 if self.y.label else 8) * s
        for tick in found:
            y = round(area.bottom - tick.share * area.h) - 0.5
            if y > area.y:
                (zero if tick.text == "0" else grid).extend((area.x, y, area.right, y))
            texts.append(self._written(self._number(tick.text, room), area.x, y, "left", gap=4))
        if self.y.label:
            label = self.stage.fitted(Text(0, 0, self.y.label, FONT * s), area.h + 20 * s)
            label = label._replace(upright=self.stage.size_of(label)[0] > 24 * s)
            x = self.cell.x + 14 * s if self.y.ticks else area.x - (10 if self.y.ticks == {} else 43) * s
            texts.append(self._written(label, x, area.y + area.h / 2, "center"))
        frame = [end for x in (area.x - 0.5, area.right + 0.5) for end in (x, area.y, x, area.bottom)]
        return _axis_marks("left", self.y, found, grid, frame, texts), zero

    def _color_bar(self, bar: Axis, most: float) -> list[Mark]:
        s, area = self.scale, self.area
        strip = Rect(area.right + 8 * s, area.y, 10 * s, area.h)
        marks: list[Mark] = [Image(strip, bytes(range(254, -1, -2)), 1, bar.label, smooth=True)]
        for tick in placed_ticks(bar, *bar.limits, most):
            y = area.bottom - tick.share * area.h
            marks.append(self._written(self._number(tick.text, 38 * s), strip.right, y, "right", gap=3))
        return marks

    def _number(self, text: str, room: float) -> Text:
        return self.stage.fitted(Text(0, 0, text, 0.85 * FONT * self.scale, "muted"), room)

    def _written(self, mark: Text, x: float, y: float, side: Side, *, gap: float = 0.0) -> Text:
        """The text moved to one side of a pixel."""
        w, h = self.stage.size_of(mark)
        rect = beside(x, y, *((h, w) if mark.upright else (w, h)), side, gap * self.scale)
        return Text(min(rect.x, self.cell.right - rect.w - 2), rect.y, *mark[2:])

    def _rule(self, ends: Any, color: str, width: float, dash: Dash, name: str) -> None:
        """A line from edge to edge, which is a guide and not one of the plot's curves."""
        self.marks.append(
            Stroke(packed(*self.pixel(ends[0]), *self.pixel(ends[1])), color, 1.0, width * self.scale, dash)
        )
        self.key(name, color, style=dash)

    def across(self, count: int = 241) -> Array:
        """Evenly spaced x over the whole width in view."""
        return np.geomspace(self.left, self.right, count) if self.x.log else np.linspace(self.left, self.right, count)

    def hline(
        self,
        y: float,
        *,
        color: str = "faint",
        width: float = 1.3,
        dash: Dash = "dash",
        label: str = "",
        name: str = "",
    ) -> None:
        self._rule([(self.left, y), (self.right, y)], color, width, dash, name)
        self.label((self.right, y), label, color=legible(color), size=0.88, side="above left", gap=3)

    def vline(
        self,
        x: float,
        *,
        color: str = "faint",
        width: float = 1.3,
        dash: Dash = "dash",
        label: str = "",
        name: str = "",
    ) -> None:
        self._rule([(x, self.bottom), (x, self.top)], color, width, dash, name)
        self.label((x, self.top), label, color=legible(color), size=0.88, side="below right", gap=4)

    def level(
        self, name: str, y: float, change: Callable[[float], Changes | None], *, color: str = "accent", label: str = ""
    ) -> None:
        """A horizontal line that is dragged up and down."""
        self.hline(y, color=color, width=1.6, label=label)
        self.grip_line(f"{name} line", (self.left, y), (self.right, y), lambda p: change(p[1]), color=color, axis="y")
        at = (self.offset((self.left, self.top), 14, 0)[0], y)
        self.handle(name, at, lambda p: change(p[1]), color=color, size=12, axis="y")

    def probe(
        self, name: str, x: float, change: Callable[[float], Changes | None], *, color: str = "muted", label: str = ""
    ) -> None:
        """A vertical line that is dragged sideways."""
        self.vline(x, color=color, width=1.4, label=label)
        self.grip_line(f"{name} line", (x, self.bottom), (x, self.top), lambda p: change(p[0]), color=color, axis="x")
        at = (x, self.offset((self.left, self.bottom), 0, 12)[1])
        self.handle(name, at, lambda p: change(p[0]), color=color, size=12, axis="x")

    def reach(self, point: Any, direction: Any) -> Array:
        """Two points of the endless line through `point` that lie beyond opposite edges."""
        point, u = np.asarray(point, dtype=float), np.asarray(direction, dtype=float)
        u = u / (norm(u) or 1.0)
        a, b = np.array([(self.left, self.top), (self.right, self.bottom)])
        return point + (((a + b) / 2 - point) @ u + np.array([[-0.51], [0.51]]) * norm(b - a)) * u

    def straight(
        self,
        point: Any,
        direction: Any,
        *,
        color: str = "ink",
        width: float = 2.0,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """An endless line."""
        self.line(self.reach(point, direction), color=color, width=width, dash=dash, alpha=alpha, name=name, pin=pin)

    def boundary(
        self,
        w: Array,
        b: float,
        *,
        color: str = "ink",
        width: float = 2.0,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """The line wᵀp + b = 0, if there is one."""
        if w @ w > 0:
            self.straight(
                -b * w / (w @ w), perpendicular(w), color=color, width=width, dash=dash, alpha=alpha, name=name, pin=pin
            )

    def halfplane(self, w: Array, b: float, *, color: str = "accent", alpha: float = 0.14, name: str = "") -> None:
        """Shade where wᵀp + b ≥ 0."""
        box = pairs([self.left, self.right, self.right, self.left], [self.bottom, self.bottom, self.top, self.top])
        self.polygon(clip_to_side(box, w, b), color=color, alpha=alpha, name=name)

    def contours(
        self,
        function: Function,
        *,
        levels: Levels = 12,
        color: str = "faint",
        width: float = 1.0,
        fill: str | Sequence[str] = "depth",
        alpha: float = 1.0,
        dash: Dash = "",
        cells: int = 72,
        key: Hashable = None,
        pin: bool = False,
    ) -> Array:
        """Contour lines over the view, at given levels or at so many that crowd toward the low ground.

        `fill` is a ramp, a colour for each band from below the first level up ("" skips one), or "" for none.
        The work is kept while `function` stays the same object, or `key` the same value. Returns the levels.
        """
        style = (levels if isinstance(levels, int) else tuple(levels), color, width * self.scale)
        how: tuple[Any, ...] = (*style, fill if isinstance(fill, str) else tuple(fill), alpha, dash)

        def followed() -> tuple[list[Mark], Array]:
            marks, found = contour_marks(*self._sample(function, cells, key), *how)
            if marks and isinstance(lines := marks[-1], Stroke):
                xy = (np.frombuffer(lines.xy).reshape(-1, 2) - self._corner) / self._gain + self._origin
                marks[-1] = lines._replace(data=xy.tobytes())
            return marks, found

        what = function if key is None else key
        marks, found = self.stage.keep(("contours", what, self.area, self.view, cells, how), followed)
        if pin and marks and isinstance(lines := marks[-1], Stroke):
            self.offer(np.frombuffer(lines.data or b""), color)
        self.marks += marks
        return found

    def _sample(self, function: Function, cells: int, key: Hashable) -> tuple[Array, Array, Array]:
        """Pixel columns and rows that reach a little beyond the area, and the function on that grid."""

        def sample() -> tuple[Array, Array, Array]:
            area = self.area.grown(3)
            (left, top), (right, bottom) = self.locate(area.x, area.y), self.locate(area.right, area.bottom)
            x = (np.geomspace if self.x.log else np.linspace)(left, right, cells)
            y = (np.geomspace if self.y.log else np.linspace)(top, bottom, cells)
            values = np.broadcast_to(np.asarray(function(grid(x, y)), dtype=float), (cells, cells))
            return np.linspace(area.x, area.right, cells), np.linspace(area.y, area.bottom, cells), values

        return self.stage.keep(("sample", function if key is None else key, self.area, self.view, cells), sample)

    def field(
        self,
        function: Function,
        *,
        colors: str | Sequence[str] = "soft",
        limits: tuple[float, float] = (-1.0, 1.0),
        alpha: float = 1.0,
        cells: int = 72,
        key: Hashable = None,
    ) -> None:
        """A function as colour over the view: smooth on a ramp, or sharp as indices into colours."""
        half = 0.5 / (cells - 1)
        area = self.area.grown(3)
        area = area.inset(-half * area.w, -half * area.h, -half * area.w, -half * area.h)
        values = self._sample(function, cells, key)[2]
        self.marks.append(image_mark(area, values, colors, limits, alpha, isinstance(colors, str)))

    def finish(self) -> list[Mark]:
        if not any(grip.rank == BACKGROUND for grip in self.grips):
            self.background(f"view of {self.name}")
        if self._power:
            self.note("×10" + sup(self._power), side="above left", size=0.85)
        if self.zoomed:
            at = self.offset((self.right, self.bottom), -44, 16)
            self.button(f"reset the view of {self.name}", at, _("Reset view"), self.zoom_to(None), color="muted")
        return super().finish()


def _unscaled(axis: Axis, value: float) -> float:
    return 10.0 ** min(max(value, -300), 300) if axis.log else value


def _look(axis: Axis) -> Hashable:
    """All of an axis but its range."""
    return axis.label, axis.log, axis.whole, None if axis.ticks is None else tuple(axis.ticks.items())


def _axis_marks(
    side: Literal["bottom", "left"],
    axis: Axis,
    found: list[Tick],
    grid: list[float],
    frame: list[float],
    texts: list[Text],
) -> list[Mark]:
    """`grid` and `frame` hold the ends of lines."""
    marks: list[Mark] = [Stroke(packed(*grid), "grid", pairs=True), Stroke(packed(*frame), "edge", pairs=True), *texts]
    return [AxisStart(side, axis.label, axis.log, tuple((tick.value, tick.text) for tick in found), len(marks)), *marks]
