"""Regularization.

One number, ρ = α/β, takes a large network from chasing the noise, through a good fit, to too smooth.

Do: Slide ρ and watch the curve relax and the weights shrink, or click a small plot to take its ρ. Drag, add or
right-click points.
Book: p. 13-10
Topics: generalization, overfitting, weight decay, penalty, effective number of parameters, polynomial
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network
from nndgui.engine.optimizers import Damped
from nndgui.model.demo import Adjust, Challenge, Steps, Tone, Verdict, derived
from nndgui.model.notation import frac, num, sub, tup
from nndgui.model.parameters import Choice, Integer, Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent, span
from nndgui.picture.history import Trace, history
from nndgui.picture.sketch import pairs

from ._data import MU, MU_FACTOR
from ._fit import NoisyFit, mark_exits

RATIOS = (0.0, 0.01, 0.25, 1.0)
"""Those of Figure 13.6."""
WEIGHT_TICKS = {float(np.arcsinh(2 * value)): num(value) for value in (-1000, -100, -10, -1, 0, 1, 10, 100, 1000)}


class Regularization(NoisyFit[Damped]):
    rho = Number(0.01, "ratio ρ = α/β", 1e-4, 1, log=True, help="How much large weights cost, next to errors.")
    model = Choice("network", "model", ["network", "polynomial"])
    order = Integer(4, "order k", 1, 10, limits=(1, 20))
    mu, mu_factor = MU, MU_FACTOR

    first = ("rho", "noise", "hidden", "samples", "frequency")
    presets = {
        "Figure 13.6, a good fit": {},
        "Figure 13.6, overfit": {"rho": 0},
        "Figure 13.6, too smooth": {"rho": 1},
        "Polynomial through five points (like P13.6)": {
            "model": "polynomial",
            "rho": 0,
            "samples": 5,
            "frequency": 0.25,
            "noise": 0.15,
        },
        "Exercise E13.3": {
            "model": "polynomial",
            "order": 1,
            "points": [[1], [2]],
            "targets": [4, 6],
            "rho": 1,
            "show_truth": False,
        },
    }
    challenges = (
        Challenge(
            "Make the network pass through every noisy point.",
            lambda d, r: d.noise > 0 and d.model == "network" and r["train_error"] < 1e-4,
            {"rho": 0},
        ),
        Challenge(
            "Leave the network fewer than three effective parameters.",
            lambda d, r: d.model == "network" and r["status"] != "running" and r["gamma"] < 3,
            {"rho": 1},
        ),
        Challenge("Double the noise. Does the best ρ rise or fall?"),
    )

    def adjust(self) -> dict[str, Adjust]:
        if self.model == "network":
            return super().adjust() | {"order": Adjust(visible=False)}
        return super().adjust() | {name: Adjust(visible=False) for name in ("hidden", "init", "x0")}

    # The polynomial is one linear neuron that is fed the powers of p.

    @derived
    def network(self) -> Network:
        return super().network if self.model == "network" else Network((self.order, 1), ("purelin",))

    def inputs(self, p: Array) -> Array:
        return p if self.model == "network" else p ** np.arange(1, self.order + 1)

    def start(self) -> Array:
        return super().start() if self.model == "network" else np.zeros(self.order + 1)

    def listed(self, x: Array) -> Array:
        """The book writes a polynomial's constant first."""
        return x if self.model == "network" else np.roll(x, 1)

    def steps(self) -> Steps[Damped]:
        return self.train(self.rho)

    def results(self, at: Moment[Damped]) -> dict[str, Any]:
        x = at.step.x
        return super().results(at) | {"x": self.listed(x), "f": at.step.f, "gamma": lambda: self.gamma_at(x, self.rho)}

    @derived
    def noise_left(self) -> float:
        """The mean squared error of the true function itself on the data."""
        return float(np.mean((self.data.t - self.truth(self.data.p)) ** 2))

    def verdict(self, at: Moment[Damped]) -> Verdict:
        x = at.step.x
        used = f"{num(self.gamma_at(x, self.rho), 3)} of {len(x)} parameters in use"
        if not self.show_truth:
            return Verdict(f"{self.progress(at)}: {used}.")
        test, train, noise = self.test.value(x), self.errors.value(x) / len(self.data.t), self.noise_left
        facts = f"{used}, test error {num(test, 2)}."
        if at.status == "running":
            return Verdict(f"{self.progress(at)}: {facts}")
        if noise > 1e-6 and train < 0.3 * noise:
            judged = "It chases the noise"
        elif train > 1.5 * noise + 0.005:
            judged = "Too smooth"
        elif test > noise + 0.005:
            judged = "Good only near the data"
        else:
            judged = "A good fit"
        tone: Tone = "good" if judged == "A good fit" else "warn"
        return Verdict(f"\\bold{{{judged}:}} {facts} {self.progress(at)}.", tone)

    def draw(self, stage: Stage, at: Moment[Damped]) -> None:
        small = " ".join(f"ratio{k} ratio{k}" for k in range(len(RATIOS)))
        stage.layout("fit " * 5 + "weights " * 3, "fit " * 5 + "terms " * 3, small, heights=(1.1, 1.2, 0.95))
        plot = self.fit_plot(stage, "fit", "")
        self.draw_data(plot)
        self.draw_range(plot)
        self.draw_network(plot, at.step.x, name=self.model)
        self.draw_weights(stage, self.listed(at.step.x))
        self.draw_terms(stage, at)
        for k, rho in enumerate(RATIOS):
            self.draw_thumbnail(stage, at, f"ratio{k}", rho)

    def draw_terms(self, stage: Stage, at: Moment[Damped]) -> None:
        f, penalty = at.series("f"), self.rho * np.square(at.series("x")).sum(axis=1)
        traces = [Trace(f, "accent", "$F = E_D$, with no penalty")]
        if self.rho:
            traces = [Trace(f, "ink", "$F$"), Trace(f - penalty, "accent", "$E_D$"), Trace(penalty, "second", "$ρE_W$")]
        lo, hi = span(f, f - penalty, penalty[-1], least=(0.01, 100), log=True)
        plot = history(stage, at, "terms", "", traces, log=True, log_steps=True, limits=(max(lo, 1e-4), hi))
        steps = np.arange(1, at.k + 2)
        mark_exits(plot, steps, (f - penalty)[: at.k + 1], "accent")
        if not self.rho:
            plot.dots(pairs(steps, f[: at.k + 1]), "accent", 5)
            if self.show_truth:
                plot.hline(self.noise_left * len(self.data.t), label="the noise")

    def draw_weights(self, stage: Stage, x: Array) -> None:
        """A network's bars are on a compressed scale that holds still, so that they are seen to shrink."""
        n = len(x)
        if self.model == "network":
            s = n // 3
            ticks = {(k + 0.5) * s - 0.5: name for k, name in enumerate(("$𝐰¹$", "$𝐛¹$", "$𝐰²$, $b²$"))}
            colors = [("teal", "violet", "rose", "ink")[k // s] for k in range(n)]
            heights = np.arcsinh(2 * x)
            up = Axis("", *extent(heights, least=4.5), ticks=WEIGHT_TICKS)
        else:
            ticks, colors = {k: f"$x{sub(k)}$" for k in range(0, n, 1 + n // 9)}, ["teal"] * n
            heights, up = x, Axis("", *extent(x, least=2))
        plot = stage.plot("weights", "Parameters", Axis("", -1, n, ticks=ticks), up)
        plot.bars(np.arange(n), heights, colors, 0.8)

    def draw_thumbnail(self, stage: Stage, at: Moment[Damped], name: str, rho: float) -> None:
        (across, up), fit = self.extent, at.lately(self.finished_fit, rho)
        title = f"$ρ$ = {num(rho)}" + (f":  $γ$ = {num(fit.gamma, 2)}" if fit else "")
        caption = f"test error {num(fit.test_error, 2)}" if fit and self.show_truth else " "
        plot = stage.plot(name, title, Axis(caption, *across, ticks={}), Axis("", *up, ticks={}))
        corners = (plot.left, plot.bottom), (plot.right, plot.top)
        plot.grip_areas(f"take ρ = {num(rho)}", *corners, click=lambda *_: {"rho": rho})
        if rho == self.rho:
            plot.boxes(*corners, "accent", 0.1)
        plot.dots(self.data.rows, "muted", 3.5)
        if fit:
            plot.line(fit.curve, "accent", 1.6)

    def working(self, at: Moment[Damped]) -> list[str]:
        x = at.step.x
        lines = [
            f"$F = E_D + ρE_W = {num(self.errors.value(x))} + {num(self.rho)}·{num(x @ x)} = {num(at.step.f)}$",
            f"$γ = Σ{frac('λᵢ', 'λᵢ + ρ')} = {num(self.gamma_at(x, self.rho))}$",
            "$λᵢ$: the eigenvalues of $𝐉ᵀ𝐉$",
        ]
        if self.model == "polynomial":
            lines += [f"$𝐱 = {tup(self.listed(x))}$"]
        step = [f"# The next step, with μ = {num(at.step.mu, 3)}", "$[𝐉ᵀ𝐉 + (ρ + μ)𝐈]Δ𝐱 = −(𝐉ᵀ𝐞 + ρ𝐱)$"]
        return lines + (self.ending(at) or step)
