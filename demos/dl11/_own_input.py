"""An input sequence that the user edits, and the buttons that fill it."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, Component, Moment, Numbers, Stage, _, action, span, stream
from nndgui.engine.dynamics.waveforms import waveform
from nndgui.picture.diagrams.sequences import Clock, Strip, stack

from ..families.timed import LONGEST, Tick

TRIANGLE = [0, 1, 2, 3, 2, 1, 0, 0, 0]
IMPULSE = [1, 0, 0, 0, 0, 0, 0, 0, 0]
ROOMY = (-1.0, 1.9)
"""The least range of the input, which leaves room to drag it."""


def with_input(p: Array) -> Changes:
    return {"p": p}


class OwnInput(Component):
    p = Numbers(TRIANGLE, _("input sequence $p$"), -5, 5, shape=[(1, LONGEST)], sliders=False, group="More")

    @action(_("Impulse"))
    def impulse(self, at: Moment[Tick]) -> Changes:
        """A single 1 at t = 0, so that the output is the impulse response."""
        return {"p": waveform("impulse", len(self.p))}

    @action(_("Step"))
    def step(self, at: Moment[Tick]) -> Changes:
        """A constant input of 1."""
        return {"p": waveform("step", len(self.p))}

    @action(_("Triangle"))
    def triangle(self, at: Moment[Tick]) -> Changes:
        """The input of the book's tables."""
        return {"p": np.pad(TRIANGLE, (0, max(len(self.p) - len(TRIANGLE), 0)))}

    @action(_("Noisy sine"))
    def noisy_sine(self, at: Moment[Tick]) -> Changes:
        """A sine wave with noise, of at least 30 points."""
        length = max(len(self.p), 30)
        noise = stream(0, "noise").normal(0, 0.6, length)
        return {"p": np.round(2 * waveform("sine", length, 20) + noise, 1)}

    def strips(self, stage: Stage, clock: Clock, title: str, outputs: Any, share: float) -> list[Strip]:
        """An editable strip for the input, with `share` of the height, above one that has room for the `outputs`."""
        stage.layout("p", "a", heights=(share, 1 - share))
        rows = {
            "p": (_("input $p$"), *span(self.p, least=ROOMY, pad=0.2)),
            "a": (_("output $a$"), *span(outputs, least=(-0.3, 0.6), pad=0.25)),
        }
        above, below = stack(stage, clock, title, rows)
        above.edit("input", self.p, with_input, (-np.inf, np.inf), 0.1)
        return [above, below]
