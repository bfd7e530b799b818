"""The eigenvector game's guess, tries and face."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array, norm, unit
from nndgui.engine.bases import direction, turn
from nndgui.engine.eigen_game import TRIES, Round
from nndgui.picture import Plot, Stage
from nndgui.picture.sketch import pairs

_DIAL = np.array([direction(angle) for angle in range(0, 360, 10)])


def draw_pair(plot: Plot, u: Array, image: Array) -> None:
    """u and Au, with the angle between their lines."""
    plot.offer([(0, 0), u], "accent")
    plot.offer([(0, 0), image], "second")
    plot.straight((0, 0), u, "accent", 1.1, dash="dash", alpha=0.7)
    if norm(image):
        side = u if u @ image >= 0 else -u
        arc = np.linspace(side, unit(image), 17)
        arc *= 0.2 * (plot.top - plot.bottom) / np.linalg.norm(arc, axis=1, keepdims=True)
        plot.polygon([(0, 0), *arc], "paint_yellow", 0.4, outline="gold", width=1)
        degrees = turn(u, image)
        plot.label(1.2 * arc[8], f"{degrees:.0f}°", "gold", 1.3, "center" if degrees > 15 else "above right", bold=True)
    for tip, color, name in sorted([(u, "accent", "$𝐮$"), (image, "second", "$𝐀𝐮$")], key=lambda one: -norm(one[0])):
        plot.arrow((0, 0), tip, color, 4, label=name)  # the shorter lies on top, so that both show when they line up


def draw_dial(plot: Plot) -> None:
    """The unit circle, marked every 10°."""
    plot.circle((0, 0), 1, "accent", 0, fill=0.05)
    plot.circle((0, 0), 1, "muted", 1.5)
    plot.segments(_DIAL, _DIAL * np.tile((0.92, 0.96, 0.96), 12)[:, None], "muted", 1.2)


def draw_score(stage: Stage, now: Round, practice: bool, matrix: str) -> None:
    canvas = stage.canvas("score", "", 210, 240)
    hit = 0.2 if now.theta is None else 0.7 if now.hit is not None else -0.4
    mood = {"won": 1.0, "lost": -1.0, "unplayable": 0.0}.get(now.status, hit)
    canvas.circle((105, 188), 46, "paint_yellow", 0, fill=1.0)
    canvas.dots([(89, 200), (121, 200)], "paint_black", 9)
    across = np.linspace(-1, 1, 21)
    canvas.curve(105 + 24 * across, 168 + 16 * mood * (across**2 - 0.5), "paint_black", 3.5)
    markers = pairs(15 + 20 * np.arange(TRIES), 118)
    canvas.dots(markers[: now.tries_left], "faint" if practice else "accent", 14)
    canvas.dots(markers[now.tries_left :], "bad", 12, shape="cross")
    tries = "misses are free" if practice else f"tries left: {now.tries_left}"
    canvas.text((105, 94), f"found {len(now.found)} of 2 · {tries}", "muted", fit=205)
    canvas.text((105, 42), matrix, size=1.3, fit=200)
