"""Infinite impulse response network.

One feedback weight gives a memory that fades but never ends. Beyond ±1 the network is unstable.

Do: Drag lw along the number line, past 0 and past ±1. Drag a(0) on the time plot, or sweep across it to draw your own
input.
Book: p. 14-7
Topics: IIR filter, feedback, recurrent network, stability, frequency response
Order: 2
"""

from itertools import groupby
from typing import Any

import numpy as np

from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import frac, num, par
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage
from nndgui.picture.delays import FEEDBACK
from nndgui.picture.sequences import Strip

from ._driven import FeedbackNeuron, steady
from ._timed import Tick, products


class InfiniteImpulseResponse(FeedbackNeuron):
    first = ("iw", "lw", "a0")
    presets = {
        "Figure 14.5": {},
        "Integrator": {"lw": 1},
        "Ringing": {"lw": -0.8, "waveform": "impulse"},
        "Exercise E14.2": {"iw": 2, "a0": 4, "inputs": [2, 3, 2]},
        "Exercise E14.18": {"iw": 1, "lw": -1.4, "inputs": [3, 1, 1, 6, 3, 5, 1, 6]},
    }
    challenges = (
        Challenge("Make the output grow without bound.", lambda d, r: abs(d.lw) > 1 and d.iw, {"lw": 1.2}),
        Challenge(
            "Halve the size of a sine of period 12, and keep a steady input as it is.",
            lambda d, r: r["stable"] and d.period == 12 and r["gain"] <= 0.5 and abs(r["dc_gain"] - 1) < 0.1,
            {"iw": 0.2, "lw": 0.8},
        ),
    )

    @property
    def stable(self) -> bool:
        return abs(self.lw) < 1

    @property
    def behavior(self) -> str:
        if not self.lw:
            return "none"
        fate = "fades" if self.stable else "holds" if abs(self.lw) == 1 else "grows"
        return fate if self.lw > 0 else f"alternates and {fate}"

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {
            "a": self.output[: at.k],
            "stable": self.stable,
            "dc_gain": self.iw / (1 - self.lw) if self.stable else None,
            "gain": self.gain if self.stable else None,
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not self.lw:
            return Verdict("Without feedback there is no memory: the output is the present input, scaled.")
        if not self.iw:
            return Verdict(f"With $iw = 0$ no input gets in. Only $a(0)$ is left, and its echo {self.behavior}.")
        if self.stable:
            return Verdict(f"Stable: the echo of each input {self.behavior}, but never quite ends.", "good")
        if abs(self.lw) == 1:
            return Verdict(f"On the edge: the echo of each input {self.behavior} forever.", "warn")
        return Verdict(f"Unstable: the echo of each input {self.behavior} without bound.", "bad")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        if stage.is_wide():
            stage.layout("diagram line impulse", "time time gain", widths=(1.15, 1.05, 1), heights=(1, 1.45))
        else:
            stage.layout("diagram line", "time time", "impulse gain", heights=(1, 1.45, 1.15))
        self.draw_diagram(stage, at)
        self.draw_number_line(stage)

        # Runaway growth leaves the plot, so that the input and the beginning stay readable.
        reach = 12 * np.abs([1, *self.p, *self.a[:2]]).max() if abs(self.lw) > 1 else np.inf
        plot = self.response_plot(stage, at, self.scale(self.p, self.a[np.abs(self.a) <= reach]))
        self.draw_shares(plot, at.k)
        self.draw_input(plot)
        self.draw_output(plot, at)
        plot.handle("a(0)", (0, self.a0), lambda q: {"a0": q[1]}, size=12, axis="y", snap=0.05)
        plot.label(
            (0, self.a0), "$a(0)$", "accent", side="below right" if self.a[1] >= self.a0 else "above right", gap=9
        )

        self.impulse_plot(stage, self.filter.impulse_response(12))
        self.draw_gain(stage, self.stable)

    def draw_shares(self, plot: Strip, now: int) -> None:
        """Earlier times, shaded by the weight iw·lwᵏ that their input still has, against the largest."""
        size, strongest = abs(self.lw), 0 if abs(self.lw) <= 1 else now - 1
        for grade, run in groupby(range(now), lambda age: round(12 * size ** (age - strongest))):
            if grade and self.iw:
                ages = list(run)
                plot.shade(now - ages[-1], now - ages[0], FEEDBACK, grade / 70)
        plot.key("share in the output now", FEEDBACK, "fill", 0.3)

    def draw_number_line(self, stage: Stage) -> None:
        x = Axis("", *steady(np.array([-self.lw, self.lw]), 2.15))
        plot = stage.plot("line", f"Echo at $lw = {num(self.lw, 3)}$: {self.behavior}", x, Axis("", -1, 1, ticks={}))

        def zones() -> None:
            plot.boxes((-1, -1), (1, 1), "good", 0.14)
            plot.hline(-0.45, "muted", dash="")
            plot.dots([(-1, -0.45), (1, -0.45)], "warn", 8, hollow=True)
            for place, text in ((-1.55, "grows"), (-0.5, "alternates"), (0.5, "fades"), (1.55, "grows")):
                plot.text((place, 0.4), text, "good" if abs(place) < 1 else "bad", 0.88)

        plot.backdrop("zones", zones)
        color = "good" if self.stable else "warn" if abs(self.lw) == 1 else "bad"
        plot.background("set lw", place=lambda q: {"lw": q[0]}, snap=0.05)
        plot.handle("feedback weight", (self.lw, -0.45), lambda q: {"lw": q[0]}, color, axis="x", snap=0.05)

    def working(self, at: Moment[Tick]) -> list[str]:
        k, lines = at.k, ["$a(t) = iw·p(t) + lw·a(t−1)$"]
        if k:
            terms = products(np.array([self.iw, self.lw]), np.array([self.p[k - 1], self.a[k - 1]]))
            lines += [f"$a({k}) = {terms} = {num(self.a[k])}$"]
        lines += [f"Impulse response: ${num(self.iw, 3)}·{par(self.lw, 3)}^k$"]
        if self.stable:
            lines += [f"Steady gain: ${frac('iw', '1 − lw')} = {num(self.iw / (1 - self.lw))}$"]
        return lines
