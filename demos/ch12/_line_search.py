"""A run of line searches, taken apart into single evaluations, and their picture."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.line_search import Bracket, Search
from nndgui.engine.optimizers import Leg
from nndgui.model.demo import STEP
from nndgui.model.notation import num
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.sketch import Side, pairs

from ._conjugate import reach

LOCATE, REDUCE = "accent", "purple"
PAGE = 4
"""After so many reductions the graph of φ is enlarged again."""


class Look(NamedTuple):
    """Search `number` (from 0) from `start`, when so many of its probes and brackets are known. `now` is the point."""

    number: int
    start: Leg
    search: Search
    probed: int
    reduced: int
    now: Leg

    @property
    def moved(self) -> bool:
        return self.now is not self.start

    @property
    def probes(self) -> Array:
        """Rows (λ, φ)."""
        return np.reshape(self.search.probes[: self.probed], (-1, 2))

    @property
    def brackets(self) -> tuple[Bracket, ...]:
        return self.search.brackets[: self.reduced]

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.search.brackets[max(self.reduced - 1, 0)][:2] if self.probed == len(self.search.probes) else None

    @property
    def inner(self) -> Array:
        """Rows (λ, φ) of every c and d so far."""
        return np.reshape([((one.c, one.f_c), (one.d, one.f_d)) for one in self.brackets], (-1, 2))

    @property
    def lowest(self) -> float:
        """The least φ that the whole search finds."""
        return min(self.start.f, *self.search.brackets[-1][4:])

    @property
    def doomed(self) -> tuple[float, float] | None:
        """The part of the interval that the next reduction cuts off."""
        if not 0 < self.reduced < len(self.search.brackets):
            return None
        a, b, c, d, f_c, f_d = self.brackets[-1]
        return (d, b) if f_c < f_d else (a, c)

    @property
    def framed(self) -> int:
        """The bracket that the graph of φ is enlarged to, or 0 while it shows the whole line."""
        return 0 if self.moved else max((self.reduced - 1) // PAGE * PAGE - 1, 0)

    def at(self, distances: object) -> Array:
        return self.start.x + np.reshape(np.asarray(distances), (-1, 1)) * self.search.u


def looks(number: int, start: Leg, search: Search, end: Leg) -> Iterator[Look]:
    """A step for each probe, for each bracket and for the move. The very first search also has a step 0."""
    for probed in range(1 if number else 0, len(search.probes) + 1):
        yield Look(number, start, search, probed, 0, start)
    for reduced in range(1, len(search.brackets) + 1):
        yield Look(number, start, search, len(search.probes), reduced, start)
    yield Look(number, start, search, len(search.probes), len(search.brackets), end)


def draw_marks(plot: Plot, probes: Array, inner: Array, ends: Array, alpha: float = 1.0, size: float = 1.0) -> None:
    """As in Figure 12.15, on the contours or on the graph of φ."""
    plot.dots(ends, REDUCE, 19 * size, shape="ring", alpha=alpha)
    plot.dots(probes, LOCATE, 9 * size, hollow=True, alpha=alpha)
    plot.dots(inner, REDUCE, 6 * size, alpha=alpha)


def multiple(probe: int) -> str:
    """ε, 2ε, 4ε, …"""
    return f"${num(2.0**probe) if probe else ''}ε$"


def draw_graph(stage: Stage, look: Look, phi: Callable[[Array], Array]) -> Plot:
    """φ against λ, with what has been discarded in gray and what goes next in red."""
    distances, title = reach(look.search), "$φ(λ) = F(𝐱 + λ𝐮)$"
    if look.framed:
        a, b = look.brackets[look.framed][:2]
        title += f", enlarged ${num(distances[-1] / (1.16 * (b - a) or 1.0), 2)}×$"
        distances = np.linspace(a - 0.08 * (b - a), b + 0.08 * (b - a), len(distances))
    values = phi(distances)
    lo, hi = span(values, pad=0.2)
    y = Axis("", lo, hi, ticks={lo: ""} if look.framed else None)
    plot = stage.plot("line", title, ("$λ$", 1.03 * distances[0] - 0.03 * distances[-1], distances[-1]), y)
    ends = np.array(() if look.moved else look.interval or ())
    if len(ends):
        plot.boxes(pairs([plot.left, ends[1]], plot.bottom), pairs([ends[0], plot.right], plot.top), "faint", 0.25)
    if look.doomed:
        plot.boxes((look.doomed[0], plot.bottom), (look.doomed[1], plot.top), "bad", 0.14)
    plot.curve(distances, values, "second", 2.8, pin=True)
    draw_marks(plot, look.probes, look.inner, pairs(ends, phi(ends)), size=1.2)
    if look.moved:
        plot.dots(found := (look.search.distance, look.now.f), "second", 15)
        plot.label(found, f"$λ = {num(found[0])}$", "second", 1.1, "below", gap=10)
        return plot
    crowded = len(ends) > 0 and ends[1] - ends[0] < 0.25 * (plot.right - plot.left)
    for name, distance in zip("abcd", look.brackets[-1] if look.brackets else ends, strict=False):
        top = plot.offset((distance, plot.top), 0, -22)
        plot.line([(distance, plot.bottom), top], REDUCE, 1.2, dash="dot")
        side: Side = "above left" if name in "ac" else "above right"
        plot.text(top, f"${name}$", REDUCE, 1.2, side if crowded else "above", gap=1)
    for i in range(0 if look.brackets else look.probed)[-5:]:
        plot.label(look.probes[i], multiple(i), LOCATE, 1.05, gap=9)
    return plot


def draw_intervals(stage: Stage, look: Look, k: int, graph: Plot) -> None:
    """Bars under the graph of φ, and a table: first of the probes, then of the successive intervals."""
    brackets, first = look.brackets, k - look.reduced + (not look.moved)
    top, rows = (look.framed, 8 if look.moved else PAGE + 1) if brackets else (max(look.probed - PAGE - 1, 0), PAGE + 1)
    numbers = Axis("", top + rows + 0.6, top + 0.4, ticks={n: str(n) for n in (top + 1, top + rows)})
    plot = stage.plot("bars", "", Axis("", graph.left, graph.right, ticks={}), numbers)
    if not brackets:
        probes = look.probes
        plot.bars(np.arange(look.probed) + 1, probes[:, 0], LOCATE, 0.7, sideways=True, alpha=0.5)
        if not look.probed:
            plot.note("A bar for each step.")
        stage.table(
            "table",
            "",
            ["probe", "$λ$", "$φ(λ)$"],
            look.probed + 1,
            lambda i: [multiple(i - 1), *probes[i - 1]] if i else ["start", 0, look.start.f],
            current=look.probed,
        )
        return
    a, b, c, d = np.array(brackets).T[:4]
    number = np.arange(len(brackets)) + 1
    plot.bars(number, b, REDUCE, 0.7, base=a, sideways=True, alpha=0.45)
    plot.dots(np.vstack([pairs(c, number), pairs(d, number)]), REDUCE, 5)
    stage.table(
        "table",
        "",
        ["$a$", "$c$", "$d$", "$b$", "$φ(c)$", "$φ(d)$"],
        len(brackets),
        lambda i: [brackets[i][j] for j in (0, 2, 3, 1, 4, 5)],
        current=len(brackets) - 1,
        click=lambda i: {STEP: first + i},
        digits=5 if look.reduced > 2 * PAGE else 4,
    )
