"""The graph of a transfer function, as a curve and as an icon, and the two blocks of a neuron."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.transfer import TRANSFERS
from nndgui.picture.flat import Flat
from nndgui.picture.marks import Rect, Rounded, Stroke
from nndgui.picture.sketch import pairs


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


def _square(canvas: Flat, at: Any, size: float, color: str) -> None:
    (x, y), side = canvas.pixel(at), size * canvas.scale
    rect = Rect(x - side / 2, y - side / 2, side, side)
    canvas.marks.append(Rounded(rect, side / 12, "paper", 1.0, color, min(1.6, size / 14) * canvas.scale))


def sum_box(canvas: Flat, at: Any, *, size: float = 34.0, color: str = "ink", sign: str = "Σ") -> None:
    """The square in which a neuron adds up its inputs."""
    _square(canvas, at, size, color)
    canvas.text(at, f"${sign}$", color=color, size=max(size / 21, 0.75), fit=size - 3)


def transfer_box(canvas: Flat, at: Any, transfer: str, *, size: float = 34.0, color: str = "ink") -> None:
    """The square with a transfer function's graph in it."""
    _square(canvas, at, size, color)
    transfer_icon(canvas, at, transfer, size, color=color)


def transfer_icon(canvas: Flat, at: Any, transfer: str, size: float, *, color: str = "ink") -> None:
    """A transfer function's graph, over a faint line at a = 0."""
    centre, r = canvas.px(at)[0], size * canvas.scale
    zero = 0.0 if transfer in ("hardlims", "purelin", "satlins", "tansig", "cube") else 0.27 * r
    canvas.marks.append(Stroke((centre + np.array([(-0.38 * r, zero), (0.38 * r, zero)])).tobytes(), "faint"))
    curve = centre + graph(transfer) * (0.36 * r, -0.27 * r)
    canvas.marks.append(Stroke(curve.tobytes(), color, 1.0, min(2, size / 11) * canvas.scale))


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
