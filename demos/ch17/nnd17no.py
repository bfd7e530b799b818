"""Nonlinear optimization.

Gradient training also moves centers and widths. It polishes a good start, but gets stuck after a poor one.

Do: Click each start. Drag a starting hill by its peak or shoulder, and the whole run follows. Drag, add or
right-click points.
Book: p. 17-26
Topics: RBF, backpropagation, Levenberg-Marquardt, local minima, initialization
Order: 6
"""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, stream
from nndgui.engine.optimizers import Damped, Point, levenberg_marquardt, steepest_descent
from nndgui.engine.radial import HALF_HEIGHT, Radial, RadialError, chosen_centres, solved, unpacked
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, action
from nndgui.model.notation import col, count, num
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.history import Trace, history

from ..ch13._data import MU, MU_FACTOR, Examples
from ..ch13._fit import LEAST_MU
from ._radial import Fitted, check_neurons, matched
from ._response_view import (
    aligned,
    colors_of,
    draw_hill,
    draw_journeys,
    draw_response,
    edit_hills,
    journey_plot,
    outlines,
    response_plot,
    samples,
    strip_plot,
)

Step = Point | Damped
STARTS = {"lls": "even grid", "ols": "orthogonal LS", "random": "random", "manual": "by hand"}
START_COLORS = {"lls": "teal", "ols": "purple", "random": "gold", "manual": "rose"}
ENDS = {
    "converged": "$‖∇F‖$ is below 0.001",
    "stalled": "$μ$ passed 10¹⁰",
    "diverged": "$F$ passed 10¹²",
    "max_steps": "the limit of steps is reached",
}
NEURONS, GROUP = (1, 20), "More: the start by hand"
STUCK = {"difficulty": 5, "hidden": 4}


