"""The performance functions of Eqs. (22.5) to (22.7), on tables of any length."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network
from nndgui.engine.transfer import cross_entropy

BLOCK = 2048
"""Rows at a time, so that a layer's outputs stay in the processor's cache."""
CACHE = 500_000
"""Bytes for the outputs of all layers in one block of training rows."""


def take_rows(values: Array, rows: Any) -> Array:
    """Some rows, stored column by column."""
    return values.T.take(rows, axis=1).T


class TallNetwork(Network):
    """The same network with its arrays stored column by column, which for many rows is several times as fast."""

    @staticmethod
    def product(examples: Array, matrix: Array) -> Array:
        return matrix.T.dot(examples.T).T

    @cached_property
    def is_weight(self) -> Array:
        """1 for each element of x that is a weight, and 0 for a bias."""
        mask = np.ones(self.count)
        for _, _, b in self._cuts:
            mask[b] = 0.0
        return mask


class Block(NamedTuple):
    """Some rows: their inputs, their targets, and a factor for each unless all are 1."""

    p: Array
    t: Array
    factor: Array | None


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
        p = take_rows(self.p, rows)
        t = take_rows(self.t, rows)
        return Loss(self.network, p, t, self.kind, self.power, emphasis, self.l1, self.l2)

    @cached_property
    def moderate(self) -> bool:
        """Whether the numbers are small enough for single precision."""
        return bool(max(self.p.max(), -self.p.min(), np.fmax.reduce(np.abs(self.t), axis=None)) < 1e3)

    def in_single_precision(self) -> Loss:
        """About twice as fast on a long table. The weights, and the sums over blocks, stay in double precision."""
        if not self.moderate:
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

    def blocks(self, size: int) -> Iterator[Block]:
        t, factor = self.terms
        dtype = self.p.dtype
        for i in range(0, len(t), size):
            p, targets = (np.asfortranarray(part[i : i + size], dtype) for part in (self.p, t))
            yield Block(p, targets, None if factor is None else np.asfortranarray(factor[i : i + size], dtype))

    @cached_property
    def _parts(self) -> list[Block]:
        """The blocks. For cross-entropy the factors are multiplied into t, and their place holds each row's Σt."""
        blocks = self.blocks(min(max(CACHE // (self.p.itemsize * sum(self.network.sizes[1:])), 512), 8192))
        if self.kind != "cross_entropy":
            return list(blocks)
        weighted = [(p, t if factor is None else t * factor) for p, t, factor in blocks]
        summed = [(p, t, t.sum(axis=1, keepdims=True)) for p, t in weighted]
        return [Block(p, t, None if (totals == 1).all() else totals) for p, t, totals in summed]

    def _sum(self, x: Array, g: Array | None, valued: bool = True) -> float:
        """F, if it is wanted. Its gradient is added to `g`."""
        total = 0.0
        network = self.network
        crossed = self.kind == "cross_entropy"
        weights = x.astype(self.p.dtype, copy=False)
        for p, t, factor in self._parts:
            layers = network.forward(weights, p)
            n = layers[-1].n
            a = layers[-1].a
            if crossed:
                if valued:  # the logarithms of the outputs are quicker, unless one has underflowed
                    total += -float(np.vdot(t.T, np.log(a.T))) if a.min() > 1e-30 else cross_entropy(n, t)
                slope = (a if factor is None else a * factor) - t if g is not None else a
            else:
                e = a - t
                slope = e if self.kind == "mse" else np.sign(e) * np.abs(e) ** float(self.power - 1)
                slope = slope if factor is None else slope * factor
                total += float(np.vdot(slope.T, e.T)) if valued else 0.0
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

    def linearised(self, x: Array, block: Block) -> tuple[Array, Array]:
        """∂a/∂x and e = t − a, with a row for each example and output, each times the root of its factor."""
        layers = self.network.forward(x.astype(block.p.dtype, copy=False), block.p)
        j = self.network.jacobian(layers)
        e = (block.t - layers[-1].a).ravel()
        if block.factor is None:
            return j, e
        root = np.sqrt(block.factor).ravel()
        j *= root[:, None]
        return j, e * root

    def normal_equations(self, x: Array, *, single: bool = False) -> Generator[None, None, tuple[Array, Array]]:
        """JᵀJ and Jᵀe for J = ∂e/∂x, summed over blocks of rows with a pause after each. J is never whole in memory.

        With `single`, each block's JᵀJ is in single precision. Jᵀe, which decides where training ends, never is.
        """
        jtj = np.zeros((len(x), len(x)))
        jte = np.zeros(len(x))
        for block in self.blocks(max(min(max(480_000 // len(x), 400) // self.t.shape[1], BLOCK), 1)):
            j, e = self.linearised(x, block._replace(p=block.p.astype(np.float32)) if single else block)
            jtj += j.T @ j
            if single:
                layers = self.network.forward(x, block.p)
                da = (layers[-1].a - block.t) * (1.0 if block.factor is None else block.factor)
                jte += self.network.gradient(layers, self.network.sensitivities(layers, da))
            else:
                jte -= e @ j
            yield None
        return jtj, jte
