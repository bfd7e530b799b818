"""Demos whose step is one time point of a response that is computed whole. The sequel's chapters share this."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple

from nndgui.engine.arrays import Array, padded
from nndgui.model.demo import Changes, Demo, Steps, action
from nndgui.model.notation import par
from nndgui.model.run import Moment
from nndgui.picture.sequences import Clock

LONGEST = 60


class Tick(NamedTuple):
    done: int


def latest(values: Array, at: Moment[Tick]) -> float | None:
    """The value at the time point that was done last."""
    return float(values[at.k - 1]) if at.k else None


def products(weights: Array, values: Array) -> str:
    """A sum of products, written out."""
    return " + ".join(f"{par(w, 3)}·{par(x, 3)}" for w, x in zip(weights, values, strict=True))


class Timed(Demo[Tick]):
    first_time: ClassVar[int] = 0
    pace = 2.5

    @property
    def output(self) -> Array:
        """The whole response."""
        raise NotImplementedError

    @property
    def length(self) -> int:
        return len(self.output)

    def steps(self) -> Steps[Tick]:
        yield from map(Tick, range(self.length + 1))
        return "finished"

    def clock(self, at: Moment[Tick]) -> Clock:
        return Clock(self.length, at.k, self.first_time)


class Resizable(Timed):
    """Its sequences are parameters of one length, which changes for all of them together."""

    sequences: ClassVar[tuple[str, ...]] = ("p",)

    @property
    def length(self) -> int:
        return len(self.read(self.sequences[0]))

    def resized(self, name: str, length: int) -> Array:
        return padded(self.read(name), length)

    def check(self) -> None:
        for name in self.sequences[1:]:
            if len(self.read(name)) != self.length:
                raise ValueError(f"{name} has {len(self.read(name))} values, but {self.sequences[0]} has {self.length}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        lengths = [len(changes[name]) for name in self.sequences if name in changes]
        return {name: self.resized(name, lengths[0]) for name in self.sequences} | changes if lengths else changes

    @action("Longer", enabled=lambda demo: demo.length < LONGEST)
    def longer(self, at: Moment[Tick]) -> Changes:
        """Add a time point."""
        return {name: self.resized(name, self.length + 1) for name in self.sequences}

    @action("Shorter", enabled=lambda demo: demo.length > 1)
    def shorter(self, at: Moment[Tick]) -> Changes:
        """Remove the last time point."""
        return {name: self.resized(name, self.length - 1) for name in self.sequences}
