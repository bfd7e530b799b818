"""The `nndgui` command."""

from __future__ import annotations

import argparse
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from . import __version__
from .api import open_session
from .model.csv_out import write_csv
from .model.demo import END, STEP
from .model.lesson import Lesson
from .model.numbers import count, quoted
from .model.registry import cards, find
from .model.run import Results
from .model.session import Session
from .model.threads import one_thread
from .startup import CannotStart, application

COMMANDS = """commands:
  nndgui                      the contents
  nndgui ID                   a demo, such as nnd4db
  nndgui FILE.nnd             a saved demo or lesson
  nndgui list                 every demo
  nndgui describe ID          its parameters, presets and results
  nndgui run ID               its results as JSON; needs no display
  nndgui export ID -o FILE    .png .svg .pdf .gif .csv; needs no display
  nndgui export FILE.nnd -o handout.pdf
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parser(command: str, helpful: bool = True) -> Parser:
    layout = argparse.RawDescriptionHelpFormatter
    made = Parser(f"nndgui {command}".strip(), epilog=COMMANDS, formatter_class=layout, add_help=helpful)
    if helpful:
        made.add_argument("--version", action="version", version=f"nndgui {__version__}")
    if command != "list":
        made.add_argument("demo", metavar="ID", nargs=None if command else "?")
    if command in ("list", "describe"):
        made.add_argument("--json", action="store_true")
        return made
    made.add_argument("--preset", metavar="NAME")
    made.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="VALUE is JSON or a bare word")
    made.add_argument("--steps", type=int, metavar="N")
    made.add_argument("--table", type=Path, metavar="FILE", help="a CSV or xlsx file for a workbench demo")
    made.add_argument("--sheet", metavar="NAME", help="which sheet of the xlsx file")
    made.add_argument("--slide", type=int, metavar="N", help="which slide of a .nnd file, from 1")
    if command == "export":
        made.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
        made.add_argument("--size", default="1280x800", metavar="WxH")
        made.add_argument("--predictions", action="store_true", help="a workbench demo's answers as CSV, not its steps")
        made.add_argument("--dark", action="store_true", help="use the dark theme")
    return made


def settings(pairs: Sequence[str]) -> dict[str, Any]:
    values = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {quoted(pair)}")
        try:
            values[name.strip()] = json.loads(text.replace("−", "-"))
        except (ValueError, RecursionError):
            values[name.strip()] = text
    return values


def names_a_file(word: str) -> bool:
    return bool(Path(word).suffix) or os.sep in word


def session_of(arguments: argparse.Namespace, steps: int | None, files: bool = True) -> Session:
    """The demo that the arguments describe, at `steps` unless they name a step. Without `files`, none is read."""
    values, word = settings(arguments.set), arguments.demo
    if not files:
        if arguments.table:
            raise ValueError("a pasted command cannot name a file")
        return Session.open(word, arguments.preset, arguments.steps, values)
    if names_a_file(word):
        return slide_of(Lesson.read(Path(word)), arguments)
    if arguments.slide is not None or (arguments.sheet and not arguments.table):
        raise ValueError("--sheet needs --table" if arguments.slide is None else "--slide needs a .nnd file")
    values |= {name: value for name in ("table", "sheet") if (value := getattr(arguments, name))}
    return open_session(word, arguments.preset, steps if arguments.steps is None else arguments.steps, values)


def slide_of(lesson: Lesson, arguments: argparse.Namespace) -> Session:
    if problems := lesson.problems():
        raise ValueError(problems)
    total = len(lesson.slides)
    number = 1 if arguments.slide is None and total == 1 else arguments.slide
    if number is None or not 1 <= number <= total:
        raise ValueError(f"{lesson.name} has {count(total, 'slide')}; choose one with --slide, from 1 to {total}")
    if arguments.preset or arguments.table:
        raise ValueError("--preset and --table need a demo's id, not a file")
    slide = lesson.slides[number - 1]
    session = slide.live()
    opened = Session.open(slide.demo, None, arguments.steps, session.demo.values | settings(arguments.set))
    session.edit({STEP: session.position if arguments.steps is None else opened.position})
    session.demo = opened.demo
    return session


def list_demos(arguments: argparse.Namespace) -> None:
    if arguments.json:
        rows = [{"id": c.id, "also": c.also, "title": c.title, "chapter": c.chapter.key} for c in cards().values()]
        print(json.dumps(rows))
        return
    chapter = None
    for card in cards().values():
        if card.chapter != chapter:
            chapter = card.chapter
            print(f"{chapter.part}: {chapter.heading}")
        print(f"  {card.id:22} {card.title}" + (f" (also {', '.join(card.also)})" if card.also else ""))


def describe(arguments: argparse.Namespace) -> None:
    card = find(arguments.demo)
    kind = card.load()
    parameters = {name: parameter.describe() for name, parameter in kind.parameters.items()}
    results = list(Results(Session.open(card.id, steps=0).moment(whole=True)))
    if arguments.json:
        about = {"id": card.id, "also": card.also, "title": card.title, "teaches": card.teaches}
        print(json.dumps(about | {"parameters": parameters, "presets": list(kind.presets), "results": results}))
        return
    print(f"{card.id}: {card.title}\n{card.teaches}\n\nParameters")
    for name, facts in parameters.items():
        options = f" ({', '.join(map(str, facts['options']))})" if "options" in facts else ""
        print(f"  {name} = {quoted(json.dumps(facts['default']))[1:-1]}: {facts['label']}{options}")
    print("\nPresets", *kind.presets, sep="\n  ")
    print("\nResults\n  " + ", ".join(results))


def run(arguments: argparse.Namespace) -> None:
    print(json.dumps(session_of(arguments, END).results(), allow_nan=False))


def _same_file(one: str | Path, other: Path) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)


def export(arguments: argparse.Namespace) -> None:
    if not (size := re.fullmatch(r"([1-9]\d{0,8})\s*[x×X]\s*([1-9]\d{0,8})", arguments.size.strip())):
        raise ValueError(f"--size takes WxH, such as 1920x1080, not {quoted(arguments.size)}")
    path, changes = arguments.output, arguments.set or arguments.preset or arguments.table
    for source_file in (arguments.table, *settings(arguments.set).values()):
        if isinstance(source_file, str | Path) and _same_file(source_file, path):
            raise ValueError(f"{path.name} is a table that this command reads; give -o another name")
    whole = arguments.slide is None and arguments.steps is None and not changes
    handout = names_a_file(arguments.demo) and path.suffix.lower() == ".pdf" and whole
    source = Lesson.read(Path(arguments.demo)) if handout else session_of(arguments, END)
    if arguments.predictions:
        if path.suffix.lower() != ".csv" or isinstance(source, Lesson) or not hasattr(source.demo, "predicted"):
            raise ValueError("--predictions needs a workbench demo, and a file name that ends in .csv")
        write_csv(path, source.demo.predicted(source.moment(whole=True)).lines())
        return
    application(display=False)
    from .shell.export import export_demo, export_handout, finish

    if isinstance(source, Lesson):
        finish(export_handout(source, path))
        return
    if path.suffix.lower() in (".gif", ".csv") and arguments.steps is None:
        source.position = END
    if remark := finish(export_demo(source, path, int(size[1]), int(size[2]), arguments.dark)):
        print(f"nndgui: {remark}", file=sys.stderr)


def open_window(arguments: argparse.Namespace) -> None:
    changes = arguments.preset or arguments.set or arguments.table or arguments.steps is not None
    lesson = Lesson.read(Path(arguments.demo)) if arguments.demo and names_a_file(arguments.demo) else None
    if changes and (lesson or not arguments.demo):
        raise ValueError("--preset, --set, --steps and --table need a demo's id")
    session = session_of(arguments, None) if arguments.demo and not lesson else None
    try:
        app, _ = application()
    except CannotStart:
        if lesson and lesson.problems():
            raise ValueError(lesson.problems()) from None
        raise
    from .shell.window import Window

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    window = Window(session, interactive=True)
    if lesson:
        window.documents.take(lesson, (arguments.slide or 1) - 1)
    window.show()
    app.exec()


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    commands = {"list": list_demos, "describe": describe, "run": run, "export": export}
    command = words.pop(0) if words and words[0] in commands else ""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    one_thread()
    try:
        commands.get(command, open_window)(parser(command).parse_args(words))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, CannotStart) as error:
        print("nndgui:", *str(error).split(), file=sys.stderr)
        return 1 if isinstance(error, CannotStart) else 2
    except KeyboardInterrupt:
        return 130
    return 0
