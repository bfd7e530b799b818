"""McCulloch-Pitts units: signals of 0 or 1, a threshold, and inhibition that may be a veto."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import hardlim


class Units(NamedTuple):
    """A layer's weighted sums, which units an inhibitory input has vetoed, and which fire."""

    sums: Array
    vetoed: Array
    a: Array


def fire(w: Array, theta: Array, p: Array, absolute: bool) -> Units:
    """For one input or a row for each."""
    sums, vetoed = p @ w.T, (p @ (w < 0).T > 0) & absolute
    return Units(sums, vetoed, np.where(vetoed, 0, hardlim(sums - theta)).astype(int))


def detectors(rows: Array) -> tuple[Array, Array]:
    """Weights and thresholds of one unit per row, which fires for that input alone."""
    return 2.0 * rows - 1, rows.sum(axis=1).astype(float)
