"""Exports. Each is a generator that yields its progress from 0 to 1; closing it early leaves any old file whole."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextDocument
from PySide6.QtSvg import QSvgGenerator

from nndgui.kit.typeset import font
from nndgui.model.atomic import replacing
from nndgui.model.csv_out import write_csv
from nndgui.model.lesson import Lesson, restore
from nndgui.model.numbers import quoted
from nndgui.model.run import Moment
from nndgui.model.session import Session
from nndgui.model.step_table import step_table

from .rendering import magnification, paint, picture, try_out

Export = Generator[float, None, str]
"""Returns a remark for the user, or an empty string."""
FORMATS = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF page",
    ".gif": "GIF of the run",
    ".csv": "CSV of the steps",
}
LONGEST_SIDE, MOST_PIXELS, MOST_GIF_PIXELS = 20_000, 200_000_000, 3840 * 2160


@contextmanager
def _device(path: Path) -> Iterator[QBuffer]:
    """Something for Qt to write into, which then replaces `path`."""
    with replacing(path) as file:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        yield buffer
        file.write(buffer.data().data())


def _pdf(device: QBuffer, title: str, size: QPageSize) -> QPdfWriter:
    writer = QPdfWriter(device)
    writer.setTitle(title)
    writer.setCreator("nndgui")
    writer.setResolution(96)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF(0, 0, 0, 0))
    return writer


def _ready(session: Session, progress: float = 0.0) -> Generator[float, None, Moment[Any]]:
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


def export_demo(session: Session, path: Path, width: int = 1280, height: int = 800, dark: bool = False) -> Export:
    """The picture at the session's step, or the run up to that step, in the format that the file's ending names."""
    kind = path.suffix.lower()
    if kind not in FORMATS:
        raise ValueError(f"cannot export {quoted(path.name)}: the name must end in {', '.join(FORMATS)}")
    most = MOST_GIF_PIXELS if kind == ".gif" else MOST_PIXELS
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE and width * height <= most):
        raise ValueError(f"the size must be 1 to {LONGEST_SIDE} pixels a side and at most {most:,} in all")
    at = yield from _ready(session)
    if kind == ".csv":
        rows, left_out = yield from step_table(at)
        write_csv(path, rows)
        return f"too large for a row per step, and left out: {', '.join(left_out)}" if left_out else ""
    if kind == ".gif":
        from .gif import write_gif

        with replacing(path) as file:
            yield from write_gif(file, at, width, height, dark)
        return ""
    with _device(path) as device:
        if kind == ".png":
            picture(at, width, height, dark).save(device, "PNG", 70)  # type: ignore[call-overload]
        else:
            title, factor = at.demo.card.title, magnification(width, height)
            target = (_svg if kind == ".svg" else _page)(device, title, width, height)
            with QPainter(target) as painter:
                painter.scale(factor, factor)
                paint(painter, at, width / factor, height / factor, dark, True)
    return ""


def _svg(device: QBuffer, title: str, width: int, height: int) -> QSvgGenerator:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    svg.setOutputDevice(device)
    svg.setTitle(title)
    svg.setDescription("")
    svg.setResolution(96)
    svg.setSize(QSize(width, height))
    svg.setViewBox(QRect(0, 0, width, height))
    return svg


def _page(device: QBuffer, title: str, width: int, height: int) -> QPdfWriter:
    size = QPageSize(QSizeF(width, height) * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    return _pdf(device, title, size)


def _text(text: str, size: int, bold: bool, width: float) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(font((size, bold, False, False)))
    document.setDocumentMargin(0)
    document.setPlainText(text)
    document.setTextWidth(width)
    return document


def _flow(painter: QPainter, writer: QPdfWriter, document: QTextDocument, room: QRectF, top: float) -> float:
    """Paint text from `top` down, on further pages if it must. Returns where it ends."""
    block = document.begin()
    painter.setPen("black")
    while block.isValid():
        document.documentLayout().blockBoundingRect(block)  # lays the block out
        for line in map(block.layout().lineAt, range(block.layout().lineCount())):
            if top + line.height() > room.bottom():
                writer.newPage()
                top = room.top()
            line.draw(painter, QPointF(room.left(), top - line.y()))
            top += line.height() * 1.15
        block = block.next()
    return top


def export_handout(lesson: Lesson, path: Path) -> Export:
    """An A4 page per slide, with its title, picture and notes."""
    if problems := lesson.problems():
        raise ValueError(problems)
    records = [(slide.title, slide.notes, slide.record()) for slide in lesson.slides]
    with _device(path) as device:
        writer = _pdf(device, lesson.name, QPageSize(QPageSize.PageSizeId.A4))
        room = QRectF(0, 0, writer.width(), writer.height()).adjusted(50, 55, -50, -60)
        with QPainter(writer) as painter:
            for number, (title, notes, record) in enumerate(records):
                try:
                    at = yield from _ready(restore(record), number / len(records))
                except ValueError as error:
                    raise ValueError(f"slide {number + 1} {quoted(title)}: {error}") from None
                if number:
                    writer.newPage()
                card = at.demo.card
                painter.setFont(font((11, False, False, False)))
                painter.setPen("dimgray")
                source = " · ".join(filter(None, (f"{number + 1} of {len(records)}", card.title, card.id, card.book)))
                painter.drawText(round(room.left()), round(room.bottom()) + 28, source)
                top = _flow(painter, writer, _text(title, 22, True, room.width()), room, room.top()) + 8
                painter.save()
                painter.translate(room.left(), top)
                painter.scale(room.width() / 900, room.width() / 900)
                paint(painter, at, 900, 660, False, True)
                painter.restore()
                top += 660 * room.width() / 900 + 20
                sizes = (_text(notes, size, False, room.width()) for size in (14, 12, 10))
                fitting = (text for text in sizes if 1.15 * text.size().height() <= room.bottom() - top)
                _flow(painter, writer, next(fitting, None) or _text(notes, 10, False, room.width()), room, top)
                yield (number + 1) / len(records)
    return ""


def finish(export: Export) -> str:
    """Run an export to its end."""
    while True:
        try:
            next(export)
        except StopIteration as end:
            return end.value
