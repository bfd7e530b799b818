"""Early stopping.

The training error keeps falling, but the validation error rises again. We keep the weights from its lowest point.

Do: Click the error plot to go to a step. In the plot “Now”, drag a point, or double-click it to move it to the other
set.
Book: p. 13-8
Topics: generalization, overfitting, validation set, cross-validation, extrapolation
Order: 1
"""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    action,
    answer,
    derived,
    edit_points,
    history,
    num,
    span,
)
from nndgui.engine.arrays import replaced
from nndgui.model.parameters import OptionalInteger

from ..families.checks import check_lengths
from ..families.samples import DataSource, Examples, draw_targets, own_points
from ._fit import DATA, NoisyFit, ending
from ._repeats import Repeats

TRAINING, VALIDATION, BEST, NOW = "ink", "second", "green", "accent"
NAMES = (_("training error ○"), _("validation error △"))
FIGURE_13_4 = {"noise": 0.2, "max_steps": 100}
SQUARED_ERRORS = "\\sum_{q=1}^{Q}(t_q − a_q)²"


class Watched(NamedTuple):
    """A step with its errors. `best` is the step with the lowest validation error so far."""

    x: Array
    mu: float
    train: float
    validation: float | None
    best: int


def best_of(at: Moment[Watched]) -> Watched:
    return at.at(at.step.best).step


