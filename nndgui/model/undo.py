"""Undo and redo. All histories share one count, so that a window can tell whose change came last."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Generic, TypeVar

T = TypeVar("T")
DEPTH = 200
_turns = count(1)


class History(Generic[T]):
    """The earlier and the undone states of something whose state is one immutable value."""

    def __init__(self) -> None:
        self._earlier: list[tuple[int, T]] = []
        self._undone: list[tuple[int, T]] = []

    def remember(self, before: T) -> None:
        """Note that a change has been made to the state `before`."""
        self._earlier = [*self._earlier[-DEPTH + 1 :], (next(_turns), before)]
        self._undone = []

    def rewrite(self, renew: Callable[[T], T]) -> None:
        """Replace each state that is kept, and leave the order as it is."""
        self._earlier = [(turn, renew(state)) for turn, state in self._earlier]
        self._undone = [(turn, renew(state)) for turn, state in self._undone]

    def turn(self, *, back: bool) -> int:
        """When the next change to undo was made, or the next to redo was undone. It is 0 if there is none."""
        steps = self._earlier if back else self._undone
        return steps[-1][0] if steps else 0

    def travel(self, now: T, *, back: bool) -> T:
        """The state before `now`, or the one after it. There must be one."""
        source, target = (self._earlier, self._undone) if back else (self._undone, self._earlier)
        target.append((next(_turns), now))
        return source.pop()[1]
