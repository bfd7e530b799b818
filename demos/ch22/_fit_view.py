"""The Analyze stage of a fit: the response through the data, the regression plots and the error histogram."""

from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nndgui.demo import Array, Axis, Changes, Figure, Moment, Panel, Plot, Stage, _, num, pairs, span
from nndgui.engine.workbench.assessment import Regression
from nndgui.engine.workbench.preprocessing import TEST
from nndgui.engine.workbench.training import Epoch
from nndgui.picture.contours import grid
from nndgui.picture.space import Sheet

from ._common import (
    ROWS,
    SET_COLORS,
    SET_LABELS,
    SET_SHAPES,
    SETS,
    TARGET,
    chosen_target,
    corner,
    pickable,
    ring,
    select,
    thinned,
)
from ._data_view import draw_histogram
from ._fitting import Fitting
from ._probe_view import defined, hatch, probed, reach, scaled_points
from ._rows_view import show_with_rows
from ._task import Outputs
from ._train_view import draw_progress

CELLS = 16
MAP_CELLS = 28
NEAR = 0.06
"""The map shows the output up to this distance from a row, as a share of its axes."""
WARNING_SPOTS = grid(np.linspace(0.28, 0.72, 9), np.linspace(0.1, 0.9, 13)).reshape(-1, 2)
"""The places that leave room for the map's warning, as shares of its axes."""
REGRESSION_TITLES = (
    _("Training rows: output against target"),
    _("Validation rows: output against target"),
    _("Test rows: output against target"),
    _("All rows: output against target"),
)
ROWS_LABELS = (_("Training rows"), _("Validation rows"), _("Test rows"), _("All rows"))


def regression_plot(stage: Stage, name: str, title: str, across: Axis, up: str, line: Regression) -> Plot:
    """Axes for outputs against targets, with the line a = t and the fitted one."""
    plot = stage.plot(name, title, across, across._replace(label=up))
    limits = across[1:3]
    plot.straight((0, 0), (1, 1), color="faint", width=1.2, dash="dash")
    if line.slope == line.slope:
        plot.curve(limits, line.slope * np.array(limits) + line.offset, color="ink", width=1.2)
    return plot


def write_regression(plot: Plot, line: Regression) -> None:
    """The correlation R, in the corner above the points."""
    if not np.isnan(line.r):
        text = f"$R = {num(line.r, digits=5)}$"
        plot.text((plot.left, plot.top), text, color="ink", size=1.1, side="below right", gap=4, plate=True)


def _dots(panel: Panel, points: Array, sets: Array, size: float, *, named: bool = False) -> None:
    for s in np.unique(sets):
        panel.dots(
            points[sets == s],
            color=SET_COLORS[s],
            size=size,
            shape=SET_SHAPES[s],
            alpha=0.85,
            name=SET_LABELS[s] if named else "",
        )


def _draw_curve(fit: Fitting, stage: Stage, at: Moment[Epoch]) -> None:
    j = chosen_target(stage.display, len(fit.roles.targets))
    sheet = fit.sheet
    data = fit.data
    one = fit.roles.inputs[0]
    target = fit.roles.targets[j]
    up = (fit.label(target), *span(fit.targets[:, j], pad=0.25))
    plot = stage.plot(
        "fit",
        _("The curve is reliable only near the training rows"),
        (fit.label(one.name), *reach(fit.probing, one, 0.2)),
        up,
    )
    x = plot.across(201)
    scaled = fit.probing.varied({one.name: defined(one, x)})
    each = fit.probing.answer(at, scaled)[..., j]
    hatch(plot, x, fit.probing.extrapolates(scaled), _("no data"))
    plot.curve(
        x,
        fit.linear(data.recipe.projected(scaled), j),
        color="muted",
        width=1.4,
        dash="dash",
        name=_("linear regression"),
    )
    if len(each) > 1:
        plot.band(x, each.min(axis=0), each.max(axis=0), color="violet", alpha=0.22, name=_("range of the committee"))
    xy = pairs(sheet[one.name].values[data.rows], fit.targets[:, j])
    shown = thinned(np.arange(len(data.rows)))
    _dots(plot, xy[shown], data.sets[shown], 10 if len(shown) < 150 else 4, named=True)
    plot.curve(x, each.mean(axis=0), color="ink", width=2.6, name=_("network"), pin=True)
    ring(plot, xy, data.rows, sheet.length)
    rows = data.rows[shown]

    def put(row: int, point: Array) -> Changes:
        return {"table": sheet.edited(row, {one.name: point[0], target: point[1]})}

    plot.handles(
        "point",
        xy[shown],
        lambda i, p: put(int(rows[i]), p),
        color=None,
        click=lambda i, _point: select(rows[i]),
        remove=lambda i, _point: {"table": sheet.select(np.delete(np.arange(sheet.length), rows[i])), ROWS: None},
    )
    plot.background("add a point", click=lambda p: put(sheet.length, p))
    here = fit.probing.probe_row[one.name].values[0]
    answer = fit.probing.answer(at, fit.probing.probe_point).mean(axis=0)[0, j]
    beyond = fit.probing.extrapolates(fit.probing.probe_point)[0]
    plot.dots((here, answer), color="warn" if beyond else "ink", size=9)
    label = _("{output}: extrapolating").format(output=num(answer, digits=3)) if beyond else num(answer, digits=3)
    plot.probe(
        "probe",
        here,
        lambda to: probed(fit.probing, {one.name: float(to)}),
        color="warn" if beyond else "muted",
        label=label,
    )


