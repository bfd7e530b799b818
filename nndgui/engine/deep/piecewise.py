"""The pieces of ReLU networks, and a block that is applied over and over (sequel, chapter 2)."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import TRANSFERS


def linear_pieces(w1: Array, b1: Array, w2: Array) -> tuple[Array, Array]:
    """The distinct bends −b¹ᵢ/w¹ᵢ in ascending order, and the slopes of Σ w²ᵢ poslin(w¹ᵢp + b¹ᵢ) around them.

    Far to the left, only neurons with w¹ᵢ < 0 are active. Passing a bend adds w²ᵢ|w¹ᵢ| to the slope.
    """
    w, b, v = w1[w1 != 0], b1[w1 != 0], w2[w1 != 0]
    order = np.argsort(-b / w)
    bends = (-b / w)[order] + 0.0
    slopes = (v * w)[w < 0].sum() + np.append(0, np.cumsum((v * np.abs(w))[order]))
    last = np.diff(bends, append=np.inf) > 1e-12 * np.abs(bends)
    return bends[last], slopes[np.append(True, last)]


class Block:
    """f(p) = w²·g(w¹p + b¹): the triangle of Eq. (2.6) for poslin, or a smooth bump for logsig."""

    def __init__(self, transfer: str, height: float, gain: float) -> None:
        self.g = TRANSFERS[transfer]
        if transfer == "poslin":
            self.w1, self.b1, self.w2 = np.ones(2), np.array([0, -0.5]), height * np.array([2.0, -4.0])
        else:
            self.w1, self.b1, self.w2 = np.full(2, gain), -gain * np.array([0.25, 0.75]), height * np.array([1.0, -1.0])
        self.inner = np.outer(self.w1, self.w2)
        """Eq. (2.7): a block's linear layer, merged into the first layer of the next."""

    def cascade(self, p: Array | float, times: int) -> tuple[Array, Array]:
        """p, f(p), f(f(p)), … and the slope of each by the chain rule, with a row for each."""
        a, slope = [np.asarray(p, dtype=float)], [np.ones(np.shape(p))]
        for _ in range(times):
            n = a[-1][..., None] * self.w1 + self.b1
            hidden = self.g.f(n)
            a.append(hidden @ self.w2)
            slope.append(slope[-1] * (self.g.slope(n, hidden) @ (self.w1 * self.w2)))
        return np.array(a), np.array(slope)
