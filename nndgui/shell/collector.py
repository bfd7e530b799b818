"""Keeps Python's full garbage collections, which take longer than a frame, out of drags and playback."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QObject, QTimer

MOST_PUT_OFF = 8
"""After so many pages without a rest, the collection is not put off any longer."""


@lru_cache(1)
def _set_aside(_modules: int) -> None:
    """After any import: what is loaded stays, and need never be looked through again."""
    gc.collect(1)
    gc.freeze()
    gc.set_threshold(2000, 10, 300)


class Pause:
    """A stretch without collections. Afterwards the collector is on or off, as it was before."""

    def __init__(self) -> None:
        self._was_on = False

    def begin(self) -> None:
        self._was_on = self._was_on or gc.isenabled()
        gc.disable()

    def end(self) -> None:
        if self._was_on:
            gc.enable()
        self._was_on = False


class Collector(QObject):
    def __init__(self, at_rest: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._at_rest, self._pages = at_rest, 0
        self._timer = QTimer(self, singleShot=True, interval=2000)
        self._timer.timeout.connect(self._collect)

    def page_changed(self) -> None:
        _set_aside(len(sys.modules))
        self._pages += 1
        if self._pages > MOST_PUT_OFF:
            self._collect()
        elif self._pages > 1:
            self._timer.start()

    def _collect(self) -> None:
        if self._at_rest():
            self._pages = 0
            gc.collect()
        else:
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
