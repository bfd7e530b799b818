"""Shunting network.

However strong the inputs are, the response stays between $−b⁻$ and $b⁺$. Stronger inputs make it faster.

Do: Drag the input on the right. The response never reaches the upper limit. You can drag the two limits too.
Book: p. 18-12
Also: nnd15sn
Topics: shunting model, excitation, inhibition, saturation, gain control
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import Array, Axis, Challenge, Featured, Figure, Number, Stage, Verdict, _, answer, frac, num, span
from nndgui.engine.dynamics.grossberg import Shunting

from ..families.flow import (
    B_MINUS,
    B_PLUS,
    EPSILON,
    Flow,
    Now,
    asking_verdict,
    draw_cursor,
    draw_curves,
    draw_limits,
    hides_end,
    note_hidden_end,
    now,
    roomy,
    states,
)
from ..families.shunting import solved_equations

TERMS = {0.0: _("decay"), 1.0: _("excitation"), 2.0: _("inhibition")}
WEAKER = 5
"""Figure 18.12 compares two inputs that differ by this factor."""


def inputs_text(neuron: Shunting) -> str:
    """The name of a neuron's curve."""
    excitation, inhibition = num(neuron.excitation, digits=3), num(neuron.inhibition, digits=3)
    if neuron.inhibition:
        return f"$p⁺ = {excitation}$, $p⁻ = {inhibition}$"
    return _("input $p⁺ = {p}$").format(p=excitation)


class ShuntingNetwork(Flow):
    p_plus = Number(5, _("excitatory input $p⁺$"), 0, 10)
    p_minus = Number(0, _("inhibitory input $p⁻$"), 0, 10)
    b_plus = B_PLUS.but()
    b_minus = B_MINUS.but()
    epsilon = EPSILON.but(group="More")
    n0 = Number(0, _("start $n(0)$"), -5, 5, group="More")

    first = ("p_plus", "p_minus", "b_plus")
    chance = {"p_plus": (0, 10), "p_minus": (0, 10), "b_plus": (0.5, 5), "b_minus": (0, 5)}
    presets = {
        "Weak input (Figure 18.12, left)": {"p_plus": 1},
        "Five times stronger (Figure 18.12, right)": {},
        "Inhibition (P18.3)": {"p_plus": 0, "p_minus": 10, "b_minus": 1, "n0": 0.5, "duration": 1},
        "Tug of war (E18.2 vi)": {"epsilon": 0.25, "b_plus": 4, "b_minus": 2, "p_plus": 2, "p_minus": 2, "duration": 1},
    }
    challenges = (
        Challenge(
            _("Make the response settle below zero."), lambda d, r: r["steady"] < 0, {"p_minus": 8, "b_minus": 1}
        ),
        Challenge(
            _("Make the response settle within 1% of b⁺. You can type a larger input than the slider allows."),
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
        if hides_end(at):
            return asking_verdict(at)
        if not -self.b_minus <= self.n0 <= self.b_plus:
            text = _("The start is outside the limits. The response moves inside them and settles at {steady}.")
        elif self.p_minus and not self.b_minus:
            text = _("With $b⁻ = 0$, inhibition cannot make the response negative. It settles at {steady}.")
        elif not self.p_plus + self.p_minus:
            text = _("With no input, the response decays to 0, as in a leaky integrator.")
        else:
            text = _("The response stays inside the limits. It settles at {steady}, with the time constant {tau}.")
        return Verdict(
            text.format(steady=num(self.neuron.steady, digits=3), tau=num(self.neuron.time_constant, digits=3))
        )

    def draw(self, stage: Stage, at: Now) -> None:
        stage.show(
            Figure("response", _("Response"), self.draw_response),
            Figure("steady", _("Steady value"), self.draw_steady),
            more=[Figure("terms", _("Terms of the equation"), self.draw_terms)],
        )

    @property
    def limits(self) -> tuple[float, float]:
        room = 0.12 * (self.b_plus + self.b_minus)
        return span([-self.b_minus - room, self.b_plus + room, 1.1 * self.n0], least=(-0.2, 1.2), pad=0)

    def draw_response(self, stage: Stage, at: Now) -> None:
        plot = self.time_plot(stage, "response", _("The response cannot cross the limits"), "$n$", self.limits)
        draw_limits(plot, self.b_plus, self.b_minus)
        if self.p_plus + self.p_minus:
            weaker = self.neuron._replace(excitation=self.p_plus / WEAKER, inhibition=self.p_minus / WEAKER)
            response = weaker.response(at.step.t[: at.count], self.n0)
            draw_curves(plot, at, response, ["purple"], names=[inputs_text(weaker)], pin=False, named_at=0.7)
        draw_curves(plot, at, states(at), ["accent"], names=[inputs_text(self.neuron)], named_at=0.7)
        plot.handle("start", (0, self.n0), lambda point: {"n0": point[1]}, axis="y")
        draw_cursor(plot, at, now(at)[1], "accent")

    def draw_steady(self, stage: Stage, at: Now) -> None:
        inputs_axis = (_("excitatory input $p⁺$"), *span([self.p_plus], least=(0, 10)))
        plot = stage.plot("steady", _("The steady value never reaches $b⁺$"), inputs_axis, ("$n(∞)$", *self.limits))
        plot.hline(self.b_plus, color="muted", width=1.6, dash="", label="$b⁺$")
        if hides_end(at):
            note_hidden_end(plot)
            return
        inputs = max(plot.right, 0) * np.linspace(0, 1, 33) ** 2
        plot.curve(inputs, self.neuron._replace(excitation=inputs).steady, color="ink", width=2.4)
        present = (self.p_plus, self.neuron.steady)
        plot.handle("input", present, lambda point: {"p_plus": max(point[0], 0)}, size=18, axis="x")
        plot.prompt(present, _("Drag the input"))

    def draw_terms(self, stage: Stage, at: Now) -> None:
        parts = self.neuron.terms(now(at)[1][0])
        reach = roomy(np.abs(parts).max() * np.array([-1.2, 1.2]), least=(-1.25, 1.25))
        title = _("At rest, the three terms add up to 0")
        plot = stage.plot("terms", title, Axis("", -0.6, 2.6, ticks=TERMS), ("", *reach))
        plot.bars(range(len(parts)), parts, color="muted")
        for i, part in enumerate(parts):
            plot.text((i, part), num(round(part, 6), digits=3), side="above" if part >= 0 else "below")

    def working(self, at: Now) -> list[str]:
        t, (n,) = now(at)
        total = num(1 + self.p_plus + self.p_minus)
        pull = num(self.b_plus * self.p_plus - self.b_minus * self.p_minus)
        steady = answer(num(self.neuron.steady))
        return [
            Featured(r"$ε\dot{n} = −n + (b⁺ − n)p⁺ − (n + b⁻)p⁻$"),
            Featured(f"$n(∞) = {frac('b⁺p⁺ − b⁻p⁻', '1 + p⁺ + p⁻')} = {frac(pull, total)} = {steady}$"),
            f"$τ = {frac('ε', '1 + p⁺ + p⁻')} = {answer(num(self.neuron.time_constant))}$",
            *solved_equations(at, self.neuron, self.n0),
            f"$n({num(t)}) = {answer(num(n))}$",
        ]
