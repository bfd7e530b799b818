"""Networks of two-valued neurons that have an energy: the discrete Hopfield memory and the Boltzmann machine."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from enum import StrEnum
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import ON_BOUNDARY, logsig, softmax

LEAST_TEMPERATURE = 0.05
"""Cooling stops here."""
MOST_SWEEPS = 50
"""A recall that has not settled after so many turns of every neuron counts as a cycle."""


def energy(w: Array, b: Array, a: Array) -> Array:
    """E = −½aᵀWa − bᵀa, for one state or rows of them."""
    return -((0.5 * a @ w + b) * a).sum(axis=-1) + 0.0


@cache
def binary_states(units: int) -> Array:
    """Every state of zeros and ones, in binary order with the first unit highest."""
    states = (np.arange(2**units)[:, None] >> np.arange(units)[::-1] & 1).astype(float)
    states.flags.writeable = False
    return states


def state_index(a: Array) -> Array:
    """The place of states in `binary_states`."""
    return (a > 0) @ (1 << np.arange(a.shape[-1])[::-1])


# The discrete Hopfield memory. Patterns are rows of ±1.


def memory_weights(patterns: Array, rule: str) -> Array:
    p = patterns.T
    w = p @ p.T / len(p) if rule == "outer" else p @ np.linalg.pinv(p, 1e-10)
    np.fill_diagonal(w, 0)
    return (w + w.T) / 2


def restless(w: Array, b: Array, a: Array) -> Array:
    """Which neurons would flip if it were their turn."""
    return (a @ w.T + b) * a <= -ON_BOUNDARY


class Recalled(NamedTuple):
    a: Array
    energy: float
    neuron: int | None = None
    """The one whose turn it was, unless it was everyone's."""


class RecallStatus(StrEnum):
    """Where a recall ends."""

    STORED = "stored"
    REVERSED = "reversed"
    """At the negative of a stored pattern."""
    SPURIOUS = "spurious"
    CYCLE = "cycle"


def turn_order(size: int, rng: np.random.Generator | None) -> Iterator[int]:
    """Whose turn it is at each step: all neurons again and again, shuffled each time if there is an `rng`."""
    while True:
        yield from rng.permutation(size).tolist() if rng else range(size)


def recall(
    w: Array, b: Array, a: Array, synchronous: bool, rng: np.random.Generator | None
) -> Generator[Recalled, None, bool]:
    """Update neurons in turn, shuffled by `rng` if there is one, or all at once. Returns whether the state settled."""
    size, before = len(a), None
    a = a.astype(np.int8)
    e, flips = float(energy(w, b, a)), restless(w, b, a)
    yield Recalled(a, e)
    for turn in islice(turn_order(size, rng), MOST_SWEEPS * size):
        if not flips.any():
            break
        neuron, cycle = None if synchronous else turn, False
        if synchronous or flips[neuron]:
            new = np.where(flips if synchronous else np.arange(size) == neuron, -a, a)
            cycle = synchronous and before is not None and bool((new == before).all())
            before, a = a, new
            e, flips = float(energy(w, b, a)), restless(w, b, a)
        yield Recalled(a, e, neuron)
        if cycle:
            break
    return not flips.any()


def final_overlap(patterns: Array, w: Array, sweeps: int = 20) -> Generator[None, None, float]:
    """The mean overlap with each pattern after asynchronous sweeps that start from it.

    All starts go at once, each skips to its next neuron that flips, and each drops out when it is done.
    """
    count, size = patterns.shape
    w = (w * size).astype(np.float32)  # whole numbers under the outer-product rule, so that ties stay exact
    a, ends = patterns.astype(np.float32), np.empty_like(patterns)
    u, changes, later = a @ w, np.vstack([2 * w, -2 * w]), ~np.tri(size, dtype=bool)
    going, last, sweep = np.arange(count), np.full(count, size - 1), np.zeros(count, dtype=int)
    while len(going):
        flips, rows = u * a < -1e-3, np.arange(len(going))
        following = (flips & later[last]).argmax(axis=1)
        wraps = following == 0
        last, sweep = np.where(wraps, flips.argmax(axis=1), following), sweep + wraps
        if not (busy := flips[rows, last] & (sweep <= sweeps)).all():
            ends[going[~busy]] = a[~busy]
            going, last, sweep, a, u = (part[busy] for part in (going, last, sweep, a, u))
            rows = rows[: len(going)]
        a[rows, last] = new = -a[rows, last]
        u += changes[last + size * (new < 0)]
        yield None
    return float((ends * patterns).mean())


