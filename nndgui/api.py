"""What scripts call."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .language import _
from .loading import loading
from .model.changes import END, Changes
from .model.data.parameters import TableParameter
from .model.own_code import blamed
from .model.parameters import Numbers, Parameter
from .model.problems import find_problem, names_a_problem
from .model.registry import Card, card_in, find
from .model.session import Session
from .model.threads import one_thread
from .startup import application

if TYPE_CHECKING:
    from .shell.window import Window

SHEETS = {"table": "sheet", "apply_to": "apply_sheet"}
"""The name under which each table's sheet is given."""


def names_code(demo: object) -> bool:
    return str(demo).lower().endswith(".py")


def card_of(demo: str | os.PathLike[str]) -> Card:
    """The demo with this id, or in this `.py` file, or for this problem. Only the user's own call may name a file."""
    if names_a_problem(demo):
        return find_problem(demo).card
    if names_code(demo):
        return card_in(Path(demo).expanduser())
    card = find(demo)
    return card_in(card.source.path) if card.source else card  # a window may still have an older version


def _names_a_table(value: Any, parameter: Parameter[Any]) -> bool:
    """Whether a value for a table or an array is a path. Any ending will do."""
    if not isinstance(parameter, TableParameter | Numbers) or not isinstance(value, str | os.PathLike):
        return False
    if isinstance(value, os.PathLike):
        return True
    built_in = value in getattr(parameter, "options", ())
    return Path(value).suffix[1:2].isalpha() or (not built_in and os.path.isfile(value))


def _problems_numbers(demo: object, preset: str | None, in_window: bool) -> Changes:
    if not names_a_problem(demo):
        return {}
    problem = find_problem(demo)
    if preset is not None:
        raise ValueError(_("a problem has its own numbers, and takes no preset"))
    if problem.proof and not in_window:
        raise ValueError(problem.sentence)
    return problem.opening() if in_window else problem.setting()


def open_session(
    demo: str | os.PathLike[str], preset: str | None, steps: int | None, values: dict[str, Any], *, in_window: bool
) -> Session:
    """Like `Session.open`, but a value may name a table's file. Only the user's own call may do that, never a file."""
    card, start = card_of(demo), _problems_numbers(demo, preset, in_window)
    declared, values = card.load().parameters, dict(values)
    sheets = {name: values.pop(key, None) for name, key in SHEETS.items() if name in values}
    for name, value in values.items():
        if name in declared and _names_a_table(value, declared[name]):
            from .model.data.mending import matrix_of
            from .model.data.reading import load_table

            sheet = None if sheets.get(name) is None else str(sheets[name])
            values[name] = load_table(Path(value), sheet, SHEETS.get(name, "sheet"))
            if isinstance(parameter := declared[name], Numbers):
                matrix = matrix_of(values[name])
                values[name] = matrix.ravel() if len(parameter.shape) == 1 and 1 in matrix.shape else matrix
    return Session.open(card, preset, steps, values, saved=start)


def run(
    demo: str | os.PathLike[str], /, *, steps: int | None = None, preset: str | None = None, **parameters: Any
) -> dict[str, Any]:
    """The results of a demo after `steps` steps, or at its end, as numbers, lists and text. Needs no display."""
    card = card_of(demo)
    with one_thread(), blamed(card.source):
        return open_session(demo, preset, END if steps is None else steps, parameters, in_window=False).results()


def show(
    demo: str | os.PathLike[str] | None = None,
    /,
    *,
    steps: int | None = None,
    preset: str | None = None,
    **parameters: Any,
) -> Window:
    """Show a demo, a `.py` or `.nnd` file, or the gallery. This blocks only if it had to create the QApplication."""
    with loading():
        from .model.lesson import Lesson

    lesson = Lesson.read(Path(demo)) if demo and os.fspath(demo).lower().endswith(".nnd") else None
    if (lesson or demo is None) and (parameters or preset or steps is not None):
        raise ValueError(_("steps, preset and parameters need a demo's id"))
    with loading(), blamed():
        session = None if demo is None or lesson else open_session(demo, preset, steps, parameters, in_window=True)
    app, ours = application()
    with loading():
        from .shell.window import Window

        window = Window(session)
        if lesson:
            window.documents.take(lesson)
        window.show()
    if ours:
        with one_thread():
            app.exec()
    return window
