"""A NARX network on the columns of a table: its examples, its forecast, and the tests of its errors."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import correlation, rms
from nndgui.engine.narx import closed_loop, delayed
from nndgui.engine.preprocessing import TEST, TRAIN, Scaling, interpolated
from nndgui.engine.training import Epoch
from nndgui.model.demo import Adjust, Changes, derived
from nndgui.model.numbers import count, quoted
from nndgui.model.parameters import Integer, OptionalInteger
from nndgui.model.preparation import MOST_INPUTS, MOST_NUMBERS, Input, Prepared, Recipe, Roles, unusable
from nndgui.model.run import Moment
from nndgui.model.table import MOST_ROWS, Column, Table, stray_text

from ._common import SUBSET
from ._supervised import TrainedOnTable
from ._trained import Outputs, Problem

CLOCKS = ("year", "time", "date", "t")
FORECAST = "More: forecast"
LONGEST = 4000
AT_ONCE = 700
"""A longer forecast is drawn as it is computed."""
LEAD_IN = 5
"""The Apply stage shows so many rows before the forecast."""


class Whiteness(NamedTuple):
    """The correlations of so many one-step errors, with their 95% bounds."""

    errors: int
    autocorrelation: Array
    auto_bound: float
    outside: int
    cross_correlation: Array | None
    cross_bound: float | None


class Narx(TrainedOnTable):
    feedback_delays = Integer(2, "delays of the target y", 0, 30)
    input_delays = Integer(2, "delays of each input u", 0, 30)
    algorithm = TrainedOnTable.algorithm.but("br")
    start = OptionalInteger(
        None, "first row, from 0", 0, 4000, limits=(0, MOST_ROWS), group=FORECAST,
        help="Where the closed loop starts. Empty: at the first test row.",
    )  # fmt: skip
    horizon = Integer(600, "steps ahead", 1, LONGEST, group=FORECAST)
    lags = Integer(20, "lags τ", 1, 100, group=FORECAST)
    subset = SUBSET.but("train", group=FORECAST)
    max_steps = TrainedOnTable.max_steps.but(200)
    min_gradient = TrainedOnTable.min_gradient.but(0)
    split_mode = TrainedOnTable.split_mode.but("blocks")

    @derived
    def roles(self) -> Roles:
        sheet, notes, chosen = self.sheet, list[str](), self.named("input_columns")
        usable = [c.name for c in sheet.columns.values() if not c.dates and c.gaps < sheet.length]
        if len(targets := self.named("target_columns") or [n for n in usable if n not in chosen][-1:]) != 1:
            raise ValueError("target_columns: exactly one column of numbers is predicted")
        names = [n for n in self.input_names(targets, notes) if chosen or n.lower() not in CLOCKS]
        for column in (sheet[name] for name in (*targets, *names)):
            if not column.numeric:
                raise ValueError(f"a series must be numbers, but {stray_text(column)}")
            if column.gaps == sheet.length:
                raise ValueError(f"column {quoted(column.name)} is empty")
            if column.gaps:
                notes.append(f"{count(column.gaps, 'gap')} in {quoted(column.name)} filled by interpolation.")
        words = [c.name for c in sheet.columns.values() if not c.numeric and not unusable(c)]
        notes += [f"Column {quoted(name)} is left out: a series must be numbers." for name in words]
        first, rows = max(self.input_delays * bool(names), self.feedback_delays), np.arange(sheet.length)
        if not first:
            raise ValueError("with no delays at all the network has no input; raise feedback_delays or input_delays")
        if first >= sheet.length:
            raise ValueError(f"the training set is empty: {count(first, 'delay')} use up all {sheet.length} rows")
        width = len(names) * self.input_delays + self.feedback_delays
        if width > MOST_INPUTS or width * sheet.length > MOST_NUMBERS:
            raise ValueError(f"with these delays the examples pass the limit of {MOST_NUMBERS:,} numbers; use fewer")
        if self.named("categorical"):
            raise ValueError("categorical: a series must be numbers")
        functions = self.functions
        inputs = tuple(Input.of(sheet[name], rows, False, functions.get(name, ""), False) for name in names)
        return Roles(rows[first:], inputs, tuple(targets), tuple(notes))

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """Columns of words, which a series cannot use, are left out. A slip among numbers is still refused."""
        others = [c for c in table.columns.values() if c.name != table.target and not unusable(c)]
        numbers = [c for c in others if c.numeric or c.mostly_numbers]
        inputs = [c.name for c in numbers if c.name.lower() not in CLOCKS]
        return super().aimed_at(table) | ({"input_columns": inputs} if len(numbers) < len(others) else {})

    @property
    def extent(self) -> tuple[int, int, int]:
        return len(self.roles.rows), len(self.roles.inputs) * self.input_delays + self.feedback_delays, 1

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
        sets, columns = self.sets_of(len(self.roles.rows)), self.columns_of(self.sheet)
        scaling = Scaling.of(columns[: self.roles.rows[sets == TRAIN][-1] + 1], self.scaling)
        return scaling, scaling(columns), sets

    def examples(self, z: Array, rows: range) -> Array:
        u, y = delayed(z[:, :-1], self.input_delays, rows), delayed(z[:, -1:], self.feedback_delays, rows)
        return np.vstack([u.T, y.T]).T

    @derived
    def data(self) -> Prepared:
        (scaling, z, sets), roles = self.scaled_series, self.roles
        lines = [*((one, self.input_delays) for one in roles.inputs), (Input(roles.targets[0]), self.feedback_delays)]
        taps = tuple(one._replace(delay=d + 1) for one, delays in lines for d in range(delays))
        points = self.examples(z, range(roles.rows[0], len(z)))
        return Prepared(roles.rows, sets, points, points, Recipe(taps, "one_hot", (), scaling))

    @derived
    def problem(self) -> Problem:
        return Problem(self.data.points, self.scaled_series[1][self.data.rows, -1:], self.data.sets)

    def in_units(self, y: Array) -> Array:
        scaling = self.scaled_series[0]
        return y * scaling.spread[-1] + scaling.centre[-1]

    @derived
    def problem_with_second_table(self) -> str:
        try:
            if self.apply_to and np.isnan(self.columns_of(self.apply_to)).any():
                return "one of its input or target columns is empty"
        except ValueError as error:
            return str(error)
        short = self.apply_to and self.apply_to.length <= self.roles.rows[0]
        return f"needs more rows than the {count(self.roles.rows[0], 'delay')}" if short else ""

    @property
    def driven(self) -> bool:
        return bool(self.roles.inputs and self.input_delays)

    @property
    def starts(self) -> tuple[int, int]:
        """The first and last row at which a forecast can start."""
        return int(self.roles.rows[0]), self.sheet.length - self.driven

    def check(self) -> None:
        super().check()
        if self.start is not None and not self.starts[0] <= self.start <= self.starts[1]:
            raise ValueError("start: must be a row from {} to {}, where all delays are filled".format(*self.starts))

    def follow(self, changes: dict[str, Any]) -> Changes:
        if {"input_delays", "feedback_delays"} & changes.keys():
            changes = {"start_weights": None, "start_biases": None} | changes
        if "table" in changes or ({"input_delays", "feedback_delays"} & changes.keys() and (self.start or 0) < 30):
            changes = {"start": None} | changes
        return super().follow(changes)

    def adjust(self) -> Mapping[str, Adjust]:
        unused = dict.fromkeys(("categorical", "missing", "encoding", "pca"), Adjust(visible=False))
        own = {"start": Adjust(range=self.starts), "input_delays": Adjust(enabled=bool(self.roles.inputs))}
        return {**super().adjust(), **unused, **own}

    # The closed loop

    @derived
    def forecast_rows(self) -> range:
        start = int(self.data.rows[(self.data.sets == TEST).argmax()]) if self.start is None else self.start
        return range(start, min(start + self.horizon, self.sheet.length) if self.driven else start + self.horizon)

    def free_run(self, x: Array, table: Table, z: Array, rows: range) -> Iterator[float]:
        """Scaled predictions. The history's gaps are filled from the past alone."""
        scaling, measured = self.scaled_series[0], table[self.roles.targets[0]].values[: rows.start]
        past = np.nan_to_num((interpolated(measured) - scaling.centre[-1]) / scaling.spread[-1])[::-1]
        u = delayed(z[:, :-1], self.input_delays, rows)
        return closed_loop(self.network, x, u, past[: self.feedback_delays])

    def forecast(self, x: Array) -> Array:
        return self.in_units(
            np.fromiter(self.free_run(x, self.sheet, self.scaled_series[1], self.forecast_rows), float)
        )

    def forecast_in_parts(self, weights: bytes) -> Iterator[Array]:
        x, done = np.frombuffer(weights).reshape(-1, self.network.count), list[float]()
        run = self.free_run(x, self.sheet, self.scaled_series[1], self.forecast_rows)
        while part := list(islice(run, 200)):
            yield self.in_units(np.array(done := done + part))

    def forecast_to_draw(self, at: Moment[Epoch]) -> Array:
        rows, x = self.forecast_rows, at.step.x
        if len(rows) * (1 + x.size // 2000) <= AT_ONCE:
            return self.seen(at).keep(("forecast", rows), lambda: self.forecast(x))
        found = at.later(self.forecast_in_parts, x.tobytes())
        return np.zeros(0) if found is None else found

    def forecast_error(self, forecast: Array) -> float:
        measured = self.sheet[self.roles.targets[0]].values[self.forecast_rows.start :][: len(forecast)]
        return rms(measured - np.nan_to_num(forecast[: len(measured)], nan=np.inf, posinf=np.inf, neginf=np.inf))

    def runs_away(self, forecast: Array) -> bool:
        lo, hi = self.series.min(), self.series.max()
        return not (np.abs(forecast - (lo + hi) / 2) <= 1.5 * ((hi - lo) or abs(hi) or 1.0)).all()

    def whiteness(self, outputs: Outputs) -> Whiteness:
        def make() -> Whiteness:
            rows = outputs.by_set[outputs.which(self.subset)]
            e = self.problem.targets[outputs.index[rows], 0] - outputs.a[rows, 0]
            lags = min(self.lags, len(e) - 1)
            auto = correlation(e, e, range(lags + 1))
            bound = 2 * auto[0] / np.sqrt(len(e))
            white = Whiteness(len(e), auto, bound, int((np.abs(auto[1:]) > bound).sum()), None, None)
            if not self.roles.inputs:
                return white
            u = self.scaled_series[1][self.data.rows[outputs.index[rows]], 0]
            cross = correlation(u, e, range(-lags, lags + 1))
            return white._replace(cross_correlation=cross, cross_bound=2 * np.sqrt(auto[0] * (u @ u)) / len(e))

        return outputs.keep(("whiteness", self.subset, self.lags), make)

    @derived
    def second_forecast_rows(self) -> range:
        """The closed loop in the second table: from its last measured target on, or if none is missing, all along."""
        table, first = self.apply_to, self.starts[0]
        after = int(np.flatnonzero(~np.isnan(table[self.roles.targets[0]].values))[-1]) + 1
        start = after if first <= after < table.length else first
        return range(start, min(start + LONGEST, table.length))

    @derived
    def notes(self) -> list[str]:
        notes = list(super().notes)
        if self.apply_to:
            free = self.second_forecast_rows
            if not np.isnan(self.apply_to[self.roles.targets[0]].values[-1]):
                notes.append("The second table has no rows to forecast. Add rows that have a time but no target.")
            if free.stop < self.apply_to.length:
                notes.append(f"The second table's closed loop ends after {LONGEST:,} rows, which is the limit.")
        return notes

    @property
    def answered_freely(self) -> range:
        return self.second_forecast_rows if self.apply_to else self.forecast_rows

    @property
    def first_of_interest(self) -> int:
        return max(self.answered_freely.start - LEAD_IN, 0)

    def answers(self, at: Moment[Epoch], table: Table) -> Table:
        return self.some_answers(at, table, range(max(table.length, self.answered_freely.stop)))

    def some_answers(self, at: Moment[Epoch], table: Table, wanted: range) -> Table:
        """One step ahead for each row, and the closed loop, which may run past the table's end."""
        name, z, free = self.roles.targets[0], self.scaled_series[0](self.columns_of(table)), self.answered_freely
        stop = min(wanted.stop, max(table.length, free.stop))
        rows = range(max(self.starts[0], wanted.start), min(table.length, stop))
        free = range(min(free.start, stop), min(free.stop, stop))
        ahead, looped = np.full((2, stop), np.nan)
        ahead[rows.start : rows.stop] = self.respond(at.step.x, self.examples(z, rows)).mean(axis=0)[:, 0]
        looped[free.start : free.stop] = list(self.free_run(at.step.x, table, z, free))
        if self.apply_to and free.start > self.starts[0]:
            ahead[free.start + 1 :] = np.nan  # there is no measured history for these rows
        part, future = table.head(len(wanted), wanted.start), np.full(stop - rows.stop, np.nan)
        longer = Table(replace(column, values=np.append(column.values, future)) for column in part.columns.values())
        added = {f"predicted_{name}": ahead, f"forecast_{name}": looped}
        return longer.joined([Column(heading, self.in_units(y[wanted.start :])) for heading, y in added.items()])
