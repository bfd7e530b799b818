"""The picture of a tensor before and after it is normalized."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.signal_flow import histogram
from nndgui.model.demo import Changes
from nndgui.model.run import Moment
from nndgui.picture import Axis, Canvas, Stage, extent
from nndgui.picture.grips import CHIP
from nndgui.picture.sketch import pairs

if TYPE_CHECKING:
    from .normalization import Normalization

Cell = tuple[int, ...]
MODES = ("batch", "layer", "instance", "group", "switchable")
BINS = 24


def chosen(y: Array, display: Mapping[str, Any]) -> Cell:
    return _cell(display.get("cell", 0), y)


def _cell(index: int, y: Array) -> Cell:
    return tuple(map(int, np.unravel_index(int(index) % y.size, y.shape)))


def moved(y: Array, display: Mapping[str, Any]) -> Array | None:
    """Which outputs the last edit changed, if it was an edit of the input."""
    before = display.get("before", ())
    return np.abs(y - before) > 1e-9 if np.shape(before) == y.shape else None


def draw(demo: Normalization, stage: Stage, at: Moment[None]) -> None:
    stage.layout("input output", "modes channels", "sum channels", widths=(1.16, 1), heights=(5, 2.1, 1.15))
    x, y = demo.tensor, demo.y
    lit = next((i for i in (stage.lit("input cell"), stage.lit("output cell")) if i is not None), None)
    cell = chosen(y, at.display) if lit is None else _cell(lit, y)
    pool = demo.pool(demo.mode, *cell[:2])

    def edited(new: Array, index: int) -> Changes:
        return {"x": new, "@before": y.tolist(), "@cell": index}

    canvas, corners, opposite = _grid(stage, "input", "Input $x$", x, pool, cell, margin=73)
    places = np.hstack([canvas.px(corners), canvas.px(opposite)])
    canvas.add(
        "input cell", "area", places, (corners + opposite) / 2, CHIP, values=x.ravel().tolist(), rate=0.04,
        number=lambda i, value: edited(replaced(x, _cell(i, x), value), i),
    )  # fmt: skip
    canvas.text((44, corners[0, 1] + 12), "mean", "muted", 0.85)
    for n, middle in enumerate(((corners + opposite)[:, 1] / 2).reshape(len(x), -1).mean(axis=1)):
        mean = float(x[n].mean())

        def shifted(value: float, n: int = n, mean: float = mean) -> Changes:
            return edited(replaced(x, n, x[n] + value - mean), n * x[0].size)

        canvas.number(f"mean of sample {n + 1}", (44, middle), round(mean, 2), shifted, "muted", reach=12, size=0.8)

    canvas, corners, opposite = _grid(stage, "output", "Output $y$", y, pool, cell, margin=18)
    canvas.grip_areas("output cell", corners, opposite, click=lambda i, _: {"@cell": i}, glow=False)
    if (changed := moved(y, at.display)) is not None:
        marks = pairs(corners[:, 0] + 4, corners[:, 1] - 4)[changed.ravel()]
        canvas.dots(marks, "purple", 6, name="moved")
    _modes(demo, stage, cell)
    stage.lines("sum", "", [demo.arithmetic(cell)])
    _channels(stage, x, y, cell[1])


def _grid(
    stage: Stage, name: str, title: str, values: Array, pool: Array, cell: Cell, margin: float
) -> tuple[Canvas, Array, Array]:
    """A row of H×W tiles for each sample. Returns the top left and bottom right corners of all cells as well."""
    width, height = (max(side, 100) for side in stage.room(name))
    canvas = stage.canvas(name, title, width, height)
    samples, channels, rows, columns = values.shape
    pitch = np.array([(width - margin) / channels, -min((height - 18) / samples, 110)])
    tile, origin = pitch - (7, -7), np.array([margin + 3, (height - 24 - samples * pitch[1]) / 2])
    digits = 3 if tile[0] / columns >= 16 else 0
    reach = extent(values, least=2)[1]
    shown = np.round(values, 1)
    for n, c in np.ndindex(samples, channels):
        corner = origin + pitch * (c, n)
        canvas.cells(shown[n, c], corner, corner + tile, "soft", (-reach, reach), digits=digits)
    for c in range(channels):
        canvas.text((origin[0] + pitch[0] * c + tile[0] / 2, origin[1] + 12), f"$c = {c + 1}$", "muted", 0.85)
    for n in range(samples):
        canvas.text((6, origin[1] + pitch[1] * n + tile[1] / 2), f"$n_{n + 1}$", "muted", 0.8)
    for n, c in np.argwhere(pool):
        corner = origin + pitch * (c, n)
        canvas.box(corner - (1, -1), corner + tile + (1, -1), outline="green", width=1 + 2 * pool[n, c], radius=2)
    n, c, i, j = np.indices(values.shape).reshape(4, -1)
    size = tile / (columns, rows)
    corners = origin + pitch * pairs(c, n) + size * pairs(j, i)
    corner = corners[np.ravel_multi_index(cell, values.shape)]
    canvas.box(corner, corner + size, outline="ink", width=2, radius=1)
    return canvas, corners, corners + size


def _modes(demo: Normalization, stage: Stage, cell: Cell) -> None:
    """A block for each mode: N down, C across, and H and W running back."""
    canvas = stage.canvas("modes", "", 380, 104, stretch=True)
    back, side = np.array([12.0, 12.0]), 48
    for number, mode in enumerate(MODES):
        pool, corner, on = demo.pool(mode, *cell[:2]), np.array([8.0 + 76 * number, 84.0]), mode == demo.mode
        across, down = np.array([side / pool.shape[1], 0]), np.array([0, -side / pool.shape[0]])
        if on:
            canvas.box(corner + (-7, 19), corner + (67, -72), "accent", 0.12)
        faces = [(corner + c * across, across, share) for c, share in enumerate(pool[0])]
        faces += [(corner + (side, 0) + n * down, down, share) for n, share in enumerate(pool[:, -1])]
        for start, along, share in faces:
            quad = [start, start + along, start + along + back, start + back]
            canvas.polygon(quad, "green" if share else "grid", 0.65 * share or 1.0, outline="faint", width=1)
        canvas.box(corner, corner + (side, -side), "paper", radius=0)
        for share in np.unique(pool[pool > 0]):
            tops = corner + np.argwhere(pool == share) @ [down, across]
            canvas.boxes(tops, tops + across + down, "green", 0.9 * share)
        canvas.cells(np.full(pool.shape, np.nan), corner, corner + (side, -side))
        canvas.text(corner + (30, -61), mode, "ink" if on else "muted", 0.92, bold=on, fit=70)
    canvas.text((190, 4), "$N$ runs down, $C$ across, $H$ and $W$ back", "muted", 0.85)
    lefts = 76.0 * np.arange(5)
    canvas.grip_areas(
        "mode", pairs(lefts, 12), pairs(lefts + 75, 103), click=lambda i, _: {"mode": MODES[i]}, labels=MODES
    )


def _channels(stage: Stage, x: Array, y: Array, current: int) -> None:
    lo, hi = extent(x, y, least=3)
    channels = x.shape[1]
    rows = Axis("", channels - 0.55, -0.55, ticks={c: f"$c = {c + 1}$" for c in range(channels)})
    plot = stage.plot("channels", "By channel", ("", lo, hi), rows)
    plot.boxes((lo, current - 0.5), (hi, current + 0.45), "grid", 0.6)
    middles = np.linspace(lo, hi, 2 * BINS + 1)[1::2]
    for values, color, alpha, name in ((x, "faint", 0.9, "before"), (y, "accent", 0.65, "after")):
        shares = histogram(values.swapaxes(1, 3).reshape(-1, channels), lo, hi, BINS, by_column=True)
        if values is y:
            outline = np.pad(np.repeat(shares, 2, axis=1), ((0, 0), (0, 1)), constant_values=np.nan) / shares.max()
            edges = np.repeat(np.linspace(lo, hi, BINS + 1), 2)[1:]
            plot.offer(pairs(edges, np.arange(channels)[:, None] + 0.4 - 0.85 * outline), color)
        c, bins = np.nonzero(shares)
        tops = c + 0.4 - 0.85 * shares[c, bins] / shares.max()
        plot.bars(middles[bins], tops, color, 0.9 * (hi - lo) / BINS, base=c + 0.4, alpha=alpha, name=name)
