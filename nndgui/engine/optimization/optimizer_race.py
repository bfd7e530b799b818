"""Six update rules side by side, on one surface and with the same noise."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import DIVERGED, Array

from .adaptive_rates import AdaDelta, AdaGrad, Adam, RMSprop
from .landscapes import Landscape
from .optimizers import momentum_step

METHODS = ("descent", "momentum", "adagrad", "rmsprop", "adadelta", "adam")


class Lap(NamedTuple):
    """A row per method. `g`, `factor` and `gain` (on each weight's rate) are those of the update that led to x."""

    x: Array
    f: Array
    g: Array
    factor: float | None
    gain: Array


def race(
    surface: Landscape,
    x0: Array,
    rates: Array,
    factors: Iterable[float],
    noise: Iterable[Array],
    gamma: float,
    rho: float,
    adam: Adam,
) -> Iterator[Lap]:
    """One update of each method for each factor on the rates. A method that has diverged stays where it is."""
    x, velocity = np.tile(x0, (len(METHODS), 1)), np.zeros_like(x0)
    rules: list[AdaGrad | RMSprop | AdaDelta | Adam] = [AdaGrad(), RMSprop(rho), AdaDelta(rho), adam]
    yield Lap(x, surface(x), np.full(x.shape, np.nan), None, np.full(x.shape, np.nan))
    one = np.ones_like(x0)
    for factor, jitter in zip(factors, noise, strict=False):
        g, alpha = surface.gradient(x) + jitter, factor * rates
        velocity = momentum_step(velocity, g[1], alpha[1], gamma)
        rules = [rule.after(own) for rule, own in zip(rules, g[2:], strict=True)]
        dx = -alpha[:, None] * np.array([g[0], g[1], *(rule.direction for rule in rules)])
        dx[1] = velocity
        x = np.where(frozen(x)[:, None], x, x + dx)
        yield Lap(x, surface(x), g, factor, np.array([one, one, *(rule.gain for rule in rules)]))


def frozen(x: Array) -> Array:
    """Which rows have diverged."""
    return np.hypot(x[..., 0], x[..., 1]) > DIVERGED
