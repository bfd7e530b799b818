"""A trained network's answers to any inputs, and whether those lie near the training rows."""

from typing import Any, Protocol, cast

import numpy as np

from nndgui.demo import Array, Moment, _, derived, ngettext, stream
from nndgui.engine.workbench.assessment import Coverage, sensitivity
from nndgui.engine.workbench.losses import take_rows
from nndgui.engine.workbench.preprocessing import Scaling
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.column import Column
from nndgui.model.data.table import Table
from nndgui.model.parameters import Data

from . import _portable
from ._part import TablePart
from ._score import Scoring
from ._training import LONG, QUICK


def _row(value: Any) -> Any:
    cells = value if isinstance(value, list) or value is None else [value]
    if cells is not None and not all(isinstance(cell, int | float | str | None) for cell in cells):
        raise ValueError(_("must be a list with a value for each input"))
    return cells


class Probed(Protocol):
    """A demo that holds a `Probe`."""

    @property
    def output_names(self) -> list[Any]: ...
    @property
    def target_scaling(self) -> Scaling: ...


class Probe(TablePart):
    """One row of inputs that the user can move."""

    probe = Data(
        None,
        _("probe"),
        _row,
        examples=([0.5], [1, 2], [1e9, None]),
        place="none",
        help=_("This is one row of inputs, in the table's units. By default it is the first training row."),
    )

    @property
    def output_names(self) -> list[Any]:
        return cast(Probed, self.demo).output_names

    @property
    def target_scaling(self) -> Scaling:
        return cast(Probed, self.demo).target_scaling

    def reported(self, a: Array) -> Array:
        """The network's outputs as the user wants to read them."""
        return self.target_scaling.undo(a)

    def check(self) -> None:
        if self.probe is not None:
            if len(self.probe) != len(names := [one.name for one in self.roles.inputs]):
                refusal = ngettext(
                    "probe: needs {n} value, for {names}", "probe: needs {n} values, for {names}", len(names)
                )
                raise ValueError(refusal.format(n=len(names), names=", ".join(names[:8])))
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
        size = len(next(iter(columns.values())))
        numbers = []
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
        return self.reported(self.training.respond(at.step.x, self.data.recipe.projected(scaled)))

    @derived
    def coverage(self) -> tuple[Coverage, Array, Array]:
        """The training inputs' clusters, and their least and greatest values."""
        scaled = take_rows(self.data.scaled, self.data.training)
        clusters = Coverage.of(self.data.recipe.projected(scaled), stream(self.demo.seed, "prototypes"))
        return clusters, scaled.min(axis=0), scaled.max(axis=0)

    def extrapolates(self, scaled: Array) -> Array:
        clusters, lo, hi = self.coverage
        outside = ((scaled < lo - 1e-9) | (scaled > hi + 1e-9)).any(axis=1)
        return outside | clusters.beyond(self.data.recipe.projected(scaled))

    def sensitivities(self, at: Moment[Epoch], *, quick: bool = False) -> Array:
        data = self.data
        rows = self.data.training
        if quick:
            rows = rows[:: len(rows) * at.step.x.size * self.training.network.sizes[-1] // QUICK + 1]
        projection = data.recipe.projection and data.recipe.projection.vectors
        return sensitivity(self.training.network, at.step.x, take_rows(data.points, rows), projection)

    def table_outputs(self, at: Moment[Epoch], table: Table) -> tuple[Array, Column]:
        """Each network's outputs for a table's rows, and a column that tells where they are extrapolated."""
        each = []
        beyond = []
        lacking = self.demo.incomplete(table)
        for start in range(0, table.length, LONG):
            scaled = self.data.recipe.scaled(table.head(LONG, start))
            each.append(self.answer(at, scaled))
            beyond.append(self.extrapolates(scaled))
        warning = Column("extrapolating", np.where(lacking, np.nan, np.concatenate(beyond)), ("no", "yes"))
        return np.where(lacking[:, None], np.nan, np.concatenate(each, axis=1)), warning

    def inside_results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def outputs() -> Array:
            a = self.answer(at, self.data.recipe.scaled(self.sheet)).mean(axis=0)
            return np.where(self.demo.incomplete(self.sheet)[:, None], np.nan, a)

        return {
            "outputs": outputs,
            "probe_output": lambda: self.answer(at, self.probe_point).mean(axis=0)[0],
            "sensitivity": lambda: self.sensitivities(at),
            "extrapolating": lambda: bool(self.extrapolates(self.probe_point)[0]),
            **Scoring.of(self.demo).results(at),
            **_portable.preprocessing(self.data.recipe),
            "target_scaling": _portable.scaling_entry(self.target_scaling),
        }
