"""The pictures of the three searches."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import STEP, Array, Axis, Changes, Moment, Panel, Plot, Stage, Trace, _, history, num, path, span
from nndgui.engine.optimization.gradient_free import Best, Generation, Walk
from nndgui.engine.optimization.landscapes import Landscape, SineNeuron
from nndgui.picture.sketch import Side

GOAL = 0.1
"""Only the global minimum is lower than this."""
TAIL = 2000
"""How many of the walker's latest moves are drawn."""
LEAST_SHOWN = 1e-6


class Step(NamedTuple):
    gradient: Best
    random: Walk
    genetic: Generation

    @property
    def bests(self) -> list[Best]:
        return [self.gradient, Best(self.random.x, self.random.f), Best(self.genetic.x, self.genetic.f)]


class Method(NamedTuple):
    name: str
    color: str
    side: Side
    """Where its name stands, seen from its best point."""
    size: float
    """Of its star. The sizes differ, so that stars at the same point can all be seen."""


GRADIENT = Method(_("gradient descent"), "orange", "below", 28)
RANDOM = Method(_("random search"), "purple", "right", 38)
GENETIC = Method(_("genetic search"), "green", "left", 20)
METHODS = (GRADIENT, RANDOM, GENETIC)


def evaluations(population: int, k: Any) -> Array:
    """How many points each method has evaluated by step k."""
    return np.array([1 + k, 1 + k * population, population + k * (population - 1)])


def _trials(at: Moment[Step]) -> tuple[Array, Array]:
    """Every point that the random search has tried in the steps that are ready, and whether it kept each."""
    return at.series("random.trials")[1:].reshape(-1, 2), at.series("random.kept")[1:].ravel() > 0


def draw_searches(panel: Panel, at: Moment[Step], lift: Callable[[Array], Array], *, labeled: bool = True) -> None:
    """The paths and the population. `lift` turns rows of weights into the panel's points."""
    walk, genetic = at.step.random, at.step.genetic
    done = at.k * len(walk.kept)
    trials, kept = (values[:done] for values in _trials(at))
    way = lift(np.vstack([at.at(0).step.random.here, trials[kept]])[-TAIL:])
    is_short = len(way) < 60
    if at.k:
        panel.dots(
            lift(walk.trials[~walk.kept]), color=RANDOM.color, size=7, shape="cross", alpha=0.5, name=_("rejected")
        )
    panel.dots(lift(genetic.members), color=GENETIC.color, size=7, alpha=0.5, name=_("population"))
    panel.line(way, color=RANDOM.color, width=3.2 if is_short else 1, pin=True)
    panel.dots(way if is_short else way[-1], color=RANDOM.color, size=8)
    path(panel, lift(at.series("gradient.x")), at.k, color=GRADIENT.color, dots=False)
    bests = lift(np.array([best.x for best in at.step.bests]))
    for method, best in zip(METHODS, bests, strict=True):
        panel.dots(best, color=method.color, size=method.size, shape="star")
        if labeled and at.k:
            gap = 16 if method is GRADIENT else 36
            panel.label(best, method.name, color=method.color, size=1.2, side=method.side, gap=gap, bold=True)
        else:
            panel.key(method.name, method.color, style="star")


def propose_moves(plot: Plot, at: Moment[Step], surface: Landscape, moves: Array) -> None:
    """Draw the moves proposed by hand. A click adds one, for the weight in which it differs more from the last."""
    trials, kept = (values[: len(moves)] for values in _trials(at))
    here = at.at(0).step.random.here
    for number, (trial, is_kept) in enumerate(zip(trials, kept, strict=True), 1):
        plot.arrow(here, trial, color=RANDOM.color, width=2, dash="" if is_kept else "dash")
        if number == len(trials):
            said = _("$ΔF = {rise}$: kept") if is_kept else _("$ΔF = {rise}$: rejected")
            rise = num(float(surface(trial) - surface(here)), digits=3)
            plot.label(trial, said.format(rise=rise), color=RANDOM.color, size=1.1)
        if is_kept:
            here = trial
    if len(trials):
        plot.dots(here, color="ink", size=20, shape="ring")

    def propose(point: Array) -> Changes:
        i = int(np.abs(point - here).argmax())
        longer = np.vstack([moves, [i, round(point[i] - here[i], 2)]])
        return {"moves": longer, STEP: math.ceil(len(longer) / len(at.step.random.kept))}

    plot.background("propose a move", click=propose)


