"""Møller's scaled conjugate gradient: conjugate directions without a line search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .arrays import Array
from .losses import Loss
from .optimizers import conjugate_beta


class Scaled(NamedTuple):
    """`kept` tells whether the last move was made. `damping` is λ for the next one."""

    x: Array
    f: float
    g: Array
    damping: float
    kept: bool


def scaled_conjugate_gradient(objective: Loss, x: Array, damping: float = 1e-6) -> Iterator[Scaled]:
    """The curvature along p comes from a difference of gradients, and λ grows until the quadratic model is trusted."""
    f, g = objective.evaluate(x)
    p, kept, since_restart, curvature = -g, True, 0, 0.0
    while True:
        yield Scaled(x, f, g, damping, kept)
        length, slope = float(p.dot(p)), float(p.dot(g))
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
            x, f, g = trial, f_trial, g_trial
            if since_restart >= len(x) or p.dot(g) >= 0:
                p, since_restart = -g, 0
        damping = max(damping / 4, 1e-15) if ratio >= 0.75 else damping if ratio >= 0.25 else min(4 * damping, 1e100)
