"""A feature map's prototypes as a colored sheet or chain, so that the eye can follow it as it unfolds."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.feature_map import grid_links, grid_places

from .colors import rgb
from .fruit import mixed
from .marks import Quads
from .sketch import Sketch

_CORNERS = ("blue", "paint_green", "paint_red", "paint_yellow")
_ALONG = ("violet", "blue", "teal", "paint_green", "paint_yellow", "paint_orange", "paint_red")


def _blends(colors: tuple[str, ...], shares: Array) -> tuple[str, ...]:
    """A paint for each row of shares that add up to 1."""
    pure = np.array([rgb(mixed([color], [1]), False) for color in colors])
    return tuple("#" + row.tobytes().hex() for row in (shares @ pure).round().astype(np.uint8))


@lru_cache(16)
def grid_colors(rows: int, columns: int) -> tuple[str, ...]:
    """A color for each neuron that tells its place. There are few different ones, which keeps painting quick."""
    shares = grid_places(rows, columns) / np.maximum((rows - 1, columns - 1), 1)
    if min(rows, columns) == 1:
        along = np.round(shares.sum(axis=1) * 19) / 19 * (len(_ALONG) - 1)
        return _blends(_ALONG, np.maximum(1 - np.abs(np.arange(len(_ALONG)) - along[:, None]), 0))
    v, u = np.round(shares.T * 5) / 5
    return _blends(_CORNERS, np.column_stack([(1 - v) * (1 - u), (1 - v) * u, v * (1 - u), v * u]))


@lru_cache(16)
def _parts(rows: int, columns: int) -> tuple[Array, Array, tuple[str, ...], bytes]:
    """The links, the four corners of each cell, the cells' colors, and which of those each cell has."""
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].ravel()
    colors = (
        grid_colors(rows - 1, columns - 1) if min(rows, columns) > 2 else [grid_colors(rows, columns)[i] for i in first]
    )
    palette = tuple(dict.fromkeys(colors))
    paint = bytes(byte for color in colors for byte in (palette.index(color), 0, 11))
    return grid_links(rows, columns), first[:, None] + (0, 1, columns + 1, columns), palette, paint


def draw_mesh(panel: Sketch, xy: Array, rows: int, columns: int, size: float = 11.0) -> None:
    """Prototypes numbered row by row, linked to their neighbors. With `size` 0 it is a thumbnail without nodes."""
    if (xy == xy[0]).all():  # a map that starts in one point
        panel.dots(xy[0], "muted", size or 5)
        return
    links, cells, palette, paint = _parts(rows, columns)
    colors = grid_colors(rows, columns)
    if len(cells):
        corners = np.clip(panel.px(xy), -1e4, 1e4)[cells]
        (ax, ay), (bx, by) = (corners[:, 2] - corners[:, 0]).T, (corners[:, 3] - corners[:, 1]).T
        if np.abs(ax * by - ay * bx).sum() / 2 <= 4 * np.ptp(corners, axis=(0, 1)).prod():  # more layers are only mud
            panel.marks.append(
                Quads(corners.tobytes(), paint, tuple((color, 0.3 if size else 0.7) for color in palette))
            )
        thin = 1 / panel.scale
        panel.segments(xy[links[:, 0]], xy[links[:, 1]], "muted", 1.5 if size and len(xy) <= 64 else thin)
    else:
        tints = np.array(colors[1:])
        for color in dict.fromkeys(colors[1:]):
            panel.segments(xy[:-1][tints == color], xy[1:][tints == color], color, 0.4 * size + 1.5 * (not size))
    if size:
        panel.dots(xy, colors, size)
