"""The performance functions of Eqs. (22.5) to (22.7), on tables of any length."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Array
from .network import Layer, Network
from .transfer import cross_entropy

BLOCK = 2048
"""Rows at a time, so that a layer's outputs stay in the processor's cache."""


def take_rows(values: Array, rows: Any) -> Array:
    """Some rows, stored column by column."""
    return values.T.take(rows, axis=1).T


class TallNetwork(Network):
    """The same network with its arrays stored column by column, which for many rows is several times as fast."""

    def forward(self, x: Array, p: Array) -> list[Layer]:
        layers = []
        for (weights, shape, biases), transfer in zip(self._cuts, self.transfers, strict=True):
            w, b = x[weights].reshape(shape), x[biases]
            n = (w @ p.T).T
            n += b
            layers.append(Layer(p, w, b, n, transfer.f(n)))
            p = layers[-1].a
        return layers

    def sensitivities(self, layers: Sequence[Layer], da: Array, *, at_net_input: bool = False) -> list[Array]:
        s = [da if at_net_input else self.transfers[-1].back(layers[-1].n, layers[-1].a, da)]
        for m in range(len(layers) - 2, -1, -1):
            s.append(self.transfers[m].back(layers[m].n, layers[m].a, np.dot(layers[m + 1].w.T, s[-1].T).T))
        return s[::-1]

    def by_output(self, layers: Sequence[Layer]) -> Iterator[list[Array]]:
        """For each output a, ∂a/∂nᵐ of every layer: the Marquardt sensitivities, but for their sign."""
        for k in range(self.sizes[-1]):
            da = np.zeros_like(layers[-1].a)
            da[:, k] = 1.0
            yield self.sensitivities(layers, da)

    def jacobian(self, layers: Sequence[Layer]) -> Array:
        q, outputs = layers[-1].a.shape
        j = np.empty((outputs, self.count, q))
        for part, s in zip(j, self.by_output(layers), strict=True):
            for (w, shape, b), layer, sm in zip(self._cuts, layers, s, strict=True):
                np.multiply(sm.T[:, None], layer.p.T, out=part[w].reshape(*shape, q))
                part[b] = sm.T
        return j.transpose(2, 0, 1).reshape(q * outputs, self.count)

    @cached_property
    def is_weight(self) -> Array:
        """1 for each element of x that is a weight, and 0 for a bias."""
        mask = np.ones(self.count)
        for _, _, b in self._cuts:
            mask[b] = 0.0
        return mask


@dataclass(frozen=True)
class Loss:
    """`mse`, `minkowski` or `cross_entropy` as a mean, for any optimiser. Targets that are NaN are left out.

    `emphasis` multiplies each row's loss. `l1` and `l2` add λΣ|w| and λΣw² over the weights.
    """

    network: TallNetwork
    p: Array
    t: Array
    kind: str = "mse"
    power: float = 2.0
    emphasis: Array | None = None
    l1: float = 0.0
    l2: float = 0.0

    def on(self, rows: Array) -> Loss:
        emphasis = None if self.emphasis is None else self.emphasis[rows]
        p, t = take_rows(self.p, rows), take_rows(self.t, rows)
        return Loss(self.network, p, t, self.kind, self.power, emphasis, self.l1, self.l2)

    def in_single_precision(self) -> Loss:
        """About twice as fast on a long table. The weights, and the sums over blocks, stay in double precision."""
        if not max(np.abs(self.p).max(), np.fmax.reduce(np.abs(self.t), axis=None)) < 1e3:
            return self
        emphasis = None if self.emphasis is None else self.emphasis.astype(np.float32)
        return replace(self, p=self.p.astype(np.float32), t=self.t.astype(np.float32), emphasis=emphasis)

    @cached_property
    def count(self) -> int:
        """N, the number of known targets."""
        return self.t.size - int(np.count_nonzero(np.isnan(self.t)))

    @cached_property
    def scale(self) -> float:
        return 1 / max(len(self.t) if self.kind == "cross_entropy" else self.count, 1)

    @cached_property
    def terms(self) -> tuple[Array, Array | None]:
        """The targets with 0 for the missing ones, and a factor for each target, unless all are 1."""
        if self.count == self.t.size and self.emphasis is None:
            return self.t, None
        known = ~np.isnan(self.t)
        return np.where(known, self.t, 0.0), known.astype(self.t.dtype) * (
            1.0 if self.emphasis is None else self.emphasis[:, None]
        )

    @cached_property
    def _entropy(self) -> float:
        """−Σ t ln t, by which the cross-entropy exceeds Eq. (22.7)."""
        t, factor = self.terms
        return -float((t * np.log(np.where(t > 0, t, 1.0)) * (1.0 if factor is None else factor)).sum(dtype=float))

    def blocks(self, size: int = BLOCK) -> Iterator[tuple[Array, Array, Array | None]]:
        t, factor = self.terms
        for i in range(0, len(t), size):
            yield self.p[i : i + size], t[i : i + size], None if factor is None else factor[i : i + size]

    @cached_property
    def _parts(self) -> list[tuple[Array, Array, Array | None]]:
        """The blocks. For cross-entropy the factors are multiplied into t, and their place holds each row's Σt."""
        if self.kind != "cross_entropy":
            return list(self.blocks())
        weighted = [(p, t if factor is None else t * factor) for p, t, factor in self.blocks()]
        return [(p, t, np.add.reduce(t, axis=1, keepdims=True)) for p, t in weighted]

    def _sum(self, x: Array, g: Array | None, valued: bool = True) -> float:
        """F, if it is wanted. Its gradient is added to `g`."""
        total, network, crossed = 0.0, self.network, self.kind == "cross_entropy"
        weights = x.astype(self.p.dtype, copy=False)
        for p, t, factor in self._parts:
            layers = network.forward(weights, p)
            n, a = layers[-1][3:]
            if crossed:
                if valued:  # the careful way is needed only where an output has underflowed
                    total += -float(np.vdot(t.T, np.log(a).T)) if a.min() > 1e-30 else cross_entropy(n, t)
                slope = a if g is None else a * factor - t
            else:
                e = a - t
                slope = e if self.kind == "mse" else np.sign(e) * np.abs(e) ** (self.power - 1)
                slope = slope if factor is None else slope * factor
                total += float(np.vdot(slope.T, e.T))
            if g is not None:
                g += network.gradient(layers, network.sensitivities(layers, slope, at_net_input=crossed))
        f = self.scale * (max(total - self._entropy, 0.0) if crossed and valued else total)
        if g is not None:
            g *= self.scale * (1.0 if crossed else 2.0 if self.kind == "mse" else self.power)
        if self.l1 or self.l2:
            w = x * network.is_weight
            f += self.l1 * float(np.abs(w).sum()) + self.l2 * float(w @ w)
            if g is not None:
                g += self.l1 * np.sign(w) + 2 * self.l2 * w
        return f

    def value(self, x: Array) -> float:
        return self._sum(x, None)

    def evaluate(self, x: Array) -> tuple[float, Array]:
        g = np.zeros(len(x))
        return self._sum(x, g), g

    def gradient(self, x: Array) -> Array:
        self._sum(x, g := np.zeros(len(x)), False)
        return g

    def linearised(self, x: Array, p: Array, t: Array, factor: Array | None) -> tuple[Array, Array]:
        """J = ∂a/∂x and e = t − a of some rows, each times the root of its factor."""
        layers = self.network.forward(x, p)
        j, e = self.network.jacobian(layers), (t - layers[-1].a).ravel()
        return (j, e) if factor is None else (j * np.sqrt(factor).reshape(-1, 1), e * np.sqrt(factor).ravel())

    def normal_equations(self, x: Array) -> Generator[None, None, tuple[Array, Array]]:
        """JᵀJ and Jᵀe for J = ∂e/∂x, summed over blocks of rows with a pause after each. J is never whole in memory."""
        jtj, jte = np.zeros((len(x), len(x))), np.zeros(len(x))
        for block in self.blocks(max(max(120_000 // len(x), 400) // self.t.shape[1], 1)):
            j, e = self.linearised(x, *block)
            jtj += j.T @ j
            jte -= e @ j
            yield None
        return jtj, jte
