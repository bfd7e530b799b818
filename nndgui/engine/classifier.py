"""Training a network to classify: the cross-entropy objective, and dropout (sequel, chapters 3 and 4)."""

from __future__ import annotations

import numpy as np

from .arrays import Array
from .network import Layer, Network, pack
from .transfer import cross_entropy


class CrossEntropy:
    """The mean cross-entropy of a network whose outputs are softmax or logsig, on Q×S targets from 0 to 1."""

    def __init__(self, network: Network, p: Array, t: Array) -> None:
        self.network, self.p, self.t = network, p, t

    def _loss(self, last: Layer) -> float:
        if self.network.transfers[-1].name == "softmax":
            return cross_entropy(last.n, self.t) / len(self.t)
        right = np.log1p(np.exp(-np.abs(last.n))) + np.maximum(last.n, 0) - self.t * last.n
        return float(right.sum()) / len(self.t)

    def value(self, x: Array) -> float:
        return self._loss(self.network.forward(x, self.p)[-1])

    def evaluate(self, x: Array) -> tuple[float, Array]:
        """F and its gradient. For both kinds of output, the last sensitivity is a − t."""
        layers = self.network.forward(x, self.p)
        s = self.network.sensitivities(layers, (layers[-1].a - self.t) / len(self.t), at_net_input=True)
        return self._loss(layers[-1]), self.network.gradient(layers, s)

    def _right(self, last: Layer) -> Array:
        return np.mean(last.n.argmax(axis=-1) == self.t.argmax(axis=-1), axis=-1)

    def accuracy(self, x: Array) -> Array:
        """The share of examples whose largest output is the right one, for one vector x or a stack of them."""
        return self._right(self.network.forward(x, self.p)[-1])

    def score(self, x: Array) -> tuple[float, float]:
        """F, and the share of examples that are wrong."""
        last = self.network.forward(x, self.p)[-1]
        return self._loss(last), 1 - float(self._right(last))


def outgoing(network: Network, factors: Array | float) -> Array:
    """What multiplies x so that the output of each hidden neuron of a two-layer network counts `factors` times."""
    r, s, outputs = network.sizes
    return pack(np.ones(s * r + s), np.ones((outputs, s)) * factors, np.ones(outputs))


class Dropout:
    """An objective whose every gradient is that of a freshly thinned network. `mask` tells who was last active."""

    def __init__(self, objective: CrossEntropy, keep: float, rng: np.random.Generator) -> None:
        self.objective, self.keep, self.rng = objective, keep, rng
        self.mask = np.ones(objective.network.sizes[1], bool)

    def whole(self, x: Array) -> Array:
        """The weights for use with all neurons: W² times the probability of being active."""
        return x * outgoing(self.objective.network, self.keep)

    def value(self, x: Array) -> float:
        return self.objective.value(self.whole(x))

    def evaluate(self, x: Array) -> tuple[float, Array]:
        self.mask = self.rng.random(len(self.mask)) < self.keep
        thinning = outgoing(self.objective.network, self.mask)
        f, g = self.objective.evaluate(x * thinning)
        return f, g * thinning
