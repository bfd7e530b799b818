"""Pictures of the Hopfield network: the square of two outputs, its surface, and grids for larger networks."""

from __future__ import annotations

import math
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, Plot, Stage, _, pairs, span, tup
from nndgui.engine.arrays import replaced
from nndgui.engine.dynamics.zero_one_hopfield import Network
from nndgui.picture.contours import grid
from nndgui.picture.diagrams.blocks import wire
from nndgui.picture.diagrams.patterns import pattern_grid

from ..families.flow import Now, draw_path, states

MOST_PATTERNS = 8
BASINS = ("blue", "gold", "green", "purple", "teal", "rose")
REACH = 1.14


def identity(network: Network) -> tuple[bytes, bytes, float, float]:
    return network.w.tobytes(), network.b.tobytes(), network.gain, network.low


def in_range(network: Network, signed: Any) -> Array:
    """Places in the square from −1 to 1, moved to the range of the network's outputs."""
    return network.low + (np.asarray(signed) + 1) * (1 - network.low) / 2


def landscape_plot(stage: Stage, network: Network, basins: Array | None) -> Plot:
    """The square of the two outputs, with the contours of V and the basin of each minimum."""
    title = _("The state moves downhill on the contours of $V$")
    at = partial(in_range, network)
    lo, hi = at([-REACH, REACH]).tolist()
    plot = stage.plot("plane", title, ("$a₁$", lo, hi), ("$a₂$", lo, hi), square=True)
    edges = at([-2, 2] if network.gain == math.inf else [-0.995, 0.995])

    def v_in_square(a: Array) -> Array:
        is_near = ((at(-1.035) < a) & (a < at(1.035))).all(axis=-1)
        return np.where(is_near, network.v(np.clip(a, *edges)), np.nan)

    if basins is not None:
        plot.image(basins, at((-1, -1)), (1, 1), colors=BASINS, alpha=0.15, smooth=True)
        plot.key(_("starts that lead to one minimum"), BASINS[0], alpha=0.15)
    if network.gain:
        plot.contours(v_in_square, levels=13, fill="", key=identity(network))
    # The margins cover the contours that reach beyond the square.
    plot.boxes(at([(-9, -9), (-9, 1), (-9, -1), (1, -1)]), at([(9, -1), (9, 9), (-1, 1), (9, 1)]), color="paper")
    plot.line(at([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]), color="muted", width=1.0)
    return plot


def draw_minima(plot: Plot, minima: Array, level_edges: Array) -> None:
    for ends in level_edges:
        plot.line(ends, color="ink", width=5.0, name=_("line of minima"))
    plot.dots(minima, size=22, shape="cross")
    for minimum in minima:
        plot.label(minimum, _("minimum"), size=1.05, side="below" if minimum[1] > 0 else "above right", gap=13)


def draw_corners(plot: Plot, patterns: Array) -> None:
    """A star at each corner, which stores that corner as a pattern or removes it."""
    for corner in product((-1.0, 1.0), repeat=2):
        same = (patterns == corner).all(axis=1)
        is_stored = bool(same.any())
        changes = {"patterns": patterns[~same] if is_stored else np.vstack([patterns, corner])}
        spot = 1.075 * np.array(corner)
        plot.button(f"store {tup(corner)}", spot, "★", changes, color="gold" if is_stored else "muted", on=is_stored)
        if is_stored:
            plot.label(spot, _("stored"), color="gold", side="left" if corner[0] > 0 else "right", gap=16)


def draw_start(plot: Plot, a0: Array, low: float) -> None:
    def place(point: Array) -> Changes:
        return {"a0": np.clip(point, low, 1)}

    start = np.clip(a0, low, 1)
    plot.background("place the start", place=place)
    plot.handle("start", start, place, color="second", size=18)
    plot.prompt(start, _("Drag the start"), side="right")


def draw_surface(stage: Stage, at: Now, network: Network) -> None:
    lowest, highest = in_range(network, [-1, 1] if network.gain == math.inf else [-0.96, 0.96])
    line = np.linspace(lowest, highest, 23)
    heights = ("$V$", *span(network.v(grid(line, line)), pad=0.02))
    across, up = ("$a₁$", network.low, 1), ("$a₂$", network.low, 1)
    box = stage.space("surface", _("The path on the surface of $V$"), across, up, heights)
    if network.gain:
        box.surface(lambda a: network.v(np.clip(a, lowest, highest)), key=identity(network))
    draw_path(box, at, np.column_stack([states(at), network.v(states(at))]))


def draw_transfer(stage: Stage, network: Network, a: Array) -> None:
    title = _("A higher gain moves the outputs toward their limits")
    plot = stage.plot("transfer", title, ("$n$", -3, 3), ("$a$", network.low - 0.1, 1.1))
    n = 3 * np.linspace(-1, 1, 50) ** 5
    plot.curve(n, network.output(n), color="muted", width=2.4)
    if 0 < network.gain < math.inf:
        plot.dots(pairs(network.net_input(a), a), color="second", size=11)


def draw_grids(stage: Stage, patterns: Array, a0: Array, a: Array, low: float) -> None:
    """The stored patterns above the start and the present output."""
    canvas = stage.canvas("grids", _("Compare the output with the stored patterns"), 700, 310)
    size = len(a)
    columns = 5 if size >= 10 else 3 if size == 9 else size

    def repainted(q: int, new: Array) -> Changes:
        return {"patterns": replaced(patterns, q, new)}

    slots = min(len(patterns) + 1, MOST_PATTERNS)
    middles = pairs(350 + (np.arange(slots) - (slots - 1) / 2) * min(700 / slots, 110), 268)
    for q, (p, middle) in enumerate(zip(patterns, middles, strict=False)):
        pattern_grid(canvas, f"pattern {q + 1}", p, columns, middle, 76, change=partial(repainted, q))
        canvas.text(middle + (-12, -53), _("pattern {number}").format(number=q + 1), color="muted", size=0.88)
        if len(patterns) > 1:
            removed = {"patterns": np.delete(patterns, q, axis=0)}
            canvas.button(f"remove pattern {q + 1}", middle + (30, -53), "×", removed, color="muted")
    if len(patterns) < MOST_PATTERNS and low:
        added = np.vstack([patterns.reshape(-1, size), np.where(a0 > 0, 1, -1)])
        canvas.button("store the start", middles[-1], _("+ Store start"), {"patterns": added})
    start, output = np.array([(200, 106), (500, 106)])
    pattern_grid(
        canvas, "start", a0, columns, start, 168, change=lambda new: {"a0": new}, levels=(low, 1, (low + 1) / 2)
    )
    pattern_grid(canvas, "output", a, columns, output, 168, levels=(low, 1))
    wire(canvas, [(305, 106), (395, 106)], _("downhill"), color="muted", width=2.0)
    canvas.text((200, 9), _("start (gray cells are unknown)"))
    canvas.text((500, 9), _("output $𝐚$"))
    canvas.prompt(start - (76, 0), _("Click a cell"), side="left")
