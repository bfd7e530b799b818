"""Conjugate gradient backpropagation.

Line searches along conjugate directions do in about a dozen iterations what steepest descent does in hundreds, though
each iteration costs more.

Do: Drag the start, or change the formula and the restart. Step back to see how each direction is put together.
Book: p. 12-14
Topics: CGBP, conjugate gradient, Fletcher-Reeves, Polak-Ribiere, Hestenes-Stiefel, line search
Order: 6
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.optimizers import Leg, conjugate_gradient
from nndgui.model.demo import OPEN, Challenge, Changes, Verdict, action
from nndgui.model.notation import col, count, num, sub
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span

from ..ch09._search import QUOTIENTS
from ._conjugate import OF_SEARCH, LineSearching, reach
from ._descent import Descent
from ._surface import P12_4
from ._surface_view import draw_network_views, lay_out, start_handle


class ConjugateGradient(Descent[Leg], LineSearching[Leg]):
    max_steps = Descent.max_steps.but(30, hi=500, limits=(0, 5000))
    by_evaluations = Switch(False, "F against evaluations", help="The fair measure when methods are compared.")

    first = ("formula", "reset", "max_steps", "x0", "compare", "by_evaluations")
    presets = {
        "Figure 12.16": {},
        "Line search alone": {"formula": "none"},
        "Local minimum": {"x0": [-3, 10]},
        "Two steps on a quadratic": P12_4 | {"tolerance": 1e-6},
    }
    challenges = (
        Challenge(
            "Find a start that ends in the other valley, above w²₁,₁ = 15.",
            lambda d, r: d.on_network and d.pair[1] == "w2_1" and r["x"][1] > 15,
            {"x0": [-3, 10]},
        ),
        Challenge(
            "On a quadratic, step to the minimum in two searches.",
            lambda d, r: not d.on_network and r["iterations"] == 2 and d.at_minimum(r["f"]),
            P12_4 | {"tolerance": 1e-6, "max_steps": 2},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Leg]:
        return conjugate_gradient(objective, x0, self.formula, self.reset, self.search)

    def cost(self, step: Leg) -> int:
        return step.search.evaluations + 1 if step.search else 0

    @action("Open this leg")
    def open_leg(self, at: Moment[Leg]) -> Changes:
        """Follow the latest line search, one evaluation at a time."""
        leg, settings = at.previous, {name: self.read(name) for name in OF_SEARCH}
        direction = leg.p if leg.p.any() else None
        return {OPEN: self.shared_with("nnd12ls", x0=leg.x, direction=direction, searches=1, **settings)}

    def results(self, at: Moment[Leg]) -> dict[str, Any]:
        search = at.step.search
        made = {"direction": at.previous.p if search else None, "distance": search.distance if search else None}
        return super().results(at) | made | {"beta": at.step.beta, "next_direction": at.step.p}

    def verdict(self, at: Moment[Leg]) -> Verdict:
        close = self.at_minimum(at.step.f) or any(norm(at.step.x - x) < 3 * self.tolerance for x in self.lowest)
        if at.status == "stalled" and close:
            first = next((k for k, f in enumerate(at.series("f")) if self.at_minimum(f)), at.k)
            f = f"$F = {num(at.step.f, 3)}$"
            rest = (
                f"Then {at.k - first} more only polished it, to {f}."
                if first < at.k
                else f"No line search improves on {f}."
            )
            return Verdict(f"\\bold{{At the minimum}} after {count(first, 'iteration')}. {rest}", "good")
        return super().verdict(at)

    def remark(self, at: Moment[Leg]) -> str:
        if at.status != "running":
            return ""
        return "The next direction is conjugate." if at.step.beta else "The next direction is $−𝐠$."

    def draw(self, stage: Stage, at: Moment[Leg]) -> None:
        lay_out(stage, self, "error", "error", "line")
        tracks, x, k = self.tracks(at), at.series("x"), at.k
        plot, conjugate = self.surface_plot(stage, at, tracks), at.series("beta")[:k] != 0
        plot.line(x, "second", 1.0, alpha=0.4, pin=True)
        ends = np.vstack([x[:k], at.glide("x")])
        plot.segments(ends[:-1][~conjugate], ends[1:][~conjugate], "ink", 2, dash="dash", name="restart, along $−𝐠$")
        plot.segments(ends[:-1][conjugate], ends[1:][conjugate], "second", 2.8, name="conjugate")
        plot.dots(ends[:-1], "second", 6)
        plot.dots(ends[-1], "second", 11)
        if at.phase >= 1 and at.status == "running":
            self.draw_direction(plot, at.step)
        start_handle(plot, self)
        draw_network_views(stage, self, ends[-1])
        spent = np.cumsum([self.cost(step) for step in at.steps]) if self.by_evaluations else None
        self.draw_error(stage, at, tracks, spent)
        self.draw_line(stage, at)

    def draw_direction(self, plot: Plot, leg: Leg) -> None:
        """−g and βp head to tail, to a scale on which the longest arrow spans a fifth of the plot.

        A −g that is too short to see is drawn enlarged, dashed and labelled with the factor.
        """
        longest = max(norm(leg.g), norm(leg.p)) or 1.0
        gain = (plot.top - plot.bottom) / 5 / longest
        bend, tip = leg.x - gain * leg.g, leg.x + gain * leg.p
        if leg.beta:
            plot.arrow(leg.x, tip, "accent", 4.2, label="$𝐩$")
            plot.arrow(bend, tip, "purple", 1.8)
            plot.label((bend + tip) / 2, "$β𝐩_{old}$", "purple", 1.05)
        if 0 < norm(leg.g) < longest / 4:
            factor = float(f"{0.7 * longest / norm(leg.g):.1g}")
            label = f"$−𝐠$ enlarged ${num(factor)}×$"
            plot.arrow(leg.x, leg.x - factor * gain * leg.g, "green", 2.2, dash="dash", label=label)
        else:
            plot.arrow(leg.x, bend, "green", 2.2, label="$−𝐠$")

    def draw_line(self, stage: Stage, at: Moment[Leg]) -> None:
        start = at.previous
        search = at.step.search or self.search(self.objective.value, start.x, start.f, start.p)
        distances = reach(search)
        phi = self.along(start.x, search.u, distances)
        title = f"$F$ along line {max(at.k, 1)}"
        plot = stage.plot("line", title, ("distance $λ$", 0, distances[-1]), ("", *span(phi, pad=0.3)))
        plot.curve(distances, phi, "second", 2.2)
        if at.k:
            plot.dots(search.probes, "accent", 8, hollow=True, name="probes")
            plot.dots((search.distance, at.step.f), "second", 11)
            plot.label((search.distance, at.step.f), f"$λ = {num(search.distance, 3)}$", "second", side="below", gap=6)

    def working(self, at: Moment[Leg]) -> list[str]:
        leg, k = at.step, sub(at.k)
        if leg.beta:
            lines = [
                f"$β = {QUOTIENTS[self.formula]} = {num(leg.beta)}$",
                f"$𝐩{k} = −𝐠{k} + β𝐩{sub(at.k - 1)} = {col(leg.p)}$",
            ]
        else:
            lines = [f"{'Restart' if at.k else 'Start'}: $𝐩{k} = −𝐠{k} = {col(leg.p)}$"]
        return [*lines, *super().working(at)]
