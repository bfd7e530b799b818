"""What the three fruit sorters share: the belt, the run, and the input space."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, padded, replaced, stream
from nndgui.engine.recurrent import UNDECIDED, Recurrent
from nndgui.model.demo import END, PLAY, STEP, Adjust, Changes, Demo, Steps, action, derived
from nndgui.model.notation import literal
from nndgui.model.parameters import Data, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, shape_of
from nndgui.picture.conveyor import BINNED, SCANNED, Bin, Conveyor
from nndgui.picture.fruit import FRUIT, SENSORS

from ._space import Room, draw_input, held, input_space

MOST_FRUIT = 100
COLORS = ("orange", "green", "violet", "teal")
OBLONG = {"points": [[-1, -1, -1]]}
NUMBERED = ["class 1", "class 2"]


class Sorting(NamedTuple):
    """Fruit `q` at iteration `t` of its `states`. `winners` has a class, or None, for each fruit that is done."""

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
        raise ValueError('must be a list of names, such as ["orange", "apple"]')
    if len(value) > 4 or any(len(name) > 24 for name in value):
        raise ValueError("can hold four names of up to 24 characters")
    return tuple(value)


class Sorter(Demo[Sorting]):
    sensors = Numbers(
        [0.7, -0.4, -0.8],
        "fruit to send",
        -1,
        1,
        shape=[3],
        step=0.01,
        names=[name for name, *_ in SENSORS],
    )
    sensors_in_plane = Numbers([0.7, -0.4], "input to send", -2, 2, shape=[2], step=0.01, symbol="p")
    noise = Number(0.4, "sensor noise", 0, 1, help="The standard deviation of a new fruit's sensor error.")
    prototypes = Numbers([FRUIT["orange"], FRUIT["apple"]], "prototypes", -1, 1, shape=[2, (2, 3)], group="More")
    points = Numbers(
        [[-1, -1, -1], [0.6, 0.8, -0.7], [0.8, -0.1, -0.4]],
        "fruit on the belt",
        -1,
        1,
        shape=[(1, MOST_FRUIT), (2, 3)],
        symbol="p",
        group="More",
    )
    names = Data(["orange", "apple"], "class names", read_names, examples=[[], ["$a", "b", "c"]], group="More")
    seed = Seed(group="More")

    machine = ""

    def journey(self, p: Array) -> tuple[Array, bool, int | None]:
        """The network's states for one fruit, whether they settled, and the class."""
        raise NotImplementedError

    def check(self) -> None:
        if (have := self.points.shape[1]) != (need := self.prototypes.shape[1]):
            raise ValueError(f"points: has {have} numbers in each row, but the prototypes have {need}")

    def adjust(self) -> dict[str, Adjust]:
        return {"sensors_in_plane" if self.points.shape[1] == 3 else "sensors": Adjust(visible=False)}

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Prototypes with another number of columns take the rest along."""
        if (shape := np.shape(changes.get("prototypes", ())))[1:] in ((2,), (3,)) and shape[1] != self.points.shape[1]:
            for name in {"points", "w", "b"} & self.values.keys() - changes.keys():
                if isinstance(old := self.values[name], np.ndarray):
                    new = padded(old.T, shape[1]).T
                    changes[name] = new if name == "points" else padded(new, shape[1])
        return changes

    def steps(self) -> Steps[Sorting]:
        winners: tuple[int | None, ...] = ()
        for q, p in enumerate(self.points):
            states, settled, winner = self.journey(p)
            for t in range(len(states) - 1):
                yield Sorting(q, t, states, settled, winners)
            winners += (winner,)
            yield Sorting(q, len(states) - 1, states, settled, winners)
        return "finished"

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        return {"p": self.points[at.step.q], "winner": at.step.winner, "winners": at.step.winners}

    def name(self, i: int | None) -> str:
        if i is None:
            return "undecided"
        return literal(self.names[i]) if i < len(self.names) else f"class {i + 1}"

    # Editing

    def sent(self, p: Array, at: Moment[Sorting]) -> Changes:
        return {"points": [*self.points, p], STEP: at.count - 1, PLAY: END}

    @action("Send a fruit", enabled=lambda demo: len(demo.points) < MOST_FRUIT)
    def send(self, at: Moment[Sorting]) -> Changes:
        """A random prototype, measured with noise."""
        rng = stream(self.seed, "fruit", len(self.points))
        p = rng.choice(self.prototypes) + rng.normal(0, self.noise, self.points.shape[1])
        reach = max(np.abs(self.prototypes).max(), 1)
        return self.sent(np.round(np.clip(p, -reach, reach), 2), at)

    @action("Send this one", enabled=lambda demo: len(demo.points) < MOST_FRUIT)
    def send_this(self, at: Moment[Sorting]) -> Changes:
        """The fruit that the sliders describe."""
        return self.sent(self.sensors if self.points.shape[1] == 3 else self.sensors_in_plane, at)

    @action("Clear", enabled=lambda demo: len(demo.points) > 1)
    def clear(self, at: Moment[Sorting]) -> Changes:
        """Empty the belt and the bins, but for the current fruit."""
        return {"points": self.points[[at.step.q]], STEP: END}

    def staying(self, at: Moment[Sorting], name: str, row: int) -> Callable[[Array], Changes]:
        """Moves a row of a parameter. The timeline stays with the current fruit, however long it now takes."""

        def move(p: Array) -> Changes:
            changes = {name: replaced(self.values[name], row, held(p, self.points, self.prototypes))}
            if at.step.q == len(self.points) - 1:
                return {**changes, STEP: END}
            new = self.but(**changes)
            return {**changes, STEP: sum(len(new.journey(p)[0]) for p in new.points[: at.step.q + 1]) - 1}

        return move

    # The picture

    def progress(self, at: Moment[Sorting]) -> float:
        """How far the fruit has come: it rolls in on its first step, and drops on its last."""
        start, end = SCANNED * (at.step.t > 0), BINNED if at.step.done else SCANNED
        return start + (end - start) * at.phase

    def draw_belt(self, stage: Stage, at: Moment[Sorting], says: str, look: Array | None = None) -> None:
        step, classes = at.step, [*range(len(self.prototypes)), None]
        names = ["none" if i is None and len(classes) > 3 else self.name(i) for i in classes]  # many bins are narrow
        bins = [
            Bin(name, color_of(i), [self.points[q] for q in range(step.q) if step.winners[q] == i])
            for name, i in zip(names, classes, strict=True)
        ]
        belt = Conveyor(stage, "belt", bins, self.progress(at), classes.index(step.winner) if step.done else None)
        p = self.points[step.q]
        belt.scanner("sensors")
        belt.gauges(len(p), p, self.staying(at, "points", step.q), extent(self.points, self.prototypes)[1])
        belt.brain(self.machine, says)
        belt.ride(p if look is None else look, list(self.points[step.q + 1 : step.q + 9]), measured=p)

    def space(self, stage: Stage) -> Room:
        return input_space(stage, self.points, self.prototypes)

    def draw_fruit(self, room: Room, at: Moment[Sorting]) -> None:
        step = at.step
        earlier = step.winners[: step.q]
        for i in dict.fromkeys(earlier):
            rows = [q for q, winner in enumerate(earlier) if winner == i]
            room.dots(self.points[rows], color_of(i), 10, shape="cross" if i is None else shape_of(i))
        for i, prototype in enumerate(self.prototypes):
            room.dots(prototype, color_of(i), 27, shape=shape_of(i), alpha=0.35)
            room.label(prototype, self.name(i), color_of(i), 1.0, "below", gap=15, bold=True)
        room.handles(
            "prototype",
            self.prototypes,
            lambda i, p: self.staying(at, "prototypes", i)(p),
            COLORS[: len(self.prototypes)],
            size=13,
            key_step=0.05,
            remove=self.without if len(self.prototypes) > 2 else None,
        )
        draw_input(room, self.points[step.q], self.staying(at, "points", step.q))

    def without(self, i: int, _: object = None) -> Changes:
        names = [name for k, name in enumerate(self.names) if k != i]
        return {"prototypes": np.delete(self.prototypes, i, axis=0), "names": names}


class RecurrentSorter(Sorter):
    max_iterations = Integer(60, "most iterations per fruit", 1, 500, limits=(1, 2000), group="More")
    pace = 1.6

    def network(self) -> Recurrent:
        raise NotImplementedError

    def journey(self, p: Array) -> tuple[Array, bool, int | None]:
        network = self.network()
        states, settled = network.settle(p, self.max_iterations)
        winner = int(network.judge(states[-1])) if settled else UNDECIDED
        return states, settled, None if winner == UNDECIDED else winner

    @derived
    def decision(self) -> Callable[[Array], Array]:
        network, most = self.network(), self.max_iterations
        return lambda xy: network.classify(xy.reshape(-1, 2), most).reshape(xy.shape[:2])

    def space(self, stage: Stage) -> Room:
        room = super().space(stage)
        if isinstance(room, Plot):
            room.field(self.decision, COLORS, alpha=0.15, cells=min(round(800 / self.max_iterations**0.5), 104))
        return room

    def state(self, at: Moment[Sorting]) -> Array:
        """a(t), on its way from a(t − 1)."""
        return at.glide("a") if at.step.t else at.step.a

    def draw_states(self, stage: Stage, at: Moment[Sorting], axis: Any, colors: Any, names: Any) -> None:
        """Each output against t. A click goes to that iteration."""
        step, last = at.step, len(at.step.states) - 1
        plot = stage.plot("states", "", Axis("iteration $t$", -0.03 * last, 1.03 * last, whole=True), axis)
        plot.background("iteration", place=lambda p: {STEP: at.k - step.t + min(max(round(p[0]), 0), last)})
        t, now = np.arange(last + 1), step.t - (1 - at.phase) * (step.t > 0)
        for i, values in enumerate(step.states.T):
            plot.curve(t, values, colors[i], 1.3, alpha=0.3, pin=True)
        for i, (values, tip) in enumerate(zip(step.states.T, self.state(at), strict=True)):
            xy = np.vstack([np.column_stack([t, values])[: step.t], (now, tip)])
            plot.line(xy, colors[i], 2.6)
            plot.dots(xy[-40:], colors[i], 8 - i, shape=shape_of(i), name=names[i])


def color_of(i: int | None) -> str:
    return "muted" if i is None else COLORS[i]
