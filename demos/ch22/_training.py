"""What the demos that train a multilayer network share: its shape, the nine methods and the stopping rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar, cast

import numpy as np

from nndgui.demo import (
    EMPTY,
    GIVEN,
    Adjust,
    Array,
    CannotCompute,
    Changes,
    Choice,
    Component,
    Integer,
    Moment,
    Needs,
    Number,
    Status,
    Steps,
    Switch,
    _,
    derived,
    stream,
)
from nndgui.engine.network import pack
from nndgui.engine.workbench.losses import BLOCK, Loss, TallNetwork, take_rows
from nndgui.engine.workbench.methods import BATCHED, SECOND_ORDER, Method, moves
from nndgui.engine.workbench.preprocessing import TEST, TRAIN
from nndgui.engine.workbench.training import Epoch, State, Stopping, initial_weights, side_by_side, train
from nndgui.model.data.parameters import Layers, NumberLists, Overruled
from nndgui.model.parameters import OptionalInteger

from ._common import FRESH_START, NETWORK, STOPPING, TRAINING
from ._split import Split
from ._task import Outline, Outputs, Problem, Task

ALGORITHMS = {
    "sdbp": _("steepest descent"),
    "mobp": _("momentum"),
    "vlbp": _("variable learning rate"),
    "cg": _("conjugate gradient"),
    "scg": _("scaled conj. gradient"),
    "lm": _("Levenberg-Marquardt"),
    "br": _("Bayesian regularization"),
    "ekf": _("extended Kalman filter"),
    "adam": _("Adam"),
}
FIRST_ORDER = tuple(name for name in ALGORITHMS if name not in SECOND_ORDER)
LOSSES = {"mse": _("mean square"), "minkowski": _("Minkowski"), "cross_entropy": _("cross-entropy")}
MOST_FOR_MATRICES = 3000
"""The most weights for the methods that keep an n×n matrix."""
MOST_KEPT = 25_000_000
"""The most weights that the steps of a run may hold together."""
LONG = 10_000
"""With more rows than this, the methods that need only gradients compute in single precision."""
WARM_UP = 30
"""The steps of Adam with which the fast methods begin on a long table."""
QUICK = 3_000_000
"""Rows times weights for which a pass through the network fits well into a frame."""


class Training(Component):
    """A multilayer network, trained on the task of the demo that holds this and a `Split`."""

    hidden = Layers([10], _("hidden layers"), 4, 50, 256, help=_("The number of neurons in each hidden layer."))
    algorithm = Choice("scg", _("method"), ALGORITHMS)
    transfer = Choice("tansig", _("hidden neurons"), ["tansig", "logsig", "poslin", "purelin"], group=NETWORK)
    init = Choice(
        "nguyen_widrow",
        _("initial weights"),
        {"nguyen_widrow": _("Nguyen-Widrow"), "small": _("small"), "zeros": _("zeros")},
        group=NETWORK,
    )
    restarts = Integer(
        1, _("networks trained"), 1, 20, group=NETWORK, help=_("Each network starts from other random weights.")
    )
    combine = Choice(
        "best", _("network to use"), {"best": _("the best one"), "committee": _("all, as a committee")}, group=NETWORK
    )
    start_weights = NumberLists(_("start weights"), 2, group=NETWORK, help=_("A matrix for each layer, or null."))
    start_biases = NumberLists(_("start biases"), 1, group=NETWORK, help=_("A vector for each layer, or null."))
    loss = Overruled("mse", _("loss $F$"), {"mse": LOSSES["mse"], "minkowski": LOSSES["minkowski"]}, group=TRAINING)
    power = Number(1.5, _("Minkowski power $K$"), 1, 4, limits=(1, 10), step=0.1, group=TRAINING)
    learning_rate = Number(0.03, _("learning rate $α$"), 1e-4, 10, log=True, positive=True, group=TRAINING)
    momentum = Number(0.9, _("momentum $γ$"), 0, 0.99, limits=(0, 1), group=TRAINING)
    batch = Integer(
        0,
        _("rows per update"),
        0,
        256,
        limits=(0, 200_000),
        group=TRAINING,
        help=_("With 0, each update uses all rows."),
    )
    mu = Number(0.01, _("initial $μ$"), 1e-6, 100, log=True, positive=True, group=TRAINING)
    process_noise = Number(1e-4, _("process noise $q$"), 0, 0.1, group=TRAINING)
    damping_rule = Choice(
        "moller",
        _("growth of $λ$"),
        {"moller": _("Møller's rule"), "fourfold": _("fourfold")},
        group=TRAINING,
        help=_("λ grows after a poor move. If it grows fourfold, the method may stand still for twenty steps."),
    )
    bound_noise = Switch(
        True,
        _("limit the noise estimate"),
        group=TRAINING,
        help=_("Without this limit, the first steps on a short table may take all errors for noise and learn nothing."),
    )
    warm_up = OptionalInteger(
        None,
        _("warm-up steps"),
        0,
        50,
        limits=(0, 5000),
        group=TRAINING,
        help=_(
            "Adam takes this many steps on small batches before the method starts. If this is empty, it takes {steps} "
            "for over {rows:,} rows with scaled conjugate gradient, Levenberg-Marquardt or Bayesian regularization."
        ).format(steps=WARM_UP, rows=LONG),
    )
    max_steps = Integer(300, _("maximum steps"), 1, 5000, log=True, limits=(1, 20_000), group=STOPPING)
    patience = Integer(
        25,
        _("patience"),
        0,
        200,
        limits=(0, 5000),
        group=STOPPING,
        help=_("Training stops after this many steps without a lower validation error. With 0 it goes on."),
    )
    goal = Number(0, _("goal for $F$"), 1e-9, 1, log=True, limits=(0, None), group=STOPPING)
    min_gradient = Number(1e-6, _("minimum $‖𝐠‖$"), 1e-9, 1, log=True, limits=(0, None), group=STOPPING)
    min_change = Number(0, _("minimum change of $F$"), 1e-9, 1, log=True, limits=(0, None), group=STOPPING)

    needs: ClassVar[Sequence[Needs]] = (
        Needs("learning_rate", "algorithm", *BATCHED, "vlbp"),
        Needs("momentum", "algorithm", "mobp", "vlbp"),
        Needs("batch", "algorithm", *BATCHED),
        Needs("mu", "algorithm", "lm", "br"),
        Needs("process_noise", "algorithm", "ekf"),
        Needs("damping_rule", "algorithm", "scg"),
        Needs("bound_noise", "algorithm", "br"),
        Needs("loss", "algorithm", *FIRST_ORDER, unless=lambda demo: demo.loss == "mse"),
        Needs("power", "loss", "minkowski"),
        Needs("power", "algorithm", *FIRST_ORDER),
        Needs("patience", "split", unless=lambda demo: demo.split[1] or not demo.patience),
        Needs("patience", "algorithm", unless=lambda demo: not (Split.of(demo).pools and demo.patience)),
        Needs("combine", "restarts", unless=lambda demo: demo.restarts > 1),
        Needs("transfer", "hidden", GIVEN),
        Needs("init", "start_weights", EMPTY, unless=lambda demo: not demo.start_biases, implied=True),
    )

    @property
    def outline(self) -> Outline:
        return cast(Task, self.demo).outline

    @property
    def problem(self) -> Problem:
        return cast(Task, self.demo).problem

    @property
    def splitting(self) -> Split:
        return Split.of(self.demo)

    # The run

    @property
    def penalties_used(self) -> tuple[float, float]:
        return (0.0, 0.0) if self.algorithm in SECOND_ORDER else self.outline.penalties

    @property
    def warm_up_steps(self) -> int:
        """Unasked, there is no warm-up where the method itself, or what it does from given weights, is the point."""
        if self.warm_up is not None:
            return self.warm_up
        long = self.outline.examples > LONG and self.algorithm in ("scg", "lm", "br")
        return WARM_UP if long and not self.start_weights and self.init != "zeros" else 0

    @property
    def loss_used(self) -> str:
        crossed = self.loss == "cross_entropy"
        return (
            "mse"
            if self.algorithm in SECOND_ORDER or (crossed and self.outline.last_transfer != "softmax")
            else self.loss
        )

    @derived
    def network(self) -> TallNetwork:
        sizes = (self.problem.points.shape[1], *self.hidden.tolist(), self.problem.targets.shape[1])
        return TallNetwork(sizes, [self.transfer] * len(self.hidden) + [self.outline.last_transfer])

    @property
    def most_weights(self) -> int:
        return sum((r + 1) * s for r, s in pairwise([self.outline.inputs, *self.hidden.tolist(), self.outline.outputs]))

    def heavy(self) -> bool:
        n = self.most_weights
        passes = 12 if self.algorithm == "cg" else 1
        return self.outline.examples * n * passes > QUICK or (self.algorithm in SECOND_ORDER and n > 200)

    def check(self) -> None:
        if self.most_weights * self.max_steps * (self.restarts if self.combine == "committee" else 1) > MOST_KEPT:
            refusal = _(
                "max_steps: to be rewound, the run would have to keep over {most:,} weights, which is the limit; "
                "take fewer steps, neurons or restarts"
            )
            raise ValueError(refusal.format(most=MOST_KEPT))
        if self.start_weights or self.start_biases:
            self.first_weights(0)

    def first_weights(self, member: int) -> Array:
        layers = self.network.unpack(
            initial_weights(self.network, self.init, stream(self.splitting.seed, "weights", member))
        )
        parts = [list(part) for part in zip(*layers, strict=True)]
        for part, name in zip(parts, ("start_weights", "start_biases"), strict=True):
            if given := self.read(name):
                if [np.shape(one) for one in given] != [one.shape for one in part]:
                    sizes = ", ".join("×".join(map(str, one.shape)) for one in part)
                    refusal = _("{name}: this network needs an entry for each layer, of sizes {sizes}")
                    raise ValueError(refusal.format(name=name, sizes=sizes))
                part[:] = given
        return pack(*(one for layer in zip(*parts, strict=True) for one in layer))

    def _member(self, member: int) -> Iterator[State | None]:
        p, t, sets, emphasis, _groups = self.problem
        if member and self.redraws:
            sets = self.redrawn_sets(stream(self.splitting.seed, "split", member))
        name = self.algorithm
        kind = self.loss_used
        whole = Loss(self.network, p, t, kind, self.power if kind == "minkowski" else 2.0, emphasis)
        if len(p) > LONG and name not in SECOND_ORDER:
            whole = whole.in_single_precision()
        training, *held_out = (whole.on(np.flatnonzero(sets == s)) for s in range(3))
        l1, l2 = self.penalties_used
        settings = self.learning_rate, self.momentum, self.batch, self.mu, self.process_noise
        method = Method(
            name,
            *settings,
            fourfold=self.damping_rule == "fourfold",
            warm_up=self.warm_up_steps,
            bound_noise=self.bound_noise,
        )
        way = moves(
            method,
            replace(training, l1=l1, l2=l2),
            self.first_weights(member),
            stream(self.splitting.seed, "order", member),
        )
        yield from train(
            way, held_out, Stopping(self.max_steps, self.goal, self.min_gradient, self.min_change, self.patience)
        )

    @property
    def redraws(self) -> bool:
        """Whether the members of a committee have training and validation sets of their own."""
        return (
            self.restarts > 1 and self.combine == "committee" and self.splitting.split_mode in ("random", "stratified")
        )

    def redrawn_sets(self, rng: np.random.Generator) -> Array:
        """The sets of another member of a committee. The test set is the same for all."""
        sets = self.problem.sets.copy()
        groups = np.zeros_like(sets) if self.problem.groups is None else self.problem.groups
        for group in range(groups.max(initial=0) + 1):
            free = (sets != TEST) & (groups == group)
            sets[free] = rng.permutation(sets[free])
        return sets

    def steps(self) -> Steps[Epoch]:
        n = self.network.count
        committee = self.restarts > 1 and self.combine == "committee"
        run = side_by_side([self._member(member) for member in range(self.restarts)], committee)
        if self.algorithm in SECOND_ORDER and n * n * self.restarts > MOST_FOR_MATRICES**2:
            yield next(filter(None, run))
            refusal = _("with n = {n:,} weights its n×n matrices are too large. Use scaled conjugate gradient.")
            raise CannotCompute(refusal.format(n=n))
        return (yield from run)

    def follow(self, changes: dict[str, Any]) -> Changes:
        if {"hidden", "init"} & changes.keys():
            changes = FRESH_START | changes
        return changes

    def adjust(self) -> Mapping[str, Adjust]:
        name = self.algorithm
        return {
            "loss": Adjust(enabled=name not in SECOND_ORDER),
            "power": Adjust(visible=self.loss_used == "minkowski"),
            "momentum": Adjust(visible=name in ("mobp", "vlbp")),
            "mu": Adjust(visible=name in ("lm", "br")),
            "process_noise": Adjust(visible=name == "ekf"),
            "damping_rule": Adjust(visible=name == "scg"),
            "bound_noise": Adjust(visible=name == "br"),
            "patience": Adjust(enabled=bool(self.splitting.split[1]) and not self.splitting.pools),
        }

    # Outputs

    def respond(self, members: Array, p: Array) -> Array:
        """The outputs of each network."""
        blocks = np.split(p, range(BLOCK, len(p), BLOCK))
        return np.array([np.concatenate([self.network.output(x, block) for block in blocks]) for x in members])

    @derived
    def _latest(self) -> dict[bool, Outputs]:
        """The outputs last computed, on a sample and on all examples. They hold while the examples and network do."""
        _depends_on = self.problem, self.network
        return {}

    def _outputs(self, x: Array, index: Array | None = None) -> Outputs:
        kept = self._latest.get(index is not None)
        p = self.problem.points
        sets = self.problem.sets
        if kept is None or kept.x is not x:
            rows = np.arange(len(p)) if index is None else index
            each = self.respond(x, p if index is None else take_rows(p, index))
            kept = self._latest[index is not None] = Outputs(x, rows, sets[rows], each, index is not None)
        return kept

    def outputs(self, at: Moment[Epoch]) -> Outputs:
        return self._outputs(at.step.x)

    def outputs_in_parts(self, weights: bytes) -> Iterator[Outputs | None]:
        x = np.frombuffer(weights).reshape(-1, self.network.count)
        p = self.problem.points
        sets = self.problem.sets
        parts = []
        for start in range(0, len(p), size := max(QUICK // x.size, 16)):
            parts.append(self.respond(x, p[start : start + size]))
            yield None
        yield Outputs(x, np.arange(len(p)), sets, np.concatenate(parts, axis=1))

    def seen(self, at: Moment[Epoch]) -> Outputs:
        """The outputs to draw. For a long table they are those of a sample until the rest has been computed."""
        x = at.step.x
        total = len(self.problem.points)
        if (most := min(max(QUICK // x.size, 200), 8000)) >= total:
            return self._outputs(x)
        if at.outcome != Status.RUNNING and (whole := at.side_result(self.outputs_in_parts, x.tobytes())):
            return whole
        return self._outputs(x, np.linspace(0, total - 1, most).astype(int))

    @derived
    def baseline(self) -> float:
        """The training F of a network that ignores its inputs."""
        t = take_rows(self.problem.targets, np.flatnonzero(self.problem.sets == TRAIN))
        known = ~np.isnan(t)
        mean = np.add.reduce(t, where=known) / np.maximum(known.sum(axis=0), 1)
        if self.loss_used == "cross_entropy":
            present = t > 0
            return float(t[present] @ np.log(t[present] / np.broadcast_to(mean, t.shape)[present])) / max(len(t), 1)
        power = self.power if self.loss_used == "minkowski" else 2
        return float(np.add.reduce(np.abs(t - mean) ** power, None, where=known)) / max(int(known.sum()), 1)

    def training_results(self, at: Moment[Epoch]) -> dict[str, Any]:
        state = at.step.state
        layers = self.network.unpack(state.x)
        return {
            "weights": [w for w, _b in layers],
            "biases": [b for _w, b in layers],
            "weight_count": self.network.count,
            "performance": state.f[0],
            "best_step": state.best_step,
            "gamma": state.gamma,
            "warm_up_steps": self.warm_up_steps,
        }
