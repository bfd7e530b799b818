"""Learning without gradients.

Gradient descent settles in the nearest hollow. Chance can leave it, at a price in evaluations.

Do: Drag the start. Click anywhere to propose a move of one weight to the random search, and see whether it is kept.
Topics: random search, genetic algorithm, local minimum, global minimum, temperature, evolution
Order: 1
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.gradient_free import (
    BOUND,
    Best,
    Generation,
    Walk,
    bounded,
    bounded_descent,
    genetic_search,
    random_search,
)
from nndgui.engine.landscapes import Landscape, Ripples, SineNeuron
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, num, tint, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from . import _search_view as view


class Step(NamedTuple):
    gradient: Best
    random: Walk
    genetic: Generation

    @property
    def bests(self) -> list[Best]:
        return [self.gradient, Best(self.random.x, self.random.f), Best(self.genetic.x, self.genetic.f)]


class RandomSearch(Demo[Step]):
    step_size = Number(1, "step size", 0.01, 3, help="The standard deviation of a random change.")
    temperature = Number(0, "temperature T", 0, 3, help="A change that raises F is kept with probability exp(−ΔF/T).")
    population = Integer(20, "population", 1, 100, limits=(1, 200), help="Also the number of random trials in a step.")
    learning_rate = Number(0.05, "learning rate α", 0, 3)
    surface = Choice("ripples", "surface", {"ripples": "ripples", "neuron": "a sine neuron"})
    ripple = Number(1, "ripple", 0, 2)
    mutation = Number(0.2, "mutation probability", 0, 1, limits=(0, 1), group="More")
    x0 = Numbers([4.4, -3.8], "start x₀", -6, 6, shape=[2], symbol="x", group="More")
    moves = Numbers(
        [], "own moves", -6, 6, shape=[(0, 200), 2], names=["weight (0 or 1)", "change"], group="More",
        help="They replace the first random proposals.",
    )  # fmt: skip
    max_steps = Integer(100, "most steps", 1, 1000, limits=(0, 2000), group="More")
    seed = Seed(group="More")
    show_surface = Switch(False, "Surface", place="stage")
    against = Choice("step", "plot against", {"step": "Steps", "evaluations": "Evaluations"}, place="stage")
    many_starts = Switch(False, "Try 100 starts", place="stage", help="How often does each method end below 0.1?")

    presets = {
        "Trapped": {},
        "Timid": {"step_size": 0.1},
        "Warm": {"step_size": 0.3, "temperature": 1},
        "Smooth bowl": {"ripple": 0, "learning_rate": 2},
        "Fitting a sine": {"surface": "neuron", "learning_rate": 0.3},
    }
    challenges = (
        Challenge(
            "Leave the ripples in, and find a start from which gradient descent reaches the bottom.",
            lambda d, r: d.surface == "ripples" and d.ripple >= 1 and r["gradient_f"] < view.GOAL,
            {"x0": [0.5, -0.5]},
        ),
        Challenge(
            "With a step size of 0.3 or less, get the random search below 0.1.",
            lambda d, r: d.step_size <= 0.3 and d.ripple >= 1 and r["random_f"] < view.GOAL < r["gradient_f"],
            {"step_size": 0.3, "temperature": 1},
        ),
    )

    def check(self) -> None:
        if not np.isin(self.moves[:, 0], (0, 1)).all():
            raise ValueError("moves: each row must start with the index of a weight, 0 or 1")

    def adjust(self) -> dict[str, Adjust]:
        return {"ripple": Adjust(enabled=self.surface == "ripples")}

    @action("Clear moves", enabled=lambda demo: len(demo.moves))
    def clear_moves(self, at: Moment[Step]) -> Changes:
        """Forget the moves that you have proposed."""
        return {"moves": []}

    @derived
    def landscape(self) -> Landscape:
        return Ripples(self.ripple) if self.surface == "ripples" else SineNeuron()

    def search(self, x: Array, moves: Array, *attempt: int) -> Iterator[Step]:
        f, size, spread = self.landscape, self.population, self.step_size
        gradient = bounded_descent(f, x, self.learning_rate)
        walk = random_search(f, x, size, spread, self.temperature, stream(self.seed, "trials", *attempt), moves)
        genetic = genetic_search(f, x, size, spread, self.mutation, stream(self.seed, "genes", *attempt))
        return islice(map(Step, gradient, walk, genetic), self.max_steps + 1)

    def steps(self) -> Steps[Step]:
        yield from self.search(bounded(self.x0), self.moves)
        return "max_steps"

    def from_many_starts(self) -> Iterator[Array | None]:
        """Each method's last F, with a row for each random start so far."""
        ends = []
        for attempt, x in enumerate(stream(self.seed, "starts").uniform(-BOUND, BOUND, (100, 2)), 1):
            for step in self.search(x, np.empty((0, 2)), attempt):
                last = [method.f for method in step.bests]
                yield None
            ends.append(last)
            yield np.array(ends)

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        found = {f"{name}_{field}": getattr(best, field) for name, best in at.step._asdict().items() for field in "xf"}
        return found | {"accepted": at.step.random.accepted}

    def verdict(self, at: Moment[Step]) -> Verdict:
        gradient, walk, genetic = at.step
        if not at.k:
            others = f", the genetic one with {count(self.population - 1, 'random point')} too" * (self.population > 1)
            return Verdict(f"Three searches start at $𝐱₀${others}. Which will find the bottom?")
        if gradient.f < view.GOAL:
            return Verdict("\\bold{Gradient descent finds the bottom,} at only one evaluation a step.", "good")
        stuck = np.abs(self.landscape.gradient(gradient.x)).max() < 0.01
        said = f"\\bold{{Gradient descent is {'trapped ' * bool(stuck)}at $F = {num(gradient.f, 3)}$.}}"
        if found := [name for name, best in (("random", walk), ("genetic", genetic)) if best.f < view.GOAL]:
            who = "The other two reach" if found[1:] else f"The {found[0]} search reaches"
            return Verdict(f"{said} {who} the bottom.", "good")
        if at.status == "running":
            return Verdict(f"{said} The others are still searching.")
        return Verdict(f"{said} Chance has not found the bottom either.", "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        view.draw(self, stage, at)

    def working(self, at: Moment[Step]) -> list[str]:
        gradient, walk, genetic = at.step
        g = np.round(self.landscape.gradient(gradient.x), 3)
        formula = f"Σ[0.1xᵢ² + {num(self.ripple) * (self.ripple != 1)}(1 − cos 3xᵢ)]"
        lines = [
            f"$F = {formula if self.surface == 'ripples' else 'mean (sin(2p + 1) − a)²'}$",
            f"${tint(view.COLORS[0], '𝐱 − α∇F')} = {col(gradient.x, 3)} − {num(self.learning_rate)}{col(g, 3)}$",
        ]
        if at.k:
            start = walk.trials[:-1][walk.kept[:-1]][-1] if walk.kept[:-1].any() else at.previous.random.here
            rise = float(self.landscape(walk.trials[-1]) - self.landscape(start))
            chance = 1 if rise < 0 else np.exp(-rise / self.temperature) if self.temperature else 0
            lines += [
                f"# Random: {walk.accepted} of {count(at.k * self.population, 'trial')} kept",
                f"The last, ${tup(walk.trials[-1], 3)}$, has $ΔF = {num(rise, 3)}$ and a {chance:.0%} chance "
                f"to be kept. It is {'kept' if walk.kept[-1] else 'rejected'}.",
            ]
        return [*lines, "# Genetic: the best member", f"$F({tup(genetic.x, 3)}) = {num(genetic.f, 3)}$"]
