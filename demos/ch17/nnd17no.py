"""Nonlinear optimization.

Gradient training also moves the hills and changes their widths. From a poor start it stops in a local minimum.

Do: Drag a diamond to change where a hill starts, or choose another start.
Book: p. 17-26
Topics: RBF, backpropagation, Levenberg-Marquardt, local minima, initialization
Order: 6
"""

from collections.abc import Generator, Iterator
from enum import StrEnum
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    col,
    ngettext,
    norm,
    num,
    pgettext,
    sentences,
    stream,
)
from nndgui.engine.optimization.optimizers import Damped, Point, levenberg_marquardt, steepest_descent
from nndgui.engine.supervised.radial_basis import (
    HALF_HEIGHT,
    Radial,
    RadialError,
    chosen_centres,
    lowe_bias,
    solved,
    unpacked,
)

from ..families.samples import LEAST_MU, MU, MU_FACTOR, Examples, draw_editable_targets, draw_targets
from ._fitted import Fitted
from ._journeys_view import draw_journeys
from ._neurons import check_neurons, matched
from ._one_example import backpropagation_lines
from ._response_view import input_axis
from ._starts_view import OWN, RIVAL, Course, course_plot, drag_centers, draw_course, draw_error_curves, draw_start

Step = Point | Damped
COMPUTED_STARTS = {
    "grid": _("evenly spaced"),
    "lls": _("evenly spaced, crossing at 0.5"),
    "ols": _("orthogonal least squares"),
    "random": _("random"),
    "crowded": _("all on the left"),
}
STARTS = COMPUTED_STARTS | {"manual": _("set by hand")}
GRID_ENDS = {"lls": (-2, 2), "ols": (-2, 2), "crowded": (-2, -1)}
"""From these starts, the hills are so wide that they would cross at half height if evenly spaced between the ends."""
FLAT_GRADIENT = 0.001
HUGE_ERROR = 1e12
NEURONS = (1, 20)
BY_HAND = "More: the start by hand"
STUCK = {"difficulty": 5, "hidden": 4}


