"""Competitive classification.

A competitive layer assigns each input to the most similar prototype, even if no prototype is very similar.

Do: Send fruit with the buttons. Drag the measurements under the belt, or the tips of the prototypes. Right-click a
prototype to remove it.
Book: p. 16-6
Also: nnd14cc
Topics: competitive layer, compet, winner-take-all, prototype, inner product, conveyor
Order: 1
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    PLAY,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Plot,
    Seed,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    extent,
    mat,
    norm,
    num,
    sentences,
    series,
    span,
    stream,
    tup,
    unit,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.unsupervised.competitive import TIE, Contest, competitive_learning
from nndgui.picture import shape_of
from nndgui.picture.diagrams.conveyor import BINNED, Bin, Conveyor
from nndgui.picture.diagrams.fruit import FRUIT
from nndgui.picture.sketch import Side

from ..families.input_space import draw_input, held, input_space
from ._presenting import NET_INPUT, symbol
from ._regions import on_circle
from ._room import mark_winners

MOST_FRUIT, MOST_PROTOTYPES, LONGEST_QUEUE = 100, 6, 8
NAMES = {"orange": _("orange"), "apple": _("apple"), "banana": _("banana"), "pineapple": _("pineapple")}


def has_room(demo: Any) -> bool:
    return len(demo.points) < MOST_FRUIT


def name_of(i: int, w: Array) -> str:
    """A prototype that is close to one of the book's fruit goes by its name."""
    alike = (NAMES[fruit] for fruit, p in FRUIT.items() if len(p) == len(w) and np.abs(w - p).max() < 0.5)
    return next(alike, _("class {number}").format(number=i + 1))


def angle(w: Array, p: Array) -> str:
    """The angle between two vectors in degrees, or nothing if one of them is zero."""
    if not (w.any() and p.any()):
        return ""
    return f"{np.degrees(np.arccos(np.clip(unit(w) @ unit(p), -1, 1))):.0f}°"


