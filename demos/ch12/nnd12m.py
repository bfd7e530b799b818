"""Levenberg-Marquardt backpropagation.

Lowering μ after each success and raising it after each failure finds the minimum in about ten iterations.

Do: Drag the start, or sweep μ and ϑ and watch the path switch valleys. Step back to see the trials that were rejected.
Book: p. 12-21
Topics: LMBP, Levenberg-Marquardt, Gauss-Newton, Jacobian, nonlinear least squares, comparison of methods
Order: 8
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.error_surface import marquardt_curve
from nndgui.engine.optimizers import Damped, levenberg_marquardt
from nndgui.model.demo import OPEN, STEP, Challenge, Changes, action
from nndgui.model.notation import col, count, num
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.sketch import pairs

from ._descent import Descent, Track
from ._surface_view import draw_network_views, lay_out, start_handle

MUS = np.logspace(-8, 3, 89)
MOST_LABELS = 4


class LevenbergMarquardt(Descent[Damped]):
    mu = Number(0.002, "first μ", 1e-4, 1e3, log=True)
    mu_factor = Number(5, "factor ϑ", 1.1, 10, limits=(1.01, 1e6), help="μ is divided or multiplied by this.")
    max_steps = Descent.max_steps.but(50, hi=500, limits=(0, 5000))

    first = ("mu", "mu_factor", "max_steps", "x0")
    presets = {
        "Figure 12.18": {},
        "The book's μ taken literally": {"mu": 0.01},
        "Local minimum": {"x0": [-3, 10]},
        "All methods": {"compare": ["nnd12sd1", "nnd12mo", "nnd12vl", "nnd12cg"]},
    }
    challenges = (
        Challenge(
            "Change only μ, and end at the local minimum.",
            lambda d, r: list(d.x0) == [-4, -4] and abs(r["x"][1] - 38.6) < 0.5,
            {"mu": 0.01},
        ),
        Challenge(
            "Find a start that converges in five iterations or fewer.",
            lambda d, r: r["status"] == "converged" and r["f"] < 1e-9 and 0 < r["iterations"] <= 5,
            {"x0": [10, 1.2]},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Damped]:
        return levenberg_marquardt(objective, x0, self.mu, self.mu_factor)

    def cost(self, step: Damped) -> int:
        return 2 + len(step.rejected)

    @action("Open this step")
    def open_step(self, at: Moment[Damped]) -> Changes:
        """See what every μ would do from the present point."""
        return {OPEN: self.shared_with("nnd12ms", x0=at.step.x, mu=min(at.step.mu, 1e9))}

    def results(self, at: Moment[Damped]) -> dict[str, Any]:
        return super().results(at) | {"mu": at.step.mu, "rejected": len(at.step.rejected)}

    def remark(self, at: Moment[Damped]) -> str:
        if at.status != "running":
            return ""
        if failed := len(at.step.rejected):
            return f"It took {count(failed, 'rejection')} to find a safe μ."
        return "The first trial worked, so μ falls." if at.k else ""

    def draw(self, stage: Stage, at: Moment[Damped]) -> None:
        lay_out(stage, self, "error", "mu", "table")
        tracks, steps = self.tracks(at), at.run.steps
        plot = self.surface_plot(stage, at, tracks)
        self.draw_trials(plot, at)
        self.draw_path(plot, at, "LMBP" if self.compare else "")
        start_handle(plot, self)
        draw_network_views(stage, self, at.glide("x"))
        self.draw_error(stage, at, tracks)
        self.draw_mu(stage, at, tracks)
        stage.table(
            "table",
            "",
            ["$k$", "$F$", "next $μ$", "rejected"],
            at.count,
            lambda k: [str(k), steps[k].f, steps[k].mu, str(len(steps[k].rejected))],
            current=at.k,
            click=lambda k: {STEP: k},
            shares=[1, 3, 3, 2.6],
            digits=3,
        )

    def draw_trials(self, plot: Plot, at: Moment[Damped]) -> None:
        """All steps that this iteration could have taken, and those of them that it tried in vain."""
        x, rejected = at.previous.x, at.step.rejected
        plot.line(x + marquardt_curve(*self.errors.normal_equations(x), MUS), "muted", 1.0)
        trials = [trial for _, trial in rejected]
        plot.dots(trials, "bad", 12, shape="cross", name="" if self.compare else "rejected trial")
        seen = plot.area.mask(plot.px(trials))
        for i in np.flatnonzero(seen)[:: -(int(seen.sum() - 1) // MOST_LABELS + 1) or 1]:
            plot.label(trials[i], f"$μ = {num(rejected[i][0], 2)}$", "bad", side="left", gap=12)
        if len(beyond := np.flatnonzero(~seen)):
            mus = [num(rejected[i][0], 2) for i in beyond]
            listed = ", ".join(mus if len(mus) < MOST_LABELS else [mus[0], "…", mus[-1]])
            plot.pointer_to(trials[beyond[-1]], "bad", f"$μ = {listed}$")

    def draw_mu(self, stage: Stage, at: Moment[Damped], tracks: Sequence[Track]) -> None:
        mu = at.series("mu")
        y = Axis("$μ$", *span(mu, least=(1e-8, 1e2), log=True), log=True)
        plot, places = self.over_time(stage, at, "mu", "", y, tracks)
        plot.text((plot.right, plot.top), "steepest descent", "muted", 0.85, "below left")
        plot.text((plot.left, plot.bottom), "Gauss-Newton", "muted", 0.85, "above right")
        self.draw_curve(plot, at, pairs(places, mu), "purple")

    def working(self, at: Moment[Damped]) -> list[str]:
        step, lines = at.step, ["$Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{−1}𝐉ᵀ𝐞$"]
        if at.k:
            used = step.rejected[-1][0] * self.mu_factor if step.rejected else at.previous.mu
            if failed := [num(mu, 3) for mu, _ in step.rejected[-3:]]:
                lines += [f"Failed $μ$: ${', '.join(failed)}$"]
            lines += [f"$μ = {num(used, 3)}$: $Δ𝐱 = {col(step.x - at.previous.x, 3)}$"]
        return [*lines, f"Next: $μ = {num(step.mu, 3)}$", *super().working(at)]
