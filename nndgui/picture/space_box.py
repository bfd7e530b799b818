"""The box around a 3-D picture: its three far walls with their grid, and the numbers along its near edges."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from .axes import ticks
from .marks import Fill, Mark, Rect, Stroke, Text
from .sketch import FONT, packed

if TYPE_CHECKING:
    from .space import Space

Corner = Sequence[float]
"""A point of the box, with each coordinate from −1 to 1."""
UP = 2
"""The upright axis."""
_ROUND_A_WALL = ((-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1))
_SHORTEST_NUMBERED = 40
"""Pixels that an axis needs in order to have numbers."""


def _with(others: Corner, k: int, value: float) -> Corner:
    """The point that has this value on axis k, and these on the other two."""
    return (*others[:k], value, *others[k:])


def _packed(pixels: Sequence[complex]) -> bytes:
    return packed(*[part for pixel in pixels for part in (pixel.real, pixel.imag)])


class SpaceBox:
    """Pixels are x + iy here. For so few points that is quicker than NumPy."""

    def __init__(self, space: Space, middle: complex, halves: Sequence[complex]) -> None:
        """`halves` lead from the `middle` of the box to the middle of a face, for each axis."""
        self._space, self._middle, self._halves = space, middle, halves
        self._toward: list[float] = space.toward.tolist()
        self._far = [-1.0 if share >= 0 else 1.0 for share in self._toward]
        self._grid: list[complex] = []
        self._texts: list[Mark] = []
        self._written: list[Rect] = []

    def marks(self) -> list[Mark]:
        walls: list[Mark] = []
        for k, far in enumerate(self._far):
            wall = _packed([self._place(_with(others, k, far)) for others in _ROUND_A_WALL])
            walls += [Fill(wall, "grid", 0.4, False), Stroke(wall, "faint")]
            self._add_axis(k)
        return [Stroke(_packed(self._grid), "edge", pairs=True), *walls, *self._texts]

    def _place(self, point: Corner) -> complex:
        (x, y, z), (across, back, up) = point, self._halves
        return self._middle + x * across + y * back + z * up

    def _numbered_edge(self, k: int) -> Corner:
        """The middle of the edge with the numbers of axis k: the leftmost upright one, or a near one of the floor."""
        edges = [_with(others, k, 0) for others in product((-1, 1), repeat=2)]
        if k == UP:
            return min(edges, key=lambda edge: self._place(edge).real)
        return max((edge for edge in edges if edge[UP] < 0), key=lambda edge: edge[1 - k] * self._toward[1 - k])

    def _add_axis(self, k: int) -> None:
        space, half = self._space, self._halves[k]
        axis, scale, lo, hi = space.axes[k], space.scale, float(space.lo[k]), float(space.hi[k])
        edge = self._numbered_edge(k)
        outward = -1 if k == UP else edge[1 - k] * self._halves[1 - k]
        outward *= scale / (abs(outward) or 1.0)
        middle, length = self._place(edge), 2 * abs(half)
        found = ticks(lo, hi, length / (60 * scale), False, axis.whole) if axis.ticks is None else axis.ticks.items()
        far_edge = self._place([0 if j == k else far for j, far in enumerate(self._far)])
        across_the_walls = [-2 * far * self._halves[j] for j, far in enumerate(self._far) if j != k]
        for value, text in found if length > _SHORTEST_NUMBERED else ():
            along = half * (2 * (value - lo) / (hi - lo) - 1)
            self._write(middle + 0.94 * along + 16 * outward, text, 0.8, "muted", if_room=True)
            for across in across_the_walls:
                self._grid += [far_edge + along, far_edge + along + across]
        spot = middle + half + 7 * outward - 15j * scale if k == UP else middle + 40 * outward
        self._write(spot, axis.label, 1, "ink")

    def _write(self, at: complex, text: str, size: float, color: str, *, if_room: bool = False) -> None:
        space, cell = self._space, self._space.cell
        size *= FONT * space.scale
        w, h = space.stage.measure(text, size, False, 0.0)
        x = min(max(at.real - w / 2, cell.x + 3), cell.right - w - 3)
        rect = Rect(x, min(at.imag - h / 2, cell.bottom - h - 2), w, h)
        if not (if_room and any(map(rect.grown(-0.15 * h).overlap, self._written))):
            self._written.append(rect)
            self._texts.append(Text(rect.x, rect.y, text, size, color))
