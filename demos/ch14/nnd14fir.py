"""Finite impulse response network.

Delays on the input give a memory of fixed length: the output is a weighted sum of the last few inputs.

Do: Drag a weight of the impulse response. Drag across the large plot to draw your own input.
Book: p. 14-6
Topics: FIR filter, tapped delay line, moving average, frequency response, dynamic network
Order: 1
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
    Featured,
    Figure,
    Moment,
    Numbers,
    Stage,
    Verdict,
    _,
    action,
    answer,
    derived,
    edit_values,
    extent,
    ngettext,
    num,
)
from nndgui.engine.dynamics.linear_filter import Filter, delay_line
from nndgui.picture.diagrams.delay_neuron import Tap, delay_diagram, filter_equation
from nndgui.picture.diagrams.delays import OUTPUT, earlier, entry
from nndgui.picture.diagrams.sequences import Strip

from ..families.timed import PREDICT, Tick, Timed, latest, products
from ._input_sequence import InputSequence
from ._linear_neuron import TIME_MARGIN, TimeScale, draw_gain, draw_response, with_random_settings

MOST_TAPS = 9
MOST_TAPS_BELOW = 4
"""A longer delay line is too tall to stand below the response."""
NAMES = [f"iw({d})" for d in range(MOST_TAPS)]


class FiniteImpulseResponse(Timed):
    iw = Numbers([1 / 3] * 3, _("weights $iw$"), -2, 2, shape=[(1, MOST_TAPS)], names=NAMES, sliders=True)
    sequence = InputSequence()
    initial_inputs = Numbers(
        [],
        _("initial inputs"),
        -2,
        2,
        shape=[(0, MOST_TAPS - 1)],
        names=[f"p({num(-d)})" for d in range(MOST_TAPS)],
        group="More",
        help=_("These are p(0), p(−1) and so on. Missing values are 0."),
    )
    scale = TimeScale()

    first_time = 1
    time_margin = TIME_MARGIN
    first = ("iw", "waveform", "period")
    opens_at = 14
    presets = {
        "Figure 14.3": {STEP: END},
        "Edge detector": {"iw": [1, -1], STEP: 13},
        "Pure delay": {"iw": [0, 0, 1]},
        "A frequency it cannot see": {"waveform": "sine", "period": 3},
        "Impulse": {"waveform": "impulse", STEP: 3},
    }
    challenges = (
        Challenge(
            _("Make the output 0 except when the input changes."),
            lambda d, r: abs(r["dc_gain"]) < 0.02 and np.abs(d.iw).max() > 0.2,
            {"iw": [1, -1, 0]},
        ),
        Challenge(
            _("Remove a sine wave of period 4, but keep a constant input at its full size."),
            lambda d, r: d.period == 4 and r["gain"] < 0.05 and abs(r["dc_gain"] - 1) < 0.05,
            {"iw": [0.5, 0, 0.5], "period": 4, "waveform": "sine"},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.sequence.p)

    @derived
    def a(self) -> Array:
        return Filter(self.iw).respond(self.sequence.p, self.initial_inputs)

    @property
    def gain(self) -> float:
        return float(Filter(self.iw).gain(1 / self.sequence.period))

    def held(self, at: Moment[Tick]) -> Array:
        """p(t), p(t−1), … Before the first step, the delays already hold the initial inputs."""
        return delay_line(self.sequence.p, max(at.k, 1), len(self.iw), self.initial_inputs)

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow(with_random_settings(changes, {"iw": self.iw.shape}))

    @action(_("Add a delay"), enabled=lambda demo: len(demo.iw) < MOST_TAPS)
    def add_tap(self, at: Moment[Tick]) -> Changes:
        """Lengthen the delay line, with a weight of 0."""
        return {"iw": np.append(self.iw, 0)}

    @action(_("Remove a delay"), enabled=lambda demo: len(demo.iw) > 1)
    def remove_tap(self, at: Moment[Tick]) -> Changes:
        """Shorten the delay line."""
        return {"iw": self.iw[:-1]}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {"a": self.a[: at.k], "gain": self.gain, "dc_gain": self.iw.sum()}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if self.is_predicting(at):
            return PREDICT
        used = np.flatnonzero(self.iw).tolist()
        if not used:
            return Verdict(_("Every weight is 0, so the output is always 0."), "warn")
        if self.sequence.is_waveform("sine") and self.gain < 1e-9:
            text = _("At period {period} the weighted inputs cancel, so the output is 0 once the delays are full.")
            return Verdict(text.format(period=num(self.sequence.period)), "warn")
        lag = used[-1]
        if not lag:
            return Verdict(_("Without a delay there is no memory: the output is the present input times its weight."))
        if len(used) == 1:
            text = ngettext(
                "Only one weight is not 0, so the output is a scaled copy of the input, {lag} step later.",
                "Only one weight is not 0, so the output is a scaled copy of the input, {lag} steps later.",
                lag,
            )
        elif self.sequence.is_waveform("impulse") and not self.initial_inputs.any():
            text = _("After an impulse the output shows the weights one by one, and then it stays 0.")
        elif abs(self.iw.sum()) < 1e-9:
            text = _("The weights add up to 0, so the output responds only when the input changes.")
        else:
            text = ngettext(
                "The network remembers {lag} earlier input, so the output settles {lag} step after each jump.",
                "The network remembers {lag} earlier inputs, so the output settles {lag} steps after each jump.",
                lag,
            )
        return Verdict(text.format(lag=lag))

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("time", _("Response"), self.draw_time),
            Figure("diagram", _("Network"), self.draw_diagram, weight=1.5),
            Figure("impulse", _("Impulse response"), self.draw_impulse_response),
            more=[Figure("gain", _("Gain"), self.draw_gain)],
            share=0.54,
            below=len(self.iw) <= MOST_TAPS_BELOW,
        )

    def draw_time(self, stage: Stage, at: Moment[Tick]) -> None:
        title = _("The output depends only on the inputs in the shaded window")
        y = Axis("", *self.scale.limits(self.sequence.p, self.a))
        plot = Strip(stage, "time", title, self.clock(at), y, indent=44)
        if at.k:
            plot.shade(at.k - len(self.iw) + 1, at.k, "paint_yellow", 0.28)
        if len(self.initial_inputs):
            plot.dots((0, self.initial_inputs[0]), color="muted", size=plot.size, hollow=True)
        draw_response(plot, self.sequence, self.a)

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        held = self.held(at)
        taps = [
            Tap(earlier("p", d), held[d] if at.k or d else None, NAMES[d], w, entry("iw", self.iw, d))
            for d, w in enumerate(self.iw.tolist())
        ]
        title = _("Each delay D holds one earlier input")
        equation = filter_equation(len(taps), 0)
        delay_diagram(stage, "diagram", title, taps, [], latest(self.a, at), equation=equation)

    def draw_impulse_response(self, stage: Stage, at: Moment[Tick]) -> None:
        h = np.pad(self.iw, (0, 3))
        x = Axis(_("steps after an impulse"), -0.5, len(h) - 0.5, whole=True)
        y = Axis("", *extent(h, least=1.2))
        plot = stage.plot("impulse", _("The impulse response ends at the last delay"), x, y)
        plot.stems(np.arange(len(h)), h, color=OUTPUT, size=10)
        delays = np.arange(len(self.iw))
        edit_values(plot, "weight", delays, self.iw, lambda w: {"iw": w}, snap=0.05, sweep=False, color=OUTPUT)
        plot.prompt((delays[-1], self.iw[-1]), _("Drag a weight"), side="above right")

    def draw_gain(self, stage: Stage, at: Moment[Tick]) -> None:
        draw_gain(stage, Filter(self.iw), self.sequence.period)

    def working(self, at: Moment[Tick]) -> list[str]:
        rule = Featured(f"$a(t) = \\sum_{{d=0}}^{{{len(self.iw) - 1}}} iw(d)·p(t−d)$")
        if not at.k:
            return [rule, _("The first input arrives at $t = 1$.")]
        return [rule, Featured(f"$a({at.k}) = {products(self.iw, self.held(at))} = {answer(num(self.a[at.k - 1]))}$")]
