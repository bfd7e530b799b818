"""The traveling salesman.

Accepting some worse tours while cooling usually beats accepting none.

Do: Drag a city, or click to add one. Click two edges to see what exchanging them would cost. Under Your tour, click
out a route and try to win.
Topics: simulated annealing, Metropolis, travelling salesman, TSP, Hopfield-Tank, optimization, 2-opt
Order: 2
"""

import math
from itertools import islice
from typing import Any

import numpy as np

from nndgui.engine import salesman
from nndgui.engine.arrays import Array, stream
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, num
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._tours_view import MOST, Race, ToursView

VIEWS = {"tours": "Tours", "cooling": "Cooling", "network": "Hopfield-Tank", "yours": "Your tour"}
HEAT: Any = {"log": True, "positive": True, "limits": (1e-6, 1000)}
MOST_STEPS = 10_000
QUENCH = 10
"""A cooling of fewer steps than this is called too fast."""
INDICES: Any = {"whole": True, "sliders": False}


class Annealing(Demo[Race]):
    view = Choice("tours", "view", VIEWS, place="stage")
    cooling = Number(
        0.95, "cooling factor λ", 0.1, 0.999, limits=(None, 0.999), help="T is multiplied by this after each step."
    )
    temperature = Number(0.5, "first temperature", 0.001, 10, **HEAT)
    cities = Integer(30, "cities", 4, MOST)
    layout = Choice("random", "layout", ["random", "circle"])
    distance_weight = Number(
        0.6, "distance weight D", 0, 3, help="How much the network cares for a short tour, against a valid one."
    )
    seed = Seed(12)
    final_temperature = Number(0.005, "final temperature", 0.001, 10, group="More", **HEAT)
    moves = Integer(1000, "proposals per step", 1, 5000, group="More")
    iterations = Integer(20, "network iterations per step", 1, 100, group="More")
    points = Numbers(
        [], "own cities", 0, 1, shape=[(4, MOST), 2], limits=(-1e6, 1e6), optional=True, names=["x", "y"], group="More"
    )
    tour = Numbers(
        [],
        "starting tour",
        0,
        MOST - 1,
        shape=[(4, MOST)],
        optional=True,
        group="More",
        help="Cities by index from 0. Empty means random.",
        **INDICES,
    )
    proposal = Numbers(
        [1, 3],
        "proposal to inspect",
        1,
        MOST - 1,
        shape=[2],
        names=["i", "j"],
        group="More",
        help="Reverse positions i to j, counted from 0.",
        **INDICES,
    )
    rival = Numbers([], "your tour", 0, MOST - 1, shape=[(0, MOST)], place="none", **INDICES)

    first = ("distance_weight", "cooling", "temperature", "cities")
    pace = 10
    presets = {
        "Slow cooling": {},
        "Quench": {"cooling": 0.3},
        "Circle": {"layout": "circle", "cities": 20},
        "Broken constraints": {"distance_weight": 3, "view": "network"},
    }
    challenges = (
        Challenge(
            "Cool so badly that greedy search wins.",
            lambda d, r: r["status"] == "finished" and r["greedy_length"] < r["length"] - 1e-9,
            {"final_temperature": 0.2},
        ),
        Challenge(
            "Click out a tour of your own that is as short as annealing's best.",
            lambda d, r: (
                r["status"] == "finished"
                and len(d.rival) == d.size
                and salesman.length(d.distances, d.rival) < r["best_length"] + 1e-9
            ),
            {"layout": "circle", "cities": 6, "rival": range(6)},
        ),
    )

    @property
    def size(self) -> int:
        return len(self.points) or self.cities

    def check(self) -> None:
        n, (i, j) = self.size, self.proposal
        if len(self.tour) and sorted(self.tour) != list(range(n)):
            raise ValueError(f"tour: must hold each of the cities 0 to {n - 1} once")
        if self.temperature * self.cooling**MOST_STEPS >= self.final_temperature:
            raise ValueError(f"cooling: would take over {MOST_STEPS} steps to reach the final temperature")
        if not i < j < n:
            raise ValueError(f"proposal: needs 1 ≤ i < j ≤ {n - 1}")
        if len(set(self.rival)) < len(self.rival) or (self.rival >= n).any():
            raise ValueError(f"rival: may hold each of the cities 0 to {n - 1} once")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A layout takes over from moved cities, and tours are dropped when the number of cities changes."""
        if changes.keys() & {"cities", "layout"}:
            changes = {"points": None} | changes
        points, cities = (
            self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("points", "cities")
        )
        if (n := len(points) or cities) != self.size:
            proposal = self.proposal if self.proposal[1] < n else [1, 3]
            return {"tour": None, "rival": [], "proposal": proposal, "cities": n} | changes
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return {"distance_weight": Adjust(visible=self.view == "network")}

    @action("Clear my tour", enabled=lambda demo: len(demo.rival))
    def clear_rival(self, at: Moment[Race]) -> Changes:
        """Start your own tour again."""
        return {"rival": []}

    @derived
    def places(self) -> Array:
        if len(self.points):
            return self.points
        turns = 2 * np.pi * np.arange(self.cities) / self.cities
        circle = 0.5 + 0.4 * np.column_stack([np.cos(turns), np.sin(turns)])
        return circle if self.layout == "circle" else stream(self.seed, "cities").random((self.cities, 2))

    @derived
    def distances(self) -> Array:
        return salesman.distances(self.places)

    @derived
    def nearest(self) -> list[int]:
        return salesman.nearest_neighbour(self.distances)

    def steps(self) -> Steps[Race]:
        d, seed = self.distances, self.seed
        start = (self.tour if len(self.tour) else stream(seed, "tour").permutation(len(d))).tolist()
        searches = salesman.anneal(d, start, self.temperature, self.cooling, self.moves, stream(seed, "proposals"))
        network = islice(
            salesman.hopfield_tank(d, self.distance_weight, stream(seed, "network")), None, None, self.iterations
        )
        step = None
        for search, v in zip(searches, network, strict=True):
            shades = (v * 255 + 0.5).astype(np.uint8).tobytes()
            if step and step.shades == shades:
                step = step._replace(search=search)
            else:
                tour = salesman.read_tour(v > 0.5)
                step = Race(search, shades, tour, salesman.length(d, tour) if tour else None)
            yield step
            if search.temperature < self.final_temperature:
                break
        return "finished"

    def inspected(self, at: Moment[Race]) -> tuple[float, float]:
        """The proposal's change of length, and the probability that it is accepted."""
        search = at.step.search
        delta = salesman.reversal(self.distances, search.tour, *self.proposal)
        return delta, 1.0 if delta <= 1e-12 else math.exp(-delta / max(search.temperature, 1e-300))

    def results(self, at: Moment[Race]) -> dict[str, Any]:
        step, (delta, probability) = at.step, self.inspected(at)
        return {
            name: getattr(step.search, name)
            for name in ("tour", "length", "best_length", "greedy_length", "temperature")
        } | {
            "nearest_length": salesman.length(self.distances, self.nearest),
            "hopfield_valid": step.tour is not None,
            "hopfield_length": step.length,
            "delta": delta,
            "probability": probability,
        }

    def verdict(self, at: Moment[Race]) -> Verdict:
        search = at.step.search
        mine, greedy = num(search.length), num(search.greedy_length)
        if self.view == "network" and not at.k:
            return Verdict("Every output starts near $1/n$: no city has its place in the tour yet. Press play.")
        if self.view == "network" and at.step.tour is None:
            return Verdict(
                "The network has no valid tour: some row or column does not have exactly one neuron on.", "warn"
            )
        if self.view == "network":
            return Verdict(
                f"The network's tour is valid, with a length of {num(at.step.length)} against annealing's {mine}.",
                "good",
            )
        if self.view == "yours" and len(self.rival) < self.size:
            return Verdict("Click the cities in the order of your tour. To go back, click one that you have visited.")
        if self.view == "yours":
            excess = salesman.length(self.distances, self.rival.tolist()) - search.length
            if excess > 1e-9:
                return Verdict(f"Your tour is longer than annealing's, by {num(excess, 3)}.")
            return Verdict("Your tour is at least as short as annealing's.", "good")
        if search.accepted is None:
            return Verdict(f"Both searches start from the same tour, of length {mine}.")
        if at.status == "running":
            return Verdict(f"At $T = {num(search.temperature, 2)}$ it accepts {search.accepted:.0%} of the proposals.")
        if abs(search.length - search.greedy_length) < 1e-9:
            return Verdict(f"Annealing and greedy search both end at {mine}.")
        if at.k < QUENCH:
            return Verdict(
                f"Cooled in only {count(at.k, 'step')}, it freezes at {mine}, with little time to explore.", "warn"
            )
        if search.length < search.greedy_length:
            return Verdict(f"Annealing ends at {mine}; greedy search is trapped at {greedy}.", "good")
        return Verdict(f"Annealing is no guarantee: it ends at {mine}, and greedy search at {greedy}.", "warn")

    def draw(self, stage: Stage, at: Moment[Race]) -> None:
        view = ToursView(stage, at, self.places, self.distances)
        if self.view == "tours" and stage.is_wide():
            stage.layout("annealed greedy nearest", "annealed lengths network", widths=(1.7, 1.3, 1))
            view.draw_network(False)
        elif self.view == "tours":
            stage.layout("annealed annealed greedy", "annealed annealed nearest", "lengths lengths network")
            view.draw_network(False)
        elif self.view == "cooling":
            stage.layout("annealed chance", "annealed temperature", "lengths accepted", widths=(1.2, 1))
            view.draw_cooling(*self.inspected(at))
        elif self.view == "network":
            stage.layout("network outputs", "annealed lengths", heights=(1.6, 1))
            view.draw_network(True)
        else:
            stage.layout("rival annealed", "rival greedy", "rival nearest", widths=(2.1, 1))
            view.draw_yours(self.rival)
        if self.view in ("tours", "yours"):
            view.draw_rivals(self.nearest)
        if self.view != "yours":
            view.draw_lengths(self.nearest, self.view == "network")
        view.draw_annealed(self.proposal, self.inspected(at)[0], self.view in ("tours", "cooling"))

    def working(self, at: Moment[Race]) -> list[str]:
        if self.view == "network":
            return [
                "$V_{x,i} = logsig(U_{x,i}/0.02)$: city $x$ is at position $i$",
                "# Four terms push each U down",
                "$Σ_jV_{x,j} − 1$: one position per city",
                "$Σ_yV_{y,i} − 1$: one city per position",
                "$0.1(1 − 2V_{x,i})$: all or nothing",
                f"${num(self.distance_weight)}Σ_yd_{{x,y}}(V_{{y,i+1}} + V_{{y,i−1}})$: near neighbors",
            ]
        search, (i, j), (delta, probability) = at.step.search, self.proposal, self.inspected(at)
        chance = f"e^{{−Δ/T}} = {num(probability, 3)}$" if delta > 1e-12 else "1$, since $Δ ≤ 0$"
        lines = [
            f"$T = {num(self.temperature)}·{num(self.cooling)}^{{{at.k}}} = {num(search.temperature)}$",
            f"Annealing's best so far: {num(search.best_length)}",
            f"# Proposal: reverse positions {i + 1} to {j + 1}",
            f"$Δ = {num(delta)}$",
            f"$P(accept) = {chance}",
        ]
        return lines[:2] if self.view == "yours" else lines
