"""CEC gating.

The input gate chooses what enters the memory, and the feedback gate chooses when the memory is cleared.

Do: Click a gate to open or shut it at that time, or drag it up and down to open it partly. Step through time.
Book: sequel, p. 12-16
Topics: gated CEC, input gate, forget gate, feedback gate, constant error carousel, sample and hold
Order: 3
"""

from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Axis,
    Challenge,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Status,
    Verdict,
    _,
    answer,
    derived,
    edit_values,
    num,
    pairs,
    par,
    pgettext,
    span,
)
from nndgui.engine.dynamics.linear_filter import delayed
from nndgui.engine.dynamics.memory_cells import carried, recur
from nndgui.picture.diagrams.delay_neuron import Tap, delay_diagram
from nndgui.picture.diagrams.delays import ADMITTED, FEEDBACK, INPUT, OUTPUT
from nndgui.picture.diagrams.sequences import LANE, LEAST_PITCH_FOR_NUMBERS, Strip, lanes, stack
from nndgui.picture.diagrams.time_columns import Row, time_table
from nndgui.picture.sketch import Side

from ..families.timed import LONGEST, LengthButtons, Tick, Timed, latest, step_heading
from ._gradient_axis import GradientAxis, draw_gradient

WAVE = [0, 1, 2, 3, 2, 1, 0, -1, -2, -3, -2, -1, 0]
SAMPLES = [int(t in (3, 9)) for t in range(13)]
EQUATION = "a(t) = gⁱ(t)·iw·p(t) + gᶠ(t)·lw·a(t−1)"
INPUT_GATE, FEEDBACK_GATE = _("input gate"), _("feedback gate")
GATE_WORDS = {0: _("shut"), 1: _("open")}

NUMBER_HEIGHT = 28
"""Nominal pixels that the large number over or under a bar takes."""


class Mode(NamedTuple):
    """What the memory does at one setting of the two gates."""

    word: str
    meaning: str


MODES = {
    (1, 1): Mode(
        pgettext("sum", "add"),
        _("In step {k} ($t = {t}$) both gates are open, so the input is added to the memory. It is now {a}."),
    ),
    (0, 1): Mode(
        _("hold"),
        _("In step {k} ($t = {t}$) only the feedback gate is open, so the memory ignores the input and keeps {a}."),
    ),
    (1, 0): Mode(
        _("replace"),
        _("In step {k} ($t = {t}$) only the input gate is open, so the input replaces the memory. It is now {a}."),
    ),
    (0, 0): Mode(_("clear"), _("In step {k} ($t = {t}$) both gates are shut, so the memory is cleared to {a}.")),
}
PARTLY = Mode(_("mix"), _("In step {k} ($t = {t}$) a gate lets only a part of its signal pass. The memory is now {a}."))


def gate(default: list[int], label: str) -> Numbers:
    return Numbers(default, label, 0, 1, shape=[(1, LONGEST)], limits=(0, 1), sliders=False, group="More")


def is_long_and_finished(demo: Any, results: Any) -> bool:
    return bool(results["status"] == Status.FINISHED and demo.length > 5)


class GatedLength(LengthButtons):
    sequences: ClassVar[tuple[str, ...]] = ("p", "input_gate", "feedback_gate")

    def resized(self, values: Array, length: int) -> Array:
        """New time points repeat the last one."""
        return values[np.minimum(np.arange(length), len(values) - 1)]


