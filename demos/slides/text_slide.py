"""A slide of words: a title, and a point for each line of its text."""

import re
from typing import Any

from nndgui.demo import Demo, Moment, Stage, Text, _, pgettext, tint
from nndgui.model.lesson import lesson_words
from nndgui.model.notation import typed_markup, typed_points
from nndgui.picture.listing import Listing
from nndgui.picture.sketch import FONT

MOST_CHARACTERS = 3000
LARGEST, SMALLEST = 2.0, 0.4
"""Sizes of the points' type. The largest at which all fits is taken."""
TITLE_GAIN = 1.35
MARGIN_SHARE = 0.06


def _is_short(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(_("a text slide can hold {most} characters").format(most=MOST_CHARACTERS))


class TextSlide(Demo[Any]):
    title = Text("", _("title"), check=_is_short, place="none")
    text = Text("", pgettext("of a slide", "text"), check=_is_short, place="none")

    def draw(self, stage: Stage, at: Moment[Any]) -> None:
        sheet = Listing(stage, "text", "")
        size = LARGEST
        while self._write(sheet, size) > sheet.area.bottom and size > SMALLEST:
            sheet.marks.clear()
            size *= 0.9

    def _write(self, sheet: Listing, size: float) -> float:
        """Returns where the writing ends."""
        margin = MARGIN_SHARE * sheet.area.w
        left, width = sheet.area.x + margin, (sheet.area.w - 2 * margin) / sheet.scale
        em = size * FONT * sheet.scale
        top = sheet.area.y + em
        if self.title:
            title = typed_markup(lesson_words(self.title))
            how: dict[str, Any] = {"side": "below right", "gap": 0, "wrap": width}
            top = sheet.text((left, top), title, color="accent", size=TITLE_GAIN * size, bold=True, **how).bottom + em
        for point in typed_points(lesson_words(self.text)):
            if re.fullmatch(r"\$[^$]+\$", point):  # an equation on a line of its own
                middle = sheet.area.x + sheet.area.w / 2
                written = sheet.text((middle, top), point, size=size, side="below", gap=0, wrap=width, fit=width)
            else:
                bulleted = f"{tint('accent', '•')}  {point}"
                written = sheet.text((left, top), bulleted, size=size, side="below right", gap=0, wrap=width, fit=width)
            top = written.bottom + 0.75 * em
        return top
