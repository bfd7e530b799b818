"""Time series prediction.

Predicting one step ahead is easy. Running on one's own predictions is the real test.

Do: Drag the start and the end of the forecast; nothing is retrained. Flip the loop switch. Turn the wheel to zoom in
time. Drop your own CSV or xlsx file on the window.
Book: pp. 22-24 to 22-27, chapter 27
Topics: NARX, forecast, system identification, maglev, sunspots, autocorrelation, own data, spreadsheet, case study
Order: 4
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nndgui.engine.arrays import stream
from nndgui.engine.assessment import rms
from nndgui.engine.simulated import Maglev
from nndgui.engine.training import Epoch
from nndgui.model.demo import REPLAY, Adjust, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import count, frac, num
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.model.table import Table
from nndgui.picture import Stage

from . import _series_view
from ._common import SETS
from ._narx import CLOCKS, LONGEST, Narx
from ._sheet import tables

MAGLEV = "More: the magnet"
SUNSPOTS = {"table": "sunspots", "hidden": [3], "horizon": 70}


class TimeSeriesPrediction(Narx):
    table = tables("maglev", "sunspots")
    loop = Choice("closed", "loop", {"open": "Open loop", "closed": "Closed loop"}, place="stage")
    samples = Integer(2000, "rows", 200, LONGEST, group=MAGLEV)
    interval = Number(0.05, "seconds between rows", 0.01, 0.1, limits=(0.001, 0.1), step=0.01, group=MAGLEV)
    current = Numbers([0.5, 4], "current", -1, 4, shape=[2], limits=(-50, 50), names=("from", "to"), group=MAGLEV)
    noise = Number(0, "noise on the position", 0, 0.1, limits=(0, 10), group=MAGLEV)
    first = ("table", "target_columns", "feedback_delays", "input_delays", "hidden", "algorithm", "apply_to", "view")

    presets = {
        "Chapter 27": {"samples": 4000, "interval": 0.01, "current": [-1, 4], "max_steps": 1000},
        "Linear: the closed loop drifts": {"hidden": []},
        "Short memory: correlated errors": SUNSPOTS | {"feedback_delays": 1},
        "Enough memory": SUNSPOTS | {"feedback_delays": 9},
    }
    challenges = (
        Challenge(
            "For the sunspots, add delays until at most two lags of the autocorrelation stray.",
            lambda d, r: d.table == "sunspots" and r["outside"] <= 2 and d.lags >= 20 and d.subset == "train",
            SUNSPOTS | {"feedback_delays": 9},
        ),
        Challenge("Take the hidden layer away from the magnet's model. Which suffers more, open or closed loop?"),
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

    @derived
    def clock(self) -> _series_view.Clock:
        """The first column such as `year` that rises in even steps, or else the rows' numbers."""
        for column in self.sheet.columns.values():
            steps = np.diff(column.values) if column.numeric and column.name.lower() in CLOCKS else np.zeros(0)
            if (
                len(steps)
                and steps[0] > 0
                and np.abs(column.values).max() < 1e6
                and np.allclose(steps, steps[0], rtol=1e-3, atol=0)
            ):
                return _series_view.Clock(column.name, float(column.values[0]), float(steps.mean()))
        return _series_view.Clock("row", 1.0, 1.0)

    def scaling_of(self, name: str) -> tuple[float, float] | None:
        names = [*(one.name for one in self.roles.inputs), *self.roles.targets]
        return self.scaled_series[0].of_column(names.index(name)) if name in names else None

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow({"start": None} | changes if "samples" in changes else changes)

    def adjust(self) -> Mapping[str, Adjust]:
        magnet = Adjust(enabled=self.table == "maglev")
        return {**super().adjust(), **dict.fromkeys(("samples", "interval", "current", "noise"), magnet)}

    @action("Fly", enabled=lambda demo: demo.table == "maglev")
    def fly(self, at: Moment[Epoch]) -> Changes:
        """Let the magnet and its predicted twin move through the forecast."""
        return {"view": "analyse", REPLAY: min(max(len(self.forecast_rows) * self.interval, 2), 15)}

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def errors() -> list[float]:
            outputs = self.outputs(at)
            e = self.series[self.data.rows] - self.in_units(outputs.a[:, 0])
            return [rms(e[rows]) for rows in outputs.by_set]

        def checked(name: str) -> Any:
            return lambda: getattr(self.whiteness(self.outputs(at)), name)

        names = ("autocorrelation", "auto_bound", "outside", "cross_correlation", "cross_bound")
        return {
            "series": self.series,
            "outputs": lambda: self.in_units(self.outputs(at).a[:, 0]),
            "rmse": errors,
            "forecast": lambda: self.forecast(at.step.x),
            "forecast_rmse": lambda: self.forecast_error(self.forecast(at.step.x)),
            **{name: checked(name) for name in names},
            **self.training_results(at),
            **self.table_results(at),
        }

    def judged(self, at: Moment[Epoch]) -> Verdict:
        seen, forecast = self.seen(at), self.forecast_to_draw(at)
        rows = seen.by_set[s := seen.which("test")]
        step = rms(self.series[self.data.rows[seen.index[rows]]] - self.in_units(seen.a[rows, 0]))
        text = f"One step ahead, the {'' if s == 3 else SETS[s] + ' '}error is {num(step, 3)} (rms)."
        if self.runs_away(forecast):
            return Verdict(f"{text} On its own predictions, the network runs away.", "bad")
        if (free := self.forecast_error(forecast)) == free and self.feedback_delays:
            steps = min(len(forecast), self.sheet.length - self.forecast_rows.start)
            text += f" On its own predictions for {count(steps, 'step')}, it is {num(free, 3)}."
        if at.status == "running":
            return Verdict(text)
        spread = np.std(self.series)
        drifts = self.feedback_delays and free > max(3 * step, 0.2 * spread)
        if step > 0.02 * spread:
            if self.whiteness(seen).outside > max(0.15 * self.lags, 1):
                return Verdict(f"{text} The errors are correlated, so more delays may help.", "warn")
            rest = ", though the forecast drifts" if drifts else ""
            return Verdict(f"{text} The one-step errors are uncorrelated: the delays are enough{rest}.", "good")
        if drifts:
            return Verdict(f"{text} Small errors pile up, and the forecast drifts.", "warn")
        return Verdict(text, "good")

    def draw_network(self, stage: Stage, at: Moment[Epoch]) -> None:
        _series_view.draw_network(self, stage, at)

    def draw_analysis(self, stage: Stage, at: Moment[Epoch]) -> None:
        _series_view.draw(self, stage, at)

    def figures(self, at: Moment[Epoch]) -> list[str]:
        def taps(symbol: str, delays: int) -> list[str]:
            ends = [f"{symbol}_{{t−{d}}}" for d in dict.fromkeys((1, delays)) if delays]
            return [("…" if delays > 2 else ", ").join(ends)] * bool(delays)

        white, y = self.whiteness(self.seen(at)), "\\hat{y}" if self.loop == "closed" else "y"
        inputs = taps("u", self.input_delays * bool(self.roles.inputs)) + taps(y, self.feedback_delays)
        bound = frac("2R_e(0)", f"\\sqrt{{{white.errors}}}")
        return [f"$\\hat{{y}}_t = f({', '.join(inputs)})$", f"Bounds: $±{bound} = ±{num(white.auto_bound, 3)}$"]
