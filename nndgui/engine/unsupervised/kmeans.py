"""Clustering by k-means (Lloyd's algorithm). Points and centres are rows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from nndgui.engine.arrays import Array


def squared_distances(points: Array, centres: Array) -> Array:
    """‖p − ᵢw‖², with a column per centre. It never holds more than that one table."""
    total = np.zeros((*points.shape[:-1], len(centres)))
    for r in range(points.shape[-1]):
        total += np.square(points[..., r, None] - centres[:, r])
    return total


def nearest_centre(points: Array, centres: Array) -> Array:
    """For each point the index of its nearest centre: the first, if tied."""
    return squared_distances(points, centres).argmin(axis=-1)


def quantize(points: Array, centres: Array) -> tuple[Array, Array]:
    """Each point's nearest centre and its distance, by one matrix product: quick, but rounding decides a tie."""
    # Measured from their median, the expanded square loses no digits to a far origin or to one stray centre.
    middle = np.sort(centres, axis=0)[len(centres) // 2]
    w, way = centres - middle, points - middle
    scores = way @ w.T
    scores -= (w * w).sum(axis=1) / 2
    index = scores.argmax(axis=1)
    way -= w[index]
    return index, np.sqrt(np.einsum("ij,ij->i", way, way))


def starting_centres(points: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` of the points at random, all different as far as the data allow."""
    distinct = rng.permutation(np.unique(points, axis=0))
    return distinct[np.arange(count) % len(distinct)]


def kmeans(points: Array, centres: Array) -> Iterator[Array]:
    """The centres at the start and after each move to the mean of their points. One that wins nothing stays put."""
    while True:
        yield centres
        members = nearest_centre(points, centres) == np.arange(len(centres))[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres)


def prototypes(points: Array, count: int, rng: np.random.Generator, max_steps: int = 100) -> Array:
    """The centres on which k-means settles from a random start."""
    moves = kmeans(points, starting_centres(points, count, rng))
    centres = next(moves)
    for moved in islice(moves, max_steps):
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres
