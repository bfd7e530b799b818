"""The network that RTRL and BPTT are compared on, the buttons that resize it, and what each method costs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from nndgui.model.demo import Changes
from nndgui.picture import Axis, Stage
from nndgui.picture.modular import block_corners, block_diagram, grouped, lay_out

from ._two_ways_view import METHODS, Progress, Size, Study, draw_counters

SMALLEST, LARGEST = Size(1, 0, 1, 1), Size(3, 3, 4, 20)


def draw_network_and_cost(stage: Stage, study: Study, done: Progress, resized: Callable[[Size], Changes]) -> None:
    if stage.is_wide():
        stage.layout("diagram diagram cost", "size side cost", widths=(1, 1, 1.15), heights=(1.1, 1))
    else:
        stage.layout("diagram diagram", "size cost", "side cost", widths=(1, 1.7), heights=(1.45, 1, 1.15))
    network, now = study.run.network, done.time(study.size.times)
    plan, groups = lay_out(stage, network, ["p1"], (1e3, 150)), grouped(network)
    canvas = block_diagram(stage, "diagram", "", plan, study.run, max(now - 1, 0), {})
    firsts = [network.places[members[0]].start for members in groups.values()]
    corners = block_corners(np.array([plan.blocks[pair] for pair in groups]))
    canvas.grip_areas("weight block", *corners, click=lambda k, _: {"view": "gradients", "@weight": firsts[k]})
    _sizes(stage, study.size, resized)
    _growth(stage, study.size)
    draw_counters(stage, study, done)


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


def _growth(stage: Stage, size: Size) -> None:
    s, d, q = np.arange(1.0, 21), max(size.delays, 1), size.times
    x = Axis("neurons $S$", 1, 20, True, ticks={k: str(k) for k in (1, 2, 5, 10, 20)})
    plot = stage.plot("cost", "How the cost grows", x, Axis("", 1, 10 ** np.ceil(np.log10(20**4 * d * d * q)), True))
    plot.vline(size.neurons, label="this network")
    for k, (order, formula) in enumerate(((s**4 * d * d * q, "S⁴D²Q"), (s * s * d * q, "S²DQ"))):
        name, color = METHODS[k]
        plot.curve(s, order, color, 2.5)
        plot.label((s[8], order[8]), f"{name}: ${formula}$", color, 1.1, "below right" if k else "above left", gap=4)
