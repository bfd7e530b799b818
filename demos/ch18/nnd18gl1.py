"""Grossberg layer 1.

Layer 1 keeps the proportions of the input pattern. The total brightness has little effect on its response.

Do: Drag the top of an input bar. Then increase the brightness: the input grows, but the response changes very little.
Book: p. 18-16
Also: nnd15gl1
Topics: on-center off-surround, normalization, brightness constancy, retina, shunting model
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Challenge,
    Changes,
    Featured,
    Figure,
    Number,
    Numbers,
    Plot,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    edit_values,
    frac,
    num,
    pairs,
    span,
)
from nndgui.engine.dynamics.grossberg import Shunting

from ..families.flow import B_MINUS, B_PLUS, EPSILON, Flow, Now, asking_verdict, hides_end, note_hidden_end, now, roomy
from ..families.shunting import colors_of, draw_responses, solved_equations
from ._connections import draw_surround

MOST = 12
MOST_COMPARED = 5
"""A longer pattern leaves no room for a brighter copy beside it."""
BRIGHTER = 5
VERY_BRIGHT = 1e6
HEADROOM = 84
"""Nominal pixels above the bars, for their labels and totals."""


def label_bars(plot: Plot, places: Array, values: Array) -> None:
    """Write each bar's value and share above it. Shares mean nothing once some values are negative."""
    if not values.any() or values.min() < 0:
        return
    room = 0.9 * plot.area.w / plot.scale / (plot.right - plot.left)
    has_values = room > 45
    for place, value in zip(places.tolist(), values.tolist(), strict=True):
        if has_values:
            plot.text((place, value), num(value, digits=3), color="muted", side="above", gap=8, fit=room)
        share = f"{value / values.sum():.0%}"
        plot.text((place, value), share, size=1.6, side="above", gap=26 if has_values else 8, bold=True, fit=room)


def pattern_plot(stage: Stage, name: str, title: str, up: Axis, patterns: dict[float, Array]) -> Plot:
    """A group of bars for each brightness, below its total. The first group stands at 1, 2, …"""
    size = len(next(iter(patterns.values())))
    places = np.arange(size) + 1 + (size + 0.6) * np.arange(len(patterns))[:, None]
    ticks = {
        float(group.mean()): _("brightness {value}").format(value=num(brightness, digits=3))
        for group, brightness in zip(places, patterns, strict=True)
    }
    plot = stage.plot(name, title, Axis("", 0.3, places.max() + 0.7, ticks=ticks), up)
    room = 0.9 * plot.area.w / plot.scale / len(patterns)
    for group, values in zip(places, patterns.values(), strict=True):
        plot.bars(group, values, color=colors_of(size), width=0.85)
        label_bars(plot, group, values)
        total = _("total {value}").format(value=num(values.sum(), digits=3))
        plot.text((group.mean(), plot.top), total, size=1.6, side="below", gap=10, bold=True, fit=room)
    return plot


