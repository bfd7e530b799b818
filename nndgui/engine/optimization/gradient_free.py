"""Searches that need only values of F, and gradient descent to compare them with. All keep x within ±`BOUND`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .landscapes import Landscape

BOUND = 6.0


def bounded(x: Array) -> Array:
    return np.minimum(np.maximum(x, -BOUND), BOUND)


class Best(NamedTuple):
    x: Array
    f: float


def bounded_descent(surface: Landscape, x: Array, alpha: float) -> Iterator[Best]:
    while True:
        yield Best(x, float(surface(x)))
        x = bounded(x - alpha * surface.gradient(x))


class Walk(NamedTuple):
    """The best point so far, where the walker is, and the step's trials (NaN at the start) with which it kept."""

    x: Array
    f: float
    here: Array
    trials: Array
    kept: Array
    accepted: int


def random_search(
    surface: Landscape,
    x: Array,
    trials: int,
    step_size: float,
    temperature: float,
    rng: np.random.Generator,
    moves: Array,
) -> Iterator[Walk]:
    """Change one weight at a time. Keep the change if F falls, and otherwise with probability exp(−ΔF/T).

    Rows (weight, change) of `moves` replace the first proposals.
    """
    f = float(surface(x))
    best, accepted, rows = Best(x, f), 0, np.arange(trials)
    yield Walk(*best, x, np.full((trials, len(x)), np.nan), np.zeros(trials, bool), 0)
    while True:
        weight, change = (rng.random(trials) * len(x)).astype(int), step_size * rng.standard_normal(trials)
        allowed = temperature * rng.standard_exponential(trials)  # exceeds ΔF with probability exp(−ΔF/T)
        if len(given := moves[:trials]):
            weight[: len(given)], change[: len(given)], moves = given[:, 0], given[:, 1], moves[trials:]
        dx, tried, kept = np.zeros((trials, len(x))), np.empty((trials, len(x))), np.zeros(trials, bool)
        dx[rows, weight] = change
        done = 0
        while done < trials:  # All trials up to the next one that is kept start from the same point.
            tried[done:] = bounded(x + dx[done:])
            values = surface(tried[done:])
            passed = values - f < allowed[done:]
            if not passed[first := int(passed.argmax())]:
                break
            x, f, kept[done + first] = tried[done + first], float(values[first]), True
            best, accepted, done = Best(x, f) if f < best.f else best, accepted + 1, done + first + 1
        yield Walk(*best, x, tried, kept, accepted)


class Generation(NamedTuple):
    """The best member, which is also the best so far, and all members."""

    x: Array
    f: float
    members: Array


def genetic_search(
    surface: Landscape, x: Array, size: int, step_size: float, mutation: float, rng: np.random.Generator
) -> Iterator[Generation]:
    """The best survives. A child takes each weight from either of two parents, each the better of a random pair."""
    members = np.vstack([x, rng.uniform(-BOUND, BOUND, (size - 1, len(x)))])
    weights = np.arange(len(x))
    while True:
        f = surface(members)
        best = int(f.argmin())
        yield Generation(members[best], float(f[best]), members)
        a, b = (size * rng.random((2, 2, size, 1))).astype(int)
        mother, father = np.where(f[a] <= f[b], a, b)
        inherit, mutate = rng.random((2, *members.shape))
        children = members[np.where(inherit < 0.5, mother, father), weights]
        children = bounded(children + (mutate < mutation) * step_size * rng.standard_normal(members.shape))
        children[0] = members[best]
        members = children
