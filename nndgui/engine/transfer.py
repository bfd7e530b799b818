"""Transfer functions (Table 2.1) and their derivatives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array

ON_BOUNDARY = 1e-9
"""Hard limits count n ≥ −10⁻⁹ as n ≥ 0, so that rounding cannot move a point off a boundary."""


def hardlim(n: Any) -> Array:
    return np.where(np.asarray(n) >= -ON_BOUNDARY, 1.0, 0.0)


def hardlims(n: Any) -> Array:
    return 2 * hardlim(n) - 1


def purelin(n: Any) -> Array:
    return np.asarray(n, dtype=float)


def satlin(n: Any) -> Array:
    return np.clip(n, 0.0, 1.0)


def satlins(n: Any) -> Array:
    return np.clip(n, -1.0, 1.0)


def logsig(n: Any) -> Array:
    return 1 / (1 + np.exp(-np.maximum(n, -700.0)))


def tansig(n: Any) -> Array:
    return np.tanh(n)


def poslin(n: Any) -> Array:
    return np.maximum(n, 0.0)


def radbas(n: Any) -> Array:
    return np.exp(-np.square(n))


def softplus(n: Any) -> Array:
    return np.logaddexp(0.0, n)


def softmax(n: Any, axis: int = -1) -> Array:
    a = np.exp(n - np.maximum.reduce(n, axis, keepdims=True))
    a /= np.add.reduce(a, axis, keepdims=True)
    return a


def cross_entropy(n: Array, t: Array) -> float:
    """−Σ t ln a over all rows, for a = softmax(n), without ever taking the logarithm of 0. Its ∂/∂n is a − t."""
    n = n - n.max(axis=-1, keepdims=True)
    return float((t * (np.log(np.exp(n).sum(axis=-1, keepdims=True)) - n)).sum())


class Transfer(NamedTuple):
    """A transfer function: `f(n)`, and `slope(n, a)`, which is 0 wherever the derivative is undefined."""

    name: str
    f: Callable[[Any], Array]
    slope: Callable[[Array, Array], Array]
    corners: tuple[float, ...] = ()
    """Net inputs at which the graph bends or jumps."""

    def back(self, n: Array, a: Array, da: Array) -> Array:
        """∂F/∂n from ∂F/∂a."""
        if self.name == "purelin":
            return da
        if self.name == "softmax":  # the one function whose Jacobian, diag(a) − aaᵀ, is not diagonal
            return a * (da - (da * a).sum(axis=-1, keepdims=True))
        return da * self.slope(n, a)


TRANSFERS = {
    transfer.name: transfer
    for transfer in (
        Transfer("hardlim", hardlim, lambda n, a: np.zeros_like(a), (0.0,)),
        Transfer("hardlims", hardlims, lambda n, a: np.zeros_like(a), (0.0,)),
        Transfer("purelin", purelin, lambda n, a: np.ones_like(a)),
        Transfer("satlin", satlin, lambda n, a: 1.0 * ((n > 0) & (n < 1)), (0.0, 1.0)),
        Transfer("satlins", satlins, lambda n, a: 1.0 * (np.abs(n) < 1), (-1.0, 1.0)),
        Transfer("logsig", logsig, lambda n, a: a * (1 - a)),
        Transfer("tansig", tansig, lambda n, a: 1 - a * a),
        Transfer("poslin", poslin, lambda n, a: 1.0 * (n > 0), (0.0,)),
        Transfer("radbas", radbas, lambda n, a: -2 * n * a),
        Transfer("softplus", softplus, lambda n, a: logsig(n)),
        Transfer("softmax", softmax, lambda n, a: a * (1 - a)),
        Transfer("square", np.square, lambda n, a: 2 * n),
        Transfer("cube", lambda n: purelin(n) ** 3, lambda n, a: 3 * n * n),
        Transfer("reciprocal", lambda n: 1 / purelin(n), lambda n, a: -a * a),
    )
}

TABLE_2_1 = ("hardlim", "hardlims", "purelin", "satlin", "satlins", "logsig", "tansig", "poslin")
