"""The pictures of a web page: figures and typeset lines, each kept once."""

from __future__ import annotations

import html
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from math import ceil
from typing import Any

from PIL import Image
from PySide6.QtGui import QImage, QPainter

from nndgui.kit.stage.lettering import paint_text
from nndgui.kit.stage.painting import Painting
from nndgui.kit.theme import qcolor
from nndgui.kit.typeset import measure
from nndgui.model.changes import ENLARGED
from nndgui.model.markup.parser import SPECIAL
from nndgui.model.notation import spoken
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.listing import line_mark
from nndgui.picture.marks import Rect

DENSITY = 2
"""Pixels of a picture for each pixel of the page."""
MAIN_SIZE, HELPER_SIZE = (430, 480), (430, 340)
"""Of the stage on which a figure stands alone, under the headline. It is about as wide as a phone."""
USUAL_SIZE = 900, 620
LINE_SIZE, LINE_WIDTH = 16, 350
LINE_MARGIN = 2
QUALITY = 72


class Album:
    def __init__(self, dark: bool) -> None:
        self.dark = dark
        self.addresses: dict[str, int] = {}
        """The number of each picture, by its data URL."""
        self.size = 0
        self._lines: dict[str, str] = {}
        self._stages: dict[tuple[str, str], Stage] = {}
        self._latest: dict[str, tuple[object, str]] = {}
        """By figure, the marks that it was last drawn with, and the element that shows them."""

    def line(self, markup: str) -> str:
        """A paragraph of HTML. Only one with mathematics needs a picture."""
        if markup not in self._lines:
            words = html.escape(spoken(markup))
            content = self._typeset(markup) if SPECIAL.search(markup) else words
            self._lines[markup] = f"<h3>{content}</h3>" if markup.startswith("# ") else f"<p>{content}</p>"
        return self._lines[markup]

    def _typeset(self, markup: str) -> str:
        mark = line_mark(markup, LINE_SIZE, LINE_WIDTH)
        room = Rect(0, 0, *measure(mark.text, mark.size, mark.bold, mark.wrap)).grown(LINE_MARGIN)
        return self._picture(room, lambda painter: paint_text(painter, mark, self.dark), spoken(markup), is_text=True)

    def figures(self, at: Moment[Any]) -> str:
        """An element for each figure on show, so that a phone can stack what a laptop sets side by side."""
        whole = self._stage(at, "")
        whole.compose(at, *USUAL_SIZE)
        names = [ENLARGED.of(at.display)] if ENLARGED.of(at.display) else whole.shown_figures or [""]
        return "".join(self._figure(at, name, HELPER_SIZE if k else MAIN_SIZE) for k, name in enumerate(names))

    def _stage(self, at: Moment[Any], figure: str) -> Stage:
        stage = self._stages.setdefault((at.demo.card.id, figure), Stage(measure))
        stage.on_paper = True
        return stage

    def _figure(self, at: Moment[Any], name: str, size: tuple[int, int]) -> str:
        alone = at.at(at.k)
        alone.display = {**at.display, ENLARGED.name: name}
        stage = self._stage(at, name)
        drawn = stage.compose(alone, *size)
        panels = [drawn[panel.name] for panel in stage.shown]
        if name in self._latest and self._latest[name][0] == panels:
            return self._latest[name][1]
        cells = [panel.cell for panel in panels]
        left, top = min(cell.x for cell in cells), min(cell.y for cell in cells)
        room = Rect(left, top, max(cell.right for cell in cells) - left, max(cell.bottom for cell in cells) - top)

        def paint(painter: QPainter) -> None:
            for panel in panels:
                Painting(painter, self.dark).paint(*panel)

        titles = [spoken(panel.title) for panel in stage.shown if panel.title]
        element = self._picture(room, paint, "; ".join(titles) or stage.figures.get(name, ""), is_text=False)
        self._latest[name] = panels, element
        return element

    def _picture(self, room: Rect, paint: Callable[[QPainter], None], description: str, *, is_text: bool) -> str:
        width, height = ceil(room.w), ceil(room.h)
        image = QImage(DENSITY * width, DENSITY * height, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(DENSITY)
        image.fill(qcolor("paper", self.dark))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-room.x, -room.y)
            paint(painter)
        number = self._keep(image)
        size = f'width="{width}" height="{height}"'
        if is_text:  # it grows with the words around it
            size += f' style="width:{width / LINE_SIZE:.2f}em"'
        return f'<img data-picture="{number}" {size} alt="{html.escape(description)}">'

    def _keep(self, image: QImage) -> int:
        pixels = Image.frombytes("RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "BGRX")
        data = BytesIO()
        pixels.save(data, "WEBP", quality=QUALITY, method=2)
        address = "data:image/webp;base64," + b64encode(data.getvalue()).decode()
        if address not in self.addresses:
            self.addresses[address] = len(self.addresses)
            self.size += len(address)
        return self.addresses[address]
