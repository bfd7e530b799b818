"""Nonlinear optimization.

Gradient training also moves centers and widths. It polishes a good start, but gets stuck after a poor one.

Do: Compare the starts. Drag a starting hill by its peak or shoulder, and the whole run follows. Drag, add or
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
from nndgui.picture import Stage, span
from nndgui.picture.history import Trace, history

from ..ch13._data import MU, MU_FACTOR, Examples
from ..ch13._fit import LEAST_MU
from ._radial import Fitted, check_neurons, matched
from ._response_view import colors_of, draw_response, edit_hills, response_plot, samples, strip_plot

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
            return Verdict(f"Step {at.k}: {f}.")
        if at.step.f <= self.goal:
            return Verdict(f"Reached the goal in {steps}: {f}.", "good")
        idle = int((unpacked(at.step.x).a1(self.data.p).max(axis=0) < 1e-3).sum())
        lost = f" {count(idle, 'hill reaches', 'hills reach')} no point." if idle else ""
        if at.status == "diverged":
            return Verdict(f"\\bold{{Diverged}} after {steps}: the steps are too long.", "bad")
        if at.step.f < 0.005 * self.data.t.var() * len(self.data.t):
            return Verdict(f"\\bold{{A close fit,}} though above the goal: {f} after {steps}.", "good")
        if at.status == "converged":
            return Verdict(f"\\bold{{Stuck}} after {steps} at {f}, where the gradient is gone.{lost}", "warn")
        if at.status == "stalled":
            return Verdict(f"\\bold{{Stuck}} after {steps} at {f}: no step lowers it.{lost}", "warn")
        if at.k >= 20 and 0.99 < at.step.f / at.run.steps[at.k // 2].f <= 1:
            return Verdict(f"\\bold{{Stuck}} at {f} when the {steps} run out.{lost}", "warn")
        return Verdict(f"At the limit of {steps}, {f} is still above the goal.{lost}", "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("response response", "hills hills", "centers errors", heights=(2.9, 0.7, 2))
        start, net = unpacked(at.run.steps[0].x), unpacked(at.glide("x"))
        plot = response_plot(stage, self.data, start.w1)
        self.draw_truth(plot)
        self.draw_data(plot)
        p = samples(plot, start)
        for term, color in zip((start.a1(p[:, None]) * start.w2).T, colors_of(start), strict=True):
            plot.curve(p, term, color, 1, alpha=0.35)
        plot.curve(p, start.a2(p[:, None]), "faint", 2, name="at the start")
        draw_response(plot, net, strip=strip_plot(stage, plot))
        if at.status == "diverged" and np.abs(net.a2(p[:, None])).min() > plot.top:
            plot.note("The network's curve has left the plot.", "bad", "above")
        edit_hills(plot, start, lambda new: new.weights)
        plot.key("starting hills", "accent", "grip circle")

        centers = at.series("x")[:, : len(net.w1)]
        traces = [Trace(trail, color) for trail, color in zip(centers.T, colors_of(net), strict=True)]
        limits = span(centers[0], np.clip(centers, -3, 3), least=(-2.5, 2.5))
        history(stage, at, "centers", "Centers $w¹$", traces, log_steps=at.count > 40, limits=limits)
        self.draw_errors(stage, at)

    def draw_errors(self, stage: Stage, at: Moment[Step]) -> None:
        others = {init: at.lately(self.errors_from, init) for init in ("lls", "ols", "random") if init != self.init}
        trace = Trace(at.series("f"), START_COLORS[self.init], STARTS[self.init])
        least = (max(self.goal / 2, 1e-6), 100)
        long = at.count > 40
        plot = history(stage, at, "errors", "", [trace], "$F$", log=True, log_steps=long, least=least)
        for init, errors in others.items():
            plot.key(STARTS[init], START_COLORS[init], "", 0.45)
            if errors is not None:
                plot.curve(np.arange(len(errors)) + long, errors, START_COLORS[init], 1.5, alpha=0.45)
        plot.level("goal", max(self.goal, plot.bottom), lambda y: {"goal": float(f"{y:.2g}")}, "good", label="goal")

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
