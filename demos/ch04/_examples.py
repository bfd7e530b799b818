"""The examples that a perceptron must classify, the edits to them, and the neurons that classify them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Changes, hardlim, sub
from nndgui.engine.arrays import replaced

LOW_OUTPUT = {"hardlim": 0, "hardlims": -1}
"""By transfer function, the output for a negative net input."""


def coded(values: Any, transfer: str) -> Array:
    """Targets or outputs as this transfer function writes them: 1 for those above 0, and 0 or −1 for the others."""
    return np.where(np.asarray(values) > 0, 1, LOW_OUTPUT[transfer])


class Neurons(NamedTuple):
    """S×R weights and S biases."""

    w: Array
    b: Array

    def net_inputs(self, points: Array) -> Array:
        return points.reshape(-1, self.w.shape[1]) @ self.w.T + self.b

    def subscript(self, i: int) -> str:
        """That of neuron i. A lone neuron needs none."""
        return sub(i + 1) if len(self.b) > 1 else ""


def targets_of(kind: int) -> tuple[int, int]:
    """The two targets of a class, as 0 or 1. A class is numbered by its first target plus twice its second."""
    return kind % 2, kind // 2 % 2


class Examples(NamedTuple):
    points: Array
    all_targets: Array
    """A column for each neuron. The second column goes along with its points even while that neuron is switched off."""
    neurons: int
    transfer: str

    @property
    def targets(self) -> Array:
        return coded(self.all_targets[:, : self.neurons], self.transfer)

    @property
    def classes(self) -> Array:
        return (self.targets > 0) @ (1, 2)[: self.neurons]

    def outputs(self, n: Any) -> Array:
        return coded(hardlim(n), self.transfer)

    def wrong(self, neurons: Neurons) -> Array:
        """For each point, whether any output misses its target."""
        return (self.outputs(neurons.net_inputs(self.points)) != self.targets).any(axis=1)

    def added(self, p: Array, kind: int) -> Changes:
        targets = targets_of(kind)[: self.all_targets.shape[1]]
        return self._changes([*self.points, p], np.vstack([self.all_targets, targets]))

    def moved(self, q: int, p: Array) -> Changes:
        return {"points": replaced(self.points, q, p)}

    def removed(self, q: int) -> Changes:
        return self.reordered(np.arange(len(self.points)) != q)

    def relabeled(self, q: int) -> Changes:
        """Point q goes to the next class."""
        targets = targets_of(int(self.classes[q]) + 1)[: self.neurons]
        return self._changes(self.points, replaced(self.all_targets, (q, slice(self.neurons)), targets))

    def reordered(self, order: Any) -> Changes:
        return self._changes(self.points[order], self.all_targets[order])

    def with_number(self, q: int, number: float) -> Changes:
        """Point q takes this place in the order, counted from 1."""
        order = [other for other in range(len(self.points)) if other != q]
        order.insert(int(min(max(number - 1, 0), len(order))), q)
        return self.reordered(order)

    def with_element(self, j: int, q: int, value: float) -> Changes:
        return {"points": replaced(self.points, (q, j), value)}

    def with_target(self, i: int, q: int, value: float) -> Changes:
        return self._changes(self.points, replaced(self.all_targets, (q, i), value))

    def _changes(self, points: Any, targets: Array) -> Changes:
        targets = coded(targets, self.transfer)
        second = targets[:, 1] if targets.shape[1] == 2 else np.zeros(0)
        return {"points": points, "targets": targets[:, 0], "targets_second": second}
