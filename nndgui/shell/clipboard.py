"""Copying the picture or the state, and pasting a state."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from nndgui.model import lesson_file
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
        window.notice.say("Copied the picture.", good=True)


def _copy(window: Window, write: Callable[[Session], str], what: str) -> None:
    if not window.page:
        return
    try:
        text = write(window.page.session)
    except ValueError as error:
        window.notice.say(f"Cannot copy: {error}")
        return
    data = QMimeData()
    data.setText(text)
    data.setData(SLIDE, lesson_file.dump([snapshot(window.page.session)]).encode("utf-8", "backslashreplace"))
    QGuiApplication.clipboard().setMimeData(data)
    window.notice.say(f"Copied the state as {what}.", good=True)


def copy_command(window: Window) -> None:
    _copy(window, as_command, "a command")


def copy_python(window: Window) -> None:
    _copy(window, as_python, "Python")


def paste(window: Window) -> None:
    data = QGuiApplication.clipboard().mimeData()
    try:
        text = "" if not data else bytes(data.data(SLIDE).data()).decode() if data.hasFormat(SLIDE) else data.text()
        window.adopt(from_text(text))
    except ValueError as error:
        window.notice.say(f"Cannot paste: {error}")
