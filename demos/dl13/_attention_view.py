"""The heat maps and dials of the self-attention demo."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub
from nndgui.picture import Stage, series
from nndgui.picture.sketch import pairs

DIALS = {"wq": "$𝐖^Q$", "wk": "$𝐖^K$", "wv": "$𝐖^V$"}


def rotation(degrees: float) -> Array:
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.round([[c, -s], [s, c]], 12)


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


def heat_map(
    stage: Stage, name: str, title: str, values: Array, token: int, reorder: Callable[[int, int], Changes]
) -> None:
    """A row for each key and a column for each query. A click follows a column, and a drag moves it."""
    size = len(values)
    width, height = (max(side, 60) for side in stage.room(name))
    canvas = stage.canvas(name, title, width, height)
    left, top = 24, height - 20
    edges = np.linspace(left, width - 3, size + 1)
    largest = float(np.abs(values).max()) or 1.0
    colors, limits = ("amount", (0.0, 1.0)) if name == "attention" else ("signed", (-largest, largest))
    canvas.cells(
        values.round(3), (left, 3), (edges[-1], top), colors, limits, digits=3 if width > 48 * size + left else 2
    )
    for i in range(size):
        canvas.text(((edges[i] + edges[i + 1]) / 2, top + 11), f"$𝐪{sub(i + 1)}$", series(i))
        canvas.text((10, top - (i + 0.5) * (top - 3) / size), f"$𝐤{sub(i + 1)}$", series(i))
    canvas.box((edges[token], 2), (edges[token + 1], top + 1), outline="ink", width=2.4, radius=3)
    canvas.grip_areas(
        f"column of {name}",
        pairs(edges[:-1], 3),
        pairs(edges[1:], height),
        click=lambda j, _: {"token": j},
        move=lambda j, point: reorder(j, int(np.searchsorted(edges[1:-1], point[0]))),
        axis="x",
    )


def draw_dials(stage: Stage, matrices: Mapping[str, Array], across: bool) -> None:
    """Each dial shows where its matrix sends the first axis, and writes a rotation when it is turned."""
    canvas = stage.canvas("dials", "", *((420, 84) if across else (126, 252)))
    for number, (name, label) in enumerate(DIALS.items()):
        center, w = np.array([140 * number + 42, 42] if across else [40, 210 - 84 * number]), matrices[name]
        angle = math.degrees(math.atan2(w[1, 0], w[0, 0]))
        turn = f"{num(round(angle))}°" if np.allclose(w, rotation(angle), atol=1e-3) else "typed"
        canvas.circle(center, 30, "faint", 1.5, fill=0.12)
        tip = center + 30 * rotation(angle)[:, 0]
        canvas.line([center, tip], "accent", 2.5)
        canvas.handle(f"dial of {name}", tip, partial(_turned, name, center), size=13)
        words = center + (62, 0)
        canvas.text(words + (0, 11), label, size=1.15)
        canvas.text(words - (0, 11), turn, "muted")


def _turned(name: str, center: Array, point: Array) -> Changes:
    across, up = point - center
    return {name: rotation(5 * round(math.degrees(math.atan2(up, across)) / 5))}
