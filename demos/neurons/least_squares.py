"""Least squares with one neuron.

The best line has a formula, and a linear neuron that is fed p² as well fits a parabola.

Do: Hide the answer, drag the orange handles until the squares are small, and reveal it. Drag, add or right-click
points.
Topics: linear regression, polynomial, mean squared error, residuals, R², pseudoinverse
Order: 2
"""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from nndgui.engine.arrays import Array, padded, replaced
from nndgui.engine.least_squares import polynomial_fit, with_ones
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import frac, num, par, sub, terms
from nndgui.model.parameters import Integer, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, span
from nndgui.picture.editing import edit_points
from nndgui.picture.sketch import pairs

from ._polynomial_view import draw_neuron, draw_squares, power

POINTS = [[-2, 2.4], [-1.5, 0.9], [-1, 0.1], [0, -0.6], [0.5, -0.2], [1, 0.4], [1.5, 1.7], [2, 3.3], [2.5, 4.9]]


class LeastSquares(Demo[None]):
    degree = Integer(1, "degree d", 0, 8, limits=(0, 19), help="The neuron's inputs are p, p², … up to this power.")
    guess = Numbers([0, 1], "your guess", -5, 5, shape=[(0, 20)], names=["b", *(f"w{sub(k)}" for k in range(1, 20))])
    points = Numbers(POINTS, "points", -3, 7, shape=[(1, 500), 2], limits=(-1e6, 1e6), names=["p", "t"])
    hide_answer = Switch(False, "Hide the answer", place="stage")

    presets = {
        "Line": {},
        "Parabola": {"degree": 2, "guess": [0, 1, 0]},
        "Through every point": {"degree": 8},
        "Outlier": {"degree": 2, "guess": [0, 1, 0], "points": [*POINTS, [0, 6]]},
    }
    challenges = (
        Challenge(
            "With the answer hidden, guess to within 5% of the least error.",
            lambda d, r: d.hide_answer and r["guess_mse"] <= 1.05 * r["mse"],
            {"hide_answer": True, "guess": [1.2, 0.6]},
        ),
        Challenge(
            "Find the lowest degree with R² above 0.99.",
            lambda d, r: d.degree == 2 and (r["r2"] or 0) > 0.99,
            {"degree": 2},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The guess has a slider for each coefficient."""
        if "degree" not in changes:
            return changes
        return {"guess": padded(self.guess, changes["degree"] + 1)} | changes

    @action("Copy the answer")
    def copy_answer(self, at: Moment[None]) -> Changes:
        """Set your guess to the least-squares solution."""
        return {"guess": self.best, "hide_answer": False}

    @derived
    def best(self) -> Array:
        return polynomial_fit(self.points[:, 0], self.points[:, 1], self.degree)

    @property
    def guessed(self) -> Array:
        return padded(self.guess, self.degree + 1)

    def residuals(self, x: Array) -> Array:
        return self.points[:, 1] - polyval(self.points[:, 0], x)

    def mse(self, x: Array) -> float:
        return float(np.mean(self.residuals(x) ** 2))

    @derived
    def r2(self) -> float | None:
        t = self.points[:, 1]
        return 1 - self.mse(self.best) / float(t.var()) if np.ptp(t) and t.var() else None

    @derived
    def unique(self) -> bool:
        return len(np.unique(self.points[:, 0])) > self.degree

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {
            "w": self.best[1:],
            "b": self.best[0],
            "residuals": self.residuals(self.best),
            "mse": self.mse(self.best),
            "r2": self.r2,
            "guess_mse": self.mse(self.guessed),
            "unique": self.unique,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        yours, least = self.mse(self.guessed), self.mse(self.best)
        if self.hide_answer:
            return Verdict(f"Your squares average \\bold{{{num(yours, 3)}}}. How small can you make them?")
        if not self.unique:
            return Verdict(
                "Too few different inputs for one best curve: this is the one with the smallest weights.", "warn"
            )
        said = f"The best fit's squares average \\bold{{{num(least, 3)}}}"
        said += "" if self.r2 is None else f" ($R²$ = {num(self.r2, 3)})"
        said += f". Those of your guess average {num(yours, 3)}."
        return Verdict(said, "good" if yours <= 1.05 * least + 1e-12 else "plain")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        side = "contours" if self.degree == 1 else "degrees" if self.degree <= 4 and not self.hide_answer else "neuron"
        rows = f"fit {side}", "fit neuron", "residuals errors"
        stage.layout(*rows, widths=(1.65, 1), heights=(1.7, 1.9, 1.5) if side == "degrees" else (2.5, 1.1, 1.5))
        p, t = self.points.T
        across = ("$p$", *span(p, least=(-3, 3)))
        plot = stage.plot("fit", "", across, ("$t$", *span(t, least=(-3, 7))))
        title = f"Residuals of {'your guess' if self.hide_answer else 'the best fit'}"
        below = stage.plot("residuals", title, across, ("$t − a$", *extent(self.residuals(self.shown), least=0.1)))
        fits = [(self.guessed, "second", "your guess"), (self.best, "accent", "least squares")][: 2 - self.hide_answer]
        for x, color, name in fits:
            draw_squares(plot, self.points, polyval(p, x), color)
            plot.curve(plot.across(), polyval(plot.across(), x), color, 2.5, name=name, pin=True)
        below.stems(p, self.residuals(self.shown), fits[-1][1], 7)
        plot.dots(self.points, "ink", 9)
        edit_points(plot, "point", self.points, lambda rows: {"points": rows} if len(rows) else None)
        self.draw_handles(plot)

        errors = [self.mse(x) for x, _, _ in fits]
        names = Axis("", -0.6, 1.6, ticks={0: "guess", 1: "best"})
        bars = stage.plot("errors", "Mean squared error", Axis("", 0, 1.4 * max(*errors, 1e-6), ticks={}), names)
        bars.bars(range(len(fits)), errors, [color for _, color, _ in fits], sideways=True)
        for k, error in enumerate([*errors, None][:2]):
            bars.label((error or 0, k), "?" if error is None else num(error, 3), size=1.15, side="right")
        draw_neuron(stage, self.shown, fits[-1][1])
        if self.degree == 1:
            self.draw_contours(stage)
        elif side == "degrees":
            self.draw_degrees(stage)

    @property
    def shown(self) -> Array:
        return self.guessed if self.hide_answer else self.best

    def draw_handles(self, plot: Plot) -> None:
        """The guess is the one polynomial through its d + 1 handles."""
        nodes = np.linspace(-2.25, 2.25, self.degree + 1)
        heights = polyval(nodes, self.guessed)

        def moved(k: int, to: Array) -> Changes:
            return {"guess": np.round(polynomial_fit(nodes, replaced(heights, k, to[1]), self.degree), 8)}

        room = 0.02 * (plot.top - plot.bottom)
        plot.handles(
            "guess", pairs(nodes, heights.clip(plot.bottom + room, plot.top - room)), moved, "second", axis="y"
        )

    @derived
    def least_errors(self) -> list[float]:
        return [self.mse(polynomial_fit(self.points[:, 0], self.points[:, 1], degree)) for degree in range(9)]

    def draw_degrees(self, stage: Stage) -> None:
        errors = self.least_errors
        degrees, up = np.arange(len(errors)), ("", *span(errors, least=(0, 0.1)))
        across = Axis("degree $d$", -0.6, 8.6, ticks={degree: str(degree) for degree in range(9)})
        plot = stage.plot("degrees", "Least error by degree", across, up)
        plot.boxes((self.degree - 0.5, plot.bottom), (self.degree + 0.5, plot.top), "accent", 0.12)
        plot.bars(degrees, errors, ["accent" if degree == self.degree else "faint" for degree in degrees])
        corners = pairs(degrees - 0.5, plot.bottom), pairs(degrees + 0.5, plot.top)
        plot.grip_areas("degree", *corners, click=lambda degree, _: {"degree": degree})

    def draw_contours(self, stage: Stage) -> None:
        (p, t), best, guess = self.points.T, self.best[::-1], self.guessed[::-1]
        across, up = (span(best[k], guess[k], least=(-2, 3)) for k in range(2))
        plot = stage.plot("contours", "Error of every line", ("$w$", *across), ("$b$", *up), equal=True)
        if self.hide_answer:
            plot.note("The error surface is hidden.", side="above")
        else:
            z = with_ones(p)
            error = Quadratic(2 * z.T @ z / len(p), -2 * t @ z / len(p), float(t @ t) / len(p))
            plot.contours(error, 9, key=self.points.tobytes())
            plot.dots(best, "accent", 14, shape="star")
        plot.background("place the guess", place=lambda x: {"guess": x[::-1]})
        plot.handle("guess on the contours", guess, lambda x: {"guess": x[::-1]}, "second")

    def working(self, at: Moment[None]) -> list[str]:
        (p, t), x = self.points.T, self.shown
        lines = [f"$a = {terms([(c, power(k)) for k, c in enumerate(x)])}$"]
        lines += [f"$mse = {frac('Σ(t − a)²', 'Q')} = {frac(num(self.mse(x) * len(p)), len(p))} = {num(self.mse(x))}$"]
        if self.hide_answer:
            return lines
        if self.degree != 1 or not self.unique:
            powers = (
                ", ".join(power(k) or "1" for k in range(len(x))) if len(x) < 4 else f"1, p, …, {power(self.degree)}"
            )
            return [*lines, f"$[b, 𝐰] = 𝐆⁺𝐭$, where $𝐆$ has a row $({powers})$ per point"]
        dp, pbar, tbar = p - p.mean(), "\\bar{p}", "\\bar{t}"
        symbols, numbers = frac(f"Σ(p − {pbar})(t − {tbar})", f"Σ(p − {pbar})²"), frac(num(dp @ t), num(dp @ dp))
        return [
            *lines,
            f"$w = {symbols} = {numbers} = {num(x[1])}$",
            f"$b = {tbar} − w{pbar} = {num(t.mean())} − {par(x[1])}·{par(p.mean())} = {num(x[0])}$",
        ]
