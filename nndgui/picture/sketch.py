"""The shapes that every panel can draw, in its own coordinates.

Points are pairs, or triples in a `Space`. Widths and sizes are in nominal pixels, which the stage's scale multiplies.
Giving a `name` puts a shape in the legend.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .clipping import clip_segment, clip_segments
from .marks import Boxes, Fill, Mark, Markers, Point, Rect, Rounded, Stroke, Text

if TYPE_CHECKING:
    from .stage import Stage

FONT = 13.0
LINE_BREAK = np.full((1, 2), np.nan)
"""A row that parts two stretches of one line."""
Dash = Literal["", "dash", "dot", "dashdot"]
Side = Literal["center", "above", "below", "left", "right", "above left", "above right", "below left", "below right"]
"""Where text lies, seen from its point."""

SIDES: dict[Side, tuple[int, int]] = {
    "above right": (1, -1), "above": (0, -1), "above left": (-1, -1), "right": (1, 0), "left": (-1, 0),
    "below right": (1, 1), "below": (0, 1), "below left": (-1, 1), "center": (0, 0),
}  # fmt: skip


class Label(NamedTuple):
    """Text that is placed last, where it covers least."""

    x: float
    y: float
    text: Text
    side: Side
    gap: float


class Key(NamedTuple):
    """A legend entry. `style` is a dash, a marker's shape, or `fill`."""

    name: str
    color: str
    style: str
    alpha: float = 1.0
    hollow: bool = False


