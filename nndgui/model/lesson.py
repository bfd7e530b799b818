"""Slides and lessons: demos as they stood, with a title and notes."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np

from . import lesson_file
from .demo import END
from .numbers import count, quoted
from .parameters import plain
from .registry import find
from .session import Session


def snapshot(session: Session) -> dict[str, Any]:
    """A demo as it stands, with every parameter. Values stay as they are, and become JSON when they are written."""
    display = {name: value for name, value in session.display.items() if not name.startswith("scroll ")}
    record = {"demo": session.demo.card.id, "parameters": session.demo.values, "step": session.step_to_save()}
    return record | ({"display": plain(display)} if display else {})


def _numbers(value: Any, size: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == size
        and all(type(v) in (int, float) and abs(v) < 1e300 for v in value)
    )


def _is_pin(pin: Any) -> bool:
    try:
        lines = [line for lines in pin["curves"].values() for line in lines]
        points = [np.array(line["points"], dtype=float) for line in lines]
        return (
            isinstance(pin["label"], str)
            and all(isinstance(line["color"], str) for line in lines)
            and all(one.ndim == 2 or not one.size for one in points)
        )
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return False


def _check_display(display: dict[str, Any]) -> None:
    views, cameras, pins = display.get("view", {}), display.get("camera", {}), display.get("pins", [])
    sound = {
        "view": isinstance(views, dict)
        and all(_numbers(v, 4) and v[0] != v[1] and v[2] != v[3] for v in views.values()),
        "camera": isinstance(cameras, dict) and all(_numbers(camera, 2) for camera in cameras.values()),
        "pins": isinstance(pins, list) and len(pins) <= 50 and all(map(_is_pin, pins)),
        "enlarged": isinstance(display.get("enlarged", ""), str),
    }
    for name in (name for name, is_sound in sound.items() if not is_sound):
        raise ValueError(f"its display state “{name}” is damaged")


def _cleaned_once(record: dict[str, Any], seen: dict[Any, Any]) -> dict[str, Any]:
    """A slide's values, in which a long list that other slides share is checked and converted only once."""
    values, declared = dict(record.get("parameters") or {}), find(record["demo"]).load().parameters
    for name, value in values.items():
        if isinstance(value, list) and len(value) > 50 and name in declared:
            if (key := (id(value), declared[name])) not in seen:
                try:
                    seen[key] = declared[name].clean(value)
                except ValueError as error:
                    seen[key] = ValueError(f"{name}: {error}")
            if isinstance(seen[key], ValueError):
                raise seen[key]
            values[name] = seen[key]
    return values


def restore(record: Any, seen: dict[Any, Any] | None = None) -> Session:
    """The demo that a slide's record describes, or a ValueError. The slides of one file share `seen`."""
    if not isinstance(record, dict) or "demo" not in record:
        raise ValueError("it names no “demo”")
    for key, kind, form in (
        ("parameters", dict, "an object"),
        ("display", dict, "an object"),
        ("title", str, "text"),
        ("notes", str, "text"),
    ):
        if record.get(key) is not None and not isinstance(record[key], kind):
            raise ValueError(f"“{key}” must be {form}, not {quoted(record[key])}")
    step, display = record.get("step"), record.get("display") or {}
    step = END if step == "end" else int(step) if isinstance(step, float) and step.is_integer() else step
    session = Session.open(record["demo"], None, step, _cleaned_once(record, {} if seen is None else seen))
    _check_display(display)
    session.display = dict(display)
    return session


class Slide:
    """A record, and once it has been shown, the live demo whose edits go into it."""

    def __init__(self, record: Any, seen: dict[Any, Any] | None = None) -> None:
        self.stored = record
        self.session: Session | None = None
        self._opened: Any = None
        self._visited: Any = None
        self.problem = ""
        try:
            self.stored = record | {"parameters": restore(record, seen).demo.values}
        except ValueError as error:
            self.problem = str(error)

    def _text(self, key: str) -> str:
        text = self.stored.get(key) if isinstance(self.stored, dict) else None
        return text if isinstance(text, str) else ""

    @property
    def title(self) -> str:
        return self._text("title") or (self._text("demo") or "Damaged slide" if self.problem else find(self.demo).title)

    @property
    def notes(self) -> str:
        return self._text("notes")

    @property
    def demo(self) -> str:
        return self._text("demo")

    def live(self, session: Session | None = None) -> Session:
        """The slide's own demo; `session` if the slide has just been made from it."""
        if self.session is None:
            self.session = session or restore(self.stored)
            self._opened = self.session.state
        return self.session

    @property
    def edited(self) -> bool:
        """Whether its parameters, display state or step have been changed."""
        session = self.session
        if session is None:
            return False
        if session.position != self._opened.position and session.step_to_save() != self.stored.get("step"):
            return True
        if session.demo.values is self._opened.values and session.display is self._opened.display:
            return False
        kept = [
            {k: v for k, v in d.items() if not k.startswith("scroll ")} for d in (session.display, self._opened.display)
        ]
        return bool(session.differences(self._opened.values)) or plain(kept[0]) != plain(kept[1])

    def record(self) -> Any:
        if self.session is None:
            return self.stored
        return {key: value for key, value in self.stored.items() if key != "display"} | snapshot(self.session)

    def visit(self) -> Session:
        """The slide's demo, as it comes on screen."""
        self._visited = self.live().state
        return self.live()

    def revert(self) -> None:
        """Forget the edits of this visit. They stay in the demo that the slide had."""
        self.session = self.live().copy()
        self.session.restore(self._visited or self._opened)

    def keep(self) -> None:
        """Take the edits as the stored state."""
        self.stored = self.record()
        self._opened = self._visited = self.session.state if self.session else None


