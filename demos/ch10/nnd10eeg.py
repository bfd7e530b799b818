"""EEG noise cancellation.

An adaptive filter removes the power-line hum that hides a brain signal. It needs two weights for each frequency.

Do: Reduce the number of delays until a peak of the spectrum returns. Draw on the lower plot to make your own signal.
Book: p. 10-21
Topics: LMS, ADALINE, adaptive filter, tapped delay line, mains hum, spectrum, aliasing
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Axis,
    Challenge,
    Changes,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    derived,
    extent,
    num,
    sentences,
    stream,
)
from nndgui.engine.supervised.lms import Update
from nndgui.engine.supervised.noise_cancellation import amplitude_spectrum, brain_waves, scaled_to
from nndgui.picture.diagrams.signals import Recording
from nndgui.picture.editing import stroked

from ._diagrams import noise_canceller
from ._filter import LONGEST, NOISY, PREDICTED, RESTORED, SIGNAL, AdaptiveFilter, Signals, restored
from ._hum import draw_difference, hum_verdict, residual

RATE = 200
"""Samples per second."""
HUM = 1.2
"""The amplitude of the hum at the frequency of the power line."""
HARMONIC_GAIN = 0.75
JITTER = 0.3
"""α·trace R above which the weights move enough from sample to sample to show in the restored signal."""


class EEGNoiseCancellation(AdaptiveFilter):
    delays = Integer(
        10, _("delays"), 0, 20, limits=(0, 100), help=_("The number of weights is the number of delays plus one.")
    )
    learning_rate = AdaptiveFilter.learning_rate.but(0.01, hi=0.15)
    frequency = Number(60, _("power-line frequency, Hz"), 40, 70, catch=[50, 60])
    harmonic = Number(0.6, _("size of the second harmonic"), 0, 1.2)
    signal = Numbers(
        [],
        _("your own signal"),
        -2,
        2,
        shape=[(0, LONGEST)],
        symbol="s",
        sliders=False,
        help=_("One second has 200 samples."),
    )
    signal_rms = Number(0.25, _("size of the signal (rms)"), 0, 1, group="More")
    samples = Integer(400, _("samples"), 50, 4000, limits=(1, LONGEST), group="More")

    first = ("delays", "learning_rate", "harmonic")
    needs = (Needs("samples seed", "signal", EMPTY),)
    presets = {
        "Clean recovery": {},
        "Too few weights": {"delays": 1},
        "One tone, two weights": {"delays": 1, "harmonic": 0},
        "Too eager": {"learning_rate": 0.05},
        "European mains": {"frequency": 50, "harmonic": 0},
    }
    challenges = (
        Challenge(
            _("With at most five weights, reduce the hum of both frequencies to less than 0.1."),
            lambda d, r: (
                d.delays <= 4 and d.harmonic >= 0.5 and r["status"] == Status.FINISHED and r["residual"] < 0.01
            ),
            {"delays": 4, "learning_rate": 0.02},
        ),
        Challenge(
            _("Find a learning rate at which the weights diverge."), lambda d, r: r["diverged"], {"learning_rate": 0.15}
        ),
    )

    @action(_("Center and rescale"), enabled=lambda demo: len(demo.signal))
    def rescale(self, at: Moment[Update]) -> Changes:
        """Subtract the mean from your signal and give it the size of the synthetic one."""
        return {"signal": scaled_to(self.signal - self.signal.mean(), self.signal_rms or 0.25)}

    @action(_("Back to the synthetic signal"), enabled=lambda demo: len(demo.signal))
    def forget(self, at: Moment[Update]) -> Changes:
        """Remove your own signal. Undo brings it back."""
        return {"signal": []}

    @derived
    def original(self) -> Array:
        if len(self.signal):
            return self.signal
        return scaled_to(brain_waves(np.arange(self.samples) / RATE, stream(self.seed, "signal")), self.signal_rms)

    @derived
    def signals(self) -> Signals:
        angle = 2 * np.pi * self.frequency / RATE * np.arange(len(self.original))
        h = self.harmonic
        v = HUM * np.sin(angle) + h * np.sin(2 * angle)
        m = HUM * np.sin(angle + np.pi / 2) + HARMONIC_GAIN * h * np.sin(2 * angle + 0.4 * np.pi)
        return Signals(v, m, self.original, self.original + m)

    def steps(self) -> Steps[Update]:
        return self.adapt(np.zeros(self.delays + 1))

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        whole = {"original": self.original, "contaminated": self.signals.t, "synthetic": not len(self.signal)}
        return super().results(at) | whole | {"residual": residual(self.signals, at)}

    def verdict(self, at: Moment[Update]) -> Verdict:
        if len(self.signal) and (np.abs(self.signal).max() > 4 or abs(self.signal.mean()) > 1):
            return Verdict(_("Your signal lies far outside ±2."), "warn", _("Press “Center and rescale”."))
        said = hum_verdict(self.signals, at)
        if not at.k or at.status == Status.DIVERGED:
            return said
        if self.frequency == RATE / 4 and self.harmonic:
            text = _("At 50 Hz every sample of the harmonic in the filter's input is zero, so it cannot be canceled.")
            return Verdict(text, "warn")
        weights = self.delays + 1
        if weights < (4 if self.harmonic else 2):
            return Verdict(sentences(said.text, _("Each frequency needs two weights.")), "warn")
        input_power = (HUM**2 + self.harmonic**2) / 2
        if self.learning_rate * weights * input_power > JITTER:
            return Verdict(sentences(said.text, _("The high learning rate distorts the signal.")), "warn")
        return said

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        stage.show(
            Figure("signals", _("Before and after"), self.draw_signals),
            Figure("spectrum", _("Spectrum"), self.draw_spectra, weight=1.5),
            Figure("diagram", _("Block diagram"), self.draw_diagram),
            more=[
                Figure("difference", _("Remaining hum"), self.draw_difference),
                Figure("weights", _("Weights"), self.draw_weights),
            ],
            share=0.52,
        )

    def recording(self, at: Moment[Update]) -> Recording:
        return Recording(len(self.original), at.k, 2, RATE)

    @property
    def source(self) -> str:
        return _("your signal") if len(self.signal) else _("synthetic EEG")

    def draw_signals(self, stage: Stage, at: Moment[Update]) -> None:
        stage.layout("contaminated", "restored", heights=(1, 1.15))
        recording = self.recording(at)
        plot = recording.strip(stage, "contaminated", _("Before: the hum hides the signal"))
        recording.trace(plot, self.signals.t[: at.k], color=NOISY)
        self.mark_next_sample(plot, at, RATE)
        plot = recording.strip(
            stage, "restored", _("After: the filter has subtracted the hum"), _("time, s"), seeks=False
        )
        s = self.original
        recording.trace(plot, s[: at.k] if at.asking else s, color=SIGNAL, width=1.3, name=self.source)
        recording.trace(plot, restored(at), color=RESTORED, width=1.6, name=_("restored"))
        times = np.arange(len(s)) / RATE
        plot.background("draw the signal", stroke=lambda way: {"signal": stroked(times, s, way)})
        plot.prompt((times[-1] / 2, -1), _("Draw your own signal here"))

    def draw_diagram(self, stage: Stage, at: Moment[Update]) -> None:
        noise_canceller(stage, self.on_wires(at), self.source)

    def draw_difference(self, stage: Stage, at: Moment[Update]) -> None:
        draw_difference(stage, at, self.signals, self.recording(at))

    def draw_weights(self, stage: Stage, at: Moment[Update]) -> None:
        delays = Axis(_("delay"), -0.7, max(self.delays, 20) + 0.7, whole=True)
        heights = ("", *extent(at.last.w, at.step.w, least=0.5))
        plot = stage.plot("weights", _("Each delay has one weight"), delays, heights)
        plot.stems(np.arange(self.delays + 1), at.step.w, color=PREDICTED, size=7)

    def draw_spectra(self, stage: Stage, at: Moment[Update]) -> None:
        title = _("The peaks of the hum in the last second")
        plot = stage.plot("spectrum", title, (_("frequency, Hz"), 0, RATE / 2), (_("amplitude"), 0, 1.5))
        hertz = np.arange(RATE // 2 + 1)
        before = amplitude_spectrum(self.signals.t[: at.k], RATE)
        after = amplitude_spectrum(restored(at), RATE)
        plot.curve(hertz, before, color=NOISY, width=2, name=_("before"))
        plot.curve(hertz, after, color=RESTORED, width=2.6, name=_("after"), pin=True)
        for tone, height in ((self.frequency, HUM), (2 * self.frequency, HARMONIC_GAIN * self.harmonic)):
            if not height or not at.k:
                continue
            seen = abs(tone - RATE * round(tone / RATE))
            template = _("{tone} Hz") if seen == tone else _("{tone} Hz,\naliased to {seen}")
            text = template.format(tone=num(tone, digits=3), seen=num(seen, digits=3))
            peak = max(height, min(after[round(seen)], plot.top))
            plot.label((seen, peak), text, color=NOISY, side="above", gap=3)
