"""Effect of decay rate.

Without decay, the Hebb rule makes a weight grow without limit. With decay, the weight approaches the maximum $α/γ$.

Do: Drag the maximum to change the decay rate. Drag the line “inputs stop” to the left, and watch the weight decay.
Book: p. 15-8
Also: nnd13edr
Topics: associative learning, Hebb rule with decay, forgetting, maximum weight, learning rate
Order: 2
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import takewhile
from typing import Any

import numpy as np

from nndgui.demo import (
    PINS,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    DisplayState,
    Featured,
    Figure,
    Integer,
    Moment,
    Number,
    Plot,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    hardlim,
    num,
    pairs,
    span,
    stream,
)
from nndgui.engine.unsupervised.associative import Association, ceiling, hebb
from nndgui.model.changes import named_pins
from nndgui.model.demo import Tone
from nndgui.model.parameters import OptionalInteger

from ._banana import hebb_working, maximum_working
from ._belt import SIGNED
from ._plots import against_q, draw_gain_and_loss, draw_maximum, draw_weight, draw_without_decay

LEVELS = (0.25, 0.5, 1, 2, 5, 10)
"""The maximum weights that have a contour on the map."""
HEIGHTS = (1.5, 4, 12)
"""The weight's axis has one of few heights, so that it seldom moves with the sliders."""
ODD_STEPS = {"steady": (0, 1), "alternating": (0, 0), "paired": (1, 1)}
"""The inputs (p⁰, p) of the odd steps. On even steps both are 1."""
DRAWS = DisplayState("draws", 0)
"""How often random rates have been drawn."""


def maximum_at(alternating: bool, rates: Array) -> Array:
    """The maximum weight for points (γ, α)."""
    gamma, alpha = rates[..., 0], rates[..., 1]
    return ceiling(np.maximum(alpha, 0), np.clip(gamma, 1e-3, 1), alternating)


@cache
def level_spots(alternating: bool) -> list[tuple[float, float]]:
    """Each contour of the map is labeled near the edge at which it leaves."""
    gamma = np.linspace(0.01, 0.93, 93)
    highest = np.linspace(0.93, 0.72, len(LEVELS))  # staggered, since the steep ones lie close together
    spots = []
    for level, top in zip(LEVELS, highest, strict=True):
        alpha = level / ceiling(1, gamma, alternating)
        last = np.flatnonzero(alpha <= top)[-1]
        spots.append((gamma[last], alpha[last]))
    return spots


def was_forgotten(demo: "EffectOfDecayRate", results: Any) -> bool:
    earlier = takewhile(lambda step: step.w != results["w"], demo.learn(demo.decay))
    ever_learned = any(hardlim(step.w + demo.b) for step in earlier)
    return ever_learned and not results["learned"] and results["a"] is not None


