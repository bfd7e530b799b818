"""Update rules that give each weight a rate of its own."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import Array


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
