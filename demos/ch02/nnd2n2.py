"""Two-input neuron.

A neuron adds its weighted inputs and its bias. Its output changes only in the direction of the weight vector $𝐰$.

Do: Drag p along the dotted line, and then across it. You can also drag the tip of w and the solid line.
Book: p. 2-8
Topics: neuron model, multiple inputs, inner product, weight vector, transfer function
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    VIEW,
    Array,
    Axis,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Switch,
    Verdict,
    _,
    answer,
    col,
    derived,
    extent,
    norm,
    num,
    pairs,
    par,
    row,
    signed,
    span,
    unit,
)
from nndgui.engine.arrays import perpendicular
from nndgui.engine.transfer import TRANSFERS
from nndgui.picture import ramp
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet

from ._neuron import Neuron


def output(transfer: str, w: Array, b: float, p: Array) -> Array:
    return TRANSFERS[transfer].f(p @ w + b)


class TwoInputNeuron(Neuron):
    w = Numbers([1, -1], _("weights $𝐰$"), -3, 3, shape=[2])
    b = Number(0.5, _("bias $b$"), -3, 3)
    p = Numbers([1, 0.5], _("input $𝐩$"), -2, 2, shape=[2])
    transfer = Neuron.transfer.but("tansig")
    show_surface = Switch(
        False, _("Surface"), place="stage", help=_("Show the output as a surface over the input plane.")
    )

    first = ("w", "b", "transfer")
    presets = {
        "P2.3": {"w": [3, 2], "b": 1.2, "p": [-5, 6]},
        "E2.3": {"w": [3, 2], "b": 0, "p": [-5, 7], "transfer": "purelin"},
        "AND gate": {"w": [2, 2], "b": -3, "p": [1, 1], "transfer": "hardlim"},
    }
    challenges = (
        Challenge(_("Move p to where the net input is zero."), lambda d, r: abs(r["n"]) < 0.03, {"p": [0, 0.5]}),
        Challenge(_("Make the neuron ignore p₁, but not p₂."), lambda d, r: not d.w[0] and d.w[1], {"w": [0, 1]}),
    )

    @derived
    def response(self) -> Function:
        return partial(output, self.transfer, self.w, self.b)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"terms": self.w * self.p, "n": self.n, "a": self.a}

    def verdict(self, at: Moment[None]) -> Verdict:
        numbers = {"n": num(self.n, digits=3), "a": num(self.a, digits=3)}
        if not self.w.any():
            return Verdict(_("With $𝐰 = 0$ the inputs have no effect: $a = {a}$ everywhere.").format(**numbers), "warn")
        if abs(self.n) < 1e-9:
            text = _("$𝐩$ lies on the solid line, so $n = {n}$ and $a = {a}$.")
        elif self.n > 0:
            text = _("$𝐩$ lies on the side of the solid line to which $𝐰$ points, so $n = {n}$ and $a = {a}$.")
        else:
            text = _("$𝐩$ lies on the side of the solid line that is opposite to $𝐰$, so $n = {n}$ and $a = {a}$.")
        return Verdict(text.format(**numbers))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        plane = Figure("plane", _("Input plane"), self.draw_surface if self.show_surface else self.draw_plane)
        neuron, transfer = self.helpers()
        stage.show(plane, neuron, transfer, more=[Figure("sum", _("Terms of the sum"), self.draw_sum)], share=0.57)

    def axes(self, stage: Stage) -> tuple[Axis, Axis, Axis]:
        """Those of p₁, p₂ and a. For an unbounded output the last grows with the view, or a would look like a step."""
        lo, hi = extent(1.1 * self.p, np.clip(1.1 * self.w, -4, 4), least=2)
        top = 1.0
        if self.transfer in ("purelin", "poslin"):
            held = stage.hand.frozen.get("plane") or VIEW.of(stage.display).get("plane")
            left, right, bottom, upper = held or (lo, hi, lo, hi)
            top = max(4, round(2 * min(right - left, upper - bottom) - 8))
        return Axis("$p₁$", lo, hi), Axis("$p₂$", lo, hi), Axis("$a$", -top, top)

    def level_color(self, side: int) -> str:
        """The color of a hard limit's output, on the side where n has this sign."""
        return ramp("soft", (1 + self.f(side)) / 2)

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        w, b = self.w, self.b
        across, up, a = self.axes(stage)
        title = _("The color is the output $a$. It changes only along $𝐰$")
        plot = stage.plot("plane", title, across, up, equal=True, bar=("soft", a.lo, a.hi))
        if self.jumps:  # two flat colors, so that the edge is sharp
            for side in (1, -1):
                plot.halfplane(side * w, side * (b + 1e-9), color=self.level_color(side), alpha=1.0)
        else:
            plot.field(self.response, colors="soft", limits=(a.lo, a.hi))
        plot.segments([(plot.left, 0), (0, plot.bottom)], [(plot.right, 0), (0, plot.top)], color="faint")

        def shifted(to: Array) -> Changes:
            return {"b": round(float(-w @ to), 2)}

        if norm(w):
            along, nearest = perpendicular(unit(w)), -b * w / (w @ w)
            aside = -0.65 * across.hi * along
            plot.straight(self.p, along, color="ink", width=1.8, dash="dot")
            plot.label(self.p + 1.5 * aside, _("same output as at $𝐩$"), size=1.1, side="below right")
            start, end = plot.reach(nearest, along)
            plot.line([start, end], color="ink", width=2.6, pin=True)
            plot.label(nearest + aside, "$n = 0$", size=1.2, side="above left")
            plot.grip_line("line", start, end, shifted, color="ink")
        plot.arrow((0, 0), w, color="purple", width=4, label="$𝐰$")
        plot.handle("weight vector", w, lambda to: {"w": to}, color="purple", shape="diamond", size=13, snap=0.05)
        plot.handle("input", self.p, lambda to: {"p": to}, color="ink", size=18, label="$𝐩$")
        plot.prompt(self.p, _("Drag the input"))

    def draw_surface(self, stage: Stage, at: Moment[None]) -> None:
        w, b = self.w, self.b
        across, up, a = self.axes(stage)
        box = stage.space("plane", _("The output $a$ rises only along $𝐰$"), across, up, a)
        if self.jumps:
            seen_from_above = box.toward[2] > 0
            for side in (-1, 1) if seen_from_above else (1, -1):  # the nearer level is drawn last
                box.terrace(side * w, side * (b + 1e-9), float(self.f(side)), self.level_color(side))
        else:
            box.surface(Sheet(self.response, "soft"))
        tip = unit(w) * min(norm(w), across.hi)
        box.arrow((0, 0, a.lo), (*tip, a.lo), color="purple", width=4, label="$𝐰$")
        box.line([(*self.p, a.lo), (*self.p, np.clip(self.a, a.lo, a.hi))], color="ink", width=1.4, dash="dash")
        box.dots(box.inside((*self.p, self.a)), color="ink", size=13)

    def draw_sum(self, stage: Stage, at: Moment[None]) -> None:
        """Each term starts where the one above it ended."""
        terms = np.array([*self.w * self.p, self.b])
        ends = np.append(terms.cumsum(), self.n)
        starts = np.array([0, *ends[:2], 0])
        lo, hi = span(ends, ends + 0.4 * np.ptp(starts), least=(-2, 3))
        rows = Axis("", -0.6, 3.6, ticks={3: "$w₁p₁$", 2: "$w₂p₂$", 1: "$b$", 0: "$n$"})
        plot = stage.plot("sum", _("The terms add up to $n$"), ("", lo, hi), rows)
        if at.asking:
            plot.note("?", size=2.0)
            return
        places = np.arange(3, -1, -1)
        colors = [*("positive" if term >= 0 else "negative" for term in terms), "ink"]
        plot.bars(places, ends, color=colors, width=0.62, base=starts, sideways=True)
        plot.segments(pairs(ends[:3], places[:3]), pairs(ends[:3], places[1:]), color="muted")
        for start, end, y, color in zip(starts, ends, places, colors, strict=True):
            plot.text((max(start, end), y), num(end - start, digits=3), color=color, side="right", plate=True)

    def working(self, at: Moment[None]) -> list[str]:
        products = " + ".join(f"{par(weight)}·{par(p)}" for weight, p in zip(self.w, self.p, strict=True))
        return [
            f"$n = 𝐖𝐩 + b = {row(self.w)}{col(self.p)} {signed(self.b)}$",
            Featured(f"$n = {products} {signed(self.b)} = {answer(num(self.n))}$"),
            Featured(self.output_line()),
        ]
