"""Patterns as paintable pixel grids, and matrices as Hinton diagrams."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.changes import Changes
from nndgui.picture.flat import Flat
from nndgui.picture.sketch import pairs


def read_pictures(text: str) -> Array:
    """Pictures typed side by side in # and ., as rows of ±1 that read each one column by column."""
    dark = np.array([[list(word) for word in line.split()] for line in text.strip().splitlines()]) == "#"
    return np.where(dark, 1.0, -1.0).transpose(1, 2, 0).reshape(dark.shape[1], -1)


def as_picture(vector: Array, rows: int) -> Array:
    """A vector laid out column by column; `picture.ravel("F")` is the way back. One column if `rows` do not fit."""
    return vector.reshape(len(vector) if len(vector) % rows else rows, -1, order="F")


def fitted_grid(shape: tuple[int, ...], centre: Any, room: Any, largest: float = np.inf) -> Array:
    """Two corners of the largest grid of square cells, none above `largest`, that fits a width and height."""
    size = np.array(shape[::-1]) * min(room[0] / shape[1], room[1] / shape[0], largest)
    return np.asarray(centre) + np.outer((-0.5, 0.5), size)


def pixel_grid(
    panel: Flat,
    name: str,
    pixels: Array,
    corner: Any,
    opposite: Any,
    *,
    change: Callable[[Array], Changes | None] | None = None,
    levels: tuple[float, ...] = (-1.0, 1.0),
    alpha: float = 1.0,
    digits: int = 0,
) -> tuple[int, int] | None:
    """A matrix in shades from its least level (light) to its greatest. Returns the cell under the pointer.

    With `change`, which gets the whole new matrix, a drag paints the level that follows the first cell's.
    """

    def paint(cells: list[tuple[int, int]]) -> Changes | None:
        following = levels[(int(np.argmin(np.abs(np.array(levels) - pixels[cells[0]]))) + 1) % len(levels)]
        return change(replaced(pixels, tuple(np.transpose(cells)), following)) if change else None

    panel.cells(pixels, corner, opposite, colors="shade", limits=(min(levels), max(levels)), alpha=alpha, digits=digits)
    return panel.grip_cells(name, (len(pixels), pixels.shape[1]), corner, opposite, paint=paint if change else None)


def hinton(panel: Flat, name: str, w: Array, corner: Any, opposite: Any) -> tuple[int, int] | None:
    """A square per weight, whose area shows its size and whose colour its sign. Returns the one under the pointer."""
    (left, bottom), (right, top) = np.sort(panel.rows([corner, opposite]), axis=0)
    rows, columns = w.shape
    size = np.array([(right - left) / columns, (bottom - top) / rows])
    middles = (pairs(np.arange(columns)[None], np.arange(rows)[:, None]) + 0.5) * size + (left, top)
    half = 0.45 * np.sqrt(np.abs(w).reshape(-1, 1) / (np.abs(w).max() or 1.0)) * size
    panel.box(corner, opposite, fill="grid", alpha=0.5, outline="edge", width=1, radius=0)
    for color, chosen in (("positive", w.ravel() > 0), ("negative", w.ravel() < 0)):
        panel.boxes((middles - half)[chosen], (middles + half)[chosen], color=color)
    return panel.grip_cells(name, (rows, columns), corner, opposite)
