"""What the searches of chapters 9, 10 and 12 share: the names of the rules for β, and how a path is drawn."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Featured, Plot, answer, col, frac, num, sub

RULES = {"fletcher_reeves": "Fletcher-Reeves", "polak_ribiere": "Polak-Ribière", "hestenes_stiefel": "Hestenes-Stiefel"}
"""For β, Eqs. (9.61) to (9.63)."""
STEPS_OUT_OF_VIEW = 6


def beta_quotient(rule: str, k: int) -> str:
    """The formula for β at step k."""
    now, before = sub(k), sub(k - 1)
    top = f"𝐠{now}ᵀ𝐠{now}" if rule == "fletcher_reeves" else f"Δ𝐠{before}ᵀ𝐠{now}"
    bottom = f"Δ𝐠{before}ᵀ𝐩{before}" if rule == "hestenes_stiefel" else f"𝐠{before}ᵀ𝐠{before}"
    return frac(top, bottom)


def until_gone(plot: Plot, points: Array) -> Array:
    """A diverging path up to a few steps after it has left the plot. Its later swings would only paint it over."""
    inside = np.flatnonzero(plot.area.mask(plot.px(points)))
    return points[: inside.max(initial=0) + 1 + STEPS_OUT_OF_VIEW]


def descent_lines(k: int, before: Array, g: Array, alpha: float, after: Array, *, gradient: str = "") -> list[str]:
    """Eq. (9.10) for step k, which went from `before` against `g`. At step 0 it gives the rule and the start."""
    if not k:
        return [Featured("$𝐱_{k+1} = 𝐱_k − α𝐠_k$"), f"$𝐱₀ = {col(before)}$,  $𝐠₀ = {col(g)}$"]
    gradient = gradient or f"𝐠{sub(k - 1)}"
    return [
        Featured(f"$𝐱{sub(k)} = 𝐱{sub(k - 1)} − α{gradient}$"),
        Featured(f"$= {col(before)} − {num(alpha)}{col(g)} = {answer(col(after))}$"),
    ]
