"""Dynamic derivatives.

In a recurrent network a weight changes the output directly, and also indirectly through the earlier outputs.

Do: Move the feedback weight, and watch the orange part of the bars. Switch on the predictions to test both derivatives.
Book: p. 14-10
Topics: recurrent network, total derivative, static derivative, RTRL, exploding gradient
Order: 3
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Number,
    Stage,
    Switch,
    Verdict,
    _,
    answer,
    derived,
    frac,
    num,
    par,
    tint,
)
from nndgui.engine.dynamics.linear_filter import Filter
from nndgui.model.changes import FIGURES
from nndgui.picture.diagrams.delays import FEEDBACK, OUTPUT, brief
from nndgui.picture.diagrams.sequences import Strip

from ..families.timed import Tick, Timed
from ._input_sequence import PERIOD_NEEDS, InputSequence
from ._linear_neuron import FeedbackLoop, TimeScale, draw_response, with_random_settings

TOTAL, STATIC, CHANGED = "purple", "teal", "gold"
MULTIPLIED = {"iw": "p(t)", "lw": "a(t−1)"}
"""The signal that each weight multiplies, which is its static derivative."""


class Effect(NamedTuple):
    """What one weight does to the output, over time."""

    static: Array
    total: Array


class DynamicDerivatives(Timed):
    loop = FeedbackLoop()
    delta = Number(0.1, _("change $Δ$"), -0.5, 0.5, help=_("It is added to one weight at a time."))
    sequence = InputSequence()
    predict_total = Switch(
        False, _("Total prediction"), place="stage", help=_("Mark the change that the total derivative predicts.")
    )
    predict_static = Switch(
        False, _("Static prediction"), place="stage", help=_("Mark the change that the static derivative predicts.")
    )
    subtract = Switch(False, _("Only the change"), place="stage", help=_("Subtract the original output."))
    scale = TimeScale()

    first_time = 1
    first = ("lw", "iw", "delta")
    opens_at = 16
    needs = PERIOD_NEEDS
    presets = {
        "Figures 14.6 and 14.7": {STEP: END, FIGURES: ["diw", "iw", "dlw", "lw"]},
        "No feedback": {"lw": 0},
        "Long memory": {"lw": 0.9, "delta": 0.02},
        "Exploding derivative": {"lw": 1.2, STEP: END},
    }
    challenges = (
        Challenge(
            _("Make the static derivative equal to the total derivative."),
            lambda d, r: len(r["a"]) > 1 and abs(d.lw) < 0.02,
            {"lw": 0},
        ),
        Challenge(
            _("Keep the network stable, but make a total derivative larger than 5."),
            lambda d, r: abs(d.lw) < 1 and np.abs([r["da_diw"], r["da_dlw"]]).max(initial=0) > 5,
            {"lw": 0.95},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.sequence.p)

    @derived
    def effects(self) -> dict[str, Effect]:
        """The total derivative is the static one sent round the same feedback loop."""
        feedback = Filter(np.ones(1), np.array([self.loop.lw]))
        statics = {"iw": self.sequence.p, "lw": self.loop.a[:-1]}
        return {name: Effect(static, feedback.respond(static)) for name, static in statics.items()}

    @derived
    def nudged(self) -> dict[str, Array]:
        """The output when Δ is added to each weight."""
        loop = self.loop
        return {"iw": loop.response(loop.iw + self.delta, loop.lw), "lw": loop.response(loop.iw, loop.lw + self.delta)}

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow(with_random_settings(changes, {"iw": (), "lw": ()}))

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        found = {"a": self.loop.output}
        for name, (static, total) in self.effects.items():
            found |= {f"da_d{name}": total, f"static_{name}": static, f"a_{name}": self.nudged[name]}
        return {name: values[: at.k] for name, values in found.items()}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict(_("No input has arrived yet, so both derivatives are 0."))
        if not self.loop.lw:
            return Verdict(_("Without feedback there is no indirect effect, so the two derivatives are equal."))
        static, total = (num(values[at.k - 1], digits=3) for values in self.effects["iw"])
        if abs(self.loop.lw) > 1 and not at.asking:
            text = _("With $|lw| > 1$ the indirect effect grows at every step. The total derivative is now {total}.")
            return Verdict(text.format(total=total), "bad")
        text = _("Ordinary backpropagation finds only the direct effect, {static}. The total derivative is {total}.")
        return Verdict(text.format(static=static, total=total))

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("diw", _("Derivative for iw"), partial(self.draw_derivative, "iw")),
            Figure("diagram", _("Network"), self.loop.draw_diagram),
            Figure("iw", _("Changing iw"), partial(self.draw_change, "iw"), weight=1.2),
            more=[
                Figure("dlw", _("Derivative for lw"), partial(self.draw_derivative, "lw")),
                Figure("lw", _("Changing lw"), partial(self.draw_change, "lw")),
                Figure("input", _("Input and output"), self.draw_input),
            ],
            share=0.56,
            below=True,
        )

    def draw_derivative(self, name: str, stage: Stage, at: Moment[Tick]) -> None:
        static, total = self.effects[name]
        title = _("{derivative} has a direct and an indirect part")
        y = Axis("", *self.scale.limits(static, total, least=2.6))
        plot = Strip(stage, f"d{name}", title.format(derivative=f"$∂a(t)/∂{name}$"), self.clock(at), y, indent=44)
        plot.parts([(static, STATIC, _("direct (static)")), (total - static, FEEDBACK, _("indirect"))])
        plot.sequence(total, TOTAL, shape="diamond", stems=False, name=_("total"), pin=True)
        if at.k:
            now = total[at.k - 1]
            plot.call_out(now, _("total {value}").format(value=brief(now)), TOTAL, side="above" if now > 0 else "below")

    def draw_change(self, name: str, stage: Stage, at: Moment[Tick]) -> None:
        static, total = self.effects[name]
        original = np.zeros(self.length) if self.subtract else self.loop.output
        changed = self.nudged[name] - self.loop.output + original
        if self.subtract:
            least = 2.2 * abs(self.delta) or 0.1
            limits = self.scale.limits(changed, self.delta * static, self.delta * total, least=least)
        else:
            limits = self.scale.limits(original, changed)
        title = _("Adding {delta} to {weight} changes the output").format(delta=num(self.delta), weight=f"${name}$")
        plot = Strip(stage, name, title, self.clock(at), Axis("", *limits), indent=44)
        if not self.subtract:
            plot.trace(original, OUTPUT, name=_("before"))
        plot.trace(changed, CHANGED, name=_("change") if self.subtract else _("after"), pin=True)
        for shown, slope, color, shape, label in (
            (self.predict_static, static, STATIC, "square", _("static prediction")),
            (self.predict_total, total, TOTAL, "diamond", _("total prediction")),
        ):
            if shown:
                predicted = original + self.delta * slope
                plot.sequence(predicted, color, shape=shape, hollow=True, stems=False, size=1.25, name=label)

    def draw_input(self, stage: Stage, at: Moment[Tick]) -> None:
        y = Axis("", *self.scale.limits(self.sequence.p, self.loop.output))
        plot = Strip(stage, "input", _("The output follows the input"), self.clock(at), y, indent=44)
        draw_response(plot, self.sequence, self.loop.output)

    def working(self, at: Moment[Tick]) -> list[str]:
        return [*map(Featured, self.derivation("iw", at.k)), *self.derivation("lw", at.k)]

    def derivation(self, name: str, t: int) -> list[str]:
        """The rule for one weight's total derivative, and its numbers at time t."""

        def derivative(time: object) -> str:
            return frac(f"∂a({time})", f"∂{name}")

        indirect = f"lw·{derivative('t−1')}"
        rule = f"${derivative('t')} = {tint(STATIC, MULTIPLIED[name])} + {tint(FEEDBACK, indirect)}$"
        if not t:
            return [rule, f"${derivative(0)} = 0$"]
        static, total = self.effects[name]
        before = total[t - 2] if t > 1 else 0
        direct = tint(STATIC, num(static[t - 1], digits=3))
        indirect = tint(FEEDBACK, f"{par(self.loop.lw, digits=3)}·{par(before, digits=3)}")
        return [rule, f"${derivative(t)} = {direct} + {indirect} = {answer(num(total[t - 1]))}$"]
