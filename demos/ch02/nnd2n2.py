"""Two-input neuron.

A neuron adds its weighted inputs and its bias, so its output changes only along the weight vector.

Do: Drag p along the line and the output stays; drag it across and it changes. Drag the arrow's tip or the line, or a
number in the diagram.
Book: p. 2-8
Topics: neuron model, multiple inputs, inner product, weight vector, transfer function
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, unit
from nndgui.engine.transfer import TRANSFERS
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.notation import col, num, par, row, signed
from nndgui.model.parameters import Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent, ramp, span
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet

from ._neuron import Neuron


def output(transfer: str, w: Array, b: float, p: Array) -> Array:
    return TRANSFERS[transfer].f(p @ w + b)


class TwoInputNeuron(Neuron):
    w = Numbers([1, -1], "weights w", -3, 3, shape=[2])
    b = Number(0.5, "bias b", -3, 3)
    p = Numbers([1, 0.5], "input p", -2, 2, shape=[2])
    transfer = Neuron.transfer.but("tansig")
    show_surface = Switch(False, "Surface", place="stage", help="Show the output as a surface over the input plane.")

    first = ("w", "b", "transfer")
    presets = {
        "P2.3": {"w": [3, 2], "b": 1.2, "p": [-5, 6]},
        "E2.3": {"w": [3, 2], "b": 0, "p": [-5, 7], "transfer": "purelin"},
        "AND gate": {"w": [2, 2], "b": -3, "p": [1, 1], "transfer": "hardlim"},
    }
    challenges = (
        Challenge("Move p to where the net input is zero.", lambda d, r: abs(r["n"]) < 0.03, {"p": [0, 0.5]}),
        Challenge("Make the neuron ignore p₁, but not p₂.", lambda d, r: not d.w[0] and d.w[1], {"w": [0, 1]}),
    )

    @derived
    def response(self) -> Function:
        return partial(output, self.transfer, self.w, self.b)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"terms": self.w * self.p, "n": self.n, "a": self.a}

    def verdict(self, at: Moment[None]) -> Verdict:
        output = f"$a = {num(self.a, 3)}$"
        if not self.w.any():
            return Verdict(f"With $𝐰 = 0$ the inputs have no effect: {output} everywhere.", "warn")
        side = "on the side to which $𝐰$ points" if self.n > 0 else "on the side away from $𝐰$"
        side = "on the line" if abs(self.n) < 1e-9 else side
        return Verdict(f"$𝐩$ lies {side}, so $n = {num(self.n, 3)}$ and {output}.")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if stage.is_wide():
            stage.layout("plane neuron neuron", "plane sum transfer", widths=(1.7, 1, 1), heights=(1, 1.35))
        else:
            stage.layout("neuron sum", "plane transfer", widths=(1.65, 1), heights=(1, 1.7))
        self.draw_neuron(stage)
        reach = extent(1.1 * self.p, np.clip(1.1 * self.w, -4, 4), least=2)
        (self.draw_surface if self.show_surface else self.draw_plane)(stage, *reach, self.height(stage, reach))
        self.draw_sum(stage)
        self.draw_transfer(stage)

    def height(self, stage: Stage, reach: tuple[float, float]) -> float:
        """The end of the scale of a. For an unbounded output it grows with the view, or a would look like a step."""
        if self.transfer not in ("purelin", "poslin"):
            return 1.0
        view = stage.hand.frozen.get("plane") or stage.display.get("view", {}).get("plane") or 2 * reach
        return max(4, round(2 * min(view[1] - view[0], view[3] - view[2]) - 8))

    def draw_plane(self, stage: Stage, lo: float, hi: float, top: float) -> None:
        w, b = self.w, self.b
        axes = ("$p₁$", lo, hi), ("$p₂$", lo, hi)
        plot = stage.plot("plane", "Output $a$ for every input", *axes, equal=True, bar=("soft", -top, top))
        if self.transfer.startswith("hardlim"):  # two flat colours, so that the edge is sharp
            for side in (1, -1):
                plot.halfplane(side * w, side * (b + 1e-9), ramp("soft", (1 + self.f(side)) / 2), 1.0)
        else:
            plot.field(self.response, "soft", (-top, top))
        plot.segments([(plot.left, 0), (0, plot.bottom)], [(plot.right, 0), (0, plot.top)], "faint")
        if norm(w):
            start, end = plot.reach(-b * w / (w @ w), perpendicular(w))
            plot.straight(self.p, perpendicular(w), "second", 1.2, dash="dot", name="same $a$")
            plot.line([start, end], "ink", 2.2, name="$n = 0$", pin=True)
            plot.grip_line("line", start, end, lambda q: {"b": round(float(-w @ q), 2)}, "ink")
        plot.arrow((0, 0), w, "accent", 3, label="$𝐰$")
        plot.handle("weight vector", w, lambda q: {"w": q}, shape="diamond", size=12, snap=0.05)
        plot.handle("input", self.p, lambda q: {"p": q}, "second", label="$𝐩$")

    def draw_surface(self, stage: Stage, lo: float, hi: float, top: float) -> None:
        w, b = self.w, self.b
        box = stage.space("plane", "Output $a$ for every input", ("$p₁$", lo, hi), ("$p₂$", lo, hi), ("$a$", -top, top))
        if self.transfer.startswith("hardlim"):
            for side in (-1, 1)[:: 1 if box.toward[2] > 0 else -1]:
                box.terrace(side * w, side * (b + 1e-9), float(self.f(side)), ramp("soft", (1 + self.f(side)) / 2))
        else:
            box.surface(Sheet(self.response, "soft"))
        box.arrow((0, 0, -top), (*(unit(w) * min(norm(w), hi)), -top), "accent", label="$𝐰$")
        box.line([(*self.p, -top), (*self.p, min(max(self.a, -top), top))], "second", 1.4, dash="dash")
        box.dots(box.inside((*self.p, self.a)), "second", 13)

    def draw_sum(self, stage: Stage) -> None:
        """Each term starts where the one above it ended."""
        terms = np.array([*self.w * self.p, self.b])
        ends = np.append(terms.cumsum(), self.n)
        starts = np.array([0, *ends[:2], 0])
        rows = Axis("", -0.6, 3.6, ticks={3: "$w₁p₁$", 2: "$w₂p₂$", 1: "$b$", 0: "$n$"})
        plot = stage.plot(
            "sum", "The terms add up to $n$", ("", *span(ends, ends + 0.4 * np.ptp(starts), least=(-2, 3))), rows
        )
        places, colors = np.arange(3, -1, -1), [*("positive" if term >= 0 else "negative" for term in terms), "ink"]
        plot.bars(places, ends, colors, 0.62, base=starts, sideways=True)
        plot.segments(np.column_stack([ends[:3], places[:3]]), np.column_stack([ends[:3], places[1:]]), "muted")
        for start, end, y, color in zip(starts, ends, places, colors, strict=True):
            plot.text((max(start, end), y), num(end - start, 3), color, 1.0, "right", plate=True)

    def working(self, at: Moment[None]) -> list[str]:
        first, second = self.w * self.p
        return [
            f"$n = 𝐖𝐩 + b = {row(self.w)}{col(self.p)} {signed(self.b)}$",
            f"$= {num(first)} + {par(second)} {signed(self.b)} = {num(self.n)}$",
            self.output_line(),
        ]
