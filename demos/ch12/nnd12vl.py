"""Variable learning rate.

A rate that grows while the error falls, and is cut when a step goes wrong, suits both plateau and valley.

Do: Drag the start. Click either curve to go to that iteration, or jump from one rejected trial to the next.
Book: p. 12-12
Topics: VLBP, adaptive learning rate, momentum, bold driver, heuristics
Order: 4
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.optimizers import Trial, variable_rate
from nndgui.model.demo import STEP, Challenge, Changes, action
from nndgui.model.notation import col, num, tint
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.sketch import pairs

from ._descent import Descent, Track
from ._surface import ON_QUADRATIC, EitherSurface
from ._surface_view import draw_network_views, lay_out, start_handle
from .nnd12mo import MOMENTUM

INDENT = "\N{EM SPACE}\N{THIN SPACE}"
RULES = {
    1: ("bad", "cross", "$F$ rose by more than $ζ$", "reject, $α ← ρα$, $γ ← 0$"),
    2: ("good", "circle", "$F$ fell", "accept, $α ← ηα$, restore $γ$"),
    3: ("accent", "square", "$F$ rose a little", "accept, keep $α$, restore $γ$"),
}


class VariableLearningRate(Descent[Trial], EitherSurface[Trial]):
    learning_rate = Number(7, "first learning rate α", 0, 15)
    increase = Number(1.05, "increase η", 1, 2, limits=(1, 100), help="α grows by this factor when F falls.")
    decrease = Number(0.7, "decrease ρ", 0.1, 1, limits=(0, 1), help="α shrinks by this factor at a rejection.")
    threshold = Number(0.04, "threshold ζ", 0, 0.2, help="The fraction by which F may rise without a rejection.")
    momentum = MOMENTUM.but()
    max_steps = Descent.max_steps.but(200)

    first = ("learning_rate", "increase", "decrease", "threshold", "momentum", "x0", "max_steps")
    presets = {
        "Figures 12.11 and 12.12": {"max_steps": 100},
        "No momentum": {"momentum": 0},
        "P12.3": ON_QUADRATIC
        | {"learning_rate": 0.05, "momentum": 0.2, "increase": 1.5, "decrease": 0.5, "threshold": 0.05}
        | {STEP: 3},
    }
    challenges = (
        Challenge(
            "Start with α = 0.1 or less, and still end with F below 0.001.",
            lambda d, r: d.on_network and d.learning_rate <= 0.1 and r["f"] < 0.001,
            {"learning_rate": 0.1, "max_steps": 500},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Trial]:
        return variable_rate(
            objective, x0, self.learning_rate, self.momentum, self.increase, self.decrease, self.threshold
        )

    @action("Next rejection")
    def next_rejection(self, at: Moment[Trial]) -> Changes:
        """Go to the next rejected trial, or after the last one back to the first."""
        rejected = np.flatnonzero(at.series("rule") == 1)
        return {STEP: int(rejected[np.argmax(rejected > at.k)])} if len(rejected) else {}

    def results(self, at: Moment[Trial]) -> dict[str, Any]:
        step = at.step
        latest = {"trial": step.trial, "f_trial": step.f_trial, "accepted": step.rule != 1}
        rates = {"learning_rate": step.alpha, "momentum": step.gamma}
        return super().results(at) | (latest if at.k else dict.fromkeys(latest)) | rates

    def remark(self, at: Moment[Trial]) -> str:
        verb = ("α starts at", "Rejected, so α drops to", "$F$ fell, so α grows to", "α stays at")[at.step.rule]
        return f"{verb} {num(at.step.alpha, 3)}." if at.status == "running" else ""

    def draw(self, stage: Stage, at: Moment[Trial]) -> None:
        lay_out(stage, self, "error", "rate", "rules")
        tracks, x = self.tracks(at), at.series("x")
        plot, rejected = self.surface_plot(stage, at, tracks), np.flatnonzero(at.series("rule")[: at.k + 1] == 1)
        trials = at.series("trial")[rejected]
        plot.segments(x[rejected], trials, "bad", 1.3, dash="dash")
        self.draw_path(plot, at)
        plot.dots(trials, "bad", 10, shape="cross", name="rejected trial")
        start_handle(plot, self)
        draw_network_views(stage, self, at.glide("x"))
        self.draw_error(stage, at, tracks)
        self.draw_rate(stage, at, tracks)
        lines = []
        for rule, (color, _, case, response) in RULES.items():
            lit = rule == at.step.rule
            lines += [tint(color, f"\\bold{{{rule}.}} ") + tint("ink" if lit else "muted", case)]
            lines += [tint(color, INDENT + self.comparison(at))] if lit else []
            lines += [tint(color if lit else "muted", INDENT + response)]
        stage.lines("rules", "", lines, 1.1)

    def draw_rate(self, stage: Stage, at: Moment[Trial], tracks: Sequence[Track]) -> None:
        alpha, rules = at.series("alpha"), at.series("rule")[: at.k + 1]
        plot, places = self.over_time(stage, at, "rate", "", Axis("$α$", *span(alpha, 0, pad=0)), tracks)
        points = pairs(places, alpha)
        plot.line(points, "faint", 1.0)
        plot.vline(at.k + 1, dash="")
        for rule in (2, 3, 1):
            plot.dots(points[: at.k + 1][rules == rule], RULES[rule][0], 7 if rule == 1 else 4.5, shape=RULES[rule][1])

    def comparison(self, at: Moment[Trial]) -> str:
        new, old = num(at.step.f_trial), at.previous.f
        bound = num(old + self.threshold * abs(old))
        if (at.step.rule, new) in ((1, bound), (2, num(old))):
            change = abs(at.step.f_trial - old) / abs(old) if old else 0.0
            size = f"{num(100 * change, 2)}%" if change > 1e-14 else "a hair"
            return f"{size} {'higher' if at.step.rule == 1 else 'lower'}"
        return ("", f"${new} > {bound}$", f"${new} < {num(old)}$", f"${num(old)} ≤ {new} ≤ {bound}$")[at.step.rule]

    def working(self, at: Moment[Trial]) -> list[str]:
        step, before = at.step, at.previous
        following = f"Next: $α = {num(step.alpha)}$,  $γ = {num(step.gamma)}$"
        if not at.k:
            return [following, *super().working(at)]
        return [
            f"# Trial {at.k}, with $α = {num(before.alpha)}$ and $γ = {num(before.gamma)}$",
            f"$𝐱 + Δ𝐱 = {col(step.trial)}$",
            f"Rule {step.rule}: {self.comparison(at)}",
            following,
            *super().working(at),
        ]
