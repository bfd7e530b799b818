"""Unsaved work, copied to a recovery file every few seconds and offered back after a crash."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer

from nndgui.model import lesson_file

from .preferences import home

DELAY_MS = 1500
Work = tuple[list[Any], dict[str, Any]]
"""Slides' records, and the file's other entries."""


def _lock(path: Path) -> QLockFile:
    """Held while the window that owns the file lives. Qt sees that a lock is stale when its process is gone."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock


def abandoned() -> Iterator[Path]:
    """Recovery files whose application has died, the newest first."""
    for path in sorted(home().glob("recovery/*.nnd"), key=lambda path: path.name, reverse=True):
        if (lock := _lock(path)).tryLock(0):
            yield path
            lock.unlock()


class Recovery(QObject):
    def __init__(self, work: Callable[[], Work | None], parent: QObject) -> None:
        """`work` gives what is unsaved now, or None."""
        super().__init__(parent)
        self._work = work
        self.path = home() / "recovery" / f"{int(time.time())}-{secrets.token_hex(4)}.nnd"
        self._lock = _lock(self.path)
        self._writer: threading.Thread | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.save)

    def soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def save(self) -> None:
        if self._writer and self._writer.is_alive():
            self.soon()
        elif work := self._work():
            with suppress(OSError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                self._writer = threading.Thread(target=self._write, args=work, name="nndgui recovery")
                self._writer.start()
        else:
            self.discard()

    def _write(self, slides: list[Any], extras: dict[str, Any]) -> None:
        with suppress(ValueError):  # on a full disk the last copy stays, and a real save will name the cause
            lesson_file.write(self.path, slides, extras)

    def wait(self) -> None:
        if self._writer:
            self._writer.join()

    def discard(self) -> None:
        self._timer.stop()
        self.wait()
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()
