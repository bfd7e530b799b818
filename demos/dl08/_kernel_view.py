"""The pictures of a kernel: its arithmetic for one cell, and a shelf of other kernels."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Stage, _, num, signed
from nndgui.engine.arrays import replaced
from nndgui.picture.grips import AREA

from ._feature_maps import FeatureMaps, Focus
from ._maps_view import HEAD, Grid, room_canvas
from ._patterns import LABELS, LINES, OTHERS

SIGN, RESULT = 44, 200
"""The widths of a sign between two matrices, and of the result after them."""
BUTTONS = 40
"""The height of the row of buttons under the shelf."""


def draw_arithmetic(stage: Stage, layer: FeatureMaps, focus: Focus | None, *, asking: bool) -> None:
    """The kernel, large enough to type in, and how the cell in focus comes about. `asking` hides the result."""
    pooling = focus is not None and focus.pooling
    title = (
        _("Pooling turns one window into one number") if pooling else _("Each sum compares one window with the kernel")
    )
    canvas = room_canvas(stage, "arithmetic", title)
    under = layer.under(focus) if focus else layer.w
    rows, columns = np.maximum(layer.w.shape, under.shape)
    cell = max(min((canvas.height - HEAD - 2) / rows, (canvas.width - 3 * SIGN - RESULT) / (3 * columns), 40), 1)
    top, pitch = (canvas.height - HEAD + cell * rows) / 2, cell * columns + SIGN
    start, middle = (canvas.width - 3 * pitch - RESULT) / 2, top - cell * rows / 2

    def matrix(place: int, values: Array, heading: str, sign: str) -> Grid:
        spare = cell * (np.array([rows, columns]) - values.shape) / 2
        grid = Grid(start + place * pitch + spare[1], top - spare[0], cell, values.shape)
        grid.head(canvas, heading)
        grid.draw(canvas, values, 2.2 * float(np.abs(values).max()), 2)
        canvas.text((start + (place + 1) * pitch - SIGN / 2, middle), sign, size=1.5)
        return grid

    def result(text: str, rise: float = 0) -> None:
        canvas.text((start + 3 * pitch, middle + rise), text, size=1.25, side="right", fit=RESULT + start)

    heading = _("turned kernel") if layer.turned else _("kernel")
    _type_weights(canvas, matrix(0, layer.w, heading, "×" if focus and not pooling else ""), layer)
    if focus is None:
        canvas.text((start + pitch, middle), _("No cell is calculated yet."), color="muted", side="right")
    elif pooling:
        grid = matrix(2, under, _("window of $𝐀$"), "→")
        value = "?" if asking else num(layer.pooled[focus.cell], 3)
        result(f"${'max' if layer.pool == 'max' else 'mean'} = {value}$")
        if layer.pool == "max" and not asking:
            row, column = divmod(int(under.argmax()), layer.pool_size)
            canvas.box(*grid.corners((slice(row, row + 1), slice(column, column + 1))), outline="rose", width=2.5)
    else:
        canvas.box(*matrix(1, under, _("window"), "→" if asking else "=").corners(), outline="rose", width=3, radius=1)
        if asking:
            canvas.text((start + 2 * pitch, middle), "$z = ?$", size=1.25, side="right")
            return
        matrix(2, under * layer.w, _("products"), "→")
        z, a = num(layer.z[focus.cell], 3), num(layer.a[focus.cell], 3)
        result(_("sum $z = {z}$").format(z=z), 15)
        result(f"$a = {layer.transfer}({z} {signed(layer.b, 3)}) = {a}$", -15)


def _type_weights(canvas: Canvas, grid: Grid, layer: FeatureMaps) -> None:
    """Let each weight be typed in place, or dragged sideways."""
    w = layer.w

    def typed(index: int, value: float) -> Changes:
        return layer.with_kernel(replaced(w, divmod(index, w.shape[1]), value))

    corners = np.array([grid.corners((slice(i, i + 1), slice(j, j + 1))) for i, j in np.ndindex(w.shape)])
    pixels = np.hstack([canvas.px(corners[:, 0]), canvas.px(corners[:, 1])])
    values = w.ravel().tolist()
    canvas.add(
        "weight", "area", pixels, corners.mean(axis=1), AREA, number=typed, values=values, rate=0.04, columns=w.shape[1]
    )


def draw_kernels(stage: Stage, maps: Mapping[str, Array], current: Array) -> None:
    """The kernels of Figure 8.5, each above the final map that it would give, and a few more. A click takes one."""
    canvas = room_canvas(stage, "kernels", _("Each kernel finds lines of its own direction"))
    pitch, tall = canvas.width / len(LINES), max(canvas.height - HEAD - BUTTONS, 20)
    side = min(pitch - 12, tall / 2 - 4, 150)
    size = max((float(np.abs(values).max(initial=0)) for values in maps.values()), default=0)
    for n, (name, kernel) in enumerate(LINES.items()):
        middle, top = (n + 0.5) * pitch, canvas.height - HEAD
        corners = (n * pitch + 2, canvas.height), ((n + 1) * pitch - 2, top - 2 * side - 10)
        if np.array_equal(kernel, current):
            canvas.box(*corners, fill="accent", alpha=0.12)
        canvas.text((middle, top), LABELS[name], side="above", fit=pitch - 4)
        Grid(middle - side / 3, top - side / 6, side / 4.5, (3, 3)).draw(canvas, np.array(kernel))
        if name in maps and maps[name].size:
            values = maps[name]
            cell = side / max(values.shape)
            Grid(middle - cell * values.shape[1] / 2, top - side - 4, cell, values.shape).draw(canvas, values, size)

        def taken(_index: int, _point: Array, kernel: object = kernel) -> Changes:
            return {"kernel": kernel}

        canvas.grip_areas(f"{name} kernel", *corners, click=taken)
    for n, (name, other) in enumerate(OTHERS.items()):
        at = ((n + 0.5) * pitch, BUTTONS / 2 - 4)
        canvas.button(f"{name} kernel", at, LABELS[name], {"kernel": other}, on=np.array_equal(other, current))
