"""The swinging pendulum, and the state planes of chapter 20."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.stability import Pendulum, Typed
from nndgui.model.demo import END, PLAY, STEP, Changes
from nndgui.model.notation import num
from nndgui.picture import Canvas, Plot, Stage
from nndgui.picture.sketch import pairs

from ..ch18._flow import Now, draw_field, states

PIVOT, ROD = np.array([124.0, 126.0]), 106.0
COLUMN, TOP = (254, 274), 272
"""The sides of the column of energy, and where it is cut off."""
STROBE = 7
"""How many earlier positions of the bob fade away behind it."""
WIDEST = 130
"""Contours are drawn for angles up to this far to each side; a view of more would be a blur."""


def on_rod(angle: Array | float, radius: float = ROD) -> Array:
    return PIVOT + radius * pairs(np.sin(angle), -np.cos(angle))


def draw_pendulum(stage: Stage, at: Now, model: Pendulum, level: float) -> None:
    canvas, a = stage.canvas("pendulum", "", 306, TOP), states(at)
    (angle, rate), size = a[at.k].tolist(), 22 + 9 * min(model.mass, 4) ** 0.5
    bob, start = on_rod(np.array([angle, a[0, 0]]))
    canvas.circle(PIVOT, ROD, "edge", 1.2)
    canvas.line([PIVOT, PIVOT - (0, ROD)], "faint", 1.0, dash="dash")
    draw_energy(canvas, model, a[0], a[at.k], level)
    canvas.line([PIVOT, start], "second", 1.2, dash="dot")
    turns = np.linspace(0, min(max(angle, -20), 20), 8 + int(min(abs(angle), 20) * 8))
    canvas.line(PIVOT + (24 + 1.3 * np.abs(turns))[:, None] * (on_rod(turns, 1) - PIVOT), "blue", 2.2)
    for age in range(min(STROBE, at.k), 0, -1):
        canvas.dots(on_rod(a[at.k - age, 0]), "second", size, alpha=round(0.3 * (1 - age / (STROBE + 1)), 2))
    canvas.line([PIVOT, bob], "paint_steel", 5.0)
    canvas.badge(PIVOT, "", 13, "ink", "paper")
    canvas.arrow(bob, bob + min(max(32 * rate, -80), 80) * np.array([np.cos(angle), np.sin(angle)]), "purple", 2.2)
    canvas.dots(bob, "second", size)
    canvas.dots(bob + size * np.array([-0.2, 0.2]), "paint_white", 0.26 * size, alpha=0.55)
    canvas.text((0, TOP), f"$a₁ = {num(round(angle, 2))}$", "blue", 1.1, "below right", gap=0)
    canvas.text((140, TOP), f"$a₂ = {num(round(rate, 2))}$", "purple", 1.1, "below right", gap=0)

    def lifted(point: Array) -> Changes:
        """The angle under the pointer, on the turn that the bob is on. A bob that is held stands still."""
        x, y = point - PIVOT
        turn = (np.arctan2(x, -y) - angle + np.pi) % (2 * np.pi) - np.pi
        return {"a0": [round(angle + turn, 2), 0], STEP: 0}

    canvas.handle("bob", bob, lifted, "second", size=13, release=lambda _: {PLAY: END})


def draw_energy(canvas: Canvas, model: Pendulum, start: Array, a: Array, level: float) -> None:
    """Energies as the heights to which they would lift the bob, so that V is a ceiling that can only sink."""
    v, (left, right) = float(model.v(a)), COLUMN
    energies = np.array([0, v - model.kinetic(a), v, max(model.v(start), v), level, model.barrier])
    *edges, eta, top = np.minimum(PIVOT[1] + ROD * (2 * energies / model.barrier - 1), TOP).tolist()
    canvas.box((left, edges[0]), (right, top), outline="edge", width=1, radius=0)
    canvas.text((right, top), "$2mg\u200al$", "muted", 0.85, "right", gap=2)
    if abs(eta - top) > 12 and eta < TOP - 6:
        canvas.text((right + 4, eta), "$η$", "green", 1.0, "right")
    reach = model.z_limit(v)
    canvas.polygon(on_rod(np.linspace(-1, 1, 33) * (np.pi if reach is None else reach)), "second", 0.12)
    for i, (name, color) in enumerate((("height", "blue"), ("motion", "purple"), ("lost to friction", "faint"))):
        canvas.boxes((left, edges[i]), (right, edges[i + 1]), color, name=name)
    if eta < TOP:
        canvas.line([(left - 4, eta), (right + 4, eta)], "green", 2.4)
    if (ceiling := edges[2]) < TOP - 20:
        canvas.line([(14, ceiling), (left, ceiling)], "second", 1.6, dash="dash")
        canvas.text((14, ceiling), "$V$", "second", 1.1, "left", gap=2)


def pendulum_plane(stage: Stage, model: Pendulum, level: float, path: Array) -> Plot:
    """The view widens in long strides to hold the path, so that it seldom moves."""
    across, up = (15, 3) * 2 ** np.ceil(np.log2(np.fmax(np.abs(path).max(axis=0) / (15, 3), 1)))
    plot = stage.plot("plane", "", ("angle $a₁$", -across, across), ("rate $a₂$", -up, up))
    middle = min(max(0, plot.left), plot.right)
    left, right = max(plot.left, middle - WIDEST), min(plot.right, middle + WIDEST)

    def contours(*levels: float) -> Array:
        return stage.keep(
            (model._replace(damping=0), levels, left, right),
            lambda: np.vstack([model.contour(one, left - 1, right + 1) for one in levels]),
        )

    if right - left < 40:
        plot.line(contours(*(model.barrier * share for share in (0.1, 0.45, 1.6, 2.6))), "edge", 1.0)
    plot.line(contours(model.barrier), "muted", 1.0, name="$V = 2mg\u200al$")
    plot.polygon(contours(level)[:-1], "green", 0.13, name="$V < η$")
    if limit := model.z_limit(level):
        plot.polygon(model.contour(level, 0, 0)[:-1], "green", 0.3)
        plot.key("$G$", "green", "fill", 0.55)
        plot.line([(-limit, 0), (limit, 0)], "green", 4.0, name="$Z$")
    k = np.arange(np.ceil(left / np.pi), right / np.pi)
    size = 8 if len(k) < 24 else 4
    plot.dots(pairs(np.pi * k[k % 2 == 0], 0), "ink", size)
    plot.dots(pairs(np.pi * k[k % 2 == 1], 0), "ink", size, hollow=True)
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
