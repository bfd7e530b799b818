"""Method comparison.

Steepest descent turns by a right angle at each step. Conjugate gradient reaches the minimum in only two steps.

Do: Drag the start in either plot, and go through the first steps. Drag an eigenvalue to make the valley narrower.
Book: pp. 9-10, 9-20
Topics: conjugate gradient, steepest descent, line search, Newton, Fletcher-Reeves, Polak-Ribière, Hestenes-Stiefel
Order: 2
"""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    VIEW,
    Challenge,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    answer,
    col,
    derived,
    frac,
    mat,
    ngettext,
    num,
    path,
    sentences,
    span,
    sub,
    tint,
    unit,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.optimization.second_order import Line, LineStatus, exact_descent, until_it_fails

from ..families.search import RULES, beta_quotient
from ..families.window import Window
from ._bowl import Bowl
from ._search import MAIN, RIVAL, Route, SearchSettings, draw_table, run_out

HOME = Window(-0.25, 0.95, -0.65, 0.35)
NAMES = {"sd": _("Steepest descent"), "cg": _("Conjugate gradient")}
TITLES = {"sd": _("Steepest descent turns at right angles"), "cg": _("Conjugate gradient needs at most two steps")}
LEAST_CORNER = 16
"""A right angle is marked only before a step of at least so many pixels."""


class Tick(NamedTuple):
    k: int


class Method(NamedTuple):
    """One method's whole search."""

    lines: list[Line]
    ending: StrEnum
    route: Route

    @property
    def last(self) -> int:
        return len(self.lines) - 1

    def made(self, k: int) -> int:
        return min(k, self.last)

    def status(self, k: int) -> str:
        return self.ending if k >= self.last else Status.RUNNING

    def latest(self, k: int) -> int:
        """The line search that led to step k, or at the start the first."""
        return max(self.made(k) - 1, 0)

    def shown(self, k: int) -> int:
        """The latest line search, or the next one once that has failed."""
        return self.last if self.status(k) == LineStatus.UNBOUNDED else self.latest(k)

    def report(self, at: Moment[Tick]) -> str:
        k = self.made(at.k)
        status = self.status(at.k)
        if status == Status.CONVERGED:
            text = ngettext("{name} reached the minimum in {k} step.", "{name} reached the minimum in {k} steps.", k)
        elif status == LineStatus.UNBOUNDED:
            text = _("{name} stops at step {k}, because $𝐩ᵀ𝐀𝐩 ≤ 0$ on its next line.")
        elif status == Status.DIVERGED:
            text = _("{name} diverged at step {k}.")
        elif status == Status.RUNNING and self.ending == Status.CONVERGED and not at.asking:
            k = self.last
            text = ngettext("{name} needs {k} step.", "{name} needs {k} steps.", k)
        else:
            text = _("{name} has not reached the minimum by step {k}.")
        return text.format(name=tint(self.route.color, self.route.name), k=k)


