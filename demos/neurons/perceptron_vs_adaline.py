"""Perceptron and ADALINE.

The perceptron stops at the first line that separates the classes. ADALINE goes on toward the least squared error.

Do: Play from the start. Click to add a point, and double-click one to change its class.
Book: problems P4.5 and P10.8
Topics: perceptron rule, LMS, Widrow-Hoff, delta rule, margin, least squares, linear separability
Order: 3
"""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Trace,
    Verdict,
    _,
    action,
    answer,
    derived,
    diverged,
    hardlims,
    history,
    mat,
    num,
    sentences,
    sub,
    tint,
    tup,
)
from nndgui.engine.algebra.least_squares import with_ones
from nndgui.engine.arrays import padded
from nndgui.engine.supervised.lms import lms, scores
from nndgui.engine.supervised.perceptron import perceptron_rule, separable

from ..families.four_classes import FOUR_CLASSES
from ._two_rules_view import CLASS_TO_ADD, RULES, START_SHOWN, TwoRulesPlane

POINTS = [[1, 1], [1, 2], [2, 1], [2, 2.5], [-1, -1], [-2, -0.5], [-1, -2], [-2, -2]]
TARGETS = [[1]] * 4 + [[-1]] * 4
FAR = {"points": [[0.5, 0], [0.5, 1], [8, 0], [8, 1], [-1, -1], [-1, 0], [-1, 1], [-1, 2]], "learning_rate": 0.002}
MOST, OUTPUTS = (1, 100), (1, 3)


class Both(NamedTuple):
    """Each rule's weights, with the biases as a last column."""

    perceptron: Array
    adaline: Array


def frozen_once_diverged(layers: Iterator[Array]) -> Iterator[Array]:
    for layer in layers:
        yield layer
        if diverged(layer):
            yield from cycle([layer])


