"""Telling a user's own data, which closing must ask about, from settings that are quickly made again."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from .data.table import Table
from .parameters import plain, same
from .session import Session

MANY = 10
"""So many entries of points, patterns or weights, typed or drawn, are data."""


def _entries(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _entries(item)
    else:
        yield value


def _is_own(value: Any, known: Any) -> bool:
    if isinstance(value, Table):
        return not same(value, known)
    if isinstance(value, str | int | float | None):
        return False
    pairs = zip_longest(_entries(plain(value)), _entries(plain(known)))
    return sum(own is not None and own != other for own, other in pairs) >= MANY


def holds_own_data(session: Session, safe: dict[str, Any] | None) -> bool:
    """Whether a table or many entries are in neither the `safe` values, the defaults nor any preset."""
    demo = session.demo
    for name, value in session.differences(safe).items():
        known = [demo.parameters[name].default, *([safe[name]] if safe else [])]
        known += [demo.cleaned(name, preset[name]) for preset in demo.presets.values() if name in preset]
        if all(_is_own(value, one) for one in known):
            return True
    return False
