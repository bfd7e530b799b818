"""The stage: a grid of panels that a demo fills for each frame."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.status import Status
from nndgui.language import sentences
from nndgui.model.asking import headline_of
from nndgui.model.changes import ENLARGED, Changes, Display
from nndgui.model.demo import Verdict
from nndgui.model.run import Moment

from .axes import Axis
from .canvas import Canvas
from .equation import Equation
from .figures import LEAST_SHARE, MOST_HELPERS, Figure, arranged, chosen_figures, divided
from .grips import Grip
from .ink import draw_ink
from .labels import Place
from .listing import Edit, Listing, draw_lines, draw_table
from .marks import Mark, Markers, Rect, Rounded, Text
from .panel import PAD, TITLE_HEIGHT, Panel
from .pins import draw_pins
from .plot import Plot
from .sketch import FONT, packed
from .space import Space

T = TypeVar("T")
Measure = Callable[[str, float, bool, float], tuple[float, float]]
"""Width and height of markup at a size, bold or not, wrapped at a width."""
AxisLike = Axis | tuple[str, float, float]
_NOTHING: Any = object()
_AXIS_HEIGHT = 30
"""Nominal pixels that the numbers and title of an x axis take."""
_LEAST_FOR_DATA = 0.15
"""Of a plot's height, however much its text asks for."""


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


class PanelMarks(NamedTuple):
    """All that is painted in one cell of the stage."""

    cell: Rect
    marks: list[Mark]


