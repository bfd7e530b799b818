"""A panel with three axes that turns when it is dragged. It draws the same shapes as a plot, from triples."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.model.changes import CAMERA, Changes

from .axes import Axis
from .clipping import clip_to_side
from .contours import grid
from .marks import Mark, Quads
from .panel import Panel
from .plot import Function
from .space_box import SpaceBox

if TYPE_CHECKING:
    from .stage import Stage

_LIGHT = np.array([-0.35, -0.45, 0.82])
_BANDS = 4
"""A surface that climbs out of the box is cut into so many bands of height."""
_OTHERS = (np.arange(4)[:, None] + (1, 3, 2)) % 4
"""For each corner of a facet: the next, the previous and the opposite one."""


class Sheet(NamedTuple):
    """A surface z = function(x, y), painted by height on a ramp or in one colour."""

    function: Function
    colors: str = "terrain"
    alpha: float = 1.0


def _trimmed(quads: Array, over: Array) -> tuple[Array, Array, Array]:
    """Facets without the corners that are `over` a level, each of which slides down an edge to that level.

    A corner between two that stay needs to slide down both edges. A triangle fills in for the second.
    Returns the facets, the triangles, and the facet of each triangle.
    """
    facet, corner = np.nonzero(over > 0)
    others = facet[:, None], _OTHERS[corner]
    tips, high, ends, low = quads[facet, corner, None], over[facet, corner, None], quads[others], over[others]
    stays = low <= 0
    crossings = tips + (high / (high - np.minimum(low, 0)))[..., None] * (ends - tips)
    trimmed = quads.copy()
    trimmed[facet, corner] = crossings[np.arange(len(facet)), stays.argmax(axis=1)]
    triangles = np.concatenate([crossings[:, :2], ends[:, [1, 1]]], axis=1)
    needed = stays[:, 0] & stays[:, 1]
    return trimmed, triangles[needed], facet[needed]


def _below(quads: Array, levels: Array, sign: float = 1.0) -> tuple[Array, Array]:
    """The part of each facet under its own level, or over it if `sign` is −1, and which facet each part is of."""
    over = sign * (quads[..., 2] - levels[:, None])
    whole = (over <= 0).all(axis=1)
    rim = np.flatnonzero((over < 0).any(axis=1) & ~whole)
    trimmed, triangles, owners = _trimmed(quads[rim], over[rim])
    return np.concatenate([quads[whole], trimmed, triangles]), np.concatenate([whole.nonzero()[0], rim, rim[owners]])


def _sliced(quads: Array, levels: Array) -> Array:
    """The facets between the first and last of the rising `levels`, cut along each level that they cross."""
    heights = quads[..., 2]
    first = np.maximum(np.searchsorted(levels, heights.min(axis=1), "right") - 1, 0)
    last = np.minimum(np.searchsorted(levels, heights.max(axis=1), "right") - 1, len(levels) - 2)
    bands = np.arange(len(levels) - 1)
    facet, band = np.nonzero((first[:, None] <= bands) & (bands <= last[:, None]))
    parts, of = _below(quads[facet], levels[band + 1])
    return _below(parts, levels[band[of]], -1.0)[0]


class Space(Panel):
    dimensions = 3

    def __init__(
        self,
        stage: Stage,
        name: str,
        title: str,
        axes: tuple[Axis, Axis, Axis],
        height: float,
        link: str,
        camera: tuple[float, float],
    ) -> None:
        super().__init__(stage, name, title)
        self.axes, self.link = axes, link or name
        self.view = stage.hand.frozen.get(name) or tuple(limit for axis in axes for limit in axis.limits)
        self.lo, self.hi = np.array(self.view[::2]), np.array(self.view[1::2])
        self.half = np.array([1.0, 1.0, height])
        self.camera = tuple(CAMERA.of(stage.display).get(self.link, camera))
        turn, tilt = map(math.radians, self.camera)
        across = np.array([math.cos(turn), math.sin(turn), 0.0])
        up = np.array([-math.sin(turn) * math.sin(tilt), math.cos(turn) * math.sin(tilt), math.cos(tilt)])
        self.toward = np.array([math.sin(turn) * math.cos(tilt), -math.cos(turn) * math.cos(tilt), math.sin(tilt)])
        """From the box to the viewer."""
        tall = 1.42 * abs(math.sin(tilt)) + height * math.cos(tilt)
        gain = max(min((self.area.w / 2 - 30 * self.scale) / 1.42, (self.area.h / 2 - 14 * self.scale) / tall), 5.0)
        self._screen = gain * np.column_stack([across, -up])
        self._middle = np.array([self.area.x + self.area.w / 2, self.area.y + self.area.h / 2 - 8 * self.scale])
        self._gain = 2 * self.half / (self.hi - self.lo)
        self.under = stage.keep(("box", self.projection, repr(axes), self.scale), self._box)
        self.background(f"view of {name}")

    @property
    def projection(self) -> Hashable:
        return self.area, self.view, self.camera, float(self.half[2])

    def boxed(self, points: Array) -> Array:
        """Points in the drawn box, whose middle is the origin."""
        return (points - (self.lo + self.hi) / 2) * self._gain

    def px(self, points: Any) -> Array:
        return self.boxed(self.rows(points)) @ self._screen + self._middle

    def locate(self, x: float, y: float, near: Array | None = None) -> Array:
        """The point moves parallel to the face nearest the viewer."""
        point = (self.lo + self.hi) / 2 if near is None else np.array(near, dtype=float)
        free = np.arange(3) != np.argmax(np.abs(self.toward))
        slopes = (self._gain[:, None] * self._screen)[free]
        point[free] += np.linalg.solve(slopes.T, (x, y) - self.px(point)[0])
        return point

    def nudged(self, point: Array, across: int, up: int, step: float) -> Array:
        way = super().nudged(point, across, up, 0.0) - point
        axis = np.arange(3) == np.argmax(np.abs(way))
        return point + axis * (step * np.sign(way) if step else way)

    def snapped(self, point: Array, snap: float) -> Array:
        return super().snapped(point, snap or 10.0 ** math.floor(math.log10(np.abs(self.hi - self.lo).min() / 200)))

    def pan(self, across: float, down: float) -> Changes:
        camera = [self.camera[0] - across * 0.45, min(max(self.camera[1] + down * 0.45, -89.0), 89.0)]
        return {CAMERA: {**CAMERA.of(self.stage.display), self.link: camera}}

    def _box(self) -> list[Mark]:
        halves = [complex(x, y) for x, y in (self.half[:, None] * self._screen).tolist()]
        return SpaceBox(self, complex(*self._middle), halves).marks()

    def surface(
        self, sheet: Sheet | Function, *, cells: int = 22, key: Hashable = None, cut: float | None = None
    ) -> None:
        """A surface whose near parts hide the far ones, cut at the top and bottom of the box.

        With `cut`, a see-through level plane at that height parts it along a clean edge.
        The work is kept while the function stays the same object, or `key` the same value.
        """
        function, colors, alpha = sheet if isinstance(sheet, Sheet) else Sheet(sheet)
        what = (function if key is None else key, colors, alpha, cells, cut)
        waterline = np.inf if cut is None else self.boxed(np.array([0.0, 0.0, cut]))[2]

        def facets() -> Array:
            xy = grid(*np.linspace(self.lo[:2], self.hi[:2], cells + 1).T)
            whole = self._facets(xy, function(xy))
            return whole if cut is None else _sliced(whole, np.array([-np.inf, waterline, np.inf]))

        quads = self.stage.keep(("facets", what, self.view), facets)

        def sort() -> tuple[Quads, Quads]:
            """The parts behind the plane and before it."""
            a, b = quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]
            normal = a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]]
            light = np.abs(normal @ _LIGHT) / np.maximum(np.sqrt((normal * normal).sum(axis=1)), 1e-12)
            middle = quads.sum(axis=1) / 4
            level = (middle[:, 2] / self.half[2] + 1) * 31.9
            paint = np.column_stack([np.zeros(len(quads)), level, light * 11.9]).astype(np.uint8)
            order = np.argsort(middle @ self.toward, kind="stable")
            near = (middle[order, 2] >= waterline) == (self.toward[2] >= 0)
            behind, before = (
                Quads((quads[part] @ self._screen + self._middle).tobytes(), paint[part].tobytes(), ((colors, alpha),))
                for part in (order[~near], order[near])
            )
            return behind, before

        behind, before = self.stage.keep(("surface", what, self.projection), sort)
        self.marks += [behind] if behind.xy else []
        if cut is not None:
            self.plane(np.array([0.0, 0.0, 1.0]), -cut, color="faint", alpha=0.25)
        self.marks += [before] if before.xy else []

    def _facets(self, xy: Array, z: Any) -> Array:
        """Quadrilaterals in the box, cut at its lid and floor."""
        points = self.boxed(np.dstack([xy, np.broadcast_to(np.clip(z, -1e200, 1e200), xy.shape[:2])]))
        quads = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2).reshape(-1, 4, 3)
        quads = quads[np.isfinite(quads[..., 2]).all(axis=1)]
        lid = self.half[2] * (1 + 1e-9)
        outside = np.abs(quads[..., 2]) > lid
        if outside.any():
            # A facet has one colour, so the long ones of a steep wall would look like teeth. Cutting them into
            # bands makes more facets, for which there is time if most of the surface is out of the box.
            bands = _BANDS if outside.mean() > 0.5 else 1
            quads = _sliced(quads, np.linspace(-lid, lid, bands + 1))
        quads[..., 2] = np.clip(quads[..., 2], -self.half[2], self.half[2])
        return quads

    def plane(self, w: Array, b: float, *, color: str = "accent", alpha: float = 0.25, name: str = "") -> Array:
        """The plane wᵀp + b = 0, cut to the box. Returns its corners."""
        if not (length := norm(w)):
            return np.empty((0, 3))
        middle = (self.lo + self.hi) / 2
        u, v = np.linalg.svd(w[None])[2][1:] * norm(self.hi - self.lo)
        corners = middle - (w @ middle + b) * w / length**2 + np.array([u + v, v - u, -u - v, u - v])
        for axis, lo, hi in zip(np.eye(3), self.lo, self.hi, strict=True):
            corners = clip_to_side(clip_to_side(corners, axis, 1e-9 - lo), -axis, hi + 1e-9)
        self.polygon(corners, color=color, alpha=alpha, outline=color, name=name)
        return corners

    def terrace(self, w: Array, b: float, z: float, color: str) -> None:
        """The level part at height z of a step function: where w·(x, y) + b ≥ 0."""
        (left, near, _), (right, far, _) = self.lo, self.hi
        floor = np.array([(left, near, z), (right, near, z), (right, far, z), (left, far, z)])
        self.polygon(clip_to_side(floor, np.append(w, 0.0), b), color=color, alpha=0.9, outline="muted", width=1.0)

    def inside(self, points: Any) -> Array:
        """The points, with NaN for those outside the box, so that a path is cut there."""
        rows = self.rows(points)
        return np.where((np.abs(self.boxed(rows)) <= self.half * 1.001).all(axis=1, keepdims=True), rows, np.nan)
