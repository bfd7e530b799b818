"""The pictures of a network's response near one input, and of the linear neuron that imitates it there."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Plot, Stage, _, norm, unit
from nndgui.engine.arrays import perpendicular
from nndgui.engine.deep.attribution import output_gradient
from nndgui.engine.network import Layer, Network
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid

FLAT = 1e-9
"""A gradient shorter than this is rounding noise, and has no direction."""
LINEAR = "second"
"""The colour of the linear neuron and of its weights."""
PATCH = 0.11
"""How far the tangent plane is drawn to each side of the input, as a share of the axes."""


class Response(NamedTuple):
    """One output of a network, as a function of points in the plane."""

    network: Network
    x: Array
    winner: int

    @property
    def key(self) -> Hashable:
        return self.network, self.x.tobytes(), self.winner

    def last(self, p: Array) -> Layer:
        return self.network.forward(self.x, p.reshape(-1, 2))[-1]

    def output(self, p: Array) -> Array:
        return self.last(p).a[:, self.winner].reshape(p.shape[:-1])

    def net(self, p: Array) -> float:
        return float(self.last(p).n[0, self.winner])

    def lead(self, p: Array) -> Array:
        """How far the winner's net input is above its rivals', or for a lone output above 0."""
        n = self.last(p).n
        rivals = np.delete(n, self.winner, axis=1).max(axis=1) if n.shape[1] > 1 else 0
        return (n[:, self.winner] - rivals).reshape(p.shape[:-1])


class Tangent(NamedTuple):
    """The linear neuron that has the network's output a and its gradient at p."""

    p: Array
    a: float
    gradient: Array

    @property
    def offset(self) -> float:
        return float(self.a - self.gradient @ self.p)

    @property
    def is_flat(self) -> bool:
        return not norm(self.gradient) >= FLAT

    @property
    def uphill(self) -> Array:
        return np.array([1.0, 0.0]) if self.is_flat else unit(self.gradient)

    def output(self, p: Array) -> Array:
        return p @ self.gradient + self.offset


def snap_of(limits: Array) -> float:
    return nice(np.ptp(limits) / 200)


def _axes(limits: Array) -> tuple[tuple[str, float, float], tuple[str, float, float]]:
    lo, hi = limits
    return ("$p₁$", lo, hi), ("$p₂$", lo, hi)


def draw_plane(stage: Stage, response: Response, tangent: Tangent, limits: Array) -> Plot:
    plot = stage.plot("plane", _("The gradient is different at each input"), *_axes(limits), square=True)
    width = np.ptp(limits)
    plot.contours(
        response.output, levels=np.linspace(0.1, 0.9, 9), color="edge", fill="terrain", alpha=0.55, key=response.key
    )
    plot.contours(response.lead, levels=[0.0], color="ink", width=1.5, fill="", key=(response.key, "lead"), pin=True)
    plot.key(_("decision boundary"), "ink", style="")

    def draw_directions() -> None:
        middles = np.linspace(limits[0], limits[1], 15)[1::2]
        spots = grid(middles, middles).reshape(-1, 2)
        g = output_gradient(response.network, response.x, spots, response.winner)
        lengths = np.hypot(g[:, 0], g[:, 1])
        steep = lengths > FLAT
        way = width / 30 * g[steep] / lengths[steep, None]
        plot.arrows(spots[steep] - way, spots[steep] + way, color="muted")

    plot.backdrop((response.key, *limits), draw_directions)
    if not tangent.is_flat:
        plot.arrow(tangent.p, tangent.p + width / 5 * tangent.uphill, color=LINEAR, width=4.5, label=_("gradient"))
    return plot


def draw_surface(stage: Stage, response: Response, tangent: Tangent, limits: Array) -> None:
    title = _("Near the input, a flat plane matches the curved response")
    box = stage.space("surface", title, *_axes(limits), ("$a$", 0, 1))
    box.surface(response.output, key=response.key)
    if np.isfinite(tangent.gradient).all():
        reach = PATCH * np.ptp(limits)
        along = min(reach, 0.3 / max(norm(tangent.gradient), FLAT)) * tangent.uphill  # a steep plane stays in the box
        across = reach * perpendicular(tangent.uphill)
        corners = tangent.p + np.array([along + across, along - across, -along - across, across - along])
        patch = np.column_stack([corners, tangent.output(corners)])
        box.polygon(patch, color="paint_orange", alpha=0.6, outline=LINEAR, width=2.5)
        box.arrow((*tangent.p, tangent.a), patch[:2].mean(axis=0), color=LINEAR, width=3)
        box.label(patch[2], _("one linear neuron"), color=LINEAR, size=1.25, side="below right", bold=True)
    point = box.inside((*tangent.p, tangent.a))
    box.dots(point, color="ink", size=13)
    box.label(point, "$𝐩$", size=1.2, side="right", gap=10)


def draw_cut(stage: Stage, response: Response, tangent: Tangent, limits: Array) -> None:
    reach = np.ptp(limits) / 2
    label = _("distance from $𝐩$ along $p₁$") if tangent.is_flat else _("distance from $𝐩$ along the gradient")
    title = _("The line matches the network only near the input")
    plot = stage.plot("cut", title, (label, -reach, reach), ("$a$", -0.05, 1.05))
    along = plot.across()
    line = tangent.p + along[:, None] * tangent.uphill
    plot.curve(along, response.output(line), color="accent", width=4, name=_("network"), pin=True)
    plot.curve(along, tangent.output(line), color=LINEAR, width=3, name=_("one linear neuron"))
    plot.dots((0, tangent.a), color="ink", size=13)
