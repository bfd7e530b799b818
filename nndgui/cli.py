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
from .model.demo import END
from .model.numbers import quoted
from .model.registry import cards, find
from .model.run import Results
from .model.session import Session
from .startup import CannotStart, application

COMMANDS = """commands:
  nndgui                  the contents
  nndgui ID               a demo, such as nnd4db
  nndgui list             every demo
  nndgui describe ID      its parameters, presets and results
  nndgui run ID           its results as JSON; needs no display
  nndgui export ID -o F   its picture; needs no display
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parser(command: str) -> Parser:
    made = Parser(f"nndgui {command}".strip(), epilog=COMMANDS, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("--version", action="version", version=f"nndgui {__version__}")
    if command != "list":
        made.add_argument("demo", metavar="ID", nargs=None if command else "?")
    if command in ("list", "describe"):
        made.add_argument("--json", action="store_true")
        return made
    made.add_argument("--preset", metavar="NAME")
    made.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="VALUE is JSON or a bare word")
    made.add_argument("--steps", type=int, metavar="N")
    if command == "export":
        made.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
        made.add_argument("--size", default="1280x800", metavar="WxH")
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


def session_of(arguments: argparse.Namespace, steps: int | None) -> Session:
    steps = steps if arguments.steps is None else arguments.steps
    return Session.open(arguments.demo, arguments.preset, steps, settings(arguments.set))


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


def export(arguments: argparse.Namespace) -> None:
    session = session_of(arguments, END)
    if not (size := re.fullmatch(r"(\d{1,6})\s*[x×X]\s*(\d{1,6})", arguments.size.strip())):
        raise ValueError(f"--size takes WxH, such as 1920x1080, not {quoted(arguments.size)}")
    application(display=False)
    from .shell.export import export_demo

    export_demo(session, arguments.output, int(size[1]), int(size[2]), arguments.dark)


def open_window(arguments: argparse.Namespace) -> None:
    if not arguments.demo and (arguments.preset or arguments.set or arguments.steps is not None):
        raise ValueError("--preset, --set and --steps need a demo's id")
    session = session_of(arguments, None) if arguments.demo else None
    app, _ = application()
    from .shell.window import Window

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    Window(session, interactive=True).show()
    app.exec()


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    commands = {"list": list_demos, "describe": describe, "run": run, "export": export}
    command = words.pop(0) if words and words[0] in commands else ""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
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
