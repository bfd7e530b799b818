"""What the demos of chapter 14 share: an input sequence, and the views of a linear neuron's response to it."""

from __future__ import annotations

import math
from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.linear_filter import Filter
from nndgui.engine.waveforms import waveform
from nndgui.model.demo import Adjust, Changes, Demo, action, derived
from nndgui.model.notation import num
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage
from nndgui.picture.delays import INPUT, OUTPUT, Tap, delay_diagram
from nndgui.picture.sequences import Clock, Strip

from ._timed import Tick, Timed, latest

S = TypeVar("S")
FREQUENCIES = np.linspace(0, 0.5, 73)
LONGEST = 500


def steady(values: Array, least: float) -> tuple[float, float]:
    """A range of at least ±`least` that holds the values. It grows in few, large steps, so a drag seldom moves it."""

    def edge(size: float) -> float:
        return least * 1.5 ** math.ceil(math.log(max(1.04 * size / least, 1), 1.5))

    values = values[np.abs(values) < 1e280]
    return -edge(-float(values.min(initial=0))), edge(float(values.max(initial=0)))


class Driven(Demo[S]):
    waveform = Choice("square", "input", ("square", "sine", "impulse", "step", "skyline"))
    period = Number(12, "period", 2, 24, step=1, limits=(2, 1000), help="In time steps. The frequency is 1/period.")
    duration = Integer(24, "duration Q", 3, 100, limits=(1, LONGEST), group="More")
    inputs = Numbers(
        [],
        "own input p",
        -2,
        2,
        shape=[(0, LONGEST)],
        sliders=False,
        group="More",
        help="Replaces the waveform and sets Q.",
    )
    seed = Seed(group="More", help="Numbers the settings that Random goes through.")

    @derived
    def p(self) -> Array:
        return self.inputs if len(self.inputs) else waveform(self.waveform, self.duration, self.period)

    def random_weights(self, rng: np.random.Generator) -> Changes:
        raise NotImplementedError

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A new seed draws new settings, and a waveform replaces what was drawn by hand."""
        if "seed" in changes:
            changes = {**self.random_weights(stream(int(changes["seed"]), "weights")), **changes}
        return {"inputs": [], **changes} if "waveform" in changes else changes

    def adjust(self) -> dict[str, Adjust]:
        return {"duration": Adjust(enabled=not len(self.inputs))}

    @action("Random")
    def random(self, at: Moment[S]) -> Changes:
        """Try other weights."""
        return {"seed": self.seed + 1}

    @action("Restore waveform", enabled=lambda demo: len(demo.inputs))
    def restore_waveform(self, at: Moment[S]) -> Changes:
        """Go back from your own input to the waveform."""
        return {"inputs": []}

    def draw_input(self, plot: Strip, name: str = "input $p$") -> None:
        plot.sequence(self.p, INPUT, hollow=True, stems=False, size=1.45, given=True, name=name)
        reach = max(2.0, float(np.abs(self.p).max()))
        plot.edit("input", self.p, lambda p: {"inputs": p}, (-reach, reach))


class LinearNeuron(Driven[Tick], Timed):
    lock_scale = Switch(False, "Lock scale", place="stage", help="Hold the time plots at their starting scale.")

    @property
    def filter(self) -> Filter:
        raise NotImplementedError

    @property
    def length(self) -> int:
        return len(self.p)

    def random_weights(self, rng: np.random.Generator) -> Changes:
        names = [name for name in ("iw", "lw") if name in self.parameters]
        weights = {name: np.round(rng.uniform(-2, 2, np.shape(self.values[name])), 2) for name in names}
        return weights | {"waveform": rng.choice(["square", "sine"]), "period": rng.choice([8, 10, 12, 14, 16])}

    def clock(self, at: Moment[Tick]) -> Clock:
        return Clock(self.length, at.k, 1, margin=1.4)

    def scale(self, *values: Any, least: float = 1.7) -> tuple[float, float]:
        return (-least, least) if self.lock_scale else steady(np.concatenate(values), least)

    def response_plot(self, stage: Stage, at: Moment[Tick], limits: tuple[float, float]) -> Strip:
        """The wide plot of input and output, whose marks are as large as the room between them allows."""
        plot = Strip(stage, "time", "Response", self.clock(at), ("", *limits), indent=44)
        plot.size = max(plot.size, min(0.42 * plot.pitch, 11.5))
        return plot

    def draw_output(self, plot: Strip, at: Moment[Tick]) -> None:
        plot.sequence(self.output, OUTPUT, stems=False, size=0.85, name="output $a$", pin=True)
        if (a := latest(self.output, at)) is not None and not plot.bottom <= a <= plot.top:
            plot.label((at.k, min(max(a, plot.bottom), plot.top)), f"$a({at.k}) = {num(a)}$", OUTPUT, side="above left")

    def impulse_plot(self, stage: Stage, h: Array) -> Plot:
        x, reach = Axis("delay", -0.5, max(len(h), 3) - 0.5, whole=True), steady(np.abs(h), 1.2)[1]
        plot = stage.plot("impulse", "Impulse response", x, ("", -reach, reach))
        plot.stems(np.arange(len(h)), h, OUTPUT)
        return plot

    def draw_gain(self, stage: Stage, stable: bool = True) -> None:
        frequency = 1 / self.period
        gains = self.filter.gain(np.append(FREQUENCIES, frequency)) if stable else np.zeros(1)
        x = (f"frequency (1/{num(self.period)} = {num(frequency, 3)} cycles per step)", 0, 0.5)
        plot = stage.plot("gain", "Gain", x, ("", 0, steady(gains, 1.7)[1]))
        if not stable:
            plot.note("Only a stable network settles and has a gain.")
            return
        plot.vline(frequency)
        plot.curve(FREQUENCIES, gains[:-1], OUTPUT, 2, pin=True)
        plot.handle(
            "frequency",
            (frequency, gains[-1]),
            lambda point: {"period": min(max(round(1 / max(point[0], 1e-3)), 2), 24)},
            "second",
            size=12,
            axis="x",
        )
        rising = self.filter.gain(frequency + 0.02) > gains[-1] + 0.02 * plot.top
        plot.label(
            (frequency, gains[-1]), num(gains[-1], 3), "second", side="above left" if rising else "above right", gap=10
        )

    @property
    def gain(self) -> float:
        return float(self.filter.gain(1 / self.period))


class FeedbackNeuron(LinearNeuron):
    """a(t) = iw·p(t) + lw·a(t − 1)."""

    iw = Number(0.5, "input weight iw", -2, 2)
    lw = Number(0.5, "feedback weight lw", -2, 2, catch=(-1, 1))
    a0 = Number(0, "initial output a(0)", -4, 4)

    @property
    def filter(self) -> Filter:
        return Filter(np.array([self.iw]), np.array([self.lw]))

    def response(self, iw: float, lw: float) -> Array:
        return Filter(np.array([iw]), np.array([lw])).respond(self.p, a_before=np.array([self.a0]))

    @derived
    def a(self) -> Array:
        """From a(0) on."""
        return np.append(self.a0, self.response(self.iw, self.lw))

    @property
    def output(self) -> Array:
        return self.a[1:]

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        direct = Tap("p(t)", latest(self.p, at), "iw", self.iw, lambda w: {"iw": w})
        loop = Tap("a(t−1)", self.a[max(at.k - 1, 0)], "lw", self.lw, lambda w: {"lw": w})
        delay_diagram(stage, "diagram", [direct], [loop], latest(self.output, at))
