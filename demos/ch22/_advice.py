"""Why a network's errors are high (p. 22-27). Many causes look alike, so each remedy is tried before it is advised."""

from collections.abc import Generator, Iterator
from enum import StrEnum
from typing import NamedTuple, Protocol, cast

import numpy as np

from nndgui.demo import Array, Changes, Component, Moment, Status, _, ngettext, num, sentences
from nndgui.engine.workbench.methods import BATCHED, SECOND_ORDER
from nndgui.engine.workbench.preprocessing import TRAIN
from nndgui.engine.workbench.training import Epoch, Stop

from ._common import FRESH_START
from ._training import Training

HIGH = 0.4
"""Errors are high above this share of those of a network that ignores its inputs."""
HELPS = np.array([0.75, 0.85])
"""A remedy must bring the errors on the training rows, and on the others, down to these shares."""
USUAL_RATES = {"adam": (0.03, 0.003), "sdbp": (0.3, 0.03, 0.003), "mobp": (0.3, 0.03, 0.003), "vlbp": (0.03,)}
MOST_WORK = 6e8
"""The rows times weights that one trial may take in all, which is about a second."""
UPDATE_WORK = 60_000
"""What an update costs in the same measure, however few its rows."""
NARROW = 8
"""The fewest neurons to which a layer is widened."""


class Remedy(NamedTuple):
    """`reason` names the cause and what to do. An `unusual` setting is suspected even without a trial."""

    changes: Changes
    reason: str
    unusual: bool = False


class Finding(NamedTuple):
    """A sentence that names the cause. Without one, whether every remedy was tried."""

    cause: str = ""
    thorough: bool = False


class Advised(Protocol):
    """A demo that holds an `Adviser`."""

    @property
    def widest_layer(self) -> int:
        """The most neurons in a layer that the advice tries."""

    def own_remedies(self) -> Iterator[Remedy]:
        """Changes of the demo's own parameters that may lower high errors."""


class Adviser(Component):
    """Tries the remedies in the background."""

    def investigation(self, weights: bytes, status: StrEnum) -> Iterator[Finding | None]:
        training = Training.of(self.demo)
        return investigate(training, np.frombuffer(weights).reshape(-1, training.network.count), status)


def _advised(training: Training) -> Advised:
    return cast(Advised, training.demo)


def _rates(training: Training) -> Iterator[Remedy]:
    usual = USUAL_RATES.get(training.algorithm, ())
    for rate in usual:
        factor = max(rate / training.learning_rate, training.learning_rate / rate)
        if factor >= 2:
            if training.learning_rate > rate:
                reason = _("The learning rate is too large: try {rate}.").format(rate=num(rate))
            else:
                reason = _("The learning rate is too small: try {rate}.").format(rate=num(rate))
            yield Remedy({"learning_rate": rate}, reason, rate == usual[0] and factor > 9)
    if training.algorithm in ("mobp", "vlbp") and training.momentum > 0.95:
        yield Remedy({"momentum": 0.9}, _("The momentum is too large: try 0.9."), training.momentum > 0.99)


