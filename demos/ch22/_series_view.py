"""The pictures of a predictor: the series and its forecast, the errors' correlations, the loop, and the magnet."""

from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Changes,
    DisplayState,
    Figure,
    Moment,
    Panel,
    Plot,
    Stage,
    _,
    extent,
    num,
    pairs,
    span,
)
from nndgui.engine.workbench.assessment import regression
from nndgui.engine.workbench.preprocessing import TEST
from nndgui.engine.workbench.training import Epoch
from nndgui.picture.axes import ticks

from ._common import pickable, ring, selection, thinned
from ._fit_view import regression_plot, write_regression
from ._forecast import LONGEST, Correlation, Forecaster
from ._loop_view import LOOP_COLORS, draw_magnet

WHOLE_SERIES = DisplayState("whole series", False)
CONTEXT = 60
"""So many rows before the forecast are in view at first."""
LOOP_NAMES = {"open": _("open loop: one step ahead"), "closed": _("closed loop: own predictions")}


class Lane(NamedTuple):
    """A band of the time plot, from `bottom` to `top` of its height, for values from `lo` to `hi`."""

    bottom: float
    top: float
    lo: float
    hi: float

    def __call__(self, values: Array | float) -> Array:
        return self.bottom + np.clip((values - self.lo) / (self.hi - self.lo), 0, 1) * (self.top - self.bottom)

    def ticks(self, most: float) -> dict[float, str]:
        return {float(self(value)): text for value, text in ticks(self.lo, self.hi, most, False, False)}

    def draw(
        self, plot: Plot, t: Array, values: Array, color: str, width: float, *, name: str = "", pin: bool = False
    ) -> None:
        first, last = np.searchsorted(t, (plot.left, plot.right))
        shown = thinned(np.arange(max(first - 1, 0), min(last + 1, len(t))), 1500)
        width = width if len(shown) < 1000 else 1 / plot.scale
        plot.curve(t[shown], self(values[shown]), color=color, width=width, name=name, pin=pin)

    def name(self, plot: Plot, text: str) -> None:
        """Part the lane from the one above it, and say what it holds."""
        plot.hline(self.top + 0.02, color="muted", width=1 / plot.scale, dash="")
        where = plot.offset((plot.left, self.top + 0.02), 10, 0)
        plot.text(where, text, color="ink", size=1.05, side="below right", bold=True, plate=True)


def _shade_test_rows(forecaster: Forecaster, plot: Plot) -> None:
    """Only where they are one block."""
    data = forecaster.data
    rows = data.rows[data.sets == TEST]
    if len(rows) and rows[-1] - rows[0] < len(rows):
        first, last = forecaster.clock(np.array([rows[0] - 0.5, rows[-1] + 0.5]))
        plot.boxes((first, 0), (last, 1), color="faint", alpha=0.12, name=_("test rows"))


def _late_start(forecaster: Forecaster) -> int:
    """The row at which the plot of a long series starts, shortly before the forecast."""
    length = forecaster.sheet.length
    return max(min(forecaster.forecast_rows.start, int(0.85 * length)) - CONTEXT, 0) if length > 200 else 0


def _time_axis(forecaster: Forecaster, stage: Stage) -> Axis:
    clock = forecaster.clock
    first = 0 if WHOLE_SERIES.of(stage.display) else _late_start(forecaster)
    last = max(forecaster.sheet.length, forecaster.forecast_rows.stop)
    return Axis(forecaster.label(clock.label), clock(first), clock(last + 0.02 * (last - first)), whole=clock.step == 1)


def _one_step(forecaster: Forecaster, at: Moment[Epoch]) -> tuple[Array, Array]:
    """Rows of the table, and their predictions one step ahead."""
    seen = forecaster.training.seen(at)
    return forecaster.data.rows[seen.index], forecaster.narx.in_units(seen.a[:, 0])


