"""Self-organizing map of a table.

A self-organizing map puts similar rows in neighboring cells, so that groups in many dimensions become visible.

Do: Click a cell, or draw a loop around several, to list their rows. You can drop your own CSV or xlsx file on the
window.
Book: pp. 22-23 to 22-24, chapter 26
Topics: clustering, SOM, Kohonen, U-matrix, own data, spreadsheet, CSV, case study
Order: 3
"""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    answer,
    frac,
    ngettext,
    num,
    sentences,
    signed,
    stream,
)
from nndgui.engine.workbench.batch_map import batch_update, incremental_update, survey, winners
from nndgui.model.data.choosing import unusable
from nndgui.model.data.column import Column
from nndgui.model.data.parameters import Columns
from nndgui.model.data.table import Table

from . import _data_view, _map_view, _portable, _rows_view
from ._common import TRAINING, percent
from ._map import MapLayout, Pass
from ._sheet import OnTable, tables
from ._training import MOST_KEPT

TANGLED = 0.35
"""Above this topographic error, the map is not in order."""
PURE = 0.8
"""From this purity on, the map separates the labels."""


class MapOfATable(OnTable[Pass]):
    table = tables("iris", "wine", "breast_cancer", "colors")
    label_column = Columns(
        None, _("label"), single=True, help=_("The label only colors the map, and is never an input.")
    )
    view = Choice(
        "map",
        _("stage"),
        {"data": _("Data"), "map": _("Map"), "planes": _("Component planes"), "apply": _("Apply")},
        place="stage",
    )
    radius = Number(4, _("first radius $d$"), 0, 15, step=0.1)
    final_radius = Number(1, _("final radius"), 0, 15, step=0.1)
    mode = Choice("batch", _("updates"), {"batch": _("batch"), "incremental": _("incremental")}, group=TRAINING)
    neighborhood = Choice(
        "bubble", _("neighborhood $h$"), {"bubble": _("bubble"), "gaussian": _("Gaussian")}, group=TRAINING
    )
    ordering_steps = Integer(50, _("steps to the final radius"), 1, 1000, log=True, group=TRAINING)
    max_steps = Integer(100, _("steps"), 1, 1000, log=True, group=TRAINING)
    learning_rate = Number(0.5, _("learning rate $α$"), 0, 1, limits=(0, 1), group=TRAINING)
    init = Choice("samples", _("initial weights"), {"samples": _("random rows"), "small": _("small")}, group=TRAINING)
    start_weights = Numbers([], _("start weights"), -1, 1, shape=[(2, 400), (1, 2000)], optional=True, group=TRAINING)
    layout = MapLayout()

    first = ("table", "radius", "final_radius", "label_column", "grid", "apply_to", "input_columns")
    role_of_targets = "label"
    target_parameter = "label_column"
    needs = (Needs("learning_rate", "mode", "incremental"), Needs("init", "start_weights", EMPTY, implied=True))

    presets = {
        "Iris": {},
        "Wine": {"table": "wine", "scaling": "zscore"},
        "Colors": {"table": "colors", "grid": [15, 10], "radius": 8},
        "No neighborhood": {"radius": 0, "final_radius": 0},
    }
    challenges = (
        Challenge(
            _("On the irises, bring the quantization error below 0.16. What happens to the topographic error?"),
            lambda d, r: d.table == "iris" and d.scaling == "minmax" and r["quantization_error"] < 0.16,
            {"final_radius": 0},
        ),
        Challenge(_("Which species is far from the other two? Which inputs cause that? Look at the component planes.")),
    )

    def choose_targets(self) -> list[str]:
        last = self.sheet[self.sheet.names[-1]]
        category = not last.numeric or last.name in self.named("categorical")
        automatic = category and not unusable(last, self.sheet) and last.name not in self.named("input_columns")
        return self.named("label_column") or ([last.name] if automatic else [])

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """A column of numbers is the label only if it has few values, as class numbers do."""
        column = table[table.target]
        coded = column.numeric and 0 < len(column.categories()[0]) <= min(10, table.length // 5)
        return {"label_column": table.target if coded else None}

    def notes_on_targets(self, targets: Sequence[str]) -> list[str]:
        return []

    def rows_with(self, targets: Collection[str]) -> Array:
        return np.ones(self.sheet.length, dtype=bool)

    def check(self) -> None:
        super().check()
        if not 2 <= (neurons := int(self.layout.grid.prod())) <= 400:
            raise ValueError(_("grid: a map has 2 to 400 neurons, not {n}").format(n=neurons))
        if neurons * (self.roles.width(self.encoding) + len(self.layout.labels[0])) * self.max_steps > MOST_KEPT:
            refusal = _("max_steps: to be rewound, the run would keep over {most:,} weights, which is the limit")
            raise ValueError(refusal.format(most=MOST_KEPT))
        if len(self.start_weights) and self.start_weights.shape != (neurons, inputs := self.data.points.shape[1]):
            refusal = ngettext(
                "start_weights: needs {neurons} rows of {n} number",
                "start_weights: needs {neurons} rows of {n} numbers",
                inputs,
            )
            raise ValueError(refusal.format(neurons=neurons, n=inputs))

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow({"start_weights": None} | changes if {"grid", "init"} & changes.keys() else changes)

    def heavy(self) -> bool:
        return len(self.roles.rows) * (int(self.layout.grid.prod()) + 3 * self.roles.width(self.encoding)) > 500_000

    def steps(self) -> Steps[Pass]:
        p = self.data.points
        grid = self.layout.lattice
        names, labels = self.layout.labels
        rng = stream(self.seed, "weights")
        neurons = len(grid.places)
        w = self.start_weights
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
        return Status.MAX_STEPS

    def answers(self, at: Moment[Pass], table: Table) -> Table:
        recipe = self.data.recipe
        lacking = self.incomplete(table)
        won = winners(at.step.w, p := recipe.projected(recipe.scaled(table)))
        row, column = np.divmod(won, self.layout.grid[1])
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
            "u_matrix": lambda: self.layout.lattice.u_matrix(at.step.w),
            "purity": self.purity(at),
            **errors,
            **self.table_results(at),
            **_portable.column_names(self.roles),
            **_portable.preprocessing(self.data.recipe),
        }

    def verdict(self, at: Moment[Pass]) -> Verdict:
        if self.view == "data":
            return _data_view.data_verdict(self)
        if self.view == "apply":
            return _rows_view.apply_verdict(self)
        if self.view == "planes":
            return Verdict(
                _("Each plane shows the weights of one input. Inputs whose planes look alike vary together.")
            )
        return self._judged(at)

    def _judged(self, at: Moment[Pass]) -> Verdict:
        running = at.status == Status.RUNNING
        if at.step.topographic_error > TANGLED:
            state = _("The map is not yet in order.") if running else _("The map is twisted or folded.")
            figure = _("For {share} of the rows, the two best neurons are in cells that do not touch.")
            return Verdict(sentences(state, figure.format(share=percent(at.step.topographic_error))), "warn")
        distance = _("The mean distance from a row to its neuron is {error}.").format(
            error=num(at.step.quantization_error, digits=3)
        )
        if 2 * len(at.step.w) > len(self.roles.rows):
            doubt = _("The map has over half as many neurons as there are rows, so a small distance means little.")
            return Verdict(sentences(doubt, distance), "warn")
        if (purity := self.purity(at)) is None:
            text = sentences(_("Similar rows lie in neighboring cells."), distance)
        elif purity >= PURE:
            text = _(
                "The map separates the labels without seeing them: {share} of the rows have their cell's main label."
            ).format(share=percent(purity))
        else:
            return Verdict(
                _("The map mixes the labels: only {share} of the rows have their cell's main label.").format(
                    share=percent(purity)
                )
            )
        return Verdict(text, "plain" if running else "good")

    def draw(self, stage: Stage, at: Moment[Pass]) -> None:
        stages = {
            "data": partial(_data_view.draw_data, self),
            "map": partial(_map_view.draw_map, self.layout),
            "planes": partial(_map_view.draw_planes, self.layout),
            "apply": partial(_rows_view.draw_applied, self),
        }
        stages[self.view](stage, at)

    def working(self, at: Moment[Pass]) -> list[str]:
        if self.view == "data":
            return _data_view.working(self, at)
        step = at.step
        lines: list[str]
        if self.mode == "batch":
            total = "\\sum_{q=1}^{Q} h(i, c_q)"
            lines = [Featured(f"$𝐰_i ← {frac(total + '𝐩_q', total)}$")]
        else:
            alpha = self.learning_rate * (1 - max(at.k - 1, 0) / self.max_steps)
            lines = [Featured("$𝐰_i ← 𝐰_i + αh(i, c_q)(𝐩_q − 𝐰_i)$"), f"$α = {answer(num(alpha, digits=3))}$"]
        progress = frac(min(at.k, self.ordering_steps), self.ordering_steps)
        change = signed(self.final_radius - self.radius)
        radius = f"$d = {num(self.radius)} {change}·{progress} = {answer(num(step.radius, digits=3))}$"
        return [
            *lines,
            _("Neuron $c_q$ is the nearest to row $q$."),
            Featured(_("Radius: {radius}").format(radius=radius)),
            _("Quantization error: {error}").format(error=f"${answer(num(step.quantization_error))}$"),
            _("Topographic error: {error}").format(error=f"${answer(num(step.topographic_error))}$"),
            _("Distortion: {error}").format(error=f"${answer(num(step.distortion))}$"),
        ]
