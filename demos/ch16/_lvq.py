"""The LVQ network, which both of its demos show with either rule."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import (
    STEP,
    Array,
    Changes,
    Choice,
    Demo,
    DisplayState,
    Featured,
    Figure,
    Moment,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Trace,
    Verdict,
    _,
    action,
    answer,
    derived,
    diverged,
    extent,
    history,
    mat,
    ngettext,
    sentences,
    series,
    tup,
)
from nndgui.engine.arrays import arrival, padded, replaced
from nndgui.engine.unsupervised.competitive import LvqStep, lvq, net_inputs, winner

from ..families.input_space import Room
from ._lvq_view import draw_classes, knob_places, plane
from ._presenting import (
    CHOSEN,
    SEED_NEEDS_SHUFFLE,
    Presentation,
    choose,
    fresh,
    kohonen_numbers,
    kohonen_rule,
    mark_next_input,
    offer_to_present,
    play_on,
    row_vector,
    symbol,
    winner_line,
)
from ._regions import adds_prototypes, palette
from ._room import ELEMENTS, Frame, check_elements, frame_of, spots, with_equal_elements

CLASSES = 4
SMALL_DATA = 1.7
"""Inputs and prototypes within this distance of both axes get a smaller plane."""
BOOK_EXAMPLE = {
    "points": [[-1, -1], [1, 1], [1, -1], [-1, 1]],
    "targets": [0, 0, 1, 1],
    "w1": [[-0.543, 0.840], [-0.969, -0.249], [0.997, 0.094], [0.456, 0.954]],
    "order": [2, 0, 3, 1] * 8,
    STEP: 1,
}
NEW_CLASS = DisplayState("class", 0)
"""The class of the next input or prototype that a click adds."""


def second_layer(classes: Any) -> Array:
    """W² for the class of each prototype."""
    return np.eye(max(np.max(classes, initial=0) + 1, 2), dtype=int)[:, classes]


class Quantizer(Demo[LvqStep]):
    rule = Choice("lvq1", _("rule"), {"lvq1": "LVQ1", "lvq2": "LVQ2"})
    p = Numbers(
        [1, 0],
        _("test input $𝐩$"),
        -3,
        3,
        shape=[ELEMENTS],
        help=_("This input is classified but not learned."),
        group="More",
    )
    points = Numbers(
        [[-1.5, 2], [-2, 1.5], [2, 2], [1.5, 2], [2, -2], [2, -1.5], [-2, -2], [-1.5, -2]],
        _("inputs $𝐩$"),
        -3,
        3,
        shape=[(0, 200), ELEMENTS],
        beside=["targets"],
        group="More",
    )
    targets = Numbers(
        [0, 0, 1, 1, 0, 0, 1, 1], _("class $t$"), 0, CLASSES - 1, shape=[(0, 200)], whole=True, place="none"
    )
    w1 = Numbers(
        [[0.5, 1], [0.5, -0.5], [1, 0], [-1, 0]],
        _("initial prototypes $𝐖¹$"),
        -3,
        3,
        shape=[(1, 12), ELEMENTS],
        symbol="w",
        group="More",
    )
    w2 = Numbers(
        [[1, 1, 0, 0], [0, 0, 1, 1]],
        _("classes of the prototypes $𝐖²$"),
        0,
        1,
        shape=[(1, CLASSES), (1, 12)],
        among=[0, 1],
        whole=True,
        help=_("Each prototype has a column, with a 1 in the row of its class."),
        group="More",
    )
    presentation = Presentation()

    first = ("learning_rate", "rule")
    needs = (SEED_NEEDS_SHUFFLE,)

    def check(self) -> None:
        check_elements("points", self.points, self.w1)
        check_elements("p", self.test_input, self.w1)
        self.presentation.check_order(len(self.points))
        if len(self.targets) != len(self.points):
            message = _("targets: needs one class for each point, which is {needed} and not {given}")
            raise ValueError(message.format(needed=len(self.points), given=len(self.targets)))
        if self.w2.shape[1] != len(self.w1):
            raise ValueError(
                _("w2: needs one column for each row of w1, which is {needed}").format(needed=len(self.w1))
            )
        if (self.w2.sum(axis=0) != 1).any():
            raise ValueError(_("w2: each column needs exactly one 1"))

    def follow(self, changes: dict[str, Any]) -> Changes:
        if np.ndim(changes.get("w1", ())) == 2 and len(changes["w1"]) != len(self.w1):
            changes.setdefault("w2", second_layer(np.resize(self.classes, len(changes["w1"]))))
        vectors = {"w1": self.w1, "points": self.inputs, "p": self.test_input}
        return super().follow(with_equal_elements(changes, vectors, self.w1.shape[1]))

    @property
    def inputs(self) -> Array:
        """The points, with as many columns as W¹ even if there are none."""
        return self.points.reshape(-1, self.w1.shape[1])

    @property
    def test_input(self) -> Array:
        """Until it is moved, it suits prototypes with any number of elements."""
        return padded(self.p, self.w1.shape[1]) if np.array_equal(self.p, Quantizer.p.default) else self.p

    @derived
    def classes(self) -> Array:
        return self.w2.argmax(axis=0)

    @derived
    def schedule(self) -> Array:
        return self.presentation.schedule(len(self.points))

    def steps(self) -> Steps[LvqStep]:
        order, alpha = self.schedule.tolist(), self.presentation.learning_rate
        for step in lvq(self.w1, self.classes, self.inputs, self.targets, order, alpha, lvq2=self.rule == "lvq2"):
            yield step
            if step.correct is False and diverged(step.w):
                return Status.DIVERGED
        return self.presentation.ending(len(self.points))

    def results(self, at: Moment[LvqStep]) -> dict[str, Any]:
        step = at.step
        subclass = int(winner(net_inputs(step.w, self.test_input)))
        named = {name: getattr(step, name) for name in ("winner", "correct", "second", "errors")}
        return {"w1": step.w, "n1": step.n, **named, "subclass": subclass, "category": int(self.classes[subclass])}

    @action(_("Random prototypes"))
    def scatter(self, at: Moment[LvqStep]) -> Changes:
        """Start the prototypes anywhere within ±1.25."""
        rng, counted = fresh(self.presentation.seed, at)
        return {"w1": rng.uniform(-1.25, 1.25, self.w1.shape).round(2), **counted}

    @action(_("Play 5"), enabled=lambda demo: len(demo.schedule))
    def play_some(self, at: Moment[LvqStep]) -> Changes:
        """Play five steps. After the last step, start again."""
        return play_on(at, 5)

    def verdict(self, at: Moment[LvqStep]) -> Verdict:
        step, total = at.step, len(self.points)
        if orphans := sorted(set(self.targets.tolist()) - set(self.classes.tolist())):
            said = _(
                "\\bold{{Class {number} has no prototype,}} so its inputs can only push the other prototypes away."
            )
            return Verdict(said.format(number=orphans[0] + 1), "bad")
        if at.status == Status.DIVERGED:
            said = _("\\bold{{Learning diverged at step {k}.}} A prototype was pushed farther than one million.")
            return Verdict(said.format(k=at.k), "bad")
        if not total:
            return Verdict(_("An input gets the class of its nearest prototype."), hint=_("Drag the test input."))
        score = ngettext("{count} of {total} inputs is wrong.", "{count} of {total} inputs are wrong.", step.errors)
        score = score.format(count=step.errors, total=total) if step.errors else ""
        if step.winner is None:
            return Verdict(sentences(_("An input gets the class of its nearest prototype."), score))
        if at.status == Status.RUNNING:
            return Verdict(sentences(self.move_sentence(step, step.winner), score))
        if step.errors:
            return Verdict(sentences(_("\\bold{The prototypes do not separate the classes.}"), score), "warn")
        said = _("\\bold{{All inputs are classified correctly}} from step {step} on.")
        return Verdict(said.format(step=arrival(at.series("errors") == 0)), "good")

    def move_sentence(self, step: LvqStep, winner: int) -> str:
        if not self.presentation.learning_rate:
            said = _("The winner is {name}, so the network puts the input in class {number}.")
            return said.format(name=f"${symbol(winner, '¹')}$", number=self.classes[winner] + 1)
        if step.correct:
            said = _("The winner {name} has the class of the input, so it is pulled toward the input.")
        elif step.second is None:
            said = _("The winner {name} has the wrong class, so it is pushed away.")
        else:
            said = _("The winner {name} has the wrong class, so it is pushed away. LVQ2 also pulls {second} closer.")
        return said.format(name=f"${symbol(winner, '¹')}$", second=f"${symbol(step.second or 0, '¹')}$")

    # The picture

    @property
    def colors(self) -> list[str]:
        return [series(c) for c in self.classes]

    def figures(self) -> list[Figure]:
        """The regions, the wrong inputs and the test input."""
        return [
            Figure("plane", _("Class regions"), self.draw_regions),
            Figure("errors", _("Wrong inputs"), self.draw_errors),
            Figure("probe", _("Test input"), self.draw_probe),
        ]

    def draw(self, stage: Stage, at: Moment[LvqStep]) -> None:
        main, errors, probe = self.figures()
        if len(self.points):
            stage.show(main, errors, more=[probe], share=0.76, below=not stage.is_wide(1.6))
        else:
            stage.show(main, probe, share=0.68)

    def frame(self, *moments: Moment[LvqStep]) -> Frame:
        """What holds these runs so far. A prototype that runs away is pointed at instead."""
        given = np.vstack([self.inputs, self.w1, self.test_input])
        middle, near = frame_of(1.05 * given, least=3 if np.abs(given).max() > SMALL_DATA else SMALL_DATA)
        runs = (at.series("w")[: at.k + 1] - middle for at in moments)
        return Frame(middle, min(extent(*runs, least=near)[1], 1.5 * near))

    def draw_regions(self, stage: Stage, at: Moment[LvqStep]) -> None:
        room = plane(stage, "plane", _("One class can have several separate regions"), self.frame(at))
        self.draw_own_run(room, at)

    def draw_own_run(self, room: Room, at: Moment[LvqStep], *, focused: bool = False) -> None:
        """The network with its handles. The test input is there only along with its table."""
        draw_classes(room, at, self.classes, self.inputs, self.targets, focused=focused)
        mark_next_input(room, at, self.inputs, self.schedule)
        probing, p = "probe" in room.stage.shown_figures, self.test_input
        self.draw_handles(room, at, np.vstack([self.inputs, p]) if probing else self.inputs)
        if probing:
            nearest, spot = spots(room, np.array([at.glide("w")[winner(net_inputs(at.step.w, p))], p]))
            room.line([spot, nearest], color="muted", width=1.3, dash="dot")
            room.handle(
                "probe", spot, lambda to: {"p": to[: len(p)]}, color="ink", label=_("test input"), shape="square"
            )

    def error_traces(self, at: Moment[LvqStep]) -> list[Trace]:
        return [Trace(at.series("errors"), "ink")]

    def draw_errors(self, stage: Stage, at: Moment[LvqStep]) -> Plot:
        title, label = _("How many inputs are wrong?"), _("wrong inputs")
        limits = (-0.3, len(self.points) + 0.3)
        return history(stage, at, "errors", title, self.error_traces(at), label=label, limits=limits, whole=True)

    def draw_probe(self, stage: Stage, at: Moment[LvqStep]) -> None:
        n = net_inputs(at.step.w, self.test_input)
        nearest = int(winner(n))
        stage.table(
            "probe",
            _("The test input is in class {number}").format(number=self.classes[nearest] + 1),
            ["$i$", _("class"), "$n¹$", "$a¹$"],
            len(n),
            lambda i: [str(i + 1), str(self.classes[i] + 1), n[i], str(int(i == nearest))],
            current=nearest,
            colors=self.colors.__getitem__,
            shares=[1, 2, 2.6, 1.3],
            digits=3,
        )

    def draw_handles(self, room: Room, at: Moment[LvqStep], taken: Array) -> None:
        """The handles of the initial prototypes keep clear of the `taken` points."""
        points, targets, w1, classes = self.inputs, self.targets, self.w1, self.classes
        elements = w1.shape[1]
        in_use = max(targets.max(initial=1), classes.max(), NEW_CLASS.of(at.display) % CLASSES) + 1

        def without(q: int, _point: Array) -> Changes:
            kept = np.arange(len(points)) != q
            return self.presentation.keeping(points, kept) | {"targets": targets[kept]}

        def relabeled(labels: Array, i: int) -> Array:
            return replaced(labels, i, (labels[i] + 1) % in_use).astype(int)

        room.handles(
            "point",
            spots(room, points),
            lambda q, p: {"points": replaced(points, q, p[:elements])},
            color=None,
            click=lambda q, _point: choose(q, at),
            double=lambda q, _point: {"targets": relabeled(targets, q), CHOSEN: None},
            remove=without,
        )
        starts = spots(room, w1)
        knobs = knob_places(room, starts, spots(room, taken))
        for i in np.flatnonzero((knobs != starts).any(axis=1)):
            room.line([starts[i], knobs[i]], color=self.colors[i], width=1.6)
        room.handles(
            "initial prototype",
            knobs,
            lambda i, p: {"w1": replaced(w1, i, p[:elements])},
            color=self.colors,
            size=12,
            double=lambda i, _point: {"w2": second_layer(relabeled(classes, i))},
            remove=lambda i, _point: {"w1": np.delete(w1, i, axis=0), "w2": np.delete(self.w2, i, axis=1)},
        )
        room.prompt(knobs[min(1, len(knobs) - 1)], _("Drag a start"))
        if isinstance(room, Plot):
            self.offer_to_add(room)
            offer_to_present(room, at, points, self.schedule)

    def offer_to_add(self, plot: Plot) -> None:
        adds_prototype = adds_prototypes(plot)
        new = palette(plot, NEW_CLASS, [(str(c + 1), series(c)) for c in range(CLASSES)], start=(16, 40), pitch=23)

        def added(spot: Array) -> Changes:
            p = spot[: self.w1.shape[1]]
            if adds_prototype:
                return {"w1": [*self.w1, p], "w2": second_layer([*self.classes, new])}
            return {"points": [*self.inputs, p], "targets": [*self.targets, new]}

        plot.background("add", click=added)

    def response_lines(self, n: Array) -> list[str]:
        i = int(winner(n))
        output = f"$𝐚² = 𝐖²compet(𝐧¹) = {answer(row_vector(self.w2[:, i]))}$"
        return [f"$𝐧¹ = {answer(tup(n, digits=3) + 'ᵀ')}$", winner_line(i), output]

    def working(self, at: Moment[LvqStep]) -> list[str]:
        step, old, alpha = at.step, at.previous.w, self.presentation.learning_rate
        rule = "$n¹_i = −‖ᵢ𝐰¹ − 𝐩‖$"
        lines = ["# " + _("The neurons compete"), rule if alpha and len(self.points) else Featured(rule)]
        if not len(self.points):
            p = self.test_input
            return [*lines, f"$𝐩 = {row_vector(p)}$", *self.response_lines(net_inputs(step.w, p))]
        either_way = ["# " + _("Pull (+) or push (−) the winner"), kohonen_rule("ᵢ𝐰¹", "±")]
        if step.q is None or step.winner is None:
            return [*lines, "$𝐚² = 𝐖²compet(𝐧¹)$", *either_way, f"$𝐖¹(0) = {mat(step.w, digits=3)}$"]
        p, i, j = self.points[step.q], step.winner, step.second
        given = _("{p} is in class {number}.").format(p=f"$𝐩 = {row_vector(p)}$", number=self.targets[step.q] + 1)
        lines += [given, f"$𝐖¹ = {mat(old, digits=3, most=12)}$"] if at.asking else [given]
        lines += self.response_lines(net_inputs(old, p))
        if not alpha:
            return lines
        if at.asking:
            lines += either_way
        elif step.correct:
            lines += ["# " + _("Its class is right, so pull it"), kohonen_rule("ᵢ𝐰¹")]
        else:
            lines += ["# " + _("Its class is wrong, so push it"), kohonen_rule("ᵢ𝐰¹", "−")]
        moved = "ᵢ𝐰¹" if at.asking else symbol(i, "¹")
        lines += kohonen_numbers(at, moved, old[i], (alpha if step.correct else -alpha, p), step.w[i])
        if j is not None and not at.asking:
            lines.append("# " + _("Pull the nearest of the right class"))
            name = symbol(j, "¹")
            lines.append(f"${name}({at.k}) = {name}({at.k - 1}) + α(𝐩 − {name}({at.k - 1}))$")
            lines += kohonen_numbers(at, name, old[j], (alpha, p), step.w[j])
        return lines
