"""A search on a typed function, beside the approximation that the method trusts, and the map of where starts end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import DIVERGED, Array, norm
from nndgui.engine.basins import CONVERGED, SINGULAR, THROWN_OUT, UNSETTLED, Sweep, destinations, gather
from nndgui.engine.curvature import until_it_fails
from nndgui.engine.optimizers import Point
from nndgui.engine.taylor import Expansion
from nndgui.model.demo import END, Verdict, derived
from nndgui.model.notation import count, num, tup
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid
from nndgui.picture.history import path

from ..ch08._function import FunctionDemo
from ._search import Route, Search, route, run_out

MAP_SIDES = (30, 180)
"""A rough map comes first, so that there is something to see at once."""
BATCH = 5400
MAP_STEPS = 1000
"""A start that needs more steps than this counts as never settling, which keeps the map to seconds."""
KNOWN = {"global minimum": "blue", "local minimum": "green", "saddle": "paint_yellow"}
PLACES = ("blue", "green", "paint_yellow", "purple", "teal")
FAILURES = {THROWN_OUT: ("diverged", "bad"), UNSETTLED: ("never settles", "muted"), SINGULAR: ("singular", "brown")}


class BasinMap(NamedTuple):
    """`cells` holds indices into `legend`, whose entries are (name, colour)."""

    cells: Array
    legend: list[tuple[str, str]]


class Landscape(Search, FunctionDemo[Point]):
    x0 = Search.x0.but([1.5, 0], lo=-2, hi=2)
    basins = Switch(False, "Basins", place="stage", help="Color every start by where its search ends.")
    compare = Switch(False, "Compare", place="stage")

    rival_name = ""

    def sweep(self) -> Sweep:
        """The method's step, for many points at once."""
        raise NotImplementedError

    def rival(self) -> Iterator[Point]:
        """The other method, from the same start."""
        raise NotImplementedError

    def draw_model(self, stage: Stage, at: Moment[Point]) -> None:
        """Fill the cell `model` with the approximation at this step."""
        raise NotImplementedError

    @derived
    def rival_route(self) -> Route:
        return route(run_out(until_it_fails(self.rival(), 200, self.tolerance))[0], "violet", self.rival_name)

    def place_name(self, x: Array) -> str:
        """What kind of point a search has converged to."""
        for name, landmark in self.landmarks.items():
            if norm(x - landmark) < 0.15:
                return name
        eigen = Expansion(self.formula, x).eigen
        return eigen.kind if eigen and eigen.kind != "singular" else "flat spot"

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        if at.status == "converged":
            name = self.place_name(at.step.x)
            place = f"{'the' if self.landmarks else 'a'} \\bold{{{name}}} at {tup(np.round(at.step.x, 4), 3)}"
            text = f"Converged in {count(at.k, 'step')} to {place}"
            if name.endswith("minimum"):
                return Verdict(f"{text}, where $F = {num(at.step.f)}$.", "good")
            return Verdict(text + (", which may be no minimum." if name == "flat spot" else ": not a minimum."), "warn")
        if at.status == "diverged" and not np.isfinite(at.step.f + at.step.g).all():
            return Verdict("$F$ or its gradient is undefined at the start.", "bad")
        if at.status == "diverged" and norm(at.step.x) <= DIVERGED:
            return Verdict(
                f"Diverged after step {at.k}: $F$ is undefined or too large where the next move lands.", "bad"
            )
        return super().verdict(at)

    def basin_map(self, left: float, right: float, bottom: float, top: float) -> Iterator[BasinMap | None]:
        sweep, steps = self.sweep(), min(self.max_steps, MAP_STEPS)
        for side in MAP_SIDES:
            shares = (np.arange(side) + 0.5) / side
            starts = grid(left + shares * (right - left), top + shares * (bottom - top)).reshape(-1, 2)
            parts = []
            for first in range(0, len(starts), BATCH):
                batch = starts[first : first + BATCH]
                parts.append((yield from destinations(sweep, batch, steps, self.tolerance)))
            outcomes, ends = map(np.concatenate, zip(*parts, strict=True))
            yield self.colored(outcomes.reshape(side, side), ends[outcomes == CONVERGED])

    def colored(self, outcomes: Array, ends: Array) -> BasinMap:
        places, labels = gather(ends, max(0.03, self.tolerance), len(PLACES))
        found = np.zeros(len(ends))
        legend: list[tuple[str, str]] = []
        for i in sorted(range(len(places)), key=lambda i: (round(self.formula.value(places[i]), 3), *places[i])):
            name, found[labels == i] = self.place_name(places[i]), len(legend)
            own = (f"{name} {tup(np.round(places[i], 2), 3)}", PLACES[len(legend)])
            legend.append((name, KNOWN[name]) if self.landmarks and name in KNOWN else own)
        if (labels < 0).any():
            found[labels < 0] = len(legend)
            legend.append(("elsewhere", "olive"))
        cells = np.zeros(outcomes.shape)
        cells[outcomes == CONVERGED] = found
        for outcome, entry in FAILURES.items():
            if (outcomes == outcome).any():
                cells[outcomes == outcome] = len(legend)
                legend.append(entry)
        return BasinMap(cells, legend)

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        side = "surface" if self.show_surface else "model"
        legend = int(self.basins)
        if stage.is_wide(2.3):
            rows = [f"contours {side} progress", f"contours {side} table", *["legend legend table"] * legend]
            stage.layout(*rows, widths=(1, 1, 1.25), heights=(1.2, 1, *[0.25] * legend))
        else:
            rows = [f"contours contours {side} {side}", *["legend " * 4] * legend, "progress table table table"]
            stage.layout(*rows, widths=(2, 1, 1, 2), heights=(2.7, *[0.33] * legend, 1))
        plot = self.plane(stage, "contours", "The function $F$", 2)
        if self.basins and (basins := at.lately(self.basin_map, *(box := mapped_area(plot)))):
            colors = [color for _, color in basins.legend]
            plot.image(basins.cells, box[::2], box[1::2], colors, alpha=0.38)
            draw_legend(stage, basins.legend)
        elif self.basins:
            draw_legend(stage, [])
        plot.contours(
            self.formula, self.levels, "muted" if self.basins else "faint", fill="" if self.basins else "depth"
        )
        self.draw_landmarks(plot)
        others = [self.rival_route] if self.compare else []
        for other in others:
            path(plot, other.x, END if at.status != "running" else at.k, other.color, name=other.name)
        routes = [*others, self.draw_path(plot, at)]
        if self.show_surface:
            self.draw_surface(stage, at.k, routes, self.formula, plot, self.heights(plot))
        else:
            self.draw_model(stage, at)
        self.draw_progress(stage, at, routes)
        self.draw_table(stage, at.k, routes[-1])


def mapped_area(plot: Plot) -> list[float]:
    """The view, widened to round numbers so that a small change of size does not start the map afresh."""
    step = nice(min(plot.right - plot.left, plot.top - plot.bottom) / 30)
    outward = np.array([-1, 1, -1, 1])
    return (outward * np.ceil(outward * np.array(plot.view) / step + 0.1) * step).tolist()


def draw_legend(stage: Stage, legend: list[tuple[str, str]]) -> None:
    """In a strip of its own: a heading that grew with the legend would resize the very view that is being mapped."""
    strip = stage.canvas("legend", "", 700, 22, stretch=True)
    room = 700 / max(len(legend), 4)
    for i, (name, color) in enumerate(legend):
        strip.box((i * room, 4), (i * room + 18, 18), color, 0.45, radius=3)
        strip.text((i * room + 21, 11), name, side="right", fit=room - 30)
    if not legend:
        strip.text((0, 11), "Trying every start…", "muted", side="right")
