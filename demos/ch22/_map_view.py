"""The pictures of a self-organizing map: U-matrix, hits, the net over the data, and component planes."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Figure, Moment, Stage, Trace, _, history, num, series
from nndgui.engine.workbench.batch_map import two_nearest, winners
from nndgui.picture import ramp, shape_of

from ._common import PAGE, SELECTED, corner, pickable, place, plane_axes, ring, select, selection, short, thinned
from ._map import MapLayout, Pass
from ._rows_view import show_with_rows

_TURNS = np.radians(np.arange(30, 400, 60))
HEXAGON = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) / 3**0.5
SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) / 2
PLANES = 15


class Cells:
    """A panel that shows the map's grid, with its first row at the top."""

    def __init__(self, layout: MapLayout, stage: Stage, name: str, title: str, *, below: float = 0) -> None:
        self.canvas: Canvas = stage.full_canvas(name, title, 40, 40)
        width, height = self.canvas.width, self.canvas.height
        self.shape = HEXAGON if layout.topology == "hexagonal" else SQUARE
        places = layout.lattice.places * (1, -1)
        self.unit = float((np.array([width, height - below]) / (np.ptp(places, axis=0) + (1.05, 1.2))).min())
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        self.centres = (places - middle) * self.unit + (width / 2, (height + below) / 2)

    def outlines(self, centres: Array, sizes: Array | float) -> Array:
        rings = np.full((len(centres), len(self.shape) + 1, 2), np.nan)
        rings[:, :-1] = centres[:, None] + self.unit * np.reshape(sizes, (-1, 1, 1)) * self.shape
        return rings.reshape(-1, 2)[:-1]

    def _pixels(self, centres: Array, size: float) -> tuple[Array, list[Array]]:
        """Which cell each pixel belongs to, or −1, and the picture's corners. Many polygons would be slow to paint."""
        xy = np.rint(self.canvas.px(centres)).astype(int)
        outline = self.shape * size * self.unit * self.canvas.scale
        reach = int(np.abs(outline).max()) + 1
        offsets = np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach
        normals = (outline[1:] + outline[:-1]) / 2
        apothem = float(np.hypot(*normals[0]))
        stamp = offsets[(offsets @ normals.T <= apothem * (apothem + 0.7)).all(axis=1)]
        first = xy.min(axis=0) - reach
        width, height = np.ptp(xy, axis=0) + 2 * reach + 1
        owners = np.full(width * height, -1)
        owners[((xy - first) @ (1, width))[:, None] + stamp @ (1, width)] = np.arange(len(xy))[:, None]
        return owners.reshape(height, width), [self.canvas.locate(*first), self.canvas.locate(*first + (width, height))]

    def fill(self, centres: Array, colors: Sequence[str], sizes: Array | float = 1.0, panels: int = 1) -> None:
        """Where all such `panels` together have many cells, they are painted as pixels."""
        if len(centres) * panels >= 150 and isinstance(sizes, float) and len(palette := sorted(set(colors))) < 255:
            key = ("cells", centres.tobytes(), sizes, self.unit, len(self.shape), self.canvas.area)
            owners, (first, last) = self.canvas.stage.keep(key, lambda: self._pixels(centres, sizes))
            self.canvas.image(np.append(np.searchsorted(palette, colors), -1.0)[owners], first, last, colors=palette)
            return
        names = np.array(colors)
        scales = np.broadcast_to(sizes, len(centres))
        for color in dict.fromkeys(colors):
            self.canvas.polygon(self.outlines(centres[names == color], scales[names == color]), color=color, alpha=1.0)

    def scale(self, low: str, high: str) -> None:
        """The color bar, in the room `below` the cells."""
        left = min(max(0.32 * self.canvas.width, 44), 0.45 * self.canvas.width)
        right = self.canvas.width - left
        self.canvas.image(np.linspace(0, 1, 32), (left, 3), (right, 10), colors="heat", limits=(0, 1), smooth=True)
        self.canvas.text((left, 7), low, color="muted", size=0.9, side="left", fit=left - 3)
        self.canvas.text((right, 7), high, color="muted", size=0.9, side="right", fit=left - 3)


