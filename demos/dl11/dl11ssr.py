"""Sequence smoothing response.

With feedback, each output keeps a part of the one before it. A feedback weight nearer to 1 gives a longer memory.

Do: Move the feedback weight toward 1 and then above 1, and watch the effect of one input. Drag an input.
Book: sequel, p. 11-15
Topics: exponential smoothing, IIR filter, feedback, effective memory, stability
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Figure,
    Moment,
    Needs,
    Plot,
    Stage,
    Status,
    Switch,
    Verdict,
    _,
    derived,
    ngettext,
    num,
    pairs,
    span,
)
from nndgui.engine.arrays import padded, replaced
from nndgui.engine.dynamics.linear_filter import FORGOTTEN, ON_CIRCLE, Filter
from nndgui.picture.diagrams.delays import ADMITTED, FEEDBACK, INPUT, OUTPUT, brief

from ..families.timed import PREDICT, LengthButtons, Tick
from ._linear import LIMIT, LinearNeuron, diagram_figure, feedback_weights, input_weights, stopped, table_figure
from ._own_input import IMPULSE, TRIANGLE, OwnInput, with_input

LONGEST_RESPONSE = 150
SHORT_MEMORY, LONG_MEMORY = 0.5, 0.9
"""The feedback weights with which the user's is compared."""
RIVAL = "purple"


