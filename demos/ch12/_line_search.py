"""A run of line searches, taken apart into single evaluations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array
from nndgui.engine.optimization.line_search import Bracket, SearchRecord
from nndgui.engine.optimization.optimizers import Leg

PAGE = 4
"""After so many reductions the graph of F is enlarged again."""


class Look(NamedTuple):
    """Search `number` (from 0) from `start`, when so many of its probes and brackets are known. `now` is the point."""

    number: int
    start: Leg
    search: SearchRecord
    probed: int
    reduced: int
    now: Leg

    @property
    def moved(self) -> bool:
        return self.now is not self.start

    @property
    def probes(self) -> Array:
        """Rows (λ, F)."""
        return np.reshape(self.search.probes[: self.probed], (-1, 2))

    @property
    def brackets(self) -> tuple[Bracket, ...]:
        return self.search.brackets[: self.reduced]

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.search.brackets[max(self.reduced - 1, 0)][:2] if self.probed == len(self.search.probes) else None

    @property
    def inner(self) -> Array:
        """Rows (λ, F) of every c and d so far."""
        return np.reshape([((one.c, one.f_c), (one.d, one.f_d)) for one in self.brackets], (-1, 2))

    @property
    def lowest(self) -> float:
        """The least F that the whole search finds."""
        return min(self.start.f, *self.search.brackets[-1][4:])

    @property
    def next_cut(self) -> tuple[float, float] | None:
        """The part of the interval that the next reduction cuts off."""
        if not 0 < self.reduced < len(self.search.brackets):
            return None
        a, b, c, d, f_c, f_d = self.brackets[-1]
        return (d, b) if f_c < f_d else (a, c)

    @property
    def framed(self) -> int:
        """The bracket that the graph of F is enlarged to, or 0 while it shows the whole line."""
        return 0 if self.moved else max((self.reduced - 1) // PAGE * PAGE - 1, 0)

    @property
    def digits(self) -> int:
        """How many digits of F tell c from d."""
        return 4 + min(self.reduced // 2, 8)

    def at(self, distances: object) -> Array:
        return self.start.x + np.reshape(np.asarray(distances), (-1, 1)) * self.search.u


def looks(number: int, start: Leg, search: SearchRecord, end: Leg) -> Iterator[Look]:
    """A step for each probe, for each bracket and for the move. The very first search also has a step 0."""
    for probed in range(1 if number else 0, len(search.probes) + 1):
        yield Look(number, start, search, probed, 0, start)
    for reduced in range(1, len(search.brackets) + 1):
        yield Look(number, start, search, len(search.probes), reduced, start)
    yield Look(number, start, search, len(search.probes), len(search.brackets), end)
