"""Least squares with one neuron.

Each error is drawn as a square. A formula gives the weights of a linear neuron that make the mean square smallest.

Do: Hide the answer, and drag the orange handles until the squares are small. Then raise the degree to fit a parabola.
Topics: linear regression, polynomial, mean squared error, residuals, R², pseudoinverse
Order: 2
"""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from nndgui.demo import (
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Numbers,
    Plot,
    Stage,
    Switch,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    edit_points,
    extent,
    frac,
    num,
    pairs,
    par,
    span,
    sub,
    terms,
)
from nndgui.engine.algebra.least_squares import polynomial_fit, with_ones
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import padded, replaced

from ._polynomial_view import draw_mean_square, draw_neuron, draw_squares, power

POINTS = [[-2, 2.4], [-1.5, 0.9], [-1, 0.1], [0, -0.6], [0.5, -0.2], [1, 0.4], [1.5, 1.7], [2, 3.3], [2.5, 4.9]]
GUESS, BEST = "second", "accent"
"""Their colors."""
DEGREES = range(9)
NEARLY = 1.05
"""A guess whose error is within this factor of the least counts as good."""


class LeastSquares(Demo[None]):
    degree = Integer(
        1, _("degree $d$"), 0, 8, limits=(0, 19), help=_("The neuron's inputs are p, p², … up to this power.")
    )
    guess = Numbers([0, 1], _("your guess"), -5, 5, shape=[(0, 20)], names=["b", *(f"w{sub(k)}" for k in range(1, 20))])
    points = Numbers(POINTS, _("points"), -3, 7, shape=[(1, 500), 2], limits=(-1e6, 1e6), names=["p", "t"])
    hide_answer = Switch(False, _("Hide the answer"), place="stage")

    first = ("degree",)
    presets = {
        "Line": {},
        "Parabola": {"degree": 2, "guess": [0, 1, 0]},
        "Through every point": {"degree": 8},
        "Outlier": {"degree": 2, "guess": [0, 1, 0], "points": [*POINTS, [0, 6]]},
    }
    challenges = (
        Challenge(
            _("With the answer hidden, make a guess whose error is within 5% of the least."),
            lambda d, r: d.hide_answer and r["guess_mse"] <= NEARLY * r["mse"],
            {"hide_answer": True, "guess": [1.2, 0.6]},
        ),
        Challenge(
            _("Find the lowest degree with R² above 0.99."),
            lambda d, r: d.degree == 2 and (r["r2"] or 0) > 0.99,
            {"degree": 2},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The guess has a slider for each coefficient."""
        if "degree" not in changes:
            return changes
        return {"guess": padded(self.guess, changes["degree"] + 1)} | changes

    @action(_("Copy the answer"))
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

    def hidden(self, at: Moment[None]) -> bool:
        return self.hide_answer or at.asking

    def shown(self, at: Moment[None]) -> Array:
        """The bias and weights that the smaller figures are about."""
        return self.guessed if self.hidden(at) else self.best

    def verdict(self, at: Moment[None]) -> Verdict:
        yours, least = self.mse(self.guessed), self.mse(self.best)
        errors = {"yours": num(yours, digits=3), "least": num(least, digits=3)}
        if self.hide_answer:
            text = _("Your mean squared error is \\bold{{{yours}}}. How small can you make it?")
            return Verdict(text.format(**errors))
        if not self.unique:
            return Verdict(
                _("Many curves fit these few inputs equally well. This one has the smallest weights."), "warn"
            )
        if yours <= NEARLY * least + 1e-12:
            text = _("Your guess is very close to the best fit. Its error is {yours}, and the least is {least}.")
            return Verdict(text.format(**errors), "good")
        text = _("No guess can beat the formula: its mean squared error is \\bold{{{least}}}, and yours is {yours}.")
        return Verdict(text.format(**errors))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        more = [
            Figure("neuron", _("Neuron"), lambda stage, at: draw_neuron(stage, self.shown(at))),
            Figure("residuals", _("Errors"), self.draw_residuals),
        ]
        if not self.hidden(at):
            more.append(Figure("degrees", _("Error by degree"), self.draw_degrees))
        if self.degree == 1:
            more.insert(0, Figure("contours", _("Error contours"), self.draw_contours))
        stage.show(Figure("fits", _("Guess and best fit"), self.draw_fits), more=more, share=0.68)

    @property
    def input_axis(self) -> Axis:
        return Axis(_("input $p$"), *span(self.points[:, 0], least=(-3, 3)))

    def draw_fits(self, stage: Stage, at: Moment[None]) -> None:
        if not self.hidden(at):
            stage.layout("fit best")
        plot = self.draw_fit(stage, "fit", _("The squared errors of your guess"), self.guessed, GUESS)
        edit_points(plot, "point", self.points, self.with_points)
        self.draw_handles(plot)
        if not self.hidden(at):
            plot = self.draw_fit(stage, "best", _("The formula gives the smallest mean square"), self.best, BEST)
            edit_points(plot, "point of the best fit", self.points, self.with_points)

    def with_points(self, rows: Array) -> Changes | None:
        return {"points": rows} if len(rows) else None

    def draw_fit(self, stage: Stage, name: str, title: str, x: Array, color: str) -> Plot:
        p, t = self.points.T
        up = (_("target $t$"), *span(t, least=(-3, 7)))
        plot = stage.plot(name, title, self.input_axis, up, link="fit")
        draw_mean_square(plot, self.mse(x), color)
        draw_squares(plot, self.points, polyval(p, x), color)
        plot.curve(plot.across(), polyval(plot.across(), x), color=color, width=4, pin=True)
        plot.dots(self.points, color="ink", size=11)
        return plot

    def draw_residuals(self, stage: Stage, at: Moment[None]) -> None:
        residuals = self.residuals(self.shown(at))
        title = _("The errors of your guess") if self.hidden(at) else _("The errors of the best fit")
        plot = stage.plot("residuals", title, self.input_axis, ("$t − a$", *extent(residuals, least=0.1)))
        plot.stems(self.points[:, 0], residuals, color=GUESS if self.hidden(at) else BEST)

    def draw_handles(self, plot: Plot) -> None:
        """The guess is the one polynomial through its d + 1 handles."""
        nodes = np.linspace(-2.25, 2.25, self.degree + 1)
        heights = polyval(nodes, self.guessed)

        def moved(k: int, to: Array) -> Changes:
            return {"guess": np.round(polynomial_fit(nodes, replaced(heights, k, to[1]), self.degree), 8)}

        margin = 0.02 * (plot.top - plot.bottom)
        handles = pairs(nodes, heights.clip(plot.bottom + margin, plot.top - margin))
        plot.handles("guess", handles, moved, color=GUESS, size=18, axis="y")
        plot.prompt(handles[0], _("Drag to shrink the squares"))

    @derived
    def least_errors(self) -> list[float]:
        return [self.mse(polynomial_fit(self.points[:, 0], self.points[:, 1], degree)) for degree in DEGREES]

    def draw_degrees(self, stage: Stage, at: Moment[None]) -> None:
        errors = self.least_errors
        degrees = np.array(DEGREES)
        across = Axis(_("degree $d$"), -0.6, DEGREES[-1] + 0.6, ticks={degree: str(degree) for degree in DEGREES})
        plot = stage.plot("degrees", _("A higher degree fits closer"), across, ("", *span(errors, least=(0, 0.1))))
        plot.boxes((self.degree - 0.5, plot.bottom), (self.degree + 0.5, plot.top), color=BEST, alpha=0.12)
        plot.bars(degrees, errors, color=[BEST if degree == self.degree else "faint" for degree in DEGREES])
        corners = pairs(degrees - 0.5, plot.bottom), pairs(degrees + 0.5, plot.top)
        plot.grip_areas("degree", *corners, click=lambda degree, _point: {"degree": degree})

    def draw_contours(self, stage: Stage, at: Moment[None]) -> None:
        p, t = self.points.T
        (best_b, best_w), (b, w) = self.best, self.guessed
        across = ("$w$", *span(best_w, w, least=(-2, 3)))
        up = ("$b$", *span(best_b, b, least=(-2, 3)))
        plot = stage.plot("contours", _("The error of every line"), across, up, equal=True)
        if self.hidden(at):
            plot.note(_("The contours are hidden."), side="above")
        else:
            z = with_ones(p)
            error = Quadratic(2 * z.T @ z / len(p), -2 * t @ z / len(p), float(t @ t) / len(p))
            plot.contours(error, levels=9, key=self.points.tobytes())
            plot.dots((best_w, best_b), color=BEST, size=14, shape="star")

        def placed(point: Array) -> Changes:
            return {"guess": [point[1], point[0]]}

        plot.background("place the guess", place=placed)
        plot.handle("guess on the contours", (w, b), placed, color=GUESS)

    def working(self, at: Moment[None]) -> list[str]:
        mean_square = f"F = {frac(1, 'Q')}\\sum_{{q=1}}^{{Q}}(t_q − a_q)²"
        if self.hide_answer and not at.asking:
            polynomial = terms([(c, power(k)) for k, c in enumerate(self.guessed)])
            return [Featured(f"$a = {polynomial}$"), Featured(f"${mean_square} = {num(self.mse(self.guessed))}$")]
        lines = self.line_formulas() if self.degree == 1 and self.unique else self.pseudoinverse()
        lines.append(f"${mean_square} = {answer(num(self.mse(self.best)))}$")
        if self.r2 is not None:
            lines.append(f"$R² = 1 − F/var(t) = {answer(num(self.r2, digits=3))}$")
        return lines

    def line_formulas(self) -> list[str]:
        p, t = self.points.T
        b, w = self.best
        centered = p - p.mean()
        total, p_mean, t_mean = "\\sum_{q}", "\\bar{p}", "\\bar{t}"
        symbols = frac(f"{total}(p_q − {p_mean})(t_q − {t_mean})", f"{total}(p_q − {p_mean})²")
        numbers = frac(num(centered @ t), num(centered @ centered))
        return [
            "# " + _("The best line $a = wp + b$"),
            Featured(f"$w = {symbols} = {numbers} = {answer(num(w))}$"),
            Featured(f"$b = {t_mean} − w{p_mean} = {num(t.mean())} − w·{par(p.mean())} = {answer(num(b))}$"),
        ]

    def pseudoinverse(self) -> list[str]:
        powers = ", ".join(power(k) or "1" for k in range(self.degree + 1))
        if self.degree > 2:
            powers = f"1, p, …, {power(self.degree)}"
        return [
            _("Each point gives $𝐆$ one row {row}.").format(row=f"$[{powers}]$"),
            Featured(f"$\\mat{{b;𝐰}} = 𝐆^+𝐭 = {answer(col(self.best))}$"),
        ]
