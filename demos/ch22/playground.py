"""Playground.

Each layer builds its shapes from those of the layer before.

Do: Pick a data set and press play. Add neurons with +, click a feature or a link, and draw your own points on the map.
Book: chapters 11, 12 and 22
Topics: classification, regression, hidden layers, features, spiral, XOR, overfitting, regularization
Order: 5
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Challenge,
    Changes,
    Choice,
    Demo,
    Moment,
    Needs,
    Number,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    num,
    sentences,
    tup,
)
from nndgui.engine.workbench.preprocessing import TEST, TRAIN
from nndgui.engine.workbench.training import Epoch
from nndgui.model.changes import FIGURES
from nndgui.model.data.parameters import Layers

from . import _advice, _playground_view, _train_view
from ._advice import Adviser, Remedy
from ._common import FRESH_START, NETWORK, percent
from ._plane import Plane
from ._split import Split
from ._task import Outline, Problem
from ._training import FIRST_ORDER, LOSSES, Training

CURVED = ["p1", "p2", "p1_squared", "p2_squared"]
PINWHEEL = [(0.1 * k, 0.2 * k + 0.2 * (-1) ** k + c * np.pi / 2, c) for c in range(4) for k in range(2, 12)]
"""The radius, angle and class of each point."""


class Playground(Demo[Epoch]):
    plane = Plane()
    algorithm = Training.algorithm.but("adam")
    learning_rate = Training.learning_rate.but(group="")
    transfer = Training.transfer.but(group="")
    batch = Training.batch.but(group="")
    split = Split.split.but(group="", label=_("shares of the points"))
    hidden = Layers([6, 4], _("hidden layers"), 6, 12, 12, group=NETWORK)
    loss = Training.loss.but("cross_entropy", options=LOSSES)
    penalty = Choice(
        "none", _("weight penalty"), {"none": _("none"), "l1": _("L1: absolute values"), "l2": _("L2: squares")}
    )
    penalty_rate = Number(0.001, _("penalty rate $λ$"), 1e-5, 0.1, log=True, limits=(0, 10))
    max_steps = Training.max_steps.but(500)
    patience = Training.patience.but(0)
    splitting = Split()
    training = Training()
    adviser = Adviser()

    first = ("learning_rate", "noise", "transfer", "algorithm", "task", "split", "penalty", "penalty_rate", "batch")
    needs = (
        Needs("samples noise split split_mode patience", "dataset", unless=lambda demo: demo.dataset != "drawn"),
        Needs("penalty_rate", "penalty", "l1", "l2"),
        Needs("penalty penalty_rate", "algorithm", *FIRST_ORDER),
    )
    trails = 1

    presets = {
        "Circle": {},
        "No hidden layer: it fails": {"hidden": []},
        "Good features: it succeeds": {"hidden": [], "features": CURVED},
        "Spiral": {"dataset": "spiral", "hidden": [12, 8], "algorithm": "lm", "max_steps": 100},
        "Overfitting": {
            "dataset": "moons",
            "samples": 100,
            "noise": 0.25,
            "hidden": [12, 8],
            FIGURES: ["network", "map", "progress"],
        },
        "Regression: six bumps": {"dataset": "gaussians", "task": "regression", "samples": 400, "hidden": [8, 6]},
        "Four classes, drawn": {
            "dataset": "drawn",
            "points": [[round(r * np.cos(a), 3), round(r * np.sin(a), 3)] for r, a, _c in PINWHEEL],
            "targets": [c for _r, _a, c in PINWHEEL],
        },
    }
    challenges = (
        Challenge(
            _("Solve XOR with no hidden layer, by choosing a feature."),
            lambda d, r: d.dataset == "xor" and not len(d.hidden) and (r["accuracy"][3] or 0) >= 0.95,
            {"dataset": "xor", "hidden": [], "features": ["p1_p2"]},
        ),
        Challenge(
            _("Enclose the circle with three hidden neurons and only p₁ and p₂. Why are two neurons not enough?"),
            lambda d, r: (
                d.dataset == "circle"
                and d.hidden.sum() <= 3
                and set(d.features) <= {"p1", "p2"}
                and (r["accuracy"][3] or 0) >= 0.97
            ),
            {"hidden": [3]},
        ),
    )

    def adjust(self) -> Mapping[str, Adjust]:
        return {"penalty_rate": Adjust(visible=self.penalty != "none")}

    def heavy(self) -> bool:
        return self.training.heavy()

    @action(_("Regenerate"))
    def new_weights(self, at: Moment[Epoch]) -> Changes:
        """Train from other random weights, on other random points."""
        return {"seed": (self.splitting.seed + 1) % 2**53, **FRESH_START}

    @property
    def widest_layer(self) -> int:
        return 12

    def own_remedies(self) -> Iterator[Remedy]:
        if any(self.training.penalties_used):
            reason = _("The weight penalty is too strong: lower its rate λ.")
            yield Remedy({"penalty": "none"}, reason, self.penalty_rate >= 0.01)
        if lacking := [name for name in ("p1", "p2") if name not in self.plane.features]:
            reason = _("The features say too little: switch on both p₁ and p₂.")
            yield Remedy({"features": [*self.plane.features, *lacking], **FRESH_START}, reason)

    @derived
    def outline(self) -> Outline:
        plane = self.plane
        penalties = {"l1": (self.penalty_rate, 0.0), "l2": (0.0, self.penalty_rate)}.get(self.penalty, (0.0, 0.0))
        transfer = "purelin" if plane.regressing else "softmax"
        return Outline(plane.generated + len(plane.points), len(plane.features), plane.outputs, transfer, penalties)

    @derived
    def problem(self) -> Problem:
        """Points that were drawn are always trained on."""
        plane = self.plane
        p, classes, values = plane.cloud
        sets = np.append(self.splitting.sets_of(plane.generated), np.full(len(plane.points), TRAIN))
        groups = np.where(np.arange(len(p)) < plane.generated, 0, -1)
        targets = values[:, None] if plane.regressing else np.eye(plane.outputs)[classes]
        return Problem(plane.featured(p), targets, sets, groups=groups)

    def steps(self) -> Steps[Epoch]:
        if self.outline.examples:
            return (yield from self.training.steps())
        yield next(filter(None, self.training.steps()))
        return Status.FINISHED

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def scores(wanted: bool) -> Any:
            return (lambda: self.plane.scores(self.training.outputs(at))) if wanted else [None] * 4

        return {
            "accuracy": scores(not self.plane.regressing),
            "rmse": scores(self.plane.regressing),
            "responses": lambda: self.plane.responses(at),
            "counts": np.bincount(self.problem.sets, minlength=3),
            **self.training.training_results(at),
        }

    def _score(self, at: Moment[Epoch]) -> str:
        scores = self.plane.scores(self.training.seen(at))
        tested = not np.isnan(scores[TEST])
        if self.plane.regressing:
            if tested:
                template = _("The rms error is {training} on the training points, and {test} on the test points.")
            else:
                template = _("The rms error is {training} on the training points.")
            return template.format(training=num(scores[TRAIN], digits=3), test=num(scores[TEST], digits=3))
        if tested:
            template = _(
                "The network classifies {training} of the training points and {test} of the test points correctly."
            )
        else:
            template = _("The network classifies {training} of the training points correctly.")
        return template.format(training=percent(scores[TRAIN]), test=percent(scores[TEST]))

    def verdict(self, at: Moment[Epoch]) -> Verdict:
        training = self.training
        if not self.outline.examples:
            return Verdict(_("There are no points yet."), hint=_("Pick a pen, then click or spray on the map."))
        if training.init == "zeros" and len(self.hidden) and not training.start_weights:
            return Verdict(
                _("From zero weights all neurons of a layer get the same gradient, so they stay alike."), "warn"
            )
        if at.status == Status.DIVERGED:
            return _train_view.verdict(training, at)
        if at.status == Status.RUNNING:
            return Verdict(self._score(at))
        advice = _advice.hint(training, at)
        return Verdict(sentences(self._score(at), advice), "warn" if advice else "good")

    def draw(self, stage: Stage, at: Moment[Epoch]) -> None:
        _playground_view.draw(self.plane, stage, at)

    def working(self, at: Moment[Epoch]) -> list[str]:
        a = self.plane.responses(at)[-1].round(3)
        at_probe = _("At the probe {p}, the output is {a}.").format(
            p=f"$𝐩 = {tup(self.plane.p, digits=2)}$", a=f"$𝐚 = {answer(tup(a, digits=3))}$"
        )
        return [*_train_view.working(self.training, at), at_probe]
