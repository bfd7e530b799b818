"""A panel with axes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular
from nndgui.model.demo import VIEW, Changes
from nndgui.model.numbers import sup

from .axes import Axis, common_power, nice, ticks
from .clipping import clip_to_side
from .colors import legible
from .contours import Levels, contour_marks, grid
from .flat import Flat, image_mark
from .grips import BACKGROUND
from .marks import Image, Mark, Rect, Stroke, Text
from .sketch import FONT, Dash, beside, pairs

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
        s = self.scale
        left: float = (0 if y.ticks == {} else 35) + (15 if y.label else 0)
        if y.ticks:
            widest = max(stage.size_of(Text(0, 0, text, 0.85 * FONT * s))[0] for text in y.ticks.values())
            left += max(min(widest, self.area.w / 3) / s - 29, 0)
        below = (0 if x.ticks == {} else 15) + (14 if x.label else 0)
        area = self.area.inset(left * s, 2 * s, (54 if bar else 7) * s, below * s)
        zoom = stage.display.get("view", {}).get(self.link)
        view = stage.hand.frozen.get(name) or zoom or stage.steadied(name, x, y)
        x0, x1, y0, y1 = map(float, view)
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
        self.look_at((x0, x1, y0, y1))
        (self.left, self.top), (self.right, self.bottom) = self._corners().tolist()
        self.zoomed, self._power = bool(zoom), common_power(y, y0, y1)
        self.under = stage.keep(("axes", self.area, self.view, repr((x[0], x[3:], y[0], y[3:], bar)), s), self._axes)

    def px(self, points: Any) -> Array:
        if self.x.log or self.y.log:
            rows = self.rows(points)
            points = pairs(self.x.scaled(rows[:, 0]), self.y.scaled(rows[:, 1]))
        return super().px(points)

    def locate(self, x: float, y: float, near: Array | None = None) -> Array:
        point = super().locate(x, y)
        for k, axis in enumerate((self.x, self.y)):
            if axis.log:
                point[k] = 10 ** min(max(point[k], -300), 300)
        return point

    def _corners(self) -> Array:
        return np.array([self.locate(self.area.x, self.area.y), self.locate(self.area.right, self.area.bottom)])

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

    def wheel(self, notches: float, x: float, y: float) -> Changes | None:
        return self._zoomed(0.85**notches, super().locate(x, y), np.zeros(2)) if self.area.holds(x, y) else None

    def _ticks(self, axis: Axis, lo: float, hi: float, most: float) -> list[tuple[float, str]]:
        """(share of the way from lo to hi, label)"""
        own = [(float(axis.scaled(value)), text) for value, text in (axis.ticks or {}).items()]
        found = ticks(lo, hi, most, axis.log, axis.whole) if axis.ticks is None else own
        return [(share, text) for value, text in found if -1e-6 <= (share := (value - lo) / (hi - lo)) <= 1 + 1e-6]

    def _axes(self) -> list[Mark]:
        s, area, (x0, x1, y0, y1) = self.scale, self.area, self.view
        across, up = area.w / (58 * s), area.h / (30 * s)
        if self.equal:
            step = nice(abs(x1 - x0) / max(area.w / (44 * s), 2)) * (1 - 1e-6)
            across, up = abs(x1 - x0) / step, abs(y1 - y0) / step
        marks: list[Mark] = []
        rules: dict[str, list[tuple[float, ...]]] = {"grid": [], "faint": []}

        def write(x: float, y: float, mark: Text, side: Any, gap: float) -> None:
            w, h = self.stage.size_of(mark)
            rect = beside(x, y, *((h, w) if mark.upright else (w, h)), side, gap * s)
            marks.append(Text(min(rect.x, self.cell.right - rect.w - 2), rect.y, *mark[2:]))

        def tick(text: str, room: float) -> Text:
            return self.stage.fitted(Text(0, 0, text, 0.85 * FONT * s, "muted"), room)

        found = self._ticks(self.x, x0, x1, across)
        for share, text in found:
            x = round(area.x + share * area.w) - 0.5
            rules["faint" if text == "0" else "grid"].append((x, area.y, x, area.bottom))
            write(x, area.bottom, tick(text, area.w / max(len(found) - 1, 1) - 2), "below", 3)
        room = area.x - self.cell.x - (22 if self.y.label else 8) * s
        for share, text in self._ticks(self.y, y0 / 10.0**self._power, y1 / 10.0**self._power, up):
            y = round(area.bottom - share * area.h) - 0.5
            rules["faint" if text == "0" else "grid"].append((area.x, y, area.right, y))
            write(area.x, y, tick(text, room), "left", 4)
        if self.x.label:
            label = self.stage.fitted(Text(0, 0, self.x.label, FONT * s), area.w)
            write(area.x + area.w / 2, area.bottom + (9 if self.x.ticks == {} else 25) * s, label, "center", 0)
        if self.y.label:
            label = self.stage.fitted(Text(0, 0, self.y.label, FONT * s), area.h + 20 * s)
            label = label._replace(upright=self.stage.size_of(label)[0] > 24 * s)
            x = area.x - (10 if self.y.ticks == {} else 43) * s
            write(self.cell.x + 14 * s if self.y.ticks else x, area.y + area.h / 2, label, "center", 0)
        if self._bar:
            strip = Rect(area.right + 8 * s, area.y, 10 * s, area.h)
            marks.append(Image(strip, bytes(range(254, -1, -2)), 1, self._bar.label, 1.0, True))
            for share, text in self._ticks(self._bar, *self._bar.limits, up / 1.5):
                write(strip.right, area.bottom - share * area.h, tick(text, 38 * s), "right", 3)
        left, top, right, bottom = area.x - 0.5, area.y - 0.5, area.right + 0.5, area.bottom + 0.5
        border = np.array([left, top, right, top, right, bottom, left, bottom, left, top])
        lines = [Stroke(np.array(rule, dtype=float).tobytes(), color, pairs=True) for color, rule in rules.items()]
        return [*lines, Stroke(border.tobytes(), "edge"), *marks]

    def across(self, count: int = 241) -> Array:
        """Evenly spaced x over the whole width in view."""
        return np.geomspace(self.left, self.right, count) if self.x.log else np.linspace(self.left, self.right, count)

    def hline(
        self,
        y: float,
        color: str = "faint",
        width: float = 1.3,
        *,
        dash: Dash = "dash",
        label: str = "",
        name: str = "",
    ) -> None:
        self.line([(self.left, y), (self.right, y)], color, width, dash=dash, name=name)
        self.label((self.right, y), label, legible(color), 0.88, "above left", gap=3)

    def vline(
        self,
        x: float,
        color: str = "faint",
        width: float = 1.3,
        *,
        dash: Dash = "dash",
        label: str = "",
        name: str = "",
    ) -> None:
        self.line([(x, self.bottom), (x, self.top)], color, width, dash=dash, name=name)
        self.label((x, self.top), label, legible(color), 0.88, "below right", gap=4)

    def level(
        self, name: str, y: float, change: Callable[[float], Changes | None], color: str = "accent", *, label: str = ""
    ) -> None:
        """A horizontal line that is dragged up and down."""
        self.hline(y, color, 1.6, label=label)
        self.grip_line(f"{name} line", (self.left, y), (self.right, y), lambda p: change(p[1]), color, axis="y")
        at = (self.offset((self.left, self.top), 14, 0)[0], y)
        self.handle(name, at, lambda p: change(p[1]), color, size=12, axis="y")

    def probe(
        self, name: str, x: float, change: Callable[[float], Changes | None], color: str = "muted", *, label: str = ""
    ) -> None:
        """A vertical line that is dragged sideways."""
        self.vline(x, color, 1.4, label=label)
        self.grip_line(f"{name} line", (x, self.bottom), (x, self.top), lambda p: change(p[0]), color, axis="x")
        at = (x, self.offset((self.left, self.bottom), 0, 12)[1])
        self.handle(name, at, lambda p: change(p[0]), color, size=12, axis="x")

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
        color: str = "ink",
        width: float = 2.0,
        *,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """An endless line."""
        self.line(self.reach(point, direction), color, width, dash=dash, alpha=alpha, name=name, pin=pin)

    def boundary(
        self,
        w: Array,
        b: float,
        color: str = "ink",
        width: float = 2.0,
        *,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """The line wᵀp + b = 0, if there is one."""
        if w @ w > 0:
            self.straight(-b * w / (w @ w), perpendicular(w), color, width, dash=dash, alpha=alpha, name=name, pin=pin)

    def halfplane(self, w: Array, b: float, color: str = "accent", alpha: float = 0.14, *, name: str = "") -> None:
        """Shade where wᵀp + b ≥ 0."""
        box = pairs([self.left, self.right, self.right, self.left], [self.bottom, self.bottom, self.top, self.top])
        self.polygon(clip_to_side(box, w, b), color, alpha, name=name)

    def contours(
        self,
        function: Function,
        levels: Levels = 12,
        color: str = "faint",
        width: float = 1.0,
        *,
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
        marks, found = self.stage.keep(
            ("contours", function if key is None else key, self.area, self.view, cells, how),
            lambda: contour_marks(*self._sample(function, cells, key), *how),
        )
        if pin and marks and isinstance(lines := marks[-1], Stroke):
            self.offer((np.frombuffer(lines.xy).reshape(-1, 2) - self._corner) / self._gain + self._origin, color)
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
        colors: str | Sequence[str] = "soft",
        limits: tuple[float, float] = (-1.0, 1.0),
        *,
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
            self.button(f"reset the view of {self.name}", at, "Reset view", self.zoom_to(None), "muted")
        return super().finish()
