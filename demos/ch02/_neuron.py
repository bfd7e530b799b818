"""What the two single-neuron demos share."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Axis, Choice, Demo, Figure, Moment, Plot, Stack, Stage, _, answer, frac, network_diagram, num
from nndgui.engine.transfer import TABLE_2_1, TRANSFERS
from nndgui.picture.diagrams.network import Tag, editing
from nndgui.picture.diagrams.neuron import response

OUTPUT_RANGES = {
    "purelin": (-4.0, 4.0),
    "poslin": (-1.0, 4.0),
    "hardlim": (-0.3, 1.3),
    "satlin": (-0.3, 1.3),
    "logsig": (-0.3, 1.3),
}
SYMMETRIC_RANGE = (-1.4, 1.4)
UNKNOWN_SIGNALS = {("n", 0, 0, 0): Tag("?"), ("a", 0, 0, 0): Tag("?")}


class Neuron(Demo[None]):
    """Each demo declares its own weight `w`, bias `b` and input `p`."""

    transfer = Choice("logsig", _("transfer function $f$"), TABLE_2_1)

    @property
    def n(self) -> float:
        return float(np.dot(self.read("w"), self.read("p")) + self.read("b"))

    @property
    def a(self) -> float:
        return float(self.f(self.n))

    def f(self, n: Any) -> Any:
        return TRANSFERS[self.transfer].f(n)

    @property
    def jumps(self) -> bool:
        return self.transfer in ("hardlim", "hardlims")

    @property
    def a_axis(self) -> Axis:
        lo, hi = OUTPUT_RANGES.get(self.transfer, SYMMETRIC_RANGE)
        return Axis("$a$", lo, hi)

    def helpers(self) -> tuple[Figure, Figure]:
        return (
            Figure("neuron", _("Neuron"), self.draw_neuron),
            Figure("transfer", _("Transfer function"), self.draw_transfer, weight=1.15),
        )

    def draw_neuron(self, stage: Stage, at: Moment[None]) -> None:
        network_diagram(
            stage,
            "neuron",
            _("The neuron multiplies, adds, and applies $f$"),
            [Stack(self.read("w"), self.read("b"), self.transfer, self.n, self.a)],
            p=self.read("p"),
            change=editing(self, "w", "b", p="p"),
            tags=UNKNOWN_SIGNALS if at.asking else None,
        )

    def draw_transfer(self, stage: Stage, at: Moment[None]) -> None:
        title = _("$f$ = {name} turns $n$ into $a$").format(name=self.transfer)
        plot = stage.plot("transfer", title, (_("net input $n$"), -6, 6), self.a_axis)
        self.draw_response(plot)
        if not at.asking:
            draw_reading(plot, self.n, self.a, f"$n = {num(self.n, digits=3)},  a = {num(self.a, digits=3)}$")

    def draw_response(self, plot: Plot, w: float = 1.0, b: float = 0.0) -> None:
        """Draw f(wx + b). A hard limit jumps, with a filled dot on the level that it takes there."""
        points = response(self.transfer, plot.left, plot.right, w, b)
        if not (self.jumps and w):
            plot.line(points, color="accent", width=4, pin=True)
            return
        low, high = (-b / w, float(self.f(-1.0))), (-b / w, 1)
        after_jump = np.flatnonzero(np.diff(points[:, 1])) + 1
        plot.line([low, high], color="accent", width=1.2, dash="dot")
        plot.line(np.insert(points, after_jump, np.nan, axis=0), color="accent", width=4, pin=True)
        plot.dots(low, color="accent", size=10, hollow=True)
        plot.dots(high, color="accent", size=10)

    def output_line(self) -> str:
        formulas = {"logsig": frac(1, "1 + e^{−n}"), "poslin": "max(0, n)"}
        formula = f" = {formulas[self.transfer]}" if self.transfer in formulas else ""
        return f"$a = {self.transfer}(n){formula} = {answer(num(self.a))}$"


def draw_reading(plot: Plot, x: float, a: float, text: str) -> None:
    """Mark the point (x, a) of a curve, with guide lines to both axes."""
    plot.line([(x, 0), (x, a), (0, a)], color="ink", width=1.3, dash="dash")
    if not plot.pointer_to((x, a), color="ink", label=text):
        plot.dots((x, a), color="ink", size=12)
        plot.label((x, a), text, color="ink", size=1.1, side="below right", gap=12)