class EarlyStopping(NoisyFit[Watched]):
    noise = NoisyFit.noise.but(0.3)
    stop_early = Switch(False, _("stop early"), help=_("End the run when the validation error no longer improves."))
    patience = Integer(
        10,
        _("patience"),
        1,
        50,
        limits=(1, 5000),
        help=_("Training stops after so many steps without a lower validation error."),
    )
    init = NoisyFit.init.but("small")
    use_validation = Switch(True, _("use a validation set"), group="More")
    validation_samples = OptionalInteger(
        None,
        _("validation points"),
        1,
        40,
        limits=(1, 200),
        group=DATA,
        help=_("They are evenly spaced. By default there is one between each two training points."),
    )
    repeats = Repeats()
    validation_points = DataSource.points.but(label=_("your own validation inputs $p$"), beside=("validation_targets",))
    validation_targets = DataSource.targets.but(label=_("validation targets $t$"))
    adds = Choice("training", _("a click adds"), {"training": _("Add ○"), "validation": _("Add △")}, place="stage")

    first = ("noise", "hidden", "stop_early")
    needs = (
        Needs(
            "noise noise_kind",
            "points",
            EMPTY,
            unless=lambda demo: demo.use_validation and not len(demo.validation_points),
        ),
        Needs("validation_points validation_targets", "use_validation", True, implied=True),
        Needs("stop_early patience validation_samples", "use_validation", True),
        Needs("validation_samples", "validation_points", EMPTY),
    )
    presets = {
        "Figure 13.4": FIGURE_13_4,
        "Stop in time": {"stop_early": True},
        "Fast training": {"mu": 0.01, "mu_factor": 10},
        "No noise": {"noise": 0},
        "Extrapolation (like Figure 13.1)": {"data_range": [-1, 0]},
    }
    challenges = (
        Challenge(
            _("Make training stop by itself, with a test error below 0.05."),
            lambda d, r: r["status"] == Status.FINISHED and r["best_test_error"] < 0.05,
            {"stop_early": True},
        ),
        Challenge(
            _("Find a patience so short that training stops before the network has learned the curve."),
            lambda d, r: r["status"] == Status.FINISHED and r["best_test_error"] > 0.15,
            {"stop_early": True, "patience": 1, "frequency": 2},
        ),
    )

    def check(self) -> None:
        super().check()
        check_lengths(self, "validation_points", "validation_targets")
        self.check_function(self.validation.p)

    @derived
    def validation(self) -> Examples:
        if not self.use_validation:
            return Examples(np.zeros((0, 1)), np.zeros(0))
        if len(self.validation_points):
            return Examples(self.validation_points, self.validation_targets)
        p = np.unique(self.data.p)[:, None]
        if self.validation_samples:
            p = np.linspace(p[0], p[-1], self.validation_samples + 1)
        return self.measured((p[:-1] + p[1:]) / 2, "validation noise")

    @derived
    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return self.holding(np.vstack([self.data.rows, self.validation.rows]))

    def steps(self) -> Steps[Watched]:
        held_out = self.errors_on(self.validation) if len(self.validation.t) else None
        training = self.train()
        best, lowest = 0, np.inf
        for k in count():
            try:
                step = next(training)
            except StopIteration as end:
                return end.value
            error = held_out.value(step.x) if held_out else None
            if error is None or error < lowest:
                best, lowest = k, error or 0.0
            yield Watched(step.x, step.mu, step.f, error, best)
            if self.stop_early and k - best >= self.patience:
                break
        return Status.FINISHED

    def results(self, at: Moment[Watched]) -> dict[str, Any]:
        best = best_of(at)
        kept = {
            "best_step": at.step.best,
            "best_x": best.x,
            "best_validation_error": best.validation,
            "best_test_error": self.test.value(best.x),
        }
        found = dict.fromkeys(kept) if best.validation is None else kept
        return super().results(at) | {"validation_error": at.step.validation} | found

    def test_errors(self, seed: int) -> Iterator[tuple[float, float] | None]:
        """Those of the best step and of the last, with this seed and with no early end."""
        other = self.but(seed=seed, stop_early=False)
        weights, best = [], 0
        for step in other.steps():
            if step:
                weights.append(step.x)
                best = step.best
            yield None
        yield other.test.value(weights[best]), other.test.value(weights[-1])

    def strays(self, x: Array) -> bool:
        """Whether a network follows the true function among the data, but not beyond them."""
        p = self.test_inputs
        beyond = ((self.data.p.min() > p) | (self.data.p.max() < p))[:, 0]
        if beyond.mean() < 0.1 or beyond.all():
            return False
        errors = np.square(self.output(x, p) - self.truth(p))
        return bool(errors[~beyond].mean() < 0.1 and errors[beyond].mean() > 0.25)

    def verdict(self, at: Moment[Watched]) -> Verdict:
        now, best = at.step, best_of(at)
        if now.validation is None or best.validation is None:
            return Verdict(_("There is no validation point, so nothing tells us when to stop."), "warn")
        values = {"k": at.k, "best": now.best, "now": num(now.validation, 3), "lowest": num(best.validation, 3)}
        if at.status == Status.FINISHED:
            return Verdict(
                _("Training stopped early, at step {k}. We keep the weights of step {best}.").format(**values), "good"
            )
        if at.status != Status.RUNNING and self.strays(best.x):
            return Verdict(_("Even the best network fits only where there are data. It cannot extrapolate."), "warn")
        if now.validation > 1.2 * best.validation + 1e-4:
            said = _(
                "The network is overfitting: its validation error has risen from {lowest} at step {best} to {now}."
            )
            return Verdict(said.format(**values), "warn")
        if now.best == at.k and at.status == Status.RUNNING:
            return Verdict(_("This is the best network so far: its validation error is {now}.").format(**values))
        return Verdict(
            _("The network is not overfitting: its validation error, {now}, is close to the lowest.").format(**values)
        )

    @action(_("Discard my points"), enabled=lambda demo: len(demo.points) or len(demo.validation_points))
    def discard(self, at: Moment[Watched]) -> Changes:
        """Go back to generated training and validation data."""
        return {**self.source.discard(at), "validation_points": [], "validation_targets": [], "use_validation": True}

    def draw(self, stage: Stage, at: Moment[Watched]) -> None:
        errors = Figure("errors", _("Training and validation error"), self.draw_errors)
        fits = Figure("fits", _("Best and present network"), self.draw_fits)
        if repeats := self.repeats.figures(self.test_errors, [_("best step"), _("last step")]):
            stage.show(fits, errors, *repeats, share=0.5)
        else:
            stage.show(errors, fits, share=0.5)

    def draw_errors(self, stage: Stage, at: Moment[Watched]) -> None:
        train, validation = at.series("train"), at.series("validation")
        traces = [Trace(train, color=TRAINING)]
        if at.step.validation is None:
            history(stage, at, "errors", _("The training error alone cannot show overfitting"), traces, least=(0, 1))
            return
        traces.append(Trace(validation, color=VALIDATION))
        # The first errors are so large that the turn would look flat beside them.
        top = span(1.2 * validation[at.last.best :], validation[0] / 4, least=(0, 0.01))[1]
        title = _("Stop where the validation error is lowest")
        plot = history(stage, at, "errors", title, traces, label=_("sum of squared errors"), limits=(-0.02 * top, top))
        self.draw_turn(plot, at)
        for trace, name, ceiling in zip(traces, NAMES, (0.85 * top, top), strict=True):
            tip = (at.k, min(trace.values[at.k], ceiling))
            plot.label(tip, name, color=trace.color, size=1.2, side="above left", gap=16, bold=True)
        if FIGURE_13_4.items() <= self.values.items():
            plot.note(_("Figure 13.4 has other noise and logarithmic axes."), side="above right", size=0.9)

    def draw_turn(self, plot: Plot, at: Moment[Watched]) -> None:
        """The best step, the rise of the validation error since then, and where patience would end the run."""
        steps = np.arange(at.step.best, at.k + 1)
        since = at.series("validation")[steps]
        plot.band(steps, since[0], since, color=VALIDATION, alpha=0.2)
        plot.curve(steps, since, color=VALIDATION, width=3.2)
        if since[-1] - since[0] > 0.15 * plot.top:
            plot.label(
                (at.k, since[0]), _("overfitting"), color=VALIDATION, size=1.2, side="above left", gap=12, bold=True
            )
        waited = np.arange(at.count) - at.series("best")
        if (waited >= self.patience).any():
            stop = int(np.argmax(waited >= self.patience))
            said = _("stops at step {k}") if self.stop_early else _("would stop at step {k}")
            plot.vline(stop, color="muted")
            plot.label((stop, 0.85 * plot.top), said.format(k=stop), color="muted", side="right")
        star = (at.step.best, since[0])
        plot.dots(star, color=BEST, size=24, shape="star")
        if plot.area.grown(1).holds(*plot.px(star)[0]):  # whole, even on the first or the last step
            plot.lift()
        plot.label(star, _("best"), color=BEST, size=1.2, side="above", gap=22, bold=True)

    def draw_fits(self, stage: Stage, at: Moment[Watched]) -> None:
        if stage.is_wide(1.5):
            stage.layout("best now")
        else:
            stage.layout("best", "now")
        best = (
            _("Last, step {k}: test error {error}")
            if at.step.validation is None
            else _("Best, step {k}: test error {error}")
        )
        self.draw_fit(stage, "best", best, at.at(at.step.best), BEST)
        plot = self.draw_fit(stage, "now", _("Now, step {k}: test error {error}"), at, NOW)
        self.edit_both_sets(plot)
        self.draw_range(plot)

    def draw_fit(self, stage: Stage, name: str, title: str, at: Moment[Watched], color: str) -> Plot:
        plot = self.fit_plot(stage, name, title.format(k=at.k, error=num(self.test.value(at.step.x), digits=2)))
        draw_targets(plot, self.data)
        plot.dots(self.validation.rows, color=VALIDATION, size=9, shape="triangle")
        self.draw_network(plot, at.step.x, color=color)
        return plot

    def edit_both_sets(self, plot: Plot) -> None:
        """Let points be edited as rows (p, t, 1 if it is for validation). One training point must stay."""
        held_out = np.arange(len(self.data.t) + len(self.validation.t)) >= len(self.data.t)
        rows = np.column_stack([np.vstack([self.data.rows, self.validation.rows]), held_out])

        def edited(new: Array) -> Changes | None:
            held = new[:, 2] > 0
            training = own_points(new[~held, :2])
            validation = {"validation_points": new[held, :1], "validation_targets": new[held, 1]}
            return training and {**training, **validation, "use_validation": bool(held.any())}

        def swapped(q: int, point: Array) -> Changes | None:
            return edited(replaced(rows, (q, 2), not held_out[q]))

        edit_points(plot, "point", rows, edited, new=(self.adds == "validation",), double=swapped)

    def working(self, at: Moment[Watched]) -> list[str]:
        now = at.step
        lines = [
            "$Δ𝐱 = −[𝐉ᵀ𝐉 + μ𝐈]⁻¹𝐉ᵀ𝐞$",
            f"$F = {SQUARED_ERRORS}$",
            Featured(_("Training: $F = {error}$").format(error=answer(num(now.train)))),
        ]
        if now.validation is not None:
            lines.append(Featured(_("Validation: $F = {error}$").format(error=answer(num(now.validation)))))
            lines.append(_("The best step so far is {best}.").format(best=answer(now.best)))
        return lines + ending(at)