class Gating(Timed):
    iw = Number(1, _("input weight $iw$"), -2, 2)
    lw = Number(1, _("feedback weight $lw$"), -1.5, 1.5, catch=(1,))
    p = Numbers([1] * 13, _("input sequence $p$"), -3, 3, shape=[(1, LONGEST)], sliders=False, group="More")
    input_gate = gate([1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1], _("input gate $gⁱ$"))
    feedback_gate = gate([1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0], _("feedback gate $gᶠ$"))
    axis = GradientAxis()
    buttons = GatedLength()

    first = ("iw", "lw")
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
            _("Make the first input count in the last output."),
            lambda d, r: is_long_and_finished(d, r) and abs(r["gradient"][0]) > 0.5,
            {"feedback_gate": [1] * 13},
        ),
        Challenge(
            _("Make the last output depend only on the input at t = 3."),
            lambda d, r: is_long_and_finished(d, r) and np.flatnonzero(r["gradient"]).tolist() == [3],
            {"input_gate": [int(t == 3) for t in range(13)], "feedback_gate": [1] * 13},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.p)

    @property
    def admitted(self) -> Array:
        return self.input_gate * self.iw * self.p

    @derived
    def a(self) -> Array:
        return recur(self.admitted, self.feedback_gate * self.lw)

    def mode(self, t: int) -> Mode:
        return MODES.get((self.input_gate[t], self.feedback_gate[t]), PARTLY)

    def influence(self, done: int) -> Array:
        """How the latest of `done` outputs depends on each input."""
        return self.iw * self.input_gate[:done] * carried(self.lw * self.feedback_gate[:done])

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {"a": self.a[: at.k], "gradient": self.influence(at.k)}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict(_("The memory is empty."), hint=_("Step forward and watch the two gates."))
        t = at.k - 1
        return Verdict(self.mode(t).meaning.format(k=at.k, t=t, a=num(self.a[t], digits=3)))

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("signals", _("Gates and memory"), self.draw_signals),
            more=[
                Figure("diagram", _("Network"), self.draw_diagram),
                Figure("gradient", _("Gradient"), self.draw_influence),
                Figure("table", _("Table"), self.draw_table),
            ],
            share=0.58,
            below=True,
        )

    def draw_signals(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout("gates", "a", heights=(1, 1.9 if stage.presenting else 2.3))
        kept = self.a - self.admitted
        lo, hi = span(self.a, kept, self.admitted, self.p, least=(-0.3, 1.2), pad=0)
        below = NUMBER_HEIGHT if self.a.min() < 0 else 8
        axes = {
            "gates": lanes([INPUT_GATE, FEEDBACK_GATE, _("effect")]),
            "a": Axis(_("memory $a$"), *stage.spaced("a", lo, hi, above=NUMBER_HEIGHT, below=below)),
        }
        title = _("The two gates decide what happens to the memory")
        gates, memory = stack(stage, self.clock(at), title, axes, indent=100)
        self.draw_gate(gates, 0, "input_gate", ADMITTED)
        self.draw_gate(gates, 1, "feedback_gate", FEEDBACK)
        self.draw_modes(gates, at.k if at.asking else self.length)
        self.draw_memory(memory, at.k if at.asking else self.length)
        memory.sequence(self.p, INPUT, hollow=True, stems=False, shift=-0.4, size=0.7, given=True)
        edit_values(memory, "input", np.arange(self.length) - 0.4, self.p, lambda p: {"p": p}, snap=0.1, sweep=False)
        memory.prompt((self.length - 1, memory.top), _("Click a gate above"), side="below left")
        gates.key(_("input"), INPUT, style="circle", hollow=True)
        gates.key(_("let in"), ADMITTED)
        gates.key(_("kept"), FEEDBACK)

    def draw_memory(self, plot: Strip, count: int) -> None:
        """The first `count` values of the memory, as bars of what is kept and what is let in."""
        times, a, admitted = np.arange(count), self.a[:count], self.admitted[:count]
        kept = a - admitted
        base = np.where(kept * admitted > 0, kept, 0)
        plot.bars(times, kept, color=FEEDBACK, width=0.6, alpha=0.9)
        plot.bars(times, base + admitted, color=ADMITTED, width=0.6, base=base, alpha=0.9)
        plot.segments(pairs(times - 0.3, a), pairs(times + 0.3, a), color="ink", width=3)
        plot.offer(pairs(times, a), OUTPUT)
        if plot.pitch < LEAST_PITCH_FOR_NUMBERS:
            return
        for t, value in enumerate(a.tolist()):
            is_now = t == plot.clock.now
            side: Side = "below" if value < 0 else "above"
            size = 2.2 if is_now else 1.3
            plot.text((t, value), num(value, 3), size=size, side=side, bold=is_now, fit=plot.pitch - 2)

    def draw_gate(self, plot: Strip, lane: int, name: str, color: str) -> None:
        """One bar for each stretch of time in which the gate stays the same."""
        values = self.read(name)
        for value, run in groupby(range(self.length), values.item):
            times = list(run)
            left, right, floor = times[0] - 0.44, times[-1] + 0.44, -lane - LANE / 2
            plot.boxes((left, floor), (right, floor + LANE), color="faint", alpha=0.16)
            plot.boxes((left, floor), (right, floor + LANE * value), color=color, alpha=1.0)
            if (room := (right - left) * plot.pitch - 2) >= 24:
                word = GATE_WORDS.get(value) or num(value, digits=2)
                ink = "paper" if value > 0.7 else "ink"
                plot.text(((left + right) / 2, -lane), word, color=ink, size=1.2, fit=room)
        plot.flip(name.replace("_", " "), lane, values, lambda new: {name: new}, partly=True)

    def draw_modes(self, plot: Strip, count: int) -> None:
        """One word under each stretch of the first `count` times in which the memory does the same."""
        for mode, run in groupby(range(count), self.mode):
            times = list(run)
            left, right = times[0] - 0.44, times[-1] + 0.44
            plot.box((left, -2.42), (right, -1.58), outline="muted", width=1.2)
            if (room := (right - left) * plot.pitch - 2) >= 24:
                plot.text(((left + right) / 2, -2), mode.word, size=1.5, bold=True, fit=room)

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        t = max(at.k - 1, 0)
        before = delayed(self.a)[t]
        direct = Tap("p(t)", latest(self.p, at), "iw", self.iw, lambda w: {"iw": w}, self.input_gate[t], INPUT_GATE)
        loop = Tap("a(t−1)", before, "lw", self.lw, lambda w: {"lw": w}, self.feedback_gate[t], FEEDBACK_GATE)
        title = _("A shut gate stops its signal")
        delay_diagram(stage, "diagram", title, [direct], [loop], latest(self.a, at), equation=EQUATION)

    def draw_influence(self, stage: Stage, at: Moment[Tick]) -> None:
        influence = self.influence(at.k)
        y = self.axis.holding(f"$∂a({max(at.k - 1, 0)})/∂p(t)$", influence, np.ones(1))
        plot = Strip(stage, "gradient", _("These inputs count in the present output"), self.clock(at), y)
        draw_gradient(plot, influence, "purple")

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        rows = [
            Row("$p(t)$", self.p, INPUT, lambda p: {"p": p}),
            Row("$gⁱ(t)$", self.input_gate, ADMITTED, lambda g: {"input_gate": g}),
            Row("$gᶠ(t)$", self.feedback_gate, FEEDBACK, lambda g: {"feedback_gate": g}),
            Row("$a(t−1)$", delayed(self.a), "muted"),
            Row("$a(t)$", self.a, OUTPUT),
        ]
        time_table(stage, "table", _("The signals at each time"), self.clock(at), rows, places=3)

    def working(self, at: Moment[Tick]) -> list[str]:
        rule = Featured(f"${EQUATION}$")
        legend = _("$gⁱ$ is the input gate and $gᶠ$ the feedback gate. Open is 1, and shut is 0.")
        if not at.k:
            return [rule, legend]
        t = at.k - 1
        admitted = self.input_gate[t], self.iw, self.p[t]
        kept = self.feedback_gate[t], self.lw, delayed(self.a)[t]
        terms = " + ".join("·".join(par(factor, 3) for factor in term) for term in (admitted, kept))
        return [step_heading(at), rule, Featured(f"$a({t}) = {terms} = {answer(num(self.a[t]))}$"), legend]
