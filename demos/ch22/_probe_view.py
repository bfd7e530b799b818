"""Looking inside a trained network: its response to each input alone, and how much each input matters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes, Verdict
from nndgui.model.notation import num
from nndgui.model.preparation import Input
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, series, span
from nndgui.picture.clipping import clip_segments
from nndgui.picture.marks import Stroke
from nndgui.picture.sketch import pairs

from ._common import chosen_target, corner, place, short, thinned

if TYPE_CHECKING:
    from ._supervised import Supervised

PAGE = 6


def verdict(demo: Supervised, at: Moment[Epoch]) -> Verdict:
    if demo.extrapolates(demo.probe_point)[0]:
        return Verdict("Extrapolating: no training rows lie near the probe, so its answer is only a guess.", "warn")
    if (values := _sensitivities(demo, at)).min() < 0.1 * values.max():
        least = short(demo.data.recipe.headings[values.argmin()])
        return Verdict(f"The probe lies among the training rows. The outputs hardly depend on {least}.")
    return Verdict("The probe lies among the training rows. Drag an input; hatched stretches are far from all of them.")


def _sensitivities(demo: Supervised, at: Moment[Epoch]) -> Array:
    return np.nan_to_num(demo.seen(at).keep("sensitivity", lambda: demo.sensitivities(at, quick=True)))


def probed(demo: Supervised, values: dict[str, Any]) -> Changes:
    """The edit that gives some inputs of the probe other values."""
    row = dict(zip(*demo.probe_row.tolist(), strict=True)) | values
    return {"probe": list(row.values())}


def reach(demo: Supervised, one: Input, widen: float = 0.25) -> tuple[float, float]:
    """An input's range in the table, widened on both sides as far as its function allows."""
    values = demo.sheet[one.name].values
    lo, hi = float(np.nan_to_num(np.fmin.reduce(values))), float(np.nan_to_num(np.fmax.reduce(values)))
    more = widen * ((hi - lo) or abs(hi) or 1.0)
    return (max(lo - more, lo / 2) if one.function and lo > 0 else lo - more), hi + more


def defined(one: Input, values: Array) -> Array:
    return np.where(one.undefined(values), np.nan, values)


def hatch(plot: Plot, x: Array, outside: Array, name: str = "") -> None:
    """Mark the stretches of x where the network extrapolates, but for slivers between two clusters."""
    ends = np.flatnonzero(np.diff(outside, prepend=False, append=False)).reshape(-1, 2)
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    for a, b in edges[ends]:
        if (rect := plot.rect((a, plot.bottom), (b, plot.top))).w < 0.025 * plot.area.w:
            continue
        starts = np.arange(plot.area.x - rect.h, plot.area.right, 11 * plot.scale)
        lines = clip_segments(pairs(starts, rect.bottom), pairs(starts + rect.h, rect.y), rect)
        plot.boxes((a, plot.bottom), (b, plot.top), "paint_yellow", 0.12, name=name)
        plot.marks.append(Stroke(np.hstack(lines).tobytes(), "warn", 0.25, 1.0, "", True))


def _draw_bars(plot: Plot, values: Array, colors: list[str], names: list[str], texts: list[str]) -> None:
    """Sideways from the top down, pale enough to carry their names, which so have the plot's whole width."""
    y, size = -np.arange(len(values)), min(plot.area.h / plot.scale / (plot.top - plot.bottom) / 17, 1.15)
    plot.bars(y, values, colors, 0.86, sideways=True, alpha=0.36)
    for k, name, text in zip(y.tolist(), names, texts, strict=True):
        figure = plot.text((plot.right, k), text, "ink", size, "left", gap=4)
        plot.text((0.0, k), name, "ink", size, "right", gap=4, fit=(plot.area.w - figure.w) / plot.scale - 12)