class NonlinearOptimization(Fitted[Step]):
    difficulty = Number(
        4, _("difficulty $i$"), 1, 9, step=1, limits=(0.1, 19), help=_("The true function is 1 + sin(iπp/4).")
    )
    hidden = Integer(6, _("hills $S¹$"), 2, 9, limits=(1, 20))
    init = Choice(
        "grid", pgettext("of the weights", "start"), STARTS, help=_("Evenly spaced hills get the bias of Eq. (17.9).")
    )
    rival = Choice(
        "crowded", _("other start"), COMPUTED_STARTS | {"none": _("nothing")}, help=_("This start is trained too.")
    )
    algorithm = Choice("lm", _("algorithm"), {"lm": _("Levenberg-Marquardt"), "sdbp": _("steepest descent")})
    learning_rate = Number(0.01, _("learning rate $α$"), 1e-4, 1, log=True)
    goal = Number(0.005, _("goal for $F$"), 0, 1, group="More")
    mu = MU
    mu_factor = MU_FACTOR
    max_steps = Integer(200, _("maximum steps"), 1, 2000, limits=(0, 20000), group="More")
    w1 = Numbers([[0]], _("centers $𝐖¹$"), -4, 4, shape=[NEURONS, 1], symbol="w¹", group=BY_HAND)
    b1 = Numbers([1], _("biases $𝐛¹$"), -4, 8, shape=[NEURONS], symbol="b¹", group=BY_HAND, sliders=False)
    w2 = Numbers([-2], _("heights $𝐖²$"), -2, 2, shape=[NEURONS], symbol="w²", group=BY_HAND, sliders=False)
    b2 = Number(1, _("output bias $b²$"), -2, 2, group=BY_HAND)

    first = ("init", "hidden", "difficulty")
    needs = (
        Needs("w1 b1 w2 b2", "init", "manual", implied=True),
        Needs("hidden", "init", *COMPUTED_STARTS),
        Needs("learning_rate", "algorithm", "sdbp"),
        Needs("mu mu_factor", "algorithm", "lm"),
    )
    presets = {
        "Stuck": STUCK | {"rival": "ols"},
        "Better start": STUCK | {"init": "ols", "rival": "grid"},
        "Luck": {"init": "random"},
        "Problem P17.3": {
            "init": "manual",
            "rival": "none",
            "points": [[-1]],
            "targets": [1],
            "algorithm": "sdbp",
            "learning_rate": 1,
            "max_steps": 1,
            "show_truth": False,
        },
    }
    challenges = (
        Challenge(
            _("Choose “Stuck”. Then find a start from which four hills bring F below 0.1."),
            lambda d, r: d.difficulty == 5 and len(r["w1"]) == 4 and r["sse"] < 0.1,
            STUCK | {"init": "ols"},
        ),
        Challenge(
            _("Make steepest descent diverge."),
            lambda d, r: r["status"] == Status.DIVERGED,
            {"algorithm": "sdbp", "learning_rate": 0.1},
        ),
    )

    def check(self) -> None:
        super().check()
        check_neurons(self)

    def follow(self, changes: dict[str, Any]) -> Changes:
        by_hand = changes.keys() & {"w1", "b1", "w2", "b2"}
        return super().follow({"init": "manual"} | matched(self, changes) if by_hand else changes)

    @action(_("New random start"))
    def new_seed(self, at: Moment[Step]) -> Changes:
        """Give every weight and bias a random value between −1 and 1."""
        return {**self.source.new_seed(at), "init": "random"}

    def truth(self, p: Array) -> Array:
        return 1 + np.sin(self.difficulty * np.pi * p[:, 0] / 4)

    def generate(self) -> Examples:
        p = np.linspace(-2, 2, round(10 * self.difficulty) + 1)[:, None]
        return Examples(p, self.truth(p))

    @property
    def neurons(self) -> int:
        return len(self.w1) if self.init == "manual" else self.hidden

    def start(self, init: str, neurons: int) -> Radial:
        if init == "manual":
            return Radial(self.w1, self.b1, self.w2, self.b2)
        if init == "random":
            return unpacked(stream(self.source.seed, "weights").uniform(-1, 1, 3 * neurons + 1))
        if init == "grid":
            centers = np.linspace(-2, 2, neurons)[:, None]
            return solved(centers, lowe_bias(centers), *self.data)
        left, right = GRID_ENDS[init]
        bias = 2 * HALF_HEIGHT * (neurons - 1) / (right - left)
        if init == "ols":
            return solved(chosen_centres(*self.data, bias, neurons), bias, *self.data)
        return solved(np.linspace(left, right, neurons)[:, None], bias, *self.data)

    def train(self, init: str, neurons: int) -> Generator[Step, None, StrEnum]:
        errors, x = RadialError(*self.data), self.start(init, neurons).x
        method: Iterator[Step] = (
            levenberg_marquardt(errors, x, self.mu, self.mu_factor, LEAST_MU)
            if self.algorithm == "lm"
            else steepest_descent(errors, x, self.learning_rate)
        )
        for k, step in enumerate(method):
            if k and not np.isfinite(step.f + norm(step.x) + norm(step.g)):
                return Status.DIVERGED
            yield step
            if not step.f < HUGE_ERROR:
                return Status.DIVERGED
            if step.f <= self.goal or norm(step.g) < FLAT_GRADIENT:
                return Status.CONVERGED
            if k >= self.max_steps:
                return Status.MAX_STEPS
        return Status.STALLED

    def steps(self) -> Steps[Step]:
        return self.train(self.init, self.neurons)

    def whole_course(self, init: str, neurons: int) -> Iterator[Course | None]:
        steps = []
        for step in self.train(init, neurons):
            steps.append(step)
            yield None
        weights, errors = np.array([step.x for step in steps]), np.array([step.f for step in steps])
        yield Course(STARTS[init], RIVAL, weights, errors, k=len(steps) - 1)

    def own_course(self, at: Moment[Step]) -> Course:
        return Course(STARTS[self.init], OWN, at.series("x"), at.series("f"), at.k)

    def rival_course(self, at: Moment[Step]) -> Course | None:
        """The other start at the same step. When the demo's own run has ended, the other one is at its end too."""
        if self.rival == "none":
            return None
        course = at.side_result(self.whole_course, self.rival, self.neurons, stale=True)
        if course is None or (at.status != Status.RUNNING and not at.asking):
            return course
        k = min(at.k, course.k)
        return course._replace(k=k, errors=course.errors[: k + 1] if at.asking else course.errors)

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        step = at.step
        return self.fit_results(unpacked(step.x)) | {"gradient": step.g, "mu": getattr(step, "mu", None)}

    def verdict(self, at: Moment[Step]) -> Verdict:
        own = self.own_verdict(at)
        rival = None if at.status == Status.RUNNING or at.asking else self.rival_course(at)
        if rival is None or own.tone == "bad":
            return own
        other = _("From the other start it stops at {error}.").format(error=num(rival.errors[-1], digits=3))
        return own._replace(text=sentences(own.text, other))

    def own_verdict(self, at: Moment[Step]) -> Verdict:
        errors = at.series("f")
        now, halfway = errors[at.k], errors[at.k // 2]
        values = {"error": num(now, digits=3), "start": num(errors[0], digits=3), "k": at.k}
        if at.status == Status.RUNNING:
            if not at.k:
                return Verdict(_("Before training, the error is {error}.").format(**values), hint=_("Press play."))
            said = ngettext("After {k} step the error is {error}.", "After {k} steps the error is {error}.", at.k)
            return Verdict(said.format(**values))
        if now <= self.goal:
            return Verdict(_("Training reaches the goal, with an error of {error}.").format(**values), "good")
        if at.status == Status.DIVERGED:
            return Verdict(_("Training diverged at step {k}, because the steps are too long.").format(**values), "bad")
        if now > errors[0]:
            return Verdict(
                _("The steps are too long: the error has risen from {start} to {error}.").format(**values), "bad"
            )
        if now < 0.005 * self.data.t.var() * len(self.data.t):
            return Verdict(_("Training gives a close fit, with an error of {error}.").format(**values), "good")
        if at.status != Status.MAX_STEPS or (at.k >= 20 and now > 0.99 * halfway):
            return Verdict(_("Training is stuck, with an error of {error}.").format(**values), "warn")
        return Verdict(_("Training has not reached the goal: the error is {error}.").format(**values), "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        stage.show(
            Figure("fits", _("The fit from each start"), self.draw_fits),
            Figure("errors", _("The error during training"), self.draw_errors),
            more=[
                Figure("start", _("The hills at the start"), self.draw_start),
                Figure("centers", _("How the centers move"), self.draw_centers),
            ],
            share=0.66,
            below=True,
        )

    def draw_fits(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("response" if self.rival == "none" else "response rival")
        own = self.own_course(at)
        plot = course_plot(stage, "response", _("Start: {start}").format(start=own.name), self.data, own.start.w1)
        self.source.draw_truth(plot, self.truth, named=False)
        draw_course(plot, own, unpacked(at.glide("x")))
        draw_editable_targets(plot, self.data)
        drag_centers(plot, own.start)
        if self.rival == "none":
            return
        plot = course_plot(
            stage, "rival", _("Other start: {start}").format(start=STARTS[self.rival]), self.data, own.start.w1
        )
        self.source.draw_truth(plot, self.truth, named=False)
        if rival := self.rival_course(at):
            draw_course(plot, rival, unpacked(rival.weights[rival.k]))
        draw_targets(plot, self.data)

    def draw_errors(self, stage: Stage, at: Moment[Step]) -> None:
        draw_error_curves(stage, at, self.own_course(at), self.rival_course(at), self.goal)

    def draw_start(self, stage: Stage, at: Moment[Step]) -> None:
        draw_start(stage, self.data, self.own_course(at).start)

    def draw_centers(self, stage: Stage, at: Moment[Step]) -> None:
        trails = at.series("x")[:, : self.neurons]
        draw_journeys(stage, at, "centers", trails, input_axis(self.data, trails[0], reach=3))

    def working(self, at: Moment[Step]) -> list[str]:
        step, before = at.step, at.previous
        if at.k and self.algorithm == "sdbp" and self.neurons == len(self.data.t) == 1:
            return backpropagation_lines(unpacked(before.x), unpacked(step.x), self.data, self.learning_rate)
        rule = "−[𝐉ᵀ𝐉 + μ𝐈]⁻¹𝐉ᵀ𝐞" if self.algorithm == "lm" else "−α∇F"
        lines: list[str] = [Featured(f"$Δ𝐱 = {rule}$")]
        if len(step.x) == 4:  # one neuron, which can be followed by hand
            if at.k and self.algorithm == "sdbp":
                filled = f"{col(before.x)} − {num(self.learning_rate)}{answer(col(before.g, digits=5))} = "
            else:
                filled = ""
            lines.append(f"$𝐱 = {filled}{answer(col(step.x, digits=5))}$")
        return [
            *lines,
            Featured(f"$F = \\sum_{{q=1}}^{{Q}}e_q² = {answer(num(step.f))}$"),
            "# " + _("Derivatives of the output"),
            "$∂a²/∂w¹ᵢ = 2w²ᵢ(b¹ᵢ)²(p − w¹ᵢ)a¹ᵢ$",
            "$∂a²/∂b¹ᵢ = −2w²ᵢb¹ᵢ(p − w¹ᵢ)²a¹ᵢ$",
            "$∂a²/∂w²ᵢ = a¹ᵢ$,  $∂a²/∂b² = 1$",
            _("A small 2 means layer 2, except after a bracket or $e$, where it is a square."),
        ]
