"""The base of the two demos that search a typed function, which may have several minima."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    Demo,
    Figure,
    Moment,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    derived,
    norm,
    path,
    tup,
)
from nndgui.engine.arrays import DIVERGED
from nndgui.engine.optimization.basins import Sweep
from nndgui.engine.optimization.optimizers import Point
from nndgui.engine.optimization.second_order import until_it_fails

from ..families.function import TypedFunction
from ..families.search import until_gone
from ..families.window import Window
from ._basins import BasinMap, basin_maps, draw_basins, kind_of_place, mapped_area
from ._search import (
    RIVAL,
    Route,
    SearchSettings,
    draw_path,
    draw_surface,
    draw_table,
    point_results,
    run_out,
    unsettled,
)

HOME = Window.around((0, 0), 1.8)
RIVAL_STEPS = 200
ENDS = {
    "global minimum": _("The search ends in the \\bold{{global minimum}} {x} at step {k}."),
    "local minimum": _("The search ends in the \\bold{{local minimum}} {x} at step {k}."),
    "minimum": _("The search ends in a \\bold{{minimum}} {x} at step {k}."),
    "saddle": _("The search ends at step {k} on a \\bold{{saddle point}} {x}, which is not a minimum."),
    "maximum": _("The search ends at step {k} on a \\bold{{maximum}} {x}."),
    "singular": _("The search ends at step {k} in a \\bold{{flat place}} {x}, which may not be a minimum."),
}


class Landscape(Demo[Point]):
    search = SearchSettings()
    typed = TypedFunction()
    x0 = SearchSettings.x0.but([1.5, 0], lo=-2, hi=2)
    basins = Switch(False, _("Basins"), place="stage", help=_("Color every start by where its search ends."))
    compare = Switch(False, _("Compare"), place="stage")

    def method(self) -> Iterator[Point]:
        raise NotImplementedError

    def sweep(self) -> Sweep:
        """The method's step, for many points at once."""
        raise NotImplementedError

    def rival(self) -> Iterator[Point]:
        """The other method, from the same start."""
        raise NotImplementedError

    @derived
    def window(self) -> Window:
        """The book's view of its own function. For any other, it also shows the first step."""
        window = self.typed.window(HOME, self.x0)
        if self.typed.landmarks:
            return window
        with np.errstate(all="ignore"):
            return window.holding_near([step.x for step in islice(self.method(), 2)])

    def steps(self) -> Steps[Point]:
        return until_it_fails(self.method(), self.search.max_steps, self.search.tolerance)

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        return point_results(at.step)

    @derived
    def rival_route(self) -> Route:
        steps = run_out(until_it_fails(self.rival(), RIVAL_STEPS, self.search.tolerance))[0]
        return Route.of(steps, RIVAL, self.parameters["compare"].label)

    def other_routes(self) -> list[Route]:
        """The searches that are drawn beside the run."""
        return [self.rival_route] if self.compare else []

    def routes(self, at: Moment[Point]) -> list[Route]:
        return [*(route.known(at) for route in self.other_routes()), Route.of_run(at)]

    def basin_map(self, window: Window) -> Iterator[BasinMap | None]:
        return basin_maps(self.typed, self.sweep(), window, self.search.max_steps, self.search.tolerance)

    def ends_in(self, results: Any, kind: str) -> bool:
        """Whether the search has converged to this kind of point."""
        return bool(results["status"] == Status.CONVERGED and kind_of_place(self.typed, results["x"]) == kind)

    def destination(self, at: Moment[Point]) -> Verdict:
        """Where the run ends. The text is empty unless it is known to converge."""
        if at.outcome != Status.CONVERGED:
            return Verdict("")
        kind = kind_of_place(self.typed, at.last.x)
        text = ENDS[kind].format(x=tup(np.round(at.last.x, 4), digits=3), k=at.count - 1)
        return Verdict(text, "good" if kind.endswith("minimum") else "warn")

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        if at.status == Status.CONVERGED:
            return self.destination(at)
        if at.status == Status.MAX_STEPS:
            return unsettled(at)
        if at.status == Status.DIVERGED and not np.isfinite(at.step.f + at.step.g).all():
            return Verdict(_("$F$ or its gradient is undefined at the start."), "bad")
        if at.status == Status.DIVERGED and norm(at.step.x) <= DIVERGED:
            text = _("It cannot go on after step {k}, because $F$ is undefined or too large at the next point.")
            return Verdict(text.format(k=at.k), "bad")
        return super().verdict(at)

    def draw_contours(self, stage: Stage, at: Moment[Point], title: str) -> Plot:
        """The function with all paths on it, over the map of basins if that is switched on."""
        mapped = self.basins and not at.asking  # the map tells where the search ends
        if mapped:
            stage.layout("contours", "legend", heights=(8, 1))
        plot = self.search.plane(stage, "contours", title, self.window)
        if mapped:
            window = mapped_area(plot)
            draw_basins(stage, plot, window, at.side_result(self.basin_map, window, stale=True))
            plot.contours(self.typed.formula, levels=self.typed.levels, color="muted", fill="")
        else:
            plot.contours(self.typed.formula, levels=self.typed.levels)
        self.typed.draw_landmarks(plot, asking=at.asking)
        k = at.k if at.status == Status.RUNNING or at.asking else END
        for route in self.other_routes():
            x = until_gone(plot, route.known(at).x)
            plot.line(x[: k + 1], color=route.color, width=3.2)
            path(plot, x, k, color=route.color, name=route.name)
        draw_path(plot, at)
        self.search.draw_start(plot)
        plot.prompt(self.x0, _("Drag the start"), side="above")
        return plot

    @property
    def surface_figure(self) -> Figure:
        return Figure("surface", _("Surface"), self.draw_surface)

    @property
    def table_figure(self) -> Figure:
        return Figure("table", _("Table"), lambda stage, at: draw_table(stage, at.k, Route.of_run(at)))

    def draw_surface(self, stage: Stage, at: Moment[Point]) -> None:
        window = self.search.floor(stage, self.window)
        draw_surface(stage, at.k, self.routes(at), self.typed.formula, window, self.typed.heights(stage, window))
