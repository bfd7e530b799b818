"""The conveyor: fruit rides under the scanners, and a network opens the trapdoor over one of the bins."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, ease, replaced
from nndgui.language import _
from nndgui.model.changes import REPLAY, Changes
from nndgui.model.numbers import num, sub
from nndgui.picture.panel import TITLE_HEIGHT
from nndgui.picture.sketch import pairs
from nndgui.picture.stage import Stage

from .fruit import SENSORS, draw_fruit

HEIGHT, BELT, RIM, FLOOR, HEAD = 178, 98, 64, 21, 158
"""Levels: the whole scene, the top of the belt, a bin's rim and floor, and the scanners' underside."""
RADIUS, SPACING = 21, 68
WAITING, SCANNED, BINNED = 0.0, 1.0, 2.0
"""A fruit's progress: first in the queue, under the last scanner, and in its bin."""
_OVER_BIN = 1.62
_LEAST_WIDTH = 700


class Bin(NamedTuple):
    name: str
    color: str
    fruit: Sequence[Any] = ()
    """The measurements of what is in it, without the fruit on its way."""
    wrong: int = 0


class Conveyor:
    """Draw the `scanner`s and `gauges`, and then `ride`. `chosen` is the bin that the current fruit is bound for."""

    def __init__(
        self,
        stage: Stage,
        name: str,
        bins: Sequence[Bin],
        progress: float,
        chosen: int | None,
        scanners: int = 1,
        *,
        title: str = "",
    ) -> None:
        across, up = stage.room(name)
        if not title:
            up += TITLE_HEIGHT
        self.width = width = max(HEIGHT * across / max(up, 1), _LEAST_WIDTH)
        self.canvas = canvas = stage.canvas(name, title, width, HEIGHT)
        self.bins, self.progress, self.chosen = bins, progress, chosen
        self.post = 0.27 * width + 70 * (scanners - 1)
        """Where a fruit is when it has been scanned."""
        self.first = self.post - 100 * (scanners - 1) - SPACING - 12
        self.split = max(0.48 * width, width - 10 - 190 * len(bins))
        self.edges = np.linspace(self.split, width - 6, len(bins) + 1)

        self.rollers = pairs(np.linspace(13, width - 13, round(width / 34)), BELT - 7.5)
        landed = chosen if progress >= BINNED else None
        contents = tuple((one.name, one.color, one.wrong, np.asarray(one.fruit, float).tobytes()) for one in bins)
        canvas.backdrop(("belt and bins", contents, landed), lambda: self._belt_and_bins(landed))

    def _belt_and_bins(self, landed: int | None) -> None:
        """`landed` is the bin that the current fruit has fallen into."""
        canvas, width = self.canvas, self.width
        legs = [16, self.split - 14]
        canvas.segments(pairs(legs, 1), pairs(legs, BELT - 8), color="edge", width=5)
        canvas.line([(2, 1), (width - 2, 1)], color="edge", width=2)
        canvas.box((4, BELT - 15), (width - 4, BELT), fill="paint_steel", radius=8)
        canvas.box((7, BELT - 12), (width - 7, BELT - 3), fill="grid", radius=5)
        canvas.dots(self.rollers, color="paint_steel", size=7.5)
        for k, one in enumerate(self.bins):
            self._bin(one, self.edges[k] + 3, self.edges[k + 1] - 3, k == landed)

    def _bin(self, one: Bin, left: float, right: float, landed: bool) -> None:
        canvas = self.canvas
        canvas.box((left, 2), (right, RIM), fill=one.color, alpha=0.1, radius=6)
        canvas.line([(left, RIM), (left, FLOOR - 2), (right, FLOOR - 2), (right, RIM)], color=one.color, width=2)
        canvas.box((left - 1, 2), (right + 1, FLOOR), fill=one.color, radius=4)
        name = one.name if 9 * len(one.name) < right - left - 8 else one.name[:4] + "."
        template = _("{name}: {count}  ({wrong} wrong)") if one.wrong else _("{name}: {count}")
        text = template.format(name=name, count=len(one.fruit) + landed, wrong=one.wrong)
        canvas.text(((left + right) / 2, 11.5), text, color="paper", size=0.98, bold=True, fit=right - left - 6)
        each = max(int((right - left - 44) // 44), 1)
        spots = [
            (x, FLOOR + 20 * level)
            for level in range(2)
            for k in range(each)
            for x in (left + 15 + 22 * k, right - 15 - 22 * k)
        ]
        for spot, p in zip(spots, one.fruit[-len(spots) :], strict=False):
            draw_fruit(canvas, spot, p, 9.5)

    def scanner(self, text: str, back: int = 0, *, dead: bool = False) -> Array:
        """A scanner head, `back` places before the last. Returns the corners of its housing."""
        canvas, x = self.canvas, self.post - 100 * back
        corners = np.array([(x - 46, HEAD), (x + 46, HEIGHT - 1)])
        canvas.segments(pairs([x - 42, x + 42], BELT), pairs([x - 42, x + 42], HEAD), color="edge", width=3)
        if not dead:
            beam = [(x - 9, HEAD), (x + 9, HEAD), (x + 36, BELT), (x - 36, BELT)]
            canvas.polygon(beam, color="teal", alpha=0.13)
            canvas.box((x - 10, HEAD - 4), (x + 10, HEAD + 2), fill="teal", radius=2)
        canvas.box(corners[0], corners[1], fill="muted" if dead else "teal", radius=5)
        canvas.text(corners.mean(axis=0), text, color="paper", size=0.92, bold=True, fit=86)
        if dead:
            canvas.dots((x, HEAD - 13), color="bad", size=24, shape="cross")
        return corners

    def gauges(self, count: int, p: Array | None, change: Callable[[Array], Changes | None], reach: float) -> None:
        """The readings, under the belt. They appear once the fruit is scanned, and can be dragged."""
        canvas = self.canvas
        left, right = 140, self.split - 120
        canvas.backdrop(("scales", count, reach, right), lambda: self._scales(count, reach, left, right))
        if p is None or self.progress < SCANNED:
            return
        middle, gain = (left + right) / 2, (right - left) / (2 * reach)
        knobs = pairs(middle + gain * np.clip(p, -reach, reach), 42 + 24 * ((count - 1) / 2 - np.arange(count)))
        canvas.segments(pairs(middle, knobs[:, 1]), knobs, color="teal", width=5)
        for value, y in zip(p, knobs[:, 1], strict=True):
            canvas.text((self.split - 16, y), num(value, 2), color="teal", size=0.98, side="left", bold=True, fit=42)

        def moved(j: int, to: Array) -> Changes | None:
            return change(replaced(p, j, round(min(max((to[0] - middle) / gain, -reach), reach), 2)))

        canvas.handles("reading", knobs, moved, color="teal", size=13, axis="x", key_step=0.05 * gain * reach)

    def _scales(self, count: int, reach: float, left: float, right: float) -> None:
        canvas = self.canvas
        for j, sensor in enumerate(SENSORS[:count]):
            name, low, high = map(_, sensor)
            y = 42 + 24 * ((count - 1) / 2 - j)
            if count != 3:
                name, low, high = f"$p{sub(j + 1)}$", num(-reach), num(reach)
            canvas.text((22, y), name, color="ink", size=0.95, side="right")
            canvas.text((left - 8, y), low, color="muted", size=0.8, side="left")
            canvas.text((right + 8, y), high, color="muted", size=0.8, side="right")
            canvas.box((left, y - 2.5), (right, y + 2.5), fill="edge", radius=2.5)

    def brain(self, name: str, says: str) -> None:
        """The network's box, wired from the scanners to the trapdoor that it opens."""
        canvas, decided = self.canvas, self.chosen is not None and self.progress >= SCANNED
        color, y = self.bins[self.chosen].color if decided and self.chosen is not None else "muted", HEAD + 9.5
        left = self.post + 76
        canvas.arrow((self.post + 46, y), (left, y), color="teal", width=1.6)
        right = min(left + 290, self.width - 8)
        if decided:
            x = self._door()
            corner = [(right, y), (x, y)] if x > right else [(x, HEAD)]
            canvas.line([*corner, (x, BELT + 2)], color=color, width=1.6, dash="dash")
        canvas.box((left, HEAD - 1), (right, HEIGHT - 1), fill="paper", outline=color, radius=5)
        text = f"{name}:  {says}" if says and self.progress >= SCANNED else name
        canvas.text(((left + right) / 2, y - 0.5), text, color=color, size=0.98, fit=right - left - 8)

    def _door(self) -> float:
        k = self.chosen or 0
        return float(self.edges[k] + self.edges[k + 1]) / 2

    def ride(self, p: Any, waiting: Sequence[Any], *, measured: Any = None, mark: str = "") -> None:
        """The current fruit, if there is one, and the queue. A faint `measured` stays behind at the scanner."""
        canvas, u, door = self.canvas, self.progress, self._door()
        first = self.first
        arrived = ease(u) if p is not None else 0.0
        for k, other in enumerate(waiting[: int(first // SPACING) + 2]):
            draw_fruit(canvas, (first - SPACING * (k + (p is not None) - arrived), BELT), other, RADIUS)
        onward = ease((u - SCANNED) / (_OVER_BIN - SCANNED))
        x = first + (self.post - first) * arrived + (door - self.post) * onward
        spoke = 3.6 * np.array([math.cos(-x / 9), math.sin(-x / 9)])
        canvas.segments(self.rollers - spoke, self.rollers + spoke, color="paper", width=1.3)
        if p is None:
            return
        if u > SCANNED and self.chosen is not None:
            draw_fruit(canvas, (self.post, BELT), p if measured is None else measured, RADIUS, alpha=0.3)
            half = min(27.0, (self.edges[1] - self.edges[0]) / 2 - 2)
            swing = half * np.exp(-1.35j * ease((u - 1.4) / 0.25)) * 0.85
            canvas.box((door - half, BELT - 16), (door + half, BELT + 1), fill="paper", radius=0)
            hinges = pairs([door - half, door + half], BELT - 3)
            tips = hinges + [(swing.real, swing.imag), (-swing.real, swing.imag)]
            canvas.segments(hinges, tips, color=self.bins[self.chosen].color, width=4)
        fall = min(max((u - _OVER_BIN) / (BINNED - _OVER_BIN), 0.0), 1.0)
        height = 1 - (fall / 0.7) ** 2 if fall < 0.7 else 0.14 * math.sin((fall - 0.7) / 0.3 * math.pi)
        y = FLOOR + (BELT - FLOOR) * height
        draw_fruit(canvas, (x, y), p, RADIUS, tilt=round(-0.3 * math.sin(2 * math.pi * (arrived + onward)), 6))
        if mark and u >= BINNED:
            canvas.dots((x + 26, RIM + 2), color="good" if mark == "tick" else "bad", size=19, shape=f"sign {mark}")
        canvas.grip_areas(
            "fruit on the belt", (x - 25, y), (x + 25, y + 2 * RADIUS), click=lambda *_where: {REPLAY: 1.6}, glow=False
        )
