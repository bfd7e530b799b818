"""The flexible transmitter neuron.

A neuron with a memory answers the same stimulus differently the second time. The idea is from Zhang and Zhou (2021).

Do: Set the memory weight to 0, and then to 2. Draw your own stimulus. The equations may differ from those of the paper.
Topics: FT neuron, flexible transmitter network, habituation, neurotrophin, memory, complex numbers
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Verdict,
    _,
    action,
    answer,
    derived,
    extent,
    norm,
    num,
    pairs,
    par,
    sentences,
    span,
)
from nndgui.engine.arrays import arrival
from nndgui.engine.dynamics.memory_cells import fixed_points, flexible_transmitter
from nndgui.engine.dynamics.waveforms import waveform
from nndgui.engine.transfer import TRANSFERS
from nndgui.picture.diagrams.delays import FEEDBACK, INPUT, OUTPUT
from nndgui.picture.diagrams.sequences import Strip, stack
from nndgui.picture.sketch import Side

from ..families.timed import Tick, Timed, latest
from ._transmitter_view import Signals, draw_memory_curve, draw_neuron, draw_product

PULSES = [0, 1, 0, 1, 0, 0, 0, 0, 0, 0]
STEP_STIMULUS = waveform("late step", 40)
HALF_LEVEL = np.array([0.45, 0])
FAR = 10
"""A trace that grows beyond this leaves its plot, so that its start can still be read."""
DETAILS = {"trace": _("Memory over time"), "plane": _("Complex plane"), "curve": _("Memory curve")}
REPEATED = _("The same stimulus got the answer {then} the first time. Because of the memory, it now gets {now}.")
HELD = _("The stimulus has not changed since $t = {t}$, but the answer has gone from {then} to {now}.")


def same_place_in_first_burst(signal: Array, now: int) -> int:
    """The index that matches `now` in the first burst that began as the present one did. Zeros separate bursts."""
    on = signal[: now + 1] != 0
    starts = np.flatnonzero(on & np.diff(on, prepend=False))
    so_far = signal[starts[-1] : now + 1]
    first = next(start for start in starts if np.array_equal(signal[start : start + len(so_far)], so_far))
    return int(first) + len(so_far) - 1


def held_since(signal: Array, now: int) -> int:
    """The index from which the stimulus has had its present value."""
    return arrival(signal[: now + 1] == signal[now])


def answer_grows(signal: Array, s: Array) -> bool:
    """Whether the stimulus starts with five equal values, over which a positive answer becomes larger."""
    start = int(np.argmax(signal != 0))
    held = signal[start : start + 5]
    return len(held) == 5 and not np.ptp(held) and bool(s[start + 4] > s[start] + 0.05 > 0.1)


class FlexibleTransmitter(Timed):
    w = Number(1, _("stimulus weight $w$"), -3, 3)
    v = Number(1.2, _("memory weight $v$"), -3, 3)
    mix = Numbers([0.7, 0.7], _("mix $c + id$"), -1.5, 1.5, shape=[2], names="cd")
    transfer = Choice("tansig", _("transfer function $f$"), ("tansig", "logsig", "purelin"))
    r0 = Number(0, _("starting memory $r₀$"), -1, 1, group="More")
    signal = Numbers(PULSES, _("stimulus $p$"), -2, 2, shape=[(1, 200)], sliders=False, group="More")
    detail = Choice("trace", _("second plot"), DETAILS, place="stage")

    first_time = 1
    first = ("v", "w")
    opens_at = 4
    presets = {
        "Habituation": {},
        "Ordinary neuron": {"v": 0},
        "Latch": {"v": 2, "detail": "curve", STEP: END},
        "Ringing": {"v": -1.3, STEP: END},
    }
    challenges = (
        Challenge(
            _("Make the memory permanent: r stays above 0.5 for five steps after the last stimulus."),
            lambda d, r: d.transfer == "tansig" and abs(d.traces[1][-1]) > 0.5 and not d.signal[-5:].any(),
            {"v": 2},
        ),
        Challenge(
            _("Press Step, and make the answer to this constant stimulus grow."),
            lambda d, r: answer_grows(d.signal, d.output),
            {"signal": STEP_STIMULUS, "v": -0.8, "mix": [0.3, 1], "w": 0.5, "transfer": "tansig", "r0": 0},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.signal)

    @derived
    def traces(self) -> tuple[Array, Array]:
        """The answers s and the memories r."""
        return flexible_transmitter(self.signal, self.w, self.v, self.mix, self.r0, self.transfer)

    @property
    def output(self) -> Array:
        return self.traces[0]

    @property
    def plain(self) -> Array:
        """The answers of an ordinary neuron."""
        return TRANSFERS[self.transfer].f(self.mix[0] * self.w * self.signal)

    @property
    def pole(self) -> float:
        return float(self.mix[0] * self.v)

    def signals(self, at: Moment[Tick]) -> Signals:
        s, r = self.traces
        return Signals(latest(self.signal, at), r[at.k - 2] if at.k > 1 else self.r0, latest(s, at), latest(r, at))

    @action(_("Impulse"))
    def impulse(self, at: Moment[Tick]) -> Changes:
        """A stimulus that lasts one step."""
        return {"signal": np.roll(waveform("impulse", 40), 5)}

    @action(_("Step"))
    def step(self, at: Moment[Tick]) -> Changes:
        """A stimulus that starts and then stays constant."""
        return {"signal": STEP_STIMULUS, STEP: 15}

    @action(_("Pulses"))
    def pulses(self, at: Moment[Tick]) -> Changes:
        """The same stimulus twice."""
        return {"signal": PULSES, STEP: self.opens_at}

    @action(_("Sine"))
    def sine(self, at: Moment[Tick]) -> Changes:
        """A sine wave of period 16."""
        return {"signal": np.round(waveform("sine", 40, 16), 3), STEP: END}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        s, r = self.traces
        return {"s": s[: at.k], "r": r[: at.k], "plain": self.plain[: at.k], "pole": self.pole}

    @property
    def habit(self) -> Verdict:
        """What the memory does without a stimulus."""
        if self.transfer == "purelin" and abs(self.pole) > 1:
            return Verdict(_("The memory grows without limit."), "bad")
        lasting = (
            abs(self.pole) == 1 if self.transfer == "purelin" else len(fixed_points(0, self.pole, self.transfer)) > 1
        )
        if lasting:
            return Verdict(_("The memory never fades."), "warn")
        return Verdict(_("The memory changes its sign at every step.") if self.pole < 0 else _("The memory fades."))

    def comparison(self, at: Moment[Tick]) -> tuple[int, str] | None:
        """An earlier time that can fairly be compared with this one and got another answer, and the sentence for it.

        That is the same place in an equal burst or, if there is none, the start of a stimulus that is being held.
        """
        now = at.k - 1
        if not at.k or not self.signal[now]:
            return None
        then, sentence = same_place_in_first_burst(self.signal, now), REPEATED
        if then == now:
            then, sentence = held_since(self.signal, now), HELD
        return (then, sentence) if abs(self.output[then] - self.output[now]) > 5e-4 else None

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not self.v * self.mix[1]:
            return Verdict(_("The memory does not reach the output, so the same stimulus always gets the same answer."))
        if not at.k:
            return Verdict(_("There has been no stimulus yet."), hint=_("Step forward."))
        now = self.signals(at)
        if comparison := self.comparison(at):
            t, sentence = comparison
            return Verdict(sentence.format(t=t + 1, then=num(self.output[t], digits=3), now=num(now.s, digits=3)))
        said = _("The stimulus {p} gets the answer {s}.").format(p=num(now.p, digits=3), s=num(now.s, digits=3))
        if self.is_predicting(at):
            return Verdict(said)
        habit = self.habit
        return habit._replace(text=sentences(said, habit.text))

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        memory = Figure("r", DETAILS["trace"], self.draw_memory)
        helpers = [memory]
        if self.detail != "trace":
            detail = self.draw_plane if self.detail == "plane" else self.draw_curve
            helpers.insert(0, Figure("detail", DETAILS[self.detail], detail, weight=1.6))
        main = Figure("answers", _("Stimulus and answer"), self.draw_answers)
        neuron = Figure("neuron", _("Neuron"), self.draw_neuron, weight=1.2)
        output = Figure("output", _("Output at all times"), self.draw_output)
        stage.show(main, *helpers, more=[neuron, output], share=0.6)

    def draw_answers(self, stage: Stage, at: Moment[Tick]) -> None:
        """The axis fits the answers to a stimulus. Two answers to the same stimulus carry their numbers."""
        s, clock = self.output, self.clock(at)
        stimulated = self.signal != 0
        in_view = s[stimulated] if stimulated.any() else s
        stage.layout("p", "s", heights=(1, 2.3))
        axes = {
            "p": (_("stimulus $p$"), *span(self.signal, least=(-0.4, 1.3))),
            "s": (
                _("answer $s$, drawn only at a stimulus"),
                *span(in_view.clip(-FAR, FAR), self.plain, least=(0, 0.2), pad=0.16),
            ),
        }
        stimulus, answers = stack(stage, clock, _("The answer to a stimulus depends on the earlier stimuli"), axes)
        stimulus.sequence(self.signal, INPUT, hollow=True, given=True)
        stimulus.edit("stimulus", self.signal, lambda p: {"signal": p}, (-np.inf, np.inf))
        stimulus.prompt((self.length, self.signal[-1]), _("Draw a stimulus"), side="above left")
        answers.parts([(np.where(stimulated, s.clip(-1e15, 1e15), 0), OUTPUT, "")])
        if at.k and not stimulated[at.k - 1]:
            answers.call_out(s[at.k - 1], _("without a stimulus: {s}").format(s=num(s[at.k - 1], digits=3)), "muted")
        known = slice(at.k if at.asking else None)
        times, plain = clock.times[known], self.plain[known]
        answers.offer(pairs(times, s[known]), OUTPUT)
        levels = pairs(times, plain)[plain != 0]
        starts, ends = levels - HALF_LEVEL, levels + HALF_LEVEL
        answers.segments(starts, ends, color="ink", width=2.6, name=_("without memory"))
        if comparison := self.comparison(at):
            for t in (comparison[0], at.k - 1):
                side: Side = "above" if s[t] >= 0 else "below"
                answers.label((t + 1, s[t]), num(s[t], digits=3), color=OUTPUT, size=1.8, side=side, bold=True)

    def draw_output(self, stage: Stage, at: Moment[Tick]) -> None:
        y = Axis(_("answer $s$"), *span(self.output.clip(-FAR, FAR), least=(-0.2, 0.2)))
        plot = Strip(stage, "output", _("Between the stimuli, the output comes from the memory"), self.clock(at), y)
        plot.trace(self.output, OUTPUT, pin=True)

    def draw_memory(self, stage: Stage, at: Moment[Tick]) -> None:
        r = self.traces[1]
        y = Axis(_("memory $r$"), *span(r.clip(-FAR, FAR), least=(-0.1, 1)))
        plot = Strip(stage, "r", _("Each stimulus leaves a memory"), self.clock(at), y)
        plot.trace(r, FEEDBACK, pin=True)

    def draw_neuron(self, stage: Stage, at: Moment[Tick]) -> None:
        draw_neuron(stage, self.signals(at), self.w, self.v, self.transfer)

    def draw_plane(self, stage: Stage, at: Moment[Tick]) -> None:
        now = self.signals(at)
        old_memories = np.append(self.r0, self.traces[1][:-1])
        lengths = np.abs(self.w * self.signal + 1j * self.v * old_memories) * max(norm(self.mix), 1)
        reach = extent(self.mix, np.fmin(lengths, 6), least=1.3)
        draw_product(stage, complex(self.w * (now.p or 0), self.v * now.old), self.mix, reach)

    def draw_curve(self, stage: Stage, at: Moment[Tick]) -> None:
        now = self.signals(at)
        drive = self.mix[1] * self.w * (now.p or 0)
        draw_memory_curve(stage, now, drive, self.pole, self.transfer, extent(self.traces[1], self.r0, least=1.2))

    def working(self, at: Moment[Tick]) -> list[str]:
        answer_rule = Featured("$s_t = f(c·w·p_t − d·v·r_{t−1})$")
        memory_rule = "$r_t = f(d·w·p_t + c·v·r_{t−1})$"
        now = self.signals(at)
        if not at.k:
            return [answer_rule, memory_rule, f"$r₀ = {num(self.r0)}$"]
        c, d = (par(part, 3) for part in self.mix)
        stimulus = f"{par(self.w, 3)}·{par(now.p, 3)}"
        memory = f"{par(self.v, 3)}·{par(now.old, 3)}"
        return [
            "# " + _("The neuron's answer"),
            answer_rule,
            Featured(f"$s_{{{at.k}}} = f({c}·{stimulus} − {d}·{memory}) = {answer(num(now.s, digits=3))}$"),
            "# " + _("The new memory"),
            memory_rule,
            f"$r_{{{at.k}}} = f({d}·{stimulus} + {c}·{memory}) = {answer(num(now.r, digits=3))}$",
        ]
