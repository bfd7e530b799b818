"""Pictures of the traveling salesman: a map for each method, and the course of the cooling."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Changes, DisplayState, Moment, Plot, Stage, Trace, _, edit_points, history, num
from nndgui.engine.optimization.salesman import Annealed, Tour, distances, length
from nndgui.picture.grips import LINE

ANNEALED, GREEDY, NEAREST, NETWORK, RIVAL = "blue", "orange", "olive", "purple", "gold"
EDGE: DisplayState[int | None] = DisplayState("edge", None)
"""The first of two edges that the user is choosing."""


class Race(NamedTuple):
    """One step of annealing and greedy search, and of the network, with its tour if that is valid."""

    search: Annealed
    shades: bytes
    """The network's outputs from 0 to 255, shared by the steps through which they stay the same."""
    tour: Tour | None
    length: float | None


class Proposal(NamedTuple):
    """Reversing positions i to j of the tour changes its length by `delta`."""

    i: int
    j: int
    delta: float
    probability: float


def city_map(stage: Stage, name: str, title: str, cities: Array) -> Plot:
    """It holds the unit square too, unless the cities lie elsewhere."""
    near_square = cities.min() >= -0.3 and cities.max() <= 1.3
    held = np.vstack([cities, (0, 0), (1, 1)]) if near_square else cities
    low, high = held.min(axis=0), held.max(axis=0)
    margin = 0.05 * (high - low).max()
    x, y = (Axis("", lo - margin, hi + margin, ticks={}) for lo, hi in zip(low, high, strict=True))
    return stage.plot(name, title, x, y, equal=True)


def draw_tour(stage: Stage, name: str, title: str, cities: Array, tour: Tour, color: str) -> Plot:
    """A closed tour. The `title` has a place for its {length}."""
    plot = city_map(stage, name, title.format(length=num(length(distances(cities), tour), digits=3)), cities)
    plot.line(cities[[*tour, tour[0]]], color=color, width=3, pin=name == "annealed")
    plot.dots(cities, size=9 if plot.area.h > 250 * plot.scale else 6)
    return plot


def draw_annealed(stage: Stage, at: Moment[Race], cities: Array) -> Plot:
    plot = draw_tour(stage, "annealed", _("Annealing: length {length}"), cities, at.step.search.tour, ANNEALED)
    edit_points(plot, "city", cities, lambda rows: {"points": rows})
    plot.prompt(cities[0], _("Drag a city"))
    return plot


def draw_proposal(plot: Plot, at: Moment[Race], cities: Array, proposal: Proposal) -> None:
    """The two edges that a proposal removes and the two that it adds. Clicking two edges makes another proposal."""
    tour, i, j = at.step.search.tour, proposal.i, proposal.j
    stops = cities[[*tour, tour[0]]]
    picked = EDGE.of(at.display)
    if isinstance(picked, int) and 0 <= picked < len(cities):
        plot.line(stops[picked : picked + 2], color="rose", width=6)
        if not plot.stage.on_paper:
            plot.note(_("Now click a second edge."), color="accent", side="above", size=1.1)
    else:
        plot.segments(stops[[i - 1, j]], stops[[i, j + 1]], color="rose", width=6, name=_("to remove"))
        plot.segments(stops[[i - 1, i]], stops[[j, j + 1]], width=2.5, dash="dash", name=_("to add"))

    def pick(edge: int, _point: Array) -> Changes:
        """Edges that meet cannot be exchanged, so the second takes the place of the first."""
        if not isinstance(picked, int) or abs(edge - picked) < 2:
            return {EDGE: None if edge == picked else edge}
        return {EDGE: None, "proposal": [min(edge, picked) + 1, max(edge, picked)]}

    xy = plot.px(stops)
    plot.add("edge", "line", np.hstack([xy[:-1], xy[1:]]), (stops[:-1] + stops[1:]) / 2, LINE, click=pick)
    if (lit := plot.stage.lit("edge")) is not None:
        plot.line(stops[lit : lit + 2], color=ANNEALED, width=10, alpha=0.25)


