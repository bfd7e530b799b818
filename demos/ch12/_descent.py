"""The base of the six training methods of chapter 12: the run, further starts, rivals and the headline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    Choice,
    Choices,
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
    diverged,
    ngettext,
    norm,
    num,
    sentences,
    tint,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import replaced
from nndgui.engine.optimization.optimizers import Iterate, until
from nndgui.engine.supervised.error_surface import kind_of_point
from nndgui.model.registry import find

from ..families.search import until_gone
from ..families.window import Window
from ._on_surface import OnSurface
from ._surface import SAFE_SHARE, EitherSurface, NetworkSurface
from ._surface_view import MAIN, closer, network_figures
from ._tracks import ErrorPlot, Track, draw_tracks, recorded

S = TypeVar("S", bound=Iterate)


class Method(NamedTuple):
    abbreviation: str
    name: str
    color: str


METHODS = {
    "nnd12sd1": Method("SDBP", _("Steepest descent"), "violet"),
    "nnd12sd2": Method("SDBP, α = 7", _("Steepest descent with a large rate"), "rose"),
    "nnd12mo": Method("MOBP", _("Momentum"), "green"),
    "nnd12vl": Method("VLBP", _("The variable learning rate"), "teal"),
    "nnd12cg": Method("CGBP", _("Conjugate gradient"), "gold"),
    "nnd12m": Method("LMBP", _("Levenberg-Marquardt"), "ink"),
}
ENDS = {
    "minimum": _("The search is in a \\bold{{local minimum}} from step {k} on, where $F = {f}$."),
    "saddle": _("The search is stuck on a \\bold{{saddle point}} from step {k} on, where $F = {f}$."),
    "maximum": _("The search is stuck on a \\bold{{maximum}} from step {k} on, where $F = {f}$."),
    "flat": _("The search is stuck on a \\bold{{plateau}} from step {k} on, where $F = {f}$."),
    "slope": _("The search is stuck on a \\bold{{slope}} from step {k} on, where $F = {f}$."),
}
CLOSE = 1e-4
"""A search has arrived at a point once F is within this of its value there."""
NEARLY = 0.01
"""A search is near the minimum once only this share of the first excess error is left."""
STEEP = 1e-2
"""A search that rests with a longer gradient has stalled on a slope, because its steps are too coarse."""
MOST_DOTS = 300
"""Later steps are drawn as a line alone."""
START_COLORS = ("purple", "olive", "blue", "brown")
NEW_STARTS = ((0.1, 0.75), (0.85, 0.85), (0.85, 0.1), (0.5, 0.5))
"""As shares of the window."""


class Descent(OnSurface[S]):
    max_steps = Integer(300, _("maximum steps"), 1, 20_000, limits=(0, 50_000), log=True, group="More")
    compare = Choices(
        [],
        _("compare with"),
        {code: method.abbreviation for code, method in METHODS.items()},
        group="More",
        help=_("Run other methods of this chapter from the same start, with their default settings."),
    )
    other_starts = Numbers([], _("further starts"), -5, 15, shape=[(0, 4), 2], symbol="x", group="More")
    error_scale = Choice("linear", _("scale of the error"), {"linear": "F", "log": "log F"}, group="More")
    ground: NetworkSurface = EitherSurface()
    close_up: ClassVar[bool] = False
    """Whether the contours of a single start show only the way to the minimum."""

    def method(self, objective: Any, x0: Array) -> Iterator[S]:
        raise NotImplementedError

    def cost(self, step: S) -> int:
        """How many evaluations of F or its gradient a step took."""
        return 2

    def run_from(self, objective: Any, x0: Array) -> Steps[S]:
        """The method with its stopping rules."""
        return until(self.method(objective, x0), self.max_steps)

    def steps(self) -> Steps[S]:
        return self.run_from(self.ground.objective, self.ground.x0)

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Further starts belong to one pair of parameters."""
        if "pair" in changes:
            changes = {"other_starts": [], **changes}
        return super().follow(changes)

    def results(self, at: Moment[S]) -> dict[str, Any]:
        arrival = next((k for k in self.steps_at_minimum(at) if k <= at.k), None)
        return {"x": at.step.x, "f": at.step.f, "gradient": at.step.g, "iterations": at.k, "arrival": arrival}

    @action(_("Add a start"), enabled=lambda demo: len(demo.other_starts) < len(START_COLORS))
    def add_start(self, at: Moment[S]) -> Changes:
        """Add another start with a path of its own. A right click removes it."""
        left, right, bottom, top = self.ground.window
        across, up = NEW_STARTS[len(self.other_starts)]
        x = (left + across * (right - left), bottom + up * (top - bottom))
        return {"other_starts": np.vstack([self.other_starts, x])}

    # Runs beside the main one

    def from_start(self, index: int) -> Iterator[Track | None]:
        return recorded(self.run_from(self.ground.objective, self.other_starts[index]), self.cost, self.max_steps)

    def by_rival(self, code: str) -> Iterator[Track | None]:
        """On a quadratic, a rival's learning rate is one that suits that quadratic."""
        kind, objective = find(code).load(), self.ground.objective
        values: dict[str, Any] = {"surface": self.ground.surface}
        if isinstance(objective, Quadratic) and "learning_rate" in kind.parameters:
            values["learning_rate"] = SAFE_SHARE * (objective.eigen.max_stable_rate or 1.0)
        rival: Any = kind(values)
        return recorded(rival.run_from(objective, self.ground.x0), rival.cost, rival.max_steps)

    def rivals(self, at: Moment[S]) -> list[Track]:
        """The other methods whose tracks are ready."""
        found = []
        for code in self.compare:
            possible = self.ground.on_network or code != "nnd12m"
            if possible and (track := at.side_result(self.by_rival, code, stale=True)):
                found.append(track._replace(color=METHODS[code].color, name=METHODS[code].name))
        return found

    def further_tracks(self, at: Moment[S]) -> list[Track]:
        """The runs from further starts that are ready."""
        found = []
        for i, color in enumerate(START_COLORS[: len(self.other_starts)]):
            if track := at.side_result(self.from_start, i, stale=True):
                found.append(track._replace(color=color, name=_("Start {number}").format(number=i + 2)))
        return found

    def tracks(self, at: Moment[S]) -> list[Track]:
        """All that is drawn beside the main run."""
        return [track.known(at) for track in (*self.further_tracks(at), *self.rivals(at))]

    # The headline

    @property
    def least_error(self) -> float:
        """F at the global minimum, or −∞ if there is none."""
        lowest = self.ground.lowest
        return self.ground.objective.value(lowest[0]) if len(lowest) else -np.inf

    @property
    def arrival_error(self) -> float:
        """A search is at the minimum while F is below this."""
        return self.least_error + CLOSE

    def at_minimum(self, f: float) -> bool:
        return f < self.arrival_error

    def steps_at_minimum(self, at: Moment[S]) -> list[int]:
        """Among all steps that are ready."""
        return np.flatnonzero(at.series("f") < self.arrival_error).tolist()

    def arrival_sentence(self, name: str, color: str, k: int) -> str:
        """It quotes no F, whose last digits may be those of the rounding."""
        text = ngettext(
            "{name} reaches the minimum in \\bold{{{k} step}}.", "{name} reaches the minimum in \\bold{{{k} steps}}.", k
        )
        return text.format(name=tint(color, name), k=k)

    def contrast(self, at: Moment[S]) -> str:
        """How the first rival ends."""
        rivals = [] if at.asking else self.rivals(at)
        if not rivals:
            return ""
        rival = rivals[0]
        name = tint(rival.color, rival.name)
        if diverged(rival.x[-1]):
            return _("{name} diverges.").format(name=name)
        k = rival.arrival(self.arrival_error)
        if k is None or not self.at_minimum(rival.f[-1]):
            return _("{name} does not get there.").format(name=name)
        return ngettext("{name} needs \\bold{{{k} step}}.", "{name} needs \\bold{{{k} steps}}.", k).format(
            name=name, k=k
        )

    def remark(self, at: Moment[S]) -> str:
        """A sentence on what the search is doing."""
        return ""

    def verdict(self, at: Moment[S]) -> Verdict:
        step, there = at.step, self.steps_at_minimum(at)
        if there and self.at_minimum(at.last.f):
            arrival = self.arrival_sentence(METHODS[self.card.id].name, MAIN, there[0])
            if at.status == Status.RUNNING:
                return Verdict(sentences(self.remark(at), arrival, self.contrast(at)))
            returns = [k for before, k in pairwise(there) if k > before + 1]
            overshoot = _("It stays there from step {k} on.").format(k=returns[-1]) if returns else ""
            return Verdict(sentences(arrival, overshoot, self.contrast(at)), "good")
        values = {"k": at.k, "f": num(step.f, digits=3)}
        if at.status == Status.RUNNING:
            return Verdict(sentences(self.remark(at), _("At step {k}, the error is {f}.").format(**values)))
        if at.status == Status.DIVERGED:
            return Verdict(_("The search \\bold{{diverged}} at step {k}.").format(**values), "bad")
        if at.status == Status.CONVERGED and not at.k:
            return Verdict(_("The gradient is zero at the start, so the search never moves."), "warn")
        if at.status != Status.MAX_STEPS:
            return self.resting_verdict(at)
        if step.f - self.least_error < NEARLY * (at.at(0).step.f - self.least_error) < np.inf:
            return Verdict(
                _("The search is \\bold{{near the minimum}} at step {k}. The error is {f}.").format(**values)
            )
        text = _("At step {k} it has \\bold{{not reached the minimum}}: the error is {f}.").format(**values)
        return Verdict(sentences(self.remark(at), text), "warn")

    def resting_verdict(self, at: Moment[S]) -> Verdict:
        """For a run that has stopped by itself, but not at the global minimum."""
        step = at.step
        kind = kind_of_point(self.ground.objective, step.x) if norm(step.g) < STEEP else "slope"
        arrival = int(np.argmax(np.abs(at.series("f") - step.f) < CLOSE))
        return Verdict(ENDS[kind].format(k=arrival, f=num(step.f, digits=3)), "warn")

    # Pictures

    def network_figures(self, at: Moment[S]) -> list[Figure]:
        return network_figures(self.ground, at.glide("x"))

    def window(self, worked: Sequence[Array]) -> Window:
        whole = self.ground.window_with(worked)
        return closer(self.ground, whole) if self.close_up and not len(self.other_starts) else whole

    def name_at_tip(self, rival: Track, k: int) -> str:
        """The label of a single rival, where it stands at step k."""
        return rival.name

    def surface_plot(self, stage: Stage, at: Moment[S], title: str, worked: Sequence[Array] = ()) -> Plot:
        """The contours with all paths but the main one."""
        window = self.window(worked)
        plot = self.contour_plot(stage, at, title, window)
        starts, rivals = self.other_starts, [track.known(at) for track in self.rivals(at)]
        if is_alone := len(rivals) == 1:
            rivals = [rivals[0]._replace(name=self.name_at_tip(rivals[0], at.k))]
        draw_tracks(plot, at, rivals, at_tip=is_alone)
        for track in self.further_tracks(at):
            draw_tracks(plot, at, [track.known(at)._replace(name="")], at_tip=False)
            plot.label(track.x[0], track.name, color=track.color, size=1.1, side="above", gap=12, bold=True)
        plot.handles(
            "other start",
            starts,
            lambda i, x: {"other_starts": replaced(starts, i, x)},
            color=START_COLORS[: len(starts)],
            remove=lambda i, x: {"other_starts": np.delete(starts, i, axis=0)},
        )
        return plot

    def route(self, plot: Plot, at: Moment[S]) -> tuple[Array, Array]:
        """As much of the main path as is drawn, and the part of it that has been travelled."""
        x = until_gone(plot, at.series("x")) if at.outcome == Status.DIVERGED else at.series("x")
        return x, np.vstack([x[: at.k], at.glide("x")]) if at.k < len(x) else x

    def draw_path(self, plot: Plot, at: Moment[S]) -> None:
        """Bold with a dot per step as far as it has been travelled, and lighter beyond."""
        x, travelled = self.route(plot, at)
        plot.offer(x, MAIN)
        if at.k < len(x) - 1:
            plot.line(x[at.k :], color=MAIN, width=2.2, alpha=0.55)
        plot.line(travelled, color=MAIN, width=3.2)
        plot.dots(travelled[:MOST_DOTS], color=MAIN, size=6)
        plot.dots(travelled[-1], color=MAIN, size=13)
        plot.pointer_to(travelled, color=MAIN)

    def error_plot(self, title: str) -> ErrorPlot:
        return ErrorPlot(title, self.arrival_error, log_error=self.error_scale == "log")

    def draw_errors(self, stage: Stage, at: Moment[S], how: ErrorPlot) -> Plot:
        costs: Sequence[int] = [self.cost(step) for step in at.steps] if how.by_evaluations else [0]
        name = _("Start 1") if len(self.other_starts) and not self.compare else METHODS[self.card.id].name
        main = Track(at.series("x"), at.series("f"), np.cumsum(costs) - costs[0], self.max_steps, MAIN, name)
        return how.draw(stage, at, main, self.tracks(at))
