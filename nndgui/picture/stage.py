"""The stage: a grid of panels that a demo fills for each frame."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.model.demo import Changes, Verdict
from nndgui.model.run import Moment, verdict

from .axes import Axis
from .canvas import Canvas
from .grips import Grip
from .labels import Place
from .marks import Mark, Markers, Rect, Rounded, Text
from .panel import Panel
from .pins import draw_pins
from .plot import Plot
from .sketch import FONT, packed
from .space import Space
from .table import Edit, Page, draw_lines, draw_table

T = TypeVar("T")
Measure = Callable[[str, float, bool, float], tuple[float, float]]
"""Width and height of markup at a size, bold or not, wrapped at a width."""
AxisLike = Axis | tuple[str, float, float]


def estimate(text: str, size: float, bold: bool, wrap: float) -> tuple[float, float]:
    """A `Measure` that needs no fonts."""
    width = 0.55 * size * len(text)
    return (min(width, wrap), 1.2 * size * (1 + width // wrap)) if wrap > 0 else (width, 1.2 * size)


@dataclass
class Hand:
    """What the mouse and keyboard are doing. Grips are named by (name, index)."""

    pointer: tuple[float, float] | None = None
    hovered: tuple[str, int] | None = None
    selected: tuple[str, int] | None = None
    frozen: dict[str, Any] = field(default_factory=dict)
    """The views that hold still during a drag, by panel."""


class Layer(NamedTuple):
    cell: Rect
    marks: list[Mark]


class Stage:
    def __init__(self, measure: Measure = estimate) -> None:
        self.measure, self.hand = measure, Hand()
        self.scale = 1.0
        self.display: Mapping[str, Any] = {}
        self.panels: dict[str, Panel] = {}
        self.headers: dict[str, int] = {}
        self.tracked: set[str] = set()
        """Panels whose picture follows the pointer."""
        self.at_rest = True
        """Whether there is time to move labels off the shapes."""
        self.label_places: dict[Hashable, Place] = {}
        self._room = Rect(0, 0, 1, 1)
        self._computing = False
        self._limits: dict[str, tuple[object, list[tuple[float, float]]]] = {}
        self._cells: dict[str, Rect] = {}
        self._kept: dict[Hashable, Any] = {}
        self._kept_before: dict[Hashable, Any] = {}

    # For demos

    def layout(self, *rows: str, widths: Sequence[float] = (), heights: Sequence[float] = ()) -> None:
        """Name the cells of a grid, a string per row: `layout("fit error", "fit net", widths=(2, 1))`."""
        names = [row.split() for row in rows]
        gap, room = round(8 * self.scale), self._room

        def edges(start: float, length: float, shares: Sequence[float], count: int) -> list[int]:
            shares = shares or [1.0] * count
            return [round(start + sum(shares[:k]) / sum(shares) * (length + gap)) for k in range(count + 1)]

        xs, ys = edges(room.x, room.w, widths, len(names[0])), edges(room.y, room.h, heights, len(names))
        first: dict[str, tuple[int, int]] = {}
        for i, row in enumerate(names):
            for j, name in enumerate(row):
                x, y = first.setdefault(name, (xs[j], ys[i]))
                self._cells[name] = Rect(x, y, max(xs[j + 1] - gap - x, 1), max(ys[i + 1] - gap - y, 1))

    def plot(
        self,
        name: str,
        title: str,
        x: AxisLike,
        y: AxisLike,
        *,
        equal: bool = False,
        square: bool = False,
        link: str = "",
        bar: AxisLike | None = None,
    ) -> Plot:
        """Axes are (label, lo, hi). `equal` scales widen the view to fill the cell; `square` shrinks the plot instead.

        Plots with the same `link` zoom together. `bar` adds a colour bar: (ramp, lo, hi).
        """
        return Plot(self, name, title, Axis(*x), Axis(*y), equal, square, link, Axis(*bar) if bar else None)

    def space(
        self,
        name: str,
        title: str,
        x: AxisLike,
        y: AxisLike,
        z: AxisLike,
        *,
        height: float = 0.7,
        link: str = "",
        camera: tuple[float, float] = (-32.0, 26.0),
    ) -> Space:
        """A box to turn; `height` 1 makes it a cube. It starts at `camera`, (turn, tilt), shared by a `link`."""
        return Space(self, name, title, (Axis(*x), Axis(*y), Axis(*z)), height, link, camera)

    def canvas(self, name: str, title: str, width: float, height: float, *, stretch: bool = False) -> Canvas:
        """A drawing designed at width × height nominal pixels. `stretch` spreads it out to fill the cell."""
        return Canvas(self, name, title, width, height, stretch)

    def table(
        self,
        name: str,
        title: str,
        columns: Sequence[str],
        count: int,
        row: Callable[[int], Sequence[Any]],
        *,
        current: int | None = None,
        click: Callable[[int], Changes | None] | None = None,
        edit: Mapping[int, Edit] | None = None,
        colors: Callable[[int], str] | None = None,
        shares: Sequence[float] = (),
        digits: int = 4,
    ) -> Page:
        """`row(i)` gives the numbers or texts of a row in view. `edit` makes columns typeable, by their index."""
        page = Page(self, name, title)
        draw_table(page, columns, count, row, current, click, edit or {}, colors, shares, digits)
        return page

    def lines(self, name: str, title: str, lines: Sequence[str], size: float = 1.15, *, follow: bool = False) -> Page:
        """Typeset read-outs. If they must scroll, `follow` shows their end."""
        page = Page(self, name, title)
        draw_lines(page, lines, size, follow)
        return page

    def room(self, name: str) -> tuple[float, float]:
        """About how wide and high a titled panel's drawing area is, in nominal pixels."""
        return self._inside(self.cell(name))

    def _inside(self, cell: Rect) -> tuple[float, float]:
        return cell.w / self.scale - 14, cell.h / self.scale - 38

    def is_wide(self, ratio: float = 1.9) -> bool:
        """Whether the stage is so many times as wide as high, so that panels belong side by side."""
        width, height = self._inside(self._room)
        return width > ratio * height

    def hovered(self, name: str) -> int | None:
        """The index of the grip of this name that is under the pointer or being dragged."""
        return self.hand.hovered[1] if self.hand.hovered and self.hand.hovered[0] == name else None

    def lit(self, name: str) -> int | None:
        """The same, or else the one that the keyboard has selected."""
        hovered, selected = self.hovered(name), self.hand.selected
        return selected[1] if hovered is None and selected and selected[0] == name else hovered

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed again only when `key` differs from the last frame's."""
        if key not in self._kept:
            self._kept[key] = self._kept_before[key] if key in self._kept_before else make()
        return self._kept[key]

    # For panels and the kit

    def cell(self, name: str) -> Rect:
        if self._cells and name not in self._cells:
            raise KeyError(f"the layout has no cell “{name}”")
        enlarged = self.display.get("enlarged")
        if enlarged in self._cells and name != enlarged:
            return self._cells[name]._replace(x=self._cells[name].x - 2 * self._room.right)
        return self._room if name == enlarged else self._cells.get(name, self._room)

    def steadied(self, name: str, x: Axis, y: Axis) -> tuple[float, ...]:
        """A plot's limits. While a run is still being computed they only grow, or they would jump with each edit."""
        kind, limits = (x.label, x.log, y.label, y.log), [x.limits, y.limits]
        old_kind, old = self._limits.get(name, (None, limits))
        if self._computing and old_kind == kind:
            limits = [
                (min(a[0], b[0]), max(a[1], b[1])) if a[0] < a[1] else a for a, b in zip(limits, old, strict=True)
            ]
        self._limits[name] = kind, limits
        return (*limits[0], *limits[1])

    def size_of(self, mark: Text) -> tuple[float, float]:
        return self.measure(mark.text, mark.size, mark.bold, mark.wrap)

    def fitted(self, mark: Text, width: float, least: float = 0.7) -> Text:
        """Text shrunk to a width. Plain text that is still too wide is cut with an ellipsis."""
        wide = self.size_of(mark)[0]
        if wide <= width:
            return mark
        share = max(width, 1.0) / wide
        if share < least and not {"$", "\\"} & set(mark.text) and len(mark.text) > 9:
            kept = int(len(mark.text) * share / least) - 1
            cut = mark._replace(text=mark.text[:kept] + "…", size=mark.size * least)
            while kept > 1 and self.size_of(cut)[0] > width:  # the letters that stay may be the wide ones
                cut = cut._replace(text=mark.text[: (kept := kept - 1)] + "…")
            return cut
        return mark._replace(size=max(int(mark.size * share * 2) / 2, 4.0), wrap=mark.wrap * share)

    @property
    def grips(self) -> list[Grip]:
        return [grip for panel in self.shown for grip in panel.grips]

    @property
    def shown(self) -> list[Panel]:
        return [panel for panel in self.panels.values() if panel.cell.x >= 0]

    def clear(self) -> None:
        """Drop the last frame. Parting panels from their grips frees it at once, with no work for the collector."""
        for panel in self.panels.values():
            panel.grips = []
        self.panels, self._cells, self.tracked = {}, {}, set()

    def compose(self, at: Moment[Any], width: float, height: float, zoom: float = 1.0) -> dict[str, Layer]:
        """The picture of a moment, as a layer of marks per panel. Type and lines grow with the size and `zoom`."""
        self.scale = round(zoom * max(min(width / 860, height / 620), 0.92) ** 0.75 * FONT) / FONT
        self.display, gap = at.display, round(8 * self.scale)
        self._computing = at.outcome == "running"
        self._kept_before, self._kept = self._kept, {}
        layers = {}
        with np.errstate(all="ignore"):
            self._room = Rect(0, 0, width, height).grown(-gap)
            if said := verdict(at):
                strip = self._room._replace(h=round(38 * self.scale))
                layers[""] = Layer(strip, self._verdict(said, strip))
                self._room = self._room.inset(0, strip.h + gap, 0, 0)
            for _ in range(2):  # a legend's height is known only after drawing
                self.clear()
                at.demo.draw(self, at)
                draw_pins(self)
                drawn = {panel.name: Layer(panel.cell, panel.finish()) for panel in self.shown}
                if all(panel.header == self.headers[panel.name] for panel in self.shown):
                    break
        return layers | drawn

    def _verdict(self, said: Verdict, strip: Rect) -> list[Mark]:
        s, color = self.scale, "accent" if said.tone == "plain" else said.tone
        room = strip.inset(38 * s, 0, 8 * s, 0)
        for size in (1.2, 1.05, 0.95, 0.85):
            text = Text(room.x, 0, said.text, round(size * FONT * s), "ink", False, room.w)
            if (height := self.size_of(text)[1]) <= strip.h - 2:
                break
        sign = {"plain": "sign info", "good": "sign tick", "warn": "sign alert", "bad": "sign cross"}[said.tone]
        return [
            Rounded(strip, 8 * s, *(("paint_yellow", 0.2) if color == "warn" else (color, 0.11))),
            Markers(packed(strip.x + 20 * s, strip.y + strip.h / 2), sign, 19 * s, color),
            text._replace(y=strip.y + (strip.h - height) / 2),
        ]
