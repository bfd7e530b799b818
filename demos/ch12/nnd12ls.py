"""Conjugate gradient line search.

To find the best step, bracket the minimum along the line, then shrink the bracket by golden sections.

Do: Step through the search. Drag the start, the first direction's arrow, or the ends of the first interval.
Book: p. 12-15
Topics: line search, golden section, interval location, bracketing, conjugate gradient
Order: 5
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, replaced, unit
from nndgui.engine.line_search import TAU, Search
from nndgui.engine.optimizers import conjugate_gradient, until
from nndgui.model.demo import END, STEP, VIEW, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, num
from nndgui.model.parameters import Integer, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.history import path
from nndgui.picture.sketch import pairs

from ._conjugate import LineSearching
from ._line_search import LOCATE, REDUCE, Look, draw_graph, draw_intervals, draw_marks, looks
from ._surface import P12_4
from ._surface_view import contour_plot, draw_network_views, start_handle


class LineSearch(LineSearching[Look]):
    searches = Integer(3, "line searches", 1, 10, limits=(1, 100))
    direction = Numbers([], "first direction", -1, 1, shape=[2], optional=True, symbol="p", group="More")
    interval = Numbers([], "first interval", 0, 10, shape=[2], optional=True, names=["a", "b"], group="More")

    first = ("epsilon", "tolerance", "searches", "x0")
    opens_at, pace = 7, 1.5
    presets = {
        "Figure 12.15": {STEP: END},
        "P12.4": P12_4 | {"epsilon": 0.075, "normalize": False, "searches": 1},
        "E12.12": {"surface": "quadratic", "hessian": [[1, 0], [0, 2]], "x0": [1, 1], "direction": [1, -1]}
        | {"interval": [0, 1], "normalize": False, STEP: 1, VIEW: {"contours": (-0.6, 2.4, -1, 2)}},
    }
    challenges = (
        Challenge(
            "Choose ε so that the first search brackets its minimum in three probes.",
            lambda d, r: len(d.first_look.search.probes) == 3,
            {"epsilon": 1.5},
        ),
        Challenge(
            "Place the start and aim the arrow so that the first search takes F from above 1 to below 0.05.",
            lambda d, r: d.first_look.start.f > 1 and d.first_look.lowest < 0.05,
            {"x0": [10, 6], "direction": [0, -1]},
        ),
    )

    def check(self) -> None:
        super().check()
        if len(self.direction) and not norm(self.direction):
            raise ValueError("direction: must not be zero; leave it empty to use −g")
        if len(self.interval) and self.interval[0] >= self.interval[1]:
            raise ValueError("interval: a must be below b")

    @action("Automatic", enabled=lambda demo: len(demo.direction) or len(demo.interval))
    def automatic(self, at: Moment[Look]) -> Changes:
        """Search along −g again, and locate the interval."""
        return {"direction": [], "interval": []}

    @derived
    def first_look(self) -> Look | None:
        return next(self.steps())

    def steps(self) -> Steps[Look]:
        made: list[Search] = []

        def search(function: Any, x: Array, f: float, p: Array) -> Search:
            made.append(self.search(function, x, f, p, None if made else self.interval.tolist() or None))
            return made[-1]

        direction = self.direction if len(self.direction) else None
        legs = until(
            conjugate_gradient(self.objective, self.x0, self.formula, self.reset, search, direction), self.searches
        )
        start, number = next(legs), 0
        while True:
            try:
                end = next(legs)
            except StopIteration as stop:
                if stop.value == "stalled":
                    yield from looks(number, start, made[-1], start._replace())
                elif not number:
                    yield Look(0, start, search(self.objective.value, start.x, start.f, start.p), 0, 0, start)
                return stop.value
            yield from looks(number, start, made[-1], end)
            start, number = end, number + 1

    def results(self, at: Moment[Look]) -> dict[str, Any]:
        look = at.step
        bracket = look.brackets[-1] if look.brackets else None
        return {
            "x": look.now.x,
            "f": look.now.f,
            "gradient": look.now.g,
            "iterations": at.k,
            "direction": look.start.p,
            "probes": look.probes[:, 0],
            "f_probes": look.probes[:, 1],
            "interval": look.interval,
            "inner": bracket and bracket[2:4],
            "f_inner": bracket and bracket[4:],
            "distance": look.search.distance if look.moved else None,
        }

    def verdict(self, at: Moment[Look]) -> Verdict:
        look, name = at.step, f"\\bold{{Search {at.step.number + 1}:}}"
        if at.status == "diverged":
            return Verdict("\\bold{Diverged:} $F$ has no bottom along this line.", "bad")
        if look.moved and not look.search.distance:
            return Verdict(f"{name} no point on this line is lower than its start, so $𝐱$ stays.", "warn")
        if look.moved:
            cost, fall = count(look.search.evaluations, "evaluation"), f"{num(look.start.f, 3)} to {num(look.now.f, 3)}"
            return Verdict(
                f"{name} moved by $λ = {num(look.search.distance)}$. $F$ fell from {fall}, at a cost of {cost}.", "good"
            )
        if look.reduced:
            a, b, _, _, f_c, f_d = look.brackets[-1]
            length = f"{name} the interval is {num(b - a, 3)} long"
            if not look.doomed:
                return Verdict(f"{length}, which is short enough. Next, move to the lowest point found.")
            why = "$φ(c) < φ(d)$, so the part right of $d$" if f_c < f_d else "$φ(c) ≥ φ(d)$, so the part left of $c$"
            return Verdict(f"{length}. {why} goes next.")
        if look.interval:
            ends, phi = "from {} to {}".format(*map(num, look.interval)), [look.start.f, *look.probes[:, 1]]
            if not look.probed:
                return Verdict(f"{name} it begins with your interval, {ends}.")
            if phi[-1] < phi[-2]:
                return Verdict(f"{name} $φ$ still falls at the longest distance allowed, so search {ends}.")
            return Verdict(f"{name} $φ$ has stopped falling, so a minimum is bracketed, {ends}.")
        if look.probed:
            return Verdict(f"{name} $φ$ is still falling at $λ = {num(look.probes[-1, 0])}$, so double the distance.")
        if at.status == "converged":
            return Verdict("The gradient is zero at the start, so there is nothing to search.", "warn")
        return Verdict(f"{name} step forward to probe the line at $ε$, $2ε$, $4ε$, …")

    def lay_out(self, stage: Stage) -> None:
        if stage.is_wide() and self.on_network:
            rows = ("contours line network", "contours line response", "contours bars response", "contours table table")
            stage.layout(*rows, widths=(2, 2, 1.1), heights=(1.9, 0.9, 0.8, 1.1))
        else:
            below = "network response" if self.on_network else "contours contours"
            cells = ("contours contours line", f"{below} bars", f"{below} table")
            stage.layout(*cells, widths=(1.03, 1.07, 2.1), heights=(3.7, 0.9, 1.15))

    def draw(self, stage: Stage, at: Moment[Look]) -> None:
        self.lay_out(stage)
        look, plot = at.step, contour_plot(stage, self, at)
        earlier = [one for one in at.steps[: at.k] if one.moved]
        plot.line([look.start.x, plot.reach(look.start.x, look.search.u)[1]], "muted", 1.3, dash="dash")
        self.direction_handle(plot, at.run.steps[0].start.p)
        if look.interval and not look.moved:
            plot.line(look.at(look.interval), REDUCE, 9, alpha=0.3)
        for one in earlier:
            ends = one.at(one.search.brackets[0][:2])
            draw_marks(plot, one.at(one.probes[:, 0]), one.at(one.inner[:, 0]), ends, 0.55, 0.8)
        plot.key("locate", LOCATE, "circle", hollow=True)
        plot.key("interval", REDUCE, "ring")
        plot.key("reduce", REDUCE, "circle")
        points = np.array([self.x0, *(one.now.x for one in earlier), look.now.x])
        path(plot, points, len(points))
        draw_marks(plot, look.at(look.probes[:, 0]), look.at(look.inner[:, 0]), look.at(look.interval or ()))
        start_handle(plot, self)
        draw_network_views(stage, self, look.now.x)
        graph = draw_graph(stage, look, partial(self.along, look.start.x, look.search.u))
        if not look.number and look.interval and not look.framed:
            self.interval_handles(graph, np.array(look.search.brackets[0][:2]))
        draw_intervals(stage, look, at.k, graph)

    def direction_handle(self, plot: Plot, p: Array) -> None:
        def turned(x: Array) -> Changes | None:
            return {"direction": unit(x - self.x0) * (norm(p) or 1.0)} if norm(x - self.x0) else None

        tips = self.x0 + np.linspace(0.4, 0.05, 8)[:, None] * unit(p) * (plot.right - plot.left)
        tip = tips[np.argmax(plot.area.grown(-8).mask(plot.px(tips)))]
        plot.arrow(self.x0, tip, "green", 1.6)
        plot.handle("direction", tip, turned, "green", shape="diamond", size=10)
        plot.label(tip, "$𝐩₀$", "green", 1.0, "above left" if p[0] * p[1] > 0 else "above right", gap=9)

    def interval_handles(self, graph: Plot, first: Array) -> None:
        def moved(end: int, point: Array) -> Changes | None:
            interval = replaced(first, end, max(point[0], 0))
            return {"interval": interval} if interval[0] < interval[1] else None

        ends = pairs(first, graph.offset((0, graph.bottom), 0, 10)[1])
        graph.line(ends, REDUCE, 2, alpha=0.5)
        graph.handles("end of the first interval", ends, moved, REDUCE, size=12, axis="x")

    def working(self, at: Moment[Look]) -> list[str]:
        look = at.step
        lines = [f"$𝐮 = {'𝐩/‖𝐩‖' if self.normalize else '𝐩'} = {col(look.search.u)}$"]
        if look.moved:
            return [*lines, f"$𝐱 + {num(look.search.distance)}𝐮 = {col(look.now.x)}$", f"$F = {num(look.now.f)}$"]
        if not look.brackets:
            return [*lines, *(f"$φ({num(at)}) = {num(f)}$" for at, f in [(0, look.start.f), *look.probes][-5:])]
        a, b, c, d = (num(value, 4 + min(look.reduced // 8, 4)) for value in look.brackets[-1][:4])
        f_c, f_d = (num(value, 4 + min(look.reduced // 2, 8)) for value in look.brackets[-1][4:])
        return [
            f"$[a, b] = [{a}, {b}]$",
            f"$c = a + {TAU}(b − a) = {c}$",
            f"$d = b − {TAU}(b − a) = {d}$",
            f"$φ(c) = {f_c}$,  $φ(d) = {f_d}$",
            *lines,
        ]
