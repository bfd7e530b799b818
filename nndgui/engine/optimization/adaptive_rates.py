"""Update rules that give each weight a rate of its own, and schedules for the learning rate.

A rule is an immutable memory: `rule = rule.after(g)`, then `x = x - alpha * rule.direction`. Its `gain` is the factor
by which it multiplies each weight's rate.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

from .optimizers import Objective

EPSILON = 1e-8


class AdaGrad(NamedTuple):
    """Divides by the root of the sum s of all squared gradients so far."""

    s: Array = np.zeros(1)
    gain: Array = np.zeros(1)
    direction: Array = np.zeros(1)

    def after(self, g: Array) -> AdaGrad:
        s = self.s + g * g
        gain = 1 / (np.sqrt(s) + EPSILON)
        return AdaGrad(s, gain, gain * g)


class RMSprop(NamedTuple):
    """AdaGrad with a running mean in place of the sum."""

    rho: float = 0.9
    s: Array = np.zeros(1)
    gain: Array = np.zeros(1)
    direction: Array = np.zeros(1)

    def after(self, g: Array) -> RMSprop:
        s = self.rho * self.s + (1 - self.rho) * g * g
        gain = 1 / (np.sqrt(s) + EPSILON)
        return RMSprop(self.rho, s, gain, gain * g)


class AdaDelta(NamedTuple):
    """RMSprop, scaled by the running mean u of its own squared steps."""

    rho: float = 0.9
    epsilon: float = 1e-4
    s: Array = np.zeros(1)
    u: Array = np.zeros(1)
    gain: Array = np.zeros(1)
    direction: Array = np.zeros(1)

    def after(self, g: Array) -> AdaDelta:
        rho, epsilon, s, u = self[:4]
        s = rho * s + (1 - rho) * g * g
        gain = np.sqrt((u + epsilon) / (s + epsilon))
        d = gain * g
        return AdaDelta(rho, epsilon, s, rho * u + (1 - rho) * d * d, gain, d)


class Adam(NamedTuple):
    """Adam's memory after k updates. `adam = adam.after(g)`, then `x = x - alpha * adam.direction`."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    k: int = 0
    m: Array = np.zeros(1)
    v: Array = np.zeros(1)

    def after(self, g: Array) -> Adam:
        beta1, beta2, epsilon, k, m, v = self
        return Adam(beta1, beta2, epsilon, k + 1, beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g * g)

    @property
    def m_hat(self) -> Array:
        return self.m / (1 - self.beta1 ** max(self.k, 1))

    @property
    def v_hat(self) -> Array:
        return self.v / (1 - self.beta2 ** max(self.k, 1))

    @property
    def direction(self) -> Array:
        return self.m_hat / (np.sqrt(self.v_hat) + self.epsilon)

    @property
    def gain(self) -> Array:
        return 1 / (np.sqrt(self.v_hat) + self.epsilon)


class AdamPoint(NamedTuple):
    """`adam` is the memory that led to x."""

    x: Array
    f: float
    g: Array
    adam: Adam


def adam_descent(objective: Objective, x: Array, alpha: float | Array, adam: Adam | None = None) -> Iterator[AdamPoint]:
    """Adam on the full gradient. `alpha` may hold a rate for each weight."""
    adam = (adam or Adam())._replace(m=np.zeros_like(x), v=np.zeros_like(x))
    while True:
        f, g = objective.evaluate(x)
        yield AdamPoint(x, f, g, adam)
        adam = adam.after(g)
        x = x - alpha * adam.direction


SCHEDULES: dict[str, Callable[[float, float, float], float]] = {
    "constant": lambda q, decay, done: 1.0,
    "step": lambda q, decay, done: decay ** math.floor(q),
    "exponential": lambda q, decay, done: decay**q,
    "inverse": lambda q, decay, done: 1 / (1 + q),
    "cosine": lambda q, decay, done: (1 + math.cos(math.pi * done)) / 2,
    "cyclic": lambda q, decay, done: 0.1 + 0.9 * (1 - abs(2 * (q % 1) - 1)),
}
"""Factors on the rate, from the number of periods q and the share of the run that is done."""


def rate_factors(schedule: str, steps: int, decay: float, period: float, warmup: int = 0) -> list[float]:
    """The factor of each update k = 0, 1, …, steps − 1."""
    factor = SCHEDULES[schedule]
    return [factor(k / period, decay, k / steps) * min(1, (k + 1) / max(warmup, 1)) for k in range(steps)]
