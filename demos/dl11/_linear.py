"""What the demos of the sequel's chapter 11 share: one linear neuron between delay lines, and its table."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.linear_filter import NOTHING, Filter, delay_line, delayed
from nndgui.engine.waveforms import waveform
from nndgui.model.demo import Changes, Steps, action, derived
from nndgui.model.notation import num, terms
from nndgui.model.parameters import Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage, span
from nndgui.picture.delays import FEEDBACK, INPUT, OUTPUT, Tap, delay_diagram, earlier, entry
from nndgui.picture.sequences import Row, Strip, stack, time_table

from ..ch14._timed import LONGEST, Resizable, Tick, Timed, latest, products

TRIANGLE = [0, 1, 2, 3, 2, 1, 0, 0, 0]
IMPULSE = [1, 0, 0, 0, 0, 0, 0, 0, 0]
ROOMY = (-1.2, 1.9)
"""The least range of the input, which leaves room to drag it."""


def input_weights(default: list[float], reach: float, most: int) -> Numbers:
    names = [f"iw({d})" for d in range(most)]
    return Numbers(default, "input weights iw", -reach, reach, shape=[(1, most)], names=names, sliders=True)


def feedback_weights(default: list[float], reach: float, most: int) -> Numbers:
    names = [f"lw({d + 1})" for d in range(most)]
    return Numbers(default, "feedback weights lw", -reach, reach, shape=[(1, most)], names=names, sliders=True)


class Linear(Timed):
    limit = 1e12
    """The run ends as diverged with the first output beyond this."""

    @derived
    def filter(self) -> Filter:
        return Filter(self.read("iw"), self.read("lw") if "lw" in self.parameters else NOTHING)

    @property
    def signal(self) -> Array:
        """The input sequence."""
        raise NotImplementedError

    @derived
    def a(self) -> Array:
        return self.filter.respond(self.signal)

    @property
    def output(self) -> Array:
        return self.a

    def steps(self) -> Steps[Tick]:
        beyond = np.flatnonzero(~(np.abs(self.a) <= self.limit))
        yield from map(Tick, range((beyond[0] + 1 if len(beyond) else self.length) + 1))
        return "diverged" if len(beyond) else "finished"

    def stopped(self, at: Moment[Tick]) -> str:
        return f"Stopped at $t = {at.k - 1}$: the output has grown past {num(self.limit)}."

    def held(self, at: Moment[Tick]) -> tuple[Array, Array]:
        """What the input and the feedback line held while the latest output was computed."""
        (iw, lw), t = self.filter, max(at.k - 1, 0)
        return delay_line(self.signal, t, len(iw) - 1), delay_line(self.a, t, len(lw))

    @property
    def equation(self) -> str:
        iw, lw = self.filter
        parts = [(w, earlier("p", d)) for d, w in enumerate(iw)] + [(w, earlier("a", d + 1)) for d, w in enumerate(lw)]
        return f"$a(t) = {terms(parts, 3)}$"

    def working(self, at: Moment[Tick]) -> list[str]:
        if not at.k:
            return [self.equation, "Every delay starts at 0."]
        t, weights = at.k - 1, np.hstack(self.filter)
        values, used = np.hstack([self.signal[t], *self.held(at)]), weights != 0
        return [self.equation, f"$a({t}) = {products(weights[used], values[used]) or 0} = {num(self.a[t])}$"]

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        """The buttons in its corners lengthen and shorten the delay lines."""
        (iw, lw), (p_line, a_line) = self.filter, self.held(at)
        held = [latest(self.signal, at), *p_line]
        inputs = [Tap(earlier("p", d), held[d], f"iw({d})", w, entry("iw", iw, d)) for d, w in enumerate(iw)]
        loop = [Tap(earlier("a", d + 1), a_line[d], f"lw({d + 1})", w, entry("lw", lw, d)) for d, w in enumerate(lw)]
        canvas = delay_diagram(stage, "diagram", inputs, loop, latest(self.a, at), margin=26)
        for name, x, color in (("iw", 11, INPUT), ("lw", canvas.width - 11, FEEDBACK)):
            if isinstance(declared := self.parameters.get(name), Numbers):
                weights = self.read(name)
                if len(weights) < declared.shape[0][1]:
                    canvas.button(f"add a tap to {name}", (x, 98), "+", {name: np.append(weights, 0)}, color)
                if len(weights) > 1:
                    canvas.button(f"remove a tap from {name}", (x, 74), "−", {name: weights[:-1]}, color)

    @property
    def table_height(self) -> float:
        """Its share of the stage, against 1 for the diagram."""
        return 0.15 + 0.125 * min(len(self.filter.iw) + len(self.filter.lw) + 2, 11)

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        (iw, lw), p = self.filter, self.signal
        rows = [Row("$p(t)$", p, INPUT, (lambda new: {"p": new}) if "p" in self.parameters else None)]
        rows += [Row(f"${earlier('p', d)}$", delayed(p, d), "muted") for d in range(1, len(iw))]
        rows += [Row(f"${earlier('a', d + 1)}$", delayed(self.a, d + 1), FEEDBACK) for d in range(len(lw))]
        time_table(stage, "table", self.clock(at), [*rows, Row("$a(t)$", self.a, OUTPUT)])


class Filtering(Linear, Resizable):
    """With an input sequence of the user's own."""

    p = Numbers(TRIANGLE, "input sequence p", -5, 5, shape=[(1, LONGEST)], sliders=False, group="More")

    @property
    def signal(self) -> Array:
        return self.p

    @derived
    def h(self) -> Array:
        return self.filter.impulse_response(len(self.p))

    @action("Impulse")
    def impulse(self, at: Moment[Tick]) -> Changes:
        """A single 1 at t = 0, so that the output is h."""
        return {"p": waveform("impulse", len(self.p))}

    @action("Step")
    def step(self, at: Moment[Tick]) -> Changes:
        """A constant input of 1."""
        return {"p": waveform("step", len(self.p))}

    @action("Triangle")
    def triangle(self, at: Moment[Tick]) -> Changes:
        """The input of the book's tables."""
        return {"p": np.pad(TRIANGLE, (0, max(len(self.p) - len(TRIANGLE), 0)))}

    @action("Noisy sine")
    def noisy_sine(self, at: Moment[Tick]) -> Changes:
        """Something worth smoothing, of at least 30 points."""
        length = max(len(self.p), 30)
        return {"p": np.round(2 * waveform("sine", length, 20) + stream(0, "noise").normal(0, 0.6, length), 1)}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        return {"a": self.a[: at.k], "p_tdl": self.held(at)[0] if at.k else None, "h": self.h}

    def strips(
        self, stage: Stage, at: Moment[Tick], input_scale: Any, output_scale: Any, least: tuple[float, float]
    ) -> list[Strip]:
        """The input, ready to be edited, above an empty strip for the output, whose axis holds `least`."""
        rows = {
            "p": ("$p$", *span(input_scale, least=ROOMY, pad=0.2)),
            "a": ("$a$", *span(output_scale, least=least, pad=0.2)),
        }
        above, below = stack(stage, self.clock(at), rows)
        above.edit("input", self.p, lambda p: {"p": p}, (-np.inf, np.inf), 0.1)
        return [above, below]
