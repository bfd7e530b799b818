"""Networks with one input and one hidden layer, built by hand so that each neuron supplies a piece of a curve."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.algebra.least_squares import least_squares, with_ones
from nndgui.engine.arrays import Array
from nndgui.engine.transfer import TRANSFERS


class Pieces(NamedTuple):
    """a = b² + Σ w²ᵢ f(w¹ᵢp + b¹ᵢ)"""

    w1: Array
    b1: Array
    w2: Array
    b2: float
    transfer: str

    def a1(self, p: Array) -> Array:
        return TRANSFERS[self.transfer].f(p[:, None] * self.w1 + self.b1)

    def output(self, p: Array) -> Array:
        return self.a1(p) @ self.w2 + self.b2

    def only(self, neurons: slice | Array) -> Pieces:
        return self._replace(w1=self.w1[neurons], b1=self.b1[neurons], w2=self.w2[neurons])

    def solved(self, p: Array, t: Array) -> Pieces:
        """With the output layer that least squares gives."""
        x = least_squares(with_ones(self.a1(p)), t)
        return self._replace(w2=x[:-1], b2=float(x[-1]))


def staircase(knots: Array, values: Array, sharpness: float) -> Pieces:
    """A log-sigmoid step midway between each two knots, as high as the curve rises there."""
    h = np.diff(knots)
    w1 = sharpness / h
    return Pieces(w1, -w1 * (knots[1:] - h / 2), np.diff(values), float(values[0]), "logsig")


def polyline(knots: Array, values: Array) -> Pieces:
    """A ramp from each knot on, whose weight is the change of slope there."""
    slopes = np.diff(values) / np.diff(knots)
    return Pieces(np.ones(len(slopes)), -knots[:-1], np.diff(slopes, prepend=0), float(values[0]), "poslin")
