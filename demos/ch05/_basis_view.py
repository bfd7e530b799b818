"""How a vector's coefficients are read off with the reciprocal basis, and how they build it up again."""

from __future__ import annotations

from itertools import product

import numpy as np

from nndgui.demo import Array, Panel, Plot, norm, num, sub, unit
from nndgui.engine.arrays import perpendicular
from nndgui.picture.diagrams.vectors import draw_lattice, kept_in_view

from ._space import COLORS

COUNTS = np.arange(-6, 7)
NUMBER_ROOM = 24
"""The nominal pixels that a number on a ruler needs."""


def draw_ruler(plot: Plot, step: Array, color: str, taken: float) -> None:
    """A line with its multiples of `step` numbered where there is room. The place `taken` has a label already."""
    plot.straight((0, 0), step, color=color, width=1.3, alpha=0.55)
    pixel = (plot.right - plot.left) / plot.area.w * plot.scale
    if norm(step) <= NUMBER_ROOM * pixel:
        return
    marks, side = np.outer(COUNTS, step), pixel * perpendicular(unit(step))
    plot.segments(marks - 4 * side, marks + 4 * side, color=color, width=1.6)
    for count, mark in zip(COUNTS.tolist(), marks, strict=True):
        free = abs(count - taken) * norm(step) > NUMBER_ROOM * pixel
        if count and free and plot.area.grown(-16).holds(*plot.px(mark)[0]):
            plot.text(mark - 12 * side, num(count), color=color, size=0.9)


def draw_reading(plot: Plot, reciprocal: Array, x: Array, i: int) -> None:
    """rᵀx is where x falls on a ruler along r, whose marks are 1/‖r‖ apart."""
    r, color = reciprocal[i], COLORS[i]
    step = r / (r @ r)
    foot = (r @ x) * step
    draw_ruler(plot, step, color, float(r @ x))
    plot.line([x, foot], color=color, width=2.4, dash="dash")
    plot.right_angle(foot, unit(x - foot), -unit(foot), color=color)
    plot.dots(foot, color=color, size=13, shape="diamond")
    text = f"$𝐫{sub(i + 1)}ᵀ𝐱 = {num(r @ x, 3)}$"
    plot.label(foot, text, color=color, size=1.45, side="left" if foot[0] < x[0] else "below right", gap=12, bold=True)


def draw_expansion(panel: Panel, basis: Array, coefficients: Array) -> None:
    """The parts of the vector from tip to tail, on the grid of the basis or in the box that they span."""
    parts = coefficients[:, None] * basis
    if isinstance(panel, Plot):
        draw_lattice(panel, basis, "faint", 0.8)
        panel.polygon([(0, 0), parts[0], parts.sum(axis=0), parts[1]], color="purple", alpha=0.08)
    else:
        corners = np.array(list(product((0, 1), repeat=3)))
        for axis, part in enumerate(parts):
            starts = corners[corners[:, axis] == 0] @ parts
            panel.segments(starts, starts + part, color="teal", alpha=0.4)
    for i, (end, part) in enumerate(zip(parts.cumsum(axis=0), parts, strict=True)):
        panel.line([end - part, end], color=COLORS[i], width=13, alpha=0.25, pin=True)
        panel.arrow(end - part, end, color=COLORS[i], width=2.2)
        near, far = (end, end - part) if i else (end - part, end)  # the origin and the vector's tip are in view
        middle = (near + kept_in_view(panel, near, far)) / 2
        text = f"${num(coefficients[i], digits=3)} 𝐯{sub(i + 1)}$"
        panel.label(
            middle, text, color=COLORS[i], size=1.45, side="above left" if i else "below right", gap=9, bold=True
        )
