"""CEC gating.

The input gate chooses what enters the memory and the feedback gate chooses when it is cleared.

Do: Click a gate value to flip it between 0 and 1, or drag it to anything between. Drag the inputs. Step through time
and watch the valves.
Book: sequel, p. 12-16
Topics: gated CEC, input gate, forget gate, feedback gate, constant error carousel, sample and hold
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.linear_filter import delayed
from nndgui.engine.memory_cells import carried, recur
from nndgui.model.demo import END, STEP, Challenge, Verdict, derived
from nndgui.model.notation import num, par
from nndgui.model.parameters import Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.delays import ADMITTED, FEEDBACK, INPUT, OUTPUT, Tap, delay_diagram
from nndgui.picture.sequences import Row, Strip, stack, time_table

from ..ch14._timed import LONGEST, Tick, latest
from ._cells import WithGradients

WAVE = [0, 1, 2, 3, 2, 1, 0, -1, -2, -3, -2, -1, 0]
SAMPLES = [int(t in (3, 9)) for t in range(13)]
MODES = {(1, 1): "add", (0, 1): "hold", (1, 0): "replace", (0, 0): "clear"}
MEANINGS = {
    "add": "both gates are open, so the input is added to the memory",
    "hold": "only the feedback gate is open, so the memory ignores the input",
    "replace": "only the input gate is open, so the input replaces the memory",
    "clear": "both gates are shut, so the memory is emptied",
    "partial": "a gate is partly open, so only a share gets through",
}
MODE_COLORS = {"add": OUTPUT, "hold": FEEDBACK, "replace": ADMITTED, "clear": "bad", "partial": "muted"}


def gate(default: list[int], label: str) -> Numbers:
    return Numbers(default, label, 0, 1, shape=[(1, LONGEST)], limits=(0, 1), sliders=False, group="More")


class Gating(WithGradients):
    iw = Number(1, "input weight iw", -2, 2)
    lw = Number(1, "feedback weight lw", -1.5, 1.5, catch=(1,))
    p = Numbers([1] * 13, "input sequence p", -3, 3, shape=[(1, LONGEST)], sliders=False, group="More")
    input_gate = gate([1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1], "input gate gⁱ")
    feedback_gate = gate([1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0], "feedback gate gᶠ")

    sequences = ("p", "input_gate", "feedback_gate")
    opens_at = 6
    presets = {
        "E12.7": {},
        "One gate (E12.6)": {
            "p": WAVE,
            "input_gate": [1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 0],
            "feedback_gate": [0] * 13,
            STEP: 10,
        },
        "Sample and hold": {"p": WAVE, "input_gate": SAMPLES, "feedback_gate": [1 - bit for bit in SAMPLES], STEP: END},
        "Leaky": {"input_gate": [0.2] * 13, "feedback_gate": [0.8] * 13, STEP: END},
    }
    challenges = (
        Challenge(
            "Let the very first input still count in the last output.",
            lambda d, r: r["status"] == "finished" and d.length > 5 and abs(r["gradient"][0]) > 0.5,
            {"feedback_gate": [1] * 13},
        ),
        Challenge(
            "Make the last output depend on the input at t = 3 alone.",
            lambda d, r: r["status"] == "finished" and d.length > 5 and np.flatnonzero(r["gradient"]).tolist() == [3],
            {"input_gate": [int(t == 3) for t in range(13)], "feedback_gate": [1] * 13},
        ),
    )

    def resized(self, name: str, length: int) -> Array:
        """New time points repeat the last one."""
        return self.read(name)[np.minimum(np.arange(length), self.length - 1)]

    @property
    def admitted(self) -> Array:
        return self.input_gate * self.iw * self.p

    @derived
    def a(self) -> Array:
        return recur(self.admitted, self.feedback_gate * self.lw)

    @property
    def output(self) -> Array:
        return self.a

    def mode(self, t: int) -> str:
        return MODES.get((self.input_gate[t], self.feedback_gate[t]), "partial")

    def influence(self, done: int) -> Array:
        return self.iw * self.input_gate[:done] * carried(self.lw * self.feedback_gate[:done])

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {"a": self.a[: at.k], "gradient": self.influence(at.k)}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict("The memory is empty. Step forward and watch the two gates.")
        mode = self.mode(at.k - 1)
        return Verdict(f"\\bold{{{mode.capitalize()}}} at $t = {at.k - 1}$: {MEANINGS[mode]}.")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        shares = {"p": 0.9, "input_gate": 0.8, "feedback_gate": 0.8, "mode": 0.5, "a": 1.75, "gradient": 1.5}
        if stage.is_wide():
            rows = (f"{'diagram' if k < 4 else 'table'} {name}" for k, name in enumerate(shares))
            stage.layout(*rows, widths=(1, 1.7), heights=list(shares.values()))
        else:
            rows = (f"{name} {name}" for name in shares)
            stage.layout("diagram table", *rows, widths=(1, 1.4), heights=(2.5, *shares.values()))
        clock, before, influence = self.clock(at), delayed(self.a), self.influence(at.k)
        t = max(at.k - 1, 0)
        direct = Tap("p(t)", latest(self.p, at), "iw", self.iw, lambda w: {"iw": w}, self.input_gate[t])
        loop = Tap("a(t−1)", before[t], "lw", self.lw, lambda w: {"lw": w}, self.feedback_gate[t])
        delay_diagram(stage, "diagram", [direct], [loop], latest(self.a, at))
        table = [
            Row("$p(t)$", self.p, INPUT, lambda p: {"p": p}),
            Row("$gⁱ(t)$", self.input_gate, ADMITTED, lambda g: {"input_gate": g}),
            Row("$gᶠ(t)$", self.feedback_gate, FEEDBACK, lambda g: {"feedback_gate": g}),
        ]
        time_table(stage, "table", clock, [*table, Row("$a(t−1)$", before, "muted"), Row("$a(t)$", self.a, OUTPUT)], 3)

        kept, most = self.a - self.admitted, max(np.ceil(np.abs(self.p).max()), 1)
        axes = {
            "p": Axis("$p$", -1.4 * most, 1.4 * most, ticks={p: num(p) for p in (-most, 0, most)}),
            "input_gate": Axis("$gⁱ$", -0.25, 1.25, ticks={0: "shut", 1: "open"}),
            "feedback_gate": Axis("$gᶠ$", -0.25, 1.25, ticks={0: "shut", 1: "open"}),
            "mode": Axis("", -1, 1, ticks={}),
            "a": Axis("$a$", *span(self.a, kept, self.admitted, least=(-0.3, 1.2), pad=0.1)),
            "gradient": self.gradient_scale("$∂a(T)/∂p$", influence, np.ones(1)),
        }
        p, input_gate, feedback_gate, modes, a, gradient = stack(stage, clock, axes)
        p.sequence(self.p, INPUT, hollow=True, given=True)
        p.edit("input", self.p, lambda p: {"p": p}, (-np.inf, np.inf), 0.1)
        self.draw_gate(input_gate, ADMITTED)
        self.draw_gate(feedback_gate, FEEDBACK)
        for t, mode in enumerate(map(self.mode, range(self.length))):
            word = mode if modes.pitch >= 36 else mode[0].upper()
            modes.text((t, 0), word, MODE_COLORS[mode], 0.85, fit=modes.pitch - 2)
        a.parts([(kept, FEEDBACK, "kept"), (self.admitted, ADMITTED, "admitted")])
        a.sequence(self.a, OUTPUT, stems=False, pin=True)
        self.draw_gradient(gradient, influence, "purple")

    def draw_gate(self, plot: Strip, color: str) -> None:
        name, values = plot.name, self.read(plot.name)
        plot.sequence(values, color, given=True)
        plot.edit(name.replace("_", " "), values, lambda g: {name: g}, (0, 1), sweep=False)

        def flip(t: int, _: Array) -> dict[str, Array]:
            return {name: replaced(values, t, values[t] < 0.5)}

        plot.grips[-1].click = flip
        plot.background(f"flip {name}", click=lambda q: flip(min(max(round(q[0]), 0), self.length - 1), q))

    def working(self, at: Moment[Tick]) -> list[str]:
        lines, t = ["$a(t) = gⁱ(t)·iw·p(t) + gᶠ(t)·lw·a(t−1)$"], at.k - 1
        if at.k:
            factors = (self.input_gate[t], self.iw, self.p[t]), (self.feedback_gate[t], self.lw, delayed(self.a)[t])
            terms = " + ".join("·".join(par(x, 3) for x in term) for term in factors)
            lines += [f"$a({t}) = {terms} = {num(self.a[t])}$"]
        return [
            *lines,
            "# Influence of an earlier input",
            "$\\frac{∂a(T)}{∂p(t)} = iw·gⁱ(t)·Π lw·gᶠ(u)$",
            "with $u = t+1, …, T$",
        ]
