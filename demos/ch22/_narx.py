"""A NARX network on the columns of a table: which columns it reads, and its examples."""

from collections.abc import Collection

import numpy as np

from nndgui.demo import Array, Integer, _, derived, ngettext
from nndgui.engine.workbench.narx import delayed
from nndgui.engine.workbench.preprocessing import TRAIN, Scaling, interpolated
from nndgui.model.data.choosing import CLOCKS, time_column, unusable
from nndgui.model.data.column import stray_text
from nndgui.model.data.preparation import MOST_INPUTS, MOST_NUMBERS, Input, Prepared, Recipe, Roles
from nndgui.model.data.table import Table
from nndgui.model.numbers import quoted

from ._part import TablePart


def likely_series(table: Table, taken: Collection[str] = ()) -> str:
    """The last column of numbers that is neither an id nor the time."""
    free = [c for c in table.columns.values() if c.name not in taken and not c.dates and c.gaps < table.length]
    amounts = [c for c in free if c.mostly_numbers or (c.numeric and not unusable(c, table))]
    return next((c.name for c in reversed([c for c in amounts if c.name != time_column(table)] or amounts or free)), "")


class Narx(TablePart):
    """The tapped delay lines, which make examples of a series."""

    feedback_delays = Integer(2, _("delays of the target $y$"), 0, 30)
    input_delays = Integer(2, _("delays of each input $u$"), 0, 30)

    def time_of(self, table: Table) -> str:
        targets = [name.lower() for name in self.read("target_columns") or ()]
        return time_column(table, [name for name in table.names if name.lower() in targets])

    def find_roles(self) -> Roles:
        sheet = self.sheet
        notes = list[str]()
        chosen = self.demo.named("input_columns")
        targets = self.demo.named("target_columns") or [likely_series(sheet, chosen)]
        if len(targets) != 1 or not targets[0]:
            raise ValueError(_("target_columns: exactly one column of numbers is predicted"))
        names = self.demo.input_names(targets, notes)
        if self.demo.input_columns is None:  # a slip among numbers is refused below, and not passed over
            words = [name for name in names if not sheet[name].numeric and not sheet[name].mostly_numbers]
            notes += [
                _("Column {name} is left out: a series must be numbers.").format(name=quoted(name)) for name in words
            ]
            times = [
                name for name in names if name not in words and (name.lower() in CLOCKS or name == self.time_of(sheet))
            ]
            notes += [
                _("Column {name} is left out: it tells the time.").format(name=quoted(n))
                for n in times
                if n.lower() not in CLOCKS
            ]
            names = [name for name in names if name not in words + times]
        for column in (sheet[name] for name in (*targets, *names)):
            if not column.numeric:
                raise ValueError(_("a series must be numbers, but {reason}").format(reason=stray_text(column)))
            if column.gaps == sheet.length:
                raise ValueError(_("column {name} is empty").format(name=quoted(column.name)))
            if column.gaps:
                said = ngettext(
                    "{n} gap in {name} is filled by interpolation.",
                    "{n} gaps in {name} are filled by interpolation.",
                    column.gaps,
                )
                notes.append(said.format(n=column.gaps, name=quoted(column.name)))
        first = max(self.input_delays if names else 0, self.feedback_delays)
        rows = np.arange(sheet.length)
        if not first:
            raise ValueError(_("with no delays at all the network has no input; raise feedback_delays or input_delays"))
        if first >= sheet.length:
            refusal = _("the training set is empty: the delays use up all {rows} rows")
            raise ValueError(refusal.format(rows=sheet.length))
        width = len(names) * self.input_delays + self.feedback_delays
        if width > MOST_INPUTS or width * sheet.length > MOST_NUMBERS:
            refusal = _("with these delays the examples pass the limit of {most:,} numbers; use fewer")
            raise ValueError(refusal.format(most=MOST_NUMBERS))
        if self.demo.named("categorical"):
            raise ValueError(_("categorical: a series must be numbers"))
        functions = self.demo.functions
        inputs = tuple(Input.of(sheet[name], rows, False, functions.get(name, ""), False) for name in names)
        return Roles(rows[first:], inputs, tuple(targets), tuple(notes))

    def columns_of(self, table: Table) -> Array:
        """The inputs and, last, the target, with gaps filled."""
        inputs = (*self.roles.inputs, Input(self.roles.targets[0]))
        return np.array([interpolated(one.numbers(table[one.name], slice(None))) for one in inputs]).T

    @derived
    def series(self) -> Array:
        return interpolated(self.sheet[self.roles.targets[0]].values)

    @derived
    def scaled_series(self) -> tuple[Scaling, Array, Array]:
        """The scaling, which ends at the last training target, the scaled columns, and each example's set."""
        sets = self.demo.sets_of(len(self.roles.rows))
        columns = self.columns_of(self.sheet)
        scaling = Scaling.of(columns[: self.roles.rows[sets == TRAIN][-1] + 1], self.demo.scaling)
        return scaling, scaling(columns), sets

    def examples(self, z: Array, rows: range) -> Array:
        u = delayed(z[:, :-1], self.input_delays, rows)
        y = delayed(z[:, -1:], self.feedback_delays, rows)
        return np.vstack([u.T, y.T]).T

    def prepare(self) -> Prepared:
        scaling, z, sets = self.scaled_series
        roles = self.roles
        lines = [*((one, self.input_delays) for one in roles.inputs), (Input(roles.targets[0]), self.feedback_delays)]
        taps = tuple(one._replace(delay=d + 1) for one, delays in lines for d in range(delays))
        points = self.examples(z, range(roles.rows[0], len(z)))
        return Prepared(roles.rows, sets, points, points, Recipe(taps, "one_hot", (), scaling))

    def in_units(self, y: Array) -> Array:
        scaling = self.scaled_series[0]
        return y * scaling.spread[-1] + scaling.centre[-1]

    @property
    def driven(self) -> bool:
        return bool(self.roles.inputs and self.input_delays)
