"""Conjugate gradient line search.

To find the best step, bracket the minimum along the line, then shrink the bracket by golden sections.

Do: Step through the search. Drag the start, the first direction's arrow, or the ends of the first interval.
Book: p. 12-15
Topics: line search, golden section, interval location, bracketing, conjugate gradient
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, replaced, unit
from nndgui.engine.line_search import TAU, Search
from nndgui.engine.optimizers import conjugate_gradient, until
from nndgui.model.demo import END, STEP, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, num
from nndgui.model.parameters import Integer, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.history import path
from nndgui.picture.sketch import pairs

from ._conjugate import LineSearching, reach
from ._line_search import REDUCE, Look, draw_intervals, draw_marks, looks
from ._surface import P12_4
from ._surface_view import contour_plot, draw_network_views, is_wide, start_handle


class LineSearch(LineSearching[Look]):
    searches = Integer(3, "line searches", 1, 10, limits=(1, 100))
    direction = Numbers([], "first direction", -1, 1, shape=[2], optional=True, symbol="p", group="More")
    interval = Numbers([], "first interval", 0, 10, shape=[2], optional=True, names=["a", "b"], group="More")

    first = ("epsilon", "tolerance", "searches", "x0")
    opens_at, pace = 7, 2.0
    presets = {
        "Figure 12.15": {STEP: END},
        "P12.4": P12_4 | {"epsilon": 0.075, "normalize": False, "searches": 1},
        "E12.12": {"surface": "quadratic", "hessian": [[1, 0], [0, 2]], "x0": [1, 1], "direction": [1, -1]}
        | {"interval": [0, 1], "normalize": False, STEP: 2},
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
                f"{name} moved by $λ = {num(look.search.distance)}$. $F$ fell from {fall}, for {cost}.", "good"
            )
        if look.reduced > 1:
            old, new = look.brackets[-2:]
            why = "$φ(c) < φ(d)$, so the right" if new.a == old.a else "$φ(c) ≥ φ(d)$, so the left"
            return Verdict(f"{name} {why} part goes. The interval is now {num(new.b - new.a, 3)} long.")
        if look.reduced:
            return Verdict(f"{name} two inner points, $c$ and $d$, will tell which end to cut off.")
        if look.interval:
            return Verdict(f"{name} the minimum is bracketed, from {num(look.interval[0])} to {num(look.interval[1])}.")
        if look.probed:
            return Verdict(f"{name} $φ$ is still falling at $λ = {num(look.probes[-1, 0])}$, so double the distance.")
        if at.status == "converged":
            return Verdict("The gradient is zero at the start, so there is nothing to search.", "warn")
        return Verdict(f"{name} step forward to probe the line at $ε$, $2ε$, $4ε$, …")

    def lay_out(self, stage: Stage) -> None:
        if is_wide(stage) and self.on_network:
            rows = ("contours line network", "contours line response", "contours bars response", "contours table table")
            stage.layout(*rows, widths=(2, 2, 1.1), heights=(1.7, 0.5, 1.1, 1.1))
        else:
            below = "network response" if self.on_network else "contours contours"
            cells = ("contours contours line", "contours contours bars", f"{below} table")
            stage.layout(*cells, widths=(1.03, 1.07, 2), heights=(2.1, 1, 1.6))

    def draw(self, stage: Stage, at: Moment[Look]) -> None:
        self.lay_out(stage)
        look, plot = at.step, contour_plot(stage, self, at)
        earlier = [one for one in at.steps[: at.k] if one.moved]
        plot.line([look.start.x, plot.reach(look.start.x, look.search.u)[1]], "muted", 1.3, dash="dash")
        self.direction_handle(plot, at.run.steps[0].start.p)
        for one in earlier:
            draw_marks(
                plot, one.at(one.probes[:, 0]), one.at(one.inner[:, 0]), one.at(one.search.brackets[0][:2]), 0.55
            )
        points = np.array([self.x0, *(one.now.x for one in earlier), look.now.x])
        path(plot, points, len(points))
        draw_marks(plot, look.at(look.probes[:, 0]), look.at(look.inner[:, 0]), look.at(look.interval or ()))
        start_handle(plot, self)
        draw_network_views(stage, self, look.now.x)
        distances = reach(look.search)
        self.draw_line(stage, look, distances)
        draw_intervals(stage, look, at.k, distances[-1])

    def direction_handle(self, plot: Plot, p: Array) -> None:
        def turned(x: Array) -> Changes | None:
            return {"direction": unit(x - self.x0) * (norm(p) or 1.0)} if norm(x - self.x0) else None

        tips = self.x0 + np.linspace(0.4, 0.05, 8)[:, None] * unit(p) * (plot.right - plot.left)
        tip = tips[np.argmax(plot.area.grown(-8).mask(plot.px(tips)))]
        plot.arrow(self.x0, tip, "green", 1.6)
        plot.handle("direction", tip, turned, "green", shape="diamond", size=10, label="$𝐩₀$")

    def draw_line(self, stage: Stage, look: Look, distances: Array) -> None:
        phi = self.along(look.start.x, look.search.u, distances)
        lo, hi = span(phi, pad=0.15)
        plot = stage.plot("line", "$φ(λ) = F(𝐱 + λ𝐮)$", ("$λ$", 0, distances[-1]), ("", lo, hi))
        plot.curve(distances, phi, "second", 2.2, pin=True)
        ends = np.array(look.interval or ())
        if len(ends):
            plot.boxes(pairs([plot.left, ends[1]], plot.bottom), pairs([ends[0], plot.right], plot.top), "faint", 0.25)
        draw_marks(plot, look.probes, look.inner, pairs(ends, self.along(look.start.x, look.search.u, ends)))
        if look.moved:
            plot.dots((look.search.distance, look.now.f), "second", 11)
        names = dict(zip("abcd", look.brackets[-1] if look.brackets else ends, strict=False))
        if len(ends) and ends[1] - ends[0] < 0.04 * (plot.right - plot.left):
            names = {"a, c, d, b": ends.mean()}
        for name, distance in names.items():
            plot.vline(distance, REDUCE, 1.0, dash="dot")
            plot.label((distance, plot.top), f"${name}$", REDUCE, 1.0, "below", gap=2)
        if not look.number and len(ends):
            first = np.array(look.search.brackets[0][:2])

            def moved(end: int, point: Array) -> Changes | None:
                interval = replaced(first, end, max(point[0], 0))
                return {"interval": interval} if interval[0] < interval[1] else None

            height = plot.offset((0, plot.bottom), 0, 10)[1]
            plot.handles("end of the first interval", pairs(first, height), moved, REDUCE, size=12, axis="x")

    def working(self, at: Moment[Look]) -> list[str]:
        look = at.step
        lines = [f"$𝐮 = {'𝐩/‖𝐩‖' if self.normalize else '𝐩'} = {col(look.search.u)}$"]
        if look.moved:
            return [*lines, f"$𝐱 + {num(look.search.distance)}𝐮 = {col(look.now.x)}$", f"$F = {num(look.now.f)}$"]
        if not look.brackets:
            return [*lines, *(f"$φ({num(at)}) = {num(f)}$" for at, f in [(0, look.start.f), *look.probes][-5:])]
        a, b, c, d, f_c, f_d = map(num, look.brackets[-1])
        return [
            f"$[a, b] = [{a}, {b}]$",
            f"$c = a + {TAU}(b − a) = {c}$",
            f"$d = b − {TAU}(b − a) = {d}$",
            f"$φ(c) = {f_c}$,  $φ(d) = {f_d}$",
            *lines,
        ]
