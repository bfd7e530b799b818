"""Hamming classification.

The first layer gives each prototype a score. In the second layer the scores compete until only the best is left.

Do: Press play, or change ε. Drag the texture under the belt toward 0 to make the contest longer.
Book: p. 3-11
Topics: apples and oranges, conveyor, Hamming distance, competition, winner-take-all, lateral inhibition, poslin
Order: 2
"""

from itertools import product
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    END,
    STEP,
    Adjust,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    mat,
    num,
    par,
    sub,
)
from nndgui.engine.dynamics.settling_classifiers import CLOSE, Recurrent, hamming, inhibition
from nndgui.picture.diagrams.fruit import FRUIT

from ._diagram import hamming_diagram
from ._settling import PACE, Settling
from ._sorting import CLOSE_CALL, COLORS, OBLONG, Journey, Sorter, Sorting
from ._states_view import draw_contest

MOST_PROTOTYPES = 4


class HammingClassification(Sorter):
    epsilon = Number(0.5, _("inhibition $ε$"), 0, 1.5, help=_("The book requires ε < 1/(S − 1) for S prototypes."))
    prototypes = Sorter.prototypes.but(shape=[(2, MOST_PROTOTYPES), (2, 3)])
    points = Sorter.points.but([CLOSE_CALL])
    scores = Numbers(
        [],
        _("own scores $𝐚¹$"),
        0,
        6,
        shape=[(2, MOST_PROTOTYPES)],
        optional=True,
        sliders=False,
        help=_("The second layer starts from these scores, and the first layer is not used."),
        group="More",
    )
    settling = Settling()

    first = ("epsilon",)
    pace = PACE
    needs = (Needs("prototypes points", "scores", EMPTY, implied=True),)
    presets = {
        "Oblong orange, Eqs. (3.22) to (3.25)": {**OBLONG, STEP: 1},
        "Tie": {"points": [[1, 0, -1]]},
        "Too much inhibition": {"epsilon": 1.2, STEP: END},
        "Three classes (E3.7)": {
            "prototypes": [[1, 1], [-1, -1], [-1, 1]],
            "names": [],
            "points": [[1, 0]],
            "epsilon": 0.25,
            STEP: 1,
        },
    }
    challenges = (
        Challenge(
            _("Make a contest that has a winner after more than 12 steps."),
            lambda d, r: r["iteration"] > 12 and r["winner"] is not None,
            {"epsilon": 0.1},
        ),
        Challenge(
            _("Find an ε that also brings the better score to 0."),
            lambda d, r: r["a2"].max() == 0 and np.diff(np.sort(r["a1"]))[-1] > 1e-6 and r["a1"].max() > 0,
            {"epsilon": 1.2},
        ),
    )

    @property
    def neurons(self) -> int:
        return len(self.scores) or len(self.prototypes)

    @derived
    def network(self) -> Recurrent:
        if len(scores := self.scores):
            return hamming(np.eye(self.neurons), self.epsilon)._replace(start=lambda _p: scores)
        return hamming(self.prototypes, self.epsilon)

    def journey(self, p: Array) -> Journey:
        return self.settling.journey(self.network, p)

    def adjust(self) -> dict[str, Adjust]:
        limit = 1 / (self.neurons - 1)
        return super().adjust() | {"epsilon": Adjust(marks=((limit, "1/(S − 1)"),))}

    @action(_("Add a prototype"), enabled=lambda demo: len(demo.prototypes) < MOST_PROTOTYPES)
    def add(self, at: Moment[Sorting]) -> Changes:
        """Add another class, at a corner that is still free."""
        taken, size = self.prototypes.tolist(), self.prototypes.shape[1]
        corners = [("", corner) for corner in product((1, -1), repeat=size)]
        fruit = list(FRUIT.items()) if size == 3 else []
        name, corner = next(one for one in [*fruit, *corners] if list(one[1]) not in taken)
        names = [*self.names, name] if name and len(self.names) == len(taken) else self.names[: len(taken)]
        return {"prototypes": [*taken, corner], "names": names}

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        return super().results(at) | {"a1": at.step.states[0], "a2": at.step.a, "iteration": at.step.t}

    def verdict(self, at: Moment[Sorting]) -> Verdict:
        step = at.step
        if step.winner is not None:
            text = _("The winner is {name}. Its neuron is the only one whose output is still above 0.")
            return Verdict(text.format(name=self.bold_name(step.winner)), "good")
        if step.done:
            return Verdict(self.why_undecided(step), "warn")
        if not step.t and len(self.scores):
            return Verdict(_("The second layer starts from the given scores."))
        if not step.t:
            return Verdict(
                _("The first layer has scored the fruit. The more similar a prototype is, the higher its score.")
            )
        second, best = np.sort(step.a)[-2:]
        if best - second < 1e-9:
            return Verdict(
                _("No neuron is ahead. At each step, every neuron loses $ε$ times the outputs of the others.")
            )
        text = _("The {name} neuron is ahead. At each step, every neuron loses $ε$ times the outputs of the others.")
        return Verdict(text.format(name=self.bold_name(int(step.a.argmax()))))

    def why_undecided(self, step: Sorting) -> str:
        second, best = np.sort(step.states[0])[-2:]
        if best <= 0:
            return _("There is no winner, because no prototype has a score above 0.")
        if best - second < 1e-9:
            return _("There is no winner, because the best scores are equal.")
        if not step.settled:
            return _("There is no winner yet. The contest was stopped at $t = {t}$.").format(t=step.t)
        if (step.a > CLOSE).any():
            return _("There is no winner, because without inhibition no neuron loses anything.")
        return _("There is no winner, because the inhibition has brought every output to 0.")

    def draw(self, stage: Stage, at: Moment[Sorting]) -> None:
        contest = Figure("states", _("Contest"), self.draw_states)
        if len(self.scores):
            stage.show(contest)
            return
        more = [Figure("space", _("Input space"), self.draw_space), Figure("network", _("Network"), self.draw_network)]
        self.show_with_belt(stage, contest, self.draw_belt, more)

    def draw_states(self, stage: Stage, at: Moment[Sorting]) -> None:
        draw_contest(stage, at, [self.name(i) for i in range(self.neurons)])

    def draw_belt(self, stage: Stage, at: Moment[Sorting]) -> None:
        says = self.name(at.step.winner) if at.step.done else _("competing")
        self.draw_conveyor(stage, at, _("Hamming network"), says, may_fail=True)

    def draw_space(self, stage: Stage, at: Moment[Sorting]) -> None:
        step, p = at.step, self.points[at.step.q]
        room = self.space(stage, _("The most similar prototype has the highest score"))
        self.settling.draw_regions(room, at, self.network)
        binary = (np.abs(np.vstack([p, self.prototypes])) == 1).all()
        template = _("score {score}\ndistance {distance}") if binary else _("score {score}")
        for i, (prototype, score) in enumerate(zip(self.prototypes, step.states[0], strict=True)):
            room.line([p, prototype], color=COLORS[i], width=3 if step.winner == i else 1.5)
            text = template.format(score=num(score, digits=3), distance=np.count_nonzero(p != prototype))
            room.label((p + 2 * prototype) / 3, text, color=COLORS[i], side="above")
        self.draw_inputs(room, at)

    def draw_network(self, stage: Stage, at: Moment[Sorting]) -> None:
        step, w2 = at.step, inhibition(len(self.prototypes), self.epsilon)
        hamming_diagram(stage, self.points[step.q], self.prototypes, step.states[0], w2, step.a, step.t)

    def working(self, at: Moment[Sorting]) -> list[str]:
        step, p = at.step, self.points[at.step.q]
        bias = np.full(len(self.prototypes), len(p))
        first_layer = f"𝐚¹ = 𝐖¹𝐩 + 𝐛¹ = {mat(self.prototypes, digits=3)}{col(p, digits=3)} + {col(bias)}"
        heading = "# " + _("The first layer gives the scores")
        if not step.t and len(self.scores):
            return [Featured(f"$𝐚²(0) = 𝐚¹ = {col(step.a)}$")]
        if not step.t:
            return [heading, Featured(f"${first_layer} = {answer(col(step.a))}$"), "$𝐚²(0) = 𝐚¹$"]
        lines: list[str] = ["$𝐚²(t + 1) = poslin(𝐖²𝐚²(t))$"]
        if step.t == 1:  # with Ask on, this is the first working that the class sees
            lines.append(f"$𝐖² = {mat(inhibition(self.neurons, self.epsilon), digits=3)}$")
            if len(self.scores):
                lines.append(f"$𝐚²(0) = 𝐚¹ = {col(step.states[0])}$")
            else:
                lines += [heading, f"$𝐚²(0) = {first_layer} = {col(step.states[0])}$"]
        lines.append("# " + _("Own output minus $ε$ times the others"))
        old = step.states[step.t - 1]
        for i, (own, new) in enumerate(zip(old, step.a, strict=True)):
            inhibited = f"{num(own)} − {num(self.epsilon)}·{par(old.sum() - own)}"
            line = f"$a²{sub(i + 1)}({step.t}) = poslin({inhibited}) = {answer(num(new))}$"
            lines.append(Featured(line) if i < 3 else line)
        return lines
