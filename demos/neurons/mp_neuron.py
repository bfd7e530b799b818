"""McCulloch-Pitts logic.

Threshold units are logic gates. One makes AND, OR or NOT, but XOR needs two layers.

Do: Click an input to flip it, or a goal cell to ask for another gate. Drag a weight or threshold sideways, or click it
to type.
Topics: threshold logic, logic gates, XOR, inhibition, truth table, Boolean function, history
Order: 1
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, padded, replaced
from nndgui.engine.energy import binary_states
from nndgui.engine.threshold_logic import Units, detectors, fire
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, num, par, sub, tup
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._circuit_view import LIT, Gates, draw_circuit, draw_inputs

XOR, MOST = [0, 1, 1, 0], 8


class Tick(NamedTuple):
    """Each layer's units, and the signals that they answered."""

    layers: tuple[Units, ...]
    inputs: tuple[Array, ...]


def gate(w: list[int], theta: int, goal: list[int], **more: Any) -> Changes:
    return {"w1": [w], "theta1": [theta], "w2": None, "goal": goal} | more


class McCullochPitts(Demo[Tick]):
    inhibition = Choice(
        "absolute",
        "inhibition",
        {"absolute": "absolute: a veto", "relative": "relative: it subtracts"},
        help="Under absolute inhibition, any active input with a negative weight keeps a unit silent.",
    )
    p = Numbers([1, 0], "inputs p", 0, 1, shape=[(1, 3)], whole=True, among=[0, 1], place="none")
    goal = Numbers(XOR, "wanted truth table", 0, 1, shape=[(2, 8)], whole=True, among=[0, 1], place="none")
    w1 = Numbers([[2, -1], [-1, 2]], "first layer's weights", -3, 3, shape=[(1, MOST), (1, 3)], symbol="w")
    theta1 = Numbers([2, 2], "first layer's thresholds", -3, 3, shape=[(1, MOST)], symbol="θ", step=0.5)
    w2 = Numbers([1, 1], "output unit's weights", -3, 3, shape=[(1, MOST)], optional=True, symbol="w", step=0.5)
    theta2 = Number(1, "output unit's threshold θ", -3, 3, step=0.5)

    pace = 1.0
    presets = {
        "AND": gate([1, 1], 2, [0, 0, 0, 1]),
        "OR": gate([1, 1], 1, [0, 1, 1, 1]),
        "NOT": gate([-1], 0, [1, 0], p=[1]),
        "NAND": gate([-1, -1], -1, [1, 1, 1, 0], inhibition="relative"),
        "XOR": {},
    }
    challenges = (
        Challenge(
            "Build NAND under absolute inhibition.",
            lambda d, r: d.inhibition == "absolute" and list(r["truth_table"]) == [1, 1, 1, 0],
            {"w1": [[-1, 0], [0, -1]], "theta1": [0, 0]},
        ),
        Challenge(
            "With three inputs and a single unit, fire when at least two are on.",
            lambda d, r: not len(d.w2) and list(r["truth_table"]) == [0, 0, 0, 1, 0, 1, 1, 1],
            {"w1": [[1, 1, 1]], "theta1": [2], "w2": None},
        ),
    )

    def check(self) -> None:
        for name in ("theta1", "w2"):
            if len(self.values[name]) not in (0, len(self.w1)):
                raise ValueError(f"{name}: needs a number for each row of w1, so {len(self.w1)}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A new unit gets a threshold and a wire to the output, and a new input is off and does not change the goal."""
        if np.ndim(changes.get("w1", ())) != 2:
            return changes
        units, inputs = np.shape(changes["w1"])
        implied = {
            name: 1 + padded(self.values[name] - 1, units) for name in ("theta1", "w2") if len(self.values[name])
        }
        if 1 <= inputs <= 3:
            rows = np.arange(2**inputs) * len(self.wanted) // 2**inputs
            implied |= {"p": padded(self.signals, inputs), "goal": self.wanted[rows]}
        return implied | changes

    def adjust(self) -> dict[str, Adjust]:
        return {"theta2": Adjust(enabled=bool(len(self.w2)))}

    @action("Build it")
    def build(self, at: Moment[Tick]) -> Changes:
        """Wire the goal: one unit for each true row, then OR."""
        w, theta = detectors(self.rows[self.wanted == 1]) if self.wanted.any() else (0 * self.rows[:1], [1])
        return {"w1": w, "theta1": theta, "w2": np.ones(len(w)), "theta2": 1}

    @action("+ unit", enabled=lambda demo: len(demo.w1) < MOST)
    def add_unit(self, at: Moment[Tick]) -> Changes:
        """Another unit in the first layer, wired to the output unit."""
        return {"w1": padded(self.w1, len(self.w1) + 1), "w2": 1 + padded(self.w2 - 1, len(self.w1) + 1)}

    @action("− unit", enabled=lambda demo: len(demo.w1) > 1 or len(demo.w2))
    def remove_unit(self, at: Moment[Tick]) -> Changes:
        """Remove the last unit of the first layer, or once only one is left, the output unit."""
        return {"w1": self.w1[:-1]} if len(self.w1) > 1 else {"w2": None}

    @action("+ input", enabled=lambda demo: demo.w1.shape[1] < 3)
    def add_input(self, at: Moment[Tick]) -> Changes:
        """Another input, with weights of 0."""
        return {"w1": np.pad(self.w1, ((0, 0), (0, 1)))}

    @action("− input", enabled=lambda demo: demo.w1.shape[1] > 1)
    def remove_input(self, at: Moment[Tick]) -> Changes:
        """Remove the last input."""
        return {"w1": self.w1[:, :-1]}

    @property
    def rows(self) -> Array:
        return binary_states(self.w1.shape[1]).astype(int)

    @property
    def signals(self) -> Array:
        return padded(self.p, self.w1.shape[1])

    @property
    def wanted(self) -> Array:
        return padded(self.goal, 2 ** self.w1.shape[1])

    @property
    def layers(self) -> list[tuple[Array, Array]]:
        return [(self.w1, self.theta1), (self.w2[None], np.array([self.theta2]))][: 2 if len(self.w2) else 1]

    def settled(self, absolute: bool) -> Array:
        a = self.rows
        for w, theta in self.layers:
            a = fire(w, theta, a, absolute).a
        return a[:, 0]

    @derived
    def truth_table(self) -> Array:
        return self.settled(self.inhibition == "absolute")

    def steps(self) -> Steps[Tick]:
        layers = tuple(Units(*np.zeros((3, len(w)), int)) for w, _ in self.layers)
        yield Tick(layers, (self.signals, layers[0].a))
        for _ in layers:
            inputs, absolute = (self.signals, layers[0].a), self.inhibition == "absolute"
            layers = tuple(fire(*layer, p, absolute) for layer, p in zip(self.layers, inputs, strict=False))
            yield Tick(layers, inputs)
        return "finished"

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        now = {"a1": at.step.layers[0].a, "a": at.step.layers[-1].a[0]}
        return now | {"truth_table": self.truth_table, "solved": np.array_equal(self.truth_table, self.wanted)}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.k < len(self.layers):
            said = ("All units start at 0.", "The first layer has answered; the output unit has not heard it yet.")
            return Verdict(f"\\bold{{Tick {at.k}.}} {said[at.k]}")
        answer = f"For $𝐩 = {tup(self.signals)}$ the circuit {'fires' if at.step.layers[-1].a[0] else 'is silent'}."
        if wrong := int((self.truth_table != self.wanted).sum()):
            if self.inhibition == "absolute" and np.array_equal(self.settled(False), self.wanted):
                answer = "The sums would be right, but an inhibitory input vetoes a unit."
            return Verdict(f"\\bold{{{count(wrong, 'row')} wrong.}} {answer}", "warn")
        return Verdict(f"\\bold{{Every row meets the goal.}} {answer}", "good")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout(
            "circuit table",
            "circuit inputs",
            widths=(1.85 if len(self.w2) else 1.3, 1),
            heights=(1 if len(self.rows) > 4 else 0.7, 1),
        )
        changes = (lambda w, theta: {"w1": w, "theta1": theta}, lambda w, theta: {"w2": w[0], "theta2": theta[0]})
        signals = (self.signals, at.step.layers[0].a)
        gates = [Gates(w, theta, signals[m], at.step.layers[m], changes[m]) for m, (w, theta) in enumerate(self.layers)]
        draw_circuit(stage, self.signals, gates, at.k > 0)
        draw_inputs(stage, gates[0], self.truth_table, self.signals)
        self.draw_table(stage)

    def draw_table(self, stage: Stage) -> None:
        rows, wanted, got = self.rows, self.wanted, self.truth_table
        inputs, top = rows.shape[1], 26 * len(rows)
        canvas = stage.canvas("table", "", width := 32 * inputs + 130, top + 26)
        xs = [*(18 + 32 * j for j in range(inputs)), width - 104, width - 58, width - 16]
        for x, heading in zip(xs, [*(f"$p{sub(j + 1)}$" for j in range(inputs)), "$a$", "goal"], strict=False):
            canvas.text((x, top + 13), heading, "muted", bold=True)
        ys = top - 13 - 26 * np.arange(len(rows))
        for r, y in enumerate(ys):
            if np.array_equal(rows[r], self.signals):
                canvas.box((0, y - 13), (width, y + 13), "accent", 0.13)
            for x, value in zip(xs, (*rows[r], got[r]), strict=False):
                canvas.text((x, y), str(value), bold=x == xs[-3])
            flipped = {"goal": replaced(wanted, r, 1 - wanted[r])}
            canvas.button(f"goal of row {r + 1}", (xs[-2], y), f" {wanted[r]} ", flipped, LIT, bool(wanted[r]))
            right = got[r] == wanted[r]
            canvas.dots((xs[-1], y), "good" if right else "bad", 11, shape="tick" if right else "cross")
        corners = [(0, y - 13) for y in ys], [(width - 84, y + 13) for y in ys]
        canvas.grip_areas("row", *corners, click=lambda r, _: {"p": rows[r]})

    def working(self, at: Moment[Tick]) -> list[str]:
        lines = [
            "A unit fires when $Σ w_ip_i ≥ θ$" + (", unless it is vetoed." if self.inhibition == "absolute" else ".")
        ]
        for m, ((w, theta), units, p) in enumerate(zip(self.layers, *at.step, strict=False) if at.k else ()):
            for i, (total, vetoed, a) in enumerate(zip(*units, strict=True)):
                products = " + ".join(f"{par(weight, 3)}·{signal}" for weight, signal in zip(w[i], p, strict=True))
                test = f"{num(total, 3)} {'≥' if total >= theta[i] - 1e-9 else '<'} {num(theta[i], 3)}"
                outcome = "vetoed" if vetoed else "fires" if a else "silent"
                lines += [f"# {'Output unit' if m else f'Unit {i + 1}'}: {outcome}", f"${products} = {test}$"]
        return lines
