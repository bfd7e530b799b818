"""The pictures of two networks that learn the same points, one of them with dropout."""

from __future__ import annotations

import math
from collections.abc import Hashable

import numpy as np

from nndgui.demo import Array, Plot, Stage, _, logsig
from nndgui.engine.arrays import padded
from nndgui.engine.deep.dropout import TwoClasses
from nndgui.engine.network import Network
from nndgui.picture.plot import Function
from nndgui.picture.sketch import Dash

NAMES = ("plain", "dropout")
LABELS = (_("without dropout"), _("with dropout"))
COLORS = ("purple", "green")
RADIUS = 0.8
"""Of the circle that holds class 1 before the noise is added."""


def chance(network: Network, x: Array, p: Array) -> Array:
    """The probability of class 1, in single precision, which is plenty for a picture."""
    gaps = TwoClasses(network, p.reshape(-1, 2).astype("f")).gaps(x.astype("f"))
    return logsig(gaps.astype(float)).reshape(p.shape[:-1])


def draw_boundary(
    stage: Stage, name: str, title: str, probability: Function, color: str, cells: int, key: Hashable
) -> Plot:
    plot = stage.plot(name, title, ("$p₁$", -1.5, 1.5), ("$p₂$", -1.5, 1.5), equal=True, link="maps")
    plot.field(probability, limits=(-0.4, 1.4), cells=cells, key=key)
    plot.circle((0, 0), RADIUS, color="ink", width=1.5, dash="dash", name=_("true boundary"))
    plot.contours(probability, levels=[0.5], color=color, width=3.5, fill="", cells=cells, key=key, pin=True)
    plot.key(_("learned boundary"), color, style="")
    return plot


def draw_scores(plot: Plot, values: Array, k: int, now: Array) -> None:
    """Curves through the steps that were scored, bold as far as step k.

    The last two axes of `values` and `now` are the network, and the training or test set.
    """
    plot.key(_("test"), "muted", style="")
    plot.key(_("training"), "muted", style="dot")
    scored = np.flatnonzero(np.isfinite(values[:, 0, 0]))
    past = scored[scored < k]
    dashes: tuple[Dash, Dash] = ("dot", "")
    for i, color in enumerate(COLORS):
        for j, dash in enumerate(dashes):
            plot.curve(scored, values[scored, i, j], color=color, width=1.5, dash=dash, alpha=0.3, pin=True)
            plot.curve(np.append(past, k), np.append(values[past, i, j], now[i, j]), color=color, dash=dash)
            if now[i, j] >= plot.bottom:
                plot.dots((k, now[i, j]), color=color)
            else:
                plot.dots(plot.offset((k, plot.bottom), -5, 5), color=color, size=9, shape="down")
        plot.label((k, now[i, 1]), LABELS[i], color=color, side="above left")


def draw_mask(stage: Stage, mask: Array) -> None:
    side = math.ceil(len(mask) ** 0.5)
    rows = math.ceil(len(mask) / side)
    title = _("Neurons on in the next step: {on} of {all}").format(on=mask.sum(), all=len(mask))
    canvas = stage.canvas("mask", title, 100, 100 * rows / side)
    lit = padded(mask + 1, rows * side).reshape(rows, side) - 1  # a cell without a neuron is −1, and stays empty
    canvas.cells(lit, (0, 0), (100, canvas.height), colors=("grid", COLORS[1]))
