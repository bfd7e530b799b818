"""The Data stage: the roles of the table's columns, their distributions and their principal components."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Changes,
    Featured,
    Figure,
    Moment,
    Stage,
    Verdict,
    _,
    frac,
    literal,
    ngettext,
    num,
    pairs,
    pgettext,
    sentences,
    series,
    signed,
    span,
)
from nndgui.engine.workbench.assessment import bins_of
from nndgui.picture import shape_of

from ._common import COLUMN, SELECTED, SET_COLORS, SET_LABELS, percent, place, select, selection, short, thinned
from ._rows_view import draw_rows
from ._sheet import ROLE_LABELS, OnTable

MOST_NOTES = 40
MOST_COMPONENTS = 12
KIND_LABELS = {
    "date": _("date"),
    "number": _("number"),
    "category": _("category"),
    "logarithm": _("logarithm"),
    "reciprocal": _("reciprocal"),
}


def data_verdict(demo: OnTable[Any]) -> Verdict:
    training, validation, test = np.bincount(demo.data.sets, minlength=3)
    inputs = demo.data.points.shape[1]
    width = ngettext("The network has {n} input.", "The network has {n} inputs.", inputs).format(n=inputs)
    if validation or test:
        shares = _("There are {training:,} rows for training, {validation:,} for validation and {test:,} for testing.")
        remark = _("Only the training rows set the scaling.")
    else:
        shares = ngettext(
            "There is {training:,} row, for training.", "All {training:,} rows are for training.", int(training)
        )
        remark = ""
    text = sentences(shares.format(training=training, validation=validation, test=test), width)
    if demo.notes:
        return Verdict(sentences(text, literal(demo.notes[0])), "warn")
    return Verdict(sentences(text, remark))


def _focus(demo: OnTable[Any], display: Mapping[str, Any]) -> int:
    """The column that was clicked, or else the first input that is a number, or else the target."""
    names = demo.sheet.names
    if COLUMN.of(display) is None:
        numbers = [one.name for one in demo.roles.inputs if not one.categories]
        return names.index([*numbers, *demo.roles.targets, names[0]][0])
    return place(display, COLUMN, len(names))


def working(demo: OnTable[Any], at: Moment[Any]) -> list[str]:
    """How the chosen column is scaled, and the notes on the table."""
    name = demo.sheet.names[_focus(demo, at.display)]
    lines: list[str]
    if demo.scaling != "none" and (scaling := demo.scaling_of(name)):
        center, spread = scaling
        rule = frac("p − mean", "std") if demo.scaling == "zscore" else f"2{frac('p − min', 'max − min')} − 1"
        scaled = frac(f"p {signed(-center)}", num(spread))
        lines = [_("{name} is scaled by").format(name=short(demo.shown(name))), Featured(f"$p^n = {rule} = {scaled}$")]
    elif _role(demo, name) == "unused":
        lines = [_("{name} is not used.").format(name=short(demo.shown(name)))]
    else:
        lines = [_("{name} is not scaled as a number.").format(name=short(demo.shown(name)))]
    if projection := demo.data.recipe.projection:
        kept, total = projection.vectors.shape
        said = ngettext(
            "PCA keeps {kept} of {total} component, with {share} of the variance.",
            "PCA keeps {kept} of {total} components, with {share} of the variance.",
            total,
        )
        lines.append(said.format(kept=kept, total=total, share=percent(projection.explained[:kept].sum())))
    return lines + [literal(note) for note in demo.notes[:MOST_NOTES]]


def _role(demo: OnTable[Any], name: str) -> str:
    inputs = [one.name for one in demo.roles.inputs]
    return demo.role_of_targets if name in demo.roles.targets else "input" if name in inputs else "unused"


def _draw_columns(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    sheet = demo.sheet
    categorical = demo.named("categorical")
    functions = demo.functions
    focus = _focus(demo, stage.display)

    def row(j: int) -> list[Any]:
        column = sheet[sheet.names[j]]
        if column.dates:
            kind = "date"
        elif column.numeric and column.name not in categorical:
            kind = "number"
        else:
            kind = "category"
        role = ROLE_LABELS[_role(demo, column.name)]
        return [short(demo.shown(column.name)), role, KIND_LABELS[functions.get(column.name, kind)], str(column.gaps)]

    def color(j: int) -> str:
        return {"input": "ink", "unused": "muted"}.get(_role(demo, sheet.names[j]), SELECTED)

    stage.layout("columns", "roles", heights=(4.3, 1))
    headings = [_("name"), _("role"), _("type"), _("gaps")]
    stage.table(
        "columns",
        _("Each column has a role"),
        headings,
        len(sheet.names),
        row,
        current=focus,
        click=lambda j: {COLUMN: j},
        shares=(1.9, 1, 1.2, 0.75),
        colors=color,
    )
    _draw_role_buttons(demo, stage, sheet.names[focus])


def _draw_role_buttons(demo: OnTable[Any], stage: Stage, name: str) -> None:
    canvas = stage.canvas("roles", "", 318, 20)
    others = [one.name for one in demo.roles.inputs if one.name != name]
    released: Changes = {}
    if name in demo.roles.targets:
        released = {demo.target_parameter: [one for one in demo.roles.targets if one != name] or None}
    roles: list[tuple[str, float, Changes]] = [
        ("input", 22, {**released, "input_columns": [*others, name]}),
        (demo.role_of_targets, 74, {demo.target_parameter: [name]}),
        ("unused", 133, {**released, "input_columns": others}),
    ]
    for role, x, changes in roles:
        on = role == _role(demo, name)
        canvas.button(f"make the column {role}", (x, 10), ROLE_LABELS[role], {} if on else changes, on=on)

    kinds = {"categorical": ("category", 208), "log_columns": ("ln p", 265), "reciprocal_columns": ("1/p", 303)}
    without = {parameter: [one for one in demo.named(parameter) if one != name] for parameter in kinds}
    for parameter, (kind, x) in kinds.items():
        on = name in demo.named(parameter)
        changes = without if on else without | {parameter: [*without[parameter], name]}
        canvas.button(f"make the column {kind}", (x, 10), KIND_LABELS.get(kind, kind), changes, on=on)


def draw_histogram(
    stage: Stage, name: str, title: str, values: Array, sets: Array, rows: Array, *, bins: int = 16, label: str = ""
) -> None:
    """The bars are stacked by set. A click on a bar selects its rows."""
    edges, index = bins_of(values, bins)
    counts = np.bincount((index + 1) * 3 + sets, minlength=3 * bins + 3).reshape(-1, 3)[1:]
    tops = counts.cumsum(axis=1)
    middles = (edges[1:] + edges[:-1]) / 2
    top = span(tops, least=(0, 1))[1]
    plot = stage.plot(name, title, (label, edges[0], edges[-1]), Axis(_("rows"), 0, top, whole=True))
    for s in np.flatnonzero(counts.any(axis=0)):
        base = tops[:, s] - counts[:, s]
        width = 0.9 * (edges[1] - edges[0])
        plot.bars(middles, tops[:, s], color=SET_COLORS[s], width=width, base=base, alpha=0.8, name=SET_LABELS[s])
    if len(chosen := selection(stage, int(rows.max(initial=0)) + 1)):
        marked = np.bincount(index[np.isin(rows, chosen)] + 1, minlength=bins + 1)[1:]
        plot.bars(middles, marked, color=SELECTED, width=0.9 * (edges[1] - edges[0]))
    plot.grip_areas(
        f"bar of {name}", pairs(edges[:-1], 0), pairs(edges[1:], top), click=lambda i, _point: select(rows[index == i])
    )


def _draw_scatter(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    """Up to four inputs against each other, numbers first, from the chosen one on. A drag selects the rows in a box."""
    name = demo.sheet.names[_focus(demo, stage.display)]
    data = demo.data
    recipe = demo.data.recipe
    shown = thinned(np.arange(len(demo.data.rows)), 200)
    numeric = [recipe.sources.index(one.name) for one in recipe.inputs if not one.categories]
    order = list(dict.fromkeys([*numeric, *range(len(recipe.sources))]))
    first = min(next((k for k, j in enumerate(order) if recipe.sources[j] == name), 0), max(len(set(numeric)) - 4, 0))
    columns = {demo.headings[j]: data.scaled[:, j] for j in order[first : first + 4]}
    target = demo.sheet[demo.roles.targets[0]] if demo.roles.targets else None
    classes = target.labels if target and target.labels and len(target.labels) <= 6 else ()
    if len(columns) < 4 and target and (not classes or len(columns) < 2):
        columns[demo.shown(target.name)] = target.values[data.rows]
    title = _("Pairs of columns")
    if target and classes:
        title = _("Pairs of columns, colored by {name}").format(name=short(demo.shown(target.name), 12))
    n = len(columns)
    canvas = stage.full_canvas("scatter", title, 40, 40)
    size = np.array([canvas.width, canvas.height]) / n
    values = list(columns.values())
    ends = [(np.fmin.reduce(v), np.fmax.reduce(v)) for v in values]

    def spots(i: int, j: int, rows: Any) -> Array:
        x, y = ((values[k][rows] - ends[k][0]) / ((ends[k][1] - ends[k][0]) or 1.0) for k in (j, i))
        return (0.08 + 0.84 * pairs(x, y) + (j, n - 1 - i)) * size

    def brush(stroke: Array) -> Changes:
        j, up = np.clip(stroke[0] // size, 0, n - 1).astype(int)
        xy = spots(n - 1 - up, j, slice(None))
        lo, hi = np.sort(stroke[[0, -1]], axis=0)
        inside = ((xy >= lo - 2) & (xy <= hi + 2)).all(axis=1)
        return select(data.rows[inside & (n - 1 - up != j)])

    cells = list(product(range(n), repeat=2))
    for i, j in cells:
        low = np.array([j, n - 1 - i]) * size
        canvas.box(low + 1, low + size - 1, fill="grid", alpha=0.9 if i == j else 0.35, radius=2)
        if i == j:
            text = short(list(columns)[i].replace("_", " ").replace("(t−", " (t−"), 26)
            canvas.text(low + size / 2, text, color="muted", size=0.8, wrap=size[0] - 4, fit=size[0] - 4)
    if n > 1:
        xy = np.vstack([spots(i, j, shown) for i, j in cells if i != j])
        sets, rows = (np.tile(part[shown], n * n - n) for part in (data.sets, data.rows))
        groups = np.nan_to_num(target.values[rows], nan=-1).astype(int) if target and classes else sets
        for c in np.unique(groups):
            color = SET_COLORS[c] if not classes else series(c) if c >= 0 else "faint"
            canvas.dots(xy[groups == c], color=color, size=3.5, shape=shape_of(c if classes else 0), alpha=0.7)
        canvas.dots(xy[np.isin(rows, selection(stage, demo.sheet.length))], color=SELECTED, size=5.5)
        canvas.background("select rows in the scatter matrix", stroke=brush)


def _histogram_of(demo: OnTable[Any], stage: Stage, panel: str, title: str, values: Array, label: str) -> None:
    """`values` has a number for each row in use."""
    some = thinned(np.arange(len(values)), 5000)
    if len(some) < len(values):
        title = _("{title} (a sample)").format(title=title)
    draw_histogram(stage, panel, title, values[some], demo.data.sets[some], demo.data.rows[some], label=label)


def _draw_values(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    column = demo.sheet[demo.sheet.names[_focus(demo, stage.display)]]
    values = column.values[demo.data.rows]
    title = _("{name} in the table").format(name=short(demo.shown(column.name)))
    if column.numeric:
        _histogram_of(demo, stage, "before", title, values, short(demo.shown(column.name)))
    else:
        _histogram_of(demo, stage, "before", title, values + 1, _("number of the category"))


def _draw_scaled(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    name = demo.sheet.names[_focus(demo, stage.display)]
    title = _("{name} after scaling").format(name=short(demo.shown(name)))
    if (scaled := demo.scaled_column(name)) is None:
        stage.lines("after", title, [_("This column is not scaled.")], size=1.0)
    else:
        _histogram_of(demo, stage, "after", title, scaled, "$p^n$")


def _draw_components(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    data = demo.data
    explained = data.sketched.explained[:MOST_COMPONENTS]
    kept = data.points.shape[1] if data.recipe.projection else 0
    x = np.arange(1, len(explained) + 1)
    across = Axis(_("component"), 0.4, len(x) + 0.6, whole=True)
    up = Axis("", 0, 1.05, ticks={share: percent(share) for share in (0, 0.5, 1)})
    plot = stage.plot("pca", _("Variance of each principal component"), across, up)
    plot.bars(x, explained, color=["accent" if k <= kept or not kept else "faint" for k in x])
    plot.curve(x, explained.cumsum(), color="muted", width=1.5, name=pgettext("running total", "sum"))

    def keep(share: float) -> Changes:
        return {"pca": round(float(np.clip(share, 0, 1)), 2)}

    if "pca" not in demo.adjustments():
        label = _("keep {n}").format(n=kept) if kept else _("PCA is off")
        plot.level("variance kept", demo.pca, keep, color="second", label=label)


def draw_data(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    stage.show(
        Figure("rows", _("Rows"), lambda stage, at: draw_rows(demo, stage, all_rows=True)),
        Figure("columns", _("Columns"), partial(_draw_columns, demo), weight=1.2),
        Figure("before", _("Values of the column"), partial(_draw_values, demo)),
        more=[
            Figure("after", _("Scaled values"), partial(_draw_scaled, demo)),
            Figure("scatter", _("Scatter matrix"), partial(_draw_scatter, demo)),
            Figure("pca", _("Principal components"), partial(_draw_components, demo)),
        ],
        share=0.55,
    )
