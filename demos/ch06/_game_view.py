"""The eigenvector game's guess, tries and face."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Plot, Stage, _, norm, pairs, unit
from nndgui.engine.algebra.bases import direction, turn
from nndgui.engine.algebra.eigen_game import TRIES, GameStatus, Round
from nndgui.picture.sketch import Side

_MOODS = {GameStatus.WON: 1.0, GameStatus.LOST: -1.0, GameStatus.UNPLAYABLE: 0.0}
_DIAL = np.array([direction(angle) for angle in range(0, 360, 10)])


def draw_pair(plot: Plot, u: Array, image: Array) -> None:
    """u and Au, with the angle between their lines."""
    plot.offer([(0, 0), u], "accent")
    plot.offer([(0, 0), image], "second")
    plot.straight((0, 0), u, color="accent", width=1.1, dash="dash", alpha=0.7)
    if norm(image):
        nearer_end = u if u @ image >= 0 else -u
        arc = np.linspace(nearer_end, unit(image), 17)
        arc *= 0.2 * (plot.top - plot.bottom) / np.linalg.norm(arc, axis=1, keepdims=True)
        plot.polygon([(0, 0), *arc], color="paint_yellow", alpha=0.4, outline="gold", width=1)
        degrees = turn(u, image)
        side: Side = "center" if degrees > 15 else "above right"
        plot.label(1.2 * arc[8], f"{degrees:.0f}°", color="gold", size=1.3, side=side, bold=True)
    arrows = [(u, "accent", "$𝐮$"), (image, "second", "$𝐀𝐮$")]
    if norm(image) > norm(u):  # the shorter lies on top, so that both show when they line up
        arrows.reverse()
    for tip, color, name in arrows:
        plot.arrow((0, 0), tip, color=color, width=4)
        plot.label(tip, name, color=color, size=1.6, side="right" if tip[0] >= 0 else "left", gap=14)


def draw_tolerance(plot: Plot, theta: float, tolerance: float) -> None:
    """The sector around a guess in which an eigenvector counts as found."""
    rim = [direction(angle) for angle in np.linspace(theta - tolerance, theta + tolerance, 17).tolist()]
    plot.polygon([(0, 0), *rim], color="accent", alpha=0.2, name=_("tolerance"))


def draw_example(stage: Stage) -> None:
    """What the player is looking for, shown for a matrix that doubles u."""
    canvas = stage.canvas("example", _("The goal: $𝐀𝐮$ on the line of $𝐮$"), 260, 200)
    origin, u = np.array([40, 72]), np.array([85, 50])
    canvas.line([origin - 0.4 * u, origin + 2.5 * u], color="accent", width=1.1, dash="dash", alpha=0.7)
    for tip, color, name in ((origin + 2 * u, "second", "$𝐀𝐮 = 2𝐮$"), (origin + u, "accent", "$𝐮$")):
        canvas.arrow(origin, tip, color=color, width=4)
        canvas.text(tip, name, color=color, size=1.3, side="above left", gap=5)
    canvas.text((130, 34), _("Such a $𝐮$ is an eigenvector."), size=1.15, fit=250)
    canvas.text((130, 12), _("$𝐀𝐮$ may also point backward."), color="muted", fit=250)


def draw_dial(plot: Plot) -> None:
    """The unit circle, marked every 10°."""
    plot.circle((0, 0), 1, color="accent", width=0, fill=0.05)
    plot.circle((0, 0), 1, color="muted", width=1.5)
    plot.segments(_DIAL, _DIAL * np.tile((0.92, 0.96, 0.96), 12)[:, None], color="muted", width=1.2)


def _mood(now: Round) -> float:
    """From −1 for a sad face to 1 for a happy one."""
    if now.status in _MOODS:
        return _MOODS[now.status]
    if now.theta is None:
        return 0.2
    return -0.4 if now.hit is None else 0.7


def draw_score(stage: Stage, now: Round, matrix: str, *, practice: bool) -> None:
    title = _("Eigenvectors found: {found} of 2").format(found=len(now.found))
    canvas = stage.canvas("score", title, 210, 230)
    canvas.circle((105, 182), 44, color="paint_yellow", width=0, fill=1.0)
    canvas.dots([(89, 194), (121, 194)], color="paint_black", size=9)
    across = np.linspace(-1, 1, 21)
    canvas.curve(105 + 24 * across, 163 + 16 * _mood(now) * (across**2 - 0.5), color="paint_black", width=3.5)
    markers = pairs(15 + 20 * np.arange(TRIES), 116)
    canvas.dots(markers[: now.tries_left], color="faint" if practice else "accent", size=14)
    canvas.dots(markers[now.tries_left :], color="bad", size=12, shape="cross")
    tries = _("In practice you may miss any number of times.") if practice else _("Tries left: {tries}")
    canvas.text((105, 92), tries.format(tries=now.tries_left), size=1.0 if practice else 1.15, fit=205, wrap=205)
    canvas.text((105, 36), matrix, size=1.3, fit=200)
