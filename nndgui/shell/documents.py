"""A window's lesson as a file: opening, saving, and never losing it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from nndgui.model import lesson_file
from nndgui.model.lesson import Lesson, Slide, snapshot
from nndgui.model.numbers import count
from nndgui.model.table import SUFFIXES

from . import dialogs
from .dialogs import Role
from .preferences import remember_file
from .recovery import Recovery, Work, abandoned

if TYPE_CHECKING:
    from .window import Window


class Documents:
    def __init__(self, window: Window, interactive: bool) -> None:
        """A window that a script opened is not `interactive`: it never prompts, and keeps no recovery file."""
        self.window, self.interactive = window, interactive
        self.lesson = Lesson()
        self.recovery = Recovery(self._unsaved_work, window) if interactive else None

    def changed(self) -> None:
        if self.recovery:
            self.recovery.soon()
        self.window.show_title()

    # Opening

    def take(self, lesson: Lesson, first: int = 0) -> None:
        """Show a lesson from its first good slide on, and say which slides are bad."""
        self.lesson, window = lesson, self.window
        good = [slide for slide in lesson.slides[max(first, 0) :] + lesson.slides if not slide.problem]
        window.sidebar.show_lesson(len(lesson.slides) > 1 or lesson.unsaved)
        window.open_slide(good[0]) if good else window.leave_slide()
        if problems := lesson.problems():
            window.notice.say(problems)
        if lesson.path and self.interactive:
            remember_file(lesson.path)
        self.changed()

    def new(self) -> None:
        if self.may_close():
            self.take(Lesson())

    def open(self, path: Path | None = None, *, as_copy: bool = False) -> None:
        """A lesson or a table. A built-in lesson opens `as_copy`, so that saving asks for a name."""
        if not (path := path or dialogs.choose_to_open(self.window)):
            return
        if path.suffix.lower() in SUFFIXES:
            self.window.open_table(path)
            return
        try:
            lesson = Lesson.read(path)
            old = self.lesson
            saving = old.unsaved
            if not self.may_close():
                return
            if saving and old.path and old.path.resolve() == path.resolve():  # it may just have been saved
                lesson = Lesson.read(path)
        except ValueError as error:
            self.window.notice.say(str(error))
            return
        lesson.path = None if as_copy else path
        self.take(lesson)

    # Saving

    def save(self, *, ask_name: bool = False) -> bool:
        """Save the lesson. Without one, the demo on screen becomes a lesson of one slide."""
        window, lesson = self.window, self.lesson
        session = window.session if window.page else None
        if lesson.slides and session and not window.slide and not self._settle_stray_demo():
            return False
        if not lesson.slides and not session:
            window.notice.say("There is nothing to save yet. Open a demo first.")
            return False
        stem = session.demo.card.id if session and not lesson.slides else "lesson"
        path = lesson.path
        if ask_name or not path or not lesson.slides:
            path = dialogs.choose_to_save(window, "Save", path or Path(f"{stem}.nnd"), "nndgui files")
        if not path:
            return False
        if path == lesson.path and not ask_name and not self._may_replace():
            return False
        if not lesson.slides:
            window.add_slide(stay=True)
        try:
            lesson.save(path)
        except ValueError as error:
            window.notice.say(str(error))
            return False
        if self.interactive:
            remember_file(path)
        as_prepared = ", as prepared before presenting" if window.presenter and window.slide else ""
        window.notice.say(f"Saved {path.name}: {count(len(lesson.slides), 'slide')}{as_prepared}.", good=True)
        self.changed()
        return True

    def _may_replace(self) -> bool:
        if not self.interactive or not self.lesson.changed_elsewhere:
            return True
        question = f"{self.lesson.name} has been changed elsewhere since you opened it. Replace it?"
        return (
            dialogs.ask(self.window, question, {"Cancel": Role.RejectRole, "Replace": Role.DestructiveRole})
            == "Replace"
        )

    def _settle_stray_demo(self) -> bool:
        """Saving a lesson while an edited demo that is not in it is on screen must not seem to save that demo."""
        session = self.window.session
        if not self.interactive or not session or not session.differences() or self.lesson.slide_like(session):
            return True
        answers = {"Add it and save": Role.AcceptRole, "Save without it": Role.NoRole, "Cancel": Role.RejectRole}
        answer = dialogs.ask(self.window, "The demo on screen is not in the lesson.", answers)
        if answer == "Add it and save":
            self.window.add_slide()
        return answer in ("Add it and save", "Save without it")

    def save_demo(self) -> None:
        """Save only the demo on screen, to a file of its own."""
        window, session = self.window, self.window.session
        path = session and dialogs.choose_to_save(
            window, "Save this demo", Path(f"{session.demo.card.id}.nnd"), "nndgui files"
        )
        if session and path:
            try:
                lesson_file.write(path, [snapshot(session)])
            except ValueError as error:
                window.notice.say(str(error))
            else:
                window.notice.say(f"Saved {path.name}.", good=True)

    def may_close(self) -> bool:
        """Whether the lesson may go: it is saved, or the user has said so."""
        if not self.interactive or not self.lesson.unsaved:
            return True
        answers = {"Save": Role.AcceptRole, "Discard": Role.DestructiveRole, "Cancel": Role.RejectRole}
        answer = dialogs.ask(self.window, f"Save the changes to “{self.lesson.name}”?", answers)
        return answer == "Discard" or (answer == "Save" and self.save())

    # Recovery

    def _unsaved_work(self) -> Work | None:
        lesson = self.lesson
        demos = [snapshot(session) for session in self.window.sessions.values() if session.differences()]
        if not lesson.unsaved and not demos:
            return None
        # The edited demos follow the lesson's slides.
        slides = [slide.record() for slide in lesson.slides] if lesson.unsaved else []
        about = {"path": str(lesson.path.resolve()) if slides and lesson.path else "", "slides": len(slides)}
        return (slides + demos)[: lesson_file.MOST_SLIDES], lesson.extras | {"recovery": about}

    def offer_recovery(self) -> None:
        for path in abandoned():
            try:
                content = lesson_file.read(path)
                about = content.pop("recovery")
                demos = [s.live() for s in map(Slide, content["slides"][about["slides"] :]) if not s.problem]
                lesson = Lesson(
                    content | {"slides": content["slides"][: about["slides"]]},
                    Path(about["path"]) if about["path"] else None,
                )
            except (ValueError, LookupError, TypeError):
                continue
            parts = [f"“{lesson.name}” with {count(len(lesson.slides), 'slide')}"] * bool(lesson.slides)
            parts += [count(len(demos), "edited demo")] * bool(demos)
            answers = {"Restore": Role.AcceptRole, "Discard": Role.DestructiveRole, "Later": Role.RejectRole}
            answer = dialogs.ask(self.window, f"nndgui did not close properly. Restore {' and '.join(parts)}?", answers)
            if answer == "Restore" and self.recovery:
                for session in demos:
                    self.window.open_session(session)
                if lesson.slides:
                    lesson.rearranged = True
                    self.take(lesson)
                self.recovery.save()
                self.recovery.wait()
            if answer == "Discard" or (answer == "Restore" and self.recovery and self.recovery.path.exists()):
                path.unlink()
            if answer != "Discard":
                return
