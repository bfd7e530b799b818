"""Fit a table.

A network is tested on rows that it was not trained on. It is reliable only where there were data.

Do: Pick a table, or drop your own CSV or xlsx file on the window. Click a point to see its row.
Book: pp. 22-18 to 22-21, chapter 23
Topics: function approximation, regression, own data, spreadsheet, CSV, smart sensor, case study, extrapolation,
sensitivity
Order: 1
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Moment,
    Stage,
    Status,
    Verdict,
    _,
    action,
    answer,
    derived,
    num,
    sentences,
)
from nndgui.engine.workbench.assessment import bins_of
from nndgui.engine.workbench.guessing import Lead, lead_in_numbers
from nndgui.engine.workbench.preprocessing import TEST, Scaling
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.choosing import unusable
from nndgui.model.data.column import Column, stray_text
from nndgui.model.data.table import Table
from nndgui.model.numbers import quoted

from . import _advice, _fit_view
from ._common import chosen_target
from ._fitting import Fitting
from ._probe import Probe
from ._sheet import tables
from ._stages import APPLY, PROBE_VIEWS, Stages
from ._supervised import Supervised
from ._task import Outline, Outputs, Problem
from ._training import Training

SCORES = (
    _("On the training rows, the error in {target} is {error} (rms)."),
    _("On the validation rows, the error in {target} is {error} (rms)."),
    _("On the test rows, the error in {target} is {error} (rms)."),
)
NEARLY_ALL = 0.8
"""A network that uses more than this share of its weights may be too small."""
SINE = {"table": "sine", "hidden": [20], "algorithm": "lm", "patience": 0}


class FunctionApproximation(Supervised):
    table = tables("sensor", "sine", "iris", "wine")
    algorithm = Training.algorithm.but("br")
    max_steps = Training.max_steps.but(100)
    view = Stages.view.but(options=PROBE_VIEWS | APPLY)
    fitting = Fitting()
    probing = Probe()
    stages = Stages()

    first = ("table", "target_columns", "hidden", "algorithm", "apply_to")
    presets = {
        "Smart sensor (chapter 23)": {"split_mode": "interleaved"},
        "Too few neurons (Table 23.2)": {"split_mode": "interleaved", "hidden": [3]},
        "Overfitting": SINE,
        "Regularization cures it": SINE | {"algorithm": "br"},
        "Extrapolation": {"table": "sine", "split_mode": "blocks"},
        "Real data: flavanoids in wine": {"table": "wine", "target_columns": ["flavanoids"]},
    }
    challenges = (
        Challenge(
            _("In the Probe stage, find two voltages that each occur in the table, but never together."),
            lambda d, r: (
                d.table == "sensor" and d.probe and all(0 < (v or 0) < 5 for v in d.probe) and r["extrapolating"]
            ),
            {"probe": [0.5, 0.5]},
        ),
        Challenge(
            _("Overfit the sine: make its test error three times its training error."),
            lambda d, r: d.table == "sine" and d.split_mode != "blocks" and r["rmse"][2] > 3 * r["rmse"][0],
            SINE,
        ),
        Challenge(_("Give Bayesian regularization 30 neurons. How many weights does it use?")),
    )

    @action(_("− neuron"), enabled=lambda demo: len(demo.hidden))
    def fewer(self, at: Moment[Epoch]) -> Changes:
        """Take a neuron from the first hidden layer."""
        return {"hidden": [n for n in (self.training.hidden[0] - 1, *self.training.hidden[1:]) if n]}

    @action(_("+ neuron"), enabled=lambda demo: demo.hidden[:1].sum() < 50)
    def more(self, at: Moment[Epoch]) -> Changes:
        """Add a neuron to the first hidden layer."""
        return {"hidden": [self.training.hidden[:1].sum() + 1, *self.training.hidden[1:]]}

    def choose_targets(self) -> list[str]:
        names = self.named("target_columns")
        taken = self.named("input_columns") + self.named("categorical")
        columns = [c for c in self.sheet.columns.values() if c.name not in taken and c.gaps < self.sheet.length]
        amounts = [c for c in columns if c.mostly_numbers or (c.numeric and not unusable(c, self.sheet))]
        names = names or [column.name for column in amounts[-1:]]
        if not names:
            raise ValueError(
                _("no column of numbers is left to be the target; for categories, use the demo “classify”")
            )
        for column in (self.sheet[name] for name in names):
            if not column.numeric:
                refusal = _("a target must be numbers, but {reason}; for categories, use “classify”")
                raise ValueError(refusal.format(reason=stray_text(column)))
            if column.gaps == self.sheet.length:
                raise ValueError(_("the target column {name} is empty").format(name=quoted(column.name)))
        return names

    @property
    def output_names(self) -> list[Any]:
        return list(self.roles.targets)

    @property
    def target_scaling(self) -> Scaling:
        return self.fitting.target_scaling

    @derived
    def outline(self) -> Outline:
        return Outline(len(self.roles.rows), self.roles.width(self.encoding), len(self.output_names))

    @derived
    def problem(self) -> Problem:
        return Problem(self.data.points, self.target_scaling(self.fitting.targets), self.data.sets)

    def scaled_column(self, name: str) -> Array | None:
        targets = self.roles.targets
        return self.problem.targets[:, targets.index(name)] if name in targets else super().scaled_column(name)

    def scaling_of(self, name: str) -> tuple[float, float] | None:
        targets = self.roles.targets
        return self.target_scaling.of_column(targets.index(name)) if name in targets else super().scaling_of(name)

    def lead(self, outputs: Outputs, rows: Array, target: int) -> Lead:
        t, a = self.fitting.pairs(outputs, target)
        return lead_in_numbers(a[rows], t[rows])

    def answers(self, at: Moment[Epoch], table: Table) -> Table:
        each, beyond = self.probing.table_outputs(at, table)
        outputs = zip(self.roles.targets, each.mean(axis=0).T, strict=True)
        return table.joined([*(Column(f"predicted_{name}", a) for name, a in outputs), beyond])

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def by_set(name: str) -> Any:
            return lambda: [getattr(line, name) for line in self.fitting.regressions(self.training.outputs(at), 0)]

        def histogram() -> Array:
            bins = bins_of(np.subtract(*self.fitting.pairs(self.training.outputs(at), 0)), self.fitting.bins)[1]
            return np.bincount(bins[bins >= 0], minlength=self.fitting.bins)

        figures = {name: by_set(name) for name in ("rmse", "slope", "offset", "r")}
        figures["guess_rmse"] = lambda: [self.fitting.guess_error(self.training.outputs(at), 0, s) for s in range(4)]
        return figures | {"histogram": histogram} | self.probing.inside_results(at)

    def judged(self, at: Moment[Epoch]) -> Verdict:
        """The error, beside those of a linear regression and of guessing."""
        j = chosen_target(at.display, len(self.roles.targets))
        seen = self.training.seen(at)
        s, _outputs, linear = self.fitting.rival(seen, j)
        error = self.fitting.regressions(seen, j)[s].rmse
        guessed = self.fitting.guess_error(seen, j, s)
        rivals = _("A linear regression has the error {linear}, and always guessing the mean has {guessed}.")
        score = sentences(
            SCORES[s].format(target=self.fitting.label(self.roles.targets[j]), error=num(error, digits=3)),
            rivals.format(linear=num(linear.rmse, digits=3), guessed=num(guessed, digits=3)),
        )
        said = self.scoring.scored(at, score, _advice.hint(self.training, at) or self._advice_on_size(at))
        return said._replace(tone="warn") if said.tone == "good" and error > linear.rmse else said

    def _advice_on_size(self, at: Moment[Epoch]) -> str:
        """Bayesian regularization counts the weights that are in use."""
        gamma = at.step.state.gamma
        n = self.training.network.count
        full = len(self.training.hidden) and gamma > NEARLY_ALL * n
        if at.status == Status.RUNNING or not full or self.scoring.doubt(at):
            return ""
        advice = _("The network uses {gamma} of its {n} weights, so more neurons may help.")
        return advice.format(gamma=num(gamma, digits=3), n=n)

    def analysis_lines(self, at: Moment[Epoch]) -> list[str]:
        seen = self.training.seen(at)
        s = seen.which("test")
        line = self.fitting.regressions(seen, chosen_target(at.display, len(self.roles.targets)))[s]
        if np.isnan(line.r):
            return []
        return [
            _("The line through the test rows is") if s == TEST else _("The line through all rows is"),
            "$a = mt + c$",
            f"$m = {answer(num(line.slope))}$,  $c = {answer(num(line.offset, digits=3))}$",
            f"$R = {answer(num(line.r, digits=5))}$",
        ]

    def draw(self, stage: Stage, at: Moment[Epoch]) -> None:
        self.stages.draw(stage, at, analyse=partial(_fit_view.draw, self.fitting))
