"""The multilayer network of chapter 11, with its gradient and its Jacobian (chapter 12).

Examples are rows: `p` is Q×R and a layer's `n` and `a` are Q×S. All weights and biases form one flat vector x,
ordered W¹ (row by row), b¹, W², b², … as in Eq. (12.36). `forward` also takes a stack of such vectors at once,
which is how error surfaces are computed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .transfer import TRANSFERS


class Layer(NamedTuple):
    """One layer during a forward pass: its input, weights, net input and output."""

    p: Array
    w: Array
    b: Array
    n: Array
    a: Array


def pack(*parts: Any) -> Array:
    """The vector x from W¹, b¹, W², b², …"""
    return np.concatenate([np.ravel(part) for part in parts]).astype(float, copy=False)


class Network:
    """An architecture such as `Network((1, 5, 1), ("logsig", "purelin"))`. It holds no weights."""

    def __init__(self, sizes: Sequence[int], transfers: Iterable[str]) -> None:
        self.sizes = tuple(sizes)
        self.transfers = tuple(TRANSFERS[name] for name in transfers)
        self._cuts: list[tuple[slice, tuple[int, int], slice]] = []
        end = 0
        for r, s in pairwise(self.sizes):
            self._cuts.append((slice(end, end + s * r), (s, r), slice(end + s * r, end + s * r + s)))
            end += s * r + s
        self.count = end

    def unpack(self, x: Array) -> list[tuple[Array, Array]]:
        """(Wᵐ, bᵐ) of every layer, as views of x."""
        return [(x[..., w].reshape(x.shape[:-1] + shape), x[..., b]) for w, shape, b in self._cuts]

    @staticmethod
    def product(examples: Array, matrix: Array) -> Array:
        """The one place that decides how a layer's values are stored."""
        return examples @ matrix

    def forward(self, x: Array, p: Array) -> list[Layer]:
        """Eq. (11.42): aᵐ = fᵐ(Wᵐaᵐ⁻¹ + bᵐ)."""
        layers = []
        for (w, b), transfer in zip(self.unpack(x), self.transfers, strict=True):
            n = self.product(p, w.mT)
            n += b[..., None, :]
            layers.append(Layer(p, w, b, n, transfer.f(n)))
            p = layers[-1].a
        return layers

    def output(self, x: Array, p: Array) -> Array:
        return self.forward(x, p)[-1].a

    def sensitivities(self, layers: Sequence[Layer], da: Array, *, at_net_input: bool = False) -> list[Array]:
        """Eqs. (11.44), (11.45): sᵐ = ∂F/∂nᵐ of every layer, from ∂F/∂aᴹ, or from sᴹ itself if `at_net_input`."""
        last = layers[-1]
        s = [da if at_net_input else self.transfers[-1].back(last.n, last.a, da)]
        for m in range(len(layers) - 2, -1, -1):
            s.append(self.transfers[m].back(layers[m].n, layers[m].a, self.product(s[-1], layers[m + 1].w)))
        return s[::-1]

    def gradient(self, layers: Sequence[Layer], s: Sequence[Array]) -> Array:
        """∂F/∂x, summed over the examples: sᵐ(aᵐ⁻¹)ᵀ for the weights and sᵐ for the biases."""
        g = np.empty(self.count, dtype=s[0].dtype)
        for (w, _, b), layer, sm in zip(self._cuts, layers, s, strict=True):
            g[w] = (sm.T @ layer.p).ravel()
            g[b] = np.add.reduce(sm)
        return g

    def jacobian(self, layers: Sequence[Layer]) -> Array:
        """∂a/∂x, a row per example and output. The book's Jacobian of the errors, Eq. (12.37), is its negative."""
        q, outputs = layers[-1].a.shape
        j = np.empty((self.count, q, outputs), dtype=layers[-1].a.dtype)  # transposed, so that loops run over examples
        for k, s in enumerate(self.by_output(layers)):
            for (w, shape, b), layer, sm in zip(self._cuts, layers, s, strict=True):
                np.multiply(sm.T[:, None], layer.p.T, j[w, :, k].reshape(*shape, q))
                j[b, :, k] = sm.T
        return j.reshape(self.count, q * outputs).T

    def by_output(self, layers: Sequence[Layer]) -> Iterator[list[Array]]:
        """For each output a, ∂a/∂nᵐ of every layer: the Marquardt sensitivities, but for their sign."""
        for k in range(self.sizes[-1]):
            da = np.zeros_like(layers[-1].a)
            da[:, k] = 1.0
            yield self.sensitivities(layers, da)


class SquaredError:
    """F(x) = scale · Σ(t − a)² of a network on Q×R inputs and Q×S targets: an objective for any optimiser."""

    def __init__(self, network: Network, p: Array, t: Array, scale: float = 1.0) -> None:
        self.network, self.p, self.t, self.scale = network, p, t, scale

    def value(self, x: Array) -> float:
        e = (self.t - self.network.output(x, self.p)).ravel()
        return self.scale * float(e @ e)

    def evaluate(self, x: Array, rows: Any = slice(None)) -> tuple[float, Array]:
        """F and its gradient, over all examples or only some `rows`."""
        layers = self.network.forward(x, self.p[rows])
        e = self.t[rows] - layers[-1].a
        g = self.network.gradient(layers, self.network.sensitivities(layers, (-2 * self.scale) * e))
        return self.scale * float(np.vdot(e, e)), g

    def example_gradient(self, x: Array, q: int) -> Array:
        """The gradient of example q's squared error, without `scale`."""
        layers = self.network.forward(x, self.p[q : q + 1])
        return self.network.gradient(layers, self.network.sensitivities(layers, 2 * (layers[-1].a - self.t[q])))

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        layers = self.network.forward(x, self.p)
        j = self.network.jacobian(layers)
        return j.T @ j, -(j.T @ (self.t - layers[-1].a).ravel())
