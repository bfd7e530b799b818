"""Taylor series of one variable.

Every Taylor approximation is good near its expansion point x*. A higher order stays good over a wider range.

Do: Drag x* along the curve, and switch orders on and off. Drag the dashed line to compare the values there.
Book: pp. 8-4, 8-22
Topics: Taylor series, polynomial approximation, derivatives, cosine
Order: 1
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    VIEW,
    Array,
    Challenge,
    Changes,
    Choices,
    Demo,
    Featured,
    Figure,
    Moment,
    Number,
    Stage,
    Switch,
    Text,
    Verdict,
    _,
    answer,
    derived,
    frac,
    num,
    signed,
    sub,
    terms,
)
from nndgui.engine.algebra.formula import Formula, formula
from nndgui.engine.algebra.stationary import StationaryPoints, stationary_points

from ..families.function import FORMULA_HELP
from ..families.window import Window
from ._series_view import GOOD, REACH, SeriesView, draw_stationary, fitted_window
from ._stationary import StationarySearch, stationary_lines, stationary_results, stationary_verdict

WELLS = "3*x^4 - 7*x^2 - x/2 + 6"
POLE = "1/(x^3 - 0.75*x - 0.5)"
EXAMPLES = {
    _("Cosine"): "cos(x)",
    _("Two wells"): WELLS,
    "E8.1": POLE,
    _("Exponential"): "exp(x/2)",
    _("Logarithm"): "log(1 + x)",
}
QUARTER_TURN = math.pi / 2
CLING = 1 / 140
"""Of the plot's width. It is less than an arrow key's step, so that the keys can leave a multiple of π/2 again."""


class TaylorSeriesOfOneVariable(Demo[None]):
    x0 = Number(0, _("expansion point $x^*$"), -REACH, REACH, catch=[k * QUARTER_TURN for k in range(-3, 4)])
    orders = Choices([0, 2, 4], _("orders drawn"), {n: f"F{sub(n)}" for n in range(7)}, place="stage")
    x = Number(2, _("compare at $x$"), -REACH, REACH)
    function = Text("cos(x)", "F(x)", check=lambda text: formula(text, "x"), examples=EXAMPLES, help=FORMULA_HELP)
    show_function = Switch(True, _("draw $F$ itself"))
    search = StationarySearch()

    first = ("x0", "x")
    presets = {
        "Figure 8.1": {},
        "P8.1": {"x0": QUARTER_TURN, "orders": [0, 1, 3]},
        "Two wells, Eq. (8.17)": {
            "function": WELLS,
            "x0": 1.1,
            "orders": [2, 4],
            "x": 0.5,
            VIEW: {"curves": (-2, 2, 0, 12)},
        },
        "E8.1": {"function": POLE, "x0": -0.5, "orders": [2], "x": 0.5, VIEW: {"curves": (-2, 2, -6, 6)}},
    }
    challenges = (
        Challenge(
            _("With x* = 0, find the lowest order that gives cos 2 with an error below 0.01."),
            lambda d, r: (d.function, d.x0, d.x, max(d.orders, default=0)) == ("cos(x)", 0, 2, 6),
            {"orders": [6]},
        ),
        Challenge(
            _("Move x* to a point where F₂ is a straight line."),
            lambda d, r: abs(r["coefficients"][2]) < 1e-3 < abs(r["coefficients"][1]),
            {"x0": QUARTER_TURN},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A new function gets a view that fits it."""
        return changes | {VIEW: {"curves": None}} if "function" in changes else changes

    @property
    def formula(self) -> Formula:
        return formula(self.function, "x")

    @derived
    def coefficients(self) -> Array:
        found = self.formula.taylor(self.x0)
        return found if np.isfinite(found[0]) else found * np.nan

    @property
    def found(self) -> StationaryPoints:
        return stationary_points(self.formula)

    @derived
    def home(self) -> Window:
        return fitted_window(self.formula, self.found)

    @property
    def view(self) -> SeriesView:
        height = self.coefficients[0]
        window = self.home.holding(np.array([[self.x0, height], [self.x, height]]))
        return SeriesView(self.formula, self.coefficients, self.x0, sorted(self.orders), self.x, window)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        f = self.formula.at(self.x)
        results = {"coefficients": self.coefficients, "f": f, "approximations": self.view.sums(self.x)}
        return results | (stationary_results(self.found) if self.search.find_stationary else {})

    def verdict(self, at: Moment[None]) -> Verdict:
        if self.search.find_stationary:
            return stationary_verdict(self.found)
        if not self.orders:
            return Verdict(_("No approximation is drawn."), hint=_("Switch on an order."))
        n = max(self.orders)
        f = self.formula.at(self.x)
        if not np.isfinite(self.coefficients[: n + 1]).all():
            return Verdict(_("There is no series here, because $F$ or a derivative is undefined at $x^*$."), "bad")
        if not np.isfinite(f):
            return Verdict(_("$F$ is undefined at $x = {x}$.").format(x=num(self.x)), "warn")
        error = abs(f - self.view.sums(self.x)[n])
        if error <= 1e-12:
            text = _("{name} is \\bold{{exact}} at $x = {x}$.")
        elif error < GOOD:
            text = _("{name} is still \\bold{{close}} to $F$ at $x = {x}$. Its error there is {error}.")
        else:
            text = _("{name} is \\bold{{far}} from $F$ at $x = {x}$. Its error there is {error}.")
        return Verdict(text.format(name=f"$F{sub(n)}$", x=num(self.x, digits=3), error=num(error, digits=3)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        reach = Figure("reach", _("Good range"), lambda stage, at: self.view.draw_reach(stage))
        slope = Figure("slope", _("Derivative"), lambda stage, at: self.view.draw_slope(stage, self.found.points))
        helper, other = (slope, reach) if self.search.find_stationary else (reach, slope)
        stage.show(
            Figure("curves", _("Approximations"), self.draw_curves),
            helper,
            more=[Figure("error", _("Errors"), lambda stage, at: self.view.draw_errors(stage)), other],
            share=0.76 - 0.03 * max(len(self.orders), 2),
            below=True,
        )

    def draw_curves(self, stage: Stage, at: Moment[None]) -> None:
        plot = self.view.draw_curves(stage, with_function=self.show_function)
        if self.search.find_stationary:
            draw_stationary(plot, self.found.points, named=not at.asking)
        reach = CLING * (plot.right - plot.left)

        def placed(point: Array) -> Changes:
            nearest = round(point[0] / QUARTER_TURN) * QUARTER_TURN
            return {"x0": nearest if abs(nearest - point[0]) < reach else point[0]}

        point = (self.x0, np.clip(np.nan_to_num(self.coefficients[0]), plot.bottom, plot.top))
        plot.handle("expansion point", point, placed, color="ink", label="$x^*$", axis="x", size=18)
        plot.prompt(point, _("Drag this point"), side="above left")

    def working(self, at: Moment[None]) -> list[str]:
        if self.search.find_stationary:
            return stationary_lines(self.found, is_scalar=True, asking=at.asking)
        n = max(self.orders, default=0)
        coefficients = self.coefficients[: n + 1].tolist()
        lines = ["$F_n(x) = \\sum_{k=0}^{n} c_k(x − x^*)^k$", "$c_k = \\frac{F^{(k)}(x^*)}{k!}$"]
        if not np.isfinite(coefficients).all():
            return [*lines, Featured(_("{name} is undefined.").format(name=f"$F{sub(n)}$"))]
        for k, c in enumerate(coefficients):
            lines.append(f"$c{sub(k)} = {frac(answer(num(c * math.factorial(k))), f'{k}!')} = {answer(num(c))}$")
        base = f"(x {signed(-self.x0)})" if self.x0 else "x"
        powers = ["", base, *(f"{base}^{k}" for k in range(2, n + 1))]
        if at.asking:  # the polynomial would give its coefficients away
            return [Featured(lines[0]), *lines[1:]]
        return [*lines, Featured(f"$F{sub(n)}(x) = {terms(zip(coefficients, powers, strict=False))}$")]
