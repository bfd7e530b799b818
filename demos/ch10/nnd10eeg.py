"""EEG noise cancellation.

A longer delay line removes hum that buries a brain signal, and each noise frequency needs two weights.

Do: Shorten the delay line until a peak of the spectrum comes back. Draw over the original trace, or paste or load
samples of your own.
Book: p. 10-21
Topics: LMS, ADALINE, adaptive filter, tapped delay line, mains hum, spectrum, aliasing
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.cancellation import amplitude_spectrum, brain_waves, scaled_to
from nndgui.engine.lms import Update
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import num
from nndgui.model.parameters import Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent
from nndgui.picture.editing import stroked
from nndgui.picture.signals import Recording

from ._diagrams import noise_canceller
from ._filter import LONGEST, NoiseCanceller, Signals

RATE = 200
"""Samples per second."""
JITTER = 0.3
"""α·trace R above which the weights move enough from sample to sample to show in the restored signal."""


class EEGNoiseCancellation(NoiseCanceller):
    delays = Integer(10, "delays", 0, 20, limits=(0, 100), help="The filter has one weight more than delays.")
    learning_rate = NoiseCanceller.learning_rate.but(0.01, hi=0.15)
    frequency = Number(60, "mains frequency, Hz", 40, 70, catch=[50, 60])
    harmonic = Number(0.6, "second harmonic H", 0, 1.2)
    signal = Numbers(
        [], "your own signal", -2, 2, shape=[(0, LONGEST)], symbol="s", sliders=False, help="200 samples are a second."
    )
    signal_rms = Number(0.25, "size of the signal (rms)", 0, 1, group="More")
    samples = Integer(400, "samples", 50, 4000, limits=(1, LONGEST), group="More")

    presets = {
        "Clean recovery": {},
        "Too few weights": {"delays": 1},
        "One tone, two weights": {"delays": 1, "harmonic": 0},
        "Too eager": {"learning_rate": 0.05},
        "European mains": {"frequency": 50, "harmonic": 0},
    }
    challenges = (
        Challenge(
            "Remove both tones with at most five weights, to within 0.1 (rms).",
            lambda d, r: d.delays <= 4 and d.harmonic >= 0.5 and r["status"] == "finished" and r["residual"] < 0.01,
            {"delays": 4, "learning_rate": 0.02},
        ),
        Challenge("Find a learning rate that diverges.", lambda d, r: r["diverged"], {"learning_rate": 0.15}),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {"samples": Adjust(enabled=not len(self.signal))}

    @action("Center and rescale", enabled=lambda demo: len(demo.signal))
    def rescale(self, at: Moment[Update]) -> Changes:
        """Take the mean out of your signal and give it the size of the synthetic one."""
        return {"signal": scaled_to(self.signal - self.signal.mean(), self.signal_rms or 0.25)}

    @action("Back to the synthetic signal", enabled=lambda demo: len(demo.signal))
    def forget(self, at: Moment[Update]) -> Changes:
        """Drop your own signal. Undo brings it back."""
        return {"signal": []}

    @derived
    def original(self) -> Array:
        if len(self.signal):
            return self.signal
        return scaled_to(brain_waves(np.arange(self.samples) / RATE, stream(self.seed, "signal")), self.signal_rms)

    @derived
    def signals(self) -> Signals:
        angle, h = 2 * np.pi * self.frequency / RATE * np.arange(len(self.original)), self.harmonic
        v = 1.2 * np.sin(angle) + h * np.sin(2 * angle)
        m = 1.2 * np.sin(angle + np.pi / 2) + 0.75 * h * np.sin(2 * angle + 0.4 * np.pi)
        return Signals(v, m, self.original, self.original + m)

    def steps(self) -> Steps[Update]:
        return self.adapt(np.zeros(self.delays + 1))

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        whole = {"original": self.original, "contaminated": self.signals.t, "synthetic": not len(self.signal)}
        return super().results(at) | whole

    def verdict(self, at: Moment[Update]) -> Verdict:
        said, needed = super().verdict(at), 4 if self.harmonic else 2
        if len(self.signal) and (np.abs(self.signal).max() > 4 or abs(self.signal.mean()) > 1):
            return Verdict("Your signal lies far outside ±2. \\bold{Center and rescale} makes it fit.", "warn")
        if not at.k or at.status == "diverged":
            return said
        if self.frequency == RATE / 4 and self.harmonic:
            return Verdict("At 50 Hz every sample of the harmonic in $v$ is zero, so it cannot be canceled.", "warn")
        if self.delays + 1 < needed:
            return Verdict(f"{said.text} Each tone needs two weights.", "warn")
        if self.learning_rate * (self.delays + 1) * (1.44 + self.harmonic**2) / 2 > JITTER:
            return Verdict(f"{said.text} The rate is so high that it distorts.", "warn")
        return said

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        rows = "diagram diagram", "contaminated spectrum", "restored spectrum", "difference weights"
        stage.layout(*rows, widths=(1.55, 1), heights=(1.05, 0.9, 1.05, 1.2))
        own, s = len(self.signal) > 0, self.original
        noise_canceller(stage, self.on_wires(at), "your signal" if own else "synthetic EEG")
        recording = Recording(len(s), at.k, 2, RATE)
        recording.trace(recording.strip(stage, "contaminated", "Contaminated"), self.signals.t[: at.k], "teal")
        plot = recording.strip(stage, "restored", seeks=False)
        self.draw_restored(at, recording, plot, "your signal" if own else "synthetic EEG-like signal")
        plot.background("draw the signal", stroke=lambda way: {"signal": stroked(np.arange(len(s)) / RATE, s, way)})
        self.draw_difference(stage, at, recording)
        self.draw_spectra(stage, at)
        taps = Axis("delay", -0.7, max(self.delays, 20) + 0.7, whole=True)
        plot = stage.plot("weights", "Weights", taps, ("", *extent(at.last.w, at.step.w, least=0.5)))
        plot.stems(np.arange(self.delays + 1), at.step.w, size=6)

    def draw_spectra(self, stage: Stage, at: Moment[Update]) -> None:
        plot = stage.plot("spectrum", "Spectrum of the last second", ("frequency, Hz", 0, RATE / 2), ("", 0, 1.5))
        hertz = np.arange(RATE // 2 + 1)
        plot.curve(hertz, amplitude_spectrum(self.signals.t[: at.k], RATE), "teal", 1.4, name="contaminated")
        restored = amplitude_spectrum(self.restored(at), RATE)
        plot.curve(hertz, restored, "second", 2, name="restored", pin=True)
        for tone, height in ((self.frequency, 1.2), (2 * self.frequency, 0.75 * self.harmonic)):
            seen = abs(tone - RATE * round(tone / RATE))
            alias = "" if seen == tone else f"\naliased to {num(seen, 3)}"
            if height and at.k:
                peak = max(height, min(restored[round(seen)], plot.top))
                plot.label((seen, peak), f"{num(tone, 3)} Hz{alias}", "teal", 0.85, "above", gap=3)
