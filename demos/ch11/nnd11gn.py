"""Generalization.

A network with more parameters than data points can pass through every point and still be wrong between them.

Do: Drag a data point, or click to add one. Then give the large network more data points.
Book: p. 11-22
Topics: overfitting, test error, number of parameters, network size, interpolation
Order: 4
"""

from collections.abc import Generator, Iterator
from enum import StrEnum
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Figure,
    Integer,
    Moment,
    Plot,
    Stage,
    Status,
    Switch,
    Trace,
    Verdict,
    _,
    derived,
    edit_points,
    history,
    num,
    sentences,
    span,
    stream,
    tint,
)
from nndgui.engine.optimization.optimizers import Iterate
from nndgui.engine.supervised.curve_fitting import CurveError, Progress, initial_weights
from nndgui.picture.sketch import Side

from ._training import MOST_HIDDEN, Round, Training, hidden_neurons

COLORS = ("accent", "green")
PANELS = ("first", "second")
BOOK_LIKE_SEED = 22
"""The book does not give its initial weights. These end like Figure 11.15, with the largest error near p = −0.2."""
CLOSE = 0.1
"""A response that is nowhere farther than this from the function generalizes well."""


def shape(x: Array) -> str:
    return f"1-{hidden_neurons(x)}-1"


class Generalization(Training):
    hidden = Training.hidden.but(9)
    difficulty = Training.difficulty.but(1)
    samples = Training.samples.but(11, lo=3, hi=101)
    hidden_other = Integer(
        2,
        _("other network's $S¹$"),
        0,
        20,
        limits=(0, MOST_HIDDEN),
        help=_("This network starts with small weights. With 0 it is left out."),
    )
    init = Training.init.but("steep")
    goal = Training.goal.but(1e-6)
    max_steps = Training.max_steps.but(100, hi=5000)
    show_others = Switch(
        False, _("Five more starts"), place="stage", help=_("Show the final responses from five other random starts.")
    )

    first = ("hidden", "samples", "difficulty", "hidden_other", "noise", "init")
    presets = {
        "Figures 11.14 and 11.15": {"seed": BOOK_LIKE_SEED},
        "More data cures it": {"samples": 61},
        "A gentle start hides it": {"init": "small"},
        "Fitting the noise": {"noise": 0.1},
    }
    challenges = (
        Challenge(
            _("Keep nine neurons and the steep start, and bring the largest error below 0.05."),
            lambda d, r: r["parameter_count"] >= 28 and d.init == "steep" and r["max_error"] < 0.05,
            {"samples": 61},
        ),
        Challenge(
            _("Find a target so difficult that the small network's test error stays above 0.05."),
            lambda d, r: r["status"] != Status.RUNNING and d.difficulty > 1 and (r["other_test_mse"] or 0) > 0.05,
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

    def runs(self) -> list[Generator[Iterate, None, StrEnum]]:
        return [self.training(self.algorithm, x) for x in self.starts]

    def plotted(self, fits: tuple[Progress, ...]) -> tuple[float, ...]:
        return tuple(error for fit, test in zip(fits, self.tests, strict=True) for error in (fit.f, test.value(fit.x)))

    def other_starts(self) -> Iterator[list[Array] | None]:
        responses: list[Array] = []
        for seed in range(self.seed + 1, self.seed + 6):
            x = self.drawn(hidden_neurons(self.start), seed)
            for step in self.training(self.algorithm, x):
                x = step.x
                yield None
            yield (responses := [*responses, self.response(x)])

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        other = (*at.step.errors[2:], len(at.step.fits[1].x)) if self.hidden_other else (None,) * 3
        names = ("other_mse", "other_test_mse", "other_parameter_count")
        return super().results(at) | dict(zip(names, other, strict=True))

    def verdict(self, at: Moment[Round]) -> Verdict:
        fit = at.step.fits[0]
        train, test = at.step.errors[:2]
        name = shape(fit.x)
        errors = _("The {name} network's error is {train} at the data points and {test} between them.")
        errors = errors.format(name=name, train=num(train, digits=2), test=num(test, digits=2))
        if fit.status == Status.RUNNING:
            return Verdict(errors)
        if fit.status == Status.DIVERGED:
            return Verdict(
                _("The {name} network diverged, because the learning rate is too high.").format(name=name), "bad"
            )
        gap = self.max_error(fit.x)
        if gap < CLOSE:
            text = _(
                "\\bold{{The {name} network generalizes well.}} It is never more than {gap} from the true function."
            )
            return Verdict(text.format(name=name, gap=num(gap, digits=2)), "good")
        if test > 5 * train and train < max(0.1 * self.data[:, 1].var(), 1e-3):
            text = _(
                "\\bold{{The {name} network overfits.}} It fits the data, but misses the true function by up to {gap}."
            )
            return Verdict(text.format(name=name, gap=num(gap, digits=2)), "bad")
        return Verdict(sentences(_("The fit is not close."), errors), "warn")

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        stage.show(
            Figure("fits", _("Responses"), self.draw_fits),
            more=[Figure("errors", _("Training and test error"), self.draw_errors)],
            below=True,
        )

    def draw_errors(self, stage: Stage, at: Moment[Round]) -> None:
        traces = []
        for i, end in enumerate(at.last.fits):
            train, test = at.series("errors")[: end.k + 1, 2 * i : 2 * i + 2].T
            traces += [
                Trace(train, color=COLORS[i], name=_("{name} training").format(name=shape(end.x))),
                Trace(test, color=COLORS[i], name=_("{name} test").format(name=shape(end.x)), dash="dash"),
            ]
        title = _("A low training error does not mean a low test error")
        history(stage, at, "errors", title, traces, log=True, least=(1e-6, 1.0))

    def draw_fits(self, stage: Stage, at: Moment[Round]) -> None:
        """The other network is on the left, since the book shows the small one first."""
        if self.hidden_other:
            stage.layout("second first")
            self.draw_fit(stage, at, 1)
        self.draw_fit(stage, at, 0)

    def draw_fit(self, stage: Stage, at: Moment[Round], i: int) -> None:
        x = self.gliding(at, i)
        color = COLORS[i]
        p, t = self.data.T
        if len(x) > len(p):
            title = _("{name}: more parameters ({n}) than data points ({q})")
        elif len(x) < len(p):
            title = _("{name}: fewer parameters ({n}) than data points ({q})")
        else:
            title = _("{name}: as many parameters as data points ({q})")
        across = (_("input $p$"), *span(p, least=(-2.08, 2.08)))
        up = ("", *span(t, least=(-1, 3)))
        plot = stage.plot(PANELS[i], title.format(name=shape(x), n=len(x), q=len(p)), across, up, link="first")
        if self.show_others and not i and not at.asking:
            for other in at.side_result(self.other_starts) or ():
                plot.curve(self.inputs, other, color="purple", width=1.6, alpha=0.65, name=_("other starts"))
        response = self.response(x)
        plot.band(self.inputs, self.wanted, np.clip(response, -1e6, 1e6), color="bad", alpha=0.2)
        plot.curve(self.inputs, response, color=color, width=3.4, name=_("network"), pin=True)
        plot.curve(self.inputs, self.wanted, color="ink", width=1.2, name=_("true function $g$"))
        plot.dots(self.data, color="ink", size=10 if len(p) < 40 else 6, name=_("data"))
        self.mark_largest_error(plot, response)

        def edited(rows: Array) -> Changes | None:
            return {"points": rows[:, :1], "targets": rows[:, 1]} if len(rows) else None

        suffix = " (second)" if i else ""
        edit_points(plot, "point" + suffix, self.data, edited)
        if not i:
            plot.prompt(self.data[len(p) * 4 // 5], _("Drag a data point"), side="below")
        plot.probe("probe" + suffix, self.p, lambda p: {"p": p})
        a = self.response(x, self.p)[0]
        reading = f"$g = {num(self.g(self.p), digits=3)}$,  ${tint(color, 'a = ' + num(a, digits=3))}$"
        plot.label(plot.offset((self.p, plot.bottom), 0, 14), reading, side="right", gap=12)

    def mark_largest_error(self, plot: Plot, response: Array) -> None:
        errors = np.nan_to_num(np.abs(response - self.wanted))
        worst = errors.argmax()
        spot = (self.inputs[worst], np.clip(response[worst], plot.bottom, plot.top))
        plot.line([(spot[0], self.wanted[worst]), spot], color="bad", width=2.5)
        text = _("largest error: {error}").format(error=num(errors[worst], digits=2))
        side: Side = "above left" if response[worst] > self.wanted[worst] else "below right"
        plot.label(spot, text, color="bad" if errors[worst] >= CLOSE else "ink", size=1.15, side=side, bold=True)

    def working(self, at: Moment[Round]) -> list[str]:
        parameters = _("The network has $3S¹ + 1 = {n}$ parameters.").format(n=len(at.step.fits[0].x))
        return [parameters, *super().working(at)]
