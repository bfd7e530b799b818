"""What the training demos of the sequel share: its test problem, and a small classifier's starting weights."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import pack
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import Demo
from nndgui.model.notation import count
from nndgui.model.parameters import Integer, Numbers

S = TypeVar("S")
POINTS, TARGETS = np.array([[-1.0, 2], [2, -1], [0, -1], [-1, 0]]), np.array([-1.0, -1, 1, 1])
"""Eq. (3.15)."""
GIVEN = "More: own start"


def squared_error(u: Array, t: Array) -> Quadratic:
    """F(x) = ‖t − Ux‖² as c + dᵀx + ½xᵀAx."""
    return Quadratic(2 * u.T @ u, -2 * u.T @ t, float(t @ t))


class GivenStart(Demo[S]):
    """The weights of a 2-S-2 network. Those left empty are drawn at random; those given decide S."""

    hidden = Integer(10, "hidden neurons S", 1, 30, limits=(1, 50))
    w1 = Numbers([], "initial W¹", -2, 2, shape=[(0, 800), 2], group=GIVEN)
    b1 = Numbers([], "initial b¹", -2, 2, shape=[(0, 800)], group=GIVEN)
    w2 = Numbers([], "initial W²", -2, 2, shape=[2, (1, 800)], optional=True, group=GIVEN)
    b2 = Numbers([], "initial b²", -2, 2, shape=[2], optional=True, group=GIVEN)

    @property
    def given_sizes(self) -> dict[str, int]:
        sizes = {"w1": len(self.w1), "b1": len(self.b1), "w2": self.w2.size // 2}
        return {name: size for name, size in sizes.items() if size}

    @property
    def neurons(self) -> int:
        return next(iter(self.given_sizes.values()), 0) or self.hidden

    def check(self) -> None:
        for name, size in self.given_sizes.items():
            if size != self.neurons:
                other = next(iter(self.given_sizes))
                raise ValueError(f"{name}: is for {count(size, 'hidden neuron')}, but {other} for {self.neurons}")

    def start_with(self, drawn: Mapping[str, Array]) -> Array:
        return pack(*(self.read(name) if self.read(name).size else values for name, values in drawn.items()))
