"""Adaptive noise cancellation.

An adaptive filter learns to predict a hum and subtracts it. Its LMS rule is a noisy form of steepest descent.

Do: Drag the initial weights on the contours. Then change the frequency of the hum.
Book: pp. 10-15 to 10-21
Topics: LMS, ADALINE, Widrow-Hoff, adaptive filter, mean square error, momentum, stability
Order: 1
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Challenge,
    Figure,
    Integer,
    Moment,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    derived,
    extent,
    mat,
    num,
    row,
    sentences,
    stream,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.optimization.optimizers import steepest_descent, until
from nndgui.engine.supervised.lms import Statistics, Update
from nndgui.engine.supervised.noise_cancellation import hum_statistics
from nndgui.picture.diagrams.signals import Recording

from ._diagrams import noise_canceller
from ._error_surface import draw_error_surface
from ._filter import (
    INTERFERENCE,
    LMS_RULE,
    NOISY,
    PREDICTED,
    RESTORED,
    SIGNAL,
    AdaptiveFilter,
    Signals,
    predicted,
    restored,
)
from ._hum import draw_difference, hum_verdict, residual
from ._limit import diverge_below_the_limit, marked

RATE = 180
"""Samples per second."""
HUGE_RESIDUAL, SETTLING = 100, 20
"""A residual above the first, after so many samples, does not come from a poor start."""
VIEW_STEP = 0.25
"""The view holds the start and the minimum. Its edges are multiples of this, so that it seldom moves."""
BOOK = {"path_gain": 0.1, "w": [0, -2], "show_contaminated": False}
"""The book's hum is faint, and its start is far from the minimum."""


class AdaptiveNoiseCancellation(AdaptiveFilter):
    momentum = Number(0, _("momentum $γ$"), 0, 0.99, limits=(0, 1))
    frequency = Number(60, _("frequency of the hum, Hz"), 5, 85, catch=[60])
    path_gain = Number(0.8, _("gain of the noise path"), 0, 1.5, group="More")
    path_phase = Number(90, _("phase of the noise path, degrees"), -180, 180, catch=[-90, 0, 90], group="More")
    w = Numbers([0, 0], _("initial weights $𝐰(0)$"), -2, 2, shape=[2], sliders=False, group="More")
    noise_amplitude = Number(1.2, _("amplitude of the noise"), 0, 2, group="More")
    signal_amplitude = Number(0.2, _("amplitude of the signal"), 0, 1, group="More")
    samples = Integer(90, _("samples"), 10, 1000, limits=(1, 5000), group="More")
    show_contaminated = Switch(True, _("Signal with hum"), place="stage")

    first = ("learning_rate", "momentum", "frequency")
    presets = {
        "Figures 10.8 and 10.9": BOOK,
        "Smooth and slow": BOOK | {"learning_rate": 0.02, "samples": 400},
        "Jagged": BOOK | {"learning_rate": 0.5},
        "Unstable below the limit": BOOK | {"learning_rate": 0.8},
    }
    challenges = (
        diverge_below_the_limit(0.8),
        Challenge(
            _("Find the frequency that makes the contours circles."),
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
        theta, phi = self.angles
        k = np.arange(self.samples)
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
        return (
            super().results(at)
            | self.theory
            | {"f": self.surface.value(at.step.w), "residual": residual(self.signals, at)}
        )

    def verdict(self, at: Moment[Update]) -> Verdict:
        limit = self.theory["max_learning_rate"]
        if limit is None:
            return Verdict(_("Without noise the filter has no input, so it learns nothing."), "warn")
        growing = at.k > SETTLING and (residual(self.signals, at) or 0) > HUGE_RESIDUAL
        if (at.status == Status.DIVERGED or growing) and self.learning_rate < limit:
            text = _(
                "\\bold{{The weights diverge}} although $α < {limit}$. "
                "That limit assumes independent inputs, and these are periodic."
            )
            return Verdict(text.format(limit=num(limit, digits=3)), "bad")
        said = hum_verdict(self.signals, at)
        if said.tone == "warn" and self.learning_rate > limit / 4:
            return Verdict(sentences(said.text, _("At this learning rate the weights do not settle.")), "warn")
        return said

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        stage.show(
            Figure("signals", _("Hum and signal"), self.draw_signals),
            Figure("surface", _("Error contours"), self.draw_surface, weight=2),
            more=[
                Figure("diagram", _("Block diagram"), self.draw_diagram),
                Figure("difference", _("Remaining hum"), self.draw_difference),
            ],
            share=0.57,
        )

    def draw_signals(self, stage: Stage, at: Moment[Update]) -> None:
        stage.layout("hum", "signals", heights=(1, 1.7))
        signals = self.signals
        known = slice(at.k if at.asking else None)
        recording = Recording(self.samples, at.k, extent(signals.t, least=1.2)[1], RATE)
        plot = recording.strip(stage, "hum", _("The filter learns to copy the hum"))
        recording.trace(plot, signals.m[known], color=INTERFERENCE, width=4, alpha=0.4, name=_("hum $m$"))
        recording.trace(plot, predicted(at), color=PREDICTED, width=2, name=_("filter output $a$"))
        plot = recording.strip(stage, "signals", _("Subtracting the copy restores the signal"), _("time, s"))
        if self.show_contaminated:
            recording.trace(plot, signals.t[known], color=NOISY, width=1.4, alpha=0.28, name=_("with hum $t$"))
        recording.trace(plot, signals.s[known], color=SIGNAL, width=3.2, name=_("original $s$"))
        recording.trace(plot, restored(at), color=RESTORED, width=2.6, name=_("restored $e$"))
        self.mark_next_sample(plot, at, RATE)

    def draw_surface(self, stage: Stage, at: Moment[Update]) -> None:
        exact = self.exact_path[: at.k + 1] if at.asking else self.exact_path
        ends = np.array([self.w, self.theory["w_opt"]])
        x, y = np.round(ends.mean(axis=0) / VIEW_STEP) * VIEW_STEP
        reach = VIEW_STEP * math.ceil(np.abs(ends - (x, y)).max() / VIEW_STEP + 0.5)
        plot = draw_error_surface(stage, self.surface, at.series("w"), at.k, reach, exact, middle=(x, y))
        plot.prompt(self.w, _("Drag the start"), side="left")

    def draw_diagram(self, stage: Stage, at: Moment[Update]) -> None:
        noise_canceller(stage, self.on_wires(at), _("signal source"))

    def draw_difference(self, stage: Stage, at: Moment[Update]) -> None:
        draw_difference(stage, at, self.signals, Recording(self.samples, at.k, 2, RATE))

    def rule(self, at: Moment[Update]) -> str:
        return "𝐰(k + 1) = 𝐰(k) + γΔ𝐰(k − 1) + (1 − γ)2αe𝐳" if self.momentum else LMS_RULE

    def working(self, at: Moment[Update]) -> list[str]:
        if at.asking:
            return super().working(at)
        theory = self.theory
        return [
            *super().working(at),
            "# " + _("The minimum of the error"),
            f"$𝐑 = {mat(theory['r'], digits=3)}$",
            f"$𝐡 = {row(theory['h'], digits=3)}ᵀ$",
            f"$𝐰^* = 𝐑^{{−1}}𝐡 = {row(theory['w_opt'])}ᵀ$",
            f"$F(𝐰^*) = {num(theory['f_min'], digits=3)}$",
        ]
