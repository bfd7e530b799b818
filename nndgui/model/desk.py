"""All the work in one window: the lesson, the edits that its slides do not hold yet, and the demos outside it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from .carrying import carried, fitting
from .lesson import Lesson, Slide
from .own_data import holds_own_data
from .registry import Card
from .session import Session

KEYSTROKE = 2
"""A text that grows or shrinks by no more characters than this is being typed."""


class Desk:
    def __init__(self, first: Session | None = None) -> None:
        """The `first` demo comes from a command, which can be given again."""
        self.lesson = Lesson()
        self.demos: dict[str, Session] = {}
        """By id, each demo as it was left."""
        self._drafts: dict[object, Session] = {}
        """By a slide's key, the demo that is on screen for it."""
        self._origins: dict[object, Slide | None] = {}
        """By an added slide's key, the slide that it was made from."""
        self._safe: WeakKeyDictionary[Session, dict[str, Any]] = WeakKeyDictionary()
        self._typing: tuple[Slide, str, bool, int] | None = None
        if first:
            self.demos[first.demo.card.id] = first
            self.mark_safe(first)

    def take(self, lesson: Lesson, drafts: Mapping[object, Session]) -> None:
        self.lesson, self._drafts, self._origins = lesson, dict(drafts), {}

    def draft(self, slide: Slide) -> Session:
        """The slide's demo as it was left. Only `update` brings its edits into the slide."""
        if slide.key not in self._drafts:
            self._drafts[slide.key] = slide.live()
        draft = self._drafts[slide.key]
        if slide.is_text and slide.state and draft.differences(slide.state.values):  # its words are the slide's own
            draft.restore(draft.state._replace(values=slide.state.values))
        return draft

    def sessions(self) -> list[Session]:
        return [*self.demos.values(), *self._drafts.values()]

    def visited_slides(self) -> list[Slide]:
        return [slide for slide in self.lesson.slides if slide.key in self._drafts]

    def renew(self, card: Card) -> None:
        """Move all that there is of a user's own demo on to a new version of it."""
        kind = card.load()
        if card.id in self.demos:
            self.demos[card.id] = carried(self.demos[card.id], kind)
        self.lesson.renew(card)
        for key, old in self._drafts.items():
            if old.demo.card.id == card.id:
                new = self._drafts[key] = carried(old, kind)
                new.demo = fitting(kind, old.demo.values)  # a slide does not follow new defaults

    # What could be lost

    def edited_slides(self) -> list[Slide]:
        return [slide for slide in self.visited_slides() if slide.lacks_edits_of(self.draft(slide))]

    @property
    def unsaved(self) -> bool:
        return self.lesson.unsaved or bool(self.edited_slides())

    def mark_safe(self, session: Session) -> None:
        """Note that the demo's present values are kept somewhere else."""
        self._safe[session] = session.demo.values

    def edited_demos(self) -> list[Session]:
        return [session for session in self.demos.values() if session.differences(self._safe.get(session))]

    def demos_with_own_data(self) -> list[Session]:
        return [
            session
            for session in self.edited_demos()
            if holds_own_data(session, self._safe.get(session)) and not self.lesson.slide_like(session)
        ]

    # Changing the lesson

    def add(self, session: Session, origin: Slide | None) -> Slide:
        """Make a slide of the demo, after the slide `origin` that it is on screen for, or else at the end."""
        slide = Slide.of(session)
        self.lesson.insert(self.lesson.index(origin) + 1 if origin else len(self.lesson.slides), slide)
        self._origins[slide.key] = origin
        self._hand_over(session, slide)
        return slide

    def _hand_over(self, session: Session, slide: Slide) -> None:
        """The demo goes on as the new slide's, with its run and history. The slide that it came from is as stored."""
        origin, code = self._origins[slide.key], session.demo.card.id
        if origin and self._drafts.get(origin.key) is session:
            self._drafts[slide.key] = self._drafts.pop(origin.key)
        elif self.demos.get(code) is session:
            self._drafts[slide.key], self.demos[code] = session, session.copy()
            self.mark_safe(self.demos[code])

    def _hand_back(self, slide: Slide) -> Slide | None:
        """Undo `_hand_over`, and return the slide that has the demo again."""
        origin, session = self._origins[slide.key], self.draft(slide)
        if origin:
            self._drafts[origin.key] = session
            return self.lesson.find(origin.key)
        left = self.demos.get(code := session.demo.card.id)
        if left not in self.edited_demos():
            self.demos[code] = session
        return None

    def update(self, slides: Iterable[Slide]) -> None:
        """Store each slide's demo as it was left, in one change."""
        self.lesson.put(*(slide.showing(self.draft(slide)) for slide in slides))

    def update_from(self, slide: Slide, session: Session) -> None:
        """Store a demo in the slide. One that is not the slide's own, as in a lecture, replaces it if it is idle."""
        if self.draft(slide) is not session and not slide.lacks_edits_of(self.draft(slide)):
            del self._drafts[slide.key]
        self.lesson.put(slide.showing(session))

    def annotate(self, slide: Slide, name: str, text: str) -> Slide:
        """Set the title or the notes. A stretch of typing, or of deleting, is one change."""
        growth = len(text) - len(slide.text(name))
        goes_on = self._typing == (slide, name, growth >= 0, self._last_turn()) and self.lesson.unsaved
        typed = abs(growth) <= KEYSTROKE
        new = slide.annotated(**{name: text})
        self.lesson.put(new, amend=goes_on and typed)
        replaced = growth < -KEYSTROKE  # by the first letter of a new text
        self._typing = (new, name, growth >= 0 or replaced, self._last_turn())
        return new

    # Undo

    def _last_turn(self) -> int:
        edits = [session.history.turn(back=True) for session in self._drafts.values()]
        return max([self.lesson.history.turn(back=True), *edits])

    def next_to_travel(self, shown: Session | None, *, back: bool) -> Lesson | Slide | Session | None:
        """Whose turn it is to undo or redo: the lesson's, the demo's on screen, or that of another slide's demo."""
        turns: list[tuple[int, Lesson | Slide | Session]] = [(self.lesson.history.turn(back=back), self.lesson)]
        if shown:
            turns.append((shown.history.turn(back=back), shown))
        turns += [(self.draft(slide).history.turn(back=back), slide) for slide in self.visited_slides()]
        turn, owner = max(turns, key=lambda pair: pair[0])
        return owner if turn else None

    def travel(self, *, back: bool) -> Slide | Session | None:
        """Undo or redo the lesson's last change, and return what shows its effect, if anything does."""
        before = self.lesson.slides
        self.lesson.travel(back=back)
        after = self.lesson.slides
        if back and len(after) < len(before):
            (added,) = set(before) - set(after)
            return self._hand_back(added) or self.demos[added.demo]
        old = set(before)
        changed = next((slide for slide in after if slide not in old and not slide.problem), None)
        if changed and not back and len(after) > len(before):
            self._hand_over(self.draft(changed), changed)
        return changed
