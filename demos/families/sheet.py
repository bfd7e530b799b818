"""A calculation that is written down line by line, with the present line in large type."""

from __future__ import annotations

from collections.abc import Sequence

from nndgui.demo import Stage, _
from nndgui.picture.listing import Listing, line_mark
from nndgui.picture.marks import Rect, Rounded, Text
from nndgui.picture.sketch import FONT

SIZES = {2.1: 0.6, 1.8: 0.6, 1.5: 0.8, 1.25: 0.8, 1.0: 1.0, 0.8: 1.0}
"""The present line takes the first size that fits in this share of the sheet, so that the line before it stays."""
EARLIER_SIZE = 1.15


def draw_sheet(stage: Stage, earlier: Sequence[str], reason: str, present: str) -> None:
    """The present line in large type on a band, below as many of the `earlier` ones as fit."""
    page = Listing(stage, "sheet", _("The calculation, one line at each step"))
    gap = 10 * page.scale
    area = page.area.inset(gap, 0, gap, gap)

    def measured(text: str, size: float) -> tuple[Text, float]:
        mark = stage.fitted(line_mark(text, round(size * FONT * page.scale), area.w), area.w)
        return mark, stage.size_of(mark)[1] + gap

    sentence, sentence_height = measured(reason, 1.25)
    for size, share in SIZES.items():
        equation, height = measured(present, size)
        if sentence_height + height <= share * area.h:
            break
    band = sentence_height + height + gap
    room = area.h - band
    shown: list[tuple[Text, float]] = []
    for text in reversed(earlier):
        mark, needed = measured(text, EARLIER_SIZE)
        room -= needed
        if room < 0:
            break
        shown.insert(0, (mark, needed))
    y = area.y + gap / 2
    for mark, needed in shown:
        page.marks.append(mark._replace(x=area.x, y=y))
        y += needed
    page.marks.append(Rounded(Rect(page.area.x + 1, y, page.area.w - 2, band), gap, "accent", 0.08, "accent", 1.5))
    page.marks.append(sentence._replace(x=area.x, y=y + gap))
    page.marks.append(equation._replace(x=area.x, y=y + gap + sentence_height))
