"""The views that all demos of chapter 12 share: the contours, the small network and its response."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.picture import Plot, Stage, span
from nndgui.picture.contours import Levels, grid
from nndgui.picture.neuron import transfer_box
from nndgui.picture.sketch import pairs

from ._surface import SYMBOLS, NetworkSurface

CELLS = 120
SHARES = (np.arange(1, 13) / 12.5) ** 3
"""Of the range of F, for contour levels that crowd toward its bottom."""


def lay_out(stage: Stage, demo: NetworkSurface[Any], *right: str, corner: str = "") -> None:
    """The contours, with the network and its response below, and the demo's own views down the right.

    A quadratic has neither network nor response, so the contours, or else the view named `corner`, take their place.
    """
    below = "network response" if demo.on_network else f"{corner or 'contours'} " * 2
    rows = (
        f"contours contours {right[0]}",
        f"contours contours {right[1]}",
        f"{below} {right[2]}" if len(right) > 2 else f"{below} {right[1]}",
    )
    stage.layout(*rows, widths=(1, 1.15, 1.6), heights=(1.2, 1, 0.98))


def heights(demo: NetworkSurface[Any], plot: Plot) -> tuple[float, float]:
    """The range of F in view, from a coarse sample."""

    def sample() -> tuple[float, float]:
        f = demo.objective(grid(np.linspace(plot.left, plot.right, 24), np.linspace(plot.bottom, plot.top, 24)))
        seen = [demo.objective.value(x) for x in demo.lowest if plot.area.holds(*plot.px(x)[0])]
        finite = np.append(f, seen)[np.isfinite(np.append(f, seen))]
        return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)

    return plot.stage.keep(("heights", demo.objective, plot.view), sample)


def contour_plot(stage: Stage, demo: NetworkSurface[Any]) -> Plot:
    """A click places the start, and a drag pans."""
    (left, right, bottom, top), (across, up) = demo.window, demo.symbols
    plot = stage.plot("contours", "", (f"${across}$", left, right), (f"${up}$", bottom, top), equal=True)
    lo, hi = heights(demo, plot)
    levels: Levels = (lo + (hi - lo) * SHARES).tolist() if demo.on_network else 12
    plot.contours(demo.objective, levels if hi > lo + 1e-12 else [], cells=CELLS)
    plot.dots(demo.lowest, "ink", 13, shape="star")
    plot.background("place the start", click=lambda x: {"x0": x})
    return plot


def start_handle(plot: Plot, demo: NetworkSurface[Any]) -> None:
    plot.handle("start", demo.x0, lambda x: {"x0": x}, "second", label="$𝐱₀$")
    plot.pointer_to(demo.x0, "second", "$𝐱₀$")


def draw_network(stage: Stage, demo: NetworkSurface[Any]) -> None:
    """A click on a parameter frees it, in place of the one that has been free for longer."""
    canvas = stage.canvas("network", "Free pair", 190, 112, stretch=True)
    source, output, two = (5, 56), (168, 56), len(demo.w1) == 2
    spots = {"b2": (168, 22)}
    canvas.line([output, spots["b2"]], "faint", 1.5)
    for j, side in enumerate((1, -1) if two else (-1,), 1):
        neuron, bias = (84, 56 + 17 * side * two), (84, 56 + (45 if two else 34) * side)
        canvas.line([source, neuron, bias, neuron, output], "faint", 1.5)
        transfer_box(canvas, neuron, demo.transfer1, 24)
        spots |= {f"w1_{j}": (40, 56 + 15 * side * two), f"b1_{j}": bias, f"w2_{j}": (126, 56 + 15 * side * two)}
    canvas.dots(source, "ink", 7)
    canvas.arrow(output, (192, 56), "faint", 1.3)
    transfer_box(canvas, output, demo.transfer2, 24)
    for name, spot in spots.items():
        free, kept = name in demo.pair, demo.pair[name != demo.pair[1]]
        canvas.button(name, spot, f"${SYMBOLS[name]}$", demo.freed(kept, name), "second" if free else "muted", free)


def draw_response(stage: Stage, demo: NetworkSurface[Any], x: Array, preview: Array | None = None) -> None:
    errors = demo.errors
    across = span(errors.p, least=(-2.1, 2.1))
    p = np.linspace(*across, 81)
    a = errors.outputs(x[0], x[1], p)
    plot = stage.plot("response", "Response", ("$p$", *across), ("", *span(errors.t, a, least=(-0.05, 1.05))))
    plot.dots(pairs(errors.p, errors.t), "ink", 3.5 if len(errors.p) > 12 else 8, name="$t$")
    plot.curve(p, a, "second", 2.2, name="$a$")
    if preview is not None:
        plot.curve(p, errors.outputs(preview[0], preview[1], p), "purple", 2.2, dash="dash")


def draw_network_views(stage: Stage, demo: NetworkSurface[Any], x: Array, preview: Array | None = None) -> None:
    if demo.on_network:
        draw_network(stage, demo)
        draw_response(stage, demo, x, preview)
