"""Early stopping and regularization compared.

Stopping steepest descent after k steps lands close to the regularized minimum for ρ = 1/(2αk).

Do: Slide either marker along its path, with or without the link between them. Drag the start, or click a number in the
table and type.
Book: p. 13-27
Also: nnd17esr
Topics: generalization, weight decay, eigenvalues, effective number of parameters, linear network
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, replaced
from nndgui.engine.optimizers import Point, steepest_descent, until
from nndgui.engine.quadratic import Quadratic
from nndgui.engine.regularization import regularized_minimum, shrinkage
from nndgui.model.demo import STEP, Adjust, Challenge, Changes, Demo, Steps, Verdict, derived
from nndgui.model.notation import col, count, frac, mat, num, sub
from nndgui.model.parameters import Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.history import path
from nndgui.picture.table import Edit

from ..ch08._quadratic import EIGEN_COLORS
from ._data import FAR, check_pairs

RATIOS = np.array([*(float(f"{rho:.2g}") for rho in np.geomspace(1000, 0.001, 181)), 0.0])
ROWS = (1, 50)


class StoppingAndRegularization(Demo[Point]):
    rho = Number(1, "ratio ρ", 0.01, 1000, log=True)
    learning_rate = Number(0.05, "learning rate α", 0.001, 0.7, limits=(1e-9, 1000))
    link = Switch(False, "Link: ρ = 1/(2αk)", place="stage", help="Let the step choose the ratio.")
    x0 = Numbers([0, 0], "start x₀", -1, 1.5, shape=[2], limits=FAR, symbol="x", help="Also the center of the penalty.")
    points = Numbers(
        [[1, 1], [-1, 1]], "examples p", -4, 4, shape=[ROWS, 2], limits=FAR, beside=["targets", "probabilities"]
    )
    targets = Numbers([1, -1], "targets t", -4, 4, shape=[ROWS], limits=FAR, place="none")
    probabilities = Numbers([0.75, 0.25], "probabilities q", 0, 1, shape=[ROWS], place="none")
    max_steps = Integer(100, "most steps", 1, 1000, limits=(0, 5000), group="More")

    opens_at = 10
    presets = {
        "Problem P13.5": {},
        "Figures 13.12 and 13.13": {"link": True},
        "Exercise E13.17": {"points": [[1, 1], [-1, -1]], "probabilities": [0.5, 0.5], "learning_rate": 0.01},
    }
    challenges = (
        Challenge(
            "At step 100, find a ρ that brings the two points within 0.02.",
            lambda d, r: r["status"] == "max_steps" and r["distance"] < 0.02,
            {"rho": 0.01},
        ),
        Challenge(
            "Find the ρ that leaves exactly one effective parameter.",
            lambda d, r: not d.link and d.rho > 0 and abs(r["gamma"] - 1) < 0.01,
            {"rho": 0.866},
        ),
    )

    def check(self) -> None:
        check_pairs(self)
        check_pairs(self, targets="probabilities")
        if not self.probabilities.any():
            raise ValueError("probabilities: at least one must be above 0")

    def adjust(self) -> dict[str, Adjust]:
        limit = self.quadratic.eigen.max_stable_rate
        marks = ((limit, "2/λmax"),) if limit else ()
        return {"rho": Adjust(enabled=not self.link), "learning_rate": Adjust(marks=marks)}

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
        if limit and self.learning_rate > limit:
            return Verdict(f"Descent diverges: $α$ is above $2/λ_{{max}}$ = {num(limit, 3)}.", "bad")
        if not at.k and rho == np.inf:
            return Verdict("No step and an infinite penalty do the same: both leave the weights at $𝐱₀$.")
        distance, steps = norm(at.step.x - self.x_mp(at)), self.equivalent(rho)
        apart = (
            f"Stopping after {count(at.k, 'step')} lands {num(distance, 2)} from the minimum for $ρ$ = {num(rho, 3)}"
        )
        if not rho:
            return Verdict(f"{apart}, which is like never stopping.")
        if abs(steps - at.k) > 0.5:
            return Verdict(f"{apart}. That $ρ$ matches step {num(np.round(steps))}.")
        if distance <= 0.25 * norm(self.minima[-1] - self.x0) + 1e-12:
            return Verdict(f"{apart}: \\bold{{nearly the same.}}", "good")
        return Verdict(f"{apart}. They agree only for small $α$.", "warn")

    def plane(self, stage: Stage, name: str, title: str, through: Array) -> Plot:
        """Contours of the error, its eigenvectors, and circles of the penalty, one of them `through` a point."""
        x_ml = self.minima[-1]
        held = np.array([self.x0, x_ml])
        across, up = span(held[:, 0], least=(-0.5, 1.5)), span(held[:, 1], least=(-1, 1))
        plot = stage.plot(name, title, ("$x₁$", *across), ("$x₂$", *up), equal=True, link="planes")
        plot.contours(self.quadratic, 9)
        size = across[1] - across[0]
        for radius in (0.125, 0.25, 0.375):
            plot.circle(self.x0, radius * size, "faint", 1, dash="dot")
        for i, (z, color) in enumerate(zip(self.quadratic.eigen.vectors, EIGEN_COLORS, strict=True)):
            plot.arrow(x_ml, x_ml + 0.2 * size * z, color, 1.8, label=f"$𝐳{sub(i + 1)}$")
        plot.dots(x_ml, "ink", 13, shape="star")
        plot.label(x_ml, "$𝐱ᴹᴸ$", side="right", gap=14)
        plot.circle(self.x0, norm(through - self.x0), "muted", 1.2, dash="dash")
        plot.handle(f"start in {name}", self.x0, lambda x: {"x0": x}, "ink", size=11)
        plot.label(self.x0, "$𝐱₀$", size=1, side="left", gap=10)
        return plot

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        if stage.is_wide():
            stage.layout("descent penalty shares", "descent penalty examples", widths=(1.3, 1.3, 1), heights=(2, 1))
        else:
            stage.layout("descent " * 3 + "penalty " * 3, "shares " * 4 + "examples " * 2, heights=(2.1, 1))
        xs, rho, x_mp, x0, errors = at.series("x"), self.ratio(at), self.x_mp(at), self.x0, self.quadratic
        curve = np.vstack([x0, self.minima])

        def closest(points: Array, x: Array) -> int:
            return int(np.argmin(np.square(points - x).sum(axis=1)))

        def slid(x: Array) -> Changes:
            chosen = RATIOS[closest(self.minima, x)]
            return {STEP: round(min(self.equivalent(chosen), self.max_steps))} if self.link else {"rho": chosen}

        plot = self.plane(stage, "descent", f"Early stopping: $k$ = {at.k}", at.step.x)
        plot.line(curve, "accent", 1.5, alpha=0.4)
        plot.dots(x_mp, "accent", 8, alpha=0.5)
        path(plot, xs, at.k, tip=at.glide("x"))
        plot.handle("stopping point", at.glide("x"), lambda x: {STEP: closest(xs, x)}, "second")

        plot = self.plane(stage, "penalty", f"Regularization: $ρ$ = {num(rho, 3)}", x_mp)
        plot.line(xs, "second", 1.5, alpha=0.4)
        plot.dots(at.step.x, "second", 8, alpha=0.5)
        if rho < np.inf:
            total = Quadratic(errors.a + 2 * rho * np.eye(2), errors.d - 2 * rho * x0)
            steps = np.array([0.06, 0.12, 0.18]) * (plot.right - plot.left)
            levels = total.value(x_mp) + total.eigen.values.mean() / 2 * steps**2
            plot.contours(total, levels, "accent", fill="", key=(rho, x0.tobytes(), errors))
            plot.key("contours of $F$", "accent", "")
        plot.line(curve, "accent", 2.5, pin=True)
        plot.handle("regularized minimum", x_mp, slid)
        plot.label(x_mp, "$𝐱ᴹᴾ$", "accent", 1, "above left", gap=12)
        self.draw_shares(stage, at.k, rho)
        self.draw_examples(stage)

    def draw_shares(self, stage: Stage, k: int, rho: float) -> None:
        values = self.quadratic.eigen.values
        shares = 1 - (1 - self.learning_rate * values) ** k, shrinkage(self.quadratic, rho)
        names = {float(i): f"along $𝐳{sub(i + 1)}$, $λ$ = {num(value, 3)}" for i, value in enumerate(values)}
        lo, hi = span(np.clip(shares[0], -2, 2), least=(0, 1))  # descent may overshoot, or run away
        up = Axis("", lo, hi + 0.3 * (hi - lo), ticks={0: "0", 1: "1"})
        plot = stage.plot("shares", "Progress to $𝐱ᴹᴸ$", Axis("", -0.6, 1.6, ticks=names), up)
        for side, share, color, name in zip(
            (-0.18, 0.18), shares, ("second", "accent"), ("$1 − (1 − αλ)ᵏ$", "$λ/(λ + 2ρ)$"), strict=True
        ):
            plot.bars(np.arange(2) + side, share, color, 0.32, name=name)
            for i, value in enumerate(share):
                plot.label((i + side, min(max(value, 0), hi)), num(value, 2), color, side="above", gap=2)

    def draw_examples(self, stage: Stage) -> None:
        rows = np.column_stack([self.points, self.targets, self.probabilities])

        def typed_into(column: int) -> Edit:
            def change(q: int, value: float) -> Changes:
                new = replaced(rows, (q, column), value)
                return {"points": new[:, :2], "targets": new[:, 2], "probabilities": new[:, 3]}

            return change

        edit = {column: typed_into(column) for column in range(4)}
        stage.table("examples", "Examples", ["$p₁$", "$p₂$", "$t$", "$q$"], len(rows), lambda q: rows[q], edit=edit)

    def working(self, at: Moment[Point]) -> list[str]:
        quadratic, rho = self.quadratic, self.ratio(at)
        terms = [frac(num(value), f"{num(value)} + {num(2 * rho)}") for value in quadratic.eigen.values if value]
        return [
            f"$𝐀 = {mat(quadratic.a)}$,  $𝐝 = {col(quadratic.d)}$",
            f"$𝐱{sub(at.k)} = {col(at.step.x)}$,  ${frac(1, '2αk')} = {num(self.equivalent(at.k))}$",
            f"$𝐱ᴹᴾ = (𝐀 + 2ρ𝐈)⁻¹(2ρ𝐱₀ − 𝐝) = {col(self.x_mp(at))}$",
            f"$γ = {' + '.join(terms) or 0} = {num(shrinkage(quadratic, rho).sum())}$",
        ]
