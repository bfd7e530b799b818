"""Preparing data (chapter 22): splitting, coding categories, normalising, principal components."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

TRAIN, VALIDATION, TEST = range(3)


def set_sizes(count: int, shares: Sequence[float] | Array) -> tuple[int, int, int]:
    """Validation and test each get their share, rounded; training gets the rest."""
    validation, test = (math.floor(share * count + 0.5 + 1e-9) for share in shares[1:])
    return count - validation - test, validation, test


def split(count: int, shares: Sequence[float] | Array, mode: str, rng: np.random.Generator) -> Array:
    """The set of each row: at `random`, in `blocks`, or `interleaved` at even distances."""
    sizes = set_sizes(count, shares)
    if mode != "interleaved":
        sets = np.repeat([TRAIN, VALIDATION, TEST], sizes)
        return rng.permutation(sets) if mode == "random" else sets
    sets = np.full(count, TRAIN)
    for which in (TEST, VALIDATION):
        free = np.flatnonzero(sets == TRAIN)
        n = sizes[which]
        sets[free[(2 * np.arange(n) + 1) * len(free) // max(2 * n, 1)]] = which
    return sets


def _apportioned(total: int, sizes: Array, least: Array, most: Array) -> Array:
    """Whole numbers in proportion to `sizes` and within their limits, which sum to `total` if the limits allow."""
    due = total * sizes / sizes.sum()
    counts = np.clip(due.astype(int), least, most)
    while counts.sum() < total and (counts < most).any():
        counts[np.where(counts < most, due - counts, -np.inf).argmax()] += 1
    while counts.sum() > total and (counts > least).any():
        counts[np.where(counts > least, counts - due, -np.inf).argmax()] -= 1
    return counts


def stratified_split(labels: Array, shares: Sequence[float] | Array, rng: np.random.Generator) -> Array:
    """The set of each row, at random, but with each class shared out like the whole.

    A class keeps a training row. If it has another, it gets a test row, even where that makes the test set larger.
    """
    sizes = np.bincount(labels)
    _, validation, test = set_sizes(len(labels), shares)
    spare = np.maximum(sizes - 1, 0)
    tested = _apportioned(test, sizes, np.minimum(spare, int(shares[TEST] > 0)), spare)
    spare -= tested
    one_each = 1 * (spare > 1)
    validated = _apportioned(validation, sizes, one_each * (one_each.sum() <= validation), spare)
    sets = np.empty(len(labels), dtype=int)
    for label, counts in enumerate(zip(sizes - validated - tested, validated, tested, strict=True)):
        sets[labels == label] = rng.permutation(np.repeat([TRAIN, VALIDATION, TEST], counts))
    return sets


def code_width(count: int, encoding: str) -> int:
    return {"one_hot": count, "binary": (count - 1).bit_length(), "scalar": 1}[encoding]


def encode(index: Array, count: int, encoding: str) -> Array:
    """A row for each column of the code of `count` categories. The index −1, an unknown one, gives zeros."""
    if encoding == "one_hot":
        return 1.0 * (index == np.arange(count)[:, None])
    if encoding == "binary":
        return 1.0 * ((np.maximum(index, 0) >> np.arange(code_width(count, encoding))[::-1, None]) & 1)
    return index[None] + 1.0


class Scaling(NamedTuple):
    """pⁿ = (p − centre)/spread for each column, which covers Eqs. (22.1) and (22.2)."""

    centre: Array
    spread: Array

    @classmethod
    def of(cls, p: Array, kind: str) -> Scaling:
        """`minmax`, `zscore` or `none`, from rows in which NaN is missing. A constant column is only shifted."""
        if kind == "none":
            return cls(np.zeros(p.shape[1]), np.ones(p.shape[1]))
        lo = np.nan_to_num(np.fmin.reduce(p))
        hi = np.nan_to_num(np.fmax.reduce(p))
        centre = (lo + hi) / 2
        spread = (hi - lo) / 2
        if kind == "zscore":
            known = ~np.isnan(p)
            centre = np.add.reduce(p, where=known) / np.maximum(known.sum(axis=0), 1)
            spread = np.sqrt(np.add.reduce((p - centre) ** 2, where=known) / np.maximum(known.sum(axis=0) - 1, 1))
        return cls(np.where(hi > lo, centre, lo), np.where((hi > lo) & (spread > 0), spread, 1.0))

    def __call__(self, p: Array) -> Array:
        scaled = p - self.centre
        scaled /= self.spread
        return scaled

    def of_column(self, j: int) -> tuple[float, float]:
        return float(self.centre[j]), float(self.spread[j])

    def undo(self, scaled: Array) -> Array:
        return scaled * self.spread + self.centre


class Components(NamedTuple):
    """Principal components as rows, largest variance first, and each one's share of the variance."""

    mean: Array
    vectors: Array
    explained: Array

    @classmethod
    def of(cls, p: Array) -> Components:
        centred = p - (mean := p.mean(axis=0))
        variances, columns = np.linalg.eigh(centred.T @ centred)
        variances = np.maximum(variances[::-1], 0.0)
        vectors = columns.T[::-1]
        largest = vectors[np.arange(len(vectors)), np.abs(vectors).round(12).argmax(axis=1)]
        return cls(mean, vectors * np.sign(largest)[:, None], variances / (variances.sum() or 1.0))

    def keeping(self, share: float) -> Components:
        """The fewest that reach this share of the variance."""
        enough = self.explained.cumsum() >= share - 1e-12
        return self._replace(vectors=self.vectors[: int(enough.argmax()) + 1])

    def __call__(self, p: Array) -> Array:
        return (self.vectors @ (p - self.mean).T).T

    def undo(self, projected: Array) -> Array:
        return projected @ self.vectors + self.mean


def interpolated(values: Array) -> Array:
    """A series with its gaps filled linearly, and its ends held."""
    known = np.flatnonzero(~np.isnan(values))
    return values if len(known) in (0, len(values)) else np.interp(np.arange(len(values)), known, values[known])
