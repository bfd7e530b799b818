"""The figures that all demos of chapter 12 share: the contours, the small network and its response."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, DisplayState, Figure, Moment, Plot, Stack, Stage, _, network_diagram, pairs, span
from nndgui.picture.contours import Levels
from nndgui.picture.diagrams.network import Place, Tag, places

from ..families.window import Window
from ._surface import SYMBOLS, TWO_WEIGHTS, NetworkSurface

MAIN = "second"
"""The color of the demo's own search."""
CELLS, COARSE = 120, 48
SHARES = (np.arange(1, 13) / 12.5) ** 3
"""Of the range of F, for contour levels that crowd toward its bottom."""
CLOSE_UP = Window(-5, 12, -5, 8.5)
"""The part of Figure 12.3 that holds the way from the usual start to the minimum."""
PLATEAU = Window(-2.5, 0, -3, 0.5)
"""The flat part of Figure 12.3."""
LONG_STAY = 20
"""A search that spends so many steps on the plateau has it named on its error curve."""
BOOK_NOTE = DisplayState("book note", False)
"""Whether to say how the printed figure, for which a preset is named, differs from the picture."""


def closer(surface: NetworkSurface, window: Window) -> Window:
    """The close-up if the start lies in it, and otherwise this window."""
    return CLOSE_UP if surface.shows(TWO_WEIGHTS) and CLOSE_UP.holding(surface.x0) == CLOSE_UP else window


def heights(stage: Stage, surface: NetworkSurface, window: Window) -> tuple[float, float]:
    """The range of F over a window, from a coarse sample."""

    def sample() -> tuple[float, float]:
        inside = [x for x in surface.lowest if window.holding(x) == window]
        f = np.append(surface.objective(window.points(24)), [surface.objective.value(x) for x in inside])
        f = f[np.isfinite(f)]
        return (float(f.min()), float(f.max())) if f.size else (0.0, 1.0)

    return stage.keep(("heights", surface.objective, window), sample)


def levels(surface: NetworkSurface, plot: Plot) -> Levels:
    lo, hi = heights(plot.stage, surface, Window(*plot.view))
    if hi <= lo + 1e-12:
        return []
    bounded = surface.on_network and surface.transfer2 in ("logsig", "tansig")
    return (lo + (hi - lo) * SHARES).tolist() if bounded else 12


def contour_plot(stage: Stage, surface: NetworkSurface, title: str, window: Window, *, fine: bool) -> Plot:
    """A click places the start, and a drag pans. Unless it is `fine`, the network's error is drawn coarsely."""
    plot = stage.plot("contours", title, *window.axes(*surface.axis_labels), equal=True)
    cells = COARSE if surface.on_network and not fine else CELLS
    plot.contours(surface.objective, levels=levels(surface, plot), cells=cells)
    plot.dots(surface.lowest, color="ink", size=26, shape="star")
    for x in surface.lowest:
        plot.label(x, _("minimum"), color="ink", side="below right", gap=12)
    plot.background("place the start", click=lambda x: {"x0": x})
    return plot


def name_regions(plot: Plot, surface: NetworkSurface) -> None:
    """Name the parts of Figure 12.3 that the book speaks of."""
    if surface.shows(TWO_WEIGHTS):
        plot.label((-1.6, -1), _("plateau"), color="ink", size=1.1, side="left", bold=True)
        plot.label((8, 0.2), _("narrow valley"), color="ink", size=1.1, side="below", bold=True)


def name_plateau(plot: Plot, at: Moment[Any], surface: NetworkSurface) -> None:
    """On a plot of the error against the step, name the stretch that the search spends on the plateau."""
    if not surface.shows(TWO_WEIGHTS):
        return
    there = np.flatnonzero((np.abs(at.series("x") - PLATEAU.middle) < PLATEAU.size / 2).all(axis=1))
    if len(there) >= LONG_STAY:
        k = there[len(there) // 2]
        plot.label((k, at.series("f")[k]), _("plateau"), color="ink", size=1.1, side="above", bold=True)


def start_handle(plot: Plot, surface: NetworkSurface, *, prompt: bool = True, label: str = "$𝐱₀$") -> None:
    plot.handle("start", surface.x0, lambda x: {"x0": x}, color=MAIN, label=label, size=17)
    plot.pointer_to(surface.x0, color=MAIN, label=label)
    if prompt:
        plot.prompt(surface.x0, _("Drag the start"), side="right")


def network_figures(surface: NetworkSurface, x: Array) -> list[Figure]:
    """The network and its response while the trained parameters are x. A quadratic has neither."""
    if not surface.on_network:
        return []
    return [
        Figure("network", _("Network"), lambda stage, at: draw_network(stage, surface, x)),
        Figure("response", _("Response"), lambda stage, at: draw_response(stage, surface, x)),
    ]


def draw_network(stage: Stage, surface: NetworkSurface, x: Array) -> None:
    """A click on a parameter trains it, in place of the one that has been trained for longer."""
    hidden = len(surface.w1)
    w1, b1, w2, b2 = np.split(surface.errors.full(x), [hidden, 2 * hidden, 3 * hidden])
    older, newer = surface.pair
    tags: dict[Place, Tag] = {}
    lit = []
    for name, place in zip(surface.names, places((1, hidden, 1)), strict=True):
        kept = older if name == newer else newer
        color = MAIN if name in surface.pair else "muted"
        tags[place] = Tag(f"${SYMBOLS[name]}$", color, click=surface.trained((kept, name)))
        if name in surface.pair:
            lit.append(place)
    layers = [Stack(w1, b1, surface.transfer1), Stack(w2, b2, surface.transfer2)]
    network_diagram(stage, "network", _("Only the two colored parameters are trained"), layers, tags=tags, lit=lit)


def draw_response(stage: Stage, surface: NetworkSurface, x: Array) -> None:
    errors = surface.errors
    across = span(errors.p, least=(-2.1, 2.1))
    p = np.linspace(*across, 81)
    a = errors.outputs(x[0], x[1], p)
    up = ("", *span(errors.t, a, least=(-0.05, 1.05)))
    plot = stage.plot("response", _("The output should match the targets"), (_("input $p$"), *across), up)
    plot.dots(pairs(errors.p, errors.t), color="ink", size=5 if len(errors.p) > 12 else 9, name=_("targets"))
    plot.curve(p, a, color=MAIN, width=2.8, name=_("output"))
