"""The picture of the three searches."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.gradient_free import BOUND, bounded
from nndgui.engine.landscapes import SineNeuron
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Panel, Plot, Stage, span
from nndgui.picture.history import Trace, history, path
from nndgui.picture.sketch import Side

if TYPE_CHECKING:
    from .random_search import RandomSearch, Step

NAMES = ("gradient", "random", "genetic")
COLORS = ("orange", "purple", "green")
SIDES: tuple[Side, ...] = ("below", "above left", "above right")
GOAL = 0.1
TAIL = 2000
"""How many of the walker's latest moves are drawn."""


def draw(demo: RandomSearch, stage: Stage, at: Moment[Step]) -> None:
    lower = ["curves"] * (demo.surface == "neuron") + ["starts"] * demo.many_starts
    middle, last = (lower[0], lower[-1]) if lower else ("progress", "progress")
    rows = "map progress", f"map {middle}", f"map {last}", f"standing {last}"
    if stage.is_wide():
        top = " ".join(["progress", *lower])
        stage.layout(
            f"map {top}",
            "map" + " standing" * (1 + len(lower)),
            widths=(1.2 + 0.5 * len(lower), *[1] * (1 + len(lower))),
            heights=(2.9, 1),
        )
    else:
        stage.layout(*rows, widths=(1.4, 1), heights=(2.3, 1.7, 0.4, 1.3))
    _map(demo, stage, at)
    _progress(demo, stage, at)
    if "curves" in lower:
        plot = stage.plot("curves", "$a = sin(x₁p + x₂)$", ("$p$", -2, 2), ("", -1.2, 1.2))
        p = plot.across(121)
        plot.dots(np.column_stack([SineNeuron.p, SineNeuron.t]), "ink", 6, name="targets")
        for best, color, width in zip(at.step.bests, COLORS, (6, 2.5, 2), strict=True):
            plot.curve(p, np.sin(best.x[0] * p + best.x[1]), color, width)
    if "starts" in lower:
        _shares(stage, at.later(demo.from_many_starts))
    cost = _evaluations(demo, np.array([at.k]))[:, 0]
    table = [
        [name, best.f, *np.round(best.x, 2), str(n)] for name, best, n in zip(NAMES, at.step.bests, cost, strict=True)
    ]
    columns = ["", "$F$", "$x₁$", "$x₂$", "evaluations"]
    stage.table(
        "standing", "", columns, 3, table.__getitem__, colors=COLORS.__getitem__, shares=[3, 4, 2, 2, 4], digits=3
    )


def _map(demo: RandomSearch, stage: Stage, at: Moment[Step]) -> None:
    f, start, (_, walk, genetic) = demo.landscape, bounded(demo.x0), at.step
    x, y = ("$x₁$", -BOUND, BOUND), ("$x₂$", -BOUND, BOUND)
    trials, kept = at.series("random.trials")[1:].reshape(-1, 2), at.series("random.kept")[1:].ravel() > 0
    done = at.k * demo.population
    panel: Panel
    if demo.show_surface:
        top = 7.2 + 4 * demo.ripple if demo.surface == "ripples" else 2.2
        panel = box = stage.space("map", "", x, y, ("$F$", 0, top))
        box.surface(f, cells=30)
    else:
        panel = plot = stage.plot("map", "", x, y, square=True)
        plot.contours(f, 6, "edge", cells=80)

    def on(points: Array) -> Array:
        rows = np.atleast_2d(points)
        return np.column_stack([rows, f(rows)]) if demo.show_surface else rows

    recent = slice(max(done - max(demo.population, 40), 0), done)
    panel.dots(on(genetic.members), COLORS[2], 7, alpha=0.6, name="genetic")
    panel.dots(on(trials[recent][~kept[recent]]), COLORS[1], 8, shape="cross", alpha=0.7, name="rejected")
    way = on(np.vstack([start, trials[:done][kept[:done]]])[-TAIL:])
    panel.line(way, COLORS[1], 2 if len(way) < 60 else 1, name="random", pin=True)
    panel.dots(way[-1], COLORS[1], 8)
    path(panel, on(at.series("gradient.x")), at.k, COLORS[0], name="gradient", dots=False)
    panel.dots(on(genetic.x), COLORS[2], 20, shape="star")
    panel.dots(on(walk.x), COLORS[1], 11, shape="diamond")
    if at.k and not len(demo.moves):
        for name, best, color, side in zip(NAMES, at.step.bests, COLORS, SIDES, strict=True):
            panel.label(on(best.x)[0], name, color, 1.05, side, gap=12, bold=True)
    if not demo.show_surface:
        _own_moves(demo, plot, start, trials[: len(demo.moves)], kept)
        plot.handle("start", start, lambda x: {"x0": x}, "ink", label="$𝐱₀$", size=13)


