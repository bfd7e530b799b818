"""Time series prediction.

A prediction one step ahead is easy. When the network is fed its own predictions, its small errors add up.

Do: Drag the start and the end of the forecast. You can drop your own CSV or xlsx file on the window.
Book: pp. 22-24 to 22-27, chapter 27
Topics: NARX, forecast, system identification, maglev, sunspots, autocorrelation, own data, spreadsheet, case study
Order: 4
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    REPLAY,
    Adjust,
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
    Verdict,
    _,
    action,
    derived,
    ngettext,
    num,
    sentences,
    stream,
)
from nndgui.engine.workbench.guessing import Lead, lead_in_numbers
from nndgui.engine.workbench.preprocessing import TEST
from nndgui.engine.workbench.simulated import Maglev
from nndgui.engine.workbench.training import Epoch
from nndgui.model.changes import FIGURES
from nndgui.model.data.choosing import CLOCKS, in_time_order
from nndgui.model.data.preparation import Prepared, Roles
from nndgui.model.data.table import Table

from . import _advice, _loop_view, _portable, _series_view
from ._advice import Remedy
from ._common import DATA, FRESH_START
from ._forecast import LONGEST, Forecaster
from ._narx import Narx, likely_series
from ._sheet import tables
from ._split import Split
from ._stages import Stages
from ._supervised import Supervised
from ._task import Outline, Outputs, Problem
from ._training import Training

MAGLEV = "More: the magnet"
LEAD_IN = 5
"""The Apply stage shows so many rows before the forecast."""
PRECISE = 0.02
"""Errors below this share of the series' spread are too small for their correlation to matter."""
SUNSPOTS = {"table": "sunspots", "hidden": [3], "horizon": 70}


def _taps(symbol: str, delays: int) -> list[str]:
    """The outputs of a tapped delay line, with dots for those in the middle."""
    taps = [f"{symbol}_{{t−{d}}}" for d in range(1, delays + 1)]
    return taps if delays <= 2 else [taps[0], "…", taps[-1]]


