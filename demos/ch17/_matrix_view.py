"""The regression matrix U and the normal equations, as heat maps with their numbers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.demo import Array, Stage, _, num, pairs, sub

MOST_NUMBERS = 150
PALENESS = 3
"""The largest cell gets a third of the darkest shade, so that its number stays readable."""


def draw_regressors(stage: Stage, title: str, u: Array, colors: Sequence[str]) -> None:
    """A row per point. Each column is headed in the color of its hill; one beyond `colors` is the constant."""
    rows, columns = u.shape
    canvas = stage.full_canvas("u", title, 60, 60)
    top, pitch = canvas.height - 24, (canvas.width - 4) / columns
    bottom, size = top - min(top - 2, 70 * rows), max(float(np.abs(u).max()), 1.0)
    middles = pairs(2 + pitch * (np.arange(columns) + 0.5), top + 12)
    if pitch > 22:
        for i, middle in enumerate(middles):
            heading, color = (f"$𝐮{sub(i + 1)}$", colors[i]) if i < len(colors) else ("$𝟏$", "ink")
            canvas.text(middle, heading, color=color, size=1.2)
    else:
        canvas.dots(middles, color=[*colors, "ink"][:columns], size=min(9, pitch))
    digits = 3 if u.size <= MOST_NUMBERS and pitch > 21 else 0
    decimals = 3 if pitch > 64 else 2 if pitch > 33 else 1
    shades = np.round(u, decimals)
    canvas.cells(
        shades, (2, bottom), (canvas.width - 2, top), colors="shade", limits=(0, PALENESS * size), digits=digits
    )


def draw_normal_equations(stage: Stage, u: Array, t: Array, rho: float, x: Array | None) -> None:
    """[UᵀU + ρI]x = Uᵀt, laid out as in Eq. (17.41). Without `x`, the solution is left open."""
    n = u.shape[1]
    canvas = stage.full_canvas("equations", _("The weights $𝐱$ solve these equations"), 200, 60)
    pitch = min(70, (canvas.width - 70) / (n + 2))
    tall = min(canvas.height - 26, 64 * n)
    left, bottom = (canvas.width - pitch * (n + 2) - 64) / 2, (canvas.height - 24 - tall) / 2
    top = bottom + tall
    parts = (
        (f"$𝐔ᵀ𝐔 + {num(rho, digits=3)}𝐈$" if rho else "$𝐔ᵀ𝐔$", u.T @ u + rho * np.eye(n), ""),
        ("$𝐱$", None if x is None else x[:, None], "="),
        ("$𝐔ᵀ𝐭$", (t @ u)[:, None], ""),
    )
    digits = 4 if pitch > 26 else 0
    decimals = 2 if pitch > 40 else 1
    for title, values, sign in parts:
        right = left + pitch * (1 if values is None else values.shape[1])
        if values is None:
            canvas.text(((left + right) / 2, (top + bottom) / 2), "?", size=1.5)
        else:
            size = float(np.abs(values).max())
            canvas.cells(
                np.round(values, decimals),
                (left, bottom),
                (right, top),
                colors="shade",
                limits=(0, PALENESS * size),
                digits=digits,
            )
        canvas.text(((left + right) / 2, top), title, size=1.05, side="above")
        canvas.text((right + 16, (top + bottom) / 2), sign, size=1.5)
        left = right + 32
