"""Competitive classification.

A competitive layer gives each input to the prototype that it resembles most, even when it resembles none.

Do: Send fruit down the belt. Drag the current input, by its gauges or in the cube, and the tips of the prototypes.
Right-click a prototype to remove it.
Book: p. 16-6
Also: nnd14cc
Topics: competitive layer, compet, winner-take-all, prototype, inner product, conveyor
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, replaced, stream, unit
from nndgui.engine.competitive import TIE, Contest, competitive_learning
from nndgui.model.demo import END, PLAY, STEP, Challenge, Changes, Demo, Steps, Verdict, action
from nndgui.model.notation import col, mat, num, sub, tup
from nndgui.model.parameters import Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, series, shape_of, span
from nndgui.picture.conveyor import BINNED, Bin, Conveyor
from nndgui.picture.fruit import FRUIT
from nndgui.picture.sketch import Side

from ..ch03._space import draw_input, held, input_space
from ._presenting import NET_INPUT, symbol
from ._regions import draw_walls, on_circle, shade_winners

MOST_FRUIT = 100
CORNERS: tuple[tuple[Side, Side], ...] = (("above left", "above right"), ("below left", "below right"))


def has_room(demo: Any) -> bool:
    return len(demo.points) < MOST_FRUIT


class CompetitiveClassification(Demo[Contest]):
    net_input = NET_INPUT.but()
    noise = Number(0.4, "noise on new fruit", 0, 1.5, help="The half-width of the uniform noise on each measurement.")
    w = Numbers([FRUIT["orange"], FRUIT["apple"]], "prototypes W", -1, 1, shape=[(2, 6), (2, 3)], symbol="w")
    points = Numbers(
        [[0.9, -0.8, -0.7], [0.7, 0.9, -1], [0.6, -0.1, -0.8], [-1, 0.8, -0.9]],
        "measured fruit p",
        -1,
        1,
        shape=[(0, MOST_FRUIT), (2, 3)],
        group="More",
    )
    seed = Seed(group="More")

    pace = 0.55
    presets = {
        "Eq. (16.17)": {"w": [[0.7071, -0.7071], [0.7071, 0.7071], [-1, 0]], "points": [[0.1961, 0.9806]]},
        "Four classes (P16.1)": {
            "w": [unit(np.array(w)) for w in ([-1, 1], [1, 1], [1, -1], [-2, -1])],
            "points": on_circle(np.arange(0, 360, 30)).round(12),
        },
        "The longer one wins": {"w": [[1, 1], [0.4, 0]], "points": [[1, 0]]},
    }
    challenges = (
        Challenge(
            "Make a prototype win although another is nearer to the input.",
            lambda d, r: r["winners"] and d.nearest(d.points[len(r["winners"]) - 1], r["winner"]) != r["winner"],
            {"w": [[-0.5, 0.3, -0.4], [-0.1, 1, -1]], "points": [[-0.5, 0.4, -0.4]]},
        ),
        Challenge(
            "Give the banana-like fruit a bin of its own.",
            lambda d, r: d.w.shape[1] == 3 and len(r["winners"]) > 3 and r["winners"][3] not in r["winners"][:3],
            {"w": [FRUIT["orange"], FRUIT["apple"], FRUIT["banana"]]},
        ),
    )

    def check(self) -> None:
        if len(self.points) and self.points.shape[1] != self.w.shape[1]:
            raise ValueError(f"points: has {self.points.shape[1]} numbers in each row, but w has {self.w.shape[1]}")

    def steps(self) -> Steps[Contest]:
        yield from competitive_learning(self.w, self.points, range(len(self.points)), 0, self.net_input)
        return "finished"

    def results(self, at: Moment[Contest]) -> dict[str, Any]:
        i, winners = at.step.winner, [step.winner for step in at.steps[1 : at.k + 1]]
        a = None if i is None else np.eye(len(self.w), dtype=int)[i]
        return {"n": at.step.n, "a": a, "winner": i, "winners": winners}

    def nearest(self, p: Array, i: int) -> int:
        """The prototype that is nearest to p: i, unless another is really nearer."""
        distances = np.linalg.norm(self.w - p, axis=1)
        return int(distances.argmin()) if distances.min() < distances[i] - 1e-4 else i

    def name(self, i: int) -> str:
        """A prototype that is close to one of the book's fruit goes by its name."""
        alike = (name for name, p in FRUIT.items() if len(p) == self.w.shape[1] and np.abs(self.w[i] - p).max() < 0.5)
        return next(alike, f"class {i + 1}")

    def sent(self, i: int | None) -> Changes:
        rng = stream(self.seed, "fruit", len(self.points))
        error = self.noise * rng.uniform(-1, 1, self.w.shape[1])
        p = np.clip(self.w[rng.integers(2) if i is None else i] + error, -1, 1).round(2)
        return {"points": [*self.points, p], STEP: len(self.points), PLAY: END}

    @action("Orange", has_room)
    def send_orange(self, at: Moment[Contest]) -> Changes:
        """Send the first prototype, measured with noise."""
        return self.sent(0)

    @action("Apple", has_room)
    def send_apple(self, at: Moment[Contest]) -> Changes:
        """Send the second prototype, measured with noise."""
        return self.sent(1)

    @action("Random fruit", has_room)
    def send_random(self, at: Moment[Contest]) -> Changes:
        """Send one of the first two prototypes, measured with noise."""
        return self.sent(None)

    @action("Add a prototype", lambda demo: len(demo.w) < 6)
    def add(self, at: Moment[Contest]) -> Changes:
        """A new neuron, whose prototype is the current input."""
        p = self.points[at.k - 1] if at.k else -self.w[-1]
        return {"w": [*self.w, p]}

    @action("Empty the belt", lambda demo: len(demo.points))
    def empty(self, at: Moment[Contest]) -> Changes:
        """Start again with no fruit."""
        return {"points": []}

    def angles(self, p: Array) -> list[str]:
        cosines = [unit(w) @ unit(p) if w.any() and p.any() else None for w in self.w]
        return ["–" if c is None else f"{np.degrees(np.arccos(np.clip(c, -1, 1))):.0f}°" for c in cosines]

    def verdict(self, at: Moment[Contest]) -> Verdict:
        lengths = np.linalg.norm(self.w, axis=1)
        unequal = self.net_input == "inner" and np.ptp(lengths) > 1e-3 * lengths.max()
        flag = " The prototypes differ in length, which favors the longer." if unequal else ""
        if (i := at.step.winner) is None or at.step.n is None:
            return Verdict(f"The neuron with the largest net input will win.{flag}", "warn" if flag else "plain")
        p, won = self.points[at.k - 1], f"\\bold{{{self.name(i).capitalize()} wins}}"
        if (nearest := self.nearest(p, i)) != i:
            return Verdict(f"{won}, although {self.name(nearest)} is nearer.{flag}", "warn")
        distance, tied = norm(self.w[i] - p), np.flatnonzero(at.step.n >= at.step.n.max() - TIE)
        if len(tied) > 1:
            return Verdict(f"{won} a tie with {self.name(tied[1])}, because it comes first.{flag}", "warn")
        if distance > max(norm(self.w[i]), 1):
            return Verdict(f"{won}, although the input is far from every prototype: one always wins.{flag}", "warn")
        angle = self.angles(p)[i]
        how_far = angle if self.net_input == "inner" and angle != "–" else num(distance, 3)
        return Verdict(f"{won}: its prototype is {how_far} from the input.{flag}", "warn" if flag else "good")

    def draw(self, stage: Stage, at: Moment[Contest]) -> None:
        if stage.is_wide():
            stage.layout("belt space", "bars space", widths=(1.5, 1), heights=(1, 1.2))
        else:
            stage.layout("belt belt", "space bars", widths=(1.25, 1), heights=(1, 1.8))
        k, i, size = at.k, at.step.winner, len(self.w)
        points, colors = self.points.reshape(-1, self.w.shape[1]), [series(j + 1) for j in range(size)]
        p, winners = points[k - 1] if k else None, at.series("winner")[1 : max(k, 1)]
        sorted_ = [points[: len(winners)][winners == j] for j in range(size)]

        def moved(to: Array) -> Changes:
            return {"points": replaced(points, k - 1, held(to, points, self.w))}

        bins = [Bin(self.name(j), colors[j], list(sorted_[j])) for j in range(size)]
        belt = Conveyor(stage, "belt", bins, BINNED * at.phase, i)
        belt.scanner("sensors")
        belt.gauges(self.w.shape[1], p, moved, extent(points, self.w)[1])
        belt.brain("competitive layer", "" if i is None else self.name(i))
        belt.ride(p, list(points[k : k + 8]))

        room, origin = input_space(stage, points, self.w, -np.ones_like(self.w)), 0 * self.w[0]
        if isinstance(room, Plot):
            shade_winners(room, self.w, self.net_input, colors)
            room.circle(origin, 1)
        else:
            draw_walls(room, self.w, self.net_input)
        for j, w in enumerate(self.w):
            room.dots(sorted_[j], colors[j], 10, shape=shape_of(j))
            room.arrow(origin, w, colors[j], 4 if j == i else 2.2)
            (x, y), (x0, y0) = room.px([w, origin])
            side = CORNERS[int(y > y0)][int(x >= x0)] if isinstance(room, Plot) else "right"
            room.label(w, f"${symbol(j)}$", colors[j], 1.15, side, gap=14)
        room.handles(
            "prototype",
            self.w,
            lambda j, to: {"w": replaced(self.w, j, held(to, points, self.w))},
            colors,
            size=12,
            key_step=0.05,
            remove=lambda j, _: {"w": np.delete(self.w, j, axis=0)} if size > 2 else None,
        )
        if p is not None:
            room.line([origin, p], "ink", 1.6)
            draw_input(room, p, moved)
        self.draw_bars(stage, at, colors)

    def draw_bars(self, stage: Stage, at: Moment[Contest], colors: list[str]) -> None:
        size, n = len(self.w), at.step.n
        reach = self.w.shape[1] ** (1 if self.net_input == "inner" else 0.5)
        least = (-reach, reach) if self.net_input == "inner" else (-2 * reach, 0.3)
        angles = self.angles(self.points[at.k - 1]) if at.k else [""] * size
        names = Axis("", -0.6, size - 0.4, ticks={j: self.name(j) for j in range(size)})
        limits = span([] if n is None else 1.3 * n, least=least)
        plot = stage.plot("bars", "Net input, and angle to $𝐩$", names, ("$n$", *limits))
        if n is None:
            plot.note("No input is measured yet.", side="above")
        for j, value in enumerate(() if n is None else n):
            won = j == at.step.winner
            plot.bars([j], [value], colors[j], alpha=1.0 if won else 0.3)
            plot.text((j, value), num(value, 3), colors[j], 1.0, "above" if value >= 0 else "below", bold=won)
            plot.text((j, 0), angles[j], "muted", 0.95, "below" if value >= 0 else "above")

    def working(self, at: Moment[Contest]) -> list[str]:
        inner = self.net_input == "inner"
        if at.step.n is None:
            return ["$𝐧 = 𝐖𝐩$" if inner else "$n_i = −‖ᵢ𝐰 − 𝐩‖$", "$𝐚 = compet(𝐧)$"]
        p, n = self.points[at.k - 1], at.step.n
        lines = [f"$n{sub(j + 1)} = −‖{symbol(j)} − 𝐩‖ = {num(value)}$" for j, value in enumerate(n)]
        first = [f"$𝐧 = 𝐖𝐩 = {mat(self.w, 3)}{col(p, 3)}$", f"$= {tup(n)}ᵀ$"] if inner else lines
        return [*first, f"$𝐚 = compet(𝐧) = {tup(self.results(at)['a'])}ᵀ$"]
