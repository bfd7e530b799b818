"""Linear pattern classification.

With the LMS rule, one linear neuron learns to move a meter to a different reading for each letter.

Do: Click pixels of the test input and watch the needle. Then paint the training patterns, or type other targets.
Book: pp. 10-37 to 10-39
Topics: LMS, ADALINE, Widrow-Hoff, character recognition, decision boundary, stability, correlation matrix, predictor
Order: 3
"""

import zlib
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Challenge,
    Changes,
    Figure,
    Moment,
    Stage,
    Status,
    Verdict,
    _,
    action,
    num,
    sentences,
    stream,
    tup,
)
from nndgui.engine.supervised.hebb import flipped
from nndgui.engine.supervised.lms import Update
from nndgui.model.demo import Tone

from ..families.four_classes import FOUR_CLASSES
from ._adaline import MOST, Adaline, Finding
from ._limit import diverge_below_the_limit, marked
from ._pixel_view import draw_patterns, draw_reading, draw_weights, is_picture
from ._plane_view import draw_errors, draw_network, draw_plane, draw_start, draw_surface, draw_table
from ._predictor import Source
from ._working import listed, step_lines, summary_lines

SMALL = {"max_steps": 40, STEP: 1}
FITTED = 1e-3
"""The share of the targets' sum of squares below which the error counts as small."""
MOST_ON_SHEET = 10
"""The worksheet lists so many of the latest steps."""


