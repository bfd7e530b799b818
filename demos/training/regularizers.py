"""Bias, variance and regularization.

Restraining a model trades variance for bias. The L1 penalty also removes weights.

Do: Drag the line along the error curves, and watch the faint fits draw together. Drag, add or right-click points. Click
a bar to put its weight on the contours.
Topics: ridge, lasso, L1, L2, weight decay, data augmentation, overfitting, sparsity, Chebyshev
Order: 3
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebval, chebvander

from nndgui.engine.arrays import Array, diverged, stream
from nndgui.engine.penalties import Regression, augmented, regression
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import frac, num
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._regularizers_view import Ensemble, Setting, Sweep, draw_fits, draw_paths, draw_touching, draw_trade, draw_weights

MOST_DEGREE = 30
METHODS = {"none": "None", "l2": "L2", "l1": "L1", "decay": "Weight decay"}
INPUTS = np.linspace(-1, 1, 101)
BASIS = chebvander(INPUTS, MOST_DEGREE)
SWEEPS = {"strength": np.geomspace(1e-5, 10, 25), "decay": np.geomspace(1e-5, 0.5, 25), "degree": np.arange(1, 21)}


class Regularizers(Demo[None]):
    method = Choice("l2", "method", METHODS, place="stage")
    strength = Number(0.1, "strength λ", 1e-5, 10, log=True, limits=(0, 1e6))
    decay = Number(0.02, "decay d", 0, 0.5, limits=(0, 1), help="The share of each weight that an epoch takes away.")
    learning_rate = Number(0.1, "learning rate α", 0, 0.5, limits=(0, 100))
    epochs = Integer(500, "epochs", 1, 5000, limits=(1, 10**6))
    degree = Integer(12, "degree", 1, 20, limits=(1, MOST_DEGREE))
    noise = Number(0.3, "noise σ", 0, 1, limits=(0, 100))
    samples = Integer(15, "points in a data set", 3, 100, limits=(2, 300))
    mirror = Switch(False, "add mirror images", group="More data from the same", help="Each (p, t) adds (−p, −t).")
    copies = Integer(0, "jittered copies", 0, 20, limits=(0, 40), group="More data from the same")
    jitter = Number(0.05, "jitter of p", 0, 0.3, group="More data from the same")
    repeats = Integer(100, "data sets", 2, 300, limits=(1, 500), group="More")
    points = Numbers(
        None,
        "own points",
        -1,
        1,
        shape=[(0, 200), 2],
        limits=(-1000, 1000),
        optional=True,
        names=["p", "t"],
        group="More",
    )
    seed = Seed(group="More")
    against = Choice("penalty", "errors against", {"penalty": "By penalty", "degree": "By degree"}, place="stage")

    presets = {
        "Overfit": {"method": "none"},
        "Too stiff": {"strength": 1},
        "Sparse": {"method": "l1"},
        "Weight decay": {"method": "decay"},
        "Augmented": {"method": "none", "copies": 10},
    }
    challenges = (
        Challenge(
            "Keep exactly two of the twelve weights.",
            lambda d, r: d.degree == 12 and r["zeros"] == 10,
            {"method": "l1", "strength": 0.5},
        ),
        Challenge(
            "With no penalty, find a degree whose expected error is below 0.125.",
            lambda d, r: d.method == "none" and d.noise >= 0.3 and r["expected_error"] < 0.125,
            {"method": "none", "degree": 3},
        ),
    )

    def check(self) -> None:
        if np.abs(self.points[:, 0]).max(initial=0) > 1:
            raise ValueError("points: every p must lie between −1 and 1")

    def adjust(self) -> dict[str, Adjust]:
        decay = self.method == "decay"
        return {name: Adjust(visible=decay) for name in ("decay", "learning_rate", "epochs")} | {
            "strength": Adjust(visible=not decay, enabled=self.method != "none"),
            "jitter": Adjust(enabled=self.copies > 0),
        }

    @action("New data")
    def new_data(self, at: Moment[None]) -> Changes:
        """Draw fresh noise for every data set, and discard your own points."""
        return {"seed": (self.seed + 1) % 2**31, "points": None}

    @derived
    def sets(self) -> tuple[Array, Array]:
        """The inputs, and a column of targets per data set."""
        p = np.linspace(-1, 1, self.samples)
        noise = stream(self.seed, "noise").standard_normal((self.repeats, self.samples))
        return p, (np.sin(np.pi * p) + self.noise * noise).T

    @derived
    def featured(self) -> Array:
        return self.points if len(self.points) else np.column_stack([self.sets[0], self.sets[1][:, 0]])

    def augment(self, p: Array, t: Array) -> tuple[Array, Array]:
        return augmented(p, t, self.mirror, self.copies, self.jitter, stream(self.seed, "jitter"))

    def problem(self, p: Array, t: Array) -> Regression:
        p, t = self.augment(p, t)
        return regression(chebvander(p, MOST_DEGREE), t)

    @derived
    def one(self) -> Regression:
        return self.problem(self.featured[:, 0], self.featured[:, 1:])

    @derived
    def design(self) -> Regression:
        """The problem for unit targets. That for any others is linear in it, so new noise needs no factorization."""
        return self.problem(np.linspace(-1, 1, self.samples), np.eye(self.samples))

    @derived
    def many(self) -> Regression:
        return Regression(self.design.g, self.design.t @ self.sets[1])

    def fitting(self, problem: Regression, **other: Any) -> Iterator[Array | None]:
        """Pauses, and at last the weights. `other` replaces the value of one parameter."""

        def value(name: str) -> Any:
            return other[name] if name in other else self.read(name)

        problem = problem.first(value("degree"))
        strength = value("strength") if self.method in ("l1", "l2") or "strength" in other else 0
        if self.method == "decay":
            yield problem.decay(self.learning_rate, value("decay"), self.epochs)
        else:
            yield from problem.l1(strength) if self.method == "l1" and strength else [problem.l2(strength)]

    def fit(self, problem: Regression, **other: Any) -> Array:
        return [x for x in self.fitting(problem, **other) if x is not None][-1]

    @derived
    def x(self) -> Array:
        return self.fit(self.one)[:, 0]

    def ensembles(self, **other: Any) -> Iterator[Ensemble | None]:
        x = np.zeros((1, 1))
        for found in self.fitting(self.many, **other):
            x = x if found is None else found
            yield None
        fits = BASIS[:, : len(x)] @ x
        mean = fits.mean(axis=1)
        yield Ensemble(fits, float(np.mean((mean - np.sin(np.pi * INPUTS)) ** 2)), float(fits.var(axis=1).mean()))

    @derived
    def ensemble(self) -> Ensemble:
        return next(filter(None, self.ensembles()))

    def ensemble_now(self, at: Moment[None]) -> Ensemble | None:
        return at.lately(self.ensembles) if self.method == "l1" else self.ensemble

    def sweep(self, name: str) -> Iterator[Sweep | None]:
        """Bias² and variance over the range of one parameter."""
        errors = []
        for value in SWEEPS[name]:
            for found in self.ensembles(**{name: value}):
                yield None
                errors += [found[1:]] if found else []
        yield Sweep(SWEEPS[name], np.array(errors))

    def paths(self, name: str) -> Iterator[Sweep | None]:
        """The featured fit's weights over the range of the penalty."""
        found = []
        for value in SWEEPS[name]:
            found.append(self.fit(self.one, **{name: value})[1:, 0])
            yield None
        yield Sweep(SWEEPS[name], np.array(found))

    def results(self, at: Moment[None]) -> dict[str, Any]:
        x, (p, t) = self.x, self.featured.T
        return {
            "w": x[1:],
            "b": x[0],
            "zeros": int((np.abs(x[1:]) < 1e-8).sum()),
            "train_mse": float(np.mean((t - chebval(p, x)) ** 2)),
            "bias_squared": lambda: self.ensemble.bias_squared,
            "variance": lambda: self.ensemble.variance,
            "expected_error": lambda: sum(self.ensemble[1:]) + self.noise**2,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if self.method == "decay" and (diverged(self.x) or diverged(self.ensemble.fits)):
            return Verdict("\\bold{Diverged:} the learning rate is too large. The weights are frozen past 10⁶.", "bad")
        if not (found := self.ensemble_now(at)):
            return Verdict(f"Fitting {self.repeats} data sets…")
        _, bias, variance = found
        total = f"bias² {num(bias, 2)} + variance {num(variance, 2)} + noise {num(self.noise**2, 2)}"
        total += f" = error {num(bias + variance + self.noise**2, 2)}."
        if bias + variance < max(self.noise**2, 0.005):
            return Verdict(f"\\bold{{A good balance:}} {total}", "good")
        return Verdict(f"\\bold{{{'Too stiff' if bias > variance else 'Chasing the noise'}:}} {total}", "warn")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout(
            "fits fits fits trade trade trade", "weights weights paths paths touching touching", heights=(1.45, 1)
        )
        ensemble, penalty = self.ensemble_now(at), "decay" if self.method == "decay" else "strength"
        extra = np.column_stack(self.augment(*self.featured.T))[len(self.featured) :]
        plain = self.one.first(self.degree).l2(0)[:, 0] if self.method != "none" else None
        draw_fits(stage, INPUTS, ensemble, self.x, plain, self.featured, extra)

        def setting(name: str) -> Setting:
            def change(value: float) -> Changes:
                if name == "degree":
                    return {name: min(max(round(value), 1), 20)}
                return {name: float(f"{value:.2g}"), "method": "l2" if self.method == "none" else self.method}

            return Setting(name, 0 if (name, self.method) == ("strength", "none") else self.read(name), change)

        swept = "degree" if self.against == "degree" else penalty
        draw_trade(stage, at.lately(self.sweep, swept), ensemble, self.noise**2, setting(swept))
        draw_paths(stage, at.lately(self.paths, penalty), self.x[1:], setting(penalty))
        other = min(at.display.get("weight", 1), self.degree - 1)
        draw_weights(stage, self.x[1:], other)
        draw_touching(stage, self.one.first(self.degree), self.x, other, self.method)

    def working(self, at: Moment[None]) -> list[str]:
        r, w = self.results(at), self.x[1:]
        lines = ["$a = b + ΣwₖTₖ(p)$", f"$E = {num(r['train_mse'])}$ on the points shown"]
        if self.method in ("l1", "l2"):
            term, size = ("Σw²", w @ w) if self.method == "l2" else ("Σ|w|", np.abs(w).sum())
            lines += [
                f"Minimize $E + λ{term}$",
                f"$λ{term} = {num(self.strength)}·{num(size)} = {num(self.strength * size)}$",
            ]
        if self.method == "decay":
            lines += [f"$w ← (1 − {num(self.decay)})w − {num(self.learning_rate)} ∂E/∂w$"]
            same = self.decay / (2 * self.learning_rate) if self.learning_rate else None
            lines += [f"It heads for L2's answer at $λ = {frac('d', '2α')} = {num(same)}$"] if same is not None else []
        return [*lines, f"Weights at zero: {r['zeros']} of {len(w)}"]
