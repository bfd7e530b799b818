"""Signal plus noise.

The most probable estimate lies between the prior and the measurements. More measurements move it toward them.

Do: Press Measure, or click the axis to add a measurement. Drag the peak of the prior to change its mean and variance.
Book: p. 13-36
Topics: Bayes' rule, prior, likelihood, posterior, maximum likelihood, most probable estimate
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Seed,
    Stage,
    Verdict,
    _,
    action,
    answer,
    derived,
    frac,
    literal,
    ngettext,
    num,
    pairs,
    par,
    span,
    stream,
    tup,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.estimation import NoPeak, density
from nndgui.engine.supervised.signal_in_noise import Prior, log_normal
from nndgui.picture.axes import ticks
from nndgui.picture.sketch import Side

from ._typed_densities import TYPED, Curves, Estimation, TypedDensities

PRIOR, MEASURED, POSTERIOR, SIGNAL = "purple", "second", "accent", "green"
MOST = 200
FAR = (-1e4, 1e4)
VARIANCES = (1e-6, 1e6)
NO_ESTIMATE = {
    NoPeak.ZERO: _("The posterior is 0 in the whole range of $x$. Check the measurements, the formulas and the range."),
    NoPeak.FLAT: _("The posterior is equally high at several values of $x$, so none is the most probable."),
    NoPeak.BEYOND: _("The posterior still rises at an end of the range of $x$. Choose a wider range."),
}


def can_measure(demo: Any) -> bool:
    return len(demo.targets) < MOST and demo.likelihood != TYPED


class SignalPlusNoise(Demo[None]):
    noise_variance = Number(1, _("noise variance $σ²$"), 0.01, 10, log=True, limits=VARIANCES)
    prior_variance = Number(2, _("prior variance $σₓ²$"), 0.01, 100, log=True, limits=VARIANCES)
    prior_mean = Number(0, _("prior mean $m$"), -3, 3, limits=FAR)
    prior = Choice(
        "gaussian",
        _("prior"),
        {
            "gaussian": _("Gaussian"),
            "exponential": _("exponential"),
            "laplace": _("Laplace"),
            TYPED: _("your own formula"),
        },
    )
    typed = TypedDensities()
    signal = Number(1, _("true signal $x$"), -3, 3, limits=FAR, help=_("The Measure buttons add noise to this value."))
    targets = Numbers([1], _("measurements $t$"), -3, 3, shape=[(0, MOST)], limits=(-1e5, 1e5), sliders=False)
    seed = Seed(group="More")

    first = ("noise_variance", "prior_variance", "prior_mean")
    needs = (
        Needs("prior_variance", "prior", "gaussian"),
        Needs("prior_mean", "prior", "gaussian", "laplace"),
        Needs("noise_variance signal seed", "likelihood", "gaussian"),
    )
    presets = {
        "Figure P13.3": {},
        "Vague prior": {"prior_variance": 100},
        "Confident and wrong": {"prior_mean": -1, "prior_variance": 0.1},
        "Exercise E13.8": {"prior": "exponential"},
    }
    challenges = (
        Challenge(
            _("With one measurement, put the most probable estimate exactly halfway between it and the prior mean."),
            lambda d, r: len(d.targets) == 1 and r["posterior_variance"] and abs(r["alpha"] / r["beta"] - 1) < 0.05,
            {"prior_variance": 1},
        ),
        Challenge(
            _("Measure until the variance of the posterior is below 0.02."),
            lambda d, r: len(d.targets) > 1 and (r["posterior_variance"] or 1) < 0.02,
            {"targets": [0.5, 1.5] * 25},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        """A formula takes the place of the sliders that it replaces."""
        replaced_sliders = ["prior_variance", "prior_mean"] if self.prior == TYPED else []
        if self.typed.likelihood == TYPED:
            replaced_sliders += ["noise_variance", "signal"]
        return dict.fromkeys(replaced_sliders, Adjust(visible=False))

    def measured(self, more: int) -> Changes:
        noise = stream(self.seed, "noise").standard_normal(MOST)[len(self.targets) :][:more]
        return {"targets": np.append(self.targets, np.round(self.signal + self.noise_variance**0.5 * noise, 3))}

    @action(_("Measure"), enabled=can_measure)
    def measure(self, at: Moment[None]) -> Changes:
        """Add one noisy measurement of the true signal."""
        return self.measured(1)

    @action(_("Measure ten"), enabled=can_measure)
    def measure_ten(self, at: Moment[None]) -> Changes:
        """Add ten noisy measurements of the true signal."""
        return self.measured(10)

    @action(_("Clear"), enabled=lambda demo: len(demo.targets))
    def clear(self, at: Moment[None]) -> Changes:
        """Remove all measurements."""
        return {"targets": []}

    @property
    def belief(self) -> Prior:
        return Prior(self.prior, self.prior_mean, self.prior_variance)

    def running(self, targets: Array) -> tuple[Array, Array]:
        """The maximum likelihood and most probable estimates from the first 0, 1, 2, … measurements."""
        used = np.arange(1, len(targets) + 1)
        means = np.cumsum(targets) / used
        most_probable = self.belief.most_probable(means, self.noise_variance / used)
        return np.append(np.nan, means), np.append(self.belief.peak, most_probable)

    def log_likelihood(self, x: Array) -> Array:
        t = self.targets
        if self.typed.likelihood == TYPED:
            return density(self.typed.likelihood_formula, "t", "x").log_likelihood(t, x)
        return log_normal(x, t.mean(), self.noise_variance / len(t)) if len(t) else np.zeros(len(x))

    @derived
    def estimation(self) -> Estimation:
        """The numerical solution, for typed densities."""
        if self.prior == TYPED:
            return self.typed.estimate(self.log_likelihood, density(self.typed.prior_formula, "x").log, self.targets)
        return self.typed.estimate(
            self.log_likelihood, self.belief.log_density, np.append(self.targets, self.belief.peak)
        )

    @derived
    def estimates(self) -> tuple[float, float]:
        """xᴹᴸ and xᴹᴾ, with NaN for one that does not exist."""
        if not self.typed.in_use:
            means, peaks = self.running(self.targets)
            return means[-1], peaks[-1]
        x_ml, x_mp = (np.nan if isinstance(x, NoPeak) else x for x in (self.estimation.x_ml, self.estimation.x_mp))
        if self.typed.likelihood != TYPED and len(self.targets):
            x_ml = self.targets.mean()
        return x_ml, x_mp

    def results(self, at: Moment[None]) -> dict[str, Any]:
        alpha, beta, q = 1 / (2 * self.prior_variance), 1 / (2 * self.noise_variance), len(self.targets)
        x_ml, x_mp = (None if np.isnan(x) else x for x in self.estimates)
        return {
            "x_ml": x_ml,
            "x_mp": x_mp,
            "alpha": None if self.prior == TYPED else alpha,
            "beta": None if self.typed.likelihood == TYPED else beta,
            "posterior_variance": 1 / (2 * (alpha + q * beta))
            if self.prior == self.typed.likelihood == "gaussian"
            else None,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        (x_ml, x_mp), q = self.estimates, len(self.targets)
        if not q:
            hint = _("Press Measure.") if can_measure(self) else _("Click the axis to add a measurement.")
            return Verdict(_("Nothing is measured yet, so the posterior equals the prior."), hint=hint)
        if self.typed.in_use:
            if isinstance(self.estimation.x_mp, NoPeak):
                return Verdict(NO_ESTIMATE[self.estimation.x_mp], "warn")
            if np.isnan(x_ml):
                said = _("The most probable value is {x_mp}. The likelihood has no single peak in the range of $x$.")
            else:
                said = _("The most probable value is {x_mp}. The measurements alone give {x_ml}.")
            return Verdict(said.format(x_mp=num(x_mp, digits=3), x_ml=num(x_ml, digits=3)))
        said = ngettext(
            "The most probable value is {x_mp}. The prior gives {peak}, and {q} measurement gives {x_ml}.",
            "The most probable value is {x_mp}. The prior gives {peak}, and {q} measurements give {x_ml}.",
            q,
        )
        return Verdict(said.format(x_mp=num(x_mp, 3), peak=num(self.belief.peak, 3), q=q, x_ml=num(x_ml, 3)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        densities = Figure("densities", _("Prior, likelihood and posterior"), self.draw_densities)
        estimates = Figure("estimates", _("The estimates as measurements are added"), self.draw_estimates)
        helpers = [] if self.typed.in_use else [estimates]
        stage.show(densities, *helpers, share=0.68, below=True)

    def draw_estimates(self, stage: Stage, at: Moment[None]) -> None:
        """Both estimates so far, and faintly where the Measure buttons will take them."""
        q = len(self.targets)
        x_ml, x_mp = self.running(self.measured(20 - q % 10)["targets"])
        used = np.arange(len(x_mp))
        across = Axis(_("number of measurements"), -0.015 * used[-1], 1.015 * used[-1], whole=True)
        up = Axis("$x$", *span(x_ml, x_mp, self.signal, least=(0, 1), pad=0.1))
        plot = stage.plot("estimates", _("With more measurements the two estimates agree"), across, up)
        plot.hline(self.signal, color=SIGNAL)
        if at.asking:
            return
        for values, color, name in (
            (x_ml, MEASURED, _("maximum likelihood $xᴹᴸ$")),
            (x_mp, POSTERIOR, _("most probable $xᴹᴾ$")),
        ):
            xy = pairs(used, values)
            plot.line(xy[q:], color=color, width=2, alpha=0.45)
            plot.line(xy[: q + 1], color=color, width=2.8, name=name, pin=True)
            plot.dots(xy[: q + 1], color=color, size=9 if q < 40 else 3)
        plot.key(_("not measured yet"), "muted", style="", alpha=0.35)

    @derived
    def curves(self) -> Curves:
        if self.typed.in_use:
            return self.estimation.curves
        belief, t, (x_ml, x_mp) = self.belief, self.targets, self.estimates
        spread = self.noise_variance / max(len(t), 1)
        left, right = span(t, belief.peak, self.signal, least=(-3, 3))
        samples = [np.linspace(2 * left, 2 * right, 401), belief.peak + np.array([-1e-9, 0])]
        if len(t):  # a narrow peak must not fall between two samples
            near = np.linspace(-4, 4, 41) * spread**0.5
            samples += [x_ml + near, x_mp + near]
        x = np.sort(np.concatenate(samples))
        prior = np.exp(belief.log_density(x))
        likelihood = np.exp(log_normal(x, x_ml, spread))
        posterior = belief.posterior(x, x_ml, spread) if len(t) else prior
        return Curves(x, prior, likelihood, posterior, (left, right))

    def draw_densities(self, stage: Stage, at: Moment[None]) -> None:
        x, prior, likelihood, posterior, (left, right) = self.curves
        is_measured = self.typed.likelihood != TYPED
        top = span(1.2 * np.array([prior, likelihood, posterior]), least=(0, 0.6))[1]

        label = _("density, scaled to an area of 1") if self.typed.in_use else _("density")
        up = Axis(label, -0.13 * top, top, ticks=dict(ticks(0, top, 7, log=False, whole=False)))
        plot = stage.plot(
            "densities", _("The posterior combines the prior and the likelihood"), ("$x$", left, right), up
        )
        plot.curve(x, prior, color=PRIOR, width=2.8, dash="dash", name=_("prior $P(x)$"))
        if len(self.targets) and (is_measured or not at.asking):
            plot.curve(x, likelihood, color=MEASURED, width=2.8, name=_("likelihood $P(D|x)$"))
        if not at.asking:
            plot.band(x, 0, posterior, color=POSTERIOR, alpha=0.2)
            plot.curve(x, posterior, color=POSTERIOR, width=3.4, name=_("posterior $P(x|D)$"), pin=True)
            self.draw_peaks(plot)
        if is_measured:
            plot.probe("signal", self.signal, lambda value: {"signal": value}, color=SIGNAL)
            foot = plot.offset((self.signal, plot.bottom), 0, 12)
            plot.label(foot, _("true signal"), color=SIGNAL, side="right", gap=10)
        self.draw_measurements(plot)
        if self.prior != "exponential" and not self.typed.in_use:
            peak = (self.belief.peak, np.exp(self.belief.log_density(self.belief.peak)))
            plot.handle("peak of the prior", peak, self.moved_prior, color=PRIOR)
            plot.prompt(peak, _("Drag the prior"), side="above left")

    def draw_peaks(self, plot: Plot) -> None:
        """The two estimates, whose labels point away from each other."""
        x_ml, x_mp = self.estimates
        mp_side: Side = "below right" if x_mp > x_ml else "below left"
        ml_side: Side = "below left" if x_mp > x_ml else "below right"
        for value, name, color, side in ((x_mp, "xᴹᴾ", POSTERIOR, mp_side), (x_ml, "xᴹᴸ", MEASURED, ml_side)):
            if not np.isnan(value):
                plot.vline(value, color=color, width=2, dash="dot")
                plot.label(
                    (value, plot.top), f"${name} = {num(value, digits=3)}$", color=color, size=1.25, side=side, gap=8
                )

    def draw_measurements(self, plot: Plot) -> None:
        t = self.targets
        plot.dots(pairs(t, 0), color=MEASURED, size=13 if len(t) < 30 else 7, alpha=0.75, name=_("measurements"))
        plot.handles(
            "measurement",
            pairs(t, 0),
            lambda q, point: {"targets": replaced(t, q, point[0])},
            color=None,
            axis="x",
            remove=lambda q, point: {"targets": np.delete(t, q)},
        )
        plot.background("add a measurement", click=lambda point: {"targets": np.append(t, point[0])})

    def moved_prior(self, peak: Array) -> Changes:
        variance = float(f"{1 / (2 * np.pi * max(peak[1], 0.01) ** 2):.3g}")
        return {"prior_mean": peak[0]} | ({"prior_variance": variance} if self.prior == "gaussian" else {})

    def typed_working(self) -> list[str]:
        x_ml, x_mp = (answer("–" if np.isnan(x) else num(x)) for x in self.estimates)
        lines = []
        if self.typed.likelihood == TYPED:
            lines.append(f"$f(t|x)$ = {literal(self.typed.likelihood_formula)}")
        if self.prior == TYPED:
            lines.append(f"$P(x)$ = {literal(self.typed.prior_formula)}")
        return [
            *lines,
            f"$t$ = {tup(self.targets)}",
            "$P(D|x) = \\prod_{i=1}^{Q}f(tᵢ|x)$",
            Featured(_("$P(D|x)$ is highest at $xᴹᴸ$ = {x}.").format(x=x_ml)),
            Featured(_("$P(D|x)P(x)$ is highest at $xᴹᴾ$ = {x}.").format(x=x_mp)),
        ]

    def working(self, at: Moment[None]) -> list[str]:
        if self.typed.in_use:
            return self.typed_working()
        found, q, total = self.results(at), len(self.targets), self.targets.sum()
        x_ml, x_mp = answer(num(found["x_ml"])), answer(num(found["x_mp"]))
        if not q:
            return [Featured(_("With no measurement, $xᴹᴾ$ is the peak of the prior, ${x}$.").format(x=x_mp))]
        mean = f"$xᴹᴸ = {frac(1, 'Q')}\\sum_{{i=1}}^{{Q}}tᵢ = {frac(num(total), q)} = {x_ml}$"
        shift = num(self.noise_variance / q)
        if self.prior == "exponential":
            return [mean, Featured(f"$xᴹᴾ = max(0, xᴹᴸ − σ²/Q) = max(0, {x_ml} − {shift}) = {x_mp}$")]
        if self.prior == "laplace":
            rule = _("Move $xᴹᴸ$ toward $m$ by $σ²/Q = {shift}$, but not past $m$.").format(shift=shift)
            return [mean, rule, Featured(f"$xᴹᴾ = {x_mp}$")]
        alpha, beta = num(found["alpha"]), num(found["beta"])
        filled = frac(f"{beta}·{par(total)} + {alpha}·{par(self.prior_mean)}", f"{alpha} + {q}·{beta}")
        variance = f"{frac(1, '2(α + Qβ)')} = {answer(num(found['posterior_variance']))}"
        return [
            mean,
            f"$α = {frac(1, '2σₓ²')} = {alpha}$,  $β = {frac(1, '2σ²')} = {beta}$",
            Featured(f"$xᴹᴾ = {frac('βQxᴹᴸ + αm', 'α + Qβ')} = {filled} = {x_mp}$"),
            _("The variance of the posterior is ${variance}$.").format(variance=variance),
        ]
