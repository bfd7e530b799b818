"""How much noise a table can hold at most, judged without a network."""

from __future__ import annotations

import math
from collections.abc import Generator

import numpy as np

from nndgui.engine.arrays import Array

MOST_ROWS = 150
WIDTHS = (1, 1 / 4, 1 / 16, 1 / 64)
"""Of the Gaussian kernels, as shares of the mean squared distance between rows."""
RIDGES = (1e-4, 1e-2, 1)
MARGIN = 2
"""The best of several errors on a few rows is low by chance."""


def noise_bound(p: Array, t: Array) -> Generator[None, None, float]:
    """A variance that the noise in t does not exceed. It yields None where it can pause.

    Nothing can predict a row's noise from the other rows. So the noise is at most the mean squared error with which
    kernel ridge regression predicts each row that is left out, which is (K⁻¹t)ᵢ / (K⁻¹)ᵢᵢ for K with its ridge.
    """
    rows = np.flatnonzero(~np.isnan(t).any(axis=1))
    rows = rows[:: len(rows) // (MOST_ROWS + 1) + 1]
    if len(rows) < 2:
        return math.inf
    centred = p[rows] - p[rows].mean(axis=0)
    lengths = (centred**2).sum(axis=1)
    distances = np.maximum(lengths[:, None] + lengths - 2 * centred @ centred.T, 0)
    if not 0 < distances.mean() < math.inf:
        return math.inf
    targets = t[rows] - t[rows].mean(axis=0)
    least = math.inf
    for width in WIDTHS:
        values, vectors = np.linalg.eigh(np.exp(-distances / (width * distances.mean())))
        for ridge in RIDGES:
            scaled = vectors / (values + ridge)
            errors = scaled @ (vectors.T @ targets) / (scaled * vectors).sum(axis=1, keepdims=True)
            least = min(least, float(np.mean(errors**2)))
        yield None
    return MARGIN * least
