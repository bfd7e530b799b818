"""The Grossberg network (chapter 18), whose parts ART1 shares. Responses have a row for each time."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .integrator import Rate, Tolerance, Vector, solve


def leaky_integrator(t: Any, p: float, epsilon: float, n0: float, off: float) -> Array:
    """ε dn/dt = −n + p (Eq. 18.1), with the input ending at `off`."""
    on = np.minimum(t, off)
    return (p + (n0 - p) * np.exp(-on / epsilon)) * np.exp((on - t) / epsilon)


def difference_equation(j: Any, delta: float, p: float, epsilon: float, n0: float, off: float) -> Array:
    """n(t + Δ) = n(t) + (Δ/ε)(p − n(t)) after j steps (P18.2)."""
    factor, on = 1 - delta / epsilon, np.minimum(j, np.ceil(off / delta - 1e-9))
    reached = p + (n0 - p) * (factor**on if n0 != p else 0 * on)
    return np.where(reached == 0, 0.0, reached * factor ** (j - on))


class Shunting(NamedTuple):
    """ε dn/dt = −n + (b⁺ − n)E − (n + b⁻)I with constant E and I (Eq. 18.4), for one neuron or arrays of them."""

    excitation: Any
    inhibition: Any
    b_plus: float
    b_minus: float
    epsilon: float

    @property
    def steady(self) -> Any:
        return (self.b_plus * self.excitation - self.b_minus * self.inhibition) / (
            1 + self.excitation + self.inhibition
        )

    @property
    def time_constant(self) -> Any:
        return self.epsilon / (1 + self.excitation + self.inhibition)

    def response(self, t: Array, n0: float = 0.0) -> Array:
        return n0 + (n0 - self.steady) * np.expm1(-t[:, None] / self.time_constant)

    def terms(self, n: float) -> tuple[float, float, float]:
        """Decay, excitation and inhibition, whose sum is ε dn/dt."""
        return -n, (self.b_plus - n) * self.excitation, -(n + self.b_minus) * self.inhibition


def feedback(kind: str, gain: float, knee: float = 1.0) -> Callable[[float], float]:
    """The transfer function f of layer 2 (Figure 18.19), which is 0 below n = 0."""
    return {
        "sigmoid": lambda n: gain * n * n / (knee * knee + n * n) if n > 0 else 0.0,
        "linear": lambda n: gain * n if n > 0 else 0.0,
        "faster": lambda n: gain * n * n if n > 0 else 0.0,
        "slower": lambda n: -gain * math.expm1(-n) if n > 0 else 0.0,
    }[kind]


class Competition(NamedTuple):
    """Layer 2: ε dnᵢ/dt = −nᵢ + (b⁺ − nᵢ)(f(nᵢ) + uᵢ) − (nᵢ + b⁻)Σₖ≠ᵢ f(nₖ) (Eq. 18.17)."""

    f: Callable[[float], float]
    b_plus: float
    b_minus: float
    epsilon: float

    def rate(self, u: Vector, copies: Vector) -> Rate:
        """dn/dt, where each element stands for so many `copies` of a neuron."""
        f, b_plus, b_minus, epsilon = self

        def dn_dt(n: Vector) -> Vector:
            a = list(map(f, n))
            total = sum(map(mul, a, copies))
            return [
                ((b_plus - ni) * (ai + ui) - ni - (ni + b_minus) * (total - ai)) / epsilon
                for ni, ai, ui in zip(n, a, u)  # noqa: B905
            ]

        return dn_dt

    def response(self, t: Array, u: Array, n0: Array, off: float = math.inf) -> Iterator[Array]:
        """Blocks of the response. Like neurons are solved once, so that rounding cannot break their tie."""
        neurons = list(zip(u.round(12).tolist() if off > 0 else [0.0] * len(u), n0.tolist(), strict=True))
        kinds = Counter(neurons)
        columns, copies = list(map(list(kinds).index, neurons)), list(kinds.values())
        inputs, n = zip(*kinds, strict=True)
        # The closer the race and the stronger the feedback, the more it magnifies an error.
        leads = sorted(inputs if any(inputs) else n)
        gap = min((high - low for low, high in pairwise(leads)), default=1.0) / (leads[-1] or 1.0)
        error = 2e-7 * min(max(3 * gap, 1e-4), 1) / min(max(self.f(self.b_plus) / 10, 1), 20)
        tolerance = Tolerance(error / 200, error)
        if off >= t[-1]:
            yield from (block[:, columns] for block in solve(self.rate(inputs, copies), n, t, tolerance))
            return
        before = t[t < off]
        wanted = len(before)
        for block in solve(self.rate(inputs, copies), n, np.append(before, off), tolerance):
            yield block[:wanted, columns]
            wanted -= len(block)
        after = solve(self.rate([0.0] * len(n), copies), block[-1].tolist(), t[len(before) :] - off, tolerance)
        yield from (block[:, columns] for block in after)


def adaptive_weights(
    t: Array, points: Array, w: Array, period: float, alpha: float, decay: float | None = None
) -> Array:
    """W(t) while pattern i and neuron i take turns: instar learning (Eq. 18.25), or with `decay` Hebb's (Eq. 18.24)."""
    cycles, into = np.divmod(np.maximum(t[:, None] - (0, period), 0), 2 * period)
    on = np.minimum(into, period)
    if decay is None:
        return points + (w - points) * np.exp(-alpha * (cycles * period + on))[..., None]
    leak = alpha * decay

    def gathered(time: Any) -> Any:
        return -np.expm1(-leak * time) / leak if leak > 1e-100 else time

    # The turns before this one form a geometric series.
    earlier = gathered(period) * np.exp(-leak * (period + into)) * gathered(2 * period * cycles) / gathered(2 * period)
    learned = alpha * (earlier + gathered(on) * np.exp(-leak * (into - on)))
    return w * np.exp(-leak * t)[:, None, None] + learned[..., None] * points
