"""Training a 1-S-1 network on a function of one input (chapter 11), by any method of chapter 12."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network, SquaredError, pack
from nndgui.engine.optimization import optimizers
from nndgui.engine.status import Status


def target_function(p: Array, difficulty: float, knots: Array) -> Array:
    """g(p) = 1 + sin(iπp/4) of p. 11-18, unless there are knots (p, t) in ascending order to join."""
    return np.interp(p, knots[:, 0], knots[:, 1]) if len(knots) else 1 + np.sin(difficulty * np.pi / 4 * p)


def initial_weights(init: str, s: int, rng: np.random.Generator) -> Array:
    """`small` values, steps `spread` evenly over −2…2, or `steep` steps anywhere in it."""
    if init == "small":
        return rng.uniform(-0.5, 0.5, 3 * s + 1)
    signs = rng.choice([-1.0, 1.0], s)
    if init == "spread":
        w, centres, reach = 0.7 * s * signs, -2 + 4 * (np.arange(s) + rng.uniform(0.25, 0.75, s)) / s, 0.5
    else:
        w, centres, reach = 2 * s * signs, rng.uniform(-2, 2, s), 2.0
    return pack(w, -w * centres, rng.uniform(-reach, reach, s + 1))


class CurveError(SquaredError):
    """The mean squared error of a 1-S-1 network with a linear output, for flat p and t.

    It gives the numbers of its parent with the layer loop written out, so that a whole run can follow a slider.
    """

    def __init__(self, network: Network, p: Array, t: Array) -> None:
        super().__init__(network, p[:, None], t[:, None], 1 / len(p))
        self._s, self._hidden = network.sizes[1], network.transfers[0]
        self._inputs, self._targets = np.vstack([p, np.ones(len(p))]), np.array(t)

    def _forward(self, x: Array) -> tuple[Array, Array, Array]:
        """n¹ and a¹ with a column for each example, and the errors."""
        s = self._s
        n = x[: 2 * s].reshape(2, s).T.dot(self._inputs)
        a = self._hidden.f(n)
        return n, a, self._targets - (x[2 * s : -1].dot(a) + x[-1])

    def _linearised(self, x: Array) -> tuple[Array, Array]:
        """The errors, and ∂a²/∂x with a column for each example."""
        n, a, e = self._forward(x)
        back = x[2 * self._s : -1, None] * self._hidden.slope(n, a)
        return e, np.concatenate((back * self._inputs[0], back, a, self._inputs[1:]))

    def value(self, x: Array) -> float:
        e = self._forward(x)[2]
        return self.scale * float(e.dot(e))

    def evaluate(self, x: Array, rows: Any = None) -> tuple[float, Array]:
        if rows is not None:
            return super().evaluate(x, rows)
        e, slopes = self._linearised(x)
        return self.scale * float(e.dot(e)), (-2 * self.scale) * slopes.dot(e)

    def incremental(self, x: Array, alpha: float, rng: np.random.Generator | None) -> Iterator[optimizers.Moving]:
        """Eqs. (11.46), (11.47) after every example, a step being one pass, which `rng` shuffles if given.

        A run makes millions of updates to a few numbers each, so it keeps x and ∂a²/∂x in arrays that it reuses.
        """
        s, f, slope, multiply = self._s, self._hidden.f, self._hidden.slope, np.multiply
        x, slopes, gain, dx = x.copy(), np.ones(len(x)), np.zeros(()), np.zeros(len(x))
        first, w2, second = x[: 2 * s].reshape(2, s), x[2 * s : -1], x[2 * s :]
        (by_w1, by_b1, a), by_second = slopes[:-1].reshape(3, s), slopes[2 * s :]  # the parts of ∂a²/∂x
        examples = [(z.copy(), np.full(s, z[0]), float(t)) for z, t in zip(self._inputs.T, self._targets, strict=True)]
        while True:
            start = x.copy()
            for q in rng.permutation(len(examples)).tolist() if rng else range(len(examples)):
                z, p, t = examples[q]
                n = z.dot(first)
                a[:] = f(n)
                multiply(multiply(slope(n, a), w2, by_b1), p, by_w1)
                gain[()] = 2 * alpha * (t - second.dot(by_second))
                x += multiply(slopes, gain, dx)
            yield optimizers.Moving(start, *self.evaluate(start), x - start)

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        e, slopes = self._linearised(x)
        return slopes.dot(slopes.T), -slopes.dot(e)


def train(
    algorithm: str, error: CurveError, x: Array, alpha: float, gamma: float, rng: np.random.Generator | None
) -> Iterator[optimizers.Iterate]:
    match algorithm:
        case "incremental":
            return error.incremental(x, alpha, rng)
        case "sdbp":
            return optimizers.steepest_descent(error, x, alpha)
        case "mobp":
            return optimizers.momentum(error, x, alpha, gamma)
        case "vlbp":
            return optimizers.variable_rate(error, x, alpha, gamma)
        case "cg":
            return optimizers.conjugate_gradient(error, x)
    return optimizers.levenberg_marquardt(error, x)


class Progress(NamedTuple):
    """Where a run stands after k steps. `setting` is the μ, α or β that its method has chosen for the next."""

    x: Array
    f: float
    setting: float | None
    k: int
    status: StrEnum


def _progress(run: Generator[Any, None, StrEnum]) -> Iterator[Progress]:
    """It looks one step ahead, so that the last record carries the reason for the end."""
    following = next(run)
    status: StrEnum = Status.RUNNING
    k = 0
    setting = next((name for name in ("mu", "alpha", "beta") if name in following._fields), "")
    while status == Status.RUNNING:
        step = following
        try:
            following = next(run)
        except StopIteration as end:
            status = end.value
        yield Progress(step.x, step.f, getattr(step, setting, None), k, status)
        k += 1


def together(runs: Sequence[Generator[Any, None, StrEnum]]) -> Iterator[tuple[Progress, ...] | None]:
    """Several runs on one timeline, until all have ended. One that ends early stays put. None is a pause."""
    movers = [_progress(run) for run in runs]
    states = [next(mover) for mover in movers]
    yield tuple(states)
    while running := [i for i, state in enumerate(states) if state.status == Status.RUNNING]:
        for i in running:
            states[i] = next(movers[i])
            yield tuple(states) if i == running[-1] else None
