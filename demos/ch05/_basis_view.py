"""How a vector's coefficients are read off with the reciprocal basis, and how they build it up again."""

from __future__ import annotations

from itertools import product

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, unit
from nndgui.model.notation import num, sub
from nndgui.picture import Panel, Plot
from nndgui.picture.vectors import draw_lattice, kept_in_view

from ._space import COLORS

COUNTS = np.arange(-6, 7)


def draw_scale(plot: Plot, step: Array, other: Array, color: str, taken: float) -> None:
    """A line with its multiples of `step` numbered where there is room. The place `taken` has a label already.

    If the line of `other` runs close by, the numbers stand on the side away from it.
    """
    plot.straight((0, 0), step, color, 1.3, alpha=0.55)
    pixel = (plot.right - plot.left) / plot.area.w * plot.scale
    if norm(step) > 24 * pixel:
        marks, side = np.outer(COUNTS, step), pixel * perpendicular(unit(step))
        plot.segments(marks - 4 * side, marks + 4 * side, color, 1.6)
        close = abs(unit(step) @ unit(other)) > 0.9
        for count, mark in zip(COUNTS.tolist(), marks, strict=True):
            if count and abs(count - taken) * norm(step) > 24 * pixel and plot.area.grown(-16).holds(*plot.px(mark)[0]):
                toward = np.sign((mark @ other) * (side @ other)) if close else 1
                plot.text(mark - 12 * toward * side, num(count), color, 0.85)


def draw_reading(plot: Plot, reciprocal: Array, x: Array, i: int) -> None:
    """rᵀx is where x falls on a ruler along r, whose marks are 1/‖r‖ apart."""
    r, color = reciprocal[i], COLORS[i]
    step = r / (r @ r)
    foot = (r @ x) * step
    draw_scale(plot, step, reciprocal[1 - i], color, float(r @ x))
    plot.line([x, foot], color, 1.8, dash="dot")
    plot.right_angle(foot, unit(x - foot), -unit(foot), color)
    plot.dots(foot, color, 10, shape="diamond")
    text = f"$𝐫{sub(i + 1)}ᵀ𝐱 = {num(r @ x, 3)}$"
    plot.label(foot, text, color, 1.1, "left" if foot[0] < x[0] else "below right", gap=12, bold=True)


def draw_expansion(panel: Panel, basis: Array, coefficients: Array) -> None:
    """The parts of the vector from tip to tail, on the grid of the basis or in the box that they span."""
    parts = coefficients[:, None] * basis
    if isinstance(panel, Plot):
        draw_lattice(panel, basis, "faint", 0.6)
        panel.polygon([(0, 0), parts[0], parts.sum(axis=0), parts[1]], "purple", 0.08)
        for v, other, color in zip(basis, basis[::-1], COLORS, strict=False):
            draw_scale(panel, v, other, color, 1)
    else:
        corners = np.array(list(product((0, 1), repeat=3)))
        for axis, part in enumerate(parts):
            starts = corners[corners[:, axis] == 0] @ parts
            panel.segments(starts, starts + part, "teal", alpha=0.4)
    for i, (end, part) in enumerate(zip(parts.cumsum(axis=0), parts, strict=True)):
        panel.line([end - part, end], COLORS[i], 10, alpha=0.25, pin=True)
        panel.arrow(end - part, end, COLORS[i], 2.2)
        near, far = (end, end - part) if i else (end - part, end)  # the origin and the vector's tip are in view
        middle = (near + kept_in_view(panel, near, far)) / 2
        text = f"${num(coefficients[i], 3)}𝐯{sub(i + 1)}$"
        panel.label(middle, text, COLORS[i], 1.15, "above left" if i else "below right", gap=9, bold=True)
