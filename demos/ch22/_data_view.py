"""The Data stage: the roles of the table's columns, their distributions and their principal components."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import bins_of
from nndgui.model.demo import Changes, Verdict
from nndgui.model.notation import count, frac, literal, num, signed
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, series, shape_of, span
from nndgui.picture.sketch import pairs

from ._common import BRIEF_SETS, SELECTED, SET_COLORS, SETS, percent, place, select, selection, short, thinned
from ._rows_view import draw_rows

if TYPE_CHECKING:
    from ._sheet import OnTable

    Demo = OnTable[Any]


def data_verdict(demo: Demo) -> Verdict:
    data, sizes = demo.data, np.bincount(demo.data.sets, minlength=3)
    shares = ", ".join(f"{n:,} {name}" for n, name in zip(sizes, SETS, strict=False) if n)
    text = f"{len(data.rows):,} row{'s' * (len(data.rows) > 1)} of {count(data.points.shape[1], 'input')}"
    text += f": {shares}." if (divided := sizes[1:].any()) else ", all used for training."
    if demo.notes:
        return Verdict(f"{text} {literal(demo.notes[0])}", "warn")
    return Verdict(text + " Only the training rows set the scaling." * bool(divided))


def _focus(demo: Demo, display: Mapping[str, Any]) -> int:
    """The column that was clicked, or else the first input that is a number, or else the target."""
    names = demo.sheet.names
    if display.get("column") is None:
        numbers = [one.name for one in demo.roles.inputs if not one.categories]
        return names.index([*numbers, *demo.roles.targets, names[0]][0])
    return place(display, "column", len(names))


def working(demo: Demo, at: Moment[Any]) -> list[str]:
    name, lines = demo.sheet.names[_focus(demo, at.display)], list[str]()
    if demo.scaling != "none" and (scaling := demo.scaling_of(name)):
        rule = frac("p − mean", "std") if demo.scaling == "zscore" else f"2{frac('p − min', 'max − min')} − 1"
        scaled = frac(f"p {signed(-scaling[0])}", num(scaling[1]))
        lines += [f"Scaling of {short(name)}:", f"$p^n = {rule} = {scaled}$"]
    else:
        lines.append(f"{short(name)} is {'not used' if _role(demo, name) == 'unused' else 'not scaled as a number'}.")
    if projection := demo.data.recipe.projection:
        kept, total = projection.vectors.shape
        share = percent(projection.explained[:kept].sum())
        lines.append(f"PCA keeps {kept} of {count(total, 'component')}, with {share} of the variance.")
    return lines + [literal(note) for note in demo.notes[:8]]


def _role(demo: Demo, name: str) -> str:
    inputs = [one.name for one in demo.roles.inputs]
    return demo.role_of_targets if name in demo.roles.targets else "input" if name in inputs else "unused"


def _draw_columns(demo: Demo, stage: Stage, focus: int) -> None:
    sheet, categorical, functions = demo.sheet, demo.named("categorical"), demo.functions

    def row(j: int) -> list[Any]:
        column = sheet[sheet.names[j]]
        kind = "date" if column.dates else "number" if column.numeric and column.name not in categorical else "category"
        return [short(column.name), _role(demo, column.name), functions.get(column.name, kind), str(column.gaps)]

    stage.table(
        "columns", "Columns", ["name", "role", "type", "gaps"], len(sheet.names), row, current=focus,
        click=lambda j: {"@column": j}, shares=(1.9, 1, 1.2, 0.75),
        colors=lambda j: {"input": "ink", "unused": "muted"}.get(_role(demo, sheet.names[j]), SELECTED),
    )  # fmt: skip

    name, inputs = sheet.names[focus], [one.name for one in demo.roles.inputs]
    others, role = [one for one in inputs if one != name], _role(demo, name)
    target = "target_columns" if "target_columns" in demo.parameters else "label_column"
    rest = {target: [one for one in demo.roles.targets if one != name] or None} if name in demo.roles.targets else {}

    def toggled(parameter: str) -> Changes:
        on = name in demo.named(parameter)
        kinds = ("categorical", "log_columns", "reciprocal_columns")
        return {k: [n for n in demo.named(k) if n != name] + [name] * (k == parameter and not on) for k in kinds}

    canvas = stage.canvas("roles", "", 318, 20)
    choices: list[tuple[str, float, Changes, bool]] = [
        ("input", 22, {**rest, "input_columns": [*others, name]}, role == "input"),
        (demo.role_of_targets, 74, {target: [name]}, role == demo.role_of_targets),
        ("unused", 133, {**rest, "input_columns": others}, role == "unused"),
        ("category", 208, toggled("categorical"), name in categorical),
        ("ln p", 265, toggled("log_columns"), functions.get(name) == "logarithm"),
        ("1/p", 303, toggled("reciprocal_columns"), functions.get(name) == "reciprocal"),
    ]
    for i, (text, x, changes, on) in enumerate(choices):
        canvas.button(f"make the column {text}", (x, 10), text, {} if on and i < 3 else changes, on=on)


def draw_histogram(
    stage: Stage, name: str, title: str, values: Array, sets: Array, rows: Array, bins: int = 16, keyed: bool = False
) -> None:
    """Stacked by set. A click on a bar selects its rows."""
    edges, index = bins_of(values, bins)
    counts = np.bincount((index + 1) * 3 + sets, minlength=3 * bins + 3).reshape(-1, 3)[1:]
    tops, middles = counts.cumsum(axis=1), (edges[1:] + edges[:-1]) / 2
    top = span(tops, least=(0, 1))[1]
    plot = stage.plot(name, title, ("", edges[0], edges[-1]), Axis("", 0, top, whole=True))
    for s in np.flatnonzero(counts.any(axis=0)):
        base, width = tops[:, s] - counts[:, s], 0.9 * (edges[1] - edges[0])
        plot.bars(middles, tops[:, s], SET_COLORS[s], width, base=base, alpha=0.8, name=BRIEF_SETS[s] * keyed)
    if len(chosen := selection(stage, int(rows.max(initial=0)) + 1)):
        marked = np.bincount(index[np.isin(rows, chosen)] + 1, minlength=bins + 1)[1:]
        plot.bars(middles, marked, SELECTED, 0.9 * (edges[1] - edges[0]))
    plot.grip_areas(
        f"bar of {name}", pairs(edges[:-1], 0), pairs(edges[1:], top), click=lambda i, _: select(rows[index == i])
    )


def _draw_scatter(demo: Demo, stage: Stage, name: str) -> None:
    """Up to four inputs against each other, numbers first, from the chosen one on. A drag selects the rows in a box."""
    data, recipe, shown = demo.data, demo.data.recipe, thinned(np.arange(len(demo.data.rows)), 200)
    numeric = [recipe.sources.index(one.name) for one in recipe.inputs if not one.categories]
    order = list(dict.fromkeys([*numeric, *range(len(recipe.sources))]))
    first = min(next((k for k, j in enumerate(order) if recipe.sources[j] == name), 0), max(len(set(numeric)) - 4, 0))
    columns = {recipe.headings[j]: data.scaled[:, j] for j in order[first : first + 4]}
    target = demo.sheet[demo.roles.targets[0]] if demo.roles.targets else None
    classes = target.labels if target and target.labels and len(target.labels) <= 6 else ()
    if len(columns) < 4 and target and (not classes or len(columns) < 2):
        columns[target.name] = target.values[data.rows]
    title = "Scatter matrix" + (f", by {short(target.name, 12)}" if target and classes else "")
    n, (width, height) = len(columns), stage.room("scatter")
    canvas = stage.canvas("scatter", title, max(width, 40), max(height, 40))
    size, values = np.array([canvas.width, canvas.height]) / n, list(columns.values())
    ends = [(np.fmin.reduce(v), np.fmax.reduce(v)) for v in values]

    def spots(i: int, j: int, rows: Any) -> Array:
        x, y = ((values[k][rows] - ends[k][0]) / ((ends[k][1] - ends[k][0]) or 1.0) for k in (j, i))
        return (0.08 + 0.84 * pairs(x, y) + (j, n - 1 - i)) * size

    def brush(stroke: Array) -> Changes:
        j, up = np.clip(stroke[0] // size, 0, n - 1).astype(int)
        xy, (lo, hi) = spots(n - 1 - up, j, slice(None)), np.sort(stroke[[0, -1]], axis=0)
        inside = ((xy >= lo - 2) & (xy <= hi + 2)).all(axis=1)
        return select(data.rows[inside & (n - 1 - up != j)])

    cells = list(product(range(n), repeat=2))
    for i, j in cells:
        low = np.array([j, n - 1 - i]) * size
        canvas.box(low + 1, low + size - 1, "grid", 0.9 if i == j else 0.35, radius=2)
        if i == j:
            text = short(list(columns)[i].replace("_", " ").replace("(t−", " (t−"), 26)
            canvas.text(low + size / 2, text, "muted", 0.8, wrap=size[0] - 4, fit=size[0] - 4)
    if n > 1:
        xy = np.vstack([spots(i, j, shown) for i, j in cells if i != j])
        sets, rows = (np.tile(part[shown], n * n - n) for part in (data.sets, data.rows))
        groups = np.nan_to_num(target.values[rows], nan=-1).astype(int) if target and classes else sets
        for c in np.unique(groups):
            color = SET_COLORS[c] if not classes else series(c) if c >= 0 else "faint"
            canvas.dots(xy[groups == c], color, 3.5, shape=shape_of(c * bool(classes)), alpha=0.7)
        canvas.dots(xy[np.isin(rows, selection(stage, demo.sheet.length))], SELECTED, 5.5)
        canvas.background("select rows in the scatter matrix", stroke=brush)


def draw_data(demo: Demo, stage: Stage, at: Moment[Any]) -> None:
    sheet, data = demo.sheet, demo.data
    stage.layout(
        "columns rows rows", "roles rows rows", "before scatter pca", "after scatter pca",
        widths=(1.35, 1.1, 0.8), heights=(1.55, 0.36, 1, 1),
    )  # fmt: skip
    focus = _focus(demo, stage.display)
    _draw_columns(demo, stage, focus)
    draw_rows(demo, stage, "rows", all_rows=True)
    name, some = sheet.names[focus], thinned(np.arange(len(data.rows)), 5000)
    rows, sets, scaled = data.rows[some], data.sets[some], demo.scaled_column(name)
    sample = " (a sample)" * (len(some) < len(data.rows))
    title = short(name) + (sample or (" in the table" if sheet[name].numeric else ", by category"))
    draw_histogram(stage, "before", title, sheet[name].values[rows] + (not sheet[name].numeric), sets, rows)
    if scaled is None:
        stage.lines("after", "Scaled", ["This column is not scaled."], 1.0)
    else:
        draw_histogram(stage, "after", "Scaled", scaled[some], sets, rows, keyed=bool(sets.any()))
    _draw_scatter(demo, stage, name)

    explained, kept = data.sketched.explained[:12], data.points.shape[1] if data.recipe.projection else 0
    x = np.arange(1, len(explained) + 1)
    ticks = {share: percent(share) for share in (0, 0.5, 1)}
    across = Axis("component", 0.4, len(x) + 0.6, whole=True)
    plot = stage.plot("pca", "PCA: variance", across, Axis("", 0, 1.05, ticks=ticks))
    plot.bars(x, explained, ["accent" if k <= kept or not kept else "faint" for k in x])
    plot.curve(x, explained.cumsum(), "muted", 1.5)
    if demo.adjust().get("pca") is None:
        plot.level(
            "variance kept",
            demo.pca,
            lambda y: {"pca": round(float(np.clip(y, 0, 1)), 2)},
            "second",
            label=f"keep {kept}" if kept else "off",
        )