class Sketch:
    dimensions = 2

    def __init__(self, stage: Stage, area: Rect) -> None:
        self.stage, self.area, self.scale = stage, area, stage.scale
        self.marks: list[Mark] = []
        self.labels: list[Label] = []
        self.keys: dict[str, Key] = {}
        self.curves: list[tuple[Array, str]] = []
        """The points and colour of each line that Pin keeps."""
        self.first_curve: int | None = None

    def px(self, points: Any) -> Array:
        """Rows of pixel positions for one point or rows of points."""
        raise NotImplementedError

    def pixel(self, point: Any) -> Point:
        """The same for a single point."""
        x, y = self.px(point)[0].tolist()
        return x, y

    def rows(self, points: Any) -> Array:
        return np.asarray(points, dtype=float).reshape(-1, self.dimensions)

    def traced(self, points: Any) -> tuple[bytes, bytes | None]:
        """The `xy` and `data` of a mark that shows these points. Only a plot's marks have data."""
        return self.px(points).tobytes(), None

    def key(self, name: str, color: str, *, style: str = "fill", alpha: float = 1.0, hollow: bool = False) -> None:
        """Add a legend entry."""
        if name:
            self.keys.setdefault(name, Key(name, color, style, alpha, hollow))

    # Lines

    def line(
        self,
        points: Any,
        *,
        color: str = "ink",
        width: float = 2.0,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """A line through rows of points, broken at NaN. `pin` marks the main curves, which Pin keeps as ghosts."""
        if pin:
            self.offer(points, color)
        xy, data = self.traced(points)
        self.marks.append(Stroke(xy, color, alpha, width * self.scale, dash, False, data))
        if name:
            self.key(name, color, style=dash, alpha=alpha)

    def offer(self, points: Any, color: str) -> None:
        """Let Pin keep this curve."""
        self.curves.append((self.rows(points), color))
        if self.first_curve is None:
            self.first_curve = len(self.marks)

    def curve(
        self,
        x: Any,
        y: Any,
        *,
        color: str = "ink",
        width: float = 2.0,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
        pin: bool = False,
    ) -> None:
        """The line of y against x."""
        self.line(pairs(x, y), color=color, width=width, dash=dash, alpha=alpha, name=name, pin=pin)

    def segments(
        self,
        starts: Any,
        ends: Any,
        *,
        color: str = "ink",
        width: float = 1.0,
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
    ) -> None:
        """Many separate lines at once. A single start or end is shared by all."""
        xy, data = self.traced(side_by_side(self.rows(starts), self.rows(ends)))
        self.marks.append(Stroke(xy, color, alpha, width * self.scale, dash, True, data))
        self.key(name, color, style=dash, alpha=alpha)

    def arrow(
        self,
        start: Any,
        end: Any,
        *,
        color: str = "ink",
        width: float = 2.5,
        label: str = "",
        dash: Dash = "",
        alpha: float = 1.0,
        name: str = "",
    ) -> None:
        """An arrow that is cut at the edge if it is too long, with its `label` at the tip."""
        a, b = self.pixel(start), self.pixel(end)
        if not (self.area.holds(*a) and self.area.holds(*b)):
            if not (ends := clip_segment(a, b, self.area.grown(-2))):
                return
            a, b = ends
        dx, dy = b[0] - a[0], b[1] - a[1]
        if (length := math.hypot(dx, dy)) > 1:
            head = min((6 + 2.6 * width) * self.scale, length)
            ux, uy = dx / length * head, dy / length * head
            x, y = b[0] - ux, b[1] - uy
            self.marks.append(Stroke(packed(*a, x + 0.1 * ux, y + 0.1 * uy), color, alpha, width * self.scale, dash))
            self.marks.append(Fill(packed(*b, x - 0.4 * uy, y + 0.4 * ux, x + 0.4 * uy, y - 0.4 * ux), color, alpha))
        self.key(name, color, style=dash, alpha=alpha)
        if label:
            side = max(SIDES, key=lambda s: (SIDES[s][0] * dx + SIDES[s][1] * dy) / (math.hypot(*SIDES[s]) or 9))
            self._label(b[0], b[1], label, color, 1.05, side, 10, False)

    def arrows(self, starts: Any, ends: Any, *, color: str = "faint", width: float = 1.0, alpha: float = 1.0) -> None:
        """A field of small open arrows."""
        a, b = np.broadcast_arrays(self.px(starts), self.px(ends))
        length = np.maximum(np.hypot(*(b - a).T), 1e-9)[:, None]
        back = (a - b) / length * np.minimum(length / 2, (3 + 2 * width) * self.scale)
        across = 0.5 * back[:, ::-1] * (1, -1)
        xy = np.hstack([a, b, b, b + back + across, b, b + back - across])
        self.marks.append(Stroke(xy.tobytes(), color, alpha, width * self.scale, "", True))

    def right_angle(self, corner: Any, u: Any, v: Any, *, color: str = "muted") -> None:
        """The small square between directions u and v."""
        c = self.px(corner)[0]
        sides = self.px(self.rows(corner) + self.rows([u, v])) - c
        if (lengths := np.hypot(*sides.T)).all():
            a, b = sides / lengths[:, None] * 11 * self.scale
            self.marks.append(Stroke(np.array([c + a, c + a + b, c + b]).tobytes(), color, 1.0, 1.4 * self.scale))

    def pointer_to(self, point: Any, *, color: str = "bad", label: str = "") -> bool:
        """If the point is out of view, an arrow at the edge that points to it. Returns whether it was.

        For a path, which is rows of points, the arrow stands where it last leaves the view.
        """
        xy, inner = self.px(point), self.area.grown(-4)
        if self.area.holds(*xy[-1].tolist()) or not np.isfinite(xy[-1]).all():
            return False
        seen = np.flatnonzero(inner.mask(xy[:-1]) & np.isfinite(xy[1:]).all(axis=1))
        start, end = xy[seen[-1] :][:2] if len(seen) else (np.add(inner[:2], np.divide(inner[2:], 2)), xy[-1])
        for tip in clip_segments(start[None], end[None], inner)[1]:
            u = (end - start) / float(np.hypot(*(end - start))) * 16 * self.scale
            v = 0.5 * u[::-1] * (1, -1)
            self.marks.append(Fill(np.array([tip, tip - u + v, tip - 0.7 * u, tip - u - v]).tobytes(), color))
            if label:
                self._label(tip[0] - u[0] / 2, tip[1] - u[1] / 2, label, color, 0.9, "below", 12, False)
        return True

    # Markers and areas

    def dots(
        self,
        points: Any,
        *,
        color: str | Sequence[str] = "ink",
        size: float = 8.0,
        shape: str = "circle",
        hollow: bool = False,
        alpha: float = 1.0,
        name: str = "",
    ) -> None:
        """Markers, in one colour or one each. Shapes: circle, square, triangle, down, diamond, star, cross, plus,
        and ring, which is see-through."""
        if isinstance(color, str):
            xy, data = self.traced(points)
            self.marks.append(Markers(xy, shape, size * self.scale, color, alpha, hollow, data))
            self.key(name, color, style=shape, alpha=alpha, hollow=hollow)
            return
        rows, colors = self.rows(points), np.asarray(color)
        for one in dict.fromkeys(color):
            self.dots(rows[colors == one], color=one, size=size, shape=shape, hollow=hollow, alpha=alpha)

    def polygon(
        self,
        points: Any,
        *,
        color: str = "accent",
        alpha: float = 0.2,
        outline: str = "",
        width: float = 1.5,
        name: str = "",
    ) -> None:
        xy = self.px(points)
        if len(xy) > 2:
            self.marks.append(Fill(xy.tobytes(), color, alpha, alpha > 0.3 and not outline))
            if outline:
                self.marks.append(Stroke(xy.tobytes() + xy[0].tobytes(), outline, 1.0, width * self.scale))
        self.key(name, color, style="fill", alpha=alpha)

    def boxes(self, corners: Any, opposite: Any, *, color: str = "accent", alpha: float = 1.0, name: str = "") -> None:
        """Upright rectangles between rows of opposite corners."""
        ends = self.px(side_by_side(self.rows(corners), self.rows(opposite)))
        ends = np.minimum(np.maximum(ends, -1e4), 1e5)
        a, b = ends[::2], ends[1::2]
        xywh = side_by_side(np.minimum(a, b), np.abs(b - a))
        if math.isnan(np.add.reduce(xywh, axis=None)):
            xywh = xywh[~np.isnan(xywh).any(axis=1)]
        self.marks.append(Boxes(xywh.tobytes(), color, alpha))
        self.key(name, color, style="fill", alpha=alpha)

    def box(
        self,
        corner: Any,
        opposite: Any,
        *,
        fill: str = "",
        alpha: float = 1.0,
        outline: str = "",
        width: float = 1.5,
        radius: float = 4.0,
    ) -> None:
        """One rectangle with rounded corners."""
        rect = self.rect(corner, opposite)
        self.marks.append(Rounded(rect, radius * self.scale, fill, alpha, outline, width * self.scale))

    def rect(self, corner: Any, opposite: Any) -> Rect:
        edges = (*self.pixel(corner), *self.pixel(opposite))
        x0, y0, x1, y1 = [max(edge, -1e4) if edge < 1e5 else 1e5 for edge in edges]
        return Rect(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))

    def badge(
        self,
        at: Any,
        text: str = "",
        *,
        size: float = 30.0,
        color: str = "ink",
        fill: str = "paper",
        round: bool = True,
    ) -> None:
        """A disc or square of a fixed size with a symbol in it, such as a neuron or a delay."""
        (x, y), r = self.pixel(at), size * self.scale / 2
        rect = Rect(x - r, y - r, 2 * r, 2 * r)
        self.marks.append(Rounded(rect, r if round else r / 4, fill, 1.0, color, 1.6 * self.scale))
        if text:
            self.text(at, text, color=color if fill == "paper" else "paper", size=min(size / 26, 1.3), fit=size - 5)

    # Text

    def text(
        self,
        at: Any,
        text: str,
        *,
        color: str = "ink",
        size: float = 1.0,
        side: Side = "center",
        gap: float = 3.0,
        bold: bool = False,
        plate: bool = False,
        wrap: float = 0.0,
        fit: float = 0.0,
    ) -> Rect:
        """Text exactly here. It may `wrap` at a width, shrink to `fit` one, and cover other things with a `plate`."""
        x, y = self.pixel(at)
        size, wrap = FONT * size * self.scale, wrap * self.scale
        w, h = self.stage.measure(text, size, bold, wrap)
        if fit and w > fit * self.scale:
            smaller = self.stage.fitted(Text(x, y, text, size, color, bold, wrap), fit * self.scale)
            text, size, wrap = smaller.text, smaller.size, smaller.wrap
            w, h = self.stage.size_of(smaller)
        rect = beside(x, y, w, h, side, gap * self.scale)
        if self.area.reaches(x, y, 200):
            self.marks.append(Text(rect.x, rect.y, text, size, color, bold, wrap, False, plate))
        return rect

    def label(
        self,
        at: Any,
        text: str,
        *,
        color: str = "ink",
        size: float = 0.92,
        side: Side = "above right",
        gap: float = 7.0,
        bold: bool = False,
    ) -> None:
        """Text beside a point, over all shapes. It changes side to stay in view and to cover little."""
        x, y = self.pixel(at)
        self._label(x, y, text, color, size, side, gap, bold)

    def _label(
        self, x: float, y: float, text: str, color: str, size: float, side: Side, gap: float, bold: bool
    ) -> None:
        if text and self.area.reaches(x, y, margin=1):
            mark = Text(x, y, text, FONT * size * self.scale, color, bold, self.area.w - 8, False, True)
            self.labels.append(Label(x, y, mark, side, gap * self.scale))

    def note(self, text: str, *, color: str = "muted", side: Side = "center", size: float = 1.0) -> None:
        """A sentence in the middle of the panel, or at one of its edges or corners."""
        across, down = SIDES[side]
        x = self.area.x + self.area.w / 2 + across * (self.area.w / 2 - 6)
        y = self.area.y + self.area.h / 2 + down * (self.area.h / 2 - 6)
        inward = next(name for name, way in SIDES.items() if way == (-across, -down))
        mark = Text(x, y, text, FONT * size * self.scale, color, False, self.area.w - 20, False, True)
        self.labels.insert(0, Label(x, y, mark, inward, 0.0))


