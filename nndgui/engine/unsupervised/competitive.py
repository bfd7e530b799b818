"""Competitive layers (chapter 16): who wins, the Kohonen rule, and learning vector quantization.

W has a row for each neuron's prototype. Where a function takes `p`, that may be one input or rows of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

TIE = 1e-9
"""Net inputs this close are equal, and the lowest index wins."""


def net_inputs(w: Array, p: Array, kind: str = "distance") -> Array:
    """nᵢ = ᵢwᵀp for the kind `inner`, and −‖ᵢw − p‖ for `distance`."""
    if kind == "inner":
        return p @ w.T
    way = p[..., None, :] - w
    return -np.sqrt(np.einsum("...i,...i->...", way, way))


def winner(n: Array) -> Any:
    """The index at which compet(n) is 1, for each row of n."""
    return (n >= n.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)


def kohonen(w: Array, i: int, p: Array, alpha: float) -> Array:
    """W after ᵢw ← ᵢw + α(p − ᵢw), Eq. (16.13). A negative α pushes the prototype away."""
    w = w.copy()
    w[i] += alpha * (p - w[i])
    return w


def shuffled_passes(count: int, steps: int, rng: np.random.Generator) -> Array:
    """Which of `count` inputs each step presents: all of them, again and again, in a new order each time."""
    if not count:
        return np.zeros(0, dtype=int)
    return rng.permuted(np.tile(np.arange(count), (-(-steps // count), 1)), axis=1).ravel()[:steps]


def random_inputs(ranges: Array, count: int, rng: np.random.Generator, power: int = 1) -> Array:
    """Rows whose elements are uniform within their (lowest, highest) `ranges`, and then raised to a `power`."""
    lowest, highest = ranges.T
    return (lowest + (highest - lowest) * rng.random((count, len(ranges)))) ** power


class Contest(NamedTuple):
    """The layer after input `q` was presented, with the net inputs from before it learned."""

    w: Array
    b: Array
    wins: Array
    q: int | None = None
    n: Array | None = None
    winner: int | None = None


def competitive_learning(
    w: Array, points: Array, order: Iterable[int], alpha: float, kind: str = "distance", conscience: bool = False
) -> Iterator[Contest]:
    """Only the winner learns. With a `conscience` its bias drops by 0.2, and the others' shrink by a tenth (E16.4)."""
    b, wins = np.zeros(len(w)), np.zeros(len(w), dtype=int)
    yield Contest(w, b, wins)
    for q in order:
        n = net_inputs(w, points[q], kind) + b
        i = int(winner(n))
        won = np.arange(len(w)) == i
        w, wins = kohonen(w, i, points[q], alpha), wins + won
        if conscience:
            b = np.where(won, b - 0.2, 0.9 * b)
        yield Contest(w, b, wins, q, n, i)


class LvqStep(NamedTuple):
    """An LVQ network after point `q` was presented. `second` is the prototype that LVQ2 pulled in after a mistake."""

    w: Array
    errors: int
    q: int | None = None
    n: Array | None = None
    winner: int | None = None
    correct: bool | None = None
    second: int | None = None


def lvq(
    w: Array, classes: Array, points: Array, targets: Array, order: Iterable[int], alpha: float, lvq2: bool = False
) -> Iterator[LvqStep]:
    """Eqs. (16.31), (16.32). `classes` has the class of each prototype, which is what W² encodes."""
    nets = net_inputs(w, points)
    winners = winner(nets)
    yield LvqStep(w, int(np.count_nonzero(classes[winners] != targets)))
    for q in order:
        n, i, second = nets[q].copy(), int(winners[q]), None
        right = classes == targets[q]
        w = kohonen(w, i, points[q], alpha if right[i] else -alpha)
        if lvq2 and not right[i] and right.any():
            second = int(winner(np.where(right, n, -np.inf)))
            w = kohonen(w, second, points[q], alpha)
        nets = net_inputs(w, points)
        winners = winner(nets)
        yield LvqStep(w, int(np.count_nonzero(classes[winners] != targets)), q, n, i, bool(right[i]), second)
