"""The flexible transmitter neuron.

A neuron with a memory answers the same stimulus differently the second time. One neuron illustrates the idea of Zhang
and Zhou (2021); its equations may differ from theirs.

Do: Draw the stimulus p, or choose one above. Drag c + id in the complex plane. Switch to the memory curve, and raise v
until it crosses the diagonal three times.
Topics: FT neuron, flexible transmitter network, habituation, neurotrophin, memory, complex numbers
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.memory_cells import fixed_points, flexible_transmitter
from nndgui.engine.transfer import TRANSFERS
from nndgui.engine.waveforms import waveform
from nndgui.model.demo import Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import num, par
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage, extent, span
from nndgui.picture.delays import FEEDBACK, INPUT, OUTPUT
from nndgui.picture.sequences import stack
from nndgui.picture.sketch import pairs

from ..ch14._timed import Tick, Timed, latest
from ._transmitter_view import Signals, draw_memory_curve, draw_neuron, draw_product

PULSES = np.repeat([0, 1, 0, 1, 0], [5, 5, 10, 5, 15])
FAR = 10
"""A trace that grows beyond this leaves its plot, so that its start can still be read."""


class FlexibleTransmitter(Timed):
    w = Number(1, "stimulus weight w", -3, 3)
    v = Number(1.2, "memory weight v", -3, 3)
    mix = Numbers([0.7, 0.7], "mix c + id", -1.5, 1.5, shape=[2], names="cd")
    transfer = Choice("tansig", "transfer function f", ("tansig", "logsig", "purelin"))
    r0 = Number(0, "starting memory r₀", -1, 1, group="More")
    signal = Numbers(PULSES, "stimulus p", -2, 2, shape=[(1, 200)], sliders=False, group="More")
    detail = Choice("plane", "beside the traces", {"plane": "Complex plane", "curve": "Memory curve"}, place="stage")

    first_time, pace, opens_at = 1, 4, 22
    first = ("v", "w", "mix")
    presets = {
        "Habituation": {},
        "Ordinary neuron": {"v": 0},
        "Latch": {"v": 2, "detail": "curve"},
        "Ringing": {"v": -1.3},
    }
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

    def signals(self, at: Moment[Tick]) -> Signals:
        s, r = self.traces
        return Signals(latest(self.signal, at), r[at.k - 2] if at.k > 1 else self.r0, latest(s, at), latest(r, at))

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

    @property
    def habit(self) -> Verdict:
        """What the memory does, whatever the stimulus."""
        pole = f"pole $cv = {num(self.pole, 3)}$"
        if self.transfer == "purelin" and abs(self.pole) > 1:
            return Verdict(f"The memory grows without bound ({pole}).", "bad")
        if self.transfer == "purelin" and abs(self.pole) == 1:
            return Verdict(f"The memory never fades ({pole}).", "warn")
        if len(fixed_points(0, self.pole, self.transfer)) > 1:
            return Verdict(f"The memory latches ({pole}).", "warn")
        return Verdict(f"The memory {'rings' if self.pole < 0 else 'fades'} ({pole}).")

    def first_answer(self, at: Moment[Tick]) -> int | None:
        """The index of the first tick with the present stimulus, if the answer then was a different one."""
        if not at.k:
            return None
        t = int(np.argmax(self.signal == self.signal[at.k - 1]))
        return t if abs(self.output[t] - self.output[at.k - 1]) > 5e-4 else None

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not self.v * self.mix[1]:
            return Verdict("No memory reaches the output, so this is an ordinary neuron: same stimulus, same answer.")
        habit, now = self.habit, self.signals(at)
        if (t := self.first_answer(at)) is not None:
            then, answer = (f"\\bold{{{num(s, 3)}}}" for s in (self.output[t], now.s))
            said = f"The same $p = {num(now.p, 3)}$ got {then} at first, and gets {answer} now."
        else:
            said = f"$p = {num(now.p, 3)}$ gets the answer {num(now.s, 3)}." if at.k else "No stimulus yet."
        return habit._replace(text=f"{said} {habit.text}")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        rows = "p neuron", "r neuron", "r neuron" if stage.is_wide() else "r detail", "s detail"
        stage.layout(*rows, widths=(1.5, 1), heights=(1.15, 0.75, 0.5, 2.9))
        r, now = self.traces[1], self.signals(at)
        self.draw_traces(stage, at)
        draw_neuron(stage, now, self.w, self.v, self.transfer)
        if self.detail == "plane":
            inputs = np.abs(self.w * self.signal + 1j * self.v * np.append(self.r0, r[:-1]))
            reach = extent(self.mix, np.fmin(inputs * max(norm(self.mix), 1), 6), least=1.6)
            draw_product(stage, complex(self.w * (now.p or 0), self.v * now.old), self.mix, reach)
        else:
            drive, reach = self.mix[1] * self.w * (now.p or 0), extent(r, self.r0, least=1.2)
            draw_memory_curve(stage, now, drive, self.pole, self.transfer, reach)

    def draw_traces(self, stage: Stage, at: Moment[Tick]) -> None:
        """The bands are where the stimulus is on. Two answers to one stimulus are ringed."""
        (s, r), clock = self.traces, self.clock(at)
        axes = {
            "p": ("stimulus $p$", *span(self.signal, least=(-1.2, 1.2))),
            "r": ("memory $r$", *span(r.clip(-FAR, FAR), least=(-1.1, 1.1))),
            "s": ("answer $s$", *span(s.clip(-FAR, FAR), self.plain, least=(-1, 1))),
        }
        stimulus, memory, answer = strips = stack(stage, clock, axes)
        on = np.flatnonzero(np.diff(self.signal != 0, prepend=False, append=False)).reshape(-1, 2) + 0.5
        for strip in strips:
            strip.boxes(pairs(on[:, 0], strip.bottom), pairs(on[:, 1], strip.top), "paint_yellow", 0.15)
        stimulus.sequence(self.signal, INPUT, hollow=True, given=True)
        stimulus.edit("stimulus", self.signal, lambda p: {"signal": p}, (-np.inf, np.inf))
        memory.sequence(r, FEEDBACK, pin=True)
        levels = pairs(np.add.outer(clock.times, (-0.5, 0.5)), self.plain[:, None])
        answer.line(levels, "muted", 1.8, dash="dash", name="ordinary neuron")
        answer.sequence(s, OUTPUT, size=1.2, name="with memory", pin=True)
        if (first := self.first_answer(at)) is not None:
            for t in (first, at.k - 1):
                answer.dots((t + 1, s[t]), "ink", 17, shape="ring")
                answer.label((t + 1, s[t]), num(s[t], 3), OUTPUT, 1.2, "above right", gap=11, bold=True)

    def working(self, at: Moment[Tick]) -> list[str]:
        lines = ["$s_t = f(c·w·p_t − d·v·r_{t−1})$", "$r_t = f(d·w·p_t + c·v·r_{t−1})$"]
        p, old, *new = self.signals(at)
        if p is not None:
            c, d, wp, vr = (par(x, 3) for x in (*self.mix, self.w * p, self.v * old))
            s, r = map(num, new)
            lines += [
                f"$s_{{{at.k}}} = f({c}·{wp} − {d}·{vr}) = {s}$",
                f"$r_{{{at.k}}} = f({d}·{wp} + {c}·{vr}) = {r}$",
            ]
        return lines
