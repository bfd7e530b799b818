"""Perceptron and ADALINE.

The perceptron stops at the first boundary that works; LMS keeps moving toward least squared error.

Do: Click to add a point; drag, double-click or right-click one to move, relabel or remove it. Drag the dotted starting
line or the tip of its weight vector.
Book: problems P4.5 and P10.8
Topics: perceptron rule, LMS, Widrow-Hoff, delta rule, margin, least squares, linear separability
Order: 3
"""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, diverged, padded
from nndgui.engine.least_squares import with_ones
from nndgui.engine.lms import lms, scores
from nndgui.engine.perceptron import perceptron_rule, separable
from nndgui.engine.transfer import hardlims
from nndgui.model.demo import Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, num, sub, tint, tup
from nndgui.model.parameters import Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage, span
from nndgui.picture.history import Trace, history

from ..ch10._adaline import FOUR_CLASSES
from ._two_rules_view import RULES, TwoRulesPlane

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
    learning_rate = Number(0.01, "ADALINE's rate α", 0, 0.2)
    perceptron_rate = Number(1, "perceptron's rate η", 0, 2)
    max_steps = Integer(400, "presentations", 1, 5000, limits=(0, 10_000))
    w = Numbers([[1, -1.5]], "initial weights W", -3, 3, shape=[OUTPUTS, 2], symbol="w", group="More")
    b = Numbers([1], "initial biases b", -3, 3, shape=[OUTPUTS], group="More")
    points = Numbers(POINTS, "points p", -3, 3, shape=[MOST, 2], group="More")
    targets = Numbers(TARGETS, "targets t", -1, 1, shape=[MOST, OUTPUTS], among=[-1, 1], group="More")

    presets = {
        "Thin margin": {},
        "Four classes (P10.8)": FOUR_CLASSES,
        "Far points": FAR | {"max_steps": 3000},
        "Not separable": {"points": [*POINTS, [-1.5, -1.5]], "targets": [*TARGETS, [1]]},
    }
    challenges = (
        Challenge(
            "Move points until least squares gets one wrong while the perceptron gets none wrong.",
            lambda d, r: r["optimum_errors"] and not r["perceptron_errors"],
            FAR,
        ),
        Challenge(
            "Find a start from which the perceptron ends with a margin above 1.",
            lambda d, r: (r["perceptron_margin"] or 0) > 1,
            {"w": [[1, 1]], "b": [0]},
        ),
    )

    def check(self) -> None:
        if len(self.targets) != len(self.points):
            raise ValueError(
                f"targets: there are {count(len(self.targets), 'row')} for {count(len(self.points), 'point')}"
            )
        for name in ("w", "b"):
            if len(self.values[name]) != self.targets.shape[1]:
                raise ValueError(f"{name}: needs an entry for each of the {self.targets.shape[1]} columns of targets")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Targets keep up with the points, and the initial layer with the outputs."""
        if "points" in changes and "targets" not in changes:
            changes["targets"] = hardlims(padded(self.targets, len(changes["points"])))
        if np.ndim(changes.get("targets", ())) == 2:
            outputs = np.shape(changes["targets"])[1]
            return {"w": padded(self.w, outputs), "b": padded(self.b, outputs)} | changes
        return changes

    @action("Add output", enabled=lambda demo: len(demo.b) < OUTPUTS[1])
    def add_output(self, at: Moment[Both]) -> Changes:
        """One more neuron, whose targets split the points another way."""
        way = self.points @ ((1, -1), (0, 1))[len(self.b) - 1]
        return {
            "targets": np.column_stack([self.targets, hardlims(way - way.mean())]),
            "w": [*self.w, (0.5, len(self.b))],
        }

    @action("Remove output", enabled=lambda demo: len(demo.b) > 1)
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
        return "max_steps"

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
        found, parts = self.results(at), []
        for (key, (name, color)), layer in zip(RULES.items(), at.step, strict=True):
            errors, margin = found[f"{key}_errors"], num(found[f"{key}_margin"], 3)
            state = "diverged" if diverged(layer) else f"{errors} wrong" if errors else f"none wrong, margin {margin}"
            parts.append(f"{tint(color, name)}: \\bold{{{state}}}.")
        if not at.k:
            parts.append("Both start from the same weights.")
        elif at.status != "running" and not self.separable:
            parts.append("No line can separate these points.")
        elif at.status != "running" and found["optimum_errors"] and not found["perceptron_errors"]:
            parts.append(f"Even least squares gets {found['optimum_errors']} wrong: far points drag it.")
        wrong = found["perceptron_errors"] or found["adaline_errors"]
        return Verdict(" ".join(parts), "bad" if diverged(np.array(at.step)) else "warn" if wrong else "good")

    def draw(self, stage: Stage, at: Moment[Both]) -> None:
        stage.layout("plane errors", "plane margins", widths=(1.6, 1))
        plane = TwoRulesPlane(stage, self.points, self.targets)
        plane.draw_layers(self.optimum, [at.glide(key) for key in RULES])
        plane.draw_start(self.w, self.b)
        plane.draw_mistakes(at.step if at.phase > 0.6 else at.previous)
        plane.draw_points((at.k - 1) % len(self.points) if at.k else None, at.display.get("class", 0))
        runs = stage.keep(
            (at.run, at.count), lambda: [scores(at.series(key), self.points, self.targets) for key in RULES]
        )
        errors, margins = (
            [Trace(run[i], color) for run, (_, color) in zip(runs, RULES.values(), strict=True)] for i in (0, 1)
        )
        history(stage, at, "errors", "Points wrong", errors, least=(-0.2, 2), whole=True, log_steps=True)
        limits = span(*(trace.values for trace in margins), least=(-0.5, 1.5))
        plot = history(stage, at, "margins", "Margin", margins, limits=limits, log_steps=True)
        plot.hline(scores(self.optimum, self.points, self.targets)[1], "ink", name="least squares")

    def working(self, at: Moment[Both]) -> list[str]:
        k = max(at.k, 1)
        q = (k - 1) % len(self.points)
        z, t, before = np.append(self.points[q], 1), self.targets[q], at.previous

        def shown(values: Array) -> str:
            return num(values[0], 3) if len(values) == 1 else tup(values, 3)

        lines = [f"{'Next: ' * (not at.k)}$𝐩{sub(q + 1)} = {tup(z[:2])}$, $t = {shown(t)}$"]
        errors = (t - hardlims(before.perceptron @ z)) / 2, t - before.adaline @ z
        rules = ("(t − hardlims(n))/2", "η", self.perceptron_rate), ("t − n", "2α", 2 * self.learning_rate)
        for (name, _), layer, e, (error, rate, size) in zip(RULES.values(), before, errors, rules, strict=True):
            lines += [f"# {name}, with n = {shown(layer @ z)}", f"$e = {error} = {shown(e)}$"]
            change = [f"$Δ𝐖 = {rate}e𝐩ᵀ = {shown(size * e)}𝐩ᵀ$", f"$Δb = {rate}e = {shown(size * e)}$"]
            lines += ["It has diverged, and is frozen."] if diverged(layer) else change
        return lines
