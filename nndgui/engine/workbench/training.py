"""Training as chapter 22 describes it: initial weights, stopping rules, early stopping and several networks at once."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.network import Network
from nndgui.engine.status import Status

from .losses import Loss
from .methods import Move


def initial_weights(network: Network, kind: str, rng: np.random.Generator) -> Array:
    """`zeros`, `small`, or `nguyen_widrow`, which spreads the hidden neurons' active regions over [−1, 1]."""
    x = np.zeros(network.count) if kind == "zeros" else rng.uniform(-0.5, 0.5, network.count)
    for w, b in network.unpack(x)[:-1] if kind == "nguyen_widrow" else ():
        length = 0.7 * len(w) ** (1 / w.shape[1])
        directions = rng.normal(size=w.shape)
        w[:] = length * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        b *= 2 * length
    return x


class Stop(StrEnum):
    """The rules of p. 22-15 that end training, besides those of `Status`."""

    GOAL = "goal"
    GRADIENT = "gradient"
    CHANGE = "change"
    MU = "mu"
    VALIDATION = "validation"


class Stopping(NamedTuple):
    max_steps: int
    goal: float = 0.0
    min_gradient: float = 1e-6
    min_change: float = 0.0
    patience: int = 0


class State(NamedTuple):
    """One network after a step. `f` is F of the training, validation and test rows, NaN where there are none."""

    k: int
    x: Array
    f: tuple[float, float, float]
    slope: float
    setting: float
    gamma: float
    rho: float
    best_step: int
    """Where the validation F was lowest so far, or without validation rows the training F."""
    status: StrEnum = Status.RUNNING
    reached: tuple[float, float, float] | None = None
    """F where the method had got to, if early stopping has gone back to the best weights."""


def _status(move: Move, rules: Stopping, k: int, slope: float, change: float, waited: int) -> StrEnum:
    """The first stopping rule that holds. `waited` counts the steps since the lowest validation F; −1 is never."""
    if not move.f < 1e12:
        return Status.DIVERGED
    if move.f <= rules.goal:
        return Stop.GOAL
    if slope < rules.min_gradient:
        return Stop.GRADIENT
    if move.kept and change < rules.min_change:
        return Stop.CHANGE
    if move.stuck:
        return Stop.MU
    if waited >= rules.patience:
        return Stop.VALIDATION
    return Status.MAX_STEPS if k >= rules.max_steps else Status.RUNNING


def train(
    moves: Iterator[Move | None], held_out: Sequence[Loss], rules: Stopping
) -> Generator[State | None, None, None]:
    """Follow a method until a rule of p. 22-15 stops it. `held_out` is the loss on the validation and the test rows."""
    best: State | None = None
    k = 0
    before = math.inf
    judge = int(len(held_out[0].t) > 0)
    early = bool(judge and rules.patience)
    validation, test = (loss.value if len(loss.t) else lambda x: math.nan for loss in held_out)
    for move in moves:
        if move is None:
            yield None
            continue
        x = move.x
        slope = norm(move.g)
        f = (move.f, validation(x), test(x))
        best_step = k if best is None or f[judge] < best.f[judge] else best.k
        status = _status(move, rules, k, slope, abs(move.f - before), k - best_step if early else -1)
        state = State(k, x, f, slope, move.setting, move.gamma, move.rho, best_step, status)
        best = state if best is None or best_step == k else best
        if status != Status.RUNNING:
            yield state._replace(x=best.x, f=best.f, reached=state.f) if early else state
            return
        yield state
        k = k + 1
        before = move.f


class Epoch(NamedTuple):
    """Networks trained side by side, after one step. One that has stopped keeps its last state."""

    x: Array
    """A row of weights for each network whose outputs are averaged."""
    state: State
    """Of the network that is reported, which is number `member`."""
    member: int
    curves: Array
    """For each network F of the three sets, ‖g‖, its method's setting and γ; NaN once it has stopped."""


def side_by_side(runs: Sequence[Iterator[State | None]], committee: bool) -> Generator[Epoch | None, None, StrEnum]:
    """A `committee` is reported by its first member, and otherwise the one with the lowest validation F is."""
    states: dict[int, State] = {}
    while True:
        curves = [(math.nan,) * 6] * len(runs)
        running = False
        for i, run in enumerate(runs):
            if i not in states or states[i].status == Status.RUNNING:
                while (state := next(run)) is None:
                    yield None
                states[i] = state
                curves[i] = (*(state.reached or state.f), state.slope, state.setting, state.gamma)
                running |= state.status == Status.RUNNING
                if len(runs) > 1:
                    yield None
        member = 0 if committee or len(runs) == 1 else min(states, key=lambda i: _merit(states[i]))
        x = np.array([state.x for state in states.values()]) if committee else states[member].x[None]
        yield Epoch(x, states[member], member, np.array(curves))
        if not running:
            return states[member].status


def _merit(state: State) -> float:
    training, validation, _ = state.f
    return math.inf if training != training else training if validation != validation else validation
