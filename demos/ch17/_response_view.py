"""The response plot of a one-input radial basis network (Figure 17.7), the strip of hills under it, and their grips."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.radial import HALF_HEIGHT, Radial
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.picture import Axis, Plot, Stage, series, span
from nndgui.picture.sketch import pairs

from ..ch13._data import Examples


def colors_of(net: Radial) -> list[str]:
    """A neuron has one color throughout."""
    return [series(i) for i in range(len(net.w1))]


def response_plot(stage: Stage, data: Examples, centers: Array | tuple[()] = (), *, more: float = 0.0) -> Plot:
    """Axes that hold the data and these centers, with `more` of their width left free at the right."""
    left, right = span(data.p, centers, least=(-2.1, 2.1))
    across = ("$p$", left, right + more * (right - left))
    return stage.plot("response", "", across, ("$a²$", *span(data.t, least=(-2, 4))))


def aligned(stage: Stage, name: str, above: Plot, y: Axis) -> Plot:
    """A plot that shares the p axis of the one above it."""
    return stage.plot(name, "", Axis("", above.left, above.right, ticks={}), y)


def strip_plot(stage: Stage, above: Plot, lo: float = 0.0, hi: float = 1.0) -> Plot:
    room = 0.18 * (hi - lo)
    return aligned(stage, "hills", above, Axis("$a¹$", lo - room, hi + room, ticks={lo: num(lo, 2), hi: num(hi, 2)}))


def samples(plot: Plot, net: Radial, count: int = 161) -> Array:
    """Values of p over the view, the centers among them so that no narrow peak is missed."""
    return np.sort(np.append(plot.across(count), net.w1))


def draw_response(plot: Plot, net: Radial, colors: Sequence[str] = (), strip: Plot | None = None) -> None:
    """The network's curve, and dotted, its terms. The hills themselves go in the strip."""
    p = samples(plot, net)
    a1 = net.a1(p[:, None])
    plot.hline(net.b2, "muted", dash="dot")
    for hill, weight, color in zip(a1.T, net.w2, colors or colors_of(net), strict=True):
        seen = np.flatnonzero(np.abs(hill) * max(abs(weight), 1) > 2e-3)
        part = slice(max(seen[0] - 1, 0), seen[-1] + 2) if len(seen) else slice(0)
        plot.curve(p[part], weight * hill[part], color, 1.5, dash="dot")
        if strip:
            strip.curve(p[part], hill[part], color, 1.8)
    plot.curve(p, a1 @ net.w2 + net.b2, "ink", 2.6, name="network", pin=True)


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


def edit_hills(plot: Plot, net: Radial, change: Callable[[Radial], Changes]) -> None:
    """Grips on the dotted terms: a peak sets center and height, a shoulder the bias, and the baseline b²."""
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
    plot.handles("peak", pairs(centers, heights), peak, colors, size=14, remove=removed)
