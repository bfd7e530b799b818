"""Orienting subsystem.

A reset fires when the share of the input that survives the expectation falls below the vigilance.

Do: Click cells of p and a¹, or make the patterns longer. Drag ρ along the gauge until the lamp changes.
Book: p. 19-16
Also: nnd16os
Topics: adaptive resonance, ART1, vigilance, reset, match
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.art import hardlim_plus
from nndgui.engine.grossberg import Shunting
from nndgui.model.demo import Challenge, Changes, Verdict
from nndgui.model.notation import frac, num
from nndgui.model.parameters import Number, Numbers
from nndgui.picture import Axis, Stage

from ..ch18._flow import B_MINUS, B_PLUS, POSITIVE, Now, draw_cursor, draw_curves, now, roomy, states
from ._parts import BINARY, Part, cell_row, draw_architecture, gauge, lamp, resizer

MOST = 12


class OrientingSubsystem(Part):
    alpha = Number(3, "excitatory weight α", 0.1, 5)
    beta = Number(4, "inhibitory weight β", 0.1, 5, **POSITIVE)
    b_plus = B_PLUS.but(hi=3)
    b_minus = B_MINUS.but(1, hi=3)
    p = Numbers([1, 1], "input p", 0, 1, shape=[(2, MOST)], group="More", **BINARY)
    a1 = Numbers([1, 0], "output of layer 1, a¹", 0, 1, shape=[(2, MOST)], symbol="a", group="More", **BINARY)

    chance = {"alpha": (0.1, 5), "beta": (0.1, 5)}
    presets = {
        "Reset (Figure 19.7)": {},
        "Tolerant (p. 19-16)": {"alpha": 1},
        "On the edge": {"alpha": 2},
        "P19.3": {"p": [1, 1, 1], "a1": [1, 0, 1], "alpha": 0.5, "beta": 2, "b_plus": 0.5, "b_minus": 0.5},
    }
    challenges = (
        Challenge(
            "Get resonance from an imperfect match at ρ = 0.75 or more.",
            lambda d, r: r["t"] > 0 and not r["reset"] and 0.75 <= r["vigilance"] <= (r["match"] or 0) < 1,
            {"p": [1, 1, 1, 1], "a1": [1, 1, 1, 0]},
        ),
        Challenge(
            "Make even a perfect match fire a reset.",
            lambda d, r: r["reset"] and r["match"] == 1,
            {"a1": [1, 1], "alpha": 5},
        ),
    )

    def check(self) -> None:
        if len(self.a1) != len(self.p):
            raise ValueError(f"a1: needs {len(self.p)} numbers, as many as p")

    def follow(self, changes: dict[str, Any]) -> Changes:
        p, a1 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("p", "a1"))
        size = len(a1 if "a1" in changes else p)
        return changes | {"p": padded(p, size), "a1": padded(a1, size)}

    @property
    def neuron(self) -> Shunting:
        return Shunting(self.alpha * self.p.sum(), self.beta * self.a1.sum(), self.b_plus, self.b_minus, self.epsilon)

    @property
    def match(self) -> float | None:
        return float(self.a1.sum() / self.p.sum()) if self.p.any() else None

    def solution(self, t: Array) -> list[Array]:
        return [self.neuron.response(t)]

    def results(self, at: Now) -> dict[str, Any]:
        t, (n,) = now(at)
        reset, rho = bool(hardlim_plus(n)), self.alpha / self.beta
        return {"t": t, "n": n, "steady": self.neuron.steady, "reset": reset, "vigilance": rho, "match": self.match}

    def verdict(self, at: Now) -> Verdict:
        rho, fires = self.alpha / self.beta, hardlim_plus(self.neuron.steady)
        if self.match is None:
            return Verdict("With no input there is nothing to match, and no reset.")
        if not self.b_plus:
            return Verdict("With $b⁺ = 0$ the neuron cannot rise above zero, so no reset can ever fire.", "warn")
        bar = f"$ρ = {num(rho, 3)}$" if self.b_plus == self.b_minus else "the threshold $ρb⁺/b⁻$"
        relation = "is below" if fires else "exceeds" if self.neuron.steady < -1e-9 else "just reaches"
        said = f"{'Reset' if fires else 'Resonance'}: the match of {num(self.match, 3)} {relation} {bar}."
        if (self.a1 > self.p).any():
            return Verdict(f"{said} But layer 1 cannot give a 1 where $𝐩$ has a 0.", "warn")
        if rho > 1 and self.b_plus == self.b_minus:
            return Verdict(f"{said} With $ρ > 1$ not even a perfect match would do.", "warn")
        return Verdict(said, "bad" if fires else "good")

    def draw(self, stage: Stage, at: Now) -> None:
        neuron, n = self.neuron, now(at)[1]
        stage.layout(
            "gauge architecture", "response forces", widths=(1.9, 1), heights=(1, 1 if stage.is_wide() else 1.3)
        )
        self.draw_gauge(stage, bool(hardlim_plus(n[0])), at.k > 0)
        draw_architecture(stage, "Orienting subsystem")
        plot = self.time_plot(stage, "response", "", "$n⁰$", roomy([1.05 * neuron.steady], least=(-0.2, 0.2)))
        plot.boxes((plot.left, 0), (plot.right, plot.top), "bad", 0.09)
        plot.label((plot.right, plot.top / 2), "reset", "bad", 1.0, "left", bold=True)
        plot.hline(0, "ink", 1.4, dash="")
        plot.hline(neuron.steady, "accent", 1.0, name="steady")
        draw_curves(plot, at, states(at), ["accent"], ["$n⁰$"])
        draw_cursor(plot, at, n, "accent")

        forces = [neuron.excitation, neuron.inhibition]
        sides = Axis("", -0.6, 1.6, ticks={0: "$E = α‖𝐩‖²$", 1: "$I = β‖𝐚¹‖²$"})
        plot = stage.plot(
            "forces", "For and against a reset", sides, ("", *roomy(1.15 * np.array(forces), least=(0, 10)))
        )
        plot.bars([0, 1], forces, ["bad", "good"], 0.6)
        for place, force in enumerate(forces):
            plot.text((place, force), num(force, 3), side="above")

    def draw_gauge(self, stage: Stage, reset: bool, started: bool) -> None:
        p, a1, rho = self.p, self.a1, self.alpha / self.beta
        canvas, side = stage.canvas("gauge", "", 470, 200), min(36, 228 / len(p))
        cell_row(canvas, "input", "$𝐩$", p, (34, 176), side, lambda new: {"p": new})
        cell_row(canvas, "a1", "$𝐚¹$", a1, (34, 134), side, lambda new: {"a1": new})
        for symbol, cells, y in (("𝐩", p, 176), ("𝐚¹", a1, 134)):
            canvas.text((34 + side * len(p), y), f"$‖{symbol}‖² = {cells.sum()}$", "muted", side="right", gap=8)
        shorter, longer = {"p": p[:-1]}, {"p": [*p, 1]}
        middle = 140 + side * len(p) - 8 * (len(p) > 6)
        resizer(canvas, "element", (middle, 152), shorter if len(p) > 2 else None, longer if len(p) < MOST else None)
        canvas.text((middle + 14 * (len(p) == 2), 128), "length", "muted", 0.9)
        color = "bad" if reset else "good"
        lamp(canvas, (428, 165), started, color, 42)
        canvas.text((428, 120), ("reset" if reset else "resonance") * started, color, 1.05, bold=True)
        threshold = rho * (self.b_plus / self.b_minus) if self.b_minus else np.inf if self.b_plus else 0.0
        gauge(canvas, (34, 42), 400, self.match, rho, lambda new: {"alpha": round(new * self.beta, 10)}, threshold)

    def working(self, at: Now) -> list[str]:
        neuron = self.neuron
        pull = num(self.b_plus * neuron.excitation - self.b_minus * neuron.inhibition)
        put_in = frac(pull, num(1 + neuron.excitation + neuron.inhibition))
        return [
            f"$ρ = {frac('α', 'β')} = {num(self.alpha / self.beta)}$",
            f"match $= {frac('‖𝐚¹‖²', '‖𝐩‖²')} = {frac(self.a1.sum(), self.p.sum())}$",
            f"$n⁰(∞) = {frac('b⁺E − b⁻I', '1 + E + I')} = {put_in} = {num(neuron.steady)}$",
        ]
