"""Finite impulse response network.

A delay line on the input gives a memory of fixed length: once the input is steady, the output soon is too.

Do: Drag a stem of the impulse response, or a weight in the diagram. Sweep across the time plot to draw your own
input, then play it through the delays.
Book: p. 14-6
Topics: FIR filter, tapped delay line, moving average, frequency response, dynamic network
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.linear_filter import Filter, delay_line
from nndgui.model.demo import Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import count, num
from nndgui.model.parameters import Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.delays import OUTPUT, Tap, delay_diagram, earlier, entry
from nndgui.picture.editing import edit_values

from ._driven import LinearNeuron
from ._timed import Tick, latest, products

MOST_TAPS = 9
NAMES = [f"iw({d})" for d in range(MOST_TAPS)]


class FiniteImpulseResponse(LinearNeuron):
    iw = Numbers([1 / 3] * 3, "weights iw", -2, 2, shape=[(1, MOST_TAPS)], names=NAMES, sliders=True)
    initial_inputs = Numbers(
        [],
        "initial inputs",
        -2,
        2,
        shape=[(0, MOST_TAPS - 1)],
        names=[f"p({-d})".replace("-", "−") for d in range(MOST_TAPS)],
        group="More",
        help="p(0), p(−1), … Missing ones are 0.",
    )

    presets = {
        "Figure 14.3": {},
        "Edge detector": {"iw": [1, -1]},
        "Pure delay": {"iw": [0, 0, 1]},
        "A frequency it cannot see": {"waveform": "sine", "period": 3},
        "Impulse": {"waveform": "impulse"},
    }
    challenges = (
        Challenge(
            "Make the output answer only when the input changes.",
            lambda d, r: abs(r["dc_gain"]) < 0.02 and np.abs(d.iw).max() > 0.2,
            {"iw": [1, -1, 0]},
        ),
        Challenge(
            "Silence a sine of period 4, but let a steady input through at full size.",
            lambda d, r: d.period == 4 and r["gain"] < 0.05 and abs(r["dc_gain"] - 1) < 0.05,
            {"iw": [0.5, 0, 0.5], "period": 4, "waveform": "sine"},
        ),
    )

    @property
    def filter(self) -> Filter:
        return Filter(self.iw)

    @derived
    def a(self) -> Array:
        return self.filter.respond(self.p, self.initial_inputs)

    @property
    def output(self) -> Array:
        return self.a

    def held(self, at: Moment[Tick]) -> Array:
        """p(t), p(t−1), … Before the first step, the delays already hold the initial inputs."""
        return delay_line(self.p, max(at.k, 1), len(self.iw), self.initial_inputs)

    @action("Add tap", enabled=lambda demo: len(demo.iw) < MOST_TAPS)
    def add_tap(self, at: Moment[Tick]) -> Changes:
        """Lengthen the delay line, with a weight of 0."""
        return {"iw": np.append(self.iw, 0)}

    @action("Remove tap", enabled=lambda demo: len(demo.iw) > 1)
    def remove_tap(self, at: Moment[Tick]) -> Changes:
        """Shorten the delay line."""
        return {"iw": self.iw[:-1]}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {"a": self.a[: at.k], "gain": self.gain, "dc_gain": self.iw.sum()}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        used = np.flatnonzero(self.iw).tolist()
        if not used:
            return Verdict("Every weight is 0, so nothing gets through.", "warn")
        if self.waveform == "sine" and not len(self.inputs) and self.gain < 1e-9:
            return Verdict(
                f"The taps cancel at period {num(self.period)}: once the line is full, the output is 0.", "warn"
            )
        if not used[-1]:
            return Verdict("Without a delay there is no memory: the output is the present input, scaled.")
        lag = count(used[-1], "step")
        if len(used) == 1:
            return Verdict(f"Only one tap counts: the output is the input, scaled and {lag} late.")
        if self.waveform == "impulse" and not len(self.inputs) and not self.initial_inputs.any():
            return Verdict(f"An impulse reads out the weights one by one, and leaves no trace beyond a delay of {lag}.")
        if abs(self.iw.sum()) < 1e-9:
            return Verdict("The weights add up to 0, so the output answers only when the input changes.")
        return Verdict(f"The memory reaches {lag} back, so the output settles {lag} after the input does.")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        if stage.is_wide():
            stage.layout("diagram impulse", "time gain", widths=(2.2, 1), heights=(1, 1.3))
        else:
            stage.layout("diagram diagram", "time time", "impulse gain", heights=(1, 1.45, 1.15))
        iw, held = self.iw, self.held(at)
        taps = [
            Tap(earlier("p", d), held[d] if at.k or d else None, NAMES[d], w, entry("iw", iw, d))
            for d, w in enumerate(iw.tolist())
        ]
        delay_diagram(stage, "diagram", taps, [], latest(self.a, at))

        plot = self.response_plot(stage, at, self.scale(self.p, self.a))
        plot.shade(at.k - len(iw) + 1, at.k, "second", 0.13 * bool(at.k), "in the delay line")
        if len(self.initial_inputs):
            plot.dots((0, self.initial_inputs[0]), "muted", plot.size, hollow=True)
        self.draw_input(plot)
        self.draw_output(plot, at)

        impulse = self.impulse_plot(stage, iw)
        edit_values(
            impulse, "weight", np.arange(len(iw)), iw, lambda w: {"iw": w}, snap=0.05, sweep=False, color=OUTPUT
        )
        self.draw_gain(stage)

    def working(self, at: Moment[Tick]) -> list[str]:
        lines = ["$a(t) = Σ iw(d)·p(t−d)$"]
        if at.k:
            lines += [f"$a({at.k}) = {products(self.iw, self.held(at))} = {num(self.a[at.k - 1])}$"]
        return [*lines, f"Steady gain: $Σ iw(d) = {num(self.iw.sum())}$"]
