"""Self-organizing map of a table.

A map lays many dimensions out flat, trading closeness to the data against keeping neighbors together.

Do: Click or lasso cells to list their rows, and click a row to light its two nearest neurons. Drop your own CSV or xlsx
file on the window to map it.
Book: pp. 22-23 to 22-24, chapter 26
Topics: clustering, SOM, Kohonen, U-matrix, own data, spreadsheet, CSV, case study
Order: 3
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.batch_map import Grid, batch_update, incremental_update, survey, winners
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, derived
from nndgui.model.notation import count, frac, num
from nndgui.model.numbers import quoted
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.preparation import MOST_CATEGORIES, unusable
from nndgui.model.run import Moment
from nndgui.model.table import Column, Table
from nndgui.model.table_parameters import Columns
from nndgui.picture import Stage

from . import _map_view
from ._common import percent
from ._sheet import OnTable, tables
from ._trained import MOST_KEPT, TRAINING


class Pass(NamedTuple):
    """The map after a pass. `votes` counts each neuron's rows by label, with those that have none last."""

    w: Array
    radius: float
    votes: Array
    quantization_error: float
    topographic_error: float
    distortion: float


class MapOfATable(OnTable[Pass]):
    table = tables("iris", "wine", "breast_cancer", "colors")
    label_column = Columns(None, "label", single=True, help="It only colors the map, and is never an input.")
    view = Choice(
        "map", "stage", {"data": "Data", "map": "Map", "planes": "Component planes", "apply": "Apply"}, place="stage"
    )
    grid = Numbers([6, 6], "grid", 1, 20, shape=[2], whole=True, limits=(1, 400), names=("rows", "columns"))
    radius = Number(4, "first radius d", 0, 15, step=0.1)
    final_radius = Number(1, "final radius", 0, 15, step=0.1)
    topology = Choice("hexagonal", "grid shape", ["hexagonal", "square"], group=TRAINING)
    mode = Choice("batch", "updates", ["batch", "incremental"], group=TRAINING)
    neighborhood = Choice("bubble", "neighborhood h", ["bubble", "gaussian"], group=TRAINING)
    ordering_steps = Integer(50, "steps to the final radius", 1, 1000, log=True, group=TRAINING)
    max_steps = Integer(100, "steps", 1, 1000, log=True, group=TRAINING)
    learning_rate = Number(0.5, "learning rate α", 0, 1, limits=(0, 1), group=TRAINING)
    init = Choice("samples", "first weights", {"samples": "random rows", "small": "small"}, group=TRAINING)
    start_weights = Numbers([], "start weights", -1, 1, shape=[(2, 400), (1, 2000)], optional=True, group=TRAINING)
    first = ("table", "label_column", "grid", "radius", "final_radius", "apply_to", "input_columns")
    role_of_targets = "label"

    presets = {
        "Iris": {},
        "Wine": {"table": "wine", "scaling": "zscore"},
        "Colors": {"table": "colors", "grid": [15, 10], "radius": 8},
        "No neighborhood": {"radius": 0, "final_radius": 0},
    }
    challenges = (
        Challenge(
            "On the irises, bring the quantization error below 0.16. What happens to the topographic error?",
            lambda d, r: d.table == "iris" and d.scaling == "minmax" and r["quantization_error"] < 0.16,
            {"final_radius": 0},
        ),
        Challenge("Which species does the U-matrix set apart from the other two? Which inputs do that?"),
    )

    def choose_targets(self) -> list[str]:
        last = self.sheet[self.sheet.names[-1]]
        category = not last.numeric or last.name in self.named("categorical")
        automatic = category and not unusable(last) and last.name not in self.named("input_columns")
        return self.named("label_column") or [last.name] * automatic

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """A column of numbers is the label only if it has few values, as class numbers do."""
        column = table[table.target]
        coded = column.numeric and 0 < len(column.categories()[0]) <= min(10, table.length // 5)
        return {"label_column": table.target if coded else None}

    def rows_with(self, targets: Collection[str]) -> Array:
        return np.ones(self.sheet.length, dtype=bool)

    @derived
    def labels(self) -> tuple[list[Any], Array]:
        """The labels, and each row's index among them, which is their number if it has none."""
        if not self.roles.targets:
            return [], np.zeros(len(self.roles.rows), dtype=int)
        names, index = self.sheet[self.roles.targets[0]].categories()
        if len(names) > MOST_CATEGORIES:
            raise ValueError(f"label_column: {quoted(self.roles.targets[0])} has over {MOST_CATEGORIES} values")
        return names, index[self.roles.rows] % (len(names) + 1)

    @derived
    def lattice(self) -> Grid:
        return Grid.of(int(self.grid[0]), int(self.grid[1]), self.topology == "hexagonal")

    def check(self) -> None:
        super().check()
        if not 2 <= (neurons := int(self.grid.prod())) <= 400:
            raise ValueError(f"grid: a map has 2 to 400 neurons, not {neurons}")
        if neurons * (self.roles.width(self.encoding) + len(self.labels[0])) * self.max_steps > MOST_KEPT:
            raise ValueError(f"max_steps: to be rewound, the run would keep over {MOST_KEPT:,} weights, the limit")
        if len(self.start_weights) and self.start_weights.shape != (neurons, inputs := self.data.points.shape[1]):
            raise ValueError(f"start_weights: needs {neurons} rows of {count(inputs, 'number')}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow({"start_weights": None} | changes if {"grid", "init"} & changes.keys() else changes)

    def adjust(self) -> Mapping[str, Adjust]:
        return {**super().adjust(), "learning_rate": Adjust(enabled=self.mode == "incremental")}

    def heavy(self) -> bool:
        return len(self.roles.rows) * (int(self.grid.prod()) + 3 * self.roles.width(self.encoding)) > 500_000

    def steps(self) -> Steps[Pass]:
        p, grid, (names, labels), rng = self.data.points, self.lattice, self.labels, stream(self.seed, "weights")
        neurons, w = len(grid.places), self.start_weights
        if not len(w) and self.init == "small":
            w = rng.uniform(-0.1, 0.1, (neurons, p.shape[1]))
        elif not len(w):
            w = p[rng.choice(len(p), neurons, replace=neurons > len(p))]
        for k in range(self.max_steps + 1):
            d = self.radius + (self.final_radius - self.radius) * min(1, k / self.ordering_steps)
            h = grid.neighborhood(d, self.neighborhood == "gaussian")
            won, *errors = yield from survey(grid, w, p, h)
            votes = np.bincount(won * (len(names) + 1) + labels, minlength=neurons * (len(names) + 1))
            yield Pass(w, d, votes.reshape(neurons, -1), *errors)
            if self.mode == "batch":
                w = batch_update(w, p, won, h)
            elif k < self.max_steps:
                alpha = self.learning_rate * (1 - k / self.max_steps)
                w = yield from incremental_update(w, p[rng.permutation(len(p))], h, alpha)
        return "max_steps"

    def answers(self, at: Moment[Pass], table: Table) -> Table:
        recipe, lacking = self.data.recipe, self.incomplete(table)
        won = winners(at.step.w, p := recipe.projected(recipe.scaled(table)))
        row, column = np.divmod(won, self.grid[1])
        found = {"winner": won + 1, "map_row": row + 1, "map_column": column + 1}
        found["distance"] = np.linalg.norm(p - at.step.w[won], axis=1)
        return table.joined(Column(name, np.where(lacking, np.nan, values)) for name, values in found.items())

    def purity(self, at: Moment[Pass]) -> float | None:
        votes = at.step.votes[:, :-1]
        return float(votes.max(axis=1).sum() / votes.sum()) if votes.any() else None

    def results(self, at: Moment[Pass]) -> dict[str, Any]:
        errors = {name: getattr(at.step, name) for name in ("quantization_error", "topographic_error", "distortion")}
        return {
            "w": at.step.w,
            "hits": at.step.votes.sum(axis=1),
            "u_matrix": lambda: self.lattice.u_matrix(at.step.w),
            "purity": self.purity(at),
            **errors,
            **self.table_results(at),
        }

    def own_verdict(self, at: Moment[Pass]) -> Verdict:
        if self.view == "planes":
            return Verdict("Each plane shows one input's weight in every neuron. Planes that look alike vary together.")
        step, purity = at.step, self.purity(at)
        text = f"A row lies {num(step.quantization_error, 3)} from its winner on average. For "
        text += f"{percent(step.topographic_error)} of rows, the two nearest neurons are not neighbors."
        if 2 * len(step.w) > len(self.roles.rows):
            return Verdict(f"{text} With over half as many neurons as rows, the first figure means little.", "warn")
        if step.topographic_error > 0.35:
            return Verdict(
                f"{text} The map is {'not yet in order' if at.status == 'running' else 'tangled or folded'}.", "warn"
            )
        text += "" if purity is None else f" {percent(purity)} have their cell's most common label."
        return Verdict(text, "plain" if at.status == "running" else "good")

    def draw_own(self, stage: Stage, at: Moment[Pass]) -> None:
        (_map_view.draw_map if self.view == "map" else _map_view.draw_planes)(self, stage, at)

    def own_working(self, at: Moment[Pass]) -> list[str]:
        step = at.step
        alpha = num(self.learning_rate * (1 - at.k / self.max_steps), 3)
        update = frac("Σ h(i, c_q)𝐩_q", "Σ h(i, c_q)") if self.mode == "batch" else f"𝐰_i + {alpha}h(𝐩 − 𝐰_i)"
        return [
            f"$𝐰_i ← {update}$  with radius $d = {num(step.radius, 3)}$",
            f"Quantization $E_Q = {num(step.quantization_error)}$",
            f"Topographic $E_T = {num(step.topographic_error)}$",
            f"Distortion $E_d = {num(step.distortion)}$",
        ]
