"""The picture of RTRL against BPTT: the network unrolled in time, both gradients, and the counters."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.dynamic import Simulation, Term, recurrent_costs
from nndgui.model.demo import STEP, Changes, Demo
from nndgui.model.notation import num, sub
from nndgui.picture import Axis, Stage, extent, span
from nndgui.picture.delays import INPUT, OUTPUT, entry, weight_chip
from nndgui.picture.editing import edit_values
from nndgui.picture.sequences import Clock, Strip
from nndgui.picture.sketch import pairs

WEIGHTS = ("iw", "lw", "b1", "w2", "b2")
RTRL, BPTT, TARGET = "purple", "teal", "green"
METHODS = ("RTRL", RTRL), ("BPTT", BPTT)


class Size(NamedTuple):
    taps: int
    delays: int
    neurons: int
    times: int


class Progress(NamedTuple):
    """How many time steps each method has done."""

    forward: int
    backward: int

    def time(self, length: int) -> int:
        return length + 1 - self.backward if self.backward else self.forward


class Study(NamedTuple):
    """A simulation, and the terms that each method finds in it, in the order of time."""

    size: Size
    run: Simulation
    targets: Array
    rtrl: list[Term]
    bptt: list[Term]
    numeric: Array

    @property
    def a(self) -> Array:
        return self.run.signals["a2"][:, 0]

    @property
    def costs(self) -> tuple[int, int]:
        return recurrent_costs(len(self.numeric), self.size.neurons, self.size.delays)

    @property
    def memories(self) -> tuple[int, int]:
        return self.size.delays * self.size.neurons * len(self.numeric), self.size.times * self.size.neurons

    def gradients(self, done: Progress) -> list[Array]:
        parts = self.rtrl[: done.forward], self.bptt[self.size.times - done.backward :]
        return [sum((term.gradient for term in terms), np.zeros(len(self.numeric))) for terms in parts]


class Weight(NamedTuple):
    """An element of x: where its parameter holds it, and the names of its matrix and of itself."""

    parameter: str
    place: tuple[int, ...]
    group: str
    symbol: str


def _weights(demo: Demo[Any]) -> list[Weight]:
    found = []
    for name, symbol in zip(WEIGHTS, ("iw", "lw", "b¹", "w²", "b²"), strict=True):
        for index in np.ndindex(np.shape(demo.values[name])):
            delay = f"({index[0] + (name == 'lw')})" if len(index) > 1 else ""
            subscript = sub(*(i + 1 for i in index[bool(delay) :]))
            found.append(Weight(name, index, symbol + delay, symbol + subscript + delay))
    return found


def draw_gradients(stage: Stage, demo: Demo[Any], study: Study, done: Progress) -> None:
    if stage.is_wide():
        stage.layout("data bars", "unrolled bars", "unrolled side", widths=(1.7, 1), heights=(1, 0.45, 1.25))
    else:
        stage.layout("data data", "unrolled unrolled", "bars side", widths=(1.75, 1), heights=(1, 1.4, 1.6))
    weights, now = _weights(demo), done.time(study.size.times)
    chosen = next((k for k in range(len(weights)) if k == stage.display.get("weight")), None)

    p, clock = study.run.signals["p1"][:, 0], Clock(study.size.times, now, 1)
    lanes = Axis("", -0.75, 2.55, ticks={2: "RTRL $𝐉$", 1: "$𝐚¹$", 0: "BPTT $𝛅$"})
    data = Strip(stage, "data", "Unrolled in time", clock, ("", *extent(p, study.targets, least=1.6)), below=True)
    unrolled = Strip(stage, "unrolled", "", clock, lanes, above=True)
    data.sequence(study.a[: done.forward], OUTPUT, stems=False, given=True, pin=True)
    for name, values, color, shape, shift in (
        ("inputs", p, INPUT, "circle", -0.2),
        ("targets", study.targets, TARGET, "cross", 0.2),
    ):
        data.sequence(values, color, shape=shape, hollow=name == "inputs", shift=shift, given=True, name=name[:-1])
        edit_values(data, name[:-1], clock.times + shift, values, partial(_assign, name), snap=0.05, sweep=False)
    data.key("output $a²$", OUTPUT, "circle")
    _unrolled(unrolled, study, done)
    _bars(stage, study, done, weights, chosen)
    if chosen is None:
        draw_counters(stage, study, done)
    else:
        _terms(stage, demo, study, done, weights[chosen], chosen)


def _assign(name: str, values: Array) -> Changes:
    return {name: values}


def _unrolled(plot: Strip, study: Study, done: Progress) -> None:
    """What a method no longer needs to keep is faded."""
    _, delays, _, q = study.size
    now, half = done.time(q), min(0.36, 45 / plot.pitch)
    plot.background(
        "step",
        place=lambda at: {
            STEP: 2 * q + 1 - min(max(round(at[0]), 1), q) if at[1] < 0.5 else min(max(round(at[0]), 0), q)
        },
    )
    a, narrow = study.run.signals["a1"], min(half, 22 / plot.pitch)
    j, delta = (np.array([term.carried["a1"] for term in terms]) for terms in (study.rtrl, study.bptt))
    for y, values, width, color, reached, way in (
        (2, j, half, RTRL, range(1, done.forward + 1), 1),
        (1, a[..., None], narrow, "muted", range(1, done.forward + 1), 1),
        (0, delta[..., None], narrow, BPTT, range(q + 1 - done.backward, q + 1), -1),
    ):
        shades = np.cbrt(np.nan_to_num(values))  # so that small entries still show
        reach = float(np.abs(shades).max()) or 1.0
        for t in range(1, q + 1):
            corners = (t - width, y - 0.38), (t + width, y + 0.38)
            needed = y == 1 or done.backward == q or (bool(done.backward) == (y == 0) and abs(now - t) <= delays)
            if t in reached:
                plot.image(shades[t - 1], *corners, "signed", (-reach, reach), alpha=1 if needed else 0.35)
            plot.box(*corners, outline=color if t in reached else "edge", width=1, radius=0)
        starts = np.array([t - way for t in reached if delays and t - way in reached])
        plot.arrows(pairs(starts + way * (width + 0.02), y), pairs(starts + way * (0.98 - width), y), color, 1.6)


def _bars(stage: Stage, study: Study, done: Progress, weights: list[Weight], chosen: int | None) -> None:
    xs, groups = np.arange(len(weights)), np.array([weight.group for weight in weights])
    if len(xs) >= 30:  # only the wide groups have room for a name of their own
        groups = np.array([group if group[0] == "l" else "iw" if group[0] == "i" else "b, w²" for group in groups])
    marks = {xs[groups == group].mean(): f"${group}$" for group in dict.fromkeys(groups.tolist())}
    sums = [np.cumsum([term.gradient for term in terms], axis=0) for terms in (study.rtrl, study.bptt[::-1])]
    plot = stage.plot(
        "bars", "Gradient $∂F/∂𝐱$", Axis("", -0.6, len(xs) - 0.4, ticks=marks), ("", *span(*sums, least=(-0.1, 0.1)))
    )
    edges = np.flatnonzero(groups[1:] != groups[:-1]) + 0.5
    plot.segments(pairs(edges, plot.bottom), pairs(edges, plot.top), "faint")
    if chosen is not None:
        plot.boxes((chosen - 0.5, plot.bottom), (chosen + 0.5, plot.top), "accent", 0.14)
    for gradient, (name, color), shift in zip(study.gradients(done), METHODS, (-0.2, 0.2), strict=True):
        plot.bars(xs + shift, gradient, color, 0.38, name=name)
    plot.segments(pairs(xs - 0.46, study.numeric), pairs(xs + 0.46, study.numeric), "ink", 1.6, name="numerical")
    names = [weight.symbol for weight in weights]
    corners = pairs(xs - 0.5, plot.bottom), pairs(xs + 0.5, plot.top)
    plot.grip_areas("bar", *corners, labels=names, click=lambda k, _: {"@weight": None if k == chosen else k})
    if (k := stage.lit("bar")) is not None and k < len(xs):
        text, left = f"${names[k]}$: {num(study.numeric[k])}", k > len(xs) / 2
        plot.label((k + 0.5 - left, plot.top), text, side="below left" if left else "below right")


def draw_counters(stage: Stage, study: Study, done: Progress) -> None:
    canvas = stage.canvas("side", "", 220, 136, stretch=True)
    for top, title, counts, most in (
        (126, "Multiplications so far", np.multiply(done, study.costs), study.size.times * max(study.costs)),
        (56, "Numbers stored", study.memories, max(study.memories)),
    ):
        canvas.text((0, top), title, size=0.9, side="right", bold=True)
        for y, (name, color), number in zip((top - 22, top - 43), METHODS, counts, strict=True):
            end = 48 + 120 * number / most
            canvas.text((0, y), name, color, side="right")
            canvas.boxes((48, y - 7), (end, y + 7), color)
            canvas.text((end, y), str(number), color, side="right")


def _terms(stage: Stage, demo: Demo[Any], study: Study, done: Progress, weight: Weight, k: int) -> None:
    """One weight's term at every time under both methods, and the weight itself to change."""
    (name, index, _, symbol), q = weight, study.size.times

    def row(i: int) -> list[Any]:
        if i == q:
            return ["sum", *(gradient[k] for gradient in study.gradients(done))]
        return [
            str(i + 1),
            study.rtrl[i].gradient[k] if i < done.forward else "",
            study.bptt[i].gradient[k] if i >= q - done.backward else "",
        ]

    page = stage.table(
        "side",
        "Terms",
        ["$t$", "RTRL", "BPTT"],
        q + 1,
        row,
        current=q if done.backward == q else done.time(q) - 1,
        shares=(1, 2, 2),
    )
    values, y = np.asarray(demo.values[name]), page.area.y - 13 * page.scale
    weight_chip(page, symbol, (page.area.x + 0.52 * page.area.w, y), float(values[index]), entry(name, values, index))
    page.button("close the terms", (page.area.right - 12 * page.scale, y), "×", {"@weight": None}, "muted")
