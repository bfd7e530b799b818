"""Recurrent network training.

Where the feedback weight exceeds 1 in magnitude, the error surface has narrow false valleys that throw steepest
descent off course.

Do: Drag the start into the valleys above lw = 1 or below −1, or drag the target weights. Redraw the input: the valleys
move, the minimum stays.
Book: p. 14-33
Topics: recurrent network, error surface, spurious valleys, steepest descent, dynamic backpropagation
Order: 4
"""

from itertools import islice
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, replaced, unit
from nndgui.engine.memory_cells import SequenceError, recur
from nndgui.engine.optimizers import Point, steepest_descent
from nndgui.model.demo import STEP, Adjust, Challenge, Changes, Steps, Verdict, derived
from nndgui.model.notation import col, count, num, sub, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage, span
from nndgui.picture.delays import OUTPUT, Tap, delay_diagram
from nndgui.picture.history import Trace, history, path
from nndgui.picture.plot import Function
from nndgui.picture.sequences import Clock, Strip

from ._driven import Driven

LEVELS = np.log10(np.geomspace(0.01, 3, 11))
TOLERANCE, HUGE_ERROR = 1e-3, 1e12
TARGET = "green"


def found(demo: Any, results: Any) -> bool:
    return norm(results["x"] - demo.target_weights) < 0.02