class CompetitiveClassification(Demo[Contest]):
    net_input = NET_INPUT.but()
    noise = Number(
        0.4, _("noise on new fruit"), 0, 1.5, help=_("Each measurement gets a random error of at most this size.")
    )
    w = Numbers(
        [FRUIT["orange"], FRUIT["apple"]], _("prototypes $𝐖$"), -1, 1, shape=[(2, MOST_PROTOTYPES), (2, 3)], symbol="w"
    )
    points = Numbers(
        [[0.9, -0.8, -0.7], [0.7, 0.9, -1], [0.6, -0.1, -0.8], [-1, 0.8, -0.9]],
        _("measured fruit $𝐩$"),
        -1,
        1,
        shape=[(0, MOST_FRUIT), (2, 3)],
        group="More",
    )
    seed = Seed(group="More")

    first = ("net_input", "noise")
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
            _("Make a prototype win although another is nearer to the input."),
            lambda d, r: r["winners"] and d.nearest(d.points[len(r["winners"]) - 1], r["winner"]) != r["winner"],
            {"w": [[-0.5, 0.3, -0.4], [-0.1, 1, -1]], "points": [[-0.5, 0.4, -0.4]]},
        ),
        Challenge(
            _("Give the banana a bin of its own."),
            lambda d, r: d.w.shape[1] == 3 and len(r["winners"]) > 3 and r["winners"][3] not in r["winners"][:3],
            {"w": [FRUIT["orange"], FRUIT["apple"], FRUIT["banana"]]},
        ),
    )

    def check(self) -> None:
        if len(self.points) and self.points.shape[1] != self.w.shape[1]:
            message = _("points: has {given} numbers in each row, but w has {needed}")
            raise ValueError(message.format(given=self.points.shape[1], needed=self.w.shape[1]))

    def steps(self) -> Steps[Contest]:
        yield from competitive_learning(self.w, self.points, range(len(self.points)), alpha=0, kind=self.net_input)
        return Status.FINISHED

    def output(self, step: Contest) -> Array | None:
        return None if step.winner is None else np.eye(len(self.w), dtype=int)[step.winner]

    def results(self, at: Moment[Contest]) -> dict[str, Any]:
        winners = [step.winner for step in at.steps[1 : at.k + 1]]
        return {"n": at.step.n, "a": self.output(at.step), "winner": at.step.winner, "winners": winners}

    def nearest(self, p: Array, i: int) -> int:
        """The prototype that is nearest to p: i, unless another is really nearer."""
        distances = np.linalg.norm(self.w - p, axis=1)
        return int(distances.argmin()) if distances.min() < distances[i] - 1e-4 else i

    @derived
    def names(self) -> list[str]:
        return [name_of(i, w) for i, w in enumerate(self.w)]

    @property
    def colors(self) -> list[str]:
        """They start with orange, for the orange."""
        return [series(i + 1) for i in range(len(self.w))]

    @property
    def inputs(self) -> Array:
        """The points, with as many columns as W even if there are none."""
        return self.points.reshape(-1, self.w.shape[1])

    def sent(self, i: int | None) -> Changes:
        rng = stream(self.seed, "fruit", len(self.points))
        error = self.noise * rng.uniform(-1, 1, self.w.shape[1])
        p = np.clip(self.w[rng.integers(2) if i is None else i] + error, -1, 1).round(2)
        return {"points": [*self.points, p], STEP: len(self.points), PLAY: END}

    @action(_("Orange"), has_room)
    def send_orange(self, at: Moment[Contest]) -> Changes:
        """Send the first prototype, measured with noise."""
        return self.sent(0)

    @action(_("Apple"), has_room)
    def send_apple(self, at: Moment[Contest]) -> Changes:
        """Send the second prototype, measured with noise."""
        return self.sent(1)

    @action(_("Random fruit"), has_room)
    def send_random(self, at: Moment[Contest]) -> Changes:
        """Send one of the first two prototypes, measured with noise."""
        return self.sent(None)

    @action(_("Add a prototype"), lambda demo: len(demo.w) < MOST_PROTOTYPES)
    def add(self, at: Moment[Contest]) -> Changes:
        """Add a neuron whose prototype is the current input."""
        p = self.points[at.k - 1] if at.k else -self.w[-1]
        return {"w": [*self.w, p]}

    @action(_("Empty the belt"), lambda demo: len(demo.points))
    def empty(self, at: Moment[Contest]) -> Changes:
        """Start again with no fruit."""
        return {"points": []}

    def verdict(self, at: Moment[Contest]) -> Verdict:
        said = self.outcome(at)
        lengths = np.linalg.norm(self.w, axis=1)
        if self.net_input == "inner" and np.ptp(lengths) > 1e-3 * lengths.max():
            warning = _("The prototypes differ in length, so the longer ones win more often.")
            return Verdict(sentences(said.text, warning), "warn")
        return said

    def outcome(self, at: Moment[Contest]) -> Verdict:
        i, n = at.step.winner, at.step.n
        if i is None or n is None:
            return Verdict(_("The neuron with the largest net input will win."))
        p, name = self.points[at.k - 1], self.names[i]
        if (nearest := self.nearest(p, i)) != i:
            said = _("\\bold{{The {name} prototype wins,}} although the {other} prototype is nearer.")
            return Verdict(said.format(name=name, other=self.names[nearest]), "warn")
        tied = np.flatnonzero(n >= n.max() - TIE)
        if len(tied) > 1:
            said = _("\\bold{{The {name} prototype wins}} a tie with {other}, because it comes first.")
            return Verdict(said.format(name=name, other=self.names[tied[1]]), "warn")
        distance = norm(self.w[i] - p)
        if distance > max(norm(self.w[i]), 1):
            said = _("\\bold{{The {name} prototype wins,}} although the input is far from every prototype.")
            return Verdict(said.format(name=name), "warn")
        how_far = angle(self.w[i], p) if self.net_input == "inner" else ""
        said = _("\\bold{{The {name} prototype wins.}} It is {distance} from the input.")
        return Verdict(said.format(name=name, distance=how_far or num(distance, digits=3)), "good")

    def draw(self, stage: Stage, at: Moment[Contest]) -> None:
        belt = Figure("belt", _("Belt"), self.draw_belt)
        bars = Figure("bars", _("Net inputs"), self.draw_bars)
        space = Figure("space", _("Input space"), self.draw_space)
        if self.w.shape[1] == 2:
            stage.show(space, bars, more=[belt])
        else:
            stage.show(belt, bars, space, share=0.5, below=True)

    def classified(self, at: Moment[Contest]) -> list[Array]:
        """For each prototype, the inputs before the current one that it has won."""
        winners = at.series("winner")[1 : max(at.k, 1)]
        return [self.inputs[: len(winners)][winners == i] for i in range(len(self.w))]

    def moved_input(self, at: Moment[Contest], to: Array) -> Changes:
        return {"points": replaced(self.points, at.k - 1, held(to, self.points, self.w))}

    def draw_belt(self, stage: Stage, at: Moment[Contest]) -> None:
        i, p = at.step.winner, self.points[at.k - 1] if at.k else None
        bins = list(map(Bin, self.names, self.colors, map(list, self.classified(at))))
        title = _("Every fruit goes into the bin of the winning neuron")
        belt = Conveyor(stage, "belt", bins, BINNED * at.phase, i, title=title)
        belt.scanner(_("sensors"))
        belt.gauges(self.w.shape[1], p, partial(self.moved_input, at), extent(self.inputs, self.w)[1])
        belt.brain(_("competitive layer"), "" if i is None else self.names[i])
        belt.ride(p, list(self.points[at.k : at.k + (1 if at.asking else LONGEST_QUEUE)]))

    def draw_space(self, stage: Stage, at: Moment[Contest]) -> None:
        title = _("Each prototype wins one part of the input space")
        room = input_space(stage, self.inputs, self.w, -np.ones_like(self.w), title=title)
        origin = np.zeros(self.w.shape[1])
        mark_winners(room, self.w, self.net_input, self.colors)
        if isinstance(room, Plot):
            room.circle(origin, 1)
            room.dots(self.inputs[at.k :], color="muted", size=11)
        for i, (w, color, won) in enumerate(zip(self.w, self.colors, self.classified(at), strict=True)):
            room.dots(won, color=color, size=11, shape=shape_of(i))
            room.arrow(origin, w, color=color, width=4 if i == at.step.winner else 2.4)
            side: Side = "right" if room.px(w)[0, 0] >= room.px(origin)[0, 0] else "left"
            room.label(w, f"${symbol(i)}$: {self.names[i]}", color=color, size=1.15, side=side, gap=14)
        room.handles(
            "prototype",
            self.w,
            lambda i, to: {"w": replaced(self.w, i, held(to, self.inputs, self.w))},
            color=self.colors,
            size=13,
            key_step=0.05,
            remove=lambda i, _point: {"w": np.delete(self.w, i, axis=0)} if len(self.w) > 2 else None,
        )
        if at.k:
            p = self.points[at.k - 1]
            room.line([origin, p], width=1.6)
            draw_input(room, p, partial(self.moved_input, at))
            room.prompt(p, _("Drag the input"), side="above left")
        if at.asking and at.k < len(self.points):
            room.dots(self.points[at.k], size=22, shape="ring")
            room.label(self.points[at.k], _("next input"), gap=14, bold=True)

    def draw_bars(self, stage: Stage, at: Moment[Contest]) -> None:
        n, columns = at.step.n, self.w.shape[1]
        least = (-columns, columns) if self.net_input == "inner" else (-2 * columns**0.5, 0.5)
        names = Axis("", -0.6, len(self.w) - 0.4, ticks=dict(enumerate(self.names)))
        limits = span([] if n is None else 1.3 * n, least=least)
        plot = stage.plot("bars", _("The largest net input wins"), names, (_("net input $n$"), *limits))
        if n is None:
            plot.note(_("No input has been measured yet."), side="above")
            return
        for i, (value, color) in enumerate(zip(n, self.colors, strict=True)):
            won = i == at.step.winner
            plot.bars([i], [value], color=color, alpha=1.0 if won else 0.35)
            text = _("{n} wins").format(n=num(value, digits=3)) if won else num(value, digits=3)
            plot.label((i, value), text, color=color, size=1.25, side="above" if value >= 0 else "below", bold=won)

    def working(self, at: Moment[Contest]) -> list[str]:
        inner = self.net_input == "inner"
        rule = Featured("$𝐧 = 𝐖𝐩$" if inner else "$n_i = −‖ᵢ𝐰 − 𝐩‖$")
        if at.step.n is None:
            return [rule, Featured("$𝐚 = compet(𝐧)$"), f"$𝐖 = {mat(self.w, digits=3)}$"]
        w, p = mat(self.w, digits=3), col(self.points[at.k - 1], digits=3)
        return [
            rule,
            f"$= {w}{p}$" if inner else f"$𝐖 = {w}$,  $𝐩 = {p}$",
            Featured(f"$𝐧 = {answer(tup(at.step.n) + 'ᵀ')}$"),
            Featured(f"$𝐚 = compet(𝐧) = {answer(tup(self.output(at.step)) + 'ᵀ')}$"),
        ]
