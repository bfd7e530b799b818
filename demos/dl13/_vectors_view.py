"""The two planes of the self-attention demo: where a query meets the keys, and where the values are mixed."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Axis, Plot, Stage, _, norm, pairs, series, span, sub, unit
from nndgui.engine.deep.attention import Attention
from nndgui.picture.sketch import Side

from ._attention_view import key_caption, percent

ORIGIN = np.zeros(2)
QUERY_SHIFT = 18
"""A query that a key would cover is drawn this many pixels beside it."""
LEAST_SHARE = 0.005
MOST_IN_A_CHAIN = 3
"""The labels of more shares would hide the chain, so they are written at their values instead."""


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


def _outward(point: Array) -> Side:
    return "above" if point[1] > abs(point[0]) else "below"


def draw_plane(stage: Stage, points: Array, layer: Attention, j: int, *, causal: bool, asking: bool) -> Plot:
    """A key's score grows with how far along query j its foot lies. The demo adds the handles of the tokens."""
    query, keys = layer.queries[:, j], layer.keys.T
    x, y = (
        Axis("", *span(*along, least=(-0.3, 1.45), pad=0.15)) for along in zip(query, keys.T, points.T, strict=True)
    )
    title = _("The query of token {j} is compared with every key").format(j=j + 1)
    plot = stage.plot("plane", title, x, y, equal=True)
    direction = unit(query)
    if norm(query):
        plot.straight(ORIGIN, query, color="faint", width=1.5)
        is_covered = any(np.allclose(unit(key), direction) for key in keys)
        beside = QUERY_SHIFT * is_covered * np.array([direction[1], -direction[0]])
        tail, middle, tip = (plot.offset(share * query, *beside) for share in (0, 0.6, 1))
        plot.arrow(tail, tip, color="ink", width=5)
        name = _("query {symbol}").format(symbol=f"$𝐪{sub(j + 1)}$")
        plot.label(middle, name, size=1.4, side="below right", gap=10, bold=True)
    for i, (point, key) in enumerate(zip(points, keys, strict=True)):
        color, foot = series(i), (direction @ key) * direction
        plot.line([key, foot], color=color, width=2, dash="dot")
        plot.dots(foot, color=color, size=10)
        plot.arrow(ORIGIN, key, color=color, width=5)
        text = key_caption(layer, i, j, causal=causal, asking=asking)
        plot.label(key, text, color=color, size=1.25, side="above", gap=15, bold=True)
        if not np.allclose(point, key):
            plot.label(point, _("token {i}").format(i=i + 1), color=color, size=1.1, side="below", gap=12)
    if np.allclose(keys, points) and np.allclose(query, points[j]):
        plot.note(_("With these weights, each token is its own query and key."), side="below")
    return plot


def draw_mix(stage: Stage, layer: Attention, j: int, *, asking: bool) -> None:
    """The shares of the values are laid head to tail and end at output j, which never leaves the values' hull."""
    values, shares, output = layer.values, layer.weights[:, j], layer.outputs[:, j]
    x, y = (Axis("", *span(0, row, pad=0.14), ticks={}) for row in values)
    plot = stage.plot("mix", _("A higher score gives its value a larger share"), x, y, equal=True)
    corners = hull(values.T)
    if len(corners) == 2:
        plot.line(corners, color="faint", width=7, alpha=0.45)
    plot.polygon(corners, color="faint", alpha=0.25)
    crowded = np.count_nonzero(shares > LEAST_SHARE) > MOST_IN_A_CHAIN
    for i, value in enumerate(values.T):
        plot.line([ORIGIN, value], color=series(i), width=1.4, alpha=0.5)
        plot.dots(value, color=series(i), size=18, shape="square")
        name = _("value {i}").format(i=i + 1)
        if crowded and not asking:
            name = f"{percent(shares[i])} $𝐯{sub(i + 1)}$"
        plot.label(value, name, color=series(i), size=1.3, side=_outward(value), gap=12)
    plot.dots(ORIGIN, color="muted", size=7)
    if asking:
        return
    chain = np.vstack([ORIGIN, np.cumsum(values * shares, axis=1).T])
    for i, share in enumerate(shares):
        plot.arrow(chain[i], chain[i + 1], color=series(i), width=3 if crowded else 7)
        if share > LEAST_SHARE and not crowded:
            middle = (chain[i] + chain[i + 1]) / 2
            plot.label(middle, percent(share), color=series(i), size=1.8, side="below right", bold=True)
    plot.offer(chain, "ink")
    plot.dots(output, color="ink", size=18)
    plot.label(output, _("output {j}").format(j=j + 1), size=1.4, gap=12, bold=True)
