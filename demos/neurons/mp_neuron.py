"""McCulloch-Pitts logic.

Threshold units work as logic gates. One unit is enough for AND, OR or NOT, but XOR needs two layers.

Do: Click an input or a goal to change it. Drag a weight or threshold sideways, or click it and type.
Topics: threshold logic, logic gates, XOR, inhibition, truth table, Boolean function, history
Order: 1
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    GIVEN,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    ngettext,
    num,
    par,
    sentences,
    tup,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.binary_energy import binary_states
from nndgui.engine.supervised.threshold_logic import Units, detectors, fire

from ._circuit_view import Gates, draw_circuit, draw_inputs, draw_truth_table

XOR, MOST = [0, 1, 1, 0], 8
GATE_NAMES = {
    (1, 0): _("NOT"),
    (0, 0, 0, 1): _("AND"),
    (0, 1, 1, 1): _("OR"),
    (1, 1, 1, 0): _("NAND"),
    (1, 0, 0, 0): _("NOR"),
    (0, 1, 1, 0): _("XOR"),
}


class Tick(NamedTuple):
    """Each layer's units, and the signals that they answered."""

    layers: tuple[Units, ...]
    inputs: tuple[Array, ...]


def gate(w: list[int], theta: int, goal: list[int], **more: Any) -> Changes:
    return {"w1": [w], "theta1": [theta], "w2": None, "goal": goal} | more


