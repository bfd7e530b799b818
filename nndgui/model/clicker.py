"""What a presenter's clicker does within a slide, before it goes on to the next."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, NamedTuple

from nndgui.engine.status import Status
from nndgui.language import _

from .changes import END, PLAY, REPLAY, STEP, Changes
from .run import Moment

MOST_SINGLE_STEPS = 12
"""By itself the clicker goes through so many steps one at a time. A longer run is played."""
STEPS_TO_ASK = 3
"""With Ask on, so many steps of a long run come one at a time, before the rest is played."""
GLIDE_SECONDS = 0.6


class Pacing(StrEnum):
    AUTO = "auto"
    STEPS = "steps"
    PLAY = "play"
    SKIP = "skip"


class Clicker(NamedTuple):
    pacing: Pacing = Pacing.AUTO
    until: int = END
    """The step at which the slide is done."""

    @classmethod
    def read(cls, record: dict[str, Any]) -> Clicker:
        pacing, until = record.get("clicker", Pacing.AUTO), record.get("until", END)
        if not isinstance(pacing, str) or pacing not in set(Pacing):
            raise ValueError(_("“clicker” must be one of {choices}").format(choices=", ".join(Pacing)))
        if type(until) is not int or until < 0:
            raise ValueError(_("“until” must be a whole number from 0 up"))
        return cls(Pacing(pacing), min(until, END))

    def _last(self, at: Moment[Any]) -> int:
        return self.until if at.outcome == Status.RUNNING else min(self.until, at.count - 1)

    def _last_single_step(self, at: Moment[Any], first: int) -> int:
        """Up to this step a press is one step."""
        is_short = self._last(at) - first <= MOST_SINGLE_STEPS
        if self.pacing == Pacing.STEPS or (self.pacing == Pacing.AUTO and is_short):
            return self._last(at)
        return first + STEPS_TO_ASK if self.pacing == Pacing.AUTO and at.asking else first

    def forward(self, at: Moment[Any], first: int, *, playing: bool) -> Changes | None:
        """What a press does on a slide that opens at step `first`, or None if the slide is done."""
        if self.pacing == Pacing.SKIP or first == END or at.k >= self._last(at):
            return {STEP: at.k} if playing else None
        if playing:
            return {STEP: self._last(at)}
        if at.k < self._last_single_step(at, first):
            return {STEP: at.k + 1, REPLAY: GLIDE_SECONDS}
        return {PLAY: self.until}

    def back(self, at: Moment[Any], first: int) -> Changes | None:
        """Undoes a press, or is None where the slide opens."""
        if self.pacing == Pacing.SKIP or at.k <= first:
            return None
        return {STEP: min(at.k - 1, self._last_single_step(at, first))}
