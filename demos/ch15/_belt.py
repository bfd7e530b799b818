"""What the conditioning demos share: a sequence of fruit, two scanners, and the strip that edits the sequence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.associative import Association
from nndgui.model.demo import END, PLAY, STEP, Changes, Demo, Steps, action
from nndgui.model.notation import num
from nndgui.model.numbers import nearest, quoted
from nndgui.model.parameters import LARGEST, Data, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.conveyor import BINNED, SCANNED, Bin, Conveyor
from nndgui.picture.fruit import FRUIT, draw_fruit
from nndgui.picture.sketch import pairs

MOST_FRUIT = 200
SIGNED = (-LARGEST, LARGEST)
"""The limits of a weight whose slider starts at 0."""
Entries = Sequence[tuple[str, int]]
MEASUREMENTS = Numbers(
    list(FRUIT.values()),
    "measurements",
    -1,
    1,
    shape=[4, 3],
    names=["shape", "texture", "weight"],
    help="Shape, texture and weight of the orange, the apple, the banana and the pineapple, a row each.",
    group="More",
)


def entries(text: str) -> list[tuple[str, int]]:
    """`banana- apple+` as a sequence: + where the first scanner works."""
    return [(word[:-1], int(word[-1] == "+")) for word in text.split()]


def read_sequence(value: Any) -> Entries:
    if not isinstance(value, list) or not all(isinstance(entry, list) and len(entry) == 2 for entry in value):
        raise ValueError('must be a list of [fruit, scanner] pairs, such as [["banana", 1]]')
    if len(value) > MOST_FRUIT:
        raise ValueError(f"can hold {MOST_FRUIT} fruit, not {len(value)}")
    for fruit, scanner in value:
        if not isinstance(fruit, str) or fruit not in FRUIT:
            raise ValueError(f"{quoted(fruit)} is not one of {', '.join(FRUIT)}; {nearest(fruit, FRUIT)}")
        if scanner not in (0, 1):
            raise ValueError(f"the scanner must be 1 (works) or 0 (off), not {quoted(scanner)}")
    return tuple((fruit, int(scanner)) for fruit, scanner in value)


def has_room(demo: Conditioning) -> bool:
    return len(demo.sequence) < MOST_FRUIT


def sender(fruit: str) -> Any:
    def send(self: Conditioning, at: Moment[Association]) -> Changes:
        return self.sent(fruit, at)

    send.__name__, send.__doc__ = f"send_{fruit}", f"Send one more {fruit} down the belt."
    return action(fruit.title(), has_room)(send)


class Conditioning(Demo[Association]):
    sequence = Data([], "fruit sent", read_sequence, examples=[[], entries("pineapple- orange+ " * 20)], group="More")
    seed = Seed(group="More")

    pace = 0.55
    own = ""
    """The fruit that the network is to learn."""
    scanners = ("", "")

    def rule(self) -> Iterator[Association]:
        raise NotImplementedError

    def steps(self) -> Steps[Association]:
        yield from self.rule()
        return "finished"

    def look(self, fruit: str) -> Array:
        if "measurements" in self.parameters:
            return self.read("measurements")[list(FRUIT).index(fruit)]
        return np.array(FRUIT[fruit])

    def outputs(self, at: Moment[Association]) -> list[int]:
        return [step.a for step in at.steps[1 : at.k + 1]]

    def learning(self, at: Moment[Association]) -> Any:
        """The weights on screen. They change once the fruit has passed the scanners."""
        return at.step.w if BINNED * at.phase >= SCANNED else at.previous.w

    # Editing

    def sent(self, fruit: str, at: Moment[Association]) -> Changes:
        entry = fruit, int("scanner off" not in at.display)
        return {"sequence": [*self.sequence, entry], STEP: len(self.sequence), PLAY: END}

    send_orange, send_apple, send_banana, send_pineapple = map(sender, FRUIT)

    @action("Random fruit", has_room)
    def send_random(self, at: Moment[Association]) -> Changes:
        """Seven times out of ten, the fruit that is to be learned."""
        chances = [0.7 if fruit == self.own else 0.1 for fruit in FRUIT]
        return self.sent(str(stream(self.seed, "fruit", len(self.sequence)).choice(list(FRUIT), p=chances)), at)

    @action("Empty the belt", lambda demo: len(demo.sequence))
    def empty(self, at: Moment[Association]) -> Changes:
        """Start again with no fruit."""
        return {"sequence": []}

    def spliced(self, q: int, *new: tuple[str, int]) -> Changes:
        return {"sequence": [*self.sequence[:q], *new, *self.sequence[q + 1 :]]}

    def moved(self, q: int, to: int) -> Changes:
        rest = list(self.sequence)
        rest.insert(min(max(to, 0), len(rest) - 1), rest.pop(q))
        return {"sequence": rest}

    # The picture

    def exits(self) -> Sequence[tuple[str, str]]:
        return (self.own.title(), "accent"), ("Other", "muted")

    def exit_of(self, fruit: str, step: Association) -> tuple[int, str]:
        """Which exit a fruit takes, and its mark: `tick`, `cross` or none."""
        return 1 - step.a, "tick" if step.a == (fruit == self.own) else "cross"

    def says(self, step: Association) -> str:
        return f"$a = {step.a}$, {self.own if step.a else 'not ' + self.own}"

    def readings(self, step: Association) -> tuple[str, str]:
        return num(step.p0), num(step.p)

    def draw_belt(self, stage: Stage, at: Moment[Association]) -> Conveyor:
        k, sequence = at.k, self.sequence
        fates = [self.exit_of(fruit, step) for (fruit, _), step in zip(sequence[:k], at.steps[1:], strict=False)]
        progress, bins = BINNED * at.phase, []
        for i, (name, color) in enumerate(self.exits()):
            inside = [self.look(sequence[q][0]) for q, fate in enumerate(fates[:-1]) if fate[0] == i]
            bins.append(Bin(name, color, inside, (fates if at.phase >= 1 else fates[:-1]).count((i, "cross"))))
        belt = Conveyor(stage, "belt", bins, progress, fates[-1][0] if k else None, scanners=2)

        # The scanner is drawn as the current fruit finds it, unless it has been switched since.
        off, now = "scanner off" in at.display, [k, len(sequence)]
        dead = off if not k or at.display.get("switched at") == now else not sequence[k - 1][1]
        switch = {"@scanner off": None if off else True, "@switched at": now}
        canvas = belt.canvas
        canvas.grip_areas("first scanner", *belt.scanner(self.scanners[0], 1, dead=dead), click=lambda *_: switch)
        belt.scanner(self.scanners[1])
        words = canvas.text((24, 20), f"send the next fruit with {self.scanners[0]}", "muted", 0.92, "right")
        canvas.button(
            "switch",
            canvas.offset((24, 20), words.w / canvas.scale + 26, 0),
            "off" if off else "on",
            switch,
            "teal",
            on=not off,
        )
        values = self.readings(at.step) if k and progress >= SCANNED else ("", "")
        for y, sense, symbol, value in zip((66, 45), self.scanners, ("p⁰", "p"), values, strict=True):
            canvas.text((24, y), sense, "ink", 0.95, "right")
            if value:
                symbol = symbol.replace("p", "𝐩") if "[" in value else symbol
                canvas.text((140, y), f"${symbol} = {value}$", "teal", 1.05, "right", fit=belt.split - 165)
        belt.brain("network", self.says(at.step) if k else "")
        waiting = [self.look(fruit) for fruit, _ in sequence[k : k + 8]]
        belt.ride(self.look(sequence[k - 1][0]) if k else None, waiting, mark=fates[-1][1] if k else "")
        return belt

    def draw_strip(self, stage: Stage, at: Moment[Association]) -> None:
        """The part of the sequence around the current fruit, each over the switch of its scanner."""
        across, up = stage.room("strip")
        canvas = stage.canvas("strip", "", width := max(50 * across / max(up + 24, 1), 300), 50)
        if not (total := len(self.sequence)):
            canvas.note("The belt is empty. Send some fruit with the buttons above.")
            return
        pitch = min(max((width - 40) / total, 30), 46)
        shown = min(int((width - 40) / pitch + 1e-6), total)
        first = min(max(at.k - 1 - (at.k - 1) % (shown // 2 or 1) - shown // 4, 0), total - shown)
        part, xs = self.sequence[first : first + shown], 20 + pitch * (np.arange(shown) + 0.5)
        for x, (fruit, _) in zip(xs.tolist(), part, strict=True):
            draw_fruit(canvas, (x, 17), self.look(fruit), min(0.33 * pitch, 11.5))
        works = np.array([scanner for _, scanner in part], dtype=bool)
        canvas.dots(pairs(xs[works], 8), "teal", 9)
        canvas.dots(pairs(xs[~works], 8), "muted", 9, shape="cross")
        if xs[-1] < width - 150:
            canvas.dots((width - 106, 33), "teal", 9)
            canvas.dots((width - 106, 16), "muted", 9, shape="cross")
            for y, state in ((33, "on"), (16, "off")):
                canvas.text((width - 100, y), f"{self.scanners[0]} {state}", "muted", 0.88, "right")
        for x, hidden in ((11, first), (width - 11, total - first - shown)):
            canvas.text((x, 8), f"+{hidden}" if hidden else "", "muted", 0.85, fit=20)
        if at.k:
            x = xs[at.k - 1 - first]
            canvas.box((x - pitch / 2, 1), (x + pitch / 2, 49), outline="accent", radius=6)
        canvas.grip_areas(
            "scanner of fruit",
            pairs(xs - pitch / 2, 0),
            pairs(xs + pitch / 2, 15),
            click=lambda i, _: self.spliced(first + i, (part[i][0], 1 - part[i][1])),
        )
        canvas.handles(
            "fruit",
            pairs(xs, 31),
            lambda i, to: self.moved(first + i, first + round((to[0] - xs[0]) / pitch)),
            None,
            axis="x",
            key_step=pitch,
            click=lambda i, _: {STEP: first + i, PLAY: first + i + 1},
            remove=lambda i, _: self.spliced(first + i),
        )
