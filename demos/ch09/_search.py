"""What the demos of chapter 9 share: a start, stopping rules, and the views of a path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.curvature import until_it_fails
from nndgui.engine.optimizers import Iterate, Point
from nndgui.model.demo import STEP, Demo, Steps, Verdict
from nndgui.model.notation import col, count, frac, num, sub, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.history import Trace, history, path
from nndgui.picture.plot import Function

S = TypeVar("S")
RULES = {"fletcher_reeves": "Fletcher-Reeves", "polak_ribiere": "Polak-Ribière", "hestenes_stiefel": "Hestenes-Stiefel"}
"""For β, Eqs. (9.61) to (9.63)."""
QUOTIENTS = {
    "fletcher_reeves": frac("𝐠ᵀ𝐠", "‖𝐠_{old}‖²"),
    "polak_ribiere": frac("Δ𝐠ᵀ𝐠", "‖𝐠_{old}‖²"),
    "hestenes_stiefel": frac("Δ𝐠ᵀ𝐠", "Δ𝐠ᵀ𝐩_{old}"),
}


class Route(NamedTuple):
    """A whole search as arrays with a row per step."""

    x: Array
    f: Array
    g: Array
    color: str = "second"
    name: str = ""


def run_out(search: Iterator[Any]) -> tuple[list[Any], str]:
    """All steps of a search and how it ended."""
    steps = []
    while True:
        try:
            steps.append(next(search))
        except StopIteration as end:
            return steps, end.value


def route(steps: Sequence[Iterate], color: str, name: str) -> Route:
    x, f, g = (np.array([getattr(step, field) for step in steps]) for field in "xfg")
    return Route(x, f, g, color, name)


def until_gone(plot: Plot, points: Array) -> Array:
    """A diverging path up to a few steps after it has left the plot. Its later swings would only paint it over."""
    inside = np.flatnonzero(plot.area.mask(plot.px(points)))
    return points[: inside.max(initial=0) + 7]


class Searches(Demo[S]):
    """One or more searches from a common start."""

    x0 = Numbers([0.5, 0.5], "start x₀", -1, 1, shape=[2], symbol="x")
    max_steps = Integer(500, "most steps", 1, 5000, limits=(0, 10_000), group="More")
    tolerance = Number(1e-4, "tolerance on ‖g‖", 1e-10, 0.1, log=True, positive=True, group="More")
    show_surface = Switch(False, "Surface", place="stage", help="Show the path on the surface.")
    progress = Choice("f", "progress", {"f": "F", "gradient": "‖g‖"}, place="stage")

    creeps = False
    """Whether F does most of its falling in the first few of many steps, which a log axis spreads out."""

    def plane(self, stage: Stage, name: str, title: str, reach: float) -> Plot:
        """A plot on which a click or drag places the start. All such plots zoom together, as `contours`."""
        plot = stage.plot(name, title, ("$x₁$", -reach, reach), ("$x₂$", -reach, reach), equal=True, link="contours")
        plot.background(f"place the start in {name}", place=lambda x: {"x0": x})
        return plot

    def draw_start(self, plot: Plot, name: str = "start", color: str = "second") -> None:
        plot.handle(name, self.x0, lambda x: {"x0": x}, color, label="$𝐱₀$")

    def draw_surface(
        self,
        stage: Stage,
        k: int,
        routes: Sequence[Route],
        function: Function,
        plot: Plot,
        heights: tuple[float, float],
    ) -> None:
        """The paths on the surface, over the part of the plane that `plot` shows."""
        floor = ("$x₁$", plot.left, plot.right), ("$x₂$", plot.bottom, plot.top)
        box = stage.space("surface", "Surface", *floor, ("$F$", *heights))
        box.surface(function)
        for one in routes:
            path(box, box.inside(np.column_stack([one.x, one.f])), k, one.color)

    def draw_progress(self, stage: Stage, at: Moment[S], routes: Sequence[Route], title: str = "") -> None:
        slopes = self.progress == "gradient"
        log = slopes or (at.outcome == "diverged" and all((one.f > 0).all() for one in routes))
        traces = [Trace(np.linalg.norm(one.g, axis=1) if slopes else one.f, one.color) for one in routes]
        low, high = span(*(trace.values for trace in traces), log=log)
        if log and at.outcome == "diverged":  # the start of the climb matters more than its end
            high = min(high, low * 1e15)
        label, log_steps = "$‖𝐠‖$" if slopes else "$F$", self.creeps and not slopes
        history(stage, at, "progress", title, traces, label, log=log, log_steps=log_steps, limits=(low, high))

    def draw_table(self, stage: Stage, k: int, one: Route) -> None:
        stage.table(
            "table",
            "",
            ["$k$", "$x₁$", "$x₂$", "$F$", "$g₁$", "$g₂$"],
            len(one.x),
            lambda i: [str(i), *one.x[i].tolist(), one.f[i], *one.g[i].tolist()],
            current=min(k, len(one.x) - 1),
            click=lambda i: {STEP: i},
            shares=[0.9, 2, 2, 2, 2, 2],
        )


class Search(Searches[Point]):
    """A single search, whose points are the steps."""

    def method(self) -> Iterator[Point]:
        raise NotImplementedError

    def steps(self) -> Steps[Point]:
        return until_it_fails(self.method(), self.max_steps, self.tolerance)

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        return {"x": at.step.x, "f": at.step.f, "gradient": at.step.g}

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        if at.status == "running":
            return Verdict(f"Step {at.k}: $𝐱 = {tup(at.step.x)}$, $F = {num(at.step.f)}$.")
        if at.status == "max_steps":
            text = f"Not settled after {count(at.k, 'step')}: $‖𝐠‖$ is still {num(norm(at.step.g), 3)}."
            return Verdict(text, "warn")
        return super().verdict(at)

    def draw_path(self, plot: Plot, at: Moment[Point]) -> Route:
        """The path with its start. Returns it for the other views."""
        x = until_gone(plot, at.series("x")) if at.outcome == "diverged" else at.series("x")
        path(plot, x, at.k, tip=at.glide("x") if at.k < len(x) else None)
        self.draw_start(plot)
        return Route(at.series("x"), at.series("f"), at.series("g"))


def descent_lines(at: Moment[Point], alpha: float) -> list[str]:
    """Eq. (9.10) for the move from this step, or for the last move once the run has ended."""
    k = at.k - (at.k > 0 and at.status != "running")
    x, _, g = at.run.steps[k]
    return [
        f"$𝐱{sub(k + 1)} = 𝐱{sub(k)} − α𝐠{sub(k)}$",
        f"$= {col(x, 3)} − {num(alpha)}{col(g, 3)} = {col(x - alpha * g)}$",
    ]
