"""Variable learning rate.

The learning rate grows while the error falls, and drops when a step fails. So it suits both plateau and valley.

Do: Press “Next rejection”, or click the plot of α to go to a step. Drag the start.
Book: p. 12-12
Topics: VLBP, adaptive learning rate, momentum, bold driver, heuristics
Order: 4
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Number,
    Stage,
    Status,
    Trace,
    Verdict,
    _,
    action,
    answer,
    col,
    history,
    num,
    pairs,
    span,
    sub,
    tint,
)
from nndgui.engine.optimization.optimizers import Rule, Trial, variable_rate
from nndgui.model.changes import FIGURES

from ._descent import Descent
from ._surface import BY_HAND, ON_QUADRATIC
from ._surface_view import BOOK_NOTE, MAIN, name_regions, start_handle
from .nnd12mo import MOMENTUM


class Wording(NamedTuple):
    """A rule of p. 12-12 in general, and the sentence for a step that has followed it."""

    rule: str
    remark: str


RULES = {
    Rule.REJECTED: Wording(
        _("If $F$ rises by more than $ζ$, reject the step, multiply $α$ by $ρ$ and set $γ$ to 0."),
        _("The error rose too much, so the step is rejected and $α$ drops to {alpha}."),
    ),
    Rule.FELL: Wording(
        _("If $F$ falls, accept the step, multiply $α$ by $η$ and restore $γ$."),
        _("The error fell, so $α$ grows to {alpha}."),
    ),
    Rule.ROSE: Wording(
        _("If $F$ rises by less than $ζ$, accept the step, keep $α$ and restore $γ$."),
        _("The error rose only a little, so $α$ stays at {alpha}."),
    ),
}
REJECTED = "purple"


def rejections(at: Moment[Trial]) -> Array:
    """The steps, among all that are ready, whose trial was rejected."""
    return np.flatnonzero(at.series("rule") == Rule.REJECTED)


class VariableLearningRate(Descent[Trial]):
    learning_rate = Number(7, _("first learning rate $α$"), 0, 15)
    increase = Number(1.05, _("increase $η$"), 1, 2, limits=(1, 100), help=_("α is multiplied by this when F falls."))
    decrease = Number(
        0.7, _("decrease $ρ$"), 0.1, 1, limits=(0, 1), help=_("α is multiplied by this when a step is rejected.")
    )
    threshold = Number(
        0.04, _("threshold $ζ$"), 0, 0.2, group="More", help=_("F may rise by this fraction without a rejection.")
    )
    momentum = MOMENTUM.but(group="More")
    max_steps = Descent.max_steps.but(200)

    first = ("increase", "decrease", "learning_rate")
    opens_at = 31
    close_up = True
    presets = {
        "Figures 12.11 and 12.12": {
            "max_steps": 100,
            STEP: END,
            BOOK_NOTE: True,
            FIGURES: ["contours", "rate", "error"],
        },
        "No momentum": {"momentum": 0, STEP: END},
        "P12.3": ON_QUADRATIC
        | {"learning_rate": 0.05, "momentum": 0.2, "increase": 1.5, "decrease": 0.5, "threshold": 0.05}
        | {STEP: 3},
    }
    challenges = (
        Challenge(
            _("Start with α = 0.1 or less, and still bring the error below 0.001."),
            lambda d, r: d.ground.on_network and d.learning_rate <= 0.1 and r["f"] < 0.001,
            {"learning_rate": 0.1, "max_steps": 500},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Trial]:
        return variable_rate(
            objective, x0, self.learning_rate, self.momentum, self.increase, self.decrease, self.threshold
        )

    @action(_("Next rejection"))
    def next_rejection(self, at: Moment[Trial]) -> Changes:
        """Go to the next rejected step, or after the last one back to the first."""
        rejected = rejections(at)
        return {STEP: int(rejected[np.argmax(rejected > at.k)])} if len(rejected) else {}

    def results(self, at: Moment[Trial]) -> dict[str, Any]:
        step = at.step
        latest = {"trial": step.trial, "f_trial": step.f_trial, "accepted": step.rule != Rule.REJECTED}
        rates = {"learning_rate": step.alpha, "momentum": step.gamma}
        return super().results(at) | (latest if at.k else dict.fromkeys(latest)) | rates

    def remark(self, at: Moment[Trial]) -> str:
        text = RULES[at.step.rule].remark if at.k else _("$α$ starts at {alpha}.")
        return text.format(alpha=num(at.step.alpha))

    def verdict(self, at: Moment[Trial]) -> Verdict:
        """On the way to the minimum, the headline speaks only of the present step."""
        if at.status == Status.RUNNING and not self.at_minimum(at.step.f):
            return Verdict(self.remark(at))
        return super().verdict(at)

    def draw(self, stage: Stage, at: Moment[Trial]) -> None:
        rules = [Figure("rules", _("Rules"), self.draw_rules)]
        helpers, hidden = ([], rules) if self.ground.on_network else (rules, [])
        stage.show(
            Figure("contours", _("Path"), self.draw_contours),
            Figure("rate", _("Learning rate"), self.draw_rate, weight=2.2),
            *helpers,
            more=[*hidden, Figure("error", _("Error"), self.draw_error, weight=1.6), *self.network_figures(at)],
            share=0.54 if self.ground.on_network else 0.5,
        )

    def draw_contours(self, stage: Stage, at: Moment[Trial]) -> None:
        first_trials = [step.trial for step in at.steps[1 : BY_HAND + 1]]
        plot = self.surface_plot(stage, at, _("A step that climbs the valley's side is rejected"), first_trials)
        name_regions(plot, self.ground)
        rejected = rejections(at)
        rejected = rejected[rejected <= at.k]
        trials = at.series("trial")[rejected]
        plot.segments(at.series("x")[rejected], trials, color=REJECTED, width=1.3, dash="dash")
        self.draw_path(plot, at)
        plot.dots(trials, color=REJECTED, size=16, shape="cross", name=_("rejected"))
        if at.k in rejected:
            plot.arrow(at.step.x, at.step.trial, color=REJECTED, width=3.6)
            plot.label(at.step.trial, _("rejected step"), color=REJECTED, size=1.2, gap=12, bold=True)
        start_handle(plot, self.ground)

    def draw_rate(self, stage: Stage, at: Moment[Trial]) -> None:
        alpha = at.series("alpha")
        title = _("$α$ grows until a step is rejected")
        limits = span(alpha, 0, pad=0)[0], span(1.15 * alpha, 0, pad=0)[1]
        plot = history(
            stage, at, "rate", title, [Trace(alpha, color=MAIN)], label=_("learning rate $α$"), limits=limits
        )
        plot.curve(np.arange(at.k + 1), alpha[: at.k + 1], color=MAIN, width=4)
        rejected = rejections(at)
        rejected = rejected[rejected <= at.k]
        plot.dots(pairs(rejected, alpha[rejected]), color=REJECTED, size=16, shape="cross")
        if at.k in rejected:
            text = _("rejected step: $α$ drops\nfrom {old} to {new}").format(
                old=num(at.previous.alpha), new=num(at.step.alpha)
            )
            plot.line([(at.k - 1, at.previous.alpha), (at.k, at.step.alpha)], color=REJECTED, width=4)
            plot.label((at.k, at.previous.alpha), text, color=REJECTED, size=1.2, side="right", gap=12, bold=True)
        if BOOK_NOTE.of(at.display):
            text = _("The book's axis shows $2α$, because its program uses half the gradient.")
            plot.note(text, color="ink", side="above", size=0.92)

    def draw_rules(self, stage: Stage, at: Moment[Trial]) -> None:
        lines = []
        for rule, wording in RULES.items():
            line = f"{rule.value}. {wording.rule}"
            lines.append(tint("ink", f"\\bold{{{line}}}") if rule == at.step.rule else tint("muted", line))
        stage.lines("rules", _("The three rules"), lines, size=1.0)

    def draw_error(self, stage: Stage, at: Moment[Trial]) -> None:
        self.draw_errors(stage, at, self.error_plot(_("The error at each step")))

    def working(self, at: Moment[Trial]) -> list[str]:
        step, before = at.step, at.previous
        old = sub(max(at.k - 1, 0))
        rule = f"$Δ𝐱 = γΔ𝐱_{{old}} − (1 − γ)α𝐠{old}$"
        given = [
            f"$α = {num(before.alpha)}$,  $γ = {num(before.gamma)}$",
            f"$𝐱{old} = {col(before.x)}$,  $𝐠{old} = {col(before.g, digits=3)}$",
        ]
        if not at.k:
            return [Featured(rule), *given]
        change = (step.f_trial - before.f) / abs(before.f) if before.f else 0.0
        judged = _("$F$ changes by {percent}%, so rule {rule} applies.")
        is_by_hand = at.asking or not self.ground.on_network
        lines = [rule]
        if is_by_hand:
            lines += given
            if at.k > 1 and before.gamma:
                lines.append(f"$Δ𝐱_{{old}} = {col(at.at(at.k - 2).step.dx, digits=3)}$")
            lines.append(f"$Δ𝐱 = {answer(col(step.trial - before.x))}$")
        return [
            *lines,
            f"$𝐱{old} + Δ𝐱 = {answer(col(step.trial))}$",
            f"$F: {num(before.f)} → {answer(num(step.f_trial))}$",
            Featured(judged.format(percent=answer(num(100 * change, digits=3)), rule=answer(step.rule.value))),
            *([] if is_by_hand else [RULES[step.rule].rule]),
            Featured(f"$α: {num(before.alpha)} → {answer(num(step.alpha))}$"),
        ]
