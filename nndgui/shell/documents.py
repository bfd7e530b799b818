"""A window's lesson as a file: opening, saving, and never losing it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nndgui.language import N_, _
from nndgui.model import lesson_file
from nndgui.model.data.unused import listed, unused_columns, without_unused
from nndgui.model.lesson import Lesson, snapshot
from nndgui.model.recovery_file import unsaved_work
from nndgui.model.session import Session

from . import dialogs
from .dialogs import Role
from .preferences import remember_file
from .recovery import Recovery

if TYPE_CHECKING:
    from .window import Window

SAVED = N_("Saved {name}.")
SAVED_AS_STORED = N_("Saved {name}. This slide is saved as it is stored, not as it is on screen.")
CHANGED_ELSEWHERE = N_("{name} has been changed elsewhere since you opened it.")
NOT_UPDATED = N_("These slides have not been updated with your edits: {numbers}.")
SAVE_CHANGES = N_("Save the changes to “{name}”?")
SAVE_WITH_EDITS = N_("These slides have not been updated with your edits: {numbers}. Update them and save “{name}”?")
SAVE_OWN_DATA = N_("“{title}” holds data of your own that has not been saved. Save it?")
NO_RECOVERY = N_("Your work would not survive a crash, so save it soon. The recovery file has failed: {cause}")
UNUSED = N_("The network does not use these columns: {names}. Whoever gets the file can read them. Save them too?")
LEAVE_OUT, KEEP = N_("Leave them out"), N_("Keep them")
UPDATE, LEAVE, WITHOUT_EDITS = N_("Update them"), N_("Leave them as they are"), N_("Save without these edits")
SAVE_OR_NOT = {N_("Save"): Role.AcceptRole, N_("Discard"): Role.DestructiveRole, N_("Cancel"): Role.RejectRole}


class Documents:
    def __init__(self, window: Window, interactive: bool) -> None:
        """A window that a script opened is not `interactive`: it never prompts, and keeps no recovery file."""
        self.window, self.interactive = window, interactive
        self.desk = window.desk
        self._keeping: dict[str, bool] = {}
        """By name, whether an unused column is saved, as the user has answered for this lesson."""
        self.recovery = Recovery(lambda: unsaved_work(self.desk), window) if interactive else None
        if self.recovery:
            self.recovery.failed.connect(self._recovery_failed)

    @property
    def lesson(self) -> Lesson:
        return self.desk.lesson

    def _recovery_failed(self, cause: str) -> None:
        self.window.notice.say(_(NO_RECOVERY).format(cause=cause))

    # Opening

    def take(self, lesson: Lesson, first: int = 0, drafts: Mapping[object, Session] | None = None) -> None:
        """Show a lesson from its first good slide on, and say which slides are bad."""
        window = self.window
        shown = window.slide
        self.desk.take(lesson, drafts or {})
        self._keeping = {}
        good = [slide for slide in lesson.slides[max(first, 0) :] + lesson.slides if not slide.problem]
        if good:
            window.open_slide(good[0])
        elif shown:
            window.leave_slide(shown)
        window.sidebar.show_lesson(len(lesson.slides) > 1 or lesson.unsaved)
        if problems := lesson.problems():
            window.notice.say(problems)
        if lesson.path and self.interactive:
            remember_file(lesson.path)
        window.refresh()

    def new(self) -> None:
        if self.may_close():
            self.take(Lesson())

    def open(self, path: Path | None = None, *, as_copy: bool = False) -> None:
        """A lesson or a table. A built-in lesson opens `as_copy`, so that saving asks for a name."""
        from nndgui.model.data.reading import holds_table

        if not (path := path or dialogs.choose_to_open(self.window)):
            return
        if holds_table(path):
            self.window.open_table(path)
            return
        try:
            lesson = Lesson.read(path)
            if not self.may_close():
                return
            if lesson.changed_elsewhere:  # the answer may have been to save to this very file
                lesson = Lesson.read(path)
        except ValueError as error:
            self.window.notice.say(str(error))
            return
        lesson.path = None if as_copy else path
        self.take(lesson)

    # Saving

    def save(self, *, ask_name: bool = False) -> bool:
        """Save the lesson. Without one, the demo on screen becomes a lesson of one slide."""
        window = self.window
        if not self.lesson.slides and not window.page:
            window.notice.say(_("There is nothing to save yet. Open a demo first."))
            return False
        return self.settle_edits() and self._settle_stray_demo() and self._write(ask_name)

    def _write(self, ask_name: bool = False) -> bool:
        window, lesson = self.window, self.lesson
        if not (path := self._destination(ask_name)):
            return False
        lone = None if lesson.slides else window.session
        if (keep := self._keeps(unused_columns(lone) if lone else lesson.unused_columns())) is None:
            return False
        if not lesson.slides:
            window.editor.add(quietly=True)
        try:
            lesson.save(path, keep_unused=keep)
        except ValueError as error:
            window.notice.say(str(error))
            return False
        if self.interactive:
            remember_file(path)
        differs = window.slide and window.session and not window.slide.looks_like(window.session)
        message = SAVED_AS_STORED if differs else SAVED
        window.notice.say(_(message).format(name=path.name), good=True)
        window.refresh()
        return True

    def _keeps(self, unused: Sequence[str]) -> bool | None:
        """Whether these unused columns are saved, which is asked once. None means that the user has cancelled."""
        answers = {self._keeping.get(name) for name in unused}
        if not self.interactive or answers in ({True}, {False}, set()):
            return False not in answers
        buttons = {LEAVE_OUT: Role.AcceptRole, KEEP: Role.NoRole, N_("Cancel"): Role.RejectRole}
        answer = dialogs.ask(self.window, _(UNUSED).format(names=listed(unused)), buttons)
        if answer not in (LEAVE_OUT, KEEP):
            return None
        self._keeping |= dict.fromkeys(unused, answer == KEEP)
        return answer == KEEP

    def _destination(self, ask_name: bool) -> Path | None:
        """Where to save. What someone else has saved in the lesson's file meanwhile is never replaced unasked."""
        window, lesson = self.window, self.lesson
        if lesson.path and lesson.slides and not ask_name:
            if not lesson.changed_elsewhere:
                return lesson.path
            if not self.interactive:
                window.notice.say(
                    _("{name} has been changed elsewhere. Choose File ▸ Save as.").format(name=lesson.name)
                )
                return None
            answers = {
                N_("Save as…"): Role.AcceptRole,
                N_("Replace"): Role.DestructiveRole,
                N_("Cancel"): Role.RejectRole,
            }
            answer = dialogs.ask(window, _(CHANGED_ELSEWHERE).format(name=lesson.name), answers)
            if answer != "Save as…":
                return lesson.path if answer == "Replace" else None
            return self._choose(lesson.path.with_stem(f"{lesson.path.stem}-2"))
        if window.session and not lesson.slides:
            return self._choose(Path(f"{window.session.demo.card.id}.nnd"))
        return self._choose(lesson.path or Path("lesson.nnd"))

    def _choose(self, suggestion: Path) -> Path | None:
        return dialogs.choose_to_save(self.window, _("Save"), suggestion, _("nndgui files"))

    def _edited_numbers(self) -> str:
        return ", ".join(str(self.lesson.index(slide) + 1) for slide in self.desk.edited_slides())

    def settle_edits(self) -> bool:
        """Before slides are written, ask about edits that they do not hold. False means that the user has cancelled."""
        edited = self.desk.edited_slides()
        if not edited or self.window.presenter:
            return True
        if self.interactive:
            answers = {UPDATE: Role.AcceptRole, LEAVE: Role.NoRole, N_("Cancel"): Role.RejectRole}
            answer = dialogs.ask(self.window, _(NOT_UPDATED).format(numbers=self._edited_numbers()), answers)
            if answer != UPDATE:
                return answer == LEAVE
        self.desk.update(edited)
        self.window.refresh()
        return True

    def _settle_stray_demo(self) -> bool:
        """Saving a lesson while an edited demo that is not in it is on screen must not seem to save that demo."""
        window, lesson = self.window, self.lesson
        if not (self.interactive and lesson.slides and window.page) or window.slide:
            return True
        if not window.page.session.differences() or lesson.slide_like(window.page.session):
            return True
        answers = {
            N_("Add it and save"): Role.AcceptRole,
            N_("Save without it"): Role.NoRole,
            N_("Cancel"): Role.RejectRole,
        }
        answer = dialogs.ask(window, _("The demo on screen is not in the lesson."), answers)
        if answer == "Add it and save":
            window.editor.add()
        return answer in ("Add it and save", "Save without it")

    def save_demo(self) -> bool:
        """Save only the demo on screen, to a file of its own."""
        window, session = self.window, self.window.session
        if not session or not (path := self._choose(Path(f"{session.demo.card.id}.nnd"))):
            return False
        if (keep := self._keeps(unused_columns(session))) is None:
            return False
        try:
            lesson_file.write(path, [snapshot(session if keep else without_unused(session))])
        except ValueError as error:
            window.notice.say(str(error))
            return False
        self.desk.mark_safe(session)
        window.notice.say(_(SAVED).format(name=path.name), good=True)
        window.refresh()
        return True

    # Closing

    def may_close(self) -> bool:
        """Whether the lesson may go: it is saved with all its edits, or the user has said so."""
        if not self.interactive or not self.desk.unsaved:
            return True
        edited, answers = self.desk.edited_slides(), dict(SAVE_OR_NOT)
        if edited and self.lesson.unsaved:
            answers[WITHOUT_EDITS] = Role.NoRole
        template = SAVE_WITH_EDITS if edited else SAVE_CHANGES
        question = _(template).format(name=self.lesson.name, numbers=self._edited_numbers())
        answer = dialogs.ask(self.window, question, answers)
        if answer == "Save":
            self.desk.update(edited)
            self.window.refresh()
        return answer == "Discard" or (answer in ("Save", WITHOUT_EDITS) and self._write())

    def may_close_window(self) -> bool:
        """Whether the lesson may go, and with it each demo that holds data of the user's own."""
        if not self.may_close():
            return False
        for session in self.desk.demos_with_own_data() if self.interactive else ():
            self.window.open_session(session)
            answer = dialogs.ask(self.window, _(SAVE_OWN_DATA).format(title=session.demo.card.title), SAVE_OR_NOT)
            if answer != "Discard" and not (answer == "Save" and self.save_demo()):
                return False
        return True
