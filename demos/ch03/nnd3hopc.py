"""Hopfield classification.

A recurrent network moves its state from the measured fruit to a stored prototype. That prototype is its answer.

Do: Press play and watch the fruit change. Drag the texture under the belt across 0, and the answer changes.
Book: p. 3-14
Topics: apples and oranges, conveyor, recurrent network, associative memory, attractor, satlins
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Numbers,
    Stage,
    Verdict,
    _,
    answer,
    col,
    derived,
    mat,
    path,
    tup,
)
from nndgui.engine.arrays import sized
from nndgui.engine.dynamics.settling_classifiers import STILL, UNDECIDED, Recurrent, hopfield

from ._diagram import hopfield_diagram
from ._settling import PACE, Settling, gliding_state
from ._sorting import NUMBERED, OBLONG, Journey, Sorter, Sorting
from ._states_view import draw_elements

ODD_FRUIT = [-0.9, -0.3, 0.8]
"""It is elliptical and heavy, and so looks like neither prototype."""


class HopfieldClassification(Sorter):
    w = Numbers([[0.2, 0, 0], [0, 1.2, 0], [0, 0, 0.2]], _("weights $𝐖$"), -2, 2, shape=[(2, 3), (2, 3)], symbol="w")
    b = Numbers([0.9, 0, -0.9], _("bias $𝐛$"), -2, 2, shape=[(2, 3)])
    points = Sorter.points.but([ODD_FRUIT])
    settling = Settling()

    first = ("w", "b")
    pace = PACE
    presets = {
        "Oblong orange, Eq. (3.30)": {**OBLONG, STEP: END},
        "Barely an apple": {"points": [[1, 0.01, -1]], STEP: 22},
        "On the fence": {"points": [[1, 0, -1]], STEP: END},
        "E3.3": {
            "w": [[1, -1], [-1, 1]],
            "b": [0, 0],
            "prototypes": [[1, -1], [-1, 1]],
            "names": NUMBERED,
            "points": [[0.9, 1]],
            STEP: END,
        },
    }
    challenges = (
        Challenge(
            _("Find a fruit for which the state stops between the prototypes."),
            lambda d, r: r["winners"][-1:] == (None,) and d.stops_undecided(r["p"]),
            {"points": [[1, 0, -1]]},
        ),
        Challenge(
            _("Change one weight so that the state never stops changing."),
            lambda d, r: r["iteration"] == d.max_iterations and d.swings(r["p"]),
            {"w": [[0.2, 0, 0], [0, -1.2, 0], [0, 0, 0.2]]},
        ),
    )

    def check(self) -> None:
        super().check()
        size = self.points.shape[1]
        if self.w.shape != (size, size):
            raise ValueError(
                _("w: needs {size} rows of {size} numbers, as points has {size} columns").format(size=size)
            )
        if len(self.b) != size:
            raise ValueError(_("b: needs {size} numbers, one for each column of points").format(size=size))

    def resized(self, inputs: int) -> Changes:
        return {**super().resized(inputs), "w": sized(self.w, inputs, inputs), "b": sized(self.b, inputs)}

    @derived
    def network(self) -> Recurrent:
        return hopfield(self.w, self.b, self.prototypes)

    def journey(self, p: Array) -> Journey:
        return self.settling.journey(self.network, p)

    def stops_undecided(self, p: Array) -> bool:
        journey = self.journey(p)
        return journey.settled and journey.winner is None

    def swings(self, p: Array) -> bool:
        """Whether the state never rests, but has come back to where it has been."""
        states, settled, _winner = self.journey(p)
        distances = np.abs(states[:-1] - states[-1]).max(axis=1)
        return not settled and bool((distances < STILL).any())

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        return super().results(at) | {"a": at.step.a, "iteration": at.step.t}

    def verdict(self, at: Moment[Sorting]) -> Verdict:
        step, state = at.step, tup(at.step.a, digits=3)
        if not step.t:
            return Verdict(_("The measured fruit is the network's first state, ${state}$.").format(state=state))
        if not step.done:
            nearest = int(np.linalg.norm(self.prototypes - step.a, axis=1).argmin())
            text = _("The state is now ${state}$. The nearest prototype is {name}, ${prototype}$.")
            prototype = tup(self.prototypes[nearest], digits=3)
            return Verdict(text.format(state=state, name=self.bold_name(nearest), prototype=prototype))
        if step.winner is not None:
            text = _("The answer is {name}, because the state has stopped at that prototype, ${state}$.")
            return Verdict(text.format(name=self.bold_name(step.winner), state=state), "good")
        if step.settled:
            text = _("There is no answer. The state has stopped at ${state}$, which is not a prototype.")
        elif self.swings(self.points[step.q]):
            text = _("There is no answer. The state repeats the same values again and again, and never stops.")
        else:
            text = _("There is no answer yet. The state was still changing at $t = {t}$.")
        return Verdict(text.format(state=state, t=step.t), "warn")

    def draw(self, stage: Stage, at: Moment[Sorting]) -> None:
        states = Figure("states", _("State against time"), self.draw_states)
        path = Figure("space", _("Path of the state"), self.draw_space)
        self.show_with_belt(stage, states, self.draw_belt, [path, Figure("network", _("Network"), self.draw_network)])

    def draw_states(self, stage: Stage, at: Moment[Sorting]) -> None:
        winner = int(self.network.judge(at.step.states[-1])) if at.step.settled else UNDECIDED
        ending = "" if winner == UNDECIDED else _("prototype: {name}").format(name=self.name(winner))
        draw_elements(stage, at, ending)

    def draw_belt(self, stage: Stage, at: Moment[Sorting]) -> None:
        says = self.name(at.step.winner) if at.step.done else _("still changing")
        self.draw_conveyor(stage, at, _("Hopfield network"), says, may_fail=True, look=gliding_state(at))

    def draw_space(self, stage: Stage, at: Moment[Sorting]) -> None:
        room = self.space(stage, _("The path of the state starts at the input $𝐩$"))
        self.settling.draw_regions(room, at, self.network)
        self.draw_inputs(room, at)
        path(room, at.step.states, at.step.t, color="accent", tip=gliding_state(at))

    def draw_network(self, stage: Stage, at: Moment[Sorting]) -> None:
        hopfield_diagram(stage, self.points[at.step.q], self.w, self.b, at.step.a, at.step.t)

    def working(self, at: Moment[Sorting]) -> list[str]:
        step, rule = at.step, "$𝐚(t + 1) = satlins(𝐖𝐚(t) + 𝐛)$"
        if not step.t:
            return [Featured(rule), Featured(f"$𝐚(0) = 𝐩 = {col(step.a)}$")]
        old = step.states[step.t - 1]
        n = self.w @ old + self.b
        return [
            Featured(rule),
            f"$𝐧 = {mat(self.w, digits=3)}{col(old, digits=3)} + {col(self.b, digits=3)} = {answer(col(n, digits=3))}$",
            Featured(f"$𝐚({step.t}) = satlins(𝐧) = {answer(col(step.a, digits=3))}$"),
        ]
