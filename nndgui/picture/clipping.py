"""Cutting lines and polygons to a rectangle. Painters flood or stall on coordinates far off the screen."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array

from .marks import Rect


def clip_segments(a: Array, b: Array, rect: Rect) -> tuple[Array, Array]:
    """The parts inside `rect` of the segments from rows `a` to rows `b` (Liang-Barsky), in their order."""
    a_in, b_in = rect.mask(a), rect.mask(b)
    if (whole := a_in & b_in).all():
        return a, b
    a, b, out = a.copy(), b.copy(), np.flatnonzero(~whole)
    with np.errstate(all="ignore"):
        # Measuring from the nearer end keeps the digits when the other one is at 10¹⁵.
        swap = (np.abs(a[out]).sum(axis=1) > np.abs(b[out]).sum(axis=1))[:, None]
        near, far = np.where(swap, b[out], a[out]), np.where(swap, a[out], b[out])
        d = far - near
        low, high = ((rect.x, rect.y) - near) / d, ((rect.right, rect.bottom) - near) / d
        enter = np.fmax(np.fmin(low, high), 0).max(axis=1, keepdims=True)
        leave = np.fmin(np.fmax(low, high), 1).min(axis=1, keepdims=True)
        near, far = near + enter * d, near + leave * d
    a[out], b[out] = np.where(swap, far, near), np.where(swap, near, far)
    loose = rect.grown(1)
    whole[out] = (enter < leave)[:, 0] & loose.mask(near) & loose.mask(far)
    return a[whole], b[whole]


def clip_to_side(polygon: Array, normal: Array, offset: float) -> Array:
    """The part of a polygon, in any dimension, where normal·p + offset ≥ 0 (Sutherland-Hodgman)."""
    side = polygon @ normal + offset
    inside = side >= 0
    if inside.all() or not inside.any():
        return polygon[inside]
    following = np.arange(1, len(polygon) + 1) % len(polygon)
    crosses = inside != inside[following]
    share = np.divide(side, side - side[following], out=np.zeros(len(side)), where=crosses)
    both = np.stack([polygon, polygon + share[:, None] * (polygon[following] - polygon)], axis=1)
    return both[np.column_stack([inside, crosses])]


def clip_polygon(polygon: Array, rect: Rect) -> Array:
    if rect.mask(polygon).all():
        return polygon
    polygon = polygon[np.isfinite(polygon).all(axis=1)]
    for normal, offset in (((1, 0), -rect.x), ((-1, 0), rect.right), ((0, 1), -rect.y), ((0, -1), rect.bottom)):
        polygon = clip_to_side(polygon, np.array(normal), offset)
    return polygon[rect.grown(1).mask(polygon)]
