"""The pictures of scaling: the inputs before and after, and histograms of the layers that they pass through."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Canvas, Changes, DisplayState, Plot, Stage, _, norm, num, pairs, span, sup, unit
from nndgui.engine.algebra.quadratic import eigensystem
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.deep.signal_flow import saturation_level
from nndgui.engine.transfer import Transfer
from nndgui.picture.flat import CIRCLE

from ._layers import OUTPUT_RANGE, RandomLayers, draw_histogram

BINS, NET_RANGE = 30, (-6.0, 6.0)
NETS = np.linspace(*NET_RANGE, 241)
DOTS = 300
"""How many of the examples are drawn as dots."""
COLORS = {"raw": "second", "treated": "accent"}
MOST_NEURONS = 64
NEURON = DisplayState("neuron", -1)
"""The neuron whose histograms are shown alone, as `MOST_NEURONS` times its layer plus its index."""
Range = tuple[float, float]


class Tally(NamedTuple):
    """One layer. The histograms and the saturated shares have a row for each neuron."""

    n: Array
    a: Array
    saturated: Array
    n_rms: float
    a_rms: float


class Survey(NamedTuple):
    treated: list[Tally]
    raw: list[Tally]


def draw_cloud(stage: Stage, name: str, title: str, p: Array, least: tuple[Range, Range], color: str) -> Plot:
    shown = p[:DOTS]
    x, y = (span(np.percentile(shown[:, j], (2, 98)) if len(p) > DOTS else shown[:, j], least=least[j]) for j in (0, 1))
    plot = stage.plot(name, title, ("$p₁$", *x), ("$p₂$", *y), equal=True)
    plot.dots(shown, color=color, size=5 if len(p) > 50 else 10, alpha=0.55)
    return plot


def edit_ellipse(plot: Plot, mean: Array, covariance: Array) -> None:
    """The ellipse at two standard deviations, with handles at its center and at the ends of its axes."""
    variances, directions = eigensystem(covariance)
    half_axes = 2 * np.sqrt(np.maximum(variances, 0))[:, None] * directions

    def reshaped(i: int, p: Array) -> Changes | None:
        way = p - mean
        if not norm(way):
            return None
        dragged = unit(way)
        z = np.array([dragged, perpendicular(dragged)] if i == 0 else [perpendicular(dragged), dragged])
        new = z.T * np.clip(replaced(variances, i, way @ way / 4), 0.01, 100) @ z
        return {"covariance": np.round((new + new.T) / 2, 3)}

    plot.line(mean + CIRCLE @ half_axes, color="ink", width=1.5, pin=True)
    plot.handles("axis of the ellipse", mean + half_axes, reshaped, color="ink", shape="diamond", size=11)
    plot.handle("center", mean, lambda p: {"mean": p}, color="ink")
    plot.prompt(mean, _("Drag the center"), side="above")


def _flat_parts(f: Transfer) -> tuple[Array, Array]:
    """The starts and the ends of the stretches of net inputs where the slope is too small for learning."""
    flat = f.slope(NETS, f.f(NETS)) < saturation_level(f)
    edges = NETS[np.minimum(np.flatnonzero(np.diff(flat, prepend=False, append=False)), len(NETS) - 1)]
    return edges[::2], edges[1::2]


def draw_nets(stage: Stage, name: str, title: str, network: RandomLayers, tally: Tally | None, color: str) -> None:
    """The histogram of a layer's net inputs, under the graph of its transfer function."""
    ticks = {-6.0: "≤ −6", -4.0: "−4", -2.0: "−2", 0.0: "0", 2.0: "2", 4.0: "4", 6.0: "≥ 6"}
    x = Axis(_("net input $n$"), *NET_RANGE, ticks=ticks)
    plot = stage.plot(name, title, x, Axis(_("count"), 0, 1.2, ticks={}), link="nets")
    starts, ends = _flat_parts(network.f)
    plot.boxes(pairs(starts, plot.bottom), pairs(ends, plot.top), color="faint", alpha=0.25)
    for start, end in zip(starts, ends, strict=True):
        plot.text(((start + end) / 2, 1.2), _("flat: almost no gradient"), color="muted", side="below")
    if tally:
        shares = tally.n.mean(axis=0)
        draw_histogram(plot, *NET_RANGE, shares / shares.max(), color, alpha=0.7)
        plot.label((-4, 0.55), network.stuck(tally.saturated.mean()), color=color, size=1.5, side="center", bold=True)
    a = network.f.f(NETS)
    plot.curve(NETS, 0.06 + 0.94 * (a - a.min()) / np.ptp(a), color="ink", width=2.5, name=network.transfer)


