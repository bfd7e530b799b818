"""A system with one state: the curves of V and of da/dt over the line of states."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Changes, Plot, Stage, _, num, pairs, span
from nndgui.engine.dynamics.one_state import Region
from nndgui.engine.dynamics.stability import Typed

from ..families.flow import Now, hides_analysis, states
from ._plane_view import draw_equilibria

MOST_NAMED = 6
"""So many equilibrium points, the nearest to 0, are kept in view."""


class StateLine(NamedTuple):
    system: Typed
    equilibria: Array
    growth: Array
    region: Region | None
    level: float
    start: float

    def axes(self, stage: Stage, name: str, title: str, label: str, heights: tuple[float, float]) -> Plot:
        return stage.plot(name, title, (_("state $a$"), *self.limits), (label, *heights))

    @property
    def nearest(self) -> Array:
        return self.equilibria[np.argsort(np.abs(self.equilibria), kind="stable")[:MOST_NAMED]]

    @property
    def limits(self) -> tuple[float, float]:
        points = self.nearest if len(self.nearest) else np.array([-2, 2])
        margin = max(0.6 * np.ptp(points) / max(len(points) - 1, 1), 1)
        return span([1.05 * self.start], least=(points.min() - margin, points.max() + margin), pad=0)

    def draw_v(self, stage: Stage, at: Now) -> None:
        v = self.system.v
        heights = span(v.at(np.linspace(*self.limits, 101)), [self.level], pad=0.12)
        plot = self.axes(
            stage, "plane", _("Where $V$ is a Lyapunov function, the state moves downhill"), "$V$", heights
        )
        a = plot.across()
        if not hides_analysis(at):
            self.draw_region(plot)
        plot.curve(a, v.at(a), color="ink", width=2.6)
        rises = self.system.dv_dt(a[:, None]) > 0
        if rises.any() and not hides_analysis(at):
            plot.curve(a, np.where(rises, v.at(a), np.nan), color="purple", width=4.5, name="$dV/dt > 0$")
        plot.level("level on V", self.level, lambda level: {"level": level}, color="green", label=_("level $η$"))
        path = states(at)[:, 0]
        first, last = np.clip([path[0], path[at.k]], plot.left, plot.right)
        covered = np.linspace(first, last, 81)
        plot.curve(covered, v.at(covered), color="second", width=4.5)
        if not hides_analysis(at):
            draw_equilibria(plot, pairs(self.equilibria, v.at(self.equilibria)), self.growth, size=13)
            for point in self.nearest:
                plot.label((point, v.at(point)), f"$a = {num(point, digits=3)}$", size=1.1, side="below", gap=12)
        present = (path[at.k], v.at(path[at.k]))
        plot.dots(present, color="second", size=14)
        plot.pointer_to(present, color="second")
        start = (self.start, v.at(self.start))
        plot.background("place the start", place=_place_start)
        plot.handle("start", start, _place_start, color="second", size=18, axis="x")
        plot.prompt(start, _("Drag the start"), side="above right")

    def draw_region(self, plot: Plot) -> None:
        if self.region:
            left, right = np.clip([self.region.left, self.region.right], plot.left, plot.right)
            plot.boxes((left, plot.bottom), (right, plot.top), color="green", alpha=0.16, name=_("region $G$: $V < η$"))

    def draw_rate(self, stage: Stage, at: Now) -> None:
        (g,) = self.system.rates
        heights = span(g.at(np.linspace(*self.limits, 101)), [0], pad=0.2)
        plot = self.axes(stage, "rate", _("The state rests where $da/dt = 0$"), "$da/dt$", heights)
        if hides_analysis(at):
            plot.note(_("The curve is hidden."))
            return
        a = plot.across()
        plot.hline(0, color="muted", dash="")
        plot.curve(a, g.at(a), color="blue", width=2.6)
        edges = np.unique(np.clip([plot.left, *self.equilibria, plot.right], plot.left, plot.right))
        middles = (edges[:-1] + edges[1:]) / 2
        for middle, way in zip(middles, np.sign(g.at(middles)) * np.diff(edges) / 4, strict=True):
            if abs(way) > 0:
                plot.arrow((middle - way, 0), (middle + way, 0), color="muted", width=2.4)
        draw_equilibria(plot, pairs(self.equilibria, 0), self.growth, size=11)
        present = states(at)[at.k, 0]
        plot.dots((present, g.at(present)), color="second", size=11)


def _place_start(point: Array) -> Changes:
    return {"a_start": point[0]}
