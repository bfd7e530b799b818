"""The pictures of a self-organizing map: U-matrix, hits, the net over the data, and component planes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.batch_map import two_nearest, winners
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Stage, ramp, series, shape_of
from nndgui.picture.history import Trace, history

from ._common import SELECTED, corner, pickable, place, plane_axes, ring, select, selection, short, thinned
from ._rows_view import draw_rows

if TYPE_CHECKING:
    from .cluster import MapOfATable, Pass

_TURNS = np.radians(np.arange(30, 400, 60))
HEXAGON = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) / 3**0.5
SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) / 2
PLANES = 15


class Cells:
    """A panel that shows the map's grid, with its first row at the top."""

    def __init__(self, demo: MapOfATable, stage: Stage, name: str, title: str, below: float = 0) -> None:
        width, height = (max(size, 40) for size in stage.room(name))
        self.canvas: Canvas = stage.canvas(name, title, width, height)
        self.shape, places = HEXAGON if demo.topology == "hexagonal" else SQUARE, demo.lattice.places * (1, -1)
        self.unit = float((np.array([width, height - below]) / (np.ptp(places, axis=0) + (1.05, 1.2))).min())
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        self.centres = (places - middle) * self.unit + (width / 2, (height + below) / 2)

    def outlines(self, centres: Array, sizes: Array | float) -> Array:
        rings = np.full((len(centres), len(self.shape) + 1, 2), np.nan)
        rings[:, :-1] = centres[:, None] + self.unit * np.reshape(sizes, (-1, 1, 1)) * self.shape
        return rings.reshape(-1, 2)[:-1]

    def _pixels(self, centres: Array, size: float) -> tuple[Array, list[Array]]:
        """Which cell each pixel belongs to, or −1, and the picture's corners. Many polygons would be slow to paint."""
        xy, outline = np.rint(self.canvas.px(centres)).astype(int), self.shape * size * self.unit * self.canvas.scale
        reach = int(np.abs(outline).max()) + 1
        offsets = np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach
        normals = (outline[1:] + outline[:-1]) / 2
        apothem = float(np.hypot(*normals[0]))
        stamp = offsets[(offsets @ normals.T <= apothem * (apothem + 0.7)).all(axis=1)]
        first, (width, height) = xy.min(axis=0) - reach, np.ptp(xy, axis=0) + 2 * reach + 1
        owners = np.full(width * height, -1)
        owners[((xy - first) @ (1, width))[:, None] + stamp @ (1, width)] = np.arange(len(xy))[:, None]
        return owners.reshape(height, width), [self.canvas.locate(*first), self.canvas.locate(*first + (width, height))]

    def fill(self, centres: Array, colors: Sequence[str], sizes: Array | float = 1.0, panels: int = 1) -> None:
        """Where all such `panels` together have many cells, they are painted as pixels."""
        if len(centres) * panels >= 150 and isinstance(sizes, float) and len(palette := sorted(set(colors))) < 255:
            key = ("cells", centres.tobytes(), sizes, self.unit, len(self.shape), self.canvas.area)
            owners, (first, last) = self.canvas.stage.keep(key, lambda: self._pixels(centres, sizes))
            self.canvas.image(np.append(np.searchsorted(palette, colors), -1.0)[owners], first, last, palette)
            return
        names, scales = np.array(colors), np.broadcast_to(sizes, len(centres))
        for color in dict.fromkeys(colors):
            self.canvas.polygon(self.outlines(centres[names == color], scales[names == color]), color, 1.0)

    def scale(self, low: str, high: str) -> None:
        """The color bar, in the room `below` the cells."""
        left = min(max(0.32 * self.canvas.width, 44), 0.45 * self.canvas.width)
        right = self.canvas.width - left
        self.canvas.image(np.linspace(0, 1, 32), (left, 3), (right, 10), "heat", (0, 1), smooth=True)
        self.canvas.text((left, 7), low, "muted", 0.9, "left", fit=left - 3)
        self.canvas.text((right, 7), high, "muted", 0.9, "right", fit=left - 3)


