"""The picture of RTRL against BPTT: the network unrolled in time, both gradients, and what each costs."""

from __future__ import annotations

from collections.abc import Callable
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
from nndgui.picture.modular import block_corners, block_diagram, grouped, lay_out
from nndgui.picture.sequences import Clock, Strip, stack
from nndgui.picture.sketch import pairs

WEIGHTS = ("iw", "lw", "b1", "w2", "b2")
RTRL, BPTT, TARGET = "purple", "teal", "green"


class Size(NamedTuple):
    taps: int
    delays: int
    neurons: int
    times: int


SMALLEST, LARGEST = Size(1, 0, 1, 1), Size(3, 3, 4, 20)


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


def draw_two_ways(
    stage: Stage, demo: Demo[Any], study: Study, done: Progress, resized: Callable[[Size], Changes]
) -> None:
    if stage.is_wide():
        rows = "diagram size bars", "data data bars", "unrolled unrolled side"
        stage.layout(*rows, widths=(3.1, 1.15, 2), heights=(1.15, 0.85, 1.45))
    else:
        stage.layout(
            "diagram diagram size",
            "data data data",
            "unrolled unrolled unrolled",
            "bars side side",
            widths=(4.4, 1, 1.75),
            heights=(1.2, 0.95, 1.25, 1.4),
        )
    weights, now = _weights(demo), done.time(study.size.times)
    chosen = next((k for k in range(len(weights)) if k == stage.display.get("weight")), None)

    network = study.run.network
    plan, groups = lay_out(stage, network, ["p1"], (1e3, 150)), grouped(network)
    canvas = block_diagram(stage, "diagram", "", plan, study.run, max(now - 1, 0), {})
    firsts = [network.places[members[0]].start for members in groups.values()]
    corners = block_corners(np.array([plan.blocks[pair] for pair in groups]))
    canvas.grip_areas("weight block", *corners, click=lambda k, _: {"@weight": firsts[k]})
    _sizes(stage, study.size, resized)

    p, clock = study.run.signals["p1"][:, 0], Clock(study.size.times, now, 1)
    lanes = Axis("", -0.75, 2.55, ticks={2: "RTRL $𝐉$", 1: "$𝐚¹$", 0: "BPTT $𝛅$"})
    data, unrolled = stack(stage, clock, {"data": ("", *extent(p, study.targets, least=1.6)), "unrolled": lanes})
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
        _costs(stage, study, done)
    else:
        _terms(stage, demo, study, done, weights[chosen], chosen)


def _assign(name: str, values: Array) -> Changes:
    return {name: values}


def _sizes(stage: Stage, size: Size, resized: Callable[[Size], Changes]) -> None:
    canvas = stage.canvas("size", "", 165, 102)
    for k, (field, label) in enumerate(
        (("neurons", "neurons $S$"), ("delays", "delays $D$"), ("taps", "input taps"), ("times", "length $Q$"))
    ):
        y, value = 89 - 25 * k, getattr(size, field)
        canvas.text((0, y), label, "muted", 0.92, "right")
        canvas.text((123, y), str(value))
        for x, by, word in ((97, -1, "fewer"), (150, 1, "more")):
            if getattr(SMALLEST, field) <= value + by <= getattr(LARGEST, field):
                new = size._replace(**{field: value + by})
                canvas.button(
                    f"{word} {field}", (x, y), "+" if by > 0 else "−", partial(lambda to, _: resized(to), new)
                )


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
        "bars", "$∂F/∂𝐱$", Axis("", -0.6, len(xs) - 0.4, ticks=marks), ("", *span(*sums, least=(-0.1, 0.1)))
    )
    edges = np.flatnonzero(groups[1:] != groups[:-1]) + 0.5
    plot.segments(pairs(edges, plot.bottom), pairs(edges, plot.top), "faint")
    if chosen is not None:
        plot.boxes((chosen - 0.5, plot.bottom), (chosen + 0.5, plot.top), "accent", 0.14)
    for gradient, color, name, shift in zip(
        study.gradients(done), (RTRL, BPTT), ("RTRL", "BPTT"), (-0.2, 0.2), strict=True
    ):
        plot.bars(xs + shift, gradient, color, 0.38, name=name)
    plot.segments(pairs(xs - 0.46, study.numeric), pairs(xs + 0.46, study.numeric), "ink", 1.6, name="numerical")
    names = [weight.symbol for weight in weights]
    corners = pairs(xs - 0.5, plot.bottom), pairs(xs + 0.5, plot.top)
    plot.grip_areas("bar", *corners, labels=names, click=lambda k, _: {"@weight": None if k == chosen else k})
    if (k := stage.lit("bar")) is not None and k < len(xs):
        plot.label((k, plot.top), f"${names[k]}$: {num(study.numeric[k])}", side="below right")


def _costs(stage: Stage, study: Study, done: Progress) -> None:
    _, delays, neurons, q = study.size
    s, d = np.arange(1.0, 21), max(delays, 1)
    y = Axis("cost", 1, 10 ** np.ceil(np.log10(20**4 * d * d * q)), log=True)
    plot = stage.plot("side", "", Axis("neurons $S$", 1, 20, True, ticks={k: str(k) for k in (1, 2, 5, 10, 20)}), y)
    plot.vline(neurons)
    rows = zip(("RTRL", "BPTT"), (RTRL, BPTT), (s**4 * d * d * q, s * s * d * q), ("S⁴D²Q", "S²DQ"), strict=True)
    for k, (name, color, order, formula) in enumerate(rows):
        plot.curve(s, order, color, name=f"{name}: {done[k] * study.costs[k]} products, stores {study.memories[k]}")
        i = 9 if k else 3
        plot.label((s[i], order[i]), f"${formula}$", color, side="below right" if k else "above left", gap=4)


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
