"""What the demos that train a multilayer network share: its shape, the nine methods and the stopping rules."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.losses import BLOCK, Loss, TallNetwork, take_rows
from nndgui.engine.methods import BATCHED, SECOND_ORDER, Method, moves
from nndgui.engine.network import pack
from nndgui.engine.preprocessing import TEST, TRAIN
from nndgui.engine.training import Epoch, State, Stopping, initial_weights, side_by_side, train
from nndgui.model.demo import Adjust, CannotCompute, Changes, Steps, derived
from nndgui.model.parameters import Choice, Integer, Number
from nndgui.model.run import Moment
from nndgui.model.table_parameters import Layers, NumberLists, Overruled

from ._sheet import Split

T = TypeVar("T")
NETWORK, TRAINING, STOPPING = "More: network", "More: training", "More: stopping"
ALGORITHMS = {
    "sdbp": "steepest descent",
    "mobp": "momentum",
    "vlbp": "variable learning rate",
    "cg": "conjugate gradient",
    "scg": "scaled conj. gradient",
    "lm": "Levenberg-Marquardt",
    "br": "Bayesian regularization",
    "ekf": "extended Kalman filter",
    "adam": "Adam",
}
LOSSES = {"mse": "mean square", "minkowski": "Minkowski", "cross_entropy": "cross-entropy"}
MOST_FOR_MATRICES = 3000
"""The most weights for the methods that keep an n×n matrix."""
MOST_KEPT = 25_000_000
"""The most weights that the steps of a run may hold together."""
LONG = 10_000
"""With more rows than this, the methods that need only gradients compute in single precision."""
QUICK = 3_000_000
"""Rows times weights for which a pass through the network fits well into a frame."""


class Problem(NamedTuple):
    """Examples as rows, in scaled units, with the set of each and the factor on its loss."""

    points: Array
    targets: Array
    sets: Array
    emphasis: Array | None = None


@dataclass
class Outputs:
    """What the networks `x` give for the examples `index`: all of them, unless `sampled`."""

    x: Array
    index: Array
    sets: Array
    each: Array
    sampled: bool = False
    _kept: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def a(self) -> Array:
        return self.each[0] if len(self.each) == 1 else self.keep("mean", lambda: self.each.mean(axis=0))

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something that follows from these outputs, made once."""
        if key not in self._kept:
            self._kept = dict(list(self._kept.items())[-12:]) | {key: make()}
        return self._kept[key]

    @property
    def by_set(self) -> list[Array]:
        """The places of the training, validation, test and all rows."""
        return self.keep(
            "sets", lambda: [*(np.flatnonzero(self.sets == s) for s in range(3)), np.arange(len(self.sets))]
        )

    def which(self, subset: str) -> int:
        """The index into `by_set` for a subset's name; all rows if that set is empty."""
        wanted = ("train", "validation", "test", "all").index(subset)
        return wanted if len(self.by_set[wanted]) else 3


