"""The columns that a state carries but does not use. They may hold names or addresses, so copies leave them out."""

from __future__ import annotations

from collections.abc import Sequence

from nndgui.model.numbers import quoted
from nndgui.model.session import Session

MOST_LISTED = 6


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:MOST_LISTED])) + (", …" if len(names) > MOST_LISTED else "")


def unused_columns(session: Session) -> list[str]:
    """Their names, in the user's first and second table."""
    return list(getattr(session.demo, "unused_columns", ()))


def without_unused(session: Session) -> Session:
    """A state that gives the same numbers without those columns. It is the session itself if there are none."""
    if not unused_columns(session):
        return session
    trimmed = session.copy()
    trimmed.demo = session.demo.trimmed()  # type: ignore[attr-defined]
    step = session.step_to_save()
    trimmed.position = step if isinstance(step, int) and step != session.demo.opens_at else session.position
    return trimmed
