"""Writing a file so that a full disk or a kill leaves the old one whole."""

from __future__ import annotations

import os
import secrets
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nndgui.language import _

STALE_SECONDS = 3600
"""A partial file that has not grown for so long has no writer any more."""
_IN_USE = (5, 32)
"""What Windows answers when the file to replace is open: access is denied, or a sharing violation."""


def partial_prefix(target: Path) -> str:
    """How the names of a file's partial copies begin. The file's own name might make them too long."""
    return f".nndgui-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_leftovers(target: Path) -> None:
    """Remove what killed writers have left: of this file, and long ago of any other in its folder."""
    for partial in target.parent.glob(".nndgui-*.part"):
        with suppress(OSError):
            stale = time.time() - partial.stat().st_mtime > STALE_SECONDS
            if stale or partial.name.startswith(partial_prefix(target)):
                partial.unlink()


def _cause(error: OSError) -> object:
    if getattr(error, "winerror", None) in _IN_USE and error.filename2:  # it was moving a file that it could write
        return _("it is open in another program, such as Excel. Close it there, or choose another name")
    return error.strerror or error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete. A failure is a ValueError naming the cause."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f"{partial_prefix(target)}{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, _("the file is read-only"))
        _remove_leftovers(target)
        with partial.open("xb") as file:
            if target.exists():  # before anything is written, since the file may be private
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise ValueError(_("cannot write {path}: {error}").format(path=path, error=_cause(error))) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _move(file: Path, target: Path) -> None:
    try:
        shutil.move(file, target)
    except PermissionError:  # this way round, the message tells an open file from a read-only one
        with replacing(target) as copy:
            copy.write(file.read_bytes())


@contextmanager
def filling(folder: Path, *, create: bool = False) -> Iterator[Path]:
    """A temporary folder whose files move into `folder` only once all of them are complete."""
    try:
        with tempfile.TemporaryDirectory(prefix="nndgui-") as unfinished:
            yield Path(unfinished)
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            for file in sorted(Path(unfinished).iterdir()):
                _move(file, folder / file.name)
    except OSError as error:
        raise ValueError(
            _("cannot write into {folder}: {error}").format(folder=folder, error=error.strerror or error)
        ) from None