class TimeSeriesPrediction(Supervised):
    table = tables("maglev", "sunspots")
    samples = Integer(2000, _("rows"), 200, LONGEST, group=MAGLEV)
    interval = Number(0.05, _("seconds between rows"), 0.01, 0.1, limits=(0.001, 0.1), step=0.01, group=MAGLEV)
    current = Numbers(
        [0.5, 4], _("current"), -1, 4, shape=[2], limits=(-50, 50), names=(_("from"), _("to")), group=MAGLEV
    )
    noise = Number(0, _("noise on the position"), 0, 0.1, limits=(0, 10), group=MAGLEV)
    algorithm = Training.algorithm.but("br")
    max_steps = Training.max_steps.but(200)
    min_gradient = Training.min_gradient.but(0)
    split_mode = Split.split_mode.but("blocks")
    row_order = Choice(
        "time",
        _("order of the rows"),
        {"time": _("by time"), "table": _("as in the table")},
        group=DATA,
        help=_("By time, a table whose newest row comes first is turned around."),
    )
    forecaster = Forecaster()
    narx = Narx()
    stages = Stages()

    needs_an_input = False
    first = ("table", "feedback_delays", "hidden", "target_columns", "input_delays", "algorithm", "apply_to", "view")
    needs = (
        Needs(
            "samples interval current noise",
            "table",
            unless=lambda demo: demo.table == "maglev",
            message=_("samples, interval, current and noise have no effect unless table is maglev"),
        ),
        Needs(
            "input_delays",
            "input_columns",
            unless=lambda demo: demo.roles.inputs or not demo.input_delays,
            message=_("input_delays has no effect while input_columns gives no input"),
        ),
        Needs("missing encoding pca", "table", message=_("missing, encoding and pca have no effect on a series")),
    )

    presets = {
        "Chapter 27": {"samples": 4000, "interval": 0.01, "current": [-1, 4], "max_steps": 1000},
        "Linear: the closed loop drifts": {"hidden": []},
        "Short memory: correlated errors": SUNSPOTS | {"feedback_delays": 1},
        "Enough memory": SUNSPOTS | {"feedback_delays": 9},
    }
    challenges = (
        Challenge(
            _("For the sunspots, add delays until at most two lags of the autocorrelation are outside the bounds."),
            lambda d, r: d.table == "sunspots" and r["outside"] <= 2 and d.lags >= 20 and d.subset == "train",
            SUNSPOTS | {"feedback_delays": 9},
        ),
        Challenge(
            _("Remove the hidden layer from the magnet's model. Which error grows more, in open or in closed loop?")
        ),
    )

    def built_in(self, name: str) -> Table:
        if name != "maglev":
            return super().built_in(name)
        noise = stream(self.seed, "noise").normal(0, self.noise, self.samples)
        return Table.of_numbers(["current", "position"], self.flight.rows(self.samples) + np.outer(noise, (0, 1)))

    @derived
    def flight(self) -> Maglev:
        """The magnet's true motion, which more rows continue and the noise of measuring leaves alone."""
        return Maglev(self.interval, self.current, stream(self.seed, "data"), LONGEST)

    def arranged(self, table: Table) -> Table:
        return in_time_order(table, name) if self.row_order == "time" and (name := self.narx.time_of(table)) else table

    @property
    def needed_to_answer(self) -> list[str]:
        return [*super().needed_to_answer, *self.roles.targets]

    def columns_in_use(self, table: Table) -> list[str]:
        clocks = [name for name in table.names if name.lower() in CLOCKS or name == self.narx.time_of(table)]
        return super().columns_in_use(table) + clocks

    @staticmethod
    def likely_target(table: Table) -> str:
        return likely_series(table)

    @derived
    def roles(self) -> Roles:
        return self.narx.find_roles()

    @derived
    def data(self) -> Prepared:
        return self.narx.prepare()

    @derived
    def outline(self) -> Outline:
        inputs = len(self.roles.inputs) * self.narx.input_delays + self.narx.feedback_delays
        return Outline(len(self.roles.rows), inputs, outputs=1)

    @derived
    def problem(self) -> Problem:
        return Problem(self.data.points, self.narx.scaled_series[1][self.data.rows, -1:], self.data.sets)

    @derived
    def problem_with_second_table(self) -> str:
        try:
            if self.second and np.isnan(self.narx.columns_of(self.second)).any():
                return _("one of its input or target columns is empty")
        except ValueError as error:
            return str(error)
        delays = int(self.roles.rows[0])
        if self.apply_to and self.apply_to.length <= delays:
            return ngettext("needs more rows than the {n} delay", "needs more rows than the {n} delays", delays).format(
                n=delays
            )
        return ""

    def adjust(self) -> Mapping[str, Adjust]:
        unused = dict.fromkeys(("categorical", "missing", "encoding", "pca"), Adjust(visible=False))
        own = {"start": Adjust(range=self.forecaster.starts), "input_delays": Adjust(enabled=bool(self.roles.inputs))}
        return {**super().adjust(), **unused, **own, "row_order": Adjust(visible=bool(self.own_tables))}

    def notes_on_second_table(self) -> list[str]:
        notes = super().notes_on_second_table()
        if second := self.second:
            if not np.isnan(second[self.roles.targets[0]].values[-1]):
                notes.append(_("The second table has no rows to forecast. Add rows that have a time but no target."))
            if self.forecaster.second_forecast_rows.stop < second.length:
                said = _("The second table's closed loop ends after {most:,} rows, which is the limit.")
                notes.append(said.format(most=LONGEST))
        return notes

    @property
    def first_of_interest(self) -> int:
        return max(self.forecaster.answered_freely.start - LEAD_IN, 0)

    def answers(self, at: Moment[Epoch], table: Table) -> Table:
        return self.some_answers(at, table, range(max(table.length, self.forecaster.answered_freely.stop)))

    def some_answers(self, at: Moment[Epoch], table: Table, wanted: range) -> Table:
        return self.forecaster.some_answers(at, table, wanted)

    def scaling_of(self, name: str) -> tuple[float, float] | None:
        names = [*(one.name for one in self.roles.inputs), *self.roles.targets]
        return self.narx.scaled_series[0].of_column(names.index(name)) if name in names else None

    @action(_("Move the magnet"), enabled=lambda demo: demo.table == "maglev")
    def fly(self, at: Moment[Epoch]) -> Changes:
        """Show the real and the predicted magnet moving through the forecast."""
        seconds = min(max(len(self.forecaster.forecast_rows) * self.interval, 2), 15)
        return {"view": "analyse", FIGURES: ["series", "magnet"], REPLAY: seconds}

    def own_remedies(self) -> Iterator[Remedy]:
        yield from super().own_remedies()
        longer = {
            "feedback_delays": self.narx.feedback_delays + 8,
            "input_delays": self.narx.input_delays + 8,
            "start": None,
        }
        yield Remedy(longer | FRESH_START, _("The network's memory is too short: try more delays."))

    def lead(self, outputs: Outputs, rows: Array, target: int) -> Lead:
        """Only measured values count, since one that fills a gap is easy to predict."""
        times = self.data.rows[outputs.index[rows]]
        measured = self.sheet[self.roles.targets[0]].values[times]
        return lead_in_numbers(self.narx.in_units(outputs.a[rows, 0]), measured, self.narx.series[times - 1])

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        forecaster = self.forecaster
        outputs = partial(self.training.outputs, at)
        has_input = bool(self.roles.inputs)
        return {
            "series": self.narx.series,
            "outputs": lambda: self.narx.in_units(outputs().a[:, 0]),
            "rmse": lambda: [forecaster.step_error(outputs(), s) for s in range(4)],
            "guess_rmse": lambda: [forecaster.guess_errors(outputs(), s)[0] for s in range(4)],
            "last_value_rmse": lambda: [forecaster.guess_errors(outputs(), s)[1] for s in range(4)],
            "forecast": lambda: forecaster.forecast(at.step.x),
            "forecast_rmse": lambda: forecaster.forecast_error(forecaster.forecast(at.step.x)),
            "autocorrelation": lambda: forecaster.autocorrelation(outputs()).values,
            "auto_bound": lambda: forecaster.autocorrelation(outputs()).bound,
            "outside": lambda: int(forecaster.autocorrelation(outputs()).outside.sum()),
            "cross_correlation": lambda: forecaster.cross_correlation(outputs()).values if has_input else None,
            "cross_bound": lambda: forecaster.cross_correlation(outputs()).bound if has_input else None,
            **self.scoring.results(at),
            **_portable.tapped_lines(self.data.recipe, self.roles),
        }

    def _score(self, seen: Outputs) -> str:
        """The error one step ahead, beside those of the two simple guesses."""
        s = seen.which("test")
        mean, last = self.forecaster.guess_errors(seen, s)
        if s == TEST:
            score = _("One step ahead, the test error is {error} (rms).")
        else:
            score = _("One step ahead, the error is {error} (rms).")
        guessing = _("Repeating the last value has the error {last}, and guessing the mean has {mean}.")
        return sentences(
            score.format(error=num(self.forecaster.step_error(seen, s), digits=3)),
            guessing.format(last=num(last, digits=3), mean=num(mean, digits=3)),
        )

    def judged(self, at: Moment[Epoch]) -> Verdict:
        forecaster = self.forecaster
        seen = self.training.seen(at)
        forecast = forecaster.forecast_to_draw(at)
        text = self._score(seen)
        cause = _advice.cause(self.training, at)
        if forecaster.runs_away(forecast):
            escapes = _("On its own predictions, the network leaves the range of the data.")
            return Verdict(sentences(text, escapes, cause), "bad")
        step = forecaster.step_error(seen, seen.which("test"))
        spread = np.std(self.narx.series)
        imprecise = step > PRECISE * spread
        advice = cause
        if not cause and imprecise and forecaster.autocorrelation(seen).outside.sum() > max(0.15 * forecaster.lags, 1):
            advice = _("The errors are correlated, so more delays may help.")
        if cause or self.scoring.doubt(at):
            return self.scoring.scored(at, text, advice)
        free = forecaster.forecast_error(forecast) if self.narx.feedback_delays else np.nan
        if not np.isnan(free):
            looped = _("In closed loop, the error is {error}.").format(error=num(free, digits=3))
            text = sentences(text, looped)
        text = sentences(text, self.scoring.copies_note())
        if at.status == Status.RUNNING:
            return Verdict(text)
        if advice:
            return Verdict(sentences(text, advice), "warn")
        drifts = _("The forecast drifts away from the data.") if free > max(3 * step, 0.2 * spread) else ""
        if imprecise:
            enough = _("The one-step errors are uncorrelated, so there are enough delays.")
            return Verdict(sentences(text, enough, drifts), "good")
        return Verdict(sentences(text, drifts), "warn" if drifts else "good")

    def analysis_lines(self, at: Moment[Epoch]) -> list[str]:
        inputs = _taps("u", self.narx.input_delays if self.roles.inputs else 0)
        lines = []
        for loop, template, fed_back in (
            ("open", _("Open loop: {rule}"), "y"),
            ("closed", _("Closed loop: {rule}"), "\\hat{y}"),
        ):
            taps = ", ".join(inputs + _taps(fed_back, self.narx.feedback_delays))
            line = template.format(rule=f"$\\hat{{y}}_t = f({taps})$")
            lines.append(Featured(line) if loop == self.forecaster.loop else line)
        return lines

    def draw(self, stage: Stage, at: Moment[Epoch]) -> None:
        analysis = partial(_series_view.draw, self.forecaster)
        self.stages.draw(stage, at, analyse=analysis, network=partial(_loop_view.draw_network, self.forecaster))
