"""Orienting subsystem.

The orienting subsystem sends a reset when the match between the input and the expectation is below the vigilance $ρ$.

Do: Drag the vigilance until the lamp changes. Click a cell to change the match.
Book: p. 19-16
Also: nnd16os
Topics: adaptive resonance, ART1, vigilance, reset, match
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Canvas,
    Challenge,
    Changes,
    Featured,
    Figure,
    Number,
    Numbers,
    Stage,
    Verdict,
    _,
    answer,
    frac,
    num,
    sentences,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.grossberg import Shunting
from nndgui.engine.unsupervised.art import hardlim_plus

from ..families.flow import (
    B_MINUS,
    B_PLUS,
    POSITIVE,
    Flow,
    Now,
    asking_verdict,
    draw_cursor,
    draw_curves,
    hides_end,
    now,
    roomy,
    states,
)
from ..families.shunting import solved_equations
from ._parts import (
    BINARY,
    FAST_EPSILON,
    ORIENTING,
    RESET,
    RESONANCE,
    SHORT_DURATION,
    cell_row,
    draw_architecture,
    gauge,
    lamp,
    resizer,
)

MOST = 12
LAMP = (572, 140)


class OrientingSubsystem(Flow):
    alpha = Number(3, _("excitatory weight $α$"), 0.1, 5)
    beta = Number(4, _("inhibitory weight $β$"), 0.1, 5, **POSITIVE)
    b_plus = B_PLUS.but(hi=3)
    b_minus = B_MINUS.but(1, hi=3)
    p = Numbers([1, 1], _("input $𝐩$"), 0, 1, shape=[(2, MOST)], group="More", **BINARY)
    a1 = Numbers([1, 0], _("output of layer 1, $𝐚¹$"), 0, 1, shape=[(2, MOST)], symbol="a", group="More", **BINARY)
    epsilon = FAST_EPSILON.but()
    duration = SHORT_DURATION.but()

    first = ("alpha", "beta")
    chance = {"alpha": (0.1, 5), "beta": (0.1, 5)}
    presets = {
        "Reset (Figure 19.7)": {},
        "Tolerant (p. 19-16)": {"alpha": 1},
        "On the edge": {"alpha": 2},
        "P19.3": {"p": [1, 1, 1], "a1": [1, 0, 1], "alpha": 0.5, "beta": 2, "b_plus": 0.5, "b_minus": 0.5},
    }
    challenges = (
        Challenge(
            _("Get resonance from an imperfect match at ρ = 0.75 or more."),
            lambda d, r: r["t"] > 0 and not r["reset"] and 0.75 <= r["vigilance"] <= (r["match"] or 0) < 1,
            {"p": [1, 1, 1, 1], "a1": [1, 1, 1, 0]},
        ),
        Challenge(
            _("Make even a perfect match cause a reset."),
            lambda d, r: r["reset"] and r["match"] == 1,
            {"a1": [1, 1], "alpha": 5},
        ),
    )

    def check(self) -> None:
        if len(self.a1) != len(self.p):
            raise ValueError("a1: " + _("needs {count} numbers, as many as p").format(count=len(self.p)))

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
        decision = {"reset": bool(hardlim_plus(n)), "vigilance": self.vigilance, "match": self.match}
        return {"t": t, "n": n, "steady": self.neuron.steady, **decision}

    @property
    def vigilance(self) -> float:
        return self.alpha / self.beta

    @property
    def threshold(self) -> float:
        """The match below which there is a reset. With equal limits it is the vigilance."""
        if self.b_minus:
            return self.vigilance * (self.b_plus / self.b_minus)
        return np.inf if self.b_plus else 0.0

    def verdict(self, at: Now) -> Verdict:
        if hides_end(at):
            return asking_verdict(at)
        if self.match is None:
            return Verdict(_("With no input there is nothing to match, so there is no reset."))
        if not self.b_plus:
            return Verdict(_("With $b⁺ = 0$ the neuron cannot rise above zero, so there is never a reset."), "warn")
        if hardlim_plus(self.neuron.steady):
            text = _("There is a reset, because the match {match} is below {limit}.")
        else:
            text = _("There is resonance, because the match {match} is not below {limit}.")
        symbol = "ρ" if self.b_plus == self.b_minus else "ρb⁺/b⁻"
        said = text.format(match=num(self.match, digits=3), limit=f"${symbol} = {num(self.threshold, digits=3)}$")
        if (self.a1 > self.p).any():
            return Verdict(sentences(said, _("But layer 1 cannot give a 1 where $𝐩$ has a 0.")), "warn")
        if self.threshold > 1:
            return Verdict(sentences(said, _("Even a perfect match would cause a reset.")), "warn")
        return Verdict(said)

    def draw(self, stage: Stage, at: Now) -> None:
        stage.show(
            Figure("gauge", _("Match and vigilance"), self.draw_gauge),
            Figure("response", _("Response in time"), self.draw_response),
            more=[
                Figure("forces", _("Excitation and inhibition"), self.draw_forces),
                Figure("architecture", _("Place in ART1"), lambda stage, at: draw_architecture(stage, ORIENTING)),
            ],
            below=True,
        )

    def draw_response(self, stage: Stage, at: Now) -> None:
        limits = roomy([1.05 * self.neuron.steady], least=(-0.2, 0.2))
        plot = self.time_plot(stage, "response", _("The neuron sends a reset while it is above 0"), "$n⁰$", limits)
        for edge, name, color in ((plot.top, _("reset"), RESET), (plot.bottom, _("resonance"), RESONANCE)):
            plot.boxes((plot.left, 0), (plot.right, edge), color=color, alpha=0.1)
            plot.label((plot.right, edge / 2), name, color=color, size=1.1, side="left", gap=14, bold=True)
        plot.hline(0, color="ink", width=1.4, dash="")
        draw_curves(plot, at, states(at), ["accent"])
        draw_cursor(plot, at, now(at)[1], "accent")

    def draw_forces(self, stage: Stage, at: Now) -> None:
        forces = np.array([self.neuron.excitation, self.neuron.inhibition])
        sides = Axis("", -0.6, 1.6, ticks={0: "$E = α‖𝐩‖²$", 1: "$I = β‖𝐚¹‖²$"})
        heights = ("", *roomy(1.15 * forces, least=(0, 10)))
        plot = stage.plot("forces", _("The input excites, and $𝐚¹$ inhibits"), sides, heights)
        plot.bars([0, 1], forces, color=[RESET, RESONANCE], width=0.6)
        for place, force in enumerate(forces):
            plot.text((place, force), num(force, digits=3), side="above")

    def draw_gauge(self, stage: Stage, at: Now) -> None:
        canvas = stage.canvas("gauge", _("The match is the share of the 1s of the input that remain in $𝐚¹$"), 620, 190)
        self.draw_patterns(canvas)
        if at.k:
            name, color = (_("reset"), RESET) if hardlim_plus(now(at)[1][0]) else (_("resonance"), RESONANCE)
            lamp(canvas, LAMP, True, color, size=42)
            canvas.text(LAMP, name, color=color, size=1.2, side="below", gap=36, bold=True)
        else:
            lamp(canvas, LAMP, False, "faint", size=42)

        def set_vigilance(rho: float) -> Changes:
            return {"alpha": round(rho * self.beta, 10)}

        handle = gauge(
            canvas, (34, 36), 400, self.match, self.vigilance, set_vigilance, threshold=self.threshold, decided=at.k > 0
        )
        canvas.prompt(handle, _("Drag the vigilance"), side="right")

    def draw_patterns(self, canvas: Canvas) -> None:
        p, a1 = self.p, self.a1
        left, side = 170, min(38, 216 / len(p))
        right = left + side * len(p)
        cell_row(canvas, "input", _("input $𝐩$"), p, (left, 168), side, lambda new: {"p": new})
        cell_row(canvas, "a1", _("output of layer 1, $𝐚¹$"), a1, (left, 124), side, lambda new: {"a1": new})
        for symbol, cells, y in (("𝐩", p, 168), ("𝐚¹", a1, 124)):
            canvas.text((right, y), f"$‖{symbol}‖² = {cells.sum()}$", side="right", gap=8)
        if not canvas.stage.on_paper:
            shorter = {"p": p[:-1]} if len(p) > 2 else None
            longer = {"p": [*p, 1]} if len(p) < MOST else None
            canvas.text((right + 118, 168), _("length"), color="muted", size=0.9)
            resizer(canvas, "element", (right + 118, 144), shorter, longer)

    def working(self, at: Now) -> list[str]:
        neuron = self.neuron
        pull = num(self.b_plus * neuron.excitation - self.b_minus * neuron.inhibition)
        put_in = frac(pull, num(1 + neuron.excitation + neuron.inhibition))
        match = f"${frac('‖𝐚¹‖²', '‖𝐩‖²')} = {frac(self.a1.sum(), self.p.sum())}$"
        return [
            Featured(f"$ρ = {frac('α', 'β')} = {num(self.vigilance)}$"),
            _("The match is {match}").format(match=match),
            r"$ε\dot{n} = −n + (b⁺ − n)E − (n + b⁻)I$",
            f"$E = α‖𝐩‖² = {num(neuron.excitation)}$",
            f"$I = β‖𝐚¹‖² = {num(neuron.inhibition)}$",
            Featured(f"$n⁰(∞) = {frac('b⁺E − b⁻I', '1 + E + I')} = {put_in} = {answer(num(neuron.steady))}$"),
            *solved_equations(at, neuron),
            f"$a⁰ = hardlim⁺(n⁰(∞)) = {answer(hardlim_plus(neuron.steady))}$",
        ]
