"""Looking inside a trained network: its response to each input alone, and how much each input matters."""

from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Changes,
    Figure,
    Moment,
    Plot,
    Stage,
    Verdict,
    _,
    num,
    pairs,
    pgettext,
    sentences,
    series,
    span,
)
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.preparation import Input
from nndgui.picture.clipping import clip_segments
from nndgui.picture.marks import Stroke

from ._common import PAGE, chosen_target, corner, place, short, thinned
from ._probe import Probe
from ._train_view import draw_weights

INPUTS_PER_PAGE = 6


def verdict(probe: Probe, at: Moment[Epoch]) -> Verdict:
    if probe.extrapolates(probe.probe_point)[0]:
        return Verdict(
            _("The network extrapolates: no training rows lie near the probe, so the answer is not reliable."), "warn"
        )
    text = _("The probe lies among the training rows.")
    values = _sensitivities(probe, at)
    if values.min() < 0.1 * values.max():
        least = short(probe.demo.headings[values.argmin()])
        return Verdict(sentences(text, _("The outputs depend very little on {name}.").format(name=least)))
    return Verdict(sentences(text, _("Hatched parts are far from all training rows.")), hint=_("Drag an input."))


def _sensitivities(probe: Probe, at: Moment[Epoch]) -> Array:
    return np.nan_to_num(probe.training.seen(at).keep("sensitivity", lambda: probe.sensitivities(at, quick=True)))


def probed(probe: Probe, values: dict[str, Any]) -> Changes:
    """The edit that gives some inputs of the probe other values."""
    row = dict(zip(*probe.probe_row.tolist(), strict=True)) | values
    return {"probe": list(row.values())}


def reach(probe: Probe, one: Input, widen: float = 0.25) -> tuple[float, float]:
    """An input's range in the table, widened on both sides as far as its function allows."""
    values = probe.sheet[one.name].values
    lo = float(np.nan_to_num(np.fmin.reduce(values)))
    hi = float(np.nan_to_num(np.fmax.reduce(values)))
    more = widen * ((hi - lo) or abs(hi) or 1.0)
    return (max(lo - more, lo / 2) if one.function and lo > 0 else lo - more), hi + more


def defined(one: Input, values: Array) -> Array:
    return np.where(one.undefined(values), np.nan, values)


def scaled_points(probe: Probe, xy: Array) -> Array:
    """Scaled rows for points in the plane of a table's two inputs."""
    return probe.varied({one.name: defined(one, xy[..., k].ravel()) for k, one in enumerate(probe.roles.inputs)})


def hatch(plot: Plot, x: Array, outside: Array, name: str = "") -> None:
    """Mark the stretches of x where the network extrapolates, but for slivers between two clusters."""
    ends = np.flatnonzero(np.diff(outside, prepend=False, append=False)).reshape(-1, 2)
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    for a, b in edges[ends]:
        if (rect := plot.rect((a, plot.bottom), (b, plot.top))).w < 0.025 * plot.area.w:
            continue
        starts = np.arange(plot.area.x - rect.h, plot.area.right, 11 * plot.scale)
        lines = clip_segments(pairs(starts, rect.bottom), pairs(starts + rect.h, rect.y), rect)
        plot.boxes((a, plot.bottom), (b, plot.top), color="paint_yellow", alpha=0.12, name=name)
        plot.marks.append(Stroke(np.hstack(lines).tobytes(), "warn", 0.25, 1.0, "", True))


def _draw_bars(plot: Plot, values: Array, colors: list[str], names: list[str], texts: list[str]) -> None:
    """Sideways from the top down, pale enough to carry their names, which so have the plot's whole width."""
    y = -np.arange(len(values))
    size = min(plot.area.h / plot.scale / (plot.top - plot.bottom) / 17, 1.15)
    plot.bars(y, values, color=colors, width=0.86, sideways=True, alpha=0.36)
    for k, name, text in zip(y.tolist(), names, texts, strict=True):
        figure = plot.text((plot.right, k), text, color="ink", size=size, side="left", gap=4)
        plot.text(
            (0.0, k), name, color="ink", size=size, side="right", gap=4, fit=(plot.area.w - figure.w) / plot.scale - 12
        )


