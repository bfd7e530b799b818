"""Perceptron classification.

One neuron sorts fruit with a plane: apples lie on the side to which $𝐰$ points, and oranges on the other side.

Do: Send a fruit. In the cube, drag the tip of w to tilt the plane, or the square to shift it.
Book: p. 3-7
Topics: apples and oranges, conveyor, hardlims, decision boundary, plane, pattern recognition
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Plot,
    Stack,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    hardlims,
    network_diagram,
    norm,
    num,
    row,
    signed,
    unit,
)
from nndgui.engine.arrays import padded, perpendicular
from nndgui.engine.supervised.perceptron import foot
from nndgui.picture.diagrams.fruit import FRUIT, SENSORS, draw_fruit
from nndgui.picture.diagrams.network import editing
from nndgui.picture.grips import Reaction

from ..families.input_space import Room
from ._sorting import CLOSE_CALL, COLORS, NUMBERED, OBLONG, Journey, Sorter, Sorting

ARROW = 0.7
"""The drawn length of a weight vector of length 1, so that its tip stays inside the cube."""


class PerceptronClassification(Sorter):
    w = Numbers([0, 1, 0], _("weights $𝐰$"), -2, 2, shape=[(2, 3)])
    b = Number(0, _("bias $b$"), -3, 3)

    first = ("b",)
    opens_at = 1
    pace = 0.45
    presets = {
        "Oblong orange, Eq. (3.13)": OBLONG,
        "Perfect fruit": {"points": [FRUIT["orange"], FRUIT["apple"]]},
        "Banana and pineapple (E3.1)": {
            "prototypes": [FRUIT["banana"], FRUIT["pineapple"]],
            "names": ["banana", "pineapple"],
            "points": [FRUIT["banana"], FRUIT["pineapple"], [-0.8, 0.6, -0.5]],
            "w": [0, -1, 1],
        },
        "E3.2": {
            "prototypes": [[1, 0.5], [2, 1]],
            "names": NUMBERED,
            "points": [[1, 0]],
            "w": [0.5, 0.25],
            "b": -0.9375,
        },
    }
    challenges = (
        Challenge(
            _("Move the plane so that only the third fruit changes its bin."),
            lambda d, r: r["winners"][:3] == (0, 1, 1) and d.points[2].tolist() == CLOSE_CALL,
            {"b": 0.5},
        ),
        Challenge(
            _("Put a fruit exactly on the plane. Which bin gets it?"),
            lambda d, r: abs(r["n"]) < 1e-9 and d.w.any(),
            {"points": [[1, 0, -1]]},
        ),
    )

    def check(self) -> None:
        super().check()
        if len(self.w) != self.points.shape[1]:
            message = _("w: needs {size} numbers, one for each column of points")
            raise ValueError(message.format(size=self.points.shape[1]))

    def resized(self, inputs: int) -> Changes:
        return {**super().resized(inputs), "w": padded(self.w, inputs)}

    def journey(self, p: Array) -> Journey:
        n = self.w @ p + self.b
        return Journey(np.array([[n]]), settled=True, winner=int(hardlims(n) > 0))

    @action(_("Fit to prototypes"))
    def fit(self, at: Moment[Sorting]) -> Changes:
        """Put the boundary halfway between the two prototypes."""
        w = (self.prototypes[1] - self.prototypes[0]) / 2
        return {"w": w, "b": -w @ self.prototypes.mean(axis=0)}

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        n = at.step.a[0]
        return super().results(at) | {"n": n, "a": int(hardlims(n))}

    def verdict(self, at: Moment[Sorting]) -> Verdict:
        n = at.step.a[0]
        values = {"name": self.bold_name(at.step.winner), "n": num(n, digits=3)}
        if not self.w.any():
            text = _("With $𝐰 = 0$ there is no boundary. Because of $b$, the answer is always {name}.")
            return Verdict(text.format(**values), "warn")
        if abs(n) < 1e-9:
            text = _("This fruit lies on the boundary. The answer is {name}, because $hardlims(0) = 1$.")
            return Verdict(text.format(**values), "warn")
        if n > 0:
            text = _("This fruit is sorted as {name}. It lies on the side to which $𝐰$ points, where $n = {n}$.")
        else:
            text = _("This fruit is sorted as {name}. It lies on the side opposite to $𝐰$, where $n = {n}$.")
        return Verdict(text.format(**values))

    def draw(self, stage: Stage, at: Moment[Sorting]) -> None:
        space = Figure("space", _("Input space"), self.draw_space)
        network = Figure("network", _("Neuron"), self.draw_neuron)
        self.show_with_belt(stage, space, self.draw_belt, [network])

    def draw_belt(self, stage: Stage, at: Moment[Sorting]) -> None:
        says = f"$a = {num(hardlims(at.step.a[0]))}$, {self.name(at.step.winner)}"
        self.draw_conveyor(stage, at, _("perceptron"), says, may_fail=False)

    def draw_space(self, stage: Stage, at: Moment[Sorting]) -> None:
        p = self.points[at.step.q]
        room = self.space(stage, _("The boundary $n = 0$ separates the two classes"))
        if isinstance(room, Plot):
            room.halfplane(self.w, self.b, color=COLORS[1])
            if self.w.any() or self.b < 0:
                room.halfplane(-self.w, -self.b, color=COLORS[0])
        if norm(self.w) > 1e-9:
            self.draw_boundary(room, p)
        self.draw_inputs(room, at)
        if len(p) == len(SENSORS):
            for prototype in self.prototypes:
                draw_fruit(room, prototype, prototype, 24)

    def draw_neuron(self, stage: Stage, at: Moment[Sorting]) -> None:
        p, n = self.points[at.step.q], at.step.a[0]
        title = _("$a = −1$ means {first}, and $a = 1$ means {second}").format(first=self.name(0), second=self.name(1))
        neuron = Stack(self.w, self.b, "hardlims", n, hardlims(n))
        network_diagram(stage, "network", title, [neuron], p=p, change=editing(self, "w", "b"), reach=4)

    def draw_boundary(self, room: Room, p: Array) -> None:
        w, b, base = self.w, self.b, foot(self.w, self.b, 0 * p)
        if isinstance(room, Plot):
            room.boundary(w, b, color="accent", width=2.5, pin=True)
            start, end = room.reach(base, perpendicular(w))
            room.grip_line("boundary line", start, end, lambda to: {"b": round(float(-w @ to), 4)})
        elif len(corners := room.plane(w, b, color="accent", alpha=0.16)):
            for k, ends in enumerate(zip(corners, np.roll(corners, 1, axis=0), strict=True)):
                room.grip_line(f"edge {k + 1} of the plane", ends[0], ends[1], slide=self.pushed(room))
        room.line([p, foot(w, b, p)], color="accent", width=1.8, dash="dash")
        room.dots(foot(w, b, p), color="accent", size=6)
        room.arrow(base, base + ARROW * w, color="accent", width=4, label="$𝐰$")

        def tilted(tip: Array) -> Changes | None:
            new = np.round((tip - base) / ARROW, 2)
            return {"w": new, "b": round(-new @ base, 4)} if new.any() else None

        push = self.pushed(room)
        room.handle("boundary", base, lambda to: push(to - base), shape="square", size=12, key_step=0.05)
        room.handle("weight vector", base + ARROW * w, tilted, shape="diamond", size=13, key_step=0.05)
        room.prompt(base + ARROW * w, _("Drag to tilt"), side="above right")

    def pushed(self, room: Room) -> Reaction:
        """Shifts the plane along w, by as much of a drag as runs that way on the screen."""

        def push(drag: Array) -> Changes:
            origin, *ends = room.px([0 * drag, unit(self.w), drag])
            way, moved = ends - origin
            return {"b": round(self.b - norm(self.w) * (moved @ way) / max(way @ way, 400.0), 2)}

        return push

    def working(self, at: Moment[Sorting]) -> list[str]:
        n, p = at.step.a[0], self.points[at.step.q]
        return [
            "$a = hardlims(𝐰ᵀ𝐩 + b)$",
            Featured(f"$n = {row(self.w, digits=3)}{col(p, digits=3)} {signed(self.b)} = {answer(num(n))}$"),
            Featured(f"$a = hardlims(n) = {answer(num(hardlims(n)))}$"),
        ]