def _own_moves(demo: RandomSearch, plot: Plot, here: Array, trials: Array, kept: Array) -> None:
    """The moves proposed by hand. The next one changes the weight in which a click differs more from `here`."""
    for number, (trial, good) in enumerate(zip(trials, kept, strict=False), 1):
        plot.arrow(here, trial, "ink" if good else "bad", 1.8, dash="" if good else "dash")
        if number == len(trials):
            rise = float(demo.landscape(trial) - demo.landscape(here))
            plot.label(trial, f"$ΔF = {num(rise, 3)}$: {'kept' if good else 'rejected'}", "ink" if good else "bad")
        here = trial if good else here
    if len(trials):
        plot.dots(here, "ink", 20, shape="ring")

    def propose(point: Array) -> Changes:
        i = int(np.abs(point - here).argmax())
        moves = np.vstack([demo.moves, [i, round(point[i] - here[i], 2)]])
        return {"moves": moves, STEP: -(-len(moves) // demo.population)}

    plot.background("propose a move", click=propose)


def _evaluations(demo: RandomSearch, k: Array) -> Array:
    """How many points each method has evaluated by step k."""
    size = demo.population
    return np.array([1 + k, 1 + k * size, size + k * (size - 1)])


def _progress(demo: RandomSearch, stage: Stage, at: Moment[Step]) -> None:
    best = [np.maximum(np.minimum.accumulate(at.series(f"{name}.f")), 1e-6) for name in NAMES]
    if demo.against == "step":
        # The random search often shares a hollow with gradient descent, whose dashes then lie on top.
        traces = [Trace(best[i], COLORS[i], dash="" if i else "dash") for i in (2, 1, 0)]
        plot = history(stage, at, "progress", "Best $F$ so far", traces, log=True, least=(0.01, 10))
    else:
        cost = _evaluations(demo, np.arange(at.count))
        x = Axis("evaluations", 1, max(cost.max(), 10), log=True)
        plot = stage.plot("progress", "Best $F$ so far", x, Axis("", *span(*best, least=(0.01, 10), log=True), True))
        for spent, values, color in zip(cost, best, COLORS, strict=True):
            plot.curve(spent, values, color, 1.5, alpha=0.3, pin=True)
            plot.curve(spent[: at.k + 1], values[: at.k + 1], color)
            plot.dots((spent[at.k], values[at.k]), color)
    plot.hline(GOAL, label="bottom")


def _shares(stage: Stage, ends: Array | None) -> None:
    ends = np.empty((0, 3)) if ends is None else ends
    wins = (ends < GOAL).sum(axis=0)
    rows = Axis("", 2.6, -0.6, ticks=dict(enumerate(NAMES)))
    plot = stage.plot("starts", f"Below {GOAL} from {len(ends)} starts", ("", 0, 100), rows)
    shares = 100 * wins / max(len(ends), 1)
    plot.bars(range(3), shares, COLORS, sideways=True)
    for i, share in enumerate(shares):
        inside = share > 70
        plot.text((share, i), f"{share:.0f}%", "paper" if inside else "ink", side="left" if inside else "right")
