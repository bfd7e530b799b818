"""The swinging pendulum, beside a column of its energy."""

from __future__ import annotations

import numpy as np

from nndgui.demo import END, PLAY, STEP, Array, Canvas, Changes, Stage, _, pairs, pgettext
from nndgui.engine.dynamics.stability import Pendulum
from nndgui.picture.colors import legible

from ..families.flow import Now, states

PIVOT, ROD = np.array([124.0, 126.0]), 106.0
COLUMN, TOP = (242, 270), 272
"""The sides of the column of energy, and where it is cut off."""
STROBE = 7
"""How many earlier positions of the bob fade away behind it."""


def on_rod(angle: Array | float, radius: float = ROD) -> Array:
    return PIVOT + radius * pairs(np.sin(angle), -np.cos(angle))


def draw_pendulum(stage: Stage, at: Now, model: Pendulum) -> None:
    title = _("Friction removes energy") if model.damping else _("Without friction, no energy is lost")
    canvas = stage.canvas("pendulum", title, 330, TOP)
    a = states(at)
    (angle, rate), size = a[at.k].tolist(), 22 + 9 * min(model.mass, 4) ** 0.5
    bob, start = on_rod(np.array([angle, a[0, 0]]))
    canvas.circle(PIVOT, ROD, color="edge", width=1.2)
    canvas.line([PIVOT, PIVOT - (0, ROD)], color="faint", width=1.0, dash="dash")
    draw_energy(canvas, model, a[0], a[at.k])
    canvas.line([PIVOT, start], color="second", width=1.2, dash="dot")
    turns = np.linspace(0, min(max(angle, -20), 20), 8 + int(min(abs(angle), 20) * 8))
    canvas.line(PIVOT + (24 + 1.3 * np.abs(turns))[:, None] * (on_rod(turns, 1) - PIVOT), color="blue", width=2.2)
    for age in range(min(STROBE, at.k), 0, -1):
        canvas.dots(on_rod(a[at.k - age, 0]), color="second", size=size, alpha=round(0.3 * (1 - age / (STROBE + 1)), 2))
    canvas.line([PIVOT, bob], color="paint_steel", width=5.0)
    canvas.badge(PIVOT, "", size=13, color="ink", fill="paper")
    canvas.arrow(
        bob, bob + min(max(32 * rate, -80), 80) * np.array([np.cos(angle), np.sin(angle)]), color="purple", width=2.2
    )
    canvas.dots(bob, color="second", size=size)
    canvas.dots(bob + size * np.array([-0.2, 0.2]), color="paint_white", size=0.26 * size, alpha=0.55)

    def lifted(point: Array) -> Changes:
        """The angle under the pointer, on the turn that the bob is on. A bob that is held stands still."""
        x, y = point - PIVOT
        turn = (np.arctan2(x, -y) - angle + np.pi) % (2 * np.pi) - np.pi
        return {"a0": [round(angle + turn, 2), 0], STEP: 0}

    canvas.handle("bob", bob, lifted, color="second", size=13, release=lambda _point: {PLAY: END})


def draw_energy(canvas: Canvas, model: Pendulum, start: Array, a: Array) -> None:
    """Energies as the heights to which they would lift the bob, so that V is a ceiling that can only sink."""
    v, (left, right) = float(model.v(a)), COLUMN
    energies = np.array([0, v - model.kinetic(a), v, max(model.v(start), v), model.barrier])
    *edges, top = np.minimum(PIVOT[1] + ROD * (2 * energies / model.barrier - 1), TOP).tolist()
    canvas.box((left, edges[0]), (right, top), outline="edge", width=1, radius=0)
    canvas.text(((left + right) / 2, max(top, edges[-1])), _("energy"), side="above", gap=4, bold=True)
    reach = model.z_limit(v)
    canvas.polygon(on_rod(np.linspace(-1, 1, 33) * (np.pi if reach is None else reach)), color="second", alpha=0.12)
    parts = (pgettext("energy", "height"), "blue"), (_("motion"), "purple"), (_("lost"), "faint")
    for i, (name, color) in enumerate(parts):
        canvas.boxes((left, edges[i]), (right, edges[i + 1]), color=color)
        if edges[i + 1] - edges[i] > 6:
            middle = (edges[i] + edges[i + 1]) / 2
            canvas.text((right, middle), name, color=legible(color), side="right", gap=4, bold=True, fit=58)
    if (ceiling := edges[2]) < TOP - 20:
        canvas.line([(14, ceiling), (left, ceiling)], color="second", width=1.6, dash="dash")
        canvas.text((14, ceiling), "$V$", color="second", size=1.1, side="left", gap=2)