def _shades(name: str, shares: Array, levels: int = 16) -> list[str]:
    """Few enough colours that cells can be painted in bulk."""
    colors = [ramp(name, k / levels) for k in range(levels + 1)]
    return [colors[k] for k in np.rint(np.clip(np.nan_to_num(shares), 0, 1) * levels).astype(int)]


def _in_table_units(demo: MapOfATable, w: Array) -> Array:
    recipe = demo.data.recipe
    return recipe.scaling.undo(recipe.projection.undo(w) if recipe.projection else w)


def _enclosed(points: Array, lasso: Array) -> Array:
    """Which points the closed lasso surrounds, by the crossings of a ray to the right."""
    a, b, (x, y) = lasso, np.roll(lasso, 1, axis=0), points.T[:, :, None]
    spans = (a[:, 1] > y) != (b[:, 1] > y)
    return (spans & (x < a[:, 0] + (y - a[:, 1]) * (b[:, 0] - a[:, 0]) / (b[:, 1] - a[:, 1]))).sum(axis=1) % 2 == 1


def _selectable(demo: MapOfATable, cells: Cells, w: Array) -> None:
    """Light the winners of the selected rows, and let a click or a lasso select the rows of cells."""
    data, canvas, found = demo.data, cells.canvas, list[Array]()
    chosen = np.flatnonzero(np.isin(data.rows, selection(canvas.stage, demo.sheet.length)))
    if len(chosen):
        first, second, _ = two_nearest(w, data.points[thinned(chosen, 1000)])
        canvas.line(cells.outlines(cells.centres[np.unique(first)], 0.97), SELECTED, 2.5)
        if len(chosen) == 1:
            canvas.line(cells.outlines(cells.centres[second], 0.97), SELECTED, 2.0, dash="dash")
            for neuron, text in ((first[0], "1st"), (second[0], "2nd")) if cells.unit >= 30 else ():
                canvas.boxes(cells.centres[neuron] - (15, 8), cells.centres[neuron] + (15, 8), SELECTED, 1.0)
                canvas.text(cells.centres[neuron], text, "paper", 0.9, bold=True)

    def lasso(stroke: Array) -> Changes:
        found[:] = found or [winners(w, data.points)]
        apart = np.linalg.norm(cells.centres - stroke[:, None], axis=2)
        touched = apart.argmin(axis=1)[apart.min(axis=1) < 0.7 * cells.unit]
        inside = np.append(touched, np.flatnonzero(_enclosed(cells.centres, stroke)))
        return select(data.rows[np.isin(found[0], inside)])

    canvas.background(f"select cells of {canvas.name}", stroke=lasso)


