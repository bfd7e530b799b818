"""Newton's method.

Newton's method jumps to the stationary point of the local quadratic: very fast near a minimum, but just as content
with a saddle.

Do: Drag the start, then step along the timeline to see each quadratic. Switch on Basins and watch the destination jump
as the start crosses a color.
Book: p. 9-15
Topics: Newton, Hessian, quadratic approximation, saddle point, basin of attraction, local minimum
Order: 3
"""

from collections.abc import Iterator
from typing import Any

from nndgui.engine.basins import Sweep, newton_sweep
from nndgui.engine.curvature import newton
from nndgui.engine.optimizers import Point, steepest_descent
from nndgui.engine.taylor import Expansion
from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import col, sub
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ..ch08._function import FUNCTIONS, SHAPES, derivative_lines
from ._landscape import Landscape

RIVAL_RATE = 0.03
AIMS = {
    "minimum": "Next: to the bottom of the bowl.",
    "saddle": "Next: to the middle of the saddle.",
    "maximum": "Next: to the top of the dome.",
}


class NewtonsMethod(Landscape):
    max_steps = Landscape.max_steps.but(50, hi=500)
    compare = Landscape.compare.but(label="Steepest descent", help=f"From the same start, with α = {RIVAL_RATE}.")

    first = ("x0", "function")
    rival_name = "steepest descent"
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
            "Find a start that ends on the saddle.",
            lambda d, r: r["status"] == "converged" and r["kind"] == "saddle",
            {"x0": [0.75, 0.75]},
        ),
        Challenge(
            "Start nearer the global minimum, yet end in the local one.",
            lambda d, r: (
                r["status"] == "converged" and d.place_name(r["x"]) == "local minimum" and d.x0[0] - d.x0[1] > 0.14
            ),
            {"x0": [1.15, 0.75]},
        ),
    )

    def method(self) -> Iterator[Point]:
        return newton(self.formula, self.x0)

    def sweep(self) -> Sweep:
        return newton_sweep(self.formula)

    def rival(self) -> Iterator[Point]:
        return steepest_descent(self.formula, self.x0, RIVAL_RATE)

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        local = Expansion(self.formula, at.step.x)
        return super().results(at) | {
            "hessian": local.a,
            "eigenvalues": local.eigen and local.eigen.values,
            "kind": local.eigen and local.eigen.kind,
        }

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        if at.status == "singular":
            return Verdict(f"Stuck at step {at.k}: the Hessian has no inverse, so there is no point to jump to.", "bad")
        said = super().verdict(at)
        if at.status != "running":
            return said
        if said and at.step.f > at.previous.f:
            return Verdict(f"{said.text} This jump went uphill.", "warn")
        eigen = Expansion(self.formula, at.step.x).eigen
        return Verdict(f"{said.text} {AIMS.get(eigen.kind, '')}") if said and eigen else said

    def draw_model(self, stage: Stage, at: Moment[Point]) -> None:
        local = Expansion(self.formula, at.step.x)
        shape = f": {SHAPES[local.eigen.kind]}" if local.eigen else ""
        plot = self.plane(stage, "model", f"The quadratic at $𝐱{sub(at.k)}${shape}", 2)
        # All starts that reach one point then share its contours, which stay as they are during a drag.
        drawn = Expansion(self.formula, plot.snapped(local.x, 0)) if at.status == "converged" else local
        plot.contours(drawn.approximation, 8, cells=36, key=(self.formula, drawn.x.tobytes()))
        if (target := local.stationary) is not None:
            plot.dots(target, "ink", 19, shape="star")
            plot.arrow(local.x, target, "second")
            if not plot.pointer_to(target, "ink", f"$𝐱{sub(at.k + 1)}$") and at.status == "running":
                plot.label(target, f"$𝐱{sub(at.k + 1)}$", size=1.05, side="below left", gap=11)
        plot.dots(local.x, "second", 10)
        plot.label(local.x, f"$𝐱{sub(at.k)}$", "second", 1.05, gap=12)
        if not local.defined:
            plot.note("$F$ has no Hessian here.")

    def working(self, at: Moment[Point]) -> list[str]:
        local, k = Expansion(self.formula, at.step.x), sub(at.k)
        lines = derivative_lines(local)
        if (target := local.stationary) is not None:
            lines += [f"$𝐱{sub(at.k + 1)} = 𝐱{k} − 𝐀^{{−1}}𝐠 = {col(target)}$"]
        return lines
