"""The few things that get painted, in pixels. Marks are plain values, so two frames compare cheaply."""

from __future__ import annotations

from struct import Struct
from typing import Literal, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

Point = tuple[float, float]
POINT = Struct("2d")
"""One row of a mark's `xy`."""
FEW_POINTS = 12
"""Up to so many points are quicker in plain Python than in NumPy."""


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    def inset(self, left: float, top: float, right: float, bottom: float) -> Rect:
        x, y, w, h = self
        return Rect(x + left, y + top, max(w - left - right, 1.0), max(h - top - bottom, 1.0))

    def grown(self, by: float) -> Rect:
        x, y, w, h = self
        return Rect(x - by, y - by, max(w + 2 * by, 1.0), max(h + 2 * by, 1.0))

    def holds(self, x: float, y: float) -> bool:
        left, top, w, h = self
        return left <= x <= left + w and top <= y <= top + h

    def reaches(self, x: float, y: float, margin: float) -> bool:
        """Whether a point is inside, or at most `margin` beyond an edge."""
        left, top, w, h = self
        return -margin <= x - left <= w + margin and -margin <= y - top <= h + margin

    def cuts(self, xy: Array) -> bool:
        """Whether any of these rows lies outside. A NaN, which marks a gap, does not."""
        left, top, w, h = self
        if len(xy) <= FEW_POINTS:
            return any(x < left or x > left + w or y < top or y > top + h for x, y in xy.tolist())
        x, y = xy[:, 0], xy[:, 1]
        low, high = np.fmin.reduce, np.fmax.reduce
        return bool(low(x) < left or high(x) > left + w or low(y) < top or high(y) > top + h)

    def mask(self, xy: Array) -> Array:
        x, y = xy[:, 0], xy[:, 1]
        return (x >= self.x) & (x <= self.x + self.w) & (y >= self.y) & (y <= self.y + self.h)

    def overlap(self, other: Rect) -> float:
        (x, y, w, h), (left, top, width, height) = self, other
        if x >= left + width or left >= x + w or y >= top + height or top >= y + h:
            return 0.0
        return (min(x + w, left + width) - max(x, left)) * (min(y + h, top + height) - max(y, top))


class Clip(NamedTuple):
    """Later marks are cut to this rectangle."""

    rect: Rect


class AxisStart(NamedTuple):
    """The next `length` marks draw this axis of a plot. It paints nothing itself."""

    side: Literal["bottom", "left"]
    label: str
    log: bool
    ticks: tuple[tuple[float, str], ...]
    length: int


class Stroke(NamedTuple):
    """A polyline through (x, y) rows, broken at NaN; or, if `pairs`, a segment for every two rows."""

    xy: bytes
    color: str
    alpha: float = 1.0
    width: float = 1.0
    dash: str = ""
    pairs: bool = False
    data: bytes | None = None
    """The same rows in a plot's own coordinates, if this is one of its curves."""


class Fill(NamedTuple):
    """Polygons parted by NaN rows and filled even-odd. Edges that a line will cover need not be `smooth`."""

    xy: bytes
    color: str
    alpha: float = 1.0
    smooth: bool = True


class Markers(NamedTuple):
    xy: bytes
    shape: str
    size: float
    color: str
    alpha: float = 1.0
    hollow: bool = False
    data: bytes | None = None
    """The same rows in a plot's own coordinates, if these are some of its points."""


class Boxes(NamedTuple):
    """Upright rectangles, as (x, y, width, height) rows."""

    xywh: bytes
    color: str
    alpha: float = 1.0


class Rounded(NamedTuple):
    rect: Rect
    radius: float
    fill: str
    alpha: float = 1.0
    outline: str = ""
    width: float = 1.0


class Text(NamedTuple):
    """Markup from its top left corner. It wraps at `wrap`, may be turned `upright`, and may lie on a `plate`."""

    x: float
    y: float
    text: str
    size: float
    color: str = "ink"
    bold: bool = False
    wrap: float = 0.0
    upright: bool = False
    plate: bool = False


class Image(NamedTuple):
    """A byte per cell, top row first, which indexes a ramp or a list of colours. 255 is see-through."""

    rect: Rect
    cells: bytes
    columns: int
    colors: str | tuple[str, ...]
    alpha: float = 1.0
    smooth: bool = False


class Quads(NamedTuple):
    """Facets from back to front. Each has three bytes of `paint`: its sheet, its place on the ramp, and its light."""

    xy: bytes
    paint: bytes
    sheets: tuple[tuple[str, float], ...]
    """(ramp or colour, alpha) of each sheet."""


Mark = Clip | AxisStart | Stroke | Fill | Markers | Boxes | Rounded | Text | Image | Quads
