"""Where a linear neuron's examples come from: typed patterns, or a signal that it predicts from its last two values."""

from __future__ import annotations

from enum import StrEnum

import numpy as np

from nndgui.demo import Array, Choice, Component, Integer, Needs, Numbers, Text, _, derived
from nndgui.engine.algebra.formula import formula
from nndgui.engine.supervised.lms import Statistics

DELAYS = 2
GROUP = "More: the data"


class Source(StrEnum):
    PATTERNS = "patterns"
    SIGNAL = "signal"
    AUTOCORRELATION = "autocorrelation"


SOURCES = {
    Source.PATTERNS.value: _("patterns and targets"),
    Source.SIGNAL.value: _("a signal to predict"),
    Source.AUTOCORRELATION.value: _("a signal's autocorrelation"),
}


class Predictor(Component):
    """Figure P10.5: the inputs are y(k − 1) and y(k − 2), the target is y(k), and there is no bias."""

    source = Choice(Source.PATTERNS.value, _("learn from"), SOURCES, group=GROUP)
    signal = Text("sin(k pi/5)", _("signal $y(k)$"), check=lambda text: formula(text, "k"), group=GROUP)
    period = Integer(10, _("period"), 1, 50, help=_("The signal repeats after so many samples."), group=GROUP)
    autocorrelation = Numbers(
        [3, -1, -1],
        _("autocorrelation"),
        -3,
        3,
        shape=[DELAYS + 1],
        names=[f"$C_y({n})$" for n in range(DELAYS + 1)],
        sliders=False,
        group=GROUP,
    )

    needs = (
        Needs("signal period", "source", Source.SIGNAL.value, implied=True),
        Needs("autocorrelation", "source", Source.AUTOCORRELATION.value, implied=True),
        Needs("points targets probabilities p use_bias b", "source", Source.PATTERNS.value),
        Needs("order seed", "source", Source.PATTERNS.value, Source.SIGNAL.value),
    )

    def check(self) -> None:
        if self.source == Source.SIGNAL and not (np.abs(self.samples) <= 1e9).all():
            raise ValueError(_("signal: must be a number between −10⁹ and 10⁹ at every k of the period"))
        if self.source == Source.AUTOCORRELATION and not Statistics.is_autocorrelation(self.autocorrelation):
            raise ValueError(_("autocorrelation: no signal has these values, since they allow a negative mean square"))

    @derived
    def samples(self) -> Array:
        """One period of y(k), from k = 1. An autocorrelation gives no samples."""
        if self.source != Source.SIGNAL:
            return np.zeros(0)
        times = np.arange(1.0, self.period + 1)
        y = formula(self.signal, "k")(times[:, None]) + np.zeros(self.period)
        return np.where(np.abs(y) < 1e-12 * np.abs(y).max(), 0.0, y)

    @derived
    def delayed(self) -> Array:
        """The inputs, with a row for each sample."""
        return np.column_stack([np.roll(self.samples, delay + 1) for delay in range(DELAYS)])
