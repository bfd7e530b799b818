"""ART1 layer 1.

With suitable limits $b⁺$ and $b⁻$, a neuron of layer 1 turns on only if its input and its expectation are both 1.

Do: Click a cell to change it. Click the number of the active neuron to turn layer 2 off. Drag the point out of the AND
region.
Book: p. 19-9
Also: nnd16al1
Topics: adaptive resonance, ART1, expectation, gain control, two-thirds rule, AND
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Numbers,
    Stage,
    Verdict,
    _,
    answer,
    col,
    frac,
    span,
    sub,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.grossberg import Shunting
from nndgui.engine.unsupervised.art import hardlim_plus
from nndgui.model.parameters import OptionalInteger

from ..families.flow import B_MINUS, B_PLUS, Flow, Now, asking_verdict, hides_end, now, roomy
from ..families.shunting import draw_responses, solved_equations
from ._and_view import CELLS_SIZE, MOST_ELEMENTS, MOST_NEURONS, draw_expectations, draw_input, draw_output
from ._parts import BINARY, FAST_EPSILON, LAYER_1, SHORT_DURATION, draw_architecture

REGIONS = (
    (_("OR"), [(0, 0), (1, 0), (1, 1)], (0.7, 0.27), "gold", 0.1),
    (_("AND"), [(0, 0), (1, 1), (0.5, 1)], (0.64, 0.86), "green", 0.35),
    (_("always off"), [(0, 0), (0.5, 1), (0, 1)], (0.19, 0.85), "muted", 0.1),
)
"""What layer 1 computes in each part of the plane of b⁺ and b⁻: its name, corners, name's place, color and opacity."""


