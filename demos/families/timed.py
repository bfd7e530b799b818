"""Demos whose step is one time point of a response that is computed whole."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple

from nndgui.demo import Array, Changes, Component, Demo, Moment, Stage, Status, Steps, Verdict, _, action, par
from nndgui.engine.arrays import padded
from nndgui.picture.diagrams.sequences import Clock

LONGEST = 60
PREDICT = Verdict(_("What is the output at the marked time? Work out the “?” in the calculation."))
"""The headline while Ask is on, where the usual one tells how the response ends."""


class Tick(NamedTuple):
    done: int


def latest(values: Array, at: Moment[Tick]) -> float | None:
    """The value at the time point that was done last."""
    return float(values[at.k - 1]) if at.k else None


def products(weights: Any, values: Any) -> str:
    """A sum of products, written out."""
    return " + ".join(f"{par(w, 3)}·{par(x, 3)}" for w, x in zip(weights, values, strict=True))


def is_narrow(stage: Stage) -> bool:
    """Whether a diagram beside the main figure would be too small to read."""
    return not stage.is_wide(1.7)


def step_heading(at: Moment[Tick]) -> str:
    """The heading of a working where time starts at 0, so that the step and the time differ."""
    return "# " + _("Step {k} computes the time $t = {t}$").format(k=at.k, t=at.k - 1)


class Timed(Demo[Tick]):
    """Step k has computed the first k time points."""

    first_time: ClassVar[int] = 0
    time_margin: ClassVar[float] = 0.5
    """The room before the first and after the last time point of a plot."""
    pace = 2.5

    @property
    def length(self) -> int:
        """How many time points there are."""
        raise NotImplementedError

    def steps(self) -> Steps[Tick]:
        yield from map(Tick, range(self.length + 1))
        return Status.FINISHED

    def clock(self, at: Moment[Tick]) -> Clock:
        return Clock(self.length, at.k, self.first_time, self.time_margin)

    def is_predicting(self, at: Moment[Tick]) -> bool:
        """Whether Ask is on and an output is still to come."""
        return at.asking and at.k < self.length


class LengthButtons(Component):
    """Keeps the demo's sequences at one length, and changes that for all of them together."""

    sequences: ClassVar[tuple[str, ...]] = ("p",)
    """The names of the demo's parameters."""

    @property
    def length(self) -> int:
        return len(self.read(self.sequences[0]))

    def resized(self, values: Array, length: int) -> Array:
        """New time points are 0."""
        return padded(values, length)

    def all_resized(self, length: int) -> dict[str, Array]:
        return {name: self.resized(self.read(name), length) for name in self.sequences}

    def check(self) -> None:
        message = _("{name} has {count} values, but {first} has {length}")
        for name in self.sequences[1:]:
            count = len(self.read(name))
            if count != self.length:
                raise ValueError(message.format(name=name, count=count, first=self.sequences[0], length=self.length))

    def follow(self, changes: dict[str, Any]) -> Changes:
        lengths = [len(changes[name]) for name in self.sequences if name in changes]
        return self.all_resized(lengths[0]) | changes if lengths else changes

    @action(_("Longer"), enabled=lambda buttons: buttons.length < LONGEST)
    def longer(self, at: Moment[Tick]) -> Changes:
        """Add a time point."""
        return self.all_resized(self.length + 1)

    @action(_("Shorter"), enabled=lambda buttons: buttons.length > 1)
    def shorter(self, at: Moment[Tick]) -> Changes:
        """Remove the last time point."""
        return self.all_resized(self.length - 1)
