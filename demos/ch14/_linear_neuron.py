"""What the three linear neurons of chapter 14 share: their scale, their response and gain, and the feedback loop."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from nndgui.demo import Adjust, Array, Changes, Component, Moment, Number, Stage, Switch, _, derived, num, stream
from nndgui.engine.dynamics.linear_filter import Filter
from nndgui.picture.diagrams.delay_neuron import Tap, delay_diagram
from nndgui.picture.diagrams.delays import OUTPUT, brief
from nndgui.picture.diagrams.sequences import Strip

from ..families.timed import Tick, latest
from ._input_sequence import InputSequence

FREQUENCIES = np.linspace(0, 0.5, 73)
TIME_MARGIN = 1.4
"""It leaves room for t = 0 before the first input."""
GROWTH = 1.5


def steady(values: Array, least: float) -> tuple[float, float]:
    """A range of at least ±`least` that holds the values. It grows in few, large steps, so a drag seldom moves it."""

    def edge(size: float) -> float:
        enlargements = math.ceil(math.log(max(1.04 * size / least, 1), GROWTH))
        return least * GROWTH**enlargements

    values = values[np.abs(values) < 1e280]
    return -edge(-float(values.min(initial=0))), edge(float(values.max(initial=0)))


def with_random_settings(changes: dict[str, Any], shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Any]:
    """A new seed brings along random weights of these shapes, and a random wave."""
    if "seed" not in changes:
        return changes
    rng = stream(int(changes["seed"]), "weights")
    weights = {name: np.round(rng.uniform(-2, 2, shape), 2) for name, shape in shapes.items()}
    wave = {"waveform": rng.choice(["square", "sine"]), "period": rng.choice([8, 10, 12, 14, 16])}
    return weights | wave | changes


class TimeScale(Component):
    lock_scale = Switch(False, _("lock the scale"), group="More", help=_("The time plots keep their starting scale."))

    def limits(self, *values: Array, least: float = 1.45) -> tuple[float, float]:
        return (-least, least) if self.lock_scale else steady(np.concatenate(values), least)


def draw_response(plot: Strip, sequence: InputSequence, a: Array) -> None:
    """The input and the output, with the number of the latest output."""
    sequence.draw(plot)
    plot.trace(a, OUTPUT, name=_("output $a$"), pin=True)
    if now := plot.clock.done:
        plot.call_out(a[now - 1], f"$a({now}) = {brief(a[now - 1])}$", OUTPUT)


def draw_gain(stage: Stage, neuron: Filter, period: float, *, stable: bool = True) -> None:
    """How much a sine wave of each frequency is amplified. The handle sets the period of the input."""
    frequency = 1 / period
    gains = neuron.gain(FREQUENCIES) if stable else np.zeros(1)
    x = (_("frequency in cycles per step"), 0, 0.5)
    y = (_("gain"), 0, steady(gains, 1.2)[1])
    plot = stage.plot("gain", _("The gain depends on the frequency"), x, y)
    if not stable:
        plot.note(_("Only a stable network has a gain."))
        return

    def tuned(point: Array) -> Changes:
        return {"period": min(max(round(1 / max(point[0], 1e-3)), 2), 24)}

    gain = float(neuron.gain(frequency))
    plot.vline(frequency)
    plot.curve(FREQUENCIES, gains, color=OUTPUT, width=2.6, pin=True)
    label = _("{gain} at period {period}").format(gain=num(gain, digits=3), period=num(period))
    plot.handle("frequency", (frequency, gain), tuned, color=OUTPUT, axis="x", label=label)


class FeedbackLoop(Component):
    """The recurrent neuron of Figure 14.4."""

    iw = Number(0.5, _("input weight $iw$"), -2, 2)
    lw = Number(0.5, _("feedback weight $lw$"), -2, 2, catch=(-1, 1))
    a0 = Number(0, _("initial output $a(0)$"), -4, 4)

    equation = "a(t) = iw·p(t) + lw·a(t−1)"

    @property
    def p(self) -> Array:
        return InputSequence.of(self.demo).p

    @property
    def filter(self) -> Filter:
        return Filter(np.array([self.iw]), np.array([self.lw]))

    def response(self, iw: float, lw: float) -> Array:
        """The output from a(1) on, for any weights."""
        return Filter(np.array([iw]), np.array([lw])).respond(self.p, a_before=np.array([self.a0]))

    @derived
    def a(self) -> Array:
        """The output from a(0) on."""
        return np.append(self.a0, self.response(self.iw, self.lw))

    @property
    def output(self) -> Array:
        return self.a[1:]

    def adjust(self) -> Mapping[str, Adjust]:
        zones = ((-1.0, _("grows"), "bad"), (1.0, _("fades"), "good"), (math.inf, _("grows"), "bad"))
        return {"lw": Adjust(zones=zones)}

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        direct = Tap("p(t)", latest(self.p, at), "iw", self.iw, lambda w: {"iw": w})
        loop = Tap("a(t−1)", self.a[max(at.k - 1, 0)], "lw", self.lw, lambda w: {"lw": w})
        title = _("The output comes back through a delay")
        delay_diagram(stage, "diagram", title, [direct], [loop], latest(self.output, at), equation=self.equation)