def _draw_response(
    demo: Supervised, stage: Stage, at: Moment[Epoch], cell: str, one: Input, up: Axis, shown: dict[int, float]
) -> None:
    """`shown` holds the probe's answer for each output that is drawn."""
    value = demo.probe_row[one.name].cells()[0]
    if one.categories:
        x, names = np.arange(len(one.categories)), one.categories
        ticks = {float(i): short("missing" if name is None else name, 9) for i, name in enumerate(names)}
        across = Axis("", -0.5, len(x) - 0.5, ticks=ticks if len(x) <= 6 else {})
        here = float(one.numbers(demo.probe_row[one.name], slice(None))[0])
    else:
        across, here = Axis("", *reach(demo, one)), value if isinstance(value, int | float) else np.nan
    text = "missing" if value is None else short(value, 12) if isinstance(value, str) else num(value)
    plot = stage.plot(cell, f"{short(one.name)} = {text}", across, up)
    if not one.categories:
        x = plot.across(61 if len(demo.roles.inputs) > 1 else 201)
    scaled = demo.varied({one.name: x if one.categories else defined(one, x)})
    each = demo.answer(at, scaled)
    hatch(plot, 1.0 * x, demo.extrapolates(scaled))
    for j, answer in shown.items():
        color = series(j) if len(shown) > 1 else "accent"
        if len(each) > 1:
            plot.band(x, each[..., j].min(axis=0), each[..., j].max(axis=0), color)
        if one.categories:
            plot.dots(pairs(x, each[..., j].mean(axis=0)), color, 9)
        else:
            plot.curve(x, each[..., j].mean(axis=0), color, 2.4, pin=True)
            plot.dots((here, answer), color, 9)

    def move(to: float) -> Changes:
        choices = one.categories
        return probed(demo, {one.name: choices[int(np.clip(round(to), 0, len(choices) - 1))] if choices else float(to)})

    plot.probe(f"probe in {cell}", here if here == here else (across.lo + across.hi) / 2, move, "ink")


def _draw_inputs(demo: Supervised, stage: Stage) -> None:
    """Two inputs against each other: the training rows, the region far from them, and the probe."""
    inputs, rows = demo.roles.inputs, thinned(demo.data.rows[demo.data.training], 300)
    across, up = (Axis(short(one.name, 14), *reach(demo, one)) for one in inputs)
    plot = stage.plot("inputs", "Where the training rows lie", across, up)

    def far(xy: Array) -> Array:
        scaled = demo.varied({one.name: defined(one, xy[..., k].ravel()) for k, one in enumerate(inputs)})
        return demo.extrapolates(scaled).reshape(xy.shape[:-1]) - 1.0

    plot.field(far, ["paint_yellow"], alpha=0.2, cells=96, key=tuple(part.tobytes() for part in demo.coverage[0]))
    plot.dots(pairs(*(demo.sheet[one.name].values[rows] for one in inputs)), "accent", 5, alpha=0.8)
    here = [demo.probe_row[one.name].values[0] for one in inputs]
    plot.handle("probe", here, lambda p: {"probe": p.tolist()}, "ink")


def _closest_call(demo: Supervised, at: Moment[Epoch]) -> Changes:
    """Put the probe on the row whose two largest outputs lie nearest together, where every input tells most."""
    seen = demo.seen(at)
    second, first = np.sort(seen.a)[:, -2:].T
    row = demo.data.rows[seen.index[(first - second).argmin()]]
    return {"probe": [demo.sheet[one.name].cells([row])[0] for one in demo.roles.inputs]}


