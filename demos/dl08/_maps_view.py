"""The picture of a convolution layer: its image, its kernel and its maps in a row."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nndgui.demo import STEP, Array, Canvas, Changes, Stage, _, num, signed
from nndgui.engine.arrays import replaced

from ._feature_maps import FeatureMaps, Focus, Window

GAP, HEAD, FOOT = 18, 24, 30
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
        canvas.cells(values, *self.corners(), colors="signed", limits=(-size, size), digits=digits)

    def head(self, canvas: Canvas, text: str, plate: bool = False) -> None:
        (left, top), (right, _bottom) = self.corners()
        room = max(right - left, 3 * self.cell, 40) + GAP
        canvas.text(((left + right) / 2, top), text, size=1.05, side="above", plate=plate, fit=room)


def maps_of(layer: FeatureMaps, *, with_sums: bool) -> dict[str, Array]:
    maps = {"image": layer.p, "kernel": layer.w, "z": layer.z, "a": layer.a}
    if not with_sums:
        del maps["z"]
    return maps if layer.pool == "none" else maps | {"pooled": layer.pooled}


def arrange(layer: FeatureMaps, width: float, height: float, *, with_sums: bool) -> dict[str, Grid]:
    """The maps in one row, or in two where that makes their cells clearly larger."""
    shapes = {name: values.shape for name, values in maps_of(layer, with_sums=with_sums).items()}
    zoom = {
        name: 1.3 if name in ("kernel", "pooled") and max(shape) <= 5 < len(layer.p) else 1
        for name, shape in shapes.items()
    }
    sizes = {name: zoom[name] * np.maximum(shape, 3) for name, shape in shapes.items()}

    def cell_for(rows: list[list[str]]) -> float:
        across = min((width - GAP * len(row)) / sum(sizes[name][1] for name in row) for row in rows)
        up = (height - FOOT - HEAD * len(rows)) / sum(max(sizes[name][0] for name in row) for row in rows)
        return max(min(across, up, 44), 0.5)

    one, two = [list(shapes)], [list(shapes)[:3], list(shapes)[3:]]
    rows = two if two[1] and cell_for(two) > 1.15 * cell_for(one) else one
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


def numbers_fit(layer: FeatureMaps, width: float, height: float) -> bool:
    return arrange(layer, width, height, with_sums=True)["image"].cell >= 12


def room_canvas(stage: Stage, name: str, title: str) -> Canvas:
    return stage.full_canvas(name, title, 200, 60)


def draw_maps(stage: Stage, layer: FeatureMaps, focus: Focus | None, k: int, *, numbers: bool, asking: bool) -> None:
    """While `asking`, the cells after step k are blank."""
    canvas = room_canvas(stage, "maps", _("The output is largest where the image looks like the kernel"))
    grids = arrange(layer, canvas.width, canvas.height, with_sums=numbers)
    digits = 2 if numbers else 0
    draw_image(canvas, grids["image"], layer, digits)
    kernel = grids["kernel"]

    def toggled(cells: list[tuple[int, int]]) -> Changes:
        return layer.with_kernel(replaced(layer.w, tuple(np.transpose(cells)), not layer.w[cells[0]]))

    canvas.grip_cells("cell of the kernel", (len(layer.w), layer.w.shape[1]), *kernel.corners(), paint=toggled)
    titles = {"z": _("sums $𝐙$, {size}"), "a": _("outputs $𝐀 = f(𝐙 + b)$, {size}"), "pooled": _("pooled, {size}")}
    outputs = {name: values for name, values in maps_of(layer, with_sums=numbers).items() if name in titles}
    steps_before = {"z": 0, "a": 0, "pooled": layer.z.size}
    for name, values in outputs.items():
        grids[name].head(canvas, titles[name].format(size=size_of(values)))
        size = float(np.abs(values).max(initial=0))
        reached = np.arange(values.size).reshape(values.shape) < k - steps_before[name]
        grids[name].draw(canvas, np.where(reached, values, 0) if asking else values, size, digits)
    for name, values in outputs.items():
        if values.size:
            draw_progress(canvas, grids[name], name, k, steps_before[name], opaque=asking)
        else:
            canvas.text(grids[name].corners()[0], _("empty"), color="muted", size=0.9, side="below")
    if focus:
        draw_fields(canvas, grids, layer, focus, asking=asking)
        if not numbers and not asking:
            write_values(canvas, grids, layer, focus)
    kernel.head(canvas, _("turned $𝐖$") if layer.turned else _("kernel $𝐖$"), plate=True)
    kernel.draw(canvas, layer.w, digits=digits)


def size_of(values: Array) -> str:
    return "×".join(map(str, values.shape))


def draw_image(canvas: Canvas, grid: Grid, layer: FeatureMaps, digits: int) -> None:
    """The drawing within its padding, with buttons that shift it."""
    image, (top, left) = layer.image, layer.corner
    inner = slice(top, top + len(image)), slice(left, left + image.shape[1])
    is_padded = image.shape != layer.p.shape
    heading = _("image $𝐏$, {size}, padded to {padded}") if is_padded else _("image $𝐏$, {size}")
    grid.head(canvas, heading.format(size=size_of(image), padded=size_of(layer.p)))
    canvas.cells(layer.p, *grid.corners(), colors="shade", limits=(0, 1), digits=digits)
    ring = replaced(np.zeros(layer.p.shape), inner, -1)
    canvas.image(ring, *grid.corners(), colors=["faint"], alpha=0.25)

    def painted(cells: list[tuple[int, int]]) -> Changes:
        return {"image": replaced(image, tuple(np.transpose(cells)), image[cells[0]] < 0.5)}

    def shifted(down: int, across: int) -> Callable[[Array], Changes]:
        return lambda _point: {"image": np.roll(np.pad(image, 1), (down, across), axis=(0, 1))[1:-1, 1:-1]}

    canvas.grip_cells("pixel", (len(image), image.shape[1]), *grid.corners(inner), paint=painted)
    (x0, _top), (x1, bottom) = grid.corners()
    canvas.prompt((x0, bottom), _("Paint the image"), side="above right")
    for n, (name, (arrow, down, across)) in enumerate(MOVES.items()):
        at = (max((x0 + x1) / 2, 60) + 30 * (n - 1.5), bottom - 16)
        canvas.button(f"shift the image {name}", at, arrow, shifted(down, across), color="muted")


def draw_progress(canvas: Canvas, grid: Grid, name: str, k: int, before: int, *, opaque: bool) -> None:
    """A veil over the cells not yet reached. A click on any cell goes to its step."""
    rows, columns = grid.shape
    row, column = divmod(min(max(k - before, 0), rows * columns), columns)
    for window in ((slice(row, row + 1), slice(column, columns)), (slice(row + 1, rows), slice(0, columns))):
        if window[0].start < rows:
            canvas.boxes(*grid.corners(window), color="grid" if opaque else "paper", alpha=1.0 if opaque else 0.45)

    def visited(cells: list[tuple[int, int]]) -> Changes:
        return {STEP: before + cells[-1][0] * columns + cells[-1][1] + 1}

    canvas.grip_cells(f"cell of {name}", (rows, columns), *grid.corners(), paint=visited)


def write_values(canvas: Canvas, grids: Mapping[str, Grid], layer: FeatureMaps, focus: Focus) -> None:
    """The numbers of the cell in focus, under its receptive fields."""
    if focus.pooling:
        texts = {"pooled": num(layer.pooled[focus.cell], 3)}
    else:
        z, a = num(layer.z[focus.cell], 3), num(layer.a[focus.cell], 3)
        texts = {
            "image": _("sum $z = {z}$").format(z=z),
            "a": f"${layer.transfer}({z} {signed(layer.b, 3)}) = {a}$",
        }
    for name, text in texts.items():
        (left, _top), (right, bottom) = grids[name].corners(layer.fields(focus)[name])
        under = (left + right) / 2, bottom - grids[name].cell
        canvas.label(under, text, color="rose", size=1.4, side="below", bold=True)


def draw_fields(canvas: Canvas, grids: Mapping[str, Grid], layer: FeatureMaps, focus: Focus, *, asking: bool) -> None:
    """The receptive field in each stage, linked to the next."""
    fields = {name: grids[name].corners(window) for name, window in layer.fields(focus).items() if name in grids}
    boxes = list(fields.values())
    for ((_left, top), (right, bottom)), ((left, next_top), (_right, next_bottom)) in pairwise(boxes):
        if left > right:
            canvas.segments(
                [(right, top), (right, bottom)], [(left, next_top), (left, next_bottom)], color="rose", alpha=0.6
            )
    for corners in boxes:
        canvas.box(*corners, outline="rose", width=3, radius=1)
    if focus.pooling and layer.pool == "max" and not asking:
        left, top = fields["a"][0]
        row, column = divmod(int(layer.under(focus).argmax()), layer.pool_size)
        cell = grids["a"].cell
        canvas.dots((left + cell * (column + 0.5), top - cell * (row + 0.5)), color="rose", size=cell, shape="ring")