# The Boltzmann machine


def distribution(w: Array, b: Array, temperature: float, allowed: Array | bool = True) -> Array:
    """P ∝ exp(−E/T) over the `allowed` states. Each row of `allowed` gives a row."""
    return softmax(np.where(allowed, -energy(w, b, binary_states(len(b))) / temperature, -np.inf))


def firing_table(w: Array, b: Array, temperature: float) -> list[list[float]]:
    """For each state, the probability that each unit is set to 1."""
    return logsig((binary_states(len(b)) @ w + b) / temperature).tolist()


def gibbs(fire: list[list[float]], state: int, free: Sequence[int], sweeps: int, rng: np.random.Generator) -> list[int]:
    """The index of the state after each sweep through the `free` units."""
    turns, visited = [(i, 1 << len(fire[0]) - 1 - i) for i in free], []
    for draws in rng.random((sweeps, len(fire[0]))).tolist():
        for i, bit in turns:
            state = state | bit if draws[i] < fire[state][i] else state & ~bit
        visited.append(state)
    return visited


class Machine(NamedTuple):
    w: Array
    b: Array
    temperature: float
    state: int
    counts: Array
    """How often each state has been counted so far."""
    log_likelihood: float | None = None
    correlations: Array | None = None
    """⟨aᵢaⱼ⟩ with the data and running free, as the last update used them."""


def sample(
    w: Array,
    b: Array,
    temperature: float,
    cooling: float | None,
    state: int,
    free: Sequence[int],
    sweeps: int,
    rng: np.random.Generator,
) -> Iterator[Machine]:
    counts, fire = np.zeros(2 ** len(b), dtype=np.int32), firing_table(w, b, temperature)
    while True:
        yield Machine(w, b, temperature, state, counts)
        visited = gibbs(fire, state, free, sweeps, rng)
        state, counts = visited[-1], counts + np.bincount(visited, minlength=len(counts)).astype(np.int32)
        if cooling is not None and temperature != (cooler := max(cooling * temperature, LEAST_TEMPERATURE)):
            temperature, fire = cooler, firing_table(w, b, cooler)


def log_likelihood(w: Array, b: Array, temperature: float, patterns: Array) -> float:
    """The mean of ln P(pattern) on the visible units."""
    logits = -energy(w, b, binary_states(len(b))) / temperature
    visible = np.logaddexp.reduce(logits.reshape(2 ** patterns.shape[1], -1), axis=1)
    return float(visible[state_index(patterns)].mean() - np.logaddexp.reduce(visible))


def learn(
    w: Array,
    b: Array,
    temperature: float,
    state: int,
    patterns: Array,
    alpha: float,
    sweeps: int,
    rng: np.random.Generator | None,
) -> Iterator[Machine]:
    """Δwᵢⱼ = (α/T)(⟨aᵢaⱼ⟩ with data − ⟨aᵢaⱼ⟩ free). Averages are exact, or with `rng` from continuing chains."""
    units, visible, states = len(b), patterns.shape[1], binary_states(len(b))
    hidden, indices = units - visible, state_index(patterns)
    allowed = np.arange(len(states)) >> hidden == indices[:, None]
    chains = (indices << hidden | state % 2**hidden).tolist()
    counts, correlations = np.zeros(len(states), dtype=np.int32), None
    while True:
        yield Machine(w, b, temperature, state, counts, log_likelihood(w, b, temperature, patterns), correlations)
        if rng:
            fire = firing_table(w, b, temperature)
            clamped = [gibbs(fire, chain, range(visible, units), sweeps, rng) for chain in chains]
            running = gibbs(fire, state, range(units), sweeps, rng)
            chains, state = [visited[-1] for visited in clamped], running[-1]
            data, free = (np.bincount(np.ravel(visited), minlength=len(states)) for visited in (clamped, running))
            counts = counts + free.astype(np.int32)
        else:
            data, free = distribution(w, b, temperature, allowed).sum(axis=0), distribution(w, b, temperature)
        correlations = np.array([states.T * (shares / shares.sum()) @ states for shares in (data, free)])
        change = alpha / temperature * (correlations[0] - correlations[1])
        w, b = w + np.triu(change, 1) + np.triu(change, 1).T, b + change.diagonal()
