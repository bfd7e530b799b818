"""Backpropagation through a block of examples, in arrays that are made once and used for every step of training.

Examples are columns here, so that NumPy's loops run along the long axis. Each layer's input has a last row of ones,
which makes its biases one more row of weights.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .network import Network
from .transfer import Transfer


def as_columns(p: Array, dtype: Any) -> Array:
    """Q×R inputs as a sweep takes them: (R + 1)×Q, with ones last."""
    columns = np.empty((p.shape[1] + 1, len(p)), dtype)
    columns[:-1], columns[-1] = p.T, 1.0
    return columns


class Stage(NamedTuple):
    """A layer's [W b]ᵀ and its gradient; n, a and s as S×Q; and a with the ones, which is the next layer's input."""

    transfer: Transfer
    w: Array
    g: Array
    n: Array
    a: Array
    s: Array
    onward: Array


class Sweep:
    """Room for `rows` examples. Whatever a method returns is overwritten by the next call, unless it says otherwise."""

    def __init__(self, network: Network, rows: int, dtype: Any) -> None:
        self.network, self.stages = network, list[Stage]()
        self._w, self._g = np.empty(network.count, dtype), np.empty(network.count, dtype)
        self._order, start = np.empty(network.count, np.intp), 0
        for (w, b), transfer in zip(network.unpack(np.arange(network.count)), network.transfers, strict=True):
            cut, shape = slice(start, start := start + w.size + len(b)), (-1, len(b))
            places = self._order[cut].reshape(shape)
            places[:-1], places[-1] = w.T, b
            onward = np.empty((len(b) + 1, rows), dtype)
            onward[-1], a = 1.0, onward[:-1]
            n = a if transfer.name in ("tansig", "purelin") else np.empty_like(a)
            w, g = self._w[cut].reshape(shape), self._g[cut].reshape(shape)
            self.stages.append(Stage(transfer, w, g, n, a, np.empty_like(a), onward))
        self._places = np.empty_like(self._order)
        self._places[self._order] = np.arange(network.count)
        self._p, self._sums = np.empty(0), np.empty(rows, dtype)
        self._ones = np.ones(max(rows, *network.sizes), dtype)
        self.last = self.stages[-1]

    def forward(self, x: Array, p: Array) -> Array:
        """Eq. (11.42), from inputs `as_columns` to the outputs."""
        self._w[:], self._p = x[self._order], p
        for transfer, w, _, n, a, _, onward in self.stages:
            w.T.dot(p, n)
            if transfer.name == "tansig":
                np.tanh(n, a)
            elif transfer.name == "softmax":
                n -= np.maximum.reduce(n)
                np.exp(n, a)
                a /= self._ones[: len(a)].dot(a, self._sums)
            elif transfer.name != "purelin":
                a[:] = transfer.f(n)
            p = onward
        return a

    def cross_entropy(self, t: Array, totals: Array | None) -> float:
        """−Σ t ln a of softmax outputs, without ever taking the logarithm of 0. `totals` is each row's Σt, or 1."""
        totals = self._ones[: len(self._sums)] if totals is None else totals
        return float(np.log(self._sums).dot(totals)) - float(self.last.n.ravel().dot(t.ravel()))

    def back(self, da: Array, *, at_net_input: bool = False) -> list[Array]:
        """Eqs. (11.44), (11.45): sᵐ of every layer, the last first, from ∂F/∂aᴹ or from sᴹ itself."""
        after = self.last
        s = [da if at_net_input else after.transfer.back(after.n.T, after.a.T, da.T).T.astype(da.dtype, copy=False)]
        for stage in self.stages[-2::-1]:
            sm = after.w[:-1].dot(s[-1], stage.s)
            sm *= stage.transfer.slope(stage.n, stage.a)
            s.append(sm)
            after = stage
        return s

    def gradient(self, da: Array, *, at_net_input: bool = False) -> Array:
        """∂F/∂x summed over the examples, as a new array."""
        p, s = self._p, self.back(da, at_net_input=at_net_input)
        for stage in self.stages:
            sm = s.pop()
            if len(sm) <= 4 and sm.shape[1] > 1000:  # a matrix product would spend its time on repacking p
                np.matmul(p, sm[:, :, None], stage.g.T[:, :, None])
            else:
                p.dot(sm.T, stage.g)
            p = stage.onward
        return self._g[self._places]

    def jacobians(self, factor: Array | None = None) -> Iterator[Array]:
        """For each output (∂a/∂x)ᵀ, a column per example, times that output's row of `factor`."""
        j = np.empty((self.network.count, len(self._sums)), self._w.dtype)
        for k in range(len(self.last.a)):
            da = np.zeros_like(self.last.a)
            da[k] = 1.0 if factor is None else factor[k]
            p, s, start = self._p, self.back(da), 0
            for stage in self.stages:
                sm, end = s.pop(), start + stage.w.size
                np.multiply(sm[:, None], p[:-1], j[start : end - len(sm)].reshape(len(sm), len(p) - 1, j.shape[1]))
                j[end - len(sm) : end] = sm
                p, start = stage.onward, end
            yield j


@lru_cache(maxsize=12)
def _sweep(network: Network, rows: int, dtype: Any, _thread: int) -> Sweep:
    return Sweep(network, rows, dtype)


def sweep_for(network: Network, p: Array) -> Sweep:
    """A sweep for the columns `p`. The thread's losses share it, so what it holds does not outlast a pause."""
    return _sweep(network, p.shape[1], p.dtype, threading.get_ident())