def draw_map(demo: MapOfATable, stage: Stage, at: Moment[Pass]) -> None:
    data, grid, (names, labels), step = demo.data, demo.lattice, demo.labels, at.step
    last = "rows" if len(selection(stage, demo.sheet.length)) else "errors"
    if stage.is_wide(2.2):
        stage.layout("distances hits net", f"distances hits {last}")
    else:
        stage.layout("distances distances hits", f"net {last} {last}", widths=(1.7, 0.3, 2), heights=(1.35, 1))

    cells, lengths = (
        Cells(demo, stage, "distances", "U-matrix: bright walls part the clusters", 16),
        grid.link_lengths(step.w),
    )
    least, width = lengths.min(), np.ptp(lengths) or 1.0
    own, between = (_shades("heat", (values - least) / width) for values in (grid.u_matrix(step.w), lengths))
    cells.fill(cells.centres, own, 1.0 if cells.shape is SQUARE else 0.5)
    cells.fill(cells.centres[grid.links].mean(axis=1), between, 0.5)
    cells.scale(f"near: {num(least, 2)}", f"far: {num(lengths.max(), 2)}")
    cells.canvas.dots(cells.centres, "paint_white", min(cells.unit / 8, 4))
    _selectable(demo, cells, step.w)

    hits, painted = step.votes.sum(axis=1), data.recipe.headings == ["red", "green", "blue"]
    cells = Cells(demo, stage, "hits", "Each neuron's own color" if painted else "Hits")
    if painted:
        full = 255 if demo.sheet["red"].values.max() > 1.5 else 1
        channels = np.rint(np.clip(np.nan_to_num(_in_table_units(demo, step.w)) / full, 0, 1) * 255).astype(int)
        cells.fill(cells.centres, ["#{:02x}{:02x}{:02x}".format(*one) for one in channels.tolist()])
        grades = np.ceil(3 * np.sqrt(hits / hits.max()))
        for grade in (1, 2, 3):
            cells.canvas.dots(
                cells.centres[grades == grade], "paint_white", min(0.11 * grade * cells.unit, 7.5), alpha=0.7
            )
    else:
        cells.fill(cells.centres, ["grid"] * len(hits), 0.95)
        leading, sizes = step.votes.argmax(axis=1), 0.9 * np.sqrt(hits / hits.max())
        cells.fill(cells.centres, [series(c) if c < len(names) or not names else "muted" for c in leading], sizes)
        for i in np.flatnonzero(sizes * cells.unit > 15):
            cells.canvas.text(cells.centres[i], str(hits[i]), "paper", 1.0, bold=True, fit=sizes[i] * cells.unit - 3)
        for c, name in enumerate(names[:6]):
            cells.canvas.key(short(name, 12), series(c))
    _selectable(demo, cells, step.w)

    shown = thinned(np.arange(len(data.rows)), 400)
    xy, projection = data.plane(shown), data.recipe.projection
    plot = stage.plot("net", "The net over the data", *plane_axes(xy))
    for c in np.unique(labels[shown]):
        plot.dots(xy[labels[shown] == c], series(c) if c < len(names) else "faint", 5.5, shape=shape_of(c), alpha=0.65)
    net = data.flattened(projection.undo(at.glide("w")) if projection else at.glide("w"))
    plot.segments(net[grid.links[:, 0]], net[grid.links[:, 1]], "ink", 1 / plot.scale, alpha=0.6)
    plot.dots(net, "ink", 4)
    ring(plot, xy, data.rows[shown], demo.sheet.length)
    pickable(plot, "row under the net", xy, data.rows[shown])

    if last == "rows":
        draw_rows(demo, stage, "rows")
    else:
        kinds = (("quantization", "teal"), ("topographic", "rose"))
        traces = [Trace(at.series(f"{name}_error"), color, name) for name, color in kinds]
        history(stage, at, "errors", "Errors", traces, least=(0, 0.5))


def draw_planes(demo: MapOfATable, stage: Stage, at: Moment[Pass]) -> None:
    headings, values = demo.data.recipe.headings, _in_table_units(demo, at.step.w)
    pages, shown = -(-len(headings) // PLANES), min(PLANES, len(headings))
    page = place(stage.display, "page", pages)
    listed = range(len(headings))[: (page + 1) * PLANES][-shown:]
    wide = shown if shown < 4 + stage.is_wide(2.2) else 5 if shown > 12 else int(np.ceil(np.sqrt(shown)))
    stage.layout(*(" ".join(f"plane{r + c}" for c in range(wide)) for r in range(0, shown, wide)))
    for i, j in enumerate(listed):
        cells, lo, hi = Cells(demo, stage, f"plane{i}", short(headings[j]), 16), values[:, j].min(), values[:, j].max()
        canvas = cells.canvas
        cells.fill(cells.centres, _shades("heat", (values[:, j] - lo) / ((hi - lo) or 1.0), 24), panels=len(listed))
        cells.scale(num(lo, 3), num(hi, 3))
        _selectable(demo, cells, at.step.w)
        if pages > 1 and j == listed[-1]:
            canvas.button("other planes", corner(canvas, 18, 16), "›", {"@page": page + 1})
