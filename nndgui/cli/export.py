"""`nndgui export`: which kind of export the arguments mean."""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path

from nndgui.language import _
from nndgui.model.changes import ASK, END
from nndgui.model.data.writing import write_csv
from nndgui.model.lesson import Lesson
from nndgui.model.numbers import quoted
from nndgui.model.session import Session
from nndgui.startup import application

from .arguments import names_a_lesson, session_of, settings

PAGE_ENDINGS = (".html", ".htm")


def export(arguments: argparse.Namespace) -> None:
    _check_output(arguments)
    changes = arguments.set or arguments.preset or arguments.table
    whole = names_a_lesson(arguments.demo) and arguments.slide is None and arguments.steps is None and not changes
    is_handout = whole and arguments.output.suffix.lower() == ".pdf" and not arguments.frames
    is_page = arguments.output.suffix.lower() in PAGE_ENDINGS
    if is_page and (not whole or arguments.frames):
        raise ValueError(_("a web page needs a whole .nnd file; save the demo as one first"))
    if arguments.notes and not is_handout:
        raise ValueError(_("--notes needs a handout: a whole .nnd file, and a file name that ends in .pdf"))
    if arguments.students is not None and (not whole or arguments.output.is_file()):
        raise ValueError(_("--students needs a whole .nnd file, and a folder after -o"))
    if arguments.predictions:
        _export_predictions(arguments)
    elif is_handout or is_page or arguments.students is not None:
        _say(_export_lesson(arguments))
    else:
        _say(_export_demo(arguments))


def _say(*remarks: str) -> None:
    for remark in filter(None, remarks):
        print(f"nndgui: {remark}", file=sys.stderr)


def _check_output(arguments: argparse.Namespace) -> None:
    path = arguments.output
    for source in (arguments.table, *settings(arguments.set).values()):
        are_files = isinstance(source, str | Path) and os.path.isfile(source) and os.path.isfile(path)
        if are_files and os.path.samefile(source, path):
            message = _("{name} is a table that this command reads; give -o another name")
            raise ValueError(message.format(name=path.name))
    if arguments.speed != 1 and path.suffix.lower() != ".gif":
        raise ValueError(_("--speed needs a file name that ends in .gif"))
    if arguments.first and not _is_a_run(arguments):
        raise ValueError(_("--from needs --frames, or a file name that ends in .gif or .csv"))


def _is_a_run(arguments: argparse.Namespace) -> bool:
    return arguments.frames or arguments.output.suffix.lower() in (".gif", ".csv")


def _size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"([1-9]\d{0,8})\s*[x×X]\s*([1-9]\d{0,8})", text.strip())):
        raise ValueError(_("--size takes WxH, such as 1920x1080, not {text}").format(text=quoted(text)))
    return int(size[1]), int(size[2])


def _session(arguments: argparse.Namespace) -> Session:
    """The demo to export. What has been done to its table is said."""
    session = session_of(arguments, END)
    _say(*getattr(session.demo, "notes", ()))
    return session


def _export_predictions(arguments: argparse.Namespace) -> None:
    session = _session(arguments)
    if arguments.output.suffix.lower() != ".csv" or not hasattr(session.demo, "predicted"):
        raise ValueError(_("--predictions needs a workbench demo, and a file name that ends in .csv"))
    write_csv(arguments.output, session.demo.predicted(session.moment(whole=True)).lines())


def _export_lesson(arguments: argparse.Namespace) -> str:
    lesson = Lesson.read(Path(arguments.demo))
    if arguments.ask:
        lesson.put(*(slide.asking() for slide in lesson.good_slides))
    application(display=False)
    from nndgui.shell.export.devices import finish
    from nndgui.shell.export.handout import export_handout
    from nndgui.shell.export.sheets import export_homework
    from nndgui.shell.export.web import export_page

    if arguments.students is not None:
        return finish(export_homework(lesson, arguments.output, arguments.students))
    if arguments.output.suffix.lower() in PAGE_ENDINGS:
        return finish(export_page(lesson, arguments.output, dark=arguments.dark))
    return finish(export_handout(lesson, arguments.output, with_notes=arguments.notes))


def _export_demo(arguments: argparse.Namespace) -> str:
    width, height = _size(arguments.size)
    session = _session(arguments)
    if _is_a_run(arguments) and arguments.steps is None and not ASK.of(session.display):
        session.position = END
    application(display=False)
    from nndgui.shell.export.devices import finish
    from nndgui.shell.export.files import Film, export_demo

    film = Film(arguments.first, arguments.speed, numbered=arguments.frames)
    return finish(export_demo(session, arguments.output, width, height, arguments.dark, film))
