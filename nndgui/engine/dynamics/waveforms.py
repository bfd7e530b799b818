"""Test inputs for dynamic networks."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array

SKYLINE = np.repeat([0.25, 0.75, -0.75, 0.55, -0.25], [3, 5, 4, 3, 5])
"""Figure 14.10."""


def waveform(name: str, length: int, period: float = 12) -> Array:
    """`length` values of square, sine, impulse, step, late step, ramp or skyline."""
    k = np.arange(length)
    match name:
        case "square":
            return np.where(k % period < period / 2, 1.0, -1.0)
        case "sine":
            return np.sin(2 * np.pi * k / period)
        case "impulse":
            return 1.0 * (k == 0)
        case "step":
            return np.ones(length)
        case "late step":
            return 1.0 * (k >= length // 4)
        case "ramp":
            return np.minimum(2 * k / length, 1.0)
        case "skyline":
            return np.resize(SKYLINE, length)
    raise KeyError(name)
