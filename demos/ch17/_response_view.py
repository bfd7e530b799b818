"""The response plot of a one-input radial basis network (Figure 17.7), its hills, and their grips."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nndgui.demo import Array, Axis, Changes, Plot, Stage, _, pairs, series, span
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.radial_basis import HALF_HEIGHT, Radial
from nndgui.picture.sketch import LINE_BREAK

from ..families.samples import Examples

_SIDE = np.array([0.1, 0.2, 0.32, 0.45, 0.62, 0.85, 1.02, 1.2, 1.38, 1.57, 1.78, 2, 2.3, 2.6, 3, 3.5, 4.2])
NODES = np.concatenate([-_SIDE[::-1], [0], _SIDE])
"""The net inputs through which a hill is drawn, closest together where it bends most."""


def colors_of(net: Radial) -> list[str]:
    """A neuron has one color throughout."""
    return [series(i) for i in range(len(net.w1))]


def input_axis(data: Examples, centers: Array | tuple[()] = (), *, reach: float = 2.1) -> Axis:
    """An axis of p that holds the data and these centers."""
    return Axis("$p$", *span(data.p, centers, least=(-reach, reach)))


def response_plot(stage: Stage, name: str, title: str, across: Axis, data: Examples) -> Plot:
    """Axes that hold the targets, with room for a curve that misses them."""
    room = 0.2 * (float(np.ptp(data.t)) or 5.0)
    return stage.plot(name, title, across, ("$a²$", *span(data.t - room, data.t + room, pad=0)))


def hills_axis(lowest: float = -0.18) -> Axis:
    """An axis of a¹, with room for handles above and below the hills."""
    return Axis("$a¹$", lowest, 1.18, ticks={0: "0", 1: "1"})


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


def draw_outlines(
    plot: Plot, hills: Sequence[Array], colors: Sequence[str], *, base: float = 0.0, width: float = 2.0
) -> None:
    """Each is tinted down to the `base`. The first, which is moved most often, goes on top."""
    for color in reversed(dict.fromkeys(colors)):
        alike = [hill for hill, own in zip(hills, colors, strict=True) if own == color]
        for hill in alike:
            ground = [(hill[-1, 0], base), (hill[0, 0], base)]
            plot.polygon(np.concatenate([hill, ground]), color=color, alpha=0.14)
        stretches = [part for hill in alike for part in (hill, LINE_BREAK)]
        plot.line(np.concatenate(stretches[:-1]), color=color, width=width)


def draw_hills(plot: Plot, net: Radial, *, width: float = 2.0) -> None:
    """The outputs a¹ᵢ."""
    draw_outlines(plot, outlines(plot, net), colors_of(net), width=width)


def draw_terms(plot: Plot, net: Radial, *, base: float = 0.0) -> None:
    """The terms w²ᵢa¹ᵢ, standing on `base`."""
    terms = [hill * (1, weight) + (0, base) for hill, weight in zip(outlines(plot, net), net.w2.tolist(), strict=True)]
    draw_outlines(plot, terms, colors_of(net), base=base, width=1.4)


def draw_response(plot: Plot, net: Radial, *, color: str = "ink") -> None:
    p = samples(plot, net)
    plot.curve(p, net.a2(p[:, None]), color=color, width=3.2, name=_("network"), pin=True)


def draw_errors(plot: Plot, net: Radial, data: Examples) -> None:
    plot.segments(data.rows, pairs(data.p[:, 0], net.a2(data.p)), color="muted", width=1.8)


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

    heights = in_view(net.w2 if net.transfer == "radbas" else np.zeros(len(centers)))
    base = float(in_view(net.b2))

    def peak(i: int, to: Array) -> Changes:
        moved = net._replace(w1=replaced(net.w1, i, to[0]))
        w2 = replaced(net.w2, i, to[1] + (net.w2[i] - heights[i]))
        return change(moved._replace(w2=w2) if net.transfer == "radbas" else moved)

    def lifted(to: Array) -> Changes:
        return change(net._replace(b2=to[1] + (net.b2 - base)))

    def shoulder(i: int, to: Array) -> Changes:
        return change(net._replace(b1=replaced(net.b1, i, bias_for(to[0] - centers[i], net.b1[i]))))

    def removed(i: int, point: Array) -> Changes | None:
        return change(without(net, i)) if len(centers) > 1 else None

    left = plot.offset((plot.left, 0), 14, 0)[0]
    plot.hline(net.b2, color="muted", dash="dot")
    plot.handle("baseline", (left, base), lifted, color="muted", size=12, axis="y")
    plot.label((left, base), "$b²$", color="muted", side="below right", gap=9)
    if net.transfer == "radbas":
        sides = pairs(shoulders(net), in_view(net.w2 / 2))
        plot.handles("shoulder", sides, shoulder, color=colors, shape="diamond", size=12, axis="x")
    plot.handles("peak", pairs(centers, heights), peak, color=colors, size=17, remove=removed if removable else None)
