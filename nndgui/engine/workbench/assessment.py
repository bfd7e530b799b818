"""Judging a trained network (pp. 22-18 to 22-30). NaN stands for a figure that is undefined."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.unsupervised.kmeans import prototypes, quantize

from .losses import TallNetwork


def rms(e: Array) -> float:
    """Over the errors that are not NaN."""
    e = e[~np.isnan(e)]
    return math.sqrt(e @ e / e.size) if e.size else math.nan


class Regression(NamedTuple):
    """The line a = mt + c through outputs against targets, and their correlation: Eqs. (22.8) to (22.13)."""

    slope: float
    offset: float
    r: float
    rmse: float


def regression(t: Array, a: Array) -> Regression:
    t = t[known := ~np.isnan(t)]
    a = a[known]
    error = math.sqrt(np.mean((t - a) ** 2)) if len(t) else math.nan
    if not len(t) or t.min() == t.max():
        return Regression(math.nan, math.nan, math.nan, error)
    dt = t - t.mean()
    da = a - a.mean()
    slope = (dt @ da) / (dt @ dt)
    varies = np.ptp(a) > 1e-14 * np.abs(a).max()
    r = np.clip((dt @ da) / np.sqrt(dt @ dt) / np.sqrt(da @ da), -1, 1) if varies else math.nan
    return Regression(float(slope), float(a.mean() - slope * t.mean()), float(r), error)


def linear_fit(p: Array, t: Array) -> Array:
    """The weights and, last, the bias of the least-squares plane, over the rows whose target is known."""
    p = p[known := ~np.isnan(t)]
    t = t[known]
    z = np.column_stack([p, np.ones(len(p))])
    return np.linalg.lstsq(np.nan_to_num(z.T @ z), np.nan_to_num(t @ z))[0]


def bins_of(values: Array, count: int) -> tuple[Array, Array]:
    """Edges of equal bins from the least to the greatest value, the last closed, and each value's bin; −1 for NaN."""
    known = np.abs(values) < 1e300
    lo, hi = (values[known].min(), values[known].max()) if known.any() else (0.0, 0.0)
    room = 0.0 if hi > lo else max(0.5, abs(lo) * 1e-6)
    edges = np.linspace(lo - room, hi + room, count + 1)
    return edges, np.where(known, np.minimum(np.searchsorted(edges, values, "right") - 1, count - 1), -1)


def confusion(outputs: Array, targets: Array, classes: int) -> Array:
    """Counts with a row for each output class and a column for each target class, as in Fig. 22.8."""
    return np.bincount(outputs * classes + targets, minlength=classes * classes).reshape(classes, classes)


def vote(choices: Array, classes: int) -> Array:
    """The class that most networks choose, ties going to the first. `choices` has a row for each network."""
    return choices[0] if len(choices) == 1 else (choices[..., None] == np.arange(classes)).sum(axis=0).argmax(axis=-1)


def ratio(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom > 0, bottom, np.nan)


class Roc(NamedTuple):
    """False and true positive rates as the threshold falls through `thresholds`, from above all outputs."""

    rates: Array
    thresholds: Array

    @property
    def area(self) -> float:
        """Ties count half, since they make a slanted stretch of the curve."""
        return float(np.trapezoid(self.rates[:, 1], self.rates[:, 0])) if len(self.rates) > 1 else math.nan


def roc(outputs: Array, positive: Array) -> Roc:
    order = np.argsort(-outputs)
    outputs = outputs[order]
    hits = np.cumsum(positive[order])
    ends = np.flatnonzero(np.diff(outputs, append=-np.inf))
    counts = np.vstack([(0, 0), np.column_stack([ends + 1 - hits[ends], hits[ends]])])
    return Roc(ratio(counts, counts[-1]), np.append(np.inf, outputs[ends]))


def correlation(u: Array, e: Array, lags: range) -> Array:
    """Eqs. (22.17) and (22.19): Σ u(t)e(t + τ)/(Q − |τ|) for each lag τ."""
    q = len(e)
    return np.array([(u[: q - k] @ e[k:] if k >= 0 else u[-k:] @ e[: q + k]) / (q - abs(k)) for k in lags])


def sensitivity(network: TallNetwork, members: Array, p: Array, projection: Array | None = None) -> Array:
    """The rms of ∂a/∂p over rows and outputs, for the mean of the networks. Inputs were multiplied by `projection`."""
    total = np.zeros(p.shape[1] if projection is None else projection.shape[1])
    for block in np.split(p, range(1024, len(p), 1024)):
        passes = [network.forward(x, block) for x in members]
        for s in zip(*map(network.by_output, passes), strict=True):
            slopes = np.mean([one[0] @ layers[0].w for one, layers in zip(s, passes, strict=True)], axis=0)
            total += np.square(slopes if projection is None else slopes @ projection).sum(axis=0)
    return np.sqrt(total / (len(p) * network.sizes[-1]))


class Coverage(NamedTuple):
    """Where the training inputs lie (p. 22-28): prototypes, each with the distance of its farthest member."""

    prototypes: Array
    radii: Array

    @classmethod
    def of(cls, p: Array, rng: np.random.Generator) -> Coverage:
        """In a long table k-means runs on a sample, but the radii still take in every row."""
        sample = p[rng.permutation(len(p))[: max(12_000 // p.shape[1], 100)]]
        centres = prototypes(sample, min(max(len(p) // 5, 1), 10), rng, 30)
        coverage = cls(centres, np.zeros(len(centres)))
        np.maximum.at(coverage.radii, *quantize(p, centres))
        return coverage

    def beyond(self, p: Array) -> Array:
        index, distance = quantize(p, self.prototypes)
        return ~(distance <= self.radii[index] * (1 + 1e-9) + 1e-12)
