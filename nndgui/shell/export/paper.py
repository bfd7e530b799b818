"""A4 pages that are filled from the top down, with plain text, typeset lines and pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextDocument

from nndgui.kit.stage.lettering import paint_text
from nndgui.kit.typeset import font, measure
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.listing import line_mark
from nndgui.picture.marks import Text

from .devices import device, pdf_writer
from .rendering import paint

BODY, HEADING, TITLE, FOOT = 14, 17, 22, 11
"""Sizes of type, in pixels."""
LINE_SPACING = 1.15
GAP = 0.45 * BODY
"""Between typeset lines."""
GUTTER = 24
PICTURE_WIDTH = 900
"""A picture is laid out at this width, and then scaled to that of the page."""


def _document(text: str, size: int, bold: bool, width: float) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(font((size, bold, False, False)))
    document.setDocumentMargin(0)
    document.setPlainText(text)
    document.setTextWidth(width)
    return document


def _set(line: str, width: float) -> tuple[Text, float]:
    """A typeset line and its height. Mathematics that cannot wrap is made smaller."""
    mark = line_mark(line, BODY, width)
    wide, high = measure(mark.text, mark.size, mark.bold, mark.wrap)
    if wide > width:
        mark = mark._replace(size=max(int(mark.size * width / wide), 4))
        high = measure(mark.text, mark.size, mark.bold, mark.wrap)[1]
    return mark, high + GAP


def _halves(line: str) -> tuple[str, str] | None:
    """A line cut at the space outside mathematics that is nearest to its middle."""
    spaces, in_mathematics = [], False
    for place, character in enumerate(line):
        in_mathematics ^= character == "$"
        if character == " " and not in_mathematics:
            spaces.append(place)
    middle = min(spaces, key=lambda place: abs(2 * place - len(line)), default=0)
    return (line[:middle], line[middle + 1 :]) if middle else None


class Paper:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer = writer
        self._painter = painter
        self.room = QRectF(0, 0, writer.width(), writer.height()).adjusted(50, 55, -50, -60)
        self._top = self.room.top()

    @property
    def left_over(self) -> float:
        """The height that is still free on this page."""
        return self.room.bottom() - self._top

    def new_page(self) -> None:
        """Go on at the top of a page. One that is still empty will do."""
        if self._top > self.room.top():
            self._writer.newPage()
            self._top = self.room.top()

    def make_room(self, height: float) -> None:
        if height > self.left_over:
            self.new_page()

    def skip(self, height: float) -> None:
        self._top += height

    def foot(self, text: str) -> None:
        self._painter.setFont(font((FOOT, False, False, False)))
        self._painter.setPen("dimgray")
        self._painter.drawText(QPointF(self.room.left(), self.room.bottom() + 28), text)

    def text_height(self, text: str, size: int = BODY, *, bold: bool = False) -> float:
        return LINE_SPACING * _document(text, size, bold, self.room.width()).size().height() + GAP if text else 0.0

    def text(self, text: str, size: int = BODY, *, bold: bool = False) -> None:
        """A user's own words, exactly as they were typed."""
        if not text:
            return
        document = _document(text, size, bold, self.room.width())
        block = document.begin()
        while block.isValid():
            document.documentLayout().blockBoundingRect(block)  # lays the block out
            for line in map(block.layout().lineAt, range(block.layout().lineCount())):
                self.make_room(line.height())
                self._painter.setPen("black")
                line.draw(self._painter, QPointF(self.room.left(), self._top - line.y()))
                self.skip(line.height() * LINE_SPACING)
            block = block.next()
        self.skip(GAP)

    def title(self, markup: str) -> None:
        width = self.room.width()
        self._paint(Text(0, 0, markup, TITLE, "ink", True, width), measure(markup, TITLE, True, width)[1] + 2 * GAP)

    def _paint(self, mark: Text, height: float, indent: float = 0.0) -> None:
        self.make_room(height)
        paint_text(self._painter, mark._replace(x=self.room.left() + indent, y=self._top), dark=False)
        self.skip(height)

    def lines_height(self, lines: Sequence[str], width: float = 0.0) -> float:
        return sum(_set(line, width or self.room.width())[1] for line in lines)

    def lines(self, lines: Sequence[str], width: float = 0.0, indent: float = 0.0) -> None:
        """Markup, a paragraph for each line."""
        for line in lines:
            mark, height = _set(line, width or self.room.width())
            if height > self.room.height() and (halves := _halves(line)):
                self.lines(halves, width, indent)
            else:
                self._paint(mark, height, indent)

    @property
    def _column(self) -> float:
        return (self.room.width() - GUTTER) / 2

    def columns_height(self, left: Sequence[str], right: Sequence[str]) -> float:
        return max(self.lines_height(left, self._column), self.lines_height(right, self._column))

    def columns(self, left: Sequence[str], right: Sequence[str]) -> None:
        """Two lists of lines side by side, or one after the other if they do not fit this page."""
        height, top = self.columns_height(left, right), self._top
        if height > self.left_over:
            self.lines([*left, *right])
            return
        self.lines(left, self._column)
        self._top = top
        self.lines(right, self._column, indent=self._column + GUTTER)
        self._top = top + height

    def picture(self, at: Moment[Any], height: float) -> None:
        stage = Stage(measure)
        stage.on_paper = True
        scale = self.room.width() / PICTURE_WIDTH
        self.make_room(height)
        self._painter.save()
        self._painter.translate(self.room.left(), self._top)
        self._painter.scale(scale, scale)
        paint(self._painter, at, PICTURE_WIDTH, height / scale, False, True, stage)
        self._painter.restore()
        self.skip(height)


@contextmanager
def a4(path: Path, title: str) -> Iterator[Paper]:
    """A PDF file that replaces `path` once it is complete."""
    with device(path) as buffer:
        writer = pdf_writer(buffer, title, QPageSize(QPageSize.PageSizeId.A4))
        with QPainter(writer) as painter:
            yield Paper(writer, painter)