def _written(path: Path | None) -> int | None:
    return path.stat().st_mtime_ns if path and os.path.isfile(path) else None


class Lesson:
    def __init__(self, content: dict[str, Any] | None = None, path: Path | None = None) -> None:
        content = content or {"slides": []}
        seen: dict[Any, Any] = {}
        self.slides = [Slide(record, seen) for record in content["slides"]]
        self.extras = {key: value for key, value in content.items() if key not in ("format", "slides")}
        self.path, self._written = path, _written(path)
        self.rearranged = False
        """Whether slides, titles or notes have changed since the last save."""
        self._removed: list[tuple[int, Slide]] = []

    @classmethod
    def read(cls, path: Path) -> Lesson:
        """A file with at least one good slide, or a ValueError."""
        lesson = cls(lesson_file.read(path), path)
        if not lesson.slides:
            raise ValueError(f"{path.name}: it has no slides")
        if all(slide.problem for slide in lesson.slides):
            raise ValueError(lesson.problems())
        return lesson

    @property
    def name(self) -> str:
        title = self.extras.get("title")
        return self.path.name if self.path else title if isinstance(title, str) else "Untitled lesson"

    @property
    def unsaved(self) -> bool:
        return bool(self.slides) and (self.rearranged or any(slide.edited for slide in self.slides))

    @property
    def changed_elsewhere(self) -> bool:
        return _written(self.path) not in (None, self._written)

    def slide_like(self, session: Session) -> Slide | None:
        """The last slide that shows this demo with these values."""
        same_demo = (s for s in reversed(self.slides) if not s.problem and find(s.demo) is session.demo.card)
        return next((slide for slide in same_demo if not session.differences(slide.record()["parameters"])), None)

    def problems(self) -> str:
        """What is wrong with the first few bad slides; empty if all are good."""
        found = [f"slide {k + 1} {quoted(s.title)}: {s.problem}" for k, s in enumerate(self.slides) if s.problem]
        more = f"; and {count(len(found) - 3, 'more slide')}" if len(found) > 3 else ""
        return f"{self.name}: {'; '.join(found[:3])}{more}" if found else ""

    def save(self, path: Path) -> None:
        lesson_file.write(path, [slide.record() for slide in self.slides], self.extras)
        for slide in self.slides:
            slide.keep()
        self.path, self._written, self.rearranged = path, _written(path), False

    def add(self, session: Session, index: int | None = None) -> Slide:
        if len(self.slides) >= lesson_file.MOST_SLIDES:
            raise ValueError(f"a lesson can have at most {lesson_file.MOST_SLIDES} slides")
        slide = Slide(snapshot(session) | {"title": session.demo.card.title, "notes": ""})
        self.slides.insert(len(self.slides) if index is None else index, slide)
        self.rearranged = True
        return slide

    def annotate(self, slide: Slide, **texts: str) -> None:
        if not slide.problem and any(slide.stored.get(key) != text for key, text in texts.items()):
            slide.stored, self.rearranged = slide.stored | texts, True

    def move(self, index: int, to: int) -> None:
        if to != index and 0 <= to < len(self.slides):
            self.slides.insert(to, self.slides.pop(index))
            self.rearranged = True

    def remove(self, index: int) -> None:
        self._removed.append((index, self.slides.pop(index)))
        self.rearranged = True

    @property
    def can_bring_back(self) -> bool:
        return bool(self._removed)

    def bring_back(self) -> Slide:
        """Undo the latest removal."""
        index, slide = self._removed.pop()
        self.slides.insert(index, slide)
        self.rearranged = True
        return slide
