"""The shares, heat maps and dials of the self-attention demo."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from nndgui.demo import Array, Axis, Changes, Stage, _, num, pairs, series, sub
from nndgui.engine.deep.attention import Attention
from nndgui.picture.diagrams.delays import filling_canvas

DIALS = {"wq": "$𝐖^Q$", "wk": "$𝐖^K$", "wv": "$𝐖^V$"}
DIAL_RADIUS, DIAL_STEP = 24, 5
Reorder = Callable[[int, int], Changes]


def percent(share: float) -> str:
    """Only all of it is 100%, as far as three digits can tell."""
    return f"{share:.1%}" if 0.995 <= share < 0.9995 or 0.0005 <= share <= 0.005 else f"{share:.0%}"


def rotation(degrees: float) -> Array:
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.round([[c, -s], [s, c]], 12)


def key_caption(layer: Attention, i: int, j: int, *, causal: bool, asking: bool) -> str:
    """The name of key i, with its score for query j."""
    if causal and i > j:
        return _("key {i} is hidden").format(i=i + 1)
    return _("key {i}: score {score}").format(i=i + 1, score="?" if asking else num(layer.scores[i, j], digits=3))


def draw_shares(stage: Stage, layer: Attention, j: int, *, causal: bool, asking: bool) -> None:
    """A bar for each key, from its score to its share in output j."""
    shares = layer.weights[:, j]
    names = {-float(i): key_caption(layer, i, j, causal=causal, asking=asking) for i in range(len(shares))}
    x = Axis("", 0, 1.45, ticks={share: percent(share) for share in (0, 0.5, 1)})
    y = Axis("", 0.4 - len(shares), 0.6, ticks=names)
    plot = stage.plot("shares", _("Softmax turns the scores into shares"), x, y)
    for i, share in enumerate(shares):
        length, text = (0.0, "?") if asking else (share, percent(share))
        plot.bars([-i], [length], color=series(i), sideways=True)
        size = 1.4 if len(shares) < 4 else 1.0
        plot.text((length, -i), text, color=series(i), size=size, side="right", gap=6, bold=True)


def draw_matrix(
    stage: Stage, name: str, title: str, values: Array | None, size: int, token: int, reorder: Reorder
) -> None:
    """A row for each key and a column for each query. A click follows a column, and a drag moves it.

    Shares are drawn on a scale from 0 to 1, and scores on one around 0. Without `values` the cells stay empty.
    """
    canvas = filling_canvas(stage, name, title, (34 * size + 24, 18 * size + 24))
    left, top = 24, canvas.height - 20
    edges = np.linspace(left, canvas.width - 3, size + 1)
    if values is not None:
        largest = float(np.abs(values).max()) or 1.0
        colors, limits = ("amount", (0.0, 1.0)) if name == "attention" else ("signed", (-largest, largest))
        written = np.where(np.abs(values) < 0.1, values.round(3), values)
        digits = 3 if edges[1] - edges[0] > 44 else 2
        canvas.cells(written, (left, 3), (edges[-1], top), colors=colors, limits=limits, digits=digits)
    for i in range(size):
        canvas.text(((edges[i] + edges[i + 1]) / 2, top + 11), f"$𝐪{sub(i + 1)}$", color=series(i))
        canvas.text((10, top - (i + 0.5) * (top - 3) / size), f"$𝐤{sub(i + 1)}$", color=series(i))
    canvas.box((edges[token], 2), (edges[token + 1], top + 1), outline="ink", width=2.4, radius=3)
    canvas.grip_areas(
        f"column of {name}",
        pairs(edges[:-1], 3),
        pairs(edges[1:], canvas.height),
        click=lambda j, _point: {"token": j},
        move=lambda j, point: reorder(j, int(np.searchsorted(edges[1:-1], point[0]))),
        axis="x",
    )


def draw_dials(stage: Stage, matrices: Mapping[str, Array]) -> None:
    """Each dial shows where its matrix sends the first axis, and writes a rotation when it is turned."""
    canvas = stage.canvas("dials", _("Each matrix can turn the tokens"), 270, 110)
    for number, (name, label) in enumerate(DIALS.items()):
        x, y = 45 + 90 * number, 55
        centre, w = np.array([x, y]), matrices[name]
        angle = math.degrees(math.atan2(w[1, 0], w[0, 0]))
        turn = f"{num(round(angle))}°" if np.allclose(w, rotation(angle), atol=1e-3) else _("no rotation")
        tip = centre + DIAL_RADIUS * rotation(angle)[:, 0]
        canvas.circle(centre, DIAL_RADIUS, color="faint", width=1.5, fill=0.12)
        canvas.line([centre, tip], color="ink", width=2.5)
        canvas.handle(f"dial of {name}", tip, partial(_turned, name, centre), color="ink", size=13)
        canvas.text((x, y + 43), label, size=1.25)
        canvas.text((x, y - 43), turn, color="muted", size=1.1, fit=86)


def _turned(name: str, centre: Array, point: Array) -> Changes:
    across, up = point - centre
    return {name: rotation(DIAL_STEP * round(math.degrees(math.atan2(up, across)) / DIAL_STEP))}
