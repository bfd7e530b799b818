"""The Analyze stage of a fit: the response through the data, the regression plots and the error histogram."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import Regression
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Panel, Plot, Stage, span
from nndgui.picture.contours import grid
from nndgui.picture.sketch import pairs
from nndgui.picture.space import Sheet

from ._common import (
    SET_COLORS,
    SET_SHAPES,
    SETS,
    chosen_target,
    corner,
    pickable,
    ring,
    select,
    selection,
    short,
    thinned,
)
from ._data_view import draw_histogram
from ._probe_view import defined, hatch, probed, reach
from ._rows_view import draw_rows
from ._train_view import draw_progress
from ._trained import Outputs

if TYPE_CHECKING:
    from .fit import FunctionApproximation as Fit

CELLS = 16


def regression_plot(stage: Stage, name: str, title: str, across: Axis, up: str, line: Regression) -> Plot:
    """Axes for outputs against targets, with the line a = t and the fitted one."""
    plot, limits = stage.plot(name, title, across, across._replace(label=up)), across[1:3]
    plot.straight((0, 0), (1, 1), "faint", 1.2, dash="dash")
    if line.slope == line.slope:
        plot.curve(limits, line.slope * np.array(limits) + line.offset, "ink", 1.2)
    return plot


def write_regression(plot: Plot, line: Regression) -> None:
    """R, m and c, over the points. Where the fitted line runs through the lower corner, m and c follow R."""
    if line.slope == line.slope:
        plot.text((plot.left, plot.top), f"$R = {num(line.r, 5)}$", "ink", 0.95, "below right", gap=4, plate=True)
        low = line.slope * plot.right + line.offset < 0.7 * plot.bottom + 0.3 * plot.top
        start, first = ((plot.left, plot.top), -17) if low else ((plot.right, plot.bottom), 14)
        for i, text in enumerate((f"$m = {num(line.slope, 3)}$", f"$c = {num(line.offset, 2)}$")):
            where = plot.offset(start, 0, first - 14 * i)
            plot.text(where, text, "muted", 0.85, "below right" if low else "above left", gap=3, plate=True)


def _dots(panel: Panel, points: Array, sets: Array, size: float) -> None:
    for s in np.unique(sets):
        panel.dots(points[sets == s], SET_COLORS[s], size, shape=SET_SHAPES[s], alpha=0.85)


def _draw_curve(demo: Fit, stage: Stage, at: Moment[Epoch], j: int) -> Panel:
    sheet, data, one, target = demo.sheet, demo.data, demo.roles.inputs[0], demo.roles.targets[j]
    up = (short(target), *span(demo.targets[:, j], pad=0.25))
    plot = stage.plot("fit", "Fit", (short(one.name), *reach(demo, one, 0.2)), up)
    x = plot.across(201)
    scaled = demo.varied({one.name: defined(one, x)})
    each = demo.answer(at, scaled)[..., j]
    hatch(plot, x, demo.extrapolates(scaled), "far from training rows")
    plot.curve(x, demo.linear(data.recipe.projected(scaled), j), "muted", 1.4, dash="dash", name="linear")
    if len(each) > 1:
        plot.band(x, each.min(axis=0), each.max(axis=0), "violet", 0.22, name=f"spread of {len(each)}")
    xy, shown = pairs(sheet[one.name].values[data.rows], demo.targets[:, j]), thinned(np.arange(len(data.rows)))
    _dots(plot, xy[shown], data.sets[shown], 8 if len(shown) < 150 else 4)
    plot.curve(x, each.mean(axis=0), "ink", 2.6, name="network", pin=True)
    ring(plot, xy, data.rows, sheet.length)
    rows = data.rows[shown]

    def put(row: int, point: Array) -> Changes:
        return {"table": sheet.edited(row, {one.name: point[0], target: point[1]})}

    plot.handles(
        "point", xy[shown], lambda i, p: put(int(rows[i]), p), None, click=lambda i, _: select(rows[i]),
        remove=lambda i, _: {"table": sheet.select(np.delete(np.arange(sheet.length), rows[i])), "@rows": None},
    )  # fmt: skip
    plot.background("add a point", click=lambda p: put(sheet.length, p))
    here, answer = demo.probe_row[one.name].values[0], demo.answer(at, demo.probe_point).mean(axis=0)[0, j]
    beyond = demo.extrapolates(demo.probe_point)[0]
    plot.dots((here, answer), "warn" if beyond else "ink", 9)
    label = f"{num(answer, 3)}: extrapolating" if beyond else num(answer, 3)
    plot.probe(
        "probe", here, lambda to: probed(demo, {one.name: float(to)}), "warn" if beyond else "muted", label=label
    )
    return plot


def _draw_surface(demo: Fit, stage: Stage, at: Moment[Epoch], j: int) -> Panel:
    data, inputs = demo.data, demo.roles.inputs
    x, y = ((short(one.name, 14), *reach(demo, one, 0.04)) for one in inputs)
    up = (short(demo.roles.targets[j], 14), *span(demo.targets[:, j], pad=0.1))
    space = stage.space("surface", "Response: bare wire where it is only a guess", x, y, up, height=0.6)
    key = (at.step.x.tobytes(), j, demo.transfer, id(data), space.view)

    def mesh() -> tuple[Any, Array, Any]:
        """The response on the surface's grid, and which of its points touch a stretch that has data."""
        xy = grid(*np.linspace(space.lo[:2], space.hi[:2], CELLS + 1).T)
        scaled = demo.varied({one.name: defined(one, xy[..., k].ravel()) for k, one in enumerate(inputs)})
        z = demo.answer(at, scaled).mean(axis=0)[:, j].reshape(xy.shape[:-1])
        near = np.pad(~demo.extrapolates(scaled).reshape(z.shape), 1)
        return data, np.dstack([xy, z]), sliding_window_view(near, (3, 3)).any(axis=(2, 3))

    _, points, near = stage.keep(("mesh", key), mesh)
    wires = np.full((2, CELLS + 1, CELLS + 2, 3), np.nan)
    wires[0, :, :-1], wires[1, :, :-1] = points, points.swapaxes(0, 1)
    space.line(space.inside(wires), "faint", 1 / space.scale)
    space.surface(Sheet(lambda _: np.where(near, points[..., 2], np.nan), "terrain", 0.8), cells=CELLS, key=key)
    shown = thinned(np.arange(len(data.rows)), 300)
    rows = data.rows[shown]
    points = np.column_stack([*(demo.sheet[one.name].values[rows] for one in inputs), demo.targets[shown, j]])
    _dots(space, points, data.sets[shown], 7)
    ring(space, points, rows, demo.sheet.length)
    pickable(space, "row on the surface", points, rows)
    return space


