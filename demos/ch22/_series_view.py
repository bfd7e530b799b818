"""The pictures of a predictor: the series and its forecast, the errors' correlations, the loop, and the magnet."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import regression
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes
from nndgui.model.notation import count, num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, span
from nndgui.picture.axes import ticks
from nndgui.picture.blocks import block, wire
from nndgui.picture.flat import CIRCLE
from nndgui.picture.sketch import pairs

from ._common import SET_COLORS, SETS, pickable, ring, selection, short, thinned
from ._fit_view import regression_plot, write_regression
from ._narx import LONGEST
from ._train_view import draw_weights

if TYPE_CHECKING:
    from .predict import TimeSeriesPrediction as Predict

COLORS = {"open": "teal", "closed": "rose"}
CONTEXT = 60, 300
"""So many rows before the forecast are in view at first: a fifth of the series, within these limits."""
FIELD = np.multiply.outer((0.4, 0.7, 1.0), CIRCLE[2:47:4])


class Clock(NamedTuple):
    """The time axis: its label, the time of the first row, and the step between rows."""

    label: str
    first: float
    step: float

    def __call__(self, rows: Any) -> Any:
        return self.first + self.step * rows

    def row(self, time: float) -> int:
        return round((time - self.first) / self.step)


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

    def draw(self, plot: Plot, t: Array, values: Array, color: str, width: float = 1.0, name: str = "") -> None:
        first, last = np.searchsorted(t, (plot.left, plot.right))
        shown = thinned(np.arange(max(first - 1, 0), min(last + 1, len(t))), 1500)
        width = width if len(shown) < 1000 else 1 / plot.scale
        plot.curve(t[shown], self(values[shown]), color, width, name=name, pin=name == "closed loop")

    def name(self, plot: Plot, text: str) -> None:
        """Part the lane from the one above it, and say what it holds."""
        plot.hline(self.top + 0.02, "muted", 1 / plot.scale, dash="")
        where = plot.offset((plot.left, self.top + 0.02), 10, 0)
        plot.text(where, text, "ink", 0.92, "below right", bold=True, plate=True)


def _shade_sets(demo: Predict, plot: Plot) -> None:
    sets = demo.data.sets
    cuts = np.flatnonzero(np.diff(sets, prepend=-1, append=-1))
    for k, s in enumerate(sets[cuts[:-1]]) if len(cuts) < 10 else ():
        a, b = demo.clock(demo.data.rows[0] - 0.5 + cuts[k : k + 2])
        plot.boxes((a, 0), (b, 1), SET_COLORS[s], 0.06, name=SETS[s])


def _draw_time(demo: Predict, stage: Stage, forecast: Array, ahead: Array, rows: Array) -> Plot:
    y, free, inputs = demo.series, demo.forecast_rows, demo.roles.inputs
    clock, closed = demo.clock, demo.loop == "closed"
    t, future = clock(np.arange(len(y))), clock(np.arange(len(forecast)) + free.start)
    measured = y[free.start :][: len(forecast)]
    errors = {
        "open": (t[rows], y[rows] - ahead),
        "closed": (future[: len(measured)], measured - forecast[: len(measured)]),
    }
    size = min(extent(np.append(errors[demo.loop][1], 0), least=1e-9)[1], float(np.ptp(y)) or 1.0)
    main, wrong = Lane(0.42 if inputs else 0.27, 0.99, *span(y)), Lane(0.01, 0.18 if inputs else 0.22, -size, size)
    u = demo.sheet[inputs[0].name].values if inputs else y
    drive = Lane(0.22, 0.37, *span(u))
    whole, context = bool(stage.display.get("whole series")), int(np.clip(len(y) // 5, *CONTEXT))
    late = max(min(free.start, int(0.85 * len(y))) - context, 0) * (len(y) > 200)
    first, last = 0 if whole else late, max(len(y), free.stop)
    reach = min(ticks(-0.9 * size, 0, 1, False, False))
    marks = (
        main.ticks(4) | {float(wrong(0)): "0", float(wrong(reach[0])): reach[1]} | (drive.ticks(1) if inputs else {})
    )
    across = Axis(short(clock.label), clock(first), clock(last + 0.02 * (last - first)), whole=clock.step == 1)
    plot = stage.plot("series", short(demo.roles.targets[0]), across, Axis("", 0, 1, ticks=marks))

    _shade_sets(demo, plot)
    if inputs:
        drive.draw(plot, t, u, "muted", 1.4)
        drive.name(plot, short(inputs[0].name))
    main.draw(plot, t, y, "faint", 4.0, "measured")
    main.draw(plot, t[rows], ahead, COLORS["open"], 1.2 if closed else 2.0, "open loop")
    wrong.draw(plot, *errors["open"], COLORS["open"], 1.2 if closed else 1.6)
    if closed:
        gap = thinned(np.arange(len(measured)), 200)
        plot.band(future[gap], main(measured[gap]), main(np.nan_to_num(forecast[gap])), COLORS["closed"], 0.16)
        main.draw(plot, future, forecast, COLORS["closed"], 2.4, "closed loop")
        wrong.draw(plot, *errors["closed"], COLORS["closed"], 1.8)
        if demo.runs_away(forecast):
            plot.note("The forecast runs away and is cut off here.", "bad", "above")
    if len(selection(stage, len(y))):
        ring(plot, pairs(t, main(y)), np.arange(len(y)), len(y))
    wrong.name(plot, "error")

    def start(x: float) -> Changes:
        return {"start": int(np.clip(clock.row(x), *demo.starts)), "loop": "closed"}

    def end(x: float) -> Changes:
        return {"horizon": int(np.clip(clock.row(x) + 1 - free.start, 1, LONGEST)), "loop": "closed"}

    color = COLORS["closed"] if closed else "muted"
    plot.probe("start of the forecast", clock(free.start), start, color)
    if closed and plot.left <= (x := clock(free.start)) <= plot.right:  # a label would dodge the flight's line
        roomy = plot.area.right - plot.px((x, 1))[0, 0] > 130 * plot.scale
        plot.text((x, plot.top), "on its own from here", color, 0.92, "below right" if roomy else "below left")
    plot.probe("end of the forecast", clock(free.stop - 1), end, color)
    if late:
        where, changes = plot.offset((plot.left, plot.top), 34, -14), {"@whole series": not whole, **plot.zoom_to(None)}
        plot.button("show the whole series", where, "all rows", changes, "muted", on=whole)
    return plot


def _draw_correlation(stage: Stage, name: str, title: str, values: Array, first: int, bound: float) -> None:
    lags, unit = np.arange(len(values)) + first, bound or 1.0
    reach = max(float(np.nan_to_num(np.abs(values / unit)).max()), 1.4) * 1.4
    low = -reach if first else min(float(np.nan_to_num(values / unit).min()), -1.4) * 1.12
    up = Axis("", low, reach, ticks={})
    plot = stage.plot(name, title, Axis("lag $τ$", first - 0.8, lags[-1] + 0.8, whole=True), up)
    plot.boxes((plot.left, -1), (plot.right, 1), "good", 0.12)
    plot.hline(0, dash="")
    for side in (-1, 1):
        plot.hline(side, "muted", 1.2)
    strays = (np.abs(values) > bound) & ((lags != 0) | bool(first))
    for part, color, shape in ((~strays, "accent", "circle"), (strays, "bad", "diamond")):
        plot.stems(lags[part], values[part] / unit, color, 5.5 if len(lags) < 30 else 4, shape=shape)
    text, color = f"{strays.sum()} of {len(lags) - (not first)} beyond the bounds", "bad" if strays.any() else "good"
    plot.text((plot.right, plot.top), text, color, 0.92, "below left", plate=True)


def _draw_magnet(demo: Predict, stage: Stage, row: int, predicted: float) -> None:
    canvas, top = stage.canvas("magnet", f"Row {row + 1}", 90, 280), span(demo.series)[1]
    strength = float(np.clip(abs(demo.sheet["current"].values[row]) / 4, 0, 1))
    arcs = FIELD * (20, 60 * strength)  # the coil's field grows with the current
    for x, y, color, name in (
        (22, demo.series[row], "paint_steel", "real"),
        (68, predicted, COLORS[demo.loop], "twin"),
    ):
        height = 48 + 205 * float(np.clip(np.nan_to_num(y / top), 0, 1))
        canvas.line([(x, 40), (x, 275)], "edge", 3)
        canvas.segments(arcs[:, :-1] + (x, 40), arcs[:, 1:] + (x, 40), "paint_orange", 1.4, alpha=0.7)
        canvas.box((x - 19, 18), (x + 19, 40), "paint_brown")
        canvas.box((x - 19, 18), (x + 19, 40), "paint_orange", strength)
        canvas.segments(pairs(x - 19, [23, 29, 35]), pairs(x + 19, [23, 29, 35]), "paint_black", 1, alpha=0.4)
        canvas.box((x - 18, height - 7), (x + 18, height + 7), color, radius=3)
        canvas.text((x, height + 7), num(y, 3), "ink", 1.0, "above", plate=True, fit=42)
        canvas.text((x, 7), name, "ink", 1.0)


def draw(demo: Predict, stage: Stage, at: Moment[Epoch]) -> None:
    seen, forecast, magnet = demo.seen(at), demo.forecast_to_draw(at), demo.table == "maglev"
    second = "cross" if demo.roles.inputs else "auto"
    top = f"series series series {'magnet' if magnet else 'series'}"
    stage.layout(top, f"auto {second} line line", widths=(1, 1, 0.5, 0.5), heights=(2.1, 1))
    rows, ahead, free = demo.data.rows[seen.index], demo.in_units(seen.a[:, 0]), demo.forecast_rows
    plot = _draw_time(demo, stage, forecast, ahead, rows)
    if magnet:
        free = range(min(free.start, len(demo.series) - 1), min(free.stop, len(demo.series)))
        pointer = plot.pointer if at.phase >= 1 else None
        flown = at.phase * (len(free) - 1) if pointer is None else demo.clock.row(pointer[0]) - free.start
        k = int(np.clip(flown, 0, len(free) - 1))
        looped = forecast[k] if k < len(forecast) else np.nan
        _draw_magnet(demo, stage, free[k], looped if demo.loop == "closed" else np.interp(free[k], rows, ahead))
        plot.vline(demo.clock(free[k]), "ink", 1.0, dash="")

    white, part = demo.whiteness(seen), seen.by_set[s := seen.which(demo.subset)]
    _draw_correlation(stage, "auto", "Autocorrelation $R_e(τ)$", white.autocorrelation, 0, white.auto_bound)
    if white.cross_correlation is not None and white.cross_bound is not None:
        lags = len(white.cross_correlation) // 2
        _draw_correlation(
            stage, "cross", "With the input: $R_{ue}(τ)$", white.cross_correlation, -lags, white.cross_bound
        )
    xy, across = pairs(demo.series[rows[part]], ahead[part]), Axis("measured", *span(demo.series), ticks={})
    fitted, shown = regression(*xy.T), thinned(xy, 250)
    line = regression_plot(stage, "line", f"{SETS[s].capitalize()}, one step", across, "predicted", fitted)
    line.dots(shown, COLORS["open"], 3.5, alpha=0.7)
    ring(line, xy, rows[part], len(demo.series))
    write_regression(line, fitted)
    pickable(line, "example", shown, thinned(rows[part], 250))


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
    draw_weights(demo, stage, at, names=(demo.input_headings, demo.roles.targets))
