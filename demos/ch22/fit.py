"""Fit a table.

A fit is judged on rows that it never saw, and it holds only where there were data.

Do: Drop your own CSV or xlsx file on the window, or pick a table. Click an outlier or a histogram bar to find its rows.
Go through the stages, from Data to Apply.
Book: pp. 22-18 to 22-21, chapter 23
Topics: function approximation, regression, own data, spreadsheet, CSV, smart sensor, case study, extrapolation,
sensitivity
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import Regression, bins_of, linear_fit, regression
from nndgui.engine.losses import take_rows
from nndgui.engine.preprocessing import Scaling
from nndgui.engine.training import Epoch
from nndgui.model.demo import Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import num, signed
from nndgui.model.numbers import quoted
from nndgui.model.parameters import Integer
from nndgui.model.run import Moment
from nndgui.model.table import Column, Table, stray_text
from nndgui.picture import Stage

from . import _fit_view, _train_view
from ._common import SETS, chosen_target, short
from ._sheet import DATA, tables
from ._supervised import Supervised
from ._trained import Outputs, Problem

SINE = {"table": "sine", "hidden": [20], "algorithm": "lm", "patience": 0}


class FunctionApproximation(Supervised):
    table = tables("sensor", "sine", "iris", "wine")
    algorithm = Supervised.algorithm.but("br")
    max_steps = Supervised.max_steps.but(100)
    bins = Integer(20, "histogram bins", 2, 50, group=DATA)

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
            "In the Probe stage, find voltages that are each in range but never occur together.",
            lambda d, r: (
                d.table == "sensor" and d.probe and all(0 < (v or 0) < 5 for v in d.probe) and r["extrapolating"]
            ),
            {"probe": [0.5, 0.5]},
        ),
        Challenge(
            "Overfit the sine: make its test error three times its training error.",
            lambda d, r: d.table == "sine" and d.split_mode != "blocks" and r["rmse"][2] > 3 * r["rmse"][0],
            SINE,
        ),
        Challenge("Give Bayesian regularization 30 neurons. How many weights does it use?"),
    )

    @action("− neuron", enabled=lambda demo: len(demo.hidden))
    def fewer(self, at: Moment[Epoch]) -> Changes:
        """Take a neuron from the first hidden layer."""
        return {"hidden": [n for n in (self.hidden[0] - 1, *self.hidden[1:]) if n]}

    @action("+ neuron", enabled=lambda demo: demo.hidden[:1].sum() < 50)
    def more(self, at: Moment[Epoch]) -> Changes:
        """Add a neuron to the first hidden layer."""
        return {"hidden": [self.hidden[:1].sum() + 1, *self.hidden[1:]]}

    def choose_targets(self) -> list[str]:
        names, taken = self.named("target_columns"), self.named("input_columns") + self.named("categorical")
        columns = [c for c in self.sheet.columns.values() if c.name not in taken and c.gaps < self.sheet.length]
        names = names or [column.name for column in columns if column.numeric or column.mostly_numbers][-1:]
        if not names:
            raise ValueError("no column of numbers is left to be the target; for categories, use the demo “classify”")
        for column in (self.sheet[name] for name in names):
            if not column.numeric:
                raise ValueError(f"a target must be numbers, but {stray_text(column)}; for categories, use “classify”")
            if column.gaps == self.sheet.length:
                raise ValueError(f"the target column {quoted(column.name)} is empty")
        return names

    @property
    def output_names(self) -> list[Any]:
        return list(self.roles.targets)

    @derived
    def targets(self) -> Array:
        """In the table's units."""
        return np.array([self.sheet[name].values[self.roles.rows] for name in self.roles.targets]).T

    @derived
    def target_scaling(self) -> Scaling:
        return Scaling.of(take_rows(self.targets, self.data.training), self.scaling)

    @derived
    def problem(self) -> Problem:
        return Problem(self.data.points, self.target_scaling(self.targets), self.data.sets)

    def scaled_column(self, name: str) -> Array | None:
        targets = self.roles.targets
        return self.problem.targets[:, targets.index(name)] if name in targets else super().scaled_column(name)

    def scaling_of(self, name: str) -> tuple[float, float] | None:
        targets = self.roles.targets
        return self.target_scaling.of_column(targets.index(name)) if name in targets else super().scaling_of(name)

    def reported(self, a: Array) -> Array:
        return self.target_scaling.undo(a)

    def pairs(self, outputs: Outputs, j: int) -> tuple[Array, Array]:
        """Target number j and its output, in the table's units."""
        return outputs.keep(("pairs", j), lambda: (self.targets[outputs.index, j], self.reported(outputs.a)[:, j]))

    def regressions(self, outputs: Outputs, j: int) -> list[Regression]:
        t, a = self.pairs(outputs, j)
        return outputs.keep(("lines", j), lambda: [regression(t[rows], a[rows]) for rows in outputs.by_set])

    @derived
    def planes(self) -> Array:
        """For each target, the weights and bias of a plain linear regression, on at most some thousand rows."""
        rows = self.data.training[:: len(self.data.training) * self.data.points.shape[1] // 200_000 + 1]
        return np.array([linear_fit(take_rows(self.data.points, rows), t[rows]) for t in self.targets.T])

    def linear(self, points: Array, j: int) -> Array:
        return points @ self.planes[j, :-1] + self.planes[j, -1]

    def rival(self, outputs: Outputs, j: int) -> tuple[int, Array, Regression]:
        """The set on which the fit is judged, and the linear regression's outputs and figures there."""

        def make() -> tuple[int, Array, Regression]:
            s = next((s for s in (2, 1) if not np.isnan(self.regressions(outputs, j)[s].rmse)), 0)
            rows = outputs.index[outputs.by_set[s]]
            a = self.linear(take_rows(self.data.points, rows), j)
            return s, a, regression(self.targets[rows, j], a)

        return outputs.keep(("rival", j), make)

    def answers(self, at: Moment[Epoch], table: Table) -> Table:
        each, beyond = self.table_outputs(at, table)
        outputs = zip(self.roles.targets, each.mean(axis=0).T, strict=True)
        return table.joined([*(Column(f"predicted_{name}", a) for name, a in outputs), beyond])

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def by_set(name: str) -> Any:
            return lambda: [getattr(line, name) for line in self.regressions(self.outputs(at), 0)]

        def histogram() -> Array:
            bins = bins_of(np.subtract(*self.pairs(self.outputs(at), 0)), self.bins)[1]
            return np.bincount(bins[bins >= 0], minlength=self.bins)

        figures = {name: by_set(name) for name in ("rmse", "slope", "offset", "r")}
        return figures | {"histogram": histogram} | self.inside_results(at)

    def judged(self, at: Moment[Epoch]) -> Verdict:
        j = chosen_target(at.display, len(self.roles.targets))
        s, _, line = self.rival(seen := self.seen(at), j)
        error, linear = self.regressions(seen, j)[s].rmse, line.rmse
        text = f"On the {SETS[s]} rows, {short(self.roles.targets[j])} is off by {num(error, 3)} (rms); "
        text += f"a plain linear regression is off by {num(linear, 3)}."
        hint = _train_view.hint(self, at) if s else "No rows are held back, so this says little about new ones."
        if at.status == "running":
            return Verdict(f"{text} {hint}")
        if not hint and (gamma := at.step.state.gamma) == gamma:
            text += f" The network uses {num(gamma, 3)} of its {self.network.count} weights"
            if len(self.hidden) and gamma > 0.8 * self.network.count:
                return Verdict(f"{text}, nearly all, so more neurons may help.", "warn")
            text += "."
        return Verdict(f"{text} {hint}", "warn" if hint or error > linear else "good")

    def draw_analysis(self, stage: Stage, at: Moment[Epoch]) -> None:
        _fit_view.draw(self, stage, at)

    def figures(self, at: Moment[Epoch]) -> list[str]:
        seen = self.seen(at)
        s = seen.which("test")
        line = self.regressions(seen, chosen_target(at.display, len(self.roles.targets)))[s]
        fitted = [f"On {'the ' * (s < 3)}{SETS[s]} rows, $R = {num(line.r, 5)}$:"]
        return [*fitted, f"$a ≈ mt + c = {num(line.slope)}t {signed(line.offset, 3)}$"] * (line.r == line.r)
