"""Helpers for runs that share a timeline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Generic, TypeVar

T = TypeVar("T")


def held(run: Iterable[T]) -> Iterator[T]:
    """The steps of a run, and then its last one for ever, so that the others can go on."""
    for step in run:
        yield step
    while True:
        yield step


class Recording(Generic[T]):
    """An endless run that can be read from its start many times, while each step is computed only once."""

    def __init__(self, run: Iterator[T]) -> None:
        self._run = run
        self._steps: list[T] = []

    def __iter__(self) -> Iterator[T]:
        for k in count():
            if k == len(self._steps):
                self._steps.append(next(self._run))
            yield self._steps[k]