def draw_probe(demo: Supervised, stage: Stage, at: Moment[Epoch]) -> None:
    inputs, names, quantities = demo.roles.inputs, demo.output_names, demo.last_transfer == "purelin"
    pages = -(-len(inputs) // PAGE)
    page = place(stage.display, "page", pages)
    listed = inputs[page * PAGE :][:PAGE]
    wide = 2 if len(listed) > 3 else 1
    cells = [f"input{min(i, len(listed) - 1)}" for i in range(-(-len(listed) // wide) * wide)]
    tall = len(cells) // wide
    mapped, high = (
        len(inputs) == 2 and not any(one.categories for one in inputs),
        1 if quantities and len(names) < 3 else 2,
    )
    side = ["answer"] * high + ["inputs"] * (4 - high) * mapped + ["sensitivity"] * 6
    if len(inputs) == 1:
        stage.layout("input0 input0", "answer sensitivity", heights=(4, high))
    else:
        stage.layout(
            *(" ".join([*cells[r * tall // 6 * wide :][:wide], side[r]]) for r in range(6)),
            widths=[(1.4 if mapped else 1.9) / wide] * wide + [1],
            heights=(0.9, 1.1, 1, 1.55, 0.7, 0.75) if mapped and high == 1 else (),
        )
    if mapped:
        _draw_inputs(demo, stage)
    answer = demo.answer(at, demo.probe_point).mean(axis=0)[0]
    shown, up = dict(enumerate(answer.tolist())), Axis("", -0.07, 1.07, ticks={0: "0", 0.5: "0.5", 1: "1"})
    if quantities:
        j = chosen_target(stage.display, len(names))
        shown, up = {j: shown[j]}, Axis(short(names[j], 14) * (wide == 1), *span(demo.sheet[names[j]].values, pad=0.3))
    for i, one in enumerate(listed):
        _draw_response(demo, stage, at, f"input{i}", one, up, shown)

    if quantities:
        lines = [f"{short(name)} = {num(a)}" for name, a in zip(names, answer, strict=True)]
        panel: Any = stage.lines("answer", "Answer", lines, 1.5)
    else:
        top = np.sort(np.argsort(-answer)[:6])
        up = Axis("", -0.6 - len(top), 0.6, ticks={})
        panel = stage.plot("answer", "Answer", Axis("", 0, 1, ticks={}), up)
        texts = [f"{a:.2f}" for a in answer[top]]
        _draw_bars(panel, answer[top], [series(c) for c in top], [short(names[c], 30) for c in top], texts)
        where = panel.offset((0.5, up.lo), 0, 13)
        panel.button("probe the closest call", where, "Go to the closest call", lambda _: _closest_call(demo, at))
    if pages > 1:
        text = f"inputs {page * PAGE + 1}–{page * PAGE + len(listed)} of {len(inputs)} ›"
        panel.button("other inputs", corner(panel, 74, 16), text, {"@page": page + 1}, "muted")
    draw_sensitivity(demo, stage, at)


def draw_sensitivity(demo: Supervised, stage: Stage, at: Moment[Epoch]) -> None:
    """Sorted bars. Where there are too many, those in the middle are left out. A click drops the input."""
    values = _sensitivities(demo, at)
    order, fit, recipe = np.argsort(-values), max(int(stage.room("sensitivity")[1] // 17) - 1, 4), demo.data.recipe
    if len(order) > fit:
        order = np.append(order[: fit - fit // 3], order[len(order) - fit // 3 :])
    y = -np.arange(len(order), dtype=float)
    title = "Sensitivity" if len(order) == len(values) else "Most and least sensitive"
    across = Axis("click a bar to drop its input", 0, values.max() or 1.0, ticks={})
    plot = stage.plot("sensitivity", title, across, Axis("", 0.4 - max(len(order), fit // 3), 0.6, ticks={}))
    names, texts = [short(recipe.headings[j], 30) for j in order], [num(value, 2) for value in values[order]]
    _draw_bars(plot, values[order], ["teal"] * len(order), names, texts)

    def drop(i: int, _: Array) -> Changes:
        return {"input_columns": [one.name for one in demo.roles.inputs if one.name != recipe.sources[order[i]]]}

    labels = [f"drop {recipe.sources[j]}" for j in order]
    plot.grip_areas("input bar", pairs(0, y - 0.5), pairs(across.hi, y + 0.5), click=drop, labels=labels)
