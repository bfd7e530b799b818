"""How well a noise canceller has removed the hum, in numbers and as a plot."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Moment, Stage, Status, Verdict, _, num
from nndgui.engine.supervised.lms import Update
from nndgui.picture.diagrams.signals import Recording

from ._filter import INTERFERENCE, Signals, divergence, restored


def residual(signals: Signals, at: Moment[Update]) -> float | None:
    """The mean square of what still differs from the signal, over the latter half of the samples so far."""
    left = (restored(at) - signals.s[: at.k])[at.k // 2 :]
    return float(left @ left) / len(left) if at.k else None


def hum_verdict(signals: Signals, at: Moment[Update]) -> Verdict:
    if at.status == Status.DIVERGED:
        return divergence(at)
    if (left := residual(signals, at)) is None:
        return Verdict(_("The filter has not received a sample yet."), hint=_("Press play."))
    hum = float(np.mean(signals.m[at.k // 2 : at.k] ** 2))
    sizes = {"before": num(hum**0.5, digits=2), "after": num(left**0.5, digits=2)}
    if left < max(hum / 2, 1e-6):
        text = _("\\bold{{The filter reduces the hum}} from {before} to {after} (root mean square).")
        return Verdict(text.format(**sizes), "good")
    text = _("The filter has not removed the hum: its size was {before} and is now {after}.")
    return Verdict(text.format(**sizes), "plain" if at.status == Status.RUNNING else "warn")


def draw_difference(stage: Stage, at: Moment[Update], signals: Signals, recording: Recording) -> None:
    plot = recording.strip(stage, "difference", _("The hum that is left: restored minus original"), _("time, s"))
    recording.trace(plot, restored(at) - signals.s[: at.k], color=INTERFERENCE, width=1.8, pin=True)