class GrossbergLayer1(Flow):
    brightness = Number(
        1,
        _("brightness"),
        0.1,
        100,
        log=True,
        positive=True,
        catch=[1],
        help=_("The whole pattern is multiplied by this number."),
    )
    p = Numbers([2, 8], _("input pattern $𝐩$"), 0, 10, shape=[(2, MOST)])
    b_plus = B_PLUS.but()
    b_minus = B_MINUS.but()
    epsilon = EPSILON.but(0.1, group="More")
    duration = Flow.duration.but(0.2, lo=0.05, hi=5)

    first = ("brightness", "p", "b_minus")
    chance = {"p": (0, 10)}
    presets = {
        "Figure 18.15, left": {},
        "Five times brighter (Figure 18.15, right)": {"brightness": 5},
        "P18.4": {"p": [1, 2], "epsilon": 1, "duration": 2},
        "Background removed": {"p": [4, 4, 8, 4, 4], "b_minus": 0.25},
    }
    challenges = (
        Challenge(
            _("Bring the total response within 1% of b⁺."),
            lambda d, r: d.b_plus > 0 and r["steady"].sum() >= 0.99 * d.b_plus,
            {"brightness": 20},
        ),
        Challenge(
            _("Make a neuron settle below zero although it gets input."),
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

    @action(_("Add input"), enabled=lambda demo: len(demo.p) < MOST)
    def add_input(self, at: Now) -> Changes:
        """Add an element to the pattern, and a neuron for it."""
        return {"p": [*self.p, 4]}

    @action(_("Remove input"), enabled=lambda demo: len(demo.p) > 2)
    def remove_input(self, at: Now) -> Changes:
        """Remove the last element of the pattern."""
        return {"p": self.p[:-1]}

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        relative = self.p / self.p.sum() if self.p.any() else None
        return {"t": t, "n": n, "steady": self.layer(self.brightness).steady, "total": n.sum(), "relative": relative}

    def verdict(self, at: Now) -> Verdict:
        if hides_end(at):
            return asking_verdict(at)
        if not self.p.any():
            return Verdict(_("There is no input, so there is no response."))
        if not self.b_plus:
            return Verdict(_("With $b⁺ = 0$ no neuron can rise above zero."))
        if self.b_minus:
            return Verdict(_("With $b⁻ > 0$ the proportions change, and a weak input can give a negative response."))
        layers = [self.layer(brightness) for brightness in self.compared]
        first, last = (num(layer.steady.sum(), digits=3) for layer in (layers[0], layers[-1]))
        if len(layers) == 1:
            text = _("The response has the same shares as the input, and its total settles at {total}.")
            return Verdict(text.format(total=first))
        text = _(
            "An input {factor} times as bright gives the same shares. The total response goes from {dim} to {bright}."
        )
        return Verdict(text.format(factor=BRIGHTER, dim=first, bright=last))

    def draw(self, stage: Stage, at: Now) -> None:
        stage.show(
            Figure("proportions", _("Input and response"), self.draw_proportions),
            more=[
                Figure("brightness", _("Effect of the brightness"), self.draw_brightness),
                Figure("response", _("Response in time"), self.draw_response),
                Figure("diagram", _("Connections"), self.draw_diagram),
            ],
            share=0.58,
        )

    @property
    def compared(self) -> list[float]:
        """The brightness of each group of bars."""
        return [self.brightness, BRIGHTER * self.brightness] if len(self.p) <= MOST_COMPARED else [self.brightness]

    @property
    def response_limits(self) -> tuple[float, float]:
        """A range that holds the steady response at any brightness."""
        return roomy(1.15 * self.layer(VERY_BRIGHT).steady, least=(0, 0.1))

    def draw_proportions(self, stage: Stage, at: Now) -> None:
        stage.layout("input bars")
        inputs = self.brightness * self.p
        places = np.arange(len(inputs)) + 1

        def change(new: Array) -> Changes:
            return {"p": np.where(new == inputs, self.p, np.round(new / self.brightness, 2))}

        top = 10.0
        while top < self.compared[-1] * self.p.max():  # in long strides, so that the bars are seen to grow
            top *= 4
        patterns = {brightness: brightness * self.p for brightness in self.compared}
        up = Axis(_("input $p$"), *stage.spaced("input", 0, top, above=HEADROOM))
        plot = pattern_plot(stage, "input", _("The input and its shares"), up, patterns)
        edit_values(plot, "input", places, inputs, change, limits=(0, np.inf), color="ink")
        plot.prompt(plot.offset((1, inputs[0]), 0, 44), _("Drag a bar"), side="above")
        is_open = self.b_minus or hides_end(at)
        title = _("Shares of the response") if is_open else _("The response has the same shares")
        t = at.step.t[at.k : at.k + 1]
        responses = {brightness: self.layer(brightness).response(t)[0] for brightness in self.compared}
        lo, hi = span(self.layer(VERY_BRIGHT).steady, least=(0, 0.1), pad=0)
        limits = stage.spaced("bars", lo, hi, above=HEADROOM)
        pattern_plot(stage, "bars", title, Axis(_("response $n$"), *limits), responses)

    def draw_response(self, stage: Stage, at: Now) -> None:
        limits = span([-self.b_minus, self.b_plus], least=(0, 1), pad=0)
        plot = self.time_plot(stage, "response", _("Each neuron settles at a steady value"), "$n$", limits)
        draw_responses(plot, at)

    def draw_brightness(self, stage: Stage, at: Now) -> None:
        brightness_axis = Axis(_("brightness"), *span([self.brightness], least=(0.1, 100), log=True), log=True)
        title = _("Effect of the brightness") if hides_end(at) else _("More brightness changes little")
        plot = stage.plot("brightness", title, brightness_axis, ("$n(∞)$", *self.response_limits))
        plot.probe("brightness", self.brightness, lambda factor: {"brightness": factor}, color="ink")
        if hides_end(at):
            note_hidden_end(plot)
            return
        factors, colors = plot.across(31), colors_of(len(self.p))
        for values, color in zip(self.layer(factors[:, None]).steady.T, colors, strict=True):
            plot.curve(factors, values, color=color, width=3)
        plot.dots(pairs(self.brightness, self.layer(self.brightness).steady), color=colors, size=11)

    def draw_diagram(self, stage: Stage, at: Now) -> None:
        draw_surround(stage, len(self.p))

    def working(self, at: Now) -> list[str]:
        layer = self.layer(self.brightness)
        formula = frac("b⁺p_i − b⁻(P − p_i)" if self.b_minus else "b⁺p_i", "1 + P")
        return [
            r"$ε\dot{n}_i = −n_i + (b⁺ − n_i)p_i − (n_i + b⁻)(P − p_i)$",
            Featured(rf"$P = \sum_{{j=1}}^{{{len(self.p)}}}p_j = {num(layer.excitation.sum())}$"),
            Featured(f"$n_i(∞) = {formula} = {answer(col(layer.steady))}$"),
            *solved_equations(at, layer),
        ]
