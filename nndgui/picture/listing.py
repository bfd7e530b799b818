"""Panels of text: a table that scrolls, and a sheet of typeset lines."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.model.changes import SCROLL, Changes
from nndgui.model.numbers import num

from .flat import Flat
from .grips import CHIP
from .marks import Rect, Rounded, Text
from .panel import PAD
from .sketch import FONT

if TYPE_CHECKING:
    from .stage import Stage

Edit = Callable[[int, float], Changes | None]
"""Gets a row's index and the number typed into it."""
_MARGIN = 4
"""Nominal pixels beside the lines, and also above, where an accent or a superscript rises out of the first."""


class Listing(Flat):
    """A panel whose coordinates are the stage's own pixels, and which scrolls."""

    def __init__(self, stage: Stage, name: str, title: str) -> None:
        super().__init__(stage, name, title)
        self.look_at((self.area.x, self.area.right, self.area.bottom, self.area.y))
        self._roll: Callable[[float], Changes] | None = None
        self._pull: Callable[[float], Changes] | None = None

    def pan(self, across: float, down: float) -> Changes | None:
        return self._pull(down) if self._pull else None

    def wheel(self, notches: float, x: float, y: float) -> Changes | None:
        return self._roll(notches) if self._roll else None

    def scrolled(self, total: float, shown: float, wanted: float, notch: float) -> float:
        """How far down it is: where `wanted` asks, or where the user has scrolled since that last changed."""
        if total <= shown:
            return 0
        then, first = SCROLL.of(self.stage.display).get(self.name, (None, 0))
        first = min(max(first if then == wanted else wanted, 0), total - shown)

        def to(place: float) -> Changes:
            place = round(min(max(place, 0), total - shown))
            return {SCROLL: {**SCROLL.of(self.stage.display), self.name: (wanted, place)}}

        self._roll = lambda notches: to(first - notches * notch)
        area, s = self.area, self.scale
        self._pull = lambda down: to(first - down * shown / area.h)
        length = max(area.h * shown / total, 20 * s)
        thumb = Rect(area.right, area.y + (area.h - length) * first / (total - shown), 4 * s, length)
        self.over.append(Rounded(thumb, 2 * s, "faint"))
        rate = (total - shown) / max(area.h - length, 1)
        ends = (thumb.x - 6 * s, thumb.y), (thumb.right + 3 * s, thumb.bottom)
        self.grip_areas(f"scroll bar of {self.name}", *ends, slide=lambda _, d: to(first + d[1] * rate), axis="y")
        self.grips[-1].rank = CHIP
        return first


def draw_table(
    page: Listing,
    columns: Sequence[str],
    count: int,
    row: Callable[[int], Sequence[Any]],
    current: int | None,
    click: Callable[[int], Changes | None] | None,
    edit: Mapping[int, Edit],
    colors: Callable[[int], str] | None,
    shares: Sequence[float],
    digits: int,
) -> None:
    stage, area, s = page.stage, page.area, page.scale
    size, height = 0.9 * FONT * s, round(19 * s)
    shown = max(int(area.h // height) - 1, 1)
    wanted = 0 if current is None else max(current - shown + 2, 0) if shown > 1 else current
    first = int(page.scrolled(count, shown, wanted, 3))
    indices = range(first, min(first + shown, count))
    weights = np.asarray(shares or [1] * len(columns), dtype=float)
    edges = (area.x + np.append(0, weights.cumsum()) / weights.sum() * (area.w - 3 * s)).tolist()
    tops = {i: area.y + (i - first + 1) * height for i in indices}

    def write(j: int, top: float, text: str, color: str, bold: bool = False) -> None:
        mark = stage.fitted(Text(0, 0, text, size, color, bold), edges[j + 1] - edges[j] - 7 * s)
        w, h = stage.size_of(mark)
        page.marks.append(Text(edges[j + 1] - w - 4 * s, top + (height - h) / 2, *mark[2:]))

    for j, heading in enumerate(columns):
        write(j, area.y, heading, "muted", True)
    page.line([(area.x, area.y + height - 0.5), (area.right, area.y + height - 0.5)], color="edge", width=1 / s)
    rows = {i: row(i) for i in indices}
    for i, top in tops.items():
        if i == current:
            page.marks.append(Rounded(Rect(area.x, top, area.w - 3 * s, height), 3 * s, "accent", 0.13))
        color = colors(i) if colors else "ink"
        for j, cell in enumerate(rows[i]):
            text = cell if isinstance(cell, str) else num(cell, digits)
            write(j, top, text, "accent" if j in edit and color == "ink" else color)

    def areas(name: str, left: float, right: float, **how: Any) -> None:
        corners = [(left, top) for top in tops.values()], [(right, top + height) for top in tops.values()]
        page.grip_areas(name, *corners, labels=[f"{name} {i + 1}" for i in indices], **how)
        page.grips[-1].columns = 1

    for j, change in edit.items():
        areas(f"{columns[j].replace('$', '')} of {page.name} row", edges[j], edges[j + 1])
        grip = page.grips[-1]
        grip.rank, grip.values, grip.number = CHIP, [rows[i][j] for i in indices], _from(first, change)
    if click:
        areas(f"{page.name} row", area.x, edges[-1], click=lambda i, _: click(first + i))


def _from(first: int, change: Edit) -> Edit:
    return lambda index, value: change(first + index, value)


def draw_lines(page: Listing, lines: Sequence[str], size: float, follow: bool) -> None:
    """Lines in the largest type up to `size` that lets them all fit. If none does, they scroll."""
    margin = _MARGIN * page.scale
    stage, area = page.stage, page.area.inset(margin, margin, margin, 0)
    while True:
        pixels = round(size * FONT * page.scale)
        marks = [line_mark(line, pixels, area.w) for line in lines]
        sizes = [stage.size_of(mark) for mark in marks]
        total = _stacked(sizes, pixels)
        if size <= 0.86 or ((follow or total <= area.h) and all(w <= area.w for w, _ in sizes)):
            break
        size = max(size * 0.88, 0.85)
    y = area.y - page.scrolled(total, area.h, round(total - area.h) if follow else 0, 3 * pixels)
    for mark, (_, h) in zip(marks, sizes, strict=True):
        if (area.y - 2 <= y and y + h <= area.bottom + 2) or h > area.h / 3:  # no line is shown cut in half
            page.marks.append(stage.fitted(Text(area.x, y, *mark[2:]), area.w))
        y += h + 0.4 * pixels


def height_of_lines(stage: Stage, lines: Sequence[str], size: float, width: float) -> float:
    """How high a panel of this width and without a title must be to show all lines in type of this size."""
    pad, margin = round(PAD * stage.scale), _MARGIN * stage.scale
    pixels = round(size * FONT * stage.scale)
    sizes = [stage.size_of(line_mark(line, pixels, width - 2 * pad - 2 * margin)) for line in lines]
    return _stacked(sizes, pixels) + 2 * pad + margin


def _stacked(sizes: Sequence[tuple[float, float]], pixels: float) -> float:
    """The height of lines of these sizes, one below the other."""
    return sum(h + 0.4 * pixels for _, h in sizes) - 0.2 * pixels


def line_mark(line: str, size: float, width: float) -> Text:
    """A line of working. One that starts with `# ` is a heading."""
    if line.startswith("# "):
        return Text(0, 0, line[2:], 0.88 * size, "muted", True, width)
    return Text(0, 0, line, size, "ink", False, width)
