"""A linear neuron fitted under an L2 penalty, an L1 penalty or weight decay, to many sets of targets at once."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.algebra.least_squares import least_squares
from nndgui.engine.arrays import Array, diverged


class Regression(NamedTuple):
    """The mean squared error E = ‖t − Gx‖² + a constant, with x = [b, w]. t and x have a column per data set.

    G is triangular, so only its first row holds b, and its first columns are a regression of their own.
    """

    g: Array
    t: Array

    def first(self, weights: int) -> Regression:
        return Regression(self.g[: weights + 1, : weights + 1], self.t[: weights + 1])

    def l2(self, strength: float) -> Array:
        """The minimum of E + λΣw²; at λ = 0 the pseudoinverse's."""
        return least_squares(self.g, self.t, strength * (np.arange(self.g.shape[1]) > 0))

    def l1(self, strength: float) -> Iterator[Array | None]:
        """Ever closer to the minimum of E + λΣ|w|, until a sweep of coordinate descent moves no weight by 10⁻¹⁰."""
        g, t = self.g[1:, 1:], self.t[1:]
        a, c, half = g.T @ g, t.T @ g, strength / 2
        w, unsettled = np.zeros_like(c), np.arange(len(c))
        for _ in range(200):
            swept = _sweep(a, c[unsettled], w[unsettled], half)
            moved = np.abs(swept - w[unsettled]).max(axis=1) > 1e-10 * np.maximum(np.abs(swept).max(axis=1), 1)
            w[unsettled] = swept
            unsettled = unsettled[moved]
            yield np.vstack([(self.t[0] - w @ self.g[0, 1:]) / self.g[0, 0], w.T])
            if not len(unsettled):
                return
            sliding = unsettled
            while len(sliding):
                w[sliding], blocked = _slide(a, c[sliding], w[sliding], half)
                sliding = sliding[blocked]
                yield None

    def decay(self, alpha: float, decay: float, epochs: int) -> Array:
        """From zero, `epochs` times w ← (1 − d)w − α∂E/∂w and b ← b − α∂E/∂b. It stops where it has diverged.

        An epoch is x ← Mx + k, so many of them are one power of a matrix.
        """
        n = self.g.shape[1]
        m = np.diag(1 - decay * (np.arange(n) > 0)) - 2 * alpha * self.g.T @ self.g
        epoch, k = np.block([[m, np.eye(n)], [np.zeros((n, n)), np.eye(n)]]), 2 * alpha * self.g.T @ self.t

        def after(count: int) -> Array:
            return np.linalg.matrix_power(epoch, count)[:n, n:] @ k

        if not diverged(x := after(epochs)):
            return x
        return after(bisect_left(range(epochs), True, key=lambda count: diverged(after(count))))


def _sweep(a: Array, c: Array, w: Array, half: float) -> Array:
    """Each weight in turn goes to its own minimum, by soft thresholding. That is what gives exact zeros."""
    for k in np.flatnonzero(a.diagonal() > 1e-20):
        pull = c[:, k] - w @ a[k] + w[:, k] * a[k, k]
        w[:, k] = (pull - np.minimum(np.maximum(pull, -half), half)) / a[k, k]
    return w


def _slide(a: Array, c: Array, w: Array, half: float) -> tuple[Array, Array]:
    """Toward the minimum for the present signs, as far as the first weight that reaches 0; and whether one did.

    Coordinate descent alone needs thousands of sweeps when the inputs are nearly dependent.
    """
    on = w != 0
    h = a * (on[:, :, None] & on[:, None, :]) + np.where(on, 1e-13, 1.0)[:, :, None] * np.eye(len(a))
    move = np.linalg.solve(h, ((c - w @ a - half * np.sign(w)) * on)[:, :, None])[:, :, 0]
    reach = np.divide(-w, move, out=np.full_like(w, np.inf), where=w * move < 0)
    share = np.minimum(reach.min(axis=1, keepdims=True), 1.0)
    return np.where(reach <= share, 0.0, w + share * move), share[:, 0] < 1


def regression(g: Array, t: Array) -> Regression:
    """From a row [1, inputs] and a row of targets for each point, by a QR factorization."""
    q, r = np.linalg.qr(g / len(g) ** 0.5)
    return Regression(r, q.T @ t / len(g) ** 0.5)


def augmented(
    p: Array, t: Array, mirror: bool, copies: int, jitter: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The points, their mirror images (−p, −t), and copies of both whose p is jittered within ±1."""
    if mirror:
        p, t = np.concatenate([p, -p]), np.concatenate([t, -t])
    shaken = np.clip(p + jitter * rng.standard_normal((copies, len(p))), -1, 1)
    return np.append(p, shaken), np.concatenate([t] * (copies + 1))
