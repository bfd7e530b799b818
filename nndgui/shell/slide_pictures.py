"""Small pictures of a lesson's slides, drawn one at a time while the window has nothing else to do."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from nndgui.kit.theme import theme
from nndgui.model.lesson import Slide

from .export.devices import ready
from .export.rendering import picture

SIZE = QSize(148, 92)
PAUSE_MS = 30
"""Between two slices of work, for the window's own events."""


class PictureAbove(QStyledItemDelegate):
    """Shows a list's items as a picture with its caption below."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        option.decorationPosition = QStyleOptionViewItem.Position.Top
        option.displayAlignment = Qt.AlignmentFlag.AlignHCenter


class Drawn(NamedTuple):
    state: object
    pixmap: QPixmap


class SlidePictures(QObject):
    drawn = Signal()

    def __init__(self, wanted: Callable[[], Iterable[Slide]], at_rest: Callable[[], bool], parent: QObject) -> None:
        """`wanted` gives the slides that are in view."""
        super().__init__(parent)
        self._wanted = wanted
        self._at_rest = at_rest
        self._pictures: dict[object, Drawn] = {}
        self._drawing: Generator[float, None, None] | None = None
        self._timer = QTimer(self, interval=PAUSE_MS)
        self._timer.timeout.connect(self._work)
        self.size = SIZE * theme().zoom
        self._blank = QPixmap(self.size)
        self._blank.fill(theme().color("grid"))

    def of(self, slide: Slide) -> QPixmap:
        """The latest picture of a slide, which may be out of date or blank."""
        return self._pictures[slide.key].pixmap if slide.key in self._pictures else self._blank

    def wake(self) -> None:
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        if self._drawing:
            self._drawing.close()
        self._drawing = None

    def _is_stale(self, slide: Slide) -> bool:
        drawn = self._pictures.get(slide.key)
        return not slide.problem and (drawn is None or drawn.state is not slide.state)

    def _work(self) -> None:
        if not self._at_rest():
            return
        if not self._drawing and (slide := next(filter(self._is_stale, self._wanted()), None)):
            self._drawing = self._draw(slide)
        if not self._drawing:
            self._timer.stop()
        elif next(self._drawing, None) is None:
            self._drawing = None
            self.drawn.emit()

    def _draw(self, slide: Slide) -> Generator[float, None, None]:
        pixmap = self._blank
        with suppress(Exception):  # the slide's own page says what is wrong
            at = yield from ready(slide.live())
            yield 1.0
            fine = self.size * 2  # for a screen with small pixels
            pixmap = QPixmap.fromImage(picture(at, fine.width(), fine.height(), theme().dark))
            pixmap.setDevicePixelRatio(2)
        self._pictures[slide.key] = Drawn(slide.state, pixmap)
