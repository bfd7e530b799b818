"""The family of demos in which fruit passes two scanners on a belt, and a network learns from each one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from nndgui.demo import (
    END,
    PLAY,
    STEP,
    Array,
    Changes,
    Demo,
    DisplayState,
    Moment,
    Numbers,
    Plot,
    Seed,
    Stage,
    _,
    action,
    num,
    stream,
)
from nndgui.engine.unsupervised.associative import Association
from nndgui.model.parameters import LARGEST, Data
from nndgui.picture.diagrams.conveyor import BINNED, SCANNED, Bin, Conveyor
from nndgui.picture.diagrams.fruit import FRUIT, SENSORS

from ._sequence import MOST_FRUIT, NAMES, SIGHT, draw_fruit_row, entries, read_sequence

SIGNED = (-LARGEST, LARGEST)
"""The limits of a weight whose slider starts at 0."""
SENSES = tuple(_(name) for name, _low, _high in SENSORS)
MEASUREMENTS = Numbers(
    list(FRUIT.values()),
    _("measurements"),
    -1,
    1,
    shape=[4, 3],
    names=SENSES,
    help=_("The rows hold the shape, texture and weight of the orange, the apple, the banana and the pineapple."),
    group="More",
)
LONGEST_QUEUE = 8

SCANNER_OFF = DisplayState("scanner off", False)
"""Whether the next fruit that is sent finds the first scanner off."""
SWITCHED_AT: DisplayState[list[int]] = DisplayState("switched at", [])
"""The step and the number of fruit when the scanner was last switched."""


def has_room(demo: Conditioning) -> bool:
    return demo.uses_belt and len(demo.sequence) < MOST_FRUIT


def outputs(at: Moment[Association]) -> list[int]:
    return [step.a for step in at.steps[1 : at.k + 1]]


def shown_weights(at: Moment[Association]) -> Any:
    """The weights on screen change once the fruit has passed the scanners."""
    return at.step.w if BINNED * at.phase >= SCANNED else at.previous.w


class Conditioning(Demo[Association]):
    sequence = Data(
        [], _("fruit sent"), read_sequence, examples=[[], entries("pineapple- orange+ " * 20)], group="More"
    )
    seed = Seed(group="More")

    pace = 0.55
    own: ClassVar[str]
    """The fruit that the network is to learn."""
    scanner = SIGHT
    second_scanner: ClassVar[str]

    @property
    def uses_belt(self) -> bool:
        """Whether the inputs are fruit."""
        return True

    def look(self, fruit: str) -> Array:
        """The shape, texture and weight of a fruit."""
        return np.array(FRUIT[fruit])

    def sent(self, fruit: str, at: Moment[Association]) -> Changes:
        works = int(not SCANNER_OFF.of(at.display))
        return {"sequence": [*self.sequence, (fruit, works)], STEP: len(self.sequence), PLAY: END}

    @action(_("Orange"), has_room)
    def send_orange(self, at: Moment[Association]) -> Changes:
        """Put one more orange on the belt."""
        return self.sent("orange", at)

    @action(_("Apple"), has_room)
    def send_apple(self, at: Moment[Association]) -> Changes:
        """Put one more apple on the belt."""
        return self.sent("apple", at)

    @action(_("Banana"), has_room)
    def send_banana(self, at: Moment[Association]) -> Changes:
        """Put one more banana on the belt."""
        return self.sent("banana", at)

    @action(_("Pineapple"), has_room)
    def send_pineapple(self, at: Moment[Association]) -> Changes:
        """Put one more pineapple on the belt."""
        return self.sent("pineapple", at)

    @action(_("Random fruit"), has_room)
    def send_random(self, at: Moment[Association]) -> Changes:
        """Put a random fruit on the belt. Seven times out of ten, it is the fruit to be learned."""
        chances = [0.7 if fruit == self.own else 0.1 for fruit in FRUIT]
        rng = stream(self.seed, "fruit", len(self.sequence))
        return self.sent(str(rng.choice(list(FRUIT), p=chances)), at)

    @action(_("Empty the belt"), lambda demo: demo.uses_belt and len(demo.sequence))
    def empty(self, at: Moment[Association]) -> Changes:
        """Start again with no fruit."""
        return {"sequence": []}

    # What the belt shows. A network that does not sort fruit into two bins overrides these.

    def exits(self) -> Sequence[Bin]:
        return Bin(NAMES[self.own], "accent"), Bin(_("other"), "muted")

    def exit_of(self, fruit: str, step: Association) -> tuple[int, str]:
        """Which bin a fruit goes to, and its mark: `tick`, `cross` or none."""
        is_right = step.a == (fruit == self.own)
        return 1 - step.a, "tick" if is_right else "cross"

    def response(self, step: Association) -> str:
        return _("fires, $a = 1$") if step.a else _("silent, $a = 0$")

    def readings(self, step: Association) -> tuple[str, str]:
        return f"$p⁰ = {num(step.p0)}$", f"$p = {num(step.p)}$"

    def draw_row(self, plot: Plot, at: Moment[Association]) -> None:
        draw_fruit_row(plot, at, self.sequence, self.look, self.scanner)

    def draw_belt(self, stage: Stage, at: Moment[Association]) -> Conveyor:
        passed = [fruit for fruit, _works in self.sequence[: at.k]]
        fates = [self.exit_of(fruit, step) for fruit, step in zip(passed, at.steps[1:], strict=False)]
        landed = fates if at.phase >= 1 else fates[:-1]
        bins = []
        for i, empty in enumerate(self.exits()):
            inside = [self.look(passed[q]) for q, (exit_, _mark) in enumerate(fates[:-1]) if exit_ == i]
            bins.append(empty._replace(fruit=inside, wrong=landed.count((i, "cross"))))
        chosen, mark = fates[-1] if fates else (None, "")
        title = _("The network responds to each fruit, and then learns")
        belt = Conveyor(stage, "belt", bins, BINNED * at.phase, chosen, scanners=2, title=title)
        self.draw_scanners(belt, at)
        belt.brain(_("network"), self.response(at.step) if at.k else "")
        queue = self.sequence[at.k : at.k + (1 if at.asking else LONGEST_QUEUE)]
        belt.ride(self.look(passed[-1]) if passed else None, [self.look(fruit) for fruit, _works in queue], mark=mark)
        return belt

    def draw_scanners(self, belt: Conveyor, at: Moment[Association]) -> None:
        """The first scanner is drawn as the current fruit finds it, unless it has been switched since."""
        canvas = belt.canvas
        off = SCANNER_OFF.of(at.display)
        now = [at.k, len(self.sequence)]
        shows_switch = not at.k or SWITCHED_AT.of(at.display) == now
        dead = off if shows_switch else not self.sequence[at.k - 1][1]
        switch: Changes = {SCANNER_OFF: None if off else True, SWITCHED_AT: now}
        corner, opposite = belt.scanner(self.scanner.name, back=1, dead=dead)
        canvas.grip_areas("first scanner", corner, opposite, click=lambda *_where: switch)
        belt.scanner(self.second_scanner)
        if not canvas.stage.on_paper:
            words = canvas.text((24, 18), self.scanner.switch, color="muted", size=0.95, side="right")
            after_words = canvas.offset((24, 18), words.w / canvas.scale + 26, 0)
            canvas.button("switch", after_words, _("off") if off else _("on"), switch, color="teal", on=not off)
        if at.k and belt.progress >= SCANNED:
            senses = self.scanner.name, self.second_scanner
            for y, sense, reading in zip((66, 44), senses, self.readings(at.step), strict=True):
                canvas.text((24, y), sense, size=1.05, side="right")
                canvas.text((100, y), reading, color="teal", size=1.15, side="right", fit=belt.split - 125)
