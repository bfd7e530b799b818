"""Steepest descent.

Steepest descent follows the local slope, so the start decides which minimum it finds.

Do: Drag a start until it ends in the other minimum. Switch on Basins, and raise α above 0.093.
Book: p. 9-15
Topics: gradient descent, learning rate, stability, local minimum, basin of attraction, tangent plane
Order: 4
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    VIEW,
    Adjust,
    Array,
    Challenge,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Status,
    Verdict,
    _,
    derived,
    diverged,
    frac,
    num,
    sentences,
    sub,
    unit,
)
from nndgui.engine.algebra.taylor import Expansion
from nndgui.engine.arrays import perpendicular
from nndgui.engine.optimization.basins import Sweep, descent_sweep
from nndgui.engine.optimization.optimizers import Point, steepest_descent
from nndgui.engine.optimization.second_order import newton, until_it_fails

from ..families.function import is_sloping
from ..families.search import descent_lines
from ._basins import kind_of_place
from ._landscape import RIVAL_STEPS, Landscape
from ._search import MAIN, Route, run_out

OTHER = "purple"
OTHER_ENDS = {
    "global minimum": _("The second start leads to the \\bold{global minimum}."),
    "local minimum": _("The second start leads to the \\bold{local minimum}."),
}
LIMIT_LABELS = {"global minimum": _("global {rate}"), "local minimum": _("local {rate}")}
ALONE: dict[str, Any] = {"other_start": [], STEP: END}


class SteepestDescent(Landscape):
    learning_rate = Number(0.03, _("learning rate $α$"), 0, 0.25)
    x0 = Landscape.x0.but([1.2, 1])
    other_start = Numbers([0.6, 1.4], _("second start"), -2, 2, shape=[2], optional=True, symbol="x", group="More")
    compare = Landscape.compare.but(label=_("Newton"), help=_("Also run Newton's method from the same start."))

    first = ("learning_rate", "x0")
    opens_at = 10
    presets = {
        "Global minimum": ALONE,
        "Local minimum": ALONE | {"x0": [-1.5, 0]},
        "Past the saddle that traps Newton": ALONE | {"x0": [0.75, 0.75], "compare": True},
        "Cannot settle": ALONE | {"x0": [0.6, -0.5], "learning_rate": 0.12, VIEW: {"contours": (-0.2, 1.2, -1.2, 0.2)}},
        "Thrown out": ALONE | {"x0": [1.5, -1], "learning_rate": 0.1},
    }
    challenges = (
        Challenge(
            _("Move x₀ so that it ends in the local minimum, and go to the last step."),
            lambda d, r: d.ends_in(r, "local minimum"),
            {"x0": [-1.5, 0]},
        ),
        Challenge(
            _("Converge with a learning rate above 0.15. In which minimum is that possible?"),
            lambda d, r: r["status"] == Status.CONVERGED and d.learning_rate > 0.15 and d.typed.landmarks,
            {"x0": [-0.5, 0.3], "learning_rate": 0.16},
        ),
    )

    def method(self) -> Iterator[Point]:
        return steepest_descent(self.typed.formula, self.x0, self.learning_rate)

    def sweep(self) -> Sweep:
        return descent_sweep(self.typed.formula, self.learning_rate)

    def rival(self) -> Iterator[Point]:
        return newton(self.typed.formula, self.x0)

    @derived
    def second_search(self) -> tuple[Route, str] | None:
        """The route from the second start, and how it ends."""
        if not len(self.other_start):
            return None
        method = steepest_descent(self.typed.formula, self.other_start, self.learning_rate)
        steps, ending = run_out(until_it_fails(method, min(self.search.max_steps, RIVAL_STEPS), self.search.tolerance))
        return Route.of(steps, OTHER, _("second start")), ending

    def other_routes(self) -> list[Route]:
        return super().other_routes() + ([self.second_search[0]] if self.second_search else [])

    def stable_rate(self, x: Array) -> float | None:
        eigen = Expansion(self.typed.formula, x).eigen
        return eigen.max_stable_rate if eigen else None

    @derived
    def limits(self) -> dict[str, float]:
        """The largest rate at which each known minimum can hold the search."""
        landmarks = self.typed.landmarks
        return {key: self.stable_rate(landmarks[key].x) or 0 for key in LIMIT_LABELS if key in landmarks}

    def adjust(self) -> dict[str, Adjust]:
        marks = [(rate, LIMIT_LABELS[key].format(rate=f"{rate:.3f}")) for key, rate in self.limits.items()]
        return {"learning_rate": Adjust(marks=tuple(marks))}

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        return super().results(at) | {"max_stable_rate": self.stable_rate(at.step.x)}

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        said = super().verdict(at) or Verdict("")
        if at.status == Status.RUNNING:
            now = _("At step {k}, $F$ is {f}.").format(k=at.k, f=num(at.step.f, digits=3))
            said = Verdict(self.destination(at).text or now)
        if at.status == Status.MAX_STEPS and at.previous.g @ at.step.g < 0:
            return Verdict(sentences(said.text, _("It overshoots again and again, because $α$ is too large.")), "warn")
        if at.status == Status.DIVERGED and at.step.f > at.previous.f and diverged(at.step.x):
            return Verdict(
                sentences(said.text, _("It overshot onto a steeper slope, because $α$ is too large.")), "bad"
            )
        return said._replace(text=sentences(said.text, self.second_destination(at)))

    def second_destination(self, at: Moment[Point]) -> str:
        if at.asking or not self.second_search:
            return ""
        route, ending = self.second_search
        return OTHER_ENDS.get(kind_of_place(self.typed, route.x[-1]), "") if ending == Status.CONVERGED else ""

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        self.search.show(
            stage,
            Figure("contours", _("Paths"), self.draw_paths),
            [Figure("progress", _("Progress"), self.draw_progress)],
            self.surface_figure,
            [Figure("model", _("Tangent plane"), self.draw_model), self.table_figure],
            share=0.62,
        )

    def draw_paths(self, stage: Stage, at: Moment[Point]) -> None:
        plot = self.draw_contours(stage, at, _("The start decides where the path ends"))
        if len(self.other_start):
            plot.handle(
                "second start",
                self.other_start,
                lambda x: {"other_start": x},
                color=OTHER,
                remove=lambda x: {"other_start": []},
            )

    def draw_progress(self, stage: Stage, at: Moment[Point]) -> None:
        self.search.draw_progress(stage, at, self.routes(at), log_steps=True)

    def draw_model(self, stage: Stage, at: Moment[Point]) -> None:
        """The contours of the tangent plane, which are straight lines, with the direction down it."""
        local = Expansion(self.typed.formula, at.step.x)
        title = _("The tangent plane at {x}").format(x=f"$𝐱{sub(at.k)}$")
        plot = self.search.plane(stage, "model", title, self.window)
        if plot.pointer_to(local.x, color=MAIN):
            plot.note(_("The point is out of view."))
        elif not np.isfinite(local.g).all():
            plot.note(_("$F$ has no gradient here."))
        elif at.status == Status.CONVERGED or not is_sloping(local):
            plot.note(_("The plane is horizontal here."), side="above")
        else:
            down, height = -unit(local.g), plot.top - plot.bottom
            middle = np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2
            levels = np.arange(-7, 8) * height / 9
            plot.contours(lambda x: (middle - x) @ down, levels=levels, cells=2, key=down.tobytes())
            plot.straight(local.x, perpendicular(down), color="muted", width=1.6)
            plot.right_angle(local.x, down, perpendicular(down), color="ink")
            plot.arrow(local.x, local.x + down * height / 4, color=MAIN, width=3, label="$−𝐠$")
        plot.dots(local.x, color=MAIN, size=11)

    def working(self, at: Moment[Point]) -> list[str]:
        lines = descent_lines(at.k, at.previous.x, at.previous.g, self.learning_rate, at.step.x)
        if at.status != Status.DIVERGED and (limit := self.stable_rate(at.previous.x)):
            condition = f"$α < {frac(2, 'λ_{max}')} = {num(limit, digits=3)}$"
            lines.append(_("The curvature here allows {condition}.").format(condition=condition))
        if self.learning_rate > (limit := self.limits.get("global minimum", np.inf)):
            lines.append(_("The global minimum needs $α < {limit}$.").format(limit=num(limit, digits=3)))
        return lines
