"""Steepest descent on a quadratic.

The largest curvature limits the learning rate. The search is then slow in the direction with the smallest curvature.

Do: Change the learning rate, and watch the path. Drag the start, the minimum or an eigenvector.
Book: p. 9-8
Topics: gradient descent, learning rate, stability, eigenvalues, Hessian
Order: 1
"""

from enum import StrEnum
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    VIEW,
    Adjust,
    Challenge,
    Changes,
    Demo,
    Figure,
    Moment,
    Number,
    Stage,
    Status,
    Steps,
    Trace,
    Verdict,
    _,
    action,
    answer,
    frac,
    history,
    num,
    pgettext,
    sentences,
    span,
)
from nndgui.engine.optimization.optimizers import Point, steepest_descent
from nndgui.engine.optimization.second_order import until_it_fails

from ..families.quadratic import EIGEN_COLORS
from ..families.search import descent_lines
from ..families.window import Window
from ._bowl import Bowl
from ._search import Route, SearchSettings, draw_path, draw_table, point_results, unsettled

HOME = Window.around((0, 0), 1)
ROUNDING = 1e-9
LEAST_DISTANCE = 1e-6


class SteepestDescentOnAQuadratic(Demo[Point]):
    learning_rate = Number(0.035, _("learning rate $α$"), 0, 0.06)
    search = SearchSettings()
    bowl = Bowl()

    first = ("learning_rate", "x0")
    opens_at = 10
    presets = {
        "Figure 9.1: slow and smooth": {"learning_rate": 0.01, STEP: END},
        "Figure 9.2: oscillating": {STEP: END},
        "Figure 9.3: just stable": {"learning_rate": 0.039, STEP: END},
        "Figure 9.3: just unstable": {"learning_rate": 0.041, STEP: 15},
        "P9.1": {
            "hessian": [[10, -6], [-6, 10]],
            "d": [4, 4],
            "x0": [-1, -2.5],
            "learning_rate": 0.12,
            VIEW: {"contours": (-3, 0, -3, 0)},
        },
        "P9.3": {
            "hessian": [[10, 2], [2, 4]],
            "d": [-2, -1],
            "c": 0.25,
            "x0": [1, 1],
            "learning_rate": 0.05,
            STEP: 2,
            VIEW: {"contours": (-2, 2, -2, 2)},
        },
        "Valley (P9.5)": {"hessian": [[1, -1], [-1, 1]], "x0": [1, 0], "learning_rate": 0.1, STEP: END},
    }
    challenges = (
        Challenge(
            _("Find a learning rate that diverges, and go to the last step."),
            lambda d, r: r["status"] == Status.DIVERGED,
            {"learning_rate": 0.05},
        ),
        Challenge(
            _("Find a start from which an unstable learning rate still converges."),
            lambda d, r: r["status"] == Status.CONVERGED and d.learning_rate > (r["max_stable_rate"] or np.inf),
            {"learning_rate": 0.05, "x0": [0.5, 0]},
        ),
    )

    def steps(self) -> Steps[Point]:
        method = steepest_descent(self.bowl.quadratic, self.search.x0, self.learning_rate)
        return until_it_fails(method, self.search.max_steps, self.search.tolerance)

    def adjust(self) -> dict[str, Adjust]:
        smallest, largest = self.bowl.quadratic.eigen.values
        if largest <= 0:
            return {"learning_rate": Adjust(range=(0, 1))}
        zones = (
            (1 / largest, pgettext("path", "smooth"), "good"),
            (2 / largest, _("oscillating"), "warn"),
            (3 / largest, _("unstable"), "bad"),
        )
        return {"learning_rate": Adjust(range=(0, 3 / largest), zones=zones if smallest >= 0 else ())}

    @action(_("Best rate"), enabled=lambda demo: demo.bowl.quadratic.eigen.values[0] > 0)
    def best_rate(self, at: Moment[Point]) -> Changes:
        """Set α = 2/(λmin + λmax), at which both directions converge equally fast."""
        return {"learning_rate": 2 / self.bowl.quadratic.eigen.values.sum()}

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        eigen = self.bowl.quadratic.eigen
        return point_results(at.step) | {
            "eigenvalues": eigen.values,
            "factors": 1 - self.learning_rate * eigen.values,
            "max_stable_rate": eigen.max_stable_rate,
        }

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        quadratic = self.bowl.quadratic
        if at.status == Status.RUNNING:
            said = Verdict(_("At step {k}, $F$ is {f}.").format(k=at.k, f=num(at.step.f, digits=3)))
        elif at.status == Status.MAX_STEPS:
            said = unsettled(at)
        else:
            said = super().verdict(at) or Verdict("")
        if at.asking or (at.status == Status.CONVERGED and not at.k):
            return said
        if quadratic.eigen.values[0] < 0:
            return Verdict(sentences(_("An eigenvalue is negative, so there is no minimum."), said.text), "bad")
        if quadratic.stationary is None:
            return Verdict(sentences(_("The valley falls forever, so there is no minimum."), said.text), "bad")
        return Verdict(sentences(self.behavior(at.status), said.text), said.tone)

    def behavior(self, status: StrEnum) -> str:
        """What the learning rate does to the search on this quadratic."""
        eigen, alpha = self.bowl.quadratic.eigen, self.learning_rate
        limit, converged = eigen.max_stable_rate, status == Status.CONVERGED
        if not alpha:
            return _("With $α = 0$ the point does not move.")
        if not limit:
            return ""
        if alpha > limit * (1 + ROUNDING):
            if converged or self.starts_on_eigenvector:
                return _("$α$ is above the limit {limit}, but the start is on the eigenvector $𝐳₁$.").format(
                    limit=num(limit)
                )
            return _("$α$ is above the limit {limit}, so each step overshoots more than the last.").format(
                limit=num(limit)
            )
        if alpha > limit * (1 - ROUNDING) and not converged:
            return _("$α$ is exactly at the limit, so the point jumps from side to side forever.")
        if converged and eigen.kind == "singular":
            return _("Every point on the valley floor is a minimum, and the search found the nearest.")
        if alpha > limit / 2 * (1 + ROUNDING):
            return _("Each step overshoots in the steep direction, and moves little in the flat direction.")
        return _("No step overshoots, because $α$ is small.")

    @property
    def window(self) -> Window:
        return self.bowl.window(HOME)

    @property
    def starts_on_eigenvector(self) -> bool:
        """Whether the start has no distance from the minimum in the steep direction."""
        quadratic = self.bowl.quadratic
        return bool(abs(quadratic.eigen.vectors[1] @ (self.search.x0 - quadratic.centre)) < ROUNDING)

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        self.search.show(
            stage,
            Figure("contours", _("Path"), self.draw_contours),
            [Figure("distance", _("Distances"), self.draw_distances)],
            Figure("surface", _("Surface"), self.draw_surface),
            [Figure("progress", _("Progress"), self.draw_progress), Figure("table", _("Table"), self.draw_table)],
            share=0.6,
        )

    def draw_contours(self, stage: Stage, at: Moment[Point]) -> None:
        plot = self.search.plane(stage, "contours", _("Each step is at right angles to the contours"), self.window)
        plot.contours(self.bowl.quadratic)
        if at.asking and not at.k:  # the working asks for the eigenvalues
            self.bowl.draw_eigenvectors(plot, self.bowl.quadratic.eigen, labelled=False)
        else:
            self.bowl.draw(plot, share=0.27, labelled=True)
        draw_path(plot, at)
        self.search.draw_start(plot)
        plot.prompt(self.search.x0, _("Drag the start"), side="above left")

    def draw_distances(self, stage: Stage, at: Moment[Point]) -> None:
        """On a log axis each distance is a straight line, which falls if its factor is smaller than 1 in size."""
        quadratic = self.bowl.quadratic
        along = np.abs((at.series("x") - quadratic.centre) @ quadratic.eigen.vectors.T)
        factors = 1 - self.learning_rate * quadratic.eigen.values
        names = (_("flat direction: factor {factor}"), _("steep direction: factor {factor}"))
        traces = [
            Trace(distances, color=color, name=name.format(factor=num(factor, digits=3)))
            for distances, color, name, factor in zip(along.T, EIGEN_COLORS, names, factors, strict=True)
        ]
        limits = (LEAST_DISTANCE, span(along, least=(LEAST_DISTANCE, 1), log=True)[1])
        title = _("Each step multiplies the distance by $1 − αλ$")
        plot = history(
            stage, at, "distance", title, traces, label=_("distance to the minimum"), log=True, limits=limits
        )
        for trace in traces:  # the slopes are the lesson, so the steps to come are drawn strongly too
            plot.curve(np.arange(at.count), trace.values, color=trace.color, width=3, alpha=0.6)

    def draw_surface(self, stage: Stage, at: Moment[Point]) -> None:
        self.bowl.draw_surface(stage, at.k, [Route.of_run(at)], self.window)

    def draw_progress(self, stage: Stage, at: Moment[Point]) -> None:
        self.search.draw_progress(stage, at, [Route.of_run(at)], log_steps=True)

    def draw_table(self, stage: Stage, at: Moment[Point]) -> None:
        draw_table(stage, at.k, Route.of_run(at))

    def working(self, at: Moment[Point]) -> list[str]:
        eigen = self.bowl.quadratic.eigen
        lines = [f"$F(𝐱) = {self.bowl.polynomial}$,  $𝐠 = 𝐀𝐱 + 𝐝$"]
        lines += descent_lines(at.k, at.previous.x, at.previous.g, self.learning_rate, at.step.x)
        asked = answer if at.k <= 1 else str  # these do not change, so they are asked for only once
        smallest, largest = eigen.values
        lines.append(f"$λ₁ = {asked(num(smallest))}$,  $λ₂ = {asked(num(largest))}$")
        if eigen.max_stable_rate and smallest >= 0:
            condition = f"$α < {frac(2, 'λ_{max}')} = {asked(num(eigen.max_stable_rate))}$"
            lines.append(_("It is stable if {condition}.").format(condition=condition))
        if 0 < smallest < largest and self.starts_on_eigenvector:
            condition = f"$α < {frac(2, 'λ₁')} = {asked(num(2 / smallest))}$"
            lines.append(_("This start lies on $𝐳₁$, so {condition} is enough.").format(condition=condition))
        return lines
