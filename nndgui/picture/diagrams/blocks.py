"""The parts of a block diagram, on a canvas. Draw the wires first, so that the blocks cover their ends."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.picture.canvas import Canvas
from nndgui.picture.colors import legible
from nndgui.picture.sketch import Dash, Side


def block(
    canvas: Canvas, at: Any, text: str, *, size: tuple[float, float] = (80, 36), color: str = "ink", lit: bool = False
) -> None:
    """A labelled box around a point, tinted while it is `lit`."""
    corners = np.asarray(at, dtype=float) + np.outer((-0.5, 0.5), size)
    canvas.box(corners[0], corners[1], fill="paper", outline=color, width=2.2 if lit else 1.5, radius=6)
    if lit:
        canvas.box(corners[0], corners[1], fill="accent" if color == "ink" else color, alpha=0.16, radius=6)
    canvas.text(at, text, color=legible(color), size=0.95, wrap=size[0] - 6, fit=size[0] - 6)


def wire(
    canvas: Canvas,
    points: Any,
    text: str = "",
    *,
    color: str = "ink",
    width: float = 1.6,
    side: Side = "above",
    dash: Dash = "",
) -> None:
    """An arrow through corner points, with `text` beside the middle of its longest stretch."""
    way = canvas.rows(points)
    if len(way) > 2:
        canvas.line(way[:-1], color=color, width=width, dash=dash)
    canvas.arrow(way[-2], way[-1], color=color, width=width, dash=dash)
    if text:
        longest = int(np.argmax(np.abs(np.diff(way, axis=0)).sum(axis=1)))
        canvas.text(way[longest : longest + 2].mean(axis=0), text, color=legible(color), size=0.92, side=side)
