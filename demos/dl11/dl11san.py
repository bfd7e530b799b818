"""Sequence averaging network.

Delays give a neuron a short memory: its weights slide along the input, and each output is a weighted sum.

Do: Step through time, and watch the weights move along the input. Drag an input or a weight.
Book: sequel, p. 11-7
Topics: tapped delay line, FIR filter, moving average, convolution, impulse response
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
    Figure,
    Moment,
    Stage,
    Status,
    Switch,
    Verdict,
    _,
    derived,
    edit_values,
    extent,
    ngettext,
    num,
    par,
    sentences,
    series,
    tint,
)
from nndgui.engine.dynamics.linear_filter import Filter, delayed
from nndgui.picture.diagrams.delays import INPUT, OUTPUT
from nndgui.picture.diagrams.sequences import Strip

from ..families.timed import LengthButtons, Tick, is_narrow
from ._linear import LinearNeuron, diagram_figure, input_weights, stopped, table_figure
from ._own_input import IMPULSE, OwnInput, with_input

PULSE = [0, 0, 1, 1, 1, 0, 0, 0, 0]
WEIGHT = "second"
LEAST_PITCH_FOR_PRODUCTS = 24
MOST_WRITTEN_PRODUCTS = 4


class SequenceAveraging(LinearNeuron):
    iw = input_weights([0, 0.5, 0.5], 1, 10)
    show_copies = Switch(
        False, _("Copies of h"), place="stage", help=_("Show the output as a sum of shifted impulse responses.")
    )
    source = OwnInput()
    buttons = LengthButtons()

    first = ("iw",)
    opens_at = 5
    presets = {
        "Table 11.1": {},
        "Impulse (Table 11.4)": {"p": IMPULSE, STEP: END},
        "Three-point mean (E11.1 i)": {"p": PULSE, "iw": [0, 1 / 3, 1 / 3, 1 / 3], STEP: 8},
        "Difference (E11.1 ii)": {"p": PULSE, "iw": [0, 1, -1], STEP: 7},
    }
    challenges = (
        Challenge(
            _("Make the output a copy of the input, two steps later."),
            lambda d, r: d.p.any() and np.allclose(d.a, delayed(d.p, 2), atol=0.05),
            {"iw": [0, 0, 1]},
        ),
        Challenge(
            _("Find an input whose output is the list of weights."),
            lambda d, r: d.iw.any() and np.allclose(d.a, r["h"], atol=0.02),
            {"p": IMPULSE},
        ),
    )

    @property
    def filter(self) -> Filter:
        return Filter(self.iw)

    @property
    def signal(self) -> Array:
        return self.source.p

    @derived
    def h(self) -> Array:
        return self.filter.impulse_response(self.length)

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {"a": self.a[: at.k], "p_tdl": self.response.held(at)[0] if at.k else None, "h": self.h}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.status == Status.DIVERGED:
            return stopped(at)
        if not at.k:
            return Verdict(_("The delays are empty."), hint=_("Step forward to present the first input."))
        if not self.iw.any():
            return Verdict(_("Every weight is 0, so the output is always 0."), "warn")
        reach = int(np.flatnonzero(self.iw).max())
        if not reach:
            return Verdict(_("Only the present input has a weight, so the network has no memory."))
        now = _("The weighted sum of the recent inputs is {a}.").format(a=num(self.a[at.k - 1]))
        memory = ngettext(
            "An input that is more than {reach} step old is forgotten.",
            "An input that is more than {reach} steps old is forgotten.",
            reach,
        )
        return Verdict(sentences(now, memory.format(reach=reach)))

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("signals", _("Input and output"), self.draw_signals),
            diagram_figure(self.response, self.parameters),
            more=[
                Figure("h", _("Impulse response"), self.draw_impulse_response),
                table_figure(self.response, with_input),
            ],
            share=0.62,
            below=is_narrow(stage),
        )

    def draw_signals(self, stage: Stage, at: Moment[Tick]) -> None:
        p = self.source.p
        copies = [value * delayed(self.h, t) for t, value in enumerate(p)] if self.show_copies else [self.a]
        heights = np.maximum(copies, 0).sum(axis=0), np.minimum(copies, 0).sum(axis=0)
        title = _("The weights multiply the inputs in the window")
        above, below = self.source.strips(stage, self.clock(at), title, heights, share=0.54)
        if self.show_copies:
            below.parts([(copy, series(t), "") for t, copy in enumerate(copies) if copy.any()])
            above.bars(np.arange(len(p)), p, color=[series(t) for t in range(len(p))], width=0.2, alpha=0.6)
        if at.k:
            self.draw_window(above, at.k - 1)
            self.draw_sum(below, at.k - 1)
        above.sequence(p, INPUT, hollow=True, given=True)
        below.sequence(self.a, OUTPUT, pin=True)
        above.prompt((len(p) - 1, p[-1]), _("Drag an input"), side="above left")

    def draw_window(self, plot: Strip, now: int) -> None:
        """The weights over the inputs that they multiply, and the products under them."""
        plot.shade(now - len(self.iw) + 1, now, WEIGHT, 0.1)
        fit = plot.pitch - 2
        for t, w in zip(range(now, -1, -1), self.iw, strict=False):
            if plot.pitch < LEAST_PITCH_FOR_PRODUCTS:
                plot.dots((t, w), color=WEIGHT, size=5, shape="diamond")
                continue
            product = num(w * self.source.p[t], digits=3)
            plot.text((t, plot.top), f"×{num(w, digits=2)}", color=WEIGHT, size=1.4, side="below", fit=fit, bold=True)
            plot.text((t, plot.bottom), f"= {product}", color=WEIGHT, size=1.4, side="above", fit=fit, bold=True)

    def draw_sum(self, plot: Strip, now: int) -> None:
        """The products under the window, from left to right, add up to the present output."""
        total = num(self.a[now])
        products = [w * self.source.p[t] for t, w in zip(range(now, -1, -1), self.iw, strict=False)]
        text = _("sum = {a}").format(a=total)
        if 1 < len(products) <= MOST_WRITTEN_PRODUCTS:
            addition = " + ".join(par(product, 3) for product in reversed(products))
            text = f"{tint(WEIGHT, addition)} = {total}"
        plot.label((now, self.a[now]), text, color=OUTPUT, size=1.5, side="above", gap=12, bold=True)

    def draw_impulse_response(self, stage: Stage, at: Moment[Tick]) -> None:
        h = np.pad(self.iw, (0, 2))
        x = Axis(_("steps after an impulse"), -0.5, len(h) - 0.5, whole=True)
        y = Axis("$h$", *extent(h, least=1.2))
        plot = stage.plot("h", _("The impulse response is the list of weights"), x, y)
        plot.stems(np.arange(len(h)), h, color=WEIGHT, size=10)
        delays = np.arange(len(self.iw))
        edit_values(plot, "weight", delays, self.iw, lambda iw: {"iw": iw}, snap=0.05, sweep=False, color=WEIGHT)
