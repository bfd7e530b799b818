"""Newton's method.

Newton's method jumps to the stationary point of a quadratic approximation. It is fast, but can end at a saddle point.

Do: Drag the start, and go through the steps. Switch on Basins to see where each start ends.
Book: p. 9-15
Topics: Newton, Hessian, quadratic approximation, saddle point, basin of attraction, local minimum
Order: 3
"""

from collections.abc import Iterator
from typing import Any

from nndgui.demo import (
    Challenge,
    Featured,
    Figure,
    Moment,
    Stage,
    Status,
    Verdict,
    _,
    answer,
    col,
    mat,
    num,
    sentences,
    sub,
)
from nndgui.engine.algebra.taylor import Expansion
from nndgui.engine.optimization.basins import Sweep, newton_sweep
from nndgui.engine.optimization.optimizers import Point, steepest_descent
from nndgui.engine.optimization.second_order import newton

from ..families.function import FUNCTIONS
from ._landscape import Landscape
from ._search import MAIN, SearchSettings

RIVAL_RATE = 0.03
SHAPES = {
    "minimum": _("The approximation at {x} is a bowl"),
    "maximum": _("The approximation at {x} is a dome"),
    "saddle": _("The approximation at {x} is a saddle"),
    "singular": _("The approximation at {x} has no single stationary point"),
}
JUMPS = {
    "minimum": _("Step {k} jumps to the bottom of the bowl."),
    "maximum": _("Step {k} jumps to the top of the dome."),
    "saddle": _("Step {k} jumps to the center of the saddle."),
}


class NewtonsMethod(Landscape):
    max_steps = SearchSettings.max_steps.but(50, hi=500)
    compare = Landscape.compare.but(
        label=_("Steepest descent"),
        help=_("Also run steepest descent from the same start, with α = {rate}.").format(rate=RIVAL_RATE),
    )

    first = ("x0",)
    opens_at = 1
    pace = 0.8
    presets = {
        "Global minimum (Figure 9.6)": {},
        "Local minimum (Figure 9.7)": {"x0": [-1.5, 0]},
        "Saddle (Figure 9.8)": {"x0": [0.75, 0.75]},
        "Surprise (Figure 9.9)": {"x0": [1.15, 0.75]},
        "Slow (P9.4)": {"function": FUNCTIONS["P9.4"], "x0": [1, -2]},
    }
    challenges = (
        Challenge(
            _("Find a start that ends on the saddle point, and go to the last step."),
            lambda d, r: d.ends_in(r, "saddle"),
            {"x0": [0.75, 0.75]},
        ),
        Challenge(
            _("Start nearer to the global minimum, but end in the local minimum."),
            lambda d, r: d.ends_in(r, "local minimum") and d.x0[0] - d.x0[1] > 0.14,
            {"x0": [1.15, 0.75]},
        ),
    )

    def method(self) -> Iterator[Point]:
        return newton(self.typed.formula, self.x0)

    def sweep(self) -> Sweep:
        return newton_sweep(self.typed.formula)

    def rival(self) -> Iterator[Point]:
        return steepest_descent(self.typed.formula, self.x0, RIVAL_RATE)

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        local = Expansion(self.typed.formula, at.step.x)
        return super().results(at) | {
            "hessian": local.a,
            "eigenvalues": local.eigen and local.eigen.values,
            "kind": local.eigen and local.eigen.kind,
        }

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        if at.status == Status.SINGULAR:
            text = _("It cannot go on after step {k}, because the Hessian has no inverse.")
            return Verdict(text.format(k=at.k), "bad")
        if at.status != Status.RUNNING:
            return super().verdict(at)
        eigen = Expansion(self.typed.formula, at.previous.x).eigen
        if at.k and eigen and eigen.kind in JUMPS:
            jump = JUMPS[eigen.kind].format(k=at.k)
        else:
            jump = _("The method begins with the quadratic approximation at $𝐱₀$.")
        uphill = _("$F$ rises.") if at.step.f > at.previous.f else ""
        return Verdict(sentences(jump, uphill, self.destination(at).text))

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        self.search.show(
            stage,
            Figure(
                "contours",
                _("Path"),
                lambda stage, at: self.draw_contours(stage, at, _("The jumps on the real function $F$")),
            ),
            [Figure("model", _("Approximation"), self.draw_model)],
            self.surface_figure,
            [Figure("progress", _("Progress"), self.draw_progress), self.table_figure],
            share=0.5,
        )

    def draw_progress(self, stage: Stage, at: Moment[Point]) -> None:
        self.search.draw_progress(stage, at, self.routes(at), log_steps=False)

    def draw_model(self, stage: Stage, at: Moment[Point]) -> None:
        """The quadratic that led to this step. While Ask is on it is the next one, without its jump."""
        is_predicting = at.asking and at.status == Status.RUNNING
        k = at.k if is_predicting else max(at.k - 1, 0)
        local = Expansion(self.typed.formula, at.at(k).step.x)
        name = f"$𝐱{sub(k)}$"
        title = SHAPES[local.eigen.kind] if local.eigen else _("$F$ has no Hessian at {x}")
        plot = self.search.plane(stage, "model", title.format(x=name), self.window)
        plot.contours(local.approximation, levels=8, cells=36, key=(self.typed.formula, local.x.tobytes()))
        target = local.stationary
        if target is not None and not is_predicting:
            plot.dots(target, color="ink", size=22, shape="star", name=_("stationary point"))
            plot.arrow(local.x, target, color=MAIN, width=3.2)
            plot.pointer_to(target, color="ink", label=f"$𝐱{sub(k + 1)}$")
            plot.label(target, f"$𝐱{sub(k + 1)}$", color=MAIN, size=1.2, side="below left", gap=13)
        plot.dots(local.x, color=MAIN, size=12)
        plot.label(local.x, name, color=MAIN, size=1.2, gap=12)

    def working(self, at: Moment[Point]) -> list[str]:
        local = Expansion(self.typed.formula, at.previous.x)
        before = sub(max(at.k - 1, 0))
        if at.k:
            rule = f"$𝐱{sub(at.k)} = 𝐱{before} − 𝐀{before}^{{−1}}𝐠{before} = {answer(col(at.step.x))}$"
        else:
            rule = "$𝐱_{k+1} = 𝐱_k − 𝐀_k^{−1}𝐠_k$"
        if not local.eigen:
            return [Featured(rule), _("$F$ or one of its derivatives is undefined here.")]
        low, high = (answer(num(value, digits=3)) for value in local.eigen.values)
        return [
            Featured(rule),
            f"$𝐱{before} = {col(local.x)}$,  $𝐠{before} = {answer(col(local.g))}$",
            f"$𝐀{before} = {answer(mat(local.a))}$",
            _("Its eigenvalues are {low} and {high}.").format(low=f"${low}$", high=f"${high}$"),
        ]
