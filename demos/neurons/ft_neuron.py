"""The flexible transmitter neuron.

A neuron with a memory answers the same stimulus differently the second time. One neuron illustrates the idea of Zhang
and Zhou (2021); its equations may differ from theirs.

Do: Draw the stimulus p, or choose one above. Drag c + id in the complex plane. Raise v until the memory curve crosses
the diagonal three times.
Topics: FT neuron, flexible transmitter network, habituation, neurotrophin, memory, complex numbers
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.memory_cells import fixed_points, flexible_transmitter, loop_factors
from nndgui.engine.transfer import TRANSFERS
from nndgui.engine.waveforms import waveform
from nndgui.model.demo import Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import num, par
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage, extent, span
from nndgui.picture.blocks import block, wire
from nndgui.picture.delays import FEEDBACK, INPUT, OUTPUT, held_box, weight_chip
from nndgui.picture.neuron import transfer_box
from nndgui.picture.sequences import stack
from nndgui.picture.sketch import pairs

from ..ch14._timed import Tick, Timed, latest

PULSES = np.repeat([0, 1, 0, 1, 0], [5, 5, 10, 5, 15])
MIX = "purple"


class FlexibleTransmitter(Timed):
    w = Number(1, "stimulus weight w", -3, 3)
    v = Number(1.2, "memory weight v", -3, 3)
    mix = Numbers([0.7, 0.7], "mix c + id", -1.5, 1.5, shape=[2], names="cd")
    transfer = Choice("tansig", "transfer function f", ("tansig", "logsig", "purelin"))
    r0 = Number(0, "starting memory r₀", -1, 1, group="More")
    signal = Numbers(PULSES, "stimulus p", -2, 2, shape=[(1, 200)], sliders=False, group="More")

    first_time, pace, opens_at = 1, 4, 22
    first = ("v", "w", "mix")
    presets = {"Habituation": {}, "Ordinary neuron": {"v": 0}, "Latch": {"v": 2}, "Ringing": {"v": -1.3}}
    challenges = (
        Challenge(
            "Make the neuron remember for good: r stays above 0.5 long after the stimulus.",
            lambda d, r: d.transfer == "tansig" and abs(d.traces[1][-1]) > 0.5 and not d.signal[-10:].any(),
            {"v": 2},
        ),
        Challenge(
            "Turn habituation around, so that a held stimulus gets a growing answer.",
            lambda d, r: len(d.signal) > 9 and d.signal[5] == d.signal[9] and d.output[9] > d.output[5] + 0.05 > 0.1,
            {"v": -0.8, "mix": [0.3, 1], "w": 0.5, "transfer": "tansig", "r0": 0},
        ),
    )

    @derived
    def traces(self) -> tuple[Array, Array]:
        return flexible_transmitter(self.signal, self.w, self.v, self.mix, self.r0, self.transfer)

    @property
    def output(self) -> Array:
        return self.traces[0]

    @property
    def plain(self) -> Array:
        return TRANSFERS[self.transfer].f(self.mix[0] * self.w * self.signal)

    @property
    def pole(self) -> float:
        return float(self.mix[0] * self.v)

    def inputs(self, at: Moment[Tick]) -> tuple[float, float]:
        """The stimulus of this tick and the memory from the one before."""
        return latest(self.signal, at) or 0.0, self.traces[1][at.k - 2] if at.k > 1 else self.r0

    @action("Impulse")
    def impulse(self, at: Moment[Tick]) -> Changes:
        """A single tick of stimulus."""
        return {"signal": np.roll(waveform("impulse", 40), 5)}

    @action("Step")
    def step(self, at: Moment[Tick]) -> Changes:
        """A stimulus that comes on and stays."""
        return {"signal": waveform("late step", 40)}

    @action("Pulses")
    def pulses(self, at: Moment[Tick]) -> Changes:
        """The same stimulus twice."""
        return {"signal": PULSES}

    @action("Sine")
    def sine(self, at: Moment[Tick]) -> Changes:
        """A sine of period 16."""
        return {"signal": np.round(waveform("sine", 40, 16), 3)}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        s, r = self.traces
        return {"s": s[: at.k], "r": r[: at.k], "plain": self.plain[: at.k], "pole": self.pole}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        pole = f"The pole is $cv = {num(self.pole, 3)}$"
        if not self.v * self.mix[1]:
            return Verdict("No memory reaches the output, so this is an ordinary neuron: same stimulus, same answer.")
        if self.transfer == "purelin" and abs(self.pole) > 1:
            return Verdict(f"{pole}, and nothing squashes the memory: it grows without bound.", "bad")
        if self.transfer == "purelin" and abs(self.pole) == 1:
            return Verdict(f"{pole}, and nothing squashes the memory: it never fades.", "warn")
        if len(fixed_points(0, self.pole, self.transfer)) > 1:
            return Verdict(f"{pole}: the memory latches, and outlasts the stimulus for good.", "warn")
        if self.pole < 0:
            return Verdict(f"{pole}: the memory overshoots on every tick, so the answer rings.")
        return Verdict(f"{pole}: a stimulus leaves a fading memory, which changes the answer to the next.")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        rows = "neuron plane map", "p p p", "r r r", "s s s"
        stage.layout(*rows, widths=(1.3, 1, 1), heights=(2.9, 0.8, 0.8, 1.45))
        self.draw_neuron(stage, at)
        self.draw_plane(stage, at)
        self.draw_map(stage, at)
        (s, r), clock = self.traces, self.clock(at)
        shown = {"p": [self.signal], "r": [r], "s": [s, self.plain]}
        axes = {name: (f"${name}$", *span(*values, least=(-1.2, 1.2))) for name, values in shown.items()}
        stimulus, memory, answer = stack(stage, clock, axes)
        stimulus.sequence(self.signal, INPUT, hollow=True, given=True)
        stimulus.edit("stimulus", self.signal, lambda p: {"signal": p}, (-np.inf, np.inf))
        memory.sequence(r, FEEDBACK, pin=True)
        answer.curve(clock.times, self.plain, "muted", 1.6, dash="dash", name="ordinary neuron")
        answer.sequence(s, OUTPUT, name="with memory", pin=True)

    def draw_neuron(self, stage: Stage, at: Moment[Tick]) -> None:
        canvas, (s, r) = stage.canvas("neuron", "The neuron", 280, 180), (latest(x, at) for x in self.traces)
        wire(canvas, [(30, 142), (112, 142)], color=INPUT)
        wire(canvas, [(250, 84), (250, 50), (30, 50), (30, 72)], color=FEEDBACK)
        wire(canvas, [(30, 84), (112, 84)], color=FEEDBACK)
        for y, value, color, name in ((142, s, OUTPUT, "$s_t$"), (84, r, FEEDBACK, "$r_t$")):
            wire(canvas, [(160, y), (222, y)], color=color)
            transfer_box(canvas, (188, y), self.transfer, 26, color)
            held_box(canvas, (250, y), value, color, delay=False)
            canvas.text((250, y + 22), name, color)
        block(canvas, (138, 113), "×\n$c+id$", (52, 92), MIX)
        held_box(canvas, (30, 142), latest(self.signal, at), INPUT, delay=False)
        held_box(canvas, (30, 84), self.inputs(at)[1], FEEDBACK)
        canvas.text((20, 164), "$p_t$")
        canvas.text((20, 106), "$r_{t−1}$", FEEDBACK)
        weight_chip(canvas, "w", (78, 163), self.w, lambda w: {"w": w}, reach=6)
        weight_chip(canvas, "v", (78, 108), self.v, lambda v: {"v": v}, reach=6)
        level = np.clip(np.nan_to_num(self.r0 if r is None else r), -1, 1)
        canvas.box((80, 18), (260, 34), "grid", outline="edge", width=1)
        canvas.box((170, 18), (170 + 90 * level, 34), FEEDBACK, radius=2)
        canvas.text((74, 26), "memory", FEEDBACK, 0.9, "left")
        for mark in (-1, 0, 1):
            canvas.text((170 + 90 * mark, 9), num(mark), "muted", 0.85)

    def draw_plane(self, stage: Stage, at: Moment[Tick]) -> None:
        p, r = self.inputs(at)
        before = complex(self.w * p, self.v * r)
        after, reach = before * complex(*self.mix), extent(self.mix, self.w, least=1.6)
        plot = stage.plot("plane", "Turned and stretched", ("Re, for $s$", *reach), ("Im, for $r$", *reach), equal=True)
        plot.circle((0, 0), 1, dash="dot")
        plot.line([(0, 0), self.mix], MIX, 1.2, dash="dash")
        plot.arrow((0, 0), (before.real, before.imag), INPUT, 2, name="$wp + ivr$")
        plot.arrow((0, 0), (after.real, after.imag), OUTPUT, 2.5, name="mixed")
        plot.handle("mix", self.mix, lambda z: {"mix": z}, MIX, label="$c + id$", snap=0.05)

    def draw_map(self, stage: Stage, at: Moment[Tick]) -> None:
        (p, before), reach = self.inputs(at), extent(self.traces[1], self.r0, least=1.2)
        plot = stage.plot("map", f"Memory at $p = {num(p, 2)}$", ("$r_{t−1}$", *reach), ("$r_t$", *reach), equal=True)
        drive, r = self.mix[1] * self.w * p, plot.across(81)
        plot.line(pairs(r[[0, -1]], r[[0, -1]]), "faint", 1.2, dash="dash")
        plot.curve(r, TRANSFERS[self.transfer].f(drive + self.pole * r), FEEDBACK, 2.2, pin=True)
        fixed = fixed_points(drive, self.pole, self.transfer)
        stable = np.abs(loop_factors(fixed, self.pole, self.transfer)) < 1
        plot.dots(pairs(fixed, fixed)[stable], "ink", 9, name="stable")
        plot.dots(pairs(fixed, fixed)[~stable], "ink", 9, hollow=True, name="unstable")
        if (now := latest(self.traces[1], at)) is not None:
            plot.line([(before, before), (before, now), (now, now)], FEEDBACK, 1.2)
            plot.dots((before, now), FEEDBACK, 9, shape="diamond")

    def working(self, at: Moment[Tick]) -> list[str]:
        lines = ["$s_t = f(c·w·p_t − d·v·r_{t−1})$", "$r_t = f(d·w·p_t + c·v·r_{t−1})$"]
        if at.k:
            (p, before), (c, d) = self.inputs(at), (par(x, 3) for x in self.mix)
            wp, vr, (s, r) = par(self.w * p, 3), par(self.v * before, 3), (num(x[at.k - 1]) for x in self.traces)
            lines += [
                f"$s_{{{at.k}}} = f({c}·{wp} − {d}·{vr}) = {s}$",
                f"$r_{{{at.k}}} = f({d}·{wp} + {c}·{vr}) = {r}$",
            ]
        return lines
