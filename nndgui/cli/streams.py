"""Standard output and error, which on Windows may be missing, in an old code page, or closed in a way of their own."""

from __future__ import annotations

import errno
import io
import os
import sys


def prepare_streams() -> None:
    """A program without a console has no streams. A pipe or file gets UTF-8, since a code page lacks α and Chinese."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115  # it stays open to the end
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone, as `head` does."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def discard_output() -> None:
    """Python would otherwise try to write the rest as it ends, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
