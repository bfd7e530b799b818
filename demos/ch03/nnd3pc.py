"""Perceptron classification.

One neuron sorts the fruit by the side of a plane on which it falls.

Do: Send a fruit down the belt. In the cube, drag the tip of w to tilt the plane, the square to shift it, or the fruit
itself. Drag empty space to turn the cube.
Book: p. 3-7
Topics: apples and oranges, conveyor, hardlims, decision boundary, plane, pattern recognition
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, unit
from nndgui.engine.perceptron import foot
from nndgui.engine.transfer import hardlims
from nndgui.model.demo import Challenge, Changes, Verdict, action
from nndgui.model.notation import col, num, row, signed
from nndgui.model.parameters import Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.fruit import FRUIT
from nndgui.picture.grips import Reaction
from nndgui.picture.network import Stack, editing, network_diagram

from ._sorting import COLORS, NUMBERED, OBLONG, Sorter, Sorting
from ._space import Room

ARROW = 0.7
"""The drawn length of a weight vector of length 1, so that its tip stays inside the cube."""


class PerceptronClassification(Sorter):
    w = Numbers([0, 1, 0], "weights w", -2, 2, shape=[(2, 3)])
    b = Number(0, "bias b", -3, 3)

    machine = "perceptron"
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
            "Make the third fruit an apple without changing it or the other two answers.",
            lambda d, r: r["winners"][:3] == (0, 1, 1) and d.points[2].tolist() == [0.8, -0.1, -0.4],
            {"b": 0.5},
        ),
        Challenge(
            "Put a fruit exactly on the plane. Which bin gets it?",
            lambda d, r: abs(r["n"]) < 1e-9 and d.w.any(),
            {"points": [[1, 0, -1]]},
        ),
    )

    def check(self) -> None:
        super().check()
        if len(self.w) != self.points.shape[1]:
            raise ValueError(f"w: needs {self.points.shape[1]} numbers, one for each column of points")

    def journey(self, p: Array) -> tuple[Array, bool, int | None]:
        n = self.w @ p + self.b
        return np.array([[n]]), True, int(hardlims(n) > 0)

    @action("Fit to prototypes")
    def fit(self, at: Moment[Sorting]) -> Changes:
        """Put the boundary halfway between the two prototypes."""
        w = (self.prototypes[1] - self.prototypes[0]) / 2
        return {"w": w, "b": -w @ self.prototypes.mean(axis=0)}

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        n = at.step.a[0]
        return super().results(at) | {"n": n, "a": int(hardlims(n))}

    def verdict(self, at: Moment[Sorting]) -> Verdict:
        n, name = at.step.a[0], f"\\bold{{{self.name(at.step.winner)}}}"
        if not self.w.any():
            return Verdict(f"With $𝐰 = 0$ there is no boundary: the sign of $b$ makes every fruit {name}.", "warn")
        if abs(n) < 1e-9:
            return Verdict(f"Fruit {at.k + 1} lies on the boundary, and $hardlims(0) = 1$: {name}.", "warn")
        side = "on the side to which $𝐰$ points" if n > 0 else "on the side away from $𝐰$"
        return Verdict(f"Fruit {at.k + 1} lies {side}, $n = {num(n, 3)}$: {name}.", "good")

    def draw(self, stage: Stage, at: Moment[Sorting]) -> None:
        if stage.is_wide():
            stage.layout("space belt", "space network", widths=(1, 1.7), heights=(1, 1.2))
        else:
            stage.layout("belt belt", "space network", widths=(1, 1.08), heights=(1, 1.8))
        p, n = self.points[at.step.q], at.step.a[0]
        self.draw_belt(stage, at, f"$a = {num(hardlims(n))}$, {self.name(at.step.winner)}")
        room = self.space(stage)
        if isinstance(room, Plot):
            room.halfplane(self.w, self.b, COLORS[1])
            if self.w.any() or self.b < 0:
                room.halfplane(-self.w, -self.b, COLORS[0])
        if norm(self.w) > 1e-9:
            self.draw_boundary(room, p)
        self.draw_fruit(room, at)
        layer = Stack(self.w, self.b, "hardlims", n, hardlims(n))
        network_diagram(stage, "network", "", [layer], p, editing(self, "w", "b"), reach=4)

    def draw_boundary(self, room: Room, p: Array) -> None:
        w, b, base = self.w, self.b, foot(self.w, self.b, 0 * p)
        if isinstance(room, Plot):
            room.boundary(w, b, "accent", 2.5, pin=True)
            start, end = room.reach(base, perpendicular(w))
            room.grip_line("boundary line", start, end, lambda to: {"b": round(float(-w @ to), 4)})
        elif len(corners := room.plane(w, b, "accent", 0.16)):
            for k, ends in enumerate(zip(corners, np.roll(corners, 1, axis=0), strict=True)):
                room.grip_line(f"edge {k + 1} of the plane", *ends, slide=self.pushed(room))
        room.line([p, foot(w, b, p)], "accent", 1.8, dash="dash")
        room.dots(foot(w, b, p), "accent", 6)
        room.arrow(base, base + ARROW * w, "accent", 3, label="$𝐰$")

        def tilted(tip: Array) -> Changes | None:
            new = np.round((tip - base) / ARROW, 2)
            return {"w": new, "b": round(-new @ base, 4)} if new.any() else None

        push = self.pushed(room)
        room.handle("boundary", base, lambda to: push(to - base), shape="square", size=12, key_step=0.05)
        room.handle("weight vector", base + ARROW * w, tilted, shape="diamond", size=12, key_step=0.05)

    def pushed(self, room: Room) -> Reaction:
        """Shifts the plane along w, by as much of a drag as runs that way on the screen."""

        def push(drag: Array) -> Changes:
            origin, *ends = room.px([0 * drag, unit(self.w), drag])
            way, moved = ends - origin
            return {"b": round(self.b - norm(self.w) * (moved @ way) / max(way @ way, 400.0), 2)}

        return push

    def working(self, at: Moment[Sorting]) -> list[str]:
        n = at.step.a[0]
        return [
            "$a = hardlims(𝐰ᵀ𝐩 + b)$",
            f"# Fruit {at.k + 1}",
            f"$n = {row(self.w, 3)}{col(self.points[at.step.q], 3)} {signed(self.b)} = {num(n)}$",
            f"$a = hardlims({num(n)}) = {num(hardlims(n))}$",
            f"−1 means {self.name(0)},",
            f"+1 means {self.name(1)}.",
        ]
