"""The picture of a network's response near one input, and of four explanations of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.attribution import output_gradient
from nndgui.model.notation import num
from nndgui.picture import Stage, sign_color
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid
from nndgui.picture.sketch import pairs

from ..dl02._radial import draw_links

if TYPE_CHECKING:
    from .dl9lnr import LinearizedResponse

METHODS = {"saliency": "Saliency", "integrated": "Integrated", "lrp": "LRP", "deeplift": "DeepLIFT"}
PASSED_BACK = {
    "saliency": "Gradient $∂n/∂a$",
    "integrated": "Mean gradient on the path",
    "lrp": "Relevance",
    "deeplift": "Multipliers $Δn/Δa$",
}
INPUT_COLORS = ("green", "purple")
FLAT = 1e-9
"""A gradient shorter than this is rounding noise, and has no direction."""


def draw(demo: LinearizedResponse, stage: Stage) -> None:
    view = demo.view
    if stage.is_wide(2.25):
        stage.layout(f"plane {view} shares", f"plane {view} network", widths=(1.05, 0.95, 1.1), heights=(1.1, 1))
    else:
        stage.layout(f"plane {view} {view}", "shares shares network", widths=(1, 0.18, 0.82), heights=(1.45, 1))
    _plane(demo, stage)
    (_surface if demo.view == "surface" else _cut)(demo, stage)
    _shares(demo, stage)
    _network(demo, stage)


def _axes(demo: LinearizedResponse) -> tuple[tuple[str, float, float], tuple[str, float, float]]:
    lo, hi = demo.limits
    return ("$p₁$", lo, hi), ("$p₂$", lo, hi)


def _plane(demo: LinearizedResponse, stage: Stage) -> None:
    plot, c = stage.plot("plane", "", *_axes(demo), square=True), demo.winner
    key, width, gradient = (demo.network, demo.x.tobytes(), c), np.ptp(demo.limits), demo.tangent[0]

    def lead(p: Array) -> Array:
        """How far the winner's net input is above its rivals', or for a lone output above 0."""
        n = demo.last(p).n
        return (n[:, c] - (np.delete(n, c, axis=1).max(axis=1) if n.shape[1] > 1 else 0)).reshape(p.shape[:-1])

    plot.contours(demo.output, np.linspace(0.1, 0.9, 9), "edge", fill="soft", key=key)
    plot.contours(lead, [0.0], "ink", 2.5, fill="", key=(key, "boundary"), pin=True)
    plot.key("decision boundary", "ink", "")
    middles = np.linspace(demo.limits[0], demo.limits[1], 15)[1::2]
    spots = grid(middles, middles).reshape(-1, 2)
    g = output_gradient(demo.network, demo.x, spots, c)
    lengths = np.hypot(g[:, 0], g[:, 1])
    way = width / 30 * g[lengths > FLAT] / lengths[lengths > FLAT, None]
    plot.arrows(spots[lengths > FLAT] - way, spots[lengths > FLAT] + way, "muted")
    if norm(gradient) >= FLAT:
        plot.contours(demo.output, [float(demo.output(demo.p))], "green", 2, fill="", dash="dash", key=key)
        plot.key("through $𝐩$", "green", "dash")
        plot.arrow(demo.p, demo.p + width / 6 * gradient / norm(gradient), "green", 3)
    plot.line([demo.baseline, demo.p], "muted", 1.5, dash="dot")
    if demo.path_points <= 12:
        plot.dots(np.linspace(demo.baseline, demo.p, demo.path_points), "muted", 7)
    plot.background("place the input", place=lambda p: {"p": p}, snap=_snap(demo))
    plot.handle(
        "baseline",
        demo.baseline,
        lambda p: {"baseline": p},
        "muted",
        label="$\\bar{𝐩}$",
        shape="diamond",
        size=12,
        snap=_snap(demo),
    )
    plot.handle("input", demo.p, lambda p: {"p": p}, "green", label="$𝐩$", snap=_snap(demo))


def _snap(demo: LinearizedResponse) -> float:
    return nice(np.ptp(demo.limits) / 200)


def _surface(demo: LinearizedResponse, stage: Stage) -> None:
    box = stage.space("surface", "", *_axes(demo), ("$a$", 0, 1))
    box.surface(demo.output, key=(demo.network, demo.x.tobytes(), demo.winner))
    gradient, offset = demo.tangent
    if np.isfinite(gradient).all():
        box.plane(np.append(gradient, -1), offset, "green", 0.22, name="tangent plane")
    box.dots(box.inside((*demo.p, demo.output(demo.p))), "ink", 11)


def _cut(demo: LinearizedResponse, stage: Stage) -> None:
    (gradient, offset), reach = demo.tangent, np.ptp(demo.limits) / 2
    flat = not norm(gradient) >= FLAT
    way = np.array([1.0, 0.0]) if flat else gradient / norm(gradient)
    plot = stage.plot(
        "cut", "", (f"from $𝐩$ along {'$p₁$' if flat else 'the gradient'}", -reach, reach), ("$a$", -0.05, 1.05)
    )
    along = plot.across()
    line = demo.p + along[:, None] * way
    plot.curve(along, demo.output(line), "accent", 3, name="network", pin=True)
    plot.curve(along, line @ gradient + offset, "green", 2, name="one neuron")
    plot.dots((0, demo.output(demo.p)), "ink", 11)


def _short(value: float) -> str:
    return num(value if abs(value) >= 0.01 else round(value, 4), 3)


def _shares(demo: LinearizedResponse, stage: Stage) -> None:
    """Each method's two shares, and their sum beside what it is meant to add up to."""
    canvas = stage.canvas("shares", "Share of each input", 380, 160, stretch=True)
    n = demo.net(demo.p)
    rise = n - demo.net(demo.baseline)
    shares = np.round([one.shares for one in demo.explanations.values()], 10)
    unit, heights = 42 / (np.abs(shares).max() or 1.0), 124 - 35 * np.arange(4)
    for x, heading in ((274, "sum"), (340, "should be")):
        canvas.text((x, 151), heading, "muted", 0.85)
    for (method, name), pair, y in zip(METHODS.items(), shares, heights, strict=True):
        if method == demo.method:
            canvas.box((0, y - 17), (380, y + 17), "accent", 0.1)
        canvas.text((2, y), name, size=0.95, side="right", bold=method == demo.method)
        for share, at, color, symbol in zip(pair, (y + 7.5, y - 7.5), INPUT_COLORS, ("$p₁$", "$p₂$"), strict=True):
            canvas.boxes((158, at - 6), (158 + unit * share, at + 6), color, name=symbol)
            canvas.text((158 + unit * share, at), _short(share), color, 0.85, "left" if share < 0 else "right")
        symbol, whole = ("n", n) if method in ("saliency", "lrp") else ("Δn", rise)
        agrees = abs(pair.sum() - whole) <= 0.01 * abs(whole) + 1e-9
        color = "good" if agrees else "bad"
        canvas.text((292, y), _short(pair.sum()), color, 0.92, "left", bold=True, fit=50)
        canvas.text((299, y), "≈" if agrees else "≠", color)
        canvas.text((305, y), f"${symbol} = {_short(whole)}$", size=0.92, side="right", fit=72)
    canvas.line([(158, 2), (158, 141)], "faint", 1)
    corners = pairs(0, heights - 17), pairs(380, heights + 17)
    names = list(METHODS)
    canvas.grip_areas("method", *corners, click=lambda i, _: {"method": names[i]}, labels=list(METHODS.values()))


def _network(demo: LinearizedResponse, stage: Stage) -> None:
    width, height = (max(side, 60) for side in stage.room("network"))
    canvas = stage.canvas("network", PASSED_BACK[demo.method], width, height)
    weights = [w for w, _ in demo.given]
    columns = draw_links(canvas, weights, np.linspace(28, width - 28, len(weights) + 1).tolist(), 50)
    for m, (nodes, values) in enumerate(zip(columns, demo.explanations[demo.method].backward, strict=True)):
        half = np.array([26, min(0.44 * height / len(nodes), 12)])
        for i, (node, value) in enumerate(zip(nodes, np.round(values, 10), strict=True)):
            color = sign_color(value) if m else INPUT_COLORS[i]
            canvas.box(node - half, node + half, "paper", outline=color, radius=8)
            canvas.text(node, _short(value), size=0.88, fit=48)
