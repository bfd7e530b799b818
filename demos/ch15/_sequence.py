"""A sequence of fruit: how it is read and edited, and its row of pictures at the foot of a plot."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import PLAY, STEP, Array, Axis, Changes, Moment, Plot, Stage, _, num, pairs
from nndgui.model.numbers import nearest, quoted
from nndgui.picture.axes import nice
from nndgui.picture.diagrams.fruit import FRUIT, draw_fruit
from nndgui.picture.diagrams.network.parts import text_width

MOST_FRUIT = 200
NAMES = {"orange": _("orange"), "apple": _("apple"), "banana": _("banana"), "pineapple": _("pineapple")}
ROW_HEIGHT, SWITCH_HEIGHT = 62, 20
"""In nominal pixels: the whole row, and the part of it that says whether the scanner works."""
PITCH_FOR_FRUIT = 13
"""With fewer nominal pixels per step, the fruit are left out."""

Entries = Sequence[tuple[str, int]]
"""Each fruit, with 1 if the first scanner works for it."""


class Scanner(NamedTuple):
    """The words for the scanner that can be switched off."""

    name: str
    off: str
    switch: str
    named_when_on: bool = True
    """Whether the row also has a word under each fruit for which the scanner works."""


SIGHT = Scanner(_("sight"), _("no sight"), _("Use sight for the next fruit:"))
QUIET_SIGHT = SIGHT._replace(named_when_on=False)


def entries(text: str) -> list[tuple[str, int]]:
    """Read `banana- apple+` as a sequence, with + where the first scanner works."""
    return [(word[:-1], int(word[-1] == "+")) for word in text.split()]


def read_sequence(value: Any) -> Entries:
    if not isinstance(value, list) or not all(isinstance(entry, list) and len(entry) == 2 for entry in value):
        raise ValueError(_('must be a list of [fruit, scanner] pairs, such as [["banana", 1]]'))
    if len(value) > MOST_FRUIT:
        raise ValueError(_("can hold {most} fruit, not {count}").format(most=MOST_FRUIT, count=len(value)))
    for fruit, scanner in value:
        if not isinstance(fruit, str) or fruit not in FRUIT:
            message = _("{fruit} is not one of {names}; {suggestion}")
            names = ", ".join(FRUIT)
            raise ValueError(message.format(fruit=quoted(fruit), names=names, suggestion=nearest(fruit, FRUIT)))
        if scanner not in (0, 1):
            raise ValueError(_("the scanner must be 1 (on) or 0 (off), not {value}").format(value=quoted(scanner)))
    return tuple((fruit, int(scanner)) for fruit, scanner in value)


def axis_above_fruit(stage: Stage, panel: str, label: str, lo: float, hi: float) -> Axis:
    """A vertical axis from `lo` to `hi` that goes on below, without numbers, to make room for the row of fruit."""
    _width, height = stage.room(panel)
    free_height = max(height - 30 - ROW_HEIGHT, 30)
    spacing = nice((hi - lo) / max(free_height / 40, 2))
    multiples = range(math.ceil(lo / spacing), math.floor(hi / spacing) + 1)
    ticks = {i * spacing: num(i * spacing) for i in multiples}
    return Axis(label, lo - (hi - lo) * (ROW_HEIGHT + 10) / free_height, hi, ticks=ticks)


def draw_fruit_row(
    plot: Plot, at: Moment[Any], sequence: Entries, look: Callable[[str], Array], scanner: Scanner
) -> None:
    """Each step's fruit above the state of its scanner. While Ask is on, the row ends with the next fruit."""
    pitch = plot.area.w / plot.scale / abs(plot.right - plot.left)
    words_fit = pitch >= 0.95 * text_width(plot.stage, scanner.off)
    known = min(at.k + 1, len(sequence)) if at.asking else len(sequence)
    steps = np.arange(max(math.ceil(plot.left), 1), min(math.floor(plot.right), known) + 1)

    def level(pixels: float) -> float:
        return float(plot.offset((plot.left, plot.bottom), 0, pixels)[1])

    def row() -> None:
        plot.boxes((plot.left, plot.bottom), (plot.right, level(ROW_HEIGHT)), color="window")
        radius = min(0.36 * pitch, 16)
        for q in steps.tolist() if pitch >= PITCH_FOR_FRUIT else ():
            fruit, works = sequence[q - 1]
            draw_fruit(plot, (q, level(SWITCH_HEIGHT + 1)), look(fruit), radius)
            if words_fit and (scanner.named_when_on or not works):
                words, color = (scanner.name, "teal") if works else (scanner.off, "ink")
                plot.text((q, level(11)), words, color=color, size=0.95, bold=not works, fit=pitch - 8)

    looks = np.array([look(fruit) for fruit in FRUIT]).tobytes()
    plot.backdrop(("fruit", tuple(sequence[:known]), looks), row)
    if not words_fit:
        working = np.array([sequence[q - 1][1] for q in steps.tolist()], dtype=bool)
        size = min(0.7 * pitch, 9)
        plot.dots(pairs(steps[working], level(11)), color="teal", size=size, shape="square", name=scanner.name)
        plot.dots(pairs(steps[~working], level(11)), color="ink", size=size, shape="cross", name=scanner.off)
    if 0 < (marked := at.k + at.asking) <= known:
        plot.box((marked - 0.5, level(1)), (marked + 0.5, level(ROW_HEIGHT)), outline="ink", radius=6)
        if at.asking:
            plot.label((marked, level(ROW_HEIGHT)), _("next"), side="above", gap=2, bold=True)
    if pitch >= PITCH_FOR_FRUIT and len(steps):
        _edit_fruit(plot, sequence, steps, level(SWITCH_HEIGHT), level(SWITCH_HEIGHT + 16))


def _edit_fruit(plot: Plot, sequence: Entries, steps: Array, switch_top: float, fruit_middle: float) -> None:
    first = int(steps[0]) - 1

    def without(i: int) -> list[tuple[str, int]]:
        return [*sequence[: first + i], *sequence[first + i + 1 :]]

    def switched(i: int, _point: Array) -> Changes:
        fruit, works = sequence[first + i]
        rest = without(i)
        rest.insert(first + i, (fruit, 1 - works))
        return {"sequence": rest}

    def moved(i: int, to: Array) -> Changes:
        rest = without(i)
        rest.insert(max(round(to[0]) - 1, 0), sequence[first + i])
        return {"sequence": rest}

    plot.grip_areas("scanner of fruit", pairs(steps - 0.5, plot.bottom), pairs(steps + 0.5, switch_top), click=switched)
    plot.handles(
        "fruit",
        pairs(steps, fruit_middle),
        moved,
        color=None,
        axis="x",
        key_step=1,
        click=lambda i, _point: {STEP: first + i, PLAY: first + i + 1},
        remove=lambda i, _point: {"sequence": without(i)},
    )
