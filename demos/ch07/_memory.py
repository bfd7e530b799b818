"""An associator: its examples, the weights and bias that a rule gives them, and its answers."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, sub
from nndgui.engine.supervised.hebb import associate, augmented, binary_network, bipolar
from nndgui.engine.transfer import TRANSFERS

EQUAL = 1e-9
"""An output this near to its target is equal to it."""


class Recall(NamedTuple):
    """What the memory makes of the test pattern. `match` is the stored pattern whose target equals `a`."""

    n: Array
    a: Array
    match: int | None


class Design(NamedTuple):
    """How the weights are found, and how the network uses them."""

    rule: str
    transfer: str
    use_bias: bool
    zero_diagonal: bool


def light_pixel(transfer: str) -> float:
    """The value of a light pixel. A dark one is 1."""
    return 0.0 if transfer == "hardlim" else -1.0


def recoded(values: Array, old: float, new: float) -> Array:
    """Pictures with `new` in place of `old` for a light pixel. Numbers that are not such pictures stay as they are."""
    return np.where(values == old, new, values) if np.isin(values, (old, 1)).all() else values


class Memory:
    """Patterns and targets are rows. Without targets, each pattern is its own."""

    def __init__(self, patterns: Array, targets: Array, design: Design) -> None:
        self.design, self.light = design, light_pixel(design.transfer)
        self.patterns, self.targets = self.coded(patterns), self.coded(targets)
        self.wanted = self.targets if len(targets) else self.patterns

    def coded(self, values: Array) -> Array:
        """Pictures of ±1 in the memory's own coding."""
        return recoded(values, -1, self.light)

    @property
    def binary(self) -> bool:
        return self.design.transfer == "hardlim"

    @property
    def linear(self) -> bool:
        return self.design.transfer == "purelin"

    @property
    def has_bias(self) -> bool:
        return self.design.use_bias or self.binary

    @property
    def in_plane(self) -> bool:
        """Whether it has two inputs and one output, so that its boundary can be drawn."""
        return (self.patterns.shape[1], self.wanted.shape[1]) == (2, 1)

    @property
    def clears_diagonal(self) -> bool:
        return self.design.zero_diagonal and not len(self.targets)

    @property
    def rule_inputs(self) -> Array:
        """The patterns as the rule takes them: in the coding ±1, and with the input 1 of a bias."""
        inputs = bipolar(self.patterns) if self.binary else self.patterns
        return augmented(inputs) if self.design.use_bias else inputs

    @property
    def rule_targets(self) -> Array:
        return bipolar(self.wanted) if self.binary else self.wanted

    @cached_property
    def learned(self) -> Array:
        """The matrix that the rule gives. A bias is its last column."""
        return associate(self.rule_inputs, self.rule_targets, self.design.rule, self.clears_diagonal)

    @cached_property
    def layer(self) -> tuple[Array, Array]:
        """The network's W and b."""
        w = self.learned[:, : self.patterns.shape[1]]
        b = self.learned[:, -1] if self.design.use_bias else np.zeros(len(w))
        return binary_network(w, b) if self.binary else (w, b)

    def net_inputs(self, inputs: Array) -> Array:
        w, b = self.layer
        return inputs @ w.T + b

    def outputs(self, inputs: Array) -> Array:
        return TRANSFERS[self.design.transfer].f(self.net_inputs(inputs))

    def is_target(self, a: Array) -> Array:
        """For each stored pattern, whether its target is `a`, or its own row of `a`."""
        return (np.abs(self.wanted - a) <= EQUAL * max(np.abs(self.wanted).max(), 1)).all(axis=1)

    @cached_property
    def recalls(self) -> Array:
        """For each stored pattern, whether it gives its own target."""
        return self.is_target(self.outputs(self.patterns))

    @property
    def squared_error(self) -> float:
        """Eq. (7.25): the sum over the stored patterns."""
        return float(np.sum((self.wanted - self.outputs(self.patterns)) ** 2))

    def recall(self, p: Array) -> Recall:
        a = self.outputs(p)
        matches = np.flatnonzero(self.is_target(a))
        return Recall(self.net_inputs(p), a, int(matches[0]) if len(matches) else None)

    def distances(self, p: Array) -> Array:
        """In how many pixels p differs from each stored pattern."""
        return (self.patterns != p).sum(axis=1)

    def are_pictures(self, p: Array) -> bool:
        """Whether p and the patterns hold nothing but light and dark pixels."""
        return bool(np.isin(np.vstack([self.patterns, p]), (self.light, 1)).all())

    def target_name(self, q: int) -> str:
        return ("𝐭" if len(self.targets) else "𝐩") + sub(q + 1)
