"""Regenerate the gallery's thumbnails, the demo index in the docs, and the README's film.

python scripts/thumbnails.py [ID…]
"""

from __future__ import annotations

import sys
from itertools import groupby
from pathlib import Path

from PIL import Image

from nndgui.model.demo import END
from nndgui.model.registry import Card, cards
from nndgui.model.session import Session
from nndgui.startup import application

application(display=False)

from nndgui.shell.export import export_demo, finish  # noqa: E402
from nndgui.shell.rendering import picture  # noqa: E402

ROOT = Path(__file__).resolve().parents[1]
SIZE = (440, 286)


def photograph(card: Card) -> None:
    at = Session.open(card.id, steps=END).moment(whole=True)
    for dark, suffix in ((False, ""), (True, "-dark")):
        image = picture(at, 860, 559, dark)
        pixels = Image.frombytes("RGB", (860, 559), bytes(image.constBits()), "raw", "BGRX")
        small = pixels.resize(SIZE, Image.Resampling.LANCZOS).quantize(96, Image.Quantize.FASTOCTREE)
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
