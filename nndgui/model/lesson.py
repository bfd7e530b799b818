"""Slides and lessons: demos as they stood, with a title and notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from nndgui.language import _, ngettext, pgettext

from . import lesson_file
from .carrying import fitting
from .changes import ASK, END, PINS, SCROLL, named_pins
from .clicker import Clicker
from .data.table import Table
from .data.unused import unused_columns, without_unused
from .numbers import quoted
from .own_code import blamed
from .parameters import plain
from .question import Question, read_question
from .registry import TEXT_SLIDE, Card, find
from .saved_display import check_display
from .session import Session, State
from .undo import History

LESSON = "lesson"
"""The context of the built-in lessons in a catalogue."""


def lesson_words(text: str) -> str:
    """The translation of words from a built-in lesson. Any others come back as they are."""
    return pgettext(LESSON, text)


def _lasting(display: dict[str, Any]) -> dict[str, Any]:
    """The display state that a slide keeps."""
    return {name: value for name, value in display.items() if name != SCROLL.name}


def snapshot(session: Session) -> dict[str, Any]:
    """A demo as it stands, with every parameter. Values stay as they are, and become JSON when they are written."""
    display = _lasting(session.display)
    record = {"demo": session.demo.card.id, "parameters": session.demo.values, "step": session.step_to_save()}
    if session.demo.card is TEXT_SLIDE:
        record = dict(session.demo.values)
    return record | ({"display": plain(display)} if display else {})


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


def _is_text(record: Any) -> bool:
    return isinstance(record, dict) and "demo" not in record and "text" in record


def restore(record: Any, seen: dict[Any, Any] | None = None) -> Session:
    """The demo that a slide's record describes, or a ValueError. The slides of one file share `seen`."""
    if _is_text(record):
        words = {"title": record.get("title") or "", "text": record["text"]}
        record = record | {"demo": TEXT_SLIDE.id, "parameters": words}
    if not isinstance(record, dict) or "demo" not in record:
        raise ValueError(_("it has neither a “demo” nor a “text”"))
    for key, kind, problem in (
        ("parameters", dict, _("“{key}” must be an object, not {value}")),
        ("display", dict, _("“{key}” must be an object, not {value}")),
        ("title", str, _("“{key}” must be text, not {value}")),
        ("notes", str, _("“{key}” must be text, not {value}")),
    ):
        if record.get(key) is not None and not isinstance(record[key], kind):
            raise ValueError(problem.format(key=key, value=quoted(record[key])))
    step, display = record.get("step"), record.get("display") or {}
    step = END if step == "end" else int(step) if isinstance(step, float) and step.is_integer() else step
    session = Session.open(record["demo"], None, step, saved=_cleaned_once(record, {} if seen is None else seen))
    check_display(display)
    Clicker.read(record)
    if record.get("question") is not None:
        read_question(record["question"], session.demo)
    session.display = dict(display)
    return session


