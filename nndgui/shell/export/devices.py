"""What every export needs: a finished moment, and a file for Qt to write into."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPageSize, QPdfWriter

from nndgui.model.atomic import replacing
from nndgui.model.run import Moment
from nndgui.model.session import Session

from .pdf_text import with_true_characters
from .rendering import try_out
from .svg_text import with_real_fonts

Export = Generator[float, None, str]
"""Yields its progress from 0 to 1, and returns a remark for the user or an empty string.

Closing it early leaves any old file whole.
"""
PIXELS_PER_INCH = 96


def finish(export: Export) -> str:
    """Run an export to its end."""
    while True:
        try:
            next(export)
        except StopIteration as end:
            return end.value


def ready(session: Session, progress: float = 0.0) -> Generator[float, None, Moment[Any]]:
    """The session's moment, once the whole run and the picture's side computations are done."""
    try:
        while True:
            while session.busy:
                session.work(0.02)
                yield progress
            try_out(session)  # which asks for side computations
            if not session.busy:
                return session.moment(whole=True)
    finally:
        session.pause()


def _with_good_text(data: bytes) -> bytes:
    if data.startswith(b"%PDF"):
        return with_true_characters(data)
    return with_real_fonts(data) if data.startswith(b"<?xml") else data


@contextmanager
def device(path: Path) -> Iterator[QBuffer]:
    """Something for Qt to write into, which then replaces `path`."""
    with replacing(path) as file:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        yield buffer
        file.write(_with_good_text(bytes(buffer.data().data())))


def pdf_writer(buffer: QBuffer, title: str, size: QPageSize) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("nndgui")
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF(0, 0, 0, 0))
    return writer
