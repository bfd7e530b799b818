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


def heat_map(
    stage: Stage,
    name: str,
    title: str,
    values: Array,
    token: int,
    reorder: Callable[[int, int], Changes],
    causal: bool = False,
) -> None:
    """A row for each key and a column for each query. A click follows a column, and a drag moves it."""
    size = len(values)
    room = np.array(stage.room(name))
    zoom = np.clip((room / (56 * size + 24, 25 * size + 40)).min(), 1.0, 1.35)
    width, height = np.maximum(room / zoom, 60).tolist()
    canvas = stage.canvas(name, title, width, height)
    left, top = 24, height - 20
    edges = np.linspace(left, width - 3, size + 1)
    largest = float(np.abs(values).max()) or 1.0
    colors, limits = ("amount", (0.0, 1.0)) if name == "attention" else ("signed", (-largest, largest))
    digits = 3 if width > 52 * size + left else 2
    canvas.cells(
        np.where(np.abs(values) < 0.1, values.round(3), values),
        (left, 3),
        (edges[-1], top),
        colors,
        limits,
        digits=digits,
    )
    if causal and size > 1:
        rises = np.linspace(top, 3, size + 1)
        canvas.boxes(pairs(left, rises[1:-1]), pairs(edges[1:-1], rises[2:]), "faint", 0.35)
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


def draw_dials(stage: Stage, matrices: Mapping[str, Array]) -> None:
    """Each dial shows where its matrix sends the first axis, and writes a rotation when it is turned."""
    canvas = stage.canvas("dials", "", 126, 186)
    for number, (name, label) in enumerate(DIALS.items()):
        center, w = np.array([34, 155 - 62 * number]), matrices[name]
        angle = math.degrees(math.atan2(w[1, 0], w[0, 0]))
        turn = f"{num(round(angle))}°" if np.allclose(w, rotation(angle), atol=1e-3) else "typed"
        canvas.circle(center, 24, "faint", 1.5, fill=0.12)
        tip = center + 24 * rotation(angle)[:, 0]
        canvas.line([center, tip], "accent", 2.5)
        canvas.handle(f"dial of {name}", tip, partial(_turned, name, center), size=13)
        words = center + (60, 0)
        canvas.text(words + (0, 11), label, size=1.25)
        canvas.text(words - (0, 11), turn, "muted", 1.1)


def _turned(name: str, center: Array, point: Array) -> Changes:
    across, up = point - center
    return {name: rotation(5 * round(math.degrees(math.atan2(up, across)) / 5))}
