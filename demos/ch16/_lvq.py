"""The LVQ network, which both of its demos show with either rule."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, diverged, replaced
from nndgui.engine.competitive import Lesson, lvq, net_inputs, winner
from nndgui.model.demo import VIEW, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import count, tint, tup
from nndgui.model.parameters import Choice, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, extent, series, shape_of
from nndgui.picture.grips import REACH
from nndgui.picture.history import Trace, history
from nndgui.picture.sketch import SIDES

from ._presenting import Presenting, fresh, kohonen_lines, symbol
from ._regions import adds_prototypes, palette, shade_winners

CLASSES = 4
BOOK_EXAMPLE = {
    "points": [[-1, -1], [1, 1], [1, -1], [-1, 1]],
    "targets": [0, 0, 1, 1],
    "w1": [[-0.543, 0.840], [-0.969, -0.249], [0.997, 0.094], [0.456, 0.954]],
    "order": [2, 0, 3, 1] * 8,
    VIEW: {"plane": (-1.7, 1.7, -1.7, 1.7)},
}


def second_layer(classes: Any) -> Array:
    """W² for the class of each prototype."""
    return np.eye(max(np.max(classes, initial=0) + 1, 2), dtype=int)[:, classes]


def knob_places(plot: Plot, starts: Array, points: Array) -> Array:
    """A knob that would cover a point stands aside, so that both can be grabbed."""
    knobs, taken, reach = starts.astype(float), plot.px(points), REACH * max(plot.scale, 1)
    ways = [1.8 * reach * np.divide(way, np.hypot(*way)) for way in SIDES.values() if any(way)]
    for i, xy in enumerate(plot.px(starts)):
        if (np.linalg.norm(taken - xy, axis=1) <= reach).any():
            free = (
                to
                for to in xy + ways[::-1]
                if plot.area.holds(*to) and (np.linalg.norm(taken - to, axis=1) > reach).all()
            )
            knobs[i] = plot.locate(*next(free, xy))
    return knobs


class Quantizer(Presenting[Lesson]):
    rule = Choice("lvq1", "rule", {"lvq1": "LVQ1", "lvq2": "LVQ2"})
    p = Numbers([1, 0], "probe p", -3, 3, shape=[2], help="An input that is classified but never learned.")
    points = Numbers(
        [[-1.5, 2], [-2, 1.5], [2, 2], [1.5, 2], [2, -2], [2, -1.5], [-2, -2], [-1.5, -2]],
        "inputs p",
        -3,
        3,
        shape=[(0, 200), 2],
        beside=["targets"],
        group="More",
    )
    targets = Numbers([0, 0, 1, 1, 0, 0, 1, 1], "class t", 0, CLASSES - 1, shape=[(0, 200)], whole=True, place="none")
    w1 = Numbers(
        [[0.5, 1], [0.5, -0.5], [1, 0], [-1, 0]],
        "initial prototypes W¹",
        -3,
        3,
        shape=[(1, 12), 2],
        symbol="w",
        group="More",
    )
    w2 = Numbers(
        [[1, 1, 0, 0], [0, 0, 1, 1]],
        "their classes W²",
        0,
        1,
        shape=[(1, CLASSES), (1, 12)],
        among=[0, 1],
        whole=True,
        help="A column for each prototype, with a 1 in the row of its class.",
        group="More",
    )

    first = ("learning_rate", "rule")

    def check(self) -> None:
        super().check()
        if len(self.targets) != len(self.points):
            raise ValueError(f"targets: there are {len(self.targets)} for {len(self.points)} points")
        if self.w2.shape[1] != len(self.w1):
            raise ValueError(f"w2: needs {count(len(self.w1), 'column')}, one for each row of w1")
        if (self.w2.sum(axis=0) != 1).any():
            raise ValueError("w2: each column needs exactly one 1")

    def follow(self, changes: dict[str, Any]) -> Changes:
        if np.ndim(changes.get("w1", ())) == 2 and len(changes["w1"]) != len(self.w1):
            changes.setdefault("w2", second_layer(np.resize(self.classes, len(changes["w1"]))))
        return super().follow(changes)

    @derived
    def classes(self) -> Array:
        return self.w2.argmax(axis=0)

    def steps(self) -> Steps[Lesson]:
        order = self.schedule.tolist()
        run = lvq(self.w1, self.classes, self.points, self.targets, order, self.learning_rate, self.rule == "lvq2")
        for lesson in run:
            yield lesson
            if lesson.correct is False and diverged(lesson.w):
                return "diverged"
        return self.ending

    def results(self, at: Moment[Lesson]) -> dict[str, Any]:
        step, i = at.step, int(winner(net_inputs(at.step.w, self.p)))
        named = {name: getattr(step, name) for name in ("winner", "correct", "second", "errors")}
        return {"w1": step.w, "n1": step.n, **named, "subclass": i, "category": int(self.classes[i])}

    @action("Random prototypes")
    def scatter(self, at: Moment[Lesson]) -> Changes:
        """Start the prototypes anywhere within ±1.25."""
        rng, counted = fresh(self.seed, at)
        return {"w1": rng.uniform(-1.25, 1.25, self.w1.shape).round(2), **counted}

    def verdict(self, at: Moment[Lesson]) -> Verdict:
        step, total = at.step, len(self.points)
        wrong = f"{step.errors} of {total} wrong."
        if orphans := sorted(set(self.targets.tolist()) - set(self.classes.tolist())):
            does = "have pushed one past a million" if at.status == "diverged" else "can only push the others away"
            return Verdict(f"\\bold{{Class {orphans[0] + 1} has no prototype,}} so its points {does}.", "bad")
        if at.status == "diverged":
            return Verdict(f"\\bold{{Diverged at step {at.k}:}} a prototype has been pushed past a million.", "bad")
        if not total:
            return Verdict("Each prototype claims the inputs nearest to it for its class. Drag the probe around.")
        if step.winner is None:
            return Verdict(f"Before learning, {wrong} Each point goes to the class of its nearest prototype.")
        if at.status != "running" and step.errors:
            return Verdict(f"\\bold{{{wrong}}} Each ringed point is nearest to a prototype of another class.", "warn")
        if at.status != "running":
            return Verdict(f"\\bold{{All {total} right}} after {count(at.k, 'step')}.", "good")
        name = f"${symbol(step.winner, '¹')}$"
        if step.correct:
            return Verdict(f"{name} wins and has the right class, so it is pulled in. {wrong}")
        also = "" if step.second is None else f", and ${symbol(step.second, '¹')}$ is pulled in"
        return Verdict(f"{name} wins but has the wrong class, so it is pushed away{also}. {wrong}", "warn")

    # The picture

    @property
    def colors(self) -> list[str]:
        return [series(c) for c in self.classes]

    def draw(self, stage: Stage, at: Moment[Lesson]) -> None:
        self.draw_alone(stage, at, [])

    def draw_alone(self, stage: Stage, at: Moment[Lesson], rivals: list[Trace]) -> None:
        height = stage.room("")[1]
        table = min(max(85 + 21 * len(self.w1), 0.3 * height), 0.6 * height)
        rows = "plane errors" if len(self.points) else "plane probe", "plane probe"
        stage.layout(*rows, widths=(2.1, 1), heights=(max(height - table, 1), max(table, 1)))
        self.draw_hands_on(stage, at, self.draw_plane(stage, "plane", "", at, self.reach(at)), rivals)

    def reach(self, *moments: Moment[Lesson]) -> float:
        """How far a plane must extend to hold these runs so far. A prototype that runs away is pointed at instead."""
        near = extent(1.05 * self.points, 1.05 * self.w1, self.p, least=3)[1]
        return min(extent(*(at.series("w")[: at.k + 1] for at in moments), least=near)[1], 1.5 * near)

    def draw_plane(self, stage: Stage, name: str, title: str, at: Moment[Lesson], reach: float) -> Plot:
        """The class regions, the points, and the prototypes with their trails and their latest move."""
        w, trails, colors = at.glide("w"), at.series("w"), self.colors
        up = ("$p₂$", -reach, 1.2 * reach)  # with room for the buttons
        plot = stage.plot(name, title, ("$p₁$", -reach, reach), up, equal=True, link="plane")
        shade_winners(plot, w, "distance", colors)
        for i, color in enumerate(colors):
            trail = np.vstack([trails[: at.k, i], w[i]])
            plot.line(trail, color, 2 if at.k < 60 else 1 / plot.scale, alpha=0.6, pin=True)
        wrong = self.classes[winner(net_inputs(w, self.points))] != self.targets
        plot.dots(self.points[wrong], "bad", 24, shape="ring")
        for c in range(CLASSES):
            plot.dots(self.points[self.targets == c], series(c), 12, shape=shape_of(c))
        plot.dots(w, colors, 25, shape="plus")
        for i, color in enumerate(colors):
            if not plot.pointer_to(w[i], color, f"${symbol(i, '¹')}$"):
                plot.label(w[i], f"${symbol(i, '¹')}$", color, 1.15, "below right", gap=17)
        self.draw_move(plot, at, w)
        return plot

    def draw_move(self, plot: Plot, at: Moment[Lesson], w: Array) -> None:
        step, old = at.step, at.previous.w
        if len(self.points):
            plot.key("pull", "good", "")
            plot.key("push", "bad", "dash")
        if step.q is None:
            return
        p = self.points[step.q]
        plot.dots(p, "ink", 32, alpha=0.15)
        for i, pulled in ((step.winner, step.correct), (step.second, True)):
            if i is not None:
                plot.line([old[i], p], "muted", 1.2, dash="dot")
                plot.arrow(old[i], w[i], "good" if pulled else "bad", 3.5, dash="" if pulled else "dash")

    def draw_hands_on(self, stage: Stage, at: Moment[Lesson], plot: Plot, rivals: list[Trace]) -> None:
        """The grips and the probe on this rule's plane, the error count, and the probe's table."""
        colors = self.colors
        self.grips(plot, at, colors)
        if len(self.points):
            traces = [*rivals, Trace(at.series("errors"), "ink", self.rule.upper() if rivals else "")]
            history(stage, at, "errors", "Points wrong", traces, limits=(-0.3, len(self.points) + 0.3), whole=True)

        n = net_inputs(at.step.w, self.p)
        i = int(winner(n))
        plot.line([self.p, at.glide("w")[i]], "muted", 1.3, dash="dot")
        plot.handle("probe", self.p, lambda p: {"p": p}, "ink", label="probe", shape="diamond", size=13)
        stage.table(
            "probe",
            f"Probe: $𝐚² = {tint(colors[i], tup(self.w2[:, i]))}$",
            ["$i$", "class", "$n¹$", "$a¹$"],
            len(n),
            lambda j: [str(j + 1), str(self.classes[j] + 1), n[j], str(int(j == i))],
            current=i,
            colors=colors.__getitem__,
            shares=[1, 2, 2.6, 1.3],
            digits=3,
        )

    def grips(self, plot: Plot, at: Moment[Lesson], colors: list[str]) -> None:
        points, targets, w1, classes = self.points, self.targets, self.w1, self.classes
        prototype = adds_prototypes(plot, at.display)
        new = palette(plot, at.display, "class", [(str(c + 1), series(c)) for c in range(CLASSES)], 180, 23)
        in_use = max(targets.max(initial=1), classes.max(), new) + 1

        def without(q: int, _: Array) -> Changes:
            return self.keeping(np.arange(len(points)) != q) | {"targets": np.delete(targets, q)}

        def relabelled(labels: Array, i: int) -> Array:
            return replaced(labels, i, (labels[i] + 1) % in_use).astype(int)

        def added(p: Array) -> Changes:
            if prototype:
                return {"w1": [*w1, p], "w2": second_layer([*classes, new])}
            return {"points": [*points, p], "targets": [*targets, new]}

        plot.handles(
            "point",
            points,
            lambda q, p: {"points": replaced(points, q, p)},
            None,
            click=lambda q, _: self.choose(q, at),
            double=lambda q, _: {"targets": relabelled(targets, q), "@chosen": None},
            remove=without,
        )
        knobs = knob_places(plot, w1, np.vstack([plot.rows(points), self.p]))
        for i in np.flatnonzero((knobs != w1).any(axis=1)):
            plot.line([w1[i], knobs[i]], colors[i], 1.6)
        plot.handles(
            "initial prototype",
            knobs,
            lambda i, p: {"w1": replaced(w1, i, p)},
            colors,
            size=12,
            double=lambda i, _: {"w2": second_layer(relabelled(classes, i))},
            remove=lambda i, _: {"w1": np.delete(w1, i, axis=0), "w2": np.delete(self.w2, i, axis=1)},
        )
        plot.background("add", click=added)
        self.offer_to_present(plot, at)

    def working(self, at: Moment[Lesson]) -> list[str]:
        step, old, alpha = at.step, at.previous.w, self.learning_rate
        if step.q is None or (i := step.winner) is None:
            return ["$n¹_i = −‖ᵢ𝐰¹ − 𝐩‖$", "$𝐚¹ = compet(𝐧¹)$", "$𝐚² = 𝐖²𝐚¹$"]
        p, j = self.points[step.q], step.second
        lines = [
            f"$𝐧¹ = {tup(step.n, 3)}ᵀ$",
            f"# Neuron {i + 1} says class {self.classes[i] + 1}: " + ("right, pull" if step.correct else "wrong, push"),
            *kohonen_lines(symbol(i, "¹"), old[i], p, alpha, step.w[i], "+" if step.correct else "−"),
        ]
        if j is not None:
            lines += [f"# Pull the nearest of class {self.classes[j] + 1}"]
            lines += kohonen_lines(symbol(j, "¹"), old[j], p, alpha, step.w[j])
        return lines
