"""Generalization.

A network with more parameters than data can hit every training point and still be wrong between them.

Do: Drag the probe between two points. Drag a data point, click to add one or right-click to remove it. Then give the
large network more data.
Book: p. 11-22
Topics: overfitting, test error, number of parameters, network size, interpolation
Order: 4
"""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from nndgui.engine.approximation import CurveError, Progress, initial_weights
from nndgui.engine.arrays import Array, stream
from nndgui.engine.optimizers import Iterate
from nndgui.model.demo import Challenge, Changes, Verdict, derived
from nndgui.model.notation import count, num, tint
from nndgui.model.parameters import Integer, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage, span
from nndgui.picture.editing import edit_points
from nndgui.picture.history import Trace, history

from ._training import MOST_HIDDEN, Round, Training

COLORS = ("accent", "green")
PANELS = ("first", "second")


class Generalization(Training):
    hidden = Training.hidden.but(9)
    difficulty = Training.difficulty.but(1)
    samples = Training.samples.but(11, lo=3, hi=101)
    hidden_other = Integer(
        2, "second network's S¹", 0, 20, limits=(0, MOST_HIDDEN), help="It starts small. 0 leaves it out."
    )
    init = Training.init.but("steep")
    goal = Training.goal.but(1e-6)
    max_steps = Training.max_steps.but(100, hi=5000)
    show_others = Switch(False, "Five more starts", place="stage", help="The final responses from the next five seeds.")

    first = ("hidden", "samples", "difficulty", "hidden_other", "noise", "init")
    presets = {
        "Figures 11.14 and 11.15": {},
        "More data cures it": {"samples": 61},
        "A gentle start hides it": {"init": "small"},
        "Fitting the noise": {"noise": 0.1},
    }
    challenges = (
        Challenge(
            "Keep nine neurons and the steep start, and bring the largest error below 0.05.",
            lambda d, r: r["parameter_count"] >= 28 and d.init == "steep" and r["max_error"] < 0.05,
            {"samples": 61},
        ),
        Challenge(
            "Find a target that is too hard for the small network: a test error above 0.05.",
            lambda d, r: r["status"] != "running" and d.difficulty > 1 and (r["other_test_mse"] or 0) > 0.05,
            {"difficulty": 6},
        ),
    )

    @derived
    def starts(self) -> list[Array]:
        other = initial_weights("small", self.hidden_other, stream(self.seed, "other weights"))
        return [self.start, other] if self.hidden_other else [self.start]

    @derived
    def wanted(self) -> Array:
        return self.g(self.inputs)

    @derived
    def tests(self) -> list[CurveError]:
        return [self.test_error(x) for x in self.starts]

    def runs(self) -> list[Generator[Iterate, None, str]]:
        return [self.training(self.algorithm, x) for x in self.starts]

    def plotted(self, fits: tuple[Progress, ...]) -> tuple[float, ...]:
        return tuple(error for fit, test in zip(fits, self.tests, strict=True) for error in (fit.f, test.value(fit.x)))

    def other_starts(self) -> Iterator[list[Array] | None]:
        responses: list[Array] = []
        for seed in range(self.seed + 1, self.seed + 6):
            x = self.drawn(len(self.start) // 3, seed)
            for step in self.training(self.algorithm, x):
                x = step.x
                yield None
            yield (responses := [*responses, self.response(x)])

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        other = (*at.step.errors[2:], len(at.step.fits[1].x)) if self.hidden_other else (None,) * 3
        names = ("other_mse", "other_test_mse", "other_parameter_count")
        return super().results(at) | dict(zip(names, other, strict=True))

    def verdict(self, at: Moment[Round]) -> Verdict:
        fit, (train, test) = at.step.fits[0], at.step.errors[:2]
        name, errors = f"The 1-{len(fit.x) // 3}-1 network", f"{num(train, 2)} on the data, {num(test, 2)} between them"
        if fit.status == "running":
            return Verdict(f"Step {fit.k}. {name} has an error of {errors}.")
        if fit.status == "diverged":
            return Verdict(f"{name} diverged at step {fit.k}. Lower the learning rate.", "bad")
        gap, *others = (self.max_error(one.x) for one in at.step.fits)
        if gap < 0.1:
            return Verdict(f"\\bold{{It generalizes.}} {name} is never more than {num(gap, 2)} from $g$.", "good")
        if test > 5 * train and train < max(0.1 * self.data[:, 1].var(), 1e-3):
            text = f"\\bold{{Overfitted.}} {name} fits the data, yet misses $g$ by up to {num(gap, 2)}."
            better = others and others[0] < gap / 2
            return Verdict(text + (f" The other stays within {num(others[0], 2)}." if better else ""), "bad")
        return Verdict(f"{name} does not fit closely: its error is {errors}.", "warn")

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        sides = PANELS[: len(at.step.fits)]
        stage.layout(" ".join(sides), " ".join(["errors"] * len(sides)), heights=(1.65, 1))
        traces = []
        for i, end in enumerate(at.last.fits):
            self.draw_fit(stage, at, i)
            train, test = at.series("errors")[: end.k + 1, 2 * i : 2 * i + 2].T
            size = f"1-{len(end.x) // 3}-1"
            traces += [Trace(train, COLORS[i], f"{size} training"), Trace(test, COLORS[i], f"{size} test", "dash")]
        history(stage, at, "errors", "Mean squared error", traces, log=True, least=(1e-6, 1.0))

    def draw_fit(self, stage: Stage, at: Moment[Round], i: int) -> None:
        x, color, (p, t) = self.gliding(at, i), COLORS[i], self.data.T
        title = f"1-{len(x) // 3}-1: {len(x)} parameters, {count(len(p), 'point')}"
        axes = ("$p$", *span(p, least=(-2.08, 2.08))), ("", *span(t, least=(-1, 3)))
        plot = stage.plot(PANELS[i], title, *axes, link="first")
        plot.curve(self.inputs, self.wanted, "ink", 1.0)
        if len(x) > len(p):
            plot.key(tint("bad", "more parameters than data points"), "bad", "sign alert")
        else:
            plot.key(
                f"{'fewer parameters than' if len(x) < len(p) else 'as many parameters as'} data points",
                "good",
                "sign tick",
            )
        if self.show_others and not i:
            for other in at.later(self.other_starts) or ():
                plot.curve(self.inputs, other, "purple", 1.3, alpha=0.65)
        response = self.response(x)
        plot.band(self.inputs, self.wanted, np.clip(response, -1e6, 1e6), "bad", 0.2)
        plot.curve(self.inputs, response, color, 2.8, pin=True)
        plot.dots(self.data, "ink", 11 if len(p) < 40 else 7, shape="plus")

        def edited(rows: Array) -> Changes | None:
            return {"points": rows[:, :1], "targets": rows[:, 1]} if len(rows) else None

        suffix, a, g = " (second)" * i, self.response(x, self.p)[0], self.g(self.p)
        edit_points(plot, "point" + suffix, self.data, edited)
        plot.probe("probe" + suffix, self.p, lambda p: {"p": p})
        plot.dots([(self.p, g), (self.p, a)], ["ink", color], 8)
        reading = f"$g = {num(g, 3)}$,  ${tint(color, 'a = ' + num(a, 3))}$"
        plot.label(plot.offset((self.p, plot.bottom), 0, 14), reading, side="right", gap=12)

    def working(self, at: Moment[Round]) -> list[str]:
        lines = super().working(at)
        s = len(at.step.fits[0].x) // 3
        return [f"$3S¹ + 1 = {3 * s + 1}$ parameters", *lines]
