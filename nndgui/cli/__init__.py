"""The `nndgui` command."""

from __future__ import annotations

import argparse
import json
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

from nndgui.api import card_of, open_session
from nndgui.language import _
from nndgui.loading import loading
from nndgui.model.changes import ASK, END
from nndgui.model.lesson import Lesson
from nndgui.model.notation import spoken
from nndgui.model.numbers import quoted
from nndgui.model.own_code import Mistake, Source, blamed
from nndgui.model.parameters import plain
from nndgui.model.problems import find_problem, names_a_problem, problems
from nndgui.model.registry import all_cards
from nndgui.model.run import Results
from nndgui.model.threads import one_thread
from nndgui.startup import CannotStart, application

from .arguments import names_a_lesson, parser, session_of, take_language
from .export import export
from .streams import discard_output, is_closed_pipe, prepare_streams


def list_problems(arguments: argparse.Namespace) -> None:
    """Proofs have nothing to run, so only the list for reading has them."""
    if arguments.json:
        worked = [problem for problem in problems() if not problem.proof]
        print(json.dumps([{"problem": one.number, "part": one.part, "demo": one.demo} for one in worked]))
        return
    for problem in problems():
        print(f"{problem.demo:12} {spoken(problem.sentence)}")


def list_demos(arguments: argparse.Namespace) -> None:
    if arguments.problems:
        list_problems(arguments)
        return
    cards = all_cards().values()
    if arguments.json:
        rows = [{"id": c.id, "also": c.also, "title": c.title, "chapter": c.chapter.key} for c in cards]
        print(json.dumps(rows))
        return
    chapter = None
    for card in cards:
        if card.chapter != chapter:
            chapter = card.chapter
            print(f"{_(chapter.part)}: {chapter.heading}")
        also = _(" (also {names})").format(names=", ".join(card.also)) if card.also else ""
        print(f"  {card.id:22} {card.title}{also}")


def describe(arguments: argparse.Namespace) -> None:
    card = card_of(arguments.demo)
    with redirect_stdout(sys.stderr):  # what a user's demo prints is no part of the answer
        kind = card.load()
        session = open_session(arguments.demo, None, 0, {}, in_window=False)
        results = list(Results(session.moment(whole=True)))
    parameters = {
        name: parameter.describe() | {"default": plain(session.demo.values[name])}
        for name, parameter in kind.parameters.items()
    }
    teaches = spoken(find_problem(arguments.demo).sentence) if names_a_problem(arguments.demo) else card.teaches
    if arguments.json:
        about = {"id": card.id, "also": card.also, "title": card.title, "teaches": teaches}
        print(json.dumps(about | {"parameters": parameters, "presets": list(kind.presets), "results": results}))
        return
    print(f"{card.id}: {card.title}\n{teaches}\n\n" + _("Parameters"))
    for name, facts in parameters.items():
        options = f" ({', '.join(map(str, facts['options']))})" if "options" in facts else ""
        print(f"  {name} = {quoted(json.dumps(facts['default']))[1:-1]}: {facts['label']}{options}")
    print("\n" + _("Presets"), *kind.presets, sep="\n  ")
    print("\n" + _("Results") + "\n  " + ", ".join(results))


def run(arguments: argparse.Namespace) -> None:
    with redirect_stdout(sys.stderr):  # what a user's demo prints is no part of the answer
        results = session_of(arguments, END).results()
    print(json.dumps(results, allow_nan=False))


def open_window(arguments: argparse.Namespace) -> None:
    changes = arguments.preset or arguments.set or arguments.table or arguments.steps is not None
    lesson = Lesson.read(Path(arguments.demo)) if arguments.demo and names_a_lesson(arguments.demo) else None
    if arguments.ask and not arguments.demo:
        raise ValueError(_("--ask needs a demo or a lesson"))
    if changes and (lesson or not arguments.demo):
        raise ValueError(_("--preset, --set, --steps and --table need a demo's id"))
    session = mistake = None
    try:
        session = session_of(arguments, None) if arguments.demo and not lesson else None
    except Mistake as error:  # the window shows it, and waits for the corrected file
        mistake = error
    try:
        app, __ = application()
    except CannotStart:
        if mistake:
            raise mistake from None
        if lesson and lesson.problems():
            raise ValueError(lesson.problems()) from None
        raise
    with loading():
        from nndgui.shell.file_opener import open_files_from_finder
        from nndgui.shell.window import Window

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    window = Window(session, interactive=True)
    if lesson:
        window.documents.take(lesson, (arguments.slide or 1) - 1)
        if arguments.ask and window.page and window.session and not ASK.of(window.session.display):
            window.page.toggle_ask()
    window.show()
    if mistake:
        window.own_demos.open(card_of(arguments.demo))
    if sys.platform == "darwin":
        open_files_from_finder(window)
    app.exec()


def own_source(arguments: argparse.Namespace) -> Source | None:
    """The user's own file that the arguments name, by its path or its id."""
    if demo := getattr(arguments, "demo", None):
        with suppress(ValueError):
            return card_of(demo).source
    return None


COMMANDS = {"list": list_demos, "describe": describe, "run": run, "export": export}


def show_failure(message: str) -> None:
    """After a double click there is no console to read it in."""
    with suppress(CannotStart):
        application()
        from nndgui.shell.dialogs import tell

        tell(message)


def main(argv: Sequence[str] | None = None, *, console: bool = True) -> int:
    words, command = list(sys.argv[1:] if argv is None else argv), ""
    console &= sys.stderr is not None
    prepare_streams()
    one_thread()
    try:
        words = take_language(words)
        command = words.pop(0) if words and words[0] in COMMANDS else ""
        arguments = parser(command).parse_args(words)
        with blamed(own_source(arguments)):
            COMMANDS.get(command, open_window)(arguments)
        sys.stdout.flush()
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        discard_output()
    except (ValueError, CannotStart) as error:
        print("nndgui:", *str(error).split(), file=sys.stderr)
        if not console and not command:
            show_failure(str(error))
        return 1 if isinstance(error, CannotStart) else 2
    except KeyboardInterrupt:
        return 130
    return 0
