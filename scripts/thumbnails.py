"""Regenerate the gallery's thumbnails, the demo index in the docs, and the README's film.

python scripts/thumbnails.py [ID…]
"""

from __future__ import annotations

import re
import sys
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtGui import QImage, QPainter

from nndgui.api import open_session
from nndgui.model.changes import END, ENLARGED
from nndgui.model.registry import Card, cards
from nndgui.model.session import Session
from nndgui.picture.marks import Rect, Text
from nndgui.picture.stage import PanelMarks, Stage
from nndgui.startup import application

application(display=False)

from nndgui.kit.stage.painting import Painting  # noqa: E402
from nndgui.kit.theme import qcolor  # noqa: E402
from nndgui.kit.typeset import measure  # noqa: E402
from nndgui.shell.export.devices import finish  # noqa: E402
from nndgui.shell.export.files import export_demo  # noqa: E402

ROOT = Path(__file__).resolve().parents[1]
SIZE = (440, 286)
STAGE = (700, 540)
WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z][a-z]{2}")


def main_figure(card: Card) -> tuple[list[PanelMarks], Rect]:
    """The marks of the figure that a demo opens with, and the part that they fill below the titles."""
    session, stage = open_session(card.id, None, None, {}, in_window=True), Stage(measure)
    stage.on_paper = True
    session.work()
    stage.compose(session.moment(), *STAGE)
    session.edit({ENLARGED: stage.shown_figures[0]})
    layers = stage.compose(session.moment(), *STAGE)
    areas = [panel.area for panel in stage.shown]
    left, top = min(area.x for area in areas), min(area.y for area in areas)
    right, bottom = max(area.right for area in areas), max(area.bottom for area in areas)
    return [layers[panel.name] for panel in stage.shown], Rect(left, top, right - left, bottom - top)


def photograph(card: Card) -> None:
    """One picture serves every language, so it has no words."""
    layers, filled = main_figure(card)
    for dark, suffix in ((False, ""), (True, "-dark")):
        image = QImage(*STAGE, QImage.Format.Format_RGB32)
        image.fill(paper := qcolor("paper", dark))
        with QPainter(image) as painter:
            for cell, marks in layers:
                wordless = [mark for mark in marks if not (isinstance(mark, Text) and WORD.search(mark.text))]
                Painting(painter, dark, False).paint(cell, wordless)
        pixels = Image.frombytes("RGB", STAGE, bytes(image.constBits()), "raw", "BGRX")
        figure = pixels.crop((filled.x, filled.y, filled.right, filled.bottom))
        small = ImageOps.pad(figure, SIZE, Image.Resampling.LANCZOS, paper.name())
        small = small.quantize(96, Image.Quantize.FASTOCTREE)
        small.save(ROOT / "resources" / "thumbnails" / f"{card.id}{suffix}.png", optimize=True)


def index() -> str:
    lines = ["# The demos", "", "Open one with `nndgui ID`. `scripts/thumbnails.py` writes this page."]
    for part, in_part in groupby(cards().values(), lambda card: card.chapter.part):
        lines += ["", f"## {part}"]
        for chapter, in_chapter in groupby(in_part, lambda card: card.chapter):
            lines += ["", f"### {chapter.heading}", "", "| | demo | teaches |", "|---|---|---|"]
            for card in in_chapter:
                image = f'<img src="../resources/thumbnails/{card.id}.png" width="220" alt="">'
                codes = ", ".join(f"`{code}`" for code in (card.id, *card.also))
                about = "<br>".join(filter(None, (f"**{card.title}**", codes, card.book)))
                lines.append(f"| {image} | {about} | {card.teaches.replace('|', '&#124;')} |")
    return "\n".join(lines) + "\n"


def main() -> None:
    (ROOT / "resources" / "thumbnails").mkdir(exist_ok=True)
    for demo in sys.argv[1:] or cards():
        photograph(cards()[demo])
    (ROOT / "docs" / "demos.md").write_text(index(), encoding="utf-8")
    if not sys.argv[1:]:
        finish(export_demo(Session.open("nnd11fa", steps=END), ROOT / "docs" / "learning.gif", 900, 540))


if __name__ == "__main__":
    main()
