"""What the two feature maps share: their inputs, their start, and their run."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.competitive import net_inputs, winner
from nndgui.engine.feature_map import (
    CHECKPOINT,
    Training,
    annealed,
    crossings,
    grid_distances,
    grid_links,
    grid_places,
    quantization_error,
)
from nndgui.model.demo import Changes, Steps, Verdict, action, derived
from nndgui.model.notation import count, num, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.run import Moment

from ._presenting import NET_INPUT, Presenting, kohonen_lines, symbol

MOST_INPUTS, MOST_NEURONS, MOST_STEPS = 10_000, 400, 100_000
REGIONS: dict[str, Callable[[Array, Array], Array]] = {
    "square": lambda x, y: np.isfinite(x),
    "l_shape": lambda x, y: (x < 0) | (y > 0),
    "two_patches": lambda x, y: (np.abs(x) > 0.25) & (np.abs(y) < 0.2),
    "ring": lambda x, y: np.abs(np.hypot(x, y) - 0.4) <= 0.1,
}


def lifted(xy: Array) -> Array:
    """Rows [x, y, 1], scaled to length 1."""
    rows = np.column_stack([xy, np.ones(len(xy))])
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


class State:
    """A map after step k, replayed from the run's checkpoints."""

    def __init__(self, training: Training, links: Array, k: int) -> None:
        self.training, self.links, self.k = training, links, k
        self.w = training.weights(k)
        self.before = training.weights(k - 1) if k else self.w
        self.p = training.points[training.order[k - 1]] if k else None
        self.n = None if self.p is None else net_inputs(self.before, self.p, training.kind)
        self.winner = None if self.n is None else int(winner(self.n))
        self.neighbors = None if self.winner is None else training.neighborhood(self.winner, k - 1)

    @cached_property
    def error(self) -> float:
        return quantization_error(self.w, self.training.points)

    @cached_property
    def crossings(self) -> Array:
        return crossings(self.w[:, :2], self.links)


class Tick(NamedTuple):
    """A step keeps no weights of its own. `errors` has a (step, error) for some of the steps up to this one."""

    training: Training
    errors: tuple[tuple[int, float], ...]


