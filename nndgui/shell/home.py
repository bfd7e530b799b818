"""The gallery that the application opens on: recent files, the built-in lessons, and every demo by chapter."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPalette, QPixmap, QPixmapCache
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from nndgui.folders import RESOURCES
from nndgui.kit.stage.strokes import pen
from nndgui.kit.theme import theme
from nndgui.kit.touch import ANY_DRAG_SCROLLS
from nndgui.kit.widgets.flat import ScrollBar
from nndgui.language import _, ngettext
from nndgui.model.lesson import lesson_words
from nndgui.model.notation import spoken
from nndgui.model.registry import BOOK, OWN, all_cards
from nndgui.model.search import Hit

from .preferences import recent_files

if TYPE_CHECKING:
    from .window import Window

_LAST_WORD = re.compile(r"(?<=\S)( +[^ \u4e00-\u9fff]+| *[\u4e00-\u9fff][^ \u4e00-\u9fff]*)$")
"""A Chinese character counts as a word."""
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop


class Tile(NamedTuple):
    """Without `open` it is a heading, and without `demo` it has no picture."""

    title: str
    line: str = ""
    demo: str = ""
    open: Callable[[], object] | None = None


@cache
def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def built_in_lessons() -> list[tuple[Path, Tile]]:
    found = []
    for path in sorted(RESOURCES.glob("lessons/*.nnd")):
        content = _read(path)
        count = len(content["slides"])
        about = ngettext("{count} slide. {summary}", "{count} slides. {summary}", count)
        line = about.format(count=count, summary=lesson_words(content["summary"]))
        found.append((path, Tile(lesson_words(content["title"]), line, content["cover"])))
    return found


def thumbnail(demo: str, dark: bool) -> Path:
    return RESOURCES / "thumbnails" / f"{demo}{'-dark' if dark else ''}.png"


class Tiles(QStyledItemDelegate):
    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.home = home

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        tile, px = self.home.tiles[index.row()], theme().px
        room = self.home.width() - px(24)
        if not tile.open:
            return QSize(room, px(74 if tile.line else 40))
        width = room // max(room // px(235), 1)
        return QSize(width, px(100) + round((width - px(20)) * 0.65) if tile.demo else px(62))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        tile, look, px = self.home.tiles[index.row()], theme(), theme().px
        card = option.rect.adjusted(px(12), px(5), 0, -px(5))

        def write(room: QRect, text: str, color: str, size: float, bold: bool = False) -> None:
            painter.setFont(look.font(size, bold))
            painter.setPen(look.color(color))
            metrics = painter.fontMetrics()
            lines = 1 if bold else max(room.height() // metrics.lineSpacing(), 1)
            while metrics.boundingRect(room, _WRAPPED, text).height() > (lines + 0.5) * metrics.lineSpacing() and (
                end := _LAST_WORD.search(text)
            ):
                text = text[: end.start()].rstrip(",;:.，；：。") + "…"
            painter.drawText(room, _WRAPPED, text)

        if not tile.open:
            write(card.adjusted(0, px(10), 0, 0), tile.title, "ink", 1.7 if tile.line else 1.15, True)
            write(card.adjusted(0, px(42), 0, px(4)), tile.line, "muted", 1.0)
            return
        lit = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(pen("accent" if lit else "edge", look.dark, 1.0, 2.0 if lit else 1.0))
        painter.setBrush(look.color("paper"))
        painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), px(8), px(8))
        text = card.adjusted(px(9), px(7), -px(7), -px(4))
        if tile.demo:
            place = card.adjusted(px(4), px(4), -px(4), 0)
            place.setHeight(round(place.width() * 0.65))
            painter.drawPixmap(place, self._picture(tile.demo, place.size() * self.home.devicePixelRatioF()))
            text.setTop(place.bottom() + px(7))
        write(text, tile.title, "ink", 0.98, True)
        write(text.adjusted(0, px(19), 0, 0), tile.line, "muted", 0.86)

    def _picture(self, demo: str, size: QSize) -> QPixmap:
        path, picture = str(thumbnail(demo, theme().dark)), QPixmap()
        if not QPixmapCache.find(key := f"{path} {size.width()}", picture) and picture.load(path):
            picture = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            QPixmapCache.insert(key, picture)
        return picture


def _demo_tile(window: Window, hit: Hit) -> Tile:
    card, opener = hit.card, partial(window.open_hit, hit)
    if card.source:  # it has no picture, since listing runs no code
        return Tile(card.title, card.teaches[:300] or card.source.path.name, "", opener)
    return Tile(hit.label, spoken(hit.problem.sentence) if hit.problem else card.teaches, card.id, opener)


def _all_tiles(window: Window) -> list[Tile]:
    """Each chapter's lesson stands after its demos."""
    opener = window.documents.open
    lessons = built_in_lessons()
    tiles = [Tile(_("Neural Network Design, live"), _("Choose a demo and drag things, or start from a ready lesson."))]
    if recent := recent_files():
        tiles.append(Tile(_("Recent files")))
        tiles += [Tile(file.name, file.parent.name, "", partial(opener, file)) for file in recent]
    for chapter, members in groupby(all_cards().values(), key=lambda card: card.chapter):
        alone = chapter.part in (BOOK, OWN.part)
        tiles.append(Tile(chapter.heading if alone else f"{_(chapter.part)}: {chapter.heading}"))
        found = list(members)
        tiles += [_demo_tile(window, Hit(card)) for card in found]
        for path, tile in lessons:
            if any(card.id == tile.demo for card in found):
                title = _("Lesson: {title}").format(title=tile.title)
                tiles.append(tile._replace(title=title, open=partial(opener, path, as_copy=True)))
    return tiles


class Home(QListWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self.tiles: list[Tile] = []
        self.setAccessibleName(_("Gallery"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(Tiles(self))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setProperty(ANY_DRAG_SCROLLS, True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollBar(ScrollBar())
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(theme().px(30))
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.itemClicked.connect(self._open)
        window.sidebar.contents.searched.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        """Everything, or what the search has found."""
        hits = self.main.sidebar.contents.hits
        self.clear()
        if hits is None:
            self.tiles = _all_tiles(self.main)
        else:
            heading = _("Found by the search") if hits else _("Nothing matches.")
            self.tiles = [Tile(heading), *(_demo_tile(self.main, hit) for hit in hits)]
        for tile in self.tiles:
            item = QListWidgetItem(tile.title, self)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tile.line)
            if not tile.open:
                item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _open(self, item: QListWidgetItem) -> None:
        if open_it := self.tiles[self.row(item)].open:
            open_it()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self._open(self.currentItem())
        else:
            super().keyPressEvent(event)
