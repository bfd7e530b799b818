"""Conjugate gradient backpropagation.

Conjugate gradient needs about a dozen steps where steepest descent needs hundreds, but each of its steps costs more.

Do: Drag the start, or change the formula. Go back a few steps to see how each direction is made.
Book: p. 12-14
Topics: CGBP, conjugate gradient, Fletcher-Reeves, Polak-Ribiere, Hestenes-Stiefel, line search
Order: 6
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.demo import (
    OPEN,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    answer,
    col,
    norm,
    num,
    sentences,
    span,
    sub,
)
from nndgui.engine.optimization.optimizers import Leg, conjugate_gradient, until

from ..families.search import beta_quotient
from ._conjugate import LineSearching, reach
from ._descent import CLOSE, METHODS, Descent
from ._surface import P12_4
from ._surface_view import MAIN, start_handle

ARROW_SHARE = 0.2
"""Of the plot's height, for the longest arrow."""


class ConjugateGradient(Descent[Leg]):
    searching = LineSearching()
    formula = LineSearching.formula.but(group="")
    reset = LineSearching.reset.but(group="")
    by_evaluations = Switch(
        False, _("count evaluations of $F$"), help=_("This is the fair way to compare the cost of the methods.")
    )
    max_steps = Descent.max_steps.but(30, hi=500, limits=(0, 5000))
    # Near the minimum, rounding decides whether a line search still finds a lower point, and so how the run would end.
    goal = Number(CLOSE, _("stop when the error is below"), 1e-10, 0.1, log=True, group="More")
    compare = Descent.compare.but(["nnd12sd1"])

    first = ("formula", "reset", "by_evaluations")
    needs = (Needs("goal", "surface", "network"),)
    presets = {
        "Figure 12.16": {"compare": []},
        "Line search alone": {"formula": "none"},
        "Local minimum": {"x0": [-3, 10], "compare": []},
        "Two steps on a quadratic": P12_4 | {"tolerance": 1e-6},
    }
    challenges = (
        Challenge(
            _("Find a start that ends in the upper valley, above w²₁,₁ = 15."),
            lambda d, r: d.ground.on_network and d.pair[1] == "w2_1" and r["x"][1] > 15,
            {"x0": [-3, 10]},
        ),
        Challenge(
            _("On a quadratic, reach the minimum in two steps."),
            lambda d, r: not d.ground.on_network and r["iterations"] == 2 and d.at_minimum(r["f"]),
            P12_4 | {"tolerance": 1e-6, "max_steps": 2},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Leg]:
        return conjugate_gradient(objective, x0, self.formula, self.reset, self.searching.search)

    def run_from(self, objective: Any, x0: Array) -> Steps[Leg]:
        goal = self.goal if self.ground.on_network else -np.inf
        return until(self.method(objective, x0), self.max_steps, goal=goal)

    def cost(self, step: Leg) -> int:
        return step.search.evaluations + 1 if step.search else 0

    @action(_("Open this line search"))
    def open_leg(self, at: Moment[Leg]) -> Changes:
        """Follow the latest line search, one evaluation at a time."""
        leg = at.previous
        start = {"x0": leg.x, "direction": leg.p if leg.p.any() else None, "searches": 1}
        return {OPEN: ("nnd12ls", self.ground.values_for_sibling() | start | self.searching.settings)}

    def results(self, at: Moment[Leg]) -> dict[str, Any]:
        search = at.step.search
        made = {"direction": at.previous.p if search else None, "distance": search.distance if search else None}
        return super().results(at) | made | {"beta": at.step.beta, "next_direction": at.step.p}

    def resting_verdict(self, at: Moment[Leg]) -> Verdict:
        if self.ground.on_network and at.step.f <= self.goal:
            return Verdict(_("The error is below the goal at step {k}.").format(k=at.k), "good")
        if any(norm(at.step.x - x) < 3 * self.searching.tolerance for x in self.ground.lowest):
            arrival = self.arrival_sentence(METHODS[self.card.id].name, MAIN, at.k)
            return Verdict(sentences(arrival, _("No line search finds a lower point.")), "good")
        return super().resting_verdict(at)

    def draw(self, stage: Stage, at: Moment[Leg]) -> None:
        stage.show(
            Figure("contours", _("Paths"), self.draw_contours),
            Figure("error", _("Error"), self.draw_error),
            more=[Figure("line", _("Line search"), self.draw_line), *self.network_figures(at)],
            share=0.56,
        )

    def draw_contours(self, stage: Stage, at: Moment[Leg]) -> None:
        plot = self.surface_plot(stage, at, _("Each step goes to the lowest point on a line"))
        x, k = at.series("x"), at.k
        plot.line(x, color=MAIN, width=1.6, alpha=0.4, pin=True)
        points = np.vstack([x[:k], at.glide("x")])
        starts, ends = points[:-1], points[1:]
        conjugate = at.series("beta")[:k] != 0
        plot.segments(starts[~conjugate], ends[~conjugate], color=MAIN, width=2.4, dash="dash", name=_("along $−𝐠$"))
        plot.segments(starts[conjugate], ends[conjugate], color=MAIN, width=4, name=_("conjugate"))
        plot.dots(starts, color=MAIN, size=9)
        plot.dots(points[-1], color=MAIN, size=13)
        plot.pointer_to(points, color=MAIN)
        if at.phase >= 1 and at.status == Status.RUNNING:
            self.draw_direction(plot, at.step, k)
        start_handle(plot, self.ground)

    def draw_direction(self, plot: Plot, leg: Leg, k: int) -> None:
        """−g and βp head to tail. A −g that is too short to see is drawn enlarged, dashed and with the factor."""
        longest = max(norm(leg.g), norm(leg.p)) or 1.0
        gain = ARROW_SHARE * (plot.top - plot.bottom) / longest
        bend, tip = leg.x - gain * leg.g, leg.x + gain * leg.p
        descent = f"$−𝐠{sub(k)}$"
        if leg.beta:
            plot.arrow(leg.x, tip, color="accent", width=4.2, label=f"$𝐩{sub(k)}$")
            plot.arrow(bend, tip, color="brown", width=1.8)
            plot.label((bend + tip) / 2, f"$β{sub(k)}𝐩{sub(k - 1)}$", color="brown", size=1.05)
        if 0 < norm(leg.g) < longest / 4:
            factor = float(f"{0.7 * longest / norm(leg.g):.1g}")
            label = _("{vector}, enlarged {factor} times").format(vector=descent, factor=num(factor))
            plot.arrow(leg.x, leg.x - factor * gain * leg.g, color="green", width=2.2, dash="dash", label=label)
        else:
            plot.arrow(leg.x, bend, color="green", width=2.2, label=descent)

    def draw_error(self, stage: Stage, at: Moment[Leg]) -> None:
        title = _("The error against the cost") if self.by_evaluations else _("How fast the error falls")
        self.draw_errors(stage, at, self.error_plot(title)._replace(by_evaluations=self.by_evaluations))

    def draw_line(self, stage: Stage, at: Moment[Leg]) -> None:
        start, ground = at.previous, self.ground
        search = at.step.search or self.searching.search(ground.objective.value, start.x, start.f, start.p)
        distances = reach(search)
        heights = ground.along(start.x, search.u, distances)
        title = _("$F$ along the line of step {k}").format(k=max(at.k, 1))
        plot = stage.plot("line", title, (_("distance"), 0, distances[-1]), ("", *span(heights, pad=0.3)))
        plot.curve(distances, heights, color=MAIN, width=2.6)
        if at.k:
            lowest = (search.distance, at.step.f)
            plot.dots(search.probes, color="accent", size=9, hollow=True, name=_("tried"))
            plot.dots(lowest, color=MAIN, size=12)
            plot.label(lowest, num(search.distance, digits=3), color=MAIN, side="below")

    def working(self, at: Moment[Leg]) -> list[str]:
        leg, now, before = at.step, sub(at.k), sub(at.k - 1)
        if not leg.search:
            return [Featured("$𝐱_{k+1} = 𝐱_k + α_k𝐩_k$"), f"$𝐱₀ = {col(leg.x)}$,  $𝐩₀ = −𝐠₀ = {col(leg.p)}$"]
        alpha = leg.search.distance * norm(leg.search.u) / (norm(at.previous.p) or 1.0)
        lines = [
            f"$𝐱{before} = {col(at.previous.x)}$,  $𝐩{before} = {col(at.previous.p, digits=3)}$",
            _("The line search gives {alpha}.").format(alpha=f"$α{before} = {answer(num(alpha))}$"),
            Featured(f"$𝐱{now} = 𝐱{before} + α{before}𝐩{before} = {answer(col(leg.x))}$"),
            "# " + _("The next direction"),
        ]
        if not leg.beta:
            return [*lines, Featured(f"$𝐩{now} = −𝐠{now} = {answer(col(leg.p, digits=3))}$")]
        return [
            *lines,
            f"$β{now} = {beta_quotient(self.formula, at.k)} = {answer(num(leg.beta))}$",
            Featured(f"$𝐩{now} = −𝐠{now} + β{now}𝐩{before} = {answer(col(leg.p, digits=3))}$"),
        ]
