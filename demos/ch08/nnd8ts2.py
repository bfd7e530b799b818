"""Taylor series of two variables.

Near the point x*, a function is almost equal to its Taylor approximation. Far from x*, the two can be very different.

Do: Drag x away from x*, and watch the error grow. Then drag x*, or click a marked point.
Book: pp. 8-5, 8-9, 8-24, 8-29
Topics: Taylor series, gradient, Hessian, tangent plane, quadratic approximation, saddle point, minima
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Numbers,
    Plot,
    Stage,
    Switch,
    Verdict,
    _,
    answer,
    col,
    derived,
    frac,
    mat,
    norm,
    num,
    sentences,
    span,
    sub,
    unit,
)
from nndgui.engine.algebra.stationary import StationaryPoints, stationary_points
from nndgui.engine.algebra.taylor import Expansion
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet

from ..families.function import FUNCTIONS, LANDMARKS, TypedFunction
from ..families.quadratic import EIGEN_COLORS, multiplied_out
from ..families.window import Window
from ._stationary import StationarySearch, stationary_lines, stationary_results, stationary_verdict

MODEL, CENTRE, PROBE = "rose", "second", "teal"
"""The colors of the approximation, of x* and of x."""
HOME = Window.around((0, 0), 1.5)
SLICE_REACH = 1.0
CLOSE = 0.1
"""An error below this share of F counts as small."""
SHAPES = {
    "minimum": _("$F₂$ is a bowl."),
    "maximum": _("$F₂$ is a dome."),
    "saddle": _("$F₂$ is a saddle."),
    "singular": _("$F₂$ has no curvature in one direction."),
}
PLANES = (_("$F₀$ is a horizontal plane."), _("$F₁$ is the tangent plane."))
TERMS = ("F(𝐱^*)", "𝐠ᵀΔ𝐱", f"{frac(1, 2)}Δ𝐱ᵀ𝐀Δ𝐱")


class TaylorSeriesOfTwoVariables(Demo[None]):
    x0 = Numbers([0.8, -0.4], _("expansion point $𝐱^*$"), -2, 2, shape=[2], symbol="x")
    order = Choice(2, _("order"), [0, 1, 2])
    x = Numbers([0.8, -0.1], _("compare at $𝐱$"), -2, 2, shape=[2])
    overlay = Switch(False, _("Surfaces"), place="none", help=_("Show the approximation on the surface of F."))
    typed = TypedFunction()
    search = StationarySearch()

    first = ("order", "x", "x0")
    presets = {
        "Local minimum (P8.2)": {"x0": LANDMARKS["local minimum"].x, "x": [-0.7, 0.5]},
        "Saddle (P8.5)": {"x0": LANDMARKS["saddle"].x, "x": [0.2, -0.1]},
        "Global minimum (P8.2)": {"x0": LANDMARKS["global minimum"].x, "x": [0.55, -0.25]},
        "Tangent plane": {"order": 1},
        "P9.6": {"function": FUNCTIONS["P9.6"], "x0": [1, 1], "x": [0.75, 0.75]},
    }
    challenges = (
        Challenge(_("Find a point x* where F₂ is a saddle."), lambda d, r: r["kind"] == "saddle", {"x0": [1, 1]}),
        Challenge(
            _("Find a point x* where the tangent plane is horizontal."),
            lambda d, r: norm(r["gradient"]) < 0.1,
            {"x0": LANDMARKS["local minimum"].x},
        ),
    )

    @derived
    def local(self) -> Expansion:
        return Expansion(self.typed.formula, self.x0)

    @derived
    def approximation(self) -> Function:
        return partial(self.local.approximation, order=self.order)

    @property
    def found(self) -> StationaryPoints:
        return stationary_points(self.typed.formula)

    @property
    def name(self) -> str:
        return f"$F{sub(self.order)}$"

    @property
    def way(self) -> Array:
        """The direction from x* to x."""
        return unit(self.x - self.x0) if norm(self.x - self.x0) else np.array([1.0, 0.0])

    def results(self, at: Moment[None]) -> dict[str, Any]:
        local = self.local
        return {
            "f": local.f,
            "gradient": local.g,
            "hessian": local.a,
            "eigenvalues": local.eigen and local.eigen.values,
            "kind": local.eigen and local.eigen.kind,
            "d": local.d,
            "c": local.c,
            "stationary": local.stationary,
            "approximation": float(self.approximation(self.x)),
        } | (stationary_results(self.found) if self.search.find_stationary else {})

    def verdict(self, at: Moment[None]) -> Verdict:
        if self.search.find_stationary:
            return stationary_verdict(self.found)
        if not self.local.eigen:
            return Verdict(_("There is no series here, because $F$ or a derivative is undefined at $𝐱^*$."), "bad")
        shape = SHAPES[self.local.eigen.kind] if self.order == 2 else PLANES[self.order]
        f, estimate = self.typed.formula.value(self.x), float(self.approximation(self.x))
        if not np.isfinite(f):
            return Verdict(sentences(shape, _("$F$ is undefined at $𝐱$.")), "warn")
        if abs(f - estimate) <= CLOSE * max(abs(f), abs(self.local.f)) + 1e-12:
            text = _("At $𝐱$ it is \\bold{{close}} to $F$: it gives {estimate}, and $F$ is {f}.")
        else:
            text = _("At $𝐱$ it is \\bold{{far}} from $F$: it gives {estimate}, and $F$ is {f}.")
        return Verdict(sentences(shape, text.format(estimate=num(estimate, digits=3), f=num(f, digits=3))))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        cut = Figure("slice", _("Slice"), self.draw_slice)
        surface = Figure("surface", _("Surfaces"), self.draw_surfaces)
        helper, other = (surface, cut) if self.overlay else (cut, surface)
        stage.show(
            Figure("function", _("Contours"), self.draw_contours),
            helper,
            more=[other, Figure("approximation", _("Approximation alone"), self.draw_approximation)],
            share=0.55,
        )

    @property
    def window(self) -> Window:
        return self.typed.window(HOME, self.x0, self.x)

    def draw_contours(self, stage: Stage, at: Moment[None]) -> None:
        title = _("The contours agree near $𝐱^*$")
        plot = stage.plot("function", title, *self.window.axes(), equal=True, link="contours")
        levels = plot.contours(self.typed.formula, levels=self.typed.levels, color="muted")
        if not self.typed.landmarks:  # automatic levels may all lie far from x*
            plot.contours(self.typed.formula, levels=[self.local.f], color="muted", fill="")
            levels = np.append(levels, self.local.f)
        plot.contours(self.approximation, levels=levels, color=MODEL, width=2, fill="", cells=48, pin=True)
        plot.key("$F$", color="muted", style="")
        plot.key(self.name, color=MODEL, style="")
        plot.line(self.x0 + np.outer((-1, 1), self.way) * self.slice_reach, color="ink", width=2, dash="dash")
        if self.search.find_stationary and not at.asking:
            self.typed.draw_landmarks(plot)
        if marked := [landmark.x for landmark in self.typed.marked]:
            plot.handles(
                "marked point",
                marked,
                lambda i, x: {"x0": x},
                color="muted",
                shape="diamond",
                size=8,
                click=lambda i, x: {"x0": marked[i]},
            )
        self.draw_handles(plot)
        plot.prompt(self.x, _("Drag $𝐱$"), side="right")

    def draw_handles(self, plot: Plot) -> None:
        def expand(x: Array) -> Changes:
            return {"x0": x}

        plot.background(f"place x* in {plot.name}", place=expand)
        plot.handle(f"x in {plot.name}", self.x, lambda x: {"x": x}, color=PROBE, shape="square", size=13)
        plot.handle(f"x* in {plot.name}", self.x0, expand, color=CENTRE, size=17)
        plot.label(self.x, "$𝐱$", color=PROBE, size=1.25, side="above left", gap=12)
        plot.label(self.x0, "$𝐱^*$", color=CENTRE, size=1.25, side="right", gap=12)

    @property
    def slice_reach(self) -> float:
        return span(norm(self.x - self.x0), least=(0, SLICE_REACH))[1]

    def draw_slice(self, stage: Stage, at: Moment[None]) -> None:
        reach = self.slice_reach
        distances = np.linspace(-reach, reach, 121)
        points = self.x0 + np.outer(distances, self.way)
        true, estimated = self.typed.formula(points), self.approximation(points)
        compared = [self.typed.formula.value(self.x), float(self.approximation(self.x))]
        inner = np.abs(distances) < 0.8 * reach  # steep walls at the ends would flatten the rest
        across = (_("distance from $𝐱^*$ along the dashed line"), -reach, reach)
        up = ("", *span(true[inner], estimated[inner], compared, pad=0.1))
        plot = stage.plot("slice", _("The error grows with the distance from $𝐱^*$"), across, up)
        if np.isfinite(true + estimated).all():
            plot.band(distances, true, estimated, color=MODEL, alpha=0.14, name=_("error"))
        plot.curve(distances, true, color="muted", width=5)
        plot.curve(distances, estimated, color=MODEL, width=3)
        spot = np.flatnonzero(inner)[-1]
        plot.label((distances[spot], true[spot]), "$F$", color="muted", size=1.4, side="below right")
        plot.label((distances[spot], estimated[spot]), self.name, color=MODEL, size=1.4, side="above left")
        distance = norm(self.x - self.x0)
        plot.vline(distance, color=PROBE, width=1.6, label="$𝐱$")
        plot.dots([(distance, value) for value in compared], color=PROBE, size=9, shape="square")
        plot.dots((0, self.local.f), color=CENTRE, size=14)
        plot.label((0, self.local.f), "$𝐱^*$", color=CENTRE, size=1.25, side="above", gap=12)

    def draw_approximation(self, stage: Stage, at: Moment[None]) -> None:
        title = _("The approximation {name} alone").format(name=self.name)
        plot = stage.plot("approximation", title, *self.window.axes(), equal=True, link="contours")
        plot.contours(self.approximation, levels=self.typed.levels, color=MODEL, cells=32, pin=True)
        eigen, stationary = self.local.eigen, self.local.stationary
        if not self.order:
            plot.note(_("$F₀$ is {value} everywhere.").format(value=num(self.local.f)), color="ink", side="above")
        if eigen and self.order == 2:
            for value, z, color in zip(*eigen, EIGEN_COLORS, strict=True):
                ends = self.x0 + np.outer((1, -1), z) * 0.2 * (plot.top - plot.bottom)
                plot.line(ends, color=color, width=2.2)
                text = "$λ = ?$" if at.asking else f"$λ = {num(value, digits=3)}$"
                plot.label(ends[ends[:, 1].argmin()], text, color=color, side="below")
            if stationary is not None:
                plot.dots(stationary, color="ink", size=15, shape="star", name=_("stationary point"))
                plot.pointer_to(stationary, color="ink")
        self.draw_handles(plot)

    def draw_surfaces(self, stage: Stage, at: Moment[None]) -> None:
        window, function = self.window.as_zoomed(stage, "contours"), self.typed.formula
        title = _("{name} touches the surface of $F$ at $𝐱^*$").format(name=self.name)
        box = stage.space(
            "surface", title, *window.axes(), ("$F$", *self.typed.heights(stage, window)), link="surfaces"
        )
        box.surface(function, cells=30)
        box.surface(Sheet(self.approximation, MODEL, 0.3), cells=20)
        box.dots(box.inside([*self.x0, self.local.f]), color=CENTRE, size=13)
        box.dots(box.inside([*self.x, function(self.x)]), color=PROBE, size=10, shape="square")

    def working(self, at: Moment[None]) -> list[str]:
        if self.search.find_stationary:
            return stationary_lines(self.found, is_scalar=False, asking=at.asking)
        local, order = self.local, self.order
        name = f"F{sub(order)}(𝐱)"
        rule = Featured(f"${name} = {' + '.join(TERMS[: order + 1])}$")
        if not local.eigen:
            return [rule, _("$F$ or one of its derivatives is undefined here.")]
        lines = [rule, f"$Δ𝐱 = 𝐱 − 𝐱^*$,  $F(𝐱^*) = {answer(num(local.f))}$"]
        if order >= 1:
            lines.append(f"$𝐠 = {answer(col(local.g, digits=3))}$")
        if order == 2:
            lines[-1] += f",  $𝐀 = {answer(mat(local.a, digits=3))}$"
        lines.append(Featured(f"${name} = {answer(num(self.approximation(self.x)))}$"))
        if order == 2:
            lines += self.quadratic_lines()
        if at.asking:  # the polynomial would give these away
            return lines
        a = local.a if order == 2 else np.zeros((2, 2))
        d = (local.g if order else np.zeros(2)) - a @ self.x0
        polynomial = multiplied_out(a, d, float(self.approximation(np.zeros(2))))
        return [*lines, "# " + _("Multiplied out"), f"${name} = {polynomial}$"]

    def quadratic_lines(self) -> list[str]:
        """The stationary point of F₂, and the eigenvalues that tell its kind."""
        local = self.local
        low, high = (answer(num(value, digits=3)) for value in (local.eigen.values if local.eigen else ()))
        if local.stationary is None:
            point = _("$𝐀$ has no inverse, so there is no single point.")
        else:
            point = f"$𝐱^* − 𝐀^{{−1}}𝐠 = {answer(col(local.stationary, digits=3))}$"
        return ["# " + _("Stationary point of $F₂$"), point, f"$λ₁ = {low}$,  $λ₂ = {high}$"]
