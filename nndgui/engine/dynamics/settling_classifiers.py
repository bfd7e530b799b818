"""The two recurrent classifiers of chapter 3. States are one vector, or rows of them that settle independently."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import poslin, satlins

STILL = 1e-9
"""A network has settled after an iteration that changes no output by this much."""
CLOSE = 1e-6
UNDECIDED = -1


class Recurrent(NamedTuple):
    """a(0) from p, a(t + 1) from a(t), and the class of a settled state, or `UNDECIDED`."""

    start: Callable[[Array], Array]
    update: Callable[[Array], Array]
    judge: Callable[[Array], Array]

    def settle(self, p: Array, most: int) -> tuple[Array, bool]:
        """The states a(0), a(1), … and whether they came to rest within `most` iterations."""
        states = [self.start(p)]
        for _ in range(most):
            states.append(self.update(states[-1]))
            if np.abs(states[-1] - states[-2]).max() < STILL:
                return np.array(states), True
        return np.array(states), False

    def classify(self, points: Array, most: int) -> Array:
        """The class of every row. Looking at them costs more than an iteration, so it is done ever more seldom."""
        classes, moving, a = np.full(len(points), UNDECIDED), np.arange(len(points)), self.start(points)
        for t in range(1, most + 1):
            before, a = a, self.update(a)
            if t == most or (t >= 4 and t.bit_count() == 1):
                still = np.abs(a - before).max(axis=1) < STILL
                classes[moving[still]] = self.judge(a[still])
                moving, a = moving[~still], a[~still]
                if not len(moving):
                    break
        return classes


def inhibition(count: int, epsilon: float) -> Array:
    """W² of the Hamming network: 1 on the diagonal and −ε elsewhere."""
    return np.where(np.eye(count), 1.0, -epsilon)


def hamming(prototypes: Array, epsilon: float) -> Recurrent:
    """a¹ = W¹p + b¹ scores the prototypes, and a²(t + 1) = poslin(W²a²(t)) leaves the best of them."""
    w2 = inhibition(len(prototypes), epsilon)
    return Recurrent(
        lambda p: p @ prototypes.T + prototypes.shape[1],
        lambda a: poslin(a @ w2.T),
        lambda a: np.where((a > CLOSE).sum(axis=-1) == 1, a.argmax(axis=-1), UNDECIDED),
    )


def hopfield(w: Array, b: Array, prototypes: Array) -> Recurrent:
    """a(0) = p and a(t + 1) = satlins(Wa(t) + b). The answer is the prototype on which the state ends."""

    def judge(a: Array) -> Array:
        equal = (np.abs(a[..., None, :] - prototypes) <= CLOSE).all(axis=-1)
        return np.where(equal.any(axis=-1), equal.argmax(axis=-1), UNDECIDED)

    return Recurrent(lambda p: p, lambda a: satlins(a @ w.T + b), judge)
