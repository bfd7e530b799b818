"""Gradient descent of a linear neuron on a few examples at a time (sequel, chapter 3)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array


class Update(NamedTuple):
    """F and its gradient g over all examples, and the `rows` and rate of the update that led to x."""

    x: Array
    f: float
    g: Array
    rows: Array
    alpha: float


def minibatches(examples: int, size: int, rng: np.random.Generator | None = None) -> Iterator[Array]:
    """`size` different examples at a time: drawn afresh, or without `rng` the next ones in cyclic order."""
    size = min(size, examples)
    for k in count():
        yield rng.permutation(examples)[:size] if rng else np.arange(k * size, (k + 1) * size) % examples


def minibatch_descent(
    u: Array, t: Array, x: Array, alpha: float, decay: float, batches: Iterable[Array]
) -> Iterator[Update]:
    """x ← x + 2αₖΣ(t − xᵀp)p over each batch of rows p of U, with αₖ = α/(1 + decay·k)."""
    used, rate = np.empty(0, int), alpha
    for k, rows in enumerate(batches):
        e = t - u.dot(x)
        yield Update(x, float(e.dot(e)), -2 * e.dot(u), used, rate)
        used, rate = rows, alpha / (1 + decay * k)
        x = x + 2 * rate * e[rows].dot(u[rows])
