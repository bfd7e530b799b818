"""A hidden layer of any size under one linear output, with every weight set by hand."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    Choice,
    Demo,
    Moment,
    Number,
    Numbers,
    _,
    action,
    derived,
    ngettext,
    series,
)
from nndgui.engine.arrays import padded
from nndgui.engine.network import Layer, Network, pack
from nndgui.engine.transfer import TABLE_2_1

MOST = 8
PER_NEURON = ("w1", "b1", "w2")


def transfer_names(*names: str) -> dict[str, str]:
    return {name: "poslin (ReLU)" if name == "poslin" else name for name in names}


class HiddenLayer(Demo[None]):
    transfer = Choice("poslin", _("hidden transfer"), transfer_names(*dict.fromkeys(("poslin", *TABLE_2_1))))
    w1 = Numbers([[1], [1]], _("weights $𝐖¹$"), -10, 10, shape=[(1, MOST), 1], symbol="w¹", sliders=True)
    b1 = Numbers([-1, 1], _("biases $𝐛¹$"), -10, 10, shape=[(1, MOST)], symbol="b¹", sliders=True)
    w2 = Numbers([-1, 1], _("output weights $𝐖²$"), -2, 2, shape=[(1, MOST)], symbol="w²", sliders=True)
    b2 = Number(0, _("output bias $b²$"), -2, 2)

    def check(self) -> None:
        count = len(self.w1)
        for name in ("b1", "w2"):
            if len(self.values[name]) != count:
                message = ngettext(
                    "{name}: needs {count} number, one for each row of w1",
                    "{name}: needs {count} numbers, one for each row of w1",
                    count,
                )
                raise ValueError(message.format(name=name, count=count))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A row added to one of the tables is a new neuron."""
        size = next((len(changes[name]) for name in PER_NEURON if name in changes), len(self.w1))
        return {name: padded(self.values[name], size) for name in PER_NEURON} | changes

    def new_neuron(self) -> tuple[Any, float, float]:
        """The w¹, b¹ and w² of a neuron that is added."""
        raise NotImplementedError

    @action(_("Add neuron"), enabled=lambda demo: len(demo.w1) < MOST)
    def add_neuron(self, at: Moment[None]) -> Changes:
        """Add one hidden neuron."""
        return {name: [*self.values[name], new] for name, new in zip(PER_NEURON, self.new_neuron(), strict=True)}

    @action(_("Remove neuron"), enabled=lambda demo: len(demo.w1) > 1)
    def remove_neuron(self, at: Moment[None]) -> Changes:
        """Remove the last hidden neuron."""
        return self.without(-1)

    def without(self, i: int) -> Changes:
        return {name: np.delete(self.values[name], i, axis=0) for name in PER_NEURON} if len(self.w1) > 1 else {}

    @derived
    def network(self) -> Network:
        return Network((self.w1.shape[1], len(self.w1), 1), (self.transfer, "purelin"))

    @derived
    def x(self) -> Array:
        return pack(self.w1, self.b1, self.w2, self.b2)

    def forward(self, p: Any) -> list[Layer]:
        return self.network.forward(self.x, np.reshape(p, (-1, self.w1.shape[1])))

    @derived
    def probed(self) -> list[Layer]:
        return self.forward(self.read("p"))

    @property
    def colors(self) -> list[str]:
        """One for each hidden neuron. Blue and orange are left for the response and its sign."""
        return [series(i + 2) for i in range(len(self.w1))]
