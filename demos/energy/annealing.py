"""The traveling salesman.

Greedy search accepts only shorter tours. Annealing also accepts some longer ones, and usually ends with a better tour.

Do: Press play. Drag a city, or click to add one. Under Cooling, click two edges to see what exchanging them costs.
Topics: simulated annealing, Metropolis, travelling salesman, TSP, Hopfield-Tank, optimization, 2-opt
Order: 2
"""

import math
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    ngettext,
    num,
    stream,
)
from nndgui.engine.optimization import salesman

from . import _tours_view as tours
from ._tours_view import Proposal, Race

MOST = 60
VIEWS = {"tours": _("Tours"), "cooling": _("Cooling"), "network": _("Hopfield-Tank"), "yours": _("Your tour")}
HEAT: Any = {"log": True, "positive": True, "limits": (1e-6, 1000)}
MOST_STEPS = 10_000
QUENCH = 10
"""A cooling of fewer steps than this is called too fast."""
INDICES: Any = {"whole": True, "sliders": False}


class Annealing(Demo[Race]):
    view = Choice("tours", _("view"), VIEWS, place="stage")
    cooling = Number(
        0.95,
        _("cooling factor $λ$"),
        0.1,
        0.999,
        limits=(None, 0.999),
        help=_("T is multiplied by this after each step."),
    )
    temperature = Number(0.5, _("initial temperature"), 0.001, 10, **HEAT)
    cities = Integer(30, _("cities"), 4, MOST)
    layout = Choice("random", _("layout"), {"random": _("random"), "circle": _("circle")})
    distance_weight = Number(
        0.6,
        _("distance weight $D$"),
        0,
        3,
        help=_("A larger value makes the network prefer a short tour to a valid one."),
    )
    seed = Seed(12)
    final_temperature = Number(0.005, _("final temperature"), 0.001, 10, group="More", **HEAT)
    moves = Integer(1000, _("proposals per step"), 1, 5000, group="More")
    iterations = Integer(20, _("network iterations per step"), 1, 100, group="More")
    points = Numbers(
        [],
        _("own cities"),
        0,
        1,
        shape=[(4, MOST), 2],
        limits=(-1e6, 1e6),
        optional=True,
        names=["x", "y"],
        group="More",
    )
    tour = Numbers(
        [],
        _("starting tour"),
        0,
        MOST - 1,
        shape=[(4, MOST)],
        optional=True,
        group="More",
        help=_("List the cities, counted from 0. If the list is empty, the tour is random."),
        **INDICES,
    )
    proposal = Numbers(
        [1, 3],
        _("proposal to inspect"),
        1,
        MOST - 1,
        shape=[2],
        names=["i", "j"],
        group="More",
        help=_("The proposal reverses positions i to j, counted from 0."),
        **INDICES,
    )
    rival = Numbers([], _("your tour"), 0, MOST - 1, shape=[(0, MOST)], place="none", **INDICES)

    first = ("distance_weight", "cooling", "temperature", "cities")
    pace = 10
    needs = (
        Needs("layout", "points", EMPTY, implied=True),
        Needs("cities", "points", EMPTY, unless=lambda demo: demo.cities == len(demo.points), implied=True),
    )
    presets = {
        "Slow cooling": {},
        "Quench": {"cooling": 0.3},
        "Circle": {"layout": "circle", "cities": 20},
        "Broken constraints": {"distance_weight": 3, "view": "network"},
    }
    challenges = (
        Challenge(
            _("Find a cooling at which greedy search finds the shorter tour."),
            lambda d, r: r["status"] == Status.FINISHED and r["greedy_length"] < r["length"] - 1e-9,
            {"final_temperature": 0.2},
        ),
        Challenge(
            _("Under Your tour, make a tour that is as short as the best one of annealing."),
            lambda d, r: (
                r["status"] == Status.FINISHED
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
            raise ValueError(_("tour: must hold each of the cities 0 to {last} once").format(last=n - 1))
        if self.temperature * self.cooling**MOST_STEPS >= self.final_temperature:
            message = _("cooling: would take over {most} steps to reach the final temperature")
            raise ValueError(message.format(most=MOST_STEPS))
        if not i < j < n:
            raise ValueError(_("proposal: needs 1 ≤ i < j ≤ {last}").format(last=n - 1))
        if len(set(self.rival)) < len(self.rival) or (self.rival >= n).any():
            raise ValueError(_("rival: may hold each of the cities 0 to {last} once").format(last=n - 1))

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

    @action(_("Clear my tour"), enabled=lambda demo: len(demo.rival))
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
        return Status.FINISHED

    def inspected(self, at: Moment[Race]) -> Proposal:
        search = at.step.search
        i, j = self.proposal.tolist()
        delta = salesman.reversal(self.distances, search.tour, i, j)
        probability = 1.0 if delta <= 1e-12 else math.exp(-delta / max(search.temperature, 1e-300))
        return Proposal(i, j, delta, probability)

    def results(self, at: Moment[Race]) -> dict[str, Any]:
        step, proposal = at.step, self.inspected(at)
        names = "tour", "length", "best_length", "greedy_length", "temperature"
        return {name: getattr(step.search, name) for name in names} | {
            "nearest_length": lambda: salesman.length(self.distances, self.nearest),
            "hopfield_valid": step.tour is not None,
            "hopfield_length": step.length,
            "delta": proposal.delta,
            "probability": proposal.probability,
        }

    def verdict(self, at: Moment[Race]) -> Verdict:
        if self.view == "network":
            return network_verdict(at)
        return self.own_verdict(at) if self.view == "yours" else search_verdict(at)

    def own_verdict(self, at: Moment[Race]) -> Verdict:
        if len(self.rival) < self.size:
            hint = _("Click the cities in order. To go back, click one that you have visited.")
            return Verdict(_("Your tour is not complete."), hint=hint)
        excess = salesman.length(self.distances, self.rival.tolist()) - at.step.search.length
        if excess > 1e-9:
            said = _("Your tour is longer than that of annealing, by {excess}.")
            return Verdict(said.format(excess=num(excess, digits=3)))
        return Verdict(_("Your tour is at least as short as that of annealing."), "good")

    def draw(self, stage: Stage, at: Moment[Race]) -> None:
        annealed = Figure("annealed", _("Annealing"), self.draw_annealed)
        greedy = Figure("greedy", _("Greedy search"), self.draw_greedy)
        nearest = Figure("nearest", _("Nearest neighbor"), self.draw_nearest)
        lengths = Figure("lengths", _("Lengths"), partial(tours.draw_lengths, with_network=self.view == "network"))
        network = Figure("network", _("Network's tour"), partial(tours.draw_network_tour, cities=self.places))
        if self.view == "tours":
            both = Figure("annealed", _("Annealing and greedy search"), self.draw_both)
            stage.show(both, lengths, more=[nearest, network], share=0.67, below=True)
        elif self.view == "cooling":
            chance = Figure("chance", _("Probability of acceptance"), self.draw_chance)
            temperature = Figure("temperature", _("Temperature"), tours.draw_temperature)
            accepted = Figure("accepted", _("Accepted proposals"), tours.draw_accepted)
            stage.show(annealed, chance, lengths, more=[temperature, accepted], share=0.55)
        elif self.view == "network":
            outputs = Figure("outputs", _("Outputs"), partial(tours.draw_outputs, cities=self.size))
            stage.show(network, outputs, more=[annealed, lengths], share=0.55)
        else:
            stage.show(Figure("rival", _("Your tour"), self.draw_own), annealed, greedy, more=[nearest], share=0.65)

    def draw_annealed(self, stage: Stage, at: Moment[Race]) -> None:
        plot = tours.draw_annealed(stage, at, self.places)
        if self.view == "cooling":
            tours.draw_proposal(plot, at, self.places, self.inspected(at))

    def draw_greedy(self, stage: Stage, at: Moment[Race]) -> None:
        title = _("Greedy search: length {length}")
        tours.draw_tour(stage, "greedy", title, self.places, at.step.search.greedy, tours.GREEDY)

    def draw_both(self, stage: Stage, at: Moment[Race]) -> None:
        stage.layout("annealed greedy")
        self.draw_annealed(stage, at)
        self.draw_greedy(stage, at)

    def draw_nearest(self, stage: Stage, at: Moment[Race]) -> None:
        title = _("Nearest neighbor: length {length}")
        tours.draw_tour(stage, "nearest", title, self.places, self.nearest, tours.NEAREST)

    def draw_chance(self, stage: Stage, at: Moment[Race]) -> None:
        tours.draw_chance(stage, at, self.inspected(at), float(self.distances.max()))

    def draw_own(self, stage: Stage, at: Moment[Race]) -> None:
        tours.draw_own_tour(stage, self.places, self.rival.tolist())

    def working(self, at: Moment[Race]) -> list[str]:
        if self.view == "network":
            return network_working(self.distance_weight)
        temperature = num(at.step.search.temperature)
        cooled = f"{num(self.cooling)}·{num(at.previous.search.temperature)} = {answer(temperature)}"
        chance = "P(\\text{" + _("accept") + "})"
        lines = [
            "# " + _("Accept a tour that is longer by Δ"),
            Featured(f"${chance} = e^{{−Δ/T}}$"),
            "# " + _("Cool after each step"),
            "$T(k) = λT(k − 1)$",
            Featured(f"$T({at.k}) = {cooled if at.k else temperature}$"),
        ]
        if self.view != "cooling" or at.asking:  # the next tour is random, so it cannot be asked for
            return lines
        i, j, delta, probability = self.inspected(at)
        heading = "# " + _("Reverse positions {first} to {last}").format(first=i + 1, last=j + 1)
        return [*lines, heading, f"$Δ = {num(delta)}$", f"${chance} = {num(probability, digits=3)}$"]


def search_verdict(at: Moment[Race]) -> Verdict:
    search = at.step.search
    lengths = {"annealed": num(search.length, digits=3), "greedy": num(search.greedy_length, digits=3)}
    if search.accepted is None:
        return Verdict(_("Both searches start from the same tour, of length {annealed}.").format(**lengths))
    if at.status == Status.RUNNING:
        said = _("As it cools, annealing accepts fewer changes. In this step it accepted {share} of them.")
        return Verdict(said.format(share=f"{search.accepted:.0%}"))
    if abs(search.length - search.greedy_length) < 1e-9:
        return Verdict(_("Annealing and greedy search end with the same length, {annealed}.").format(**lengths))
    if at.k < QUENCH:
        said = ngettext(
            "Cooling in only {k} step leaves little time to search. The length is {annealed}.",
            "Cooling in only {k} steps leaves little time to search. The length is {annealed}.",
            at.k,
        )
        return Verdict(said.format(k=at.k, **lengths), "warn")
    if search.length < search.greedy_length:
        said = _("\\bold{{Annealing finds the shorter tour,}} of length {annealed}. Greedy search stops at {greedy}.")
        return Verdict(said.format(**lengths), "good")
    said = _("This time greedy search finds the shorter tour, of length {greedy}. Annealing ends at {annealed}.")
    return Verdict(said.format(**lengths), "warn")


def network_verdict(at: Moment[Race]) -> Verdict:
    if not at.k:
        return Verdict(_("All outputs start small, so no city has a place in the tour yet."), hint=_("Press play."))
    if at.step.tour is None:
        said = _("The network has no valid tour, because a row or column does not have exactly one neuron on.")
        return Verdict(said, "warn")
    said = _("The network finds a valid tour, of length {network}. That of annealing has length {annealed}.")
    lengths = {"network": num(at.step.length, digits=3), "annealed": num(at.step.search.length, digits=3)}
    return Verdict(said.format(**lengths), "good")


def network_working(distance_weight: float) -> list[str]:
    return [
        Featured("$V_{x,i} = logsig(U_{x,i}/0.02)$"),
        _("This output is 1 if city $x$ is at position $i$. Four terms lower its $U$."),
        "# " + _("One position for each city"),
        r"$\sum_{j=1}^{n}V_{x,j} − 1$",
        "# " + _("One city at each position"),
        r"$\sum_{y=1}^{n}V_{y,i} − 1$",
        "# " + _("Outputs near 0 or 1"),
        "$0.1(1 − 2V_{x,i})$",
        "# " + _("Short edges"),
        rf"${num(distance_weight)}\sum_{{y=1}}^{{n}}d_{{x,y}}(V_{{y,i+1}} + V_{{y,i−1}})$",
    ]
