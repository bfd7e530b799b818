"""A recovery file: a `.nnd` file with a lesson's slides, then the edits that they do not hold, then other demos."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, NamedTuple

from nndgui.language import _

from . import lesson_file
from .desk import Desk
from .lesson import Lesson, Slide, snapshot
from .session import Session

Work = tuple[list[Any], dict[str, Any]]
"""Slides' records, and the file's other entries."""


class Recovered(NamedTuple):
    lesson: Lesson
    drafts: dict[object, Session]
    demos: list[Session]


def unsaved_work(desk: Desk) -> Work | None:
    lesson, edited = desk.lesson, desk.edited_slides()
    slides = [slide.record for slide in lesson.slides] if desk.unsaved else []
    sessions = [*map(desk.draft, edited), *desk.edited_demos()]
    if not slides and not sessions:
        return None
    about = {
        "path": str(lesson.path.resolve()) if slides and lesson.path else "",
        "digest": lesson.digest,
        "slides": len(slides),
        "edited": [lesson.index(slide) for slide in edited],
    }
    return [*slides, *map(snapshot, sessions)], lesson.extras | {"recovery": about}


def recover(path: Path) -> Recovered:
    """The work in a recovery file, or a ValueError. The lesson remembers its own file as that was before the crash."""
    content = lesson_file.read(path, most_slides=sys.maxsize)
    try:
        about = content.pop("recovery")
        total, edited = about["slides"], about.get("edited", [])
        others = [Slide.read(record) for record in content["slides"][total:]]
        # A demo that cannot be opened now stays in the lesson, as a bad slide does.
        records = content["slides"][:total] + [slide.record for slide in others if slide.problem]
        source = Path(about["path"]) if about["path"] else None
        lesson = Lesson(content | {"slides": records}, source, about.get("digest", ""))
        pairs = zip(edited, others, strict=False)
        drafts = {lesson.slides[index].key: slide.live() for index, slide in pairs if not slide.problem}
    except (LookupError, TypeError, AttributeError):
        raise ValueError(_("{name}: this is not a recovery file").format(name=path.name)) from None
    lesson.saved = ()
    return Recovered(lesson, drafts, [slide.live() for slide in others[len(edited) :] if not slide.problem])
