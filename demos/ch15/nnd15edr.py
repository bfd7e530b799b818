"""Effect of decay rate.

Decay caps the weight at α/γ, and wears away an association that is not refreshed.

Do: Drag the point on the map to set both rates at once. Drag the “inputs stop” line left, and watch w fade.
Book: p. 15-8
Also: nnd13edr
Topics: associative learning, Hebb rule with decay, forgetting, maximum weight, learning rate
Order: 2
"""

from functools import cache, partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.associative import Association, ceiling, hebb
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import frac, num
from nndgui.model.parameters import Choice, Integer, Number, OptionalInteger
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.sketch import Side, pairs

from ._banana import hebb_working
from ._belt import SIGNED
from ._plots import against_q, draw_firing, draw_weight

LEVELS = (0.25, 0.5, 1, 2, 5, 10)
LEAD = 28
"""Room before step 0 for the knob of the threshold."""


def height(alternating: bool, rates: Array) -> Array:
    return ceiling(np.maximum(rates[..., 1], 0), np.clip(rates[..., 0], 1e-3, 1), alternating)


@cache
def level_spots(alternating: bool) -> list[tuple[float, float]]:
    """Where each contour of the map is labeled: near the edge at which it leaves."""
    gamma = np.linspace(0.01, 0.93, 93)
    alphas = np.divide.outer(LEVELS, ceiling(1, gamma, alternating))
    highest = np.linspace(0.93, 0.72, len(LEVELS))  # staggered, since the steep ones lie close together
    return [
        (gamma[k], alpha[k])
        for alpha, top in zip(alphas, highest, strict=True)
        for k in np.flatnonzero(alpha <= top)[-1:]
    ]


