"""Which fruit make an instar fire without sight: as bars against the threshold, or as a cone around the weights."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Axis, Stage, _, extent, hardlim, num, pairs, unit
from nndgui.picture.diagrams.fruit import draw_fruit

TITLE = _("Would it fire without sight?")
HUB = np.array([85.0, 108.0])


def draw_matches(stage: Stage, fruit: Array, w: Array, b: float) -> None:
    """A bar of wᵀp for each row of `fruit`."""
    matches = fruit @ w
    fires = hardlim(matches + b)
    rows = -np.arange(len(fruit))
    lo, hi = extent(matches, b, least=3.3)
    plot = stage.plot("match", TITLE, (_("$𝐰ᵀ𝐩$ after learning"), lo, hi), Axis("", -3.6, 0.6, ticks={}))
    plot.bars(rows, matches, color=["accent" if one else "faint" for one in fires], width=0.7, sideways=True)
    radius = min(0.4 * plot.area.h / plot.scale / 4.2, 18)
    for y, p, yes in zip(rows, fruit, fires, strict=True):
        draw_fruit(plot, plot.offset((plot.left, y), radius + 10, -radius), p, radius)
        beside = plot.offset((plot.left, y), 2 * radius + 24, 0)
        plot.text(beside, _("yes") if yes else _("no"), size=1.3, side="right", bold=bool(yes), plate=True)
    plot.probe("threshold", -b, lambda x: {"b": -round(x, 2)}, color="good")
    plot.label(plot.offset((-b, plot.bottom), 0, 12), "$−b$", color="good", size=1.05, side="right", gap=9)


def _around(degrees: Array, radius: float) -> Array:
    """Points at these angles from straight up."""
    return HUB + radius * pairs(np.sin(np.radians(degrees)), np.cos(np.radians(degrees)))


def draw_cone(stage: Stage, fruit: Array, w: Array, b: float, theta: float | None, *, captioned: bool) -> None:
    """Each row of `fruit` at its angle from w, on alternate sides."""
    canvas = stage.canvas("match", TITLE, 170, 196)
    if not w.any():
        canvas.note(_("The weights are still zero, so they have no direction."))
        return
    if theta is not None:
        opening, caption = theta, _("It fires within {angle}°.").format(angle=num(theta, digits=3))
    elif b >= 0:
        opening, caption = 180.0, _("It fires at any angle.")
    else:
        opening, caption = 0.0, _("$𝐰$ is too short.")
    canvas.circle(HUB, 64)
    if opening:
        canvas.polygon([HUB, *_around(np.linspace(-opening, opening, 41), 84)], color="good", outline="good")
    canvas.arrow(HUB, HUB + (0, 46), color="accent", width=3)
    canvas.text(HUB, "$𝐰$", color="accent", size=1.1, side="below")
    angles = np.degrees(np.arccos(np.clip([unit(p) @ unit(w) for p in fruit], -1, 1)))
    spots = _around(angles * np.resize([1, -1], len(fruit)), 64)
    for spot, p in zip(spots, fruit, strict=True):
        draw_fruit(canvas, spot - (0, 13), p, 13)
    canvas.dots(spots[hardlim(fruit @ w + b) == 1] + (15, 11), color="good", size=14, shape="sign tick")
    if captioned:
        canvas.text((85, 10), caption, color="good", size=1.15)
