"""A feature map's prototypes as a colored sheet or chain, so that the eye can follow it as it unfolds."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.unsupervised.feature_map import grid_links, grid_places
from nndgui.picture.colors import rgb
from nndgui.picture.marks import Quads
from nndgui.picture.sketch import Sketch

from .fruit import mixed

_CORNERS = ("blue", "paint_green", "paint_red", "paint_yellow")
_ALONG = ("violet", "blue", "teal", "paint_green", "paint_yellow", "paint_orange", "paint_red")
_CHAIN_STEPS, _SHEET_STEPS = 9, 5
"""How often the color changes along a chain and along a side of a sheet. Each color costs a plot one more item."""
_MOST_LAYERS = 4
"""A sheet that is folded more often than this is not tinted, since the colors would only mix to mud."""


def _blends(colors: tuple[str, ...], shares: Array) -> tuple[str, ...]:
    """A paint for each row of shares that add up to 1."""
    pure = np.array([rgb(mixed([color], [1]), False) for color in colors])
    return tuple("#" + row.tobytes().hex() for row in (shares @ pure).round().astype(np.uint8))


@lru_cache(16)
def grid_colors(rows: int, columns: int) -> tuple[str, ...]:
    """A color for each neuron that tells its place."""
    shares = grid_places(rows, columns) / np.maximum((rows - 1, columns - 1), 1)
    if min(rows, columns) == 1:
        along = np.round(shares.sum(axis=1) * _CHAIN_STEPS) / _CHAIN_STEPS * (len(_ALONG) - 1)
        return _blends(_ALONG, np.maximum(1 - np.abs(np.arange(len(_ALONG)) - along[:, None]), 0))
    v, u = np.round(shares.T * _SHEET_STEPS) / _SHEET_STEPS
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


def _draw_sheet(panel: Sketch, xy: Array, rows: int, columns: int, size: float) -> None:
    """The cells carry the colors, so the nodes can all be one set of markers."""
    links, cells, palette, paint = _parts(rows, columns)
    corners = np.clip(panel.px(xy), -1e4, 1e4)[cells]
    ax, ay = (corners[:, 2] - corners[:, 0]).T
    bx, by = (corners[:, 3] - corners[:, 1]).T
    area = np.abs(ax * by - ay * bx).sum() / 2
    if area <= _MOST_LAYERS * np.ptp(corners, axis=(0, 1)).prod():
        alpha = 0.35 if size else 0.7
        panel.marks.append(Quads(corners.tobytes(), paint, tuple((color, alpha) for color in palette)))
    width = 1.5 if size and len(xy) <= 64 else 1 / panel.scale
    panel.segments(xy[links[:, 0]], xy[links[:, 1]], color="muted", width=width)
    if size:
        panel.dots(xy, color="accent", size=size)


def _draw_chain(panel: Sketch, xy: Array, size: float) -> None:
    colors = grid_colors(1, len(xy))
    link_colors = np.array(colors[1:])
    for color in dict.fromkeys(colors[1:]):
        chosen = link_colors == color
        panel.segments(xy[:-1][chosen], xy[1:][chosen], color=color, width=0.4 * size or 1.5)
    if size:
        panel.dots(xy, color=colors, size=size)


def draw_mesh(panel: Sketch, xy: Array, rows: int, columns: int, *, size: float = 11.0) -> None:
    """Prototypes numbered row by row, linked to their neighbors. With `size` 0 it is a thumbnail without nodes."""
    if (xy == xy[0]).all():  # a map that starts in one point
        panel.dots(xy[0], color="muted", size=size or 5)
    elif min(rows, columns) == 1:
        _draw_chain(panel, xy, size)
    else:
        _draw_sheet(panel, xy, rows, columns, size)
