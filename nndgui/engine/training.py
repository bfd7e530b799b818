"""Training as chapter 22 describes it: initial weights, stopping rules, early stopping and several networks at once."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Array, norm
from .losses import Loss
from .methods import MOST_MU, Move
from .network import Network


def initial_weights(network: Network, kind: str, rng: np.random.Generator) -> Array:
    """`zeros`, `small`, or `nguyen_widrow`, which spreads the hidden neurons' active regions over [−1, 1]."""
    x = np.zeros(network.count) if kind == "zeros" else rng.uniform(-0.5, 0.5, network.count)
    for w, b in network.unpack(x)[:-1] if kind == "nguyen_widrow" else ():
        length, directions = 0.7 * len(w) ** (1 / w.shape[1]), rng.normal(size=w.shape)
        w[:] = length * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        b *= 2 * length
    return x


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
    status: str = "running"
    reached: tuple[float, float, float] | None = None
    """F where the method had got to, if early stopping has gone back to the best weights."""


def train(
    moves: Iterator[Move | None], held_out: Sequence[Loss], rules: Stopping
) -> Generator[State | None, None, None]:
    """Follow a method until a rule of p. 22-15 stops it. `held_out` is the loss on the validation and the test rows."""
    best: State | None = None
    k, before, judge = 0, math.inf, int(len(held_out[0].t) > 0)
    early = bool(judge and rules.patience)
    for move in moves:
        if move is None:
            yield None
            continue
        validation, test = (loss.value(move.x) if len(loss.t) else math.nan for loss in held_out)
        state = State(k, move.x, (move.f, validation, test), norm(move.g), move.setting, move.gamma, move.rho, k)
        if best is None or state.f[judge] < best.f[judge]:
            best = state
        reasons = {
            "diverged": not move.f < 1e12,
            "goal": move.f <= rules.goal,
            "gradient": state.slope < rules.min_gradient,
            "change": move.kept and abs(move.f - before) < rules.min_change,
            "mu": not move.kept and move.setting > MOST_MU and move.rho == move.rho,
            "validation": early and k - best.k >= rules.patience,
            "max_steps": k >= rules.max_steps,
        }
        status = next((reason for reason, holds in reasons.items() if holds), "running")
        state = state._replace(best_step=best.k, status=status)
        if status != "running":
            yield state._replace(x=best.x, f=best.f, reached=state.f) if early else state
            return
        yield state
        k, before = k + 1, move.f


class Epoch(NamedTuple):
    """Networks trained side by side, after one step. One that has stopped keeps its last state."""

    x: Array
    """A row of weights for each network whose outputs are averaged."""
    state: State
    """Of the network that is reported, which is number `member`."""
    member: int
    curves: Array
    """For each network F of the three sets, ‖g‖, its method's setting and γ; NaN once it has stopped."""


def side_by_side(runs: Sequence[Iterator[State | None]], committee: bool) -> Generator[Epoch | None, None, str]:
    """A `committee` is reported by its first member, and otherwise the one with the lowest validation F is."""
    states: dict[int, State] = {}
    while True:
        curves = np.full((len(runs), 6), np.nan)
        for i, run in enumerate(runs):
            if i not in states or states[i].status == "running":
                while (state := next(run)) is None:
                    yield None
                states[i], curves[i] = state, (*(state.reached or state.f), state.slope, state.setting, state.gamma)
                if len(runs) > 1:
                    yield None
        member = 0 if committee or len(runs) == 1 else min(states, key=lambda i: _merit(states[i]))
        x = np.array([state.x for state in states.values()]) if committee else states[member].x[None]
        yield Epoch(x, states[member], member, curves)
        if all(state.status != "running" for state in states.values()):
            return states[member].status


def _merit(state: State) -> float:
    training, validation, _ = state.f
    return math.inf if training != training else training if validation != validation else validation