def beside(x: float, y: float, w: float, h: float, side: Side, gap: float) -> Rect:
    across, down = SIDES[side]
    gap *= 0.7 if across and down else 1.0
    return Rect(x - w / 2 + across * (w / 2 + gap), y - h / 2 + down * (h / 2 + gap), w, h)


def pairs(x: Any, y: Any) -> Array:
    """Rows (x, y) from two arrays or numbers."""
    xy = np.empty((*np.broadcast(x, y).shape, 2))
    xy[..., 0], xy[..., 1] = x, y
    return xy.reshape(-1, 2)


def side_by_side(a: Array, b: Array) -> Array:
    """Rows such as (x₀, y₀, x₁, y₁) from two lists of points. A single point is shared by all."""
    if len(a) == len(b):
        return np.concatenate((a, b), axis=1)
    count, width = len(b) if len(a) == 1 else len(a), a.shape[1]
    rows = np.empty((count, 2 * width))
    rows[:, :width], rows[:, width:] = a, b
    return rows


def travelled(way: Array) -> Array:
    """How far along a line with corners each of its points lies."""
    return np.append(0, np.hypot(*np.diff(way, axis=0).T).cumsum())


def points_at(stops: Array, lengths: Array, way: Array) -> Array:
    """The places at `stops` on a line whose points lie at `lengths`."""
    return pairs(*(np.interp(stops, lengths, axis) for axis in way.T))


def packed(*numbers: float) -> bytes:
    return array("d", numbers).tobytes()
