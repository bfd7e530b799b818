"""The signed bars of a feedforward network: small ones on its diagram, and large ones for the inputs and one layer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.dynamic import Simulation
from nndgui.model.notation import sub, sup
from nndgui.picture import Axis, Canvas, Plot, Stage, span
from nndgui.picture.delays import brief
from nndgui.picture.editing import edit_values
from nndgui.picture.modular import Plan, grouped
from nndgui.picture.sketch import Side

FORWARD, BACKWARD = "accent", "rose"


def draw_small_bars(canvas: Canvas, plan: Plan, run: Simulation, found: Mapping[str, Any]) -> None:
    """z, n and a stand above their wires; s and the gradients beside what they belong to."""
    network, names = run.network, list(run.network.layers)
    shown: dict[str, list[tuple[Array, Any]]] = {FORWARD: [], BACKWARD: []}
    for m, name in enumerate(names):
        node = plan.node(name)
        shown[FORWARD] += [(node + np.array([x, 19]), found[key][m]) for key, x in (("n", 26), ("a", 83))]
        shown[BACKWARD] += [(node + np.array([26, y]), found[key][m]) for key, y in (("s", -14), ("gradient_b", -37))]
    for pair, (k, *_) in grouped(network).items():
        z = None if found["n"][names.index(pair[1])] is None else run.z(k, 0)
        shown[FORWARD] += [(plan.blocks[pair] + (41, 14), z)]
        shown[BACKWARD] += [(plan.blocks[pair] + (41, -15), found["gradient_w"][k])]
    for color, glyphs in shown.items():
        if ready := [(at, np.nan_to_num(np.ravel(values))) for at, values in glyphs if values is not None]:
            largest = max(np.abs(values).max() for _, values in ready) or 1.0
            corners, opposite = [], []
            for (x, y), values in ready:
                pitch = min(24 / len(values), 9)
                left = x + pitch * (np.arange(len(values)) - len(values) / 2)
                corners += [np.column_stack([left + 0.1 * pitch, np.full(len(values), y)])]
                opposite += [np.column_stack([left + 0.9 * pitch, y + 12 * (values / largest)])]
            middles = np.array([at for at, _ in ready])
            canvas.segments(middles - (12, 0), middles + np.array([12, 0]), color, alpha=0.5)
            canvas.boxes(
                np.vstack(corners),
                np.vstack(opposite),
                color,
                name="$z$, $n$, $a$" if color == FORWARD else "$s$, gradient",
            )


def _with_room(values: list[Array], least: float, length: float, number: float) -> tuple[float, float]:
    """A range for an axis of this `length` that holds the bars, and a `number` so many pixels long at their ends."""
    lo, hi = span(0, *values, pad=0)
    line = (max(hi, least) - min(lo, -least)) * number / max(length - 2 * number, 40)
    return span(lo - line * (lo < 0), hi + line, least=(-least, least), pad=0)


def _bars(
    stage: Stage, name: str, title: str, groups: list[tuple[str, Any, int, str]], least: float, sideways: bool = False
) -> tuple[Plot, Array]:
    """Groups of (label, values or None, size, colour). Returns the plot and where its bars stand."""
    ends = np.cumsum([size + 0.7 for _, _, size, _ in groups])
    places = [end - size + np.arange(size) for end, (_, _, size, _) in zip(ends, groups, strict=True)]
    ticks = {xs.mean(): group[0] for xs, group in zip(places, groups, strict=True)}
    ready = [
        (xs, np.ravel(values), color)
        for xs, (_, values, _, color) in zip(places, groups, strict=True)
        if values is not None
    ]
    (width, height), shown, last = stage.room(name), [values for _, values, _ in ready], ends[-1] - 0.3
    if sideways:
        x, y = Axis("", *_with_room(shown, least, width - 45, 40)), Axis("", last, 0, ticks=ticks)
    else:
        x, y = Axis("", 0, last, ticks=ticks), Axis("", *_with_room(shown, least, height - 20, 20))
    plot = stage.plot(name, title, x, y)
    pitch = (plot.area.h if sideways else plot.area.w) / plot.scale / ends[-1]
    for xs, values, color in ready:
        plot.bars(xs, values, color, 0.85, sideways=sideways, alpha=0.75)
        for at, value in zip(xs, values, strict=True):
            if sideways and pitch >= 10:
                plot.text((value, at), brief(value, 2), color, min(pitch / 13, 0.9), "left" if value < 0 else "right")
            elif pitch >= 22:
                side: Side = "below" if value < 0 else "above"
                plot.text((at, value), brief(value, 2), color, 0.8, side, gap=4, fit=pitch + 6)
    return plot, np.concatenate(places)


def draw_inputs(stage: Stage, inputs: list[Array]) -> None:
    groups = [(f"$𝐩{sup(k)}$", p, len(p), "muted") for k, p in enumerate(inputs, 1)]
    plot, xs = _bars(stage, "inputs", "Inputs", groups, 2)
    values, cuts = np.concatenate(inputs), np.cumsum([len(p) for p in inputs])[:-1]
    plot.dots(np.column_stack([xs, values]), "ink", 8, hollow=True)
    edit_values(plot, "input", xs, values, lambda new: {"inputs": np.split(new, cuts)}, snap=0.05, sweep=False)


def draw_values(stage: Stage, run: Simulation, found: Mapping[str, Any], name: str, link: int | None) -> None:
    """One layer's vectors, or with a `link`, what that delivers and its gradient row by row."""
    m, into, size = int(name[1:]) - 1, run.network.into[name], run.n[name].shape[-1]
    reached = found["n"][m] is not None
    zs = [
        (f"$𝐳{sub(j) * (len(into) > 1)}$", run.z(k, 0) if reached else None, size, "teal")
        for j, k in enumerate(into, 1)
        if link in (None, k)
    ]
    if link is None:
        rest = (("$𝐧$", "n", FORWARD), ("$𝐚$", "a", FORWARD), ("$𝐬$", "s", BACKWARD))
        groups = zs + [(label, found[key][m], size, color) for label, key, color in rest]
    else:
        groups = [*zs, ("$∂F/∂𝐖$", found["gradient_w"][link], run.network.links[link].w.size, BACKWARD)]
    width, height = stage.room("values")
    plot, _ = _bars(stage, "values", f"Inside layer {m + 1}", groups, 1, sideways=width < 2 * height)
    if not reached:
        plot.note("Not computed yet")
