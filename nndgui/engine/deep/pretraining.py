"""Six 8×8 shapes, and three ways to learn a first layer from them before the real task begins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network, pack
from nndgui.engine.optimization.adaptive_rates import adam_descent
from nndgui.engine.transfer import logsig

from .cross_entropy import CrossEntropy

_R, _C = np.indices((8, 8)).reshape(2, -1)
SHAPES = np.where(
    [
        _R < 4,
        _C < 4,
        abs(_R - _C) <= 2,
        abs(_R + _C - 7) <= 2,
        (_R % 7 == 0) | (_C % 7 == 0),
        np.isin(_R, (3, 4)) | np.isin(_C, (3, 4)),
    ],
    1.0,
    -1.0,
)
RBM_RATE = 0.3


def random_shapes(rng: np.random.Generator) -> Array:
    """Six patterns with half of their pixels on."""
    return rng.permuted(np.tile([1.0, -1.0], (6, 32)), axis=1)


def images(shapes: Array, count: int, noise: float, rng: np.random.Generator) -> Array:
    """Image q is shape q mod 6, with each pixel flipped with probability `noise`."""
    return shapes[np.arange(count) % 6] * np.where(rng.random((count, 64)) < noise, -1.0, 1.0)


def labels(count: int, classes: int) -> Array:
    """One-hot targets: image q is in class q mod `classes`."""
    return np.eye(classes)[np.arange(count) % classes]


class Features(NamedTuple):
    """The first layer (W row by row, then b), the method's own error, and its outputs for the first six images."""

    x: Array
    error: float
    echo: Array


def pretrain_network(x: Array, p: Array, method: str, alpha: float, rng: np.random.Generator) -> Iterator[Features]:
    """Adam under a second layer that reproduces the pixels (`autoencoder`) or names the shape (`supervised`)."""
    t, transfer = ((p + 1) / 2, "logsig") if method == "autoencoder" else (labels(len(p), 6), "softmax")
    network = Network((64, len(x) // 65, t.shape[1]), ("logsig", transfer))
    start = pack(x, rng.uniform(-0.1, 0.1, network.count - len(x)))
    for step in adam_descent(CrossEntropy(network, p, t), start, alpha):
        yield Features(step.x[: len(x)].copy(), step.f, network.output(step.x, p[:6]))


def contrastive_divergence(x: Array, v0: Array, rng: np.random.Generator) -> Iterator[Features]:
    """A restricted Boltzmann machine with ±1 visible units. Its error is the mean of (v₀ − v₁)².

    It computes in the precision of v₀.
    """
    hidden, rate = len(x) // 65, RBM_RATE / len(v0)
    x = x.astype(v0.dtype)
    w, b, d = x[:-hidden].reshape(hidden, 64), x[-hidden:], np.zeros(64, v0.dtype)
    while True:
        h0 = logsig(v0 @ w.T + b)
        v1 = np.tanh((rng.random(h0.shape) < h0).astype(v0.dtype) @ w + d)
        h1, e = logsig(v1 @ w.T + b), v0 - v1
        yield Features(pack(w, b), float(np.vdot(e, e)) / e.size, (np.tanh(h0[:6] @ w + d) + 1) / 2)
        w, b, d = w + rate * (h0.T @ v0 - h1.T @ v1), b + rate * (h0 - h1).sum(axis=0), d + rate * e.sum(axis=0)
