"""ART1 (chapter 19). Its parts in continuous time are those of the Grossberg network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import ON_BOUNDARY

NO_CATEGORY = -1


def hardlim_plus(n: Any) -> Array:
    """1 for n > 0, and 0 at n = 0 (Eq. 19.3)."""
    return (np.asarray(n) > ON_BOUNDARY).astype(int)


def prototypes(w21: Array, zeta: float) -> Array:
    """W¹:², whose rows are the normalized columns of W²:¹."""
    return (zeta * w21 / (zeta - 1 + w21.sum(axis=0))).T


class Round(NamedTuple):
    """One competition, and the test of its winner against the vigilance."""

    w21: Array
    """After the round."""
    presentation: int = -1
    inputs: Array | None = None
    winner: int | None = None
    a1: Array | None = None
    match: float | None = None
    reset: bool | None = None
    inhibited: tuple[int, ...] = ()
    """The neurons that this presentation has reset so far, in their order."""
    resets: int = 0
    category: int | None = None
    """Once the presentation is over: the neuron that took it, or `NO_CATEGORY`."""


def art1(
    patterns: Sequence[Array] | Array, size: int, neurons: int, rho: float, zeta: float, grow: bool
) -> Iterator[Round]:
    """The algorithm of p. 19-21, on patterns of `size` cells."""
    w21, resets = np.ones((size, neurons), dtype=np.int8), 0
    yield Round(w21)
    for q, p in enumerate(patterns):
        if not p.any():
            yield Round(w21, q, np.zeros(w21.shape[1]), reset=False, resets=resets, category=NO_CATEGORY)
            continue
        inhibited: tuple[int, ...] = ()
        category = None
        while category is None:
            inputs = prototypes(w21, zeta) @ p
            free = inputs.copy()
            free[list(inhibited)] = -np.inf
            j = int(np.argmax(free >= free.max() - ON_BOUNDARY))
            a1 = p * w21[:, j]
            match = float(a1.sum() / p.sum())
            if reset := match < rho - ON_BOUNDARY:
                inhibited, resets = (*inhibited, j), resets + 1
                if len(inhibited) == len(inputs) and grow:
                    w21 = np.column_stack([w21, np.ones_like(w21[:, 0])])
                elif len(inhibited) == len(inputs):
                    category = NO_CATEGORY
            else:
                w21, category = w21.copy(), j
                w21[:, j] = a1
            yield Round(w21, q, inputs, j, a1, match, reset, inhibited, resets, category)
