"""What RTRL and BPTT cost, the network that they are compared on, and the buttons that resize it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from nndgui.demo import Array, Axis, Changes, Stage, _
from nndgui.picture.diagrams.modular import block_corners, block_diagram, grouped, lay_out

from ._two_ways_study import BPTT, CHOSEN, METHODS, RTRL, Progress, Size, Study

SMALLEST, LARGEST = Size(1, 0, 1, 1), Size(3, 3, 4, 20)
SIZE_LABELS = {
    "neurons": _("neurons $S$"),
    "delays": _("delays $D$"),
    "taps": _("input taps"),
    "times": _("length $Q$"),
}
Resize = Callable[[Size], Changes]


def draw_multiplications(stage: Stage, study: Study, done: Progress) -> None:
    most = study.size.times * max(study.costs)
    x = Axis(_("multiplications so far"), 0, 1.05 * most)
    y = Axis("", -1.6, 0.6, ticks={0: "RTRL", -1: "BPTT"})
    plot = stage.plot("side", _("RTRL needs more multiplications"), x, y)
    for row, (steps, cost, (_name, color)) in enumerate(zip(done, study.costs, METHODS, strict=True)):
        count = steps * cost
        plot.bars([-row], [count], color=color, sideways=True)
        if count > most / 2:  # there is more room inside the bar than beside it
            plot.text((count, -row), str(count), color="paper", size=1.4, side="left", gap=6, bold=True)
        else:
            plot.text((count, -row), str(count), color=color, size=1.4, side="right", gap=6, bold=True)


def draw_storage(stage: Stage, study: Study, resize: Resize) -> None:
    """The numbers that each method stores, against the length of the sequence. The handle changes that length."""
    size = study.size
    by_rtrl, by_bptt = study.memories
    longest = max(2 * by_rtrl / size.neurons, 1.3 * LARGEST.times)
    x = Axis(_("length of the sequence $Q$"), 0, longest, whole=True)
    y = Axis(_("numbers stored"), -0.04 * longest * size.neurons, 1.05 * longest * size.neurons)
    plot = stage.plot("storage", _("BPTT needs more storage for long sequences"), x, y)
    plot.line([(0, by_rtrl), (longest, by_rtrl)], color=RTRL, width=3.5)
    plot.line([(0, 0), (longest, longest * size.neurons)], color=BPTT, width=3.5)
    plot.label((0.02 * longest, by_rtrl), "RTRL", color=RTRL, size=1.15, bold=True)
    plot.label(
        (0.8 * longest, 0.8 * longest * size.neurons), "BPTT", color=BPTT, size=1.15, side="above left", bold=True
    )

    def lengthened(point: Array) -> Changes:
        return resize(size._replace(times=min(max(round(point[0]), SMALLEST.times), LARGEST.times)))

    plot.handle("length", (size.times, by_bptt), lengthened, color=BPTT, axis="x", key_step=1)
    plot.prompt((size.times, by_bptt), _("Drag to change the length"), side="right")


def draw_network(stage: Stage, study: Study, done: Progress) -> None:
    """A click on a block of weights follows its first weight."""
    network = study.run.network
    now = max(done.time(study.size.times) - 1, 0)
    plan, groups = lay_out(stage, network, ["p1"], (1e3, 150)), grouped(network)
    has_loop = any(link.source == link.to for link in network.links)
    title = _("The first layer feeds back to itself") if has_loop else _("The network has no feedback")
    canvas = block_diagram(stage, "diagram", title, plan, study.run, now, {})
    firsts = [network.places[members[0]].start for members in groups.values()]
    corners = block_corners(np.array([plan.blocks[pair] for pair in groups]))
    canvas.grip_areas("weight block", *corners, click=lambda k, _point: {"view": "gradients", CHOSEN: firsts[k]})


def _resized(resize: Resize, size: Size, _point: Array) -> Changes:
    return resize(size)


def draw_sizes(stage: Stage, size: Size, resize: Resize) -> None:
    canvas = stage.canvas("size", _("The size of this network"), 165, 102)
    for row, (field, label) in enumerate(SIZE_LABELS.items()):
        y, value = 89 - 25 * row, getattr(size, field)
        canvas.text((0, y), label, side="right")
        canvas.text((123, y), str(value))
        for x, new, sign, word in ((97, value - 1, "−", "fewer"), (150, value + 1, "+", "more")):
            if getattr(SMALLEST, field) <= new <= getattr(LARGEST, field):
                canvas.button(f"{word} {field}", (x, y), sign, partial(_resized, resize, size._replace(**{field: new})))


def draw_growth(stage: Stage, size: Size, *, named: bool) -> None:
    """The order of each method's multiplications, against the number of neurons. It may be `named` by its formula."""
    s = np.arange(1.0, 21)
    d, q = max(size.delays, 1), size.times
    by_rtrl, by_bptt = s**4 * d**2 * q, s**2 * d * q
    x = Axis(_("neurons $S$"), 1, 20, log=True, ticks={k: str(k) for k in (1, 2, 5, 10, 20)})
    y = Axis(_("order of the multiplications"), 1, 10 ** np.ceil(np.log10(by_rtrl[-1])), log=True)
    plot = stage.plot("cost", _("The cost of RTRL grows much faster with the number of neurons"), x, y)
    plot.vline(size.neurons, label=_("this network"))
    plot.curve(s, by_rtrl, color=RTRL, width=3.5)
    plot.curve(s, by_bptt, color=BPTT, width=3.5)
    plot.label((s[8], by_rtrl[8]), "RTRL: $S⁴D²Q$" if named else "RTRL", color=RTRL, size=1.2, side="above left")
    plot.label((s[8], by_bptt[8]), "BPTT: $S²DQ$" if named else "BPTT", color=BPTT, size=1.2, side="below right")
