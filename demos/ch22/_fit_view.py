"""The Analyze stage of a fit: the response through the data, the regression plots and the error histogram."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import Regression
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Panel, Plot, Stage, span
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
from ._data_view import draw_histogram, draw_rows
from ._probe_view import defined, hatch, probed, reach
from ._train_view import draw_progress

if TYPE_CHECKING:
    from .fit import FunctionApproximation as Fit


def regression_plot(
    stage: Stage, name: str, title: str, limits: tuple[float, float], line: Regression, labelled: bool
) -> Plot:
    """Axes for outputs against targets, with the line a = t and the fitted one."""
    plot = stage.plot(name, title, ("target $t$" * labelled, *limits), ("output $a$" * labelled, *limits))
    plot.straight((0, 0), (1, 1), "faint", 1.2, dash="dash")
    if line.slope == line.slope:
        plot.curve(limits, line.slope * np.array(limits) + line.offset, "ink", 1.2)
        plot.text((plot.left, plot.top), f"$R = {num(line.r, 5)}$", "ink", 0.85, "below right", gap=5)
        for up, text in ((15, f"$m = {num(line.slope, 3)}$"), (0, f"$c = {num(line.offset, 2)}$")):
            where = plot.offset((plot.right, plot.bottom), 0, up)
            plot.text(where, text, "muted", 0.82, "above left", gap=4, plate=True)
    return plot


def _dots(panel: Panel, points: Array, sets: Array, size: float, named: bool = False) -> None:
    for s in np.unique(sets):
        panel.dots(points[sets == s], SET_COLORS[s], size, shape=SET_SHAPES[s], alpha=0.85, name=SETS[s] * named)


def _draw_curve(demo: Fit, stage: Stage, at: Moment[Epoch], j: int) -> Panel:
    sheet, data, one, target = demo.sheet, demo.data, demo.roles.inputs[0], demo.roles.targets[j]
    up = (short(target), *span(demo.targets[:, j], pad=0.25))
    plot = stage.plot("fit", "Fit", (short(one.name), *reach(demo, one)), up)
    x = plot.across(201)
    scaled = demo.varied({one.name: defined(one, x)})
    each = demo.answer(at, scaled)[..., j]
    hatch(plot, x, demo.extrapolates(scaled))
    if len(each) > 1:
        plot.band(x, each.min(axis=0), each.max(axis=0), "ink", 0.12)
    xy, shown = pairs(sheet[one.name].values[data.rows], demo.targets[:, j]), thinned(np.arange(len(data.rows)))
    _dots(plot, xy[shown], data.sets[shown], 7 if len(shown) < 150 else 4, True)
    plot.curve(x, each.mean(axis=0), "ink", 2.2, pin=True)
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
    space = stage.space("surface", "Response", x, y, up, height=0.8)

    def response(xy: Array) -> Array:
        columns = {one.name: defined(one, xy[..., k].ravel()) for k, one in enumerate(inputs)}
        return demo.answer(at, demo.varied(columns)).mean(axis=0)[:, j].reshape(xy.shape[:-1])

    space.surface(Sheet(response, "terrain", 0.7), cells=16, key=(at.step.x.tobytes(), j, demo.transfer))
    shown = thinned(np.arange(len(data.rows)), 300)
    rows = data.rows[shown]
    points = np.column_stack([*(demo.sheet[one.name].values[rows] for one in inputs), demo.targets[shown, j]])
    _dots(space, points, data.sets[shown], 6, True)
    ring(space, points, rows, demo.sheet.length)
    pickable(space, "row on the surface", points, rows)
    return space


def draw(demo: Fit, stage: Stage, at: Moment[Epoch]) -> None:
    inputs, targets, length = demo.roles.inputs, demo.roles.targets, demo.sheet.length
    j, seen = chosen_target(stage.display, len(targets)), demo.seen(at)
    last = "rows" if len(selection(stage, length)) else "progress"
    drawn = len(inputs) <= 2 and not any(one.categories for one in inputs)
    second = "validation" if len(seen.by_set[1]) else "training"
    if drawn:
        main = "fit" if len(inputs) == 1 else "surface"
        stage.layout(
            f"{main} training {second}",
            f"{main} test all",
            f"errors {last} {last}",
            widths=(1.8, 1, 1),
            heights=(1, 1, 0.95),
        )
        (_draw_curve if len(inputs) == 1 else _draw_surface)(demo, stage, at, j)
    elif second == "validation":
        stage.layout("training validation test all", f"errors errors {last} {last}", heights=(1, 1.1))
    else:
        stage.layout(
            "training training test test all all", f"errors errors errors {last} {last} {last}", heights=(1.2, 1)
        )

    (t, a), rows = demo.pairs(seen, j), demo.data.rows[seen.index]
    limits = span(t, pad=0.14)
    for s, (part, line) in enumerate(zip(seen.by_set, demo.regressions(seen, j), strict=True)):
        if s == 1 and second != "validation":
            continue
        plot = regression_plot(
            stage, SETS[s], SETS[s].capitalize() + ": $a$ against $t$" * drawn, limits, line, not drawn
        )
        if not len(part):
            plot.note("no rows")
        # The largest errors are always among the points drawn, so that outliers can be found.
        worst = seen.keep(("worst", s, j), lambda part=part: part[np.argsort(-np.abs(t - a)[part])[:20]])  # type: ignore[misc]
        shown = np.union1d(thinned(part, 250), worst)
        _dots(plot, pairs(t[shown], a[shown]), seen.sets[shown], 5 if len(shown) < 150 else 3.5)
        ring(plot, pairs(t[part], a[part]), rows[part], length)
        pickable(plot, f"{SETS[s]} row", pairs(t[shown], a[shown]), rows[shown])
    title = "Errors $t − a$" + " of a sample" * seen.sampled
    draw_histogram(stage, "errors", title, "", t - a, seen.sets, rows, demo.bins)
    if len(targets) > 1:
        panel = stage.panels["errors"]
        panel.button("next target", corner(panel, 70, 16), f"{short(targets[j], 14)} ›", {"@target": j + 1})
    if last == "rows":
        draw_rows(demo, stage, "rows")
    else:
        draw_progress(stage, at)
