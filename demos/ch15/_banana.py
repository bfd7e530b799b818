"""The banana associator: one neuron that learns a smell by the Hebb rule."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Component,
    Featured,
    Moment,
    Number,
    Plot,
    Stage,
    Verdict,
    _,
    answer,
    frac,
    hardlim,
    num,
    par,
    signed,
    span,
)
from nndgui.engine.unsupervised.associative import Association, hebb

from ._belt import SIGNED, outputs
from ._diagram import draw_neuron
from ._plots import against_q, draw_weight
from ._sequence import Entries, axis_above_fruit, entries

BOOK_EXAMPLE = {"learning_rate": 1, "sequence": entries("banana- banana+ banana-")}
SMELL = _("smell")


def hebb_working(at: Moment[Association], alpha: float, gamma: float | None, w0: float, b: float) -> list[str]:
    """The response and the update of a step. A rule without decay has no `gamma`."""
    step, old, q = at.step, at.previous.w, at.k
    kept, factor = ("", "") if gamma is None else ("(1 − γ)", f"{num(1 - gamma)}·")
    respond = ["# " + _("The neuron responds"), "$a = hardlim(w⁰p⁰ + wp + b)$"]
    learn = ["# " + _("The weight learns"), Featured(f"$w(q) = {kept}w(q − 1) + αap$")]
    if not q:
        return [*respond, *learn, f"$w(0) = {num(step.w)}$"]
    a = answer(step.a)
    return [
        *respond,
        f"$a({q}) = hardlim({num(w0)}·{step.p0} + {par(old)}·{step.p} {signed(b)}) = {a}$",
        *learn,
        Featured(f"$w({q}) = {factor}{par(old)} + {num(alpha)}·{a}·{step.p} = {answer(num(step.w))}$"),
    ]


def maximum_working(w_max: float | None, divisor: str = "γ") -> str:
    if w_max is None:
        return _("Without decay, the weight has no maximum.")
    return f"$w_{{max}} = {frac('α', divisor)} = {answer(num(w_max))}$"


class SmellNeuron(Component):
    learning_rate = Number(0.2, _("learning rate $α$"), 0, 1)
    w = Number(0, _("initial smell weight $w$"), 0, 2, limits=SIGNED)
    w0 = Number(1, _("fixed sight weight $w⁰$"), 0, 3, limits=SIGNED)
    b = Number(-0.5, _("bias $b$"), -2, 0)

    def learn(self, sequence: Entries, gamma: float) -> Iterator[Association]:
        """Only a banana is smelled, and it is seen too if the scanner works."""
        stimuli = [(works, 1) if fruit == "banana" else (0, 0) for fruit, works in sequence]
        return hebb(self.w, stimuli, self.learning_rate, gamma, self.w0, self.b)

    def weights(self, sequence: Entries, gamma: float) -> Array:
        return np.array([step.w for step in self.learn(sequence, gamma)])

    def knows(self, w: float) -> bool:
        """Whether the smell alone makes the neuron fire."""
        return bool(hardlim(w + self.b))

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        step = at.step
        return {"w": step.w, "n": step.n, "a": step.a, "outputs": outputs(at), "learned": self.knows(step.w)}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step = at.step
        numbers = {"w": num(step.w, digits=3), "limit": num(-self.b, digits=3)}
        if not at.k:
            said = _("Smell alone makes the neuron fire if its weight is at least {limit}. The weight starts at {w}.")
            return Verdict(said.format(**numbers))
        if not step.p and step.a:
            return Verdict(_("The neuron fires without a banana, because its bias is not negative."), "bad")
        if not step.p and step.w != at.previous.w:
            return Verdict(_("This is not a banana, so the weight only decays, to {w}.").format(**numbers))
        if not step.p:
            return Verdict(_("This is not a banana, so the weight stays at {w}.").format(**numbers))
        if not step.a:
            if any(self.knows(earlier.w) for earlier in at.steps[: at.k]):
                said = _("\\bold{{The neuron has forgotten the smell,}} so it misses the banana. The weight is {w}.")
            elif step.p0:
                said = _("\\bold{{The neuron misses the banana.}} Sight and smell together are too weak.")
            else:
                said = _("\\bold{{The neuron misses the banana.}} The smell weight, {w}, is still too small.")
            return Verdict(said.format(**numbers), "bad")
        if step.p0:
            said = _("The neuron sees the banana and fires, so the smell weight becomes {w}.")
            return Verdict(said.format(**numbers))
        said = _("\\bold{{The neuron recognizes the banana by smell alone.}} The smell weight is now {w}.")
        return Verdict(said.format(**numbers), "good")

    def draw_network(self, stage: Stage, at: Moment[Association]) -> None:
        draw_neuron(stage, at, self.w0, self.b, [SMELL], ["accent"])

    def weight_plot(self, stage: Stage, at: Moment[Association], title: str, heights: Array) -> Plot:
        """Axes that hold the `heights`, shaded where the smell is enough."""
        lo, hi = span(1.08 * heights, -1.08 * self.b, least=(0, 1))
        plot = against_q(stage, at, "weight", title, axis_above_fruit(stage, "weight", _("smell weight $w$"), lo, hi))
        plot.boxes((plot.left, -self.b), (plot.right, max(plot.top, -self.b)), color="good", alpha=0.08)
        return plot

    def draw_run(self, plot: Plot, at: Moment[Association]) -> None:
        plot.level("threshold", -self.b, lambda y: {"b": -round(y, 2)}, color="good")
        text = _("smell alone is enough above $−b$")
        plot.label((0.45 * plot.right, -self.b), text, color="good", size=1.1, side="above", gap=4)
        draw_weight(plot, at)
        plot.handle("initial weight", (0, self.w), lambda p: {"w": max(round(p[1], 2), 0)}, size=13, axis="y")
