"""A run of line searches, taken apart into single evaluations, and their picture."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.line_search import Bracket, Search
from nndgui.engine.optimizers import Leg
from nndgui.model.demo import STEP
from nndgui.model.notation import num
from nndgui.picture import Axis, Plot, Stage
from nndgui.picture.sketch import pairs

LOCATE, REDUCE = "accent", "purple"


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

    def at(self, distances: object) -> Array:
        return self.start.x + np.reshape(np.asarray(distances), (-1, 1)) * self.search.u


def looks(number: int, start: Leg, search: Search, end: Leg) -> Iterator[Look]:
    """A step for each probe, for each bracket and for the move. The very first search also has a step 0."""
    for probed in range(1 if number else 0, len(search.probes) + 1):
        yield Look(number, start, search, probed, 0, start)
    for reduced in range(1, len(search.brackets) + 1):
        yield Look(number, start, search, len(search.probes), reduced, start)
    yield Look(number, start, search, len(search.probes), len(search.brackets), end)


def draw_marks(plot: Plot, probes: Array, inner: Array, ends: Array, alpha: float = 1.0) -> None:
    """As in Figure 12.15, on the contours or on the graph of φ."""
    plot.dots(ends, REDUCE, 19, shape="ring", alpha=alpha)
    plot.dots(probes, LOCATE, 9, hollow=True, alpha=alpha)
    plot.dots(inner, REDUCE, 6, alpha=alpha)


def draw_intervals(stage: Stage, look: Look, k: int, far: float) -> None:
    """The successive intervals as bars under the graph of φ, and as a table."""
    brackets, total = look.brackets, len(look.search.brackets)
    rows = Axis("interval", min(total, 8) + 0.7, 0.3, ticks={1: "1", 4: "4", 8: "8"})
    plot = stage.plot("bars", "", ("", 0, far), rows)
    if brackets:
        a, b, c, d = np.array(brackets).T[:4]
        number = np.arange(len(brackets)) + 1
        plot.bars(number, b, REDUCE, 0.7, base=a, sideways=True, alpha=0.45)
        plot.dots(np.vstack([pairs(c, number), pairs(d, number)]), REDUCE, 4)
    else:
        plot.note("The intervals come once the minimum is bracketed.")
    first = k - look.reduced + (not look.moved)
    stage.table(
        "table",
        "",
        ["$a$", "$c$", "$d$", "$b$", "$φ(c)$", "$φ(d)$"],
        len(brackets),
        lambda i: [num(brackets[i][j]) for j in (0, 2, 3, 1, 4, 5)],
        current=len(brackets) - 1 if brackets else None,
        click=lambda i: {STEP: first + i},
    )
