"""The regression matrix U and the normal equations, as heat maps with their numbers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import num, sub
from nndgui.picture import Stage
from nndgui.picture.sketch import pairs

MOST_NUMBERS = 150


def draw_regressors(stage: Stage, u: Array, colors: Sequence[str]) -> None:
    """A row per point. Each column is headed by the color of its hill; one beyond `colors` is the constant."""
    (rows, columns), (width, height) = u.shape, stage.room("u")
    canvas = stage.canvas("u", "$𝐔$: a row per point", max(width, 60), max(height, 60))
    top, pitch = canvas.height - 20, (canvas.width - 4) / columns
    bottom, size = top - min(top - 2, 60 * rows), max(float(np.abs(u).max()), 1.0)
    middles = pairs(2 + pitch * (np.arange(columns) + 0.5), top + 10)
    if pitch > 22:
        for i, at in enumerate(middles):
            canvas.text(at, *((f"$𝐮{sub(i + 1)}$", colors[i]) if i < len(colors) else ("$𝟏$", "ink")))
    else:
        canvas.dots(middles, [*colors, "ink"][:columns], min(9, pitch))
    digits = 3 if u.size <= MOST_NUMBERS and pitch > 21 else 0
    canvas.cells(
        np.round(u, 3 if pitch > 64 else 2 if pitch > 33 else 1),
        (2, bottom),
        (canvas.width - 2, top),
        "soft",
        (-size, size),
        digits=digits,
    )


def draw_normal_equations(stage: Stage, u: Array, t: Array, rho: float, x: Array) -> None:
    """[UᵀU + ρI]x = Uᵀt, laid out as in Eq. (17.41)."""
    n, (width, height) = len(x), stage.room("equations")
    canvas = stage.canvas("equations", "", max(width, 200), max(height + 24, 60))
    pitch, top = min(70, (canvas.width - 70) / (n + 2)), canvas.height - 22
    left, bottom = (canvas.width - pitch * (n + 2) - 64) / 2, top - min(top - 2, 40 * n)
    parts = (
        (f"$𝐔ᵀ𝐔 + {num(rho, 3)}𝐈$" if rho else "$𝐔ᵀ𝐔$", u.T @ u + rho * np.eye(n), "·"),
        ("$𝐱$", x[:, None], "="),
        ("$𝐔ᵀ𝐭$", (t @ u)[:, None], ""),
    )
    for title, values, sign in parts:
        right, size = left + pitch * values.shape[1], float(np.abs(values).max())
        digits = 4 if n * n <= 2 * MOST_NUMBERS else 0
        canvas.cells(np.round(values, 2), (left, bottom), (right, top), "soft", (-size, size), digits=digits)
        canvas.text(((left + right) / 2, top), title, size=1.05, side="above")
        canvas.text((right + 16, (top + bottom) / 2), sign, size=1.5)
        left = right + 32
