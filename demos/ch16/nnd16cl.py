"""Competitive learning.

Only the winning prototype moves toward each input, so each prototype finds its own cluster of inputs.

Do: Press play. Drag an input or the start of a prototype. Click empty space to add one, and right-click one to remove
it.
Book: p. 16-9
Also: nnd14cl
Topics: Kohonen rule, clustering, winner-take-all, dead neuron, conscience, unsupervised learning
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    END,
    GIVEN,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    Figure,
    Integer,
    Moment,
    Needs,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    answer,
    derived,
    mat,
    ngettext,
    num,
    pairs,
    sentences,
    series,
    span,
    stream,
    tup,
    unit,
)
from nndgui.engine.arrays import replaced, sized
from nndgui.engine.unsupervised.competitive import Contest, competitive_learning, net_inputs, random_inputs, winner
from nndgui.engine.unsupervised.feature_map import quantization_error

from ..families.input_space import Room
from ._contest_view import draw_contest
from ._presenting import (
    NET_INPUT,
    RANGES,
    Presentation,
    choose,
    fresh,
    kohonen_numbers,
    kohonen_rule,
    mark_next_input,
    mean_distance_sentence,
    offer_to_present,
    play_on,
    row_vector,
    symbol,
    winner_line,
)
from ._regions import adds_prototypes, on_circle
from ._room import ELEMENTS, check_elements, frame_of, input_room, spots, with_equal_elements

DEAD = {
    "points": [[-1, 0], [0, 1], unit(np.ones(2))],
    "w": [unit(np.array(w)) for w in ([0, -1], [-2, 1], [-1, 2])],
    "learning_rate": 0.5,
    "order": [0, 1, 2] * 2,
    STEP: END,
}
RESTLESS_RATE = 0.8
STARTS_HEIGHT = -0.35
"""With inputs of one element, the handles of the starts lie below their line."""
MOST_NEURONS, MOST_INPUTS = 20, 200


class CompetitiveLearning(Demo[Contest]):
    learning_rate = Presentation.learning_rate.but(0.4)
    conscience = Switch(False, _("conscience"), help=_("Lower the bias of each winner, so that other neurons can win."))
    net_input = NET_INPUT.but()
    w = Numbers(
        [[0.7071, 0.7071], [0.7071, -0.7071], [-1, 0]],
        _("initial prototypes $𝐖$"),
        -1,
        1,
        shape=[(1, MOST_NEURONS), ELEMENTS],
        symbol="w",
        group="More",
    )
    points = Numbers(
        on_circle([105, 110, 115, 120, -10, -5, 0, 5, -120, -115, -110, -105]),
        _("inputs $𝐩$"),
        -1,
        1,
        shape=[(0, MOST_INPUTS), ELEMENTS],
        group="More",
    )
    ranges = RANGES.but()
    samples = Integer(100, _("number of random inputs"), 1, MOST_INPUTS, group="More")
    power = Integer(
        1, _("power of random inputs"), 1, 4, help=_("With 2, each random number is squared."), group="More"
    )
    max_steps = Presentation.max_steps.but(48)
    presentation = Presentation()

    first = ("learning_rate", "conscience")
    opens_at = 9
    needs = (
        Needs("seed", "shuffle", True, unless=lambda demo: len(demo.ranges), implied=True),
        Needs("points", "ranges", EMPTY, implied=True),
        Needs("samples power", "ranges", GIVEN),
    )
    presets = {
        "Book example, Eqs. (16.15) to (16.18)": {
            "points": [
                [-0.1961, 0.9806],
                [0.1961, 0.9806],
                [0.9806, 0.1961],
                [0.9806, -0.1961],
                [-0.5812, -0.8137],
                [-0.8137, -0.5812],
            ],
            "w": [[0.7071, -0.7071], [0.7071, 0.7071], [-1, 0]],
            "learning_rate": 0.5,
            "order": [1, 2, 4, 0, 3, 5] * 4,
            STEP: 1,
        },
        "Dead neuron (P16.2)": DEAD,
        "Conscience (E16.4)": DEAD | {"conscience": True, "order": [0, 1, 2] * 10},
        "Restless": {"learning_rate": 0.95, STEP: END},
    }
    challenges = (
        Challenge(
            _("Start a prototype where it never wins, and play to the end."),
            lambda d, r: r["status"] != Status.RUNNING and r["wins"].any() and not r["wins"].all(),
            {"w": [[-0.4, 0.9], [0.6, -0.8], [-0.95, 0.3], [-1, 0]], STEP: END},
        ),
        Challenge(_("Then switch the conscience on. Does that prototype now find a cluster?")),
    )

    def check(self) -> None:
        check_elements("ranges" if len(self.ranges) else "points", self.given_inputs, self.w)
        self.presentation.check_order(len(self.inputs))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Inputs and prototypes keep the same number of elements."""
        ranges = changes.get("ranges", [])
        if np.ndim(ranges) == 2 and 0 < len(ranges) <= max(ELEMENTS):
            changes = {"w": sized(self.w, len(ranges)), "order": [], **changes}
        elif "ranges" in changes and not np.size(ranges):
            changes.setdefault("points", self.inputs)
        elif len(self.ranges) and "points" in changes:
            changes.setdefault("ranges", [])
        return super().follow(with_equal_elements(changes, {"w": self.w, "points": self.inputs}, self.w.shape[1]))

    @derived
    def given_inputs(self) -> Array:
        if not len(self.ranges):
            return self.points
        return random_inputs(self.ranges, self.samples, stream(self.presentation.seed, "inputs"), self.power)

    @property
    def inputs(self) -> Array:
        """They have as many columns as W, even if there are none."""
        return self.given_inputs.reshape(-1, self.w.shape[1])

    @derived
    def schedule(self) -> Array:
        return self.presentation.schedule(len(self.inputs))

    def steps(self) -> Steps[Contest]:
        order = self.schedule.tolist()
        yield from competitive_learning(self.w, self.inputs, order, self.learning_rate, self.net_input, self.conscience)
        return self.presentation.ending(len(self.inputs))

    def clusters(self, w: Array) -> Array:
        return winner(net_inputs(w, self.inputs, self.net_input))

    def error(self, w: Array) -> float | None:
        return quantization_error(w, self.inputs) if len(self.inputs) else None

    def results(self, at: Moment[Contest]) -> dict[str, Any]:
        named = {name: getattr(at.step, name) for name in ("w", "b", "n", "winner", "wins")}
        return named | {"clusters": self.clusters(at.step.w), "error": lambda: self.error(at.step.w)}

    @action(_("Random prototypes"))
    def scatter(self, at: Moment[Contest]) -> Changes:
        """Start the prototypes in random directions, or for the negative distance, anywhere among the inputs."""
        rng, counted = fresh(self.presentation.seed, at)
        if self.net_input == "distance" and len(self.inputs):
            w = rng.uniform(self.inputs.min(axis=0), self.inputs.max(axis=0), self.w.shape)
        else:
            w = np.array([unit(way) for way in rng.normal(size=self.w.shape)])
        return {"w": w.round(4), **counted}

    @action(_("Play 5"), enabled=lambda demo: len(demo.schedule))
    def play_some(self, at: Moment[Contest]) -> Changes:
        """Play five steps. After the last step, start again."""
        return play_on(at, 5)

    def dead(self, at: Moment[Contest]) -> list[int]:
        """The neurons without a win, once every point has had its turn."""
        tried = at.k and (at.k >= len(self.inputs) or at.status != Status.RUNNING)
        return np.flatnonzero(at.step.wins == 0).tolist() if tried else []

    def verdict(self, at: Moment[Contest]) -> Verdict:
        step = at.step
        if not len(self.inputs):
            return Verdict(_("There are no inputs."), hint=_("Click in the plane to add some."))
        if step.winner is None:
            return Verdict(_("Each input has the color of the prototype that would win it."), hint=_("Press play."))
        if at.status == Status.RUNNING:
            said = _("\\bold{{Prototype {name} wins,}} and only it moves. It goes {share}% of the way to the input.")
            return Verdict(said.format(name=f"${symbol(step.winner)}$", share=num(100 * self.learning_rate, digits=3)))
        if dead := self.dead(at):
            said = ngettext(
                "\\bold{{Neuron {numbers} is dead.}} It never won, so it never learned.",
                "\\bold{{Neurons {numbers} are dead.}} They never won, so they never learned.",
                len(dead),
            )
            return Verdict(said.format(numbers=", ".join(str(i + 1) for i in dead)), "warn")
        if not self.learning_rate:
            return Verdict(_("With $α = 0$, the winners do not move, so nothing is learned."), "warn")
        if self.learning_rate > RESTLESS_RATE:
            return Verdict(_("The prototypes keep moving, because each jumps to the last input that it won."), "warn")
        clusters = len(set(self.clusters(step.w).tolist()))
        said = ngettext(
            "The prototypes put the inputs in {count} cluster.",
            "The prototypes divide the inputs into {count} clusters.",
            clusters,
        )
        error = mean_distance_sentence(self.error(step.w)) if self.net_input == "distance" else ""
        return Verdict(sentences(said.format(count=clusters), error), "good")

    @property
    def colors(self) -> list[str]:
        return [series(i) for i in range(len(self.w))]

    def draw(self, stage: Stage, at: Moment[Contest]) -> None:
        helpers = [Figure("wins", _("Wins"), self.draw_wins)]
        if self.conscience:
            helpers.append(Figure("biases", _("Biases"), self.draw_biases))
        stage.show(Figure("plane", _("Inputs and prototypes"), self.draw_plane), *helpers, share=0.74)

    def draw_plane(self, stage: Stage, at: Moment[Contest]) -> None:
        places = at.series("w").reshape(-1, self.w.shape[1])
        frame = frame_of(np.vstack([self.inputs, places]), least=1.2)
        room = input_room(stage, "plane", _("Each prototype moves toward one cluster"), frame.axes())
        draw_contest(room, at, self.inputs, self.net_input, self.dead(at))
        mark_next_input(room, at, self.inputs, self.schedule)
        self.draw_handles(room, at)

    def placed(self, spot: Array) -> Array:
        """The inner product compares directions, so a point is given the length 1."""
        p = spot[: self.w.shape[1]]
        return unit(p).round(4) if self.net_input == "inner" and len(p) > 1 else p

    def draw_handles(self, room: Room, at: Moment[Contest]) -> None:
        points, w = self.inputs, self.w
        elements = w.shape[1]
        room.handles(
            "point",
            spots(room, points),
            lambda q, p: {"points": replaced(points, q, self.placed(p))},
            color=None,
            click=lambda q, _point: choose(q, at),
            remove=lambda q, _point: self.presentation.keeping(points, np.arange(len(points)) != q),
        )
        starts = pairs(w[:, 0], STARTS_HEIGHT) if elements == 1 else w
        room.handles(
            "initial prototype",
            starts,
            lambda i, p: {"w": replaced(w, i, p[:elements])},
            color=self.colors,
            remove=lambda i, _point: {"w": np.delete(w, i, axis=0)},
        )
        room.prompt(starts[0], _("Drag a start"), side="above right")
        if isinstance(room, Plot):
            name, old = ("w", w) if adds_prototypes(room) else ("points", points)
            room.background("add", click=lambda p: {name: [*old, self.placed(p)]})
            offer_to_present(room, at, points, self.schedule)

    @property
    def neuron_axis(self) -> Axis:
        return Axis(_("neuron"), -0.6, len(self.w) - 0.4, ticks={i: str(i + 1) for i in range(len(self.w))})

    def draw_wins(self, stage: Stage, at: Moment[Contest]) -> None:
        counts = Axis(_("wins so far"), *span(1.1 * at.last.wins, least=(0, 5)), whole=True)
        plot = stage.plot("wins", _("A neuron learns when it wins"), self.neuron_axis, counts)
        plot.bars(range(len(self.w)), at.last.wins, color=self.colors, alpha=0.15)
        plot.bars(range(len(self.w)), at.step.wins, color=self.colors)
        dead, size = self.dead(at), 1.2 if len(self.w) <= 8 else 0.85
        for i, wins in enumerate(at.step.wins):
            text, color = (_("dead"), "bad") if i in dead else (str(wins), self.colors[i])
            plot.label((i, wins), text, color=color, size=size, side="above", gap=2)

    def draw_biases(self, stage: Stage, at: Moment[Contest]) -> None:
        biases = _("bias $b$"), *span(at.series("b"), least=(-1, 0))
        plot = stage.plot("biases", _("Each win lowers the bias"), self.neuron_axis, biases)
        plot.bars(range(len(self.w)), at.glide("b"), color=self.colors)

    def working(self, at: Moment[Contest]) -> list[str]:
        step, old = at.step, at.previous.w
        net = "$𝐧 = 𝐖𝐩{}$" if self.net_input == "inner" else "$n_i = −‖ᵢ𝐰 − 𝐩‖{}$"
        bias = " + 𝐛" if self.net_input == "inner" else " + b_i"
        compete = ["# " + _("The neurons compete"), net.format(bias if self.conscience else "")]
        learn = ["# " + _("The winner learns"), kohonen_rule("ᵢ𝐰")]
        if step.q is None or step.winner is None:
            return [*compete, *learn, f"$𝐖(0) = {mat(step.w)}$"]
        p, i = self.inputs[step.q], step.winner
        compete.append(f"$𝐩 = {row_vector(p)}$")
        if at.asking:
            compete.append(f"$𝐖 = {mat(old, digits=3, most=MOST_NEURONS)}$")
            compete += [f"$𝐛 = {row_vector(at.previous.b)}$"] if self.conscience else []
        compete += [f"$𝐧 = {answer(tup(step.n, digits=3) + 'ᵀ')}$", winner_line(i)]
        learn += kohonen_numbers(at, "ᵢ𝐰", old[i], (self.learning_rate, p), step.w[i])
        if self.conscience:
            learn.append("# " + _("The biases change"))
            learn.append(_("The winner's bias falls by 0.2. The others are multiplied by 0.9."))
            learn.append(f"$𝐛({at.k}) = {answer(row_vector(step.b))}$")
        return [*compete, *learn]
