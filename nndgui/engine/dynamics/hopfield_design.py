"""Weights and biases that store patterns of ±1 in a Hopfield network (chapter 21), and how well they recall."""

from __future__ import annotations

import math
from collections.abc import Generator
from enum import StrEnum

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.supervised.hebb import associate, flipped

from .continuous_hopfield import Hopfield

TAU = 10
"""How strongly Li and Michel's rule pulls a state toward the patterns' plane. It gives the weights of E21.2."""
TRIALS = 10
"""E21.11 makes so many noisy copies of each pattern."""


class Rule(StrEnum):
    HEBB = "hebb"
    PSEUDOINVERSE = "pseudoinverse"
    LI_MICHEL = "li_michel"


def designed(patterns: Array, rule: str) -> tuple[Array, Array]:
    """W and b for patterns that are rows."""
    size = patterns.shape[1]
    if rule == Rule.HEBB:
        return associate(patterns, patterns, Rule.HEBB), np.zeros(size)
    if rule == Rule.PSEUDOINVERSE:
        return _projection(patterns), np.zeros(size)
    along = _projection(patterns - patterns[-1])
    w = along - TAU * (np.eye(size) - along)
    return w, (patterns[-1] - w @ patterns[-1]).round(12) + 0.0


def _projection(rows: Array) -> Array:
    """PP⁺, exactly symmetric."""
    w = associate(rows, rows, Rule.PSEUDOINVERSE)
    return ((w + w.T) / 2).round(14) + 0.0


def error_rates(
    w: Array, b: Array, patterns: Array, flips: list[int], rng: np.random.Generator
) -> Generator[None, None, Array]:
    """For each number of flips, the share of noisy copies that the high-gain network does not restore. None pauses."""
    clean = np.repeat(patterns, TRIALS, axis=0)
    starts = np.vstack([flipped(clean, number, rng) for number in flips])
    ends = yield from Hopfield(w, b, math.inf).settled(starts)
    is_wrong = np.abs(ends.reshape(len(flips), *clean.shape) - clean).max(axis=2) > 0.5
    return is_wrong.mean(axis=1)
