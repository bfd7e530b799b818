"""A layer of linear neurons and any small data set, as parameters, and their training by LMS."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded, stream
from nndgui.engine.least_squares import with_ones
from nndgui.engine.lms import Statistics, Update, lms
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import Changes, Demo, Steps, derived
from nndgui.model.notation import count
from nndgui.model.parameters import Choice, Data, Integer, Number, Numbers, Seed, Size, Switch
from nndgui.picture.pixels import read_pictures

MOST, LONGEST, NEURONS = 12, 25, 4
LETTERS = read_pictures("""
    ###.  .###  ###.  .###  ###.  .###
    .#..  ..#.  #...  .#..  ##..  .##.
    .#..  ..#.  ###.  .###  #...  .#..
    .#..  ..#.  ###.  .###  #...  .#..
""")
FOUR_CLASSES = {
    "points": [[1, 1], [1, 2], [2, -1], [2, 0], [-1, 2], [-2, 1], [-1, -1], [-2, -2]],
    "targets": [[-1, -1], [-1, -1], [-1, 1], [-1, 1], [1, -1], [1, -1], [1, 1], [1, 1]],
    "w": [[1, 0], [0, 1]],
    "b": [1, 1],
    "learning_rate": 0.04,
}
"""P10.8."""
DATA = "More: the data"


def flat_or_rows(flat: Size, *rows: Size) -> Callable[[Any], Any]:
    """Reads a number, a list of numbers or, if their shape is given, rows of numbers."""

    def read(value: Any) -> Any:
        value = value if isinstance(value, list) else [value]
        shape = rows if rows and value and isinstance(value[0], list) else (flat,)
        return Numbers(value, "", -1, 1, shape=shape).default.tolist()

    return read


class Adaline(Demo[Update]):
    learning_rate = Number(0.03, "learning rate α", 0, 0.5)
    max_steps = Integer(200, "presentations", 1, 2000, limits=(0, 10_000))
    order = Choice("random", "order", ["random", "cyclic"])
    use_bias = Switch(True, "use a bias")
    points = Numbers(LETTERS, "patterns", -1, 1, shape=[(1, MOST), (1, LONGEST)], symbol="p", group=DATA)
    targets = Data(
        [60, 60, 0, 0, -60, -60],
        "targets",
        flat_or_rows((1, MOST), (1, MOST), (1, NEURONS)),
        examples=[[[1, 0]] * 6, [0] * 6, [1e9] * 6],
        help="A number for each pattern, or a row for each with a column for each neuron.",
        place="none",
    )
    probabilities = Numbers([], "probabilities", 0, 1, shape=[(0, MOST)], symbol="P", help="Equal if none.", group=DATA)
    p = Numbers(
        [], "test input p", -1, 1, shape=[(0, LONGEST)], sliders=False, help="Or else the first pattern.", group=DATA
    )
    w = Data(
        [], "initial weights", flat_or_rows((0, LONGEST), (1, NEURONS), (1, LONGEST)), examples=[[1] * 16], place="none"
    )
    b = Data([], "initial bias", flat_or_rows((0, NEURONS)), examples=[5, [1, 2]], place="none")
    show_start = Switch(False, "Initial weights", place="stage", help="Type them, or change the number of neurons.")
    seed = Seed(group=DATA)

    def check(self) -> None:
        for name, values in (("targets", self.targets), ("probabilities", self.probabilities)):
            if len(values) and len(values) != len(self.points):
                raise ValueError(f"{name}: there are {len(values)} for {count(len(self.points), 'pattern')}")
        if len(self.probabilities) and not self.probabilities.any():
            raise ValueError("probabilities: at least one must be above 0")
        neurons = self.wanted.shape[1]
        if self.w and np.atleast_2d(self.w).shape != (neurons, self.size):
            raise ValueError(f"w: needs {count(neurons, 'row')} of {count(self.size, 'number')}, or [] for zeros")
        if len(self.b) not in (0, neurons):
            raise ValueError(f"b: needs {count(neurons, 'number')}, or [] for zeros")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """New patterns get targets and probabilities, and initial values that no longer fit give way to zeros."""
        points = self.parameters["points"].clean(changes.get("points", self.points))
        if len(points) != len(self.points):
            changes.setdefault("targets", padded(np.array(self.targets), len(points)))
            if len(self.probabilities):
                more = [self.probabilities.mean()] * len(points)
                changes.setdefault("probabilities", [*self.probabilities, *more][: len(points)])
        neurons = np.size(self.parameters["targets"].clean(changes.get("targets", self.targets))[0])
        return (
            changes if (neurons, points.shape[1]) == (self.wanted.shape[1], self.size) else {"w": [], "b": []} | changes
        )

    def without(self, q: int) -> Changes:
        return {
            name: np.delete(self.values[name], slice(q, q + 1), 0) for name in ("points", "targets", "probabilities")
        }

    @property
    def size(self) -> int:
        return self.points.shape[1]

    @derived
    def wanted(self) -> Array:
        """The targets, with a column for each neuron."""
        return np.reshape(self.targets, (len(self.targets), -1))

    @derived
    def start(self) -> Array:
        """The initial weights, with a row for each neuron and the biases as a last column."""
        neurons = self.wanted.shape[1]
        return np.column_stack(
            [np.atleast_2d(self.w) if self.w else np.zeros((neurons, self.size)), self.b or np.zeros(neurons)]
        )

    def started(self, start: Array) -> Changes:
        return {"w": self.given(start[:, :-1]), "b": start[:, -1]}

    def with_neurons(self, neurons: int) -> Changes:
        """A new neuron has zeros for its targets and initial weights."""
        start = padded(self.start, neurons)
        return {"targets": padded(self.wanted.T, neurons).T, "w": start[:, :-1], "b": start[:, -1]}

    @property
    def test(self) -> Array:
        return self.p if len(self.p) == self.size else self.points[0]

    @property
    def nearest(self) -> int:
        """The pattern that is most like the test input."""
        return int(np.abs(self.points - self.test).sum(axis=1).argmin())

    def given(self, per_neuron: Array) -> Any:
        """Flat targets mean one neuron, whose values are not wrapped in a list."""
        return per_neuron if isinstance(self.targets[0], list) else per_neuron[0]

    def inputs(self, points: Array) -> Array:
        return with_ones(points) if self.use_bias else points

    def biases(self, w: Array) -> Array:
        return w[:, -1] if self.use_bias else np.zeros(len(w))

    @derived
    def chances(self) -> Array:
        weights = self.probabilities if len(self.probabilities) else np.ones(len(self.points))
        return weights / weights.sum()

    @derived
    def statistics(self) -> Statistics:
        return Statistics.of(self.inputs(self.points), self.wanted, self.chances)

    @derived
    def surface(self) -> Quadratic:
        return self.statistics.surface

    @derived
    def least_error(self) -> float:
        return float(np.sum((self.wanted - self.inputs(self.points) @ self.statistics.optimum.T) ** 2))

    @derived
    def theory(self) -> dict[str, Any]:
        statistics, optimum = self.statistics, self.statistics.optimum
        return {
            "r": statistics.r,
            "eigenvalues": statistics.eigenvalues,
            "max_learning_rate": statistics.max_rate,
            "w_opt": self.given(optimum[:, : self.size]),
            "b_opt": self.given(self.biases(optimum)),
        }

    @derived
    def sequence(self) -> list[int]:
        """The pattern that each step presents."""
        if self.order == "cyclic":
            return [k % len(self.points) for k in range(self.max_steps)]
        return stream(self.seed, "order").choice(len(self.points), self.max_steps, p=self.chances).tolist()

    def steps(self) -> Steps[Update]:
        z, t, alpha = self.inputs(self.points), self.wanted, self.learning_rate
        w = self.start if self.use_bias else self.start[:, :-1]
        status = yield from lms(w, ((z[q], t[q], alpha) for q in self.sequence))
        return "max_steps" if status == "finished" else status
