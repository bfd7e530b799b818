"""What the two single-neuron demos share."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.transfer import TABLE_2_1, TRANSFERS
from nndgui.model.demo import Demo
from nndgui.model.notation import frac, num, par
from nndgui.model.parameters import Choice
from nndgui.picture import Plot, Stage
from nndgui.picture.network import Stack, editing, network_diagram
from nndgui.picture.neuron import response


class Neuron(Demo[None]):
    transfer = Choice("logsig", "transfer function f", TABLE_2_1)

    @property
    def n(self) -> float:
        return float(np.dot(self.read("w"), self.read("p")) + self.read("b"))

    @property
    def a(self) -> float:
        return float(self.f(self.n))

    def f(self, n: Any) -> Any:
        return TRANSFERS[self.transfer].f(n)

    @property
    def a_axis(self) -> tuple[str, float, float]:
        reach = 4 if self.transfer in ("purelin", "poslin") else 1.5
        return "$a$", -reach, reach

    def draw_neuron(self, stage: Stage) -> None:
        layer = Stack(self.read("w"), self.read("b"), self.transfer, self.n, self.a)
        network_diagram(stage, "neuron", "", [layer], self.read("p"), editing(self, "w", "b", p="p"))

    def draw_response(self, plot: Plot, w: float = 1.0, b: float = 0.0) -> None:
        """f(wx + b). A hard limit jumps, with a filled dot on the level that it takes there."""
        points = response(self.transfer, plot.left, plot.right, w, b)
        if self.transfer.startswith("hardlim") and w:
            low = float(self.f(-1.0))
            points = np.insert(points, np.flatnonzero(np.diff(points[:, 1])) + 1, np.nan, axis=0)
            plot.line([(-b / w, low), (-b / w, 1)], "accent", 1.2, dash="dot")
            plot.line(points, "accent", 3, pin=True)
            plot.dots((-b / w, low), "accent", 9, hollow=True)
            plot.dots((-b / w, 1), "accent", 9)
        else:
            plot.line(points, "accent", 3, pin=True)

    def draw_operating_point(self, plot: Plot, x: float, a: float) -> None:
        plot.line([(x, 0), (x, a), (0, a)], "second", 1.3, dash="dash")
        text = f"({num(x, 3)}, {num(a, 3)})"
        if not plot.pointer_to((x, a), "second", text):
            plot.dots((x, a), "second", 12)
            plot.label((x, a), text, "second", side="above left", gap=11)

    def draw_transfer(self, stage: Stage) -> None:
        plot = stage.plot("transfer", f"$a = {self.transfer}(n)$", ("$n$", -6, 6), self.a_axis)
        self.draw_response(plot)
        self.draw_operating_point(plot, self.n, self.a)

    def output_line(self) -> str:
        written = {"logsig": frac(1, f"1 + e^{{−{par(self.n)}}}"), "poslin": f"max(0, {num(self.n)})"}
        middle = f" = {written[self.transfer]}" if self.transfer in written else ""
        return f"$a = {self.transfer}({num(self.n)}){middle} = {num(self.a)}$"
