"""Shunting network.

However strong the inputs, the response stays between −b⁻ and b⁺; stronger inputs only make it faster.

Do: Drag the two limits or the start value. Push the point on the right-hand curve as far as you like: it never
reaches b⁺.
Book: p. 18-12
Also: nnd15sn
Topics: shunting model, excitation, inhibition, saturation, gain control
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.grossberg import Shunting, leaky_integrator
from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import frac, num
from nndgui.model.parameters import Number
from nndgui.picture import Axis, Stage, span

from ._flow import B_MINUS, B_PLUS, EPSILON, Flow, Now, draw_cursor, draw_curves, draw_limits, now, roomy, states

TERMS = {0.0: "decay", 1.0: "excite", 2.0: "inhibit"}


class ShuntingNetwork(Flow):
    p_plus = Number(5, "excitatory input p⁺", 0, 10)
    p_minus = Number(0, "inhibitory input p⁻", 0, 10)
    b_plus = B_PLUS.but()
    b_minus = B_MINUS.but()
    epsilon = EPSILON.but(group="More")
    n0 = Number(0, "start n(0)", -5, 5, group="More")

    chance = {"p_plus": (0, 10), "p_minus": (0, 10), "b_plus": (0.5, 5), "b_minus": (0, 5)}
    presets = {
        "Weak input (Figure 18.12, left)": {"p_plus": 1},
        "Five times stronger (Figure 18.12, right)": {},
        "Inhibition (P18.3)": {"p_plus": 0, "p_minus": 10, "b_minus": 1, "n0": 0.5, "duration": 1},
        "Tug of war (E18.2 vi)": {"epsilon": 0.25, "b_plus": 4, "b_minus": 2, "p_plus": 2, "p_minus": 2, "duration": 1},
    }
    challenges = (
        Challenge("Make the response settle below zero.", lambda d, r: r["steady"] < 0, {"p_minus": 8, "b_minus": 1}),
        Challenge(
            "Settle within 1% of b⁺. You may type inputs beyond the slider.",
            lambda d, r: d.b_plus > 0 and r["steady"] >= 0.99 * d.b_plus,
            {"p_plus": 100},
        ),
    )

    @property
    def neuron(self) -> Shunting:
        return Shunting(self.p_plus, self.p_minus, self.b_plus, self.b_minus, self.epsilon)

    def solution(self, t: Array) -> list[Array]:
        return [self.neuron.response(t, self.n0)]

    def results(self, at: Now) -> dict[str, Any]:
        t, (n,) = now(at)
        return {"t": t, "n": n, "steady": self.neuron.steady, "time_constant": self.neuron.time_constant}

    def verdict(self, at: Now) -> Verdict:
        said = f"It settles at {num(self.neuron.steady, 3)}"
        if not -self.b_minus <= self.n0 <= self.b_plus:
            return Verdict(f"The start lies outside the limits, and the response is pulled inside. {said}.")
        if self.p_minus and not self.b_minus:
            return Verdict(f"{said}: with $b⁻ = 0$, inhibition lowers the response but cannot make it negative.")
        if not self.p_plus + self.p_minus:
            return Verdict("With no input it is a leaky integrator, and decays to 0.")
        speed = num(1 + self.p_plus + self.p_minus, 3)
        return Verdict(f"{said}, and gets there {speed} times as fast as a leaky integrator.")

    def draw(self, stage: Stage, at: Now) -> None:
        neuron, y, (_, (n,)) = self.neuron, states(at), now(at)
        steady, tau = neuron.steady, neuron.time_constant
        stage.layout("response steady", "response terms", widths=(1.7, 1))
        room = 0.12 * (self.b_plus + self.b_minus)
        limits = span([-self.b_minus - room, self.b_plus + room, 1.1 * self.n0], least=(-0.2, 1.2), pad=0)
        plot = self.time_plot(stage, "response", "", "$n$", limits)
        draw_limits(plot, self.b_plus, self.b_minus)
        leaky = leaky_integrator(at.step.t[: at.count], self.p_plus - self.p_minus, self.epsilon, self.n0, np.inf)
        draw_curves(plot, at, leaky[:, None], ["purple"], ["leaky integrator"], faint=True)
        plot.hline(steady, "accent", 1.0, name="$n_∞$")
        draw_curves(plot, at, y, ["accent"], ["response $n$"])
        mark = (tau, steady + (self.n0 - steady) / np.e)
        plot.dots(mark, "green", 11, shape="diamond")
        plot.label(mark, "$t = τ$", "green", side="right")
        plot.handle("start", (0, self.n0), lambda q: {"n0": q[1]}, axis="y")
        draw_cursor(plot, at, n, "accent")

        reach = span([self.p_plus], least=(0, 10))
        plot = stage.plot("steady", "Where it settles", ("$p⁺$", *reach), ("$n_∞$", *limits))
        plot.hline(self.b_plus, "muted", dash="", label="$b⁺$")
        inputs = max(plot.right, 0) * np.linspace(0, 1, 33) ** 2
        plot.curve(inputs, neuron._replace(excitation=inputs).steady, "accent", 2.0)
        plot.handle("input", (self.p_plus, steady), lambda q: {"p_plus": max(q[0], 0)}, "second", axis="x")

        terms = neuron.terms(n)
        reach = roomy(np.abs(terms).max() * np.array([-1.2, 1.2]), least=(-1.25, 1.25))
        plot = stage.plot("terms", "The terms of $ε dn/dt$", Axis("", -0.6, 2.6, ticks=TERMS), ("", *reach))
        plot.bars(range(3), terms, ["muted", "positive", "negative"])
        for i, term in enumerate(terms):
            plot.text((i, term), num(round(term, 6), 3), "ink", 0.9, "above" if term >= 0 else "below")

    def working(self, at: Now) -> list[str]:
        neuron, total = self.neuron, num(1 + self.p_plus + self.p_minus)
        pull = num(self.b_plus * self.p_plus - self.b_minus * self.p_minus)
        return [
            "$ε\\dot{n} = −n + (b⁺\u00a0−\u00a0n)p⁺ −\u00a0(n\u00a0+\u00a0b⁻)p⁻$",
            f"$n_∞ = {frac('b⁺p⁺ − b⁻p⁻', '1 + p⁺ + p⁻')} = {frac(pull, total)} = {num(neuron.steady)}$",
            f"$τ = {frac('ε', '1 + p⁺ + p⁻')} = {num(neuron.time_constant)}$",
            f"$n({num(now(at)[0])}) = {num(now(at)[1][0])}$",
        ]
