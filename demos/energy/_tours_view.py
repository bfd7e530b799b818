"""Pictures of the travelling salesman: a map for each method, and the course of the cooling."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.salesman import Annealed, Tour, length
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage
from nndgui.picture.editing import edit_points
from nndgui.picture.grips import LINE
from nndgui.picture.history import Trace, history

MOST = 60
ANNEALED, GREEDY, NEAREST, NETWORK, RIVAL = "blue", "orange", "green", "purple", "gold"


class Race(NamedTuple):
    search: Annealed
    shades: bytes
    """The network's outputs from 0 to 255, shared by the steps through which they stay the same."""
    tour: Tour | None
    length: float | None


class ToursView:
    def __init__(self, stage: Stage, at: Moment[Race], cities: Array, d: Array) -> None:
        self.stage, self.at, self.cities, self.d = stage, at, cities, d
        inside = cities.min() >= -0.3 and cities.max() <= 1.3
        self.low = np.minimum(cities.min(axis=0), 0 if inside else np.inf)
        self.high = np.maximum(cities.max(axis=0), 1 if inside else -np.inf)

    def map(self, name: str, title: str) -> Plot:
        margin = 0.05 * (self.high - self.low).max()
        x, y = (Axis("", lo - margin, hi + margin, ticks={}) for lo, hi in zip(self.low, self.high, strict=True))
        return self.stage.plot(name, title, x, y, equal=True)

    def small_map(self, name: str, title: str, tour: Tour, color: str) -> None:
        plot = self.map(name, f"{title}: {num(length(self.d, tour))}")
        plot.line(self.cities[[*tour, tour[0]]], color, 1.8)
        plot.dots(self.cities, "ink", 5)

    def draw_annealed(self, proposal: Array, delta: float, inspecting: bool) -> None:
        search, (i, j) = self.at.step.search, proposal
        plot, stops = (
            self.map("annealed", f"Annealing: {num(search.length)}"),
            self.cities[[*search.tour, search.tour[0]]],
        )
        plot.line(stops, ANNEALED, 2.4, pin=True)
        picked = self.at.display.get("edge")
        if isinstance(picked, int) and 0 <= picked < len(self.cities):
            plot.line(stops[picked : picked + 2], "bad", 4.5, name="now click a second edge")
        elif inspecting:
            plot.segments(stops[[i - 1, j]], stops[[i, j + 1]], "bad", 3.5, name="proposal: cut")
            plot.segments(
                stops[[i - 1, i]], stops[[j, j + 1]], "good", 2.0, dash="dash", name=f"join: $Δ = {num(delta, 3)}$"
            )
        plot.dots(self.cities, "ink", 9 if inspecting else 6)

        def pick(edge: int, _: Array) -> Changes:
            """Edges that meet cannot be exchanged, so the second takes the place of the first."""
            if not isinstance(picked, int) or abs(edge - picked) < 2:
                return {"@edge": None if edge == picked else edge}
            return {"@edge": None, "proposal": [min(edge, picked) + 1, max(edge, picked)]}

        if inspecting:
            xy = plot.px(stops)
            plot.add("edge", "line", np.hstack([xy[:-1], xy[1:]]), (stops[:-1] + stops[1:]) / 2, LINE, click=pick)
            if (lit := self.stage.lit("edge")) is not None:
                plot.line(stops[lit : lit + 2], ANNEALED, 9, alpha=0.25)
        edit_points(plot, "city", self.cities, lambda rows: {"points": rows})

    def draw_rivals(self, nearest: Tour) -> None:
        self.small_map("greedy", "Greedy", self.at.step.search.greedy, GREEDY)
        self.small_map("nearest", "Nearest neighbor", nearest, NEAREST)

    def draw_yours(self, rival: Array) -> None:
        mine, whole = rival.tolist(), len(rival) == len(self.cities)
        progress = f"{len(mine)} of {len(self.cities)} cities" if mine else "click the cities"
        plot = self.map("rival", f"Yours: {num(length(self.d, mine)) if whole else progress}")
        plot.line(self.cities[mine + mine[:whole]], RIVAL, 2.4)
        plot.dots(self.cities, "ink", 10, hollow=True)
        plot.dots(self.cities[mine], RIVAL, 11)

        def visit(city: int, _: Array) -> Changes:
            """A city that is on the tour already takes it back to before that city."""
            return {"rival": mine[: mine.index(city)] if city in mine else [*mine, city]}

        plot.handles("visit city", self.cities, None, None, click=visit)

    def draw_lengths(self, nearest: Tour, network: bool) -> None:
        at = self.at
        traces = [
            Trace(at.series("search.greedy_length"), GREEDY, "greedy"),
            Trace(at.series("search.length"), ANNEALED, "annealing"),
        ]
        traces += [Trace(at.series("length"), NETWORK, "network")] * network
        plot = history(self.stage, at, "lengths", "", traces, "length", least=(0, 1))
        plot.hline(length(self.d, nearest), NEAREST, name="nearest")

    def draw_cooling(self, delta: float, probability: float) -> None:
        stage, at = self.stage, self.at
        reach = max(1.15 * abs(delta), 0.5 * float(self.d.max()), 1e-6)
        plot = stage.plot(
            "chance", "", ("change of length $Δ$", min(-0.25 * reach, 1.15 * delta), reach), ("$P(accept)$", -0.06, 1.1)
        )
        x = np.append(plot.left, max(plot.right, 0) * np.linspace(0, 1, 60) ** 3)
        plot.curve(
            x, np.exp(-np.maximum(x, 0) / max(at.step.search.temperature, 1e-300)), ANNEALED, 2.4, name="$e^{−Δ/T}$"
        )
        plot.dots((delta, probability), "good", 11, name="the proposal")
        history(stage, at, "temperature", "", [Trace(at.series("search.temperature"), "rose")], "$T$", log=True)
        history(
            stage, at, "accepted", "", [Trace(at.series("search.accepted"), ANNEALED)], "accepted", limits=(0, 1.05)
        )

    def draw_network(self, outputs: bool) -> None:
        step, n = self.at.step, len(self.cities)
        v = np.frombuffer(step.shades, np.uint8).reshape(n, n) / 255
        on = v > 0.5
        if step.tour:
            self.small_map("network", "Network", step.tour, NETWORK)
        else:
            plot = self.map("network", "Network: no valid tour")
            source, target = np.nonzero(on.astype(int) @ np.roll(on, -1, axis=1).T)
            plot.segments(self.cities[source], self.cities[target], NETWORK, 1.8)
            plot.dots(self.cities, ["ink" if visits == 1 else "bad" for visits in on.sum(axis=1)], 9 if outputs else 6)
            plot.key("missed or repeated" * outputs, "bad", "circle")
        if not outputs:
            return
        sides = [Axis(label, -0.5, n + 1.5, ticks={}) for label in ("position $i$ in the tour", "city $x$")]
        plot = self.stage.plot("outputs", "Outputs $𝐕$", *sides, square=True)
        plot.image(v[::-1], (0.5, 0.5), (n + 0.5, n + 0.5), "shade", (0, 1))
        for sideways in (False, True):
            wrong = np.flatnonzero(on.sum(axis=int(sideways)) != 1) + 1
            plot.bars(wrong, 0.4, "bad", 1.0, base=-0.5, sideways=sideways)
        if not step.tour:
            plot.key("not exactly one on", "bad")
