"""The words of a command, and the demo that they describe."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from nndgui import __version__
from nndgui.api import names_code, open_session
from nndgui.language import N_, _, ngettext
from nndgui.language.catalogues import languages, nearest_language
from nndgui.model.changes import ASK, STEP
from nndgui.model.lesson import Lesson
from nndgui.model.matrix_text import TypedList
from nndgui.model.numbers import parse_number, quoted
from nndgui.model.problems import names_a_problem
from nndgui.model.registry import switch_language
from nndgui.model.session import Session

COMMANDS = N_("""commands:
  nndgui                      the contents
  nndgui ID                   a demo, such as nnd4db
  nndgui E9.4                 a problem of the book, or a part such as "E9.4 ii"; it can stand for any ID below
  nndgui FILE.nnd             a saved demo or lesson
  nndgui FILE.py              a demo of your own, reloaded at each save; it can stand for any ID below
  nndgui list [--problems]    every demo, or every problem
  nndgui describe ID          its parameters, presets and results
  nndgui run ID               its results as JSON; needs no display
  nndgui export ID -o FILE    .png .svg .pdf .gif .csv; needs no display
  nndgui export FILE.nnd -o handout.pdf
  nndgui export FILE.nnd -o lesson.html
  nndgui export FILE.nnd --students 60 -o FOLDER
""")

OF_ARGPARSE = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("expected one argument"),
    N_("ignored explicit argument %r"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid %(type)s value: %(value)r"),
)
"""What argparse says by itself. Python has no translations of it, so ours are in the catalogue."""
vars(argparse)["_"] = _  # its own gettext would look in the system's folders, for the system's language


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parser(command: str, helpful: bool = True) -> Parser:
    layout = argparse.RawDescriptionHelpFormatter
    made = Parser(f"nndgui {command}".strip(), epilog=_(COMMANDS), formatter_class=layout, add_help=helpful)
    if helpful:
        about = _("show program's version number and exit")
        made.add_argument("--version", action="version", version=f"nndgui {__version__}", help=about)
    made.add_argument("--language", metavar="CODE", help=_("such as en or zh; by default the system's"))
    if command != "list":
        made.add_argument("demo", metavar="ID", nargs=None if command else "?")
    if command == "list":
        made.add_argument("--problems", action="store_true", help=_("the book's problems, not the demos"))
    if command in ("list", "describe"):
        made.add_argument("--json", action="store_true")
        return made
    made.add_argument("--preset", metavar="NAME")
    made.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help=_("VALUE is JSON, a bare word, or [1 2; 3 4]")
    )
    made.add_argument("--steps", type=int, metavar="N")
    made.add_argument("--table", type=Path, metavar="FILE", help=_("a text file, workbook or .mat file to train on"))
    made.add_argument("--sheet", metavar="NAME", help=_("which sheet of the xlsx file"))
    made.add_argument("--slide", type=int, metavar="N", help=_("which slide of a .nnd file, from 1"))
    if command != "run":
        made.add_argument("--ask", action="store_true", help=_("show nothing that comes after the step"))
    if command == "export":
        made.add_argument("--from", type=int, default=0, dest="first", metavar="N", help=_("the first step of a film"))
        made.add_argument(
            "--speed", type=parse_number, default=1.0, metavar="X", help=_("of a GIF; 2 is twice as fast")
        )
        made.add_argument("--frames", action="store_true", help=_("a numbered picture for each step"))
        made.add_argument("--students", type=int, metavar="N", help=_("homework sheets from a lesson's questions"))
        made.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
        made.add_argument("--size", default="1280x800", metavar="WxH")
        made.add_argument(
            "--predictions", action="store_true", help=_("a workbench demo's answers as CSV, not its steps")
        )
        made.add_argument("--notes", action="store_true", help=_("print the slides' notes in a handout"))
        made.add_argument("--dark", action="store_true", help=_("use the dark theme"))
    return made


def take_language(words: list[str]) -> list[str]:
    """Act on --language before all else, so that it also holds for a mistake in the other words. Returns those."""
    only = Parser(add_help=False, allow_abbrev=False)
    only.add_argument("--language")
    given, others = only.parse_known_args(words)
    if given.language is not None:
        if not (code := nearest_language(given.language)):
            message = _("there is no language {name}; choose one of {codes}")
            raise ValueError(message.format(name=quoted(given.language), codes=", ".join(languages())))
        switch_language(code)
    return others


def settings(pairs: Sequence[str]) -> dict[str, Any]:
    values = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise ValueError(_("--set takes NAME=VALUE, not {pair}").format(pair=quoted(pair)))
        in_json = text if '"' in text else text.replace("'", '"')  # double quotes are hard to pass on Windows
        try:
            value = json.loads(in_json.replace("−", "-"))
        except (ValueError, RecursionError):
            value = text
        values[name.strip()] = TypedList(value) if isinstance(value, list) else value
    return values


def names_a_lesson(word: str) -> bool:
    return (bool(Path(word).suffix) or os.sep in word) and not (names_code(word) or names_a_problem(word))


def session_of(arguments: argparse.Namespace, steps: int | None, files: bool = True) -> Session:
    """The demo that the arguments describe, at `steps` unless they name a step. Without `files`, none is read."""
    session = _session_of(arguments, steps, files)
    if getattr(arguments, "ask", False):
        has_a_step = arguments.steps is not None or names_a_lesson(arguments.demo)
        session.edit({ASK: True, STEP: session.position if has_a_step else 0})
    return session


def _session_of(arguments: argparse.Namespace, steps: int | None, files: bool) -> Session:
    values, word = settings(arguments.set), arguments.demo
    if not files:
        if arguments.table:
            raise ValueError(_("a pasted command cannot name a file"))
        return Session.open(word, arguments.preset, arguments.steps, values)
    if names_a_lesson(word):
        return slide_of(Lesson.read(Path(word)), arguments)
    if arguments.slide is not None or (arguments.sheet and not arguments.table):
        raise ValueError(_("--sheet needs --table") if arguments.slide is None else _("--slide needs a .nnd file"))
    values |= {name: value for name in ("table", "sheet") if (value := getattr(arguments, name))}
    wanted = steps if arguments.steps is None else arguments.steps
    return open_session(word, arguments.preset, wanted, values, in_window=steps is None)


def slide_of(lesson: Lesson, arguments: argparse.Namespace) -> Session:
    if problems := lesson.problems():
        raise ValueError(problems)
    total = len(lesson.slides)
    number = 1 if arguments.slide is None and total == 1 else arguments.slide
    if number is None or not 1 <= number <= total:
        raise ValueError(
            ngettext(
                "{name} has {total} slide; choose one with --slide, from 1 to {total}",
                "{name} has {total} slides; choose one with --slide, from 1 to {total}",
                total,
            ).format(name=lesson.name, total=total)
        )
    if arguments.preset or arguments.table:
        raise ValueError(_("--preset and --table need a demo's id, not a file"))
    slide = lesson.slides[number - 1]
    session = slide.live()
    opened = Session.open(slide.card, None, arguments.steps, settings(arguments.set), saved=session.demo.values)
    session.edit({STEP: session.position if arguments.steps is None else opened.position})
    session.demo = opened.demo
    return session
