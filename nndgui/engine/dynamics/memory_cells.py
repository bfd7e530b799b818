"""Single neurons that remember, and how their output depends on the past.

They are cases of the network in `layered_delays`, written out on their own because they must be run many times
between two frames.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import TRANSFERS, logsig

from .linear_filter import delayed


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
        loop = lw if self.total else 0.0
        squashed = self.transfer == "tansig"
        a = da_diw = da_dlw = f = g_iw = g_lw = 0.0
        for p, target in zip(self.p, self.targets, strict=True):
            before, n = a, iw * p + lw * a
            a = math.tanh(n) if squashed else n
            slope = 1 - a * a if squashed else 1.0
            da_diw = slope * (p + loop * da_diw)
            da_dlw = slope * (before + loop * da_dlw)
            e = target - a
            f += e * e
            g_iw -= 2 * e * da_diw
            g_lw -= 2 * e * da_dlw
        return f, np.array([g_iw, g_lw])

    def mean_surface(self, x: Array) -> Array:
        """F/Q for a grid of x. Single precision is enough to draw it, and several times faster."""
        iw, lw = (np.ascontiguousarray(x[..., k], dtype=np.float32) for k in range(2))
        outputs = _outputs((iw * p for p in self.p), repeat(lw), self.transfer, 0.0)
        f = sum(np.square(target - a) for target, a in zip(self.targets, outputs, strict=True))
        return np.fmin(f, 1e30) / len(self.p)


class Instant(NamedTuple):
    """What real-time recurrent learning finds at time t, before it changes the weights."""

    t: int
    a: float
    e: float
    da_dx: Array
    gradient: Array
    """Of e(t)² alone."""
    summed: Array
    """The sum of these gradients since t = 1."""


def online_descent(error: SequenceError, x: Array, alpha: float) -> Iterator[tuple[Array, Instant]]:
    """Steepest descent after each time step, through the sequence again and again (E14.12).

    The carried derivative was found with earlier weights, so the gradient is exact only if α is 0.
    """
    f = TRANSFERS[error.transfer]
    while True:
        a, da_dx, summed = np.zeros(1), np.zeros(2), np.zeros(2)
        for t, (p, target) in enumerate(zip(error.p, error.targets, strict=True), 1):
            signals, loop = np.append(p, a), x[1] if error.total else 0.0
            n = np.array([x @ signals])
            a = f.f(n)
            da_dx = f.slope(n, a) * (signals + loop * da_dx)
            e = target - a.item()
            gradient = -2 * e * da_dx
            x, summed = x - alpha * gradient, summed + gradient
            yield x, Instant(t, a.item(), e, da_dx, gradient, summed)


class Lstm(NamedTuple):
    """One LSTM cell over time: candidate g, input, feedback and output gates, cell c and output a."""

    g: Array
    i: Array
    f: Array
    o: Array
    c: Array
    a: Array


def lstm(p: Array, iw: Array, lw: Array, b: Array) -> Lstm:
    """Figure 12.17 of the Deep Learning volume. The gates see the gated output a(t − 1), not the cell."""
    c = a = 0.0
    signals = []
    for drive in p @ iw.T + b:
        n = drive + lw * a
        g = math.tanh(n[0])
        i, f, o = logsig(n[1:]).tolist()
        c = i * g + f * c
        a = o * math.tanh(c)
        signals.append((g, i, f, o, c, a))
    return Lstm(*np.array(signals).T)


def lstm_gradient(cell: Lstm, iw: Array, lw: Array) -> Array:
    """∂a(T)/∂p(t) for every t up to the last time T, by backpropagation through time."""
    g, i, f, o, c, _ = cell
    squashed = np.tanh(c)
    dc_dn = np.column_stack([i * (1 - g * g), g * i * (1 - i), delayed(c) * f * (1 - f)])
    s, da, dc = np.zeros((len(c), 4)), 1.0, 0.0
    for t in reversed(range(len(c))):
        dc += da * o[t] * (1 - squashed[t] ** 2)
        s[t, :3] = dc * dc_dn[t]
        s[t, 3] = da * squashed[t] * o[t] * (1 - o[t])
        da = s[t] @ lw
        dc *= f[t]
    return s @ iw


def flexible_transmitter(p: Array, w: float, v: float, mix: Array, r0: float, transfer: str) -> tuple[Array, Array]:
    """The output s and memory r: f of the real and imaginary parts of (w·p(t) + i·v·r(t − 1))(c + i·d)."""
    c, d = mix
    r = recur(d * w * p, c * v, transfer, r0)
    return TRANSFERS[transfer].f(c * w * p - d * v * delayed(r, 1, np.array([r0]))), r
