"""The response plot of a one-input radial basis network (Figure 17.7), the strip of hills under it, and their grips."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.radial import HALF_HEIGHT, Radial
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, series, span
from nndgui.picture.sketch import Dash, Side, pairs

from ..ch13._data import Examples

_SIDE = np.array([0.1, 0.2, 0.32, 0.45, 0.62, 0.85, 1.02, 1.2, 1.38, 1.57, 1.78, 2, 2.3, 2.6, 3, 3.5, 4.2])
NODES = np.concatenate([-_SIDE[::-1], [0], _SIDE])
"""The net inputs through which a hill is drawn, closest together where it bends most."""


def colors_of(net: Radial) -> list[str]:
    """A neuron has one color throughout."""
    return [series(i) for i in range(len(net.w1))]


def response_plot(stage: Stage, data: Examples, centers: Array | tuple[()] = (), *, more: float = 0.0) -> Plot:
    """Axes that hold the data and these centers, with `more` of their width left free at the right."""
    left, right = span(data.p, centers, least=(-2.1, 2.1))
    across = ("$p$", left, right + more * (right - left))
    return stage.plot("response", "", across, ("$a²$", *span(data.t, least=(-2, 4))))


def aligned(stage: Stage, name: str, above: Plot, y: Axis, title: str = "") -> Plot:
    """A plot that shares the p axis of the one above it."""
    return stage.plot(name, title, Axis("", above.left, above.right, ticks={}), y)


def strip_plot(stage: Stage, above: Plot, lo: float = 0.0, hi: float = 1.0) -> Plot:
    room = 0.18 * (hi - lo)
    return aligned(stage, "hills", above, Axis("$a¹$", lo - room, hi + room, ticks={lo: num(lo, 2), hi: num(hi, 2)}))


def samples(plot: Plot, net: Radial) -> Array:
    """Values of p over the view, as many as the narrowest hill needs, and the centers so that no peak is missed."""
    count = min(45 + 5 * (plot.right - plot.left) * max(map(abs, net.b1.tolist()), default=0), 161)
    return np.sort(np.append(plot.across(int(count)), net.w1))


def outlines(plot: Plot, net: Radial) -> list[Array]:
    """Points (p, a¹) along each hill in view. They depend on no other neuron, so hills that stay are not repainted."""
    found = []
    for center, bias, weight in zip(net.w1[:, 0].tolist(), net.b1.tolist(), net.w2.tolist(), strict=True):
        if net.transfer == "radbas":
            p = center + (NODES if abs(weight) > 3 else NODES[3:-3]) / max(abs(bias), 1e-4)
            first, last = p.searchsorted((plot.left, plot.right)).tolist()
            p = np.minimum(np.maximum(p[max(first - 1, 0) : last + 1], plot.left), plot.right)
            found.append(pairs(p, np.exp(-np.square((p - center) * bias))))
        else:
            p = np.sort([plot.left, center, plot.right])
            found.append(pairs(p, bias * np.abs(p - center)))
    return found


def draw_hill(plot: Plot, points: Array, color: str, width: float = 1.8, dash: Dash = "", tint: float = 0.0) -> None:
    """An outline, with the ground under it tinted."""
    if tint:
        plot.polygon(np.concatenate([points, points[[-1, 0]] * (1, 0)]), color, tint)
    plot.line(points, color, width, dash=dash)


def draw_response(
    plot: Plot, net: Radial, strip: Plot, colors: Sequence[str] = (), *, tinted: Plot | None = None
) -> None:
    """The network's curve, and dotted, its terms. The hills go in the strip. One of the two plots may be `tinted`."""
    plot.hline(net.b2, "muted", dash="dot")
    terms = list(zip(outlines(plot, net), net.w2.tolist(), colors or colors_of(net), strict=True))
    for hill, weight, color in reversed(terms):  # the first neuron is moved most often, so it is painted last
        draw_hill(plot, hill * (1, weight), color, 1.0 if tinted is strip else 1.5, "dot", 0.14 * (tinted is plot))
        draw_hill(strip, hill, color, tint=0.14 * (tinted is strip))
    p = samples(plot, net)
    plot.curve(p, net.a2(p[:, None]), "ink", 2.6, name="network", pin=True)