def _neurons(training: Training, x: Array) -> Iterator[Remedy]:
    if len(training.hidden) and training.init == "zeros" and not training.start_weights:
        reason = _("Neurons that start from zero weights stay alike: start from random ones.")
        yield Remedy({"init": "nguyen_widrow"}, reason, True)
    if len(training.hidden) and training.transfer == "poslin":
        points = training.problem.points
        dead = [~layer.a.any(axis=0) for layer in training.network.forward(x, points[:: len(points) // 1000 + 1])[:-1]]
        if any(layer.mean() >= 0.5 for layer in dead):
            neurons = sum(int(layer.sum()) for layer in dead)
            reason = ngettext(
                "{neurons} neuron is dead, with the output 0 for every input: try tansig.",
                "{neurons} neurons are dead, with the output 0 for every input: try tansig.",
                neurons,
            ).format(neurons=neurons)
            yield Remedy({"transfer": "tansig", **FRESH_START}, reason, True)
    if len(training.hidden) and training.transfer == "purelin":
        yield Remedy({"transfer": "tansig"}, _("Layers of linear neurons make a linear network: try tansig."), True)


def _stopping(training: Training, status: StrEnum) -> Iterator[Remedy]:
    rules: dict[str, str] = {
        Stop.GOAL: "goal",
        Stop.GRADIENT: "min_gradient",
        Stop.CHANGE: "min_change",
        Stop.VALIDATION: "patience",
    }
    if name := rules.get(status):
        declared = training.demo.parameters[name]
        if training.read(name) != declared.default:
            reason = _("Training stopped too soon: reset “{setting}”.").format(setting=declared.label)
            yield Remedy({name: declared.default}, reason, True)
    if status == Status.MAX_STEPS:
        usual = training.demo.parameters["max_steps"].default
        more = usual if 4 * training.max_steps <= usual else 4 * training.max_steps
        reason = _("Training had too few steps: try {steps}.").format(steps=more)
        yield Remedy({"max_steps": more}, reason, more == usual)


def _size(training: Training) -> Iterator[Remedy]:
    if not len(training.hidden):
        layers = {"hidden": training.demo.parameters["hidden"].default, **FRESH_START}
        yield Remedy(layers, _("With no hidden layer the network is linear in its inputs: add one."), True)
    elif training.hidden.min() < _advised(training).widest_layer:
        wider = np.maximum(training.hidden, np.clip(2 * training.hidden, NARROW, _advised(training).widest_layer))
        reason = _("The network is too small: try more neurons.")
        yield Remedy({"hidden": wider, **FRESH_START}, reason, bool(training.hidden.min() <= 2))


def remedies(training: Training, x: Array, status: StrEnum) -> Iterator[Remedy]:
    """The learning rate comes first: while it is too large, any other change may seem to help by chance."""
    yield from _rates(training)
    yield from _advised(training).own_remedies()
    yield from _neurons(training, x)
    yield from _stopping(training, status)
    if training.start_weights or training.start_biases:
        yield Remedy(FRESH_START, _("The given start weights are poor: start from random ones."))
    if len(training.hidden) and training.transfer == "logsig":
        yield Remedy({"transfer": "tansig"}, _("Neurons with logsig learn slowly: try tansig."))
    yield from _size(training)
    if training.algorithm in ("sdbp", "mobp", "vlbp"):
        yield Remedy({"algorithm": "scg"}, _("This method is too slow here: try scaled conjugate gradient."))


def _affordable(training: Training) -> bool:
    rows = training.outline.examples
    weights = training.most_weights
    name = training.algorithm
    updates = rows if name == "ekf" else rows / training.batch if name in BATCHED and training.batch else 1
    passes = 12 if name == "cg" else 1 + weights / 20 if name in SECOND_ORDER else 1
    work = training.max_steps * ((1 + updates) * UPDATE_WORK + passes * rows * weights)
    return work <= MOST_WORK and not training.heavy()


def _errors(training: Training, members: Array) -> Array:
    """The squared error on the training rows and on the others, as multiples of the targets' variance."""
    p = training.problem.points
    t = training.problem.targets
    sets = training.problem.sets
    a = training.respond(members, p).mean(axis=0)
    known = ~np.isnan(t)
    squares = np.where(known, np.nan_to_num((t - a) ** 2, nan=np.inf), 0.0).sum(axis=1)
    others = sets != TRAIN if (sets != TRAIN).any() else sets == TRAIN
    return np.array([squares[sets == TRAIN].mean(), squares[others].mean()]) / np.nanvar(t, axis=0).sum()


def _trial(training: Training, changes: Changes) -> Generator[None, None, Array | None]:
    """The errors after training with these changes, or None if that cannot be done in passing."""
    try:
        other = type(training.demo)({**changes, "restarts": 1}, training.demo).watched()
    except ValueError:
        return None
    other.reads = (
        training.demo.reads
    )  # unlike with `but`, moving the probe or the threshold does not start the trials again
    if not _affordable(trial := Training.of(other)):
        return None
    members = np.empty(0)
    for epoch in trial.steps():
        members = epoch.x if epoch else members
        yield None
    return _errors(trial, members)


def investigate(training: Training, members: Array, status: StrEnum) -> Iterator[Finding | None]:
    """Name the first remedy that helps. One that does no harm is kept, since there may be several causes."""
    possible = list(remedies(training, members[0], status))
    untried = possible
    if _affordable(training):
        kept: Changes = {}
        before = lowest = _errors(training, members)
        untried = []
        for remedy in possible:
            errors = yield from _trial(training, changes := {**kept, **remedy.changes})
            if errors is None:
                untried.append(remedy)
            elif (errors < HELPS * before).all():
                yield Finding(sentences(_("The errors are high."), remedy.reason))
                return
            elif errors[0] <= 1.02 * lowest[0]:
                kept = changes
                lowest = errors
    if suspect := next((remedy for remedy in untried if remedy.unusual), None):
        yield Finding(sentences(_("The errors are high, probably for this reason."), suspect.reason))
    else:
        yield Finding(thorough=not untried)


def _are_high(training: Training, at: Moment[Epoch]) -> bool:
    return at.status != Status.RUNNING and at.step.state.f[0] > HIGH * training.baseline > 0


def _finding(training: Training, at: Moment[Epoch]) -> Finding | None:
    return at.side_result(Adviser.of(training.demo).investigation, at.step.x.tobytes(), at.status)


def cause(training: Training, at: Moment[Epoch]) -> str:
    """The setting that keeps the errors high, once one has been found."""
    found = _are_high(training, at) and _finding(training, at)
    return found.cause if found else ""


def hint(training: Training, at: Moment[Epoch]) -> str:
    """The diagnosis of p. 22-27, once training has ended, measured against a network that ignores its inputs."""
    trained, validation, test = at.step.state.f
    baseline = training.baseline
    if at.status == Status.RUNNING:
        slow = training.algorithm in SECOND_ORDER and training.network.count > 1000
        return _("With over 1000 weights, scaled conjugate gradient is much faster.") if slow else ""
    if _are_high(training, at):
        if (found := _finding(training, at)) is None:
            return _("The errors are high. Looking for the cause…")
        if found.thorough:
            return _("The errors stay high with other settings too, so the data may be mostly noise.")
        return found.cause or _("The errors are high. More neurons or steps may help, unless the data are noise.")
    if validation > 4 * trained and validation > 0.15 * baseline:
        return _("The validation error is far above the training error: the network overfits.")
    if test > 4 * np.fmax(trained, validation) and test > 0.15 * baseline:
        if validation == validation:
            return _("Only the test error is high: the network extrapolates.")
        return _("Only the test error is high: the network overfits or extrapolates.")
    return ""


def after_diverging(training: Training, step: int) -> str:
    if step and training.algorithm in USUAL_RATES:
        return _("Try a smaller learning rate.")
    if training.start_weights or training.start_biases:
        return _("Try smaller start weights.")
    return _("Scale the data, whose numbers are too large.")
