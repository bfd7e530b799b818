"""The pictures of a convolution layer: its maps in a row, one cell's arithmetic, and a shelf of kernels."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num, signed
from nndgui.picture import Canvas, Stage

from ._layer import Focus, Layer, Window
from ._patterns import LINES, OTHERS

GAP, HEAD, FOOT = 22, 22, 30
"""Nominal pixels between maps, above each for its name, and below the image for its buttons."""
MOVES = {"left": ("←", 0, -1), "up": ("↑", -1, 0), "down": ("↓", 1, 0), "right": ("→", 0, 1)}


class Grid(NamedTuple):
    """Where a matrix lies on a canvas."""

    left: float
    top: float
    cell: float
    shape: tuple[int, ...]

    def corners(self, window: Window | None = None) -> tuple[tuple[float, float], tuple[float, float]]:
        """Top left and bottom right, of all of it or of a window."""
        rows, columns = window or (slice(0, self.shape[0]), slice(0, self.shape[1]))
        return (
            (self.left + self.cell * columns.start, self.top - self.cell * rows.start),
            (self.left + self.cell * columns.stop, self.top - self.cell * rows.stop),
        )

    def draw(self, canvas: Canvas, values: Array, size: float = 0.0, digits: int = 0) -> None:
        size = size or float(np.abs(values).max(initial=0)) or 1.0
        canvas.cells(values, *self.corners(), "signed", (-size, size), digits=digits)

    def head(self, canvas: Canvas, text: str, plate: bool = False) -> None:
        (left, top), (right, _) = self.corners()
        room = max(right - left, 3 * self.cell, 40) + GAP
        canvas.text(((left + right) / 2, top), text, size=0.92, side="above", plate=plate, fit=room)


def maps_of(layer: Layer) -> dict[str, Array]:
    maps = {"image": layer.p, "kernel": layer.w, "z": layer.z, "a": layer.a}
    return maps if layer.pool == "none" else maps | {"pooled": layer.pooled}


def arrange(layer: Layer, width: float, height: float) -> dict[str, Grid]:
    """The maps in one row, or in two where that makes their cells clearly larger."""
    shapes = {name: values.shape for name, values in maps_of(layer).items()}
    zoom = {
        name: 1.5 if name in ("kernel", "pooled") and max(shape) <= 5 < len(layer.p) else 1
        for name, shape in shapes.items()
    }
    sizes = {name: zoom[name] * np.maximum(shape, 3) for name, shape in shapes.items()}

    def cell_for(rows: list[list[str]]) -> float:
        across = min((width - GAP * len(row)) / sum(sizes[name][1] for name in row) for row in rows)
        up = (height - FOOT - HEAD * len(rows)) / sum(max(sizes[name][0] for name in row) for row in rows)
        return max(min(across, up, 44), 0.5)

    one, two = [list(shapes)], [list(shapes)[:3], list(shapes)[3:]]
    rows = two if cell_for(two) > 1.15 * cell_for(one) else one
    cell, grids = cell_for(rows), {}
    heights = [cell * max(sizes[name][0] for name in row) for row in rows]
    top = (height + sum(heights) + FOOT + HEAD * len(rows)) / 2 - HEAD
    for row, tall in zip(rows, heights, strict=True):
        gap = min((width - cell * sum(sizes[name][1] for name in row)) / len(row), 4 * GAP)
        left = (width - sum(cell * sizes[name][1] + gap for name in row) + gap) / 2
        for name in row:
            spare = cell * (np.array([tall / cell, sizes[name][1]]) - zoom[name] * np.array(shapes[name])) / 2
            grids[name] = Grid(left + spare[1], top - spare[0], cell * zoom[name], shapes[name])
            left += cell * sizes[name][1] + gap
        top -= tall + FOOT + HEAD
    return grids


def numbers_fit(stage: Stage, layer: Layer) -> bool:
    width, height = stage.room("maps")
    return arrange(layer, width, height + 24)["image"].cell * stage.scale >= 12


def room_canvas(stage: Stage, name: str) -> Canvas:
    width, height = stage.room(name)
    return stage.canvas(name, "", max(width, 200), max(height + 24, 60))


def draw_maps(stage: Stage, layer: Layer, focus: Focus | None, k: int, numbers: bool) -> None:
    canvas = room_canvas(stage, "maps")
    grids, digits = arrange(layer, canvas.width, canvas.height), 2 * numbers
    draw_image(canvas, grids["image"], layer, digits)
    kernel = grids["kernel"]

    def toggled(cells: list[tuple[int, int]]) -> Changes:
        return layer.with_kernel(replaced(layer.w, tuple(np.transpose(cells)), not layer.w[cells[0]]))

    canvas.grip_cells("cell of the kernel", (len(layer.w), layer.w.shape[1]), *kernel.corners(), toggled)
    size = float(max(np.abs(layer.z).max(initial=0), np.abs(layer.a).max(initial=0)))
    titles = {"z": "$𝐙$", "a": "$𝐀 = f(𝐙 + b)$", "pooled": layer.pool}
    outputs = {name: values for name, values in maps_of(layer).items() if name in titles}
    for name, values in outputs.items():
        grids[name].head(canvas, f"{titles[name]}  {size_of(values)}")
        grids[name].draw(canvas, values, size, digits)
    for name, values in outputs.items():
        if values.size:
            draw_progress(canvas, grids[name], name, k, layer.z.size * (name == "pooled"))
        else:
            canvas.text(grids[name].corners()[0], "empty", "muted", 0.9, "below")
    if focus:
        draw_fields(canvas, grids, layer, focus)
    kernel.head(canvas, f"{'turned' if layer.turned else '$𝐖$'} {size_of(layer.w)}", plate=True)
    kernel.draw(canvas, layer.w, digits=digits)


def size_of(values: Array) -> str:
    return "×".join(map(str, values.shape))


def draw_image(canvas: Canvas, grid: Grid, layer: Layer, digits: int) -> None:
    """The drawing within its padding, with buttons that shift it."""
    image, (top, left) = layer.image, layer.corner
    inner = grid.corners((slice(top, top + len(image)), slice(left, left + image.shape[1])))
    padded = image.shape != layer.p.shape
    grid.head(canvas, f"$𝐏$  {size_of(image)}" + f", padded {size_of(layer.p)}" * padded)
    canvas.cells(layer.p, *grid.corners(), "shade", (0, 1), digits=digits)
    ring = replaced(np.zeros(layer.p.shape), (slice(top, top + len(image)), slice(left, left + image.shape[1])), -1)
    canvas.image(ring, *grid.corners(), ["gold"], alpha=0.2)

    def painted(cells: list[tuple[int, int]]) -> Changes:
        return {"image": replaced(image, tuple(np.transpose(cells)), image[cells[0]] < 0.5)}

    def shifted(down: int, across: int) -> Callable[[Array], Changes]:
        return lambda _: {"image": np.roll(np.pad(image, 1), (down, across), axis=(0, 1))[1:-1, 1:-1]}

    canvas.grip_cells("pixel", (len(image), image.shape[1]), *inner, painted)
    (x0, _), (x1, bottom) = grid.corners()
    for n, (name, (arrow, down, across)) in enumerate(MOVES.items()):
        at = (max((x0 + x1) / 2, 60) + 30 * (n - 1.5), bottom - 16)
        canvas.button(f"shift the image {name}", at, arrow, shifted(down, across), "muted")


def draw_progress(canvas: Canvas, grid: Grid, name: str, k: int, before: int) -> None:
    """A veil over the cells not yet reached. A click on any cell goes to its step."""
    rows, columns = grid.shape
    row, column = divmod(min(max(k - before, 0), rows * columns), columns)
    for window in ((slice(row, row + 1), slice(column, columns)), (slice(row + 1, rows), slice(0, columns))):
        if window[0].start < rows:
            canvas.boxes(*grid.corners(window), "paper", 0.6)

    def visited(cells: list[tuple[int, int]]) -> Changes:
        return {STEP: before + cells[-1][0] * columns + cells[-1][1] + 1}

    canvas.grip_cells(f"cell of {name}", (rows, columns), *grid.corners(), visited)


def draw_fields(canvas: Canvas, grids: Mapping[str, Grid], layer: Layer, focus: Focus) -> None:
    """The receptive field in each stage, linked to the next."""
    boxes = [grids[name].corners(window) for name, window in layer.fields(focus).items()]
    for ((_, top), (right, bottom)), ((left, next_top), (_, next_bottom)) in pairwise(boxes):
        if left > right:
            canvas.segments([(right, top), (right, bottom)], [(left, next_top), (left, next_bottom)], "rose", alpha=0.6)
    for corners in boxes:
        canvas.box(*corners, outline="rose", width=2.2, radius=1)
    if focus.pooling and layer.pool == "max":
        (left, top), _ = boxes[2]
        row, column = divmod(int(layer.under(focus).argmax()), layer.pool_size)
        cell = grids["a"].cell
        canvas.dots((left + cell * (column + 0.5), top - cell * (row + 0.5)), "rose", cell, shape="ring")


def draw_arithmetic(stage: Stage, layer: Layer, focus: Focus | None) -> None:
    """The kernel, large enough to type in, and how the cell in focus comes about."""
    canvas = room_canvas(stage, "arithmetic")
    under = layer.under(focus) if focus else None
    rows, columns = np.maximum(layer.w.shape, under.shape if under is not None else 0)
    cell = max(min((canvas.height - HEAD - 4) / rows, (canvas.width - 330) / (3 * columns), 40), 1)
    top, pitch = (canvas.height - HEAD + cell * rows) / 2, cell * columns + 40
    start, middle = (canvas.width - 3 * pitch - 190) / 2, top - cell * rows / 2

    def matrix(place: int, values: Array, title: str, sign: str) -> Grid:
        spare = cell * (np.array([rows, columns]) - values.shape) / 2
        grid = Grid(start + place * pitch + spare[1], top - spare[0], cell, values.shape)
        grid.head(canvas, title)
        grid.draw(canvas, values, 2.2 * float(np.abs(values).max()), 2)
        canvas.text((start + (place + 1) * pitch - 20, middle), sign, size=1.4)
        return grid

    convolving = focus is not None and not focus.pooling
    grid = matrix(0, layer.w, "turned kernel" if layer.turned else "kernel", "∘" * convolving)
    canvas.grip_cells("weight", (len(layer.w), layer.w.shape[1]), *grid.corners())
    grip, w = canvas.grips[-1], layer.w
    grip.values, grip.rate, grip.places = w.ravel().tolist(), 0.04, False
    grip.number = lambda index, value: layer.with_kernel(replaced(w, divmod(index, w.shape[1]), value))

    if focus is None or under is None:
        canvas.text((start + pitch, middle), "Step forward, or point at an output cell.", "muted", side="right")
    elif focus.pooling:
        grid = matrix(2, under, "window of $𝐀$", "→")
        said = f"${'max' if layer.pool == 'max' else 'mean'} = {num(layer.pooled[focus.cell], 3)}$"
        canvas.text((start + 3 * pitch, middle), said, size=1.15, side="right")
        if layer.pool == "max":
            row, column = divmod(int(under.argmax()), layer.pool_size)
            canvas.box(*grid.corners((slice(row, row + 1), slice(column, column + 1))), outline="rose", width=2.5)
    else:
        canvas.box(*matrix(1, under, "window", "=").corners(), outline="rose", width=2.2, radius=1)
        matrix(2, under * layer.w, "products", "→")
        z, a = num(layer.z[focus.cell], 3), num(layer.a[focus.cell], 3)
        canvas.text((start + 3 * pitch, middle + 14), f"sum $z = {z}$", size=1.15, side="right")
        said = f"$a = {layer.transfer}({z} {signed(layer.b, 3)}) = {a}$"
        canvas.text((start + 3 * pitch, middle - 14), said, size=1.15, side="right", fit=200)


def draw_kernels(stage: Stage, maps: Mapping[str, Array], current: Array) -> None:
    """The kernels of Figure 8.5, each with the final map that it would give, and a few more. A click takes one."""
    canvas = room_canvas(stage, "kernels")
    pitch, tall = (canvas.width - 170) / len(LINES), canvas.height - HEAD - 4
    size = max(float(np.abs(values).max(initial=0)) for values in maps.values())
    for n, (name, kernel) in enumerate(LINES.items()):
        left, values = n * pitch, maps[name]
        corners = (left, canvas.height), (left + pitch - 6, 0)
        if np.array_equal(kernel, current):
            canvas.box(*corners, "accent", 0.12)
        canvas.text((left + pitch / 2 - 3, canvas.height - 10), name, size=0.92)
        rows, columns = values.shape
        cell = max(min(tall / max(rows, 1), (pitch - 60) / max(columns, 1), 40), 0.1)
        start = left + (pitch - 47 - cell * columns) / 2
        Grid(start, tall / 2 + 20, 11, (3, 3)).draw(canvas, np.array(kernel))
        Grid(start + 41, (tall + cell * rows) / 2 + 4, cell, values.shape).draw(canvas, values, size)
        canvas.grip_areas(f"{name} kernel", *corners, click=partial(taken, kernel))
    for n, (name, other) in enumerate(OTHERS.items()):
        at = (canvas.width - 124 + 82 * (n % 2), canvas.height / 2 + 16 - 32 * (n // 2))
        canvas.button(f"{name} kernel", at, name, {"kernel": other}, on=np.array_equal(other, current))


def taken(kernel: object, *_: object) -> Changes:
    return {"kernel": kernel}
