"""Levenberg-Marquardt backpropagation.

This method lowers μ after each success, and raises it after each failure. It needs very few steps.

Do: Go through the steps to see the rejected trials. Drag the start, or change μ.
Book: p. 12-21
Topics: LMBP, Levenberg-Marquardt, Gauss-Newton, Jacobian, nonlinear least squares, comparison of methods
Order: 8
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    OPEN,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Number,
    Plot,
    Stage,
    Status,
    _,
    action,
    answer,
    col,
    mat,
    ngettext,
    num,
    span,
    sub,
)
from nndgui.engine.optimization.optimizers import Damped, levenberg_marquardt
from nndgui.model.changes import FIGURES
from nndgui.picture.history import last_step_shown

from ._descent import Descent
from ._surface import NetworkSurface
from ._surface_view import BOOK_NOTE, MAIN, start_handle
from ._tracks import Track

MOST_LABELS = 4
MARGIN = 0.5
"""In steps, beyond the last one on the plot of μ."""
REJECTED, SUCCESS = "bad", "good"
ALONE: dict[str, Any] = {"compare": [], STEP: END}
WITH_ERROR: dict[str, Any] = {FIGURES: ["contours", "error"]}


class LevenbergMarquardt(Descent[Damped]):
    mu = Number(0.002, _("first $μ$"), 1e-4, 1e3, log=True)
    mu_factor = Number(5, _("factor $ϑ$"), 1.1, 10, limits=(1.01, 1e6), help=_("μ is divided or multiplied by this."))
    max_steps = Descent.max_steps.but(50, hi=500, limits=(0, 5000))
    compare = Descent.compare.but(["nnd12sd1"])
    ground = NetworkSurface()

    first = ("mu", "mu_factor", "x0")
    opens_at = 9
    close_up = True
    presets = {
        "Figure 12.18": ALONE | WITH_ERROR | {BOOK_NOTE: True},
        "The book's μ taken literally": ALONE | {"mu": 0.01},
        "Local minimum": ALONE | {"x0": [-3, 10]},
        "All methods": WITH_ERROR | {"compare": ["nnd12sd1", "nnd12mo", "nnd12vl", "nnd12cg"], STEP: END},
    }
    challenges = (
        Challenge(
            _("Change only μ, so that the last step is in the local minimum."),
            lambda d, r: list(d.x0) == [-4, -4] and abs(r["x"][1] - 38.6) < 0.5,
            {"mu": 0.01},
        ),
        Challenge(
            _("Find a start that reaches the minimum in five steps or fewer."),
            lambda d, r: 0 < (r["arrival"] or 0) <= 5,
            {"x0": [10, 1.2]},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Damped]:
        return levenberg_marquardt(objective, x0, self.mu, self.mu_factor)

    def cost(self, step: Damped) -> int:
        return 2 + len(step.rejected)

    @action(_("Open this step"))
    def open_step(self, at: Moment[Damped]) -> Changes:
        """See which step each μ would give from the present point."""
        return {OPEN: ("nnd12ms", self.ground.values_for_sibling() | {"x0": at.step.x, "mu": min(at.step.mu, 1e9)})}

    def results(self, at: Moment[Damped]) -> dict[str, Any]:
        return super().results(at) | {"mu": at.step.mu, "rejected": len(at.step.rejected)}

    def remark(self, at: Moment[Damped]) -> str:
        if at.status != Status.RUNNING or not at.k or self.at_minimum(at.step.f):
            return ""
        if failed := len(at.step.rejected):
            text = ngettext("{count} trial failed and raised $μ$.", "{count} trials failed and raised $μ$.", failed)
            return text.format(count=failed)
        return _("The first trial lowered the error.")

    def draw(self, stage: Stage, at: Moment[Damped]) -> None:
        stage.show(
            Figure("contours", _("Paths"), self.draw_contours),
            Figure("mu", _("Damping μ"), self.draw_mu),
            more=[
                Figure("error", _("Error"), self.draw_error),
                Figure("table", _("Table"), self.draw_table),
                *self.network_figures(at),
            ],
            share=0.58,
        )

    def name_at_tip(self, rival: Track, k: int) -> str:
        k = min(k, len(rival.x) - 1)
        return ngettext("{name} after {k} step", "{name} after {k} steps", k).format(name=rival.name, k=k)

    def draw_contours(self, stage: Stage, at: Moment[Damped]) -> None:
        title = _("A larger $μ$ gives a shorter trial") if at.step.rejected else _("The method takes a few long steps")
        plot = self.surface_plot(stage, at, title)
        self.draw_trials(plot, at)
        self.draw_path(plot, at)
        plot.dots(at.series("x")[: at.k], color=MAIN, size=11)
        start_handle(plot, self.ground)
        if BOOK_NOTE.of(at.display):
            text = _("The book gives $μ = 0.01$, but its program divides $μ$ by 5 before the first trial.")
            plot.note(text, color="ink", side="above")

    def draw_trials(self, plot: Plot, at: Moment[Damped]) -> None:
        """The rejected trials of this step. Those out of view are named at the edge."""
        if not at.step.rejected:
            return
        mus = [num(mu, digits=2) for mu, _trial in at.step.rejected]
        trials = np.array([trial for _mu, trial in at.step.rejected])
        plot.segments(at.previous.x, trials, color=REJECTED, width=1.5, dash="dash")
        plot.dots(trials, color=REJECTED, size=14, shape="cross", name=_("rejected trial"))
        in_view = plot.area.mask(plot.px(trials))
        seen, beyond = np.flatnonzero(in_view), np.flatnonzero(~in_view)
        spacing = max(len(seen) - 1, 0) // MOST_LABELS + 1
        for i in seen[::-1][::spacing]:
            plot.label(trials[i], f"$μ = {mus[i]}$", color=REJECTED, side="right", gap=12)
        if len(beyond):
            listed = [mus[i] for i in beyond] if len(beyond) < MOST_LABELS else [mus[beyond[0]], "…", mus[beyond[-1]]]
            plot.pointer_to([at.previous.x, trials[beyond[-1]]], color=REJECTED, label=f"$μ = {', '.join(listed)}$")

    def successful_mu(self, at: Moment[Damped]) -> float:
        """The μ of the trial that became this step."""
        return at.step.rejected[-1][0] * self.mu_factor if at.step.rejected else at.previous.mu

    def draw_mu(self, stage: Stage, at: Moment[Damped]) -> None:
        """The μ of every trial, above the step that it belongs to."""
        trials: list[tuple[int, float]] = []
        failed: list[bool] = []
        for k in range(1, at.count):
            rejected = [(k, mu) for mu, _trial in at.at(k).step.rejected]
            trials += [*rejected, (k, self.successful_mu(at.at(k)))]
            failed += [*(True for _trial in rejected), False]
        points, is_failure = np.reshape(trials, (-1, 2)), np.array(failed, dtype=bool)
        so_far = points[:, 0] <= at.k
        title = _("A success lowers $μ$, and a failure raises it")
        last = last_step_shown(at)
        across = Axis(_("step"), 0, last + MARGIN, whole=True)
        up = Axis("$μ$", *span(self.mu, points[:, 1] * 1.5, points[:, 1] / 1.5, log=True), log=True)
        plot = stage.plot("mu", title, across, up)
        plot.background("step in mu", place=lambda point: {STEP: max(round(point[0]), 0)})
        plot.line(points, color="muted", width=1.6, alpha=0.4, pin=True)
        plot.line(points[so_far], color="muted", width=2.4)
        successes, failures = points[so_far & ~is_failure], points[so_far & is_failure]
        plot.dots(successes, color=SUCCESS, size=15)
        plot.dots(failures, color=REJECTED, size=17, shape="cross")
        if len(successes):
            plot.label(successes[0], _("success"), color=SUCCESS, size=1.2, gap=10, bold=True)
        if len(failures):
            plot.label(failures[0], _("failure"), color=REJECTED, size=1.2, side="below", gap=12, bold=True)
        if (arrival := self.results(at)["arrival"]) and arrival <= len(successes):
            text = _("minimum\nat step {k}").format(k=arrival)
            plot.label(successes[arrival - 1], text, color="ink", size=1.1, side="below left", gap=10, bold=True)

    def draw_error(self, stage: Stage, at: Moment[Damped]) -> None:
        self.draw_errors(stage, at, self.error_plot(_("The error at each step")))

    def draw_table(self, stage: Stage, at: Moment[Damped]) -> None:
        steps = at.steps
        stage.table(
            "table",
            _("The error and $μ$ after each step"),
            ["$k$", "$F$", "$μ$", _("rejected trials")],
            at.count,
            lambda k: [str(k), steps[k].f, steps[k].mu, str(len(steps[k].rejected))],
            current=at.k,
            click=lambda k: {STEP: k},
            shares=[1, 3, 3, 3],
            digits=3,
        )

    def working(self, at: Moment[Damped]) -> list[str]:
        step, before = at.step, at.previous
        lines: list[str] = [Featured("$Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{−1}𝐉ᵀ𝐞$")]
        if not at.k:
            return [*lines, f"$𝐱₀ = {col(step.x)}$,  $μ = {num(step.mu, digits=3)}$"]
        used = self.successful_mu(at)
        jtj, jte = self.ground.errors.normal_equations(before.x)
        return [
            *lines,
            f"$𝐉ᵀ𝐉 = {mat(jtj)}$",
            f"$𝐉ᵀ𝐞 = {col(jte)}$,  $𝐱{sub(at.k - 1)} = {col(before.x)}$",
            _("The first trial has $μ = {mu}$.").format(mu=num(before.mu, digits=3)),
            _("The error first falls with $μ = {mu}$.").format(mu=answer(num(used, digits=3))),
            Featured(f"$𝐱{sub(at.k)} = 𝐱{sub(at.k - 1)} + Δ𝐱 = {answer(col(step.x))}$"),
            _("The next step begins with $μ/ϑ = {mu}$.").format(mu=answer(num(step.mu, digits=3))),
        ]