def _draw_response(
    probe: Probe, stage: Stage, at: Moment[Epoch], cell: str, one: Input, up: Axis, shown: dict[int, float]
) -> None:
    """`shown` holds the probe's answer for each output that is drawn."""
    value = probe.probe_row[one.name].cells()[0]
    if one.categories:
        x = np.arange(len(one.categories))
        names = one.categories
        ticks = {float(i): probe.label(_("missing") if name is None else name, 9) for i, name in enumerate(names)}
        across = Axis("", -0.5, len(x) - 0.5, ticks=ticks if len(x) <= 6 else {})
        here = float(one.numbers(probe.probe_row[one.name], slice(None))[0])
    else:
        across = Axis("", *reach(probe, one))
        here = value if isinstance(value, int | float) else np.nan
    text = _("missing") if value is None else probe.label(value, 12) if isinstance(value, str) else num(value)
    plot = stage.plot(cell, f"{probe.label(one.name)} = {text}", across, up)
    if not one.categories:
        x = plot.across(61 if len(probe.roles.inputs) > 1 else 201)
    scaled = probe.varied({one.name: x if one.categories else defined(one, x)})
    each = probe.answer(at, scaled)
    hatch(plot, 1.0 * x, probe.extrapolates(scaled))
    for j, answer in shown.items():
        color = series(j) if len(shown) > 1 else "accent"
        if len(each) > 1:
            plot.band(x, each[..., j].min(axis=0), each[..., j].max(axis=0), color=color)
        if one.categories:
            plot.dots(pairs(x, each[..., j].mean(axis=0)), color=color, size=9)
        else:
            plot.curve(x, each[..., j].mean(axis=0), color=color, width=2.4, pin=True)
            plot.dots((here, answer), color=color, size=9)

    def move(to: float) -> Changes:
        choices = one.categories
        return probed(
            probe, {one.name: choices[int(np.clip(round(to), 0, len(choices) - 1))] if choices else float(to)}
        )

    plot.probe(f"probe in {cell}", here if here == here else (across.lo + across.hi) / 2, move, color="ink")


def _draw_inputs(probe: Probe, stage: Stage) -> None:
    """Two inputs against each other: the training rows, the region far from them, and the probe."""
    inputs = probe.roles.inputs
    rows = thinned(probe.data.rows[probe.data.training], 300)
    across, up = (Axis(probe.label(one.name, 14), *reach(probe, one)) for one in inputs)
    plot = stage.plot("inputs", _("Where the training rows lie"), across, up)

    def far(xy: Array) -> Array:
        return probe.extrapolates(scaled_points(probe, xy)).reshape(xy.shape[:-1]) - 1.0

    plot.field(
        far, colors=["paint_yellow"], alpha=0.2, cells=96, key=tuple(part.tobytes() for part in probe.coverage[0])
    )
    plot.dots(pairs(*(probe.sheet[one.name].values[rows] for one in inputs)), color="accent", size=5, alpha=0.8)
    here = [probe.probe_row[one.name].values[0] for one in inputs]
    plot.handle("probe", here, lambda p: {"probe": p.tolist()}, color="ink")


def _closest_call(probe: Probe, at: Moment[Epoch]) -> Changes:
    """Put the probe on the row whose two largest outputs lie nearest together, where every input tells most."""
    seen = probe.training.seen(at)
    second, first = np.sort(seen.a)[:, -2:].T
    row = probe.data.rows[seen.index[(first - second).argmin()]]
    return {"probe": [probe.sheet[one.name].cells([row])[0] for one in probe.roles.inputs]}


def _gives_quantities(probe: Probe) -> bool:
    """Whether the outputs are amounts in the table's units, and not the shares of classes."""
    return probe.training.outline.last_transfer == "purelin"