class MethodComparison(Demo[Tick]):
    search = SearchSettings()
    bowl = Bowl()
    x0 = SearchSettings.x0.but([0.8, -0.25])
    max_steps = SearchSettings.max_steps.but(200, hi=1000, limits=(0, 5000))
    hessian = Bowl.hessian.but([[2, 1], [1, 2]])
    beta_rule = Choice("fletcher_reeves", _("rule for $β$"), RULES, group="More", help=_("On a quadratic all agree."))
    first_direction = Numbers(
        [],
        _("first direction $𝐩₀$"),
        -2,
        2,
        shape=[2],
        optional=True,
        symbol="p",
        group="More",
        help=_("If it is empty, the first direction is −g. With any other, conjugate gradient may need more steps."),
    )
    show_newton = Switch(False, _("Newton"), place="stage", help=_("Show the single step of Newton's method, −A⁻¹g."))
    table = Choice("none", _("table of steps"), {"none": _("none"), **NAMES}, group="More")

    first = ("x0",)
    opens_at = 4
    presets = {
        "Figures 9.4 and 9.10": {STEP: END, VIEW: {"contours": (-1, 1, -1, 1)}},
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
            VIEW: {"contours": (-0.5, 1.5, -0.5, 1.5)},
        },
        "Narrow valley": {"hessian": [[2, 0], [0, 50]], "x0": [1, 0.04], STEP: END},
    }
    challenges = (
        Challenge(
            _("Find a start from which steepest descent needs only one step."),
            lambda d, r: (r["status_sd"], r["steps_sd"]) == (Status.CONVERGED, 1),
            {"x0": [0.5, 0.5]},
        ),
        Challenge(
            _("Make steepest descent need more than 100 steps."),
            lambda d, r: d.methods["sd"].last > 100 and d.methods["cg"].ending == Status.CONVERGED,
            {"hessian": [[2, 0], [0, 50]], "x0": [1, 0.04]},
        ),
    )

    def check(self) -> None:
        if len(self.first_direction) and not self.first_direction.any():
            raise ValueError(_("{name}: a direction cannot be zero").format(name="first_direction"))

    @derived
    def methods(self) -> dict[str, Method]:
        def method(key: str, rule: str, color: str) -> Method:
            search = exact_descent(
                self.bowl.quadratic, self.x0, rule, self.first_direction if len(self.first_direction) else None
            )
            lines, ending = run_out(until_it_fails(search, self.max_steps, self.search.tolerance))
            return Method(lines, ending, Route.of(lines, color, NAMES[key]))

        return {"sd": method("sd", "none", MAIN), "cg": method("cg", self.beta_rule, RIVAL)}

    def steps(self) -> Steps[Tick]:
        methods = self.methods.values()
        yield from map(Tick, range(max(len(method.lines) for method in methods)))
        failures = [method.ending for method in methods if method.ending != Status.CONVERGED]
        return failures[0] if failures else Status.CONVERGED

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, method in self.methods.items():
            k = method.made(at.k)
            values = {"x": method.lines[k].x, "f": method.lines[k].f, "status": method.status(at.k), "steps": k}
            values["alpha"] = method.lines[k - 1].alpha if k else None
            values["bend"] = method.lines[method.shown(at.k)].bend(self.bowl.quadratic)
            found |= {f"{name}_{key}": value for name, value in values.items()}
        conjugate = self.methods["cg"]
        latest = conjugate.latest(at.k)
        return found | {"beta": conjugate.lines[latest].beta if latest else None}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k and at.status == Status.RUNNING and len(self.first_direction):
            return Verdict(_("Both methods begin with the same line search, along the given direction."))
        if not at.k and at.status == Status.RUNNING:
            return Verdict(_("Both methods begin with the same line search, against the gradient."))
        if not at.k and at.status == LineStatus.UNBOUNDED:
            text = _("$F$ has \\bold{{no minimum}} along the first line, because $𝐩ᵀ𝐀𝐩 = {bend}$ is not positive.")
            return Verdict(text.format(bend=num(self.methods["sd"].lines[0].bend(self.bowl.quadratic))), "warn")
        text = sentences(self.methods["sd"].report(at), self.methods["cg"].report(at))
        if at.status == Status.RUNNING:
            return Verdict(text)
        return Verdict(text, "good" if at.status == Status.CONVERGED else "warn")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        table = [Figure("table", _("Table"), self.draw_table)]
        helpers, more = ([], table) if self.table == "none" else (table, [])
        self.search.show(
            stage,
            Figure("paths", _("Paths"), self.draw_paths),
            helpers,
            Figure("surface", _("Surface"), self.draw_surface),
            [
                Figure("lines", _("Line searches"), self.draw_lines, weight=2),
                Figure("progress", _("Progress"), self.draw_progress),
                *more,
            ],
            share=0.6,
        )

    @derived
    def window(self) -> Window:
        """It shows the start, the stationary point and the first two steps."""
        reached = [x for method in self.methods.values() for x in method.route.x[:3]]
        return self.bowl.window(HOME).holding_near(reached)

    def title(self, key: str, at: Moment[Tick]) -> str:
        """The method's claim, if this search can bear it out."""
        method = self.methods[key]
        if method.status(at.k) == LineStatus.UNBOUNDED:
            return _("{name}: no minimum along the dashed line").format(name=NAMES[key])
        is_usual = method.ending != LineStatus.UNBOUNDED and not len(self.first_direction)
        return TITLES[key] if is_usual and not at.asking else NAMES[key]

    def draw_paths(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout(*(["sd cg"] if stage.is_wide(ratio=1.2) else ["sd", "cg"]))
        for key, method in self.methods.items():
            plot = self.search.plane(stage, key, self.title(key, at), self.window)
            plot.contours(self.bowl.quadratic, levels=9, cells=44)
            if key == "sd":
                self.bowl.draw(plot, share=0.13, labelled=False)
                self.draw_right_angles(plot, method, method.made(at.k))
                plot.prompt(self.x0, _("Drag the start"), side="below")
            else:
                self.draw_direction(plot, method, method.latest(at.k))
            self.draw_search(plot, at, method)
            self.search.draw_start(plot, f"start of {key}", method.route.color)

    def draw_search(self, plot: Plot, at: Moment[Tick], method: Method) -> None:
        """The path, with the latest line and the contour that it touches."""
        quadratic, color, x = self.bowl.quadratic, method.route.color, method.route.x
        k = method.made(at.k)
        line = method.lines[method.shown(at.k)]
        if line.p.any():
            plot.straight(line.x, line.p, color=color, width=1.2, dash="dash", alpha=0.7)
        if k:
            plot.contours(quadratic, levels=[method.lines[k].f], color=color, fill="", cells=44)
        if self.show_newton and quadratic.eigen.kind != "singular":
            plot.arrow(self.x0, quadratic.centre, color="teal", width=2.5, name=_("Newton"))
        tip = x[k - 1] + (x[k] - x[k - 1]) * at.phase if 0 < k == at.k else x[k]
        plot.line(np.vstack([x[:k], tip]), color=color, width=4)
        path(plot, x, k, color=color, tip=tip)
        if k and at.phase >= 1:
            plot.label(x[k], f"$𝐱{sub(k)}$", color=color, size=1.15, gap=10)

    def draw_right_angles(self, plot: Plot, method: Method, k: int) -> None:
        x, lines = method.route.x[: k + 1], method.lines
        lengths = np.hypot(*np.diff(plot.px(x[:12]), axis=0).T)
        for i in np.flatnonzero(lengths[1:] > LEAST_CORNER * plot.scale) + 1:
            plot.right_angle(x[i], unit(-lines[i - 1].p), unit(lines[i].p), color="ink")

    def draw_direction(self, plot: Plot, method: Method, j: int) -> None:
        """The two parts of direction j, tip to tail, at the scale α that makes their sum the move."""
        line = method.lines[j]
        if not j or not line.alpha:
            return
        corner, end = line.x - line.alpha * line.g, line.x + line.alpha * line.p
        plot.arrow(line.x, corner, color="rose", width=2.2)
        plot.arrow(corner, end, color="gold", width=2.2)
        plot.label((line.x + corner) / 2, f"$−𝐠{sub(j)}$", color="rose", size=1.1)
        plot.label((corner + end) / 2, f"$β{sub(j)}𝐩{sub(j - 1)}$", color="gold", size=1.1)

    def routes(self, at: Moment[Tick]) -> list[Route]:
        return [method.route.known(at) for method in self.methods.values()]

    def draw_surface(self, stage: Stage, at: Moment[Tick]) -> None:
        self.bowl.draw_surface(stage, at.k, self.routes(at), self.window)

    def draw_progress(self, stage: Stage, at: Moment[Tick]) -> None:
        self.search.draw_progress(stage, at, self.routes(at), log_steps=False)

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        route = self.methods["cg" if self.table == "cg" else "sd"].route
        draw_table(stage, at.k, route.known(at), route.name)

    def draw_lines(self, stage: Stage, at: Moment[Tick]) -> None:
        """How F changes along each method's latest line."""
        stage.layout("sd_line", "cg_line")
        for key, method in self.methods.items():
            j = method.shown(at.k)
            line, color = method.lines[j], method.route.color
            alphas = np.sort(np.linspace(0, 2.2 * (line.alpha or 0.5), 41))
            heights = self.bowl.quadratic(line.x + np.outer(alphas, line.p))
            title = _("$F$ along the line {direction}").format(direction=f"$𝐩{sub(j)}$")
            plot = stage.plot(f"{key}_line", title, ("$α$", alphas[0], alphas[-1]), ("$F$", *span(heights)))
            plot.curve(alphas, heights, color=color, width=2.6, name=method.route.name)
            if line.alpha is not None and method.made(at.k):
                lowest = (line.alpha, method.lines[j + 1].f)
                plot.dots(lowest, color=color, size=10)
                plot.label(lowest, f"$α = {num(line.alpha, digits=3)}$", color=color, side="above")

    def working(self, at: Moment[Tick]) -> list[str]:
        lines: list[str] = [Featured(f"$𝐱_{{k+1}} = 𝐱_k + α_k𝐩_k$,  $α_k = −{frac('𝐠_k^T𝐩_k', '𝐩_k^T𝐀𝐩_k')}$")]
        if at.k <= 1:  # the methods differ only from their second direction on
            lines.append(f"$𝐀 = {mat(self.bowl.quadratic.a)}$,  $𝐝 = {col(self.bowl.d)}$,  $𝐱₀ = {col(self.x0)}$")
            return lines + self.method_lines(self.methods["sd"], at.k)
        for method in (self.methods["cg"], self.methods["sd"]):
            if at.k <= method.last or not at.asking:
                lines += ["# " + method.route.name, *self.method_lines(method, at.k)]
        return lines

    def method_lines(self, method: Method, k: int) -> list[str]:
        """The search that led to step k, and the next one if it has no minimum."""
        fails = method.status(k) == LineStatus.UNBOUNDED
        lines = []
        if method.made(k) or not fails:
            lines += self.direction_lines(method, method.latest(k))
        if method.made(k):
            lines += move_lines(self.bowl.quadratic, method.lines, method.latest(k))
        if k == method.made(k) == 1 and len(self.first_direction):
            before, after = method.lines[:2]
            lines.append(f"$𝐠₁ = {answer(col(after.g))}$,  $𝐠₁ᵀ𝐩₀ = {answer(num(np.round(after.g @ before.p, 9)))}$")
        if fails:
            lines += self.direction_lines(method, method.last)
            lines += unbounded_lines(self.bowl.quadratic, method.lines[-1], method.last)
        return lines

    def direction_lines(self, method: Method, j: int) -> list[str]:
        line, index = method.lines[j], sub(j)
        gradient = f"$𝐠{index} = 𝐀𝐱{index} + 𝐝 = {answer(col(line.g))}$"
        if not j and len(self.first_direction):
            return [gradient, f"$𝐩₀ = {col(line.p)}$"]
        if not j or method is self.methods["sd"]:
            return [gradient, f"$𝐩{index} = −𝐠{index} = {answer(col(line.p))}$"]
        return [
            gradient,
            f"$β{index} = {beta_quotient(self.beta_rule, j)} = {answer(num(line.beta))}$",
            f"$𝐩{index} = −𝐠{index} + β{index}𝐩{sub(j - 1)} = {answer(col(line.p))}$",
        ]


def products_line(quadratic: Quadratic, line: Line, j: int) -> str:
    """The numerator and the denominator of Eq. (9.31)."""
    g, p = f"𝐠{sub(j)}", f"𝐩{sub(j)}"
    return f"${g}ᵀ{p} = {answer(num(line.g @ line.p))}$,  ${p}ᵀ𝐀{p} = {answer(num(line.bend(quadratic)))}$"


def move_lines(quadratic: Quadratic, lines: list[Line], j: int) -> list[str]:
    move = f"$α{sub(j)} = {answer(num(lines[j].alpha))}$,  $𝐱{sub(j + 1)} = {answer(col(lines[j + 1].x))}$"
    return [products_line(quadratic, lines[j], j), move]


def unbounded_lines(quadratic: Quadratic, line: Line, j: int) -> list[str]:
    lines = [products_line(quadratic, line, j), _("$F$ has a minimum along the line only if $𝐩ᵀ𝐀𝐩 > 0$.")]
    if bend := line.bend(quadratic):
        alpha = f"$α{sub(j)} = {answer(num(-(line.g @ line.p) / bend))}$"
        lines.append(_("Otherwise the rule gives the maximum, at {alpha}.").format(alpha=alpha))
    return lines
