"""Painting and erasing the inputs of a feature map."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, pairs
from nndgui.picture.sketch import points_at, travelled

MOST_DABS, MOST_ERASER_DABS = 1500, 100
POINTS_PER_DAB = 4


def _dabs(stroke: Array, radius: float) -> Array:
    """Points at equal distances along a stroke, so that the speed of the hand does not matter."""
    lengths = travelled(stroke)
    count = min(int(lengths[-1] / radius * 3) + 1, MOST_DABS)
    return points_at(np.arange(count) * radius / 3, lengths, stroke)


def untouched(xy: Array, stroke: Array, radius: float) -> Array:
    """A mask of the points that the brush has not passed over."""
    dabs = _dabs(stroke, radius)
    every = 1 + len(dabs) // MOST_ERASER_DABS
    kept = np.ones(len(xy), dtype=bool)
    for x, y in np.vstack([dabs[::every], stroke[-1]]).tolist():
        kept &= (xy[:, 0] - x) ** 2 + (xy[:, 1] - y) ** 2 > radius**2
    return kept


def sprayed(stroke: Array, radius: float, rng: np.random.Generator) -> Array:
    """Random points within the brush's radius of the stroke."""
    middles = np.repeat(_dabs(stroke, radius), POINTS_PER_DAB, axis=0)
    area, turn = rng.random((len(middles), 2)).T
    distance, angle = radius * np.sqrt(area), 2 * np.pi * turn
    return middles + pairs(distance * np.cos(angle), distance * np.sin(angle))