class LinearPatternClassification(Adaline):
    first = ("learning_rate", "max_steps", "order")
    opens_at = 72
    presets = {
        "P10.9": {"order": "random", STEP: END},
        "Orange and apple (p. 10-11)": SMALL
        | {"points": [[1, -1, -1], [1, 1, -1]], "targets": [-1, 1], "use_bias": False, "learning_rate": 0.2},
        "P10.4": SMALL | {"points": [[1, 1], [1, -1]], "targets": [1, -1], "use_bias": False, "learning_rate": 0.25},
        "P10.8": FOUR_CLASSES | {STEP: END},
        "Not separable (E10.2)": {
            "points": [[1, -1, 1, -1], [-1, 1, -1, 1], [1, 1, -1, -1], [-1, -1, 1, 1]],
            "targets": [1, 1, -1, -1],
            STEP: END,
        },
    }
    challenges = (
        diverge_below_the_limit(0.09),
        Challenge(
            _("With the patterns in random order, train until the sum squared error is below 0.001."),
            lambda d, r: d.order == "random" and not d.predicts and r["sse"] < 1e-3,
            {"order": "random", "max_steps": 1000},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        """The limit is not marked where the student is to work it out."""
        return {} if self.analyze else {"learning_rate": marked(self.theory["max_learning_rate"], 0.5)}

    @action(_("Flip a test pixel"), enabled=lambda demo: not demo.predicts)
    def flip(self, at: Moment[Update]) -> Changes:
        """Negate one element of the test input, chosen at random."""
        return {"p": flipped(self.test, 1, stream(self.seed, "flip", zlib.crc32(self.test.tobytes())))}

    @action(_("Add pattern"), enabled=lambda demo: len(demo.points) < MOST and not demo.predicts)
    def add(self, at: Moment[Update]) -> Changes:
        """Store the test input as one more pattern, with the target 0."""
        return {"points": [*self.points, self.test]}

    @action(_("Remove pattern"), enabled=lambda demo: len(demo.points) > 1 and not demo.predicts)
    def remove_last(self, at: Moment[Update]) -> Changes:
        """Remove the last pattern."""
        return self.without(len(self.points) - 1)

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        w = at.step.w
        found = self.theory | {
            "w": self.given(w[:, : self.size]),
            "b": self.given(self.biases(w)),
            "diverged": at.status == Status.DIVERGED,
        }
        if self.source == Source.AUTOCORRELATION:
            return found | dict.fromkeys(["e", "outputs", "sse", "a"])
        outputs = self.outputs(w, self.patterns)
        return found | {
            "e": self.given(at.step.e) if at.k and self.max_steps else None,
            "outputs": self.given(outputs.T).T,
            "sse": float(np.sum((self.wanted - outputs) ** 2)),
            "a": self.given(w @ self.inputs(self.test[None])[0]),
        }

    def verdict(self, at: Moment[Update]) -> Verdict:
        if at.status == Status.DIVERGED:
            return self.divergence(at)
        if finding := self.finding(at):
            return Verdict(self.meaning(finding))
        if not at.k and self.analyze:
            return Verdict(_("Nothing is calculated yet."), hint=_("Step forward."))
        if not at.k:
            return Verdict(_("The neuron has not seen a pattern yet."), hint=_("Press play."))
        if self.predicts:
            text = _("At step {k} the mean square error of the prediction is {f}.")
            return Verdict(text.format(k=at.k, f=num(max(self.surface.value(at.step.w[0]), 0), digits=3)))
        outputs = self.outputs(at.step.w, self.points)
        sse = float(np.sum((self.wanted - outputs) ** 2))
        total = float(np.sum(self.wanted**2))
        error = _("At step {k} the sum squared error is {sse}.").format(k=at.k, sse=num(sse, digits=3))
        if sse <= FITTED * total:
            return self.test_verdict(at, error)
        if self.least_error > 1e-9 * total and not at.asking:
            if (outputs * self.wanted > 0).all():
                return Verdict(sentences(_("No exact fit exists, but every output has the right sign."), error), "good")
            return Verdict(sentences(_("No weights can fit these targets exactly."), error), "warn")
        tone: Tone = "plain" if at.status == Status.RUNNING else "warn"
        return Verdict(sentences(_("The outputs are not yet close to their targets."), error), tone)

    def meaning(self, finding: Finding) -> str:
        """What a step of the analysis has found."""
        statistics = self.statistics
        values = statistics.eigenvalues
        if finding == Finding.TARGETS:
            return _("The vector $𝐡$ tells how each input is correlated with the target.")
        if finding == Finding.CORRELATION:
            return _("The matrix $𝐑$ depends only on the inputs, and it gives the error surface its shape.")
        if finding == Finding.OPTIMUM:
            text = _("The mean square error is least at $𝐱^* = {optimum}$.")
            return text.format(optimum=tup(statistics.optimum.round(12)))
        if not statistics.max_rate:
            return _("Every input is 0, so the weights have no effect on the error.")
        if finding == Finding.RATE:
            return _("LMS is stable on average for {limit}.").format(limit=f"$α < {num(statistics.max_rate)}$")
        if not values.all():
            return _("An eigenvalue is 0, so the error does not change along its eigenvector.")
        if np.isclose(values[0], values[-1], atol=0):
            return _("The eigenvalues are equal, so the contours are circles about the optimal weights.")
        return _("The contours are ellipses. Their long axis follows the eigenvector with the smallest eigenvalue.")

    def divergence(self, at: Moment[Update]) -> Verdict:
        limit = self.theory["max_learning_rate"]
        text = _("The weights diverged at step {k}.").format(k=at.k)
        if limit and self.learning_rate < limit:
            why = _("$α$ is below the limit {limit}, but that limit holds only on average.")
            text = sentences(text, why.format(limit=num(limit, digits=3)))
        return Verdict(text, "bad")

    def test_verdict(self, at: Moment[Update], error: str) -> Verdict:
        """Whether the trained neuron gives the test input the target of the pattern that is most like it."""
        a = self.outputs(at.step.w, self.test[None])[0]
        expected = self.wanted[self.nearest]
        closest = self.wanted[np.abs(self.wanted - a).sum(axis=1).argmin()]
        if (closest != expected).any():
            text = _(
                "\\bold{{The test input is misread:}} it gives {a}, but the most similar pattern has the target {t}."
            )
            return Verdict(text.format(a=listed(a), t=listed(expected)), "bad")
        return Verdict(sentences(_("\\bold{Every output is close to its target.}"), error), "good")

    def figures(self) -> list[Figure]:
        """Those that suit the data, the most telling first."""
        reading = Figure("reading", _("Test and meter"), partial(draw_reading, self))
        weights = Figure("weights", _("Weights"), partial(draw_weights, self))
        errors = Figure("sse", _("Error"), partial(draw_errors, self))
        table = Figure("table", _("Patterns"), partial(draw_table, self), weight=1.5)
        surface = Figure("surface", _("Error contours"), partial(draw_surface, self), weight=3)
        if self.source == Source.AUTOCORRELATION:
            return [surface]
        if self.source == Source.SIGNAL:
            return [surface, table, errors]
        if self.size == 2:
            plane = Figure("plane", _("Decision boundary"), partial(draw_plane, self))
            if self.wanted.shape[1] == 1 and not self.biased:
                return [plane, surface, table, errors, reading]
            return [plane, table, errors, reading]
        if is_picture(self):
            return [reading, Figure("patterns", _("Patterns"), partial(draw_patterns, self), weight=3), weights, errors]
        return [errors, table, weights, reading]

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        suited = self.figures()
        network = Figure("network", _("Network"), partial(draw_network, self), weight=2.6)
        sheet = Figure("sheet", _("Worksheet"), self.draw_worksheet, weight=2.6)
        offered = {figure.name: figure for figure in (*suited, network, sheet)}
        main, *helpers = suited[: 2 if is_picture(self) else 3]
        if self.analyze:  # the worksheet keeps earlier results in view, and the data stay at hand
            data = [figure for figure in suited if figure.name in ("table", "patterns")]
            helpers = [sheet if at.k or self.size > 2 else network, *data]
            if self.finding(at) == Finding.CONTOURS:
                main = offered.get("surface", main)
        if self.show_start:
            helpers = [*helpers[:1], Figure("start", _("Initial weights"), partial(draw_start, self), weight=1.5)]
        more = [figure for figure in offered.values() if figure not in (main, *helpers)]
        stage.show(main, *helpers, more=more, share=0.54, below=self.size != 2)

    def draw_worksheet(self, stage: Stage, at: Moment[Update]) -> None:
        latest = range(1, at.k + 1)[-MOST_ON_SHEET:] or [0]
        lines = [line for k in latest for line in step_lines(self, at.at(k))]
        stage.lines("sheet", _("The calculation so far"), lines, size=1.05, follow=True)

    def working(self, at: Moment[Update]) -> list[str]:
        lines = step_lines(self, at)
        return lines if at.asking or self.analyze else [*lines, *summary_lines(self)]
