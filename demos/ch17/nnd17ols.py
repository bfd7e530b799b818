"""Orthogonal least squares.

The network grows by one hill at each step. It always takes the hill that removes most of the remaining error.

Do: Press Add neuron. Point at a bar to see what that candidate would do.
Book: p. 17-23
Topics: RBF, subset selection, forward selection, Gram-Schmidt, error reduction
Order: 4
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    frac,
    history,
    norm,
    num,
    pgettext,
    sentences,
    sub,
)
from nndgui.engine.algebra.least_squares import Selection, least_squares, orthogonal_least_squares, with_ones
from nndgui.engine.supervised.radial_basis import Radial, hills, lowe_bias
from nndgui.picture.colors import legible

from ..families.checks import check_lengths
from ..families.samples import FAR, MOST_POINTS, Examples, draw_editable_targets
from ._fitted import Fitted, SineWave
from ._matrix_view import draw_regressors
from ._normal_equations import NOISE, error_line, is_small, product_lines, without_noise
from ._response_view import input_axis, response_plot
from ._selection_view import (
    CHOSEN,
    Preview,
    color_of,
    draw_candidates,
    draw_outputs,
    draw_remainder,
    draw_weighted_hills,
)

LEAST_SHOWN = 1e-7
MOST_CANDIDATES_BY_HAND = 6
P17_1 = {"points": [[-1], [-0.5], [0], [0.5], [1]], "targets": [-1, 0, 1, 0, -1], "tolerance": 0, "show_truth": False}


def unexplained(step: Selection) -> float:
    return max(1 - sum(step.reductions), 0.0)


def candidate_line(step: Selection, column: int, subscript: str) -> str:
    h, o = (step.h[column], step.o[column]) if step.o[column] > NOISE**2 else (0, 0)
    return f"$h{subscript} = {answer(num(h))}$,  $o{subscript} = {answer(num(o))}$"


class OrthogonalLeastSquares(Fitted[Selection]):
    bias = Number(
        1,
        _("bias $b¹$"),
        0.1,
        10,
        log=True,
        limits=(0, 1000),
        help=_("All hills have this bias. A larger one makes them narrower."),
    )
    bias_rule = Choice(
        "manual",
        _("bias rule"),
        {"manual": _("by hand"), "lowe": _("Eq. (17.9)")},
        group="More",
        help=_("Eq. (17.9) is applied to all the candidate centers."),
    )
    tolerance = Number(
        0.001,
        _("tolerance $δ$"),
        1e-6,
        0.5,
        log=True,
        limits=(0, 1),
        help=_("The run ends when the unexplained share is below this."),
    )
    output_bias = Switch(True, _("the output bias is a candidate"), group="More")
    regressors = Numbers(
        [],
        _("your own matrix $𝐔$"),
        -2,
        2,
        shape=[(0, MOST_POINTS), (1, 40)],
        limits=FAR,
        symbol="u",
        beside=["targets"],
        group="More",
        help=_("Its columns replace the hills as candidates. It needs a row for each target."),
    )
    max_steps = Integer(21, _("maximum steps"), 1, 21, limits=(0, MOST_POINTS + 1), group="More")
    wave = SineWave()

    first = ("bias", "tolerance", "noise")
    opens_at = 2
    pace = 1.0
    needs = (
        Needs("bias bias_rule output_bias", "regressors", EMPTY),
        Needs("bias", "bias_rule", "manual", implied=True),
        Needs("frequency phase", "regressors", EMPTY, unless=lambda demo: not len(demo.targets)),
        Needs("points", "regressors", EMPTY, implied=True),
    )
    presets = {
        "Problem P17.1": P17_1 | {STEP: 0},
        "P17.1's printed order": P17_1 | {"output_bias": False, STEP: END},
        "Stop before the noise": {"samples": 20, "noise": 0.3, "bias": 2, "tolerance": 0.03, STEP: END},
        "A typed matrix": {
            "regressors": [[1, 0, 1], [1, 1, 0], [0, 2, 1], [1, -1, 2]],
            "targets": [1, 2, 3, 1],
            STEP: 1,
        },
    }
    challenges = (
        Challenge(
            _("Keep δ at 0.001. Find a bias with which the run needs at most six steps."),
            lambda d, r: r["status"] == Status.CONVERGED and d.tolerance <= 0.001 and len(r["x"]) <= 6,
            {"bias": 1.6},
        ),
        Challenge(_("Make the hills very narrow. Which candidate is chosen first, and why?")),
    )

    def check(self) -> None:
        if not len(self.regressors):
            super().check()
        elif len(self.regressors) != len(self.t):
            check_lengths(self, "regressors", "targets")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The targets belong either to own points or to an own matrix."""
        if changes.keys() & {"points", "regressors"}:
            changes = {"points": [], "regressors": []} | changes
        return super().follow(changes)

    def generate(self) -> Examples:
        return self.wave.generate()

    @property
    def t(self) -> Array:
        return self.targets if len(self.targets) or len(self.points) else self.data.t

    @derived
    def b1(self) -> float:
        return self.bias if self.bias_rule == "manual" else lowe_bias(self.data.p)

    @derived
    def u(self) -> Array:
        if len(self.regressors):
            return self.regressors
        a1 = hills(self.data.p, self.data.p, self.b1)
        return with_ones(a1) if self.output_bias else a1

    def steps(self) -> Steps[Selection]:
        for k, step in enumerate(orthogonal_least_squares(self.u, self.t)):
            yield step
            if unexplained(step) < self.tolerance or not self.t @ self.t:
                return Status.CONVERGED
            if k >= self.max_steps and step.winner is not None:
                return Status.MAX_STEPS
        return Status.FINISHED

    @action(_("Add neuron"))
    def add_neuron(self, at: Moment[Selection]) -> Changes:
        """Take the candidate that explains most."""
        if at.status != Status.RUNNING:
            raise ValueError(sentences(_("No neuron is added."), self.why_ended(at)))
        return {STEP: at.k + 1}

    def why_ended(self, at: Moment[Selection]) -> str:
        if not self.t @ self.t:
            return _("Every target is 0, so there is nothing to explain.")
        if at.step.winner is None:
            return _("No independent candidate is left.")
        if at.status == Status.CONVERGED:
            return _("The unexplained share is below the tolerance δ.")
        return _("The maximum number of steps is reached.")

    def weights(self, selected: Sequence[int]) -> Array:
        return least_squares(self.u[:, list(selected)], self.t)

    def network(self, selected: Sequence[int]) -> Radial:
        columns, x = np.array(selected, dtype=int), self.weights(selected)
        hill = columns < len(self.t)
        return Radial(self.data.p[columns[hill]], np.full(hill.sum(), self.b1), x[hill], float(x[~hill].sum()))

    def results(self, at: Moment[Selection]) -> dict[str, Any]:
        step, x = at.step, self.weights(at.step.selected)
        layers = (
            dict.fromkeys(("w1", "b1", "w2", "b2")) if len(self.regressors) else self.network(step.selected).weights
        )
        outputs = self.u[:, list(step.selected)] @ x
        return layers | {
            "selected": step.selected,
            "reductions": step.reductions,
            "unexplained": unexplained(step) if self.t @ self.t else 0.0,
            "x": x,
            "outputs": outputs,
            "sse": float(np.square(self.t - outputs).sum()),
            "candidate_h": step.h,
            "candidate_reductions": step.o,
        }

    def named(self, column: int) -> str:
        if len(self.regressors):
            return _("column {number}").format(number=column + 1)
        return _("hill {number}").format(number=column + 1) if column < len(self.t) else _("the output bias")

    def upcoming(self, at: Moment[Selection]) -> int | None:
        """The column that the next step takes, if the run goes on. Ask keeps it secret."""
        return at.step.winner if at.status == Status.RUNNING and not at.asking else None

    def verdict(self, at: Moment[Selection]) -> Verdict:
        if not self.t @ self.t:
            return Verdict(self.why_ended(at))
        left = num(100 * unexplained(at.step), digits=3)
        said = _("The network leaves {left}% of the targets unexplained.").format(left=left)
        if at.asking and at.status == Status.RUNNING:
            return Verdict(sentences(said, _("Which candidate explains most?")))
        if (column := self.upcoming(at)) is None:
            if at.status == Status.CONVERGED:
                return Verdict(sentences(said, _("That is below the tolerance, so it is finished.")), "good")
            return Verdict(sentences(said, self.why_ended(at)), "warn" if at.status == Status.MAX_STEPS else "plain")
        then = _("Next it adds {candidate}, which explains {share}%.")
        return Verdict(
            sentences(said, then.format(candidate=self.named(column), share=num(100 * at.step.o[column], digits=3)))
        )

    def draw(self, stage: Stage, at: Moment[Selection]) -> None:
        candidates = Figure("candidates", _("The candidates"), self.draw_candidates)
        left = Figure("left", _("The unexplained share"), self.draw_unexplained)
        matrix = Figure("u", _("The matrix U"), self.draw_matrix)
        choices = Figure("choices", _("Table of the choices"), self.draw_choices)
        if len(self.regressors):
            stage.show(matrix, candidates, left, more=[choices], share=0.55)
        else:
            remainder = Figure("remainder", _("The error that is left"), self.draw_remainder)
            fit = Figure("response", _("The fit"), self.draw_fit)
            stage.show(fit, candidates, more=[remainder, left, choices, matrix], share=0.64)

    def previewed(self, stage: Stage, at: Moment[Selection]) -> int | None:
        """The candidate under the pointer if it would help, and otherwise the next one."""
        column = None if at.asking else stage.hovered("candidate")
        return column if column is not None and column < len(at.step.o) and at.step.o[column] else self.upcoming(at)

    def preview(self, stage: Stage, at: Moment[Selection]) -> Preview | None:
        if (column := self.previewed(stage, at)) is None:
            return None
        return Preview(self.named(column), self.network([*at.step.selected, column]))

    def draw_fit(self, stage: Stage, at: Moment[Selection]) -> None:
        net = self.network(at.step.selected)
        stage.layout("response", "hills", heights=(2.4, 1))
        plot = response_plot(stage, "response", _("Each new hill improves the fit"), input_axis(self.data), self.data)
        self.source.draw_truth(plot, self.wave.truth)
        draw_editable_targets(plot, self.data)
        preview = self.preview(stage, at)
        draw_outputs(plot, net, preview)
        columns = [*at.step.selected, self.previewed(stage, at)]
        numbers = [column + 1 for column in columns if column is not None and column < len(self.t)]
        draw_weighted_hills(stage, plot, net, preview, numbers)

    def draw_remainder(self, stage: Stage, at: Moment[Selection]) -> None:
        draw_remainder(stage, self.data, self.network(at.step.selected), self.preview(stage, at))

    def draw_candidates(self, stage: Stage, at: Moment[Selection]) -> None:
        has_constant = not len(self.regressors) and self.output_bias
        draw_candidates(stage, at.step, self.previewed(stage, at), has_constant=has_constant, hidden=at.asking)

    def draw_matrix(self, stage: Stage, at: Moment[Selection]) -> None:
        colors = [legible(color_of(at.step, i, self.upcoming(at))) for i in range(self.u.shape[1])]
        draw_regressors(stage, _("Each column of $𝐔$ is a candidate"), self.u, colors)

    def draw_unexplained(self, stage: Stage, at: Moment[Selection]) -> None:
        left = Trace(np.maximum([unexplained(step) for step in at.steps], LEAST_SHOWN), color=CHOSEN)
        least = (max(0.5 * self.tolerance, LEAST_SHOWN), 1)
        plot = history(stage, at, "left", _("The unexplained share must fall below $δ$"), [left], log=True, least=least)
        delta = max(self.tolerance, plot.bottom)
        plot.level("tolerance", delta, lambda y: {"tolerance": float(f"{y:.2g}")}, color="muted", label="$δ$")

    def draw_choices(self, stage: Stage, at: Moment[Selection]) -> None:
        step, x = at.step, self.weights(at.step.selected)
        table = stage.table(
            "choices",
            _("The choices so far"),
            [_("step"), _("choice"), "$o$", pgettext("of a neuron", "weight")],
            at.k,
            lambda k: [str(k + 1), self.named(step.selected[k]), round(step.reductions[k], 4), x[k]],
            current=at.k - 1 if at.k else None,
            shares=[1.4, 4, 2.2, 2.4],
        )
        if not at.k:
            table.note(_("Nothing is chosen yet."))

    def working(self, at: Moment[Selection]) -> list[str]:
        h_rule, o_rule = frac("𝐦ᵢᵀ𝐭", "𝐦ᵢᵀ𝐦ᵢ"), frac("hᵢ²𝐦ᵢᵀ𝐦ᵢ", "𝐭ᵀ𝐭")
        lines = [
            _("$𝐦ᵢ$ is the part of column $𝐮ᵢ$ that is orthogonal to the columns chosen before."),
            Featured(f"$hᵢ = {h_rule}$,  $oᵢ = {o_rule}$"),
            f"$𝐭ᵀ𝐭 = {num(self.t @ self.t)}$",
        ]
        if self.bias_rule == "lowe" and not len(self.regressors):
            lines.insert(0, "$b¹ = \\frac{\\sqrt{S¹}}{d_{max}} = " + num(self.b1) + "$")
        if not at.k:
            return lines
        *earlier, column = at.step.selected
        number = answer(str(column + 1))
        if self.u.shape[1] <= MOST_CANDIDATES_BY_HAND:
            lines += [candidate_line(at.previous, i, sub(i + 1)) for i in range(self.u.shape[1]) if i not in earlier]
        chosen = _("Step {step} took column {number}, whose $oᵢ$ was largest.")
        lines.append(Featured(chosen.format(step=at.k, number=f"${number}$")))
        lines.append(Featured(candidate_line(at.previous, column, "")))
        before, after = without_noise([unexplained(at.previous), unexplained(at.step)], 1)
        left = f"{num(before)} − o = {answer(num(after))}"
        lines.append(_("The unexplained share is ${left}$.").format(left=left))
        return [*lines, *self.weight_lines(at.step.selected)]

    def weight_lines(self, selected: Sequence[int]) -> list[str]:
        """Linear least squares with the chosen columns, in their order in U."""
        columns = sorted(selected)
        u, x = self.u[:, columns], self.weights(columns)
        error = error_line(self.t, u @ x)
        if not is_small(u):
            return [error]
        products = product_lines(u, self.t) if len(columns) > 1 else []
        weights = f"$𝐱 = [𝐔ᵀ𝐔]⁻¹𝐔ᵀ𝐭 = {answer(col(without_noise(x, norm(x))))}$"
        return ["# " + _("The weights, with only the chosen columns in $𝐔$"), *products, weights, error]
