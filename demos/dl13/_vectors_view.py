"""The two planes of the self-attention demo: where a query meets the keys, and where the values are mixed."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array, norm, unit
from nndgui.engine.attention import Attention
from nndgui.model.notation import sub
from nndgui.picture import Axis, Plot, Stage, extent, series, span
from nndgui.picture.sketch import Side, pairs

ORIGIN = np.zeros(2)


def percent(share: float) -> str:
    """Only all of it is 100%, as far as three digits can tell."""
    return f"{share:.1%}" if 0.995 <= share < 0.9995 or 0.0005 <= share <= 0.005 else f"{share:.0%}"


def hull(points: Array) -> Array:
    """The corners of the convex hull in order (Andrew's monotone chain)."""
    ordered, corners = sorted(set(map(tuple, points.tolist()))), []
    for way in (ordered, ordered[::-1]):
        chain: list[complex] = []
        for z in (complex(*point) for point in way):
            while len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (z - chain[-2])).imag <= 0:
                chain.pop()
            chain.append(z)
        corners += chain[:-1]
    return pairs(np.real(corners), np.imag(corners))


def _hull(plot: Plot, values: Array, name: str = "") -> None:
    if len(corners := hull(values.T)) == 2:
        plot.line(corners, "faint", 9, alpha=0.45)
    plot.polygon(corners, "faint", 0.25, name=name)


def _outward(point: Array) -> Side:
    return "above" if point[1] > abs(point[0]) else "below"


def draw_plane(stage: Stage, points: Array, layer: Attention, j: int, roomy: bool) -> Plot:
    """A key's score grows with how far along query j its foot lies."""
    (queries, keys, values, _, _, outputs), title = layer, f"1  Match query $𝐪{sub(j + 1)}$ with the keys" * roomy
    reach = extent(points, values, least=2)
    plot = stage.plot("plane", title, ("", *reach), ("", *reach), equal=True)
    if roomy and norm(query := queries[:, j]):
        feet = np.outer(unit(query) @ keys, unit(query))
        plot.halfplane(query, 0, series(j), 0.07, name="the query's side")
        plot.straight(ORIGIN, query, series(j), 1.2, alpha=0.6)
        for i, foot in enumerate(feet):
            plot.line([keys[:, i], foot], series(i), 1.6, dash="dot")
            plot.dots(foot, series(i), 8)
    _hull(plot, values)
    plot.key("token" * roomy, "ink", "")
    plot.key("output" * roomy, "ink", "dash")
    for i, point in enumerate(points):
        tag, color = sub(i + 1), series(i)
        plot.offer([ORIGIN, outputs[:, i]], color)
        plot.arrow(ORIGIN, outputs[:, i], color, 1.6, dash="dash")
        plot.arrow(ORIGIN, point, color, 2.8)
        same = [f"𝐩{tag}"]
        for symbol, vectors, shape in (("𝐪", queries, "star"), ("𝐤", keys, "diamond"), ("𝐯", values, "square")):
            if symbol == "𝐪" and i != j:
                continue
            if np.allclose(vectors[:, i], point):
                same.append(symbol + tag)
            elif not plot.pointer_to(vectors[:, i], color, f"${symbol}{tag}$"):
                plot.dots(vectors[:, i], color, 17 if symbol == "𝐪" else 11, shape=shape, hollow=symbol == "𝐤")
                if symbol != "𝐯" or len(points) <= 4 or not roomy:  # the close-up names the values too
                    plot.label(vectors[:, i], f"${symbol}{tag}$", color, 1.1)
        plot.label(point, f"${'='.join(same) if roomy else same[0]}$", color, 1.1, _outward(point), gap=13)
    return plot


def draw_mix(stage: Stage, layer: Attention, j: int) -> None:
    """A close-up of the values, whose shares are laid head to tail and end at output j.

    More than three shares would hide the chain, so they are written at their values instead.
    """
    values, shares, output = layer.values, layer.weights[:, j], layer.outputs[:, j]
    x, y = (Axis("", *span(0, row, pad=0.12), ticks={}) for row in values)
    plot = stage.plot("mix", "4  Mix the values", x, y, equal=True)
    _hull(plot, values, "their hull")
    chain = np.vstack([ORIGIN, np.cumsum(values * shares, axis=1).T])
    crowded = int(np.count_nonzero(shares > 0.005)) > 3
    for i, value in enumerate(values.T):
        plot.line([ORIGIN, value], series(i), 1.2, alpha=0.5)
        plot.dots(value, series(i), 12, shape="square")
        name = f"{percent(shares[i])} " * crowded + f"$𝐯{sub(i + 1)}$"
        plot.label(value, name, series(i), 1.2, _outward(value), gap=10)
    plot.arrow(ORIGIN, output, "ink", 2, dash="dash")
    for i, share in enumerate(shares):
        plot.arrow(chain[i], chain[i + 1], series(i), 3 if crowded else 4.5)
        if share > 0.005 and not crowded:
            plot.label(chain[i : i + 2].mean(axis=0), percent(share), series(i), 1.2, "below right", bold=True)
    plot.dots(ORIGIN, "muted", 7)
    plot.dots(output, "ink", 12)
    plot.label(output, "output " * (not crowded) + f"$𝐚{sub(j + 1)}$", "ink", 1.2, gap=10)
