"""What the demos of chapter 9 share: a start, stopping rules, and the figures of a path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    STEP,
    Array,
    Choice,
    Component,
    Figure,
    Integer,
    Moment,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Switch,
    Trace,
    Verdict,
    _,
    history,
    norm,
    num,
    path,
    span,
)
from nndgui.engine.optimization.optimizers import Iterate, Point
from nndgui.picture.plot import Function

from ..families.search import until_gone
from ..families.window import Window

MAIN, RIVAL = "second", "violet"
MOST_DECADES = 15
"""Of a diverging F that are shown, since the start of its climb matters more than the end."""


class Route(NamedTuple):
    """A search as arrays with a row per step."""

    x: Array
    f: Array
    g: Array
    color: str = MAIN
    name: str = ""

    @classmethod
    def of(cls, steps: Sequence[Iterate], color: str, name: str) -> Route:
        x = np.array([step.x for step in steps])
        f = np.array([step.f for step in steps])
        g = np.array([step.g for step in steps])
        return cls(x, f, g, color, name)

    @classmethod
    def of_run(cls, at: Moment[Point]) -> Route:
        return cls(at.series("x"), at.series("f"), at.series("g"))

    def known(self, at: Moment[Any]) -> Route:
        """The steps that the page may show. While Ask is on, they end where the moment's own steps do."""
        count = at.count if at.asking else None
        return self._replace(x=self.x[:count], f=self.f[:count], g=self.g[:count])


def run_out(search: Iterator[Any]) -> tuple[list[Any], StrEnum]:
    """All steps of a search and how it ended."""
    steps = []
    while True:
        try:
            steps.append(next(search))
        except StopIteration as end:
            return steps, end.value


def point_results(step: Point) -> dict[str, Any]:
    return {"x": step.x, "f": step.f, "gradient": step.g}


def unsettled(at: Moment[Point]) -> Verdict:
    """For a search that was stopped."""
    text = _("It has not converged by step {k}: the length of the gradient is still {length}.")
    return Verdict(text.format(k=at.k, length=num(norm(at.step.g), digits=3)), "warn")


def draw_path(plot: Plot, at: Moment[Point], name: str = "") -> None:
    x = until_gone(plot, at.series("x")) if at.outcome == Status.DIVERGED else at.series("x")
    plot.line(x[: at.k + (at.phase >= 1)], color=MAIN, width=3.2)
    path(plot, x, at.k, color=MAIN, tip=at.glide("x") if at.k < len(x) else None, name=name)


def draw_surface(
    stage: Stage, k: int, routes: Sequence[Route], function: Function, window: Window, heights: tuple[float, float]
) -> None:
    box = stage.space("surface", _("The path on the surface of $F$"), *window.axes(), ("$F$", *heights))
    box.surface(function)
    for route in routes:
        path(box, box.inside(np.column_stack([route.x, route.f])), k, color=route.color)


def draw_table(stage: Stage, k: int, route: Route, title: str = "") -> None:
    stage.table(
        "table",
        title or _("The point and the gradient at each step"),
        ["$k$", "$x₁$", "$x₂$", "$F$", "$g₁$", "$g₂$"],
        len(route.x),
        lambda i: [str(i), *route.x[i].tolist(), route.f[i], *route.g[i].tolist()],
        current=min(k, len(route.x) - 1),
        click=lambda i: {STEP: i},
        shares=[0.9, 2, 2, 2, 2, 2],
    )


class SearchSettings(Component):
    """Where a search starts, when it stops, and what is shown of it."""

    x0 = Numbers([0.5, 0.5], _("start $𝐱₀$"), -1, 1, shape=[2], symbol="x")
    max_steps = Integer(500, _("maximum steps"), 1, 5000, limits=(0, 10_000), group="More")
    tolerance = Number(1e-4, _("stop when $‖𝐠‖$ is below"), 1e-10, 0.1, log=True, positive=True, group="More")
    progress = Choice("f", _("progress plot"), {"f": "F", "gradient": "‖g‖"}, group="More")
    show_surface = Switch(False, _("Surface"), place="none", help=_("Show the path on the surface."))

    def plane(self, stage: Stage, name: str, title: str, home: Window) -> Plot:
        """A plot on which a click or drag places the start. All such plots zoom together, as `contours`."""
        plot = stage.plot(name, title, *home.held(stage).axes(), equal=True, link="contours")
        plot.background(f"place the start in {name}", place=lambda x: {"x0": x})
        return plot

    def floor(self, stage: Stage, home: Window) -> Window:
        """The part of the plane over which a surface is drawn."""
        return home.held(stage).as_zoomed(stage, "contours")

    def draw_start(self, plot: Plot, name: str = "start", color: str = MAIN) -> None:
        plot.handle(name, self.x0, lambda x: {"x0": x}, color=color, label="$𝐱₀$", size=17)

    def show(
        self, stage: Stage, main: Figure, helpers: list[Figure], surface: Figure, more: list[Figure], share: float
    ) -> None:
        """Offer the figures. With `show_surface`, the surface is the first helper."""
        if self.show_surface:
            stage.show(main, surface, more=[*helpers, *more], share=share)
        else:
            stage.show(main, *helpers, more=[surface, *more], share=share)

    def draw_progress(self, stage: Stage, at: Moment[Any], routes: Sequence[Route], *, log_steps: bool) -> None:
        """F or ‖g‖ against the step. `log_steps` spreads out the first steps, where F does most of its falling."""
        slopes = self.progress == "gradient"
        diverged = at.outcome == Status.DIVERGED
        log = slopes or (diverged and all((route.f > 0).all() for route in routes))
        traces = [
            Trace(np.linalg.norm(route.g, axis=1) if slopes else route.f, color=route.color, name=route.name)
            for route in routes
        ]
        low, high = span(*(trace.values for trace in traces), log=log)
        if log and diverged:
            high = min(high, low * 10**MOST_DECADES)
        title = _("The length of the gradient at each step") if slopes else _("The value of $F$ at each step")
        label = "$‖𝐠‖$" if slopes else "$F$"
        log_steps = log_steps and not slopes
        history(stage, at, "progress", title, traces, label=label, log=log, log_steps=log_steps, limits=(low, high))
