"""What a feature map is like after one step, and how its inputs lie in space."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from nndgui.demo import Array
from nndgui.engine.unsupervised.competitive import net_inputs, winner
from nndgui.engine.unsupervised.feature_map import MapTraining, crossings, grid_links, quantization_error

MOST_INPUTS = 10_000


def lifted(xy: Array) -> Array:
    """Rows [x, y, 1], scaled to length 1, which is how the book's inputs are made."""
    rows = np.column_stack([xy, np.ones(len(xy))])
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def as_inputs(xy: Array, columns: int) -> Array:
    """Points of the plot as inputs: on the unit sphere, if inputs have three `columns`."""
    xy = np.atleast_2d(xy)
    height = np.sqrt(np.maximum(1 - (xy * xy).sum(axis=1), 0))
    return np.column_stack([xy, height])[:, :columns]


class MapState:
    """A map after step k, replayed from the checkpoints of its training."""

    def __init__(self, training: MapTraining, grid: tuple[int, int], k: int) -> None:
        self.training = training
        self.grid = grid
        self.k = k
        self.w = training.weights(k)
        self.before = training.weights(k - 1) if k else self.w
        self.p = training.points[training.order[k - 1]] if k else None
        self.n = None if self.p is None else net_inputs(self.before, self.p, training.kind)
        self.winner = None if self.n is None else int(winner(self.n))
        self.neighbors = None if self.winner is None else training.neighborhood(self.winner, k - 1)

    @cached_property
    def links(self) -> Array:
        return grid_links(*self.grid)

    @cached_property
    def error(self) -> float:
        return quantization_error(self.w, self.training.points)

    @cached_property
    def crossings(self) -> Array:
        return crossings(self.w[:, :2], self.links)
