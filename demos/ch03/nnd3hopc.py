"""Hopfield classification.

A recurrent network pulls its state from the measured fruit to a stored prototype: that is its answer.

Do: Play, and watch the fruit on the belt turn into a perfect one. Drag the fruit across texture 0 and its whole path
switches corners. Edit W and b.
Book: p. 3-14
Topics: apples and oranges, conveyor, recurrent network, associative memory, attractor, satlins
Order: 3
"""

from typing import Any

from nndgui.engine.recurrent import Recurrent, hopfield
from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import col, count, tup
from nndgui.model.parameters import Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage, extent
from nndgui.picture.fruit import SENSORS
from nndgui.picture.history import path

from ._diagram import hopfield_diagram
from ._sorting import NUMBERED, OBLONG, RecurrentSorter, Sorting


class HopfieldClassification(RecurrentSorter):
    w = Numbers([[0.2, 0, 0], [0, 1.2, 0], [0, 0, 0.2]], "weights W", -2, 2, shape=[(2, 3), (2, 3)], symbol="w")
    b = Numbers([0.9, 0, -0.9], "bias b", -2, 2, shape=[(2, 3)])

    machine = "Hopfield network"
    presets = {
        "Oblong orange, Eq. (3.30)": OBLONG,
        "Barely an apple": {"points": [[1, 0.01, -1]]},
        "On the fence": {"points": [[1, 0, -1]]},
        "E3.3": {
            "w": [[1, -1], [-1, 1]],
            "b": [0, 0],
            "prototypes": [[1, -1], [-1, 1]],
            "names": NUMBERED,
            "points": [[0.9, 1]],
        },
    }
    challenges = (
        Challenge(
            "Find a fruit on which the network settles without choosing.",
            lambda d, r: r["winners"][-1:] == (None,) and r["iteration"] and d.journey(r["p"])[1:] == (True, None),
            {"points": [[1, 0, -1]]},
        ),
        Challenge(
            "Change one weight so that the state swings forever.",
            lambda d, r: r["iteration"] == d.max_iterations and d.swings(r["p"]),
            {"w": [[0.2, 0, 0], [0, -1.2, 0], [0, 0, 0.2]]},
        ),
    )

    def check(self) -> None:
        super().check()
        size = self.points.shape[1]
        if self.w.shape != (size, size):
            raise ValueError(f"w: needs {size} rows of {size} numbers, as points has {size} columns")
        if len(self.b) != size:
            raise ValueError(f"b: needs {size} numbers, one for each column of points")

    def network(self) -> Recurrent:
        return hopfield(self.w, self.b, self.prototypes)

    def swings(self, p: Any) -> bool:
        """Whether the state never rests, but has come back to where it has been."""
        states, settled, _ = self.journey(p)
        return not settled and bool((abs(states[:-1] - states[-1]).max(axis=1) < 1e-9).any())

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        return super().results(at) | {"a": at.step.a, "iteration": at.step.t}

    def verdict(self, at: Moment[Sorting]) -> Verdict:
        step, state = at.step, f"${tup(at.step.a, 3)}$"
        after = count(step.t, "iteration")
        if not step.t:
            return Verdict(f"Fruit {step.q + 1} sets the network's first state, {state}.")
        if not step.done:
            return Verdict(f"Iteration {step.t}: the state has moved to {state}.")
        if step.winner is not None:
            return Verdict(f"Settled after {after} on {state}: \\bold{{{self.name(step.winner)}}}.", "good")
        if step.settled:
            return Verdict(f"\\bold{{Undecided:}} the state has settled on {state}, which is no prototype.", "warn")
        if self.swings(self.points[step.q]):
            return Verdict("\\bold{Undecided:} the state swings back and forth, and will never settle.", "warn")
        return Verdict(f"\\bold{{Undecided:}} the state is still moving after {after}.", "warn")

    def draw(self, stage: Stage, at: Moment[Sorting]) -> None:
        if stage.is_wide():
            stage.layout("belt belt states", "space network states", widths=(1.6, 2.1, 1.5), heights=(1, 1.45))
        else:
            stage.layout("belt belt", "space states", "space network", widths=(1, 1.15), heights=(1.1, 1, 1))
        step, p, a = at.step, self.points[at.step.q], self.state(at)
        self.draw_belt(stage, at, self.name(step.winner) if step.done else f"settling, $t = {step.t}$", a)
        room = self.space(stage)
        self.draw_fruit(room, at)
        path(room, step.states, step.t, "accent", tip=a)
        names = [name for name, *_ in SENSORS] if len(p) == 3 else ["$a₁$", "$a₂$"]
        self.draw_states(stage, at, ("$𝐚$", *extent(p, least=1.15)), ("blue", "purple", "gold"), names)
        hopfield_diagram(stage, p, self.w, self.b, step.a, step.t)

    def working(self, at: Moment[Sorting]) -> list[str]:
        step = at.step
        if not step.t:
            return [f"$𝐚(0) = 𝐩 = {col(step.a)}$", "$𝐚(t + 1) = satlins(𝐖𝐚(t) + 𝐛)$"]
        old = step.states[step.t - 1]
        return [
            f"$𝐚({step.t}) = satlins(𝐖𝐚({step.t - 1}) + 𝐛)$",
            f"$𝐖𝐚({step.t - 1}) + 𝐛 = {col(self.w @ old)} + {col(self.b)}$",
            f"$𝐚({step.t}) = {col(step.a)}$",
        ]
