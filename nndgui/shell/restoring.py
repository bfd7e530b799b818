"""At the start, offering back the work of every window that died."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from nndgui.language import N_, _
from nndgui.model.recovery_file import Recovered, recover

from . import dialogs
from .dialogs import Role
from .recovery import abandoned, remove_leftovers

if TYPE_CHECKING:
    from .window import Window

QUESTION = N_("nndgui did not close properly. Restore this work?\n\n{titles}")
DAMAGED = N_("Work from before a crash cannot be restored. Its file is kept as {path}. The cause is: {cause}")
ANSWERS = {N_("Restore"): Role.AcceptRole, N_("Discard"): Role.DestructiveRole, N_("Later"): Role.RejectRole}
MOST_TITLES = 8


def offer_recovery(window: Window) -> None:
    remove_leftovers()
    for path in abandoned():
        try:
            work = recover(path)
        except ValueError as error:
            _set_aside(window, path, str(error))
            continue
        answer = dialogs.ask(window, _(QUESTION).format(titles=_titles(work)), ANSWERS)
        if answer == "Discard" or (answer == "Restore" and _restore(_window_for(work, window), work)):
            with suppress(OSError):
                path.unlink()


def _set_aside(window: Window, path: Path, cause: str) -> None:
    with suppress(OSError):
        path = path.rename(path.with_suffix(".damaged"))
    window.notice.say(_(DAMAGED).format(path=path, cause=cause))


def _titles(work: Recovered) -> str:
    titles = [work.lesson.name] if work.lesson.slides else []
    titles += [session.demo.card.title for session in work.demos]
    return "\n".join(titles if len(titles) <= MOST_TITLES else [*titles[:MOST_TITLES], "…"])


def _window_for(work: Recovered, window: Window) -> Window:
    """This window, unless the work would push aside something that it holds."""
    desk, path = window.desk, window.desk.lesson.path
    other_lesson = desk.lesson.slides and work.lesson.slides and not (path and path.resolve() == work.lesson.path)
    if desk.unsaved or desk.edited_demos() or other_lesson:
        window = type(window)(interactive=True)
        window.show()
    return window


def _restore(window: Window, work: Recovered) -> bool:
    """Show the work, and return whether the window's own recovery file now has it."""
    for session in work.demos:
        window.open_session(session)
    if work.lesson.slides:
        edited = (index for index, slide in enumerate(work.lesson.slides) if slide.key in work.drafts)
        window.documents.take(work.lesson, next(edited, 0), work.drafts)
    recovery = window.documents.recovery
    if not recovery:
        return False
    recovery.discard()
    recovery.save()
    recovery.wait()
    return recovery.path.exists()
