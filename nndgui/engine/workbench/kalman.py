"""The extended Kalman filter as a training method (p. 22-14): the weights are the state, a target the measurement."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.optimization.optimizers import Point

from .losses import Loss


def extended_kalman(loss: Loss, x: Array, q: float, rng: np.random.Generator) -> Iterator[Point | None]:
    """A step is one pass through the rows in a new order, with a pause after each row."""
    covariance = 100.0 * np.eye(len(x))
    while True:
        yield Point(x, *loss.evaluate(x))
        for row in loss.on(rng.permutation(len(loss.t))).blocks(1):
            # One output at a time gives the same K and P as all at once, since their noises are independent.
            dx = np.zeros(len(x))
            for jk, ek in zip(*loss.linearised(x, row), strict=True):
                pj = covariance @ jk
                root = np.sqrt(max(float(jk @ pj), 0.0) + 1.0)
                half = pj / root
                dx += half * ((ek - jk @ dx) / root)
                covariance -= half[:, None] * half  # KJP in this form keeps P symmetric
            covariance.flat[:: len(x) + 1] += q
            x = x + dx
            yield None
