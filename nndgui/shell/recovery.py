"""Unsaved work, copied to a recovery file every few seconds and offered back after a crash."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from nndgui.folders import home
from nndgui.language import _
from nndgui.model import lesson_file
from nndgui.model.atomic import partial_prefix
from nndgui.model.recovery_file import Work

DELAY_MS = 1500
RETRY_MS = 10_000


def folder() -> Path:
    return home() / "recovery"


def _lock(path: Path) -> QLockFile:
    """Held while the window that owns the file lives. Qt sees that a lock is stale when its process is gone."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock


def abandoned() -> Iterator[Path]:
    """Recovery files whose window has died, the newest first. Each is locked for as long as the caller has it."""
    for path in sorted(folder().glob("*.nnd"), reverse=True):
        if (lock := _lock(path)).tryLock(0):
            if path.exists():  # another start may have taken it meanwhile
                yield path
            lock.unlock()


def remove_leftovers() -> None:
    """Remove the locks and the half-written files of windows that have died."""
    partials, in_use = list(folder().glob(".*.part")), []
    for path in [name.with_suffix("") for name in folder().glob("*.nnd.lock")]:
        if (lock := _lock(path)).tryLock(0):
            lock.unlock()
        else:
            in_use.append(partial_prefix(path))
    for partial in partials:
        if not partial.name.startswith(tuple(in_use)):
            with suppress(OSError):
                partial.unlink()


class Recovery(QObject):
    failed = Signal(str)
    """Says why the file cannot be written."""
    _written = Signal(str)

    def __init__(self, work: Callable[[], Work | None], parent: QObject) -> None:
        """`work` gives what is unsaved now, or None."""
        super().__init__(parent)
        self._work = work
        self.path = folder() / f"{int(time.time())}-{secrets.token_hex(4)}.nnd"
        self._lock = _lock(self.path)
        self._writer: threading.Thread | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save)
        self._cause, self._discarded = "", False
        self._written.connect(self._report)

    def soon(self) -> None:
        self._discarded = False
        if not 0 <= self._timer.remainingTime() <= DELAY_MS * 1.1:
            self._timer.start(DELAY_MS)

    def save(self) -> None:
        if self._writer and self._writer.is_alive():
            self.soon()
        elif not (work := self._work()):
            self.discard()
        elif cause := self._claim():
            self._report(cause)
        else:
            self._writer = threading.Thread(target=self._write, args=work, name="nndgui recovery")
            self._writer.start()

    def _claim(self) -> str:
        """Make the folder and take the lock, or return why that cannot be done."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            return _("cannot write {path}: {error}").format(path=self.path.parent, error=error.strerror)
        return (
            ""
            if self._lock.isLocked() or self._lock.tryLock(0)
            else _("cannot write in {folder}").format(folder=self.path.parent)
        )

    def _write(self, slides: list[Any], extras: dict[str, Any]) -> None:
        try:
            lesson_file.write(self.path, slides, extras)
        except ValueError as error:
            self._written.emit(str(error))
        else:
            self._written.emit("")

    def _report(self, cause: str) -> None:
        """A failure is told once, and the write is tried again until it works."""
        if cause and cause != self._cause:
            self.failed.emit(cause)
        if cause and not self._timer.isActive() and not self._discarded:
            self._timer.start(RETRY_MS)
        self._cause = cause

    def wait(self) -> None:
        if self._writer:
            self._writer.join()

    def discard(self) -> None:
        self._discarded = True
        self._timer.stop()
        self.wait()
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()
