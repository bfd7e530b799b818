"""Which fruit an instar would accept unseen: as bars against the threshold, or as a cone around the weights."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array, unit
from nndgui.engine.transfer import hardlim
from nndgui.model.notation import num
from nndgui.picture import Axis, Stage, extent
from nndgui.picture.fruit import draw_fruit

TITLE = "Passes unseen?"


def _angle_text(theta: float | None) -> str:
    return "" if theta is None else f"$θ = {num(theta, 3)}°$"


def draw_matches(stage: Stage, fruit: Array, w: Array, b: float, theta: float | None) -> None:
    """A bar of wᵀp for each row of `fruit`."""
    matches, rows = fruit @ w, -np.arange(len(fruit))
    lo, hi = extent(matches, b, least=3.3)
    label = ",  ".join(filter(None, ["$𝐰ᵀ𝐩$", _angle_text(theta)]))
    plot = stage.plot("match", TITLE, (label, lo, hi), Axis("", -4.05, 0.6, ticks={}))
    plot.bars(rows, matches, ["good" if passes else "faint" for passes in hardlim(matches + b)], 0.62, sideways=True)
    for y, p, match in zip(rows, fruit, matches, strict=True):
        draw_fruit(plot, plot.offset((0, y), 24 if match < 0 else -24, -13), p, 13)
    plot.probe("threshold", -b, lambda x: {"b": -round(x, 2)}, "good")
    plot.label(plot.offset((-b, plot.bottom), 0, 12), "$−b$", "good", side="left", gap=9)


def draw_cone(stage: Stage, fruit: Array, w: Array, b: float, theta: float | None) -> None:
    """Each row of `fruit` at its angle from w, on alternate sides."""
    canvas, hub = stage.canvas("match", TITLE, 170, 196), np.array([85.0, 108.0])

    def around(degrees: Array, radius: float) -> Array:
        return hub + radius * np.column_stack([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])

    if not w.any():
        canvas.note("The weights are still zero, so they point nowhere.")
        return
    canvas.circle(hub, 64)
    if opening := 180.0 * (b >= 0) if theta is None else theta:
        canvas.polygon([hub, *around(np.linspace(-opening, opening, 41), 84)], "good", 0.2, outline="good")
    canvas.arrow(hub, hub + (0, 46), "accent", 3)
    canvas.text(hub, "$𝐰$", "accent", 1.1, "below")
    angles = np.degrees(np.arccos(np.clip([unit(p) @ unit(w) for p in fruit], -1, 1)))
    spots = around(angles * (-1) ** np.arange(len(fruit)), 64)
    for spot, p in zip(spots, fruit, strict=True):
        draw_fruit(canvas, spot - (0, 13), p, 13)
    canvas.dots(spots[hardlim(fruit @ w + b) == 1] + (15, 11), "good", 14, shape="sign tick")
    canvas.text((85, 10), _angle_text(theta) or ("any angle will do" if opening else "$𝐰$ is too short"), "good", 1.15)
