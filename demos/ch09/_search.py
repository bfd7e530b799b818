"""What the demos of chapter 9 share: a start, stopping rules, and the views of a path."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.optimizers import Iterate, until
from nndgui.model.demo import STEP, Demo, Steps, Verdict
from nndgui.model.notation import count, num, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.contours import Levels, grid
from nndgui.picture.history import Trace, history, path
from nndgui.picture.plot import Function

S = TypeVar("S", bound=Iterate)


class Search(Demo[S]):
    x0 = Numbers([0.5, 0.5], "start x₀", -1, 1, shape=[2], symbol="x")
    max_steps = Integer(500, "most steps", 1, 5000, group="More")
    tolerance = Number(1e-4, "tolerance on ‖g‖", 1e-10, 0.1, log=True, positive=True, group="More")
    show_surface = Switch(False, "Surface", place="stage", help="Show the path on the surface.")
    progress = Choice("f", "progress", {"f": "F", "gradient": "‖g‖"}, place="stage")

    def method(self) -> Iterator[S]:
        raise NotImplementedError

    def steps(self) -> Steps[S]:
        return until(self.method(), self.max_steps, tolerance=self.tolerance)

    def results(self, at: Moment[S]) -> dict[str, Any]:
        return {"x": at.step.x, "f": at.step.f, "gradient": at.step.g}

    def verdict(self, at: Moment[S]) -> Verdict | None:
        if at.status == "running":
            return Verdict(f"Step {at.k}: $𝐱 = {tup(at.step.x)}$, $F = {num(at.step.f)}$.")
        if at.status == "max_steps":
            return Verdict(
                f"Not settled after {count(at.k, 'step')}: $‖𝐠‖$ is still {num(norm(at.step.g), 3)}.", "warn"
            )
        return super().verdict(at)

    def contour_plot(
        self, stage: Stage, name: str, title: str, function: Function, reach: float, levels: Levels = 12
    ) -> Plot:
        """Contours on which a click or drag places the start. All such plots zoom together, as `contours`."""
        plot = stage.plot(name, title, ("$x₁$", -reach, reach), ("$x₂$", -reach, reach), equal=True, link="contours")
        plot.contours(function, levels)
        plot.background(f"place the start in {name}", place=lambda x: {"x0": x})
        return plot

    def draw_path(self, plot: Plot, at: Moment[S]) -> None:
        path(plot, at.series("x"), at.k, tip=at.glide("x"))
        plot.handle("start", self.x0, lambda x: {"x0": x}, "second", label="$𝐱₀$")

    def draw_surface(
        self, stage: Stage, at: Moment[S], function: Function, plot: Plot, top: float | None = None
    ) -> None:
        """The path on the surface, over the part of the plane that `plot` shows."""
        heights = function(grid(np.linspace(plot.left, plot.right, 9), np.linspace(plot.bottom, plot.top, 9)))
        lo, hi = span(heights, pad=0)
        box = stage.space(
            "surface",
            "Surface",
            ("$x₁$", plot.left, plot.right),
            ("$x₂$", plot.bottom, plot.top),
            ("$F$", lo, top or hi),
        )
        box.surface(function)
        path(box, box.inside(np.column_stack([at.series("x"), at.series("f")])), at.k)

    def draw_progress(self, stage: Stage, at: Moment[S]) -> None:
        if self.progress == "f":
            history(stage, at, "progress", "", [Trace(at.series("f"), "second")], "$F$")
        else:
            lengths: Array = np.linalg.norm(at.series("g"), axis=1)
            history(stage, at, "progress", "", [Trace(lengths, "second")], "$‖𝐠‖$", log=True)

    def draw_table(self, stage: Stage, at: Moment[S]) -> None:
        steps = at.run.steps
        stage.table(
            "table",
            "",
            ["$k$", "$x₁$", "$x₂$", "$F$", "$g₁$", "$g₂$"],
            at.count,
            lambda k: [str(k), *steps[k].x.tolist(), steps[k].f, *steps[k].g.tolist()],
            current=at.k,
            click=lambda k: {STEP: k},
            shares=[1, 2, 2, 2, 2, 2],
        )
