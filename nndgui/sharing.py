"""A demo's state as a command or as Python, and back. Pasted text is parsed, never run."""

from __future__ import annotations

import ast
import json
import re
import shlex
import sys
from typing import Any

from .cli.arguments import parser, session_of, settings
from .language import _
from .model import lesson_file
from .model.changes import END
from .model.data.unused import without_unused
from .model.lesson import restore
from .model.parameters import plain
from .model.registry import folder_files
from .model.session import Session

MOST_CHARACTERS = 5_000_000
_SPECIAL_ON_WINDOWS = re.compile(r"""["'$`%!\\“”„\x00-\x1f]""")
"""What cmd, PowerShell or the program's start-up would act on even between double quotes."""
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def _steps(session: Session) -> int | None:
    """The step is always named, so that what was copied stays the same if the demo comes to open elsewhere."""
    if not session.demo.has_steps():
        return None
    return END if session.position == END else int(session.step_to_save())


def _name(session: Session) -> str:
    """The demo's id, or the path of its file if another process would not find it by id."""
    card = session.demo.card
    return str(card.source.path) if card.source and card.source.path != folder_files().get(card.id) else card.id


def _setting(name: str, value: Any) -> str:
    bare = isinstance(value, str) and re.fullmatch(r"(?!true$|false$|null$)[a-z][a-z0-9_]*", value)
    return f"{name}={value if bare else json.dumps(value, separators=(',', ':'))}"


def _setting_for_windows(name: str, value: Any) -> str:
    """It has no double quotes, since cmd and PowerShell agree on no way to pass one on."""

    def in_single_quotes(string: re.Match[str]) -> str:
        text = _SPECIAL_ON_WINDOWS.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.loads(string[0]))
        return "'" + text.replace("−", "\\u2212") + "'"  # `settings` takes this sign for the minus of a number

    bare = f"{name}={value}"
    if isinstance(value, str) and not _SPECIAL_ON_WINDOWS.search(value) and settings([bare]) == {name: value}:
        return bare
    return f"{name}={_JSON_STRING.sub(in_single_quotes, json.dumps(value, separators=(',', ':')))}"


def _joined_for_windows(words: list[str]) -> str:
    return " ".join(word if re.fullmatch(r"[\w=.-]+", word) else f'"{word}"' for word in words)


def as_command(session: Session) -> str:
    """For a POSIX shell, or on Windows for both cmd and PowerShell."""
    session, on_windows = without_unused(session), sys.platform == "win32"
    words = ["nndgui", _name(session)]
    for name, value in plain(session.differences_in_effect()).items():
        words += ["--set", (_setting_for_windows if on_windows else _setting)(name, value)]
    if (steps := _steps(session)) is not None:
        words += ["--steps", str(steps)]
    command = _joined_for_windows(words) if on_windows else shlex.join(words)
    if len(command) > (8000 if on_windows else 100_000):
        raise ValueError(_("this state is too long for a command line; copy it as Python, or save it as a file"))
    return command


def as_python(session: Session) -> str:
    session = without_unused(session)
    arguments = [repr(_name(session)), *(f"{k}={v!r}" for k, v in plain(session.differences_in_effect()).items())]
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
        raise ValueError(_("only a call of nndgui.show with plain values can be pasted")) from None
    return Session.open(demo, values.pop("preset", None), values.pop("steps", None), values)


def from_text(text: str) -> Session:
    """The state in a copied command, copied Python, or the first slide of a file's text."""
    text = text.strip().removeprefix("$ ")
    if text.startswith("{"):
        return restore(next(iter(lesson_file.parse(text)["slides"]), None))
    if len(text) > MOST_CHARACTERS:
        raise ValueError(_("the pasted text has over {most:,} characters").format(most=MOST_CHARACTERS))
    if re.match(r"nndgui\s", text):
        words = shlex.split(text.replace("\\\n", " "))[1:]
        command = words.pop(0) if words[0] in ("run", "export") else "run"
        return session_of(parser(command, helpful=False).parse_args(words), None, files=False)
    if "nndgui." in text:
        return _from_python(text)
    raise ValueError(_("the clipboard holds no nndgui state; copy one from the Edit menu first"))
