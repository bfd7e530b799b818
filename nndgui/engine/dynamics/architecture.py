"""The sets that describe how a layered digital dynamic network is connected (pp. 14-3 and 14-12 to 14-25).

Layers and inputs are numbered from 1, as in the book. The sets say which terms RTRL and BPTT must add.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .layered_delays import Link, simulation_order

Delays = Mapping[tuple[int, int], Sequence[int]]
"""The delays of each connection, by (the layer that it feeds, its source)."""


class Path(NamedTuple):
    """One term of Eq. (14.34) or (14.63). An output layer feeds the input layer `x` through a delay line, and `x`
    reaches an output layer without one."""

    start: int
    x: int
    delay: int
    end: int


class Architecture:
    def __init__(self, di: Delays, dl: Delays, targets: Sequence[int] = ()) -> None:
        """`di` and `dl` are the book's DI and DL. Without `targets`, the last layer is compared with a target."""
        self.di, self.dl = dict(sorted(di.items())), dict(sorted(dl.items()))
        last = max([m for m, _source in self.di] + [max(pair) for pair in self.dl])
        self.layers = list(range(1, last + 1))
        self.targets = sorted(set(targets)) or [last]
        self.delayed = [pair for pair, delays in self.dl.items() if any(delays)]
        """The connections between layers that have a delay line, even one that begins at 0."""

    @cached_property
    def input_layers(self) -> list[int]:
        """X."""
        return sorted({m for m, _source in (*self.di, *self.delayed)})

    @cached_property
    def output_layers(self) -> list[int]:
        """U."""
        return sorted({*self.targets, *(source for _m, source in self.delayed)})

    def inputs_of(self, m: int) -> list[int]:
        """Iₘ."""
        return [source for to, source in self.di if to == m]

    def forward(self, m: int) -> list[int]:
        """Lᶠₘ, the layers that feed layer m."""
        return [source for to, source in self.dl if to == m]

    def backward(self, m: int) -> list[int]:
        """Lᵇₘ, the layers that layer m feeds without a delay line."""
        return [to for to, source in self.dl if source == m and (to, source) not in self.delayed]

    def delayed_sources(self, x: int) -> list[int]:
        """E_LW^U(x)."""
        return [source for to, source in self.delayed if to == x]

    def delayed_ends(self, u: int) -> list[int]:
        """E_LW^X(u)."""
        return [to for to, source in self.delayed if source == u]

    def order(self, *, self_loops: bool = True) -> list[int]:
        """A simulation order, which is empty if a loop has no delay. It may overlook loops from a layer to itself."""
        links = [
            Link(str(source), str(to), np.zeros(0), min(delays))
            for (to, source), delays in self.dl.items()
            if self_loops or to != source
        ]
        order = [int(name) for name in simulation_order([str(m) for m in self.layers], links)]
        return order if len(order) == len(self.layers) else []

    @cached_property
    def reaching(self) -> dict[int, list[int]]:
        """E_S(u) for each output layer: the layers m whose sensitivity S^{u,m} is not zero."""
        backwards = self.order()[::-1]
        found: dict[int, list[int]] = {u: [] for u in self.output_layers}
        for u, layers in found.items():
            for m in backwards:
                if m == u or set(self.backward(m)) & set(layers):
                    layers.append(m)
        return {u: sorted(layers) for u, layers in found.items()}

    def reached(self, m: int) -> list[int]:
        """E_S^U(m), the output layers that layer m reaches without a delay line."""
        return [u for u in self.output_layers if m in self.reaching[u]]

    @cached_property
    def paths(self) -> list[Path]:
        """RTRL adds those that end at a layer, and BPTT those that start at it."""
        return [
            Path(start, x, delay, end)
            for x, start in self.delayed
            for delay in self.dl[x, start]
            for end in self.reached(x)
        ]
