"""What plots and canvases share: upright coordinates, and the shapes that need them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import Changes
from nndgui.model.numbers import num

from .marks import Image, Point, Rect, Stroke, Text
from .panel import Panel
from .sketch import FONT, Dash, pairs, side_by_side

_NUMBER = (float, int)
_TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


class Flat(Panel):
    def look_at(self, view: tuple[float, float, float, float]) -> None:
        """Set the left, right, bottom and top of the drawing area."""
        left, right, bottom, top = self.view = view
        self._map = (left, top, self.area.w / (right - left), self.area.h / (bottom - top), self.area.x, self.area.y)
        self._origin, self._gain, self._corner = _as_arrays(self._map)

    def pixel(self, point: Any) -> Point:
        """One point is the commonest case, and quicker without NumPy."""
        if type(point) is not tuple or len(point) != 2 or not isinstance(point[0], _NUMBER):
            point = self.rows(point)[0].tolist()
        left, top, across, down, x, y = self._map
        return (float(point[0]) - left) * across + x, (float(point[1]) - top) * down + y

    def px(self, points: Any) -> Array:
        return self._pixels(self.rows(points))

    def _pixels(self, rows: Array) -> Array:
        if len(rows) == 1:
            ((u, v),), (left, top, across, down, x, y) = rows.tolist(), self._map
            return np.array([[(u - left) * across + x, (v - top) * down + y]])
        xy = rows - self._origin
        xy *= self._gain
        xy += self._corner
        return xy

    def locate(self, x: float, y: float, near: Array | None = None) -> Array:
        left, top, across, down, x0, y0 = self._map
        return np.array([(x - x0) / across + left, (y - y0) / down + top], dtype=float)

    def offset(self, point: Any, across: float, up: float) -> Array:
        """The point that is so many nominal pixels from another."""
        x, y = self.pixel(point)
        return self.locate(x + across * self.scale, y - up * self.scale)

    def circle(
        self,
        centre: Any,
        radius: float,
        *,
        color: str = "faint",
        width: float = 1.2,
        dash: Dash = "",
        fill: float = 0.0,
        name: str = "",
    ) -> None:
        """A circle in the panel's coordinates, tinted with the opacity `fill`."""
        points = np.asarray(centre) + radius * CIRCLE
        if fill:
            self.polygon(points, color=color, alpha=fill)
        if width:
            self.line(points, color=color, width=width, dash=dash, name=name)

    def band(self, x: Any, low: Any, high: Any, *, color: str = "accent", alpha: float = 0.18, name: str = "") -> None:
        """Shade between two curves."""
        self.polygon(np.vstack([pairs(x, low), pairs(x, high)[::-1]]), color=color, alpha=alpha, name=name)

    def bars(
        self,
        at: Any,
        values: Any,
        *,
        color: str | Sequence[str] = "accent",
        width: float = 0.7,
        base: Any = 0.0,
        sideways: bool = False,
        alpha: float = 1.0,
        name: str = "",
    ) -> None:
        """Bars from `base` to `values`, in one colour or one each."""
        at = np.asarray(at, dtype=float)
        ends = side_by_side(pairs(at - width / 2, base), pairs(at + width / 2, values))
        a, b = (ends[:, [1, 0]], ends[:, [3, 2]]) if sideways else (ends[:, :2], ends[:, 2:])
        for one in [color] if isinstance(color, str) else dict.fromkeys(color):
            chosen = slice(None) if isinstance(color, str) else np.asarray(color) == one
            self.boxes(a[chosen], b[chosen], color=one, alpha=alpha, name=name)

    def stems(
        self,
        x: Any,
        y: Any,
        *,
        color: str = "accent",
        size: float = 8.0,
        base: Any = 0.0,
        shape: str = "circle",
        hollow: bool = False,
        alpha: float = 1.0,
        name: str = "",
    ) -> None:
        self.segments(pairs(x, base), pairs(x, y), color=color, width=min(size / 4, 2.0), alpha=alpha)
        self.dots(pairs(x, y), color=color, size=size, shape=shape, hollow=hollow, alpha=alpha, name=name)

    def image(
        self,
        values: Any,
        corner: Any,
        opposite: Any,
        *,
        colors: str | Sequence[str] = "signed",
        limits: tuple[float, float] = (-1.0, 1.0),
        alpha: float = 1.0,
        smooth: bool = False,
    ) -> None:
        """A matrix as a picture, its first row at the top, on a ramp over `limits` or as indices into colours.

        NaN and negative indices are see-through.
        """
        self.marks.append(image_mark(self.rect(corner, opposite), values, colors, limits, alpha, smooth))

    def cells(
        self,
        values: Any,
        corner: Any,
        opposite: Any,
        *,
        colors: str | Sequence[str] = "signed",
        limits: tuple[float, float] = (-1.0, 1.0),
        digits: int = 0,
        alpha: float = 1.0,
    ) -> None:
        """An `image` with lines between its cells, and with `digits` their numbers wherever those fit."""
        values, rect = np.atleast_2d(values), self.rect(corner, opposite)
        if not values.size:
            return
        self.image(values, corner, opposite, colors=colors, limits=limits, alpha=alpha)
        rows, columns = values.shape
        w, h = rect.w / columns, rect.h / rows
        ruled = min(w, h) >= 5
        xs = np.round(np.linspace(rect.x, rect.right, columns + 1 if ruled else 2) - 0.5) + 0.5
        ys = np.round(np.linspace(rect.y, rect.bottom, rows + 1 if ruled else 2) - 0.5) + 0.5
        lines = [np.hstack([pairs(xs, rect.y), pairs(xs, rect.bottom)])]
        lines += [np.hstack([pairs(rect.x, ys), pairs(rect.right, ys)])]
        self.marks.append(Stroke(np.vstack(lines).tobytes(), "faint", 0.55, 1.0, "", True))
        size = min(FONT * self.scale, h * 0.7, w * 0.62)
        for (i, j), value in np.ndenumerate(values) if digits and size >= 7 else ():
            share = (value - limits[0]) / ((limits[1] - limits[0]) or 1.0)
            strong = abs(share - 0.5) > 0.4 if colors == "signed" else colors in ("shade", "amount") and share > 0.68
            color = "paper" if strong and alpha > 0.8 else "ink"
            mark = self.stage.fitted(Text(0, 0, num(value, digits), size, color), w - 2, least=0.5)
            if mark.size < 9 and abs(value) < 1:  # decimals in place of significant digits
                mark = self.stage.fitted(Text(0, 0, num(round(value, digits)), size, color), w - 2, least=0.5)
            width, height = self.stage.size_of(mark)
            self.marks.append(Text(rect.x + (j + 0.5) * w - width / 2, rect.y + (i + 0.5) * h - height / 2, *mark[2:]))

    def grip_cells(
        self,
        name: str,
        shape: tuple[int, int],
        corner: Any,
        opposite: Any,
        *,
        paint: Callable[[list[tuple[int, int]]], Changes | None] | None = None,
    ) -> tuple[int, int] | None:
        """Make a grid paintable: `paint` gets the (row, column) of every cell that the drag has crossed, in order.

        Returns the cell under the pointer.
        """
        (left, bottom), (right, top) = np.sort(self.rows([corner, opposite]), axis=0)
        rows, columns = shape
        size = np.array([(right - left) / columns, (bottom - top) / rows])
        corners = pairs(np.arange(columns)[None], np.arange(rows)[:, None]) * size + (left, top)

        def crossed(_: int, points: Array) -> Changes | None:
            way = (points - (left, top)) / size
            along = np.linspace(0, len(way) - 1, 2 * max(shape) * len(way))
            j, i = (np.floor(np.interp(along, np.arange(len(way)), axis)).astype(int) for axis in way.T)
            inside = (i >= 0) & (i < rows) & (j >= 0) & (j < columns)
            cells = list(dict.fromkeys(zip(i[inside].tolist(), j[inside].tolist(), strict=True)))
            return paint(cells) if paint and cells else None

        self.grip_areas(name, corners, corners + size, stroke=crossed if paint else None)
        self.grips[-1].places, self.grips[-1].columns = True, columns
        hovered = self.stage.hovered(name)
        return None if hovered is None or hovered >= rows * columns else divmod(hovered, columns)


@lru_cache(32)
def _as_arrays(numbers: tuple[float, ...]) -> tuple[Array, ...]:
    return tuple(np.array(numbers, dtype=float).reshape(-1, 2))


def image_mark(
    rect: Rect, values: Any, colors: str | Sequence[str], limits: tuple[float, float], alpha: float, smooth: bool
) -> Image:
    values = np.atleast_2d(np.asarray(values, dtype=float))
    if isinstance(colors, str):
        index = np.clip((values - limits[0]) * (254 / ((limits[1] - limits[0]) or 1.0)), 0, 254) + 0.5
    else:
        index, colors = np.where(values >= 0, values, 255), tuple(colors)
    return Image(rect, np.fmin(index, 255).astype(np.uint8).tobytes(), values.shape[1], colors, alpha, smooth)
