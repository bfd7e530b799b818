"""Steepest descent.

Steepest descent follows the local slope, so the start decides which minimum it finds and the learning rate whether it
can stay there.

Do: Drag the start across the ridge between the minima. Switch on Basins and raise α past 0.093: the global minimum's
basin vanishes.
Book: p. 9-15
Topics: gradient descent, learning rate, stability, local minimum, basin of attraction, tangent plane
Order: 4
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, diverged, norm, perpendicular, unit
from nndgui.engine.basins import Sweep, descent_sweep
from nndgui.engine.curvature import newton
from nndgui.engine.optimizers import Point, steepest_descent
from nndgui.engine.taylor import Expansion
from nndgui.model.demo import VIEW, Adjust, Challenge, Verdict, derived
from nndgui.model.notation import frac, num, sub, tup
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._landscape import Landscape
from ._search import descent_lines


class SteepestDescent(Landscape):
    learning_rate = Number(0.03, "learning rate α", 0, 0.25)
    x0 = Landscape.x0.but([1.2, 1])
    compare = Landscape.compare.but(label="Newton", help="Newton's method from the same start.")

    first = ("learning_rate", "x0", "function")
    rival_name = "Newton"
    creeps = True
    presets = {
        "Global minimum": {},
        "Local minimum": {"x0": [-1.5, 0]},
        "Past the saddle that traps Newton": {"x0": [0.75, 0.75], "compare": True},
        "Cannot settle": {"x0": [0.6, -0.5], "learning_rate": 0.12, VIEW: {"contours": (-0.2, 1.2, -1.2, 0.2)}},
        "Thrown out": {"x0": [1.5, -1], "learning_rate": 0.1},
    }
    challenges = (
        Challenge(
            "Find a start that ends in the local minimum.",
            lambda d, r: r["status"] == "converged" and d.place_name(r["x"]) == "local minimum",
            {"x0": [-1.5, 0]},
        ),
        Challenge(
            "Converge with a rate above 0.15. Which minimum can hold you?",
            lambda d, r: r["status"] == "converged" and d.learning_rate > 0.15 and d.landmarks,
            {"x0": [-0.5, 0.3], "learning_rate": 0.16},
        ),
    )

    def method(self) -> Iterator[Point]:
        return steepest_descent(self.formula, self.x0, self.learning_rate)

    def sweep(self) -> Sweep:
        return descent_sweep(self.formula, self.learning_rate)

    def rival(self) -> Iterator[Point]:
        return newton(self.formula, self.x0)

    def stable_rate(self, x: Array) -> float | None:
        eigen = Expansion(self.formula, x).eigen
        return eigen.max_stable_rate if eigen else None

    @derived
    def limits(self) -> tuple[tuple[float, str], ...]:
        """The largest rate at which each known minimum can hold the search."""
        rates = {name.split()[0]: self.stable_rate(x) or 0 for name, x in self.landmarks.items() if name != "saddle"}
        return tuple(sorted((rate, f"{name} {rate:.3f}") for name, rate in rates.items()))

    def adjust(self) -> dict[str, Adjust]:
        return {"learning_rate": Adjust(marks=self.limits)}

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        return super().results(at) | {"max_stable_rate": self.stable_rate(at.step.x)}

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        said = super().verdict(at)
        if said and at.status == "max_steps" and at.previous.g @ at.step.g < 0:
            return Verdict(f"{said.text} It overshoots back and forth; lower $α$.", "warn")
        if said and at.status == "diverged" and at.step.f > at.previous.f and diverged(at.step.x):
            return Verdict(f"{said.text} It overshot onto ever steeper walls; lower $α$.", "bad")
        return said

    def draw_model(self, stage: Stage, at: Moment[Point]) -> None:
        beside = stage.panels["contours"]
        seen = np.flatnonzero(beside.area.mask(beside.px(at.series("x")[: at.k + 1])))
        k = int(seen[-1]) if len(seen) else at.k
        local = Expansion(self.formula, at.series("x")[k])
        plot = self.plane(stage, "model", f"The tangent plane at $𝐱{sub(k)}$", 2)
        if k < at.k:
            plot.note("Later steps are out of view.", "ink", "below")
        if plot.pointer_to(local.x, "second"):
            plot.note(f"$𝐱{sub(k)} = {tup(local.x, 3)}$ is out of view.")
        elif not np.isfinite(local.g).all() or not norm(local.g):
            plot.note("The plane is level." if local.defined else "$F$ has no gradient here.", side="above")
        else:
            down = -unit(local.g)
            levels = np.arange(-7, 8) * (plot.top - plot.bottom) / 9
            middle = np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2
            plot.contours(lambda x: (middle - x) @ down, levels, cells=2, key=down.tobytes())
            if at.status == "converged":
                plot.note(f"Almost level: $‖𝐠‖ = {num(norm(local.g), 2)}$", "ink", "above")
            plot.straight(local.x, perpendicular(down), "muted", 1.6)
            plot.right_angle(local.x, down, perpendicular(down), "ink")
            far = local.x + down * (plot.top - plot.bottom) / 4
            plot.arrow(local.x, far, "rose", 1.6, dash="dash", name="$−𝐠$")
            plot.arrow(local.x, local.x - self.learning_rate * local.g, "second", 3.2, name="next move")
        plot.dots(local.x, "second", 9)

    def working(self, at: Moment[Point]) -> list[str]:
        lines = descent_lines(at, self.learning_rate)
        if at.status != "diverged" and (limit := self.stable_rate(at.step.x)):
            lines += [f"Here the curvature allows $α < {frac(2, 'λ_{max}')} = {num(limit, 3)}$"]
        if self.limits and self.learning_rate > self.limits[0][0]:
            lines += [f"The global minimum needs $α < {num(self.limits[0][0], 3)}$"]
        return lines
