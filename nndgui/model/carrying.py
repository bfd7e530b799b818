"""Taking a demo's state over to a new version of its code."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .demo import Demo
from .parameters import plain
from .session import Session


def fitting(kind: type[Demo[Any]], values: Mapping[str, Any]) -> Demo[Any]:
    """The demo with as many of these values as it accepts, and its defaults for the rest."""
    known = {name: plain(value) for name, value in values.items() if name in kind.parameters}
    with suppress(Exception):  # the author's check may raise anything
        return kind(known)
    demo = kind()
    for name in [*known, *known]:  # a value may fit only once a later one has been set
        with suppress(Exception):
            demo = kind({name: known[name]}, demo)
    return demo


def carried(old: Session, kind: type[Demo[Any]]) -> Session:
    """A session of the new version. What the user has changed stays, and the rest follows the new defaults."""
    new = Session(kind)
    new.demo = fitting(kind, old.differences())
    new.display, new.speed, new.unfolded = old.display, old.speed, old.unfolded
    if old.position != old.demo.opens_at:
        new.position = old.position
    return new
