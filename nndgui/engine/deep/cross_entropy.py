"""Training a network to classify: the cross-entropy objective (sequel, chapter 3)."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network
from nndgui.engine.transfer import cross_entropy

CACHED = 16_000
"""Examples go through a network in pieces of about so many values a layer, which stay in the processor's cache."""


class CrossEntropy:
    """The mean cross-entropy of a network whose outputs are softmax or logsig, on Q×S targets from 0 to 1."""

    def __init__(self, network: Network, p: Array, t: Array) -> None:
        self.network, self.p, self.t = network, p, t
        self._classes = t.argmax(axis=-1)
        size = max(CACHED // max(network.sizes), 1)
        self._pieces = [slice(start, start + size) for start in range(0, len(p), size)]

    def _loss(self, n: Array, t: Array) -> float:
        if self.network.transfers[-1].name == "softmax":
            return cross_entropy(n, t) / len(self.t)
        losses = np.log1p(np.exp(-np.abs(n))) + np.maximum(n, 0) - t * n
        return float(losses.sum()) / len(self.t)

    def value(self, x: Array) -> float:
        return self._loss(self.network.forward(x, self.p)[-1].n, self.t)

    def evaluate(self, x: Array) -> tuple[float, Array]:
        """F and its gradient. For both kinds of output, the last sensitivity is a − t."""
        f, g = 0.0, np.zeros(len(x))
        for rows in self._pieces:
            layers, t = self.network.forward(x, self.p[rows]), self.t[rows]
            s = self.network.sensitivities(layers, (layers[-1].a - t) / len(self.t), at_net_input=True)
            f += self._loss(layers[-1].n, t)
            g += self.network.gradient(layers, s)
        return f, g

    def accuracy(self, x: Array) -> Array:
        """The share of examples whose largest output is the right one, for one vector x or a stack of them."""
        return np.mean(self.network.forward(x, self.p)[-1].n.argmax(axis=-1) == self._classes, axis=-1)
