"""The plane of a competitive layer, and the part of it that each prototype wins."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.competitive import TIE
from nndgui.picture import Panel, Plot
from nndgui.picture.clipping import clip_to_side
from nndgui.picture.marks import Mark
from nndgui.picture.sketch import pairs


def kept(panel: Panel, key: Hashable, draw: Callable[[], object]) -> None:
    """Call `draw`, or reuse its marks of the last frame if `key` and the view are the same."""

    def marks() -> list[Mark]:
        first = len(panel.marks)
        draw()
        new, panel.marks = panel.marks[first:], panel.marks[:first]
        return new

    made = panel.stage.keep((key, panel.area, panel.view, panel.scale), marks)
    panel.marks += made


def shade_winners(plot: Plot, w: Array, kind: str, colors: Sequence[str]) -> None:
    """Either net input ranks the neurons as a linear function does, so each one's region is a convex polygon."""

    def shade() -> None:
        b = -(w * w).sum(axis=1) / 2 * (kind == "distance") - TIE * np.arange(len(w))
        box = pairs([plot.left, plot.right, plot.right, plot.left], [plot.bottom, plot.bottom, plot.top, plot.top])
        borders: list[Any] = []
        for i, color in enumerate(colors):
            cell = box
            for normal, offset in zip(w[i] - w, b[i] - b, strict=True):
                cell = clip_to_side(cell, normal, offset)
            plot.polygon(cell, color, 0.12)
            borders += [cell, cell[:1], [(np.nan, np.nan)]]
        plot.line(np.vstack(borders), "faint", 1 / plot.scale)

    kept(plot, ("winners", w.tobytes(), kind, tuple(colors)), shade)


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
