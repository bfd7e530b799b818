"""The pictures of a tensor before and after it is normalized."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Canvas, Changes, DisplayState, Stage, _, extent, pairs
from nndgui.engine.arrays import replaced
from nndgui.engine.deep.signal_flow import histogram
from nndgui.model.changes import Display
from nndgui.picture.grips import CHIP

from ._cubes_view import POOL

Cell = tuple[int, ...]
CELL = DisplayState("cell", 0)
"""The flat index of the cell whose output is worked out."""
BEFORE: DisplayState[Any] = DisplayState("before", ())
"""The output before the last edit of the input."""
BINS = 24
LABELS_WIDTH, MEANS_WIDTH, HEADING_HEIGHT, GAP = 66, 58, 20, 7


class Grid(NamedTuple):
    """A drawn tensor, with the top left and bottom right corners of its cells in flat order."""

    canvas: Canvas
    corners: Array
    opposite: Array


def _cell(index: int, y: Array) -> Cell:
    return tuple(map(int, np.unravel_index(int(index) % y.size, y.shape)))


def chosen_cell(y: Array, display: Display) -> Cell:
    return _cell(CELL.of(display), y)


def pointed_cell(stage: Stage, y: Array) -> Cell:
    """The cell under the pointer, or else the chosen one."""
    for index in (stage.hovered("output cell"), stage.lit("input cell"), stage.lit("output cell")):
        if index is not None:
            return _cell(index, y)
    return chosen_cell(y, stage.display)


def moved_outputs(y: Array, display: Display) -> Array | None:
    """Which outputs the last edit changed, if it was an edit of the input."""
    before = BEFORE.of(display)
    return np.abs(y - before) > 1e-9 if np.shape(before) == y.shape else None


def draw_tensors(stage: Stage, x: Array, y: Array, pool: Array, cell: Cell, *, hide_output: bool) -> None:
    """The input, whose cells and sample means are edited, beside the output. Only the pool's tiles show numbers."""
    stage.layout("input output", widths=(1.12, 1))
    numbered = pool > 0
    numbered[cell[:2]] = True

    def edited(new: Array, index: int) -> Changes:
        return {"x": new, BEFORE: y.tolist(), CELL: index}

    grid = _draw_grid(stage, "input", _("The input $x$"), x, pool, numbered, cell, spare=MEANS_WIDTH)
    canvas, middles = grid.canvas, (grid.corners + grid.opposite) / 2
    canvas.add(
        "input cell",
        "area",
        np.hstack([canvas.px(grid.corners), canvas.px(grid.opposite)]),
        middles,
        CHIP,
        values=x.ravel().tolist(),
        rate=0.04,
        number=lambda i, value: edited(replaced(x, _cell(i, x), value), i),
    )
    column = canvas.width - MEANS_WIDTH / 2
    canvas.text((column, grid.corners[0, 1] + 11), _("mean"), color="muted", size=0.9)
    for n, height in enumerate(middles[:, 1].reshape(len(x), -1).mean(axis=1)):
        mean = float(x[n].mean())

        def shifted(value: float, n: int = n, mean: float = mean) -> Changes:
            return edited(replaced(x, n, x[n] + value - mean), n * x[0].size)

        canvas.number(
            f"mean of sample {n + 1}", (column, height), round(mean, 2), shifted, color="muted", reach=12, size=0.85
        )

    shown = np.zeros_like(numbered) if hide_output else numbered
    grid = _draw_grid(stage, "output", _("The normalized output $y$"), y, pool, shown, cell, spare=0)
    grid.canvas.grip_areas("output cell", grid.corners, grid.opposite, click=lambda i, point: {CELL: i}, glow=False)
    if (changed := moved_outputs(y, stage.display)) is not None:
        grid.canvas.dots((grid.corners + (4, -4))[changed.ravel()], color="purple", size=6, name=_("changed"))


def _draw_grid(
    stage: Stage, name: str, title: str, values: Array, pool: Array, numbered: Array, cell: Cell, *, spare: float
) -> Grid:
    """A row of H×W tiles for each sample, with `spare` room at the right."""
    canvas = stage.full_canvas(name, title, 260, 100)
    width, height = canvas.width, canvas.height
    samples, channels, rows, columns = values.shape
    pitch = np.array([(width - LABELS_WIDTH - spare) / channels, -min((height - HEADING_HEIGHT) / samples, 110)])
    tile, origin = pitch - (GAP, -GAP), np.array([LABELS_WIDTH + GAP / 2, height - HEADING_HEIGHT - 2])
    has_room = tile[0] / columns >= 16
    reach = extent(values, least=2)[1]
    rounded = np.round(values, 1)
    for n, c in np.ndindex(samples, channels):
        corner = origin + pitch * (c, n)
        digits = 3 if has_room and numbered[n, c] else 0
        canvas.cells(rounded[n, c], corner, corner + tile, colors="soft", limits=(-reach, reach), digits=digits)
    for c in range(channels):
        heading = _("channel {number}").format(number=c + 1)
        canvas.text(origin + (pitch[0] * c + tile[0] / 2, 11), heading, color="muted", size=0.9, fit=pitch[0] - 2)
    for n in range(samples):
        heading = _("sample {number}").format(number=n + 1)
        canvas.text(
            (LABELS_WIDTH / 2, origin[1] + pitch[1] * n + tile[1] / 2),
            heading,
            color="muted",
            size=0.9,
            fit=LABELS_WIDTH - 4,
        )
    for n, c in np.argwhere(pool):
        corner = origin + pitch * (c, n)
        canvas.box(corner - (1, -1), corner + tile + (1, -1), outline=POOL, width=1 + 2.5 * float(pool[n, c]), radius=2)
    n, c, i, j = np.indices(values.shape).reshape(4, -1)
    size = tile / (columns, rows)
    corners = origin + pitch * pairs(c, n) + size * pairs(j, i)
    corner = corners[np.ravel_multi_index(cell, values.shape)]
    canvas.box(corner, corner + size, outline="ink", width=2, radius=1)
    return Grid(canvas, corners, corners + size)


def draw_channels(stage: Stage, x: Array, y: Array) -> None:
    """For each channel, a histogram of its values before and after."""
    lo, hi = extent(x, y, least=3)
    channels = x.shape[1]
    rows = Axis(_("channel"), channels - 0.55, -0.55, ticks={c: str(c + 1) for c in range(channels)})
    plot = stage.plot("channels", _("The values in each channel"), ("", lo, hi), rows)
    middles = np.linspace(lo, hi, 2 * BINS + 1)[1::2]
    for values, color, alpha, name in ((x, "faint", 0.9, _("input")), (y, "ink", 0.65, _("output"))):
        shares = histogram(values.swapaxes(1, 3).reshape(-1, channels), lo, hi, BINS, by_column=True)
        if values is y:
            outline = np.pad(np.repeat(shares, 2, axis=1), ((0, 0), (0, 1)), constant_values=np.nan) / shares.max()
            edges = np.repeat(np.linspace(lo, hi, BINS + 1), 2)[1:]
            plot.offer(pairs(edges, np.arange(channels)[:, None] + 0.4 - 0.85 * outline), color)
        c, bins = np.nonzero(shares)
        tops = c + 0.4 - 0.85 * shares[c, bins] / shares.max()
        plot.bars(middles[bins], tops, color=color, width=0.9 * (hi - lo) / BINS, base=c + 0.4, alpha=alpha, name=name)
