"""What scripts call."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .model.demo import END
from .model.registry import find
from .model.session import Session
from .model.table import SUFFIXES
from .model.threads import one_thread
from .startup import application

if TYPE_CHECKING:
    from .shell.window import Window

SHEETS = {"table": "sheet", "apply_to": "apply_sheet"}
"""The name under which each table's sheet is given."""


def open_session(demo: str, preset: str | None, steps: int | None, values: dict[str, Any]) -> Session:
    """Like `Session.open`, but a value may name a table's file. Only the user's own call may do that, never a file."""
    declared, values = find(demo).load().parameters, dict(values)
    sheets = {name: values.pop(key, None) for name, key in SHEETS.items() if name in values}
    for name, value in values.items():
        named = isinstance(value, os.PathLike) or (isinstance(value, str) and value.lower().endswith(SUFFIXES))
        if named and name in declared:
            from .model.tables import load_table

            sheet = None if sheets.get(name) is None else str(sheets[name])
            values[name] = load_table(Path(value), sheet, SHEETS.get(name, "sheet"))
    return Session.open(demo, preset, steps, values)


def run(demo: str, /, *, steps: int | None = None, preset: str | None = None, **parameters: Any) -> dict[str, Any]:
    """The results of a demo after `steps` steps, or at its end, as numbers, lists and text. Needs no display."""
    with one_thread():
        return open_session(demo, preset, END if steps is None else steps, parameters).results()


def show(
    demo: str | os.PathLike[str] | None = None,
    /,
    *,
    steps: int | None = None,
    preset: str | None = None,
    **parameters: Any,
) -> Window:
    """Open a demo, a `.nnd` file or the contents in a window. This blocks only if it had to create the QApplication."""
    from .model.lesson import Lesson

    lesson = Lesson.read(Path(demo)) if demo and os.fspath(demo).lower().endswith(".nnd") else None
    if (lesson or demo is None) and (parameters or preset or steps is not None):
        raise ValueError("steps, preset and parameters need a demo's id")
    session = None if demo is None or lesson else open_session(os.fspath(demo), preset, steps, parameters)
    app, ours = application()
    from .shell.window import Window

    window = Window(session)
    if lesson:
        window.documents.take(lesson)
    window.show()
    if ours:
        app.exec()
    return window
