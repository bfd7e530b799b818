"""Whether a score means anything: if it beats a guess that ignores the inputs, and if its rows were really new."""

from __future__ import annotations

import math
from enum import Enum

import numpy as np

from nndgui.engine.arrays import Array

LUCK = 0.001
"""A lead counts only if chance would give it less often than this."""
MARGIN = 0.9
"""It must also bring the mistakes, or the squared error, down to this share of the guess's."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Lead(Enum):
    """How a network stands against a guess."""

    NONE = "none"
    SMALL = "small"
    UNSURE = "unsure"
    """It is large enough, but on so few rows that it may be luck."""
    CLEAR = "clear"


def _lead(share: float, chance: float) -> Lead:
    """`share` is the network's error as a share of the guess's."""
    if share > MARGIN:
        return Lead.SMALL
    return Lead.CLEAR if chance < LUCK else Lead.UNSURE


def lead_in_classes(decided: Array, labels: Array) -> Lead:
    """Against always naming the commonest of these labels. Chernoff's bound limits the chance of so many hits."""
    hits = int((decided == labels).sum())
    commonest = int(np.bincount(labels).max())
    if hits <= commonest:
        return Lead.NONE
    right = hits / len(labels)
    guessed = commonest / len(labels)
    pairs = (right, guessed), (1 - right, 1 - guessed)
    divergence = sum(seen * math.log(seen / expected) for seen, expected in pairs if seen)
    return _lead((1 - right) / (1 - guessed), math.exp(-len(labels) * divergence))


def lead_in_numbers(a: Array, t: Array, guess: Array | None = None) -> Lead:
    """Against the mean of these targets, and against another `guess` for each. Targets that are NaN are left out.

    If the guess's n errors are normal noise, outputs that know nothing of them shrink the squared error to a share s
    with a chance below s^((n − 2)/2).
    """
    known = ~np.isnan(t)
    if not known.any() or t[known].min() == t[known].max():
        return Lead.NONE
    guesses = [t[known].mean()] if guess is None else [t[known].mean(), guess[known]]
    guessed = min(float(np.sum((t[known] - one) ** 2)) for one in guesses)
    own = float(np.sum((t[known] - a[known]) ** 2))
    if not own < guessed:
        return Lead.NONE
    return _lead(own / guessed, (own / guessed) ** ((int(known.sum()) - 2) / 2))


def copies(p: Array, t: Array, learned: Array) -> Array:
    """Which of the other rows have the very inputs and targets of a `learned` row. Rows are compared by a hash."""
    key = np.zeros(len(p), dtype=np.uint64)
    for column in (*p.T, *np.where(np.isnan(t), np.inf, t).T):
        key ^= (column + 0.0).view(np.uint64)  # adding zero makes −0 into 0
        key ^= key >> np.uint64(32)
        key *= _MIXER
    known = np.sort(key[learned])
    return ~learned & (known[np.searchsorted(known, key) % len(known)] == key)
