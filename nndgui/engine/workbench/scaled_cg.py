"""Møller's scaled conjugate gradient: conjugate directions without a line search."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from nndgui.engine.arrays import Array
from nndgui.engine.optimization.optimizers import conjugate_beta

from .losses import Loss


class Scaled(NamedTuple):
    """`kept` tells whether the last move was made. `damping` is λ for the next one."""

    x: Array
    f: float
    g: Array
    damping: float
    kept: bool


def scaled_conjugate_gradient(
    objective: Loss, x: Array, damping: float = 1e-6, *, fourfold: bool = False
) -> Iterator[Scaled]:
    """The curvature along p comes from a difference of gradients, and λ grows until the quadratic model is trusted.

    After a poor move Møller raises λ at once to where the model would have been right. If it only grows `fourfold`,
    a λ that has become tiny needs some twenty rejected moves to matter again.
    """
    f, g = objective.evaluate(x)
    p = -g
    kept = True
    since_restart = 0
    curvature = 0.0
    while True:
        yield Scaled(x, f, g, damping, kept)
        length = float(p.dot(p))
        slope = float(p.dot(g))
        if not length > 0:
            kept = False
            continue
        if kept:
            sigma = 1e-4 / length**0.5
            curvature = float(p.dot(objective.gradient(x + sigma * p) - g)) / sigma
        if curvature + damping * length <= 0:
            damping = max(-2 * curvature / length, 1e-15)
        delta = curvature + damping * length
        trial = x - (slope / delta) * p if delta > 0 else x
        f_trial, g_trial = objective.evaluate(trial)
        ratio = 2 * delta * (f - f_trial) / (slope * slope or 1e-300)
        if kept := ratio >= 0:
            since_restart += 1
            p = conjugate_beta("polak_ribiere", g_trial, g, p) * p - g_trial
            x = trial
            f = f_trial
            g = g_trial
            if since_restart >= len(x) or p.dot(g) >= 0:
                p = -g
                since_restart = 0
        if ratio >= 0.75:
            damping = max(damping / 4, 1e-15)
        elif not ratio >= 0.25:
            shortfall = delta * (1 - ratio) / length
            raised = 4 * damping if fourfold or not 0 < shortfall < math.inf else damping + shortfall
            damping = min(raised, 1e100)
