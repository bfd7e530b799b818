"""What a demo gives its network to learn, and what the network makes of it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from nndgui.demo import Array

from ._common import ALL

T = TypeVar("T")


class Outline(NamedTuple):
    """What is known of a task before its data are prepared."""

    examples: int
    inputs: int
    """Before any PCA."""
    outputs: int
    last_transfer: str = "purelin"
    penalties: tuple[float, float] = (0.0, 0.0)
    """λ of Σ|w| and of Σw²."""


class Problem(NamedTuple):
    """Examples as rows, in scaled units, with the set of each and the factor on its loss."""

    points: Array
    targets: Array
    sets: Array
    emphasis: Array | None = None
    groups: Array | None = None
    """A member of a committee divides each group afresh into training and validation. Group −1 stays as it is."""


class Task(Protocol):
    """A demo that holds a `Training`."""

    @property
    def outline(self) -> Outline: ...
    @property
    def problem(self) -> Problem: ...


@dataclass
class Outputs:
    """What the networks `x` give for the examples `index`: all of them, unless `sampled`."""

    x: Array
    index: Array
    sets: Array
    each: Array
    sampled: bool = False
    _kept: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def a(self) -> Array:
        return self.each[0] if len(self.each) == 1 else self.keep("mean", lambda: self.each.mean(axis=0))

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something that follows from these outputs, made once."""
        if key not in self._kept:
            self._kept = dict(list(self._kept.items())[-12:]) | {key: make()}
        return self._kept[key]

    @property
    def by_set(self) -> list[Array]:
        """The places of the training, validation, test and all rows."""
        return self.keep(
            "sets", lambda: [*(np.flatnonzero(self.sets == s) for s in range(3)), np.arange(len(self.sets))]
        )

    def which(self, subset: str) -> int:
        """The index into `by_set` for a subset's name; all rows if that set is empty."""
        wanted = ("train", "validation", "test", "all").index(subset)
        return wanted if len(self.by_set[wanted]) else ALL
