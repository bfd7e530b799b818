"""The pictures of a signal and a gradient on their way through many layers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Plot, Stage, _, num, pairs, span, sup, tint
from nndgui.engine.deep.signal_flow import rms

from ._layers import OUTPUT_RANGE, draw_histogram

BINS, REACH = 25, 3.5
"""A layer's own histograms reach so many times its RMS."""
SIGNAL, GRADIENT = "accent", "second"


class Look(NamedTuple):
    """What one layer holds."""

    outputs: Array
    """The histogram of its outputs, on the scale that all layers share."""
    a: Array
    g: Array
    """The histograms of its outputs and of their gradient, each in units of its own RMS."""
    a_rms: float
    g_rms: float
    w: Array
    gradient: Array
    """That of W, divided by its largest element."""
    saturated: float


def tiny(value: float) -> str:
    """A number that may truly be far below rounding noise, or have overflowed."""
    if 0 < value < 1e-12:
        return "10" + sup(round(math.log10(value)))
    return "∞" if math.isnan(value) else num(value, 2)


def draw_sizes(
    stage: Stage, layers: int, signals: Sequence[Array], gradients: Sequence[Array], rival_name: str
) -> None:
    """Each sequence holds the sizes with the chosen weights, and then those with the rival's.

    Both plots are read from left to right, so the gradient's starts at the last layer.
    """
    stage.layout("sizes gradients")
    lo, hi = span([1], *signals, *gradients, least=(0.1, 10), log=True)
    y = Axis(_("size (RMS)"), lo, hi, log=True)
    forward = _("The signal goes from the input to the last layer")
    backward = _("The gradient goes back from the last layer")
    for name, title, x, color, (own, rival) in (
        ("sizes", forward, Axis(_("layer"), 0, layers, whole=True), SIGNAL, signals),
        ("gradients", backward, Axis(_("layer"), layers, 0, whole=True), GRADIENT, gradients),
    ):
        plot = stage.plot(name, tint(color, title), x, y)
        _curve(plot, rival, "good", rival_name, is_own=False)
        _curve(plot, own, color, _("with the chosen weights"), is_own=True)


def _curve(plot: Plot, sizes: Array, color: str, label: str, *, is_own: bool) -> None:
    if not len(sizes):
        return
    points = pairs(np.arange(len(sizes)), np.clip(np.nan_to_num(sizes, nan=plot.y.hi), plot.y.lo, plot.y.hi))
    plot.line(points, color=color, width=4 if is_own else 2.5, dash="" if is_own else "dash", pin=is_own)
    plot.label(
        points[len(points) // 2],
        label,
        color=color,
        size=1.15,
        side="below left" if is_own else "below right",
        bold=True,
    )


def draw_outputs(stage: Stage, layers: int, looks: Sequence[Look], transfer: str) -> Plot:
    """A histogram for each layer, drawn to both sides of its place."""
    lo, hi = OUTPUT_RANGE[transfer]
    title = _("The histogram of each layer's outputs")
    plot = stage.plot("outputs", title, Axis(_("layer"), 0, layers + 0.6, whole=True), ("$a$", lo, hi))
    if not looks:
        return plot
    shares = np.array([look.outputs for look in looks])
    # Half of poslin's outputs are 0. That bin is cut off, or it would leave the others too thin to see.
    widest = (shares[:, 1:] if transfer == "poslin" else shares).max(axis=1, keepdims=True)
    half = 0.46 * np.minimum(shares / np.maximum(widest, 0.02), 1)
    middle, edges = np.arange(1, len(looks) + 1)[:, None], np.linspace(lo, hi, BINS + 1)
    seen = half.ravel() > 0.01
    plot.boxes(pairs(middle - half, edges[:-1])[seen], pairs(middle + half, edges[1:])[seen], color=SIGNAL, alpha=0.8)
    if transfer in ("poslin", "purelin") and shares[:, -1].max() > 0.1:
        plot.label((plot.right, edges[-2]), f"$≥ {num(hi)}$", color=SIGNAL, side="below left")
    return plot


def draw_histograms(stage: Stage, m: int, look: Look | None) -> None:
    stage.layout("a g")
    titles = {"a": _("Outputs of layer {m}"), "g": _("Their gradient")}
    for name, color in (("a", SIGNAL), ("g", GRADIENT)):
        shares, size = (getattr(look, name), getattr(look, f"{name}_rms")) if look else (np.zeros(BINS), 1.0)
        x = Axis(f"× {tiny(size)}", -REACH, REACH, ticks={-3.0: "−3", 0.0: "0", 3.0: "3"})
        plot = stage.plot(name, titles[name].format(m=m), x, Axis("", 0, 1.05 * shares.max(), ticks={}))
        draw_histogram(plot, -REACH, REACH, shares, color)


def draw_matrices(stage: Stage, m: int, look: Look | None) -> None:
    stage.layout("w gradient")
    titles = {"w": _("Each row of ${w}$ is one neuron"), "gradient": _("Each row of its gradient changes one neuron")}
    for name, title in titles.items():
        canvas = stage.canvas(name, title.format(w=f"𝐖{sup(m)}"), 100, 100)
        if look:
            values = getattr(look, name)
            reach = min(3 * rms(values), float(np.abs(values).max())) or 1.0
            canvas.image(values, (0, 0), (100, 100), limits=(-reach, reach))
        canvas.box((0, 0), (100, 100), outline="edge", width=1, radius=0)
