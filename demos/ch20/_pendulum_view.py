"""The swinging pendulum, and the state planes of chapter 20."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.stability import Pendulum, Typed
from nndgui.model.demo import END, PLAY, STEP, Changes
from nndgui.model.notation import num
from nndgui.picture import Plot, Stage
from nndgui.picture.sketch import pairs

from ..ch18._flow import Now, draw_field, states

PIVOT, ROD = np.array([130.0, 168.0]), 104.0
STROBE = 7
"""How many earlier positions of the bob fade away behind it."""


def on_rod(angle: Array | float, radius: float = ROD) -> Array:
    return PIVOT + radius * pairs(np.sin(angle), -np.cos(angle))


def draw_pendulum(stage: Stage, at: Now, model: Pendulum) -> None:
    canvas, a = stage.canvas("pendulum", "", 260, 296), states(at)
    (angle, rate), size = a[at.k], 20 + 9 * min(model.mass, 5) ** 0.5
    bob, start = on_rod(angle)[0], on_rod(a[0, 0])[0]
    canvas.circle(PIVOT, ROD, "edge", 1.2)
    canvas.line([PIVOT, on_rod(0.0)[0]], "faint", 1.0, dash="dash")
    canvas.line([PIVOT, start], "second", 1.2, dash="dot")
    turns = np.linspace(0, np.clip(angle, -20, 20), 8 + int(min(abs(angle), 20) * 8))
    canvas.line(PIVOT + (24 + 1.3 * np.abs(turns))[:, None] * (on_rod(turns, 1) - PIVOT), "blue", 2.2)
    for age in range(min(STROBE, at.k), 0, -1):
        canvas.dots(on_rod(a[at.k - age, 0]), "second", size, alpha=round(0.3 * (1 - age / (STROBE + 1)), 2))
    canvas.line([PIVOT, bob], "paint_steel", 5.0)
    canvas.badge(PIVOT, "", 13, "ink", "paper")
    canvas.arrow(bob, bob + np.clip(32 * rate, -80, 80) * np.array([np.cos(angle), np.sin(angle)]), "purple", 2.2)
    canvas.dots(bob, "second", size)
    canvas.dots(bob + size * np.array([-0.17, 0.17]), "paint_white", 0.3 * size, alpha=0.55)
    canvas.text((0, 296), f"$a₁ = {num(round(angle, 2))}$", "blue", side="below right", gap=0)
    canvas.text((260, 296), f"$a₂ = {num(round(rate, 2))}$", "purple", side="below left", gap=0)

    def lifted(point: Array) -> Changes:
        """The angle under the pointer, on the turn that the bob is on. A bob that is held stands still."""
        x, y = point - PIVOT
        turn = (np.arctan2(x, -y) - angle + np.pi) % (2 * np.pi) - np.pi
        return {"a0": [round(angle + turn, 2), 0], STEP: 0}

    canvas.handle("bob", bob, lifted, "second", size=13, release=lambda _: {PLAY: END})

    total = float(model.v(a[0]))
    shares = np.array([model.kinetic(a[at.k]), model.v(a[at.k]), total]) / (total or 1)
    edges = 4 + 252 * np.append(0, np.minimum(shares, 1))
    for i, (name, color) in enumerate((("motion", "purple"), ("height", "blue"), ("lost to friction", "faint"))):
        canvas.boxes((edges[i], 20), (edges[i + 1], 36), color)
        canvas.text(((4, 88, 164)[i], 8), name, color.replace("faint", "muted"), 0.88, "right", gap=0)


def pendulum_plane(stage: Stage, model: Pendulum, level: float, path: Array) -> Plot:
    """The view widens in long strides to hold the path, so that it seldom moves."""
    across, up = (15, 3) * 2 ** np.ceil(np.log2(np.fmax(np.abs(path).max(axis=0) / (15, 3), 1)))
    plot = stage.plot("plane", "", ("angle $a₁$", -across, across), ("$a₂$", -up, up))
    barrier, shape = model.barrier, model._replace(damping=0)
    plot.contours(model.v, barrier * np.array([0.1, 0.3, 0.6, 1.5, 2.2, 3.0]), "edge", fill="", cells=120, key=shape)
    plot.contours(model.v, [barrier], "muted", fill="", cells=120, key=shape)
    plot.key("$V = 2mg\u200al$", "muted", "")
    plot.contours(model.v, [level], "green", 0, fill=["green", ""], alpha=0.13, cells=120, key=shape)
    plot.key("$V < η$", "green", "fill", 0.13)
    if limit := model.z_limit(level):
        x = limit * np.sin(np.linspace(-np.pi / 2, np.pi / 2, 25))
        y = np.sqrt(np.maximum(level - model.v(pairs(x, 0)), 0) * 2 / model.mass) / model.length
        plot.band(x, -y, y, "green", 0.3)
        plot.key("$G$", "green", "fill", 0.55)
        plot.line([(-limit, 0), (limit, 0)], "green", 4.0, name="$Z$")
    k = np.arange(np.ceil(plot.left / np.pi), plot.right / np.pi) if plot.right - plot.left < 300 else np.zeros(1)
    plot.dots(pairs(np.pi * k[k % 2 == 0], 0), "ink", 8)
    plot.dots(pairs(np.pi * k[k % 2 == 1], 0), "ink", 8, hollow=True)
    draw_field(plot, model.g)
    return plot


def typed_plane(stage: Stage, model: Typed, level: float) -> Plot:
    plot = stage.plot("plane", "", ("$a₁$", -4, 4), ("$a₂$", -4, 4), equal=True)
    plot.contours(model.v, 10, "edge", fill="")
    plot.contours(model.v, [level], "green", fill=["green", ""], alpha=0.25)
    plot.key("$V < η$", "green", "fill", 0.3)
    starts, ends = stage.keep(("hatching", model, plot.view), lambda: hatching(plot, model))
    if len(starts):
        plot.segments(starts, ends, "bad", alpha=0.45, name="$dV/dt > 0$")
    draw_field(plot, model.g)
    points, growth = stage.keep(("equilibria", model.g1, model.g2), lambda: model.equilibria(4))
    for name, chosen, how in (
        ("stable", growth < -1e-6, {}),
        ("unstable", growth > 1e-6, {"hollow": True}),
        ("equilibrium", np.abs(growth) <= 1e-6, {"shape": "diamond"}),  # of which the linear terms say nothing
    ):
        if chosen.any():
            plot.dots(points[chosen], "ink", 9, name=name, **how)
    return plot


def hatching(plot: Plot, model: Typed) -> tuple[Array, Array]:
    """The ends of the stretches of diagonal lines along which V rises."""
    size = plot.top - plot.bottom
    rise = np.linspace(0, size, 140)
    feet = np.linspace(plot.left - size, plot.right, 70)
    points = pairs(feet[:, None] + rise, plot.bottom + rise).reshape(len(feet), -1, 2)
    changes = np.diff((model.dv_dt(points) > 0).astype(int), axis=1, prepend=0, append=0)
    return points[changes[:, :-1] == 1], points[changes[:, 1:] == -1]
