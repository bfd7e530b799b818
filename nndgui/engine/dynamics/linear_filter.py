"""A linear neuron between tapped delay lines: a(t) = Σ iw[d]·p(t − d) + Σ lw[d − 1]·a(t − d).

`iw` starts at delay 0 and `lw` at delay 1. Values from before a sequence are listed latest first.
"""

from __future__ import annotations

from operator import mul
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, padded

NOTHING = np.zeros(0)
ON_CIRCLE = 1e-6
"""A pole this close to the unit circle counts as on it."""
APART = 1e-4
"""Poles closer than this to zero or to each other have no term of their own."""
FORGOTTEN = 0.01
"""An impulse response below this no longer counts as memory."""


def delay_line(x: Array, k: int, depth: int, before: Array = NOTHING) -> Array:
    """What `depth` delays on x hold while element k is the present one: x[k − 1], x[k − 2], …"""
    return padded(np.concatenate([x[:k][::-1], before]), depth)


def delayed(x: Array, delay: int = 1, before: Array = NOTHING) -> Array:
    """The whole sequence x(t − delay)."""
    return np.concatenate([padded(before, delay)[::-1], x])[: len(x)]


class Filter(NamedTuple):
    iw: Array
    lw: Array = NOTHING

    def direct(self, p: Array, before: Array = NOTHING) -> Array:
        """The part of the output that comes from the input line: the convolution of p with iw."""
        if len(before):
            return self.direct(np.concatenate([before[::-1], p]))[len(before) :]
        return np.convolve(p, self.iw)[: len(p)]

    def respond(self, p: Array, p_before: Array = NOTHING, a_before: Array = NOTHING) -> Array:
        """Compute each output first, then shift it into the line."""
        direct, lw = self.direct(p, p_before), self.lw.tolist()
        if not lw:
            return direct
        a = padded(a_before, len(lw))[::-1].tolist()
        for drive in direct.tolist():
            a.append(drive + sum(map(mul, lw, reversed(a))))
        return np.array(a[len(lw) :])

    def impulse_response(self, length: int) -> Array:
        return self.respond(padded(np.ones(1), length))

    def gain(self, frequency: Any) -> Array:
        """How much a sine of so many cycles per step is amplified, once a stable filter has settled."""
        z = np.exp(-2j * np.pi * frequency)
        forward = np.polyval(self.iw[::-1], z)
        around = np.polyval(self.lw[::-1], z)
        return np.abs(forward / (1 - z * around))

    def memory(self) -> int | None:
        """The first t from which |h| stays below `FORGOTTEN` on t = 0…999. None if that is after 900."""
        alive = np.flatnonzero(~(np.abs(self.impulse_response(1000)) < FORGOTTEN))
        first = int(alive.max(initial=-1)) + 1
        return first if first <= 900 else None

    def poles(self) -> Array:
        """The roots of λⁿ − α₁λⁿ⁻¹ − … − αₙ, by descending real and then imaginary part."""
        roots = np.roots([1.0, *-self.lw]).astype(complex)
        return roots[np.argsort(-np.round(roots, 9))]

    @property
    def settled_from(self) -> int:
        """The time t₀ from which the impulse response depends on the poles alone."""
        return max(1, len(self.iw) - len(self.lw))

    def amplitudes(self, poles: Array) -> Array:
        """The Aᵢ of h(t) = Σ Aᵢλᵢᵗ for t ≥ t₀. Empty unless the poles are distinct and not zero."""
        n, first = len(poles), self.settled_from
        distances = np.where(np.eye(n), np.abs(poles), np.abs(poles[:, None] - poles))
        if distances.min() <= APART:
            return np.zeros(0, dtype=complex)
        powers = np.vander(poles, increasing=True).T
        settled = self.impulse_response(first + n)[first:]
        return np.linalg.solve(powers, settled) / poles**first

    def state_space(self) -> tuple[Array, Array]:
        """Φ and Γ of q(t + 1) = Φq(t) + Γp(t), a = q₁ + β₀p: Eq. (11.40) of the Deep Learning volume."""
        size = max(len(self.lw), len(self.iw) - 1)
        alpha, phi = padded(self.lw, size), np.eye(size, k=1)
        phi[:, 0] = alpha
        return phi, padded(self.iw[1:], size) + self.iw[0] * alpha


def feedback_with(poles: Array) -> Array:
    """The weights lw that have these poles."""
    return -np.poly(poles)[1:].real
