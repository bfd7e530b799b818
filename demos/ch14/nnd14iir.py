"""Infinite impulse response network.

One feedback weight gives a memory that fades but never ends. If the weight is beyond ±1, the output grows instead.

Do: Move the feedback weight below 0, and then above 1. Drag across the lower plot to draw your own input.
Book: p. 14-7
Topics: IIR filter, feedback, recurrent network, stability, frequency response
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
    Featured,
    Figure,
    Moment,
    Plot,
    Stage,
    Verdict,
    _,
    answer,
    derived,
    extent,
    num,
    pairs,
    par,
    span,
)
from nndgui.picture.diagrams.delays import FEEDBACK, OUTPUT
from nndgui.picture.diagrams.sequences import Strip
from nndgui.picture.sketch import Side

from ..families.timed import PREDICT, Tick, Timed, products
from ._input_sequence import InputSequence
from ._linear_neuron import TIME_MARGIN, FeedbackLoop, TimeScale, draw_gain, draw_response, with_random_settings

ECHOES = 6
"""How many values of the impulse response are shown."""
FADING, GROWING = 0.5, 1.5
"""The feedback weights for comparison. The one that behaves unlike the network is shown beside it."""
MOST_ROOTS = 7
RUNAWAY = 12
"""An unstable output leaves the plot at so many times the input, so that its beginning stays readable."""
FEEDBACK_WEIGHTS = np.linspace(-2, 2, 801)
"""Where the last output is drawn as a polynomial in lw."""


class InfiniteImpulseResponse(Timed):
    loop = FeedbackLoop()
    sequence = InputSequence()
    scale = TimeScale()

    first_time = 1
    time_margin = TIME_MARGIN
    first = ("lw", "iw", "waveform")
    opens_at = 15
    presets = {
        "Figure 14.5": {STEP: END},
        "Integrator": {"lw": 1},
        "Ringing": {"lw": -0.8, "waveform": "impulse", STEP: 10},
        "Exercise E14.2": {"iw": 2, "a0": 4, "inputs": [2, 3, 2], STEP: END},
        "Exercise E14.18": {"iw": 1, "lw": -1.4, "inputs": [3, 1, 1, 6, 3, 5, 1, 6], STEP: END},
    }
    challenges = (
        Challenge(_("Make the output grow without limit."), lambda d, r: abs(d.lw) > 1 and d.iw, {"lw": 1.2}),
        Challenge(
            _("Halve the size of a sine wave of period 12, but keep a constant input at its full size."),
            lambda d, r: r["stable"] and d.period == 12 and r["gain"] <= 0.5 and abs(r["dc_gain"] - 1) < 0.1,
            {"iw": 0.2, "lw": 0.8},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.sequence.p)

    @property
    def stable(self) -> bool:
        return abs(self.loop.lw) < 1

    @derived
    def last_outputs(self) -> Array:
        """a(Q) for each of the `FEEDBACK_WEIGHTS`."""
        return np.polyval(np.append(self.loop.a0, self.loop.iw * self.sequence.p), FEEDBACK_WEIGHTS)

    @property
    def roots(self) -> Array:
        """The feedback weights within ±2 at which a(Q) changes its sign."""
        lw, a = FEEDBACK_WEIGHTS, self.last_outputs
        k = np.flatnonzero((a[:-1] > 0) != (a[1:] > 0))
        return lw[k] + (lw[k + 1] - lw[k]) * a[k] / (a[k] - a[k + 1])

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow(with_random_settings(changes, {"iw": (), "lw": ()}))

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        loop = self.loop
        return {
            "a": loop.output[: at.k],
            "stable": self.stable,
            "roots": self.roots,
            "dc_gain": loop.iw / (1 - loop.lw) if self.stable else None,
            "gain": float(loop.filter.gain(1 / self.sequence.period)) if self.stable else None,
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if self.is_predicting(at):
            return PREDICT
        lw = num(self.loop.lw, digits=3)
        if not self.loop.lw:
            return Verdict(_("Without feedback there is no memory: the output is the present input times its weight."))
        if not self.loop.iw:
            return Verdict(_("With $iw = 0$ the input has no effect. Only $a(0)$ goes around the loop."))
        if self.stable:
            text = _("The network is stable: the effect of an input fades, because each step multiplies it by {lw}.")
            return Verdict(text.format(lw=lw), "good")
        if abs(self.loop.lw) == 1:
            text = _("The effect of an input keeps its size forever, because each step multiplies it by {lw}.")
            return Verdict(text.format(lw=lw), "warn")
        text = _("The network is unstable: the effect of an input grows, because each step multiplies it by {lw}.")
        return Verdict(text.format(lw=lw), "bad")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("impulse", _("Impulse response"), self.draw_impulse_response),
            Figure("time", _("Response"), self.draw_time),
            more=[
                Figure("diagram", _("Network"), self.loop.draw_diagram),
                Figure("gain", _("Gain"), self.draw_gain),
                Figure("polynomial", _("Last output against lw"), self.draw_polynomial),
            ],
            share=0.66,
            below=True,
        )

    def draw_time(self, stage: Stage, at: Moment[Tick]) -> None:
        p, a = self.sequence.p, self.loop.a
        reach = RUNAWAY * np.abs([1, *p, *a[:2]]).max() if abs(self.loop.lw) > 1 else np.inf
        y = Axis("", *self.scale.limits(p, a[np.abs(a) <= reach]))
        title = _("The output adds up the effects of all inputs so far")
        if not self.loop.lw:
            title = _("Only the present input has a share in the output")
        plot = Strip(stage, "time", title, self.clock(at), y, indent=44)
        draw_response(plot, self.sequence, self.loop.output)
        plot.handle("a(0)", (0, a[0]), lambda q: {"a0": q[1]}, size=12, axis="y", snap=0.05)
        plot.label((0, a[0]), "$a(0)$", color=OUTPUT, side="below right", gap=9)

    def draw_echoes(self, stage: Stage, at: Moment[Tick], name: str, lw: float, color: str) -> Plot:
        """The effect iw·lwᵈ of one input after d steps."""
        if abs(lw) < 1:
            title = _("With $lw = {lw}$, the effect of one input fades")
        elif abs(lw) > 1:
            title = _("With $lw = {lw}$, the effect of one input grows")
        else:
            title = _("With $lw = {lw}$, the effect of one input keeps its size")
        h = self.loop.iw * lw ** np.arange(ECHOES, dtype=float)
        x = Axis(_("steps after the input"), -0.5, ECHOES - 0.5, whole=True)
        y = Axis("", *span(1.2 * h, least=(0, 0.1)))
        plot = stage.plot(name, title.format(lw=num(lw, digits=3)), x, y)
        known = h[: at.k] if self.is_predicting(at) else h
        plot.bars(np.arange(len(known)), known, color=color, width=0.7, alpha=0.8)
        pitch = plot.area.w / plot.scale / ECHOES
        for age, value in enumerate(known.tolist()):
            side: Side = "above" if value >= 0 else "below"
            text = num(value, digits=3)
            plot.text((age, value), text, color=color, size=1.25, side=side, gap=8, bold=True, fit=pitch - 4)
        return plot

    def draw_impulse_response(self, stage: Stage, at: Moment[Tick]) -> None:
        iw, lw = self.loop.iw, self.loop.lw
        stage.layout("impulse contrast", widths=(3, 2))
        plot = self.draw_echoes(stage, at, "impulse", lw, FEEDBACK)
        if iw and (at.k > 1 or not self.is_predicting(at)):
            plot.handle(
                "feedback weight", (1, iw * lw), lambda q: {"lw": round(q[1] / iw, 2)}, color=FEEDBACK, axis="y"
            )
            plot.prompt((1.3, iw * lw), _("Drag to change $lw$"), side="right")
        self.draw_echoes(stage, at, "contrast", GROWING if self.stable else FADING, "muted")

    def draw_gain(self, stage: Stage, at: Moment[Tick]) -> None:
        draw_gain(stage, self.loop.filter, self.sequence.period, stable=self.stable)

    def draw_polynomial(self, stage: Stage, at: Moment[Tick]) -> None:
        lw, a = FEEDBACK_WEIGHTS, self.last_outputs
        y = Axis(f"$a({self.length})$", *extent(a[np.abs(lw) <= 1], least=0.1))
        title = _("The last output is a polynomial in $lw$, and it is small near a root")
        plot = stage.plot("polynomial", title, (_("feedback weight $lw$"), -2, 2), y)
        if self.is_predicting(at):
            plot.note(_("The curve appears at the last step."))
            return
        plot.curve(lw, a, color=OUTPUT, width=2.6, pin=True)
        plot.dots(pairs(self.roots, 0), color=FEEDBACK, size=12)
        for root in self.roots[:MOST_ROOTS].tolist():
            plot.label((root, 0), _("root at {lw}").format(lw=num(root)), color=FEEDBACK, side="below right", gap=9)
        plot.probe("lw on the polynomial", self.loop.lw, lambda weight: {"lw": weight}, label="$lw$")

    def working(self, at: Moment[Tick]) -> list[str]:
        loop, t = self.loop, at.k
        step = f"$a(0) = {num(loop.a0)}$"
        if t:
            terms = products((loop.iw, loop.lw), (loop.p[t - 1], loop.a[t - 1]))
            step = f"$a({t}) = {terms} = {answer(num(loop.a[t]))}$"
        return [
            Featured(f"${loop.equation}$"),
            Featured(step),
            "# " + _("The effect of an input after $d$ steps"),
            f"$iw·lw^d = {num(loop.iw, digits=3)}·{par(loop.lw, digits=3)}^d$",
        ]
