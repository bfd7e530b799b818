"""Conjugate gradient line search.

A line search first finds an interval that contains the minimum. Then it discards one end of the interval at each step.

Do: Go through the steps. Drag the start, the tip of the first direction, or the ends of the first interval.
Book: p. 12-15
Topics: line search, golden section, interval location, bracketing, conjugate gradient
Order: 5
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    VIEW,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Integer,
    Moment,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    norm,
    num,
    pairs,
    path,
    unit,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.optimization.line_search import TAU, SearchRecord
from nndgui.engine.optimization.optimizers import conjugate_gradient, until

from ._conjugate import SEARCH, LineSearching
from ._line_search import Look, looks
from ._line_search_view import REDUCE, bar_height, draw_graph, draw_marks, draw_table, multiple
from ._on_surface import OnSurface
from ._surface import P12_4, EitherSurface
from ._surface_view import MAIN, closer, network_figures, start_handle


class LineSearch(OnSurface[Look]):
    searches = Integer(3, _("line searches"), 1, 10, limits=(1, 100))
    searching = LineSearching()
    epsilon = LineSearching.epsilon.but(group="")
    tolerance = LineSearching.tolerance.but(group="")
    direction = Numbers([], _("first direction"), -1, 1, shape=[2], optional=True, symbol="p", group=SEARCH)
    interval = Numbers([], _("first interval"), 0, 10, shape=[2], optional=True, names=["a", "b"], group=SEARCH)
    ground = EitherSurface()

    first = ("epsilon", "tolerance", "searches")
    opens_at = 7
    pace = 1.5
    presets = {
        "Figure 12.15": {STEP: END},
        "P12.4": P12_4 | {"epsilon": 0.075, "searches": 1},
        "E12.12": {"surface": "quadratic", "hessian": [[1, 0], [0, 2]], "x0": [1, 1], "direction": [1, -1]}
        | {"interval": [0, 1], STEP: 1, VIEW: {"contours": (-0.6, 2.4, -1, 2)}},
    }
    challenges = (
        Challenge(
            _("Choose ε so that the first search finds its interval in three steps."),
            lambda d, r: len(d.first_look.search.probes) == 3,
            {"epsilon": 1.5},
        ),
        Challenge(
            _("Place the start and turn the arrow so that the first search lowers F from above 1 to below 0.05."),
            lambda d, r: d.first_look.start.f > 1 and d.first_look.lowest < 0.05,
            {"x0": [10, 6], "direction": [0, -1]},
        ),
    )

    def check(self) -> None:
        if len(self.direction) and not norm(self.direction):
            raise ValueError("direction: " + _("must not be zero; leave it empty to use −g"))
        if len(self.interval) and self.interval[0] >= self.interval[1]:
            raise ValueError("interval: " + _("a must be below b"))

    @action(_("Automatic"), enabled=lambda demo: len(demo.direction) or len(demo.interval))
    def automatic(self, at: Moment[Look]) -> Changes:
        """Search along −g again, and let the search find its own interval."""
        return {"direction": [], "interval": []}

    @derived
    def first_look(self) -> Look | None:
        return next(self.steps())

    def steps(self) -> Steps[Look]:
        made: list[SearchRecord] = []
        searching, objective = self.searching, self.ground.objective

        def search(function: Any, x: Array, f: float, p: Array) -> SearchRecord:
            given = self.interval.tolist() if len(self.interval) and not made else None
            made.append(searching.search(function, x, f, p, given))
            return made[-1]

        direction = self.direction if len(self.direction) else None
        method = conjugate_gradient(objective, self.ground.x0, searching.formula, searching.reset, search, direction)
        legs = until(method, self.searches)
        start, number = next(legs), 0
        while True:
            try:
                end = next(legs)
            except StopIteration as stop:
                if stop.value == Status.STALLED:
                    yield from looks(number, start, made[-1], start._replace())
                elif not number:
                    yield Look(0, start, search(objective.value, start.x, start.f, start.p), 0, 0, start)
                return stop.value
            yield from looks(number, start, made[-1], end)
            start, number = end, number + 1

    def results(self, at: Moment[Look]) -> dict[str, Any]:
        look = at.step
        bracket = look.brackets[-1] if look.brackets else None
        return {
            "x": look.now.x,
            "f": look.now.f,
            "gradient": look.now.g,
            "iterations": at.k,
            "direction": look.start.p,
            "probes": look.probes[:, 0],
            "f_probes": look.probes[:, 1],
            "interval": look.interval,
            "inner": bracket and (bracket.c, bracket.d),
            "f_inner": bracket and (bracket.f_c, bracket.f_d),
            "distance": look.search.distance if look.moved else None,
        }

    def verdict(self, at: Moment[Look]) -> Verdict:
        look = at.step
        if at.status == Status.DIVERGED:
            return Verdict(_("The search \\bold{diverged}, because $F$ has no minimum along this line."), "bad")
        if look.moved and not look.search.distance:
            return Verdict(_("No point on this line is lower than its start, so $𝐱$ does not move."), "warn")
        if look.moved:
            text = _("Line search {number} lowered the error from {old} to {new}. Evaluations of $F$: {count}.")
            old, new = num(look.start.f), num(look.now.f)
            return Verdict(text.format(number=look.number + 1, old=old, new=new, count=look.search.evaluations), "good")
        if at.status == Status.CONVERGED:
            return Verdict(_("The gradient is zero at the start, so there is no line to search."), "warn")
        return Verdict(self.reducing(look, foretell=not at.asking) if look.reduced else self.locating(look))

    def reducing(self, look: Look, *, foretell: bool) -> str:
        bracket = look.brackets[-1]
        if not foretell:
            text = _("The minimum is in an interval of length {length}.")
        elif not look.next_cut:
            text = _("The interval has length {length}, which is short enough. Next we move to the lowest point.")
        elif bracket.f_c < bracket.f_d:
            text = _("$F$ is lower at $c$ than at $d$, so next we discard the part to the right of $d$.")
        else:
            text = _("$F$ is not lower at $c$ than at $d$, so next we discard the part to the left of $c$.")
        return text.format(length=num(bracket.b - bracket.a, digits=3))

    def locating(self, look: Look) -> str:
        if not look.interval:
            if look.probed:
                text = _("$F$ is still falling at the distance {distance}, so we double the distance.")
                return text.format(distance=num(look.probes[-1, 0]))
            return _("The search tries the distances $ε$, $2ε$, $4ε$ and so on, until $F$ rises.")
        heights = [look.start.f, *look.probes[:, 1]]
        if not look.probed:
            text = _("The search begins with the given interval, from {a} to {b}.")
        elif heights[-1] < heights[-2]:
            text = _("$F$ still falls at the longest distance allowed, so we search from {a} to {b}.")
        else:
            text = _("$F$ has stopped falling, so there is a minimum between {a} and {b}.")
        return text.format(a=num(look.interval[0]), b=num(look.interval[1]))

    def draw(self, stage: Stage, at: Moment[Look]) -> None:
        table = Figure("table", _("Table"), lambda stage, at: draw_table(stage, at.step, at.k))
        stage.show(
            Figure("line", _("F along the line"), self.draw_line),
            Figure("contours", _("Contours"), self.draw_contours, weight=1.6),
            more=[table, *network_figures(self.ground, at.step.now.x)],
            share=0.66,
        )

    def draw_line(self, stage: Stage, at: Moment[Look]) -> None:
        look = at.step
        along = partial(self.ground.along, look.start.x, look.search.u)
        graph = draw_graph(stage, look, along, foretell=not at.asking)
        if not look.number and look.interval and not look.framed:
            self.interval_handles(graph, np.array(look.search.brackets[0][:2]))

    def draw_contours(self, stage: Stage, at: Moment[Look]) -> None:
        look = at.step
        title = _("The line of search {number} on the error surface").format(number=look.number + 1)
        first = at.at(0).step
        window = closer(self.ground, self.ground.window_with(list(first.at(first.search.brackets[0][:2]))))
        plot = self.contour_plot(stage, at, title, window)
        earlier = [one for one in at.steps[: at.k] if one.moved]
        plot.line([look.start.x, plot.reach(look.start.x, look.search.u)[1]], color="ink", width=1.6, dash="dash")
        self.direction_handle(plot, first.start.p)
        if look.interval and not look.moved:
            plot.line(look.at(look.interval), color=REDUCE, width=9, alpha=0.8)
        for one in earlier:
            ends = one.at(one.search.brackets[0][:2])
            draw_marks(plot, one.at(one.probes[:, 0]), one.at(one.inner[:, 0]), ends, alpha=0.55, size=0.8)
        points = np.array([self.ground.x0, *(one.now.x for one in earlier), look.now.x])
        path(plot, points, len(points), color=MAIN)
        if look.brackets and not look.moved:
            middle = look.at(look.brackets[-1][:2]).mean(axis=0)
            plot.label(middle, _("interval"), color=REDUCE, size=1.1, side="below right", gap=10, bold=True)
        else:
            draw_marks(plot, look.at(look.probes[:, 0]), look.at(look.inner[:, 0]), look.at(look.interval or ()))
        start_handle(plot, self.ground, prompt=False)
        plot.prompt(self.ground.x0, _("Drag the start"))

    def direction_handle(self, plot: Plot, p: Array) -> None:
        x0 = self.ground.x0

        def turned(x: Array) -> Changes | None:
            return {"direction": unit(x - x0) * (norm(p) or 1.0)} if norm(x - x0) else None

        tips = x0 + np.linspace(0.4, 0.05, 8)[:, None] * unit(p) * (plot.right - plot.left)
        tip = tips[np.argmax(plot.area.grown(-8).mask(plot.px(tips)))]  # the furthest that is in view
        plot.arrow(x0, tip, color="green", width=1.6)
        plot.handle("direction", tip, turned, color="green", shape="diamond", size=11)
        plot.label(tip, "$𝐩₀$", color="green", size=1.0, side="above left" if p[0] * p[1] > 0 else "above right", gap=9)

    def interval_handles(self, graph: Plot, first: Array) -> None:
        def moved(end: int, point: Array) -> Changes | None:
            interval = replaced(first, end, max(point[0], 0))
            return {"interval": interval} if interval[0] < interval[1] else None

        ends = pairs(first, bar_height(graph, 0))
        graph.line(ends, color=REDUCE, width=2, alpha=0.5)
        graph.handles("end of the first interval", ends, moved, color=REDUCE, size=12, axis="x")

    def working(self, at: Moment[Look]) -> list[str]:
        look = at.step
        direction = "𝐩/‖𝐩‖" if self.searching.normalizes else "𝐩"
        line = f"$𝐮 = {direction} = {col(look.search.u)}$"
        if look.moved:
            move = f"$𝐱 + {answer(num(look.search.distance))}𝐮 = {answer(col(look.now.x))}$"
            return [line, Featured(move), f"$F = {answer(num(look.now.f))}$"]
        if look.brackets:
            return self.section_lines(look)
        lines = [line, f"$F(𝐱) = {num(look.start.f)}$"]
        for i, f in list(enumerate(look.probes[:, 1]))[-4:]:
            value = answer(num(f)) if i == look.probed - 1 else num(f)
            lines.append(f"$F(𝐱 + {multiple(i)}𝐮) = {value}$")
        return [*lines[:-1], Featured(lines[-1])]

    def section_lines(self, look: Look) -> list[str]:
        """The golden section, with more digits as the interval shrinks."""
        bracket = look.brackets[-1]
        place = partial(num, digits=4 + min(look.reduced // 8, 4))
        height = partial(num, digits=look.digits)
        lines = [f"$a = {place(bracket.a)}$,  $b = {place(bracket.b)}$"]
        if look.reduced > 1:
            old = look.brackets[-2]
            lines = [
                "# " + _("Before this step"),
                f"$a = {place(old.a)}$,  $b = {place(old.b)}$",
                f"$F({place(old.c)}) = {height(old.f_c)}$,  $F({place(old.d)}) = {height(old.f_d)}$",
                "# " + _("After one end is discarded"),
                f"$a = {answer(place(bracket.a))}$,  $b = {answer(place(bracket.b))}$",
            ]
        return [
            *lines,
            Featured(f"$c = a + {TAU}(b − a) = {answer(place(bracket.c))}$"),
            Featured(f"$d = b − {TAU}(b − a) = {answer(place(bracket.d))}$"),
            f"$F(c) = {answer(height(bracket.f_c))}$,  $F(d) = {answer(height(bracket.f_d))}$",
        ]
