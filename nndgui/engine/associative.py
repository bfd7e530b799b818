"""Associative learning (chapter 15). In each step a network first responds with its old weights, and then learns."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .arrays import Array, norm
from .transfer import ON_BOUNDARY, hardlim, satlins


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


def acceptance_angle(w: Array, b: float, length: float) -> float | None:
    """Within how many degrees of w an input of this length fires an instar by itself (P15.4)."""
    most = length * norm(w)
    if not most or abs(b) > most + ON_BOUNDARY:
        return None
    return math.degrees(math.acos(min(max(-b / most, -1.0), 1.0)))


def outstar(w: Array, stimuli: Iterable[tuple[Array, int]], alpha: float) -> Iterator[Association]:
    """The outstar rule: the one column of W moves toward the output while the input p is on."""
    yield Association(w)
    for p0, p in stimuli:
        n = p0 + w * p
        a = satlins(n)
        w = w + alpha * (a - w) * p
        yield Association(w, p0, p, n, a)