class Stage:
    def __init__(self, measure: Measure = estimate) -> None:
        self.measure, self.hand = measure, Hand()
        self.scale = 1.0
        self.display: Display = {}
        self.figures: dict[str, str] = {}
        """The label of each figure that the demo offers, by name."""
        self.usual_figures: list[str] = []
        self.shown_figures: list[str] = []
        self.presenting = False
        """Whether the picture is for the back of a hall: one helper, and the step's equation."""
        self.on_paper = False
        """Whether buttons and all words about the mouse are left out."""
        self.prompting = False
        """Whether the first thing to grab says so."""
        self.panels: dict[str, Panel] = {}
        self.headers: dict[str, int] = {}
        self.tracked: set[str] = set()
        """Panels whose picture follows the pointer."""
        self.at_rest = True
        """Whether there is time to move labels off the shapes."""
        self.label_places: dict[Hashable, Place] = {}
        self._room = Rect(0, 0, 1, 1)
        self._at: Moment[Any] | None = None
        self._figure_of: dict[str, str] = {}
        self._equation = Equation()
        self._computing = False
        self._whole_run: dict[str, tuple[object, list[tuple[float, float]]]] = {}
        self._limits: dict[str, tuple[object, list[tuple[float, float]]]] = {}
        self._cells: dict[str, Rect] = {}
        self._kept: dict[Hashable, Any] = {}
        self._kept_before: dict[Hashable, Any] = {}

    # For demos

    def show(
        self, main: Figure, *helpers: Figure, more: Sequence[Figure] = (), share: float = 0.6, below: bool = False
    ) -> None:
        """Draw the main figure with up to two helpers beside or `below` it. `more` are shown when the user asks.

        `share` is the main figure's part of the stage. Within a figure, `layout` divides that figure's own room.
        """
        if len(helpers) > MOST_HELPERS or share < LEAST_SHARE:
            raise TypeError(f"the main figure gets at least half the stage, beside at most {MOST_HELPERS} helpers")
        offered = [main, *helpers, *more]
        usual = [main, *(helpers[:1] if self.presenting else helpers)]
        first, *others = chosen_figures(offered, usual, self.display)
        self.figures = {figure.name: figure.label for figure in offered}
        self.usual_figures = [figure.name for figure in usual]
        self.shown_figures = [figure.name for figure in (first, *others)]
        whole, at = self._room, self._at
        assert at
        if self.presenting and not ENLARGED.of(self.display) and not any(one.has_equation for one in (first, *others)):
            equation, rooms = self._equation.placed(self, at, whole, others, share, below=below)
            others.append(equation)
        else:
            plan = ("rooms", whole, share, below, self.gap, *[figure.weight for figure in others])
            rooms = self.keep(plan, lambda: arranged(whole, others, share, self.gap, below=below))
        for figure, room in zip((first, *others), rooms, strict=True):
            self._room, self._cells = room, {}
            figure.draw(self, at)
            self._figure_of = dict.fromkeys(self.panels, figure.name) | self._figure_of
        self._room = whole

    def layout(self, *rows: str, widths: Sequence[float] = (), heights: Sequence[float] = ()) -> None:
        """Name the cells of a grid, a string per row: `layout("fit error", "fit net", widths=(2, 1))`."""
        names = [row.split() for row in rows]
        columns = divided(self._room, widths or [1.0] * len(names[0]), self.gap, sideways=True)
        lines = divided(self._room, heights or [1.0] * len(names), self.gap, sideways=False)
        corners: dict[str, tuple[float, float]] = {}
        for line, row in zip(lines, names, strict=True):
            for column, name in zip(columns, row, strict=True):
                x, y = corners.setdefault(name, (column.x, line.y))
                self._cells[name] = Rect(x, y, column.right - x, line.bottom - y)

    @property
    def gap(self) -> int:
        """Pixels between panels."""
        return round(8 * self.scale)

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

        Plots with the same `link` zoom together, and hold still while one is dragged in.
        `bar` adds a colour bar: (ramp, lo, hi).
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

    def full_canvas(self, name: str, title: str, least_width: float, least_height: float) -> Canvas:
        """A canvas that is as large as its cell, so that its type has the usual size. A smaller cell shrinks it."""
        width, height = self.room(name)
        return self.canvas(name, title, max(width, least_width), max(height, least_height))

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
    ) -> Listing:
        """`row(i)` gives the numbers or texts of a row in view. `edit` makes columns typeable, by their index."""
        page = Listing(self, name, title)
        draw_table(page, columns, count, row, current, click, edit or {}, colors, shares, digits)
        return page

    def lines(
        self, name: str, title: str, lines: Sequence[str], *, size: float = 1.15, follow: bool = False
    ) -> Listing:
        """Typeset read-outs. If they must scroll, `follow` shows their end."""
        page = Listing(self, name, title)
        draw_lines(page, lines, size, follow)
        return page

    def room(self, name: str) -> tuple[float, float]:
        """About how wide and high a titled panel's drawing area is, in nominal pixels."""
        return self._inside(self.cell(name))

    def spaced(self, name: str, lo: float, hi: float, *, above: float, below: float = 0.0) -> tuple[float, float]:
        """The range of a plot's y axis that leaves so many nominal pixels free above `hi` and below `lo`, for text."""
        height = max(self.room(name)[1] - _AXIS_HEIGHT, 1)
        per_pixel = (hi - lo) / max(height - above - below, _LEAST_FOR_DATA * height)
        return lo - below * per_pixel, hi + above * per_pixel

    def _inside(self, cell: Rect) -> tuple[float, float]:
        return cell.w / self.scale - 2 * PAD, cell.h / self.scale - (2 * PAD + TITLE_HEIGHT)

    def is_wide(self, ratio: float = 1.9) -> bool:
        """Whether the stage, or the figure being drawn, is so many times as wide as high."""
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
        kept = self._kept_before.get(key, _NOTHING)
        if kept is _NOTHING and (kept := self._kept.get(key, _NOTHING)) is _NOTHING:
            kept = make()
        self._kept[key] = kept
        return kept

    # For panels and the kit

    def cell(self, name: str) -> Rect:
        if self._cells and name not in self._cells:
            raise KeyError(f"the layout has no cell “{name}”")
        enlarged = ENLARGED.of(self.display)
        if enlarged in self._cells and name != enlarged:
            return self._cells[name]._replace(x=self._cells[name].x - 2 * self._room.right)
        return self._room if name == enlarged else self._cells.get(name, self._room)

    def figure_of(self, panel: str) -> str:
        """The name of the figure that a panel is part of. Outside any, a panel stands for itself."""
        return self._figure_of.get(panel, panel)

    def steadied(self, name: str, x: Axis, y: Axis) -> tuple[float, ...]:
        """A plot's limits. While a run is still being computed they only grow, or they would jump with each edit."""
        kind, limits = (x.label, x.log, y.label, y.log), [x.limits, y.limits]
        old_kind, old = self._limits.get(name, (None, limits))
        whole_kind, whole = self._whole_run.get(name, (None, limits))
        if whole_kind == kind:
            limits = whole
        elif self._computing and old_kind == kind:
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
        size = int(round(mark.size) * share)  # a font has a whole number of pixels
        return mark._replace(size=max(size, 4), wrap=mark.wrap * share)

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
        self._figure_of, self._at = {}, None

    def compose(self, at: Moment[Any], width: float, height: float, zoom: float = 1.0) -> dict[str, PanelMarks]:
        """The picture of a moment, as the marks of each panel.

        Type and lines grow with `zoom`, and with the size unless a presenter has set `zoom` for the screen.
        """
        growth = 1.0 if self.presenting else max(min(width / 860, height / 620), 0.92) ** 0.75
        self.scale = round(zoom * growth * FONT) / FONT
        self.display = at.display
        self._computing = at.outcome == Status.RUNNING
        self._kept_before, self._kept = self._kept, {}
        seen = at.without_future() if at.asking else at
        headline = {}
        with np.errstate(all="ignore"):
            self._room = Rect(0, 0, width, height).grown(-self.gap)
            if said := headline_of(at):
                strip = self._room._replace(h=round(38 * self.scale))
                look = ("verdict", said, strip, self.scale, self.on_paper)
                headline[""] = PanelMarks(strip, self.keep(look, lambda: self._verdict(said, strip)))
                self._room = self._room.inset(0, strip.h + self.gap, 0, 0)
            self._whole_run = {}
            if seen.count < at.count:  # the axes are those of the whole run, so that they hold still
                self._draw(at)
                self._whole_run = dict(self._limits)
            for _attempt in range(2):  # a legend's height is known only after drawing
                self._draw(seen)
                draw_pins(self, at.demo)
                for panel in self.shown:
                    draw_ink(panel)
                drawn = {panel.name: PanelMarks(panel.cell, panel.finish()) for panel in self.shown}
                if all(panel.header == self.headers[panel.name] for panel in self.shown):
                    break
        return headline | drawn

    def _draw(self, at: Moment[Any]) -> None:
        self.clear()
        self._at = at
        at.demo.draw(self, at)

    def _verdict(self, said: Verdict, strip: Rect) -> list[Mark]:
        s, color = self.scale, "accent" if said.tone == "plain" else said.tone
        room = strip.inset(38 * s, 0, 8 * s, 0)
        words = said.text if self.on_paper else sentences(said.text, said.hint)
        for size in (1.2, 1.05, 0.95, 0.85):
            text = Text(room.x, 0, words, round(size * FONT * s), "ink", False, room.w)
            if (height := self.size_of(text)[1]) <= strip.h - 2:
                break
        sign = {"plain": "sign info", "good": "sign tick", "warn": "sign alert", "bad": "sign cross"}[said.tone]
        return [
            Rounded(strip, 8 * s, *(("paint_yellow", 0.2) if color == "warn" else (color, 0.11))),
            Markers(packed(strip.x + 20 * s, strip.y + strip.h / 2), sign, 19 * s, color),
            text._replace(y=strip.y + (strip.h - height) / 2),
        ]