@dataclass(frozen=True, eq=False)
class Slide:
    """A slide's record in the file, checked. It never changes: an edit makes a new slide with the same `key`."""

    record: Any
    card: Card | None = None
    state: State | None = None
    """What the record means. This and the card are None if it has a `problem`."""
    problem: str = ""
    key: object = field(default_factory=object)

    @classmethod
    def read(cls, record: Any, seen: dict[Any, Any] | None = None) -> Slide:
        try:
            with blamed():
                session = restore(record, seen)
        except ValueError as error:
            return cls(record, problem=str(error))
        cleaned = record if _is_text(record) else record | {"parameters": session.demo.values}
        return cls(cleaned, session.demo.card, session.state)

    @classmethod
    def of(cls, session: Session) -> Slide:
        return cls(
            {"title": session.demo.card.words.title, "notes": ""} | snapshot(session), session.demo.card, session.state
        )

    def renewed(self, card: Card | None = None) -> Slide:
        """This slide, read again. With a new version of its demo, values that this refuses are dropped."""
        record = self.record
        if card:
            record = record | {"parameters": fitting(card.load(), record["parameters"]).values}
        return replace(Slide.read(record), key=self.key)

    def showing(self, session: Session) -> Slide:
        """This slide, with its title and notes, of the demo as it stands."""
        kept = {key: value for key, value in self.record.items() if key != "display"}
        return replace(self, record=kept | snapshot(session), state=session.state)

    def annotated(self, **texts: str) -> Slide:
        """This slide with another title, notes or text. A text that is refused is a ValueError."""
        record = self.record | texts
        return replace(self, record=record, state=restore(record).state if self.is_text else self.state)

    @property
    def is_text(self) -> bool:
        return _is_text(self.record)

    @property
    def clicker(self) -> Clicker:
        return Clicker() if self.problem else Clicker.read(self.record)

    def with_clicker(self, clicker: Clicker) -> Slide:
        record = {key: value for key, value in self.record.items() if key not in ("clicker", "until")}
        settings = {"clicker": clicker.pacing.value, "until": clicker.until}
        usual = {"clicker": Clicker().pacing, "until": END}
        return replace(self, record=record | {key: value for key, value in settings.items() if value != usual[key]})

    def asking(self) -> Slide:
        """This slide with Ask on."""
        session = self.live()
        session.edit({ASK: True})
        return self.showing(session)

    def with_question(self, question: Question | None) -> Slide:
        record = {key: value for key, value in self.record.items() if key != "question"}
        return replace(self, record=record | ({"question": question.record()} if question else {}))

    @property
    def question(self) -> Question | None:
        if self.problem or self.record.get("question") is None:
            return None
        return read_question(self.record["question"], self.live().demo)

    def text(self, key: str) -> str:
        """The title, the notes or the text. A demo's title and a built-in lesson's words are translated."""
        text = self.record.get(key) if isinstance(self.record, dict) else None
        if not isinstance(text, str):
            return ""
        return self.card.title if self.card and text == self.card.words.title else lesson_words(text)

    @property
    def title(self) -> str:
        if not self.card:
            return self.text("title") or self.demo or _("Damaged slide")
        return self.text("title") or self.card.title

    @property
    def notes(self) -> str:
        return self.text("notes")

    @property
    def demo(self) -> str:
        return self.text("demo")

    def live(self) -> Session:
        """A new demo that starts as this slide. What is done to it leaves the slide alone."""
        if self.card is None or self.state is None:
            raise ValueError(self.problem)
        session = Session(self.card.load())
        session.restore(self.state)
        return session

    @property
    def has_own_table(self) -> bool:
        return self.state is not None and any(isinstance(value, Table) for value in self.state.values.values())

    def trimmed_record(self) -> Any:
        """The record without the columns that the slide does not use."""
        if not self.has_own_table:
            return self.record
        return self.record | {"parameters": without_unused(self.live()).demo.values}

    def lacks_edits_of(self, session: Session) -> bool:
        """Whether the demo holds work that this slide does not: other values, or new pins."""
        if self.state is None or self.is_text:
            return False
        new_pins = [pin for pin in named_pins(session.display) if pin not in PINS.of(self.state.display)]
        return bool(new_pins or session.differences(self.state.values))

    def looks_like(self, session: Session) -> bool:
        """Whether the demo has this slide's values, and its step and view too."""
        if self.state is None or self.lacks_edits_of(session):
            return False
        same_step = session.position == self.state.position or session.step_to_save() == self.record.get("step")
        return same_step and _lasting(session.display) == _lasting(self.state.display)


@contextmanager
def about_slide(index: int, slide: Slide) -> Iterator[None]:
    """Make a ValueError name the slide that it is about."""
    try:
        yield
    except ValueError as error:
        message = _("slide {number} {title}: {problem}")
        raise ValueError(message.format(number=index + 1, title=quoted(slide.title), problem=error)) from None


