"""What the three fruit sorters share: the belt, the run, and the input space."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    PLAY,
    STEP,
    Adjust,
    Array,
    Changes,
    Demo,
    Figure,
    Moment,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    _,
    action,
    extent,
    literal,
    stream,
)
from nndgui.engine.arrays import replaced, sized
from nndgui.model.parameters import Data
from nndgui.picture import shape_of
from nndgui.picture.diagrams.conveyor import BINNED, SCANNED, WAITING, Bin, Conveyor
from nndgui.picture.diagrams.fruit import FRUIT, SENSORS

from ..families.input_space import Room, draw_input, held, input_space

MOST_FRUIT = 100
COLORS = ("orange", "green", "violet", "teal")
OBLONG = {"points": [[-1, -1, -1]]}
NUMBERED = ["class 1", "class 2"]
TRANSLATED = {
    "orange": _("orange"),
    "apple": _("apple"),
    "banana": _("banana"),
    "pineapple": _("pineapple"),
    **{name: _("class {number}").format(number=number) for number, name in enumerate(NUMBERED, 1)},
}
"""How the class names of the presets are shown. Any other name is shown as it was typed."""
CLOSE_CALL = [0.8, -0.1, -0.4]
"""A fruit that is only a little more like an orange than like an apple."""
MAIN_SHARE = 0.64
"""Of the stage's height. The belt has the rest."""
NEXT_FRUIT = "More: the next fruit"
QUEUE_LENGTH = 8


class Journey(NamedTuple):
    """A network's states for one fruit, whether they came to rest, and the class, if there is one."""

    states: Array
    settled: bool
    winner: int | None


class Sorting(NamedTuple):
    """Fruit `q` at time `t` of its `states`. `winners` has a class, or None, for each fruit that is done."""

    q: int
    t: int
    states: Array
    settled: bool
    winners: tuple[int | None, ...]

    @property
    def done(self) -> bool:
        return self.t == len(self.states) - 1

    @property
    def winner(self) -> int | None:
        return self.winners[-1] if self.done else None

    @property
    def a(self) -> Array:
        return self.states[self.t]