class PerceptronVersusAdaline(Demo[Both]):
    learning_rate = Number(0.01, _("ADALINE's learning rate $α$"), 0, 0.2)
    perceptron_rate = Number(1, _("perceptron's learning rate $η$"), 0, 2)
    max_steps = Integer(400, _("maximum steps"), 1, 5000, limits=(0, 10_000))
    w = Numbers([[1, -1.5]], _("initial weights $𝐖$"), -3, 3, shape=[OUTPUTS, 2], symbol="w", group="More")
    b = Numbers([1], _("initial biases $𝐛$"), -3, 3, shape=[OUTPUTS], group="More")
    points = Numbers(POINTS, _("points $𝐩$"), -3, 3, shape=[MOST, 2], group="More")
    targets = Numbers(TARGETS, _("targets $𝐭$"), -1, 1, shape=[MOST, OUTPUTS], among=[-1, 1], group="More")

    first = ("learning_rate", "perceptron_rate")
    presets = {
        "Thin margin": {},
        "Four classes (P10.8)": FOUR_CLASSES,
        "Far points": FAR | {"max_steps": 3000},
        "Not separable": {"points": [*POINTS, [-1.5, -1.5]], "targets": [*TARGETS, [1]]},
    }
    challenges = (
        Challenge(
            _("Move points until the dashed line gets one wrong, but the perceptron does not."),
            lambda d, r: r["optimum_errors"] and not r["perceptron_errors"],
            FAR,
        ),
        Challenge(
            _("Find a start from which the perceptron ends with a margin above 1."),
            lambda d, r: (r["perceptron_margin"] or 0) > 1,
            {"w": [[1, 1]], "b": [0]},
        ),
    )

    def check(self) -> None:
        if len(self.targets) != len(self.points):
            message = _("targets: the number of rows is {rows}, but the number of points is {points}")
            raise ValueError(message.format(rows=len(self.targets), points=len(self.points)))
        for name in ("w", "b"):
            if len(self.values[name]) != self.targets.shape[1]:
                message = _("{name}: needs an entry for each of the {outputs} columns of targets")
                raise ValueError(message.format(name=name, outputs=self.targets.shape[1]))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Targets keep up with the points, and the initial layer with the outputs."""
        if "points" in changes and "targets" not in changes:
            changes["targets"] = hardlims(padded(self.targets, len(changes["points"])))
        if np.ndim(changes.get("targets", ())) == 2:
            outputs = np.shape(changes["targets"])[1]
            return {"w": padded(self.w, outputs), "b": padded(self.b, outputs)} | changes
        return changes

    @action(_("Add an output"), enabled=lambda demo: len(demo.b) < OUTPUTS[1])
    def add_output(self, at: Moment[Both]) -> Changes:
        """Add a neuron whose targets split the points another way."""
        way = self.points @ ((1, -1), (0, 1))[len(self.b) - 1]
        return {
            "targets": np.column_stack([self.targets, hardlims(way - way.mean())]),
            "w": [*self.w, (0.5, len(self.b))],
        }

    @action(_("Remove an output"), enabled=lambda demo: len(demo.b) > 1)
    def remove_output(self, at: Moment[Both]) -> Changes:
        """Drop the last neuron and its targets."""
        return {"targets": self.targets[:, :-1]}

    @derived
    def optimum(self) -> Array:
        return np.linalg.lstsq(with_ones(self.points), self.targets)[0].T

    @derived
    def separable(self) -> bool:
        return all(separable(self.points, targets) for targets in self.targets.T)

    def steps(self) -> Steps[Both]:
        rule = perceptron_rule(self.w, self.b, self.points, (self.targets + 1) / 2, self.perceptron_rate)
        presentations = cycle(
            (z, t, self.learning_rate) for z, t in zip(with_ones(self.points), self.targets, strict=True)
        )

        def perceptron() -> Iterator[Array]:
            for step in rule:
                yield np.concatenate([step.w, step.b[:, None]], axis=1)

        adaline = (step.w for step in lms(np.column_stack([self.w, self.b]), presentations))
        yield from islice(
            map(Both, frozen_once_diverged(perceptron()), frozen_once_diverged(adaline)), self.max_steps + 1
        )
        return Status.MAX_STEPS

    def results(self, at: Moment[Both]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, layer in (at.step._asdict() | {"optimum": self.optimum}).items():
            errors, margin = scores(layer, self.points, self.targets)
            values = layer[:, :2], layer[:, 2], int(errors), None if np.isnan(margin) else float(margin)
            found |= {
                f"{name}_{what}": value for what, value in zip(("w", "b", "errors", "margin"), values, strict=True)
            }
        return found

    def verdict(self, at: Moment[Both]) -> Verdict:
        if at.k == 0:
            return Verdict(_("Both rules start from the same weights."))
        found = self.results(at)
        wrong = found["perceptron_errors"], found["adaline_errors"]
        if diverged(np.array(at.step)):
            name = RULES["adaline" if diverged(at.step.adaline) else "perceptron"][0]
            return Verdict(_("{rule} has diverged, because its learning rate is too large.").format(rule=name), "bad")
        if not any(wrong):
            text = _("Both get every point right. The margin is {first} for the perceptron and {second} for ADALINE.")
            first, second = (
                tint(color, num(found[f"{key}_margin"], digits=3)) for key, (_name, color) in RULES.items()
            )
            return Verdict(text.format(first=first, second=second), "good")
        score = _("Wrong points: {first} for the perceptron and {second} for ADALINE.")
        reason = ""
        if at.status != Status.RUNNING and not self.separable:
            reason = _("No line can separate these points.")
        elif at.status != Status.RUNNING and found["optimum_errors"] and not found["perceptron_errors"]:
            reason = _("Far points pull the line of least squared error toward them.")
        return Verdict(sentences(reason, score.format(first=wrong[0], second=wrong[1])), "warn")

    def draw(self, stage: Stage, at: Moment[Both]) -> None:
        stage.show(
            Figure("plane", _("Boundaries"), self.draw_plane),
            Figure("margins", _("Margins"), self.draw_margins),
            more=[Figure("errors", _("Points that are wrong"), self.draw_errors)],
            share=0.62,
        )

    def draw_plane(self, stage: Stage, at: Moment[Both]) -> None:
        plane, start_shown = TwoRulesPlane(stage, self.points, self.targets), START_SHOWN.of(at.display)
        plane.draw_layers([at.glide(key) for key in RULES])
        if at.k == 0 or start_shown:
            plane.draw_start(self.w, self.b)
        if at.k:
            plane.draw_start_button(shown=start_shown)
        if not at.asking:
            plane.draw_optimum(self.optimum)
            plane.draw_mistakes(at.step if at.phase > 0.6 else at.previous)
        if at.asking and at.k < self.max_steps:
            plane.draw_presented(at.k % len(self.points), _("next example"))
        elif 0 < at.k < self.max_steps:
            plane.draw_presented((at.k - 1) % len(self.points), "")
        plane.draw_points(CLASS_TO_ADD.of(at.display))

    def run_scores(self, stage: Stage, at: Moment[Both], key: str) -> tuple[Array, Array]:
        """One rule's number of wrong points and its margin, at each step."""
        return stage.keep((at.run, at.count, key), lambda: scores(at.series(key), self.points, self.targets))

    def draw_errors(self, stage: Stage, at: Moment[Both]) -> None:
        traces = [
            Trace(self.run_scores(stage, at, key)[0], color=color, name=name) for key, (name, color) in RULES.items()
        ]
        title = _("The perceptron stops when no point is wrong")
        history(
            stage, at, "errors", title, traces, label=_("wrong points"), least=(-0.2, 2), whole=True, log_steps=True
        )

    def draw_margins(self, stage: Stage, at: Moment[Both]) -> None:
        traces = [Trace(self.run_scores(stage, at, key)[1], color=color) for key, (_name, color) in RULES.items()]
        title, label = _("Only ADALINE goes on learning"), _("margin (below 0, a point is wrong)")
        plot = history(stage, at, "margins", title, traces, label=label, least=(-0.5, 1.5), log_steps=True)
        for trace, (name, color) in zip(traces, RULES.values(), strict=True):
            plot.label((at.k + 1, trace.values[at.k]), name, color=color, size=1.15, side="above left", bold=True)

    def working(self, at: Moment[Both]) -> list[str]:
        rules = ("e = (t − hardlims(n))/2", "ηe", self.perceptron_rate), ("e = t − n", "2αe", 2 * self.learning_rate)
        q = (at.k - 1) % len(self.points)
        z, t = np.append(self.points[q], 1), self.targets[q]
        example = f"$𝐩{sub(q + 1)} = {tup(z[:2])}$,  $t = {written(t)}$"
        lines = [example if at.k else f"$𝐖 = {mat(at.step.adaline[:, :2], digits=3)}$,  $b = {written(self.b)}$"]
        nets = at.previous.perceptron @ z, at.previous.adaline @ z
        errors = (t - hardlims(nets[0])) / 2, t - nets[1]
        for i, (name, color) in enumerate(RULES.values()):
            error, factor, rate = rules[i]
            lines.append("# " + name)
            if at.k == 0:
                lines += [f"${error}$", Featured(f"${tint(color, 'Δ𝐖')} = {factor}𝐩ᵀ$,  $Δb = {factor}$")]
            elif diverged(at.previous[i]):
                lines.append(Featured(_("It has diverged, so its weights are no longer changed.")))
            else:
                change = mat(rate * np.outer(errors[i], z[:2]), digits=3)
                lines += [
                    f"$𝐖 = {mat(at.previous[i][:, :2], digits=3)}$,  $b = {written(at.previous[i][:, 2])}$",
                    f"$n = 𝐖𝐩 + b = {answer(written(nets[i]))}$",
                    f"${error} = {answer(written(errors[i]))}$",
                    Featured(f"${tint(color, 'Δ𝐖')} = {factor}𝐩ᵀ = {answer(change)}$"),
                    f"$Δb = {factor} = {answer(written(rate * errors[i]))}$",
                ]
        return lines


def written(values: Array) -> str:
    """One number for each output."""
    return num(values[0], digits=3) if len(values) == 1 else tup(values, digits=3)
