"""The input of chapter 14's neurons: a waveform, or a sequence that the user has drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from nndgui.demo import (
    EMPTY,
    Array,
    Changes,
    Choice,
    Component,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    _,
    action,
    derived,
    pgettext,
)
from nndgui.engine.dynamics.waveforms import waveform
from nndgui.picture.diagrams.delays import INPUT
from nndgui.picture.diagrams.sequences import Strip

LONGEST = 500
WAVEFORMS = {
    "square": _("square wave"),
    "sine": _("sine wave"),
    "impulse": _("impulse"),
    "step": pgettext("signal", "step"),
    "skyline": _("skyline"),
}
PERIOD_NEEDS = (Needs("period", "waveform", "square", "sine"), Needs("period", "inputs", EMPTY))
"""For a demo that shows no gain at the period, so that the period only shapes the input."""


class InputSequence(Component):
    waveform = Choice("square", _("input"), WAVEFORMS)
    period = Number(12, _("period"), 2, 24, step=1, limits=(2, 1000), help=_("The number of time steps in one wave."))
    duration = Integer(24, _("length $Q$"), 3, 100, limits=(1, LONGEST), group="More")
    inputs = Numbers(
        [],
        _("your own input $p$"),
        -2,
        2,
        shape=[(0, LONGEST)],
        sliders=False,
        group="More",
        help=_("It replaces the waveform and sets the length Q."),
    )
    seed = Seed(group="More", help=_("It chooses the settings that the Random button makes."))
    needs: ClassVar[Sequence[Needs]] = (
        Needs("duration", "inputs", EMPTY),
        Needs("waveform", "inputs", EMPTY, implied=True),
    )

    @derived
    def p(self) -> Array:
        return self.inputs if len(self.inputs) else waveform(self.waveform, self.duration, self.period)

    def is_waveform(self, name: str) -> bool:
        return self.waveform == name and not len(self.inputs)

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A waveform replaces what was drawn by hand."""
        return {"inputs": [], **changes} if "waveform" in changes else changes

    @action(_("Random"))
    def random(self, at: Moment[Any]) -> Changes:
        """Try other weights."""
        return {"seed": self.seed + 1}

    @action(_("Restore waveform"), enabled=lambda sequence: len(sequence.inputs))
    def restore_waveform(self, at: Moment[Any]) -> Changes:
        """Go back from your own input to the waveform."""
        return {"inputs": []}

    def draw(self, plot: Strip) -> None:
        """Open circles, as in the book. They can be dragged, or drawn in one sweep."""
        plot.sequence(self.p, INPUT, hollow=True, stems=False, size=1.3, given=True, name=_("input $p$"))
        reach = max(2.0, float(np.abs(self.p).max()))
        plot.edit("input", self.p, lambda p: {"inputs": p}, (-reach, reach))
