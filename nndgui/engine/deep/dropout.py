"""Dropout in a two-layer network that tells two classes apart (sequel, chapter 4).

A softmax of two outputs is the logsig of the gap n²₂ − n²₁, so one row of output weights does the work of both.
That makes training about twice as quick as with `classifier.CrossEntropy`, and scoring a test set quicker still.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network, pack
from nndgui.engine.optimization.adaptive_rates import Adam
from nndgui.engine.transfer import logsig, softplus

from .cross_entropy import CACHED

ALL = slice(None)


class TwoClasses:
    """The mean cross-entropy of an R-S-2 softmax network on rows p of classes t, which are 0 or 1."""

    def __init__(self, network: Network, p: Array, t: Any = 0) -> None:
        self.network, self.t = network, t
        (w1, b1), (w2, _) = network.unpack(np.arange(network.count))
        self._own = np.column_stack([w1, b1, w2.T])
        """Where each hidden neuron's weights, bias and two outgoing weights lie in x."""
        self._inputs = np.vstack([p.T, np.ones(len(p), p.dtype)])

    def _hidden(self, w: Array) -> Iterator[tuple[slice, Array, Array]]:
        """n¹ and a¹ with a row per neuron, for a few examples at a time."""
        size = max(CACHED // max(len(w), 1), 1)
        for start in range(0, self._inputs.shape[1], size):
            n = w @ self._inputs[:, start : start + size]
            yield slice(start, start + size), n, self.network.transfers[0].f(n)

    def gaps(self, x: Array) -> Array:
        """n²₂ − n²₁ of every example."""
        own = x[self._own]
        v = own[:, -1] - own[:, -2]
        return np.concatenate([v @ a for _, _, a in self._hidden(own[:, :-2].copy())]) + (x[-1] - x[-2])

    def score(self, x: Array) -> tuple[float, float]:
        """F, and the share of examples that are wrong."""
        gaps = self.gaps(x)
        return float(softplus((1 - 2 * self.t) * gaps).mean()), float(((gaps > 0) != self.t).mean())

    def gradient(self, x: Array, active: Array | slice = ALL) -> Array:
        """∂F/∂x of the network of the `active` hidden neurons alone."""
        places, slope = self._own[active], self.network.transfers[0].slope
        own, g = x[places], np.zeros(len(x))
        v, sums, total = own[:, -1] - own[:, -2], np.zeros(own.shape), 0.0
        for some, n, a in self._hidden(own[:, :-2].copy()):
            s = logsig(v @ a + (x[-1] - x[-2])) - self.t[some]
            sums[:, :-2] += slope(n, a) @ (self._inputs[:, some] * s).T
            sums[:, -1] += a @ s
            total += s.sum()
        sums[:, :-2] *= v[:, None]
        sums[:, -2] = -sums[:, -1]
        g[places], g[-2:] = sums, (-total, total)
        return g / len(self.t)


def outgoing(network: Network, factors: Array | float) -> Array:
    """What multiplies x so that the output of each hidden neuron counts `factors` times."""
    r, s, outputs = network.sizes
    return pack(np.ones(s * r + s), np.ones((outputs, s)) * factors, np.ones(outputs))


def with_and_without_dropout(
    examples: TwoClasses, x: Array, keep: float, alpha: float, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Adam on two copies of x. Yields their weights as rows, and the mask of the second one's next update.

    Those are the weights for use with all neurons, so the second one's W² is multiplied by `keep`.
    """
    network, both, adam = examples.network, np.array([x, x]), Adam()
    scaling = np.array([outgoing(network, 1), outgoing(network, keep)])
    while True:
        mask = rng.random(network.sizes[1]) < keep
        yield both * scaling, mask
        adam = adam.after(np.array([examples.gradient(both[0]), examples.gradient(both[1], mask)]))
        both = both - alpha * adam.direction
