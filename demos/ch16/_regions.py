"""The plane of a competitive layer, and the part of it that each prototype wins."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from nndgui.demo import Array, DisplayState, Plot, Space, _, norm, pairs
from nndgui.engine.unsupervised.competitive import TIE
from nndgui.picture.clipping import clip_to_side

ADDS = DisplayState("add", 0)
"""What a click in empty space adds: 0 for an input and 1 for a prototype."""


def on_circle(degrees: Any) -> Array:
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def biases(w: Array, kind: str) -> Array:
    """The b with which Wp + b ranks the neurons as this kind of net input does. So each one's region is convex."""
    first_wins_a_tie = -TIE * np.arange(len(w))
    return first_wins_a_tie - (w * w).sum(axis=1) / 2 if kind == "distance" else first_wins_a_tie


def draw_walls(cube: Space, w: Array, kind: str) -> None:
    """The part of each plane between two neurons on which no third one beats them."""

    def walls() -> None:
        b = biases(w, kind)
        faces = [*zip(np.eye(3), TIE - cube.lo, strict=True), *zip(-np.eye(3), TIE + cube.hi, strict=True)]
        for i, j in combinations(range(len(w)), 2):
            normal = w[i] - w[j]
            if not (length := norm(normal)):
                continue
            u, v = np.linalg.svd(normal[None]).Vh[1:] * norm(cube.hi - cube.lo)
            middle = (b[j] - b[i]) / length * normal / length
            wall = middle + np.array([u + v, v - u, -u - v, u - v])
            rivals = [(w[i] - w[k], b[i] - b[k]) for k in range(len(w)) if k not in (i, j)]
            for side in (*faces, *rivals):
                wall = clip_to_side(wall, *side)
            cube.polygon(wall, color="muted", alpha=0.12, outline="muted", width=1)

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
            plot.polygon(cell, color=color, alpha=0.12)
            borders += [cell, cell[:1], [(np.nan, np.nan)]]
        plot.line(np.vstack(borders), color="faint", width=1 / plot.scale)

    plot.backdrop(("winners", w.tobytes(), kind, tuple(colors)), shade)


def palette(
    plot: Plot, state: DisplayState[int], options: Sequence[tuple[str, str]], start: tuple[float, float], pitch: float
) -> int:
    """A row of (text, color) buttons at the bottom left, of which one is on. Returns its index."""
    chosen = state.of(plot.stage.display) % len(options)
    for k, (text, color) in enumerate(options):
        at = plot.offset((plot.left, plot.bottom), start[0] + pitch * k, start[1])
        plot.button(f"{state.name} {text}", at, text, {state: k}, color=color, on=k == chosen)
    return chosen


def adds_prototypes(plot: Plot) -> bool:
    """Draw the buttons that say what a click in empty space adds. Returns whether it is a prototype."""
    return bool(palette(plot, ADDS, [(_("+ input"), "muted"), (_("+ prototype"), "muted")], start=(37, 16), pitch=81))
