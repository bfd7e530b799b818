"""Early stopping.

The training error keeps falling while the validation error turns upward. Keep the weights at the turn.

Do: Click the error plot to go to a step. In the right plot, drag, add or right-click points; a double click moves one
to the other set.
Book: p. 13-8
Topics: generalization, overfitting, validation set, cross-validation, extrapolation
Order: 1
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import num
from nndgui.model.parameters import Choice, Integer, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.editing import edit_points
from nndgui.picture.history import Trace, history

from ._data import POINTS, TARGETS, Examples, check_pairs
from ._fit import TEST_INPUTS, NoisyFit, mark_exits


class Watched(NamedTuple):
    """`best` is the step with the lowest validation error so far."""

    x: Array
    mu: float
    train: float
    validation: float | None
    best: int


class EarlyStopping(NoisyFit[Watched]):
    noise = NoisyFit.noise.but(0.3)
    stop_early = Switch(False, "stop early", help="End the run when the patience is used up.")
    patience = Integer(10, "patience", 1, 50, limits=(1, 5000), help="Steps without a new best before stopping.")
    init = NoisyFit.init.but("small")
    use_validation = Switch(True, "use a validation set", group="More")
    validation_points = POINTS.but(label="own validation inputs p", beside=("validation_targets",))
    validation_targets = TARGETS.but(label="validation targets t")
    adds = Choice("training", "a click adds", {"training": "Add ○", "validation": "Add △"}, place="stage")

    first = ("noise", "hidden", "stop_early", "patience", "samples", "frequency")
    presets = {
        "Figure 13.4": {"noise": 0.2, "max_steps": 100},
        "Stop in time": {"stop_early": True},
        "Fast training": {"mu": 0.01, "mu_factor": 10},
        "No noise": {"noise": 0},
        "Extrapolation (like Figure 13.1)": {"data_range": [-1, 0]},
    }
    challenges = (
        Challenge(
            "Make training stop by itself, keeping a test error below 0.05.",
            lambda d, r: r["status"] == "finished" and r["best_test_error"] < 0.05,
            {"stop_early": True},
        ),
        Challenge(
            "Find a patience so short that training stops before the curve is learned.",
            lambda d, r: r["status"] == "finished" and r["best_test_error"] > 0.15,
            {"stop_early": True, "patience": 1, "frequency": 2},
        ),
    )

    def check(self) -> None:
        super().check()
        check_pairs(self, "validation_points", "validation_targets")

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | {"noise": Adjust(enabled=not (len(self.points) and len(self.validation_points)))}

    @derived
    def validation(self) -> Examples:
        if not self.use_validation:
            return Examples(np.zeros((0, 1)), np.zeros(0))
        if len(self.validation_points):
            return Examples(self.validation_points, self.validation_targets)
        p = np.unique(self.data.p)[:, None]
        return self.measured((p[:-1] + p[1:]) / 2, "validation noise")

    @derived
    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        p, t = np.vstack([self.data.rows, self.validation.rows]).T
        return span(p, least=(-1.06, 1.06)), span(t, least=(-1.5, 1.5))

    def steps(self) -> Steps[Watched]:
        held_out = self.errors_on(self.validation) if len(self.validation.t) else None
        training, k, best, lowest = self.train(), 0, 0, np.inf
        while True:
            try:
                step = next(training)
            except StopIteration as end:
                return end.value
            error = held_out.value(step.x) if held_out else None
            if error is None or error < lowest:
                best, lowest = k, error or 0.0
            yield Watched(step.x, step.mu, step.f, error, best)
            if self.stop_early and k - best >= self.patience:
                return "finished"
            k += 1

    def results(self, at: Moment[Watched]) -> dict[str, Any]:
        best = at.run.steps[at.step.best]
        kept = {
            "best_step": at.step.best,
            "best_x": best.x,
            "best_validation_error": best.validation,
            "best_test_error": self.test.value(best.x),
        }
        found = dict.fromkeys(kept) if best.validation is None else kept
        return super().results(at) | {"validation_error": at.step.validation} | found

    def strays(self, x: Array) -> bool:
        """Whether a network follows the true function among the data, but not beyond them."""
        beyond = ((self.data.p.min() > TEST_INPUTS) | (self.data.p.max() < TEST_INPUTS))[:, 0]
        if beyond.mean() < 0.1 or beyond.all():
            return False
        errors = np.square(self.output(x, TEST_INPUTS) - self.truth(TEST_INPUTS))
        return bool(errors[~beyond].mean() < 0.1 and errors[beyond].mean() > 0.25)

    def verdict(self, at: Moment[Watched]) -> Verdict:
        now, best = at.step, at.run.steps[at.step.best]
        if now.validation is None or best.validation is None:
            return Verdict(f"{self.progress(at)}. With no validation point, nothing can tell when to stop.", "warn")
        if at.status == "finished":
            return Verdict(f"Stopped early at step {at.k}. The weights to keep are those of step {now.best}.", "good")
        if at.status != "running" and self.strays(best.x):
            return Verdict("\\bold{Extrapolation:} even the best network fits only where there are data.", "warn")
        if now.validation > 1.2 * best.validation + 1e-4:
            change = f"{num(best.validation, 3)} at step {now.best} to {num(now.validation, 3)}"
            return Verdict(f"\\bold{{Overfitting:}} the validation error rose from {change} at step {at.k}.", "warn")
        where = "its lowest so far" if now.best == at.k else "close to its lowest"
        return Verdict(f"{self.progress(at)}: the validation error, {num(now.validation, 3)}, is {where}.")

    @action("Discard my points", enabled=lambda demo: len(demo.points) or len(demo.validation_points))
    def discard(self, at: Moment[Watched]) -> Changes:
        """Go back to generated training and validation data."""
        return {**super().discard(at), "validation_points": [], "validation_targets": [], "use_validation": True}

    def edited(self, rows: Array) -> Changes | None:
        """Rows (p, t, 1 if held out) as both sets. One training point must stay."""
        held = rows[:, 2] > 0
        training = super().edited(rows[~held, :2])
        validation = {"validation_points": rows[held, :1], "validation_targets": rows[held, 1]}
        return training and {**training, **validation, "use_validation": bool(held.any())}

    def draw_fit(self, stage: Stage, name: str, title: str, x: Array, color: str) -> Plot:
        title += f": test error {num(self.test.value(x), 2)}, $E_W$ = {num(x @ x, 3)}"
        plot = self.fit_plot(stage, name, title, "")
        plot.dots(self.data.rows, "ink", 8, shape="ring")
        plot.dots(self.validation.rows, "second", 8, shape="triangle")
        self.draw_network(plot, x, color, "")
        return plot

    def draw(self, stage: Stage, at: Moment[Watched]) -> None:
        stage.layout("best now", "errors errors", heights=(1.15, 1))
        best, watched = at.run.steps[at.step.best], at.step.validation is not None
        self.draw_fit(stage, "best", f"{'Best' if watched else 'Last'}, step {at.step.best}", best.x, "good")
        plot = self.draw_fit(stage, "now", f"Now, step {at.k}", at.step.x, "accent")
        held = np.arange(len(self.data.t) + len(self.validation.t)) >= len(self.data.t)
        rows = np.column_stack([np.vstack([self.data.rows, self.validation.rows]), held])

        def swapped(q: int, _: Array) -> Changes | None:
            return self.edited(replaced(rows, (q, 2), not held[q]))

        edit_points(plot, "point", rows, self.edited, new=(self.adds == "validation",), double=swapped)
        self.draw_range(plot)

        train, validation = at.series("train"), at.series("validation")
        traces = [Trace(train, "accent", "training points ○"), Trace(validation, "second", "validation points △")]
        lo, hi = span(validation, train[0], least=(0.01, 1000), log=True)
        plot = history(
            stage, at, "errors", "Sum of squared errors", traces, log=True, log_steps=True, limits=(max(lo, 1e-8), hi)
        )
        steps = np.arange(1, at.k + 2)
        mark_exits(plot, steps, train[: at.k + 1], "accent")
        if best.validation is None:
            plot.note("There is no validation point.", "warn", "above")
            return
        for k in np.flatnonzero(np.arange(at.count) - at.series("best") >= self.patience)[:1]:
            plot.vline(k + 1, "muted", label=f"{'stops' if self.stop_early else 'would stop'} at {k}")
        since = slice(at.step.best, at.k + 1)
        plot.band(steps[since], best.validation, validation[since], "second", 0.22, name="overfitting")
        star = (at.step.best + 1, best.validation)
        plot.dots(star, "good", 15, shape="star")
        if plot.area.grown(1).holds(*plot.px(star)[0]):  # whole, even on the first or the last step
            plot.lift()
        plot.label(star, "best", "good", side="above", gap=9)

    def working(self, at: Moment[Watched]) -> list[str]:
        now, best = at.step, at.run.steps[at.step.best]
        lines = [f"Training: $E_D = Σ(t − a)² = {num(now.train)}$"]
        if now.validation is not None:
            lines += [
                f"Validation: $Σ(t − a)² = {num(now.validation)}$",
                f"Lowest: ${num(best.validation)}$, at step {now.best}",
                f"Steps since then: {at.k - now.best}, with a patience of {self.patience}",
            ]
        if at.status == "running":
            lines += [f"# The next step, with μ = {num(now.mu, 3)}", "$Δ𝐱 = −[𝐉ᵀ𝐉 + μ𝐈]⁻¹𝐉ᵀ𝐞$"]
        return lines + self.ending(at)
