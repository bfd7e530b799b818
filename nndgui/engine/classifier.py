"""Training a network to classify: the cross-entropy objective, and dropout (sequel, chapters 3 and 4)."""

from __future__ import annotations

import numpy as np

from .arrays import Array
from .network import Network, pack
from .transfer import cross_entropy

CACHED = 16_000
"""Examples go through a network in pieces of about so many values a layer, which stay in the processor's cache."""


class CrossEntropy:
    """The mean cross-entropy of a network whose outputs are softmax or logsig, on Q×S targets from 0 to 1."""

    def __init__(self, network: Network, p: Array, t: Array) -> None:
        self.network, self.p, self.t = network, p, t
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

    def _right(self, n: Array) -> Array:
        return np.mean(n.argmax(axis=-1) == self.t.argmax(axis=-1), axis=-1)

    def accuracy(self, x: Array) -> Array:
        """The share of examples whose largest output is the right one, for one vector x or a stack of them."""
        return self._right(self.network.forward(x, self.p)[-1].n)

    def score(self, x: Array) -> tuple[float, float]:
        """F, and the share of examples that are wrong."""
        n = np.vstack([self.network.forward(x, self.p[rows])[-1].n for rows in self._pieces])
        return self._loss(n, self.t), 1 - float(self._right(n))


def outgoing(network: Network, factors: Array | float) -> Array:
    """What multiplies x so that the output of each hidden neuron of a two-layer network counts `factors` times."""
    r, s, outputs = network.sizes
    return pack(np.ones(s * r + s), np.ones((outputs, s)) * factors, np.ones(outputs))


class Dropout:
    """An objective whose every gradient is that of a freshly thinned network. `mask` tells who was last active."""

    def __init__(self, objective: CrossEntropy, keep: float, rng: np.random.Generator) -> None:
        self.objective, self.keep, self.rng = objective, keep, rng
        self.mask = np.ones(objective.network.sizes[1], bool)
        self._scaling = outgoing(objective.network, keep)

    def whole(self, x: Array) -> Array:
        """The weights for use with all neurons: W² times the probability of being active."""
        return x * self._scaling

    def value(self, x: Array) -> float:
        return self.objective.value(self.whole(x))

    def evaluate(self, x: Array) -> tuple[float, Array]:
        self.mask = self.rng.random(len(self.mask)) < self.keep
        network, p, t = self.objective.network, self.objective.p, self.objective.t
        r, _, outputs = network.sizes
        active = np.concatenate([self.mask.repeat(r), *[self.mask] * (1 + outputs), np.ones(outputs, bool)])
        thinned = Network((r, int(self.mask.sum()), outputs), (one.name for one in network.transfers))
        g = np.zeros(len(x))
        f, g[active] = CrossEntropy(thinned, p, t).evaluate(x[active])
        return f, g
