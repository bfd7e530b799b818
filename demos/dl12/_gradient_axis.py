"""Plots of gradients over time, on a linear or a logarithmic axis."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Axis, Choice, Component, _, span
from nndgui.picture.diagrams.sequences import Strip

DECADES = 12
"""The most that a logarithmic axis shows."""


class GradientAxis(Component):
    gradient_axis = Choice(
        "linear", _("gradient axis"), {"linear": _("Linear axis"), "log": _("Log axis")}, group="More"
    )

    def holding(self, label: str, *gradients: Array) -> Axis:
        if self.gradient_axis == "linear":
            return Axis(label, *span(*gradients, least=(-0.01, 0.01), pad=0.15))
        lo, hi = span(*map(np.abs, gradients), least=(0.1, 1), log=True)
        return Axis(label, max(lo, hi * 10.0**-DECADES) / 3, 3 * hi, log=True)


def draw_gradient(plot: Strip, values: Array, color: str, *, shape: str = "circle", name: str = "") -> None:
    """On a logarithmic axis these are magnitudes, and an exact zero is an arrow at the foot."""
    plot.trace(np.abs(values) if plot.y.log else values, color, shape=shape, name=name, pin=True)
