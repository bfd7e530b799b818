"""Single neurons that remember, and how their output depends on the past.

They are cases of the network in `dynamic`. Those that must be run for a whole training run, an error surface or every
position of a cursor between two frames are written out for one number at a time.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .dynamic import DynamicNetwork, Layer, Link, Simulation
from .linear_filter import delayed
from .transfer import TRANSFERS


def _outputs(drives: Iterable[Any], loops: Iterable[Any], transfer: str, a: Any) -> Iterator[Any]:
    f = TRANSFERS[transfer].f
    for drive, loop in zip(drives, loops, strict=False):
        n = drive + loop * a
        yield (a := n if transfer == "purelin" else f(n))


def recur(drive: Array, loop: Array | float, transfer: str = "purelin", a0: float = 0.0) -> Array:
    """a(t) = f(drive(t) + loop(t)·a(t − 1))."""
    return np.array(list(_outputs(drive.tolist(), np.broadcast_to(loop, drive.shape).tolist(), transfer, a0)))


def loop_factors(a: Array, lw: float, transfer: str) -> Array:
    """∂a(t)/∂a(t − 1) = lw·f′(n(t)), for a transfer function whose slope follows from its output."""
    return lw * TRANSFERS[transfer].slope(a, a)


def carried(factors: Array) -> Array:
    """For each t, the product of the factors at t + 1…T: Eqs. (12.33) to (12.35) of the Deep Learning volume."""
    return np.append(np.cumprod(factors[:0:-1])[::-1], 1.0)[: len(factors)]


def fixed_points(drive: float, loop: float, transfer: str) -> Array:
    """Each a with a = f(drive + loop·a), for purelin or a function that stays within ±1."""
    if transfer == "purelin":
        return np.array([drive / (1 - loop)] if loop != 1 else [])
    a = np.linspace(-1.001, 1.001, 2002)
    gap = TRANSFERS[transfer].f(drive + loop * a) - a
    k = np.flatnonzero((gap[:-1] > 0) != (gap[1:] > 0))
    return a[k] + (a[k + 1] - a[k]) * gap[k] / (gap[k] - gap[k + 1])


class SequenceError:
    """F(x) = Σ(target − a)² of a(t) = f(iw·p(t) + lw·a(t − 1)), with x = [iw, lw] and f tansig or purelin."""

    def __init__(self, p: Array, targets: Array, transfer: str, total: bool = True) -> None:
        """Unless `total`, the gradient leaves out the path through earlier outputs."""
        self.p, self.targets, self.transfer, self.total = p.tolist(), targets.tolist(), transfer, total

    def value(self, x: Array) -> float:
        return self.evaluate(x)[0]

    def evaluate(self, x: Array) -> tuple[float, Array]:
        """Real-time recurrent learning: ∂a(t)/∂x = f′·([p(t), a(t − 1)] + lw·∂a(t − 1)/∂x)."""
        iw, lw = x.tolist()
        loop, squashed = lw if self.total else 0.0, self.transfer == "tansig"
        a = da_diw = da_dlw = f = g_iw = g_lw = 0.0
        for p, target in zip(self.p, self.targets, strict=True):
            before, n = a, iw * p + lw * a
            a = math.tanh(n) if squashed else n
            slope, e = 1 - a * a if squashed else 1.0, target - a
            da_diw, da_dlw = slope * (p + loop * da_diw), slope * (before + loop * da_dlw)
            f, g_iw, g_lw = f + e * e, g_iw - 2 * e * da_diw, g_lw - 2 * e * da_dlw
        return f, np.array([g_iw, g_lw])

    def mean_surface(self, x: Array) -> Array:
        """F/Q for a grid of x. Single precision is enough to draw it, and several times faster."""
        iw, lw = (np.ascontiguousarray(x[..., k], dtype=np.float32) for k in range(2))
        outputs = _outputs((iw * p for p in self.p), repeat(lw), self.transfer, 0.0)
        f = sum(np.square(target - a) for target, a in zip(self.targets, outputs, strict=True))
        return np.fmin(f, 1e30) / len(self.p)


class Lstm(NamedTuple):
    """One LSTM cell over time: candidate g, input, feedback and output gates, cell c and output a."""

    g: Array
    i: Array
    f: Array
    o: Array
    c: Array
    a: Array


def lstm(p: Array, iw: Array, lw: Array, b: Array) -> Lstm:
    """The seven layers of Figure 12.17 of the Deep Learning volume, and two more for the products i·g and f·c(t − 1).

    The gates see the gated output a(t − 1), not the cell.
    """
    zero, one = np.zeros(1), np.ones((1, 1))
    gates, product = [Layer("logsig" if k else "tansig", b[[k]]) for k in range(4)], Layer("purelin", one[0], "product")
    layers = [*gates, Layer("purelin", zero), Layer("tansig", zero), product, product, product]
    links = [Link("p1", f"a{k + 1}", iw[[k]]) for k in range(4)] + [Link("a5", "a9", one, 1)]
    links += [Link("a7", f"a{k + 1}", lw[k] * one, 1) for k in range(4)]
    wires = (1, 8), (2, 8), (3, 9), (8, 5), (9, 5), (5, 6), (6, 7), (4, 7)
    links += [Link(f"a{source}", f"a{to}", one) for source, to in wires]
    signals = Simulation(DynamicNetwork(layers, links), {"p1": p}).run().signals
    return Lstm(*(signals[f"a{m}"][:, 0] for m in (1, 2, 3, 4, 5, 7)))


def lstm_gradient(cell: Lstm, iw: Array, lw: Array) -> Array:
    """∂a(T)/∂p(t) for every t up to the last time T, by backpropagation through time."""
    g, i, f, o, c, _ = cell
    squashed = np.tanh(c)
    dc_dn = np.column_stack([i * (1 - g * g), g * i * (1 - i), delayed(c) * f * (1 - f)])
    s, da, dc = np.zeros((len(c), 4)), 1.0, 0.0
    for t in reversed(range(len(c))):
        dc += da * o[t] * (1 - squashed[t] ** 2)
        s[t, :3], s[t, 3] = dc * dc_dn[t], da * squashed[t] * o[t] * (1 - o[t])
        da, dc = s[t] @ lw, dc * f[t]
    return s @ iw


def flexible_transmitter(p: Array, w: float, v: float, mix: Array, r0: float, transfer: str) -> tuple[Array, Array]:
    """The output s and memory r: f of the real and imaginary parts of (w·p(t) + i·v·r(t − 1))(c + i·d)."""
    c, d = mix
    r = recur(d * w * p, c * v, transfer, r0)
    return TRANSFERS[transfer].f(c * w * p - d * v * delayed(r, 1, np.array([r0]))), r
