"""The plane of a competitive layer, and the part of it that each prototype wins."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.competitive import TIE
from nndgui.picture import Plot, Space
from nndgui.picture.clipping import clip_to_side
from nndgui.picture.sketch import pairs


def on_circle(degrees: Any) -> Array:
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def biases(w: Array, kind: str) -> Array:
    """The b with which Wp + b ranks the neurons as this kind of net input does. So each one's region is convex."""
    return -(w * w).sum(axis=1) / 2 * (kind == "distance") - TIE * np.arange(len(w))


def draw_walls(cube: Space, w: Array, kind: str) -> None:
    """The part of each plane between two neurons on which no third one beats them."""

    def walls() -> None:
        b, eye = biases(w, kind), np.eye(3)
        for i, j in combinations(range(len(w)), 2):
            if length := norm(normal := w[i] - w[j]):
                u, v = np.linalg.svd(normal[None])[2][1:] * norm(cube.hi - cube.lo)
                wall = (b[j] - b[i]) / length * normal / length + np.array([u + v, v - u, -u - v, u - v])
                rivals = [(w[i] - w[k], b[i] - b[k]) for k in range(len(w)) if k not in (i, j)]
                for side in (*zip(eye, TIE - cube.lo, strict=True), *zip(-eye, TIE + cube.hi, strict=True), *rivals):
                    wall = clip_to_side(wall, *side)
                cube.polygon(wall, "muted", 0.12, outline="muted", width=1)

    cube.backdrop(("walls", w.tobytes(), kind, cube.camera), walls)


def shade_winners(plot: Plot, w: Array, kind: str, colors: Sequence[str]) -> None:
    def shade() -> None:
        b = biases(w, kind)
        box = pairs([plot.left, plot.right, plot.right, plot.left], [plot.bottom, plot.bottom, plot.top, plot.top])
        borders: list[Any] = []
        for i, color in enumerate(colors):
            cell = box
            for normal, offset in zip(w[i] - w, b[i] - b, strict=True):
                cell = clip_to_side(cell, normal, offset)
            plot.polygon(cell, color, 0.12)
            borders += [cell, cell[:1], [(np.nan, np.nan)]]
        plot.line(np.vstack(borders), "faint", 1 / plot.scale)

    plot.backdrop(("winners", w.tobytes(), kind, tuple(colors)), shade)


def palette(
    plot: Plot, display: Mapping[str, Any], name: str, options: Sequence[tuple[str, str]], x: float, pitch: float
) -> int:
    """A row of (text, color) buttons at the top left, of which one is on. Returns its index."""
    chosen = display.get(name, 0) % len(options)
    for k, (text, color) in enumerate(options):
        at = plot.offset((plot.left, plot.top), x + pitch * k, -16)
        plot.button(f"{name} {text}", at, text, {f"@{name}": k}, color, on=k == chosen)
    return chosen


def adds_prototypes(plot: Plot, display: Mapping[str, Any]) -> bool:
    """The buttons that say what a click in empty space adds."""
    return bool(palette(plot, display, "add", [("+ point", "muted"), ("+ prototype", "muted")], 37, 81))
