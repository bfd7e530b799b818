"""A race of optimizers.

Gradient descent is slow in a narrow valley. Momentum, or a rate for each weight, can be faster.

Do: Drag the start, or change a learning rate. Click a bar to hide its method.
Topics: optimizer, momentum, AdaGrad, RMSprop, AdaDelta, Adam, learning rate schedule, warm-up, saddle point
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Challenge,
    Choice,
    Choices,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    answer,
    derived,
    history,
    pgettext,
    sentences,
    span,
    stream,
    sub,
    terms,
    tint,
    tup,
)
from nndgui.engine.optimization.adaptive_rates import Adam, rate_factors
from nndgui.engine.optimization.landscapes import Banana, Landscape, Saddle, Valley
from nndgui.engine.optimization.optimizer_race import METHODS, Lap, frozen, race

from ._race_view import COLORS, GOAL, NAMES, Race, draw_lanes, draw_map, draw_order, draw_surface

RULES = (
    "−αg",
    "γΔx − (1 − γ)αg",
    "−αg/(\\sqrt{s} + ε)",
    "−αg/(\\sqrt{s} + ε)",
    "−αg\\sqrt{u + ε}/\\sqrt{s + ε}",
    "−α\\hat{m}/(\\sqrt{\\hat{s}} + ε)",
)
"""The change of one weight under each method."""
MINIMA = {"valley": [(0, 0)], "saddle": [(0, 1), (0, -1)], "banana": [(1, 1)]}
SURFACES = {"valley": _("valley"), "saddle": _("saddle"), "banana": _("curved valley")}
SCHEDULE_NAMES = {
    "constant": _("constant"),
    "step": _("staircase"),
    "exponential": _("exponential"),
    "inverse": _("inverse"),
    "cosine": _("cosine"),
    "cyclic": pgettext("schedule", "cyclic"),
}
DETAILS = {"x1": _("rate of x₁"), "x2": _("rate of x₂"), "factor": _("schedule")}
MEMORY = Number(0.9, "", 0, 0.999, limits=(0, 0.999999), group="More")


class Optimizers(Demo[Lap]):
    surface = Choice("valley", _("surface"), SURFACES)
    learning_rates = Numbers(
        [0.02, 0.2, 0.5, 0.05, 1, 0.1],
        _("learning rates $α$"),
        0.001,
        3,
        shape=[6],
        log=True,
        names=NAMES,
        sliders=True,
    )
    noise = Number(
        0,
        _("gradient noise"),
        0,
        5,
        help=_("This is the standard deviation of the noise. All methods get the same noise."),
    )
    schedule = Choice(
        "constant",
        _("schedule"),
        SCHEDULE_NAMES,
        help=_("The schedule multiplies every learning rate by a factor that changes with the step."),
    )
    decay = Number(0.5, _("decay per period"), 0, 1, limits=(0, 1))
    period = Integer(50, _("period"), 1, 500, limits=(1, 100_000))
    warmup = Integer(0, _("warm-up steps"), 0, 200, limits=(0, 100_000), group="More")
    momentum = MEMORY.but(label=_("momentum $γ$"), limits=(0, 1))
    rho = MEMORY.but(label=_("memory $ρ$"), limits=(0, 1), help=_("RMSprop and AdaDelta use it."))
    beta1 = MEMORY.but(label=_("Adam's $β₁$"))
    beta2 = MEMORY.but(0.999, label=_("Adam's $β₂$"))
    hessian = Numbers([[1, 0], [0, 20]], _("Hessian $𝐀$ of the valley"), -20, 20, shape=[2, 2], group="More")
    x0 = Numbers([-2.5, 1], _("start $𝐱₀$"), -3, 3, shape=[2], symbol="x", group="More")
    max_steps = Integer(300, _("maximum steps"), 1, 3000, limits=(1, 5000), group="More")
    seed = Seed(group="More")
    shown = Choices(METHODS, _("methods shown"), dict(zip(METHODS, NAMES, strict=True)), place="none")
    show_surface = Switch(False, _("Surface"), place="stage")
    detail = Choice("x2", _("plot of the rates"), DETAILS, group="More")

    first = ("surface", "noise", "schedule")
    opens_at = 35
    needs = (
        Needs("hessian", "surface", "valley"),
        Needs("decay", "schedule", "step", "exponential"),
        Needs("period", "schedule", unless=lambda demo: demo.schedule not in ("constant", "cosine")),
        Needs("seed", "noise", unless=lambda demo: demo.noise),
    )
    presets = {
        "Valley": {},
        "Rotated": {"hessian": [[10.5, 9.5], [9.5, 10.5]], STEP: 60},
        "Saddle": {"surface": "saddle", "x0": [-2.5, 0.001], STEP: 100},
        "Banana": {"surface": "banana", "x0": [-1.5, -1], "max_steps": 1000, STEP: 200},
        "Noisy": {"noise": 2, "schedule": "cosine", "detail": "factor", STEP: END},
    }
    challenges = (
        Challenge(
            _("Make gradient descent reach the goal in fewer than 50 steps."),
            lambda d, r: 0 < (r["arrival"][0] or 0) < 50,
            {"learning_rates": [0.09, 0.2, 0.5, 0.05, 1, 0.1]},
        ),
        Challenge(
            _("Turn the valley with a diamond in “All paths together”. Make momentum beat AdaGrad and RMSprop."),
            lambda d, r: (r["arrival"][1] or np.inf) < min(k or np.inf for k in r["arrival"][2:4]),
            {"hessian": [[10.5, 9.5], [9.5, 10.5]]},
        ),
        Challenge(
            _("RMSprop never comes to rest. Make it end below F = 10⁻⁶."),
            lambda d, r: r["status"] != Status.RUNNING and 0 <= r["f"][3] < 1e-6,
            {"schedule": "cosine"},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {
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
        return Status.MAX_STEPS

    def arrivals(self, at: Moment[Lap]) -> list[int | None]:
        """For each method, the first step so far at which it was below the goal."""
        there = at.series("f")[: at.k + 1] < GOAL
        return [int(column.argmax()) if column.any() else None for column in there.T]

    def results(self, at: Moment[Lap]) -> dict[str, Any]:
        return {"x": at.step.x, "f": at.step.f, "arrival": self.arrivals(at), "factor": at.step.factor}

    def verdict(self, at: Moment[Lap]) -> Verdict:
        if isinstance(self.landscape, Valley) and self.landscape.eigen.values[0] < 0:
            return Verdict(_("$𝐀$ has a negative eigenvalue, so this surface has no minimum."), "bad")
        arrived = [(k, i) for i, k in enumerate(self.arrivals(at)) if k is not None]
        if not at.k and not arrived:
            return Verdict(_("Six methods start from the same point. Which one reaches the minimum first?"))
        if not arrived:
            said = _("No method has reached the minimum by step {k}.").format(k=at.k)
        else:
            k, i = min(arrived)
            is_tie = sum(step == k for step, _method in arrived) > 1
            said = (
                _("Several methods reach the minimum first, at step {k}.")
                if is_tie
                else _("{method} reaches the minimum first, at step {k}.")
            )
            said = said.format(method=NAMES[i], k=k)
        if lost := [name for name, gone in zip(NAMES, frozen(at.step.x), strict=True) if gone]:
            return Verdict(sentences(said, _("Diverged: {methods}.").format(methods=", ".join(lost))), "warn")
        return Verdict(sentences(said, _("Other learning rates can change the order.") if arrived else ""))

    @property
    def shown_indices(self) -> list[int]:
        return [i for i, method in enumerate(METHODS) if method in self.shown]

    def race(self, at: Moment[Lap]) -> Race:
        paths = np.concatenate([at.series("x")[: at.k], [at.glide("x")]])
        return Race(self.landscape, np.array(MINIMA[self.surface]), paths, self.shown_indices)

    def draw(self, stage: Stage, at: Moment[Lap]) -> None:
        lanes = Figure("lanes", _("Each path alone"), self.draw_lanes)
        together = Figure("map", _("All paths together"), self.draw_together)
        order = Figure("order", _("Steps needed"), self.draw_order, weight=1.6)
        errors = Figure("errors", _("F at each step"), self.draw_errors)
        detail = Figure("detail", _("The rates at each step"), self.draw_detail)
        main, other = (together, lanes) if self.show_surface else (lanes, together)
        if self.detail == Optimizers.detail.default:
            stage.show(main, order, more=[other, errors, detail], share=0.68)
        else:  # the user has asked for this plot
            stage.show(main, order, detail, more=[other, errors], share=0.64)

    def draw_lanes(self, stage: Stage, at: Moment[Lap]) -> None:
        draw_lanes(stage, self.race(at), _("Each path toward the minimum (+), up to step {k}").format(k=at.k))

    def draw_together(self, stage: Stage, at: Moment[Lap]) -> None:
        (draw_surface if self.show_surface else draw_map)(stage, self.race(at))

    def draw_order(self, stage: Stage, at: Moment[Lap]) -> None:
        draw_order(stage, self.shown_indices, self.arrivals(at.at(END)), frozen(at.last.x), at.k)

    def traces(self, values: Any) -> list[Trace]:
        """The columns of the methods that are shown."""
        return [Trace(values[:, i], color=COLORS[i]) for i in self.shown_indices]

    def draw_errors(self, stage: Stage, at: Moment[Lap]) -> None:
        errors = at.series("f")
        top = 10 * span(errors[0], least=(1, 10), log=True)[1]
        plot = history(stage, at, "errors", _("$F$ at each step"), self.traces(errors), log=True, limits=(1e-7, top))
        plot.hline(GOAL, label=_("goal"))

    def draw_detail(self, stage: Stage, at: Moment[Lap]) -> None:
        factor = at.series("factor")
        if self.detail == "factor":
            history(
                stage,
                at,
                "detail",
                _("The schedule's factor on every rate"),
                [Trace(factor, color="muted")],
                limits=(0, 1.05),
            )
            return
        weight = ("x1", "x2").index(self.detail)
        rates = at.series("gain")[..., weight] * factor[:, None] * self.learning_rates
        top = min(span(rates, least=(1, 10), log=True)[1], 1e4)
        title = _("The effective learning rate of {weight}").format(weight=f"$x{sub(weight + 1)}$")
        history(stage, at, "detail", title, self.traces(rates), log=True, limits=(1e-3, top))

    def working(self, at: Moment[Lap]) -> list[str]:
        (a, b), (c, d) = self.hessian / 2
        formula = {
            "valley": terms([(a, "x₁²"), (b + c, "x₁x₂"), (d, "x₂²")]),
            "saddle": "x₁²/2 + (x₂² − 1)²/4",
            "banana": "(1 − x₁)²/10 + (x₂ − x₁²)²",
        }[self.surface]
        lines: list[str] = [Featured(f"$F = {formula}$")]
        if not at.k:
            lines.append(f"$𝐠 = ∇F(𝐱₀) = {tup(self.landscape.gradient(self.x0), digits=3)}ᵀ$")
        lines.append("# " + _("The change of the weights"))
        changes = at.step.x - at.previous.x
        for i in self.shown_indices:
            found = f" = {answer(tup(changes[i].round(4), digits=3))}" if at.k else ""
            line = f"{tint(COLORS[i], NAMES[i])}: ${RULES[i]}{found}$"
            lines.append(Featured(line) if i == self.shown_indices[0] else line)
        return [*lines, _("$g$ is the gradient. $m$, $s$ and $u$ collect earlier values of $g$, $g²$ and $Δx²$.")]
