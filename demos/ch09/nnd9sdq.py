"""Steepest descent on a quadratic.

The largest curvature limits the learning rate, and the smallest then sets how slowly the search creeps in.

Do: Drag the start or slide the learning rate, and the whole path follows. Drag the minimum, an eigenvector or an
eigenvalue to move, turn or bend the bowl.
Book: p. 9-8
Topics: gradient descent, learning rate, stability, eigenvalues, Hessian
Order: 1
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.optimizers import Point, steepest_descent
from nndgui.model.demo import VIEW, Adjust, Challenge, Changes, Verdict, action
from nndgui.model.notation import frac, num, sub
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Stage, span
from nndgui.picture.history import Trace, history

from ..ch08._function import low_ground
from ..ch08._quadratic import EIGEN_COLORS
from ._bowl import Bowl
from ._search import Search, descent_lines


class SteepestDescentOnAQuadratic(Search, Bowl[Point]):
    learning_rate = Number(0.035, "learning rate α", 0, 0.06)

    creeps = True
    presets = {
        "Figure 9.1: slow and smooth": {"learning_rate": 0.01},
        "Figure 9.2: oscillating": {},
        "Figure 9.3: just stable": {"learning_rate": 0.039},
        "Figure 9.3: just unstable": {"learning_rate": 0.041},
        "P9.1": {
            "hessian": [[10, -6], [-6, 10]],
            "d": [4, 4],
            "x0": [-1, -2.5],
            "learning_rate": 0.12,
            VIEW: {"contours": (-3, 0, -3, 0)},
        },
        "P9.3": {
            "hessian": [[10, 2], [2, 4]],
            "d": [-2, -1],
            "c": 0.25,
            "x0": [1, 1],
            "learning_rate": 0.05,
            VIEW: {"contours": (-2, 2, -2, 2)},
        },
        "Valley (P9.5)": {"hessian": [[1, -1], [-1, 1]], "x0": [1, 0], "learning_rate": 0.1},
    }
    challenges = (
        Challenge("Find a rate that diverges.", lambda d, r: r["status"] == "diverged", {"learning_rate": 0.05}),
        Challenge(
            "Find a start from which an unstable rate still converges.",
            lambda d, r: r["status"] == "converged" and d.learning_rate > (r["max_stable_rate"] or np.inf),
            {"learning_rate": 0.05, "x0": [0.5, 0]},
        ),
    )

    def method(self) -> Iterator[Point]:
        return steepest_descent(self.quadratic, self.x0, self.learning_rate)

    def adjust(self) -> dict[str, Adjust]:
        smallest, largest = self.quadratic.eigen.values
        zones = (
            (1 / largest, "smooth", "good"),
            (2 / largest, "oscillating", "warn"),
            (3 / largest, "unstable", "bad"),
        )
        reach = (0, 3 / largest if largest > 0 else 1)
        return {"learning_rate": Adjust(range=reach, zones=zones if smallest >= 0 and largest > 0 else ())}

    @action("Best rate", enabled=lambda demo: demo.quadratic.eigen.values[0] > 0)
    def best_rate(self, at: Moment[Point]) -> Changes:
        """α = 2/(λmin + λmax), at which both directions close in equally fast."""
        return {"learning_rate": 2 / self.quadratic.eigen.values.sum()}

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        eigen = self.quadratic.eigen
        factors = 1 - self.learning_rate * eigen.values
        return super().results(at) | {
            "eigenvalues": eigen.values,
            "factors": factors,
            "max_stable_rate": eigen.max_stable_rate,
        }

    def verdict(self, at: Moment[Point]) -> Verdict | None:
        said = super().verdict(at)
        if not said or (at.status == "converged" and not at.k):
            return said
        if self.quadratic.eigen.values[0] < 0:
            return Verdict(f"{said.text} An eigenvalue is negative, so there is no minimum.", "bad")
        if self.quadratic.stationary is None:
            return Verdict(f"{said.text} The valley falls forever, so there is no minimum.", "bad")
        return said if at.status == "running" else Verdict(f"{said.text} {self.reason(at.status)}", said.tone)

    def reason(self, status: str) -> str:
        """Why the run has ended as it has."""
        alpha, limit = self.learning_rate, self.quadratic.eigen.max_stable_rate
        if not alpha or not limit:
            return "" if alpha else "With $α = 0$ it stands still."
        if alpha > limit * (1 + 1e-9):
            above = f"$α$ is above $2/λ_{{max}} = {num(limit)}$"
            if status == "converged":
                return f"{above}, but the start is on the gentle eigenvector."
            return f"{above}, so each step overshoots further."
        if alpha > limit * (1 - 1e-9) and status != "converged":
            return "At exactly $2/λ_{max}$ it flips from side to side forever."
        if status == "converged" and self.quadratic.eigen.kind == "singular":
            return "Every point of the valley floor is a minimum, and it found the nearest."
        if alpha > limit / 2 * (1 + 1e-9):
            return "Each step overshoots in the steepest direction."
        return "No step overshoots."

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        if self.show_surface:
            stage.layout(
                "contours contours surface surface",
                "progress progress distance distance",
                "table table table table",
                heights=(3, 1.7, 1.1),
            )
        elif stage.is_wide(2.3):
            stage.layout("contours progress distance", "contours table table", widths=(1.7, 1, 1.1), heights=(2, 1))
        else:
            stage.layout(
                "contours progress", "contours distance", "table distance", widths=(1.55, 1), heights=(1.8, 1.4, 1)
            )
        plot = self.plane(stage, "contours", "", 1)
        plot.contours(self.quadratic)
        self.draw_bowl(plot)
        route = self.draw_path(plot, at)
        if self.show_surface:
            self.draw_surface(stage, at.k, [route], self.quadratic, plot, low_ground(self.quadratic, plot))
        self.draw_progress(stage, at, [route])
        self.draw_table(stage, at.k, route)
        self.draw_distances(stage, at)

    def draw_distances(self, stage: Stage, at: Moment[Point]) -> None:
        """On a log axis each distance is a straight line, which falls if its factor is smaller than 1 in size."""
        values, vectors = self.quadratic.eigen
        along = np.abs((at.series("x") - self.quadratic.centre) @ vectors.T)
        traces = [
            Trace(along[:, i], EIGEN_COLORS[i], f"$𝐳{sub(i + 1)}$: factor {num(1 - self.learning_rate * values[i], 3)}")
            for i in (1, 0)
        ]
        limits = (1e-6, span(along, least=(1e-6, 10), log=True)[1])
        history(stage, at, "distance", "Distance along each eigenvector", traces, log=True, limits=limits)

    def working(self, at: Moment[Point]) -> list[str]:
        lines = [f"$F(𝐱) = {self.polynomial}$,  $𝐠 = 𝐀𝐱 + 𝐝$"]
        if (limit := self.quadratic.eigen.max_stable_rate) and self.quadratic.eigen.values[0] >= 0:
            lines += [f"Stable for $α < {frac(2, 'λ_{max}')} = {num(limit)}$"]
        return lines + descent_lines(at, self.learning_rate)