def _shades(name: str, shares: Array, levels: int = 16) -> list[str]:
    """Few enough colours that cells can be painted in bulk."""
    colors = [ramp(name, k / levels) for k in range(levels + 1)]
    return [colors[k] for k in np.rint(np.clip(np.nan_to_num(shares), 0, 1) * levels).astype(int)]


def _in_table_units(layout: MapLayout, w: Array) -> Array:
    recipe = layout.demo.data.recipe
    return recipe.scaling.undo(recipe.projection.undo(w) if recipe.projection else w)


def _enclosed(points: Array, lasso: Array) -> Array:
    """Which points the closed lasso surrounds, by the crossings of a ray to the right."""
    a = lasso
    b = np.roll(lasso, 1, axis=0)
    x, y = points.T[:, :, None]
    spans = (a[:, 1] > y) != (b[:, 1] > y)
    return (spans & (x < a[:, 0] + (y - a[:, 1]) * (b[:, 0] - a[:, 0]) / (b[:, 1] - a[:, 1]))).sum(axis=1) % 2 == 1


def _selectable(layout: MapLayout, cells: Cells, w: Array) -> None:
    """Light the winners of the selected rows, and let a click or a lasso select the rows of cells."""
    data = layout.demo.data
    canvas = cells.canvas
    found = list[Array]()
    chosen = np.flatnonzero(np.isin(data.rows, selection(canvas.stage, layout.demo.sheet.length)))
    if len(chosen):
        first, second, _distances = two_nearest(w, data.points[thinned(chosen, 1000)])
        canvas.line(cells.outlines(cells.centres[np.unique(first)], 0.97), color=SELECTED, width=2.5)
        if len(chosen) == 1:
            canvas.line(cells.outlines(cells.centres[second], 0.97), color=SELECTED, width=2.0, dash="dash")
            for neuron, text in ((first[0], _("1st")), (second[0], _("2nd"))) if cells.unit >= 30 else ():
                canvas.boxes(
                    cells.centres[neuron] - (15, 8), cells.centres[neuron] + (15, 8), color=SELECTED, alpha=1.0
                )
                canvas.text(cells.centres[neuron], text, color="paper", size=0.9, bold=True)

    def lasso(stroke: Array) -> Changes:
        found[:] = found or [winners(w, data.points)]
        apart = np.linalg.norm(cells.centres - stroke[:, None], axis=2)
        touched = apart.argmin(axis=1)[apart.min(axis=1) < 0.7 * cells.unit]
        inside = np.append(touched, np.flatnonzero(_enclosed(cells.centres, stroke)))
        return select(data.rows[np.isin(found[0], inside)])

    canvas.background(f"select cells of {canvas.name}", stroke=lasso)


