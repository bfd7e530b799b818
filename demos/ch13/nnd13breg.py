"""Bayesian regularization.

The data alone set the size of the penalty. A large network then uses only a few of its parameters.

Do: Add hidden neurons, and see that γ does not grow. Then raise the frequency, and see γ grow.
Book: p. 13-19
Also: nnd17breg
Topics: generalization, GNBR, evidence, effective number of parameters, noise estimate
Order: 3
"""

import math
from collections.abc import Generator
from enum import StrEnum
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Featured,
    Figure,
    Moment,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    answer,
    frac,
    history,
    num,
    pairs,
)
from nndgui.engine.supervised.regularization import Evidence, bayesian_regularization, until_settled

from ..families.samples import LEAST_MU, draw_editable_targets
from ._exits import mark_exits
from ._fit import NOISE_NEEDS_GENERATED_DATA, NoisyFit, ending

IN_USE, UNREGULARIZED = "purple", "second"


def draw_parameters_in_use(stage: Stage, at: Moment[Evidence]) -> None:
    """A square for each parameter, of which γ are filled."""
    n, gamma = len(at.step.x), at.step.gamma
    width, height, caption = 380, 200, 44
    canvas = stage.canvas("gauges", _("The effective number of parameters, $γ$"), width, height)
    columns = math.ceil(math.sqrt(n * width / (height - caption)))
    pitch = min(width / columns, (height - caption) / math.ceil(n / columns))
    row, column = np.divmod(np.arange(n), columns)
    corners = pairs((width - pitch * columns) / 2 + pitch * column, height - caption - pitch * (row + 1))
    side = 0.85 * pitch
    canvas.boxes(corners, corners + side, color="edge")
    filled = np.clip(gamma - np.arange(math.ceil(gamma)), 0, 1)[:n]
    canvas.boxes(corners[: len(filled)], corners[: len(filled)] + side * pairs(filled, 1), color=IN_USE)
    said = _("{gamma} of {n} are in use").format(gamma=num(gamma, digits=3), n=n)
    canvas.text((width / 2, height - caption / 2), said, color=IN_USE, size=1.7, bold=True, fit=width)


def draw_course(
    stage: Stage, at: Moment[Evidence], name: str, title: str, values: Array, least: tuple[float, float], color: str
) -> Plot:
    """One quantity against the step, on logarithmic axes as in Figure 13.8."""
    trace = Trace(np.clip(values, 1e-12, 1e12), color=color)
    return history(stage, at, name, title, [trace], log=True, log_steps=True, least=least)


def draw_ratio(stage: Stage, at: Moment[Evidence]) -> None:
    ratios = at.series("alpha") / at.series("beta")
    title = _("The data choose the penalty: $α/β$ = {ratio}").format(ratio=num(ratios[at.k], digits=2))
    draw_course(stage, at, "ratio", title, ratios, (1e-4, 1), "ink")


def draw_training_error(stage: Stage, at: Moment[Evidence]) -> None:
    draw_course(stage, at, "train", _("The training error $E_D$"), at.series("error"), (0.1, 100), "accent")


def draw_test_error(stage: Stage, at: Moment[Evidence]) -> None:
    draw_course(stage, at, "test", _("The error from the true function"), at.series("test"), (0.01, 10), "accent")


def draw_gamma(stage: Stage, at: Moment[Evidence]) -> None:
    n = len(at.step.x)
    plot = draw_course(stage, at, "gamma", _("How $γ$ changes in training"), at.series("gamma"), (1, 3 * n), IN_USE)
    plot.hline(n, color="muted", label=f"$n$ = {n}")


