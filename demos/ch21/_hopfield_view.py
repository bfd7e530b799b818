"""Pictures of the Hopfield network: the square of two outputs, its surface, and grids for larger networks."""

from __future__ import annotations

import math
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.hopfield import Hopfield
from nndgui.model.demo import Changes
from nndgui.model.notation import tup
from nndgui.picture import Axis, Stage, span
from nndgui.picture.blocks import wire
from nndgui.picture.contours import grid
from nndgui.picture.patterns import Change, pattern_grid
from nndgui.picture.sketch import pairs

from ..ch18._flow import Now, draw_path, states

MOST_PATTERNS = 8
BASINS = ("blue", "gold", "green", "purple", "teal", "rose")
REACH = 1.14


def identity(network: Hopfield) -> tuple[bytes, bytes, float]:
    return network.w.tobytes(), network.b.tobytes(), network.gain


def draw_plane(
    stage: Stage, at: Now, network: Hopfield, minima: Array, basins: Array | None, patterns: Array, a0: Array
) -> None:
    plot = stage.plot("plane", "", ("$a₁$", -REACH, REACH), ("$a₂$", -REACH, REACH), square=True)
    if len(minima):
        plot.image([[0]] if basins is None else basins, (-1, -1), (1, 1), BASINS, alpha=0.15, smooth=True)
        plot.key("basins", BASINS[0], "fill", 0.15)
    if network.gain:
        edge = 2 if network.gain == math.inf else 0.995
        plot.contours(
            lambda a: np.where(
                np.maximum(np.abs(a[..., 0]), np.abs(a[..., 1])) < 1.035, network.v(np.clip(a, -edge, edge)), np.nan
            ),
            13,
            fill="",
            key=identity(network),
        )
    plot.boxes([(-9, -9), (-9, 1), (-9, -1), (1, -1)], [(9, -1), (9, 9), (-1, 1), (9, 1)], "paper")
    plot.line([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], "muted", 1.0)
    plot.dots(minima, "ink", 19, shape="cross", name="minimum" * bool(len(minima)))
    draw_path(plot, at, states(at))
    for corner in product((-1.0, 1.0), repeat=2):
        stored = (patterns == corner).all(axis=1)
        changes = {"patterns": patterns[~stored] if stored.any() else np.vstack([patterns, corner])}
        plot.button(
            f"store {tup(corner)}",
            1.075 * np.array(corner),
            "★",
            changes,
            "gold" if stored.any() else "muted",
            stored.any(),
        )

    def place(point: Array) -> Changes:
        return {"a0": np.clip(point, -1, 1)}

    plot.background("place the start", place=place)
    plot.handle("start", np.clip(a0, -1, 1), place, "second", label="$𝐚(0)$")


def draw_surface(stage: Stage, at: Now, network: Hopfield, v: Array) -> None:
    edge = 1.0 if network.gain == math.inf else 0.96
    line = np.linspace(-edge, edge, 23)
    heights = ("$V$", *span(network.v(grid(line, line)), pad=0.02))
    box = stage.space("surface", "", ("$a₁$", -1, 1), ("$a₂$", -1, 1), heights)
    if network.gain:
        box.surface(lambda a: network.v(np.clip(a, -edge, edge)), key=identity(network))
    draw_path(box, at, np.column_stack([states(at), v]))


def draw_transfer(stage: Stage, network: Hopfield, a: Array, colors: list[str]) -> None:
    plot = stage.plot("transfer", "", ("$n$", -3, 3), Axis("$a$", -1.1, 1.1))
    n = 3 * np.linspace(-1, 1, 50) ** 5
    plot.curve(n, network.output(n), "muted", 2.0)
    if 0 < network.gain < math.inf:
        plot.dots(pairs(np.tan(np.pi / 2 * a) / (network.gain * np.pi / 2), a), colors, 9)


def draw_grids(stage: Stage, patterns: Array, a0: Array, a: Array) -> None:
    """The stored patterns above the start and the present output."""
    canvas, size = stage.canvas("grids", "", 700, 310), len(a)
    columns = 5 if size >= 10 else 3 if size == 9 else size

    def show(
        name: str, values: Array, middle: Any, side: float, change: Change | None, levels: tuple[float, ...]
    ) -> None:
        pattern_grid(canvas, name, values, columns, middle, side, change, levels)

    def repainted(q: int, new: Array) -> Changes:
        return {"patterns": replaced(patterns, q, new)}

    slots = min(len(patterns) + 1, MOST_PATTERNS)
    middles = pairs(350 + (np.arange(slots) - (slots - 1) / 2) * min(700 / slots, 110), 268)
    for q, (p, middle) in enumerate(zip(patterns, middles, strict=False)):
        show(f"pattern {q + 1}", p, middle, 76, partial(repainted, q), (-1, 1))
        canvas.text(middle + (-12, -53), f"pattern {q + 1}", "muted", 0.88)
        if len(patterns) > 1:
            canvas.button(
                f"remove pattern {q + 1}",
                middle + (30, -53),
                "×",
                {"patterns": np.delete(patterns, q, axis=0)},
                "muted",
            )
    if len(patterns) < MOST_PATTERNS:
        added = np.vstack([patterns.reshape(-1, size), np.where(a0 > 0, 1, -1)])
        canvas.button("store the start", middles[-1], "+ Store start", {"patterns": added})
    show("start", a0, np.array([200, 106]), 168, lambda new: {"a0": new}, (-1, 1, 0))
    show("output", a, np.array([500, 106]), 168, None, (-1, 1))
    wire(canvas, [(305, 106), (395, 106)], "downhill", "muted", 2.0)
    canvas.text((200, 9), "start: click cells; gray is unknown", "muted")
    canvas.text((500, 9), "output $𝐚$ now", "muted")
