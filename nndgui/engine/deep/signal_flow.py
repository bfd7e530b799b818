"""Initial weights, and how signals and gradients pass through many layers without biases (sequel, chapter 4)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import Transfer

BATCH_EPSILON = 1e-5


def initial_weights(scheme: str, s: int, r: int, scale: float, connections: int, rng: np.random.Generator) -> Array:
    """An S×R matrix. `xavier` is Eq. (4.33) and `he` Eq. (4.34); `orthogonal` needs S ≥ R."""
    if scheme == "constant":
        return np.full((s, r), scale)
    if scheme == "uniform":
        return scale * rng.uniform(-1, 1, (s, r))
    normal = rng.standard_normal((s, r))
    if scheme == "orthogonal":
        q, triangle = np.linalg.qr(normal)
        return q * np.sign(np.diag(triangle))
    if scheme == "sparse":
        k = min(connections, r)
        return np.where(rng.permuted(np.tile(np.arange(r) < k, (s, 1)), axis=1), normal / k**0.5, 0.0)
    return normal * {"gaussian": scale, "xavier": (2 / (r + s)) ** 0.5, "he": (2 / r) ** 0.5}[scheme]


def unit_noise(distribution: str, shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Independent `normal` or `uniform` values of mean 0 and variance 1."""
    return rng.standard_normal(shape) if distribution == "normal" else rng.uniform(-(3**0.5), 3**0.5, shape)


class Passage(NamedTuple):
    """A batch in one layer, an example per row. `sigma` is None without batch normalisation."""

    p: Array
    w: Array
    n: Array
    a: Array
    sigma: Array | None


def forward(weights: Iterable[Array], p: Array, transfer: Transfer, batch_norm: bool) -> Iterator[Passage]:
    """n = Wp, or with batch normalisation n = (Wp − mean)/σ for each neuron."""
    for w in weights:
        n, sigma = p @ w.T, None
        if batch_norm:
            n -= n.mean(axis=0)
            sigma = np.sqrt(np.einsum("qs,qs->s", n, n) / len(n) + BATCH_EPSILON)
            n /= sigma
        layer = Passage(p, w, n, transfer.f(n), sigma)
        yield layer
        p = layer.a


def sensitivity(layer: Passage, g: Array, transfer: Transfer) -> Array:
    """∂F/∂(Wp) from g = ∂F/∂a. The batch's mean and σ depend on every example, so they are differentiated too."""
    s = transfer.back(layer.n, layer.a, g)
    if layer.sigma is None:
        return s
    return (s - s.mean(axis=0) - layer.n * (np.einsum("qs,qs->s", s, layer.n) / len(s))) / layer.sigma


def there_and_back(
    weights: Sequence[Array], p: Array, g: Array, transfer: Transfer, batch_norm: bool, stretch: int
) -> Iterator[tuple[Passage, Array, Array] | None]:
    """(layer, ∂F/∂a, ∂F/∂(Wp)) from the last layer to the first, with None for each layer on the way forward.

    Only `stretch` layers are in memory at a time. The others are computed again from the first input of their stretch.
    """
    starts = range(0, len(weights), stretch)
    inputs = [p]
    for m, layer in enumerate(forward(weights[: starts[-1]], p, transfer, batch_norm), 1):
        if m % stretch == 0:
            inputs.append(layer.a)
        yield None
    for start in reversed(starts):
        layers = []
        for layer in forward(weights[start : start + stretch], inputs.pop(), transfer, batch_norm):
            layers.append(layer)
            yield None
        for layer in reversed(layers):
            s = sensitivity(layer, g, transfer)
            yield layer, g, s
            g = s @ layer.w


def rms(x: Array) -> float:
    """The root mean square, even where the squares themselves would overflow or underflow."""
    if 1e-200 < (mean := float(np.vdot(x, x)) / x.size) < 1e200:
        return mean**0.5
    size = float(np.abs(x).max())
    return size * float(np.mean(np.square(x / size))) ** 0.5 if 0 < size < np.inf else size


def saturation_level(transfer: Transfer) -> float:
    """A tenth of the largest slope."""
    return 0.025 if transfer.name == "logsig" else 0.1


def saturated(n: Array, a: Array, transfer: Transfer) -> Array:
    """For each neuron, the share of examples at which its slope is under a tenth of the largest."""
    return np.count_nonzero(transfer.slope(n, a) < saturation_level(transfer), axis=0) / len(n)


def distinct_rows(*matrices: Array, tolerance: float = 1e-9) -> int:
    """How many rows differ in any of the matrices, relative to the size of each."""
    rows = np.hstack([np.nan_to_num(one / (np.abs(one).max() or 1.0)) for one in matrices])
    rows = rows[np.argsort(rows @ np.sin(np.arange(1, rows.shape[1] + 1)))]  # equal rows become neighbours
    return 1 + int((np.abs(np.diff(rows, axis=0)).max(axis=1) > tolerance).sum())


def histogram(x: Array, lo: float, hi: float, bins: int, *, by_column: bool = False) -> Array:
    """Shares of the values in equal bins, or a row of them for each column. The edge bins take what lies beyond."""
    index = np.fmin(np.fmax((x - lo) * (bins / (hi - lo)), 0), bins - 1).astype(np.intp)
    if not by_column:
        return np.bincount(index.ravel(), minlength=bins) / x.size
    index += bins * np.arange(x.shape[1])
    return np.bincount(index.ravel(), minlength=bins * x.shape[1]).reshape(-1, bins) / len(x)