class Lesson:
    """Slides in order. Every change to them is one step of `history`."""

    def __init__(self, content: dict[str, Any] | None = None, path: Path | None = None, digest: str = "") -> None:
        """`digest` tells what the file at `path` held when this content was read from it."""
        content = content or {"slides": []}
        seen: dict[Any, Any] = {}
        self.slides = tuple(Slide.read(record, seen) for record in content["slides"])
        self.extras = {key: value for key, value in content.items() if key not in ("format", "slides")}
        self.path, self.digest = path, digest
        self.saved = self.slides
        """The slides that the file holds."""
        self.history: History[tuple[Slide, ...]] = History()

    @classmethod
    def read(cls, path: Path) -> Lesson:
        """A file with at least one good slide, or a ValueError."""
        digest = lesson_file.digest(path)  # first, so that a save in between counts as a change
        lesson = cls(lesson_file.read(path), path, digest)
        if not lesson.slides:
            raise ValueError(_("{name}: it has no slides").format(name=path.name))
        if not lesson.good_slides:
            raise ValueError(lesson.problems())
        return lesson

    @property
    def name(self) -> str:
        title = self.extras.get("title")
        return self.path.name if self.path else lesson_words(title) if isinstance(title, str) else _("Untitled lesson")

    @property
    def title(self) -> str:
        """What heads it on paper."""
        title = self.extras.get("title")
        return lesson_words(title) if isinstance(title, str) else self.path.stem if self.path else self.name

    @property
    def good_slides(self) -> list[Slide]:
        return [slide for slide in self.slides if not slide.problem]

    @property
    def unsaved(self) -> bool:
        return bool(self.slides) and self.slides != self.saved

    @property
    def changed_elsewhere(self) -> bool:
        """Whether saving would replace something other than what was last read or written here."""
        return self.path is not None and lesson_file.digest(self.path) not in ("", self.digest)

    def find(self, key: object) -> Slide | None:
        return next((slide for slide in self.slides if slide.key is key), None)

    def index(self, slide: Slide) -> int:
        """Where the slide is, or a later version of it."""
        return [one.key for one in self.slides].index(slide.key)

    def slide_like(self, session: Session) -> Slide | None:
        """The last slide that shows this demo with these values."""
        same_demo = (slide for slide in reversed(self.slides) if slide.card is session.demo.card and not slide.is_text)
        return next((slide for slide in same_demo if not session.differences(slide.record["parameters"])), None)

    def renew(self, card: Card) -> None:
        """Move the slides of a user's own demo on to a new version of it."""
        self._reread(lambda slide: slide.renewed(card) if slide.card and slide.card.id == card.id else slide)

    def retry_bad_slides(self) -> bool:
        """Whether any has become good, because the file of its demo has arrived or been mended."""
        good = len(self.good_slides)
        self._reread(lambda slide: slide.renewed() if slide.problem else slide)
        return len(self.good_slides) > good

    def _reread(self, reread: Callable[[Slide], Slide]) -> None:
        """Read slides again, in the history too. It is no change to the lesson."""
        once = cache(reread)
        self.slides, self.saved = tuple(map(once, self.slides)), tuple(map(once, self.saved))
        self.history.rewrite(lambda slides: tuple(map(once, slides)))

    def problems(self) -> str:
        """What is wrong with the first few bad slides; empty if all are good."""
        found = [
            _("slide {k} {title}: {problem}").format(k=k + 1, title=quoted(s.title), problem=s.problem)
            for k, s in enumerate(self.slides)
            if s.problem
        ]
        rest = len(found) - 3
        more = (
            ngettext("; and {count} more slide", "; and {count} more slides", rest).format(count=rest)
            if rest > 0
            else ""
        )
        return f"{self.name}: {'; '.join(found[:3])}{more}" if found else ""

    def unused_columns(self) -> list[str]:
        """The columns of users' tables that a slide holds but does not use."""
        names = (name for slide in self.slides if slide.has_own_table for name in unused_columns(slide.live()))
        return list(dict.fromkeys(names))

    def save(self, path: Path, *, keep_unused: bool = True) -> None:
        """Without `keep_unused`, the file lacks the `unused_columns`, though the slides here keep them."""
        records = [slide.record if keep_unused else slide.trimmed_record() for slide in self.slides]
        self.digest = lesson_file.write(path, records, self.extras)
        self.path, self.saved = path, self.slides

    # Changes

    def _become(self, slides: Iterable[Slide]) -> None:
        self.history.remember(self.slides)
        self.slides = tuple(slides)

    def insert(self, index: int, slide: Slide) -> None:
        if len(self.slides) >= lesson_file.MOST_SLIDES:
            raise ValueError(_("A lesson can have at most {most} slides.").format(most=lesson_file.MOST_SLIDES))
        self._become([*self.slides[:index], slide, *self.slides[index:]])

    def put(self, *versions: Slide, amend: bool = False) -> None:
        """Replace slides by new versions of them. With `amend`, that is part of the last change."""
        new = {slide.key: slide for slide in versions}
        slides = tuple(new.get(slide.key, slide) for slide in self.slides)
        if amend:
            self.slides = slides
        elif versions:
            self._become(slides)

    def move(self, index: int, to: int) -> None:
        if to != index and 0 <= to < len(self.slides):
            slides = list(self.slides)
            slides.insert(to, slides.pop(index))
            self._become(slides)

    def remove(self, index: int) -> None:
        self._become(self.slides[:index] + self.slides[index + 1 :])

    def travel(self, *, back: bool) -> None:
        """Undo the last change, or redo it."""
        self.slides = self.history.travel(self.slides, back=back)