class FeatureMap(Presenting[Tick]):
    radius = Number(10, "initial radius d", 0, 20, help="Neurons this far from the winner, or nearer, learn with it.")
    learning_rate = Presenting.learning_rate.but(1, label="initial learning rate α")
    neighbor_share = Number(0.5, "neighbors' share of α", 0, 1, limits=(0, 1), help="The book's rule has share 1.")
    region = Choice("square", "region", {name: name.replace("l_", "L ").replace("_", " ") for name in REGIONS})
    start = Choice("center", "start", ["center", "random"])
    rate_decay = Number(0.998, "α's factor per step", 0.99, 1, limits=(0, 1), group="More")
    radius_decay = Number(0.995, "d's factor per step", 0.99, 1, limits=(0, 1), group="More")
    net_input = NET_INPUT.but("distance", group="More")
    samples = Integer(1000, "inputs drawn", 10, 5000, limits=(1, MOST_INPUTS), group="More")
    points = Numbers([], "own inputs p", -0.6, 0.6, shape=[(0, MOST_INPUTS), (2, 3)], group="More")
    w = Numbers([], "own initial prototypes W", -0.6, 0.6, shape=[(0, MOST_NEURONS), (2, 3)], symbol="w", group="More")
    max_steps = Presenting.max_steps.but(3000, hi=20000, limits=(1, MOST_STEPS))
    order = Presenting.order.but(shape=[(0, MOST_STEPS)])
    tool = Choice(
        "point",
        "tool",
        {"point": "Point", "paint": "Paint", "erase": "Erase", "draw": "Draw anew"},
        place="stage",
        help="Point at inputs, paint more, erase some, or replace them all with one stroke.",
    )

    pace = 200
    stride = 500

    @property
    def grid(self) -> tuple[int, int]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return self.grid[0] * self.grid[1]

    @derived
    def drawn(self) -> Array:
        rng, xy = stream(self.seed, "inputs"), np.empty((0, 2))
        while len(xy) < self.samples:
            more = rng.uniform(-0.5, 0.5, (1000, 2))
            xy = np.vstack([xy, more[REGIONS[self.region](*more.T)]])
        return lifted(xy[: self.samples])

    @property
    def inputs(self) -> Array:
        return self.points if len(self.points) else self.drawn

    @derived
    def initial(self) -> Array:
        if len(self.w):
            return self.w
        xy = np.zeros((self.size, 2))
        if self.start == "random":
            xy = stream(self.seed, "weights").uniform(-0.5, 0.5, xy.shape)
        elif self.start == "twisted":
            v, u = (2 * grid_places(*self.grid) / np.maximum(np.subtract(self.grid, 1), 1) - 1).T
            xy = 0.4 * np.column_stack([u * v, v])
        return lifted(xy) if self.inputs.shape[1] == 3 else xy

    @derived
    def links(self) -> Array:
        return grid_links(*self.grid)

    @derived
    def apart(self) -> Array:
        return grid_distances(*self.grid)

    def check(self) -> None:
        super().check()
        columns = self.points.shape[1] if len(self.points) else 3
        if len(self.w) and self.w.shape != (self.size, columns):
            raise ValueError(f"w: needs {count(self.size, 'row')} of {columns} numbers, a row for each neuron, or none")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A control that describes the inputs or the start takes over from those made by hand."""
        if changes.keys() & {"region", "samples"}:
            changes = {"points": [], "order": [], **changes}
        points = changes.get("points", self.points)
        columns = np.shape(points)[-1] if np.ndim(points) == 2 and len(points) else 3
        if changes.keys() & {"hidden", "rows", "columns", "start"} or self.w.shape[1] != columns:
            changes.setdefault("w", [])
        return super().follow(changes)

    @action("Play 500")
    def play_some(self, at: Moment[Tick]) -> Changes:
        """Play 500 steps. After the last, start again."""
        return super().play_some(at)

    def steps(self) -> Steps[Tick]:
        order, last = self.schedule, len(self.schedule)
        rates = annealed(self.learning_rate, 0.01, self.rate_decay, last)
        radii = annealed(self.radius, 1, self.radius_decay, last)
        training = Training(
            self.initial, self.inputs, order, self.apart, rates, radii, self.neighbor_share, self.net_input
        )
        tick, every = Tick(training, ()), CHECKPOINT * -(-last // (50 * CHECKPOINT)) if last > 50 else 1
        for k in range(last + 1):
            if k % every == 0 or k == last:
                tick = Tick(training, (*tick.errors, (k, quantization_error(training.weights(k), self.inputs))))
            elif k % CHECKPOINT == 0:
                training.weights(k)
            yield tick
        return self.ending

    @derived
    def _shown(self) -> list[State]:
        """The state last asked for, which the picture, the verdict and the working all want."""
        return []

    def state(self, at: Moment[Tick]) -> State:
        shown = self._shown
        if not shown or shown[0].k != at.k or shown[0].training is not at.step.training:
            shown[:] = [State(at.step.training, self.links, at.k)]
        return shown[0]

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        state = self.state(at)
        return {name: getattr(state, name) for name in ("w", "n", "winner", "neighbors")} | {
            "learning_rate": state.training.rates[at.k],
            "radius": state.training.radii[at.k],
            "error": lambda: state.error,
            "crossings": lambda: len(state.crossings),
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        state = self.state(at)
        if state.neighbors is None or state.winner is None:
            return Verdict(f"{count(self.size, 'neuron')}, before any learning. Press play and watch the map unfold.")
        if at.status == "running" or at.k < 10:
            if len(state.neighbors) == 1 or not self.neighbor_share:
                return Verdict(f"Neuron {state.winner + 1} wins, and moves toward the input alone.")
            others = count(len(state.neighbors) - 1, "neighbor")
            return Verdict(f"Neuron {state.winner + 1} wins, and takes {others} along toward the input.")
        error = f"An input is on average {num(at.step.errors[-1][1], 2)} from its prototype."
        if crossed := len(state.crossings):
            fault = "Tangled" if min(self.grid) == 1 or crossed > len(self.links) else "Twisted"
            return Verdict(f"\\bold{{{fault}:}} links cross in {count(crossed, 'place')}. {error}", "warn")
        return Verdict(f"\\bold{{In order:}} no links cross. {error}", "good")

    def working(self, at: Moment[Tick]) -> list[str]:
        state, rates, radii = self.state(at), at.step.training.rates, at.step.training.radii
        rule = "$ᵢ𝐰 ← ᵢ𝐰 + α(𝐩 − ᵢ𝐰)$"
        if (i := state.winner) is None or state.p is None or state.neighbors is None:
            return [rule, f"for the winner, and at {num(self.neighbor_share)}$α$ for all within $d$ of it"]
        near = tup(state.neighbors[:7] + 1)[1:-1] + ", …" * (len(state.neighbors) > 7)
        return [
            f"$α = {num(rates[at.k - 1], 3)}$,  $d = {num(radii[at.k - 1], 3)}$",
            f"# Neuron {i + 1} wins. Its neighborhood:",
            near,
            *kohonen_lines(symbol(i), state.before[i], state.p, rates[at.k - 1], state.w[i]),
        ]
