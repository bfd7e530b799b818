"""The sum squared error of a 1-S-1 network as a function of two of its parameters (chapter 12)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network
from nndgui.engine.optimization.optimizers import Objective


class ErrorSurface:
    """F(x) = Σ(t − a)², where x stands for the elements `pair` of `weights`. Inputs p and targets t are flat."""

    scale = 1.0

    def __init__(self, network: Network, weights: Array, pair: Sequence[int], p: Array, t: Array) -> None:
        self.network, self.weights, self.pair, self.p, self.t = network, weights, list(pair), p, t
        self.hidden = network.sizes[1]

    def full(self, x: Array) -> Array:
        """All weights and biases, for one x or a stack of them."""
        weights = np.tile(self.weights, (*x.shape[:-1], 1))
        weights[..., self.pair] = x
        return weights

    def _spread(self, x1: Any, x2: Any, dtype: Any) -> tuple[list[tuple[Any, Any, Any]], Any]:
        """(w¹, b¹, w²) of each neuron, and b². Only the free two are arrays, so the rest is computed only once."""
        s, values = self.hidden, self.weights.tolist()
        for index, free in zip(self.pair, (x1, x2), strict=True):
            values[index] = np.asarray(free, dtype)[..., None]
        return list(zip(values[:s], values[s : 2 * s], values[2 * s : -1], strict=True)), values[-1]

    def outputs(self, x1: Any, x2: Any, p: Array) -> Array:
        """The response to inputs p, for arrays of the two free parameters."""
        (neurons, b2), (f1, f2) = self._spread(x1, x2, p.dtype), self.network.transfers
        return f2.f(sum(sorted((w2 * f1.f(w1 * p + b1) for w1, b1, w2 in neurons), key=np.size), b2))

    def values(self, x1: Any, x2: Any, dtype: Any = float) -> Array:
        e = self.outputs(x1, x2, self.p.astype(dtype)) - self.t.astype(dtype)
        return np.einsum("...q,...q", e, e)

    def __call__(self, grid: Array) -> Array:
        """F on an upright grid of points. Single precision is enough to draw, unless the view is much enlarged."""
        x1, x2 = grid[:1, :, 0], grid[:, :1, 1]
        dtype = np.float32 if min(np.ptp(x1), np.ptp(x2)) > 2 else float
        bands = np.array_split(x2, min(len(x2), grid.size * len(self.p) // 200_000 + 1))  # each fits the cache
        return np.vstack([self.values(x1, band, dtype) for band in bands]).astype(float)

    def linearised(self, x: Array) -> tuple[Array, Array]:
        """The errors e and J = ∂e/∂x, Eqs. (12.43) to (12.47), for one x or a stack of them."""
        first, second = layers = self.network.forward(self.full(x), self.p[:, None])
        s1, s2 = self.network.sensitivities(layers, -np.ones_like(second.a))
        columns = []
        for index in self.pair:
            part, j = divmod(index, self.hidden)
            columns.append((s1[..., j] if part < 2 else s2[..., 0]) * (self.p, 1, first.a[..., j], 1)[part])
        return self.t - second.a[..., 0], np.stack(columns, axis=-1)

    def value(self, x: Array) -> float:
        return float(self.values(*x))

    def evaluate(self, x: Array) -> tuple[float, Array]:
        e, j = self.linearised(x)
        return float(e @ e), 2 * e @ j

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        e, j = self.linearised(x)
        return j.T @ j, e @ j

    def example_gradients(self, x: Array) -> Array:
        """A row for the gradient of each example's e²."""
        e, j = self.linearised(x)
        return 2 * e[..., None] * j

    def example_gradient(self, x: Array, q: int) -> Array:
        return self.example_gradients(x)[q]

    def largest_curvature(self, x: Array, g: Array, h: float = 1e-6) -> Array:
        """λmax of the Hessian at each row of x, by differences from the gradients g there."""
        moved = self.example_gradients(x + h * np.eye(2)[:, None]).sum(axis=-2)
        (a, b), (c, d) = ((moved - g) / h).transpose(0, 2, 1)
        return (a + d) / 2 + np.hypot((a - d) / 2, (b + c) / 2)


