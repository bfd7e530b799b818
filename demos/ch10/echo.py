"""Echo cancellation.

The filter cancels a telephone echo by becoming a copy of the echo path. The local talker is still heard.

Do: Drag the circles of the echo path, or its diamond to delay it. Then drag the yellow time of local talk.
Book: p. 10-21
Topics: LMS, adaptive filter, system identification, telephone, hybrid, double talk, impulse response
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    derived,
    edit_values,
    extent,
    history,
    norm,
    num,
    sentences,
    stream,
    tup,
)
from nndgui.engine.arrays import padded, replaced
from nndgui.engine.supervised.lms import Update
from nndgui.engine.supervised.noise_cancellation import correlated, suppression
from nndgui.picture.diagrams.signals import Recording

from ._diagrams import echo_canceller
from ._filter import (
    INTERFERENCE,
    LMS_RULE,
    LONGEST,
    NOISY,
    PREDICTED,
    RESTORED,
    AdaptiveFilter,
    Signals,
    divergence,
    restored,
)

PATH = [0, 0, 0, 0.6, 0.35, -0.25, -0.15, 0.1, 0.05, -0.03]
TAPS = 32
WINDOW = 100
"""The suppression is measured over so many samples."""
CANCELED = 30
"""Decibels of suppression from which the weights count as a copy of the path."""
FEW = 8
"""An input of so few samples is an exercise in filtering, and its echo is written out."""


class EchoCancellation(AdaptiveFilter):
    learning_rate = AdaptiveFilter.learning_rate.but(0.03, hi=0.3)
    delays = Integer(
        15, _("delays"), 0, TAPS - 1, limits=(0, 100), help=_("The number of weights is the number of delays plus one.")
    )
    freeze = Switch(
        False, _("stop learning during local talk"), help=_("The weights do not change while the local talker speaks.")
    )
    correlation = Number(
        0, _("input correlation $ρ$"), 0, 0.95, limits=(-1, 1), help=_("Speech is strongly correlated.")
    )
    near_amplitude = Number(0.5, _("local talker's amplitude"), 0, 1)
    talk = Numbers(
        [500, 700], _("local talker speaks"), 0, 1200, shape=[2], names=[_("from"), _("until")], step=1, group="More"
    )
    echo_path = Numbers(PATH, _("echo path"), -1, 1, shape=[(1, TAPS)], symbol="h", sliders=False, group="More")
    far_signal = Numbers([], _("your own input"), -1, 1, shape=[(0, LONGEST)], symbol="v", sliders=False, group="More")
    noise = Number(0.001, _("line noise"), 0, 0.1, group="More", help=_("The standard deviation of the noise."))
    samples = Integer(1200, _("samples"), 100, 5000, limits=(1, LONGEST), group="More")

    first = ("delays", "learning_rate", "freeze")
    needs = (Needs("samples correlation", "far_signal", EMPTY),)
    presets = {
        "Both talk at once": {},
        "Freeze while talking": {"freeze": True},
        "Filter too short": {"delays": 3},
        "Speech-like input, slower": {"correlation": 0.9},
        "P10.1": {"echo_path": [2, -1, 3], "far_signal": [5, -4, 0, 0, 0, 0]},
    }
    challenges = (
        Challenge(
            _("Find the shortest filter that makes the echo 45 dB weaker."),
            lambda d, r: d.delays == len(d.echo_path) - 1 and (r["suppression"] or 0) >= 45,
            {"delays": 9},
        ),
        Challenge(
            _("Delay the echo until the filter is too short to copy all of it."),
            lambda d, r: len(d.echo_path) > len(PATH) and d.echo_path[d.delays + 1 :].any(),
            {"echo_path": [0] * 10 + PATH},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {"talk": Adjust(range=(0, len(self.incoming)))}

    @derived
    def incoming(self) -> Array:
        if len(self.far_signal):
            return self.far_signal
        return correlated(stream(self.seed, "signal").uniform(-1, 1, self.samples), self.correlation)

    @derived
    def talking(self) -> Array:
        k = np.arange(len(self.incoming))
        return (self.talk[0] <= k) & (k < self.talk[1])

    @derived
    def signals(self) -> Signals:
        v = self.incoming
        m = np.convolve(v, self.echo_path)[: len(v)]
        s = self.near_amplitude * np.sin(2 * np.pi * np.arange(len(v)) / 25) * self.talking
        return Signals(v, m, s, s + m + self.noise * stream(self.seed, "noise").standard_normal(len(v)))

    def steps(self) -> Steps[Update]:
        rates = np.where(self.talking & self.freeze, 0.0, self.learning_rate)
        return self.adapt(np.zeros(self.delays + 1), rates.tolist())

    def decibels(self, at: Moment[Update], first: int, end: int) -> Array:
        """The suppression over these samples, measured on m − a so that the talker does not count as echo."""
        m = self.signals.m[first:end]
        return suppression(m, m - at.series("a")[first + 1 : end + 1]) if len(m) else m

    def latest_suppression(self, at: Moment[Update]) -> float | None:
        latest = self.decibels(at, max(at.k - WINDOW, 0), at.k)[-1] if at.k else np.nan
        return None if np.isnan(latest) else float(latest)

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        length = max(len(self.echo_path), len(at.step.w))
        return super().results(at) | {
            "echo": self.signals.m,
            "mismatch": norm(padded(self.echo_path, length) - padded(at.step.w, length)),
            "suppression": self.latest_suppression(at),
        }

    def verdict(self, at: Moment[Update]) -> Verdict:
        if at.status == Status.DIVERGED:
            return divergence(at)
        if len(self.incoming) <= FEW and at.k:
            text = _("The echo path turns the input into {echo}. These are too few samples to learn from.")
            return Verdict(text.format(echo=tup(self.signals.m[: at.k] if at.asking else self.signals.m)))
        if (gain := self.latest_suppression(at)) is None:
            return Verdict(_("There is no echo to cancel yet."))
        if gain > -0.5:
            text = _("The filter makes the echo \\bold{{{gain} dB weaker}}.").format(gain=round(abs(gain)))
        else:
            text = _("The filter makes the echo \\bold{{{gain} dB stronger}}.").format(gain=num(round(-gain, 0)))
        if self.echo_path[self.delays + 1 :].any():
            return Verdict(sentences(text, _("It is too short to copy the end of the echo path.")), "warn")
        if self.talking[at.k - 1] and self.near_amplitude and not self.freeze:
            return Verdict(sentences(text, _("The local talker adds to the error and disturbs the weights.")), "warn")
        if gain >= CANCELED:
            return Verdict(sentences(text, _("Its weights are a copy of the echo path.")), "good")
        if abs(self.correlation) >= 0.5 and not len(self.far_signal):
            return Verdict(sentences(text, _("A correlated input slows the learning.")))
        return Verdict(text)

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        stage.show(
            Figure("outgoing", _("Outgoing signal"), self.draw_outgoing),
            Figure("path", _("Echo path and weights"), self.draw_path, weight=1.5),
            more=[
                Figure("diagram", _("Block diagram"), self.draw_diagram),
                Figure("suppression", _("Suppression"), self.draw_suppression),
            ],
            share=0.66,
        )

    def draw_outgoing(self, stage: Stage, at: Moment[Update]) -> None:
        stage.layout("without", "with", heights=(1, 1.15))
        signals = self.signals
        recording = Recording(len(signals.t), at.k, extent(signals.t, least=1.5)[1])
        plot = recording.strip(stage, "without", _("Without the filter, the echo hides the local talker"))
        self.draw_talk(plot, "")
        recording.trace(plot, signals.t[: at.k], color=NOISY)
        self.mark_next_sample(plot, at)
        plot = recording.strip(stage, "with", _("With the filter, the echo fades and the talker remains"), _("sample"))
        self.draw_talk(plot, _("local talk"))
        sent = restored(at)
        recording.trace(plot, sent, color=RESTORED, width=2)
        if 0 < len(heard := np.flatnonzero(self.talking[: len(sent)])) < plot.area.w / 2:
            plot.curve(heard, sent[heard], color=RESTORED, width=2.4)
        if (self.latest_suppression(at) or 0) >= CANCELED and not self.talking[max(at.k - WINDOW, 0) : at.k].any():
            plot.label(
                (at.k - WINDOW, 0),
                _("The echo is gone"),
                color=RESTORED,
                size=1.15,
                side="above left",
                gap=14,
                bold=True,
            )

    def draw_diagram(self, stage: Stage, at: Moment[Update]) -> None:
        echo_canceller(stage, self.on_wires(at))

    def draw_suppression(self, stage: Stage, at: Moment[Update]) -> None:
        curve = stage.keep((at.run, at.count), lambda: np.append(np.nan, self.decibels(at, 0, at.count - 1)))
        title = _("How much weaker the echo is")
        history(stage, at, "suppression", title, [Trace(curve, color=PREDICTED)], label="dB", limits=(-10, 70))

    def draw_talk(self, plot: Plot, label: str) -> None:
        def moved(way: Array) -> Changes:
            return {"talk": self.talk + max(round(way[0]), -self.talk.min())}

        def resized(end: int, point: Array) -> Changes:
            return {"talk": np.sort(replaced(self.talk, end, max(round(point[0]), 0)))}

        start, stop = np.clip(self.talk, plot.left, plot.right)
        if start < stop:
            plot.boxes((start, plot.bottom), (stop, plot.top), color="paint_yellow", alpha=0.25)
            plot.grip_areas(
                f"talk in {plot.name}", (start, plot.bottom), (stop, plot.top), slide=lambda _index, way: moved(way)
            )
            plot.label(
                ((start + stop) / 2, 0.75 * plot.bottom), label, color="gold", size=1.15, side="center", bold=True
            )
        ends = [(time, 0.9 * plot.top) for time in self.talk]
        plot.handles(f"end of talk in {plot.name}", ends, resized, color="gold", size=10, axis="x")

    def draw_path(self, stage: Stage, at: Moment[Update]) -> None:
        w = at.step.w
        length = max(min(len(self.echo_path) + 2, TAPS), len(w))
        path = padded(self.echo_path, length)
        delays = np.arange(length)
        across = Axis(_("delay"), -0.7, length - 0.3, whole=True)
        heights = ("", *extent(1.2 * path, np.clip(w, -4, 4), least=0.8))
        plot = stage.plot("path", _("The weights copy the echo path"), across, heights)
        plot.boxes((len(w) - 0.5, plot.bottom), (plot.right, plot.top), color="faint", alpha=0.2)
        plot.stems(delays, path, color=INTERFERENCE, size=14, hollow=True, name=_("echo path"))
        plot.stems(np.arange(len(w)), w, color=PREDICTED, size=8, name=_("weights"))

        def trimmed(values: Array) -> Changes:
            return {"echo_path": np.trim_zeros(values, "b")[:TAPS] if values.any() else [0]}

        def delayed(point: Array) -> Changes:
            shape = np.trim_zeros(path)
            return trimmed(np.append(np.zeros(min(max(round(point[0]), 0), TAPS - len(shape))), shape))

        edit_values(plot, "echo path", delays[:TAPS], path[:TAPS], trimmed, snap=0.01, sweep=False)
        onset = (np.argmax(path != 0), 0.82 * plot.bottom)
        plot.handle("delay of the echo", onset, delayed, color=INTERFERENCE, shape="diamond", axis="x", snap=1)
        plot.prompt(onset, _("Drag to delay the echo"), side="right")

    def rule(self, at: Moment[Update]) -> str:
        frozen = self.freeze and at.k and self.talking[at.k - 1]
        return "𝐰(k + 1) = 𝐰(k)" if frozen else LMS_RULE