def read_names(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise ValueError(_('must be a list of names, such as ["orange", "apple"]'))
    if len(value) > 4 or any(len(name) > 24 for name in value):
        raise ValueError(_("can hold four names of up to 24 characters"))
    return tuple(value)


class Sorter(Demo[Sorting]):
    sensors = Numbers(
        [0.7, -0.4, -0.8],
        _("chosen fruit"),
        -1,
        1,
        shape=[3],
        step=0.01,
        names=[_(sensor[0]) for sensor in SENSORS],
        group=NEXT_FRUIT,
    )
    sensors_in_plane = Numbers(
        [0.7, -0.4], _("chosen input"), -2, 2, shape=[2], step=0.01, symbol="p", group=NEXT_FRUIT
    )
    noise = Number(
        0.4,
        _("sensor noise"),
        0,
        1,
        help=_("The standard deviation of a random fruit's sensor error."),
        group=NEXT_FRUIT,
    )
    prototypes = Numbers([FRUIT["orange"], FRUIT["apple"]], _("prototypes"), -1, 1, shape=[2, (2, 3)], group="More")
    points = Numbers(
        [[-1, -1, -1], [0.6, 0.8, -0.7], CLOSE_CALL],
        _("fruit on the belt"),
        -1,
        1,
        shape=[(1, MOST_FRUIT), (2, 3)],
        symbol="p",
        group="More",
    )
    names = Data(["orange", "apple"], _("class names"), read_names, examples=[[], ["$a", "b", "c"]], group="More")
    seed = Seed(group="More")

    def journey(self, p: Array) -> Journey:
        raise NotImplementedError

    def resized(self, inputs: int) -> Changes:
        """The other parameters, cut or filled up to suit prototypes with this many elements."""
        return {"points": sized(self.points, inputs)}

    def check(self) -> None:
        have, need = self.points.shape[1], self.prototypes.shape[1]
        if have != need:
            message = _("points: has {have} numbers in each row, but the prototypes have {need}")
            raise ValueError(message.format(have=have, need=need))

    def adjust(self) -> dict[str, Adjust]:
        unused = "sensors_in_plane" if self.points.shape[1] == 3 else "sensors"
        return {unused: Adjust(visible=False)}

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Prototypes with another number of columns take the rest along."""
        shape = np.shape(changes.get("prototypes", self.prototypes))
        if len(shape) == 2 and shape[1] in (2, 3) and shape[1] != self.points.shape[1]:
            changes = {**self.resized(shape[1]), **changes}
        return super().follow(changes)

    def steps(self) -> Steps[Sorting]:
        winners: tuple[int | None, ...] = ()
        for q, p in enumerate(self.points):
            states, settled, winner = self.journey(p)
            for t in range(len(states) - 1):
                yield Sorting(q, t, states, settled, winners)
            winners += (winner,)
            yield Sorting(q, len(states) - 1, states, settled, winners)
        return Status.FINISHED

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        return {"p": self.points[at.step.q], "winner": at.step.winner, "winners": at.step.winners}

    def name(self, i: int | None) -> str:
        if i is None:
            return _("undecided")
        if i >= len(self.names):
            return _("class {number}").format(number=i + 1)
        return TRANSLATED.get(self.names[i], literal(self.names[i]))

    def bold_name(self, i: int | None) -> str:
        return f"\\bold{{{self.name(i)}}}"

    # Editing

    def sent(self, p: Array, at: Moment[Sorting]) -> Changes:
        return {"points": [*self.points, p], STEP: at.count - 1, PLAY: END}

    @action(_("Send a random fruit"), enabled=lambda demo: len(demo.points) < MOST_FRUIT)
    def send(self, at: Moment[Sorting]) -> Changes:
        """Send a random prototype, measured with noise."""
        rng = stream(self.seed, "fruit", len(self.points))
        p = rng.choice(self.prototypes) + rng.normal(0, self.noise, self.points.shape[1])
        reach = max(np.abs(self.prototypes).max(), 1)
        return self.sent(np.round(np.clip(p, -reach, reach), 2), at)

    @action(_("Send the chosen fruit"), enabled=lambda demo: len(demo.points) < MOST_FRUIT)
    def send_this(self, at: Moment[Sorting]) -> Changes:
        """Send the fruit that is set under “More: the next fruit”."""
        return self.sent(self.sensors if self.points.shape[1] == 3 else self.sensors_in_plane, at)

    @action(_("Empty the bins"), enabled=lambda demo: len(demo.points) > 1)
    def clear(self, at: Moment[Sorting]) -> Changes:
        """Remove all fruit except the current one."""
        return {"points": self.points[[at.step.q]], STEP: END}

    def staying(self, at: Moment[Sorting], name: str, row: int) -> Callable[[Array], Changes]:
        """Moves a row of a parameter. The timeline stays with the current fruit, however long it now takes."""

        def move(p: Array) -> Changes:
            changes = {name: replaced(self.values[name], row, held(p, self.points, self.prototypes))}
            if at.step.q == len(self.points) - 1:
                return {**changes, STEP: END}
            new = self.but(**changes)
            return {**changes, STEP: sum(len(new.journey(p).states) for p in new.points[: at.step.q + 1]) - 1}

        return move

    # The picture

    def show_with_belt(
        self, stage: Stage, main: Figure, draw_belt: Callable[[Stage, Moment[Sorting]], None], more: list[Figure]
    ) -> None:
        """The belt runs under the main figure. A presenter's large type leaves too little height for that."""
        belt = Figure("belt", _("Conveyor belt"), draw_belt)
        if stage.presenting:
            stage.show(main, belt, more=more, share=0.5)
        else:
            stage.show(main, belt, more=more, share=MAIN_SHARE, below=True)

    def draw_conveyor(
        self, stage: Stage, at: Moment[Sorting], network: str, says: str, *, may_fail: bool, look: Array | None = None
    ) -> None:
        """The belt, with a bin for undecided fruit if the `network` `may_fail`. The fruit is drawn as `look`."""
        step, p = at.step, self.points[at.step.q]
        classes: list[int | None] = list(range(len(self.prototypes)))
        if may_fail:
            classes.append(None)
        bins = []
        for i in classes:
            name = _("none") if i is None and len(classes) > 3 else self.name(i)  # many bins are narrow
            bins.append(Bin(name, color_of(i), [self.points[q] for q in range(step.q) if step.winners[q] == i]))
        chosen = classes.index(step.winner) if step.done else None
        title = _("The network chooses a bin for each fruit")
        belt = Conveyor(stage, "belt", bins, progress(at), chosen, title=title)
        belt.scanner(_("sensors"))
        belt.gauges(len(p), p, self.staying(at, "points", step.q), extent(self.points, self.prototypes)[1])
        belt.brain(network, says)
        belt.ride(p if look is None else look, list(self.points[step.q + 1 :][:QUEUE_LENGTH]), measured=p)

    def space(self, stage: Stage, title: str) -> Room:
        return input_space(stage, self.points, self.prototypes, title=title)

    def draw_inputs(self, room: Room, at: Moment[Sorting]) -> None:
        """The fruit that are sorted already, the prototypes and the current fruit. Ask also marks the next one."""
        step = at.step
        earlier = step.winners[: step.q]
        for i in dict.fromkeys(earlier):
            rows = [q for q, winner in enumerate(earlier) if winner == i]
            room.dots(self.points[rows], color=color_of(i), size=11, shape="cross" if i is None else shape_of(i))
        if at.asking and step.done and step.q + 1 < len(self.points):
            following = self.points[step.q + 1]
            room.dots(following, color="paint_yellow", size=34, alpha=0.7)
            room.dots(following, color="ink", size=11)
            room.label(following, _("next fruit"), size=1.1, gap=16, bold=True)
        for i, prototype in enumerate(self.prototypes):
            room.dots(prototype, color=color_of(i), size=27, shape=shape_of(i), alpha=0.35)
            room.label(prototype, self.name(i), color=color_of(i), size=1.1, side="below", gap=15, bold=True)
        room.handles(
            "prototype",
            self.prototypes,
            lambda i, p: self.staying(at, "prototypes", i)(p),
            color=COLORS[: len(self.prototypes)],
            size=13,
            key_step=0.05,
            remove=self.without if len(self.prototypes) > 2 else None,
        )
        draw_input(room, self.points[step.q], self.staying(at, "points", step.q))

    def without(self, i: int, _where: Array) -> Changes:
        names = [name for k, name in enumerate(self.names) if k != i]
        return {"prototypes": np.delete(self.prototypes, i, axis=0), "names": names}


def progress(at: Moment[Sorting]) -> float:
    """How far the fruit has come. It rolls in on its first step, and drops on its last."""
    start = SCANNED if at.step.t else WAITING
    end = BINNED if at.step.done else SCANNED
    return start + (end - start) * at.phase


def color_of(i: int | None) -> str:
    return "muted" if i is None else COLORS[i]
