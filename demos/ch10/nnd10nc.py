"""Adaptive noise cancellation.

LMS is a noisy steepest descent, and the "error" it leaves is the signal we wanted.

Do: Drag the initial weights on the contours. The frequency reshapes the ellipses; gain and phase move them. Zoom in on
w* with the wheel: the weights never settle.
Book: pp. 10-15 to 10-21
Topics: LMS, ADALINE, Widrow-Hoff, adaptive filter, mean square error, momentum, stability
Order: 1
"""

import math
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.cancellation import hum_statistics
from nndgui.engine.lms import Statistics, Update
from nndgui.engine.optimizers import steepest_descent, until
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import Adjust, Challenge, Steps, Verdict, derived
from nndgui.model.notation import col, mat, num, tup
from nndgui.model.parameters import Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.signals import Recording

from ._diagrams import noise_canceller
from ._error_surface import draw_error_surface
from ._filter import NoiseCanceller, Signals
from ._limit import diverge_below_the_limit, marked

RATE = 180
"""Samples per second."""


class AdaptiveNoiseCancellation(NoiseCanceller):
    momentum = Number(0, "momentum γ", 0, 0.99, limits=(0, 1))
    frequency = Number(60, "noise frequency, Hz", 5, 85, catch=[60])
    path_gain = Number(0.1, "path gain g", 0, 1.5)
    path_phase = Number(90, "path phase φ, degrees", -180, 180, catch=[-90, 0, 90])
    w = Numbers([0, -2], "initial weights w", -2, 2, shape=[2], sliders=False, group="More")
    noise_amplitude = Number(1.2, "noise amplitude V", 0, 2, group="More")
    signal_amplitude = Number(0.2, "signal amplitude A", 0, 1, group="More")
    samples = Integer(90, "samples", 10, 1000, limits=(1, 5000), group="More")
    show_contaminated = Switch(False, "Contaminated signal", place="stage")

    first = ("learning_rate", "momentum", "frequency")
    presets = {
        "Figures 10.8 and 10.9": {},
        "Smooth and slow": {"learning_rate": 0.02, "samples": 400},
        "Jagged": {"learning_rate": 0.5},
        "Unstable below the limit": {"learning_rate": 0.8},
    }
    challenges = (
        diverge_below_the_limit(0.8),
        Challenge(
            "Find the frequency that makes the contours circles.",
            lambda d, r: 0 < r["eigenvalues"][1] < 1.08 * r["eigenvalues"][0],
            {"frequency": 45},
        ),
    )

    @property
    def angles(self) -> tuple[float, float]:
        """θ, by which the noise advances with each sample, and φ."""
        return 2 * math.pi * self.frequency / RATE, math.radians(self.path_phase)

    @derived
    def signals(self) -> Signals:
        (theta, phi), k = self.angles, np.arange(self.samples)
        s = self.signal_amplitude * stream(self.seed, "signal").uniform(-1, 1, self.samples)
        m = self.path_gain * self.noise_amplitude * np.sin(theta * k + phi)
        return Signals(self.noise_amplitude * np.sin(theta * k), m, s, s + m)

    @derived
    def statistics(self) -> Statistics:
        theta, phi = self.angles
        return hum_statistics(theta, self.noise_amplitude, self.path_gain, phi, self.signal_amplitude)

    @derived
    def surface(self) -> Quadratic:
        return self.statistics.surface

    @derived
    def theory(self) -> dict[str, Any]:
        statistics, optimum = self.statistics, self.statistics.optimum
        return statistics._asdict() | {
            "w_opt": optimum,
            "f_min": self.surface.value(optimum),
            "eigenvalues": 2 * statistics.eigenvalues,
            "max_learning_rate": statistics.max_rate,
        }

    @derived
    def exact_path(self) -> Array:
        descent = steepest_descent(self.surface, self.w, self.learning_rate)
        return np.array([point.x for point in until(descent, self.samples, tolerance=1e-3)])

    def adjust(self) -> dict[str, Adjust]:
        return {"learning_rate": marked(self.theory["max_learning_rate"], 1)}

    def steps(self) -> Steps[Update]:
        return self.adapt(self.w, gamma=self.momentum)

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        return super().results(at) | self.theory | {"f": self.surface.value(at.step.w)}

    def verdict(self, at: Moment[Update]) -> Verdict:
        limit, growing = self.theory["max_learning_rate"], (self.residual(at) or 0) > 100 and at.k > 20
        if limit is None:
            return Verdict("Without noise the filter hears nothing: $F$ is flat and nothing is learned.", "warn")
        if (at.status == "diverged" or growing) and self.learning_rate < limit:
            why = "that limit assumes independent inputs, and these are periodic"
            what = "Diverged" if at.status == "diverged" else "Blowing up"
            return Verdict(f"\\bold{{{what}}} although $α < {num(limit, 3)}$: {why}.", "bad")
        said = super().verdict(at)
        if said.tone == "warn" and self.learning_rate > limit / 4:
            return Verdict(f"{said.text} At this rate the weights jitter.", "warn")
        return said

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        stage.layout("diagram diagram", "signals surface", "difference surface", widths=(1.1, 1), heights=(1, 1.6, 1.5))
        noise_canceller(stage, self.on_wires(at), "signal source")
        recording = Recording(self.samples, at.k, 2, RATE)
        plot = recording.strip(stage, "signals")
        if self.show_contaminated:
            recording.trace(plot, self.signals.t, "teal", name="contaminated")
        self.draw_restored(at, recording, plot)
        self.draw_difference(stage, at, recording)
        draw_error_surface(stage, self.surface, at.series("w"), at.k, 2.15, self.exact_path)

    def update_line(self, at: Moment[Update]) -> str:
        if self.momentum:
            return f"$Δ𝐰 = γΔ𝐰 + (1 − γ)2αe𝐳 = {col(at.step.w - at.previous.w, 3)}$"
        return super().update_line(at)

    def working(self, at: Moment[Update]) -> list[str]:
        theory = self.theory
        return [
            *super().working(at),
            "# The mean square error",
            f"$𝐑 = {mat(theory['r'], 3)}$",
            f"$𝐡 = {tup(theory['h'], 3)}ᵀ$",
            f"$𝐰^* = 𝐑^{{−1}}𝐡 = {tup(theory['w_opt'])}ᵀ$",
            f"$F(𝐰^*) = {num(theory['f_min'], 3)}$,  $1/λ_{{max}} = {num(theory['max_learning_rate'], 3)}$",
        ]