def name_memory(plot: Plot, neuron: Filter, h: Array, memory: int, color: str) -> None:
    """Write the feedback weight on a fading response, and mark the step from which it counts as forgotten."""
    if len(neuron.lw) == 1:
        t = min(max(memory // 4, 3), len(h) - 1)
        plot.label((t, h[t]), f"$lw = {num(neuron.lw[0], digits=3)}$", color=color, size=1.6, gap=10, bold=True)
    if memory < len(h):
        steps = ngettext("{steps} step", "{steps} steps", memory).format(steps=memory)
        plot.dots((memory, h[memory]), color=color, size=20, shape="ring")
        plot.label((memory, h[memory]), steps, color=color, size=1.4, side="above", gap=14, bold=True)


class SequenceSmoothing(LinearNeuron):
    lw = feedback_weights([0.5], 2, 5)
    iw = input_weights([0, 0.5], 2, 6)
    keep_level = Switch(
        False, _("keep $iw(1) = 1 − lw(1)$"), help=_("A constant input then gives an output of the same size.")
    )
    source = OwnInput()
    buttons = LengthButtons()

    first = ("lw", "iw")
    opens_at = 7
    needs = (Needs("keep_level", "iw", unless=lambda demo: not demo.keep_level or demo.keeps_level),)
    presets = {
        "Table 11.5": {STEP: END},
        "Impulse (Table 11.6)": {"p": IMPULSE, STEP: END},
        "Long memory": {"iw": [0, 0.1], "lw": [0.9], "p": TRIANGLE + [0] * 31, STEP: END},
        "Unstable (p. 11-16)": {"p": IMPULSE, "lw": [2], STEP: END},
        "P11.2": {"p": [1, 1, 0, 0, 0, 0], "iw": [0, 2, -2], "lw": [3, -2], STEP: END},
    }
    challenges = (
        Challenge(_("Make the memory at least 30 steps long."), lambda d, r: (r["memory"] or 0) >= 30, {"lw": [0.9]}),
        Challenge(
            _("Make the impulse response change its sign as it fades."),
            lambda d, r: r["memory"] and r["h"].min() < -0.05 and r["h"].max() > 0.05,
            {"lw": [-0.6]},
        ),
    )

    @property
    def filter(self) -> Filter:
        return Filter(self.iw, self.lw)

    @property
    def signal(self) -> Array:
        return self.source.p

    @derived
    def memory(self) -> int | None:
        return self.filter.memory()

    @property
    def keeps_level(self) -> bool:
        """Whether iw(1) = 1 − lw(1), which the switch brings about only in edits on screen."""
        return len(self.iw) > 1 and abs(self.iw[1] + self.lw[0] - 1) < 1e-6

    def follow(self, changes: dict[str, Any]) -> Changes:
        iw, lw = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("iw", "lw"))
        if changes.get("keep_level", self.keep_level):
            iw = padded(iw, max(len(iw), 2))
            if "iw" in changes and "lw" not in changes:
                changes |= {"iw": iw, "lw": replaced(lw, 0, round(1 - iw[1], 12))}
            else:
                changes["iw"] = replaced(iw, 1, round(1 - lw[0], 12))
        return super().follow(changes)

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        p_line, a_line = self.response.held(at) if at.k else (None, None)
        h = self.filter.impulse_response(self.length)
        return {"a": self.a[: at.k], "p_tdl": p_line, "h": h, "a_tdl": a_line, "memory": self.memory}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.status == Status.DIVERGED:
            return stopped(at)
        if self.is_predicting(at):
            return PREDICT
        if self.memory is not None:
            text = ngettext(
                "The memory fades: after {steps} step, the effect of an input of 1 stays below {limit}.",
                "The memory fades: after {steps} steps, the effect of an input of 1 stays below {limit}.",
                self.memory,
            )
            return Verdict(text.format(steps=self.memory, limit=num(FORGOTTEN)), "good")
        if np.abs(self.filter.poles()).max() > 1 + ON_CIRCLE:
            return Verdict(_("The network is unstable: the feedback makes the effect of each input grow."), "bad")
        return Verdict(_("The memory is very long: an input still has an effect after 900 steps."), "warn")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("h", _("Impulse response"), self.draw_impulse_response),
            Figure("signals", _("Input and output"), self.draw_signals),
            more=[diagram_figure(self.response, self.parameters), table_figure(self.response, with_input)],
            share=0.54,
        )

    def draw_signals(self, stage: Stage, at: Moment[Tick]) -> None:
        p = self.source.p
        direct = self.filter.direct(p)
        fed_back = self.a - direct
        heights = np.array([direct, fed_back, self.a])
        title = _("Feedback adds a part of the previous output")
        above, below = self.source.strips(stage, self.clock(at), title, heights[np.abs(heights) <= LIMIT], share=0.36)
        above.sequence(p, INPUT, hollow=True, given=True)
        above.prompt((len(p) - 1, p[-1]), _("Drag an input"), side="above left")
        below.parts([(direct, ADMITTED, _("from the input")), (fed_back, FEEDBACK, _("from feedback"))])
        below.sequence(self.a, OUTPUT, stems=False, name=_("output"), pin=True)
        if at.k:
            below.call_out(self.a[at.k - 1], brief(self.a[at.k - 1]), OUTPUT, side="above")

    @derived
    def rival(self) -> Filter | None:
        """The same neuron with a clearly different feedback weight, if it has only one and its memory fades."""
        if len(self.lw) > 1 or not self.memory:
            return None
        is_long = abs(self.lw[0]) > (SHORT_MEMORY + LONG_MEMORY) / 2
        return Filter(self.iw, np.array([SHORT_MEMORY if is_long else LONG_MEMORY]))

    def draw_impulse_response(self, stage: Stage, at: Moment[Tick]) -> None:
        neurons = [(self.filter, self.memory, OUTPUT)]
        title = _("The effect of one input over time")
        if self.rival is not None and not self.is_predicting(at):
            neurons.insert(0, (self.rival, self.rival.memory(), RIVAL))
            title = _("With stronger feedback, one input has an effect for longer")
        longest = max(memory or 0 for _neuron, memory, _color in neurons)
        length = max(self.length, min(round(1.1 * longest) + 2, LONGEST_RESPONSE))
        responses = [np.clip(neuron.impulse_response(length), -LIMIT, LIMIT) for neuron, _memory, _color in neurons]
        x = Axis(_("steps after an input of 1"), -0.5, length - 0.5, whole=True)
        plot = stage.plot("h", title, x, (_("output"), *span(*responses, least=(-0.03, 0.1))))
        for (neuron, memory, color), h in zip(neurons, responses, strict=True):
            shown = h[: at.k] if self.is_predicting(at) else h
            points = pairs(np.arange(len(shown)), shown)
            plot.line(points, color=color, width=3.5, pin=color == OUTPUT)
            plot.dots(points, color=color, size=9 if length < 50 else 4)
            if memory and not self.is_predicting(at):
                name_memory(plot, neuron, h, memory, color)