class McCullochPitts(Demo[Tick]):
    inhibition = Choice(
        "absolute",
        _("inhibition"),
        {"absolute": _("absolute: it blocks the unit"), "relative": _("relative: it lowers the sum")},
        help=_("With absolute inhibition, a unit gives 0 whenever an input with a negative weight is 1."),
    )
    p = Numbers([1, 0], _("inputs $𝐩$"), 0, 1, shape=[(1, 3)], whole=True, among=[0, 1], place="none")
    goal = Numbers(XOR, _("goal of the truth table"), 0, 1, shape=[(2, 8)], whole=True, among=[0, 1], place="none")
    w1 = Numbers([[2, -1], [-1, 2]], _("first layer's weights"), -3, 3, shape=[(1, MOST), (1, 3)], symbol="w")
    theta1 = Numbers([2, 2], _("first layer's thresholds"), -3, 3, shape=[(1, MOST)], symbol="θ", step=0.5)
    w2 = Numbers([1, 1], _("output unit's weights"), -3, 3, shape=[(1, MOST)], optional=True, symbol="w", step=0.5)
    theta2 = Number(1, _("output unit's threshold $θ$"), -3, 3, step=0.5)

    first = ("inhibition", "w1", "theta1")
    pace = 1.0
    needs = (Needs("theta2", "w2", GIVEN),)
    presets = {
        "AND": gate([1, 1], 2, [0, 0, 0, 1]),
        "OR": gate([1, 1], 1, [0, 1, 1, 1]),
        "NOT": gate([-1], 0, [1, 0], p=[1]),
        "NAND": gate([-1, -1], -1, [1, 1, 1, 0], inhibition="relative"),
        "XOR": {},
    }
    challenges = (
        Challenge(
            _("Build NAND with absolute inhibition."),
            lambda d, r: d.inhibition == "absolute" and list(r["truth_table"]) == [1, 1, 1, 0],
            {"w1": [[-1, 0], [0, -1]], "theta1": [0, 0]},
        ),
        Challenge(
            _("Make one unit give 1 if at least two of three inputs are 1."),
            lambda d, r: not len(d.w2) and list(r["truth_table"]) == [0, 0, 0, 1, 0, 1, 1, 1],
            {"w1": [[1, 1, 1]], "theta1": [2], "w2": None},
        ),
    )

    def check(self) -> None:
        for name in ("theta1", "w2"):
            if len(self.values[name]) not in (0, len(self.w1)):
                message = _("{name}: needs a number for each row of w1, so {units}")
                raise ValueError(message.format(name=name, units=len(self.w1)))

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

    @action(_("Build the goal"))
    def build(self, at: Moment[Tick]) -> Changes:
        """Wire the goal: one unit for each true row, then OR."""
        w, theta = detectors(self.rows[self.wanted == 1]) if self.wanted.any() else (0 * self.rows[:1], [1])
        return {"w1": w, "theta1": theta, "w2": np.ones(len(w)), "theta2": 1}

    @action(_("Add a unit"), enabled=lambda demo: len(demo.w1) < MOST)
    def add_unit(self, at: Moment[Tick]) -> Changes:
        """Add a unit to the first layer, wired to the output unit."""
        return {"w1": padded(self.w1, len(self.w1) + 1), "w2": 1 + padded(self.w2 - 1, len(self.w1) + 1)}

    @action(_("Remove a unit"), enabled=lambda demo: len(demo.w1) > 1 or len(demo.w2))
    def remove_unit(self, at: Moment[Tick]) -> Changes:
        """Remove the last unit of the first layer, or once only one is left, the output unit."""
        return {"w1": self.w1[:-1]} if len(self.w1) > 1 else {"w2": None}

    @action(_("Add an input"), enabled=lambda demo: demo.w1.shape[1] < 3)
    def add_input(self, at: Moment[Tick]) -> Changes:
        """Add an input, with weights of 0."""
        return {"w1": np.pad(self.w1, ((0, 0), (0, 1)))}

    @action(_("Remove an input"), enabled=lambda demo: demo.w1.shape[1] > 1)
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
        """The weights and thresholds of each layer."""
        first = (self.w1, self.theta1)
        return [first, (self.w2[None], np.array([self.theta2]))] if len(self.w2) else [first]

    def settled(self, absolute: bool) -> Array:
        a = self.rows
        for w, theta in self.layers:
            a = fire(w, theta, a, absolute).a
        return a[:, 0]

    @derived
    def truth_table(self) -> Array:
        return self.settled(self.inhibition == "absolute")

    def steps(self) -> Steps[Tick]:
        layers = tuple(Units(*np.zeros((3, len(w)), int)) for w, _theta in self.layers)
        yield Tick(layers, (self.signals, layers[0].a))
        for _tick in range(len(layers)):
            inputs, absolute = (self.signals, layers[0].a), self.inhibition == "absolute"
            layers = tuple(fire(*layer, p, absolute) for layer, p in zip(self.layers, inputs, strict=False))
            yield Tick(layers, inputs)
        return Status.FINISHED

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        now = {"a1": at.step.layers[0].a, "a": at.step.layers[-1].a[0]}
        return now | {"truth_table": self.truth_table, "solved": np.array_equal(self.truth_table, self.wanted)}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.k == 0:
            return Verdict(_("All units start at 0. A signal needs one step to pass a layer."))
        if at.k < len(self.layers):
            return Verdict(_("The first layer has responded. Its signals reach the output unit in the next step."))
        output = _("For $𝐩 = {p}$ the output is {a}.").format(p=tup(self.signals), a=at.step.layers[-1].a[0])
        wrong = int((self.truth_table != self.wanted).sum())
        if not wrong:
            name = GATE_NAMES.get(tuple(self.wanted.tolist()))
            text = _("The circuit computes {gate}.") if name else _("Every row of the truth table meets the goal.")
            return Verdict(sentences(text.format(gate=name), output), "good")
        if self.inhibition == "absolute" and np.array_equal(self.settled(absolute=False), self.wanted):
            output = _("The sums are right, but an input with a negative weight blocks a unit.")
        text = ngettext("{wrong} row of the truth table is wrong.", "{wrong} rows of the truth table are wrong.", wrong)
        return Verdict(sentences(text.format(wrong=wrong), output), "warn")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("circuit", _("Circuit"), self.draw_gates),
            Figure("table", _("Truth table"), self.draw_table, weight=1.0 if len(self.rows) > 4 else 0.8),
            Figure("inputs", _("Boundaries"), self.draw_boundaries),
            share=0.63 if len(self.w2) else 0.57,
        )

    def gates(self, at: Moment[Tick]) -> list[Gates]:
        changes = (lambda w, theta: {"w1": w, "theta1": theta}, lambda w, theta: {"w2": w[0], "theta2": theta[0]})
        signals = (self.signals, at.step.layers[0].a)
        return [Gates(w, theta, signals[m], at.step.layers[m], changes[m]) for m, (w, theta) in enumerate(self.layers)]

    def known_outputs(self, at: Moment[Tick]) -> Array | None:
        """The truth table. While Ask is on, it is hidden until the signal has reached the output."""
        return None if at.asking and at.k < len(self.layers) else self.truth_table

    def draw_gates(self, stage: Stage, at: Moment[Tick]) -> None:
        draw_circuit(stage, self.signals, self.gates(at), ticked=at.k > 0)

    def draw_boundaries(self, stage: Stage, at: Moment[Tick]) -> None:
        draw_inputs(stage, self.gates(at)[0], self.known_outputs(at), self.signals)

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        goal_name = GATE_NAMES.get(tuple(self.wanted.tolist()), _("goal"))
        draw_truth_table(stage, self.rows, self.wanted, self.known_outputs(at), self.signals, goal_name)

    def working(self, at: Moment[Tick]) -> list[str]:
        """Step 1 is that of the first layer, and step 2 that of the output unit."""
        condition = "\\sum_{i=1}^{R} w_ip_i ≥ θ"
        lines: list[str] = [Featured(_("$a = 1$ if ${condition}$").format(condition=condition))]
        if self.inhibition == "absolute":
            lines.append(_("But $a = 0$ if an input with a negative weight is 1."))
        if at.k == 0:
            return [*lines, f"$𝐩 = {tup(self.signals)}$"]
        m = at.k - 1
        (w, theta), units, p = self.layers[m], at.step.layers[m], at.step.inputs[m]
        for i, (total, a) in enumerate(zip(units.sums, units.a, strict=True)):
            heading = _("Output unit, with $θ = {theta}$") if m else _("Unit {number}, with $θ = {theta}$")
            products = " + ".join(f"{par(weight, digits=3)}·{signal}" for weight, signal in zip(w[i], p, strict=True))
            line = f"${products} = {answer(num(total, digits=3))}$,  $a = {answer(a)}$"
            lines.append("# " + heading.format(number=i + 1, theta=num(theta[i], digits=3)))
            lines.append(Featured(line) if i < 2 else line)
        return lines
