"""A network of one to three layers of any sizes, with every weight and transfer function set by hand."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import GIVEN, Array, Changes, Choice, Component, Needs, Numbers, _, derived
from nndgui.engine.network import Network, pack
from nndgui.engine.transfer import TABLE_2_1

from ..families.checks import check_lengths

TRANSFERS = list(dict.fromkeys(("logsig", "tansig", "purelin", "poslin", "square", "cube", "reciprocal", *TABLE_2_1)))
NAMES = (("w1", "b1"), ("w2", "b2"), ("w3", "b3"))
MOST_NEURONS = 16
"""Of one layer. It is also the most inputs."""
SOME, ANY = (1, MOST_NEURONS), (0, MOST_NEURONS)
WEIGHTS = "More: the weights"


def reshaped(old: Array, shape: tuple[int, ...], spacing: float) -> Array:
    """An array of another shape that keeps the old numbers. New places count up by `spacing`."""
    new = spacing * np.arange(1.0, np.prod(shape) + 1).reshape(shape)
    kept = tuple(slice(min(pair)) for pair in zip(shape, old.shape, strict=True))
    new[kept] = old[kept]
    return new


class Layers(Component):
    transfer1 = Choice("logsig", _("layer 1: $f¹$"), TRANSFERS)
    transfer2 = Choice("purelin", _("layer 2: $f²$"), TRANSFERS)
    w1 = Numbers([[-0.27], [-0.41]], _("weights $𝐖¹$"), -3, 3, shape=[SOME, SOME], group=WEIGHTS)
    b1 = Numbers([-0.48, -0.13], _("biases $𝐛¹$"), -3, 3, shape=[SOME], group=WEIGHTS)
    w2 = Numbers([[0.09, -0.17]], _("weights $𝐖²$"), -3, 3, shape=[ANY, SOME], group=WEIGHTS)
    b2 = Numbers([0.48], _("biases $𝐛²$"), -3, 3, shape=[ANY], group=WEIGHTS)
    w3 = Numbers([], _("weights $𝐖³$"), -3, 3, shape=[ANY, SOME], group=WEIGHTS)
    b3 = Numbers([], _("biases $𝐛³$"), -3, 3, shape=[ANY], group=WEIGHTS)
    transfer3 = Choice("purelin", _("layer 3: $f³$"), TRANSFERS, group=WEIGHTS)

    needs = (Needs("transfer2 b2 w3", "w2", GIVEN), Needs("transfer3 b3", "w3", GIVEN))

    @derived
    def network(self) -> Network:
        """The layers up to the first that has no weights."""
        sizes = (self.w1.shape[1], len(self.w1), len(self.w2), len(self.w3), 0)
        depth = sizes.index(0) - 1
        return Network(sizes[: depth + 1], (self.transfer1, self.transfer2, self.transfer3)[:depth])

    @derived
    def x(self) -> Array:
        return pack(*(self.read(name) for pair in NAMES for name in pair))[: self.network.count]

    def check(self) -> None:
        sizes = self.network.sizes
        for m, (w, b) in enumerate(NAMES[: len(sizes) - 1]):
            check_lengths(self.demo, w, b)
            if (found := self.read(w).shape[1]) != sizes[m]:
                text = _("{name}: each row needs a number for each row of {before}, so {wanted}, not {found}")
                raise ValueError(text.format(name=w, before=NAMES[m - 1][0], wanted=sizes[m], found=found))

    def named(self, x: Array) -> dict[str, Any]:
        """The parameters that hold the vector x."""
        absent: dict[str, Any] = {name: [] for pair in NAMES for name in pair}
        layers = zip(NAMES, self.network.unpack(x), strict=False)
        return absent | {name: part for pair in layers for name, part in zip(*pair, strict=True)}

    def resized(self, sizes: dict[int, int], spacing: float) -> dict[str, Array]:
        """All weights and biases once the inputs (column 0) or some layers have other `sizes`."""
        old = (*self.network.sizes, 0, 0)
        new = [sizes.get(column, old[column]) for column in range(len(NAMES) + 1)]
        changes = {}
        for m, (w, b) in enumerate(NAMES):
            neurons = new[m + 1] if all(new[: m + 1]) else 0
            changes[w] = reshaped(self.read(w), (neurons, new[m]), spacing)
            changes[b] = reshaped(self.read(b), (neurons,), spacing)
        return changes

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A row that is added to a matrix is a new neuron, whose other numbers start at 0."""
        sizes = {}
        for m, (w, _b) in enumerate(NAMES):
            if w in changes and np.shape(changes[w]) != self.read(w).shape:
                sizes[m + 1] = len(changes[w])
                if len(changes[w]):
                    sizes.setdefault(m, np.shape(changes[w])[-1])
        if not sizes:
            return changes
        resized = self.resized(sizes, spacing=0)
        return {name: new for name, new in resized.items() if len(new) or len(self.read(name))} | changes