def _draw_map(fit: Fitting, stage: Stage, at: Moment[Epoch]) -> None:
    """The response to two inputs from above. It is veiled where no training rows are near."""
    j = chosen_target(stage.display, len(fit.roles.targets))
    data, probing, inputs = fit.data, fit.probing, fit.roles.inputs
    across, up = (Axis(fit.label(one.name, 14), *reach(probing, one, 0.12)) for one in inputs)
    title = _("Near the training rows, the color shows the network's output for {target}")
    plot = stage.plot("map", title.format(target=fit.label(fit.roles.targets[j], 14)), across, up)

    def output(xy: Array) -> Array:
        return probing.answer(at, scaled_points(probing, xy)).mean(axis=0)[:, j].reshape(xy.shape[:-1])

    shown = thinned(np.arange(len(data.rows)), 300)
    rows = data.rows[shown]
    points = pairs(*(fit.sheet[one.name].values[rows] for one in inputs))
    trained = points[data.sets[shown] != TEST]
    low, size = np.array([across.lo, up.lo]), np.array([across.hi - across.lo, up.hi - up.lo])

    def distance(xy: Array) -> Array:
        """To the nearest of these rows, as a share of the axes."""
        squares = np.square((xy[..., None, :] - trained) / size).sum(axis=-1)
        return np.sqrt(np.fmin.reduce(squares, axis=-1, initial=1.0))

    def emptiest() -> Array:
        """The place for a warning, or no place if the rows fill the plot."""
        spots = low + size * WARNING_SPOTS
        spot = spots[[distance(spots).argmax()]]
        return spot[probing.extrapolates(scaled_points(probing, spot)) & (distance(spot) > 2 * NEAR)]

    response, places = (at.step.x.tobytes(), j, fit.training.transfer, id(data)), (trained.tobytes(), size.tobytes())
    plot.field(output, colors="terrain", limits=span(fit.targets[:, j]), cells=MAP_CELLS, key=response)
    plot.contours(distance, levels=[NEAR], color="muted", fill=("", "paper"), alpha=0.9, cells=64, key=places)
    for spot in stage.keep(("emptiest", places), emptiest):
        warning = _("No data here:\nthe output is not reliable")
        plot.label(spot, warning, color="warn", size=1.25, side="center", bold=True)
    _dots(plot, points, data.sets[shown], 11 if len(shown) < 150 else 5, named=True)
    tested = np.flatnonzero(data.sets[shown] == TEST)
    if len(tested):
        i = tested[fit.targets[shown[tested], j].argmin()]
        a = probing.answer(at, data.scaled[shown[[i]]]).mean(axis=0)[0, j]
        text = _("A test row:\ntarget {t}, output {a}").format(t=num(fit.targets[shown[i], j], 3), a=num(a, 3))
        is_high = points[i, 1] > low[1] + size[1] / 2
        tail = plot.offset(points[i], 0, -48 if is_high else 48)
        plot.arrow(tail, plot.offset(points[i], 0, -8 if is_high else 8), color=SET_COLORS[TEST], width=2)
        plot.label(tail, text, color=SET_COLORS[TEST], size=1.1, side="below" if is_high else "above", gap=2, bold=True)
    ring(plot, points, rows, fit.sheet.length)
    pickable(plot, "row on the map", points, rows)


def _draw_surface(fit: Fitting, stage: Stage, at: Moment[Epoch]) -> None:
    j = chosen_target(stage.display, len(fit.roles.targets))
    data = fit.data
    inputs = fit.roles.inputs
    x, y = ((fit.label(one.name, 14), *reach(fit.probing, one, 0.04)) for one in inputs)
    up = (fit.label(fit.roles.targets[j], 14), *span(fit.targets[:, j], pad=0.1))
    space = stage.space(
        "surface", _("Where the surface has no color, there are no data and it is unreliable"), x, y, up, height=0.6
    )
    key = (at.step.x.tobytes(), j, fit.training.transfer, id(data), space.view)

    def mesh() -> tuple[Any, Array, Any]:
        """The response on the surface's grid, and which of its points touch a stretch that has data."""
        xy = grid(*np.linspace(space.lo[:2], space.hi[:2], CELLS + 1).T)
        scaled = scaled_points(fit.probing, xy)
        z = fit.probing.answer(at, scaled).mean(axis=0)[:, j].reshape(xy.shape[:-1])
        near = np.pad(~fit.probing.extrapolates(scaled).reshape(z.shape), 1)
        return data, np.dstack([xy, z]), sliding_window_view(near, (3, 3)).any(axis=(2, 3))

    _data, points, near = stage.keep(("mesh", key), mesh)
    wires = np.full((2, CELLS + 1, CELLS + 2, 3), np.nan)
    wires[0, :, :-1] = points
    wires[1, :, :-1] = points.swapaxes(0, 1)
    space.line(space.inside(wires), color="muted", width=1 / space.scale, alpha=0.5)
    space.surface(Sheet(lambda _xy: np.where(near, points[..., 2], np.nan), "terrain", 0.8), cells=CELLS, key=key)
    shown = thinned(np.arange(len(data.rows)), 300)
    rows = data.rows[shown]
    points = np.column_stack([*(fit.sheet[one.name].values[rows] for one in inputs), fit.targets[shown, j]])
    _dots(space, points, data.sets[shown], 9, named=True)
    ring(space, points, rows, fit.sheet.length)
    pickable(space, "row on the surface", points, rows)


