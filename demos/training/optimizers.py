"""A race of optimizers.

Momentum and per-weight rates cross valleys and saddles that stall plain descent. Schedules calm noise.

Do: Drag the start. Drag a diamond to turn and stretch the valley. Click a method in the list to hide it, or point at it
to pick out its trail.
Topics: optimizer, momentum, AdaGrad, RMSprop, AdaDelta, Adam, learning rate schedule, warm-up, saddle point
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.adaptive import SCHEDULES, Adam, rate_factors
from nndgui.engine.arrays import stream
from nndgui.engine.landscapes import Banana, Landscape, Saddle, Valley
from nndgui.engine.race import METHODS, Lap, frozen, race
from nndgui.model.demo import Adjust, Challenge, Demo, Steps, Verdict, derived
from nndgui.model.notation import count, num, terms, tint, tup
from nndgui.model.parameters import Choice, Choices, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from . import _race_view as view
from ._race_view import COLORS, GOAL, NAMES

MEMORY = Number(0.9, "", 0, 0.999, limits=(0, 0.999999), group="More")


class Optimizers(Demo[Lap]):
    surface = Choice("valley", "surface", ["valley", "saddle", "banana"])
    learning_rates = Numbers(
        [0.02, 0.2, 0.5, 0.05, 1, 0.1], "learning rates α", 0.001, 3, shape=[6], log=True, names=NAMES, sliders=True
    )
    noise = Number(0, "gradient noise", 0, 5, help="Its standard deviation. All methods get the same draw.")
    schedule = Choice("constant", "schedule", list(SCHEDULES), help="A factor on every rate.")
    decay = Number(0.5, "decay per period", 0, 1, limits=(0, 1))
    period = Integer(50, "period", 1, 500, limits=(1, 100_000))
    warmup = Integer(0, "warm-up steps", 0, 200, limits=(0, 100_000), group="More")
    momentum = MEMORY.but(label="momentum γ", limits=(0, 1))
    rho = MEMORY.but(label="memory ρ", limits=(0, 1), help="Of RMSprop and AdaDelta.")
    beta1 = MEMORY.but(label="Adam's β₁")
    beta2 = MEMORY.but(0.999, label="Adam's β₂")
    hessian = Numbers([[1, 0], [0, 20]], "the valley's A", -20, 20, shape=[2, 2], group="More")
    x0 = Numbers([-2.5, 1], "start x₀", -3, 3, shape=[2], symbol="x", group="More")
    max_steps = Integer(300, "most steps", 1, 3000, limits=(1, 5000), group="More")
    seed = Seed(group="More")
    shown = Choices(METHODS, "methods shown", dict(zip(METHODS, NAMES, strict=True)), place="none")
    show_surface = Switch(False, "Surface", place="stage")
    detail = Choice("x2", "lower plot", {"x1": "Rate of x₁", "x2": "Rate of x₂", "factor": "Schedule"}, place="stage")

    first = ("surface", "learning_rates", "noise", "schedule")
    presets = {
        "Valley": {},
        "Rotated": {"hessian": [[10.5, 9.5], [9.5, 10.5]]},
        "Saddle": {"surface": "saddle", "x0": [-2.5, 0.001]},
        "Banana": {"surface": "banana", "x0": [-1.5, -1], "max_steps": 1000},
        "Noisy": {"noise": 2, "schedule": "cosine", "detail": "factor"},
    }
    challenges = (
        Challenge(
            "Get plain descent there in under 50 steps.",
            lambda d, r: 0 < (r["arrival"][0] or 0) < 50,
            {"learning_rates": [0.09, 0.2, 0.5, 0.05, 1, 0.1]},
        ),
        Challenge(
            "Turn the valley until momentum beats AdaGrad and RMSprop.",
            lambda d, r: (r["arrival"][1] or np.inf) < min(k or np.inf for k in r["arrival"][2:4]),
            {"hessian": [[10.5, 9.5], [9.5, 10.5]]},
        ),
        Challenge(
            "RMSprop keeps jittering. Make it end below F = 10⁻⁶.",
            lambda d, r: r["status"] != "running" and 0 <= r["f"][3] < 1e-6,
            {"schedule": "cosine"},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {
            "hessian": Adjust(enabled=self.surface == "valley"),
            "decay": Adjust(visible=self.schedule in ("step", "exponential")),
            "period": Adjust(visible=self.schedule not in ("constant", "cosine")),
        }

    @derived
    def landscape(self) -> Landscape:
        if self.surface == "valley":
            return Valley(self.hessian)
        return Saddle() if self.surface == "saddle" else Banana()

    def steps(self) -> Steps[Lap]:
        factors = rate_factors(self.schedule, self.max_steps, self.decay, self.period, self.warmup)
        noise = stream(self.seed, "noise").normal(0, self.noise, (self.max_steps, 2))
        adam = Adam(self.beta1, self.beta2)
        yield from race(self.landscape, self.x0, self.learning_rates, factors, noise, self.momentum, self.rho, adam)
        return "max_steps"

    def arrivals(self, at: Moment[Lap]) -> list[int | None]:
        there = at.series("f")[: at.k + 1] < GOAL
        return [int(column.argmax()) if column.any() else None for column in there.T]

    def results(self, at: Moment[Lap]) -> dict[str, Any]:
        return {"x": at.step.x, "f": at.step.f, "arrival": self.arrivals(at), "factor": at.step.factor}

    def verdict(self, at: Moment[Lap]) -> Verdict:
        lost = [name for name, gone in zip(NAMES, frozen(at.step.x), strict=True) if gone]
        note = f"Diverged: {', '.join(lost)}." if lost else "The order depends on the rates, so try others."
        if isinstance(self.landscape, Valley) and self.landscape.eigen.values[0] < 0:
            return Verdict("$𝐀$ has a negative eigenvalue, so this surface has no bottom.", "bad")
        arrived = [(k, i) for i, k in enumerate(self.arrivals(at)) if k is not None]
        if not at.k and not arrived:
            return Verdict(f"Six methods start from the same point. The first to get below $F = {GOAL}$ wins.")
        if not arrived:
            note = note if lost or at.status != "running" else ""
            return Verdict(f"No method has reached $F < {GOAL}$ by step {at.k}. {note}", "warn" if lost else "plain")
        k, i = min(arrived)
        if tied := sum(step == k for step, _ in arrived) - 1:
            return Verdict(f"\\bold{{{NAMES[i]} ties with {count(tied, 'other')},}} at step {k}. {note}")
        return Verdict(f"\\bold{{{NAMES[i]} arrives first,}} at step {k}. {note}", "warn" if lost else "good")

    def draw(self, stage: Stage, at: Moment[Lap]) -> None:
        view.draw(self, stage, at)

    def working(self, at: Moment[Lap]) -> list[str]:
        (a, b), (c, d) = self.hessian / 2
        formula = {
            "valley": terms([(a, "x₁²"), (b + c, "x₁x₂"), (d, "x₂²")]),
            "saddle": "x₁²/2 + (x₂² − 1)²/4",
            "banana": "(1 − x₁)²/10 + (x₂ − x₁²)²",
        }[self.surface]
        if not at.k:
            return [f"$F = {formula}$", f"$∇F(𝐱₀) = {tup(self.landscape.gradient(self.x0), 3)}$"]
        lines = [f"$F = {formula}$", f"# Δx in update {at.k}, at {num(at.step.factor, 3)} × α"]
        for method, name, color, dx in zip(METHODS, NAMES, COLORS, at.step.x - at.previous.x, strict=True):
            if method in self.shown:
                lines.append(f"{tint(color, name)}: ${tup(dx.round(4), 2)}$")
        return lines
