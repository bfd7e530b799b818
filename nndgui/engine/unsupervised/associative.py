"""Associative learning (chapter 15). In each step a network first responds with its old weights, and then learns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.transfer import ON_BOUNDARY, hardlim, satlins


class Association(NamedTuple):
    """The weights after a step, with its unconditioned stimulus p⁰, its conditioned stimulus p, and the response."""

    w: Any
    p0: Any = None
    p: Any = None
    n: Any = None
    a: Any = None


def hebb(
    w: float, stimuli: Iterable[tuple[int, int]], alpha: float, gamma: float, w0: float, b: float
) -> Iterator[Association]:
    """The Hebb rule with decay, Eq. (15.18), over pairs (p⁰, p). With γ = 0 it is the plain rule."""
    yield Association(w)
    for p0, p in stimuli:
        n = w0 * p0 + w * p + b
        a = int(n >= -ON_BOUNDARY)
        w = (1 - gamma) * w + alpha * a * p
        yield Association(w, p0, p, n, a)


def ceiling(alpha: Any, gamma: Any, alternating: bool = False) -> Any:
    """The weight at which decay takes all that learning gives, if the neuron fires at every step or every other."""
    return alpha / (gamma * (2 - gamma) if alternating else gamma)


def decay_for(alpha: float, height: float, alternating: bool = False) -> float:
    """The decay rate, at most 1, whose `ceiling` is at this height."""
    loss = alpha / max(height, alpha)
    return 1 - math.sqrt(1 - loss) if alternating else loss


def instar(
    w: Array, stimuli: Iterable[tuple[int | None, Array]], alpha: float, w0: float, b: float
) -> Iterator[Association]:
    """The instar rule: w moves toward p while the neuron is active. Where p⁰ is None, it is held active."""
    yield Association(w)
    for p0, p in stimuli:
        n = None if p0 is None else float(w0 * p0 + w @ p + b)
        a = 1 if n is None else int(hardlim(n))
        w = w + alpha * a * (p - w)
        yield Association(w, p0, p, n, a)


def instar_layer(w: Array, stimuli: Iterable[tuple[Array, Array]], alpha: float, b: Array) -> Iterator[Association]:
    """An instar for each row of W, each with its own element of p⁰."""
    yield Association(w)
    for p0, p in stimuli:
        neurons = [list(instar(w[i], [(p0[i], p)], alpha, w0=1, b=b[i]))[-1] for i in range(len(w))]
        w = np.array([neuron.w for neuron in neurons])
        n = np.array([neuron.n for neuron in neurons])
        a = np.array([neuron.a for neuron in neurons])
        yield Association(w, p0, p, n, a)


def acceptance_angle(w: Array, b: float, length: float) -> float | None:
    """Within how many degrees of w an input of this length fires an instar by itself (P15.4)."""
    most = length * norm(w)
    if not most or abs(b) > most + ON_BOUNDARY:
        return None
    return math.degrees(math.acos(min(max(-b / most, -1.0), 1.0)))


def outstar(
    w: Array,
    stimuli: Iterable[tuple[Array, Any]],
    alpha: float,
    b: Array | float = 0.0,
    transfer: Callable[[Array], Array] = satlins,
) -> Iterator[Association]:
    """The outstar rule: each column of W moves toward the output while its input is on.

    With a single input, p is a number and w is its one column.
    """
    yield Association(w)
    for p0, p in stimuli:
        n = p0 + np.dot(w, p) + b
        a = transfer(n)
        w = w + alpha * (a - w.T).T * p
        yield Association(w, p0, p, n, a)
