"""Residuals as real squares, and the linear neuron whose inputs are the powers of p."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Plot, Stack, Stage, _, network_diagram, num, pairs, sup


def power(k: int) -> str:
    return "" if k == 0 else "p" if k == 1 else "p" + sup(k)


def _aspect(plot: Plot) -> float:
    """The width that is as long on the screen as a height of 1."""
    return (plot.right - plot.left) / plot.area.w * plot.area.h / (plot.top - plot.bottom)


def draw_mean_square(plot: Plot, mse: float, color: str) -> None:
    """A solid square in the upper left corner, whose area is the mean of the areas of the errors' squares."""
    corner = plot.offset((plot.left, plot.top), 10, -10)
    size = np.sqrt(mse) * np.array([_aspect(plot), -1])
    plot.boxes(corner, corner + size, color=color, alpha=0.7)
    beside = (min(corner[0] + size[0], plot.right), corner[1])
    text = _("mean square: {mse}").format(mse=num(mse, digits=3))
    plot.label(beside, text, color=color, size=1.3, side="below right", bold=True)


def draw_squares(plot: Plot, points: Array, a: Array, color: str) -> None:
    """They are square on the screen, whatever the scales of the axes, and lie toward the middle of the plot."""
    p, t = points.T
    side = np.abs(t - a) * _aspect(plot) * np.where(p > (plot.left + plot.right) / 2, -1, 1)
    plot.boxes(points, pairs(p + side, a), color=color, alpha=0.09)
    far_corners = pairs(p + side, t), pairs(p + side, a)
    edges = np.vstack([points, *far_corners]), np.vstack([*far_corners, pairs(p, a)])
    plot.segments(*edges, color=color, width=1, alpha=0.3)
    plot.segments(points, pairs(p, a), color=color, width=2.4)


def draw_neuron(stage: Stage, x: Array) -> None:
    """`x` is the bias and then the weights. Without weights, the neuron still has the input p."""
    w = x[1:] if len(x) > 1 else np.zeros(1)
    inputs = [f"${power(k + 1)}$" for k in range(len(w))]
    title = _("The inputs of the neuron are powers of $p$")
    network_diagram(stage, "neuron", title, [Stack(w, x[0], "purelin")], names=(inputs, ()))
