"""The pictures of a predictor: the series and its forecast, the errors' correlations, the loop, and the magnet."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import regression
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes
from nndgui.model.notation import count, num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, span
from nndgui.picture.blocks import block, wire
from nndgui.picture.sketch import pairs

from ._common import SET_COLORS, SETS, pickable, ring, short, thinned
from ._fit_view import regression_plot
from ._train_view import draw_weights

if TYPE_CHECKING:
    from .predict import TimeSeriesPrediction as Predict

COLORS = {"open": "teal", "closed": "rose"}
CONTEXT = 400
"""Of a long series, so many rows before the test set are in view at first."""


class Lane(NamedTuple):
    """A band of the time plot, from `bottom` to `top` of its height, for values from `lo` to `hi`."""

    bottom: float
    top: float
    lo: float
    hi: float

    def __call__(self, values: Array | float) -> Array:
        return self.bottom + np.clip((values - self.lo) / (self.hi - self.lo), 0, 1) * (self.top - self.bottom)

    @property
    def ticks(self) -> dict[float, str]:
        return {self.bottom: num(self.lo, 2), self.top: num(self.hi, 2)}

    def draw(self, plot: Plot, t: Array, values: Array, color: str, width: float = 1.0, name: str = "") -> None:
        inside = np.flatnonzero((t >= plot.left - 1) & (t <= plot.right + 1))
        shown = thinned(inside, 1500)
        width = width if len(shown) < 800 else 1 / plot.scale
        plot.curve(t[shown], self(values[shown]), color, width, name=name, pin=name == "closed loop")


def _draw_time(demo: Predict, stage: Stage, at: Moment[Epoch], forecast: Array, ahead: Array, rows: Array) -> Plot:
    y, free, data, inputs = demo.series, demo.forecast_rows, demo.data, demo.roles.inputs
    t, future = np.arange(len(y)) + 1, np.arange(len(forecast)) + free.start + 1
    measured = y[free.start :][: len(forecast)]
    errors = {
        "open": (rows + 1, y[rows] - ahead),
        "closed": (future[: len(measured)], measured - forecast[: len(measured)]),
    }
    size = min(extent(np.append(errors[demo.loop][1], 0), least=1e-9)[1], float(np.ptp(y)) or 1.0)
    main, wrong = Lane(0.5 if inputs else 0.31, 0.97, *span(y)), Lane(0.04, 0.2 if inputs else 0.23, -size, size)
    u = demo.sheet[inputs[0].name].values if inputs else y
    drive = Lane(0.28, 0.42, *span(u))
    whole = bool(stage.display.get("whole series"))
    first = 0 if whole else max(min(free.start, int(0.85 * len(y))) - CONTEXT, 0)
    ticks = main.ticks | wrong.ticks | (drive.ticks if inputs else {})
    across = Axis("row", first, max(len(y), free.stop) + 0.02 * (len(y) - first), whole=True)
    plot = stage.plot("series", short(demo.roles.targets[0]), across, Axis("", 0, 1, ticks=ticks))

    cuts = np.flatnonzero(np.diff(data.sets, prepend=-1, append=-1))
    for s in np.unique(data.sets) if len(cuts) < 10 else ():
        a, b = (data.rows[0] + 0.5 + ends[data.sets[cuts[:-1]] == s] for ends in (cuts[:-1], cuts[1:]))
        plot.boxes(pairs(a, 0), pairs(b, 1), SET_COLORS[s], 0.07, name=SETS[s])
    if inputs:
        drive.draw(plot, t, u, "muted", 1.3)
        plot.text((plot.left, drive.top), f"input: {short(inputs[0].name)}", "muted", 0.85, "right", plate=True)
    main.draw(plot, t, y, "faint", 3.2, "measured")
    main.draw(plot, rows + 1, ahead, COLORS["open"], 1.0 if demo.loop == "closed" else 1.6, "open loop")
    wrong.draw(plot, *errors["open"], COLORS["open"])
    if demo.loop == "closed":
        main.draw(plot, future, forecast, COLORS["closed"], 1.8, "closed loop")
        wrong.draw(plot, *errors["closed"], COLORS["closed"], 1.3)
        if demo.runs_away(forecast):
            plot.note("The forecast runs away and is cut off here.", "bad", "above")
    ring(plot, pairs(t, main(y)), t - 1, len(y))
    plot.text((plot.left, wrong.top), "error", "muted", 0.85, "right", plate=True)

    def start(x: float) -> Changes:
        return {"start": int(np.clip(round(x) - 1, *demo.starts)), "loop": "closed"}

    def end(x: float) -> Changes:
        return {"horizon": int(np.clip(round(x) - free.start, 1, 4000)), "loop": "closed"}

    plot.probe("start of the forecast", free.start + 1, start, COLORS["closed"], label="start")
    plot.probe("end of the forecast", free.stop, end, COLORS["closed"])
    if len(y) > 2 * CONTEXT:
        where, changes = plot.offset((plot.left, plot.top), 20, -13), {"@whole series": not whole, **plot.zoom_to(None)}
        plot.button("show the whole series", where, "all", changes, "muted", on=whole)
    return plot


def _draw_correlation(stage: Stage, name: str, title: str, values: Array, first: int, bound: float) -> None:
    lags, unit = np.arange(len(values)) + first, bound or 1.0
    reach = max(float(np.nan_to_num(np.abs(values / unit)).max()), 1.4) * 1.12
    low = -reach if first else min(float(np.nan_to_num(values / unit).min()), -1.4) * 1.12
    up = Axis("", low, reach, ticks={})
    plot = stage.plot(name, title, Axis("lag $τ$", first - 0.8, lags[-1] + 0.8, whole=True), up)
    plot.hline(0, dash="")
    for side in (-1, 1):
        plot.hline(side, "muted", 1.2)
    strays = (np.abs(values) > bound) & ((lags != 0) | bool(first))
    for part, color, shape in ((~strays, "accent", "circle"), (strays, "bad", "diamond")):
        plot.stems(lags[part], values[part] / unit, color, 5.5 if len(lags) < 30 else 4, shape=shape)
    plot.text((plot.right, plot.top), f"bounds ±{num(bound, 2)}", "muted", 0.82, "below left", plate=True)


def _draw_magnet(demo: Predict, stage: Stage, row: int, predicted: float) -> None:
    canvas, top = stage.canvas("magnet", f"Row {row + 1}", 90, 250), span(demo.series)[1]
    current = demo.sheet["current"].values[row]
    for x, y, color, name in (
        (22, demo.series[row], "paint_steel", "real"),
        (68, predicted, COLORS[demo.loop], "twin"),
    ):
        height = 48 + 175 * float(np.clip(np.nan_to_num(y / top), 0, 1))
        canvas.line([(x, 40), (x, 240)], "edge", 2)
        canvas.box((x - 19, 18), (x + 19, 40), "paint_brown")
        canvas.box((x - 19, 18), (x + 19, 40), "paint_orange", float(np.clip(abs(current) / 4, 0, 1)))
        canvas.segments(pairs(x - 19, [23, 29, 35]), pairs(x + 19, [23, 29, 35]), "paint_black", 1, alpha=0.4)
        canvas.box((x - 16, height - 6), (x + 16, height + 6), color, radius=3)
        canvas.text((x, height + 6), num(y, 3), "ink", 0.88, "above", plate=True, fit=42)
        canvas.text((x, 7), name, "muted", 0.9)


def draw(demo: Predict, stage: Stage, at: Moment[Epoch]) -> None:
    seen, forecast, magnet = demo.seen(at), demo.forecast_to_draw(at), demo.table == "maglev"
    second = "cross" if demo.roles.inputs else "auto"
    top = f"series series series {'magnet' if magnet else 'series'}"
    stage.layout(top, f"auto {second} line line", widths=(1, 1, 0.5, 0.5), heights=(1.95, 1))
    rows, ahead, free = demo.data.rows[seen.index], demo.in_units(seen.a[:, 0]), demo.forecast_rows
    plot = _draw_time(demo, stage, at, forecast, ahead, rows)
    if magnet:
        free = range(min(free.start, len(demo.series) - 1), min(free.stop, len(demo.series)))
        pointer = plot.pointer if at.phase >= 1 else None
        k = int(
            np.clip(at.phase * (len(free) - 1) if pointer is None else pointer[0] - 1 - free.start, 0, len(free) - 1)
        )
        looped = forecast[k] if k < len(forecast) else np.nan
        _draw_magnet(demo, stage, free[k], looped if demo.loop == "closed" else np.interp(free[k], rows, ahead))
        plot.vline(free[k] + 1, "ink", 1.0, dash="")

    white, part = demo.whiteness(seen), seen.by_set[s := seen.which(demo.subset)]
    _draw_correlation(stage, "auto", "Autocorrelation $R_e(τ)$", white.autocorrelation, 0, white.auto_bound)
    if white.cross_correlation is not None and white.cross_bound is not None:
        lags = len(white.cross_correlation) // 2
        _draw_correlation(
            stage, "cross", "With the input: $R_{ue}(τ)$", white.cross_correlation, -lags, white.cross_bound
        )
    t, a, title = demo.series[rows[part]], ahead[part], f"{SETS[s].capitalize()}: $\\hat{{y}}$ against $y$"
    line = regression_plot(stage, "line", title, span(demo.series), regression(t, a), False)
    line.dots(thinned(pairs(t, a), 250), COLORS["open"], 3.5, alpha=0.7)
    ring(line, pairs(t, a), rows[part], len(demo.series))
    pickable(line, "example", thinned(pairs(t, a), 250), thinned(rows[part], 250))


def draw_network(demo: Predict, stage: Stage, at: Moment[Epoch]) -> None:
    stage.layout("loop", "network", heights=(1, 1.25))
    closed, driven = demo.loop == "closed", demo.driven
    title = (
        "Closed loop (parallel): on its own predictions" if closed else "Open loop (series-parallel): as it is trained"
    )
    canvas, color = stage.canvas("loop", title, 640, 170), COLORS[demo.loop]
    if driven:
        wire(canvas, [(40, 135), (215, 135)], "$u(t)$")
        wire(canvas, [(325, 135), (390, 135)])
        block(canvas, (270, 135), count(demo.input_delays, "delay"), (110, 36))
    wire(canvas, [(500, 108), (620, 108)], "$\\hat{y}(t)$")
    if demo.feedback_delays:
        canvas.line([(40, 95), (130, 95)], "faint" if closed else color, 1.6)
        canvas.text((75, 95), "measured $y(t)$", "muted" if closed else color, 0.92, "above")
        canvas.line([(540, 108), (540, 18), (100, 18), (100, 59), (130, 59)], color if closed else "faint", 1.6)
        canvas.line([(130, 59 if closed else 95), (175, 77)], color, 3)
        canvas.dots([(130, 95), (130, 59), (175, 77), (540, 108)], "ink", 7)
        wire(canvas, [(175, 77), (215, 77)])
        wire(canvas, [(325, 77), (390, 77)])
        block(canvas, (270, 77), count(demo.feedback_delays, "delay"), (110, 36))
        canvas.text((165, 42), "click to flip", "muted", 0.82)
        canvas.grip_areas(
            "loop switch", (118, 50), (186, 104), click=lambda *_: {"loop": "open" if closed else "closed"}
        )
    block(canvas, (445, 108), f"{'-'.join(map(str, demo.network.sizes))} network", (110, 100), lit=True)
    draw_weights(demo, stage, at)
