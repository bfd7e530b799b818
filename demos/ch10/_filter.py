"""What the three adaptive filters share: LMS behind a tapped delay line, whose error is the restored signal."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.lms import Update, lms, tapped
from nndgui.model.demo import Demo, Steps, Verdict, derived
from nndgui.model.notation import num, par, row
from nndgui.model.parameters import Number, Seed
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.signals import Recording

LONGEST = 20_000
"""Samples in a user's own signal."""


class Signals(NamedTuple):
    """The source v of the interference, what its path makes of it (m), the wanted signal s, and the target t."""

    v: Array
    m: Array
    s: Array
    t: Array


class AdaptiveFilter(Demo[Update]):
    learning_rate = Number(0.1, "learning rate α", 0, 1)
    seed = Seed(group="More")

    @derived
    def signals(self) -> Signals:
        raise NotImplementedError

    def adapt(self, w: Array, rates: Iterable[float] | None = None, gamma: float = 0.0) -> Steps[Update]:
        z, t = tapped(self.signals.v, len(w) - 1), self.signals.t.tolist()
        return lms(w, zip(z, t, rates or repeat(self.learning_rate), strict=False), gamma)

    def restored(self, at: Moment[Update]) -> Array:
        return at.series("e")[1 : at.k + 1]

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        e = self.restored(at)
        return {
            "w": at.step.w,
            "a": lambda: at.series("a")[1 : at.k + 1],
            "restored": e,
            "diverged": at.status == "diverged",
        }

    def divergence(self, at: Moment[Update]) -> Verdict:
        return Verdict(f"\\bold{{Diverged}} at sample {at.k - 1}: the learning rate is too high.", "bad")

    def on_wires(self, at: Moment[Update]) -> dict[str, str]:
        """Each signal's symbol, with its value at the current sample."""
        if not at.k:
            return {symbol: f"${symbol}$" for symbol in "vmstae"}
        values = [*(signal[at.k - 1] for signal in self.signals), at.step.a, at.step.e]
        return {
            symbol: f"${symbol} = {num(round(value, 9), 3 if abs(value) >= 0.01 else 1)}$"
            for symbol, value in zip("vmstae", values, strict=True)
        }

    def working(self, at: Moment[Update]) -> list[str]:
        if not at.k:
            return ["$a = 𝐰ᵀ𝐳$,  $e = t − a$", "$𝐰 ← 𝐰 + 2αe𝐳$", "$𝐳$ holds the latest samples of $v$."]
        return [
            f"# Sample k = {at.k - 1}",
            f"$e = t − 𝐰ᵀ𝐳 = {num(self.signals.t[at.k - 1])} − {par(at.step.a)} = {num(at.step.e, 3)}$",
            self.update_line(at),
            f"$𝐰ᵀ = {row(at.step.w, 3, 3)}$",
        ]

    def update_line(self, at: Moment[Update]) -> str:
        return f"$Δ𝐰 = 2αe𝐳 = {num(2 * self.learning_rate * at.step.e, 3)}𝐳$"


class NoiseCanceller(AdaptiveFilter):
    def residual(self, at: Moment[Update]) -> float | None:
        """The mean square of what still differs from the signal, over the latter half of the samples so far."""
        left = (self.restored(at) - self.signals.s[: at.k])[at.k // 2 :]
        return float(left @ left) / len(left) if at.k else None

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        return super().results(at) | {"residual": self.residual(at)}

    def verdict(self, at: Moment[Update]) -> Verdict:
        if at.status == "diverged":
            return self.divergence(at)
        if (residual := self.residual(at)) is None:
            return Verdict("The filter has heard nothing yet. Press play.")
        hum = float(np.mean(self.signals.m[at.k // 2 : at.k] ** 2))
        sizes = f"is off by {num(residual**0.5, 2)} (rms); the hum was {num(hum**0.5, 2)}."
        if residual < max(hum / 2, 1e-6):
            return Verdict(f"The restored signal {sizes}", "good")
        return Verdict(f"The restored signal {sizes}", "plain" if at.status == "running" else "warn")

    def draw_restored(self, at: Moment[Update], recording: Recording, plot: Plot, name: str = "original") -> None:
        recording.trace(plot, self.signals.s, "ink", 1.3, name=name)
        recording.trace(plot, self.restored(at), "second", 1.6, name="restored")

    def draw_difference(self, stage: Stage, at: Moment[Update], recording: Recording) -> None:
        plot = recording.strip(stage, "difference", "Restored minus original", "time, s")
        recording.trace(plot, self.restored(at) - self.signals.s[: at.k], "rose", 1.6, pin=True)
