"""The NARX predictor of chapter 27: its tapped delay lines, and its closed loop."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .arrays import Array
from .network import Network


def delayed(series: Array, delays: int, rows: range) -> Array:
    """For each t in `rows`: z(t − 1) … z(t − delays) of one column z after another."""
    taps = [z[rows.start - d : rows.stop - d] for z in series.T for d in range(1, delays + 1)]
    return np.array(taps).reshape(len(taps), len(rows)).T


def closed_loop(network: Network, members: Array, inputs: Array, history: Array) -> Iterator[float]:
    """ŷ for each row of delayed `inputs`, fed back in place of y. `history` is y(t − 1), y(t − 2), … at the start.

    `members` has a row of weights for each network of a committee.
    """
    (w, b), *later = network.unpack(members)
    given, past = inputs.shape[1], history.copy()
    feedback, first = np.ascontiguousarray(w[..., given:]), network.transfers[0].f
    layers = [(w, b, transfer.f) for (w, b), transfer in zip(later, network.transfers[1:], strict=True)]
    for driven in (w[..., :given] @ inputs.T).transpose(2, 0, 1) + b:
        a = first(driven + feedback @ past)
        for w, b, f in layers:
            a = f((w @ a[..., None])[..., 0] + b)
        y = float(np.add.reduce(a, axis=None)) / len(members)
        past[1:] = past[:-1]
        past[:1] = y
        yield y
