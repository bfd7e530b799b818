"""A NARX network's forecast on its own predictions, and the tests of its errors."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Changes, Choice, Integer, Moment, _, derived
from nndgui.engine.workbench.assessment import correlation, rms
from nndgui.engine.workbench.narx import closed_loop, delayed
from nndgui.engine.workbench.preprocessing import TEST, interpolated
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.choosing import CLOCKS
from nndgui.model.data.column import Column
from nndgui.model.data.table import MOST_ROWS, Table
from nndgui.model.parameters import OptionalInteger

from ._common import FRESH_START, SUBSET
from ._narx import Narx
from ._part import TablePart
from ._task import Outputs

FORECAST = "More: forecast"
LONGEST = 4000
AT_ONCE = 700
"""A longer forecast is drawn as it is computed."""


class Correlation(NamedTuple):
    """A correlation of the one-step errors at each lag, with the bound that chance stays within 95% of the time."""

    lags: Array
    values: Array
    bound: float
    tested: Array
    """Which lags count. The errors always correlate with themselves at lag 0."""

    @property
    def outside(self) -> Array:
        return self.tested & (np.abs(self.values) > self.bound)


class Clock(NamedTuple):
    """The time axis: its label, the time of the first row, and the step between rows."""

    label: str
    first: float
    step: float

    def __call__(self, rows: Any) -> Any:
        return self.first + self.step * rows

    def row(self, time: float) -> int:
        return round((time - self.first) / self.step)


class Forecaster(TablePart):
    """Runs the trained network in closed loop. None of its parameters makes the network train again."""

    start = OptionalInteger(
        None,
        _("first row, counted from 0"),
        0,
        4000,
        limits=(0, MOST_ROWS),
        group=FORECAST,
        help=_("The closed loop starts at this row. If this is empty, it starts at the first test row."),
    )
    horizon = Integer(600, _("steps ahead"), 1, LONGEST, group=FORECAST)
    lags = Integer(20, _("lags $τ$"), 1, 100, group=FORECAST)
    subset = SUBSET.but("train", group=FORECAST)
    loop = Choice("closed", _("loop"), {"open": _("Open loop"), "closed": _("Closed loop")}, place="stage")

    @property
    def narx(self) -> Narx:
        return Narx.of(self.demo)

    @property
    def starts(self) -> tuple[int, int]:
        """The first and last row at which a forecast can start."""
        return int(self.roles.rows[0]), self.sheet.length - self.narx.driven

    def check(self) -> None:
        if self.start is not None and not self.starts[0] <= self.start <= self.starts[1]:
            refusal = _("start: must be a row from {first} to {last}, where all delays are filled")
            raise ValueError(refusal.format(first=self.starts[0], last=self.starts[1]))

    def follow(self, changes: dict[str, Any]) -> Changes:
        if {"input_delays", "feedback_delays"} & changes.keys():
            changes = FRESH_START | changes
        if {"table", "row_order", "samples"} & changes.keys() or (
            {"input_delays", "feedback_delays"} & changes.keys() and (self.start or 0) < 30
        ):
            changes = {"start": None} | changes
        return changes

    @derived
    def forecast_rows(self) -> range:
        start = int(self.data.rows[(self.data.sets == TEST).argmax()]) if self.start is None else self.start
        return range(start, min(start + self.horizon, self.sheet.length) if self.narx.driven else start + self.horizon)

    def free_run(self, x: Array, table: Table, z: Array, rows: range) -> Iterator[float]:
        """Scaled predictions. The history's gaps are filled from the past alone."""
        scaling = self.narx.scaled_series[0]
        measured = table[self.roles.targets[0]].values[: rows.start]
        past = np.nan_to_num((interpolated(measured) - scaling.centre[-1]) / scaling.spread[-1])[::-1]
        u = delayed(z[:, :-1], self.narx.input_delays, rows)
        return closed_loop(self.training.network, x, u, past[: self.narx.feedback_delays])

    def forecast(self, x: Array) -> Array:
        return self.narx.in_units(
            np.fromiter(self.free_run(x, self.sheet, self.narx.scaled_series[1], self.forecast_rows), float)
        )

    def forecast_in_parts(self, weights: bytes) -> Iterator[Array]:
        x = np.frombuffer(weights).reshape(-1, self.training.network.count)
        done = list[float]()
        run = self.free_run(x, self.sheet, self.narx.scaled_series[1], self.forecast_rows)
        while part := list(islice(run, 200)):
            yield self.narx.in_units(np.array(done := done + part))

    def forecast_to_draw(self, at: Moment[Epoch]) -> Array:
        rows = self.forecast_rows
        x = at.step.x
        if len(rows) * (1 + x.size // 2000) <= AT_ONCE:
            return self.training.seen(at).keep(("forecast", rows), lambda: self.forecast(x))
        found = at.side_result(self.forecast_in_parts, x.tobytes())
        return np.zeros(0) if found is None else found

    def forecast_error(self, forecast: Array) -> float:
        measured = self.sheet[self.roles.targets[0]].values[self.forecast_rows.start :][: len(forecast)]
        return rms(measured - np.nan_to_num(forecast[: len(measured)], nan=np.inf, posinf=np.inf, neginf=np.inf))

    def runs_away(self, forecast: Array) -> bool:
        lo = self.narx.series.min()
        hi = self.narx.series.max()
        return not (np.abs(forecast - (lo + hi) / 2) <= 1.5 * ((hi - lo) or abs(hi) or 1.0)).all()

    def _analyzed_errors(self, outputs: Outputs) -> tuple[Array, Array]:
        """The examples that the user wants analyzed, and their one-step errors in scaled units."""
        part = outputs.by_set[outputs.which(self.subset)]
        examples = outputs.index[part]
        return examples, self.training.problem.targets[examples, 0] - outputs.a[part, 0]

    def autocorrelation(self, outputs: Outputs) -> Correlation:
        def make() -> Correlation:
            _examples, e = self._analyzed_errors(outputs)
            lags = range(min(self.lags, len(e) - 1) + 1)
            values = correlation(e, e, lags)
            return Correlation(np.array(lags), values, 2 * values[0] / np.sqrt(len(e)), tested=np.array(lags) > 0)

        return outputs.keep(("autocorrelation", self.subset, self.lags), make)

    def cross_correlation(self, outputs: Outputs) -> Correlation:
        """Of the errors with the first input, which there must be."""
        examples, e = self._analyzed_errors(outputs)
        u = self.narx.scaled_series[1][self.data.rows[examples], 0]
        reach = min(self.lags, len(e) - 1)
        lags = range(-reach, reach + 1)
        bound = 2 * np.sqrt(e @ e / len(e) * (u @ u)) / len(e)
        return Correlation(np.array(lags), correlation(u, e, lags), bound, tested=np.ones(len(lags), dtype=bool))

    def step_error(self, outputs: Outputs, s: int) -> float:
        """The rms error one step ahead on set number s, in the table's units."""
        part = outputs.by_set[s]
        return rms(self.narx.series[self.data.rows[outputs.index[part]]] - self.narx.in_units(outputs.a[part, 0]))

    @derived
    def second_forecast_rows(self) -> range:
        """The closed loop in the second table: from its last measured target on, or if none is missing, all along."""
        table = self.demo.second or self.sheet
        first = self.starts[0]
        after = int(np.flatnonzero(~np.isnan(table[self.roles.targets[0]].values))[-1]) + 1
        start = after if first <= after < table.length else first
        return range(start, min(start + LONGEST, table.length))

    @property
    def answered_freely(self) -> range:
        return self.second_forecast_rows if self.demo.apply_to else self.forecast_rows

    def some_answers(self, at: Moment[Epoch], table: Table, wanted: range) -> Table:
        """One step ahead for each row, and the closed loop, which may run past the table's end."""
        name = self.roles.targets[0]
        z = self.narx.scaled_series[0](self.narx.columns_of(table))
        free = self.answered_freely
        stop = min(wanted.stop, max(table.length, free.stop))
        rows = range(max(self.starts[0], wanted.start), min(table.length, stop))
        free = range(min(free.start, stop), min(free.stop, stop))
        ahead, looped = np.full((2, stop), np.nan)
        ahead[rows.start : rows.stop] = self.training.respond(at.step.x, self.narx.examples(z, rows)).mean(axis=0)[:, 0]
        looped[free.start : free.stop] = list(self.free_run(at.step.x, table, z, free))
        if self.demo.apply_to and free.start > self.starts[0]:
            ahead[free.start + 1 :] = np.nan  # there is no measured history for these rows
        part = table.head(len(wanted), wanted.start)
        longer = Table(column.lengthened(stop - rows.stop) for column in part.columns.values())
        added = {f"predicted_{name}": ahead, f"forecast_{name}": looped}
        return longer.joined([Column(heading, self.narx.in_units(y[wanted.start :])) for heading, y in added.items()])

    @derived
    def clock(self) -> Clock:
        """The first column such as `year` that rises in even steps, or else the rows' numbers."""
        for column in self.sheet.columns.values():
            steps = np.diff(column.values) if column.numeric and column.name.lower() in CLOCKS else np.zeros(0)
            if (
                len(steps)
                and steps[0] > 0
                and np.abs(column.values).max() < 1e6
                and np.allclose(steps, steps[0], rtol=1e-3, atol=0)
            ):
                return Clock(column.name, float(column.values[0]), float(steps.mean()))
        return Clock(_("row"), 1.0, 1.0)

    def guess_errors(self, outputs: Outputs, s: int) -> tuple[float, float]:
        """The rms errors, on set number s, of guessing the training rows' mean and of repeating the last value."""
        rows = self.data.rows[outputs.index[outputs.by_set[s]]]
        mean = self.narx.series[self.data.rows[self.data.training]].mean()
        return rms(self.narx.series[rows] - mean), rms(self.narx.series[rows] - self.narx.series[rows - 1])