class Trained(Split[Epoch]):
    hidden = Layers([10], "hidden layers", 4, 50, 256, help="The number of neurons in each hidden layer.")
    algorithm = Choice("scg", "method", ALGORITHMS)
    transfer = Choice("tansig", "hidden neurons", ["tansig", "logsig", "poslin", "purelin"], group=NETWORK)
    init = Choice(
        "nguyen_widrow", "first weights", {"nguyen_widrow": "Nguyen-Widrow", "small": "small", "zeros": "zeros"},
        group=NETWORK,
    )  # fmt: skip
    restarts = Integer(1, "networks trained", 1, 20, group=NETWORK, help="Each starts from other random weights.")
    combine = Choice("best", "of these, use", {"best": "the best", "committee": "all: a committee"}, group=NETWORK)
    start_weights = NumberLists("start weights", 2, group=NETWORK, help="A matrix for each layer, or null.")
    start_biases = NumberLists("start biases", 1, group=NETWORK, help="A vector for each layer, or null.")
    loss = Overruled("mse", "loss F", {"mse": LOSSES["mse"], "minkowski": LOSSES["minkowski"]}, group=TRAINING)
    power = Number(1.5, "Minkowski power K", 1, 4, limits=(1, 10), step=0.1, group=TRAINING)
    learning_rate = Number(0.03, "learning rate α", 1e-4, 10, log=True, positive=True, group=TRAINING)
    momentum = Number(0.9, "momentum γ", 0, 0.99, limits=(0, 1), group=TRAINING)
    batch = Integer(0, "rows per update", 0, 256, limits=(0, 200_000), group=TRAINING, help="0 is all rows at once.")
    mu = Number(0.01, "first μ", 1e-6, 100, log=True, positive=True, group=TRAINING)
    process_noise = Number(1e-4, "process noise q", 0, 0.1, group=TRAINING)
    max_steps = Integer(300, "most steps", 1, 5000, log=True, limits=(1, 20_000), group=STOPPING)
    patience = Integer(
        25, "patience", 0, 200, limits=(0, 5000), group=STOPPING,
        help="Early stopping: steps to wait for a lower validation error. 0 turns it off.",
    )  # fmt: skip
    goal = Number(0, "goal for F", 1e-9, 1, log=True, limits=(0, None), group=STOPPING)
    min_gradient = Number(1e-6, "least ‖g‖", 1e-9, 1, log=True, limits=(0, None), group=STOPPING)
    min_change = Number(0, "least change of F", 1e-9, 1, log=True, limits=(0, None), group=STOPPING)

    # What a demo supplies

    @property
    def problem(self) -> Problem:
        raise NotImplementedError

    @property
    def extent(self) -> tuple[int, int, int]:
        """The numbers of examples, inputs (before any PCA) and outputs, without preparing the data."""
        raise NotImplementedError

    @property
    def last_transfer(self) -> str:
        return "purelin"

    @property
    def penalties(self) -> tuple[float, float]:
        """λ of Σ|w| and of Σw²."""
        return 0.0, 0.0

    # The run

    @property
    def pools(self) -> bool:
        return self.algorithm == "br"

    @property
    def loss_used(self) -> str:
        crossed = self.loss == "cross_entropy"
        return "mse" if self.algorithm in SECOND_ORDER or (crossed and self.last_transfer != "softmax") else self.loss

    @derived
    def network(self) -> TallNetwork:
        sizes = (self.problem.points.shape[1], *self.hidden.tolist(), self.problem.targets.shape[1])
        return TallNetwork(sizes, [self.transfer] * len(self.hidden) + [self.last_transfer])

    @property
    def most_weights(self) -> int:
        _, inputs, outputs = self.extent
        return sum((r + 1) * s for r, s in pairwise([inputs, *self.hidden.tolist(), outputs]))

    def heavy(self) -> bool:
        n, passes = self.most_weights, 12 if self.algorithm == "cg" else 1
        return self.extent[0] * n * passes > QUICK or (self.algorithm in SECOND_ORDER and n > 200)

    def check(self) -> None:
        super().check()
        if self.most_weights * self.max_steps * (self.restarts if self.combine == "committee" else 1) > MOST_KEPT:
            raise ValueError(
                f"max_steps: to be rewound, the run would have to keep over {MOST_KEPT:,} weights, which is the limit; "
                "take fewer steps, neurons or restarts"
            )
        if self.start_weights or self.start_biases:
            self.first_weights(0)

    def first_weights(self, member: int) -> Array:
        layers = self.network.unpack(initial_weights(self.network, self.init, stream(self.seed, "weights", member)))
        parts = [list(part) for part in zip(*layers, strict=True)]
        for part, name in zip(parts, ("start_weights", "start_biases"), strict=True):
            if given := self.read(name):
                if [np.shape(one) for one in given] != [one.shape for one in part]:
                    sizes = ", ".join("×".join(map(str, one.shape)) for one in part)
                    raise ValueError(f"{name}: this network needs an entry for each layer, of sizes {sizes}")
                part[:] = given
        return pack(*(one for layer in zip(*parts, strict=True) for one in layer))

    def _member(self, member: int) -> Iterator[State | None]:
        p, t, sets, emphasis = self.problem
        if member and self.combine == "committee" and self.split_mode == "random":
            sets, free = sets.copy(), self.redrawn
            sets[free] = stream(self.seed, "split", member).permutation(sets[free])
        name, kind = self.algorithm, self.loss_used
        whole = Loss(self.network, p, t, kind, self.power if kind == "minkowski" else 2.0, emphasis)
        if len(p) > LONG and name not in SECOND_ORDER:
            whole = whole.in_single_precision()
        training, *held_out = (whole.on(np.flatnonzero(sets == s)) for s in range(3))
        l1, l2 = (0.0, 0.0) if name in SECOND_ORDER else self.penalties
        method = Method(name, self.learning_rate, self.momentum, self.batch, self.mu, self.process_noise)
        way = moves(
            method, replace(training, l1=l1, l2=l2), self.first_weights(member), stream(self.seed, "order", member)
        )
        yield from train(
            way, held_out, Stopping(self.max_steps, self.goal, self.min_gradient, self.min_change, self.patience)
        )

    @property
    def redrawn(self) -> Array:
        """The examples that each member of a committee divides afresh into training and validation."""
        return self.problem.sets != TEST

    def steps(self) -> Steps[Epoch]:
        n, committee = self.network.count, self.restarts > 1 and self.combine == "committee"
        run = side_by_side([self._member(member) for member in range(self.restarts)], committee)
        if self.algorithm in SECOND_ORDER and n * n * self.restarts > MOST_FOR_MATRICES**2:
            yield next(filter(None, run))
            raise CannotCompute(
                f"with n = {n:,} weights its n×n matrices are too large. Use scaled conjugate gradient."
            )
        return (yield from run)

    def follow(self, changes: dict[str, Any]) -> Changes:
        if {"hidden", "init"} & changes.keys():
            changes = {"start_weights": None, "start_biases": None} | changes
        return super().follow(changes)

    def adjust(self) -> Mapping[str, Adjust]:
        name = self.algorithm
        return {
            **super().adjust(),
            "loss": Adjust(enabled=name not in SECOND_ORDER),
            "power": Adjust(visible=self.loss_used == "minkowski"),
            "learning_rate": Adjust(enabled=name in (*BATCHED, "vlbp")),
            "momentum": Adjust(visible=name in ("mobp", "vlbp")),
            "batch": Adjust(enabled=name in BATCHED),
            "mu": Adjust(visible=name in ("lm", "br")),
            "process_noise": Adjust(visible=name == "ekf"),
            "patience": Adjust(enabled=name != "br"),
            "combine": Adjust(enabled=self.restarts > 1),
        }

    # Outputs

    def respond(self, members: Array, p: Array) -> Array:
        """The outputs of each network."""
        blocks = np.split(p, range(BLOCK, len(p), BLOCK))
        return np.array([np.concatenate([self.network.output(x, block) for block in blocks]) for x in members])

    @derived
    def _latest(self) -> dict[bool, Outputs]:
        """The outputs last computed, on a sample and on all examples. They hold while the examples and network do."""
        _ = self.problem, self.network
        return {}

    def _outputs(self, x: Array, index: Array | None = None) -> Outputs:
        kept, (p, _, sets, _) = self._latest.get(index is not None), self.problem
        if kept is None or kept.x is not x:
            rows = np.arange(len(p)) if index is None else index
            each = self.respond(x, p if index is None else take_rows(p, index))
            kept = self._latest[index is not None] = Outputs(x, rows, sets[rows], each, index is not None)
        return kept

    def outputs(self, at: Moment[Epoch]) -> Outputs:
        return self._outputs(at.step.x)

    def outputs_in_parts(self, weights: bytes) -> Iterator[Outputs | None]:
        x, (p, _, sets, _), parts = np.frombuffer(weights).reshape(-1, self.network.count), self.problem, []
        for start in range(0, len(p), size := max(QUICK // x.size, 16)):
            parts.append(self.respond(x, p[start : start + size]))
            yield None
        yield Outputs(x, np.arange(len(p)), sets, np.concatenate(parts, axis=1))

    def seen(self, at: Moment[Epoch]) -> Outputs:
        """The outputs to draw. For a long table they are those of a sample until the rest has been computed."""
        x, total = at.step.x, len(self.problem.points)
        if (most := min(max(QUICK // x.size, 200), 8000)) >= total:
            return self._outputs(x)
        if at.outcome != "running" and (whole := at.later(self.outputs_in_parts, x.tobytes())):
            return whole
        return self._outputs(x, np.linspace(0, total - 1, most).astype(int))

    @derived
    def baseline(self) -> float:
        """The training F of a network that ignores its inputs."""
        t = self.problem.targets[np.flatnonzero(self.problem.sets == TRAIN)[:5000]]
        known = ~np.isnan(t)
        mean = np.add.reduce(t, where=known) / np.maximum(known.sum(axis=0), 1)
        if self.loss_used == "cross_entropy":
            return float(np.add.reduce(t * np.log(t / mean), None, where=t > 0)) / max(len(t), 1)
        power = self.power if self.loss_used == "minkowski" else 2
        return float(np.add.reduce(np.abs(t - mean) ** power, None, where=known)) / max(int(known.sum()), 1)

    def training_results(self, at: Moment[Epoch]) -> dict[str, Any]:
        state = at.step.state
        layers = self.network.unpack(state.x)
        return {
            "weights": [w for w, _ in layers],
            "biases": [b for _, b in layers],
            "weight_count": self.network.count,
            "performance": state.f[0],
            "best_step": state.best_step,
            "gamma": state.gamma,
        }
