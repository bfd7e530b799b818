"""Early stopping and regularization.

Stopping steepest descent after k steps gives nearly the same weights as regularization with ρ = 1/(2αk).

Do: Drag either marker along its path. Switch on the link to move both together.
Book: p. 13-27
Also: nnd17esr
Topics: generalization, weight decay, eigenvalues, effective number of parameters, linear network
Order: 4
"""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from nndgui.demo import (
    STEP,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    answer,
    col,
    derived,
    frac,
    mat,
    ngettext,
    norm,
    num,
    path,
    sentences,
    span,
    sub,
    tup,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import replaced
from nndgui.engine.optimization.optimizers import Point, steepest_descent, until
from nndgui.engine.supervised.regularization import regularized_minimum, shrinkage
from nndgui.picture.listing import Edit

from ..families.checks import check_lengths
from ..families.samples import FAR

STOPPING, REGULARIZATION = "second", "accent"
RATIOS = np.array([*(float(f"{rho:.2g}") for rho in np.geomspace(1000, 0.001, 181)), 0.0])
ROWS = (1, 50)


def closest(points: Array, x: Array) -> int:
    return int(np.argmin(np.square(points - x).sum(axis=1)))


class StoppingAndRegularization(Demo[Point]):
    rho = Number(1, _("ratio $ρ$"), 0.01, 1000, log=True)
    learning_rate = Number(0.05, _("learning rate $α$"), 0.001, 0.7, limits=(1e-9, 1000))
    link = Switch(False, _("Link: ρ = 1/(2αk)"), place="stage", help=_("Set the ratio from the number of steps."))
    x0 = Numbers(
        [0, 0],
        _("start $𝐱₀$"),
        -1,
        1.5,
        shape=[2],
        limits=FAR,
        symbol="x",
        help=_("It is also the center of the penalty."),
    )
    points = Numbers(
        [[1, 1], [-1, 1]], _("examples $𝐩$"), -4, 4, shape=[ROWS, 2], limits=FAR, beside=["targets", "probabilities"]
    )
    targets = Numbers([1, -1], _("targets $t$"), -4, 4, shape=[ROWS], limits=FAR, place="none")
    probabilities = Numbers([0.75, 0.25], _("probabilities $q$"), 0, 1, shape=[ROWS], place="none")
    max_steps = Integer(100, _("maximum steps"), 1, 1000, limits=(0, 5000), group="More")

    needs = (Needs("rho", "link", False),)
    first = ("rho", "learning_rate")
    opens_at = 10
    presets = {
        "Problem P13.5": {},
        "Figures 13.12 and 13.13": {"link": True},
        "Exercise E13.17": {"points": [[1, 1], [-1, -1]], "probabilities": [0.5, 0.5], "learning_rate": 0.01},
    }
    challenges = (
        Challenge(
            _("Go to step 100. Find a ρ that puts the two markers less than 0.02 apart."),
            lambda d, r: r["status"] == Status.MAX_STEPS and r["distance"] < 0.02,
            {"rho": 0.01},
        ),
        Challenge(
            _("Find the ρ for which the effective number of parameters, γ, is exactly 1."),
            lambda d, r: not d.link and d.rho > 0 and abs(r["gamma"] - 1) < 0.01,
            {"rho": 0.866},
        ),
    )

    def check(self) -> None:
        check_lengths(self, "points", "targets", "probabilities")
        if not self.probabilities.any():
            raise ValueError(_("probabilities: at least one must be above 0"))

    def implied(self, given: Collection[str]) -> Changes:
        """Examples that come without probabilities are equally likely."""
        if "points" in given and "probabilities" not in given:
            return {"probabilities": np.full(len(self.points), 1 / len(self.points))}
        return {}

    def adjust(self) -> dict[str, Adjust]:
        limit = self.quadratic.eigen.max_stable_rate
        marks = ((limit, "2/λmax"),) if limit else ()
        return {"learning_rate": Adjust(marks=marks)}

    @derived
    def quadratic(self) -> Quadratic:
        q, p, t = self.probabilities / self.probabilities.sum(), self.points, self.targets
        return Quadratic(2 * (q * p.T) @ p, -2 * (q * t) @ p, float(q @ t**2))

    @derived
    def minima(self) -> Array:
        """The regularized minimum for each of `RATIOS`. The last is the maximum likelihood estimate."""
        return regularized_minimum(self.quadratic, self.x0, RATIOS)

    def equivalent(self, value: float) -> float:
        """1/(2αk) is the ρ for k steps, and 1/(2αρ) the steps for ρ."""
        product = 2 * self.learning_rate * value
        return 1 / product if product else np.inf

    def ratio(self, at: Moment[Point]) -> float:
        return self.equivalent(at.k) if self.link else self.rho

    def x_mp(self, at: Moment[Point]) -> Array:
        return regularized_minimum(self.quadratic, self.x0, self.ratio(at))

    def asks_for_minimum(self, at: Moment[Point]) -> bool:
        """At the start, Ask hides the regularized minimum too. The first step reveals it."""
        return at.asking and not at.k and not self.link

    def steps(self) -> Steps[Point]:
        return until(steepest_descent(self.quadratic, self.x0, self.learning_rate), self.max_steps, tolerance=0)

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        quadratic, rho, x_mp = self.quadratic, self.ratio(at), self.x_mp(at)
        return {
            "x": at.step.x,
            "f": at.step.f,
            "hessian": quadratic.a,
            "d": quadratic.d,
            "c": quadratic.c,
            "eigenvalues": quadratic.eigen.values,
            "x_ml": self.minima[-1],
            "x_mp": x_mp,
            "gamma": shrinkage(quadratic, rho).sum(),
            "distance": norm(at.step.x - x_mp),
            "equivalent_rho": self.equivalent(at.k) if at.k else None,
            "equivalent_steps": self.equivalent(rho) if rho else None,
        }

    def verdict(self, at: Moment[Point]) -> Verdict:
        limit, rho = self.quadratic.eigen.max_stable_rate, self.ratio(at)
        if self.asks_for_minimum(at):
            return Verdict(
                _("Both methods start at $𝐱₀$. Where does a penalty with $ρ$ = {rho} lead?").format(rho=num(rho))
            )
        if limit and self.learning_rate > limit:
            said = _("Steepest descent diverges, because $α$ is above {limit}.")
            return Verdict(said.format(limit=num(limit, digits=3)), "bad")
        if not at.k and rho == np.inf:
            return Verdict(_("Zero steps and an infinite penalty give the same result: the weights stay at $𝐱₀$."))
        distance, steps = norm(at.step.x - self.x_mp(at)), self.equivalent(rho)
        apart = _("The distance between the two results is {distance}.").format(distance=num(distance, digits=2))
        if not rho:
            return Verdict(sentences(_("$ρ$ = 0 is like never stopping."), apart))
        values = {"rho": num(rho, digits=3), "k": num(np.round(steps))}
        if abs(steps - at.k) > 0.5:
            return Verdict(sentences(_("$ρ$ = {rho} is like stopping at step {k}.").format(**values), apart))
        if distance <= 0.25 * norm(self.minima[-1] - self.x0) + 1e-12:
            said = _("Stopping at step {k} and using $ρ$ = {rho} give similar weights.")
            return Verdict(sentences(said.format(**values), apart), "good")
        return Verdict(sentences(_("The two methods agree only if $α$ is small."), apart), "warn")

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        stage.show(
            Figure("descent", _("The two paths"), self.draw_paths),
            Figure("shares", _("Progress along each eigenvector"), self.draw_shares),
            more=[
                Figure("penalty", _("The regularized error"), self.draw_penalty),
                Figure("examples", _("Table of the examples"), self.draw_examples),
            ],
            share=0.68,
        )

    def plane(self, stage: Stage, name: str, title: str) -> Plot:
        """The contours of the error with its minimum, the start, and the path of the regularized minimum."""
        x_ml = self.minima[-1]
        curve = np.vstack([self.x0, self.minima])
        reach = 0.25 * max(norm(x_ml - self.x0), 0.4)
        across, up = (span(values - reach, values + reach, pad=0) for values in curve.T)
        plot = stage.plot(name, title, ("$x₁$", *across), ("$x₂$", *up), equal=True, link="planes")
        plot.contours(self.quadratic, levels=7, color="edge", alpha=0.6)
        for i, z in enumerate(self.quadratic.eigen.vectors):
            plot.arrow(x_ml, x_ml + 0.7 * reach * z, color="muted", width=1.6)
            plot.label(x_ml + 0.7 * reach * z, f"$𝐳{sub(i + 1)}$", color="muted", size=1.05, side="right")
        plot.line(curve, color=REGULARIZATION, width=3, pin=True)
        plot.dots(x_ml, color="ink", size=20, shape="star")
        plot.label(x_ml, _("lowest error, $𝐱ᴹᴸ$"), size=1.1, side="below left", gap=14)
        plot.handle(f"start in {name}", self.x0, lambda x: {"x0": x}, color="ink", size=13)
        plot.label(self.x0, _("start, $𝐱₀$"), size=1.1, side="below", gap=14)
        return plot

    def draw_paths(self, stage: Stage, at: Moment[Point]) -> None:
        xs, x, x_mp = at.series("x"), at.glide("x"), self.x_mp(at)

        def slid(to: Array) -> Changes:
            chosen = RATIOS[closest(self.minima, to)]
            return {STEP: round(min(self.equivalent(chosen), self.max_steps))} if self.link else {"rho": chosen}

        plot = self.plane(stage, "descent", _("Both methods stop on the way to the lowest training error"))
        path(plot, xs, at.k, color=STOPPING, tip=x)
        plot.handle("stopping point", x, lambda to: {STEP: closest(xs, to)}, color=STOPPING, size=19)
        said = ngettext("early stopping, {k} step", "early stopping, {k} steps", at.k).format(k=at.k)
        plot.label(x, said, color=STOPPING, size=1.25, side="above", gap=20, bold=True)
        if self.asks_for_minimum(at):
            return
        plot.line([x, x_mp], color="muted", width=1.5, dash="dot")
        plot.handle("regularized minimum", x_mp, slid, color=REGULARIZATION, size=19)
        said = _("regularization, $ρ$ = {rho}").format(rho=num(self.ratio(at), digits=3))
        plot.label(x_mp, said, color=REGULARIZATION, size=1.25, side="below", gap=30, bold=True)
        if at.k:  # at the start there is no room for it
            plot.prompt(plot.offset(x, 0, 32), _("Drag either marker along its path"), side="above")

    def draw_penalty(self, stage: Stage, at: Moment[Point]) -> None:
        rho, x_mp, errors = self.ratio(at), self.x_mp(at), self.quadratic
        plot = self.plane(stage, "penalty", _("The penalty pulls the minimum toward the start"))
        if self.asks_for_minimum(at):
            return
        plot.circle(self.x0, norm(x_mp - self.x0), color="muted", dash="dash", name=_("equal penalty"))
        if rho < np.inf:
            total = Quadratic(errors.a + 2 * rho * np.eye(2), errors.d - 2 * rho * self.x0)
            radii = np.array([0.06, 0.12, 0.18]) * (plot.right - plot.left)
            levels = total.value(x_mp) + total.eigen.values.mean() / 2 * radii**2
            plot.contours(total, levels=levels, color=REGULARIZATION, fill="", key=(rho, self.x0.tobytes(), errors))
            plot.key(_("equal error plus penalty"), REGULARIZATION, style="")
        plot.dots(x_mp, color=REGULARIZATION, size=13)
        plot.label(x_mp, "$𝐱ᴹᴾ$", color=REGULARIZATION, size=1.1, side="above left")

    def draw_shares(self, stage: Stage, at: Moment[Point]) -> None:
        values = self.quadratic.eigen.values
        stopped = 1 - (1 - self.learning_rate * values) ** at.k
        regularized = shrinkage(self.quadratic, self.ratio(at))
        names = {float(i): f"$𝐳{sub(i + 1)}$, $λ$ = {num(value, digits=3)}" for i, value in enumerate(values)}
        if self.asks_for_minimum(at):
            names = {float(i): f"$𝐳{sub(i + 1)}$" for i in range(len(values))}
        lo, hi = span(np.clip(stopped, -2, 2), least=(0, 1))  # descent may overshoot, or run away
        across = Axis(_("eigenvector"), -0.6, 1.6, ticks=names)
        up = Axis("", lo, hi + 0.1 * (hi - lo), ticks={0: "0", 0.5: "50%", 1: "100%"})
        plot = stage.plot("shares", _("How far each has gone to $𝐱ᴹᴸ$"), across, up)
        if self.asks_for_minimum(at):
            return
        for offset, shares, color, name in (
            (-0.2, stopped, STOPPING, _("early stopping")),
            (0.2, regularized, REGULARIZATION, _("regularization")),
        ):
            plot.bars(np.arange(2) + offset, shares, color=color, width=0.36, name=name)
            for i, share in enumerate(shares):
                top = (i + offset, min(max(share, 0), hi))
                plot.label(top, f"{num(100 * share, digits=2)}%", color=color, size=1.1, side="above", gap=2)

    def draw_examples(self, stage: Stage, at: Moment[Point]) -> None:
        rows = np.column_stack([self.points, self.targets, self.probabilities])

        def typed_into(column: int) -> Edit:
            def change(q: int, value: float) -> Changes:
                new = replaced(rows, (q, column), value)
                return {"points": new[:, :2], "targets": new[:, 2], "probabilities": new[:, 3]}

            return change

        columns = ["$p₁$", "$p₂$", "$t$", "$q$"]
        edit = {column: typed_into(column) for column in range(len(columns))}
        stage.table(
            "examples", _("The examples and their probabilities $q$"), columns, len(rows), lambda q: rows[q], edit=edit
        )

    def working(self, at: Moment[Point]) -> list[str]:
        quadratic = self.quadratic
        once = answer if at.k == 1 else str  # what no step changes is asked for with the first
        return [
            f"$E_D = c + 𝐝ᵀ𝐱 + {frac(1, 2)}𝐱ᵀ𝐀𝐱$,  $c = {once(num(quadratic.c))}$",
            f"$𝐀 = 2𝐑 = {once(mat(quadratic.a))}$,  $𝐝 = −2𝐡 = {once(col(quadratic.d))}$",
            _("The eigenvalues of $𝐀$ are $λ = {values}$.").format(values=once(tup(quadratic.eigen.values))),
            "# " + _("Regularization"),
            *self.regularization_lines(at, answer if self.link else once),
            "# " + _("Early stopping"),
            self.descent_line(at),
        ]

    def regularization_lines(self, at: Moment[Point], asked: Callable[[str], str]) -> list[str]:
        rho = self.ratio(at)
        gamma = num(shrinkage(self.quadratic, rho).sum())
        if self.link:
            match = f"$ρ = {frac(1, '2αk')} = {asked(num(rho))}$"
        else:
            match = f"$k ≈ {frac(1, '2αρ')} = {asked(num(self.equivalent(rho)))}$"
        return [
            "$F = E_D + ρ(𝐱 − 𝐱₀)ᵀ(𝐱 − 𝐱₀)$",
            Featured(f"$𝐱ᴹᴾ = (𝐀 + 2ρ𝐈)⁻¹(2ρ𝐱₀ − 𝐝) = {asked(col(self.x_mp(at), digits=3))}$"),
            f"$γ = \\sum_{{i=1}}^{{2}}{frac('λᵢ', 'λᵢ + 2ρ')} = {asked(gamma)}$,  {match}",
        ]

    def descent_line(self, at: Moment[Point]) -> str:
        if not at.k:
            return Featured(f"$𝐱_{{k+1}} = 𝐱_k − α(𝐀𝐱_k + 𝐝)$,  $𝐱₀ = {col(self.x0)}$")
        before, old = at.previous, f"𝐱{sub(at.k - 1)}"
        rule = f"𝐱{sub(at.k)} = {old} − α(𝐀{old} + 𝐝)"
        filled = f"{col(before.x, digits=3)} − {num(self.learning_rate)}·{answer(col(before.g, digits=3))}"
        return Featured(f"${rule} = {filled} = {answer(col(at.step.x, digits=3))}$")