def _draw_regressions(demo: Fit, stage: Stage, seen: Outputs, j: int, roomy: bool) -> None:
    """A plot for each set. Without validation rows, their place goes to the linear regression."""
    (t, a), rows = demo.pairs(seen, j), demo.data.rows[seen.index]
    across, lines = Axis("target $t$", *span(t, pad=0.14), ticks=None if roomy else {}), demo.regressions(seen, j)
    plots = [(SETS[s], SETS[s].capitalize(), part, a[part], lines[s]) for s, part in enumerate(seen.by_set)]
    if not len(seen.by_set[1]):
        s, linear, line = demo.rival(seen, j)
        plots[1] = ("linear", f"{SETS[s].capitalize()}: linear regression", seen.by_set[s], linear, line)
        plots[0] = ("training", "Training + validation" if demo.pools and demo.split[1] else "Training", *plots[0][2:])
    for name, title, part, outputs, line in plots:
        plot, xy = regression_plot(stage, name, title, across, "output $a$", line), pairs(t[part], outputs)
        if not len(part):
            plot.note("no rows")
        # The largest errors are always among the points drawn, so that outliers can be found.
        worst = seen.keep(("worst", name, j), lambda xy=xy: np.argsort(-np.abs(xy @ (1, -1)))[:20])  # type: ignore[misc]
        shown = np.union1d(thinned(np.arange(len(part)), 250), worst)
        _dots(plot, xy[shown], seen.sets[part[shown]], (5.5 if len(shown) < 150 else 3.5) + roomy)
        ring(plot, xy, rows[part], demo.sheet.length)
        write_regression(plot, line)
        pickable(plot, f"{name} row", xy[shown], rows[part[shown]])


def draw(demo: Fit, stage: Stage, at: Moment[Epoch]) -> None:
    inputs, targets = demo.roles.inputs, demo.roles.targets
    j, seen = chosen_target(stage.display, len(targets)), demo.seen(at)
    last = "rows" if len(selection(stage, demo.sheet.length)) else "progress"
    four = "training validation test all" if len(seen.by_set[1]) else "training test all linear"
    first, second, third, fourth = four.split()
    if drawn := len(inputs) <= 2 and not any(one.categories for one in inputs):
        main = "fit" if len(inputs) == 1 else "surface"
        if stage.is_wide(2.2):
            stage.layout(f"{main} {first} {second} errors", f"{main} {third} {fourth} {last}", widths=(2.4, 1, 1, 1.45))
        else:
            stage.layout(
                f"{main} {main} {main} errors errors", f"{main} {main} {main} {last} {last}",
                f"{first} {second} {third} {third} {fourth}", widths=(1, 1, 0.4, 0.6, 1), heights=(1, 1, 1.05),
            )  # fmt: skip
        (_draw_curve if len(inputs) == 1 else _draw_surface)(demo, stage, at, j)
    else:
        stage.layout(f"{first} {second} errors", f"{third} {fourth} {last}", widths=(1, 1, 1.3))
    _draw_regressions(demo, stage, seen, j, not drawn)
    title, errors = "Errors $t − a$" + " of a sample" * seen.sampled, np.subtract(*demo.pairs(seen, j))
    draw_histogram(stage, "errors", title, errors, seen.sets, demo.data.rows[seen.index], demo.bins, len(targets) == 1)
    if len(targets) > 1:
        panel = stage.panels["errors"]
        panel.button("next target", corner(panel, 70, 16), f"{short(targets[j], 14)} ›", {"@target": j + 1})
    if last == "rows":
        draw_rows(demo, stage, "rows")
    else:
        draw_progress(stage, at)
