"""The NARX predictor of chapter 27: its tapped delay lines, and its closed loop."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network


def delayed(series: Array, delays: int, rows: range) -> Array:
    """For each t in `rows`: z(t − 1) … z(t − delays) of one column z after another."""
    taps = [z[rows.start - d : rows.stop - d] for z in series.T for d in range(1, delays + 1)]
    return np.array(taps).reshape(len(taps), len(rows)).T


def closed_loop(network: Network, members: Array, inputs: Array, history: Array) -> Iterator[float]:
    """ŷ for each row of delayed `inputs`, fed back in place of y. `history` is y(t − 1), y(t − 2), … at the start.

    `members` has a row of weights for each network of a committee. The output layer is linear.
    """
    (w, b), *later = network.unpack(members)
    given = inputs.shape[1]
    delays = len(history)
    first = network.transfers[0].f
    w = w.reshape(b.size, -1)
    b = b.ravel()  # the first layers of all members side by side
    feedback = w[:, given:][:, ::-1].copy()
    series = np.append(history[::-1], np.zeros(len(inputs)))
    # The linear output layers and the mean over the members are one inner product.
    last, offsets = later.pop() if later else (np.ones(len(members)), np.zeros(1))
    last = last.ravel() / len(members)
    offset = float(offsets.mean())
    between = [(w, b, transfer.f) for (w, b), transfer in zip(later, network.transfers[1:], strict=False)]
    for t, n in enumerate(inputs @ w[:, :given].T + b):
        n += feedback.dot(series[t : t + delays])
        a = first(n)
        for w, b, f in between:
            a = f((w @ a.reshape(len(w), -1, 1))[..., 0] + b).ravel()
        series[t + delays] = y = float(last.dot(a)) + offset
        yield y
