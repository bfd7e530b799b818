"""A demo's state as a command or as Python, and back. Pasted text is parsed, never run."""

from __future__ import annotations

import ast
import json
import re
import shlex
import subprocess
import sys

from .cli import parser, session_of
from .model import lesson_file
from .model.demo import END
from .model.lesson import restore
from .model.parameters import plain
from .model.session import Session

MOST_CHARACTERS = 5_000_000


def _steps(session: Session) -> int | None:
    """The step, unless the demo opens there anyway."""
    step = session.step_to_save()
    return (
        None
        if not session.demo.has_steps() or session.position == session.demo.opens_at
        else END
        if step == "end"
        else int(step)
    )


def as_command(session: Session) -> str:
    words = ["nndgui", session.demo.card.id]
    for name, value in plain(session.differences()).items():
        bare = isinstance(value, str) and re.fullmatch(r"(?!true$|false$|null$)[a-z][a-z0-9_]*", value)
        words += ["--set", f"{name}={value if bare else json.dumps(value, separators=(',', ':'))}"]
    if (steps := _steps(session)) is not None:
        words += ["--steps", str(steps)]
    command = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    if len(command) > (8000 if sys.platform == "win32" else 100_000):
        raise ValueError("this state is too long for a command line; copy it as Python, or save it as a file")
    return command


def as_python(session: Session) -> str:
    arguments = [repr(session.demo.card.id), *(f"{k}={v!r}" for k, v in plain(session.differences()).items())]
    if (steps := _steps(session)) is not None:
        arguments.append(f"steps={steps}")
    return f"import nndgui\n\nwindow = nndgui.show({', '.join(arguments)})\n"


def _from_python(text: str) -> Session:
    try:
        calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
        call = next(call for call in calls if ast.unparse(call.func) in ("nndgui.show", "nndgui.run"))
        demo = ast.literal_eval(call.args[0])
        values = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, TypeError, IndexError, StopIteration, RecursionError, MemoryError):
        raise ValueError("only a call of nndgui.show with plain values can be pasted") from None
    return Session.open(demo, values.pop("preset", None), values.pop("steps", None), values)


def from_text(text: str) -> Session:
    """The state in a copied command, copied Python, or the first slide of a file's text."""
    text = text.strip().removeprefix("$ ")
    if text.startswith("{"):
        return restore(next(iter(lesson_file.parse(text)["slides"]), None))
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"the pasted text has over {MOST_CHARACTERS:,} characters")
    if re.match(r"nndgui\s", text):
        words = shlex.split(text.replace("\\\n", " "))[1:]
        command = words.pop(0) if words[0] in ("run", "export") else "run"
        return session_of(parser(command, helpful=False).parse_args(words), None, files=False)
    if "nndgui." in text:
        return _from_python(text)
    raise ValueError("the clipboard holds no nndgui state; copy one from the Edit menu first")