def draw_layers(stage: Stage, network: RandomLayers, survey: Survey | None) -> None:
    """A column for each layer: a dot for each neuron, and the histograms of the net inputs and the outputs."""
    title = _("Net inputs and outputs of all four layers")
    canvas = stage.full_canvas("layers", title, 400, 150)
    if not survey:
        canvas.note(_("preparing…"))
        return
    pitch = (canvas.width - 14) / len(survey.raw)
    chosen_layer, chosen_neuron = divmod(int(NEURON.of(stage.display)), MOST_NEURONS)
    for m, (treated, raw) in enumerate(zip(*survey, strict=True)):
        left, right = 20 + m * pitch, 6 + (m + 1) * pitch
        size = len(raw.saturated)
        chosen = chosen_neuron if m == chosen_layer and chosen_neuron < size else None
        _histograms(canvas, network, {"raw": raw, "treated": treated}, m, (left, right), chosen)
        _neurons(canvas, size, m, (left, right), chosen)


def _histograms(
    canvas: Canvas, network: RandomLayers, tallies: dict[str, Tally], m: int, sides: Range, chosen: int | None
) -> None:
    left, right = sides
    middle, tall = (left + right) / 2, (canvas.height - 92) / 2
    rows = slice(None) if chosen is None else slice(chosen, chosen + 1)
    names = {"raw": _("raw inputs"), "treated": _("chosen normalization")}
    for line, (copy, tally) in enumerate(tallies.items()):
        text = network.stuck(tally.saturated[rows].mean())
        canvas.text((middle, canvas.height - 8 - 16 * line), text, color=COLORS[copy], bold=True, fit=right - left)
    for symbol, (lo, hi), base in (("n", NET_RANGE, tall + 36), ("a", OUTPUT_RANGE[network.transfer], 15)):
        canvas.box((left, base), (right, base + tall), outline="edge", width=1, radius=0)
        canvas.text((left + 5, base - 8), num(lo), color="muted", size=0.8)
        canvas.text((right - 3, base - 8), num(hi), color="muted", size=0.8)
        canvas.text((middle, base - 9), f"${symbol}{sup(m + 1)}$", size=0.95)
        if symbol == "n":
            starts, ends = (np.interp(edges, NET_RANGE, sides) for edges in _flat_parts(network.f))
            canvas.boxes(pairs(starts, base), pairs(ends, base + tall), color="faint", alpha=0.25, name=_("flat"))
        for copy, tally in tallies.items():
            shares = getattr(tally, symbol)[rows].mean(axis=0)
            heights = 0.95 * tall * shares / shares.max()
            draw_histogram(canvas, left, right, heights, COLORS[copy], base=base, alpha=0.55, name=names[copy])


def _neurons(canvas: Canvas, size: int, m: int, sides: Range, chosen: int | None) -> None:
    """A click on a dot shows that neuron alone, and another click shows all again."""
    left, right = sides
    pitch = min((right - left) / size, 20)
    spots = pairs((left + right) / 2 + pitch * (np.arange(size) - (size - 1) / 2), canvas.height - 44)
    colors = ["ink" if i == chosen else "faint" for i in range(size)]
    canvas.dots(spots, color=colors, size=max(min(0.7 * pitch, 11), 2))

    def clicked(i: int, _point: Array) -> Changes:
        return {NEURON: None if i == chosen else MOST_NEURONS * m + i}

    reach = np.array([pitch / 2, 9])
    canvas.grip_areas(f"neuron of layer {m + 1}", spots - reach, spots + reach, click=clicked)
