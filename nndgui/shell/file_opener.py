"""On macOS a file that is double-clicked comes as an event to the application, and not as an argument."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent

if TYPE_CHECKING:
    from .window import Window


class _FileOpener(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        open_it = partial(self._window.documents.open, Path(event.file()))
        QTimer.singleShot(0, self, open_it)  # a question about unsaved work must not hold up the Finder
        return True


def open_files_from_finder(window: Window) -> None:
    if app := QCoreApplication.instance():
        app.installEventFilter(_FileOpener(window))
