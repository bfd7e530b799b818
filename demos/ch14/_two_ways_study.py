"""What RTRL and BPTT find in one simulation, what each of them costs, and the names of the weights."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, DisplayState, sub
from nndgui.engine.dynamics.layered_delays import Simulation, Term, recurrent_costs

SYMBOLS = {"iw": "iw", "lw": "lw", "b1": "b¹", "w2": "w²", "b2": "b²"}
"""Of the parameters that make up the vector x, in its order."""
RTRL, BPTT = "purple", "teal"
METHODS = ("RTRL", RTRL), ("BPTT", BPTT)
CHOSEN = DisplayState("weight", 0)
"""The element of x whose derivative is followed through time."""


class Size(NamedTuple):
    taps: int
    delays: int
    neurons: int
    times: int


class Progress(NamedTuple):
    """How many time steps each method has done."""

    forward: int
    backward: int

    def time(self, length: int) -> int:
        return length + 1 - self.backward if self.backward else self.forward


class Weight(NamedTuple):
    """An element of x: where its parameter holds it, and the names of its matrix and of itself."""

    parameter: str
    place: tuple[int, ...]
    group: str
    symbol: str


def named_weights(values: Mapping[str, Any]) -> list[Weight]:
    found = []
    for name, symbol in SYMBOLS.items():
        for place in np.ndindex(np.shape(values[name])):
            delay, indices = "", place
            if name in ("iw", "lw"):
                first_delay = 1 if name == "lw" else 0
                delay, indices = f"({place[0] + first_delay})", place[1:]
            subscript = sub(*(i + 1 for i in indices))
            found.append(Weight(name, place, symbol + delay, symbol + subscript + delay))
    return found


class Study(NamedTuple):
    """A simulation, and the terms that each method finds in it, in the order of time."""

    size: Size
    run: Simulation
    targets: Array
    rtrl: list[Term]
    bptt: list[Term]
    weights: list[Weight]

    @property
    def a(self) -> Array:
        return self.run.signals["a2"][:, 0]

    @property
    def costs(self) -> tuple[int, int]:
        """The multiplications of RTRL and of BPTT for one time step."""
        return recurrent_costs(len(self.weights), self.size.neurons, self.size.delays)

    @property
    def orders(self) -> tuple[int, int]:
        """The parts of these costs that grow fastest, S⁴D² and S²D."""
        feedback_weights = self.size.neurons**2 * max(self.size.delays, 1)
        return feedback_weights**2, feedback_weights

    @property
    def memories(self) -> tuple[int, int]:
        """How many numbers RTRL and BPTT must store."""
        return self.size.delays * self.size.neurons * len(self.weights), self.size.times * self.size.neurons

    def gradients(self, done: Progress) -> list[Array]:
        """The sums of RTRL and of BPTT so far."""
        parts = self.rtrl[: done.forward], self.bptt[self.size.times - done.backward :]
        return [sum((term.gradient for term in terms), np.zeros(len(self.weights))) for terms in parts]

    def chosen(self, display: Mapping[str, Any]) -> int:
        """The index of the weight that is followed. It is the first one if the network has lost the chosen one."""
        index = CHOSEN.of(display)
        return index if isinstance(index, int) and 0 <= index < len(self.weights) else 0
