"""Widrow-Hoff learning (chapter 10). A bias is one more weight, on an input that is always 1."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nndgui.engine.algebra.least_squares import with_ones
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import DIVERGED, Array, diverged
from nndgui.engine.status import Status
from nndgui.engine.transfer import hardlims


class Update(NamedTuple):
    """The weights after a presentation, with its output a and error e from before the update."""

    w: Array
    a: Any
    e: Any


def lms(
    w: Array, presentations: Iterable[tuple[Array, Any, float]], gamma: float = 0.0
) -> Generator[Update, None, StrEnum]:
    """Eq. (10.33), w ← w + 2αez, for each (z, t, α), with momentum γ. A layer's w has a row for each neuron."""
    yield Update(w, np.nan, np.nan)
    dw = np.zeros_like(w)
    for z, t, alpha in presentations:
        a = w.dot(z)
        e = t - a
        change = 2 * alpha * e * z if w.ndim == 1 else np.outer(2 * alpha * e, z)
        dw = gamma * dw + (1 - gamma) * change if gamma else change
        w = w + dw
        yield Update(w, a, e)
        if not np.vdot(w, w) <= DIVERGED**2 and diverged(w):
            return Status.DIVERGED
    return Status.FINISHED


def tapped(v: Array, delays: int) -> Array:
    """Row k is [v(k), v(k−1), …, v(k−delays)], from a delay line that starts empty."""
    return sliding_window_view(np.append(np.zeros(delays), v), delays + 1)[:, ::-1].copy()


def _toeplitz(values: Array) -> Array:
    lags = np.arange(len(values))
    return values[np.abs(lags[:, None] - lags)]


class Statistics(NamedTuple):
    """Eq. (10.12): F(w) = c − 2wᵀh + wᵀRw. For a layer, h has a column for each neuron."""

    r: Array
    h: Array
    c: float

    @classmethod
    def of(cls, z: Array, t: Array, probabilities: Array) -> Statistics:
        weighted = z.T * probabilities
        return cls(weighted @ z, weighted @ t, float(np.sum(probabilities @ t**2)))

    @classmethod
    def of_predictor(cls, autocorrelation: Array) -> Statistics:
        """For predicting y(k) from y(k − 1), y(k − 2), …, given C(0), C(1), C(2), … (Problem P10.6)."""
        products = _toeplitz(autocorrelation)
        return cls(products[1:, 1:], products[1:, :1], float(products[0, 0]))

    @staticmethod
    def is_autocorrelation(values: Array) -> bool:
        """Whether some signal has these C(0), C(1), …"""
        return bool(np.linalg.eigvalsh(_toeplitz(values))[0] >= -1e-9 * abs(values[0]))

    @property
    def optimum(self) -> Array:
        """Eq. (10.18), w* = R⁻¹h, of least norm where R is singular."""
        return np.linalg.lstsq(self.r, self.h, rcond=1e-12)[0].T + 0.0

    @property
    def eigenvalues(self) -> Array:
        values = np.linalg.eigvalsh(self.r)
        return np.where(values > 1e-12 * values[-1], values, 0.0)

    @property
    def max_rate(self) -> float | None:
        """The mean weights converge for α < 1/λmax."""
        return 1 / largest if (largest := float(self.eigenvalues[-1])) > 1e-300 else None

    @property
    def surface(self) -> Quadratic:
        """F, for a single neuron."""
        return Quadratic(2 * self.r, -2 * self.h.ravel(), self.c)


def mean_lms(w: Array, statistics: Statistics, alpha: float, steps: int) -> Generator[Update, None, StrEnum]:
    """The expected weights of a layer under LMS, w ← w + 2α(h − Rw). No single example has an output or error."""
    yield Update(w, np.nan, np.nan)
    for _ in range(steps):
        w = w + 2 * alpha * (statistics.h.T - w @ statistics.r)
        yield Update(w, np.nan, np.nan)
        if diverged(w):
            return Status.DIVERGED
    return Status.FINISHED


def scores(layers: Array, points: Array, targets: Array) -> tuple[Any, Any]:
    """For ±1 targets: how many points have a wrong output, and the least tn/‖w‖, which is NaN for zero weights.

    A layer has its biases as a last column. Leading axes, such as one for the steps, are kept.
    """
    n, lengths = layers @ with_ones(points).T, np.linalg.norm(layers[..., :-1], axis=-1)
    margins = (targets.T * n).min(axis=-1) / np.where(lengths > 0, lengths, np.nan)
    return (hardlims(n) != targets.T).any(axis=-2).sum(axis=-1), margins.min(axis=-1)
