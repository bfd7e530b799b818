"""The travelling salesman: simulated annealing, two greedy rivals and the Hopfield-Tank network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

Tour = Sequence[int]
_SHORTER = -1e-12
"""A change of length counts as a gain only below this, which rounding cannot reach."""


def distances(cities: Array) -> Array:
    return np.linalg.norm(cities[:, None] - cities, axis=-1)


def length(d: Array, tour: Tour) -> float:
    """With the edge that closes the tour."""
    return float(d[tour, [*tour[1:], tour[0]]].sum())


def reversal(d: Array, tour: Tour, i: int, j: int) -> float:
    """The change of length when positions i…j are reversed."""
    a, b, c, e = tour[i - 1], tour[i], tour[j], tour[(j + 1) % len(tour)]
    return float(d[a, c] + d[b, e] - d[a, b] - d[c, e])


def nearest_neighbour(d: Array) -> list[int]:
    tour, left = [0], d.copy()
    while len(tour) < len(d):
        left[:, tour[-1]] = np.inf
        tour.append(int(left[tour[-1]].argmin()))
    return tour


def _walk(
    d: list[list[float]], tour: list[int], firsts: list[int], lasts: list[int], bars: list[float]
) -> tuple[int, float]:
    """Make each reversal that lengthens a tour, whose first city is repeated at its end, by no more than its bar.

    Returns how many were made, and the lowest that the total change has been.
    """
    made, change, lowest = 0, 0.0, 0.0
    for i, j, bar in zip(firsts, lasts, bars, strict=True):
        b, c, before, after = tour[i], tour[j], d[tour[i - 1]], d[tour[j + 1]]
        delta = before[c] + after[b] - before[b] - after[c]
        if delta <= bar:
            tour[i : j + 1] = tour[j : i - 1 : -1]
            made, change = made + 1, change + delta
            if change < lowest:
                lowest = change
    return made, lowest


class Annealed(NamedTuple):
    tour: Tour
    length: float
    best_length: float
    greedy: Tour
    greedy_length: float
    temperature: float
    accepted: float | None = None
    """The share of this step's proposals."""


def anneal(
    d: Array, start: Tour, temperature: float, cooling: float, moves: int, rng: np.random.Generator
) -> Iterator[Annealed]:
    """Metropolis and greedy search on the same proposals. Δ ≤ −T ln(u) has the probability exp(−Δ/T)."""
    firsts, lasts = (index + 1 for index in np.triu_indices(len(d) - 1, 1))
    table, tour, greedy, first = d.tolist(), [*start, start[0]], [*start, start[0]], length(d, start)
    step, stuck = Annealed(tuple(start), first, first, tuple(start), first, temperature), False
    while True:
        yield step
        chosen = rng.integers(len(firsts), size=moves)
        i, j = firsts[chosen].tolist(), lasts[chosen].tolist()
        made, lowest = _walk(table, tour, i, j, (step.temperature * rng.standard_exponential(moves)).tolist())
        if not stuck and not _walk(table, greedy, i, j, [_SHORTER] * moves)[0]:
            a, b, c, e = np.array(greedy)[[firsts - 1, firsts, lasts, lasts + 1],]
            stuck = (d[a, c] + d[b, e] - d[a, b] - d[c, e]).min() > _SHORTER
        now = length(d, tour[:-1])
        best = min(step.best_length, step.length + lowest, now)
        step = Annealed(
            tuple(tour[:-1]),
            now,
            best,
            tuple(greedy[:-1]),
            length(d, greedy[:-1]),
            cooling * step.temperature,
            made / moves,
        )


def hopfield_tank(d: Array, weight: float, rng: np.random.Generator) -> Iterator[Array]:
    """V before each iteration, with a row for each city and a column for each position."""
    n = len(d)
    v = rng.uniform(0.9, 1.1, (n, n)) / n
    x = np.log(v / (1 - v)) / 2  # U/0.04, so that V = ½ + ½ tanh x
    pull = 0.25 * weight * d / (d.max() or 1.0)
    neighbours = np.roll(np.eye(n), 1, axis=0) + np.roll(np.eye(n), -1, axis=0)
    own, others = np.full((n, n), 0.25) - 0.05 * np.eye(n), np.full(n, 0.25)
    while True:
        for _ in range(100):
            yield v
            x -= (fall := v @ own + (others @ v - 0.475) + pull @ v @ neighbours)
            v = 0.5 + 0.5 * np.tanh(x)
        if ((np.abs(fall) < 1e-10) | ((np.abs(x) > 12) & (fall * x < 0))).all():  # at rest, or saturated for good
            yield from repeat(v)


def read_tour(on: Array) -> list[int] | None:
    """The tour of a matrix with exactly one neuron on in each row and column."""
    return on.argmax(axis=0).tolist() if (on.sum(axis=0) == 1).all() and (on.sum(axis=1) == 1).all() else None
