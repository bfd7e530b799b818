"""Supervised Hebbian learning (chapter 7). Patterns and targets are rows, so the book's P is `patterns.T`."""

from __future__ import annotations

import numpy as np

from .arrays import Array
from .transfer import hardlims


def associate(patterns: Array, targets: Array, rule: str, zero_diagonal: bool = False) -> Array:
    """W = TPᵀ for the rule `hebb`, and otherwise the pseudoinverse rule, W = TP⁺."""
    w = targets.T @ (patterns if rule == "hebb" else np.linalg.pinv(patterns.T, rcond=1e-10))
    if zero_diagonal:
        np.fill_diagonal(w, 0.0)
    return w


def flipped(patterns: Array, flips: int, rng: np.random.Generator) -> Array:
    """A pattern, or each row of several, with so many different elements negated."""
    ranks = rng.permuted(np.broadcast_to(np.arange(patterns.shape[-1]), patterns.shape), axis=-1)
    return np.where(ranks < flips, -patterns, patterns)


def error_rate(w: Array, patterns: Array, flips: int, rng: np.random.Generator, trials: int = 100) -> float:
    """E7.11: the share of noisy copies of the patterns that are not restored exactly."""
    clean = np.repeat(patterns, trials, axis=0)
    return float((hardlims(flipped(clean, flips, rng) @ w.T) != clean).any(axis=1).mean())