class BayesianRegularization(NoisyFit[Evidence]):
    max_steps = NoisyFit.max_steps.but(300)
    show_plain = Switch(
        True, _("Fit with no penalty"), place="stage", help=_("Show the same network, trained without a penalty.")
    )

    first = ("hidden", "noise", "frequency")
    needs = (NOISE_NEEDS_GENERATED_DATA,)
    presets = {
        "Figure 13.7": {"show_plain": False},
        "Twice the neurons": {"hidden": 40},
        "Harder function": {"frequency": 4, "samples": 40},
        "Every parameter needed": {"hidden": 3, "frequency": 2, "samples": 40, "noise": 0.1},
    }
    challenges = (
        Challenge(
            _("Give the network a task that needs more than 15 parameters."),
            lambda d, r: r["status"] != Status.RUNNING and r["gamma"] > 15,
            presets["Harder function"],
        ),
        Challenge(
            _("Find a network so small that it uses 90% of its parameters."),
            lambda d, r: r["status"] != Status.RUNNING and r["gamma"] > 0.9 * len(r["x"]),
            presets["Every parameter needed"],
        ),
    )

    def steps(self) -> Steps[Evidence]:
        method = bayesian_regularization(self.errors, self.start(), self.mu, self.mu_factor, LEAST_MU)
        test = self.test

        def tested() -> Generator[Evidence, None, StrEnum]:
            for step in method:
                yield step._replace(test=test.value(step.x))
            return Status.STALLED

        return until_settled(tested(), self.max_steps)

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
        values = {"gamma": num(step.gamma, digits=3), "n": len(step.x), "noise": num(step.noise, digits=2)}
        if at.status == Status.RUNNING:
            return Verdict(
                _("Training has not finished. The network uses {gamma} of its {n} parameters.").format(**values)
            )
        if step.gamma < 1:
            return Verdict(
                _("The fit is a flat line: the method treats everything as noise. Try more neurons or points."),
                "bad",
            )
        if step.gamma > 0.9 * len(step.x):
            return Verdict(
                _("The network may be too small: it uses {gamma} of its {n} parameters.").format(**values), "warn"
            )
        if step.gamma > len(self.data.t) - 0.5:
            return Verdict(
                _("The method finds no noise: it uses one parameter for each point, {gamma} of {n}.").format(**values),
                "warn",
            )
        said = _("The data need only {gamma} of the {n} parameters. The noise is estimated as {noise}.")
        return Verdict(said.format(**values), "good")

    def draw(self, stage: Stage, at: Moment[Evidence]) -> None:
        stage.show(
            Figure("fit", _("The fit"), self.draw_fit),
            Figure("gauges", _("Parameters in use"), draw_parameters_in_use),
            Figure("ratio", _("The ratio α/β"), draw_ratio),
            more=[
                Figure("gamma", _("γ during training"), draw_gamma),
                Figure("train", _("Training error"), draw_training_error),
                Figure("test", _("Test error"), draw_test_error),
            ],
        )

    def draw_fit(self, stage: Stage, at: Moment[Evidence]) -> None:
        plot = self.fit_plot(stage, "fit", _("The penalty keeps the network from fitting the noise"))
        draw_editable_targets(plot, self.data)
        self.draw_range(plot)
        if self.show_plain and not at.asking and (plain := at.side_result(self.finished_fit, 0.0, stale=True)):
            plot.line(plain.curve, color=UNREGULARIZED, width=2, name=_("no penalty"))
            mark_exits(plot, plain.curve[:, 0], plain.curve[:, 1], UNREGULARIZED)
        self.draw_network(plot, at.step.x, name=_("Bayesian regularization"))

    def working(self, at: Moment[Evidence]) -> list[str]:
        step, points = at.step, len(self.data.t)
        gamma = num(step.gamma)
        alpha, beta = frac("γ", "2E_W"), frac("N − γ", "2E_D")
        if not at.asking:  # these numbers are results of the step too
            alpha += " = " + frac(gamma, f"2·{num(step.x @ step.x)}")
            beta += " = " + frac(f"{points} − {gamma}", f"2·{num(step.error)}")
        lines: list[str] = [
            Featured(f"$γ = n − 2α \\text{{tr}}(𝐇⁻¹) = {answer(gamma)}$" if at.k else f"$γ = n = {answer(gamma)}$"),
            Featured(f"$α = {alpha} = {answer(num(step.alpha))}$"),
        ]
        if points > step.gamma:
            lines.append(Featured(f"$β = {beta} = {answer(num(step.beta))}$"))
        else:
            lines.append(_("$β = 1$ for as long as $γ ≥ N = {points}$.").format(points=points))
        noise = f"1/\\sqrt{{2β}} = {answer(num(step.noise))}"
        return [*lines, _("The estimate of the noise is ${noise}$.").format(noise=noise), *ending(at)]
