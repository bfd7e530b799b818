"""Hamming classification.

One layer scores the input against every prototype, then the scores compete until only the best is left.

Do: Send a fruit and watch the contest. Drag the fruit toward texture 0 to make it last longer. Drag the prototypes,
add one, or right-click one to remove it.
Book: p. 3-11
Topics: apples and oranges, conveyor, Hamming distance, competition, winner-take-all, lateral inhibition, poslin
Order: 2
"""

from itertools import product
from typing import Any

import numpy as np

from nndgui.engine.recurrent import CLOSE, Recurrent, hamming, inhibition
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, action
from nndgui.model.notation import col, count, mat, num, sub
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.fruit import FRUIT

from ._diagram import hamming_diagram
from ._sorting import COLORS, OBLONG, RecurrentSorter, Sorter, Sorting


class HammingClassification(RecurrentSorter):
    epsilon = Number(0.5, "mutual inhibition ε", 0, 1.5, help="The book requires ε < 1/(S − 1) for S prototypes.")
    prototypes = Sorter.prototypes.but(shape=[(2, 4), (2, 3)])

    machine = "Hamming network"
    presets = {
        "Oblong orange, Eqs. (3.22) to (3.25)": OBLONG,
        "Tie": {"points": [[1, 0, -1]]},
        "Too much inhibition": {"points": [[0.8, -0.1, -0.4]], "epsilon": 1.2},
        "Three classes (E3.7)": {
            "prototypes": [[1, 1], [-1, -1], [-1, 1]],
            "names": [],
            "points": [[1, 0]],
            "epsilon": 0.25,
        },
    }
    challenges = (
        Challenge(
            "Make a contest last over 12 iterations and still have a winner.",
            lambda d, r: r["iteration"] > 12 and r["winner"] is not None,
            {"epsilon": 0.1},
        ),
        Challenge(
            "Find an ε that silences the better score too.",
            lambda d, r: r["a2"].max() == 0 and np.diff(np.sort(r["a1"]))[-1] > 1e-6 and r["a1"].max() > 0,
            {"epsilon": 1.2},
        ),
    )

    def network(self) -> Recurrent:
        return hamming(self.prototypes, self.epsilon)

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | {"epsilon": Adjust(marks=((1 / (len(self.prototypes) - 1), "1/(S − 1)"),))}

    @action("Add a prototype", enabled=lambda demo: len(demo.prototypes) < 4)
    def add(self, at: Moment[Sorting]) -> Changes:
        """Another class, at a corner that is still free."""
        taken, size = self.prototypes.tolist(), self.prototypes.shape[1]
        corners = [*(FRUIT.items() if size == 3 else ()), *(("", corner) for corner in product((1, -1), repeat=size))]
        name, corner = next(one for one in corners if list(one[1]) not in taken)
        names = [*self.names, name] if name and len(self.names) == len(taken) else self.names[: len(taken)]
        return {"prototypes": [*taken, corner], "names": names}

    def results(self, at: Moment[Sorting]) -> dict[str, Any]:
        return super().results(at) | {"a1": at.step.states[0], "a2": at.step.a, "iteration": at.step.t}

    def verdict(self, at: Moment[Sorting]) -> Verdict:
        step, alive = at.step, int((at.step.a > CLOSE).sum())
        second, best = np.sort(step.states[0])[-2:]
        if not step.t:
            return Verdict(f"Fruit {step.q + 1} is scored against each prototype. Now the scores compete.")
        if not step.done:
            left = {0: "Next to nothing is left", 1: "Only one is still on"}.get(alive, f"{alive} are still on")
            return Verdict(f"Iteration {step.t}: each neuron loses $ε$ times what the others have. {left}.")
        if step.winner is not None:
            after = count(step.t, "iteration")
            return Verdict(f"After {after} only one neuron is left on: \\bold{{{self.name(step.winner)}}}.", "good")
        if best <= 0:
            why = "no prototype scores above 0"
        elif best - second < 1e-9:
            why = "the best scores tie, so they fade together" if self.epsilon else "the best scores tie"
        elif not step.settled:
            why = f"the contest is not over after {count(step.t, 'iteration')}"
        else:
            why = "without inhibition no neuron loses" if alive else "the inhibition has silenced every neuron"
        return Verdict(f"\\bold{{Undecided:}} {why}.", "warn")

    def draw(self, stage: Stage, at: Moment[Sorting]) -> None:
        if stage.is_wide():
            stage.layout("belt belt bars", "space network states", widths=(1.6, 2.2, 1.2), heights=(1, 1.45))
        else:
            rows = "belt belt belt", "space bars states", "space network network"
            stage.layout(*rows, widths=(1.85, 1.05, 1.25), heights=(1.1, 0.94, 1.06))
        step, p, size = at.step, self.points[at.step.q], len(self.prototypes)
        a1 = step.states[0]
        self.draw_belt(stage, at, self.name(step.winner) if step.done else f"competing, $t = {step.t}$")

        room = self.space(stage)
        binary = (np.abs(np.vstack([p, self.prototypes])) == 1).all()
        for i, prototype in enumerate(self.prototypes):
            room.line([p, prototype], COLORS[i], 3 if step.winner == i else 1.5)
            distance = f"\ndistance {np.count_nonzero(p != prototype)}" if binary else ""
            room.label((p + 2 * prototype) / 3, f"score {num(a1[i], 3)}{distance}", COLORS[i], 0.92, "above")
        self.draw_fruit(room, at)

        lo, hi = span(step.states, least=(0, 2 * len(p)))
        self.draw_bars(stage, at, lo, hi)
        self.draw_states(stage, at, ("$𝐚²$", lo - 0.06 * hi, hi), COLORS, [""] * size)
        hamming_diagram(stage, p, self.prototypes, a1, inhibition(size, self.epsilon), step.a, step.t)

    def draw_bars(self, stage: Stage, at: Moment[Sorting], lo: float, hi: float) -> None:
        """What is left of each score, inside the outline of what it was."""
        a1, a2, size = at.step.states[0], self.state(at), len(self.prototypes)
        names = Axis("", -0.55, size - 0.45, ticks={i: self.name(i) if size == 2 else str(i + 1) for i in range(size)})
        bars = stage.plot("bars", "", names, Axis("", lo, 1.1 * hi, ticks={0: "0", hi: num(hi)}))
        bars.key("$𝐚¹$", "muted", "square", hollow=True)
        bars.key("$𝐚²(t)$", "muted", "square")
        for i in range(size):
            bars.box((i - 0.44, 0), (i + 0.44, a1[i]), outline=COLORS[i], width=1.4, radius=0)
        bars.bars(range(size), a2, COLORS[:size], 0.88)
        for i, value in enumerate(at.step.a):
            tall, room = a2[i] > 0.3 * hi, 0.8 * bars.area.w / bars.scale / size
            text, color = num(round(value, 4), 3), "paper" if tall else COLORS[i]
            bars.text((i, 0 if tall else max(a2[i], 0)), text, color, 1.1, "above", bold=True, fit=room)

    def working(self, at: Moment[Sorting]) -> list[str]:
        step, p, size = at.step, self.points[at.step.q], len(self.prototypes)
        if not step.t:
            sums = f"{mat(self.prototypes, 3)}{col(p, 3)} + {col([len(p)] * size)}"
            return ["# Feedforward layer", f"$𝐚¹ = 𝐖¹𝐩 + 𝐛¹ = {sums} = {col(step.a)}$", "$𝐚²(0) = 𝐚¹$"]
        old = step.states[step.t - 1]
        return [f"$𝐚²({step.t}) = poslin(𝐖²𝐚²({step.t - 1}))$"] + [
            f"$a²{sub(i + 1)} = poslin({num(own)} − {num(self.epsilon)}·{num(old.sum() - own)}) = {num(step.a[i])}$"
            for i, own in enumerate(old)
        ]
