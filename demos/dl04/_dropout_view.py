"""The picture of two networks that learn the same points, one of them with dropout."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.dropout import TwoClasses, outgoing
from nndgui.engine.network import Network
from nndgui.engine.transfer import logsig
from nndgui.model.notation import tint
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.history import history
from nndgui.picture.sketch import Dash

from ..dl02._examples import draw_examples, edit_examples

if TYPE_CHECKING:
    from .dl4do import DropoutDemo, Step

NAMES, COLORS = ("plain", "dropout"), ("purple", "green")
RADIUS = 0.8


def _chance(network: Network, x: Array, p: Array) -> Array:
    """Of class 1, in single precision, which is plenty for a picture."""
    gaps = TwoClasses(network, p.reshape(-1, 2).astype("f")).gaps(x.astype("f"))
    return logsig(gaps.astype(float)).reshape(p.shape[:-1])


def _curves(plot: Plot, values: Array, k: int, now: Array) -> None:
    """Through the steps that were scored, boldly as far as step k. Both arrays end in network and set of examples."""
    scored = np.flatnonzero(np.isfinite(values[:, 0, 0]))
    past = scored[scored < k]
    for j, i in np.ndindex(2, 2):
        dash: Dash = "" if j else "dot"
        plot.curve(scored, values[scored, i, j], COLORS[i], 1.5, dash=dash, alpha=0.3, pin=True)
        plot.curve(np.append(past, k), np.append(values[past, i, j], now[i, j]), COLORS[i], dash=dash)
        if now[i, j] >= plot.bottom:
            plot.dots((k, now[i, j]), COLORS[i])
        else:
            plot.dots(plot.offset((k, plot.bottom), -5, 5), COLORS[i], 9, shape="down")


def draw(demo: DropoutDemo, stage: Stage, at: Moment[Step]) -> None:
    if stage.is_wide():
        rows = (f"plain dropout {name}" for name in ("loss", "wrong", "mask"))
        stage.layout(*rows, widths=(1, 1, 0.72), heights=(1, 1, 0.75))
    else:
        stage.layout(
            "plain plain dropout dropout", "loss wrong wrong mask", widths=(1.5, 0.5, 0.9, 1.1), heights=(1.75, 1)
        )
    pair, network, cells = at.step.pair, demo.network, 48 if demo.neurons <= 200 else 36
    axes = ("$p₁$", -1.5, 1.5), ("$p₂$", -1.5, 1.5)
    for i, (name, title) in enumerate(zip(NAMES, ("Plain", "Dropout"), strict=True)):
        train, test = pair.scores[i, :, 1]
        heading = f"{tint(COLORS[i], title)}: {train:.0%} wrong in training, {test:.0%} in test"
        plot, chance = stage.plot(name, heading, *axes, equal=True, link="maps"), partial(_chance, network, pair.x[i])
        plot.field(chance, limits=(-0.15, 1.15), cells=cells, key=(pair, i))
        plot.circle((0, 0), RADIUS, "muted", 1.5, dash="dash")
        plot.contours(chance, [0.5], "ink", 2, fill="", cells=cells, key=(pair, i), pin=True)
        if i and demo.thinned and demo.keep:
            thinned = partial(_chance, network, pair.x[1] * outgoing(network, at.step.mask / demo.keep))
            plot.contours(thinned, [0.5], COLORS[1], 2.5, fill="", cells=cells, key=(pair, at.k, "thinned"))
        draw_examples(plot, *demo.examples, (0, 1), 7)
        edit_examples(plot, f"{name} point", *demo.examples, (0, 1), least=1)
        plot.handle(f"{name} probe", demo.p, lambda p: {"p": p}, "ink", size=11, label=f"{chance(demo.p):.0%}")

    scores = at.series("scores")
    top = span(scores[..., 0], least=(0.1, 1), log=True)[1]
    plot = history(stage, at, "loss", "Loss", [], log=True, limits=(0.01, top))
    plot.key("test", "muted", "")
    plot.key("training", "muted", "dot")
    _curves(plot, scores[..., 0], pair.k, pair.scores[..., 0])
    plot = history(stage, at, "wrong", "Wrong (%)", [], limits=span(100 * scores[..., 1], least=(0, 50)))
    _curves(plot, 100 * scores[..., 1], pair.k, 100 * pair.scores[..., 1])

    mask = at.step.mask
    side = math.ceil(len(mask) ** 0.5)
    rows = math.ceil(len(mask) / side)
    canvas = stage.canvas("mask", f"{mask.sum()} of {len(mask)} neurons on", 100, 100 * rows / side)
    lit = padded(mask + 1, rows * side).reshape(rows, side) - 1
    canvas.cells(lit, (0, 0), (100, canvas.height), ("grid", COLORS[1]))
