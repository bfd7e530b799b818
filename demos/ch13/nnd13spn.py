"""Signal plus noise.

The most probable estimate is a compromise between the prior and the measurements, and the measurements win as they
accumulate.

Do: Click the axis to add a measurement, and drag or right-click it. Drag the prior's peak sideways for its mean, and up
or down for its variance.
Book: p. 13-36
Topics: Bayes' rule, prior, likelihood, posterior, maximum likelihood, most probable estimate
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.signal_in_noise import Prior, log_normal
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import frac, num, par
from nndgui.model.parameters import Choice, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.axes import ticks
from nndgui.picture.sketch import Side, pairs

MOST = 200
FAR, VARIANCES = (-1e4, 1e4), (1e-6, 1e6)


def has_room(demo: Any) -> bool:
    return len(demo.targets) < MOST


class SignalPlusNoise(Demo[None]):
    noise_variance = Number(1, "noise variance σ²", 0.01, 10, log=True, limits=VARIANCES)
    prior_variance = Number(2, "prior variance σₓ²", 0.01, 100, log=True, limits=VARIANCES)
    prior_mean = Number(0, "prior mean m", -3, 3, limits=FAR)
    prior = Choice("gaussian", "prior", {"gaussian": "Gaussian", "exponential": "exponential", "laplace": "Laplace"})
    signal = Number(1, "true signal x", -3, 3, limits=FAR, help="What the Measure buttons measure.")
    targets = Numbers([1], "measurements t", -3, 3, shape=[(0, MOST)], limits=(-1e5, 1e5), sliders=False)
    seed = Seed(group="More")

    presets = {
        "Figure P13.3": {},
        "Vague prior": {"prior_variance": 100},
        "Confident and wrong": {"prior_mean": -1, "prior_variance": 0.1},
        "Exercise E13.8": {"prior": "exponential"},
    }
    challenges = (
        Challenge(
            "With one measurement, put the most probable estimate exactly halfway between it and the prior mean.",
            lambda d, r: len(d.targets) == 1 and d.prior == "gaussian" and abs(r["alpha"] / r["beta"] - 1) < 0.05,
            {"prior_variance": 1},
        ),
        Challenge(
            "Measure until the posterior's variance is below 0.02.",
            lambda d, r: len(d.targets) > 1 and (r["posterior_variance"] or 1) < 0.02,
            {"targets": [0.5, 1.5] * 25},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {
            "prior_variance": Adjust(enabled=self.prior == "gaussian"),
            "prior_mean": Adjust(enabled=self.prior != "exponential"),
        }

    def measured(self, more: int) -> Changes:
        noise = stream(self.seed, "noise").standard_normal(MOST)[len(self.targets) :][:more]
        return {"targets": np.append(self.targets, np.round(self.signal + self.noise_variance**0.5 * noise, 3))}

    @action("Measure", enabled=has_room)
    def measure(self, at: Moment[None]) -> Changes:
        """Add one noisy measurement of the true signal."""
        return self.measured(1)

    @action("Measure ten", enabled=has_room)
    def measure_ten(self, at: Moment[None]) -> Changes:
        """Add ten noisy measurements of the true signal."""
        return self.measured(10)

    @action("Clear", enabled=lambda demo: len(demo.targets))
    def clear(self, at: Moment[None]) -> Changes:
        """Forget all measurements."""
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

    @derived
    def estimates(self) -> tuple[float, float]:
        x_ml, x_mp = self.running(self.targets)
        return x_ml[-1], x_mp[-1]

    def results(self, at: Moment[None]) -> dict[str, Any]:
        alpha, beta, q = 1 / (2 * self.prior_variance), 1 / (2 * self.noise_variance), len(self.targets)
        return {
            "x_ml": self.estimates[0] if q else None,
            "x_mp": self.estimates[1],
            "alpha": alpha,
            "beta": beta,
            "posterior_variance": 1 / (2 * (alpha + q * beta)) if self.prior == "gaussian" else None,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        (x_ml, x_mp), q = self.estimates, len(self.targets)
        if not q:
            return Verdict("Nothing is measured yet, so the posterior is the prior. Press Measure or click the axis.")
        data = "measurement says" if q == 1 else f"{q} measurements say"
        sides = f"The prior says {num(self.belief.peak, 3)}, and the {data}"
        return Verdict(f"{sides} {num(x_ml, 3)}. \\bold{{Most probable: {num(x_mp, 3)}.}}")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("densities", "estimates", heights=(1.9, 1))
        self.draw_densities(stage)
        self.draw_estimates(stage)

    def draw_estimates(self, stage: Stage) -> None:
        """Both estimates so far, and faintly where the Measure buttons will take them."""
        q = len(self.targets)
        x_ml, x_mp = self.running(self.measured(20 - q % 10)["targets"])
        used = np.arange(len(x_mp))
        across = Axis("measurements used", -0.015 * used[-1], 1.015 * used[-1], whole=True)
        plot = stage.plot("estimates", "", across, ("$x$", *span(x_ml, x_mp, self.signal, least=(0, 1), pad=0.1)))
        plot.hline(self.signal, "good")
        for values, color, name in ((x_ml, "second", "maximum likelihood"), (x_mp, "accent", "most probable")):
            xy = pairs(used, values)
            plot.line(xy[q:], color, 1.6, alpha=0.35)
            plot.line(xy[: q + 1], color, 2.5, name=name, pin=True)
            plot.dots(xy[: q + 1], color, 9 if q < 40 else 3)
        plot.key("if you measure on", "muted", "", 0.35)

    def draw_densities(self, stage: Stage) -> None:
        belief, t, (x_ml, x_mp) = self.belief, self.targets, self.estimates
        spread, peak = self.noise_variance / max(len(t), 1), (belief.peak, np.exp(belief.log_density(belief.peak)))
        left, right = span(t, belief.peak, self.signal, least=(-3, 3))
        near = np.linspace(-4, 4, 41) * spread**0.5
        x = np.concatenate([np.linspace(2 * left, 2 * right, 401), belief.peak + np.array([-1e-9, 0])])
        x = np.sort(np.concatenate([x, x_ml + near, x_mp + near])) if len(t) else np.sort(x)
        prior = np.exp(belief.log_density(x))
        likelihood = np.exp(log_normal(x, x_ml, spread))
        posterior = belief.posterior(x, x_ml, spread) if len(t) else prior
        top = span(1.2 * np.array([prior, likelihood, posterior]), least=(0, 0.6))[1]

        up = Axis("density", -0.13 * top, top, ticks=dict(ticks(0, top, 7, False, False)))  # none below the axis
        plot = stage.plot("densities", "", ("$x$", left, right), up)
        plot.band(x, 0, posterior, "accent", 0.2)
        plot.curve(x, prior, "purple", 2.2, dash="dash", name="prior $P(x)$")
        if len(t):
            plot.curve(x, likelihood, "second", 2.2, name="likelihood $P(D|x)$")
        plot.curve(x, posterior, "accent", 2.8, name="posterior $P(x|D)$", pin=True)
        sides: tuple[Side, Side] = ("below right", "below left") if x_mp > x_ml else ("below left", "below right")
        for value, name, color, side in ((x_mp, "xᴹᴾ", "accent", sides[0]), (x_ml, "xᴹᴸ", "second", sides[1])):
            if not np.isnan(value):
                plot.vline(value, color, 2, dash="dot")
                plot.label((value, plot.top), f"${name} = {num(value, 3)}$", color, 1.1, side, gap=5)
        plot.probe("signal", self.signal, lambda value: {"signal": value}, "good")
        plot.label(plot.offset((self.signal, plot.bottom), 0, 12), "true signal", "good", side="right", gap=10)
        plot.dots(pairs(t, 0), "second", 11 if len(t) < 30 else 7, alpha=0.75, name="measurements")
        plot.handles(
            "measurement",
            pairs(t, 0),
            lambda q, p: {"targets": replaced(t, q, p[0])},
            None,
            axis="x",
            remove=lambda q, _: {"targets": np.delete(t, q)},
        )
        plot.background("add a measurement", click=lambda p: {"targets": np.append(t, p[0])})
        if self.prior != "exponential":
            plot.handle("peak of the prior", peak, self.moved_prior, "purple")

    def moved_prior(self, peak: Array) -> Changes:
        variance = float(f"{1 / (2 * np.pi * max(peak[1], 0.01) ** 2):.3g}")
        return {"prior_mean": peak[0]} | ({"prior_variance": variance} if self.prior == "gaussian" else {})

    def working(self, at: Moment[None]) -> list[str]:
        r, q, total = self.results(at), len(self.targets), self.targets.sum()
        alpha, beta, x_mp = num(r["alpha"]), num(r["beta"]), num(r["x_mp"])
        if not q:
            return [f"With no measurement, $xᴹᴾ$ is the peak of the prior: ${x_mp}$"]
        lines = [f"$xᴹᴸ = {frac('Σtᵢ', 'Q')} = {frac(num(total), q)} = {num(r['x_ml'])}$"]
        shift = num(self.noise_variance / q)
        if self.prior == "exponential":
            return [*lines, f"$xᴹᴾ = max(0, xᴹᴸ − σ²/Q) = max(0, {num(r['x_ml'])} − {shift}) = {x_mp}$"]
        if self.prior == "laplace":
            return [*lines, f"Moved by $σ²/Q = {shift}$ toward $m$, but not past it: $xᴹᴾ = {x_mp}$"]
        filled = frac(f"{beta}·{par(total)} + {alpha}·{par(self.prior_mean)}", f"{alpha} + {q}·{beta}")
        return [
            *lines,
            f"$α = {frac(1, '2σₓ²')} = {alpha}$,  $β = {frac(1, '2σ²')} = {beta}$",
            f"$xᴹᴾ = {frac('βΣtᵢ + αm', 'α + Qβ')} = {filled} = {x_mp}$",
            f"Posterior variance: ${frac(1, '2(α + Qβ)')} = {num(r['posterior_variance'])}$",
        ]
