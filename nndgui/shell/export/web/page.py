"""The HTML of a lesson. Every text is escaped where it goes in, and the teacher's notes never do."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Generator
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from nndgui.folders import RESOURCES
from nndgui.language import _, language
from nndgui.model.atomic import replacing
from nndgui.model.homework import answer_lines, answers_to, what_to_give
from nndgui.model.lesson import Lesson, Slide, about_slide, lesson_words
from nndgui.model.notation import spoken, typed_markup, typed_points
from nndgui.model.run import Moment
from nndgui.model.statement import stated
from nndgui.picture.colors import rgb
from nndgui.shell.export.devices import Export, ready

from .album import Album
from .frames import frames_of, paragraphs

COLORS = ("paper", "window", "ink", "muted", "edge", "accent", "good", "warn", "bad")


def _resource(name: str) -> str:
    return (RESOURCES / "web" / name).read_text(encoding="utf-8")


def export_page(lesson: Lesson, path: Path, *, dark: bool = False) -> Export:
    if problems := lesson.problems():
        raise ValueError(problems)
    album = Album(dark)
    slides: list[dict[str, Any]] = []
    total = len(lesson.slides)
    for index, slide in enumerate(lesson.slides):
        if slide.is_text:
            slides.append(_text_slide(slide, album))
            continue
        with about_slide(index, slide):
            slides.append((yield from _demo_slide(slide, album, index, total)))
    with replacing(path) as file:
        file.write(_page(lesson, slides, album).encode(errors="replace"))
    return ""


def _text_slide(slide: Slide, album: Album) -> dict[str, Any]:
    points = "".join(f"<li>{album.line(point)}</li>" for point in typed_points(slide.text("text")))
    return {"title": spoken(typed_markup(slide.text("title"))), "about": f"<ul>{points}</ul>", "frames": []}


def _demo_slide(slide: Slide, album: Album, index: int, total: int) -> Generator[float, None, dict[str, Any]]:
    at = yield from ready(slide.live(), index / total)
    drawing = frames_of(at, album)
    try:
        while True:
            yield (index + next(drawing)) / total
    except StopIteration as end:
        frames = end.value
    return {
        "title": slide.title,
        "about": f"<p>{escape(spoken(at.demo.card.teaches))}</p>",
        "asking": at.asking,
        "opening": list(frames).index(at.k),
        "frames": [frame._asdict() for frame in frames.values()],
        "more": _folded(_("Values"), paragraphs(stated(at), album)) + _question(slide, at, album),
    }


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>" if content else ""


def _question(slide: Slide, at: Moment[Any], album: Album) -> str:
    """The question for homework, with the slide's own numbers."""
    if not (question := slide.question):
        return ""
    text = [typed_markup(line) for line in lesson_words(question.text).splitlines()]
    heading = "# " + what_to_give(at.demo, at.k)
    answer = paragraphs([heading, *answer_lines(at.demo.card, answers_to(question, at))], album)
    return paragraphs(["# " + _("Question"), *text], album) + _folded(_("Show the answer"), answer)


def _page(lesson: Lesson, slides: list[dict[str, Any]], album: Album) -> str:
    script = _resource("lesson.js")
    content = json.dumps({"slides": slides, "pictures": list(album.addresses)}, ensure_ascii=False)
    words = {
        "language": language().replace("_", "-"),
        "title": lesson.title,
        "slide": _("Slide"),
        "previous": _("Previous slide"),
        "next": _("Next slide"),
        "back": _("Step back"),
        "forward": _("Step forward"),
        "play": _("Play"),
        "pause": _("Pause"),
        "timeline": _("Timeline"),
        "calculation": _("Calculation"),
        "reveal": _("Show the answer"),
        "no_script": _("Open this file in a browser, with JavaScript switched on."),
    }
    return Template(_resource("lesson.html")).substitute(
        {name: escape(text) for name, text in words.items()},
        scheme="dark" if album.dark else "light",
        colors="".join(f"--{name}:rgb{rgb(name, album.dark)};" for name in COLORS),
        style=_resource("lesson.css"),
        content=content.replace("<", "\\u003c"),  # so that no text can end the element
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
