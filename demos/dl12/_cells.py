"""What the demos of the sequel's chapter 12 share: sequences that can be resized, and plots of gradients."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.parameters import Choice
from nndgui.picture import Axis, span
from nndgui.picture.sequences import Strip

from ..ch14._timed import Resizable

DECADES = 12
"""The most that a logarithmic axis shows."""


class WithGradients(Resizable):
    gradient_axis = Choice("linear", "gradient axis", {"linear": "Linear axis", "log": "Log axis"}, place="stage")

    def gradient_scale(self, label: str, *gradients: Array) -> Axis:
        if self.gradient_axis == "linear":
            lo, hi = span(*gradients, least=(-0.01, 0.01), pad=0.12)
            return Axis(label, min(lo, -0.3 * hi), hi)
        lo, hi = span(*map(np.abs, gradients), least=(0.1, 1), log=True)
        return Axis(label, max(lo, hi * 10.0**-DECADES) / 3, 3 * hi, log=True)

    def draw_gradient(
        self, plot: Strip, values: Array, color: str, *, shape: str = "circle", shift: float = 0.0
    ) -> None:
        """On a logarithmic axis these are magnitudes, and an exact zero is an arrow at the foot."""
        log = plot.y.log
        plot.sequence(
            np.abs(values) if log else values, color, shape=shape, shift=shift, base=plot.bottom if log else 0, pin=True
        )
