"""What the two perceptron demos share: the neurons' parameters and the examples."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Changes,
    Choice,
    Demo,
    Moment,
    Needs,
    Number,
    Numbers,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    extent,
    mat,
    signed,
)
from nndgui.engine.arrays import padded
from nndgui.engine.supervised.perceptron import separable

from ._examples import LOW_OUTPUT, Examples, Neurons, coded
from ._grips import NAMES

S = TypeVar("S")
MOST_POINTS = 200
MOST_COLUMNS = 8
"""The working shows so many inputs side by side."""
TARGETS = ("targets", "targets_second")

FOUR_CLASSES = {
    "neurons": 2,
    "points": [[1, 1], [1, 2], [2, -1], [2, 0], [-1, 2], [-2, 1], [-1, -1], [-2, -2]],
    "targets": [0, 0, 0, 0, 1, 1, 1, 1],
    "targets_second": [0, 0, 1, 1, 0, 0, 1, 1],
}
XOR = {"points": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [0, 1, 1, 0]}


NO_POINTS = Verdict(_("There are no points yet."), hint=_("Click in the plane to add some."))


class Perceptron(Demo[S]):
    w = Numbers([2, 2], _("weights $𝐰$"), -3, 3, shape=[2])
    b = Number(-1, _("bias $b$"), -6, 6)
    neurons = Choice(1, _("neurons"), [1, 2], help=_("Two neurons can separate four classes."))
    w_second = Numbers([1, -2], _("weights $₂𝐰$"), -3, 3, shape=[2], symbol="w", help=_("The second neuron's weights."))
    b_second = Number(0, _("bias $b₂$"), -6, 6, help=_("The second neuron's bias."))
    points = Numbers(
        XOR["points"], _("points $𝐩$"), -3, 3, shape=[(0, MOST_POINTS), 2], beside=["targets", "targets_second"]
    )
    targets = Numbers(
        [0, 0, 0, 1], _("targets $t$"), -1, 1, shape=[(0, MOST_POINTS)], among=[-1, 0, 1], whole=True, place="none"
    )
    targets_second = targets.but([], label=_("second targets $t₂$"))
    transfer = Choice(
        "hardlim",
        _("transfer function"),
        list(LOW_OUTPUT),
        group="More",
        help=_("Outputs and targets are 0 and 1 with hardlim, and −1 and 1 with hardlims."),
    )
    test_inputs = Numbers(
        [],
        _("test inputs"),
        -3,
        3,
        shape=[(0, MOST_COLUMNS), 2],
        symbol="p",
        group="More",
        help=_("They have no targets. The network only classifies them."),
    )
    snap = Choice(0.25, _("snap to grid"), {0: _("off"), 0.1: "0.1", 0.25: "0.25", 0.5: "0.5", 1: "1"}, group="More")

    needs = (Needs("w_second b_second targets_second", "neurons", 2, implied=True),)

    def check(self) -> None:
        if len(self.targets) != len(self.points):
            message = _("targets: there are {targets}, but the number of points is {points}")
            raise ValueError(message.format(targets=len(self.targets), points=len(self.points)))
        size = self.points.shape[1] if len(self.points) else len(self.w)
        for name, _bias in NAMES[: self.neurons]:
            if len(self.values[name]) != size:
                message = _("{name}: needs {size} numbers, one for each column of points")
                raise ValueError(message.format(name=name, size=size))
        if len(self.test_inputs) and self.test_inputs.shape[1] != size:
            raise ValueError(_("test_inputs: needs {size} numbers in each row").format(size=size))

    def implied(self, given: Collection[str]) -> Changes:
        """A target of −1 asks for hardlims."""
        symmetric = "transfer" not in given and any((self.values[name] < 0).any() for name in TARGETS if name in given)
        return {**super().implied(given), **({"transfer": "hardlims"} if symmetric else {})}

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The targets follow the transfer function, and a target of −1 asks for hardlims."""
        if "transfer" in changes:
            return {name: coded(self.values[name], changes["transfer"]) for name in TARGETS} | changes
        if any(-1 in np.ravel(changes.get(name, ())).tolist() for name in TARGETS):
            return {**changes, "transfer": "hardlims"}
        return changes

    def adjust(self) -> dict[str, Adjust]:
        hidden = NAMES[1] if self.neurons == 1 else ()
        return dict.fromkeys(hidden, Adjust(visible=False))

    @derived
    def all_targets(self) -> Array:
        columns = 2 if self.neurons == 2 or (self.targets_second > 0).any() else 1
        return np.column_stack([self.targets, padded(self.targets_second, len(self.targets))])[:, :columns]

    @property
    def examples(self) -> Examples:
        return Examples(self.points, self.all_targets, self.neurons, self.transfer)

    @property
    def start(self) -> Neurons:
        count = self.neurons
        return Neurons(np.array([self.w, self.w_second][:count]), np.array([self.b, self.b_second][:count]))

    @derived
    def separable(self) -> bool:
        return all(separable(self.points, targets) for targets in self.examples.targets.T)

    @derived
    def reach(self) -> float:
        """A little over 3, so that nothing within a slider's range lies on the edge, or more to hold the points."""
        return extent(1.1 * self.points, 1.1 * self.test_inputs, least=3.3)[1]

    def outcome(self, neurons: Neurons) -> dict[str, Any]:
        a = self.examples.outputs(neurons.net_inputs(self.points))
        return {
            "outputs": a[:, 0],
            "outputs_second": a[:, 1:].ravel(),
            "errors": int(self.examples.wrong(neurons).sum()),
            "test_outputs": self.test_outputs(neurons),
        }

    def test_outputs(self, neurons: Neurons) -> Array:
        """A row for each test input, and a column for each neuron."""
        return self.examples.outputs(neurons.net_inputs(self.test_inputs))

    def layer_working(self, heading: str, inputs: Array, neurons: Neurons) -> list[str]:
        """The net inputs and outputs for several inputs at once, with a column for each input."""
        n = neurons.net_inputs(inputs).T
        w, p = mat(neurons.w, digits=3), mat(inputs.T, digits=3, most=MOST_COLUMNS)
        b = signed(neurons.b[0], digits=3) if self.neurons == 1 else f"+ {col(neurons.b, digits=3)}"
        return [
            "# " + heading,
            f"$𝐧 = {w}{p} {b} = {answer(mat(n, digits=3, most=MOST_COLUMNS))}$",
            f"$𝐚 = {self.transfer}(𝐧) = {answer(mat(self.examples.outputs(n), most=MOST_COLUMNS))}$",
        ]

    def test_working(self, neurons: Neurons) -> list[str]:
        if not len(self.test_inputs):
            return []
        return self.layer_working(_("The test inputs, a column for each"), self.test_inputs, neurons)

    @action(_("Clear points"), enabled=lambda demo: len(demo.points))
    def clear_points(self, at: Moment[S]) -> Changes:
        """Remove all points, to start a problem of your own."""
        return self.examples.reordered(slice(0))