class LogsigSurface(ErrorSurface):
    """The same F and gradient where both layers are logsig, fast enough for a long path to follow a drag.

    With logsig(n) = (1 + tanh(n/2))/2, the network is h = tanh(U[p; 1]), y = tanh(vᵀ[h; 1]) and a = (1 + y)/2.
    U and v are linear in x, and all of the work is done in arrays that are made once.
    """

    def __init__(self, network: Network, weights: Array, pair: Sequence[int], p: Array, t: Array) -> None:
        super().__init__(network, weights, pair, p, t)
        s = self.hidden
        # Each row of `basis` holds one parameter's coefficients of [x₁, x₂, 1].
        basis = np.column_stack([np.zeros((len(weights), 2)), weights])
        basis[self.pair] = np.eye(2, 3)
        w1, b1, w2, b2 = np.split(basis, [s, 2 * s, 3 * s])
        # The rows of `_terms` are h, 1, h², ph² and p. A row of `_mix` and a gain make −∂n²/∂xᵢ / 4 of them.
        self._terms, self._mix, gains = np.ones((3 * s + 2, len(p))), np.zeros((2, 3 * s + 2)), []
        self._terms[-1] = p
        for row, index in zip(self._mix, self.pair, strict=True):
            part, j = divmod(index, s)
            where, amounts = (
                ([-1, 2 * s + 1 + j], (0.25, -0.25)),
                ([s, s + 1 + j], (0.25, -0.25)),
                ([s, j], (0.5, 0.5)),
                ([s], (1.0,)),
            )[part]
            row[where] = amounts
            gains.append(-(w2[j] if part < 2 else np.array([0.0, 0.0, 1.0])) / 4)
        u = np.stack([w1, b1], axis=1).reshape(-1, 3) / 2
        self._linear = np.vstack([u, w2 / 4, w2.sum(axis=0) / 4 + b2 / 2, *gains])
        self._point, self._numbers = np.ones(3), np.empty(len(self._linear))
        u, self._v, self._gains = np.split(self._numbers, [2 * s, 3 * s + 1])
        self._x, self._u = self._point[:2], u.reshape(s, 2)
        self._h, self._one, self._h2, self._ph2 = (
            self._terms[rows] for rows in (slice(s), s, slice(s + 1, 2 * s + 1), slice(2 * s + 1, -1))
        )
        self._h_and_one, self._inputs = self._terms[: s + 1], np.vstack([p, self._one])
        self._p_rows, self._targets = np.tile(p, (s, 1)), 2 * t - 1

    def values(self, x1: Any, x2: Any, dtype: Any = float) -> Array:
        (neurons, b2), p = self._spread(x1, x2, dtype), self.p.astype(dtype)
        terms = sorted((w2 / 4 * (1 + np.tanh(w1 / 2 * p + b1 / 2)) for w1, b1, w2 in neurons), key=np.size)
        y = sum(terms, b2 / 2)
        twice_e = np.subtract(np.tanh(y, y), self._targets.astype(dtype), y)
        return np.einsum("...q,...q", twice_e, twice_e) / 4

    def _forward(self, x: Array) -> Array:
        self._x[:] = x
        self._linear.dot(self._point, self._numbers)
        np.tanh(self._u.dot(self._inputs), self._h)
        return np.tanh(self._v.dot(self._h_and_one))

    def value(self, x: Array) -> float:
        twice_e = self._targets - self._forward(x)
        return float(twice_e.dot(twice_e)) / 4

    def evaluate(self, x: Array) -> tuple[float, Array]:
        y = self._forward(x)
        twice_e = self._targets - y
        np.multiply(np.square(self._h, self._h2), self._p_rows, self._ph2)
        g = self._mix.dot(self._terms).dot(twice_e * (self._one - y * y))
        return float(twice_e.dot(twice_e)) / 4, g * self._gains

    def normal_equations(self, x: Array) -> tuple[Array, Array]:
        y = self._forward(x)
        np.multiply(np.square(self._h, self._h2), self._p_rows, self._ph2)
        jt = self._mix.dot(self._terms) * (self._one - y * y) * self._gains[:, None]
        return jt.dot(jt.T), jt.dot(self._targets - y) / 2


def error_surface(network: Network, weights: Array, pair: Sequence[int], p: Array, t: Array) -> ErrorSurface:
    logsig = all(transfer.name == "logsig" for transfer in network.transfers)
    return (LogsigSurface if logsig else ErrorSurface)(network, weights, pair, p, t)


def kind_of_point(objective: Objective, x: Array, h: float = 1e-5, flat: float = 1e-7) -> str:
    """`minimum`, `saddle`, `maximum` or `flat`, from the Hessian at x by central differences of the gradient."""
    rows = np.array([objective.evaluate(x + step)[1] - objective.evaluate(x - step)[1] for step in h * np.eye(2)])
    low, high = np.linalg.eigvalsh(np.nan_to_num(rows + rows.T) / (4 * h))
    if low < -flat:
        return "maximum" if high < -flat else "saddle"
    return "minimum" if low > flat else "flat"


def marquardt_curve(jtj: Array, jte: Array, mu: Array) -> Array:
    """The step of Eq. (12.32) for many μ > 0 at once, a row each."""
    values, vectors = np.linalg.eigh(np.nan_to_num(jtj))
    return -(jte @ vectors / (np.maximum(values, 0) + mu[:, None])) @ vectors.T


def momentum_roots(eigenvalues: Array, alpha: float, gamma: float) -> Array:
    """P12.2: for each eigenvalue λ, a row with the roots of z² − (1 + γ − (1 − γ)αλ)z + γ."""
    half = (1 + gamma - (1 - gamma) * alpha * eigenvalues[:, None]) / 2
    return half + np.array([1, -1]) * np.sqrt(half * half - gamma + 0j)