class NonlinearOptimization(Fitted[Step]):
    difficulty = Integer(4, "difficulty i", 1, 9, limits=(1, 19), help="The target is 1 + sin(iπp/4).")
    hidden = Integer(6, "hills S¹", 2, 9, limits=(1, 20))
    init = Choice("lls", "start", STARTS)
    algorithm = Choice("lm", "algorithm", {"lm": "Levenberg-Marquardt", "sdbp": "steepest descent"})
    learning_rate = Number(0.01, "learning rate α", 1e-4, 1, log=True)
    goal = Number(0.005, "goal for F", 0, 1, group="More")
    mu, mu_factor = MU, MU_FACTOR
    max_steps = Integer(200, "most steps", 1, 2000, limits=(0, 20000), group="More")
    w1 = Numbers([[0]], "centers w¹", -4, 4, shape=[NEURONS, 1], group=GROUP)
    b1 = Numbers([1], "biases b¹", -4, 8, shape=[NEURONS], group=GROUP, sliders=False)
    w2 = Numbers([-2], "heights w²", -2, 2, shape=[NEURONS], group=GROUP, sliders=False)
    b2 = Number(1, "offset b²", -2, 2, group=GROUP)

    generators = ("difficulty",)
    presets = {
        "Stuck": STUCK,
        "Better start": STUCK | {"init": "ols"},
        "Luck": {"init": "random"},
        "Problem P17.3": {
            "init": "manual",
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
            "Choose “Stuck”, then find a start from which four hills bring F below 0.1.",
            lambda d, r: d.difficulty == 5 and len(r["w1"]) == 4 and r["sse"] < 0.1,
            STUCK | {"init": "ols"},
        ),
        Challenge(
            "Make steepest descent diverge.",
            lambda d, r: r["status"] == "diverged",
            {"algorithm": "sdbp", "learning_rate": 0.1},
        ),
    )

    def check(self) -> None:
        super().check()
        check_neurons(self)

    def follow(self, changes: dict[str, Any]) -> Changes:
        by_hand = changes.keys() & {"w1", "b1", "w2", "b2"}
        return {"init": "manual"} | matched(self, changes) if by_hand else changes

    def adjust(self) -> dict[str, Adjust]:
        lm = self.algorithm == "lm"
        return super().adjust() | {
            "hidden": Adjust(enabled=self.init != "manual"),
            "learning_rate": Adjust(enabled=not lm),
            "mu": Adjust(enabled=lm),
            "mu_factor": Adjust(enabled=lm),
        }

    @action("New random start")
    def new_seed(self, at: Moment[Step]) -> Changes:
        """Draw every weight and bias between −1 and 1."""
        return {**super().new_seed(at), "init": "random"}

    def truth(self, p: Array) -> Array:
        return 1 + np.sin(self.difficulty * np.pi * p[:, 0] / 4)

    def generate(self) -> Examples:
        p = np.linspace(-2, 2, 10 * self.difficulty + 1)[:, None]
        return Examples(p, self.truth(p))

    def start(self, init: str) -> Radial:
        if init == "manual":
            return Radial(self.w1, self.b1, self.w2, self.b2)
        s = self.hidden
        if init == "random":
            return unpacked(stream(self.seed, "weights").uniform(-1, 1, 3 * s + 1))
        bias = HALF_HEIGHT * (s - 1) / 2
        centers = np.linspace(-2, 2, s)[:, None] if init == "lls" else chosen_centres(*self.data, bias, s)
        return solved(centers, bias, *self.data)

    def train(self, init: str) -> Generator[Step, None, str]:
        errors, x = RadialError(*self.data), self.start(init).x
        method: Iterator[Step] = (
            levenberg_marquardt(errors, x, self.mu, self.mu_factor, LEAST_MU)
            if self.algorithm == "lm"
            else steepest_descent(errors, x, self.learning_rate)
        )
        for k, step in enumerate(method):
            if k and not np.isfinite(step.f + norm(step.x) + norm(step.g)):
                return "diverged"
            yield step
            if not step.f < 1e12:
                return "diverged"
            if step.f <= self.goal or norm(step.g) < 0.001:
                return "converged"
            if k >= self.max_steps:
                return "max_steps"
        return "stalled"

    def steps(self) -> Steps[Step]:
        return self.train(self.init)

    def errors_from(self, init: str) -> Iterator[Array | None]:
        found = []
        for step in self.train(init):
            found.append(step.f)
            yield None
        yield np.array(found)

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        step = at.step
        return self.fit_results(unpacked(step.x)) | {"gradient": step.g, "mu": getattr(step, "mu", None)}

    def verdict(self, at: Moment[Step]) -> Verdict:
        steps, f = count(at.k, "step"), f"$F$ = {num(at.step.f, 3)}"
        if at.status == "running":
            return Verdict(
                f"After {steps}, {f}." if at.k else f"Before training, {f}. Press play to watch the hills move."
            )
        if at.step.f <= self.goal:
            return Verdict(f"Reached the goal in {steps}: {f}.", "good")
        idle = int((unpacked(at.step.x).a1(self.data.p).max(axis=0) < 1e-3).sum())
        lost = f" It wastes {count(idle, 'hill')} far from the data." if idle else ""
        if at.status == "diverged":
            return Verdict(f"\\bold{{Diverged}} after {steps}: the steps are too long.", "bad")
        if at.step.f < 0.005 * self.data.t.var() * len(self.data.t):
            return Verdict(f"\\bold{{A close fit,}} though above the goal: {f} after {steps}.", "good")
        if at.status == "converged":
            return Verdict(f"\\bold{{Stuck}} after {steps} at {f}, where the gradient is gone.{lost}", "warn")
        if at.status == "stalled":
            return Verdict(f"\\bold{{Stuck}} after {steps} at {f}: no step lowers it.{lost}", "warn")
        if at.k >= 20 and 0.99 < at.step.f / at.run.steps[at.k // 2].f <= 1:
            return Verdict(f"\\bold{{Stuck}} at {f}, hardly lower than at step {at.k // 2}.{lost}", "warn")
        return Verdict(f"At the limit of {steps}, {f} is still above the goal.{lost}", "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        rows = "response errors", "hills errors", "centers starts", "start starts"
        stage.layout(*rows, widths=(2.25, 1), heights=(2.8, 0.8, 1.4, 1.65))
        start, net = unpacked(at.run.steps[0].x), unpacked(at.glide("x"))
        trails = at.series("x")[:, : len(net.w1)]
        plot = response_plot(stage, self.data, np.append(start.w1, (-2.2, 2.2)))
        self.draw_truth(plot)
        self.draw_data(plot)
        p, strip = samples(plot, start), strip_plot(stage, plot)
        plot.curve(p, start.a2(p[:, None]), "faint", 2, name="start")
        draw_response(plot, net, strip, tinted=strip)
        if at.status == "diverged" and np.abs(net.a2(p[:, None])).min() > plot.top:
            plot.note("The network's curve has left the plot.", "bad", "above")
        draw_journeys(journey_plot(stage, at, "centers", plot, "step", "Centers $w¹$"), at, trails, colors_of(net))

        heights = Axis("$w²a¹$", *span(start.b2, 1.1 * start.w2, least=(-2, 2), pad=0.12))
        plot = aligned(stage, "start", plot, heights, "The hills at the start: drag them")
        plot.hline(start.b2, "muted", dash="dot")
        for hill, weight, color in zip(outlines(plot, start), start.w2, colors_of(start), strict=True):
            draw_hill(plot, hill * (1, weight), color, tint=0.14)
        edit_hills(plot, start, lambda new: new.weights, removable=False)

        runs = {init: at.lately(self.errors_from, init) for init in ("lls", "ols", "random") if init != self.init}
        self.draw_errors(stage, at, runs)
        self.draw_starts(stage, runs | {self.init: at.series("f")})

    def draw_errors(self, stage: Stage, at: Moment[Step], others: dict[str, Array | None]) -> None:
        trace, long = Trace(at.series("f"), START_COLORS[self.init]), at.count > 40
        least = (max(self.goal / 2, 1e-6), 100)
        plot = history(stage, at, "errors", "Squared errors $F$", [trace], log=True, log_steps=long, least=least)
        for init, errors in others.items():
            if errors is not None:
                plot.curve(np.arange(len(errors)) + long, errors, START_COLORS[init], 1.5, alpha=0.4)
        plot.level("goal", max(self.goal, plot.bottom), lambda y: {"goal": float(f"{y:.2g}")}, "good", label="goal")

    def draw_starts(self, stage: Stage, runs: dict[str, Array | None]) -> None:
        """A button for each start, in the color of its curve, and how its run ends."""
        canvas = stage.canvas("starts", "Where each start ends", 200, 54 * len(runs))
        for row, init in enumerate(name for name in STARTS if name in runs):
            y, color = canvas.height - 14 - 54 * row, START_COLORS[init]
            canvas.button(f"start: {init}", (100, y), STARTS[init], {"init": init}, color, init == self.init)
            if (errors := runs[init]) is not None:
                said = f"$F$ = {num(errors[-1], 3)} after {count(len(errors) - 1, 'step')}"
                canvas.text((100, y - 24), said, color, bold=init == self.init, fit=198)

    def working(self, at: Moment[Step]) -> list[str]:
        step = at.step
        update = f"−[𝐉ᵀ𝐉 + {num(step.mu, 3)}𝐈]⁻¹𝐉ᵀ𝐞" if isinstance(step, Damped) else f"−{num(self.learning_rate)}∇F"
        lines = [f"$F = Σ(t − a²)² = {num(step.f)}$", f"$‖∇F‖ = {num(norm(step.g))}$", f"$Δ𝐱 = {update}$"]
        if at.status != "running":
            lines[2] = f"Training ended: {'$F$ is at the goal' if step.f <= self.goal else ENDS[at.status]}."
        if len(step.x) == 4:
            lines += [f"$𝐱 = {col(step.x, 5)}$,  $∇F = {col(step.g, 5)}$"]
        return [
            *lines,
            "# With d = p − w¹ᵢ",
            "$∂a²/∂w¹ᵢ = 2w²ᵢ(b¹ᵢ)² d a¹ᵢ$",
            "$∂a²/∂b¹ᵢ = −2w²ᵢb¹ᵢ d² a¹ᵢ$",
            "$∂a²/∂w²ᵢ = a¹ᵢ$,  $∂a²/∂b² = 1$",
        ]
