"""The picture of scaling: the inputs before and after, and the histograms of four layers."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, replaced
from nndgui.engine.normalization import covariance
from nndgui.engine.quadratic import eigensystem
from nndgui.engine.signal_flow import histogram, saturation_level
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sup
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Plot, Stage, span
from nndgui.picture.flat import CIRCLE
from nndgui.picture.sketch import pairs

from ._layers import OUTPUT_RANGE, draw_histogram

if TYPE_CHECKING:
    from .dl4sc import Scaling

BINS, NET_RANGE = 30, (-6.0, 6.0)
DOTS = 400
"""How many of the examples are drawn as dots."""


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


def draw(demo: Scaling, stage: Stage, at: Moment[None]) -> None:
    stage.layout("before after", "layers layers", heights=(1, 1.08))
    chosen = divmod(int(at.display.get("neuron", -1)), 64)
    before = _cloud(demo, stage, "before", "Raw inputs", demo.inputs, chosen)
    if not len(demo.points):
        _ellipse(demo, before)
    title = "Not normalized" if demo.normalize == "none" else "Normalized"
    after = _cloud(demo, stage, "after", title, demo.scaled, chosen)
    after.line(demo.scaled.mean(axis=0) + CIRCLE @ _half_axes(covariance(demo.scaled)), "accent", 1.8, pin=True)

    width, height = (max(side, 150) for side in stage.room("layers"))
    canvas = stage.canvas("layers", "Inside the network", width, height)
    if survey := demo.shown(at):
        pitch = (width - 14) / 4
        for m in range(4):
            _layer(demo, canvas, survey, m, 20 + m * pitch, 6 + (m + 1) * pitch, chosen)


def _cloud(demo: Scaling, stage: Stage, name: str, title: str, p: Array, chosen: tuple[int, int]) -> Plot:
    raw = name == "before"
    reach = 1.5 if demo.normalize == "range" else 3.0
    least = [(-6.0, 18.0), (-7.0, 3.0)] if raw or demo.normalize == "none" else [(-reach, reach)] * 2
    bulk = p[:20] if not len(demo.points) else p
    x, y = (span(bulk[:, j], least=least[j]) for j in range(2))
    plot, color = stage.plot(name, title, ("$p₁$", *x), ("$p₂$", *y), equal=True), "muted" if raw else "accent"
    w, through = demo.weights[0], p.mean(axis=0) if demo.batch_norm and not raw else np.zeros(2)
    ends = np.array([plot.reach(through, perpendicular(row)) for row in w[:16]])
    plot.segments(ends[:, 0], ends[:, 1], "green", alpha=0.45, name="" if raw else "$n¹ = 0$")
    if chosen[0] == 0 and chosen[1] < len(w):
        plot.straight(through, perpendicular(w[chosen[1]]), "purple", 2.5)
    plot.dots(p[:DOTS], color, 4 if len(p) > 50 else 8, alpha=0.55)
    tall = 0.14 * (plot.top - plot.bottom)
    for j, (lo, hi, base) in enumerate(((plot.left, plot.right, plot.bottom), (plot.bottom, plot.top, plot.left))):
        shares = histogram(p[:, j], lo, hi, 48)
        draw_histogram(plot, lo, hi, tall * shares / shares.max(), color, base, sideways=bool(j), alpha=0.45)
    return plot


def _half_axes(spread: Array) -> Array:
    """Of the ellipse at two standard deviations, for this covariance."""
    values, vectors = eigensystem(spread)
    return 2 * np.sqrt(np.maximum(values, 0))[:, None] * vectors


def _ellipse(demo: Scaling, plot: Plot) -> None:
    axes = _half_axes(demo.covariance)
    values = (axes * axes).sum(axis=1) / 4

    def reshaped(i: int, p: Array) -> Changes | None:
        way = p - demo.mean
        if not norm(way):
            return None
        z = np.array([way, perpendicular(way)])[:: 1 - 2 * i] / norm(way)
        new = z.T * np.clip(replaced(values, i, way @ way / 4), 0.01, 100) @ z
        return {"covariance": np.round((new + new.T) / 2, 3)}

    plot.line(demo.mean + CIRCLE @ axes, "second", 1.8, pin=True)
    plot.handles("axis of the ellipse", demo.mean + axes, reshaped, "second", shape="diamond", size=9)
    plot.handle("center", demo.mean, lambda p: {"mean": p}, "second", size=11)


def _layer(
    demo: Scaling, canvas: Canvas, survey: Survey, m: int, left: float, right: float, chosen: tuple[int, int]
) -> None:
    treated, raw = survey.treated[m], survey.raw[m]
    size, top = len(raw.saturated), canvas.height
    rows = [chosen[1]] if chosen[0] == m and chosen[1] < size else list(range(size))
    tall, middle = (top - 76) / 2, (left + right) / 2
    shares = [tally.saturated[rows].mean() for tally in (treated, raw)]
    heading = f"\\bold{{{shares[0]:.0%} {demo.stuck}}} \\color{{muted}}{{(raw {shares[1]:.0%})}}"
    canvas.text(
        (middle, top - 8),
        heading,
        "bad" if shares[0] > 0.2 and demo.transfer != "poslin" else "accent",
        0.92,
        fit=right - left,
    )

    n = np.linspace(*NET_RANGE, 121)
    slope, xs = demo.f.slope(n, demo.f.f(n)), np.linspace(left, right, len(n))
    for symbol, (lo, hi), base in (("n", NET_RANGE, tall + 36), ("a", OUTPUT_RANGE[demo.transfer], 15)):
        canvas.box((left, base), (right, base + tall), outline="edge", width=1, radius=0)
        for x, value in ((left + 5, lo), (right - 3, hi)):
            canvas.text((x, base - 8), num(value), "muted", 0.8)
        canvas.text((middle, base - 9), f"${symbol}{sup(m + 1)}$", size=0.95)
        if symbol == "n":
            edges = np.flatnonzero(np.diff(slope < saturation_level(demo.f), prepend=False, append=False))
            ends = xs[np.minimum(edges, len(n) - 1)]
            canvas.boxes(pairs(ends[::2], base), pairs(ends[1::2], base + tall), "bad", 0.1, name=demo.stuck)
        both = [getattr(tally, symbol)[rows].mean(axis=0) for tally in (raw, treated)]
        for values, color, name in zip(both, ("faint", "accent"), ("raw copy", "this network"), strict=True):
            draw_histogram(canvas, left, right, 0.95 * tall * values / values.max(), color, base, alpha=0.7, name=name)
    canvas.curve(xs, 36 + tall * (1 + 0.95 * slope / slope.max()), "ink", 1, name="slope of $f$")

    pitch = min((right - left) / size, 20)
    spots = pairs(middle + pitch * (np.arange(size) - (size - 1) / 2), top - 28)
    colors = ["purple" if rows == [i] else "faint" for i in range(size)]
    canvas.dots(spots, colors, max(min(0.7 * pitch, 11), 2))
    reach = np.array([pitch / 2, 9])
    canvas.grip_areas(
        f"neuron of layer {m + 1}",
        spots - reach,
        spots + reach,
        click=lambda i, _: {"@neuron": None if (m, i) == chosen else 64 * m + i},
    )