def _draw_outputs(
    fit: Fitting, stage: Stage, seen: Outputs, name: str, title: str, s: int, a: Array, line: Regression
) -> None:
    """The outputs `a` for set number s, against their targets."""
    j = chosen_target(stage.display, len(fit.roles.targets))
    t = fit.pairs(seen, j)[0]
    part = seen.by_set[s]
    rows = fit.data.rows[seen.index[part]]
    plot = regression_plot(stage, name, title, Axis(_("target $t$"), *span(t, pad=0.14)), _("output $a$"), line)
    if not len(part):
        plot.note(_("This set has no rows."))
    xy = pairs(t[part], a)
    # The largest errors are always among the points drawn, so that outliers can be found.
    worst = seen.keep(("worst", name, j), lambda: np.argsort(-np.abs(t[part] - a))[:20])
    shown = np.union1d(thinned(np.arange(len(part)), 250), worst)
    _dots(plot, xy[shown], seen.sets[part[shown]], 9 if len(shown) < 150 else 4.5)
    ring(plot, xy, rows, fit.sheet.length)
    write_regression(plot, line)
    pickable(plot, f"{name} row", xy[shown], rows[shown])


def _draw_set(fit: Fitting, s: int, stage: Stage, at: Moment[Epoch]) -> None:
    seen = fit.training.seen(at)
    j = chosen_target(stage.display, len(fit.roles.targets))
    a = fit.pairs(seen, j)[1][seen.by_set[s]]
    _draw_outputs(fit, stage, seen, SETS[s], REGRESSION_TITLES[s], s, a, fit.regressions(seen, j)[s])


def _draw_linear(fit: Fitting, stage: Stage, at: Moment[Epoch]) -> None:
    seen = fit.training.seen(at)
    s, a, line = fit.rival(seen, chosen_target(stage.display, len(fit.roles.targets)))
    _draw_outputs(fit, stage, seen, "linear", _("A linear regression, for comparison"), s, a, line)


def _draw_errors(fit: Fitting, stage: Stage, at: Moment[Epoch]) -> None:
    seen = fit.training.seen(at)
    t, a = fit.pairs(seen, chosen_target(stage.display, len(fit.roles.targets)))
    title = _("Errors of a sample") if seen.sampled else _("Errors of all rows")
    rows = fit.data.rows[seen.index]
    draw_histogram(stage, "errors", title, t - a, seen.sets, rows, bins=fit.bins, label="$t − a$")


def _offer_next_target(fit: Fitting, stage: Stage) -> None:
    """With several targets, a button on the first plot goes through them."""
    targets = fit.roles.targets
    if len(targets) > 1:
        j = chosen_target(stage.display, len(targets))
        panel = stage.shown[0]
        panel.button("next target", corner(panel, 70, 48), f"{fit.label(targets[j], 14)} ›", {TARGET: j + 1})


def draw(fit: Fitting, stage: Stage, at: Moment[Epoch]) -> None:
    """One or two inputs are drawn with the response. Otherwise the test rows are the main figure."""
    inputs = fit.roles.inputs
    seen = fit.training.seen(at)
    sets = {
        s: Figure(SETS[s], ROWS_LABELS[s], partial(_draw_set, fit, s))
        for s, part in enumerate(seen.by_set)
        if len(part)
    }
    tested = sets.pop(seen.which("test"))
    errors = Figure("errors", _("Error histogram"), partial(_draw_errors, fit))
    linear = Figure("linear", _("Linear regression"), partial(_draw_linear, fit))
    more = [*sets.values(), Figure("progress", _("Progress"), draw_progress)]
    if len(inputs) > 2 or any(one.categories for one in inputs):
        show_with_rows(fit.demo, stage, tested, linear, errors, more=more)
    elif len(inputs) == 1:
        curve = Figure("fit", _("Fitted curve"), partial(_draw_curve, fit))
        show_with_rows(fit.demo, stage, curve, tested, errors, more=[linear, *more], share=0.62)
    else:
        above = Figure("map", _("Map of the rows"), partial(_draw_map, fit))
        surface = Figure("surface", _("Fitted surface"), partial(_draw_surface, fit))
        show_with_rows(fit.demo, stage, above, tested, more=[surface, errors, linear, *more])
    _offer_next_target(fit, stage)