def draw_journeys(plot: Plot, at: Moment[Any], trails: Array, colors: Sequence[str]) -> None:
    """A column of `trails` for each center, rising from its start with the steps. A click goes to a step."""
    steps = np.arange(len(trails)) + float(plot.y.log)
    plot.background(f"step in {plot.name}", place=lambda p: {STEP: max(round(p[1]) - plot.y.log, 0)})
    plot.hline(steps[at.k], "faint", 1.0, dash="")
    for trail, color in zip(trails.T, colors, strict=True):
        points = pairs(trail, steps)
        if at.k < len(trails) - 1:
            plot.line(points, color, 1.5, alpha=0.3)
        plot.line(points[: at.k + 1], color, 2.4)
    now = trails[at.k]
    plot.dots(pairs(now, steps[at.k]), colors, 9)
    edges: list[tuple[float, Array, Side, str]] = [
        (plot.left, now < plot.left, "below right", "← {}"),
        (plot.right, now > plot.right, "below left", "{} →"),
    ]
    for edge, beyond, side, arrow in edges:
        if gone := np.flatnonzero(beyond).tolist():
            i, alone = gone[0], len(gone) == 1
            text = f"gone to {num(now[i], 2)}" if alone else f"{len(gone)} gone"
            plot.label((edge, steps[at.k]), arrow.format(text), colors[i] if alone else "ink", side=side, gap=4)


def journey_plot(stage: Stage, at: Moment[Any], name: str, above: Plot, label: str, title: str) -> Plot:
    """The p axis of the plot above against the steps, of which the first few get most room in a long run."""
    last = max(at.count - 1, 1)
    if last < 40:
        return aligned(
            stage, name, above, Axis(label, -0.12 * last, 1.08 * last, ticks={0: "0", last: str(last)}), title
        )
    ticks = {k + 1.0: str(k) for k in (0, 10, 100, 1000, 10000) if k <= last}
    return aligned(stage, name, above, Axis(label, (last + 1) ** -0.12, (last + 1) ** 1.08, True, ticks=ticks), title)


def draw_errors(plot: Plot, net: Radial, data: Examples) -> None:
    plot.segments(data.rows, pairs(data.p[:, 0], net.a2(data.p)), "bad", 1.8, name="errors")


def shoulders(net: Radial) -> Array:
    """Where each hill is at half height, on its right."""
    return net.w1[:, 0] + HALF_HEIGHT / np.maximum(np.abs(net.b1), 1e-9)


def bias_for(radius: float, old: float = 1.0) -> float:
    """The bias, with the sign of the old one, that puts half height this far from the center."""
    return float(f"{np.copysign(HALF_HEIGHT / max(abs(radius), 0.02), old):.3g}")


def without(net: Radial, i: int) -> Radial:
    return net._replace(w1=np.delete(net.w1, i, axis=0), b1=np.delete(net.b1, i), w2=np.delete(net.w2, i))


def edit_hills(plot: Plot, net: Radial, change: Callable[[Radial], Changes], *, removable: bool = True) -> None:
    """Grips on the terms: a peak sets center and height, a shoulder the bias, and the baseline b²."""
    centers, colors = net.w1[:, 0], colors_of(net)

    def in_view(y: Array | float) -> Array:
        """A grip whose place is above or below the plot waits at the edge."""
        return np.minimum(np.maximum(y, plot.bottom), plot.top)

    heights, base = in_view(net.w2 * (net.transfer == "radbas")), float(in_view(net.b2))

    def peak(i: int, to: Array) -> Changes:
        moved = net._replace(w1=replaced(net.w1, i, to[0]))
        w2 = replaced(net.w2, i, to[1] + (net.w2[i] - heights[i]))
        return change(moved._replace(w2=w2) if net.transfer == "radbas" else moved)

    def lifted(to: Array) -> Changes:
        return change(net._replace(b2=to[1] + (net.b2 - base)))

    def shoulder(i: int, to: Array) -> Changes:
        return change(net._replace(b1=replaced(net.b1, i, bias_for(to[0] - centers[i], net.b1[i]))))

    def removed(i: int, _: Array) -> Changes | None:
        return change(without(net, i)) if len(centers) > 1 else None

    left = plot.offset((plot.left, 0), 14, 0)[0]
    plot.handle("baseline", (left, base), lifted, "muted", size=12, axis="y")
    plot.label((left, base), "$b²$", "muted", side="below right", gap=9)
    if net.transfer == "radbas":
        sides = pairs(shoulders(net), in_view(net.w2 / 2))
        plot.handles("shoulder", sides, shoulder, colors, shape="diamond", size=10, axis="x")
    plot.handles("peak", pairs(centers, heights), peak, colors, size=14, remove=removed if removable else None)
