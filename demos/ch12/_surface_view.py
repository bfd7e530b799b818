"""The views that all demos of chapter 12 share: the contours, the small network and its response."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.demo import Changes
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.contours import Levels, grid
from nndgui.picture.neuron import transfer_box
from nndgui.picture.sketch import pairs

from ._surface import SYMBOLS, NetworkSurface

CELLS, COARSE = 120, 48
SHARES = (np.arange(1, 13) / 12.5) ** 3
"""Of the range of F, for contour levels that crowd toward its bottom."""


def lay_out(stage: Stage, demo: NetworkSurface[Any], *right: str, corner: str = "") -> None:
    """The contours, the network and its response, and a column of three cells for the demo's own views.

    A quadratic has neither network nor response, so the contours, or else the view named `corner`, take their place.
    """
    top, middle, bottom = right
    network, response = ("network", "response") if demo.on_network else (corner or "contours",) * 2
    if stage.is_wide() and network != "contours":
        rows = zip((top, top, middle, middle, bottom, bottom), [network] * 3 + [response] * 3, strict=True)
        stage.layout(*(f"contours {own} {shared}" for own, shared in rows), widths=(2, 1.6, 1.1))
    else:
        cells = (f"contours contours {top}", f"contours contours {middle}", f"{network} {response} {bottom}")
        stage.layout(*cells, widths=(1.05, 1.15, 1.55))


def heights(demo: NetworkSurface[Any], plot: Plot) -> tuple[float, float]:
    """The range of F in view, from a coarse sample."""

    def sample() -> tuple[float, float]:
        f = demo.objective(grid(np.linspace(plot.left, plot.right, 24), np.linspace(plot.bottom, plot.top, 24)))
        seen = [demo.objective.value(x) for x in demo.lowest if plot.area.holds(*plot.px(x)[0])]
        finite = np.append(f, seen)[np.isfinite(np.append(f, seen))]
        return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)

    return plot.stage.keep(("heights", demo.objective, plot.view), sample)


def levels(demo: NetworkSurface[Any], plot: Plot) -> Levels:
    lo, hi = heights(demo, plot)
    if hi <= lo + 1e-12:
        return []
    return (lo + (hi - lo) * SHARES).tolist() if demo.on_network and demo.transfer2 in ("logsig", "tansig") else 12


def contour_plot(stage: Stage, demo: NetworkSurface[Any], at: Moment[Any]) -> Plot:
    """A click places the start, and a drag pans."""
    (left, right, bottom, top), (across, up) = demo.window, demo.symbols
    plot = stage.plot("contours", "", (f"${across}$", left, right), (f"${up}$", bottom, top), equal=True)
    cells = COARSE if demo.on_network and at.later(demo.refined) is None else CELLS
    plot.contours(demo.objective, levels(demo, plot), cells=cells)
    plot.dots(demo.lowest, "ink", 19, shape="star")
    plot.background("place the start", click=lambda x: {"x0": x})
    return plot


def start_handle(plot: Plot, demo: NetworkSurface[Any]) -> None:
    plot.handle("start", demo.x0, lambda x: {"x0": x}, "second", label="$𝐱₀$")
    plot.pointer_to(demo.x0, "second", "$𝐱₀$")


def draw_network(stage: Stage, demo: NetworkSurface[Any]) -> None:
    """A click on a parameter frees it, in place of the one that has been free for longer."""

    def clicked(name: str, _: Array) -> Changes:
        return demo.freed(demo.pair[name != demo.pair[1]], name)

    canvas = stage.canvas("network", "Click to free a pair", 166, 128, stretch=True)
    source, output, two = (4, 64), (150, 64), len(demo.w1) == 2
    spots, neurons, wires = {"b2": (150, 22)}, [], [(150, 22), output]
    for j, side in enumerate((1, -1) if two else (-1,), 1):
        y = 64 + 20 * side * two
        neurons.append(neuron := (71, y))
        spots |= {f"w1_{j}": (33, y), f"b1_{j}": (71, y + 32 * side), f"w2_{j}": (110, y)}
        wires += [(128, y), neuron, spots[f"b1_{j}"], neuron, (14, y), source, (14, y), (128, y), output]
    canvas.line(wires, "faint", 1.5)
    canvas.dots(source, "ink", 7)
    for neuron in neurons:
        transfer_box(canvas, neuron, demo.transfer1, 24)
    transfer_box(canvas, output, demo.transfer2, 24)
    for name, spot in spots.items():
        free = name in demo.pair
        canvas.button(name, spot, f"${SYMBOLS[name]}$", partial(clicked, name), "second" if free else "muted", free)


def draw_response(stage: Stage, demo: NetworkSurface[Any], x: Array, preview: Array | None, previewed: str) -> None:
    errors = demo.errors
    across = span(errors.p, least=(-2.1, 2.1))
    p = np.linspace(*across, 81)
    a = errors.outputs(x[0], x[1], p)
    plot = stage.plot("response", "", ("$p$", *across), ("", *span(errors.t, a, least=(-0.05, 1.05))))
    plot.dots(pairs(errors.p, errors.t), "ink", 3.5 if len(errors.p) > 12 else 8, name="$t$")
    plot.curve(p, a, "second", 2.2, name="response")
    if preview is not None:
        plot.curve(p, errors.outputs(preview[0], preview[1], p), "purple", 2.2, dash="dash")
        plot.note(previewed, "purple", "below right", 0.92)


def draw_network_views(
    stage: Stage, demo: NetworkSurface[Any], x: Array, preview: Array | None = None, previewed: str = ""
) -> None:
    """`preview` is a second point whose response is dashed, and `previewed` says what it is."""
    if demo.on_network:
        draw_network(stage, demo)
        draw_response(stage, demo, x, preview, previewed)
