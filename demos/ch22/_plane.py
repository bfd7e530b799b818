"""The playground's points in the plane, and the features that its network gets of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    Choice,
    Choices,
    Component,
    Integer,
    Moment,
    Number,
    Numbers,
    Switch,
    _,
    action,
    derived,
    stream,
)
from nndgui.engine.workbench.assessment import ratio, rms, vote
from nndgui.engine.workbench.simulated import plane_points
from nndgui.engine.workbench.training import Epoch

from ._common import DATA, FRESH_START
from ._task import Outputs
from ._training import Training

SURFACES = ("plane", "gaussians")
DATASETS = {
    "circle": _("circle"),
    "xor": _("XOR"),
    "spiral": _("spiral"),
    "moons": _("moons"),
    "blobs": _("two clouds"),
    "plane": _("plane"),
    "gaussians": _("six bumps"),
    "drawn": _("drawn points"),
}
PEN_VALUES = np.array([1.0, -1.0, 0.5, -0.5])
"""What a drawn point of each class stands for in regression."""
FEATURES: dict[str, tuple[str, Callable[[Array, Array], Array]]] = {
    "p1": ("$p₁$", lambda p1, p2: p1),
    "p2": ("$p₂$", lambda p1, p2: p2),
    "p1_squared": ("$p₁²$", lambda p1, p2: p1 * p1),
    "p2_squared": ("$p₂²$", lambda p1, p2: p2 * p2),
    "p1_p2": ("$p₁p₂$", lambda p1, p2: p1 * p2),
    "sin_p1": ("$sin πp₁$", lambda p1, p2: np.sin(np.pi * p1)),
    "sin_p2": ("$sin πp₂$", lambda p1, p2: np.sin(np.pi * p2)),
}
FEATURE_LABELS = {name: label.strip("$") for name, (label, _f) in FEATURES.items()}


class Plane(Component):
    """The generated and the drawn points, with the tools that change them."""

    dataset = Choice("circle", _("data"), DATASETS, group=DATA)
    noise = Number(0.03, _("noise"), 0, 0.4, limits=(0, 10))
    task = Choice("classification", _("task"), {"classification": _("classification"), "regression": _("regression")})
    tool = Choice("add", _("tool"), {"add": _("Add"), "spray": _("Spray"), "erase": _("Erase")}, place="stage")
    shading = Choice(
        "probability", _("shading"), {"probability": _("Shade by output"), "class": _("Shade by class")}, place="stage"
    )
    samples = Integer(200, _("number of points"), 20, 1000, group=DATA)
    show_held_out = Switch(True, _("show validation and test points"), help=_("Validation and test points are hollow."))
    points = Numbers([], _("drawn points"), -1.2, 1.2, shape=[(0, 2000), 2], symbol="p", beside=["targets"], group=DATA)
    targets = Numbers([], _("classes $t$"), 0, 3, shape=[(0, 2000)], whole=True, among=[0, 1, 2, 3], place="none")
    p = Numbers([0, 0], _("probe $𝐩$"), -1.2, 1.2, shape=[2], group=DATA)
    features = Choices(["p1", "p2"], _("features"), FEATURE_LABELS, place="none")

    @property
    def training(self) -> Training:
        return Training.of(self.demo)

    @property
    def generated(self) -> int:
        """How many points the data set has, without those that were drawn."""
        return 0 if self.dataset == "drawn" else self.samples

    @property
    def outputs(self) -> int:
        return 1 if self.regressing else max(int(self.targets.max(initial=0)) + 1, 2)

    def check(self) -> None:
        if not self.features:
            raise ValueError(_("features: the last feature cannot be switched off"))
        if len(self.points) != len(self.targets):
            refusal = _("targets: there are {points} points but {classes} classes")
            raise ValueError(refusal.format(points=len(self.points), classes=len(self.targets)))
        if self.dataset != "drawn" and not len(self.points):
            self.training.splitting.check_training_set(self.samples)

    def follow(self, changes: dict[str, Any]) -> Changes:
        if "dataset" in changes and (changes["dataset"] in SURFACES) != (self.dataset in SURFACES):
            changes = {"task": "regression" if changes["dataset"] in SURFACES else "classification"} | changes
        classes = max(np.max(changes.get("targets", self.targets), initial=0) + 1, 2)
        if {"features", "task"} & changes.keys() or (not self.regressing and classes != self.outputs):
            changes = FRESH_START | changes
        return changes

    @action(_("Clear drawn"), enabled=lambda demo: len(demo.points))
    def clear(self, at: Moment[Epoch]) -> Changes:
        """Remove the points that were drawn by hand."""
        return {"points": [], "targets": []}

    @property
    def regressing(self) -> bool:
        return self.task == "regression"

    @derived
    def cloud(self) -> tuple[Array, Array, Array]:
        """All points, the drawn ones last, with the class and the value of each."""
        p, values = plane_points(self.dataset, self.generated, self.noise, stream(self.training.splitting.seed, "data"))
        classes = np.append(values < 0, self.targets).astype(int)
        return np.vstack([p, self.points]), classes, np.append(values, PEN_VALUES[self.targets])

    def featured(self, p: Array) -> Array:
        return np.array([FEATURES[name][1](p[:, 0], p[:, 1]) for name in self.features]).T

    def scores(self, outputs: Outputs) -> list[float]:
        """By set: the accuracy, or for regression the rms error."""
        if self.regressing:
            return [rms((self.training.problem.targets[outputs.index] - outputs.a)[rows]) for rows in outputs.by_set]
        right = vote(outputs.each.argmax(axis=-1), self.outputs) == self.cloud[1][outputs.index]
        return [float(ratio(right[rows].sum(), np.array(len(rows)))) for rows in outputs.by_set]

    def responses(self, at: Moment[Epoch]) -> list[Array]:
        layers = self.training.network.forward(at.step.state.x, self.featured(self.p[None]))
        return [layers[0].p[0], *(layer.a[0] for layer in layers)]
