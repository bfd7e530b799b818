"""Taylor series of one variable.

Every Taylor approximation is good near its expansion point, and higher orders stay good further out.

Do: Drag x* along the curve, and switch orders on and off. Drag the dashed line to compare all values there, or type a
function of your own.
Book: pp. 8-4, 8-22
Topics: Taylor series, polynomial approximation, derivatives, cosine
Order: 1
"""

import math
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.formula import Formula, formula
from nndgui.engine.taylor import partial_sums
from nndgui.model.demo import VIEW, Challenge, Changes, Demo, Verdict, derived
from nndgui.model.notation import num, signed, sub, terms
from nndgui.model.parameters import Choices, Number, Switch, Text
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._function import FORMULA_HELP
from ._series_view import GOOD, SeriesView

WELLS, POLE = "3*x^4 - 7*x^2 - x/2 + 6", "1/(x^3 - 0.75*x - 0.5)"
EXAMPLES = {"Cosine": "cos(x)", "Two wells": WELLS, "E8.1": POLE, "Exponential": "exp(x/2)", "Logarithm": "log(1 + x)"}
QUARTER_TURNS = [k * math.pi / 2 for k in range(-3, 4)]


class TaylorSeriesOfOneVariable(Demo[None]):
    x0 = Number(0, "expansion point x*", -6, 6, catch=QUARTER_TURNS)
    orders = Choices([0, 2, 4], "orders drawn", {n: f"F{sub(n)}" for n in range(7)}, place="stage")
    x = Number(2, "compare at x", -6, 6)
    function = Text("cos(x)", "F(x)", check=lambda text: formula(text, "x"), examples=EXAMPLES, help=FORMULA_HELP)
    show_function = Switch(True, "show F itself")

    presets = {
        "Figure 8.1": {},
        "P8.1": {"x0": math.pi / 2, "orders": [0, 1, 3]},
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
            "Find the lowest order that is within 0.01 of cos 2 from x* = 0.",
            lambda d, r: (d.function, d.x0, d.x, max(d.orders, default=0)) == ("cos(x)", 0, 2, 6),
            {"orders": [6]},
        ),
        Challenge(
            "Move x* to where F₂ is a straight line.",
            lambda d, r: abs(r["coefficients"][2]) < 1e-3 < abs(r["coefficients"][1]),
            {"x0": math.pi / 2},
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

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {
            "coefficients": self.coefficients,
            "f": self.formula.at(self.x),
            "approximations": partial_sums(self.coefficients, self.x - self.x0),
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if not self.orders:
            return Verdict("Switch on an order to see its approximation.")
        n, found = max(self.orders), self.results(at)
        if not np.isfinite(self.coefficients[: n + 1]).all():
            return Verdict(f"$F$ or a derivative is undefined at $x^* = {num(self.x0)}$: no series there.", "bad")
        if not np.isfinite(found["f"]):
            return Verdict(f"$F$ is undefined at $x = {num(self.x)}$.", "warn")
        error = abs(found["f"] - found["approximations"][n])
        off = f"off by \\bold{{{num(error, 3)}}}" if error > 1e-12 else "\\bold{exact}"
        text = f"At a distance of {num(abs(self.x - self.x0), 3)} from $x^*$, $F{sub(n)}$ is {off}."
        return Verdict(text, "good" if error < GOOD else "warn")

    def polynomial(self, n: int) -> str:
        if not np.isfinite(self.coefficients[: n + 1]).all():
            return f"$F{sub(n)}$ is undefined."
        base = f"(x {signed(-self.x0)})" if self.x0 else "x"
        powers = ["", base, *(f"{base}^{k}" for k in range(2, n + 1))]
        return f"$F{sub(n)}(x) = {terms(zip(self.coefficients[: n + 1], powers, strict=False))}$"

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        orders, found = sorted(self.orders), self.results(at)
        stage.layout("curves", "error", "reach", heights=(3, 1.4 + 0.08 * len(orders), 1.0 + 0.2 * max(len(orders), 2)))
        title = self.polynomial(orders[-1]) if orders else "$F$"
        view = SeriesView(stage, title, self.formula, self.coefficients, self.x0, orders)
        view.draw_curves(self.show_function)
        view.draw_errors(self.x, found["f"], found["approximations"])
        view.draw_probe(self.x, found["f"], found["approximations"])
        view.draw_handle(self.placed)

    def placed(self, point: Array, reach: float) -> Changes:
        """x* clings to a multiple of π/2 that is within reach."""
        turn = round(point[0] / (math.pi / 2)) * math.pi / 2
        return {"x0": turn if abs(turn - point[0]) < reach else point[0]}

    def working(self, at: Moment[None]) -> list[str]:
        lines = ["$F_n(x) = Σ c_k(x − x^*)^k$", "$c_k = F^{(k)}(x^*)/k!$"]
        for k, c in enumerate(self.coefficients[: max(self.orders, default=0) + 1].tolist()):
            lines += [f"$c{sub(k)} = {num(c * math.factorial(k))}/{k}! = {num(c)}$"]
        return [*lines, self.polynomial(max(self.orders, default=0))]
