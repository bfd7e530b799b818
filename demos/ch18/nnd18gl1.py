"""Grossberg layer 1.

On-center/off-surround inputs keep the proportions of a pattern and discard its overall brightness.

Do: Drag the tops of the input bars. Then drag the marker on the brightness plot: the input grows, and the response
hardly moves.
Book: p. 18-16
Also: nnd15gl1
Topics: on-center off-surround, normalization, brightness constancy, retina, shunting model
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.grossberg import Shunting
from nndgui.model.demo import Challenge, Changes, Verdict, action
from nndgui.model.notation import col, frac, num, sub
from nndgui.model.parameters import Number, Numbers
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.editing import edit_values
from nndgui.picture.sketch import pairs

from ._flow import B_MINUS, B_PLUS, EPSILON, Flow, Now, draw_levels, now, roomy, states
from ._layer import bar_plot, colors_of, draw_responses

MOST = 12


class GrossbergLayer1(Flow):
    brightness = Number(
        1, "brightness", 0.1, 100, log=True, positive=True, catch=[1], help="Multiplies the whole pattern."
    )
    p = Numbers([2, 8], "input pattern p", 0, 10, shape=[(2, MOST)])
    b_plus = B_PLUS.but()
    b_minus = B_MINUS.but()
    epsilon = EPSILON.but(0.1, group="More")
    duration = Flow.duration.but(0.2, lo=0.05, hi=5)

    chance = {"p": (0, 10)}
    presets = {
        "Figure 18.15, left": {},
        "Five times brighter (Figure 18.15, right)": {"brightness": 5},
        "P18.4": {"p": [1, 2], "epsilon": 1, "duration": 2},
        "Background removed": {"p": [4, 4, 8, 4, 4], "b_minus": 0.25},
    }
    challenges = (
        Challenge(
            "Bring the total response within 1% of b⁺.",
            lambda d, r: d.b_plus > 0 and r["steady"].sum() >= 0.99 * d.b_plus,
            {"brightness": 20},
        ),
        Challenge(
            "Make a neuron settle below zero although it gets input.",
            lambda d, r: ((r["steady"] < 0) & (d.p > 0)).any(),
            {"b_minus": 0.5},
        ),
    )

    def layer(self, brightness: Any) -> Shunting:
        """Each neuron is excited by its own input and inhibited by all the others."""
        others = self.p.sum() - self.p
        return Shunting(brightness * self.p, brightness * others, self.b_plus, self.b_minus, self.epsilon)

    def solution(self, t: Array) -> list[Array]:
        return [self.layer(self.brightness).response(t)]

    @action("Add input", enabled=lambda demo: len(demo.p) < MOST)
    def add_input(self, at: Now) -> Changes:
        """One more element of the pattern, and a neuron for it."""
        return {"p": [*self.p, 4]}

    @action("Remove input", enabled=lambda demo: len(demo.p) > 2)
    def remove_input(self, at: Now) -> Changes:
        """Drop the last element of the pattern."""
        return {"p": self.p[:-1]}

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        relative = self.p / self.p.sum() if self.p.any() else None
        return {"t": t, "n": n, "steady": self.layer(self.brightness).steady, "total": n.sum(), "relative": relative}

    def verdict(self, at: Now) -> Verdict:
        steady = self.layer(self.brightness).steady
        if not self.p.any():
            return Verdict("No input, so no response.")
        if not self.b_plus:
            return Verdict("With $b⁺ = 0$ no neuron can rise above zero.")
        if self.b_minus:
            return Verdict("With $b⁻ > 0$ the response is no longer proportional: weak elements can sink below zero.")
        total = num(self.brightness * self.p.sum(), 3)
        return Verdict(
            f"The input totals {total}. The response settles at {num(steady.sum(), 3)} in all, in the same proportions."
        )

    def draw(self, stage: Stage, at: Now) -> None:
        p, brightness, colors, n = self.p, self.brightness, colors_of(len(self.p)), now(at)[1]
        steady, places = self.layer(brightness).steady, np.arange(len(p)) + 1
        stage.layout("input bars response", "diagram diagram brightness", widths=(1, 1, 2.1), heights=(1.15, 1))
        limits = span([-self.b_minus, self.b_plus], least=(0, 1), pad=0)

        top = 12.0
        while top < 1.15 * brightness * p.max():  # in long strides, so that the bars are seen to grow
            top *= 4
        plot = bar_plot(stage, "input", "Input", brightness * p, (0, top))
        edit_values(
            plot,
            "input",
            places,
            brightness * p,
            lambda new: {"p": np.where(new == brightness * p, p, np.round(new / brightness, 2))},
            limits=(0, np.inf),
        )
        plot.dots(pairs(places, brightness * p), colors, 10, hollow=True)
        self.label_shares(plot, brightness * p)
        settled = roomy(1.15 * self.layer(1e6).steady, least=(0, 0.1))
        self.label_shares(bar_plot(stage, "bars", "Response", n, settled), n)

        plot = self.time_plot(stage, "response", "", "$n$", span(states(at).sum(axis=1), least=limits))
        draw_levels(plot, steady, colors, "steady")
        draw_responses(plot, at, total=True)

        reach = span([brightness], least=(0.1, 100), log=True)
        plot = stage.plot("brightness", "Where it settles", Axis("brightness", *reach, log=True), ("", *settled))
        factors = plot.across(31)
        for values, color in zip(self.layer(factors[:, None]).steady.T, colors, strict=True):
            plot.curve(factors, values, color, 2.0)
        plot.probe("brightness", brightness, lambda factor: {"brightness": factor}, "ink")
        plot.dots(pairs(brightness, steady), colors, 9)
        self.draw_diagram(stage)

    def label_shares(self, plot: Plot, values: Array) -> None:
        """Shares of the total mean nothing once some values are negative."""
        if values.any() and values.min() >= 0:
            room = plot.area.w / plot.scale / len(values)
            if room <= 34:
                plot.note("shares in %", side="above left")
            for i, value in enumerate(values.tolist()):
                share = f"{value / values.sum():.0%}"
                plot.text((i + 1, value), share if room > 34 else share[:-1], "ink", 0.9, "above", gap=6, fit=room)

    def draw_diagram(self, stage: Stage) -> None:
        size, colors = len(self.p), colors_of(len(self.p))
        canvas = stage.canvas("diagram", "Connections", 330, 170)
        x = 165 + (np.arange(size) - (size - 1) / 2) * min(320 / size, 130)
        radius = min(17, 140 / size)
        source, target = np.nonzero(~np.eye(size, dtype=bool))
        ends = pairs(x[target] + np.sign(source - target) * 0.75 * radius, 140 - 0.95 * radius)
        canvas.segments(
            pairs(x[source], 30), ends, "bad", 1.4 if size < 5 else 1.0, alpha=min(1, 4 / size), name="inhibits"
        )
        canvas.dots(ends, "bad", 0.45 * radius)
        for i, color in enumerate(colors):
            canvas.arrow((x[i], 30), (x[i], 140 - radius), "ink", 2.2 if size < 7 else 1.4, name="excites")
            canvas.badge((x[i], 30), f"$p{sub(i + 1)}$", 2 * radius, color, round=False)
            canvas.badge((x[i], 140), f"$n{sub(i + 1)}$", 2 * radius, color)

    def working(self, at: Now) -> list[str]:
        layer = self.layer(self.brightness)
        formula = frac("b⁺p_i − b⁻(P − p_i)" if self.b_minus else "b⁺p_i", "1 + P")
        return [
            "$ε\\dot{n}_i = −n_i + (b⁺\u00a0−\u00a0n_i)p_i −\u00a0(n_i\u00a0+\u00a0b⁻)(P\u00a0−\u00a0p_i)$",
            f"$P = Σp_i = {num(layer.excitation.sum())}$",
            f"$n_i(∞) = {formula} = {col(layer.steady)}$",
        ]