def draw_progress(stage: Stage, at: Moment[Step], population: int, *, by_step: bool) -> None:
    lowest = [np.maximum(np.minimum.accumulate(at.series(f"{name}.f")), LEAST_SHOWN) for name in Step._fields]
    title, least = _("The lowest $F$ that each has found"), (0.01, 10)
    if by_step:
        traces = [Trace(values, color=method.color) for values, method in zip(lowest, METHODS, strict=True)]
        plot = history(stage, at, "progress", title, traces, log=True, log_steps=True, least=least)
        places = np.tile(np.arange(at.count) + 1, (len(METHODS), 1))
    else:
        places = evaluations(population, np.arange(at.count))
        across = Axis(_("evaluations of $F$"), 1, max(places.max(), 10), log=True)
        plot = stage.plot("progress", title, across, Axis("", *span(*lowest, least=least, log=True), log=True))
        for spent, values, method in zip(places, lowest, METHODS, strict=True):
            plot.curve(spent, values, color=method.color, width=1.5, alpha=0.3, pin=True)
            plot.curve(spent[: at.k + 1], values[: at.k + 1], color=method.color)
            plot.dots((spent[at.k], values[at.k]), color=method.color)
    for place, values, method in zip(places, lowest, METHODS, strict=True):
        plot.label((place[at.k], values[at.k]), method.name, color=method.color, size=1.1, bold=True)
    plot.hline(GOAL)
    plot.label((plot.left, GOAL), _("below: near the\nglobal minimum"), color="muted", side="below right")


def draw_curves(stage: Stage, at: Moment[Step]) -> None:
    plot = stage.plot(
        "curves", _("The best output of each search, $a = sin(x₁p + x₂)$"), ("$p$", -2, 2), ("", -1.2, 1.2)
    )
    p = plot.across(121)
    plot.dots(np.column_stack([SineNeuron.p, SineNeuron.t]), color="ink", size=6, name=_("targets"))
    for best, method, width in zip(at.step.bests, METHODS, (6, 2.5, 2), strict=True):
        plot.curve(p, np.sin(best.x[0] * p + best.x[1]), color=method.color, width=width)


def draw_standing(stage: Stage, at: Moment[Step], population: int) -> None:
    rows = [
        [method.name, best.f, *np.round(best.x, 2), str(spent)]
        for method, best, spent in zip(METHODS, at.step.bests, evaluations(population, at.k), strict=True)
    ]
    stage.table(
        "standing",
        _("The best point of each search"),
        ["", "$F$", "$x₁$", "$x₂$", _("evaluations")],
        len(rows),
        lambda i: rows[i],
        colors=lambda i: METHODS[i].color,
        shares=[5.5, 3.5, 2, 2, 4],
        digits=3,
    )


def draw_shares(stage: Stage, ends: Array | None) -> None:
    """`ends` has each method's last F, with a row for each start."""
    ends = np.empty((0, len(METHODS))) if ends is None else ends
    shares = 100 * (ends < GOAL).sum(axis=0) / max(len(ends), 1)
    rows = Axis("", 2.6, -0.6, ticks={i: method.name for i, method in enumerate(METHODS)})
    plot = stage.plot("starts", _("Successes from {n} starts").format(n=len(ends)), ("%", 0, 100), rows)
    plot.bars(range(len(METHODS)), shares, color=[method.color for method in METHODS], sideways=True)
    for i, share in enumerate(shares):
        inside = share > 70
        plot.text((share, i), f"{share:.0f}%", color="paper" if inside else "ink", side="left" if inside else "right")
