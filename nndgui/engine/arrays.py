"""The array type, random streams and small geometry that the whole engine shares."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

DIVERGED = 1e6
"""A weight or state beyond this size counts as diverged."""


def stream(seed: int, purpose: str, *more: int) -> np.random.Generator:
    """Random numbers for one purpose, so that changing the data never redraws the initial weights."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), *more])


def diverged(x: Array | float, limit: float = DIVERGED) -> bool:
    """Whether any element is beyond `limit` or not a number."""
    return not np.abs(x).max(initial=0.0) <= limit


def arrival(there: Array) -> int:
    """The index from which every flag is set: the step at which a run came to its goal and stayed."""
    return int(np.flatnonzero(~there).max(initial=-1)) + 1


def ease(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def norm(x: Array) -> float:
    """The Euclidean length of a vector."""
    return float(x @ x) ** 0.5


def unit(x: Array) -> Array:
    """`x` scaled to length 1; zero stays zero."""
    length = norm(x)
    return x / length if length else x * 0.0


def perpendicular(x: Array) -> Array:
    """A plane vector turned a quarter turn anticlockwise."""
    return np.array([-x[1], x[0]])


def padded(x: Array, length: int) -> Array:
    """`x` cut or filled up with zeros to `length` rows."""
    out = np.zeros((length, *x.shape[1:]), dtype=x.dtype)
    out[: len(x)] = x[:length]
    return out


def sized(values: Any, *shape: int) -> Array:
    """The last axes cut or padded with zeros."""
    array = np.asarray(values, dtype=float)
    for axis, size in enumerate(shape, -len(shape)):
        array = padded(array.swapaxes(0, axis), size).swapaxes(0, axis)
    return array


def replaced(x: Array, index: Any, value: Any) -> Array:
    """A copy of `x` with `x[index] = value`."""
    out = np.array(x, dtype=float)
    out[index] = value
    return out