class RecurrentTraining(Driven[Point]):
    learning_rate = Number(0.01, "learning rate α", 0.001, 0.2, log=True)
    x0 = Numbers([-1.27, -1.55], "start x₀", -2, 2, shape=[2], names=("iw", "lw"))
    derivative = Choice("total", "derivative", ("total", "static"), help="Static ignores the path through the delay.")
    transfer = Choice("tansig", "transfer function f", ("tansig", "purelin"))
    waveform = Driven.waveform.but("skyline")
    duration = Driven.duration.but(20)
    target_weights = Numbers([0.5, 0.5], "target weights", -2, 2, shape=[2], names=("iw", "lw"), group="More")
    max_steps = Integer(500, "most steps", 1, 2000, limits=(0, 20_000), group="More")
    show_surface = Switch(False, "Surface", place="stage", help="Show the path on the surface.")

    presets = {
        "Figure 14.11": {},
        "Large steps": {"learning_rate": 0.1},
        "Thrown off the map": {"x0": [0, 1.9]},
        "Linear neuron": {"transfer": "purelin", "x0": [-1, -0.5]},
    }
    challenges = (
        Challenge(
            "Find a start from which one step leaves the map.",
            lambda d, r: np.abs(d.x0).max() <= 2 < np.abs(d.x0 - d.learning_rate * d.error.evaluate(d.x0)[1]).max(),
            {"x0": [0, 1.9]},
        ),
        Challenge(
            "Reach the target weights with the static derivative.",
            lambda d, r: d.derivative == "static" and found(d, r),
            {"derivative": "static", "x0": [1, 0.2]},
        ),
    )

    def response(self, x: Array) -> Array:
        return recur(x[0] * self.p, x[1], self.transfer)

    @derived
    def targets(self) -> Array:
        return self.response(self.target_weights)

    @derived
    def error(self) -> SequenceError:
        return SequenceError(self.p, self.targets, self.transfer)

    @derived
    def static_error(self) -> SequenceError:
        return SequenceError(self.p, self.targets, self.transfer, total=False)

    @derived
    def surface(self) -> Function:
        return self.error.mean_surface

    @derived
    def log_surface(self) -> Function:
        surface = self.surface
        return lambda x: np.log10(surface(x) + 1e-9)

    def random_weights(self, rng: np.random.Generator) -> Changes:
        return {"x0": np.round(rng.uniform(-2, 2, 2), 2)}

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | {"period": Adjust(visible=self.waveform in ("square", "sine"))}

    def steps(self) -> Steps[Point]:
        """Huge weights are no divergence here: a saturated neuron has a small error, and that is the lesson."""
        error = self.error if self.derivative == "total" else self.static_error
        for step in islice(steepest_descent(error, self.x0, self.learning_rate), self.max_steps + 1):
            yield step
            if not step.f < HUGE_ERROR:
                return "diverged"
            if step.g @ step.g < TOLERANCE**2:
                return "converged"
        return "max_steps"

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        x, f, g = at.step
        return {"x": x, "f": f, "gradient": g, "a": self.response(x), "targets": self.targets}

    def verdict(self, at: Moment[Point]) -> Verdict:
        x, steps = at.step.x, count(at.k, "step")
        if at.status == "diverged":
            return Verdict(f"Diverged at step {at.k}: the error has passed {num(HUGE_ERROR)}.", "bad")
        if at.k and np.abs(x).max() > 2 and norm(x - self.target_weights) > 1:
            return Verdict(f"Thrown off the map, to $𝐱 = {tup(x, 3)}$, where $F = {num(at.step.f, 3)}$.", "bad")
        if at.status == "running":
            ground = " With $|lw| > 1$, a narrow valley can throw it off course." * bool(abs(x[1]) > 1)
            return Verdict(f"Step {at.k}: $𝐱 = {tup(x, 3)}$, $F = {num(at.step.f, 3)}$.{ground}")
        if found(self, {"x": x}):
            return Verdict(f"Reached the target weights in {steps}.", "good")
        if at.status == "converged":
            return Verdict(f"Stuck after {steps}: the gradient vanishes at $𝐱 = {tup(x, 3)}$, off the target.", "warn")
        return Verdict(f"Out of steps at $𝐱 = {tup(x, 3)}$, still short of the target weights.", "warn")

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        width, height = stage.room("contours")
        if self.show_surface:
            stage.layout("contours surface", "time progress", heights=(2, 1))
            self.draw_surface(stage, at)
        elif width > 1.45 * height:
            shares = (min(height + 40, 0.58 * width), max(width - height - 40, 0.42 * width))
            stage.layout("contours diagram", "contours time", "contours progress", widths=shares, heights=(1, 1.6, 1.2))
            self.draw_diagram(stage, at)
        else:
            stage.layout(
                "contours diagram", "contours progress", "time time", widths=(1.15, 1), heights=(1.05, 1.75, 1.15)
            )
            self.draw_diagram(stage, at)
        self.draw_contours(stage, at)
        a, y = self.response(at.step.x), ("", *span(self.p, self.targets, least=(-1.1, 1.1)))
        plot = Strip(stage, "time", "", Clock(len(a), len(a), 1), y, cursor=False, indent=44)
        self.draw_input(plot, "input")
        plot.sequence(self.targets, TARGET, shape="diamond", hollow=True, stems=False, size=1.3, name="target")
        plot.sequence(a, OUTPUT, stems=False, size=0.85, name="output")
        f = np.fmin(at.series("f"), 1e280)  # an overflow still leaves the plot upward
        limits = span(np.fmin(f, 10 * HUGE_ERROR), log=True)
        history(stage, at, "progress", "Sum of squared errors", [Trace(f, "second")], "$F$", log=True, limits=limits)

    def draw_contours(self, stage: Stage, at: Moment[Point]) -> None:
        plot = stage.plot("contours", "Error $F/Q$", ("$iw$", -2, 2), ("$lw$", -2, 2), square=True)
        plot.field(self.log_surface, "depth", (LEVELS[0], 0.2), cells=201)
        plot.contours(self.log_surface, LEVELS, fill="", cells=201)
        for edge in (-1, 1):
            plot.hline(edge, "muted")
            plot.label((2, 2 * edge), "false valleys", "muted", side="below left" if edge > 0 else "above left")
        plot.background("place the start", place=lambda x: {"x0": x})
        path(plot, at.series("x"), at.k, tip=at.glide("x"))
        x = self.x0 if at.status == "converged" else at.step.x  # a gradient that has vanished has no direction
        length = 0.14 * (plot.right - plot.left)
        for error, color, name in ((self.static_error, "teal", "static"), (self.error, "purple", "total")):
            plot.arrow(x, x - length * unit(error.evaluate(x)[1]), color, 2.2)
            plot.key(f"{name} descent", color, "")
        plot.handle("target weights", self.target_weights, lambda x: {"target_weights": x}, TARGET, label="target")
        plot.handle("start", self.x0, lambda x: {"x0": x}, "second")
        plot.label(self.x0, "$𝐱₀$", "second", 1.0, "below left", gap=12)

    def draw_surface(self, stage: Stage, at: Moment[Point]) -> None:
        box = stage.space("surface", "", ("$iw$", -2, 2), ("$lw$", -2, 2), ("$F/Q$", 0, 2), camera=(-20, 42))
        box.surface(self.surface, cells=32)
        path(box, box.inside(np.column_stack([at.series("x"), at.series("f") / len(self.p)])), at.k)

    def draw_diagram(self, stage: Stage, at: Moment[Point]) -> None:
        """At the last time point. Editing a weight starts the search from the weights shown."""
        x = at.step.x
        *_, before, a = 0.0, *self.response(x)

        def restart(k: int) -> Any:
            return lambda w: {"x0": replaced(x, k, w), STEP: 0}

        direct, loop = Tap("p(Q)", self.p[-1], "iw", x[0], restart(0)), Tap("a(Q−1)", before, "lw", x[1], restart(1))
        delay_diagram(stage, "diagram", [direct], [loop], a, self.transfer, output="a(Q)")

    def working(self, at: Moment[Point]) -> list[str]:
        (x, f, g), k = at.step, at.k
        return [
            f"$F = Σe(t)² = {num(f)}$",
            f"$∇F = −2Σe(t)\\frac{{∂a(t)}}{{∂𝐱}} = {col(g, 3)}$",
            f"$𝐱{sub(k + 1)} = 𝐱{sub(k)} − α∇F = {col(x - self.learning_rate * g)}$",
        ]
