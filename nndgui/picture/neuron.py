"""The graph of a transfer function, as a curve and as the icon in a neuron's box."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import TRANSFERS

from .flat import Flat
from .marks import Stroke
from .sketch import pairs


@cache
def graph(transfer: str) -> Array:
    """A small graph within ±1."""
    if transfer == "softmax":
        return np.array(
            [(-1, -0.6), (-0.5, -0.6), (-0.5, -0.2), (0, -0.2), (0, 0.9), (0.5, 0.9), (0.5, -0.6), (1, -0.6)]
        )
    u = np.concatenate([np.linspace(-1, -1e-6, 13), np.linspace(0, 1, 13)])
    reach = {"logsig": 6, "tansig": 3, "satlin": 2, "satlins": 2, "radbas": 2.5, "softplus": 3}.get(transfer, 1)
    a = TRANSFERS[transfer].f(3 * u + 3.7 if transfer == "reciprocal" else reach * u)
    return pairs(u, 2 * (a - a.min()) / np.ptp(a) - 1)


def transfer_box(canvas: Flat, at: Any, transfer: str, size: float = 34.0, color: str = "ink") -> None:
    """The square with a transfer function's graph in it, over a faint line at a = 0."""
    canvas.badge(at, "", size, color, round=False)
    centre, r = canvas.px(at)[0], size * canvas.scale
    zero = 0.0 if transfer in ("hardlims", "purelin", "satlins", "tansig", "cube") else 0.27 * r
    canvas.marks.append(Stroke((centre + np.array([(-0.38 * r, zero), (0.38 * r, zero)])).tobytes(), "faint"))
    curve = centre + graph(transfer) * (0.36 * r, -0.27 * r)
    canvas.marks.append(Stroke(curve.tobytes(), "accent" if color == "ink" else color, 1.0, 2 * canvas.scale))


@lru_cache(8)
def response(transfer: str, lo: float, hi: float, w: float = 1.0, b: float = 0.0) -> Array:
    """Points (p, f(wp + b)) from lo to hi, with sharp corners and upright jumps."""
    f = TRANSFERS[transfer]
    n = w * np.linspace(lo, hi, 161 if w and not f.corners and transfer != "purelin" else 2) + b
    if not w:
        return pairs([lo, hi], f.f(n))
    extra = np.add.outer(f.corners, (-2e-9, 0.0)).ravel() if len(n) == 2 else np.arange(-6, 6.1, 0.5)
    n = np.sort(np.append(n, extra[(extra > n.min()) & (extra < n.max())]))
    return pairs((n - b) / w, f.f(n))
