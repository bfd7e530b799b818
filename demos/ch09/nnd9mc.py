"""Method comparison.

With exact line searches steepest descent zigzags at right angles, while conjugate gradient finishes a two-variable
quadratic in two steps.

Do: Drag the start in either plot, and step through the first moves. Drag the minimum, an eigenvector or an
eigenvalue to move, turn or bend the bowl.
Book: pp. 9-10, 9-20
Topics: conjugate gradient, steepest descent, line search, Newton, Fletcher-Reeves, Polak-Ribière, Hestenes-Stiefel
Order: 2
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import unit
from nndgui.engine.curvature import Line, exact_descent, until_it_fails
from nndgui.model.demo import VIEW, Challenge, Steps, Verdict, derived
from nndgui.model.notation import col, count, frac, num, sub, tint
from nndgui.model.parameters import Choice, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.history import path

from ..ch08._function import low_ground
from ._bowl import Bowl
from ._search import QUOTIENTS, RULES, Route, route, run_out

ENDINGS = {
    "converged": "converged in {}",
    "unbounded": "found no minimum along its line after {}",
    "diverged": "diverged after {}",
    "max_steps": "had not settled after {}",
    "running": "has made {}",
}


class Tick(NamedTuple):
    k: int


class Method(NamedTuple):
    """One method's whole search."""

    lines: list[Line]
    ending: str
    route: Route

    def made(self, k: int) -> int:
        return min(k, len(self.lines) - 1)

    def status(self, k: int) -> str:
        return self.ending if k >= len(self.lines) - 1 else "running"

    def shown(self, k: int) -> int:
        """The line search to draw: the one that led to step k, or at the start the first."""
        return max(self.made(k) - 1, 0)


