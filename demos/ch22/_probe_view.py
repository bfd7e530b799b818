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

from ._common import chosen_target, corner, place, short

if TYPE_CHECKING:
    from ._supervised import Supervised

PAGE = 6


def verdict(demo: Supervised, at: Moment[Epoch]) -> Verdict:
    if demo.extrapolates(demo.probe_point)[0]:
        return Verdict("Extrapolating: no training rows lie near the probe, so its answer is only a guess.", "warn")
    return Verdict("The probe lies among the training rows. Drag an input; hatched stretches are far from all of them.")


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


def hatch(plot: Plot, x: Array, outside: Array) -> None:
    """Mark the stretches of x where the network extrapolates."""
    ends = np.flatnonzero(np.diff(outside, prepend=False, append=False)).reshape(-1, 2)
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    for a, b in edges[ends]:
        rect = plot.rect((a, plot.bottom), (b, plot.top))
        starts = np.arange(plot.area.x - rect.h, plot.area.right, 11 * plot.scale)
        lines = clip_segments(pairs(starts, rect.bottom), pairs(starts + rect.h, rect.y), rect)
        plot.marks.append(Stroke(np.hstack(lines).tobytes(), "warn", 0.3, 1.0, "", True))


def _draw_response(
    demo: Supervised, stage: Stage, at: Moment[Epoch], cell: str, one: Input, up: Axis, shown: list[int]
) -> None:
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
        x = plot.across(61)
    scaled = demo.varied({one.name: x if one.categories else defined(one, x)})
    each = demo.answer(at, scaled)
    hatch(plot, 1.0 * x, demo.extrapolates(scaled))
    for j in shown:
        color = series(j) if len(shown) > 1 else "accent"
        if len(each) > 1:
            plot.band(x, each[..., j].min(axis=0), each[..., j].max(axis=0), color)
        if one.categories:
            plot.dots(pairs(x, each[..., j].mean(axis=0)), color, 9)
        else:
            plot.curve(x, each[..., j].mean(axis=0), color, pin=True)

    def move(to: float) -> Changes:
        choices = one.categories
        return probed(demo, {one.name: choices[int(np.clip(round(to), 0, len(choices) - 1))] if choices else float(to)})

    plot.probe(f"probe in {cell}", here if here == here else (across.lo + across.hi) / 2, move, "ink")


def draw_probe(demo: Supervised, stage: Stage, at: Moment[Epoch]) -> None:
    inputs, names, quantities = demo.roles.inputs, demo.output_names, demo.last_transfer == "purelin"
    pages = -(-len(inputs) // PAGE)
    page = place(stage.display, "page", pages)
    listed = inputs[page * PAGE :][:PAGE]
    wide = 2 if len(listed) > 3 else 1
    cells = [f"input{min(i, len(listed) - 1)}" for i in range(-(-len(listed) // wide) * wide)]
    tall = len(cells) // wide
    stage.layout(
        *(" ".join([*cells[r * tall // 6 * wide :][:wide], "answer" if r < 2 else "sensitivity"]) for r in range(6)),
        widths=[1.9 / wide] * wide + [1],
    )
    answer = demo.answer(at, demo.probe_point).mean(axis=0)[0]
    shown, up = list(range(len(names))), Axis("", -0.05, 1.05, ticks={0: "0", 0.5: "0.5", 1: "1"})
    if quantities:
        shown = [chosen_target(stage.display, len(names))]
        up = Axis("", *span(demo.sheet[names[shown[0]]].values, pad=0.3))
    for i, one in enumerate(listed):
        _draw_response(demo, stage, at, f"input{i}", one, up, shown)

    if quantities:
        lines = [f"{short(name)} = {num(a)}" for name, a in zip(names, answer, strict=True)]
        panel: Any = stage.lines("answer", "Answer", lines, 1.5)
    else:
        top = np.sort(np.argsort(-answer)[:6])
        ticks = {float(-i): short(names[c], 12) for i, c in enumerate(top)}
        panel = stage.plot("answer", "Answer", ("", 0, 1), Axis("", 0.4 - len(top), 0.6, ticks=ticks))
        panel.bars(-np.arange(len(top)), answer[top], [series(c) for c in top], sideways=True)
        for i, a in enumerate(answer[top]):
            panel.text((a, -i), f"{a:.2f}", "paper" if a > 0.7 else "ink", 0.88, "left" if a > 0.7 else "right")
    if pages > 1:
        text = f"inputs {page * PAGE + 1}–{page * PAGE + len(listed)} of {len(inputs)} ›"
        panel.button("other inputs", corner(panel, 74, 16), text, {"@page": page + 1}, "muted")
    draw_sensitivity(demo, stage, at)


def draw_sensitivity(demo: Supervised, stage: Stage, at: Moment[Epoch]) -> None:
    """Sorted bars. Where there are too many, those in the middle are left out. A click drops the input."""
    values = np.nan_to_num(demo.seen(at).keep("sensitivity", lambda: demo.sensitivities(at, quick=True)))
    order, fit, recipe = np.argsort(-values), max(int(stage.room("sensitivity")[1] // 15) - 2, 4), demo.data.recipe
    if len(order) > fit:
        order = np.append(order[: fit - fit // 3], order[len(order) - fit // 3 :])
    y = -np.arange(len(order), dtype=float)
    ticks = {float(k): short(recipe.headings[j], 18) for k, j in zip(y, order, strict=True)}
    title = "Sensitivity" if len(order) == len(values) else "Most and least sensitive"
    across = Axis("click to drop an input", 0, span(values, least=(0, 1e-9))[1])
    plot = stage.plot("sensitivity", title, across, Axis("", y[-1] - 0.6, 0.6, ticks=ticks))
    plot.bars(y, values[order], "teal", sideways=True)

    def drop(i: int, _: Array) -> Changes:
        return {"input_columns": [one.name for one in demo.roles.inputs if one.name != recipe.sources[order[i]]]}

    labels = [f"drop {recipe.sources[j]}" for j in order]
    plot.grip_areas("input bar", pairs(0, y - 0.5), pairs(across.hi, y + 0.5), click=drop, labels=labels)