def _draw_handles(forecaster: Forecaster, plot: Plot) -> None:
    clock = forecaster.clock
    free = forecaster.forecast_rows

    def start(x: float) -> Changes:
        return {"start": int(np.clip(clock.row(x), *forecaster.starts)), "loop": "closed"}

    def end(x: float) -> Changes:
        return {"horizon": int(np.clip(clock.row(x) + 1 - free.start, 1, LONGEST)), "loop": "closed"}

    color = LOOP_COLORS["closed"] if forecaster.loop == "closed" else "muted"
    plot.probe("start of the forecast", clock(free.start), start, color=color)
    plot.probe("end of the forecast", clock(free.stop - 1), end, color=color)
    plot.prompt((clock(free.start), plot.bottom + 0.02), _("Drag the start of the forecast"), side="above right")
    if _late_start(forecaster):
        whole = bool(WHOLE_SERIES.of(plot.stage.display))
        changes = {WHOLE_SERIES: not whole, **plot.zoom_to(None)}
        where = plot.offset((plot.left, plot.top), 34, -14)
        plot.button("show the whole series", where, _("all rows"), changes, color="muted", on=whole)


def _draw_series(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    """The series and its predictions in an upper lane, and their errors in a lower one."""
    y = forecaster.narx.series
    t = forecaster.clock(np.arange(len(y)))
    closed = forecaster.loop == "closed"
    rows, ahead = _one_step(forecaster, at)
    forecast = forecaster.forecast_to_draw(at) if closed else np.zeros(0)
    start = forecaster.forecast_rows.start
    future = forecaster.clock(np.arange(len(forecast)) + start)
    measured = y[start : start + len(forecast)]
    open_errors = y[rows] - ahead
    closed_errors = measured - forecast[: len(measured)]

    errors = closed_errors if len(closed_errors) else open_errors
    size = min(extent(errors, least=1e-9)[1], float(np.ptp(y)) or 1.0)
    upper = Lane(0.42, 0.99, *span(y))
    lower = Lane(0.01, 0.38, -size, size)
    up = Axis("", 0, 1, ticks=upper.ticks(4) | lower.ticks(3))
    title = _("Predictions of {name}").format(name=forecaster.label(forecaster.roles.targets[0]))
    plot = stage.plot("series", title, _time_axis(forecaster, stage), up)

    _shade_test_rows(forecaster, plot)
    upper.draw(plot, t, y, "faint", 5.0, name=_("measured"))
    upper.draw(plot, t[rows], ahead, LOOP_COLORS["open"], 1.2 if closed else 2.4, name=LOOP_NAMES["open"])
    lower.draw(plot, t[rows], open_errors, LOOP_COLORS["open"], 2.4)
    if closed:
        upper.draw(plot, future, forecast, LOOP_COLORS["closed"], 2.4, name=LOOP_NAMES["closed"], pin=True)
        lower.draw(plot, future[: len(measured)], closed_errors, LOOP_COLORS["closed"], 2.4)
        if forecaster.runs_away(forecast):
            plot.note(_("The forecast leaves the plot, and is cut off."), color="bad", side="above")
    if len(selection(stage, len(y))):
        ring(plot, pairs(t, upper(y)), np.arange(len(y)), len(y))
    lower.name(plot, _("error"))
    _draw_handles(forecaster, plot)
    if "magnet" in stage.shown_figures:
        row = _row_in_flight(forecaster, at, plot)
        plot.vline(forecaster.clock(row), color="ink", width=1.0, dash="")


def _draw_comparison(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    """The two errors of the headline. A forecast beyond the table's end has none."""
    seen = forecaster.training.seen(at)
    errors = {
        "open": forecaster.step_error(seen, seen.which("test")),
        "closed": forecaster.forecast_error(forecaster.forecast_to_draw(at)),
    }
    top = max((error for error in errors.values() if np.isfinite(error)), default=0.0) or 1.0
    grows = errors["closed"] > 1.5 * errors["open"]
    title = _("The closed loop has more error") if grows else _("The two errors compared")
    across = Axis("", -0.6, 1.6, ticks={0: _("open loop"), 1: _("closed loop")})
    plot = stage.plot("comparison", title, across, Axis(_("rms error"), 0, 1.2 * top, ticks={}))
    for x, (loop, error) in enumerate(errors.items()):
        height = min(float(np.nan_to_num(error)), top)
        plot.bars([x], [height], color=LOOP_COLORS[loop])
        text = "–" if np.isnan(error) else num(error, digits=3)
        plot.text((x, height), text, color=LOOP_COLORS[loop], size=1.3, side="above", bold=True)


def _draw_input(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    name = forecaster.roles.inputs[0].name
    u = forecaster.sheet[name].values
    lane = Lane(0, 1, *span(u))
    title = _("The input {name}").format(name=forecaster.label(name))
    plot = stage.plot("input", title, _time_axis(forecaster, stage), Axis("", 0, 1, ticks=lane.ticks(4)), link="series")
    lane.draw(plot, forecaster.clock(np.arange(len(u))), u, "ink", 1.6)


def _draw_correlation(stage: Stage, name: str, title: str, found: Correlation) -> None:
    """In units of the bound, which so lies at ±1."""
    lags = found.lags
    values = found.values / (found.bound or 1.0)
    finite = np.nan_to_num(values)
    up = Axis("", 1.12 * min(float(finite.min()), -1.4), 1.4 * max(float(finite.max()), 1.4), ticks={})
    plot = stage.plot(name, title, Axis(_("lag $τ$"), lags[0] - 0.8, lags[-1] + 0.8, whole=True), up)
    plot.boxes((plot.left, -1), (plot.right, 1), color="faint", alpha=0.25)
    plot.hline(0, dash="")
    outside = found.outside
    size = 6.5 if len(lags) < 30 else 4
    plot.stems(lags[~outside], values[~outside], color="muted", size=size)
    plot.stems(lags[outside], values[outside], color="warn", size=size, shape="diamond")
    text = _("{n} of {lags} outside the bounds").format(n=outside.sum(), lags=found.tested.sum())
    plot.text((plot.right, plot.top), text, color="ink", side="below left", plate=True)


def _draw_autocorrelation(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    found = forecaster.autocorrelation(forecaster.training.seen(at))
    _draw_correlation(stage, "auto", _("Autocorrelation of the errors"), found)


def _draw_cross_correlation(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    found = forecaster.cross_correlation(forecaster.training.seen(at))
    _draw_correlation(stage, "cross", _("Correlation of input and errors"), found)


def _draw_regression(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    seen = forecaster.training.seen(at)
    part = seen.by_set[seen.which(forecaster.subset)]
    rows, ahead = _one_step(forecaster, at)
    y = forecaster.narx.series
    xy = pairs(y[rows[part]], ahead[part])
    line = regression(*xy.T)
    plot = regression_plot(
        stage, "line", _("Predictions one step ahead"), Axis(_("measured"), *span(y)), _("predicted"), line
    )
    shown = thinned(xy, 250)
    plot.dots(shown, color=LOOP_COLORS["open"], size=4.5, alpha=0.7)
    ring(plot, xy, rows[part], len(y))
    write_regression(plot, line)
    pickable(plot, "example", shown, thinned(rows[part], 250))


def _row_in_flight(forecaster: Forecaster, at: Moment[Epoch], plot: Panel | None) -> int:
    """The row of the forecast that the replay has reached, or else the one under the pointer in the series' plot."""
    last = min(forecaster.forecast_rows.stop, forecaster.sheet.length) - 1
    first = min(forecaster.forecast_rows.start, last)
    if plot and at.phase >= 1 and (pointer := plot.pointer) is not None:
        return int(np.clip(forecaster.clock.row(pointer[0]), first, last))
    return first + int(at.phase * (last - first))


def _draw_flight(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    row = _row_in_flight(forecaster, at, stage.panels.get("series"))
    if forecaster.loop == "closed":
        forecast = forecaster.forecast_to_draw(at)
        k = row - forecaster.forecast_rows.start
        predicted = forecast[k] if 0 <= k < len(forecast) else np.nan
    else:
        predicted = np.interp(row, *_one_step(forecaster, at))
    draw_magnet(forecaster, stage, row, predicted)


def draw(forecaster: Forecaster, stage: Stage, at: Moment[Epoch]) -> None:
    """The magnet's errors are tiny, so their autocorrelation is in view only for other series."""
    helpers = [Figure("comparison", _("Errors compared"), partial(_draw_comparison, forecaster))]
    auto = Figure("auto", _("Autocorrelation"), partial(_draw_autocorrelation, forecaster))
    more = [Figure("line", _("Regression"), partial(_draw_regression, forecaster))]
    if forecaster.demo.table == "maglev":
        more += [Figure("magnet", _("Magnet"), partial(_draw_flight, forecaster)), auto]
    else:
        helpers.insert(0, auto)
    if forecaster.roles.inputs:
        more.append(Figure("cross", _("Cross-correlation"), partial(_draw_cross_correlation, forecaster)))
        more.append(Figure("input", _("Input"), partial(_draw_input, forecaster)))
    stage.show(Figure("series", _("Series"), partial(_draw_series, forecaster)), *helpers, more=more, share=0.7)
