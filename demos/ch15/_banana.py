"""The banana associator, which learns a smell by the Hebb rule."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from nndgui.engine.associative import Association, hebb
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Verdict
from nndgui.model.notation import num, par, signed
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span

from ._belt import SIGNED, Conditioning, entries
from ._diagram import Link, neuron_diagram
from ._plots import against_q, draw_firing, draw_weight

BOOK_EXAMPLE = {"learning_rate": 1, "sequence": entries("banana- banana+ banana-")}


def hebb_working(at: Moment[Association], alpha: float, gamma: float | None, w0: float, b: float) -> list[str]:
    """The response and the update of a step. A rule without decay has no `gamma`."""
    step, old, q = at.step, at.previous.w, at.k
    kept, factor = ("", "") if gamma is None else ("(1 − γ)", f"{num(1 - gamma)}·")
    if not q:
        return ["$a = hardlim(w⁰p⁰ + wp + b)$", f"$w(q) = {kept}w(q − 1) + αa(q)p(q)$", f"$w(0) = {num(step.w)}$"]
    return [
        "# Respond",
        f"$n = w⁰p⁰ + wp + b = {num(w0)}·{step.p0} + {par(old)}·{step.p} {signed(b)} = {num(step.n)}$",
        f"$a({q}) = hardlim({num(step.n)}) = {step.a}$",
        "# Learn",
        f"$w({q}) = {kept}w({q - 1}) + αap = {factor}{par(old)} + {num(alpha)}·{step.a}·{step.p} = {num(step.w)}$",
    ]


def name_level(plot: Plot, y: float, text: str, color: str) -> None:
    """Beside its knob, since further right the weight often runs along the line."""
    plot.label(plot.offset((plot.left, y), 20, 0), text, color, 0.88, gap=3)


class BananaAssociator(Conditioning):
    learning_rate = Number(0.2, "learning rate α", 0, 1)
    w = Number(0, "initial smell weight w", 0, 2, limits=SIGNED)
    w0 = Number(1, "fixed sight weight w⁰", 0, 3, limits=SIGNED)
    b = Number(-0.5, "bias b", -2, 0)

    own = "banana"
    scanners = ("sight", "smell")

    @property
    def gamma(self) -> float | None:
        return None

    def rule(self, decays: bool = True) -> Iterator[Association]:
        smells = [int(fruit == self.own) for fruit, _ in self.sequence]
        stimuli = [(p * scanner, p) for p, (_, scanner) in zip(smells, self.sequence, strict=True)]
        return hebb(self.w, stimuli, self.learning_rate, decays * (self.gamma or 0), self.w0, self.b)

    def knows(self, w: float) -> bool:
        return bool(hardlim(w + self.b))

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        w, _, _, n, a = at.step
        return {"w": w, "n": n, "a": a, "outputs": self.outputs(at), "learned": self.knows(w)}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step, w = at.step, f"$w = {num(at.step.w, 3)}$"
        if not at.k:
            return Verdict(f"The smell weight starts at {w}. Smell alone is enough from ${num(-self.b, 3)}$ up.")
        if not step.p:
            if step.a:
                return Verdict("No banana, yet the neuron fires: a bias of 0 or more always does that.", "bad")
            return Verdict(
                f"No banana, no response. The weight {'fades to' if self.gamma and at.previous.w else 'stays at'} {w}."
            )
        if not step.a:
            forgot = any(self.knows(one.w) for one in at.steps[: at.k])
            weak = "sight and smell together are" if step.p0 else "the smell alone is"
            why = "it has forgotten the smell" if forgot else f"{weak} not enough, and a miss teaches nothing"
            return Verdict(f"\\bold{{Banana missed:}} {why}. Now {w}.", "bad")
        if step.p0:
            return Verdict(f"Seen and smelled together: the neuron fires, and the smell weight becomes {w}.")
        learns = "so it goes on learning" if self.learning_rate else "but learns nothing at $α = 0$"
        return Verdict(f"\\bold{{Recognized by smell alone.}} The neuron fires, {learns}: {w}.", "good")

    def draw_network(self, stage: Stage, at: Moment[Association]) -> None:
        step, w = at.step, self.learning(at)
        links = [Link("sight", "p⁰", step.p0, "w⁰", self.w0), Link("smell", "p", step.p, "w", at.previous.w, w)]
        canvas = neuron_diagram(stage, links, self.b, step.n, step.a, 2)
        if lit := self.knows(w):
            canvas.dots((70, 16), "paint_yellow", 30, alpha=0.35)
        canvas.badge((70, 16), "", 17, "gold" if lit else "faint", "paint_yellow" if lit else "grid")
        text = "knows the smell" if lit else "does not know the smell"
        canvas.text((86, 16), text, "gold" if lit else "muted", 1.0, "right", bold=lit)

    def weight_plot(self, stage: Stage, at: Moment[Association], *more: float) -> Plot:
        lo, hi = span(1.08 * at.series("w"), -1.08 * self.b, more, least=(0, 1))
        plot = against_q(stage, at, "weight", "", ("$w$", lo - 0.06 * hi, hi), lead=38)  # clear of the lines' knobs
        plot.boxes((plot.left, -self.b), (plot.right, max(plot.top, -self.b)), "good", 0.07)
        return plot

    def draw_run(self, plot: Plot, at: Moment[Association]) -> None:
        plot.level("threshold", -self.b, lambda y: {"b": -round(y, 2)}, "good")
        name_level(plot, -self.b, "$−b$", "good")
        draw_firing(plot, at, draw_weight(plot, at, at.series("w"), "accent"))
        plot.handle("initial weight", (0, self.w), lambda p: {"w": max(round(p[1], 2), 0)}, size=13, axis="y")

    def working(self, at: Moment[Association]) -> list[str]:
        return hebb_working(at, self.learning_rate, self.gamma, self.w0, self.b)
