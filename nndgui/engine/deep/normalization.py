"""Ways to normalise: a network's inputs (sequel, chapter 4), and the cells of an N×C×H×W tensor."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.algebra.quadratic import eigensystem
from nndgui.engine.arrays import Array
from nndgui.engine.transfer import softmax

MIXED = ("instance", "layer", "batch")
"""The statistics that switchable normalisation mixes, in order."""


class Moments(NamedTuple):
    mean: Array
    variance: Array


def moments(x: Array, axis: int | tuple[int, ...] = 0) -> Moments:
    """With the number of values as divisor. Values that are all alike give exactly their value and 0."""
    least = x.min(axis=axis, keepdims=True)
    mean = least + (x - least).mean(axis=axis, keepdims=True)
    return Moments(mean, np.square(x - mean).mean(axis=axis, keepdims=True))


def _over(top: Array, bottom: Array) -> Array:
    """The quotient, or 0 where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.inf)


def standardized(x: Array, mean: Array, variance: Array, epsilon: float = 0.0) -> Array:
    return _over(x - mean, np.sqrt(variance + epsilon))


def covariance(p: Array) -> Array:
    centred = p - moments(p).mean
    return centred.T @ centred / len(p)


def normalized_inputs(p: Array, method: str) -> Array:
    """Rows of inputs under `none`, `range` (Eq. 4.1), `standard` or `whiten` (P4.3). What is constant becomes 0."""
    if method == "none":
        return p
    if method == "range":
        lo, hi = p.min(axis=0), p.max(axis=0)
        return _over(2 * (p - lo) - (hi - lo), hi - lo)
    mean, variance = moments(p)
    if method == "standard":
        return standardized(p, mean, variance)
    size = float(variance.max()) or 1.0
    values, vectors = eigensystem(covariance(p) / size)
    return _over((p - mean) @ vectors.T, np.sqrt(size * np.maximum(values, 0)))


def pools(samples: int, channels: int, mode: str, groups: int = 1) -> Array:
    """N×C labels, equal for the H×W tiles that share a mean and a variance."""
    n, c = np.indices((samples, channels))
    runs = {"layer": 1, "instance": channels}.get(mode, groups)
    return c if mode == "batch" else n * runs + c * runs // channels


def pooled_moments(x: Array, mode: str, groups: int = 1) -> Moments:
    """The N×C statistics of `batch`, `layer`, `instance` or `group` normalisation."""
    labels = pools(len(x), x.shape[1], mode, groups)
    by_pool = x.reshape(labels.size, -1)[np.argsort(labels, axis=None, kind="stable")].reshape(labels.max() + 1, -1)
    mean, variance = moments(by_pool, 1)
    return Moments(mean[labels, 0], variance[labels, 0])


def mixed(statistics: Array, logits: Array) -> Array:
    """Σ softmax(logits)ᵢ · statisticsᵢ, exact where they all agree."""
    return statistics[0] + np.tensordot(softmax(logits), statistics - statistics[0], 1)
