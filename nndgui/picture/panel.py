"""A cell of the stage: its card, title and legend, and the things in it that answer to the hand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import Changes
from nndgui.model.numbers import num

from .clipping import clip_segment
from .grips import AREA, BACKGROUND, CHIP, HANDLE, LINE, POINT, Grip, Reaction, Reactions, single
from .labels import placed_labels
from .marks import Clip, Mark, Markers, Rect, Rounded, Stroke, Text
from .sketch import FONT, Key, Side, Sketch, packed, side_by_side

if TYPE_CHECKING:
    from .stage import Stage

Constraint = Literal["", "x", "y"]
PAD = 7
"""Nominal pixels between a card's edge and its drawing area."""
TITLE_HEIGHT = 24
"""Nominal pixels that a title takes."""
LEAST_TITLE = 0.75
"""The share of its size to which a title shrinks in order to stay on one line."""


class Panel(Sketch):
    """Grips are known by their `name`, which is unique on the stage and is also what a screen reader says."""

    view: tuple[float, ...]
    """The two ends of each axis."""

    def __init__(self, stage: Stage, name: str, title: str) -> None:
        self.name, self.title, self.cell = name, title, stage.cell(name)
        self.link = name
        """Panels with the same link zoom or turn together, and hold still together during a drag."""
        self.header = stage.headers.get(name, round(TITLE_HEIGHT * stage.scale) if title else 0)
        pad = round(PAD * stage.scale)
        super().__init__(stage, self.cell.inset(pad, pad + self.header, pad, pad))
        self.under: list[Mark] = []
        """Axes and the like, which are not cut to the drawing area."""
        self.over: list[Mark] = []
        """Handles, above the labels."""
        self.grips: list[Grip] = []
        self._taken: list[Rect] = []
        stage.panels[name] = self

    @property
    def projection(self) -> Hashable:
        """All that decides on which pixel a point falls."""
        return self.area, self.view

    def locate(self, x: float, y: float, near: Array | None = None) -> Array:
        """The point at a pixel. In three dimensions, `near` settles its depth."""
        raise NotImplementedError

    def nudged(self, point: Array, across: int, up: int, step: float) -> Array:
        """Where an arrow key moves a point: by `step`, or by a few pixels if that is 0."""
        if step:
            return point + step * np.array([across, up])
        x, y = self.px(point)[0]
        return self.locate(x + across * max(self.area.w / 100, 3), y - up * max(self.area.h / 100, 3), point)

    def pan(self, across: float, down: float) -> Changes | None:
        """What a drag of so many pixels through empty space does."""
        return None

    def pinch(self, factor: float, x: float, y: float, across: float, down: float) -> Changes | None:
        """What two fingers do that have spread by a factor about a pixel, and moved by so many pixels."""
        return self.pan(across, down)

    def wheel(self, notches: float, x: float, y: float) -> Changes | None:
        """What the wheel does over a pixel."""
        return None

    def snapped(self, point: Array, snap: float) -> Array:
        return np.round(np.round(point / snap) * snap, 12) + 0.0 if snap else point

    @property
    def pointer(self) -> Array | None:
        """Where the mouse hovers in this panel. Asking makes the picture follow it."""
        self.stage.tracked.add(self.name)
        where = self.stage.hand.pointer
        return self.locate(*where) if where and self.area.holds(*where) else None

    # Grips

    def add(self, name: str, kind: Any, px: Array, anchors: Any, rank: int, **how: Any) -> Grip:
        grip = Grip(name, how.pop("label", None) or name, self, kind, px, self.rows(anchors), rank, **how)
        self.grips.append(grip)
        return grip

    def backdrop(self, key: Hashable, draw: Callable[[], object]) -> None:
        """The shapes that `draw` makes, which are kept while `key` and the panel's geometry stay the same."""

        def drawn() -> list[Mark]:
            start = len(self.marks)
            draw()
            made, self.marks[start:] = self.marks[start:], []
            return made

        self.marks += self.stage.keep(("backdrop", self.name, self.projection, self.scale, key), drawn)

    def lift(self) -> None:
        """Put the last mark above the labels and handles so far, where the edge of the drawing area does not cut it."""
        self.over.append(self.marks.pop())

    def handle(
        self,
        name: str,
        at: Any,
        move: Reaction,
        *,
        color: str = "accent",
        label: str = "",
        shape: str = "circle",
        size: float = 15.0,
        axis: Constraint = "",
        snap: float = 0.0,
        key_step: float = 0.0,
        shift: Reaction | None = None,
        click: Reaction | None = None,
        release: Reaction | None = None,
        remove: Reaction | None = None,
    ) -> None:
        """A round grip that follows the pointer. `move` is the one from the press, so it sees the values of then."""
        self.handles(
            name, at, single(move), color=color, shape=shape, size=size, axis=axis, snap=snap, key_step=key_step
        )
        grip = self.grips[-1]
        grip.shift, grip.click, grip.release, grip.remove = map(single, (shift, click, release, remove))
        if label:
            self.label(at, label, color=color, size=1.0, gap=size * 0.8)

    def prompt(self, at: Any, text: str, *, side: Side = "below right") -> None:
        """Say what to do first, beside the thing to grab. It goes at the first edit, and is in no export."""
        if self.stage.prompting:
            self.label(at, text, color="accent", size=1.05, side=side, gap=16, bold=True)

    def handles(
        self,
        name: str,
        points: Any,
        move: Reactions | None,
        *,
        color: str | Sequence[str] | None = "accent",
        shape: str = "circle",
        size: float = 15.0,
        axis: Constraint = "",
        snap: float = 0.0,
        key_step: float = 0.0,
        click: Reactions | None = None,
        double: Reactions | None = None,
        remove: Reactions | None = None,
    ) -> None:
        """Several handles. With `color` None nothing is drawn: that makes markers of your own draggable."""
        xy = self.px(points := self.rows(points))
        if (reach := self.area.grown(1)).cuts(xy):
            xy[~reach.mask(xy)] = np.nan
        how = {"move": move, "click": click, "double": double, "remove": remove, "axis": axis, "snap": snap}
        self.add(name, "point", xy, points, HANDLE if color else POINT, key_step=key_step or snap, **how)
        size *= self.scale
        if (lit := self.stage.lit(name)) is not None and lit < len(xy):
            glow = "accent" if color is None else color if isinstance(color, str) else color[lit]
            self.over.append(Markers(xy[lit].tobytes(), "circle", 2 * size, glow, 0.25))
        if color is not None:
            colors = [color] * len(xy) if isinstance(color, str) else color
            for (x, y), one in zip(xy.tolist(), colors, strict=True):
                if x == x and y == y:
                    self.over.append(Markers(packed(x, y), "grip " + shape, size, one))
                    self._taken.append(Rect(x - size / 2, y - size / 2, size, size))

    def grip_line(
        self,
        name: str,
        start: Any,
        end: Any,
        move: Reaction | None = None,
        *,
        color: str = "accent",
        slide: Reaction | None = None,
        click: Reaction | None = None,
        axis: Constraint = "",
        snap: float = 0.0,
        key_step: float = 0.0,
    ) -> None:
        """Make a line that you have drawn draggable. `move` gets the pointer, and `slide` how far it has gone."""
        xy = np.array(clip_segment(self.pixel(start), self.pixel(end), self.area), dtype=float).reshape(-1, 4)
        middle = (self.rows(start) + self.rows(end)) / 2
        how = {"move": single(move), "slide": single(slide), "click": single(click), "axis": axis, "snap": snap}
        self.add(name, "line", xy, middle, LINE, key_step=key_step or snap, **how)
        if self.stage.lit(name) is not None:
            self.over.append(Stroke(xy.tobytes(), color, 0.25, 11 * self.scale, "", True))

    def grip_areas(
        self,
        name: str,
        corners: Any,
        opposite: Any,
        *,
        click: Reactions | None = None,
        move: Reactions | None = None,
        slide: Reactions | None = None,
        stroke: Reactions | None = None,
        double: Reactions | None = None,
        remove: Reactions | None = None,
        labels: Sequence[str] = (),
        axis: Constraint = "",
        snap: float = 0.0,
        glow: bool = True,
    ) -> None:
        """Make rectangles clickable or draggable. With no reaction they only report `stage.hovered(name)`."""
        corners, opposite = self.rows(corners), self.rows(opposite)
        xy = self.px(side_by_side(corners, opposite)).reshape(-1, 4)
        how = {"click": click, "move": move, "slide": slide, "stroke": stroke, "double": double, "remove": remove}
        middles = (corners + opposite) / 2
        self.add(name, "area", xy, middles, AREA, label=labels, axis=axis, snap=snap, key_step=snap, **how)
        if glow and (lit := self.stage.lit(name)) is not None and lit < len(xy):
            rect = self.rect(corners[lit], opposite[lit])
            self.over.append(Rounded(rect, 3 * self.scale, "accent", 0.1, "accent", 1.5 * self.scale))

    def background(
        self,
        name: str,
        *,
        click: Reaction | None = None,
        right: Reaction | None = None,
        place: Reaction | None = None,
        stroke: Reaction | None = None,
        snap: float = 0.0,
    ) -> None:
        """What empty space does. `place` fires on the press and all through the drag; `stroke` gets all its points.

        With neither, a drag pans the plot.
        """
        x, y, w, h = self.area
        xy, middle = np.array([(x, y, x + w, y + h)], dtype=float), self.locate(x + w / 2, y + h / 2)
        how = {"click": single(click), "right": single(right), "move": single(place), "stroke": single(stroke)}
        self.add(name, "area", xy, middle, BACKGROUND, snap=snap, places=bool(place or stroke), **how)

    def _chip(self, name: str, at: Any, text: str, color: str, size: float, filled: bool, **how: Any) -> Rect:
        x, y = self.pixel(at)
        size = FONT * size * self.scale
        w, h = self.stage.measure(text, size, False, 0.0)
        across, down = w / 2 + 6 * self.scale, h / 2 + 1.5 * self.scale
        rect = Rect(x - across, y - down, 2 * across, 2 * down)
        if not (self.cell.holds(x, y) or self.area.reaches(x, y, margin=50)):
            return rect
        self.add(name, "area", np.array([(x - across, y - down, x + across, y + down)]), at, CHIP, **how)
        if self.stage.lit(name) is not None:
            self.over.append(Rounded(rect.grown(3 * self.scale), 9 * self.scale, color, 0.25))
        self.over.append(Rounded(rect, 6 * self.scale, color if filled else "paper", 1.0, color, 1.2 * self.scale))
        self.over.append(Text(x - w / 2, y - h / 2, text, size, "paper" if filled else color))
        self._taken.append(rect)
        return rect

    def button(
        self, name: str, at: Any, text: str, changes: Changes | Reaction, *, color: str = "accent", on: bool = False
    ) -> Rect:
        """A small button in the picture, filled while `on`."""
        if self.stage.on_paper:
            return self.rect(at, at)
        click = single(changes) if callable(changes) else lambda _, __: changes
        return self._chip(name, at, text, color, 0.92, on, click=click)

    def number(
        self,
        name: str,
        at: Any,
        value: float,
        change: Callable[[float], Changes | None],
        *,
        color: str = "accent",
        text: str = "",
        reach: float = 6.0,
        size: float = 0.95,
        on: bool = False,
    ) -> Rect:
        """A number that is dragged sideways, by `reach` over a hand's width, or clicked and typed in place."""
        how = {"number": lambda _, new: change(new), "values": [value], "rate": reach / 300}
        return self._chip(name, at, text or num(value, 3), color, size, on, **how)

    # Finishing

    def _title(self, x: float, y: float, width: float) -> Text:
        """One that is too long shrinks a little, and then takes a second line."""
        whole = Text(x, y, self.title, FONT * self.stage.scale, "ink", True)
        if LEAST_TITLE * self.stage.size_of(whole)[0] > width:
            broken = whole._replace(size=round(LEAST_TITLE * whole.size) + 1, wrap=width)
            wide, high = self.stage.size_of(broken)
            if wide <= width and high < 3 * broken.size:
                return broken
        return self.stage.fitted(whole, width)

    def _heading(self) -> tuple[list[Mark], list[Mark], int]:
        """The title, the legend, which flows on into further rows where it must, and their height."""
        s = self.stage.scale
        left, right, top = self.cell.x + 11 * s, self.cell.right - 10 * s, self.cell.y + 7 * s
        titles: list[Mark] = []
        legend: list[Mark] = []
        x, row = left, 17 * s
        if self.title:
            titles.append(title := self._title(left, top, right - left))
            wide, high = self.stage.size_of(title)
            x += (right - left if title.wrap else wide) + 16 * s
            top += high - self.stage.size_of(title._replace(wrap=0))[1]
        entries = [(key, Text(0, 0, key.name, 0.88 * FONT * s, "muted")) for key in self.keys.values()]
        entries = [(key, self.stage.fitted(text, right - left - 24 * s)) for key, text in entries]
        widths = [self.stage.size_of(text)[0] + 34 * s for _, text in entries]
        if x + sum(widths) - 10 * s <= right:
            x = right - sum(widths) + 10 * s
        elif entries and x > left and left + sum(widths) - 10 * s <= right:
            x, top = left, top + row
        for (key, text), width in zip(entries, widths, strict=True):
            if x + width - 10 * s > right + 0.5 and x > left:
                x, top = left, top + row
            legend += [_swatch(key, x, top + 8 * s, s), Text(x + 23 * s, top + 1 * s, *text[2:])]
            x += width
        return titles, legend, round(top + row - self.cell.y) if titles or legend else 0

    def finish(self) -> list[Mark]:
        """All marks from back to front. The legend changes least, so it comes early and stays in the panel's pixmap."""
        look = ("heading", self.cell, self.title, self.stage.scale, *self.keys.values())
        title, legend, self.stage.headers[self.name] = self.stage.keep(look, self._heading)
        s, (x, y, w, h) = self.stage.scale, self.cell
        card = Rounded(Rect(x + 0.5, y + 0.5, w - 1, h - 1), 8 * s, "paper", 1.0, "edge", 1.0)
        labels = placed_labels(self, self._taken) if self.labels else []
        return [card, *legend, *self.under, Clip(self.area), *self.marks, Clip(self.cell), *title, *labels, *self.over]


def _swatch(key: Key, x: float, y: float, s: float) -> Mark:
    if key.style == "fill":
        return Rounded(Rect(x + 3 * s, y - 5 * s, 15 * s, 10 * s), 2 * s, key.color, max(key.alpha, 0.3))
    if key.style in ("", "dash", "dot", "dashdot"):
        return Stroke(
            packed(x, y, x + 19 * s, y), key.color, max(key.alpha, 0.4), (1.5 if key.style else 2.2) * s, key.style
        )
    return Markers(packed(x + 11 * s, y), key.style, 9 * s, key.color, max(key.alpha, 0.4), key.hollow)