class Art1Layer1(Flow):
    b_plus = B_PLUS.but()
    b_minus = B_MINUS.but(1.5, label=_("size of the lower limit $b⁻$"))
    p = Numbers([0, 1], _("input $𝐩$"), 0, 1, shape=[(2, MOST_ELEMENTS)], **BINARY)
    w21 = Numbers(
        [[1, 1], [0, 1]],
        _("expectations $𝐖^{2:1}$"),
        0,
        1,
        shape=[(2, MOST_ELEMENTS), (1, MOST_NEURONS)],
        symbol="w",
        help=_("Each column is the expectation of one neuron of layer 2."),
        **BINARY,
    )
    winner = OptionalInteger(
        1, _("active neuron"), 0, 3, place="none", help=_("Its index from 0. It is empty while layer 2 is off.")
    )
    epsilon = FAST_EPSILON.but()
    duration = SHORT_DURATION.but()

    first = ("b_plus", "b_minus")
    chance = {"p": (0, 1), "w21": (0, 1), "b_plus": (0.5, 3), "b_minus": (0.5, 5)}
    presets = {
        "Figure 19.3": {},
        "P19.1": {
            "epsilon": 0.01,
            "b_plus": 2,
            "b_minus": 3,
            "w21": [[0, 1], [1, 1]],
            "p": [1, 1],
            "winner": 0,
            "duration": 0.02,
        },
        "Layer 2 silent": {"winner": None},
        "OR by mistake": {"b_minus": 0.5},
    }
    challenges = (
        Challenge(_("Turn on a neuron whose input is 0."), lambda d, r: (r["a"] > d.p).any(), {"b_minus": 0.5}),
        Challenge(
            _("Keep a neuron off although its input and its expectation are both 1."),
            lambda d, r: r["t"] > 0 and d.winner is not None and (r["a"] < d.wanted).any(),
            {"b_minus": 3},
        ),
    )

    def check(self) -> None:
        elements, neurons = self.w21.shape
        if elements != len(self.p):
            raise ValueError("w21: " + _("needs {count} rows, one for each element of p").format(count=len(self.p)))
        if self.winner is not None and self.winner >= neurons:
            raise ValueError(
                "winner: " + _("must be below {count}, the number of columns of w21").format(count=neurons)
            )

    def follow(self, changes: dict[str, Any]) -> Changes:
        p, w21 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("p", "w21"))
        size = len(w21 if "w21" in changes else p)
        winner = None if self.winner is None else min(self.winner, w21.shape[1] - 1)
        return {"winner": winner} | changes | {"p": padded(p, size), "w21": padded(w21, size)}

    @property
    def wanted(self) -> Array:
        return self.p if self.winner is None else self.p * self.w21[:, self.winner]

    @property
    def layer(self) -> Shunting:
        """Eq. (19.2): the gain control inhibits every neuron while layer 2 is active."""
        excitation, inhibition = (self.p, 0) if self.winner is None else (self.p + self.w21[:, self.winner], 1)
        return Shunting(excitation, inhibition, self.b_plus, self.b_minus, self.epsilon)

    def solution(self, t: Array) -> list[Array]:
        return [self.layer.response(t)]

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        ok = self.b_plus < self.b_minus < 2 * self.b_plus
        return {"t": t, "n": n, "steady": self.layer.steady, "a": hardlim_plus(n), "biases_ok": ok}

    def verdict(self, at: Now) -> Verdict:
        if hides_end(at):
            return asking_verdict(at)
        if not self.b_plus:
            return Verdict(_("With $b⁺ = 0$ no neuron can turn on."), "bad")
        if self.winner is None:
            return Verdict(_("Layer 2 is off, so there is no gain control, and the output equals the input."))
        if self.b_minus < self.b_plus:
            return Verdict(_("The layer computes OR, not AND: with $b⁻ < b⁺$ one signal turns a neuron on."), "bad")
        if self.b_minus >= 2 * self.b_plus:
            return Verdict(_("No neuron can turn on: with $b⁻ ≥ 2b⁺$ even both signals together are too weak."), "bad")
        if self.b_minus == self.b_plus:
            return Verdict(_("With $b⁻ = b⁺$ a neuron with only one signal stays at exactly 0, which is off."), "warn")
        return Verdict(_("The layer computes AND, because $b⁺ < b⁻ < 2b⁺$."), "good")

    def draw(self, stage: Stage, at: Now) -> None:
        cells = Figure("cells", _("Input and output"), self.draw_cells)
        response = Figure("response", _("Response in time"), self.draw_response)
        biases = Figure("biases", _("Choice of the limits"), self.draw_biases)
        architecture = Figure("architecture", _("Place in ART1"), lambda stage, at: draw_architecture(stage, LAYER_1))
        helper, other = (response, biases) if at.asking else (biases, response)
        stage.show(cells, helper, more=[other, architecture], share=0.65)

    def draw_cells(self, stage: Stage, at: Now) -> None:
        title = (
            _("The output should equal the input")
            if self.winner is None
            else _("The output should be the expectation AND the input")
        )
        canvas = stage.canvas("cells", title, *CELLS_SIZE)
        draw_expectations(canvas, self.w21, self.winner)
        draw_input(canvas, self.p, is_compared=self.winner is not None)
        a = hardlim_plus(now(at)[1])
        signals = None if self.winner is None else self.layer.excitation
        draw_output(canvas, a, wanted=self.wanted if at.k else a, signals=signals)

    def draw_response(self, stage: Stage, at: Now) -> None:
        limits = roomy(1.05 * self.layer.steady, least=(-0.25, 0.2))
        plot = self.time_plot(stage, "response", _("A neuron is on while it is above 0"), "$n¹$", limits)
        plot.hline(0, color="ink", width=1.4, dash="")
        draw_responses(plot, at)

    def draw_biases(self, stage: Stage, at: Now) -> None:
        top = span([self.b_plus, self.b_minus], least=(0, 5))[1]
        plot = stage.plot("biases", _("AND needs $b⁺ < b⁻ < 2b⁺$"), ("$b⁺$", 0, top), ("$b⁻$", 0, top))
        for name, corners, spot, color, alpha in REGIONS:
            plot.polygon(top * np.array(corners), color=color, alpha=alpha)
            plot.text(top * np.array(spot), name, size=1.3, bold=True, wrap=90)
        plot.handle("biases", (self.b_plus, self.b_minus), place_biases, color="ink", size=20, snap=top / 100)
        plot.background("place the biases", place=place_biases, snap=top / 100)

    def working(self, at: Now) -> list[str]:
        layer = self.layer
        formula = frac("b⁺E − b⁻I", "1 + E + I")
        signals = "𝐩" if self.winner is None else f"𝐩 + 𝐰^{{2:1}}{sub(self.winner + 1)}"
        return [
            r"$ε\dot{n} = −n + (b⁺ − n)E − (n + b⁻)I$",
            _("The excitation is {value}").format(value=f"$E = {signals} = {col(layer.excitation, most=4)}$"),
            _("The inhibition is $I = {value}$.").format(value=layer.inhibition),
            Featured(f"$𝐧¹(∞) = {formula} = {answer(col(layer.steady, most=4))}$"),
            *solved_equations(at, layer),
            f"$𝐚¹ = hardlim⁺(𝐧¹(∞)) = {answer(col(hardlim_plus(layer.steady), most=4))}$",
        ]


def place_biases(point: Array) -> Changes:
    return {"b_plus": max(point[0], 0), "b_minus": max(point[1], 0)}
