"""What `fit` and `classify` share: a network trained on a table's rows, and ways to look inside it."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.assessment import Coverage, sensitivity
from nndgui.engine.losses import take_rows
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes, Verdict, action, derived
from nndgui.model.numbers import count
from nndgui.model.parameters import Choice, Data
from nndgui.model.run import Moment
from nndgui.model.table import Column, Table
from nndgui.model.table_parameters import Columns
from nndgui.picture import Stage

from . import _probe_view, _train_view
from ._sheet import OnTable
from ._trained import LONG, QUICK, Trained

VIEWS = {"data": "Data", "network": "Network", "train": "Train", "analyse": "Analyze"}


def _row(value: Any) -> Any:
    cells = value if isinstance(value, list) or value is None else [value]
    if cells is not None and not all(isinstance(cell, int | float | str | None) for cell in cells):
        raise ValueError("must be a list with a value for each input")
    return cells


class TrainedOnTable(Trained, OnTable[Epoch]):
    """The four stages: Data, Network, Train, Analyze."""

    target_columns = Columns(None, "target", help="The column that the network learns to give.")
    view = Choice("analyse", "stage", VIEWS | {"apply": "Apply"}, place="stage")
    first: ClassVar[Sequence[str]] = ("table", "target_columns", "hidden", "algorithm", "apply_to")

    def check(self) -> None:
        super().check()
        self.check_training_set(self.extent[0])

    @action("Keep run")
    def keep_run(self, at: Moment[Epoch]) -> Changes:
        """Put this run in the table of runs and keep its curve, to compare methods or networks."""
        return {"view": "train", **_train_view.kept_with(self, at)}

    @property
    def input_headings(self) -> list[str]:
        recipe = self.data.recipe
        return [f"component {k + 1}" for k in range(self.network.sizes[0])] if recipe.projection else recipe.headings

    def judged(self, at: Moment[Epoch]) -> Verdict:
        """How good the network is, in the terms of the task."""
        raise NotImplementedError

    def own_verdict(self, at: Moment[Epoch]) -> Verdict:
        if self.view == "network":
            return _train_view.network_verdict(self)
        return _train_view.verdict(self, at) if self.view == "train" or at.status == "diverged" else self.judged(at)

    def figures(self, at: Moment[Epoch]) -> list[str]:
        """The working behind `judged`."""
        raise NotImplementedError

    def own_working(self, at: Moment[Epoch]) -> list[str]:
        training = self.view in ("network", "train")
        return _train_view.working(self, at, brief=not training) + ([] if training else self.figures(at))

    def draw_analysis(self, stage: Stage, at: Moment[Epoch]) -> None:
        raise NotImplementedError

    def draw_network(self, stage: Stage, at: Moment[Epoch]) -> None:
        raise NotImplementedError

    def draw_own(self, stage: Stage, at: Moment[Epoch]) -> None:
        if self.view == "train":
            _train_view.draw_training(self, stage, at)
        else:
            (self.draw_network if self.view == "network" else self.draw_analysis)(stage, at)


class Supervised(TrainedOnTable):
    probe = Data(
        None, "probe", _row, examples=([0.5], [1, 2], [1e9, None]), place="none",
        help="One row of inputs in the table's units; null is the first training row.",
    )  # fmt: skip
    view = TrainedOnTable.view.but(options=VIEWS | {"probe": "Probe", "apply": "Apply"})

    @property
    def output_names(self) -> list[Any]:
        raise NotImplementedError

    def reported(self, a: Array) -> Array:
        """The network's outputs as the user wants to read them."""
        raise NotImplementedError

    @property
    def extent(self) -> tuple[int, int, int]:
        return len(self.roles.rows), self.roles.width(self.encoding), len(self.output_names)

    def check(self) -> None:
        super().check()
        if self.probe is not None:
            if len(self.probe) != len(names := [one.name for one in self.roles.inputs]):
                raise ValueError(f"probe: needs {count(len(names), 'value')}, for {', '.join(names[:8])}")
            try:
                for one in self.roles.inputs:
                    one.numbers(self.probe_row[one.name], slice(None))
            except ValueError as error:
                raise ValueError(f"probe: {str(error).removeprefix('row 1 of ')}") from None

    @derived
    def probe_row(self) -> Table:
        names = [one.name for one in self.roles.inputs]
        if self.probe is not None:
            return Table.of_rows([names, self.probe])
        first = self.data.rows[self.data.training[:1]]
        return Table(Column(name, self.sheet[name].values[first], self.sheet[name].labels) for name in names)

    def varied(self, columns: dict[str, Array]) -> Array:
        """Scaled rows like the probe, but with these numbers, or indices of categories, in some columns."""
        size, numbers = len(next(iter(columns.values()))), []
        for one in self.roles.inputs:
            if one.name not in columns:
                numbers.append(one.numbers(self.probe_row[one.name], slice(None)).repeat(size))
            else:
                values = columns[one.name]
                numbers.append(values if one.categories else one.numbers(Column(one.name, values), slice(None)))
        return self.data.recipe.scaling(self.data.recipe.coded(numbers))

    @derived
    def probe_point(self) -> Array:
        return self.data.recipe.scaled(self.probe_row)

    def answer(self, at: Moment[Epoch], scaled: Array) -> Array:
        """Each network's reported outputs for scaled rows."""
        return self.reported(self.respond(at.step.x, self.data.recipe.projected(scaled)))

    @derived
    def coverage(self) -> tuple[Coverage, Array, Array]:
        """The training inputs' clusters, and their least and greatest values."""
        scaled = take_rows(self.data.scaled, self.data.training)
        clusters = Coverage.of(self.data.recipe.projected(scaled), stream(self.seed, "prototypes"))
        return clusters, scaled.min(axis=0), scaled.max(axis=0)

    def extrapolates(self, scaled: Array) -> Array:
        clusters, lo, hi = self.coverage
        outside = ((scaled < lo - 1e-9) | (scaled > hi + 1e-9)).any(axis=1)
        return outside | clusters.beyond(self.data.recipe.projected(scaled))

    def sensitivities(self, at: Moment[Epoch], *, quick: bool = False) -> Array:
        data, rows = self.data, self.data.training
        if quick:
            rows = rows[:: len(rows) * at.step.x.size * self.network.sizes[-1] // QUICK + 1]
        projection = data.recipe.projection and data.recipe.projection.vectors
        return sensitivity(self.network, at.step.x, take_rows(data.points, rows), projection)

    def table_outputs(self, at: Moment[Epoch], table: Table) -> tuple[Array, Column]:
        """Each network's outputs for a table's rows, and a column that tells where they are extrapolated."""
        each, beyond, lacking = [], [], self.incomplete(table)
        for start in range(0, table.length, LONG):
            scaled = self.data.recipe.scaled(table.head(LONG, start))
            each.append(self.answer(at, scaled))
            beyond.append(self.extrapolates(scaled))
        warning = Column("extrapolating", np.where(lacking, np.nan, np.concatenate(beyond)), ("no", "yes"))
        return np.where(lacking[:, None], np.nan, np.concatenate(each, axis=1)), warning

    def inside_results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def outputs() -> Array:
            a = self.answer(at, self.data.recipe.scaled(self.sheet)).mean(axis=0)
            return np.where(self.incomplete(self.sheet)[:, None], np.nan, a)

        return {
            "outputs": outputs,
            "probe_output": lambda: self.answer(at, self.probe_point).mean(axis=0)[0],
            "sensitivity": lambda: self.sensitivities(at),
            "extrapolating": lambda: bool(self.extrapolates(self.probe_point)[0]),
            **self.training_results(at),
            **self.table_results(at),
        }

    def own_verdict(self, at: Moment[Epoch]) -> Verdict:
        return _probe_view.verdict(self, at) if self.view == "probe" else super().own_verdict(at)

    def draw_network(self, stage: Stage, at: Moment[Epoch]) -> None:
        if (inputs := self.extent[1]) <= 5:
            stage.layout("network", "sensitivity", heights=(6, 1 + 0.5 * inputs))
        else:
            stage.layout("network sensitivity", widths=(1.6, 1))
        _train_view.draw_weights(self, stage, at, names=(self.input_headings, self.output_names))
        _probe_view.draw_sensitivity(self, stage, at)

    def draw_own(self, stage: Stage, at: Moment[Epoch]) -> None:
        if self.view == "probe":
            _probe_view.draw_probe(self, stage, at)
        else:
            super().draw_own(stage, at)