class EffectOfDecayRate(Demo[Association]):
    learning_rate = Number(1, _("learning rate $α$"), 0, 1)
    decay = Number(0.1, _("decay rate $γ$"), 0, 1, limits=(0, 1))
    stimulus = Choice(
        "steady",
        _("inputs"),
        {"steady": _("steady"), "alternating": _("alternating"), "paired": _("paired")},
        help=_("On even steps both inputs are 1. On odd steps: only p (steady), none (alternating) or both (paired)."),
    )
    w = Number(0, _("initial weight $w$"), 0, 10, limits=SIGNED)
    b = Number(-0.5, _("bias $b$"), -2, 0)
    stop_after = OptionalInteger(None, _("last step with input"), 0, 200, limits=(0, 5000), group="More")
    max_steps = Integer(30, _("steps"), 1, 200, limits=(1, 5000), group="More")

    first = ("learning_rate", "decay")
    trails = 3
    presets = {
        "With decay (Figure 15.3, right)": {},
        "Without decay (Figure 15.3, left)": {"decay": 0},
        "Alternating (P15.1)": {"stimulus": "alternating", "max_steps": 100},
        "Forgetting, Eq. (15.25)": {"stop_after": 15, "max_steps": 60},
        "Exercise E15.1": {"stimulus": "paired", "learning_rate": 0.3, "b": -0.8},
    }
    challenges = (
        Challenge(_("Make the maximum weight 4."), lambda d, r: abs((r["w_max"] or 0) - 4) < 0.1, {"decay": 0.25}),
        Challenge(
            _("Make the neuron learn the association and then forget it."),
            was_forgotten,
            {"stop_after": 10, "decay": 0.3},
        ),
    )

    @derived
    def stimuli(self) -> list[tuple[int, int]]:
        """The inputs (p⁰, p) for q = 1, 2, …"""
        last = self.max_steps if self.stop_after is None else min(self.stop_after, self.max_steps)
        given = [ODD_STEPS[self.stimulus] if q % 2 else (1, 1) for q in range(1, last + 1)]
        return given + [(0, 0)] * (self.max_steps - last)

    def learn(self, gamma: float) -> Iterator[Association]:
        return hebb(self.w, self.stimuli, self.learning_rate, gamma, w0=1, b=self.b)

    def steps(self) -> Steps[Association]:
        yield from self.learn(self.decay)
        return Status.MAX_STEPS

    @derived
    def without_decay(self) -> Array:
        return np.array([step.w for step in self.learn(gamma=0)])

    @property
    def alternating(self) -> bool:
        return bool(self.stimulus == "alternating")

    @property
    def w_max(self) -> float | None:
        return ceiling(self.learning_rate, self.decay, self.alternating) if self.decay else None

    def adjust(self) -> dict[str, Adjust]:
        return {"stop_after": Adjust(range=(0, self.max_steps))}

    @action(_("Random rates"))
    def random_rates(self, at: Moment[Association]) -> Changes:
        """Choose another learning rate and decay rate."""
        draws = DRAWS.of(at.display)
        alpha, gamma = stream(draws, "rates").uniform((0.1, 0.02), (1, 0.5)).round(2)
        return {"learning_rate": alpha, "decay": gamma, DRAWS: draws + 1}

    @action(_("Clear old curves"))
    def clear(self, at: Moment[Association]) -> Changes:
        """Remove the faint curves of earlier settings."""
        return {PINS: named_pins(at.display) or None}

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return {"w": at.step.w, "a": at.step.a, "w_max": self.w_max, "learned": bool(hardlim(at.step.w + self.b))}

    def verdict(self, at: Moment[Association]) -> Verdict:
        numbers = {"w": num(at.step.w, digits=3), "top": num(self.w_max, digits=3), "loss": num(100 * self.decay)}
        learned = hardlim(at.series("w")[: at.k + 1] + self.b)
        stopped = self.stop_after is not None and at.k > self.stop_after
        tone: Tone = "warn"
        if not at.k:
            said, tone = _("The weight starts at {w}."), "plain"
        elif stopped and learned.any() and not learned[-1]:
            said = _("\\bold{{The association is forgotten.}} Without input, the weight has decayed to {w}.")
        elif stopped and self.decay:
            said, tone = _("The inputs have stopped, so the weight loses {loss}% at each step. It is {w}."), "plain"
        elif not self.learning_rate:
            said = _("With $α = 0$, nothing is learned. The weight is {w}.")
        elif not at.series("a")[1 : at.k + 1].any():
            said, tone = _("The neuron has not fired, so it has learned nothing. The weight is {w}."), "plain"
        elif self.stimulus == "steady" and not learned.any():
            said = _("The weight has not reached $−b$, so the neuron fires on even steps only. The weight is {w}.")
        elif self.w_max is None:
            said = _("Without decay, nothing limits the weight. It is {w}.")
        elif at.asking:
            said, tone = _("The weight is now {w}."), "plain"
        else:
            said, tone = _("Decay limits the weight. It is now {w}, and it approaches {top}."), "plain"
        return Verdict(said.format(**numbers), tone)

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.show(
            Figure("weight", _("Weight"), self.draw_weight),
            Figure("update", _("Gain and loss"), self.draw_update),
            more=[
                Figure("ticks", _("Inputs and output"), self.draw_signals),
                Figure("map", _("Maximum for all rates"), self.draw_map),
            ],
            share=0.7,
        )

    def draw_weight(self, stage: Stage, at: Moment[Association]) -> None:
        highest = max(at.series("w").max(), self.w_max or 0, -self.b)
        height = next((height for height in HEIGHTS if highest < 0.85 * height), HEIGHTS[-1])
        bottom, top = span(at.series("w"), least=(0, height))
        title = _("Decay stops the growth of the weight") if self.decay else _("The weight grows without limit")
        plot = against_q(stage, at, "weight", title, (_("weight $w$"), bottom - 0.03 * top, top))
        if self.stop_after is not None or not at.asking:
            self.draw_stop(plot)
        plot.level("threshold", -self.b, lambda y: {"b": -round(y, 2)}, color="good")
        plot.label((plot.right / 2, -self.b), _("learned above $−b$"), color="good", size=1.0, side="above", gap=3)
        if self.w_max is not None:
            draw_without_decay(plot, at, self.without_decay)
        if self.w_max is not None and not at.asking:
            draw_maximum(plot, self.w_max, self.learning_rate, alternating=self.alternating)
        draw_weight(plot, at)

    def draw_stop(self, plot: Plot) -> None:
        def moved(q: float) -> Changes:
            return {"stop_after": None if q >= self.max_steps else max(round(q - 0.5), 0)}

        after_the_run = 1.02 * self.max_steps
        q = after_the_run if self.stop_after is None else min(self.stop_after + 0.5, after_the_run)
        plot.probe("stop", q, moved)
        plot.label(plot.offset((q, plot.bottom), 0, 70), _("inputs stop"), color="muted", size=1.0, side="left")

    def draw_update(self, stage: Stage, at: Moment[Association]) -> None:
        draw_gain_and_loss(stage, at, self.learning_rate, self.decay)

    def draw_signals(self, stage: Stage, at: Moment[Association]) -> None:
        rows = Axis("", -0.6, 2.6, ticks={2: "$p⁰$", 1: "$p$", 0: "$a$"})
        plot = against_q(stage, at, "ticks", _("A bar shows that the signal is 1"), rows, margins=(0, 0))
        for y, (name, color) in enumerate((("a", "accent"), ("p", "muted"), ("p0", "muted"))):
            q = np.flatnonzero(at.series(name) == 1)
            for part, alpha in ((q[q <= at.k], 1.0), (q[q > at.k], 0.25)):
                plot.boxes(pairs(part - 0.25, y - 0.35), pairs(part + 0.25, y + 0.35), color=color, alpha=alpha)

    def draw_map(self, stage: Stage, at: Moment[Association]) -> None:
        x, y = (_("decay rate $γ$"), -0.07, 1), (_("learning rate $α$"), 0, 1.05)
        plot = stage.plot("map", _("Less decay allows a larger weight"), x, y)
        plot.contours(partial(maximum_at, self.alternating), levels=LEVELS, key=self.alternating)
        plot.boxes((plot.left, plot.bottom), (0, plot.top), color="paper")  # only room for the handle at γ = 0
        for level, spot in zip(LEVELS, level_spots(self.alternating), strict=True):
            plot.text(spot, num(level), color="muted", plate=True)

        def placed(p: Array) -> Changes:
            gamma, alpha = np.clip(p, 0, 1).round(2)
            return {"decay": gamma, "learning_rate": alpha}

        plot.background("place the rates", place=placed)
        plot.handle("rates", (self.decay, self.learning_rate), placed, color="second", size=17, key_step=0.01)

    def working(self, at: Moment[Association]) -> list[str]:
        maximum = maximum_working(self.w_max, "2γ − γ²" if self.alternating else "γ")
        response = f"$a = hardlim(w + b) = {answer(int(hardlim(at.step.w + self.b)))}$"
        test = ["# " + _("Test with $p⁰ = 0$ and $p = 1$"), response]
        return [*hebb_working(at, self.learning_rate, self.decay, 1, self.b), Featured(maximum), *test]
