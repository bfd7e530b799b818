"""Bayesian regularization.

The data choose the ratio α/β themselves, and a network of 61 parameters ends up using only a handful.

Do: Add neurons and see γ stay where it is; raise the frequency and see it grow. Drag, add or right-click points.
Book: p. 13-19
Also: nnd17breg
Topics: generalization, GNBR, evidence, effective number of parameters, noise estimate
Order: 3
"""

from collections.abc import Generator
from typing import Any

import numpy as np

from nndgui.engine.optimizers import until
from nndgui.engine.regularization import Evidence, bayesian_regularization
from nndgui.model.demo import Challenge, Steps, Verdict
from nndgui.model.notation import frac, num
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.history import Trace, history

from ._fit import LEAST_MU, NoisyFit, mark_exits


class BayesianRegularization(NoisyFit[Evidence]):
    max_steps = NoisyFit.max_steps.but(300)
    show_plain = Switch(False, "Unregularized fit", place="stage", help="The same network, trained without a penalty.")

    first = ("hidden", "noise", "frequency", "samples")
    presets = {
        "Figure 13.7": {},
        "Twice the neurons": {"hidden": 40},
        "Harder function": {"frequency": 4, "samples": 40},
        "Every parameter needed": {"hidden": 3, "frequency": 2, "samples": 40, "noise": 0.1},
    }
    challenges = (
        Challenge(
            "Give the network a task that needs more than 15 parameters.",
            lambda d, r: r["status"] != "running" and r["gamma"] > 15,
            presets["Harder function"],
        ),
        Challenge(
            "Find a network so small that it uses nine tenths of its parameters.",
            lambda d, r: r["status"] != "running" and r["gamma"] > 0.9 * len(r["x"]),
            presets["Every parameter needed"],
        ),
    )

    def steps(self) -> Steps[Evidence]:
        method = bayesian_regularization(self.errors, self.start(), self.mu, self.mu_factor, LEAST_MU)
        test = self.test

        def tested() -> Generator[Evidence, None, str]:
            for step in method:
                yield step._replace(test=test.value(step.x))
            return "stalled"

        return until(tested(), self.max_steps)

    def results(self, at: Moment[Evidence]) -> dict[str, Any]:
        step = at.step
        return super().results(at) | {
            "alpha": step.alpha,
            "beta": step.beta,
            "rho": step.alpha / step.beta,
            "gamma": step.gamma,
            "noise_estimate": step.noise,
        }

    def verdict(self, at: Moment[Evidence]) -> Verdict:
        step = at.step
        used = f"\\bold{{{num(step.gamma, 3)} of {len(step.x)} parameters}}"
        if at.status == "running":
            return Verdict(f"{self.progress(at)}: {used} are in use.")
        if step.gamma < 1:
            advice = "Try more neurons, more points or another start."
            return Verdict(f"\\bold{{Collapsed to a flat line:}} it takes everything for noise. {advice}", "bad")
        if step.gamma > 0.9 * len(step.x):
            return Verdict(f"It uses {used}: try a larger network. {self.progress(at)}.", "warn")
        if step.gamma > len(self.data.t) - 0.5:
            return Verdict(f"It uses {used}, one for each point: it sees no noise. {self.progress(at)}.", "warn")
        return Verdict(f"The data need only {used}. {self.progress(at)}.", "good")

    def draw(self, stage: Stage, at: Moment[Evidence]) -> None:
        stage.layout("fit fit train", "fit fit test", "gauges gamma ratio", heights=(1, 1, 1.1))
        plot = self.fit_plot(stage, "fit", "")
        self.draw_data(plot)
        self.draw_range(plot)
        if self.show_plain and (plain := at.lately(self.finished_fit, 0.0)):
            plot.line(plain.curve, "second", 1.5, alpha=0.55, name="no penalty")
            mark_exits(plot, plain.curve[:, 0], plain.curve[:, 1], "second")
        self.draw_network(plot, at.step.x)
        self.draw_gauges(stage, at.step)

        n, count = len(at.step.x), len(self.data.t)
        for name, title, values, color, least in (
            ("train", "Training error $E_D$", at.series("error"), "accent", (0.001, 100)),
            ("test", "Test error", at.series("test"), "teal", (0.01, 10)),
            ("ratio", "Ratio $α/β$", at.series("alpha") / at.series("beta"), "second", (1e-4, 1)),
            ("gamma", "Effective parameters $γ$", at.series("gamma"), "purple", (1, max(200, 2 * n, 2 * count))),
        ):
            traces = [Trace(np.clip(values, 1e-12, 1e12), color)]
            plot = history(stage, at, name, title, traces, log=True, log_steps=True, least=least)
        plot.hline(n, "muted", name=f"$n$ = {n}")
        plot.hline(count, "muted", dash="dot", name=f"$N$ = {count}")

    def draw_gauges(self, stage: Stage, step: Evidence) -> None:
        canvas = stage.canvas("gauges", "", 220, 150, stretch=True)
        n, top = len(step.x), 1.25 * max(self.noise, step.noise, 0.2)
        gauges = [(f"$γ$ = {num(step.gamma, 3)} of {n} in use", step.gamma / n, "purple")]
        gauges += [(f"estimated noise {num(step.noise, 3)}", step.noise / top, "second")]
        gauges += [] if len(self.points) else [(f"true noise {num(self.noise, 3)}", self.noise / top, "muted")]
        for y, (text, share, color) in zip((108, 54, 8), gauges, strict=False):
            canvas.box((4, y), (216, y + 15), "grid")
            canvas.box((4, y), (4 + 212 * share, y + 15), color)
            canvas.text((2, y + 15), text, color, 1.1, "above right")

    def working(self, at: Moment[Evidence]) -> list[str]:
        step, count = at.step, len(self.data.t)
        gamma, size, error = num(step.gamma), num(step.x @ step.x), num(step.error)
        beta = f"{frac('N − γ', '2E_D')} = {frac(f'{count} − {gamma}', f'2·{error}')} = {num(step.beta)}"
        return [
            f"$γ = n − 2α \\text{{tr}}(𝐇⁻¹) = {gamma}$" if at.k else f"At the start $γ = n = {gamma}$",
            f"$α = {frac('γ', '2E_W')} = {frac(gamma, f'2·{size}')} = {num(step.alpha)}$",
            f"$β = {beta}$" if count > step.gamma else f"$β = 1$ for as long as $γ ≥ N = {count}$",
            f"Ratio: $α/β = {num(step.alpha / step.beta)}$",
            f"Noise: $1/\\sqrt{{2β}} = {num(step.noise)}$",
            *self.ending(at),
        ]
