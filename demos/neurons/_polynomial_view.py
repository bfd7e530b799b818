"""Residuals as real squares, and the linear neuron whose inputs are the powers of p."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import num, sub, sup
from nndgui.picture import Plot, Stage
from nndgui.picture.sketch import pairs


def power(k: int) -> str:
    return "" if k == 0 else "p" if k == 1 else "p" + sup(k)


def draw_squares(plot: Plot, points: Array, a: Array, color: str) -> None:
    """They are square on the screen, whatever the scales of the axes, and lie toward the middle of the plot."""
    p, t = points.T
    aspect = (plot.right - plot.left) / plot.area.w * plot.area.h / (plot.top - plot.bottom)
    side = np.abs(t - a) * aspect * np.where(p > (plot.left + plot.right) / 2, -1, 1)
    plot.boxes(points, pairs(p + side, a), color, 0.13)
    plot.segments(points, pairs(p, a), color, 1.3)


def draw_neuron(stage: Stage, x: Array, color: str) -> None:
    """The bias is the weight of a constant input 1."""
    canvas = stage.canvas("neuron", "", 250, max(34 * len(x), 76), stretch=True)
    middle = canvas.height / 2
    canvas.arrow((195, middle), (246, middle), "ink", 1.6)
    canvas.text((230, middle), "$a$", side="above")
    for k, y in enumerate(middle + 34 * ((len(x) - 1) / 2 - np.arange(len(x)))):
        canvas.line([(32, y), (44, y), (np.nan, y), (140, y), (148, y), (195, middle)], color, 1.6)
        canvas.dots((32, y), "ink", 7)
        canvas.text((14, y), f"${power(k) or 1}$", size=1.1)
        symbol = f"w{sub(k)}" if k else "b"
        canvas.text((92, y), f"${symbol} = {num(x[k], 3)}$", color, fit=86)
    canvas.badge((195, middle), "Σ", 30)
