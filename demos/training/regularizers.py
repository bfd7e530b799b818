"""Bias, variance and regularization.

A penalty makes fits to different noisy data agree (less variance), but pulls them from the truth (more bias).

Do: Drag the vertical line along the error curves, and watch the orange fits. Choose L1 to see weights become
exactly 0.
Topics: ridge, lasso, L1, L2, weight decay, data augmentation, overfitting, sparsity, Chebyshev
Order: 3
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebval, chebvander

from nndgui.demo import (
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Switch,
    Verdict,
    _,
    action,
    answer,
    derived,
    diverged,
    frac,
    num,
    sentences,
    stream,
)
from nndgui.engine.supervised.linear_penalties import Regression, augmented, regression

from ._regularizers_view import (
    WEIGHT,
    Ensemble,
    Setting,
    Sweep,
    draw_fits,
    draw_paths,
    draw_touching,
    draw_trade,
    draw_weights,
)

MOST_DEGREE = 30
METHODS = {"none": _("No penalty"), "l2": "L2", "l1": "L1", "decay": _("Weight decay")}
INPUTS = np.linspace(-1, 1, 101)
BASIS = chebvander(INPUTS, MOST_DEGREE)
SWEEPS = {"strength": np.geomspace(1e-5, 10, 25), "decay": np.geomspace(1e-5, 0.5, 25), "degree": np.arange(1, 21)}


class Regularizers(Demo[None]):
    method = Choice("l2", _("method"), METHODS, place="stage")
    strength = Number(0.1, _("strength $λ$"), 1e-5, 10, log=True, limits=(0, 1e6))
    decay = Number(
        0.02, _("decay $d$"), 0, 0.5, limits=(0, 1), help=_("Each epoch removes this share of every weight.")
    )
    learning_rate = Number(0.1, _("learning rate $α$"), 0, 0.5, limits=(0, 100))
    epochs = Integer(500, _("epochs"), 1, 5000, limits=(1, 10**6))
    degree = Integer(12, _("degree"), 1, 20, limits=(1, MOST_DEGREE))
    noise = Number(0.3, _("noise $σ$"), 0, 1, limits=(0, 100))
    samples = Integer(15, _("points in a data set"), 3, 100, limits=(2, 300))
    mirror = Switch(
        False,
        _("add mirror images"),
        group="More: data augmentation",
        help=_("Each point (p, t) adds the point (−p, −t)."),
    )
    copies = Integer(0, _("shifted copies"), 0, 20, limits=(0, 40), group="More: data augmentation")
    jitter = Number(0.05, _("random shift of $p$"), 0, 0.3, group="More: data augmentation")
    repeats = Integer(100, _("data sets"), 2, 300, limits=(1, 500), group="More")
    points = Numbers(
        None,
        _("your own points"),
        -1,
        1,
        shape=[(0, 200), 2],
        limits=(-1000, 1000),
        optional=True,
        names=["p", "t"],
        group="More",
    )
    seed = Seed(group="More")
    against = Choice("penalty", _("plot the errors against"), {"penalty": _("the penalty"), "degree": _("the degree")})

    first = ("strength", "degree", "noise")
    needs = (
        Needs("decay learning_rate epochs", "method", "decay"),
        Needs("strength", "method", "l2", "l1"),
        Needs("jitter", "copies", unless=lambda demo: demo.copies),
    )
    presets = {
        "Overfit": {"method": "none"},
        "Too stiff": {"strength": 1},
        "Sparse": {"method": "l1"},
        "Weight decay": {"method": "decay"},
        "Augmented": {"method": "none", "copies": 10},
    }
    challenges = (
        Challenge(
            _("Make exactly ten of the twelve weights 0."),
            lambda d, r: d.degree == 12 and r["zeros"] == 10,
            {"method": "l1", "strength": 0.5},
        ),
        Challenge(
            _("With no penalty, find a degree whose expected error is below 0.125."),
            lambda d, r: d.method == "none" and d.noise >= 0.3 and r["expected_error"] < 0.125,
            {"method": "none", "degree": 3},
        ),
    )

    def check(self) -> None:
        if np.abs(self.points[:, 0]).max(initial=0) > 1:
            raise ValueError(_("points: every p must lie between −1 and 1"))

    def adjust(self) -> dict[str, Adjust]:
        hidden = ("strength",) if self.method == "decay" else ("decay", "learning_rate", "epochs")
        return dict.fromkeys(hidden, Adjust(visible=False))

    @action(_("New data"))
    def new_data(self, at: Moment[None]) -> Changes:
        """Use new noise for every data set, and discard your own points."""
        return {"seed": Seed.after(self.seed), "points": None}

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
        return at.side_result(self.ensembles, stale=True) if self.method == "l1" else self.ensemble

    def sweep(self, name: str) -> Iterator[Sweep | None]:
        """Bias² and variance over the range of one parameter."""
        errors = []
        for value in SWEEPS[name]:
            for found in self.ensembles(**{name: value}):
                yield None
                if found:
                    errors.append((found.bias_squared, found.variance))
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
            "expected_error": lambda: self.ensemble.bias_squared + self.ensemble.variance + self.noise**2,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if self.method == "decay" and (diverged(self.x) or diverged(self.ensemble.fits)):
            return Verdict(_("Training has diverged, because the learning rate is too large."), "bad")
        if not (found := self.ensemble_now(at)):
            return Verdict(_("The data sets are being fitted."))
        bias, variance, noise = found.bias_squared, found.variance, self.noise**2
        total = _("Bias² {bias} + variance {variance} + noise {noise} = expected error {error}.").format(
            bias=num(bias, 2), variance=num(variance, 2), noise=num(noise, 2), error=num(bias + variance + noise, 2)
        )
        if bias + variance < max(noise, 0.005):
            return Verdict(sentences(_("The balance is good."), total), "good")
        said = _("The model is too simple.") if bias > variance else _("The model fits the noise.")
        return Verdict(sentences(said, total), "warn")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        helpers = [Figure("trade", _("Bias and variance"), self.draw_trade, weight=1.6)]
        more = [
            Figure("paths", _("The weights for each penalty"), self.draw_paths),
            Figure("touching", _("Contours of error and penalty"), self.draw_touching),
        ]
        weights = Figure(
            "weights", _("The weights"), lambda stage, at: draw_weights(stage, self.x[1:], self.other_weight(at))
        )
        (helpers if self.method == "l1" else more).append(weights)
        stage.show(Figure("fits", _("The fits"), self.draw_fits), *helpers, more=more, share=0.54)

    @property
    def penalty(self) -> str:
        """The name of the parameter that sets how strong the penalty is."""
        return "decay" if self.method == "decay" else "strength"

    def setting(self, name: str) -> Setting:
        def change(value: float) -> Changes:
            if name == "degree":
                return {name: min(max(round(value), 1), 20)}
            return {name: float(f"{value:.2g}"), "method": "l2" if self.method == "none" else self.method}

        return Setting(name, 0 if (name, self.method) == ("strength", "none") else self.read(name), change)

    def other_weight(self, at: Moment[None]) -> int:
        """The index of the weight that the contours show beside w₁."""
        return min(WEIGHT.of(at.display), self.degree - 1)

    def draw_fits(self, stage: Stage, at: Moment[None]) -> None:
        added = np.column_stack(self.augment(*self.featured.T))[len(self.featured) :]
        draw_fits(stage, INPUTS, self.ensemble_now(at), self.x, self.featured, added)

    def draw_trade(self, stage: Stage, at: Moment[None]) -> None:
        swept = "degree" if self.against == "degree" else self.penalty
        sweep = at.side_result(self.sweep, swept, stale=True)
        draw_trade(stage, sweep, self.ensemble_now(at), self.noise**2, self.setting(swept))

    def draw_paths(self, stage: Stage, at: Moment[None]) -> None:
        draw_paths(stage, at.side_result(self.paths, self.penalty, stale=True), self.x[1:], self.setting(self.penalty))

    def draw_touching(self, stage: Stage, at: Moment[None]) -> None:
        draw_touching(stage, self.one.first(self.degree), self.x, self.other_weight(at), self.method)

    def working(self, at: Moment[None]) -> list[str]:
        found, w = self.results(at), self.x[1:]
        total, error = f"\\sum_{{k=1}}^{{{len(w)}}}", num(found["train_mse"])
        lines = [f"$a = b + {total}wₖTₖ(p)$", _("$Tₖ$ is a Chebyshev polynomial, and $E$ is the mean squared error.")]
        if self.method in ("l1", "l2"):
            term, size = ("wₖ²", w @ w) if self.method == "l2" else ("|wₖ|", np.abs(w).sum())
            f = answer(num(found["train_mse"] + self.strength * size))
            lines.append(Featured(f"$F = E + λ{total}{term} = {error} + {num(self.strength)}·{num(size)} = {f}$"))
        elif self.method == "decay":
            lines.append(Featured(f"$𝐰(k + 1) = (1 − d)𝐰(k) − α∇E$,  $E = {answer(error)}$"))
            if self.learning_rate:
                same = f"λ = {frac('d', '2α')} = {answer(num(self.decay / (2 * self.learning_rate)))}"
                lines.append(_("It approaches the result of L2 with ${same}$.").format(same=same))
        else:
            lines.append(Featured(f"$F = E = {answer(error)}$"))
        return [*lines, _("Weights that are 0: {zeros} of {n}").format(zeros=found["zeros"], n=len(w))]