def draw_own_tour(stage: Stage, cities: Array, visited: list[int]) -> None:
    if len(visited) == len(cities):
        plot = draw_tour(stage, "rival", _("Your tour: length {length}"), cities, visited, RIVAL)
    else:
        title = _("Your tour: {count} of {total} cities").format(count=len(visited), total=len(cities))
        plot = city_map(stage, "rival", title, cities)
        plot.line(cities[visited], color=RIVAL, width=3)
        plot.dots(cities, size=12, hollow=True)
    plot.dots(cities[visited], color=RIVAL, size=13)

    def visit(city: int, _point: Array) -> Changes:
        """A city that is on the tour already takes it back to before that city."""
        return {"rival": visited[: visited.index(city)] if city in visited else [*visited, city]}

    plot.handles("visit city", cities, None, color=None, click=visit)


def draw_lengths(stage: Stage, at: Moment[Race], *, with_network: bool) -> None:
    traces = [
        Trace(at.series("search.greedy_length"), GREEDY, _("greedy search")),
        Trace(at.series("search.length"), ANNEALED, _("annealing")),
    ]
    if with_network:
        traces.append(Trace(at.series("length"), NETWORK, _("network")))
    history(stage, at, "lengths", _("Only annealing accepts longer tours"), traces, label=_("length"))


def draw_chance(stage: Stage, at: Moment[Race], proposal: Proposal, longest_edge: float) -> None:
    delta, temperature = proposal.delta, max(at.step.search.temperature, 1e-300)
    reach = max(1.15 * abs(delta), 0.5 * longest_edge, 1e-6)
    across = _("change of length $Δ$"), min(-0.25 * reach, 1.15 * delta), reach
    plot = stage.plot("chance", _("A worse tour is accepted less often"), across, (_("probability"), -0.06, 1.1))
    x = np.append(plot.left, max(plot.right, 0) * np.linspace(0, 1, 60) ** 3)
    plot.curve(x, np.exp(-np.maximum(x, 0) / temperature), color=ANNEALED, width=3)
    plot.dots((delta, proposal.probability), color="rose", size=13)
    plot.label((delta, proposal.probability), _("this proposal"), color="rose", size=1.1, gap=10)


def draw_temperature(stage: Stage, at: Moment[Race]) -> None:
    traces = [Trace(at.series("search.temperature"), ANNEALED)]
    history(stage, at, "temperature", _("The temperature falls"), traces, label="$T$", log=True)


def draw_accepted(stage: Stage, at: Moment[Race]) -> None:
    traces = [Trace(at.series("search.accepted"), ANNEALED)]
    history(stage, at, "accepted", _("Fewer proposals are accepted"), traces, label=_("share"), limits=(0, 1.05))


def _outputs(step: Race, cities: int) -> Array:
    return np.frombuffer(step.shades, np.uint8).reshape(cities, cities) / 255


def draw_network_tour(stage: Stage, at: Moment[Race], cities: Array) -> None:
    if at.step.tour:
        draw_tour(stage, "network", _("Network: length {length}"), cities, at.step.tour, NETWORK)
        return
    on = _outputs(at.step, len(cities)) > 0.5
    plot = city_map(stage, "network", _("Network: no valid tour"), cities)
    source, target = np.nonzero(on.astype(int) @ np.roll(on, -1, axis=1).T)
    plot.segments(cities[source], cities[target], color=NETWORK, width=2.4)
    once = on.sum(axis=1) == 1
    plot.dots(cities[once], size=9)
    plot.dots(cities[~once], color="bad", size=10, shape="square", name=_("missed or repeated"))


def draw_outputs(stage: Stage, at: Moment[Race], cities: int) -> None:
    v = _outputs(at.step, cities)
    x, y = (Axis(label, -0.5, cities + 1.5, ticks={}) for label in (_("position $i$ in the tour"), _("city $x$")))
    plot = stage.plot("outputs", _("One neuron per row and column"), x, y, square=True)
    plot.image(v[::-1], (0.5, 0.5), (cities + 0.5, cities + 0.5), colors="shade", limits=(0, 1))
    for axis, sideways in ((0, False), (1, True)):
        wrong = np.flatnonzero((v > 0.5).sum(axis=axis) != 1) + 1
        plot.bars(wrong, 0.4, color="bad", width=1.0, base=-0.5, sideways=sideways)
    if not at.step.tour:
        plot.key(_("not exactly one is on"), "bad")
