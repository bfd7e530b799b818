"""The Hopfield network with outputs from 0 to 1 (P21.5)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .continuous_hopfield import Hopfield


def _to_signed(a: Array) -> Array:
    return 2 * a - 1


def _from_signed(s: Array) -> Array:
    return (s + 1) / 2


class ZeroOneHopfield(NamedTuple):
    """Like `Hopfield`, with a = ½ + (1/π) arctan(γπn). It is solved as the `Hopfield` network of s = 2a − 1 and 2n."""

    w: Array
    b: Array
    gain: float

    @property
    def low(self) -> float:
        return 0.0

    @property
    def signed(self) -> Hopfield:
        return Hopfield(self.w, 2 * self.b + self.w.sum(axis=1), self.gain)

    def output(self, n: Array) -> Array:
        return _from_signed(self.signed.output(2 * n))

    def net_input(self, a: Array) -> Array:
        return self.signed.net_input(_to_signed(a)) / 2

    def start(self, a0: Array) -> Array:
        return _from_signed(self.signed.start(_to_signed(a0)))

    def v(self, a: Array) -> Array:
        """The Lyapunov function, whose integral term is 0 at a = ½."""
        quadratic = Hopfield(self.w, self.b, np.inf).v(a)
        return quadratic + self.signed.integral(_to_signed(a)) / 4

    def path(self, a0: Array, t: Array, epsilon: float) -> Iterator[Array]:
        return map(_from_signed, self.signed.path(_to_signed(a0), t, epsilon))

    def stable_corners(self) -> Array:
        return _from_signed(self.signed.stable_corners())

    def minima(self) -> Array:
        return _from_signed(self.signed.minima())

    def level_edges(self) -> Array:
        return _from_signed(self.signed.level_edges())

    def falls_from(self, a: Array) -> bool:
        return self.signed.falls_from(_to_signed(a))

    def basins(self, minima: Array) -> Array:
        return self.signed.basins(_to_signed(minima))


Network = Hopfield | ZeroOneHopfield
