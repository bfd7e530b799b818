"""Orthogonal least squares.

The network grows one neuron at a time, always by the candidate that explains most of what is left.

Do: Add neurons one by one. Point at a bar to preview that candidate. Drag the line δ, and drag, add or right-click
points.
Book: p. 17-23
Topics: RBF, subset selection, forward selection, Gram-Schmidt, error reduction
Order: 4
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.least_squares import Selection, least_squares, orthogonal_least_squares, with_ones
from nndgui.engine.radial import Radial, hills
from nndgui.model.demo import END, STEP, Adjust, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import count, frac, num, sub
from nndgui.model.parameters import Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, series
from nndgui.picture.history import Trace, history
from nndgui.picture.sketch import pairs

from ..ch13._data import FAR, MOST_POINTS, check_pairs
from ._matrix_view import draw_regressors
from ._radial import SineFit
from ._response_view import NODES, aligned, draw_response, response_plot, samples, strip_plot

P17_1 = {"points": [[-1], [-0.5], [0], [0.5], [1]], "targets": [-1, 0, 1, 0, -1], "tolerance": 0, "show_truth": False}


def unexplained(step: Selection) -> float:
    return max(1 - sum(step.reductions), 0.0)


class OrthogonalLeastSquares(SineFit[Selection]):
    bias = Number(1, "bias b¹", 0.1, 10, log=True, limits=(0, 1000), help="Of every hill. Larger is narrower.")
    tolerance = Number(0.001, "tolerance δ", 1e-6, 0.5, log=True, limits=(0, 1), help="The share left unexplained.")
    output_bias = Switch(True, "the constant is a candidate", group="More")
    regressors = Numbers(
        [],
        "own matrix U",
        -2,
        2,
        shape=[(0, MOST_POINTS), (1, 40)],
        limits=FAR,
        symbol="u",
        beside=["targets"],
        group="More",
        help="Candidates as columns, with a row per target, in place of the hills.",
    )
    max_steps = Integer(21, "most steps", 1, 21, limits=(0, MOST_POINTS + 1), group="More")

    first = ("bias", "samples", "noise", "tolerance")
    opens_at, pace = 3, 1.0
    presets = {
        "Problem P17.1": P17_1,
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
            "Keep δ at 0.001, and find a bias that gets there in at most six steps.",
            lambda d, r: r["status"] == "converged" and d.tolerance <= 0.001 and len(r["x"]) <= 6,
            {"bias": 1.6},
        ),
        Challenge("Make the hills very narrow. Which candidate is chosen first, and why?"),
    )

    def check(self) -> None:
        if not len(self.regressors):
            super().check()
        elif len(self.regressors) != len(self.t):
            check_pairs(self, "regressors")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The targets belong either to own points or to an own matrix."""
        return {"points": [], "regressors": []} | changes if changes.keys() & {"points", "regressors"} else changes

    def adjust(self) -> dict[str, Adjust]:
        unused = ("bias", "output_bias", "frequency", "phase") if len(self.regressors) else ()
        return super().adjust() | {name: Adjust(enabled=False) for name in unused}

    @property
    def t(self) -> Array:
        return self.targets if len(self.targets) or len(self.points) else self.data.t

    @derived
    def u(self) -> Array:
        if len(self.regressors):
            return self.regressors
        a1 = hills(self.data.p, self.data.p, self.bias)
        return with_ones(a1) if self.output_bias else a1

    def steps(self) -> Steps[Selection]:
        for k, step in enumerate(orthogonal_least_squares(self.u, self.t)):
            yield step
            if unexplained(step) < self.tolerance or not self.t @ self.t:
                return "converged"
            if k >= self.max_steps and step.winner is not None:
                return "max_steps"
        return "finished"

    @action("Add neuron")
    def add_neuron(self, at: Moment[Selection]) -> Changes:
        """Take the candidate that explains most."""
        if at.status != "running":
            raise ValueError(f"No neuron is added: {self.why_ended(at)}.")
        return {STEP: at.k + 1}

    def why_ended(self, at: Moment[Selection]) -> str:
        if not self.t @ self.t:
            return "every target is 0"
        if at.step.winner is None:
            return "no independent candidate is left"
        if at.status == "converged":
            return "the unexplained share is below δ. Lower δ to go on"
        return "the limit of steps is reached. Raise “most steps” to go on"

    def weights(self, selected: Sequence[int]) -> Array:
        return least_squares(self.u[:, list(selected)], self.t)

    def network(self, selected: Sequence[int]) -> Radial:
        columns, x = np.array(selected, dtype=int), self.weights(selected)
        hill = columns < len(self.t)
        return Radial(self.data.p[columns[hill]], np.full(hill.sum(), self.bias), x[hill], float(x[~hill].sum()))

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
            return f"column {column + 1}"
        return f"the hill on point {column + 1}" if column < len(self.t) else "the constant"

    def verdict(self, at: Moment[Selection]) -> Verdict:
        step = at.step
        if not self.t @ self.t:
            return Verdict("Every target is 0, so there is nothing to explain.")
        said = f"After {count(at.k, 'choice')}, \\bold{{{num(100 * unexplained(step), 3)}%}} is unexplained."
        said = said if at.k else "Nothing is chosen, so all is unexplained."
        if at.status == "converged":
            return Verdict(f"{said} That is below $δ$: done.", "good")
        if step.winner is None:
            return Verdict(f"{said} No independent candidate is left.")
        if at.status == "max_steps":
            return Verdict(f"{said} The limit of steps is reached.", "warn")
        return Verdict(f"{said} Next: {self.named(step.winner)}, worth {num(100 * step.o[step.winner], 3)}%.")

    def draw(self, stage: Stage, at: Moment[Selection]) -> None:
        step, scale = at.step, Axis("$oᵢ$", 0, 1.5, ticks={0: "0"})
        if len(self.regressors):
            stage.layout("u left", "candidates choices", widths=(1.8, 1), heights=(1.2, 1))
            columns = np.arange(self.u.shape[1])
            draw_regressors(stage, self.u, [self.color(step, i) for i in columns.tolist()])
            across = Axis("column", 0.5, len(columns) + 0.5, whole=True)
            self.draw_candidates(stage.plot("candidates", "", across, scale), step, columns + 1.0)
        else:
            rows = "response left", "response choices", "hills choices", "candidates choices"
            stage.layout(*rows, widths=(1.8, 1), heights=(2.8, 0.3, 0.9, 1.2))
            plot = self.draw_fit(stage, step)
            places = np.append(self.data.p, plot.right - 0.05 * (plot.right - plot.left))[: len(step.o)]
            self.draw_candidates(aligned(stage, "candidates", plot, scale), step, places)

        left = np.maximum([unexplained(one) for one in at.steps], 1e-7)
        least = (max(0.5 * self.tolerance, 1e-7), 1)
        plot = history(stage, at, "left", "Unexplained, $1 − Σo$", [Trace(left)], log=True, least=least)
        delta = max(self.tolerance, plot.bottom)
        plot.level("tolerance", delta, lambda y: {"tolerance": float(f"{y:.2g}")}, "second", label="$δ$")
        x = self.weights(step.selected)
        table = stage.table(
            "choices",
            "",
            ["$k$", "column", "$o$", "weight"],
            at.k,
            lambda k: [str(k + 1), self.named(step.selected[k]).split()[-1], round(step.reductions[k], 4), x[k]],
            current=at.k - 1 if at.k else None,
            colors=lambda k: self.color(step, step.selected[k]),
            shares=[1, 2.8, 2.5, 2.8],
        )
        if not at.k:
            table.note("Nothing is chosen yet.")

    def color(self, step: Selection, column: int) -> str:
        return series(step.selected.index(column)) if column in step.selected else "muted"

    def draw_fit(self, stage: Stage, step: Selection) -> Plot:
        plot = response_plot(stage, self.data, more=0.12 * self.output_bias)
        strip, inputs = strip_plot(stage, plot), self.data.p
        self.draw_truth(plot)
        self.draw_data(plot)
        n = np.append(NODES[3:-3], np.nan)
        others = np.delete(inputs, [i for i in step.selected if i < len(inputs)], axis=0)
        strip.line(pairs(others + n / max(self.bias, 1e-4), np.exp(-(n**2))), "faint", 1 / strip.scale, alpha=0.6)
        chosen = [(k, i) for k, i in enumerate(step.selected) if i < len(inputs)]
        draw_response(plot, self.network(step.selected), strip, [series(k) for k, _ in chosen])
        for k, i in chosen:
            strip.badge((inputs[i, 0], 0.92), str(k + 1), 19, series(k))
        if (j := stage.hovered("candidate")) is not None and j < len(step.o) and step.o[j]:
            p = samples(plot, preview := self.network([*step.selected, j]))
            plot.curve(p, preview.a2(p[:, None]), "second", 2.4, dash="dash")
            plot.note(f"with {self.named(j)}: $o$ = {num(step.o[j], 3)}", "second", "above left")
        return plot

    def draw_candidates(self, plot: Plot, step: Selection, places: Array) -> None:
        """Bars relative to the highest, which carries its number."""
        width = (plot.right - plot.left) / max(len(places) + 3, 8 if len(self.regressors) else 17)
        heights = step.o / (step.o.max() or 1.0)
        colors = ["second" if i == step.winner else "faint" for i in range(len(places))]
        plot.bars(places, heights, colors, 0.7 * width)
        plot.grip_areas("candidate", pairs(places - width / 2, 0), pairs(places + width / 2, plot.top))
        if step.winner is None:
            plot.note("No usable candidate is left.")
        else:
            plot.label((places[step.winner], 1), num(step.o[step.winner], 3), "second", side="above", gap=1)
        if self.output_bias and not len(self.regressors):
            color = "paper" if step.winner == len(places) - 1 else "ink"
            plot.text((places[-1], 0), "$b²$", color, 0.92, "above")

    def working(self, at: Moment[Selection]) -> list[str]:
        step = at.step
        lines = [f"$1 − Σo = 1 − {num(sum(step.reductions))} = {num(unexplained(step))}$"]
        if (i := step.winner) is None or at.status != "running":
            return [*lines, f"$δ = {num(self.tolerance)}$"]
        m = f"𝐦{sub(i + 1)}"
        return [
            *lines,
            f"# Next: {self.named(i)}",
            f"${m}$: what the chosen columns leave of $𝐮{sub(i + 1)}$",
            f"$h = {frac(f'{m}ᵀ𝐭', f'{m}ᵀ{m}')} = {num(step.h[i])}$",
            f"$o = {frac(f'h² {m}ᵀ{m}', '𝐭ᵀ𝐭')} = {num(step.o[i])}$",
        ]
