"""The commands that change a window's lesson, and the undo that they share with the demo's edits.

A slide changes only when the teacher says so. What is on screen for it is a demo of its own, which Update stores.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from nndgui.language import _
from nndgui.model.lesson import Lesson, Slide
from nndgui.model.session import Session

if TYPE_CHECKING:
    from .window import Window


class LessonEditor:
    def __init__(self, window: Window) -> None:
        self.window, self.desk = window, window.desk

    def add(self, *, quietly: bool = False) -> None:
        """Make a new slide of the screen, and go on from that slide."""
        window, lesson = self.window, self.desk.lesson
        if not window.page:
            return
        window.page.player.pause()
        window.page.session.commit()
        try:
            slide = self.desk.add(window.page.session, window.slide)
        except ValueError as error:
            window.notice.say(str(error))
            return
        window.open_slide(slide)
        if not quietly:
            window.sidebar.show_lesson(True)
            message = _("Added as slide {number} of {total}.")
            window.notice.say(message.format(number=lesson.index(slide) + 1, total=len(lesson.slides)), good=True)

    def add_text(self) -> None:
        """Put a new text slide after the slide on screen, and start on its title."""
        window, lesson = self.window, self.desk.lesson
        slide = Slide.read({"title": "", "text": "", "notes": ""})
        try:
            lesson.insert(lesson.index(window.slide) + 1 if window.slide else len(lesson.slides), slide)
        except ValueError as error:
            window.notice.say(str(error))
            return
        window.stop_presenting()
        window.open_slide(slide)
        window.show_slides()
        window.sidebar.slides.rename()

    def update(self) -> None:
        """Store the screen in its slide."""
        page, slide = self.window.page, self.window.slide
        if page and slide:
            page.player.pause()
            page.session.commit()
            if not slide.looks_like(page.session):
                self.desk.update_from(slide, page.session)
                self.window.refresh()

    def revert(self) -> None:
        """Show the slide as it is stored."""
        page, slide = self.window.page, self.window.slide
        if page and slide and slide.state and not slide.looks_like(page.session):
            page.player.change(partial(page.session.become, slide.state))

    def remove(self, slide: Slide) -> None:
        shown, index = self.window.slide, self.desk.lesson.index(slide)
        self.desk.lesson.remove(index)
        self._show_what_is_left(shown, index)

    def _show_what_is_left(self, shown: Slide | None, index: int) -> None:
        """If the slide that was `shown` at `index` has gone, go to its neighbour, or else to its demo."""
        window, slides = self.window, self.desk.lesson.slides
        if not shown or window.slide:
            window.refresh()
        elif near := [slide for slide in (*slides[index:], *reversed(slides[:index])) if not slide.problem]:
            window.open_slide(near[0], focus=False)
        else:
            window.leave_slide(shown)

    def _next_to_travel(self, *, back: bool) -> Lesson | Slide | Session | None:
        """During a lecture, only what is on screen is undone."""
        shown = self.window.page.session if self.window.page else None
        if self.window.presenter or (shown and shown.in_gesture):
            return shown if shown and shown.history.turn(back=back) else None
        return self.desk.next_to_travel(shown, back=back)

    def can_travel(self, *, back: bool) -> bool:
        return self._next_to_travel(back=back) is not None

    def travel(self, *, back: bool) -> None:
        """Undo the latest change, or redo it, and show where that has happened."""
        window, owner = self.window, self._next_to_travel(back=back)
        if isinstance(owner, Lesson):
            self._travel_in_lesson(back=back)
            return
        if isinstance(owner, Slide):
            window.open_slide(owner)
        if owner and (page := window.page):
            page.player.change(page.session.undo if back else page.session.redo)

    def _travel_in_lesson(self, *, back: bool) -> None:
        window, shown = self.window, self.window.slide
        index = self.desk.lesson.index(shown) if shown else 0
        changed = self.desk.travel(back=back)
        if isinstance(changed, Session):
            window.open_session(changed)
        elif changed and changed is not window.slide:
            window.open_slide(changed)
        else:
            self._show_what_is_left(shown, index)