class EffectOfDecayRate(Demo[Association]):
    learning_rate = Number(1, "learning rate α", 0, 1)
    decay = Number(0.1, "decay rate γ", 0, 1, limits=(0, 1))
    stimulus = Choice(
        "steady",
        "inputs",
        ["steady", "alternating", "paired"],
        help="Steady: p always, p⁰ on even steps. Alternating: both on even steps. Paired: both always.",
    )
    w = Number(0, "initial weight w", 0, 10, limits=SIGNED)
    b = Number(-0.5, "bias b", -2, 0)
    stop_after = OptionalInteger(None, "last step with input", 0, 200, limits=(0, 5000), group="More")
    max_steps = Integer(30, "steps", 1, 200, limits=(1, 5000), group="More")

    trails = 3
    presets = {
        "With decay (Figure 15.3, right)": {},
        "Without decay (Figure 15.3, left)": {"decay": 0},
        "Alternating (P15.1)": {"stimulus": "alternating", "max_steps": 100},
        "Forgetting, Eq. (15.25)": {"stop_after": 15, "max_steps": 60},
        "Exercise E15.1": {"stimulus": "paired", "learning_rate": 0.3, "b": -0.8},
    }
    challenges = (
        Challenge("Cap the weight at 4.", lambda d, r: abs((r["w_max"] or 0) - 4) < 0.1, {"decay": 0.25}),
        Challenge(
            "Have the association learned, and then forgotten.",
            lambda d, r: not r["learned"] and any(hardlim(step.w + d.b) for step in d.steps()) and r["a"] is not None,
            {"stop_after": 10, "decay": 0.3},
        ),
    )

    @derived
    def stimuli(self) -> list[tuple[int, int]]:
        """(p⁰, p) for q = 1, 2, …"""
        odd = {"steady": (0, 1), "alternating": (0, 0), "paired": (1, 1)}[self.stimulus]
        last = self.max_steps if self.stop_after is None else self.stop_after
        return [(0, 0) if q > last else odd if q % 2 else (1, 1) for q in range(1, self.max_steps + 1)]

    def steps(self) -> Steps[Association]:
        yield from hebb(self.w, self.stimuli, self.learning_rate, self.decay, 1, self.b)
        return "max_steps"

    @derived
    def without_decay(self) -> Array:
        return np.array([step.w for step in hebb(self.w, self.stimuli, self.learning_rate, 0, 1, self.b)])

    @property
    def w_max(self) -> float | None:
        return ceiling(self.learning_rate, self.decay, self.stimulus == "alternating") if self.decay else None

    def adjust(self) -> dict[str, Adjust]:
        return {"stop_after": Adjust(range=(0, self.max_steps))}

    @action("Random rates")
    def random_rates(self, at: Moment[Association]) -> Changes:
        """Another learning rate and decay rate."""
        draws = at.display.get("draws", 0)
        alpha, gamma = stream(draws, "rates").uniform((0.1, 0.02), (1, 0.5)).round(2)
        return {"learning_rate": alpha, "decay": gamma, "@draws": draws + 1}

    @action("Clear old curves")
    def clear(self, at: Moment[Association]) -> Changes:
        """Remove the fading curves of earlier settings."""
        return {"@pins": [pin for pin in at.display.get("pins", ()) if not pin.get("trail")] or None}

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return {"w": at.step.w, "a": at.step.a, "w_max": self.w_max, "learned": bool(hardlim(at.step.w + self.b))}

    def verdict(self, at: Moment[Association]) -> Verdict:
        w, past = f"$w = {num(at.step.w, 3)}$", at.series("w")[: at.k + 1]
        known = hardlim(past + self.b)
        if not at.k:
            return Verdict(f"The weight starts at {w}.")
        if self.stop_after is not None and at.k > self.stop_after and self.decay:
            if known.any() and not known[-1]:
                return Verdict(f"\\bold{{Forgotten:}} without input the weight has faded to {w}, below $−b$.", "warn")
            return Verdict(f"The inputs have stopped, and the weight loses {num(100 * self.decay)}% a step: {w}.")
        if not self.learning_rate:
            return Verdict(f"With $α = 0$ nothing is learned: {w}.", "warn")
        if not at.series("a")[1:].any():
            return Verdict(f"The neuron never fires, so nothing is learned: {w}.", "warn")
        if self.stimulus == "steady" and not hardlim(at.series("w") + self.b).any():
            below = ", and $w$ stays below $α/γ$" if self.w_max and self.w < self.w_max else ""
            return Verdict(f"$w$ does not reach $−b$, so the neuron fires on even steps only{below}.", "warn")
        if self.w_max is None:
            return Verdict(f"Without decay nothing caps the weight: {w}.", "warn")
        return Verdict(f"{w} after step {at.k}. Gain and loss balance at the ceiling, {num(self.w_max, 3)}.")

    def stopped(self, q: float) -> Changes:
        return {"stop_after": None if q >= self.max_steps else max(round(q - 0.5), 0)}

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.layout("weight map", "ticks map", widths=(1.7, 1), heights=(3.6, 1))
        w = at.series("w")
        bottom, top = span(w, least=(0, 10.5))
        plot = against_q(stage, at, "weight", "", ("$w$", bottom - 0.03 * top, top), "", LEAD)
        stop = self.max_steps + 0.02 * self.max_steps if self.stop_after is None else self.stop_after + 0.5
        plot.probe("stop", min(stop, 1.02 * self.max_steps), self.stopped)
        side: Side = "right" if stop < self.max_steps / 2 else "left"
        plot.label((min(stop, plot.right), 0.12 * top), "inputs stop", "muted", 0.88, side)
        plot.level("threshold", -self.b, lambda y: {"b": -round(y, 2)}, "good")
        plot.label((0.85 * plot.right, -self.b), "$−b$", "good", side="above", gap=2)
        plot.curve(np.arange(len(self.without_decay)), self.without_decay, "muted", 1.0, dash="dash", name="$γ = 0$")
        if self.w_max is not None and not plot.pointer_to((plot.right / 2, self.w_max), "second", "ceiling"):
            plot.hline(self.w_max, "second", 1.6)
            plot.label((0, self.w_max), "ceiling", "second", gap=3)
        draw_firing(plot, at, draw_weight(plot, at, w, "accent", 1.0))

        rows = Axis(" ", -0.6, 2.6, ticks={2: "$p⁰$", 1: "$p$", 0: "$a$"})
        ticks = against_q(stage, at, "ticks", "", rows, lead=LEAD)
        for y, (name, color) in enumerate((("a", "accent"), ("p", "teal"), ("p0", "teal"))):
            q = np.flatnonzero(at.series(name) == 1)
            for part, alpha in ((q[q <= at.k], 1.0), (q[q > at.k], 0.25)):
                ticks.boxes(pairs(part - 0.25, y - 0.35), pairs(part + 0.25, y + 0.35), color, alpha)
        self.draw_map(stage)

    def draw_map(self, stage: Stage) -> None:
        alternating = self.stimulus == "alternating"
        plot = stage.plot("map", "The ceiling", ("decay rate $γ$", -0.07, 1), ("learning rate $α$", 0, 1.05))
        plot.contours(partial(height, alternating), LEVELS, key=alternating)
        plot.boxes((plot.left, plot.bottom), (0, plot.top), "paper")  # only room for the knob at γ = 0
        for level, spot in zip(LEVELS, level_spots(alternating), strict=True):
            plot.text(spot, num(level), "muted", 0.85, plate=True)

        def placed(p: Array) -> Changes:
            gamma, alpha = np.clip(p, 0, 1).round(2)
            return {"decay": gamma, "learning_rate": alpha}

        plot.background("place the rates", place=placed)
        plot.handle("rates", (self.decay, self.learning_rate), placed, "second", size=17, key_step=0.01)

    def working(self, at: Moment[Association]) -> list[str]:
        below = "2γ − γ²" if self.stimulus == "alternating" else "γ"
        limit = f"$w_{{max}} = {frac('α', below)} = {num(self.w_max)}$" if self.decay else "No decay, so no ceiling."
        return [limit, *hebb_working(at, self.learning_rate, self.decay, 1, self.b)]