class MethodComparison(Bowl[Tick]):
    x0 = Bowl.x0.but([0.8, -0.25])
    hessian = Bowl.hessian.but([[2, 1], [1, 2]])
    beta_rule = Choice("fletcher_reeves", "rule for β", RULES, help="On a quadratic all three agree.")
    max_steps = Bowl.max_steps.but(200, hi=1000, limits=(0, 5000))
    show_newton = Switch(False, "Newton", place="stage", help="Newton's single step, −A⁻¹g.")
    table = Choice("none", "table of steps", {"none": "none", "sd": "steepest descent", "cg": "conjugate gradient"})

    first = ("x0", "beta_rule", "table")
    presets = {
        "Figures 9.4 and 9.10": {},
        "Start on an eigenvector (P9.2)": {
            "hessian": [[10, -6], [-6, 10]],
            "d": [4, 4],
            "x0": [0, -2],
            VIEW: {"contours": (-3, 0.2, -3, 0.2)},
        },
        "P9.7": {
            "hessian": [[10, 2], [2, 4]],
            "d": [-2, -1],
            "c": 0.25,
            "x0": [1, 1],
            VIEW: {"contours": (-2, 2, -2, 2)},
        },
        "Narrow valley": {"hessian": [[2, 0], [0, 50]], "x0": [1, 0.04]},
    }
    challenges = (
        Challenge(
            "Find a start from which steepest descent needs only one step.",
            lambda d, r: (r["status_sd"], r["steps_sd"]) == ("converged", 1),
            {"x0": [0.5, 0.5]},
        ),
        Challenge(
            "Make steepest descent take over 100 steps, while conjugate gradient takes two.",
            lambda d, r: r["steps_sd"] > 100 and r["status_cg"] == "converged",
            {"hessian": [[2, 0], [0, 50]], "x0": [1, 0.04]},
        ),
    )

    @derived
    def methods(self) -> dict[str, Method]:
        def method(rule: str, color: str, name: str) -> Method:
            search = exact_descent(self.quadratic, self.x0, rule)
            lines, ending = run_out(until_it_fails(search, self.max_steps, self.tolerance))
            return Method(lines, ending, route(lines, color, name))

        return {
            "sd": method("none", "second", "Steepest descent"),
            "cg": method(self.beta_rule, "violet", "Conjugate gradient"),
        }

    def steps(self) -> Steps[Tick]:
        yield from map(Tick, range(max(len(method.lines) for method in self.methods.values())))
        return next((method.ending for method in self.methods.values() if method.ending != "converged"), "converged")

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, method in self.methods.items():
            k = method.made(at.k)
            values = {"x": method.lines[k].x, "f": method.lines[k].f, "status": method.status(at.k), "steps": k}
            values["alpha"] = method.lines[k - 1].alpha if k else None
            found |= {f"{name}_{key}": value for name, value in values.items()}
        return found | {"beta": method.lines[k - 1].beta if k > 1 else None}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k and at.status == "running":
            return Verdict("Both methods begin with the same search, along $−𝐠$.")
        parts = [
            f"{tint(m.route.color, m.route.name)} {ENDINGS[m.status(at.k)].format(count(m.made(at.k), 'step'))}."
            for m in self.methods.values()
        ]
        return Verdict(
            " ".join(parts), "plain" if at.status == "running" else "good" if at.status == "converged" else "warn"
        )

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        top = "sd sd cg cg surface surface" if self.show_surface else "sd sd sd cg cg cg"
        rest = (
            "progress progress table table table table"
            if self.table != "none"
            else "sd_line sd_line progress progress cg_line cg_line"
        )
        if stage.is_wide(2.3) and not self.show_surface and self.table == "none":
            stage.layout("sd cg sd_line", "sd cg cg_line", "sd cg progress", widths=(1.7, 1.7, 1))
        else:
            stage.layout(top, rest, heights=(1.4 if self.show_surface else 1.9, 1))
        routes = [method.route for method in self.methods.values()]
        for key, method in self.methods.items():
            plot = self.plane(stage, key, method.route.name, 1)
            plot.contours(self.quadratic, 9, cells=44)
            if key == "sd":
                self.draw_bowl(plot)
            self.draw_search(plot, at, method)
            self.draw_start(plot, f"start of {key}", method.route.color)
        if self.show_surface:
            self.draw_surface(stage, at.k, routes, self.quadratic, plot, low_ground(self.quadratic, plot))
        self.draw_progress(stage, at, routes, "Both methods")
        if self.table != "none":
            self.draw_table(stage, at.k, self.methods[self.table].route)
        else:
            for key, method in self.methods.items():
                self.draw_line(stage, f"{key}_line", method, method.shown(at.k))

    def draw_search(self, plot: Plot, at: Moment[Tick], method: Method) -> None:
        lines, color, k, j = method.lines, method.route.color, method.made(at.k), method.shown(at.k)
        line, x = lines[j], method.route.x
        if line.p.any():
            plot.straight(line.x, line.p, color, 1.2, dash="dash", alpha=0.7)
        if j + 1 < len(lines):
            plot.contours(self.quadratic, [lines[j + 1].f], color, 1.0, fill="", cells=44)
        if self.show_newton and self.quadratic.eigen.kind != "singular":
            plot.arrow(self.x0, self.quadratic.centre, "teal", 2, name="Newton")
        if plot.name == "sd":
            long = np.hypot(*np.diff(plot.px(x[:12]), axis=0).T) > 16 * plot.scale
            for i in np.flatnonzero(long[1 : k + 1]) + 1:
                plot.right_angle(x[i], unit(-lines[i - 1].p), unit(lines[i].p), "ink")
        elif len(lines) > 2 and k:
            self.draw_direction(plot, lines[min(k, len(lines) - 2)])
        path(plot, x, k, color, tip=x[k - 1] + (x[k] - x[k - 1]) * at.phase if 0 < k == at.k else None)

    def draw_direction(self, plot: Plot, line: Line) -> None:
        """p = −g + βp_old, tip to tail, at the scale α that makes their sum the move."""
        corner = line.x - (line.alpha or 0) * line.g
        plot.arrow(line.x, corner, "rose", 1.8)
        plot.arrow(corner, line.x + (line.alpha or 0) * line.p, "gold", 1.8)
        plot.key("$−𝐠$", "rose", "")
        plot.key("$β𝐩$", "gold", "")

    def draw_line(self, stage: Stage, name: str, method: Method, j: int) -> None:
        """How F changes along the search line from step j."""
        line, color = method.lines[j], method.route.color
        alphas = np.linspace(0, 2.2 * (line.alpha or 0.5), 41)
        slope, bend = line.g @ line.p, line.p @ self.quadratic.a @ line.p
        change = alphas * slope + alphas**2 * bend / 2
        plot = stage.plot(
            name, f"Line search along $𝐩{sub(j)}$", ("$α$", 0, alphas[-1]), Axis("$F$", *span(change), ticks={})
        )
        plot.curve(alphas, change, color, 2.2)
        if line.alpha is not None:
            plot.dots(lowest := (line.alpha, line.alpha * slope / 2), color, 9)
            text = f"$α = {num(line.alpha, 3)}$\n$F = {num(line.f + lowest[1], 3)}$"
            plot.text((line.alpha, plot.top), text, color, side="below", gap=3)

    def working(self, at: Moment[Tick]) -> list[str]:
        lines = [f"$α = −{frac('𝐠ᵀ𝐩', '𝐩ᵀ𝐀𝐩')}$,  $𝐱 ← 𝐱 + α𝐩$"]
        for key, method in reversed(self.methods.items()):
            j = method.shown(at.k)
            line, k = method.lines[j], sub(j)
            lines += [tint(method.route.color, f"{method.route.name}: ") + f"$α{k} = {num(line.alpha)}$"]
            if key == "cg" and j:
                lines += [f"$β{k} = {QUOTIENTS[self.beta_rule]} = {num(line.beta)}$"]
            turn = f" + β{k}𝐩{sub(j - 1)}" if key == "cg" and j else ""
            lines += [f"$𝐩{k} = −𝐠{k}{turn} = {col(line.p, 3)}$"]
        return lines
