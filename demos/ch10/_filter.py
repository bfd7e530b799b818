"""What the three adaptive filters share: LMS behind a tapped delay line, whose error is the restored signal."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

from nndgui.demo import (
    Array,
    Demo,
    Featured,
    Moment,
    Number,
    Plot,
    Seed,
    Status,
    Steps,
    Verdict,
    _,
    answer,
    derived,
    num,
    par,
    row,
)
from nndgui.engine.supervised.lms import Update, lms, tapped

LONGEST = 20_000
"""Samples in a user's own signal."""
SIGNAL, NOISY, INTERFERENCE, PREDICTED, RESTORED = "ink", "teal", "purple", "accent", "second"
"""The colors of s, t, m, a and e. The filter and its weights have that of a."""
LMS_RULE = "𝐰(k + 1) = 𝐰(k) + 2αe𝐳"


class Signals(NamedTuple):
    """The source v of the interference, what its path makes of it (m), the wanted signal s, and the target t."""

    v: Array
    m: Array
    s: Array
    t: Array


def predicted(at: Moment[Update]) -> Array:
    """The filter's output a at every sample so far."""
    return at.series("a")[1 : at.k + 1]


def restored(at: Moment[Update]) -> Array:
    """The error e at every sample so far."""
    return at.series("e")[1 : at.k + 1]


def divergence(at: Moment[Update]) -> Verdict:
    text = _("The weights diverged at step {k}, because the learning rate is too high.")
    return Verdict(text.format(k=at.k), "bad")


class AdaptiveFilter(Demo[Update]):
    learning_rate = Number(0.1, _("learning rate $α$"), 0, 1)
    seed = Seed(group="More")

    @derived
    def signals(self) -> Signals:
        raise NotImplementedError

    def adapt(self, w: Array, rates: Iterable[float] | None = None, gamma: float = 0.0) -> Steps[Update]:
        z = tapped(self.signals.v, len(w) - 1)
        t = self.signals.t.tolist()
        return lms(w, zip(z, t, rates or repeat(self.learning_rate), strict=False), gamma)

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        return {
            "w": at.step.w,
            "a": lambda: predicted(at),
            "restored": restored(at),
            "diverged": at.status == Status.DIVERGED,
        }

    def on_wires(self, at: Moment[Update]) -> dict[str, str]:
        """Each signal's symbol, with its value at the current sample."""
        symbols = (*Signals._fields, "a", "e")
        if not at.k:
            return {symbol: f"${symbol}$" for symbol in symbols}
        values = [*(signal[at.k - 1] for signal in self.signals), at.step.a, at.step.e]
        return {
            symbol: f"${symbol} = {num(round(value, 3), digits=3)}$"
            for symbol, value in zip(symbols, values, strict=True)
        }

    def mark_next_sample(self, plot: Plot, at: Moment[Update], rate: float = 1.0) -> None:
        """While Ask is on, show the target of the coming step. A unit of the plot's time has `rate` samples."""
        if at.asking and at.k < len(self.signals.t):
            t = self.signals.t[at.k]
            plot.dots((at.k / rate, t), color=NOISY, size=12, hollow=True)
            plot.label((at.k / rate, t), _("next: $t = {t}$").format(t=num(t)), color=NOISY, size=1.05)

    def rule(self, at: Moment[Update]) -> str:
        """The update of the weights at this step, in symbols."""
        return LMS_RULE

    def working(self, at: Moment[Update]) -> list[str]:
        weights = row(at.step.w, digits=3, most=3) + "ᵀ"
        if not at.k:
            return [
                Featured("$e = t − 𝐰ᵀ𝐳$"),
                Featured(f"${self.rule(at)}$"),
                _("$𝐳$ holds the latest samples of the filter's input $v$."),
                f"$𝐰(0) = {weights}$",
            ]
        delays = len(at.step.w) - 1
        z = tapped(self.signals.v[: at.k][-delays - 1 :], delays)[-1]
        t = num(self.signals.t[at.k - 1])
        return [
            "# " + _("Step {step} uses sample $k = {k}$").format(step=at.k, k=at.k - 1),
            f"$𝐰(k) = {row(at.previous.w, digits=3, most=3)}ᵀ$",
            f"$𝐳 = {row(z.round(9), digits=3, most=3)}ᵀ$",
            Featured(f"$e = t − 𝐰ᵀ𝐳 = {t} − {answer(par(at.step.a))} = {answer(num(at.step.e, digits=3))}$"),
            Featured(f"${self.rule(at)} = {answer(weights)}$"),
        ]
