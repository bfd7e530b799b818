"""What the six training methods of chapter 12 share: the run, further starts, rivals and the error curve."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, diverged, norm, replaced
from nndgui.engine.error_surface import kind_of_point
from nndgui.engine.optimizers import Iterate, until
from nndgui.model.demo import STEP, Changes, Steps, Verdict, action
from nndgui.model.notation import col, count, num, sub, tup
from nndgui.model.parameters import Choice, Choices, Integer, Numbers
from nndgui.model.registry import find
from nndgui.model.run import Moment
from nndgui.picture import Axis, Panel, Plot, Stage, span
from nndgui.picture.history import path
from nndgui.picture.sketch import pairs

from ..ch09._search import until_gone
from ._surface import NetworkSurface
from ._surface_view import contour_plot

S = TypeVar("S", bound=Iterate)
METHODS = {
    "nnd12sd1": ("SDBP", "blue"),
    "nnd12sd2": ("SDBP, large α", "rose"),
    "nnd12mo": ("MOBP", "green"),
    "nnd12vl": ("VLBP", "purple"),
    "nnd12cg": ("CGBP", "gold"),
    "nnd12m": ("LMBP", "ink"),
}
QUIET = "faint"
"""The color of a run that is only there for contrast."""
ENDS = {
    "minimum": "At a local minimum",
    "saddle": "Stuck at a saddle",
    "maximum": "Stuck at a maximum",
    "flat": "Stuck on flat ground",
}
START_COLORS = ("purple", "olive", "teal", "brown")


class Track(NamedTuple):
    """A run beside the main one: x, F and the evaluations spent, at each step."""

    x: Array
    f: Array
    spent: Array
    color: str = ""
    name: str = ""


class Descent(NetworkSurface[S]):
    max_steps = Integer(300, "most steps", 1, 20_000, limits=(0, 50_000), log=True)
    compare = Choices(
        [], "compare with", {code: name for code, (name, _) in METHODS.items()}, help="At their defaults."
    )
    other_starts = Numbers([], "further starts", -5, 15, shape=[(0, 4), 2], symbol="x", group="More")
    error_scale = Choice("linear", "scale of F", {"linear": "F", "log": "log F"}, place="stage")

    def method(self, objective: Any, x0: Array) -> Iterator[S]:
        raise NotImplementedError

    def cost(self, step: S) -> int:
        """How many evaluations of F or its gradient a step took."""
        return 2

    def steps(self) -> Steps[S]:
        return until(self.method(self.objective, self.x0), self.max_steps)

    def results(self, at: Moment[S]) -> dict[str, Any]:
        return {"x": at.step.x, "f": at.step.f, "gradient": at.step.g, "iterations": at.k}

    def freed(self, *pair: str) -> Changes:
        return {**super().freed(*pair), "other_starts": []}

    @action("Add a start", enabled=lambda demo: len(demo.other_starts) < len(START_COLORS))
    def add_start(self, at: Moment[S]) -> Changes:
        """Another start with a path of its own. A right click removes it."""
        left, right, bottom, top = self.window
        across, up = ((0.1, 0.75), (0.85, 0.85), (0.85, 0.1), (0.5, 0.5))[len(self.other_starts)]
        x = (left + across * (right - left), bottom + up * (top - bottom))
        return {"other_starts": np.vstack([self.other_starts, x])}

    # Runs beside the main one

    def tracked(self, method: Iterator[Any], owner: Descent[Any]) -> Iterator[Track | None]:
        steps: list[tuple[Array, float, int]] = []
        shown = 2000

        def track() -> Track:
            x, f, costs = zip(*steps, strict=True)
            return Track(np.array(x), np.array(f), np.cumsum(costs) - costs[0])

        for step in until(method, owner.max_steps):
            steps.append((step.x, step.f, owner.cost(step)))
            if len(steps) >= shown:
                shown += shown // 2
                yield track()
            yield None
        yield track()

    def from_start(self, index: int) -> Iterator[Track | None]:
        return self.tracked(self.method(self.objective, self.other_starts[index]), self)

    def by_rival(self, code: str) -> Iterator[Track | None]:
        rival: Any = find(code).load()()
        return self.tracked(rival.method(self.objective, self.x0), rival)

    def tracks(self, at: Moment[S]) -> list[Track]:
        found = [(at.lately(self.from_start, i), START_COLORS[i], "") for i in range(len(self.other_starts))]
        for code in self.compare:
            if self.on_network or code != "nnd12m":
                found.append((at.lately(self.by_rival, code), *METHODS[code][::-1]))
        return [track._replace(color=color, name=name) for track, color, name in found if track]

    def reached(self, at: Moment[S], track: Track) -> int:
        """A track keeps in step with the main run, and is shown whole at that run's end."""
        return len(track.f) - 1 if at.k == at.count - 1 else min(at.k, len(track.f) - 1)

    # Words

    def excess(self, f: float) -> float:
        """How far above the lowest F, if there is one."""
        return f - self.objective.value(self.lowest[0]) if len(self.lowest) else np.inf

    def at_minimum(self, f: float) -> bool:
        return self.excess(f) < 1e-4

    def verdict(self, at: Moment[S]) -> Verdict:
        step, done = at.step, count(at.k, "iteration")
        f, g = f"$F = {num(step.f, 3)}$", f"$‖𝐠‖ = {num(norm(step.g), 2)}$"
        if at.status == "running":
            return Verdict(f"Iteration {at.k}: {f}, {g}. {self.remark(at)}")
        if at.status == "diverged":
            return Verdict(f"\\bold{{Diverged}} at iteration {at.k}: the search has run away.", "bad")
        if self.at_minimum(step.f):
            return Verdict(f"\\bold{{At the minimum}} after {done}: {f}, {g}.", "good")
        if at.status == "converged" and not at.k:
            return Verdict(f"The gradient is zero at the start, so the search never moves: {f}.", "warn")
        if at.status == "max_steps":
            if self.excess(step.f) < 0.01 * self.excess(at.run.steps[0].f) < np.inf:
                return Verdict(f"\\bold{{Nearly there}} after {done}: {f}, {g}.")
            return Verdict(f"\\bold{{Not there}} after {done}: {f}, {g}. {self.remark(at)}".strip(), "warn")
        return Verdict(f"\\bold{{{self.place(at)}}} after {done}: {f}, {g}.", "warn")

    def place(self, at: Moment[S]) -> str:
        """Where a run that has come to rest is. A method can also stall on a slope, if its steps are too coarse."""
        return ENDS[kind_of_point(self.objective, at.step.x)] if norm(at.step.g) < 1e-2 else "Stalled on a slope"

    def remark(self, at: Moment[S]) -> str:
        """A few words on what the search is doing."""
        return ""

    def working(self, at: Moment[S]) -> list[str]:
        return [f"$𝐱{sub(at.k)} = {col(at.step.x)}$", f"$𝐠{sub(at.k)} = ∇F = {col(at.step.g)}$"]

    # Pictures

    def route(self, plot: Plot, at: Moment[S]) -> tuple[Array, Array]:
        """As much of the main path as is drawn, and the part of it that has been travelled."""
        x = until_gone(plot, at.series("x")) if at.outcome == "diverged" else at.series("x")
        return x, np.vstack([x[: at.k], at.glide("x")]) if at.k < len(x) else x

    def draw_path(self, plot: Plot, at: Moment[S], name: str = "") -> None:
        x, travelled = self.route(plot, at)
        path(plot, x, at.k, tip=travelled[-1], name=name)

    def surface_plot(self, stage: Stage, at: Moment[S], tracks: Sequence[Track]) -> Plot:
        """The contours with all paths but the main one, and where that one has gone if it is out of view."""
        plot, starts = contour_plot(stage, self, at), self.other_starts
        for track in tracks:
            self.draw_track(plot, at, track, until_gone(plot, track.x) if diverged(track.x[-1]) else track.x)
        gone_to = "" if at.outcome == "diverged" else f"${tup(at.step.x, 3)}$"
        plot.pointer_to(self.route(plot, at)[1], "second", gone_to)
        plot.handles(
            "other start",
            starts,
            lambda i, x: {"other_starts": replaced(starts, i, x)},
            START_COLORS[: len(starts)],
            remove=lambda i, _: {"other_starts": np.delete(starts, i, axis=0)},
        )
        return plot

    def draw_track(self, panel: Panel, at: Moment[S], track: Track, points: Array) -> None:
        k = min(self.reached(at, track), len(points) - 1)
        if not track.name:
            return path(panel, points, k, track.color)
        panel.line(points[: k + 1], track.color, 1.0 if track.color == QUIET else 1.6, name=track.name)
        panel.dots(points[k], track.color, 8)
        return None

    def over_time(
        self, stage: Stage, at: Moment[S], name: str, title: str, y: Axis, tracks: Sequence[Track], spent: Any = None
    ) -> tuple[Plot, Array]:
        """A plot against the iteration, or the evaluations `spent`, on a log axis, and each step's place on it."""
        places = 1 + (np.arange(at.count) if spent is None else spent)
        ends = [len(track.f) - 1 if spent is None else track.spent[-1] for track in tracks]
        last = max([self.max_steps if spent is None else places[-1], *ends])
        marked = {
            k + 1.0: str(k) for k in (0, 1, 10, 100, 1000, 10_000, 100_000) if k <= last and (k != 1 or last < 2e3)
        }
        x = Axis("iteration" if spent is None else "evaluations of $F$ and $𝐠$", 1, last + 1, True, ticks=marked)
        plot = stage.plot(name, title, x, y)
        plot.background(f"step in {name}", place=lambda point: {STEP: int(np.argmin(np.abs(places - point[0])))})
        return plot, places

    def draw_curve(self, plot: Plot, at: Moment[S], points: Array, color: str = "second") -> None:
        """A value for each step: bold through the present one, and faint beyond."""
        plot.offer(points, color)
        if at.k < at.count - 1:
            plot.line(points, color, 1.0, alpha=0.4)
        plot.line(points[: at.k + 1], color, 2)
        plot.dots(points[at.k], color, 8)

    def draw_error(self, stage: Stage, at: Moment[S], tracks: Sequence[Track], spent: Any = None) -> Plot:
        f = at.series("f")
        curves = [f, *(track.f for track in tracks)]
        low, start = min(0.0, *(curve.min() for curve in curves)), max(curve[0] for curve in curves)
        if self.error_scale == "log" and low == 0:
            lo, hi = span(*curves, least=(1e-3, 1), log=True)
            y = Axis("$F$", max(lo, 1e-12), hi, True)
        else:  # a run that blows up leaves through the top, so that the rest stays legible
            ceiling = start + (start - low)
            lo, hi = span(*(np.minimum(curve, ceiling) for curve in curves), 0, pad=0)
            y = Axis("$F$", lo - 0.04 * (hi - lo), hi)
        plot, places = self.over_time(stage, at, "error", "", y, tracks, spent)
        for track in tracks:
            points = pairs(1 + (np.arange(len(track.f)) if spent is None else track.spent), track.f)
            plot.line(points[: self.reached(at, track) + 1], track.color, 1.0 if track.color == QUIET else 1.6)
        self.draw_curve(plot, at, pairs(places, f))
        if self.error_scale == "log" and low < 0:
            plot.note("No log scale: $F$ goes below 0.", side="above right")
        return plot
