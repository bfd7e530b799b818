"""Playground.

Each layer builds its shapes from those of the layer before.

Do: Pick the data, press play. Add layers and neurons with + and −, click a feature to switch it, point at a
neuron to enlarge it, click a link to edit it, and draw your own points on the map.
Book: chapters 11, 12 and 22
Topics: classification, regression, hidden layers, features, spiral, XOR, overfitting, regularization
Order: 5
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.assessment import ratio, rms, vote
from nndgui.engine.methods import SECOND_ORDER
from nndgui.engine.preprocessing import TEST
from nndgui.engine.simulated import plane_points
from nndgui.engine.training import Epoch
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import num, tup
from nndgui.model.parameters import Choice, Choices, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.model.table_parameters import Layers
from nndgui.picture import Stage

from . import _playground_view, _train_view
from ._common import percent
from ._playground_view import DATASETS, PEN_VALUES, SURFACES
from ._sheet import DATA
from ._thumbnail_view import FEATURES
from ._trained import LOSSES, NETWORK, Outputs, Problem, Trained

CURVED = ["p1", "p2", "p1_squared", "p2_squared"]
PINWHEEL = [(0.1 * k, 0.2 * k + 0.2 * (-1) ** k + c * np.pi / 2, c) for c in range(4) for k in range(2, 12)]
"""The radius, angle and class of each point."""


class Playground(Trained):
    dataset = Choice("circle", "data", DATASETS, group=DATA)
    algorithm = Trained.algorithm.but("adam")
    learning_rate = Trained.learning_rate.but(group="")
    transfer = Trained.transfer.but(group="")
    batch = Trained.batch.but(group="")
    split = Trained.split.but(group="", label="shares of the points")
    noise = Number(0.03, "noise", 0, 0.4, limits=(0, 10))
    task = Choice("classification", "task", ["classification", "regression"])
    tool = Choice("add", "tool", {"add": "Add", "spray": "Spray", "erase": "Erase"}, place="stage")
    shading = Choice("probability", "shading", {"probability": "Shade by output", "class": "By class"}, place="stage")
    samples = Integer(200, "points", 20, 1000, group=DATA)
    show_held_out = Switch(True, "show the held-out points", help="Validation and test points are hollow.")
    points = Numbers([], "drawn points", -1.2, 1.2, shape=[(0, 2000), 2], symbol="p", beside=["targets"], group=DATA)
    targets = Numbers([], "classes t", 0, 3, shape=[(0, 2000)], whole=True, among=[0, 1, 2, 3], place="none")
    p = Numbers([0, 0], "probe p", -1.2, 1.2, shape=[2], group=DATA)
    features = Choices(["p1", "p2"], "features", list(FEATURES), place="none")
    hidden = Layers([6, 4], "hidden layers", 6, 12, 12, group=NETWORK)
    loss = Trained.loss.but("cross_entropy", options=LOSSES)
    penalty = Choice("none", "weight penalty", {"none": "none", "l1": "L1: λΣ|w|", "l2": "L2: λΣw²"})
    penalty_rate = Number(0.001, "penalty rate λ", 1e-5, 0.1, log=True, limits=(0, 10))
    max_steps = Trained.max_steps.but(500)
    patience = Trained.patience.but(0)
    first = ("algorithm", "learning_rate", "noise", "transfer", "task", "split", "penalty", "penalty_rate", "batch")
    trails = 1

    presets = {
        "Circle": {},
        "No hidden layer: it fails": {"hidden": []},
        "Good features: it succeeds": {"hidden": [], "features": CURVED},
        "Spiral": {"dataset": "spiral", "hidden": [12, 8], "algorithm": "lm", "max_steps": 100},
        "Overfitting": {"dataset": "moons", "samples": 100, "noise": 0.25, "hidden": [12, 8]},
        "Regression: six bumps": {"dataset": "gaussians", "task": "regression", "samples": 400, "hidden": [8, 6]},
        "Four classes, drawn": {
            "dataset": "drawn",
            "points": [[round(r * np.cos(a), 3), round(r * np.sin(a), 3)] for r, a, _ in PINWHEEL],
            "targets": [c for _, _, c in PINWHEEL],
        },
    }
    challenges = (
        Challenge(
            "Solve XOR with no hidden layer, by choosing a feature.",
            lambda d, r: d.dataset == "xor" and not len(d.hidden) and (r["accuracy"][3] or 0) >= 0.95,
            {"dataset": "xor", "hidden": [], "features": ["p1_p2"]},
        ),
        Challenge(
            "Enclose the circle with three hidden neurons and only p₁ and p₂. Why can two never do it?",
            lambda d, r: (
                d.dataset == "circle"
                and d.hidden.sum() <= 3
                and set(d.features) <= {"p1", "p2"}
                and (r["accuracy"][3] or 0) >= 0.97
            ),
            {"hidden": [3]},
        ),
    )

    def check(self) -> None:
        if not self.features:
            raise ValueError("features: the last feature cannot be switched off")
        if len(self.points) != len(self.targets):
            raise ValueError(f"targets: there are {len(self.points)} points but {len(self.targets)} classes")
        if self.dataset != "drawn" and not len(self.points):
            self.check_training_set(self.samples)
        super().check()

    def follow(self, changes: dict[str, Any]) -> Changes:
        if "dataset" in changes and (changes["dataset"] in SURFACES) != (self.dataset in SURFACES):
            changes = {"task": "regression" if changes["dataset"] in SURFACES else "classification"} | changes
        classes = max(np.max(changes.get("targets", self.targets), initial=0) + 1, 2)
        if {"features", "task"} & changes.keys() or (not self.regressing and classes != self.extent[2]):
            changes = {"start_weights": None, "start_biases": None} | changes
        return super().follow(changes)

    def adjust(self) -> Mapping[str, Adjust]:
        generated, penalised = Adjust(enabled=self.dataset != "drawn"), self.algorithm not in SECOND_ORDER
        return {
            **super().adjust(),
            **dict.fromkeys(("samples", "noise", "split", "split_mode"), generated),
            "penalty": Adjust(enabled=penalised),
            "penalty_rate": Adjust(enabled=penalised, visible=self.penalty != "none"),
        }

    @action("Clear drawn", enabled=lambda demo: len(demo.points))
    def clear(self, at: Moment[Epoch]) -> Changes:
        """Remove the points that were drawn by hand."""
        return {"points": [], "targets": []}

    @action("Regenerate")
    def new_weights(self, at: Moment[Epoch]) -> Changes:
        """Train from other random weights, on other random points."""
        return {"seed": (self.seed + 1) % 2**53, "start_weights": None, "start_biases": None}

    @property
    def regressing(self) -> bool:
        return self.task == "regression"

    @property
    def extent(self) -> tuple[int, int, int]:
        outputs = 1 if self.regressing else max(int(self.targets.max(initial=0)) + 1, 2)
        return self.samples * (self.dataset != "drawn") + len(self.points), len(self.features), outputs

    @property
    def last_transfer(self) -> str:
        return "purelin" if self.regressing else "softmax"

    @property
    def penalties(self) -> tuple[float, float]:
        return {"l1": (self.penalty_rate, 0.0), "l2": (0.0, self.penalty_rate)}.get(self.penalty, (0.0, 0.0))

    @derived
    def cloud(self) -> tuple[Array, Array, Array]:
        """All points, the drawn ones last, with the class and the value of each."""
        count = self.samples * (self.dataset != "drawn")
        p, values = plane_points(self.dataset, count, self.noise, stream(self.seed, "data"))
        classes = np.append(values < 0, self.targets).astype(int)
        return np.vstack([p, self.points]), classes, np.append(values, PEN_VALUES[self.targets])

    def featured(self, p: Array) -> Array:
        return np.array([FEATURES[name][1](p[:, 0], p[:, 1]) for name in self.features]).T

    @derived
    def problem(self) -> Problem:
        p, classes, values = self.cloud
        sets = np.append(self.sets_of(len(p) - len(self.points)), np.zeros(len(self.points), dtype=int))
        return Problem(self.featured(p), values[:, None] if self.regressing else np.eye(self.extent[2])[classes], sets)

    @property
    def redrawn(self) -> Array:
        sets = self.problem.sets
        return (sets != TEST) & (np.arange(len(sets)) < len(sets) - len(self.points))

    def steps(self) -> Steps[Epoch]:
        if self.extent[0]:
            return (yield from super().steps())
        yield next(filter(None, super().steps()))
        return "finished"

    def scores(self, outputs: Outputs) -> list[float]:
        """By set: the accuracy, or for regression the rms error."""
        if self.regressing:
            return [rms((self.problem.targets[outputs.index] - outputs.a)[rows]) for rows in outputs.by_set]
        right = vote(outputs.each.argmax(axis=-1), self.extent[2]) == self.cloud[1][outputs.index]
        return [float(ratio(right[rows].sum(), np.array(len(rows)))) for rows in outputs.by_set]

    def responses(self, at: Moment[Epoch]) -> list[Array]:
        layers = self.network.forward(at.step.state.x, self.featured(self.p[None]))
        return [layers[0].p[0], *(layer.a[0] for layer in layers)]

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def scores(wanted: bool) -> Any:
            return (lambda: self.scores(self.outputs(at))) if wanted else [None] * 4

        return {
            "accuracy": scores(not self.regressing),
            "rmse": scores(self.regressing),
            "responses": lambda: self.responses(at),
            "counts": np.bincount(self.problem.sets, minlength=3),
            **self.training_results(at),
        }

    def verdict(self, at: Moment[Epoch]) -> Verdict:
        if not self.extent[0]:
            return Verdict("There are no points yet. Pick a pen, then click or spray on the map.")
        if self.init == "zeros" and len(self.hidden) and not self.start_weights:
            return Verdict(
                "From zero weights all neurons of a layer get the same gradient, so they stay alike.", "warn"
            )
        if at.status == "diverged":
            return _train_view.verdict(self, at)
        training, _, test, _ = self.scores(self.seen(at))
        if self.regressing:
            parts = f"the rms error is {num(training, 3)} on the training points", f"{num(test, 3)} on the test points"
        else:
            parts = f"{percent(training)} of the training points are right", f"{percent(test)} of the test points"
        text = f"Step {at.k}: {', and '.join(parts[: 1 + int(test == test)])}."
        if at.status == "running":
            return Verdict(text)
        hint = _train_view.hint(self, at)
        if hint and not len(self.hidden) and set(self.features) <= {"p1", "p2"}:
            hint = f"With no hidden layer or curved feature, it makes a {'plane' if self.regressing else 'line'}."
        return Verdict(f"{text} {hint}", "warn" if hint else "good")

    def draw(self, stage: Stage, at: Moment[Epoch]) -> None:
        _playground_view.draw(self, stage, at)

    def working(self, at: Moment[Epoch]) -> list[str]:
        answer = f"At $𝐩 = {tup(self.p, 2)}$: $𝐚 = {tup(self.responses(at)[-1].round(3), 3)}$"
        return [*_train_view.working(self, at), answer]
