"""A layer of linear neurons and any small data set, as parameters, and their training by LMS."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from itertools import repeat
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    Choice,
    Demo,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Status,
    Steps,
    Switch,
    _,
    derived,
    diverged,
    ngettext,
    stream,
)
from nndgui.engine.algebra.least_squares import with_ones
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import padded, replaced, sized
from nndgui.engine.supervised.lms import Statistics, Update, lms, mean_lms
from nndgui.model.parameters import Data, Size
from nndgui.picture.diagrams.pixels import read_pictures

from ._predictor import GROUP as DATA
from ._predictor import Predictor, Source

MOST, LONGEST, NEURONS = 12, 25, 4
LETTERS = read_pictures("""
    ###.  .###  ###.  .###  ###.  .###
    .#..  ..#.  #...  .#..  ##..  .##.
    .#..  ..#.  ###.  .###  #...  .#..
    .#..  ..#.  ###.  .###  #...  .#..
""")


class Finding(IntEnum):
    """The steps of the analysis, which come after those of LMS."""

    TARGETS = 1
    CORRELATION = 2
    OPTIMUM = 3
    RATE = 4
    CONTOURS = 5


def flat_or_rows(flat: Size, *rows: Size) -> Callable[[Any], Any]:
    """Reads a number, a list of numbers or, if their shape is given, rows of numbers."""

    def read(value: Any) -> Any:
        value = value if isinstance(value, list) else [value]
        shape = rows if rows and value and isinstance(value[0], list) else (flat,)
        return Numbers(value, "", -1, 1, shape=shape).default.tolist()

    return read


class Adaline(Demo[Update]):
    learning_rate = Number(0.03, _("learning rate $α$"), 0, 0.5)
    max_steps = Integer(200, _("number of LMS steps"), 0, 2000, limits=(0, 10_000))
    order = Choice("cyclic", _("order of the patterns"), {"random": _("random"), "cyclic": _("cyclic")})
    use_bias = Switch(True, _("use a bias"))
    analyze = Switch(
        False,
        _("then work out the optimum"),
        help=_("Five more steps find h, R, the optimal weights, the largest stable learning rate and the contours."),
    )
    predictor = Predictor()
    points = Numbers(LETTERS, _("patterns"), -1, 1, shape=[(1, MOST), (1, LONGEST)], symbol="p", group=DATA)
    targets = Data(
        [60, 60, 0, 0, -60, -60],
        _("targets"),
        flat_or_rows((1, MOST), (1, MOST), (1, NEURONS)),
        examples=[[[1, 0]] * 6, [0] * 6, [1e9] * 6],
        help=_("Give a number for each pattern. For several neurons, give a row for each pattern."),
        place="none",
    )
    probabilities = Numbers(
        [],
        _("probabilities"),
        0,
        1,
        shape=[(0, MOST)],
        symbol="P",
        help=_("If there are none, all patterns are equally likely."),
        group=DATA,
    )
    p = Numbers(
        [],
        _("test input $𝐩$"),
        -1,
        1,
        shape=[(0, LONGEST)],
        sliders=False,
        help=_("If it is empty, the first pattern is tested."),
        group=DATA,
    )
    w = Data(
        [],
        _("initial weights"),
        flat_or_rows((0, LONGEST), (1, NEURONS), (1, LONGEST)),
        examples=[[1] * 16],
        place="none",
    )
    b = Data([], _("initial bias"), flat_or_rows((0, NEURONS)), examples=[5, [1, 2]], place="none")
    show_start = Switch(
        False, _("Initial weights"), place="stage", help=_("Type the initial weights, or change the number of neurons.")
    )
    seed = Seed(group=DATA)

    needs = (
        Needs("b", "use_bias", True, implied=True),
        Needs("seed", "order", "random", implied=True),
        Needs(
            "p",
            "points",
            unless=lambda demo: len(demo.p) in (0, demo.size),
            message=_("p has no effect unless it has as many numbers as each row of points"),
        ),
    )

    def check(self) -> None:
        for name, values in (("targets", self.targets), ("probabilities", self.probabilities)):
            if len(values) and len(values) != len(self.points):
                text = _("{name}: needs one for each pattern, so {wanted}, not {found}")
                raise ValueError(text.format(name=name, wanted=len(self.points), found=len(values)))
        if len(self.probabilities) and not self.probabilities.any():
            raise ValueError(_("probabilities: at least one must be above 0"))
        neurons = self.wanted.shape[1]
        if self.w and np.atleast_2d(self.w).shape != (neurons, self.size):
            text = _("w: needs a row for each neuron and a column for each input, so {rows}×{columns}, or [] for zeros")
            raise ValueError(text.format(rows=neurons, columns=self.size))
        if len(self.b) not in (0, neurons):
            text = ngettext("b: needs {n} number, or [] for zeros", "b: needs {n} numbers, or [] for zeros", neurons)
            raise ValueError(text.format(n=neurons))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """New patterns get targets and probabilities, and initial values that no longer fit give way to zeros."""
        if changes.get("source", self.source) != self.source:
            changes = {"w": [], "b": [], "p": []} | changes
        if changes.get("source", self.source) != Source.PATTERNS:
            return changes
        points = self.parameters["points"].clean(changes.get("points", self.points))
        if len(points) != len(self.points):
            changes.setdefault("targets", padded(np.array(self.targets), len(points)))
            if len(self.probabilities):
                more = [self.probabilities.mean()] * len(points)
                changes.setdefault("probabilities", [*self.probabilities, *more][: len(points)])
        if "p" not in changes and len(self.p) not in (0, points.shape[1]):
            changes["p"] = []
        neurons = np.size(self.parameters["targets"].clean(changes.get("targets", self.targets))[0])
        if (neurons, points.shape[1]) == (self.wanted.shape[1], self.size):
            return changes
        return {"w": [], "b": []} | changes

    def without(self, q: int) -> Changes:
        return {
            name: np.delete(self.values[name], slice(q, q + 1), 0) for name in ("points", "targets", "probabilities")
        }

    @property
    def source(self) -> Source:
        return Source(self.predictor.source)

    @property
    def predicts(self) -> bool:
        return self.source != Source.PATTERNS

    @property
    def biased(self) -> bool:
        return self.use_bias and not self.predicts

    @property
    def patterns(self) -> Array:
        """The inputs that are presented, as rows."""
        return self.predictor.delayed if self.predicts else self.points

    @property
    def size(self) -> int:
        return self.patterns.shape[1]

    @derived
    def wanted(self) -> Array:
        """The targets, with a column for each neuron."""
        if self.predicts:
            return self.predictor.samples[:, None]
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
        return {"targets": sized(self.wanted, neurons), "w": start[:, :-1], "b": start[:, -1]}

    @property
    def test(self) -> Array:
        return self.p if len(self.p) == self.size else self.patterns[0]

    @property
    def nearest(self) -> int:
        """The pattern that is most like the test input."""
        return int(np.abs(self.patterns - self.test).sum(axis=1).argmin())

    def given(self, per_neuron: Array) -> Any:
        """Flat targets mean one neuron, whose values are not wrapped in a list."""
        return per_neuron if isinstance(self.targets[0], list) and not self.predicts else per_neuron[0]

    def inputs(self, points: Array) -> Array:
        return with_ones(points) if self.biased else points

    def outputs(self, w: Array, points: Array) -> Array:
        """A row for each point, with a column for each neuron."""
        return self.inputs(points) @ w.T

    def biases(self, w: Array) -> Array:
        return w[:, -1] if self.biased else np.zeros(len(w))

    @derived
    def chances(self) -> Array:
        weights = self.probabilities if len(self.probabilities) and not self.predicts else np.ones(len(self.patterns))
        return weights / weights.sum()

    @derived
    def statistics(self) -> Statistics:
        if self.source == Source.AUTOCORRELATION:
            return Statistics.of_predictor(self.predictor.autocorrelation)
        return Statistics.of(self.inputs(self.patterns), self.wanted, self.chances)

    @derived
    def surface(self) -> Quadratic:
        return self.statistics.surface

    @derived
    def least_error(self) -> float:
        return float(np.sum((self.wanted - self.outputs(self.statistics.optimum, self.patterns)) ** 2))

    @derived
    def theory(self) -> dict[str, Any]:
        statistics, optimum = self.statistics, self.statistics.optimum
        return {
            "r": statistics.r,
            "h": self.given(statistics.h.T),
            "c": statistics.c,
            "eigenvalues": statistics.eigenvalues,
            "max_learning_rate": statistics.max_rate,
            "w_opt": self.given(optimum[:, : self.size]),
            "b_opt": self.given(self.biases(optimum)),
        }

    @derived
    def sequence(self) -> list[int]:
        """The pattern that each step presents."""
        if not len(self.patterns):
            return []
        if self.order == "cyclic":
            return [k % len(self.patterns) for k in range(self.max_steps)]
        return stream(self.seed, "order").choice(len(self.patterns), self.max_steps, p=self.chances).tolist()

    def marked_pattern(self, at: Moment[Update]) -> int | None:
        """The pattern that this step has presented or, while Ask is on, the one that comes next."""
        index = at.k if at.asking else at.k - 1
        return self.sequence[index] if 0 <= index < len(self.sequence) else None

    def finding(self, at: Moment[Update]) -> Finding | None:
        """What this step has worked out, if it belongs to the analysis."""
        return Finding(at.k - self.max_steps) if at.k > self.max_steps else None

    def shows(self, at: Moment[Update], finding: Finding) -> bool:
        """Whether the picture may show a result of the analysis. With Ask on, it must have been worked out."""
        return not at.asking or (self.finding(at) or 0) >= finding

    def retargeted(self, i: int, q: int, value: float) -> Changes:
        """With another target of neuron i for pattern q."""
        return {"targets": replaced(self.wanted, (q, i), value).reshape(np.shape(self.targets))}

    def steps(self) -> Steps[Update]:
        z, t, alpha = self.inputs(self.patterns), self.wanted, self.learning_rate
        w = self.start if self.biased else self.start[:, :-1]
        if self.source == Source.AUTOCORRELATION:
            training = mean_lms(w, self.statistics, alpha, self.max_steps)
        else:
            training = lms(w, ((z[q], t[q], alpha) for q in self.sequence))
        for update in training:
            yield update
        if self.max_steps and diverged(update.w):
            return Status.DIVERGED
        if not self.analyze:
            return Status.MAX_STEPS
        yield from repeat(update, len(Finding))
        return Status.FINISHED