def _draw_responses(probe: Probe, stage: Stage, at: Moment[Epoch]) -> None:
    """A plot for each input on this page, in which only that input varies."""
    inputs = probe.roles.inputs
    pages = -(-len(inputs) // INPUTS_PER_PAGE)
    page = place(stage.display, PAGE, pages)
    first = page * INPUTS_PER_PAGE
    listed = inputs[first : first + INPUTS_PER_PAGE]
    cells = [f"input{i}" for i in range(len(listed))]
    if len(listed) > 3:
        stage.layout(*(f"{left} {right}" for left, right in zip_longest(cells[::2], cells[1::2], fillvalue=cells[-1])))
    else:
        stage.layout(*cells)
    outputs = probe.answer(at, probe.probe_point).mean(axis=0)[0]
    if _gives_quantities(probe):
        j = chosen_target(stage.display, len(outputs))
        target = probe.output_names[j]
        shown = {j: float(outputs[j])}
        up = Axis(probe.label(target, 14), *span(probe.sheet[target].values, pad=0.3))
    else:
        shown = dict(enumerate(outputs.tolist()))
        up = Axis(_("output"), -0.07, 1.07, ticks={0: "0", 0.5: "0.5", 1: "1"})
    for cell, one in zip(cells, listed, strict=True):
        _draw_response(probe, stage, at, cell, one, up, shown)
    if pages > 1:
        panel = stage.panels[cells[-1]]
        text = _("{first}–{last} of {n} ›").format(first=first + 1, last=first + len(listed), n=len(inputs))
        panel.button("other inputs", corner(panel, 58, 70), text, {PAGE: page + 1}, color="muted")


def _draw_answer(probe: Probe, stage: Stage, at: Moment[Epoch]) -> None:
    names = probe.output_names
    outputs = probe.answer(at, probe.probe_point).mean(axis=0)[0]
    title = _("The answer at the probe")
    if _gives_quantities(probe):
        lines = [f"{probe.label(name)} = {num(a)}" for name, a in zip(names, outputs, strict=True)]
        stage.lines("answer", title, lines, size=1.5)
        return
    likeliest = np.sort(np.argsort(-outputs)[:6])
    up = Axis("", -0.6 - len(likeliest), 0.6, ticks={})
    plot = stage.plot("answer", title, Axis("", 0, 1, ticks={}), up)
    texts = [f"{a:.2f}" for a in outputs[likeliest]]
    _draw_bars(
        plot, outputs[likeliest], [series(c) for c in likeliest], [probe.label(names[c], 30) for c in likeliest], texts
    )
    where = plot.offset((0.5, up.lo), 0, 13)
    plot.button(
        "probe the closest call", where, _("Go to the least certain row"), lambda _point: _closest_call(probe, at)
    )


def draw_probe(probe: Probe, stage: Stage, at: Moment[Epoch]) -> None:
    inputs = probe.roles.inputs
    responses = Figure("responses", _("Response to each input"), partial(_draw_responses, probe))
    weight = 0.4 if _gives_quantities(probe) and len(probe.output_names) < 3 else 0.8
    outputs = Figure("answer", pgettext("of a network", "Answer"), partial(_draw_answer, probe), weight=weight)
    if len(inputs) == 2 and not any(one.categories for one in inputs):
        plane = Figure("inputs", _("Training rows"), lambda stage, at: _draw_inputs(probe, stage))
        stage.show(responses, outputs, plane, more=[_sensitivity_figure(probe)])
    else:
        stage.show(responses, outputs, _sensitivity_figure(probe), share=0.66)


def _sensitivity_figure(probe: Probe) -> Figure:
    return Figure("sensitivity", _("Sensitivity"), partial(draw_sensitivity, probe))


def draw_sensitivity(probe: Probe, stage: Stage, at: Moment[Epoch]) -> None:
    """Sorted bars. Where there are too many, those in the middle are left out. A click drops the input."""
    values = _sensitivities(probe, at)
    order = np.argsort(-values)
    fit = max(int(stage.room("sensitivity")[1] // 17) - 1, 4)
    recipe = probe.data.recipe
    if len(order) > fit:
        order = np.append(order[: fit - fit // 3], order[len(order) - fit // 3 :])
    y = -np.arange(len(order), dtype=float)
    title = _("How much each input matters")
    if len(order) < len(values):
        title = _("The inputs that matter most and least")
    label = _("sensitivity") if stage.on_paper else _("Click a bar to drop its input.")
    across = Axis(label, 0, values.max() or 1.0, ticks={})
    plot = stage.plot("sensitivity", title, across, Axis("", 0.4 - max(len(order), fit // 3), 0.6, ticks={}))
    names = [short(probe.demo.headings[j], 30) for j in order]
    texts = [num(value, digits=2) for value in values[order]]
    _draw_bars(plot, values[order], ["teal"] * len(order), names, texts)

    def drop(i: int, _point: Array) -> Changes:
        return {"input_columns": [one.name for one in probe.roles.inputs if one.name != recipe.sources[order[i]]]}

    labels = [_("drop {name}").format(name=probe.demo.shown(recipe.sources[j])) for j in order]
    plot.grip_areas("input bar", pairs(0, y - 0.5), pairs(across.hi, y + 0.5), click=drop, labels=labels)


def draw_network(probe: Probe, stage: Stage, at: Moment[Epoch]) -> None:
    names = probe.input_headings, [probe.demo.shown(name) for name in probe.output_names]
    weights = Figure("network", _("Weights"), partial(draw_weights, probe.training, names=names))
    few_inputs = probe.training.outline.inputs <= 5
    stage.show(weights, _sensitivity_figure(probe), share=0.68, below=few_inputs)
