"""Recurrent network training.

Where the feedback weight is beyond ±1, the error has narrow false valleys. Their steep sides throw the weights far.

Do: Drag the start onto a false valley, and then between the dashed lines. Change the input: the valleys move.
Book: p. 14-33
Topics: recurrent network, error surface, spurious valleys, steepest descent, dynamic backpropagation
Order: 4
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    answer,
    col,
    derived,
    history,
    ngettext,
    norm,
    num,
    path,
    span,
    stream,
    sub,
    tup,
    unit,
)
from nndgui.engine.arrays import arrival, replaced
from nndgui.engine.dynamics.memory_cells import Instant, SequenceError, online_descent, recur
from nndgui.engine.optimization.optimizers import Point, steepest_descent
from nndgui.picture.diagrams.delay_neuron import Tap, delay_diagram
from nndgui.picture.diagrams.delays import OUTPUT, Change
from nndgui.picture.diagrams.sequences import Clock, Strip

from ._input_sequence import PERIOD_NEEDS, InputSequence
from ._valleys_view import PATH, REACH, Landscape, draw_cut, draw_map, mark_cut, survey

TOLERANCE, HUGE_ERROR = 1e-3, 1e12
NEAR = 0.02
"""Weights that are this close to the target weights have reached them."""
LONG_STEP = 0.4
TARGET = "green"
WEIGHTS = ("iw", "lw")


class Update(NamedTuple):
    """The weights, with the error and the gradient of the whole sequence."""

    x: Array
    f: float
    g: Array
    instant: Instant | None = None
    """The time step that led here, if the weights change after each."""


class RecurrentTraining(Demo[Update]):
    learning_rate = Number(0.01, _("learning rate $α$"), 0.001, 0.2, log=True)
    x0 = Numbers([-1.27, -1.55], _("start $𝐱₀$"), -2, 2, shape=[2], names=WEIGHTS)
    derivative = Choice(
        "total",
        _("derivative"),
        {"total": _("total"), "static": _("static")},
        help=_("The static derivative ignores the path through the delay."),
    )
    update = Choice(
        "sequence",
        _("change the weights"),
        {"sequence": _("after the whole sequence"), "time": _("after each time step")},
        group="More",
    )
    transfer = Choice("tansig", _("transfer function $f$"), ("tansig", "purelin"))
    waveform = InputSequence.waveform.but("skyline")
    duration = InputSequence.duration.but(20)
    sequence = InputSequence()
    target_weights = Numbers([0.5, 0.5], _("target weights"), -2, 2, shape=[2], names=WEIGHTS, group="More")
    max_steps = Integer(500, _("maximum steps"), 1, 2000, limits=(0, 20_000), group="More")
    show_surface = Switch(False, _("Surface"), place="stage", help=_("Show the path on the error surface in 3-D."))

    first = ("learning_rate", "waveform", "derivative")
    opens_at = 5
    needs = PERIOD_NEEDS
    presets = {
        "Figure 14.11": {"show_surface": True, STEP: END},
        "Large steps": {"learning_rate": 0.1, STEP: END},
        "Thrown off the map": {"x0": [0, 1.9], STEP: END},
        "Linear neuron": {"transfer": "purelin", "x0": [-1, -0.5], STEP: END},
    }
    challenges = (
        Challenge(
            _("Find a start from which the first step leaves the plot."),
            lambda d, r: np.abs(d.x0).max() <= REACH < np.abs(d.after_first_step).max(),
            {"x0": [0, 1.9]},
        ),
        Challenge(
            _("Reach the target weights with the static derivative."),
            lambda d, r: d.derivative == "static" and norm(r["x"] - d.target_weights) < NEAR,
            {"derivative": "static", "x0": [1, 0.2]},
        ),
    )

    def response(self, x: Array) -> Array:
        return recur(x[0] * self.sequence.p, x[1], self.transfer)

    @derived
    def targets(self) -> Array:
        return self.response(self.target_weights)

    @derived
    def error(self) -> SequenceError:
        return SequenceError(self.sequence.p, self.targets, self.transfer)

    @derived
    def static_error(self) -> SequenceError:
        return SequenceError(self.sequence.p, self.targets, self.transfer, total=False)

    @derived
    def landscape(self) -> Landscape:
        return survey(self.error.mean_surface)

    @property
    def after_first_step(self) -> Array:
        return self.x0 - self.learning_rate * self.error.evaluate(self.x0)[1]

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A new seed brings along a random start."""
        if "seed" in changes:
            rng = stream(int(changes["seed"]), "weights")
            changes = {"x0": np.round(rng.uniform(-REACH, REACH, 2), 2), **changes}
        return super().follow(changes)

    def adjust(self) -> dict[str, Adjust]:
        adjusted = dict(super().adjust())
        if self.waveform not in ("square", "sine"):
            adjusted["period"] = Adjust(visible=False)
        return adjusted

    def updates(self) -> Iterator[Update]:
        error = self.error if self.derivative == "total" else self.static_error
        if self.update == "sequence":
            yield from (Update(*point) for point in steepest_descent(error, self.x0, self.learning_rate))
            return
        yield Update(self.x0, *error.evaluate(self.x0))
        for x, instant in online_descent(error, self.x0, self.learning_rate):
            yield Update(x, *error.evaluate(x), instant)

    def steps(self) -> Steps[Update]:
        """Huge weights are no divergence here: a saturated neuron has a small error, and that is the lesson."""
        for step in islice(self.updates(), self.max_steps + 1):
            yield step
            if not step.f < HUGE_ERROR:
                return Status.DIVERGED
            if step.g @ step.g < TOLERANCE**2:
                return Status.CONVERGED
        return Status.MAX_STEPS

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        x, f, g, instant = at.step
        found = {"x": x, "f": f, "gradient": g, "a": self.response(x), "targets": self.targets}
        return found | ({"time_gradient": instant.gradient, "summed_gradient": instant.summed} if instant else {})

    def was_thrown(self, at: Moment[Update]) -> bool:
        """Whether the latest step began among the false valleys, and was very long or made the error larger."""
        before, now = at.previous, at.step
        return bool(abs(before.x[1]) > 1 and (norm(now.x - before.x) > LONG_STEP or now.f > before.f))

    def verdict(self, at: Moment[Update]) -> Verdict:
        x = at.step.x
        values = {"k": at.k, "x": tup(x, digits=3), "f": num(at.step.f, digits=3)}
        distance = norm(x - self.target_weights)
        if at.status == Status.DIVERGED:
            return Verdict(_("Training diverged at step {k}, where the error became huge.").format(**values), "bad")
        if at.k and np.abs(x).max() > REACH and distance > 1:
            return Verdict(_("A very steep slope threw the weights out of the plot, to {x}.").format(**values), "bad")
        if (instant := at.step.instant) and at.k <= len(self.targets):
            text = _("After $t = {t}$ the weights are {x}. The gradients so far add up to {sum}.")
            return Verdict(text.format(t=instant.t, sum=tup(instant.summed, digits=3), **values))
        if at.status == Status.RUNNING:
            return self.verdict_on_the_way(at)
        if distance < NEAR:
            k = arrival(np.linalg.norm(at.series("x") - self.target_weights, axis=1) < NEAR)
            text = ngettext("Training reached the target in {k} step.", "Training reached the target in {k} steps.", k)
            return Verdict(text.format(k=k), "good")
        if at.status == Status.CONVERGED:
            text = _("Training stopped away from the target, because the gradient is 0 at {x}.")
        else:
            text = _("Training has used all its steps. The weights are {x}, which is not the target.")
        return Verdict(text.format(**values), "warn")

    def verdict_on_the_way(self, at: Moment[Update]) -> Verdict:
        if self.was_thrown(at):
            text = _("The steep side of a false valley threw the weights a distance of {length} in one step.")
            return Verdict(text.format(length=num(norm(at.step.x - at.previous.x), digits=2)), "warn")
        if abs(at.step.x[1]) > 1:
            text = _("The weights are among the false valleys, where the gradient can mislead. The error is {f}.")
        else:
            text = _("The weights are between the dashed lines, where the surface is smooth. The error is {f}.")
        return Verdict(text.format(f=num(at.step.f, digits=3)))

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        cut = Figure("cut", _("Cut through the surface"), self.draw_cut)
        diagram = Figure("diagram", _("Network"), self.draw_diagram)
        surface = Figure("surface", _("Surface"), self.draw_surface)
        contours = Figure("contours", _("Error map"), self.draw_contours)
        shown = [contours, surface] if self.show_surface else [cut, contours]
        others = [cut, diagram] if self.show_surface else [diagram, surface]
        others.append(Figure("time", _("Input and output"), self.draw_time))
        others.append(Figure("progress", _("Error at each step"), self.draw_progress))
        stage.show(*shown, more=others, share=0.56)

    def draw_contours(self, stage: Stage, at: Moment[Update]) -> None:
        plot = draw_map(stage, self.landscape)
        plot.background("place the start", place=lambda x: {"x0": x})
        if "cut" in stage.shown_figures:
            mark_cut(plot, Point(*at.previous[:3]))
        path(plot, at.series("x"), at.k, color=PATH, tip=at.glide("x"), dots=False)
        if at.phase >= 1 and self.was_thrown(at):
            plot.arrow(at.previous.x, at.step.x, color=PATH, width=4.5)
            plot.label(at.step.x, _("thrown"), color=PATH, size=1.15, side="above right", gap=10, bold=True)
        if self.derivative == "static":
            self.draw_directions(plot, self.x0 if at.status == Status.CONVERGED else at.step.x)
        plot.handle("target weights", self.target_weights, lambda x: {"target_weights": x}, color=TARGET)
        plot.label(self.target_weights, _("target"), color=TARGET, size=1.15, gap=12, bold=True)
        plot.handle("start", self.x0, lambda x: {"x0": x}, color=PATH)
        plot.prompt(self.x0, _("Drag the start"), side="below")

    def draw_directions(self, plot: Plot, x: Array) -> None:
        """Where the static and the total derivative would lead from x."""
        length = 0.14 * (plot.right - plot.left)
        for error, color, name in (
            (self.static_error, "teal", _("static descent")),
            (self.error, "gold", _("total descent")),
        ):
            plot.arrow(x, x - length * unit(error.evaluate(x)[1]), color=color, name=name)

    def draw_cut(self, stage: Stage, at: Moment[Update]) -> None:
        draw_cut(stage, self.error, Point(*at.previous[:3]), at.step.x, at.k, thrown=self.was_thrown(at))

    def draw_surface(self, stage: Stage, at: Moment[Update]) -> None:
        axes = ("$iw$", -REACH, REACH), ("$lw$", -REACH, REACH), ("$F/Q$", 0, 2)
        box = stage.space("surface", _("The surface is smooth only for $|lw| < 1$"), *axes, camera=(-20, 42))
        box.surface(self.landscape.mean_error, cells=32)
        heights = at.series("f") / len(self.targets)
        path(box, box.inside(np.column_stack([at.series("x"), heights])), at.k, color=PATH)

    def draw_time(self, stage: Stage, at: Moment[Update]) -> None:
        a = self.response(at.step.x)
        y = Axis("", *span(self.sequence.p, self.targets, least=(-1.1, 1.1)))
        title = _("The output should match the target")
        plot = Strip(stage, "time", title, Clock(len(a), len(a), 1), y, cursor=False, indent=44)
        self.sequence.draw(plot)
        plot.sequence(self.targets, TARGET, shape="diamond", hollow=True, stems=False, size=1.3, name=_("target"))
        plot.trace(a, OUTPUT, name=_("output $a$"))

    def draw_progress(self, stage: Stage, at: Moment[Update]) -> None:
        f = np.fmin(at.series("f"), 1e280)  # an overflow still leaves the plot upward
        limits = span(np.fmin(f, 10 * HUGE_ERROR), log=True)
        title = _("The sum of squared errors should fall")
        history(stage, at, "progress", title, [Trace(f, color=PATH)], label="$F$", log=True, limits=limits)

    def draw_diagram(self, stage: Stage, at: Moment[Update]) -> None:
        """The signals are those of the last time point. Editing a weight starts the search from the weights shown."""
        x = at.step.x
        before, a = np.append(0.0, self.response(x))[-2:]

        def restart(index: int) -> Change:
            return lambda w: {"x0": replaced(x, index, w), STEP: 0}

        direct = Tap("p(t)", self.sequence.p[-1], "iw", x[0], restart(0))
        loop = Tap("a(t−1)", before, "lw", x[1], restart(1))
        equation = f"a(t) = {self.transfer}(iw·p(t) + lw·a(t−1))"
        title = _("Training changes these two weights")
        delay_diagram(stage, "diagram", title, [direct], [loop], a, equation=equation, transfer=self.transfer)

    def working_of_one_time(self, at: Moment[Update]) -> list[str]:
        output = f"a(t) = {self.transfer}(iw·p(t) + lw·a(t−1))"
        carried = " + lw\\frac{∂a(t−1)}{∂𝐱}" if self.derivative == "total" else ""
        derivative = f"\\frac{{∂a(t)}}{{∂𝐱}} = \\dot{{f}}(\\mat{{p(t);a(t−1)}}{carried})"
        gradient, step = "𝐠(t) = −2e(t)\\frac{∂a(t)}{∂𝐱}", "𝐱_{k+1} = 𝐱_k − α𝐠(t)"
        if not (now := at.step.instant):
            return [f"${output}$", f"${derivative}$", Featured(f"${gradient}$"), Featured(f"${step}$")]
        error = f"e(t) = {num(self.targets[now.t - 1])} − a(t)"
        return [
            "# " + _("At $t = {t}$, the input is {p}").format(t=now.t, p=num(self.sequence.p[now.t - 1])),
            f"${output} = {answer(num(now.a))}$",
            f"${error} = {answer(num(now.e))}$",
            f"${derivative} = {answer(col(now.da_dx))}$",
            Featured(f"${gradient} = {answer(col(now.gradient))}$"),
            Featured(f"${step} = {answer(col(at.step.x))}$"),
            f"$\\sum_{{t=1}}^{{{now.t}}}𝐠(t) = {answer(col(now.summed))}$",
        ]

    def working(self, at: Moment[Update]) -> list[str]:
        if self.update == "time":
            return self.working_of_one_time(at)
        k, before = at.k, at.previous
        rule = Featured("$𝐱_{k+1} = 𝐱_k − α∇F(𝐱_k)$")
        step = f"$𝐱₀ = {col(self.x0)}$"
        if k:
            numbers = f"{col(before.x, digits=3)} − {num(self.learning_rate)}{col(before.g, digits=3)}"
            step = f"$𝐱{sub(k)} = {numbers} = {answer(col(at.step.x, digits=3))}$"
        return [
            rule,
            Featured(step),
            "# " + _("The error and its gradient, for $𝐱 = [iw, lw]ᵀ$"),
            "$F = \\sum_{t=1}^{Q} e(t)²$",
            "$∇F = −2\\sum_{t=1}^{Q} e(t)\\frac{∂a(t)}{∂𝐱}$",
        ]
