"""Supervised Hebbian learning (chapter 7). Patterns and targets are rows, so the book's P is `patterns.T`."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import hardlims


def pseudoinverse(p: Array) -> Array:
    return np.linalg.pinv(p, rcond=1e-10)


def associate(patterns: Array, targets: Array, rule: str, zero_diagonal: bool = False) -> Array:
    """W = TPᵀ for the rule `hebb`, and otherwise the pseudoinverse rule, W = TP⁺."""
    w = targets.T @ (patterns if rule == "hebb" else pseudoinverse(patterns.T))
    if zero_diagonal:
        np.fill_diagonal(w, 0.0)
    return w


def augmented(patterns: Array) -> Array:
    """P7.6: the patterns with a last element of 1, whose weight is the bias."""
    return np.column_stack([patterns, np.ones(len(patterns))])


def bipolar(binary: Array) -> Array:
    """P7.7: patterns of 0 and 1 as patterns of −1 and 1."""
    return 2 * binary - 1


def binary_network(w: Array, b: Array) -> tuple[Array, Array]:
    """P7.7: the weights and bias that give a binary pattern the net input which W and b give the bipolar one."""
    return 2 * w, b - w.sum(axis=1)


def flipped(patterns: Array, flips: int, rng: np.random.Generator) -> Array:
    """A pattern, or each row of several, with so many different elements negated."""
    ranks = rng.permuted(np.broadcast_to(np.arange(patterns.shape[-1]), patterns.shape), axis=-1)
    return np.where(ranks < flips, -patterns, patterns)


def error_rate(w: Array, patterns: Array, flips: int, rng: np.random.Generator, trials: int = 100) -> float:
    """E7.11: the share of noisy copies of the patterns that are not restored exactly."""
    clean = np.repeat(patterns, trials, axis=0)
    return float((hardlims(flipped(clean, flips, rng) @ w.T) != clean).any(axis=1).mean())
