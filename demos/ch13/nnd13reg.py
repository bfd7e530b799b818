"""Regularization.

One number, the ratio ρ = α/β, takes the same large network from chasing the noise, through a good fit, to too smooth.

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
from nndgui.model.demo import Adjust, Challenge, Steps, Verdict, derived
from nndgui.model.notation import frac, num, sub
from nndgui.model.parameters import Choice, Integer, Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent, span
from nndgui.picture.history import Trace, history

from ._data import MU, MU_FACTOR
from ._fit import NoisyFit

RATIOS = (0.0, 0.01, 0.25, 1.0)
"""Those of Figure 13.6."""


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

    def verdict(self, at: Moment[Damped]) -> Verdict:
        x = at.step.x
        used = f"{num(self.gamma_at(x, self.rho), 3)} of {len(x)} parameters in use"
        if not self.show_truth:
            return Verdict(f"{self.progress(at)}: {used}.")
        test, train = self.test.value(x), self.errors.value(x) / len(self.data.t)
        noise = float(np.mean((self.data.t - self.truth(self.data.p)) ** 2))
        facts = f"{used}, test error {num(test, 2)}."
        if at.status == "running":
            return Verdict(f"{self.progress(at)}: {facts}")
        if train < 0.3 * noise:
            return Verdict(f"{self.progress(at)}: \\bold{{it chases the noise.}} {facts}", "warn")
        if train > 1.5 * noise + 0.005:
            return Verdict(f"{self.progress(at)}: \\bold{{too smooth.}} {facts}", "warn")
        if test > noise + 0.005:
            return Verdict(f"{self.progress(at)}: \\bold{{good only near the data.}} {facts}", "warn")
        return Verdict(f"{self.progress(at)}: \\bold{{a good fit.}} {facts}", "good")

    def draw(self, stage: Stage, at: Moment[Damped]) -> None:
        small = " ".join(f"ratio{k} ratio{k}" for k in range(len(RATIOS)))
        stage.layout("fit " * 5 + "weights " * 3, "fit " * 5 + "terms " * 3, small, heights=(1, 1.25, 0.9))
        plot = self.fit_plot(stage, "fit", "")
        self.draw_data(plot)
        self.draw_range(plot)
        self.draw_network(plot, at.step.x, name=self.model)
        self.draw_weights(stage, self.listed(at.step.x))

        f, penalty = at.series("f"), self.rho * np.square(at.series("x")).sum(axis=1)
        traces = [Trace(f - penalty, "accent", "$E_D$"), Trace(penalty, "second", "$ρE_W$")]
        lo, hi = span(f, f - penalty, penalty[-1], least=(0.1, 10), log=True)
        traces += [Trace(f, "ink", "$F$", "dash")]
        history(stage, at, "terms", "", traces, log=True, log_steps=True, limits=(max(lo, 1e-6), hi))
        for k, rho in enumerate(RATIOS):
            self.draw_thumbnail(stage, at, f"ratio{k}", rho)

    def draw_weights(self, stage: Stage, x: Array) -> None:
        n = len(x)
        if self.model == "network":
            s = n // 3
            ticks = {(k + 0.5) * s - 0.5: name for k, name in enumerate(("$𝐰¹$", "$𝐛¹$", "$𝐰²$, $b²$"))}
            colors = [("teal", "violet", "rose", "ink")[k // s] for k in range(n)]
        else:
            ticks, colors = {k: f"$x{sub(k)}$" for k in range(0, n, 1 + n // 9)}, ["teal"] * n
        plot = stage.plot("weights", "Parameters", Axis("", -1, n, ticks=ticks), ("", *extent(x, least=2)))
        plot.bars(np.arange(n), x, colors, 0.8)

    def draw_thumbnail(self, stage: Stage, at: Moment[Damped], name: str, rho: float) -> None:
        across, up = self.extent
        plot = stage.plot(name, f"$ρ$ = {num(rho)}", Axis("", *across, ticks={}), Axis("", *up, ticks={}))
        corners = (plot.left, plot.bottom), (plot.right, plot.top)
        plot.grip_areas(f"take ρ = {num(rho)}", *corners, click=lambda *_: {"rho": rho})
        if rho == self.rho:
            plot.boxes(*corners, "accent", 0.1)
        plot.dots(self.data.rows, "faint", 4)
        if fit := at.lately(self.finished_fit, rho):
            plot.line(fit.curve, "accent", 1.6)
            plot.note(f"$γ$ = {num(fit.gamma, 2)}", "ink", "above left")
            if self.show_truth:
                plot.note(f"test {num(fit.test_error, 2)}", "ink", "below right")

    def working(self, at: Moment[Damped]) -> list[str]:
        x = at.step.x
        return [
            f"$F = E_D + ρE_W = {num(self.errors.value(x))} + {num(self.rho)}·{num(x @ x)} = {num(at.step.f)}$",
            f"$γ = Σ{frac('λᵢ', 'λᵢ + ρ')} = {num(self.gamma_at(x, self.rho))}$, over the eigenvalues of $𝐉ᵀ𝐉$",
            f"# The next step, with μ = {num(at.step.mu, 3)}",
            "$[𝐉ᵀ𝐉 + (ρ + μ)𝐈]Δ𝐱 = −(𝐉ᵀ𝐞 + ρ𝐱)$",
        ]