def _draw_distances(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    """The U-matrix."""
    grid = layout.lattice
    cells = Cells(layout, stage, "distances", _("Bright cells separate the clusters"), below=16)
    lengths = grid.link_lengths(at.step.w)
    least = lengths.min()
    width = np.ptp(lengths) or 1.0
    own = _shades("heat", (grid.u_matrix(at.step.w) - least) / width)
    cells.fill(cells.centres, own, 1.0 if cells.shape is SQUARE else 0.5)
    cells.fill(cells.centres[grid.links].mean(axis=1), _shades("heat", (lengths - least) / width), 0.5)
    cells.scale(
        _("near: {distance}").format(distance=num(least, digits=2)),
        _("far: {distance}").format(distance=num(lengths.max(), digits=2)),
    )
    cells.canvas.dots(cells.centres, color="paint_white", size=min(cells.unit / 8, 4))
    _selectable(layout, cells, at.step.w)


def _draw_colors(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    """For a table of red, green and blue. The dots grow with the number of rows."""
    hits = at.step.votes.sum(axis=1)
    cells = Cells(layout, stage, "hits", _("Each cell has the color of its neuron's weights"))
    full = 255 if layout.demo.sheet["red"].values.max() > 1.5 else 1
    channels = np.rint(np.clip(np.nan_to_num(_in_table_units(layout, at.step.w)) / full, 0, 1) * 255).astype(int)
    cells.fill(cells.centres, ["#{:02x}{:02x}{:02x}".format(*one) for one in channels.tolist()])
    grades = np.ceil(3 * np.sqrt(hits / hits.max()))
    for grade in (1, 2, 3):
        size = min(0.11 * grade * cells.unit, 7.5)
        cells.canvas.dots(cells.centres[grades == grade], color="paint_white", size=size, alpha=0.7)
    _selectable(layout, cells, at.step.w)


def _draw_hits(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    names = layout.labels[0]
    hits = at.step.votes.sum(axis=1)
    cells = Cells(layout, stage, "hits", _("Each cell is a neuron, with the number of rows that it wins"))
    cells.fill(cells.centres, ["grid"] * len(hits), 0.95)
    sizes = 0.9 * np.sqrt(hits / hits.max())
    colors = [series(c) if c < len(names) or not names else "muted" for c in at.step.votes.argmax(axis=1)]
    cells.fill(cells.centres, colors, sizes)
    for i in np.flatnonzero(sizes * cells.unit > 15):
        size = 1.25 if cells.unit > 60 else 1.0
        cells.canvas.text(
            cells.centres[i], str(hits[i]), color="paper", size=size, bold=True, fit=sizes[i] * cells.unit - 3
        )
    for c, name in enumerate(names[:6]):
        cells.canvas.key(short(layout.demo.shown(name), 12), series(c))
    _selectable(layout, cells, at.step.w)


def _draw_net(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    data = layout.demo.data
    names, labels = layout.labels
    shown = thinned(np.arange(len(data.rows)), 400)
    xy = data.plane(shown)
    plot = stage.plot("net", _("The net of neurons covers the rows"), *plane_axes(xy))
    for c in np.unique(labels[shown]):
        color = series(c) if c < len(names) else "faint"
        plot.dots(xy[labels[shown] == c], color=color, size=7, shape=shape_of(c), alpha=0.65)
    projection = data.recipe.projection
    net = data.flattened(projection.undo(at.glide("w")) if projection else at.glide("w"))
    starts, ends = layout.lattice.links.T
    plot.segments(net[starts], net[ends], color="ink", width=1 / plot.scale, alpha=0.6)
    plot.dots(net, color="ink", size=5)
    ring(plot, xy, data.rows[shown], layout.demo.sheet.length)
    pickable(plot, "row under the net", xy, data.rows[shown])


def _draw_errors(stage: Stage, at: Moment[Pass]) -> None:
    traces = [
        Trace(at.series("quantization_error"), color="teal", name=_("quantization")),
        Trace(at.series("topographic_error"), color="rose", name=_("topographic")),
    ]
    history(stage, at, "errors", _("The two errors of the map"), traces, least=(0, 0.5))


def draw_map(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    of_colors = layout.demo.data.recipe.headings() == ["red", "green", "blue"]
    show_with_rows(
        layout.demo,
        stage,
        Figure("hits", _("Map"), partial(_draw_colors if of_colors else _draw_hits, layout)),
        Figure("net", _("Neurons and rows"), partial(_draw_net, layout)),
        Figure("distances", _("U-matrix"), partial(_draw_distances, layout)),
        more=[Figure("errors", _("Errors"), _draw_errors)],
        share=0.58,
    )


def _draw_planes(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    headings = layout.demo.headings
    values = _in_table_units(layout, at.step.w)
    pages = -(-len(headings) // PLANES)
    shown = min(PLANES, len(headings))
    page = place(stage.display, PAGE, pages)
    listed = range(len(headings))[: (page + 1) * PLANES][-shown:]
    wide = shown if shown < 4 + stage.is_wide(2.2) else 5 if shown > 12 else int(np.ceil(np.sqrt(shown)))
    stage.layout(*(" ".join(f"plane{r + c}" for c in range(wide)) for r in range(0, shown, wide)))
    for i, j in enumerate(listed):
        cells = Cells(layout, stage, f"plane{i}", short(headings[j]), below=16)
        lo = values[:, j].min()
        hi = values[:, j].max()
        canvas = cells.canvas
        cells.fill(cells.centres, _shades("heat", (values[:, j] - lo) / ((hi - lo) or 1.0), 24), panels=len(listed))
        cells.scale(num(lo, digits=3), num(hi, digits=3))
        _selectable(layout, cells, at.step.w)
        if pages > 1 and j == listed[-1]:
            canvas.button("other planes", corner(canvas, 18, 16), "›", {PAGE: page + 1})


def draw_planes(layout: MapLayout, stage: Stage, at: Moment[Pass]) -> None:
    stage.show(Figure("planes", _("Component planes"), partial(_draw_planes, layout)))
