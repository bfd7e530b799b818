"""Copying the picture or the state, and pasting a state."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from nndgui.language import _, sentences
from nndgui.model import lesson_file
from nndgui.model.data.unused import listed, unused_columns, without_unused
from nndgui.model.lesson import snapshot
from nndgui.model.session import Session
from nndgui.sharing import as_command, as_python, from_text

if TYPE_CHECKING:
    from .window import Window

SLIDE = "application/x-nndgui-slide"
"""Goes along with the text, so that another window also gets the zoom and the pins."""


def copy_picture(window: Window) -> None:
    if window.page:
        QGuiApplication.clipboard().setImage(window.page.view.viewport().grab().toImage())
        window.notice.say(_("Copied the picture."), good=True)


def _copy(window: Window, write: Callable[[Session], str], done: str) -> None:
    if not window.page:
        return
    unused, session = unused_columns(window.page.session), without_unused(window.page.session)
    try:
        text = write(session)
    except ValueError as error:
        window.notice.say(_("Cannot copy: {error}").format(error=error))
        return
    data = QMimeData()
    data.setText(text)
    data.setData(SLIDE, lesson_file.dump([snapshot(session)]).encode("utf-8", "backslashreplace"))
    QGuiApplication.clipboard().setMimeData(data)
    left_out = _("These unused columns are left out: {names}.").format(names=listed(unused)) if unused else ""
    window.notice.say(sentences(done, left_out), good=True)


def copy_command(window: Window) -> None:
    _copy(window, as_command, _("Copied the state as a command."))


def copy_python(window: Window) -> None:
    _copy(window, as_python, _("Copied the state as Python."))


def paste(window: Window) -> None:
    data = QGuiApplication.clipboard().mimeData()
    try:
        text = "" if not data else bytes(data.data(SLIDE).data()).decode() if data.hasFormat(SLIDE) else data.text()
        window.adopt(from_text(text))
    except ValueError as error:
        window.notice.say(_("Cannot paste: {error}").format(error=error))
