"""What the training demos of the sequel share: its test problem, and a small classifier's starting weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeVar

import numpy as np

from nndgui.demo import EMPTY, Array, Demo, Integer, Needs, Numbers, _
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.network import pack

S = TypeVar("S")
POINTS, TARGETS = np.array([[-1.0, 2], [2, -1], [0, -1], [-1, 0]]), np.array([-1.0, -1, 1, 1])
"""Eq. (3.15)."""
OWN_START = "More: own start"


def squared_error(u: Array, t: Array) -> Quadratic:
    """F(x) = ‖t − Ux‖² as c + dᵀx + ½xᵀAx."""
    return Quadratic(2 * u.T @ u, -2 * u.T @ t, float(t @ t))


class GivenStart(Demo[S]):
    """The weights of a 2-S-2 network. Those left empty are drawn at random; those given decide S."""

    hidden = Integer(10, _("hidden neurons $S$"), 1, 30, limits=(1, 50))
    w1 = Numbers([], _("initial $𝐖¹$"), -2, 2, shape=[(0, 800), 2], group=OWN_START)
    b1 = Numbers([], _("initial $𝐛¹$"), -2, 2, symbol="b¹", shape=[(0, 800)], group=OWN_START)
    w2 = Numbers([], _("initial $𝐖²$"), -2, 2, shape=[2, (1, 800)], optional=True, group=OWN_START)
    b2 = Numbers([], _("initial $𝐛²$"), -2, 2, symbol="b²", shape=[2], optional=True, group=OWN_START)
    needs: ClassVar[Sequence[Needs]] = tuple(
        Needs("hidden", name, EMPTY, unless=lambda demo: demo.hidden == demo.neurons) for name in ("w1", "b1", "w2")
    )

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
                message = _("{name}: its number of hidden neurons is {size}, but that of {other} is {neurons}")
                raise ValueError(message.format(name=name, size=size, other=other, neurons=self.neurons))

    def start_with(self, drawn: Mapping[str, Array]) -> Array:
        """The vector x of the given weights, with the `drawn` ones in place of those that are empty."""
        return pack(*(self.read(name) if self.read(name).size else values for name, values in drawn.items()))
