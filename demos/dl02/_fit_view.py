"""The pictures of a network that fits a round hill: what its last layer adds up, and what comes out."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Canvas, Stack, Stage, _, network_diagram, num, tint
from nndgui.engine.network import Layer
from nndgui.picture.contours import grid

from ._levels import level_lines

SIDE = 21
PLANE = grid(np.linspace(-2, 2, SIDE), np.linspace(2, -2, SIDE))
GRID = PLANE.reshape(-1, 2)
"""The training inputs, with the top row first."""
LEVELS = (-0.8, -0.4, 0.0, 0.4, 0.8)
CAPTION, SIGN = 24, 36
"""The room under the maps for their captions, and between them for an arrow."""


class Fitted(NamedTuple):
    """One network at one step, with its signals and errors for all training inputs."""

    name: str
    color: str
    layers: list[Layer]
    errors: Array

    @property
    def worst(self) -> float:
        return float(np.abs(self.errors).max())


def _neuron_map(canvas: Canvas, a: Array, middle: Array, half: float) -> None:
    """One neuron's output over the plane, in shades from its least to its greatest."""
    corners = middle - half, middle + half
    canvas.image(a.reshape(SIDE, SIDE), *corners, colors="shade", limits=(a.min(), a.max()), alpha=0.8, smooth=True)
    canvas.box(*corners, outline="muted", width=1, radius=0)


def _neuron_maps(canvas: Canvas, outputs: Array, middle: Array, width: float, height: float) -> None:
    """A map for each column of `outputs`, in the rows that make them largest."""
    count = outputs.shape[1]
    columns = max(range(count, 0, -1), key=lambda n: min(width / n, height / math.ceil(count / n)))
    rows = math.ceil(count / columns)
    pitch = min(width / columns, height / rows)
    for j, a in enumerate(outputs.T):
        row, column = divmod(j, columns)
        place = np.array([column - (columns - 1) / 2, (rows - 1) / 2 - row])
        _neuron_map(canvas, a, middle + pitch * place, 0.46 * pitch)


def draw_sum(stage: Stage, title: str, fitted: Fitted, error_scale: float) -> None:
    """From left to right: the last hidden layer's outputs, their weighted sum, and its error."""
    name = f"{fitted.name}_sum"
    canvas = stage.full_canvas(name, title, 420, 110)
    side = min(canvas.height - CAPTION, 0.28 * canvas.width)
    half, y = side / 2, (canvas.height + CAPTION) / 2
    error = np.array([canvas.width - half - 2, y])
    output = error - (side + SIGN / 2, 0)
    parts_width = output[0] - half - SIGN
    parts = np.array([parts_width / 2, y])

    def caption(middle: Array, text: str, room: float, color: str = "ink") -> None:
        canvas.text(middle - (0, half), text, color=color, size=1.05, side="below", bold=color != "ink", fit=room)

    caption(parts, _("outputs of the last hidden layer"), parts_width)
    caption(output, _("their weighted sum"), side)
    canvas.arrow((parts_width + 4, y), (parts_width + SIGN - 4, y), color="ink")
    *_earlier, hidden, last = fitted.layers
    _neuron_maps(canvas, hidden.a, parts, parts_width, side)

    a = last.a.reshape(SIDE, SIDE)
    canvas.image(a, output - half, output + half, colors="terrain", limits=(-1.1, 1.1), smooth=True)
    canvas.line(output + level_lines(PLANE, a, LEVELS) * side / 4.2, color="paint_black", width=1, alpha=0.7)
    errors = fitted.errors.reshape(SIDE, SIDE)
    canvas.image(errors, error - half, error + half, limits=(-error_scale, error_scale), smooth=True)
    canvas.box(error - half, error + half, outline="muted", width=1, radius=0)
    caption(error, _("error, at most {error}").format(error=num(fitted.worst, 2)), side, fitted.color)


def draw_error(stage: Stage, title: str, fitted: Fitted, rmse: float, error_scale: float) -> None:
    """The error over the plane, seen from above. The better the fit, the less color there is."""
    canvas = stage.canvas(f"{fitted.name}_error", tint(fitted.color, title), 300, 390)
    corners = (0, 36), (300, 336)
    canvas.image(fitted.errors.reshape(SIDE, SIDE), *corners, limits=(-error_scale, error_scale), smooth=True)
    canvas.box(*corners, outline="muted", width=1, radius=0)
    heading = _("RMS error: {error}").format(error=num(rmse, 2))
    canvas.text((150, 362), heading, color=fitted.color, size=1.8, bold=True, fit=296)
    for x, color, meaning in ((20, "positive", _("fit too low")), (170, "negative", _("fit too high"))):
        canvas.boxes((x, 9), (x + 14, 23), color=color, alpha=1.0)
        canvas.text((x + 14, 16), meaning, size=1.1, side="right", fit=110)


def draw_network(stage: Stage, fitted: Fitted, biases: list[Array]) -> None:
    """The network, with each neuron's output over the plane in place of its transfer function."""

    def stack(layer: Layer, b: Array) -> Stack:
        def picture(canvas: Canvas, i: int, middle: Array, half: float) -> None:
            _neuron_map(canvas, layer.a[:, i], middle, half)

        return Stack(layer.w, b, "purelin" if layer is fitted.layers[-1] else "logsig", picture=picture)

    layers = [stack(layer, b) for layer, b in zip(fitted.layers, biases, strict=True)]
    network_diagram(stage, "network", _("The second layer turns straight ridges into rings"), layers)
