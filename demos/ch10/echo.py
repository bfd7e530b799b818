"""Echo cancellation.

The filter cancels an echo by becoming a copy of the echo path, while the local talker gets through.

Do: Drag the echo path's stems, or its diamond to make it later. Drag and resize the shaded time in which the local
talker speaks.
Book: p. 10-21
Topics: LMS, adaptive filter, system identification, telephone, hybrid, double talk, impulse response
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, padded, replaced, stream
from nndgui.engine.cancellation import correlated, suppression
from nndgui.engine.lms import Update
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, derived
from nndgui.model.notation import num, tup
from nndgui.model.parameters import Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent
from nndgui.picture.editing import edit_values
from nndgui.picture.history import Trace, history
from nndgui.picture.signals import Recording

from ._diagrams import echo_canceller
from ._filter import LONGEST, AdaptiveFilter, Signals

PATH = [0, 0, 0, 0.6, 0.35, -0.25, -0.15, 0.1, 0.05, -0.03]
TAPS = 32
FEW = 8
"""An input of so few samples is an exercise in filtering, and its echo is written out."""


class EchoCancellation(AdaptiveFilter):
    learning_rate = AdaptiveFilter.learning_rate.but(0.03, hi=0.3)
    delays = Integer(15, "delays", 0, TAPS - 1, limits=(0, 100), help="The filter has one weight more than delays.")
    freeze = Switch(False, "freeze while talking", help="Stop adapting while the local talker speaks.")
    correlation = Number(0, "input correlation ρ", 0, 0.95, limits=(-1, 1), help="Speech is strongly correlated.")
    near_amplitude = Number(0.5, "local talker's amplitude", 0, 1)
    talk = Numbers([500, 700], "local talker speaks", 0, 1200, shape=[2], names=["from", "until"], step=1, group="More")
    echo_path = Numbers(PATH, "echo path", -1, 1, shape=[(1, TAPS)], symbol="h", sliders=False, group="More")
    far_signal = Numbers([], "your own input", -1, 1, shape=[(0, LONGEST)], symbol="v", sliders=False, group="More")
    noise = Number(0.001, "line noise", 0, 0.1, group="More", help="Its standard deviation.")
    samples = Integer(1200, "samples", 100, 5000, limits=(1, LONGEST), group="More")

    presets = {
        "Both talk at once": {},
        "Freeze while talking": {"freeze": True},
        "Filter too short": {"delays": 3},
        "Speech-like input, slower": {"correlation": 0.9},
        "P10.1": {"echo_path": [2, -1, 3], "far_signal": [5, -4, 0, 0, 0, 0]},
    }
    challenges = (
        Challenge(
            "Find the shortest filter that ends with 45 dB of suppression.",
            lambda d, r: d.delays == len(d.echo_path) - 1 and (r["suppression"] or 0) >= 45,
            {"delays": 9},
        ),
        Challenge(
            "Make the echo so late that part of it escapes the filter.",
            lambda d, r: len(d.echo_path) > len(PATH) and d.echo_path[d.delays + 1 :].any(),
            {"echo_path": [0] * 10 + PATH},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        made = Adjust(enabled=not len(self.far_signal))
        return {"talk": Adjust(range=(0, len(self.incoming))), "samples": made, "correlation": made}

    @derived
    def incoming(self) -> Array:
        if len(self.far_signal):
            return self.far_signal
        return correlated(stream(self.seed, "signal").uniform(-1, 1, self.samples), self.correlation)

    @derived
    def talking(self) -> Array:
        k = np.arange(len(self.incoming))
        return (self.talk[0] <= k) & (k < self.talk[1])

    @derived
    def signals(self) -> Signals:
        v = self.incoming
        m = np.convolve(v, self.echo_path)[: len(v)]
        s = self.near_amplitude * np.sin(2 * np.pi * np.arange(len(v)) / 25) * self.talking
        return Signals(v, m, s, s + m + self.noise * stream(self.seed, "noise").standard_normal(len(v)))

    def steps(self) -> Steps[Update]:
        rates = np.where(self.talking & self.freeze, 0.0, self.learning_rate)
        return self.adapt(np.zeros(self.delays + 1), rates.tolist())

    def decibels(self, at: Moment[Update], first: int, end: int) -> Array:
        """The suppression over these samples, measured on m − a so that the talker does not count as echo."""
        m = self.signals.m[first:end]
        return suppression(m, m - at.series("a")[first + 1 : end + 1]) if len(m) else m

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        latest = self.decibels(at, max(at.k - 100, 0), at.k)[-1] if at.k else np.nan
        length = max(len(self.echo_path), len(at.step.w))
        return super().results(at) | {
            "echo": self.signals.m,
            "mismatch": norm(padded(self.echo_path, length) - padded(at.step.w, length)),
            "suppression": None if np.isnan(latest) else float(latest),
        }

    def verdict(self, at: Moment[Update]) -> Verdict:
        if at.status == "diverged":
            return self.divergence(at)
        if len(self.incoming) <= FEW:
            return Verdict(f"The echo path turns the input into {tup(self.signals.m)}: too few samples to learn from.")
        if (gain := self.results(at)["suppression"]) is None:
            return Verdict("There is no echo to cancel yet.")
        text = f"The echo is \\bold{{{abs(gain):.0f} dB}} {'weaker' if gain > -0.5 else 'stronger'}."
        if self.echo_path[self.delays + 1 :].any():
            return Verdict(f"{text} The filter is too short to copy the end of the path.", "warn")
        if self.talking[at.k - 1] and self.near_amplitude and not self.freeze:
            return Verdict(f"{text} The local talker looks like error and shakes the weights.", "warn")
        if gain >= 30:
            return Verdict(f"{text} The weights are a copy of its path.", "good")
        slow = abs(self.correlation) >= 0.5 and not len(self.far_signal)
        return Verdict(f"{text} A correlated input slows the learning." if slow else text)

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        rows = "diagram diagram", "incoming path", "without path", "without suppression", "with suppression"
        stage.layout(*rows, widths=(1.3, 1), heights=(1.05, 0.9, 0.65, 0.25, 1.3))
        echo_canceller(stage, self.on_wires(at))
        v, _, s, t = self.signals
        recording = Recording(len(v), at.k, extent(v, t, least=1.5)[1] if len(self.far_signal) else 1.5)
        recording.trace(recording.strip(stage, "incoming", "Incoming"), v[: at.k], "muted")
        plot = recording.strip(stage, "without", "Outgoing, without the canceller")
        self.draw_talk(plot)
        recording.trace(plot, t[: at.k], "teal")
        plot = recording.strip(stage, "with", "With the canceller", "sample")
        self.draw_talk(plot)
        recording.trace(plot, s, "ink", name="local talker")
        recording.trace(plot, self.restored(at), "second", name="outgoing")
        self.draw_path(stage, at.step.w)
        curve = stage.keep((at.run, at.count), lambda: np.append(np.nan, self.decibels(at, 0, at.count - 1)))
        history(
            stage,
            at,
            "suppression",
            "",
            [Trace(curve, "good")],
            "suppression, dB",
            limits=(-10, 70),
            step_label="sample",
        )

    def draw_talk(self, plot: Plot) -> None:
        def moved(way: Array) -> Changes:
            return {"talk": self.talk + max(round(way[0]), -self.talk.min())}

        def resized(end: int, point: Array) -> Changes:
            return {"talk": np.sort(replaced(self.talk, end, max(round(point[0]), 0)))}

        start, stop = np.clip(self.talk, plot.left, plot.right)
        if start < stop:
            plot.boxes((start, plot.bottom), (stop, plot.top), "paint_yellow", 0.25)
            plot.grip_areas(
                f"talk in {plot.name}", (start, plot.bottom), (stop, plot.top), slide=lambda _, way: moved(way)
            )
        ends = [(time, 0.7 * plot.top) for time in self.talk]
        plot.handles(f"end of talk in {plot.name}", ends, resized, "gold", size=10, axis="x")

    def draw_path(self, stage: Stage, w: Array) -> None:
        length = max(min(len(self.echo_path) + 2, TAPS), len(w))
        path, delays = padded(self.echo_path, length), np.arange(length)
        heights = ("", *extent(path, np.clip(w, -4, 4), least=1))
        plot = stage.plot("path", "", Axis("delay", -0.7, length - 0.3, whole=True), heights)
        plot.boxes((len(w) - 0.5, plot.bottom), (plot.right, plot.top), "faint", 0.2)
        plot.stems(delays, path, "ink", 11, hollow=True, name="echo path")
        plot.stems(np.arange(len(w)), w, "accent", 6, name="weights")

        def trimmed(values: Array) -> Changes:
            return {"echo_path": np.trim_zeros(values, "b")[:TAPS] if values.any() else [0]}

        def delayed(point: Array) -> Changes:
            shape = np.trim_zeros(path)
            return trimmed(np.append(np.zeros(min(max(round(point[0]), 0), TAPS - len(shape))), shape))

        edit_values(plot, "echo path", delays[:TAPS], path[:TAPS], trimmed, snap=0.01, sweep=False)
        at = (np.argmax(path != 0), 0.82 * plot.bottom)
        plot.handle("delay of the echo", at, delayed, "ink", shape="diamond", size=12, axis="x", snap=1)

    def update_line(self, at: Moment[Update]) -> str:
        return "$Δ𝐰 = 0$: frozen" if self.freeze and self.talking[at.k - 1] else super().update_line(at)

    def working(self, at: Moment[Update]) -> list[str]:
        return [*super().working(at), f"$‖\\text{{path}} − 𝐰‖ = {num(self.results(at)['mismatch'], 3)}$"]
