"""Which of a demo's challenges the user has met."""

from __future__ import annotations

from typing import Any

from .run import Moment, Results


class Ticks:
    """A tick stays until Reset. What a preset meets earns none, until the user has undone it and met it again."""

    def __init__(self) -> None:
        self.earned: set[int] = set()
        self._given: set[int] = set()
        """The challenges that a preset has met for the user."""

    def clear(self) -> None:
        self.earned = set()
        self._given = set()

    def judge(self, at: Moment[Any], *, by_preset: bool, settled: bool) -> set[int]:
        """The ticks to show. They are kept only once the moment is `settled`, so not during a drag."""
        open_ones = {k: one.met for k, one in enumerate(at.demo.challenges) if one.met and k not in self.earned}
        results = Results(at) if open_ones else {}
        met = {k for k, test in open_ones.items() if test(at.demo, results)}
        if by_preset:
            self._given |= met
        elif settled:
            self._given &= met
        shown = self.earned | (met - self._given)
        if settled:
            self.earned = shown
        return shown
